"""All that is known of one faction, character or conflict."""

from collections.abc import Iterator
from itertools import groupby

from regnal.campaign.annals import Annals, Deed, FactStory, Moment, ShowdownStory
from regnal.campaign.history import History
from regnal.engine.state import State
from regnal.systems.factions import events
from regnal.systems.factions.model import Realm, turn_title
from regnal.systems.factions.turn_events import result_mark, verdict
from regnal.systems.showdown.calling import describe
from regnal.systems.showdown.model import Showdowns
from regnal.systems.world.events import Renamed
from regnal.systems.world.model import CHARACTER, CONFLICT, FACTION, World
from regnal.text.rows import Parts, Row, heading, quiet, row, strong
from regnal.text.words import counted, sentence, shorten


def dossier(history: History, name: str) -> list[Row]:
    roster, kinds = history.state.roster, (FACTION, CHARACTER, CONFLICT)
    id = roster.find_among(name, roster.ever(*kinds), *kinds)
    annals = Annals(history)
    rows = [heading(roster[id]), row(*_standing(annals, id)), row(_record(annals, id))]
    happenings = [each for each in annals.timeline if _concerns(each, id)]
    for turn, group in groupby(happenings, key=lambda each: each.turn):
        title = turn_title(turn, annals.turns[turn - 1].date) if turn else "Before the first turn"
        rows.append(row(strong(title)))
        rows += (row(*_told(annals.state, each, id), indent=2, hang=2) for each in group)
    if facts := [fact for fact in annals.facts.values() if fact.about == id]:
        rows += [row(strong("Facts")), *(line for f in facts for line in _fact(annals.state, f))]
    return rows


def _concerns(happening: Deed | ShowdownStory | Moment, id: int) -> bool:
    if isinstance(happening, Deed):
        return id in (happening.action.faction, happening.action.conflict)
    return id in (happening.concerns if isinstance(happening, Moment) else happening.cast)


def _standing(annals: Annals, id: int) -> Parts:
    state = annals.state
    kind, current = state.roster.kind_of(id), state.roster.is_current(id)
    if kind == FACTION:
        faction = state[Realm].factions[id]
        means = f"{counted(faction.income, 'token')} a turn, {faction.tokens} in hand"
        return f"Goal: {faction.goal or 'none'} ", quiet(f"({means if current else 'retired'})")
    if kind == CONFLICT:
        sides = events.who_attacks(state, annals.conflicts[id].sides)
        return *sides, quiet(" (open)" if current else " (settled)")
    hand = describe(state[Showdowns].hand(id))
    return state[World].notes.get(id) or "A character", quiet(f" (holds {hand})")


def _record(annals: Annals, id: int) -> str:
    if annals.state.roster.kind_of(id) == CHARACTER:
        winners = [each.winner for each in annals.showdowns if id in each.cast and each.winner]
        return (
            f"Record: the final word in {winners.count(id)} of {counted(len(winners), 'showdown')}."
        )
    actions = [deed.action for deed in annals.deeds if _concerns(deed, id)]
    successes, spent = sum(each.success for each in actions), sum(each.cost for each in actions)
    tally = f"{successes} of {counted(len(actions), 'action')} succeeded"
    return f"Record: {tally}, for {counted(spent, 'token')}."


def _told(state: State, happening: Deed | ShowdownStory | Moment, id: int) -> Parts:
    roster = state.roster
    if isinstance(happening, ShowdownStory):
        winner = roster[happening.winner or id]
        return f"Showdown: {sentence(happening.stakes)} ", quiet(f"{winner} had the final word.")
    if isinstance(happening, Deed):
        action = happening.action
        mark = result_mark(action.success)
        who = "" if action.faction == id else f"{roster[action.faction]}: "
        result = f" ({verdict(action.success).text}, {counted(action.cost, 'token')})"
        return mark, who, action.aim, quiet(result)
    match event := happening.event:
        case events.FactionSet():
            return (f"{counted(event.income, 'token')} a turn; goal: {event.goal or 'none'}",)
        case events.ConflictSet():
            return f"{roster[event.conflict]}: ", *events.who_attacks(state, event.sides)
        case events.ConflictSettled():
            return f"{roster[event.conflict]} is settled. ", shorten(event.outcome, 200)
        case events.TokensGiven():
            gift = counted(event.tokens, "token")
            return (f"A gift of {gift} from {roster[event.giver]} to {roster[event.receiver]}",)
        case Renamed():
            return (f"Renamed {event.name}",)
    return ("Leaves the story",)


def _fact(state: State, fact: FactStory) -> Iterator[Row]:
    def named(deed: Deed) -> str:
        return f"{state.roster[deed.action.faction]}: {deed.action.aim}"

    struck = "" if fact.struck is None else f" (struck in turn {fact.struck})"
    yield row(fact.text, quiet(struck), indent=2, hang=2)
    origin = f"From turn {fact.turn}" if fact.turn else "From before the first turn"
    yield row(quiet(origin + (f", after {named(fact.source)}" if fact.source else "")), indent=4)
    for deed, side in fact.argued:
        result = verdict(deed.action.success).text
        yield row(quiet(f"Argued in turn {deed.turn}, {side} {named(deed)} ({result})"), indent=4)

"""All that is known of one thing."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from regnal.campaign.history import History, read_timeline
from regnal.events import (
    Moment,
    Renamed,
    Timeline,
    Tried,
    Went,
    described,
    fate_of,
    pact_terms,
    verdict,
    who_attacks,
)
from regnal.game.history import FactionHistory, RolledAction, fact_histories, showdown_histories
from regnal.game.rules.goal_status import how_near
from regnal.game.rules.hero import whereabouts
from regnal.game.rules.people import distinctive_words
from regnal.game.rules.sheets import sheet_rows
from regnal.game.rules.showdown import describe
from regnal.journal.scenes import scenes_with
from regnal.state.model import SIGN_NAMES, State
from regnal.state.roster import CHARACTER, CONFLICT, FACTION, PLACE, PROJECT
from regnal.text.private import public
from regnal.text.rows import Row, heading, quiet, row, strong
from regnal.text.words import capital, counted, listed, mid_sentence, sentence, shorten

DOSSIER_KINDS = (FACTION, CONFLICT, PLACE, CHARACTER, PROJECT)
_MOST_SCENES = _MOST_ROUTINE = 12


def dossier(history: History, name: str) -> list[Row]:
    roster = history.state.roster
    id = roster.find_among(name, roster.ever(*DOSSIER_KINDS), *DOSSIER_KINDS)
    timeline = read_timeline(history)
    state, past = timeline.state, FactionHistory(timeline)
    lines = (*_on_the_board(state, id), *_among_people(state, id), *_aims(state, id))
    rows = [heading(roster[id]), *_in_turns(state, past, id), *_in_showdowns(timeline, id)]
    rows += [*(row(line, hang=2) for line in lines if line), *sheet_rows(state, id)]
    own = [m for m in timeline.moments if id in m.concerns and m.summary and not m.superseded]
    if scenes := list(_scenes(history, own, id)):
        rows += [row(strong("Scenes")), *scenes]
    # A hero rolls and travels without end, and /search finds the rest.
    routine = [each for each in own if isinstance(each.event, Tried | Went)]
    old = {(each.session, each.entry) for each in routine[:-_MOST_ROUTINE]}
    own = [each for each in own if (each.session, each.entry) not in old]
    has_turns = bool(state.realm.factions)
    for when, moments in groupby(own, lambda each: each.turn if has_turns else each.session):
        rows.append(row(strong(timeline.turn_titles[when] if has_turns else f"Session {when}")))
        rows += (row(*moment.summary, indent=2, hang=2) for moment in moments)
    if facts := list(_facts(timeline, past, id)):
        rows += [row(strong("Facts")), *facts]
    if secrets := state.world.told_secrets([id]):
        rows += [row(strong("Secrets")), *(row(it.text, indent=2, hang=2) for it in secrets)]
    return rows


def _scenes(history: History, own: list[Moment], id: int) -> Iterator[Row]:
    roster = history.state.roster
    names = [name for name, _ in roster.named([id])]
    names += (it.event.was for it in own if isinstance(it.event, Renamed) and it.event.was)
    if roster.kind_of(id) == CHARACTER:
        others = {
            word for it in roster.entries if roster.final(it) != id for word in roster[it].split()
        }
        names += {word for name in names for word in distinctive_words(name)} - others
    words = {re.sub("(?i)^the ", "", public(name)) for name in names}
    found = list(islice(scenes_with(history.folder, words), _MOST_SCENES + 1))
    for each in found[:_MOST_SCENES]:
        title = f"Session {each.session}{each.title and ', '}{each.title}"
        yield row(title, quiet(each.line and f": {shorten(each.line, 120)}"), indent=2, hang=2)
    if found[_MOST_SCENES:]:
        yield row(quiet(f"Those are the newest {_MOST_SCENES}; /search finds the rest."), indent=2)


def _in_turns(state: State, past: FactionHistory, id: int) -> Iterator[Row]:
    faction, conflict = state.realm.factions.get(id), past.conflicts.get(id)
    is_current = state.roster.is_current(id)
    if faction:
        means = f"{counted(faction.income, 'token')} a turn, {faction.tokens} in hand"
        means = means if is_current else "retired"
        yield row(f"Goal: {faction.goal or 'none'} ", quiet(f"({means})"))
    if conflict:
        sides = who_attacks(state, conflict.sides)
        yield row(*sides, quiet(" (open)" if is_current else " (settled)"))
    if faction or conflict:
        actions = past.actions.values()
        own = [it for it in actions if id in (it.declared.faction, it.declared.conflict)]
        tally = f"{sum(each.success for each in own)} of {counted(len(own), 'action')} succeeded"
        spent = counted(sum(each.declared.cost for each in own), "token")
        yield row(f"Record: {tally}, for {spent}.")


def _facts(timeline: Timeline, history: FactionHistory, about: int) -> Iterator[Row]:
    def named(action: RolledAction) -> str:
        return f"{timeline.state.roster[action.declared.faction]}: {action.declared.aim}"

    for id, fact in fact_histories(timeline).items():
        if fact.about != about:
            continue
        struck = "" if fact.struck is None else f" (struck in turn {fact.struck})"
        remark = f" ({SIGN_NAMES[fact.sign]}){struck}" if fact.sign else struck
        yield row(fact.text, quiet(remark), indent=2, hang=2)
        origin = f"From turn {fact.turn}" if fact.turn else "From before the first turn"
        source = history.sources.get(id)
        if timeline.state.realm.factions:
            yield row(quiet(origin + (f", after {named(source)}" if source else "")), indent=4)
        for action, side in history.argued.get(id, ()):
            use = f"{side} {named(action)} ({verdict(action.success).text})"
            yield row(quiet(f"Argued in turn {action.turn}, {use}"), indent=4)


def _on_the_board(state: State, id: int) -> Iterator[str]:
    roster, board = state.roster, state.board
    if id in board.places and board.places[id].is_scenery:
        yield "Scenery: nobody fights over it until /place gives it a holder or a border."
    elif place := board.places.get(id):
        yield f"Held by {roster[place.holder] if place.holder else 'nobody'}."
        if place.neighbours:
            yield f"Next to {roster.listed(place.neighbours)}."
    if held := board.held_by(id):
        yield f"Holds {roster.listed(held)}."
        if board.seats.get(id) in held:
            yield f"Its seat is {roster[board.seats[id]]}."
    yield from (f"{pact_terms(state, it)}." for it in board.pacts if id in (it.a, it.b))
    if betrayed := board.betrayed_by(id):
        yield f"It has betrayed {roster.listed(betrayed)}."
    if relations := board.relations.get(id):
        yield f"Relations: {listed(f'{roster[b]} ({how})' for b, how in relations.items())}."


def _in_showdowns(timeline: Timeline, id: int) -> Iterator[Row]:
    if timeline.state.roster.kind_of(id) == CHARACTER:
        winners = [s.winner for s in showdown_histories(timeline) if id in s.cast and s.winner]
        record = f"the final word in {winners.count(id)} of {counted(len(winners), 'showdown')}"
        hand = describe(timeline.state.showdowns.hand(id))
        if timeline.state.showdowns.hands:
            yield row(f"Record: {record}. " if winners else "", quiet(f"Tokens: {hand}."))


def _among_people(state: State, id: int) -> Iterator[str]:
    roster, world, who = state.roster, state.world, state.world.character(id)
    yield who.note
    if id in state.sheets.heroes:
        yield sentence(f"Your hero, {whereabouts(state, id)}".rstrip(", "))
    if here := [each for each in state.sheets.heroes if state.sheets.at.get(each) == id]:
        yield f"Here now: {roster.listed(here)}."
    if who.faction:
        yield f"Belongs to {mid_sentence(roster[who.faction])}."
    if members := [each for each in world.members(id) if world.characters[each].fate != "dead"]:
        yield f"Members: {roster.listed(members)}."
    if who.office:
        yield sentence(f"Office: {who.office}")
    yield sentence(capital(fate_of(state, id)))
    for tie in state.people.ties_of(id):
        yield sentence(f"{roster[tie.a]}, {tie.text} of {described(state, tie.b)}")
    if line := state.people.reigns.get(id):
        since = [f" (from turn {it.turn})" if it.turn else "" for it in line]
        leaders = (roster[it.leader] + turn for it, turn in zip(line, since, strict=True))
        yield sentence(f"Led by {', then '.join(leaders)}")
    for person, held in world.characters.items():
        if (held.fate, held.by) == ("captive", id):
            yield sentence(f"Holds a captive: {described(state, person)}")


def _aims(state: State, id: int) -> Iterator[str]:
    goals, faction = state.goals, state.realm.factions.get(id)
    if state.has_board and id in goals.current:
        yield how_near(state, id, goals.current[id])
    if goals.count(id):
        yield f"Goals reached: {listed(f'“{it}”' for it in goals.reached[id])}."
    if faction and faction.temper:
        yield f"A {faction.temper} rival."

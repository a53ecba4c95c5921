"""The finale and the epilogue, which says only what the record holds and the pages show."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import cycle, pairwise
from random import Random

from msgspec.structs import replace

from regnal.engine.play import SKIP, SKIPS, Play
from regnal.engine.question import Question
from regnal.events import FinaleCalled, LastWordTold, SagaEnded, ShowdownStarted, as_subject
from regnal.game.rules.content import saga_words, wording
from regnal.game.rules.effects import ChangeList
from regnal.game.rules.showdown import plays_itself
from regnal.game.saga.decisions import call_planned, play_unattended
from regnal.game.saga.setup import refuse_unless_at_rest
from regnal.state.model import LEADER, Effect, PlannedShowdown, Prize, State
from regnal.state.news import NOTABLE, Dated
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.rows import warning
from regnal.text.words import counted, filled, listed, mid_sentence, sentence

FINALISTS = 3
TURNING_POINTS = 4
_MOST_PEOPLE = 7
Phrases = Mapping[str, str]
Published = Callable[[str], str]  # gives a text as the pages have it, or "" if it was cut


def call_finale(play: Play) -> None:
    planned = _finale(play)
    play.record(FinaleCalled(planned if len(planned.prizes) > 1 else None))
    is_among_rivals = all(plays_itself(play.state, prize.who) for prize in planned.prizes)
    if play.state.decisions.summons and is_among_rivals:
        play_unattended(play, planned)
        play.record(ShowdownStarted())


def _finale(play: Play) -> PlannedShowdown:
    """Returns a showdown of the leading factions and the player's, each for what it still wants."""
    state, world = play.state, play.state.world
    ranked, prizes = standings(state), []
    for faction in dict.fromkeys([*ranked[:FINALISTS], *state.own_factions[:1]]):
        if people := world.able(faction):
            who = min(people, key=lambda id: world.characters[id].office != LEADER)
            effects = tuple(_unsettled(state, faction, ranked))
            prizes.append(Prize(who, effects, _would_prevail(play, faction, effects)))
    return PlannedShowdown(saga_words(play.content).phrases["finale"], tuple(prizes))


def _would_prevail(play: Play, faction: int, effects: Sequence[Effect]) -> bool:
    after = deepcopy(play.state)
    for change in ChangeList(after, wording(play.content), Random(0)).make(effects):
        change.apply(after)
    return standings(after, champion=faction)[0] == faction


def start_showdown(play: Play) -> str | None:
    """Starts the showdown that a decision or the saga's end has called for."""
    state, planned = play.state, play.state.decisions.summons
    if is_finale := state.decisions.ending == "finale":
        planned = _finale(play)  # a ruling since may have changed who can take part
    following = call_planned(play, planned) if planned else None
    sides = {state.owner(prize.who) for prize in planned.prizes} if planned else set()
    if is_finale and state.own_factions and state.own_factions[0] not in sides:
        play.rows.append(warning("Your side is out of the finale: none of its people is free."))
    play.record(ShowdownStarted())
    return following


def _unsettled(state: State, faction: int, ranked: list[int]) -> Iterator[Effect]:
    """Yields what would settle its goal; or, if no showdown can, a blow at its chief rival."""
    goal, board = state.goals.current.get(faction), state.board
    kind, target = (goal.kind, goal.target or 0) if goal else (None, 0)
    if kind is None and state.realm.factions[faction].goal:  # the cards judge what Regnal cannot
        yield Effect("achieve", (faction,))
        return
    foe = (goal.other or target) if goal and kind in ("humble", "avenge") else 0
    if kind == "ally" and state.is_rival(faction) and not state.is_rival(target):
        kind = None  # that takes the player's yes
    if kind == "hold" or (goal and kind == "deny" and board.places[target].holder == goal.other):
        yield Effect("take", (faction, target))
    elif kind == "ally":
        yield Effect("ally", (faction, target))
    elif kind in ("free", "build"):
        yield Effect("free" if kind == "free" else "finish", (target,))
    elif kind != "deny" and len(ranked) > 1:
        others = [id for id in ranked if id != faction]
        foe = foe or min(others, key=lambda id: board.are_bound(faction, id))
        own = board.held_by(faction)
        near = {other for id in own for other in board.places[id].neighbours}
        held = sorted(board.held_by(foe), key=lambda id: id not in near)
        yield Effect("take", (faction, held[0])) if held else Effect("weakness", (foe,))
    if kind:
        yield Effect("achieve", (faction,))


def end_saga(play: Play) -> None:
    winner = next(iter(standings(play.state)), None)
    paragraphs = tuple(epilogue(play.state, saga_words(play.content).epilogue, play.as_published))
    play.record(SagaEnded(winner, paragraphs, asks_last_word=not play.unattended))


def close(play: Play) -> None:
    """Writes the epilogue after the finale, and then asks for the last word."""
    if play.state.decisions.ending == "finale":
        end_saga(play)
        return
    question = Question(
        "You have the last word. How is it all remembered?", SKIPS, kind="story", choices=SKIP
    )
    play.record(LastWordTold(play.listen(question)))
    play.advise("/export html; chapter; all makes the book. Play on, or /saga begins the next age.")


def standings(state: State, champion: int | None = None) -> list[int]:
    """Returns the factions by goals reached, then land, then strengths less weaknesses.

    The finale breaks a tie. Among three or more factions, it is also a goal for its `champion`.
    """
    champion = champion or (state.saga.champion if state.saga else None)

    def score(id: int) -> tuple[int, ...]:
        signs = [fact.sign for fact in state.world.facts_about([id])]
        land, has_won = len(state.board.held_by(id)), id == champion
        goals = state.goals.count(id) + (has_won and len(state.current_factions) > 2)
        return goals, has_won, land, signs.count("+") - signs.count("-")

    return sorted(state.current_factions, key=score, reverse=True)


def epilogue(state: State, phrases: Phrases, published: Published) -> Iterator[str]:
    ranked, saga = standings(state), state.saga
    first = saga.first_turn if saga else 1
    told = [each for each in state.news if each.turn >= first]
    quotable = (replace(it, news=replace(it.news, text=published(it.news.text))) for it in told)
    turning = _turning_points(state, [each for each in quotable if each.news.text])
    mourned = {each.news.concerns[0] for each in turning if each.news.kind == "dead"}
    parts = [_verdict(state, ranked, first, phrases), (_told(each, phrases) for each in turning)]
    for rank, id in enumerate(ranked):
        parts.append(_of_faction(state, id, rank, first, phrases, published))
    parts.append(_of_people(state, told, first, phrases, mourned, published))
    paragraphs = map(" ".join, parts)
    return (public(each) for each in paragraphs if each)


def _verdict(state: State, ranked: list[int], first: int, phrases: Phrases) -> Iterator[str]:
    for winner in ranked[:1]:
        turns = counted(state.turn - first + 1, "turn")
        yield filled(phrases["prevailed"], turns=turns, faction=state.roster[winner])
    for winner, second in pairwise(ranked[:2]):
        goals = [state.goals.count(id) for id in (winner, second)]
        land = [len(state.board.held_by(id)) for id in (winner, second)]
        if goals[0] > goals[1]:
            key = "by_goals"
        elif state.saga and state.saga.champion == winner:
            key = "by_finale"
        else:
            key = "by_land" if land[0] > land[1] else "by_a_hair"
        (ours, theirs), noun = (land, "place") if key == "by_land" else (goals, "goal")
        other = state.roster[second]
        yield filled(phrases[key], other=other, ours=counted(ours, noun), theirs=theirs)


def _turning_points(state: State, told: list[Dated]) -> list[Dated]:
    """Returns the weightiest news in order. A kind or a turn that is there already weighs less."""
    own, chosen = set(state.own_factions), list[Dated]()
    notable = (each for each in told if each.weight >= NOTABLE)
    left = [each for each in notable if each.starred or each.news.kind not in ("goal", "aim")]

    def weight(each: Dated) -> int:
        repeats = sum((it.news.kind == each.news.kind) + (it.turn == each.turn) for it in chosen)
        return each.weight + (0 if own.isdisjoint(each.news.concerns) else 12) - 15 * repeats

    while left and len(chosen) < TURNING_POINTS:
        chosen.append(max(left, key=weight))
        last = chosen[-1]
        left = [it for it in left if it is not last and not (it.roll and it.roll == last.roll)]
    return [each for each in told if any(each is it for it in chosen)]


def _told(point: Dated, phrases: Phrases) -> str:
    if point.news.kind == "story":
        return filled(phrases["turning_words"], turn=point.turn, news=sentence(point.news.text))
    text = filled(phrases["turning_point"], turn=point.turn, news=point.news.text)
    return text.replace("?”.", "?”")  # a quoted question ends the sentence


def _of_faction(
    state: State, id: int, rank: int, first: int, phrases: Phrases, published: Published
) -> Iterator[str]:
    roster, board, line = state.roster, state.board, state.people.reigns.get(id, [])
    places = [published(roster[place]) for place in board.held_by(id)]
    held = listed(map(mid_sentence, filter(None, places)))
    leader = state.world.holder_of(LEADER, id)
    key = "held" if held else "landless" if board.in_play and not places else "no_map"
    if not (leader and state.world.characters[leader].may_hold_office):
        leader, key = None, f"{key}_unled"
    yield filled(phrases[key], faction=roster[id], places=held, leader=roster[leader or id])
    if leader and not state.world.characters[leader].is_present:
        yield filled(phrases["led_in_name"], leader=roster[leader])
    if leader and len(line) > 1 and line[-1].turn >= first:
        new, old = roster[line[-1].leader], roster[line[-2].leader]
        yield filled(phrases["succeeded"], leader=new, other=old, turn=line[-1].turn)
    goals = [published(each) for each in state.goals.reached.get(id, ())]
    reached = listed(f"“{each}”" for each in goals if each)
    key = ("reached", "could_point_to", "managed")[min(rank, 2 - rank % 2)]
    if reached or not goals:
        yield filled(phrases[key if reached else "reached_none"], goals=reached)
    if betrayed := board.betrayed_by(id):
        victims = listed(mid_sentence(roster[it]) for it in betrayed)
        yield filled(phrases["betrayed"], others=victims)


def _of_people(
    state: State,
    told: list[Dated],
    first: int,
    phrases: Phrases,
    mourned: set[int],
    published: Published,
) -> Iterator[str]:
    """Yields the fates of the player's people and the most named, but for deaths already told."""
    world, own = state.world, state.own_factions

    def fame(id: int) -> int:
        who = world.characters[id]
        named = sum(each.weight for each in told if id in each.news.concerns)
        return named + (300 if who.faction in own else 0) + (0 if who.is_present else 150)

    people = [
        id
        for id, who in world.characters.items()
        if who.faction and (who.is_present or who.fate == "captive" or who.since >= first)
        if published(state.roster[id])
    ]
    known = (id for id in people if fame(id) and id not in mourned)
    famous = sorted(known, key=fame, reverse=True)[:_MOST_PEOPLE]
    remembered = cycle(("remembered", "known_for", "left_with"))
    lived = iter(["lived"])  # said of one at most, since there is no more to say
    for id in famous:
        who = world.characters[id]
        earned = (fact for fact in world.facts_about([id]) if fact.turn >= first)
        marks = [text for fact in earned if (text := published(fact.text))]
        key = next(remembered if marks else lived, "") if who.is_present else who.fate
        if not key:
            continue
        key += "_by" if who.by and key in ("dead", "captive") else ""
        other, mark = state.roster[who.by] if who.by else "", marks[-1].rstrip(".") if marks else ""
        person = as_subject(state, id)
        yield filled(phrases[key], person=person, other=other, turn=who.since, mark=mark)


def end_saga_now(play: Play) -> None:
    """End the saga now."""
    if not play.state.in_saga:
        raise Refusal("No saga is under way; /saga begins one.")
    refuse_unless_at_rest(play, "epilogue")
    play.state.stack = play.state.stack[-1:]  # a finale that has not been dealt is dropped
    end_saga(play)

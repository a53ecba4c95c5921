"""The epilogue. Every sentence is made from the record, and quotes only what the pages show."""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle, pairwise

from msgspec.structs import replace

from regnal.engine.news import NOTABLE, Dated
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.factions.model import own_factions
from regnal.systems.goals.model import Goals
from regnal.systems.people.events import as_subject
from regnal.systems.people.model import People
from regnal.systems.story.saga import Sagas
from regnal.systems.world.model import FACTION, LEADER, World
from regnal.text.private import public
from regnal.text.words import counted, filled, listed, mid_sentence, sentence

TURNING_POINTS = 4
_MOST_PEOPLE = 7
Phrases = Mapping[str, str]
Published = Callable[[str], str]  # gives a text as the pages have it, or "" if it was cut


def standings(state: State) -> list[int]:
    """Returns the factions by goals reached, then land, then strengths less weaknesses."""

    def score(id: int) -> tuple[int, int, int]:
        signs = [fact.sign for fact in state[World].facts_about([id])]
        return (
            state[Goals].count(id),
            len(state[Board].held_by(id)),
            signs.count("+") - signs.count("-"),
        )

    return sorted(state.roster.current(FACTION), key=score, reverse=True)


def epilogue(state: State, phrases: Phrases, published: Published) -> Iterator[str]:
    ranked, saga = standings(state), state[Sagas].latest
    first = saga.first_turn if saga else 1
    told = [each for each in state.news if each.turn >= first]
    quotable = (replace(it, news=replace(it.news, text=published(it.news.text))) for it in told)
    turning = _turning_points(state, [each for each in quotable if each.news.text])
    mourned = {each.news.concerns[0] for each in turning if each.news.kind == "dead"}
    paragraphs = [
        " ".join(_verdict(state, ranked, first, phrases)),
        " ".join(_told(each, phrases) for each in turning),
        *(
            " ".join(_of_faction(state, id, rank, first, phrases, published))
            for rank, id in enumerate(ranked)
        ),
        " ".join(_of_people(state, told, first, phrases, mourned, published)),
    ]
    return (public(each) for each in paragraphs if each)


def _verdict(state: State, ranked: list[int], first: int, phrases: Phrases) -> Iterator[str]:
    goals, board = state[Goals], state[Board]
    for winner in ranked[:1]:
        turns = counted(state.turn - first + 1, "turn")
        yield filled(phrases["prevailed"], turns=turns, faction=state.roster[winner])
    for winner, second in pairwise(ranked[:2]):
        reached, land = (
            [count(id) for id in (winner, second)]
            for count in (goals.count, lambda id: len(board.held_by(id)))
        )
        key = (
            "by_goals"
            if reached[0] > reached[1]
            else "by_land"
            if land[0] > land[1]
            else "by_a_hair"
        )
        ours, theirs = land if key == "by_land" else reached
        noun = "place" if key == "by_land" else "goal"
        yield filled(
            phrases[key], other=state.roster[second], ours=counted(ours, noun), theirs=theirs
        )


def _turning_points(state: State, told: list[Dated]) -> list[Dated]:
    """Returns the weightiest news in order. A kind or a turn that is there already weighs less."""
    own, chosen = set(own_factions(state)), list[Dated]()
    left = [
        each
        for each in told
        if each.weight >= NOTABLE and (each.starred or each.news.kind not in ("goal", "aim"))
    ]

    def weight(each: Dated) -> int:
        repeats = sum((it.news.kind == each.news.kind) + (it.turn == each.turn) for it in chosen)
        return each.weight + (0 if own.isdisjoint(each.news.concerns) else 12) - 15 * repeats

    while left and len(chosen) < TURNING_POINTS:
        chosen.append(max(left, key=weight))
        left = [
            each
            for each in left
            if each is not chosen[-1] and not (each.roll and each.roll == chosen[-1].roll)
        ]
    return [each for each in told if any(each is it for it in chosen)]


def _told(point: Dated, phrases: Phrases) -> str:
    if point.news.kind == "story":
        return filled(phrases["turning_words"], turn=point.turn, news=sentence(point.news.text))
    return filled(phrases["turning_point"], turn=point.turn, news=point.news.text)


def _of_faction(
    state: State, id: int, rank: int, first: int, phrases: Phrases, published: Published
) -> Iterator[str]:
    roster, board, line = state.roster, state[Board], state[People].reigns.get(id, [])
    places = [published(roster[place]) for place in board.held_by(id)]
    held = listed(map(mid_sentence, filter(None, places)))
    leader = state[World].holder_of(LEADER, id)
    key = "held" if held else "landless" if board.places and not places else "no_map"
    yield filled(phrases[key], faction=roster[id], places=held, leader=roster[leader or id])
    if leader and not state[World].characters[leader].is_present:
        yield filled(phrases["led_in_name"], leader=roster[leader])
    if line[1:] and line[-1].turn >= first:
        yield filled(
            phrases["succeeded"],
            leader=roster[line[-1].leader],
            other=roster[line[-2].leader],
            turn=line[-1].turn,
        )
    goals = [published(each) for each in state[Goals].reached.get(id, ())]
    reached = listed(f"“{each}”" for each in goals if each)
    key = ("reached", "could_point_to", "managed")[min(rank, 2 - rank % 2)]
    if reached or not goals:
        yield filled(phrases[key if reached else "reached_none"], goals=reached)
    if betrayed := board.betrayed_by(id):
        yield filled(
            phrases["betrayed"], others=listed(mid_sentence(roster[it]) for it in betrayed)
        )


def _of_people(
    state: State,
    told: list[Dated],
    first: int,
    phrases: Phrases,
    mourned: set[int],
    published: Published,
) -> Iterator[str]:
    """Yields the fates of the player's people and the most named, but for deaths already told."""
    world, own = state[World], own_factions(state)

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
    famous = sorted(
        (id for id in people if fame(id) and id not in mourned), key=fame, reverse=True
    )[:_MOST_PEOPLE]
    remembered = cycle(("remembered", "known_for", "left_with"))
    lived = iter(["lived"])  # said of one at most, since there is no more to say
    for id in famous:
        who = world.characters[id]
        marks = [text for fact in world.facts_about([id])[1:] if (text := published(fact.text))]
        key = next(remembered if marks else lived, "") if who.is_present else who.fate
        if not key:
            continue
        key += "_by" if who.by and key in ("dead", "captive") else ""
        other, mark = state.roster[who.by] if who.by else "", marks[-1].rstrip(".") if marks else ""
        yield filled(
            phrases[key], person=as_subject(state, id), other=other, turn=who.since, mark=mark
        )

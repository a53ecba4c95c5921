"""/saga: supplying what a campaign lacks, and overwriting nothing."""

from itertools import combinations
from random import Random

from regnal.engine.play import Play
from regnal.systems.board.events import PlaceSet, PlaceTaken, SeatSet
from regnal.systems.board.model import Board
from regnal.systems.board.steps import lay_out_map
from regnal.systems.changes.model import Change, Supplied
from regnal.systems.factions.model import Realm, has_rivalry, own_factions
from regnal.systems.goals.growing import adopt, next_goals
from regnal.systems.goals.steps import read_goals
from regnal.systems.people.events import Appointed, Tied
from regnal.systems.people.model import People
from regnal.systems.people.rolling import Recruiter
from regnal.systems.rivals.realm import FEWEST, add_rivals, introduction, place_names, roll_realm
from regnal.systems.saga.events import SagaBegan
from regnal.systems.saga.words import saga_words
from regnal.systems.story.saga import Sagas
from regnal.systems.story.steps import turn_on_moves
from regnal.systems.world.changes import FactRecorded
from regnal.systems.world.model import CHARACTER, FACTION, HEIR, LEADER, World
from regnal.text.hexmap import distance
from regnal.text.words import counted, listed, mid_sentence, sentence

_FEWEST_PEOPLE = 3
_FOURTH_PERSON = 0.5  # the chance of one


def begin(play: Play, turns: int | None) -> None:
    state, luck = play.state, play.luck(f"saga {play.state.turn + 1}")
    before = _counts(play)
    is_new_age, is_empty = state[Sagas].latest is not None, not before["faction"]
    if before["faction"] < FEWEST and not state[Board].places:
        roll_realm(play, for_saga=True)
    elif before["faction"] < FEWEST:
        add_rivals(play, max(FEWEST, min(4, len(state[Board].places) // 2)), luck)
    turn_on_moves(play)
    play.record(SagaBegan(turns))
    if state[Board].places:
        _supply_borders(play)
        _supply_land(play, luck, may_found=not is_new_age)
    for faction in state.roster.current(FACTION):
        _supply_people(play, faction, luck, is_new_age=is_new_age)
    _supply_ties(play, luck)
    _supply_assets(play, luck)
    choose_seats(play)
    read_goals(play, state.roster.current(FACTION))
    for faction in state.roster.current(FACTION):
        for goal in [] if state[Realm].factions[faction].goal else next_goals(play, faction)[:1]:
            adopt(play, faction, goal)
    play.rows = introduction(play)
    added = [
        counted(now - before[noun], noun, _PLURALS.get(noun, ""))
        for noun, now in _counts(play).items()
        if now > before[noun]
    ]
    successions = [it.news.text for it in play.news if it.news.kind == "succession"]
    if is_new_age:
        play.tell(" ".join(["A new age begins.", *map(sentence, successions)]))
    if added and not is_empty:
        kept = "" if is_new_age else " Nothing of yours was changed."
        play.tell(f"Added: {listed(added)}.{kept}")
    if not has_rivalry(state):
        play.advise("/mine NAME takes a side, and hands the others to Regnal. Then /turn.")
    else:
        play.advise(
            "/turn begins." if own_factions(state) else "/mine NAME takes a side. Then /turn."
        )


_PLURALS = {"person": "people", "holder for a place": "holders for places"}


def _counts(play: Play) -> dict[str, int]:
    state, places = play.state, play.state[Board].places.values()
    factions = state.roster.current(FACTION)
    return {
        "faction": len(factions),
        "leader": sum(bool(state[World].holder_of(LEADER, id)) for id in factions),
        "person": len(state.roster.current(CHARACTER)),
        "tie": len(state[People].ties),
        "goal": sum(bool(state[Realm].factions[id].goal) for id in factions),
        "place": len(places),
        "border": sum(len(place.neighbours) for place in places) // 2,
        "holder for a place": sum(bool(place.holder) for place in places),
        "asset": sum(fact.role == "asset" for fact in state[World].facts.values()),
    }


def _supply_borders(play: Play) -> None:
    """A map with no borders gets those of its hexes, and a place with none gets its nearest."""
    places, roster = play.state[Board].places, play.state.roster
    at = {id: place.at for id, place in places.items() if place.at}
    is_bare = not any(place.neighbours for place in places.values())
    links = [(a, b) for a, b in combinations(at, 2) if is_bare and distance(at[a], at[b]) == 1]
    for id in at:
        if others := tuple(a for a, b in links if b == id):
            play.record(PlaceSet(id, roster[id], None, others))
    for id in at:
        if not places[id].neighbours and len(at) > 1:
            nearest = min((it for it in at if it != id), key=lambda it: distance(at[id], at[it]))
            play.record(PlaceSet(id, roster[id], None, (nearest,)))


def _supply_land(play: Play, luck: Random, *, may_found: bool) -> None:
    """Each landless faction gets an unheld place or, in a first saga, a new one."""
    state, board = play.state, play.state[Board]
    for faction in (id for id in state.roster.current(FACTION) if not board.held_by(id)):
        if unheld := board.held_by(None):
            play.record(PlaceTaken(luck.choice(unheld), faction, None, state.turn, ceded=True))
        elif may_found:
            names = (
                it for it in place_names(play, 12, luck) if not state.roster.whole(it, "place")
            )
            beside = min(
                board.places, key=lambda id: (len(board.places[id].neighbours), luck.random())
            )
            play.record(
                PlaceSet(
                    state.roster.next_id,
                    next(names, f"{state.roster[faction]} Camp"),
                    faction,
                    (beside,),
                )
            )
            lay_out_map(play)


def _supply_people(play: Play, faction: int, luck: Random, *, is_new_age: bool) -> None:
    world, words = play.state[World], saga_words(play.shelf).people
    leader, heir = (world.holder_of(office, faction) for office in (LEADER, HEIR))
    present = world.with_members(faction)[1:]
    if is_new_age and leader and heir in present:
        play.record_all([Appointed(heir or 0, LEADER), Appointed(leader, words.elder)])
        leader, heir = heir, None
    recruiter, count = Recruiter(play, luck), len(present)
    plain = [id for id in present if not world.characters[id].office]
    if leader is None and plain:
        recruiter.appoint(plain[0], LEADER)
    elif leader is None:
        recruiter.add(faction, LEADER)
        count += 1
    if heir is None or not world.characters[heir].may_hold_office:
        recruiter.add(faction, HEIR)
        count += 1
    if count < _FEWEST_PEOPLE:
        recruiter.add(faction, luck.choice(words.fighters))
        if luck.random() < _FOURTH_PERSON:
            recruiter.add(faction, luck.choice(words.talkers))
    for id in (id for id in present if not world.facts_about([id])):
        recruiter.items.append(f"{play.state.roster[id]}: {recruiter.trait(id)}")
    heading = f"The people of {mid_sentence(play.state.roster[faction])}"
    _record(play, heading, recruiter.items, recruiter.changes)


def _record(play: Play, heading: str, items: list[str], changes: list[Change]) -> None:
    if changes:
        play.record(Supplied(heading, tuple(items), changes=tuple(changes)))


def _supply_ties(play: Play, luck: Random) -> None:
    state, world, words = play.state, play.state[World], saga_words(play.shelf).people
    people = [
        id for faction in state.roster.current(FACTION) for id in world.with_members(faction)[1:]
    ]
    single = [id for id in luck.sample(people, len(people)) if not state[People].ties_of(id)]
    texts, ties = luck.sample(words.ties, len(words.ties)), list[Tied]()
    while single:
        a = single.pop()
        strangers = (
            id for id in single if world.characters[id].faction != world.characters[a].faction
        )
        if b := next(strangers, None):
            single.remove(b)
            ties.append(Tied(a, b, texts[len(ties) % len(texts)]))
    items = [f"{state.roster[it.a]}, {it.text} of {state.roster[it.b]}" for it in ties]
    _record(play, "Ties", items, list(ties))


def _supply_assets(play: Play, luck: Random) -> None:
    state, world, words = play.state, play.state[World], saga_words(play.shelf)
    has_one = {fact.about for fact in world.facts.values() if fact.role == "asset"}
    texts = luck.sample(words.assets, len(words.assets))
    assets = [
        FactRecorded(world.facts_ever + 1 + n, id, texts[n % len(texts)], "+", role="asset")
        for n, id in enumerate(id for id in state[Board].places if id not in has_one)
    ]
    items = ["; ".join(f"{state.roster[it.about]}: {it.text}" for it in assets)]
    _record(play, "What each place is good for", items, list(assets))


def choose_seats(play: Play) -> None:
    """Gives each faction without a seat the place that is deepest within its own land."""
    board = play.state[Board]
    for faction in play.state.roster.current(FACTION):
        held = board.held_by(faction)
        if held and board.seats.get(faction) not in held:
            seat = min(
                held, key=lambda id: sum(it not in held for it in board.places[id].neighbours)
            )
            play.record(SeatSet(faction, seat))

"""/saga: supplying what a campaign lacks, and overwriting nothing."""

from collections.abc import Iterable
from itertools import combinations
from random import Random

from regnal import events
from regnal.chance.table import USUAL_GENRE, Content
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.game.rivals.realm import FEWEST, add_rivals, introduction, place_names, roll_realm
from regnal.game.rules.content import saga_words, tempers, wording
from regnal.game.rules.goals import adopt, next_goals, read_goals
from regnal.game.rules.people import Recruiter
from regnal.game.rules.places import choose_seats, lay_out_map
from regnal.game.rules.story import turn_on_moves
from regnal.game.saga.hook_rules import hook_rules
from regnal.game.saga.situations import situations
from regnal.state.model import HEIR, LEADER, SUMMONS, State
from regnal.state.roster import CHARACTER
from regnal.text.hexmap import distance
from regnal.text.matching import one_of
from regnal.text.refusal import Refusal
from regnal.text.words import capital, counted, listed, mid_sentence, number_between, sentence

USUAL_TURNS, MOST_TURNS = 12, 100
_FEWEST_PEOPLE = 3
_FOURTH_PERSON = 0.5  # the chance of one


def begin(play: Play, turns: int | None) -> None:
    state, rng = play.state, play.random(f"saga {play.state.turn + 1}")
    before = _counts(play)
    is_new_age, is_empty = state.saga is not None, not before["faction"]
    if before["faction"] < FEWEST and not state.board.places:
        roll_realm(play, for_saga=True)
    elif before["faction"] < FEWEST:
        add_rivals(play, max(FEWEST, min(4, len(state.board.places) // 2)), rng)
    turn_on_moves(play)
    play.record(events.SagaBegan(turns))
    if state.board.places:
        _supply_borders(play)
        _supply_land(play, rng, may_found=not is_new_age)
    for faction in state.current_factions:
        _supply_people(play, faction, rng, is_new_age=is_new_age)
    _supply_ties(play, rng)
    _supply_assets(play, rng)
    choose_seats(play)
    read_goals(play, state.current_factions)
    for faction in state.current_factions:
        for goal in [] if state.realm.factions[faction].goal else next_goals(play, faction)[:1]:
            adopt(play, faction, goal)
    play.rows = introduction(play)
    gains = {noun: now - before[noun] for noun, now in _counts(play).items()}
    added = [counted(n, noun, _PLURALS.get(noun, "")) for noun, n in gains.items() if n > 0]
    successions = [it.news.text for it in play.news if it.news.kind == "succession"]
    if is_new_age:
        play.tell(" ".join(["A new age begins.", *map(sentence, successions)]))
    if added and not is_empty:
        kept = "" if is_new_age else " Nothing of yours was replaced."
        play.tell(f"Added: {listed(added)}.{kept}")
    if not state.has_rivalry:
        play.advise("/mine NAME takes a side, and hands the others to Regnal. Then /turn.")
    elif state.own_factions or state.sheets.hero:
        play.advise("/turn begins.")
    else:
        play.advise("/mine NAME takes a side. Then /turn.")


_PLURALS = {"person": "people", "holder for a place": "holders for places"}


def _counts(play: Play) -> dict[str, int]:
    state, places = play.state, play.state.board.places.values()
    factions = state.current_factions
    return {
        "faction": len(factions),
        "leader": sum(bool(state.world.holder_of(LEADER, id)) for id in factions),
        "person": len(state.roster.current(CHARACTER)),
        "tie": len(state.people.ties),
        "goal": sum(bool(state.realm.factions[id].goal) for id in factions),
        "place": len(places),
        "border": sum(len(place.neighbours) for place in places) // 2,
        "holder for a place": sum(bool(place.holder) for place in places),
        "asset": sum(fact.role == "asset" for fact in state.world.facts.values()),
    }


def _supply_borders(play: Play) -> None:
    """Links touching hexes if the map has no borders, and any lone place to its nearest."""
    places, roster = play.state.board.places, play.state.roster
    at = {id: place.at for id, place in places.items() if place.at}
    is_bare = not any(place.neighbours for place in places.values())
    links = [(a, b) for a, b in combinations(at, 2) if is_bare and distance(at[a], at[b]) == 1]
    for id in at:
        if others := tuple(a for a, b in links if b == id):
            play.record(events.PlaceSet(id, roster[id], None, others))
    for id in at:
        if not places[id].neighbours and len(at) > 1:
            nearest = min((it for it in at if it != id), key=lambda it: distance(at[id], at[it]))
            play.record(events.PlaceSet(id, roster[id], None, (nearest,)))


def _supply_land(play: Play, rng: Random, *, may_found: bool) -> None:
    """Each landless faction gets an unheld place or, in a first saga, a new one."""
    state, board = play.state, play.state.board
    for faction in (id for id in state.current_factions if not board.held_by(id)):
        if unheld := board.held_by(None):
            place = rng.choice(unheld)
            play.record(events.PlaceTaken(place, faction, None, state.turn, ceded=True))
        elif may_found:
            names = (it for it in place_names(play, 12, rng) if not state.roster.whole(it, "place"))
            places, id = board.places, state.roster.next_id
            beside = min(places, key=lambda it: (len(places[it].neighbours), rng.random()))
            name = next(names, f"{state.roster[faction]} Camp")
            play.record(events.PlaceSet(id, name, faction, (beside,)))
            lay_out_map(play)


def _supply_people(play: Play, faction: int, rng: Random, *, is_new_age: bool) -> None:
    world, words = play.state.world, saga_words(play.content).people
    leader, heir = (world.holder_of(office, faction) for office in (LEADER, HEIR))
    present = world.able(faction)
    if is_new_age and leader and heir and heir in present:
        play.record(events.Appointed(heir, LEADER))
        play.record(events.Appointed(leader, words.elder))
        leader, heir = heir, None
    recruiter, count = Recruiter(play, rng), len(present)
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
        recruiter.add(faction, rng.choice(words.fighters))
        if rng.random() < _FOURTH_PERSON:
            recruiter.add(faction, rng.choice(words.talkers))
    for id in (id for id in present if not world.facts_about([id])):
        recruiter.items.append(f"{play.state.roster[id]}: {recruiter.trait(id)}")
    heading = f"The people of {mid_sentence(play.state.roster[faction])}"
    _record(play, heading, recruiter.items, recruiter.changes)


def _record(play: Play, heading: str, items: list[str], changes: list[events.Change]) -> None:
    if changes:
        play.record(events.ChangesListed(heading, tuple(items), changes=tuple(changes)))


def _supply_ties(play: Play, rng: Random) -> None:
    state, world, words = play.state, play.state.world, saga_words(play.content).people
    people = [id for faction in state.current_factions for id in world.able(faction)]
    single = [id for id in rng.sample(people, len(people)) if not state.people.ties_of(id)]
    texts, ties = rng.sample(words.ties, len(words.ties)), list[events.Tied]()
    while single:
        a = single.pop()
        strangers = (id for id in single if state.owner(id) != state.owner(a))
        if b := next(strangers, None):
            single.remove(b)
            ties.append(events.Tied(a, b, texts[len(ties) % len(texts)]))
    items = [f"{state.roster[it.a]}, {it.text} of {state.roster[it.b]}" for it in ties]
    _record(play, "Ties", items, list(ties))


def _supply_assets(play: Play, rng: Random) -> None:
    state, world, words = play.state, play.state.world, saga_words(play.content)
    has_one = {fact.about for fact in world.facts.values() if fact.role == "asset"}
    texts = rng.sample(words.assets, len(words.assets))
    assets = [
        events.FactRecorded(world.facts_ever + 1 + n, id, texts[n % len(texts)], "+", role="asset")
        for n, id in enumerate(id for id in state.board.places if id not in has_one)
    ]
    items = ["; ".join(f"{state.roster[it.about]}: {it.text}" for it in assets)]
    _record(play, "What each place is good for", items, list(assets))


def offer_genres(_state: State, content: Content) -> Iterable[Choice]:
    return [Choice(name, about, capital(name)) for name, about in content.genres().items()]


def choose_genre(play: Play) -> None:
    """Choose the words and names: kingdoms, stars, city or your own."""
    choices = list(offer_genres(play.state, play.content))
    question = Question(
        "Which genre?",
        "It chooses the words and names from here on.",
        aside=f"now {play.state.genre or USUAL_GENRE}",
        choices=choices,
    )
    genre = play.ask("name", question, one_of(play.content.genres(), "genre"))
    play.record(events.GenreChosen(genre))
    for read in (wording, tempers, saga_words, situations, hook_rules):  # to name any mistake
        read(play.content)
    if not play.state.realm.factions:
        play.advise("/saga rolls a world and begins its story. /realm rolls only the world.")


def refuse_unless_at_rest(play: Play, command: str) -> None:
    if play.state.realm.in_turn:
        raise Refusal(f"/{command} comes between turns, and turn {play.state.turn} is under way.")
    if play.state.showdowns.under_way or set(play.interrupted) - {SUMMONS}:
        raise Refusal(f"/{command} cannot come with a question waiting; answer it, or /cancel.")


def begin_saga(play: Play) -> None:
    """Begin a saga of 12 turns, or of so many, or open."""
    given = play.given("turns").lower() or str(USUAL_TURNS)
    what = "The turns, unless open,"
    turns = None if given == "open" else number_between(given, 1, MOST_TURNS, what)
    if play.state.in_saga:
        raise Refusal("A saga is under way; /epilogue ends it, and /undo takes back a /saga.")
    refuse_unless_at_rest(play, "saga")
    begin(play, turns)

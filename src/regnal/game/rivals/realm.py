"""/realm: a whole world, rolled at once."""

from itertools import chain, combinations, cycle
from math import hypot
from random import Random

from msgspec.structs import asdict

from regnal import events
from regnal.chance.rolls import roll_named
from regnal.chance.table import PLAIN_GENRE, USUAL_GENRE
from regnal.engine.play import Play
from regnal.game.rules.content import tempers, wording
from regnal.game.rules.factions import NAME_TABLE, start_war
from regnal.game.rules.goals import read_goals
from regnal.game.rules.places import hexmap
from regnal.game.rules.proposals import accept, family_name, proposal
from regnal.game.rules.story import turn_on_moves
from regnal.state.model import LEADER
from regnal.state.roster import FACTION
from regnal.text.hexmap import Hex, around, distance, vertical_position
from regnal.text.matching import alike, long_words
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, quiet, row
from regnal.text.words import filled, listed, number_between

FEWEST, USUAL, MOST = 2, 5, 12
PLACES_EACH = 3
_LONGEST_FACTION_NAME = 24
_HEX_WIDTH = 10  # letters, on a map of five factions at 80 columns
_GOAL_DISTANCE = 1.5  # in hexes: near enough to hope for
_TRIES = 200
_CLOSED_BORDERS = 0.2  # the share that are rivers or mountains, so that some places are passes


def roll_realm(play: Play, *, for_saga: bool = False) -> None:
    """Roll a world with a map and rivals."""
    state, factions = play.state, play.state.current_factions
    wanted = play.given("factions") or str(max(USUAL, len(factions)))
    count = number_between(wanted, max(FEWEST, min(MOST, len(factions))), MOST, "The factions")
    if state.board.places or state.realm.in_turn:
        raise Refusal("/realm draws a whole map, so it needs no places and no turn under way.")
    if state.genre == PLAIN_GENRE and not (state.chose_genre or factions):
        play.record(events.GenreChosen(USUAL_GENRE, quiet=True))
    rng, names = play.random("realm"), wording(play.content).names
    lands = _lands(count, rng)
    places = dict(zip([*chain(*lands)], _place_names(play, count * PLACES_EACH, rng), strict=True))
    newcomers = faction_names(play, count - len(factions), rng)
    everyone = [*(state.roster[id] for id in factions), *newcomers]
    lists = {key: cycle(rng.sample(each, len(each))) for key, each in asdict(names).items()}
    moods = tempers(play.content).moods
    goals = [state.realm.factions[id].goal for id in factions]
    for own in lands[len(factions) :]:
        away = {at: min(distance(at, home) for home in own) for at in places if at not in own}
        far = min(away, key=lambda at: abs(away[at] - _GOAL_DISTANCE) + rng.random() * 1.5)
        holder = next(everyone[n] for n, land in enumerate(lands) if far in land)
        template = next(lists["goals"])
        goals.append(filled(template, place=places[far], home=places[own[0]], other=holder))
    number = wording(play.content).phrases["numbers"].split()[count - 1]
    play.record(events.StoryTold(filled(next(lists["openings"]), count=number), plain=True))
    for name, land, goal in zip(everyone, lands, goals, strict=True):
        held = listed(places[at] for at in land)
        goal = goal or wording(play.content).phrases["no_goal"]
        words = filled(next(lists["introductions"]), faction=name, places=held, goal=goal)
        play.record(events.StoryTold(words, plain=True))
    turn_on_moves(play)
    for name, temper in zip(newcomers, cycle(rng.sample(moods, len(moods))), strict=False):
        factions.append(state.roster.next_id)
        income, goal = 2 if count > 3 else 3, goals[len(factions) - 1]
        play.record(events.FactionSet(factions[-1], name, income, goal))
        play.record(events.TemperSet(factions[-1], temper))
        drawn = {key: next(each) for key, each in lists.items()}
        _describe(play, factions[-1], drawn, rng)
        if not for_saga:  # which supplies its own people
            _add_head(play, factions[-1], drawn["leaders"], everyone, rng)
    holders = {at: id for id, land in zip(factions, lands, strict=True) for at in land}
    _draw_map(play, places, holders, rng)
    _first_quarrel(play, rng)
    if not for_saga:
        read_goals(play, factions)
    play.rows = introduction(play)
    if state.sheets.hero:
        play.advise("/go PLACE puts your hero on the map, and /turn lets the factions act.")
    else:
        play.advise("/mine NAME takes a side, then /turn. Or watch: /meanwhile 5.")


def _lands(count: int, rng: Random) -> list[list[Hex]]:
    """Returns touching hexes for each faction. Together they make one country, wider than tall."""
    lands: list[list[Hex]] = []
    rough: dict[Hex, float] = {}

    def remoteness(at: Hex) -> float:
        return hypot(at[0], vertical_position(at) * 0.95) + rough.setdefault(at, rng.random() * 1.6)

    while len(lands) < count:
        taken = [*chain(*lands)]
        own: list[Hex] = []
        while len(own) < PLACES_EACH:
            free = [at for near in own or taken for at in around(near) if at not in taken + own]
            if own and not free:  # walled in, so begin again
                return _lands(count, rng)
            own.append(min(free, key=remoteness, default=(0, 0)))
        lands.append(own)
    rng.shuffle(lands)
    return lands


def _place_names(play: Play, count: int, rng: Random) -> list[str]:
    names = wording(play.content).names
    starts, ends = names.place_starts, names.place_ends
    halves = zip(rng.sample(starts, len(starts)), cycle(rng.sample(ends, len(ends))))
    made = [start + end for start, end in halves if start.lower() != end.strip().lower()]
    whole = rng.sample(names.places, min(len(names.places), count // 3))
    used = set(play.state.roster.lists()["places"])
    found = sorted(
        dict.fromkeys([*whole, *made]), key=lambda it: (it in used, len(it) > _HEX_WIDTH)
    )
    found = found[:count]
    if len(found) < count:
        raise Refusal(f"wording.toml has too few place_starts to name {count} places; add more.")
    return rng.sample(found, count)


def faction_names(play: Play, count: int, rng: Random) -> list[str]:
    """No two share a word, so that any part of one names it."""
    known = [play.state.roster[id] for id in play.state.roster.ever(FACTION)]
    names: list[str] = []
    for attempt in range(2 * _TRIES):
        name, others = roll_named(NAME_TABLE, play.content, rng), known + names
        shares_word = long_words(name) & long_words(" ".join(others))
        is_distinct = not shares_word and not alike(name, others)
        is_good = is_distinct and len(name) <= _LONGEST_FACTION_NAME
        if len(names) == count:
            return names
        if is_good or (attempt > _TRIES and name not in others):
            names.append(name)
    raise Refusal(f"The table {NAME_TABLE} has too few rows to name {count} factions; add more.")


def _describe(play: Play, faction: int, drawn: dict[str, str], rng: Random) -> None:
    world = play.state.world
    play.record(events.FactRecorded(world.facts_ever + 1, faction, drawn["strengths"], "+"))
    play.record(events.FactRecorded(world.facts_ever + 1, faction, drawn["weaknesses"], "-"))
    play.record(events.SecretKept(world.facts_ever + 1, faction, drawn["secrets"], told=False))


def _add_head(play: Play, faction: int, title: str, everyone: list[str], rng: Random) -> None:
    roster, world = play.state.roster, play.state.world
    said = " ".join(f"{roster[id]} {each.note}" for id, each in world.characters.items())

    def unused(table: str) -> str:
        rolls = [roll_named(table, play.content, rng) for _ in range(5)]
        return min(rolls, key=lambda rolled: rolled in said)

    given, trait = unused("Given name"), unused("Person's trait")
    family = family_name(play, roster[faction], everyone, rng)
    leader, note = roster.next_id, filled(title, faction=roster[faction], trait=trait)
    noted = events.CharacterNoted(leader, f"{given} {family}", note)
    changes = noted, events.Joined(leader, faction), events.Appointed(leader, LEADER)
    accept(play, [proposal("Its leader", f"{noted.name}, {note}", *changes)])


def _draw_map(play: Play, places: dict[Hex, str], holders: dict[Hex, int], rng: Random) -> None:
    links = [(a, b) for a, b in combinations(places, 2) if distance(a, b) == 1]
    for a, b in rng.sample(links, len(links)):
        # A border closes only where a third place keeps both within reach.
        detour = any({a, c} in map(set, links) and {b, c} in map(set, links) for c in around(a))
        if holders[a] != holders[b] and detour and rng.random() < _CLOSED_BORDERS:
            links.remove((a, b))
    ids: dict[Hex, int] = {}
    for at, name in places.items():
        ids[at] = play.state.roster.next_id
        neighbours = tuple(ids[a] for a, b in links if b == at)
        play.record(events.PlaceSet(ids[at], name, holders[at], neighbours))
    play.record(events.MapLaidOut(tuple((id, at) for at, id in ids.items())))


def _first_quarrel(play: Play, rng: Random) -> None:
    places = play.state.board.places
    borders = [
        (place.holder, holder, other)
        for place in places.values()
        for other in place.neighbours
        if place.holder and (holder := places[other].holder) and holder != place.holder
    ]
    if not play.state.realm.conflicts:
        attacker, defender, over = rng.choice(borders)
        start_war(play, attacker, defender, over)
        play.record(events.RelationSet(attacker, defender, "wary"))


def introduction(play: Play) -> list[Row]:
    state, colour = play.state, play.state.colours()
    factions = []
    for id in state.current_factions:
        each, name = state.realm.factions[id], Span(state.roster[id], "strong", colour[id])
        side = quiet(f" ({each.temper or 'yours'}){': ' if each.goal else ''}")
        factions.append(row(name, side, each.goal, hang=2))
    picture = hexmap(state)
    return [Row(map=picture), *factions] if picture else factions

"""Commands for places and relations, and the map as a picture."""

import re
from random import Random

from regnal.engine.play import Play, ask_known, ask_new_or_old, choices_of, warn_if_alike
from regnal.engine.question import Choice, Question
from regnal.events import MapLaidOut, PlacePinned, PlaceSet, RelationSet, SeatSet, handing_over
from regnal.game.rules.map_layout import lay_out
from regnal.game.rules.story import turn_on_moves
from regnal.game.rules.world import ask_faction_or_nobody, faction_or_nobody
from regnal.state.model import RELATIONS, Place, State
from regnal.state.roster import FACTION, PLACE, read_name
from regnal.text.hexmap import Arrow, HexMap, Picture, Pin, Region
from regnal.text.matching import name_key, one_of, pick, with_words
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.rows import Row

MOST_PLACES = 500
MOST_NEIGHBOURS = 24
_PERCENT = r"(100|\d\d?(?:\.\d{1,3})?)%?"


def set_place(play: Play) -> None:
    """Make or change a place; commas between neighbours, and -NAME cuts a link."""
    state, places = play.state, play.state.board.places
    id, name = ask_new_or_old(play, "What is the place called?", PLACE)
    holder = faction_or_nobody(state, play.given("holder")) if play.given("holder") else None
    pieces = state.roster.split(play.given("neighbours"))
    if len(pieces) > MOST_NEIGHBOURS:
        raise Refusal(f"A place may have up to {MOST_NEIGHBOURS} neighbours; name fewer.")
    turn_on_moves(play)
    is_new, linked, cut = id not in places, [], []
    for piece in filter(None, pieces):
        if piece[0] in "-−–" and not state.roster.whole(piece, PLACE):
            neighbours = state.roster.named(() if is_new else places[id].neighbours)
            cut.append(pick(piece[1:], neighbours, f"neighbour of {name}", "nothing is to be cut"))
        else:
            linked.append(_place_named(play, read_name(piece), beside=name))
    if is_new:
        id = state.roster.whole(name, PLACE) or state.roster.next_id
        _make(play, PlaceSet(id, name, holder, tuple(dict.fromkeys(linked))))
    elif linked or cut:
        play.record(PlaceSet(id, name, None, tuple(dict.fromkeys(linked)), tuple(cut)))
    if any(len(places[each].neighbours) > MOST_NEIGHBOURS for each in (id, *linked)):
        raise Refusal(f"A place may have up to {MOST_NEIGHBOURS} neighbours; -NAME cuts a link.")
    if is_new or linked or cut:
        lay_out_map(play)
    if play.given("holder") and holder != places[id].holder:
        hand_over(play, id, holder)
    if not play.events:
        play.tell(f"That changes nothing; /dossier {name} shows how it stands.")


def _place_named(play: Play, name: str, beside: str) -> int:
    roster = play.state.roster
    id, name = roster.new_or_old(name, PLACE)
    if name_key(name) == name_key(beside):
        raise Refusal(f"{name} cannot be its own neighbour.")
    if id not in play.state.board.places:
        _make(play, PlaceSet(id, name))
    return id


def _make(play: Play, place: PlaceSet) -> None:
    places = play.state.board.places
    if len(places) == MOST_PLACES:
        raise Refusal(f"A map may have up to {MOST_PLACES} places; /merge makes two one.")
    if place.place == play.state.roster.next_id:
        warn_if_alike(play, place.name, PLACE, play.state.roster.current(PLACE))
    play.record(place)


def lay_out_map(play: Play) -> None:
    places = play.state.board.places
    links = {id: place.neighbours for id, place in places.items()}
    placed = {id: place.at for id, place in places.items() if place.at}
    hexes = lay_out(links, placed, Random(len(places)))  # no die: the same lines draw the same map
    if moved := tuple((id, at) for id, at in hexes.items() if at != placed.get(id)):
        play.record(MapLaidOut(moved))


def hand_over(play: Play, place: int, holder: int | None) -> None:
    board = play.state.board
    former = board.places[place].holder
    is_gift = bool(former and holder and board.relation(former, holder) in ("friendly", "allied"))
    play.record_all(handing_over(play.state, place, holder, ceded=is_gift))


def take(play: Play) -> None:
    """Hand a place over without a roll, to a faction or to nobody."""
    holder = ask_faction_or_nobody(play, "Who takes a place?")
    place = ask_known(play, "place", "Which place?", PLACE)
    if place not in play.state.board.places:
        name = play.state.roster[place]
        raise Refusal(f"{name} is not on the map; /place {name}; HOLDER puts it there.")
    if holder == play.state.board.places[place].holder:
        raise Refusal(f"{play.state.roster[place]} is held so already; /map shows who holds what.")
    hand_over(play, place, holder)


def set_relation(play: Play) -> None:
    """Make a faction allied, friendly, indifferent, wary or hostile to another, or to a hero."""
    state, roster = play.state, play.state.roster
    sides = [*state.current_factions, *state.sheets.heroes]

    def read(typed: str) -> int:
        # `Varn` is House Varn, though the hero is Esen Varn.
        is_faction = with_words(typed, roster.named(state.current_factions))
        return roster.find_among(typed, state.current_factions if is_faction else sides, FACTION)

    how, choices = "Any part of the name will do; Tab lists them.", choices_of(roster, sides)
    first = "Which hero or faction?" if state.sheets.hero else "Which faction?"
    a = play.ask("a", Question(first, how, choices=choices), read)
    b = play.ask("b", Question("And which other?", how, choices=choices), read)
    if a == b or {a, b} <= {*state.sheets.heroes}:
        raise Refusal("A relation takes two, and one must be a faction; name another.")
    now = play.state.board.relation(a, b)
    choices = [Choice(relation) for relation in reversed(RELATIONS)]
    question = Question("How do they stand?", aside=f"now {now}", choices=choices)
    play.record(RelationSet(a, b, play.ask("how", question, one_of(RELATIONS, "relation"))))


def show_map(play: Play) -> None:
    """Draw who holds what."""
    picture = hexmap(play.state)
    if picture is None:
        raise Refusal("There is no map yet; /place NAME begins one, and /realm rolls a world.")
    play.rows.append(Row(map=picture))


def pin(play: Play) -> None:
    """Pin a place on your own map, such as at 25, 60 (percent across and down), or off."""

    def read(typed: str) -> Pin | None:
        if typed.lower() == "off":
            return None
        found = re.fullmatch(rf"{_PERCENT}[, ]+{_PERCENT}", typed)
        if not found:
            raise Refusal("A pin is two numbers from 0 to 100, across and down, such as: 25, 60")
        return float(found[1]), float(found[2])

    place = ask_known(play, "place", "Which place?", PLACE)
    question = Question("Where is it on your picture?", "Across and down, from 0 to 100: 25, 60.")
    play.record(PlacePinned(place, at := play.ask("where", question, read)))
    play.advise(f"{play.state.roster[place]} is {'pinned' if at else 'not pinned'}.")


def hexmap(state: State, picture: Picture | None = None) -> HexMap | None:
    """Returns the map. On the player's picture it has the hero and this turn's moves too."""
    board, colour = state.board, state.colours()
    pins = board.pins if picture else {}
    ids = dict.fromkeys([*(id for id, place in board.in_play.items() if place.at), *pins])
    places = {id: board.places.get(id, Place()) for id in ids}
    fortified = {fact.about for fact in state.world.facts.values() if fact.fortifies}

    def name(id: int | None) -> str:
        return public(state.roster[id]) if id else ""

    heroes = {state.sheets.at.get(id): name(id) for id in state.sheets.heroes}
    regions = []
    for id, place in places.items():
        held, is_fresh = colour.get(place.holder or 0), 0 < state.turn == place.changed
        marks = id in fortified, is_fresh, pins.get(id), heroes.get(id, "") if picture else ""
        regions.append(Region(name(id), place.at or (0, 0), name(place.holder), held, *marks))
    index = {id: number for number, id in enumerate(places)}
    pairs = ((id, other) for id, place in places.items() for other in place.neighbours)
    links = [(index[id], index[other]) for id, other in pairs if id < other and other in index]
    factions = tuple(map(name, state.current_factions))
    if not picture:
        return HexMap(regions, links, factions) if regions else None
    moves = (
        Arrow(name(it.faction), colour[it.faction], name(id), it.die is not None and not it.success)
        for turn in state.realm.turns[-1:]
        for it in turn.actions
        if it.move and it.hostile and (id := it.move.target) in pins
    )
    return HexMap(regions, links, factions, picture, tuple(moves))


def choose_seats(play: Play) -> None:
    """Gives each faction without a seat the place that is deepest within its own land."""
    board = play.state.board
    for faction in play.state.current_factions:
        held = board.held_by(faction)
        if held and board.seats.get(faction) not in held:
            open_sides = {id: set(board.places[id].neighbours).difference(held) for id in held}
            seat = min(held, key=lambda id: len(open_sides[id]))
            play.record(SeatSet(faction, seat))

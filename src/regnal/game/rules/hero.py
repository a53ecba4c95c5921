"""Commands for the hero, and for the numbers on anyone's sheet."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from regnal import events
from regnal.chance.table import Content
from regnal.engine.play import Play, current, needed, warn_if_alike
from regnal.engine.question import Choice, Question
from regnal.game.rules.people import people_named
from regnal.state.model import State
from regnal.state.roster import CHARACTER, PLACE, SUBJECTS, read_name
from regnal.state.sheets import Number
from regnal.text.matching import matches, name_key, pick
from regnal.text.private import MARK, public
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, heading, quiet, row, strong
from regnal.text.words import (
    capital,
    mid_sentence,
    number_between,
    one_line,
    quoted,
    sentence,
    shorten,
)

MOST_NUMBERS = 100
LARGEST_NUMBER = 999_999_999
LONGEST_NUMBER_NAME = 80
_LONGEST_OWNER = 12  # words
_N = r"[-+−–]?\d+"
_NUMBER = re.compile(
    rf"(?:[-*•] )?(?P<name>[^\W\d].*?)(?: ?[:=] ?| |(?=[-+−–]))(?P<value>{_N})%?"
    rf"(?: ?/ ?(?P<most>\d+)| ?\((?P<low>{_N}) ?(?:to|\.\.) ?(?P<high>{_N})\))?\.?"
)
_CHANGE = re.compile(r"(.*?) ?([-+−–] ?\d+)")
_NO_HERO = "There is no hero yet; /hero NAME makes one."
T = TypeVar("T")


def _ask_known_or_new(play: Play, part: str, text: str, kind: str) -> tuple[int | None, str]:
    """Asks for a name. A known thing is meant by its whole name, or by whole words of it."""
    roster = play.state.roster
    name = play.ask(part, Question(text, choices=current(play, kind)), read_name)
    words = f" {name_key(name)} "
    among = {id for it, id in roster.named(roster.current(kind)) if words in f" {name_key(it)} "}
    known = roster.whole(name, kind) or (roster.find_among(name, among, kind) if among else None)
    if not known:
        warn_if_alike(play, name, kind, roster.current(kind))
    return known, name


def choose_hero(play: Play) -> None:
    """Make a new or known character your hero."""
    state, note = play.state, one_line(play.given("note"))
    known, name = _ask_known_or_new(play, "name", "Who is your hero?", CHARACTER)
    id, is_off = known or state.roster.next_id, note.lower() == "off"
    if is_off and id not in state.sheets.heroes:
        raise Refusal(f"{name} is not a hero.")
    if not known and not note:
        play.record(events.CharacterCast(id, name))
    elif note and not is_off:
        play.record(events.CharacterNoted(id, state.roster[id] if known else name, note))
    play.record(events.HeroChosen(id, on=not is_off))
    if not is_off and not state.sheets.of(id):
        play.advise("Next, a sheet, as in: /sheet Wits 3, Health 5/5. Then /system.")


def go(play: Play) -> None:
    """Say where the hero is."""
    state, hero = play.state, play.state.sheets.hero
    if not hero:
        raise Refusal(_NO_HERO)
    known, name = _ask_known_or_new(play, "place", f"Where is {state.roster[hero]}?", PLACE)
    place = known or state.roster.next_id
    if not known:
        play.record(events.PlaceNamed(place, name))
    play.record(events.Went(hero, place))


def with_owner(
    state: State, typed: str, usual: int | None, read: Callable[[int | None, str], T]
) -> T:
    """Reads `[WHO] REST`, with `usual` for WHO if all of it makes sense as REST."""
    try:
        return read(usual, typed)
    except Refusal as refusal:
        fault = refusal
    roster, words = state.roster, typed.split(" ", _LONGEST_OWNER)
    named = [(public(name), id) for name, id in roster.named(roster.current(*SUBJECTS))]
    for size in range(1, len(words)):
        who = " ".join(words[:size])
        for name, id in meant if len(meant := matches(who, named)) == 1 else ():
            try:
                return read(id, " ".join(words[size:]))
            except Refusal as refusal:
                fault = (
                    refusal
                    if name_key(name).startswith(name_key(who)) or state.sheets.of(id)
                    else fault
                )
    raise fault


def find_number(state: State, who: int | None, typed: str) -> Number:
    if not who:
        raise Refusal(f"Name whose number it is. {_NO_HERO}")
    named = ((each.name, each) for each in state.sheets.of(who))
    return pick(typed, named, f"number of {state.roster[who]}", "/sheet adds one")


def offer_numbers(state: State) -> Iterator[Choice]:
    """Yields the hero's numbers, and then everyone else's with their owner's name."""
    hero = state.sheets.hero
    for who in sorted(state.sheets.numbers, key=lambda id: id != hero):
        owner = "" if who == hero else f"{public(state.roster[who])} "
        yield from (
            Choice(owner + each.name, each.amount, group="number") for each in state.sheets.of(who)
        )


def mark(play: Play) -> None:
    """Change a number: /mark Health -1; the grate."""
    state = play.state

    def read(typed: str) -> list[tuple[int, Number, str]]:
        marks: list[tuple[int, Number, str]] = []
        who = state.sheets.hero
        if typed.count(",") >= MOST_NUMBERS:
            raise Refusal(f"A line may change up to {MOST_NUMBERS} numbers.")
        for piece in needed(one_line(typed)).split(","):
            name, amount = it.groups() if (it := _CHANGE.fullmatch(piece)) else (piece, "")
            if not amount and re.search(r"[ =]\d+$|[-+−–]\d", piece):
                raise Refusal(
                    f"{quoted(piece)} must end in a change, such as +1 or -2; put ; before why."
                )
            who, number = with_owner(
                state, name.strip(), who, lambda id, it: (id, find_number(state, id, it))
            )
            marks.append((who or 0, number, amount))
        return marks

    question = Question("Which number?", "As in: Health -1", choices=list(offer_numbers(state)))
    marks, changes = play.ask("number", question, read), []
    for place, (_, number, amount) in enumerate(marks):
        steps = [Choice(f"{each:+}") for each in (-3, -2, -1, 1, 2, 3)]
        question = Question(
            f"{number.name} changes by?", aside=f"now {number.amount}", choices=steps
        )
        changes.append(_change(amount) if amount else play.ask(f"by {place}", question, _change))
    for (who, number, _), change in zip(marks, changes, strict=True):
        now = next(each for each in state.sheets.of(who) if each.id == number.id)
        low, high = now.limits or (-LARGEST_NUMBER, LARGEST_NUMBER)
        value = max(low, min(high, now.value + change))
        lost, why = now.value + change - value, one_line(play.given("why"))
        play.record(events.Marked(who, replace(now, value=value), change, lost, why))


def _change(typed: str) -> int:
    return _amount(typed.replace(" ", ""), "A change")


def _amount(typed: str, what: str) -> int:
    return number_between(typed.replace("–", "-"), -LARGEST_NUMBER, LARGEST_NUMBER, what)


def offer_owners(state: State, _content: Content) -> Iterator[Choice]:
    ids = (*reversed(state.sheets.heroes), *state.sheets.numbers, *state.roster.current(*SUBJECTS))
    return (Choice(state.roster[id], state.roster.kind_of(id)) for id in dict.fromkeys(ids))


def sheet(play: Play) -> None:
    """Show a sheet, or set its numbers: /sheet Wits 3, Health 5/5."""
    state, roster = play.state, play.state.roster
    name, typed = play.given("who"), play.given("numbers")
    if re.search(r"\d|^-", name) and not matches(name, roster.named(roster.current(*SUBJECTS))):
        first, _, rest = name.partition(" ")
        if rest[:1].isalpha() and people_named(state, first, state.sheets.heroes):
            raise Refusal(f"Put ; after whose sheet it is: /sheet {first}; {shorten(rest)}")
        name, typed = "", f"{name};{typed}"
    who = roster.find(name, *SUBJECTS) if name else state.sheets.hero
    if not who:
        raise Refusal(f"Name whose sheet it is. {_NO_HERO}")
    if typed:
        play.record(_numbers_set(state, who, typed))
        return
    play.rows += [heading(roster[who]), *sheet_rows(state, who), *known_of(state, who)]
    if not state.sheets.of(who):
        play.advise(f"No numbers yet; as in: /sheet {public(roster[who])}; Wits 3, Health 5/5")


def _numbers_set(state: State, who: int, typed: str) -> events.NumbersSet:
    if MARK in typed:
        raise Refusal("A sheet is published whole, so it takes no %% note; /secret keeps one.")
    own = {name_key(each.name): each for each in state.sheets.of(who)}
    numbers, removed = dict[str, Number](), list[Number]()
    for piece in filter(None, map(one_line, re.split(r"[,;|·\n]", typed))):
        if piece[0] in "-−–" and not _NUMBER.fullmatch(piece[: 2 * LONGEST_NUMBER_NAME]):
            removed.append(replace(find_number(state, who, piece[1:].strip())))
            own.pop(name_key(removed[-1].name), None)
            continue
        number = _read_number(piece, own, state.sheets.numbers_ever + len(numbers) + 1)
        if numbers.setdefault(name_key(number.name), number) is not number:
            raise Refusal(f"{number.name} is there twice; give it once.")
        if len(own.keys() | numbers) > MOST_NUMBERS:
            raise Refusal(f"A sheet may have up to {MOST_NUMBERS} numbers; -NAME removes one.")
    if not (numbers or removed):
        raise Refusal("Give a name and a number, as in: Wits 3, Health 5/5.")
    return events.NumbersSet(who, tuple(numbers.values()), tuple(removed))


def _read_number(typed: str, own: dict[str, Number], next_id: int) -> Number:
    found = _NUMBER.fullmatch(typed) if len(typed) <= 2 * LONGEST_NUMBER_NAME else None
    if not found:
        forms = "Wits 3, Health 5/5 or Momentum 2 (-6 to 10)"
        raise Refusal(f"{quoted(typed)} is not understood; write a name and a number: {forms}.")
    name, value = read_number_name(found["name"]), _amount(found["value"], "A number")
    old = own.get(name_key(name), Number(next_id, name, 0))
    ends = ("0", found["most"]) if found["most"] else (found["low"], found["high"])
    limits = (_amount(ends[0], "A limit"), _amount(ends[1], "A limit")) if ends[1] else old.limits
    if limits and not limits[0] <= value <= limits[1]:
        raise Refusal(f"{name} runs from {limits[0]} to {limits[1]}, so it cannot be {value}.")
    return Number(old.id, old.name, value, limits)


def read_number_name(typed: str) -> str:
    name = one_line(typed).rstrip(":= ")
    if re.search(rf"(?<!\w){_N}(?!\w)|[,;|·]|{MARK}", name) or not name[:1].isalpha():
        advice = "put a comma between numbers, and spell out any number in a name"
        raise Refusal(f"{quoted(name)} cannot be a number's name; {advice}.")
    if len(name) > LONGEST_NUMBER_NAME:
        raise Refusal(f"A number's name may have up to {LONGEST_NUMBER_NAME} characters.")
    return name


def sheet_rows(state: State, who: int) -> list[Row]:
    """Returns a row for the plain numbers, and one for those with limits."""
    rows = []
    for is_limited in (False, True):
        own = [each for each in state.sheets.of(who) if bool(each.limits) == is_limited]
        parts = [
            it for each in own for it in (" · ", f"{each.name} ", strong(each.amount), each.span)
        ]
        rows += [row(*parts[1:], hang=2)] if own else []
    return rows


def known_of(state: State, who: int) -> Iterator[Row]:
    roster, person = state.roster, state.world.character(who)
    about = [person.note, whereabouts(state, who), events.fate_of(state, who)]
    if person.faction:
        about.append(f"{person.office or 'member'} of {mid_sentence(roster[person.faction])}")
    if any(about):
        yield row(" ".join(sentence(capital(each)) for each in about if each), hang=2)
    relations = state.board.relations.get(who) or state.board.relations.get(person.faction or 0, {})
    ties = (f"{roster[it.a]}, {it.text} of {roster[it.b]}" for it in state.people.ties_of(who))
    lists = {
        "Facts": [fact.text for fact in state.world.facts_about([who])],
        "Ties": list(ties),
        "Standing": [f"{roster[id]}: {how}" for id, how in relations.items()],
    }
    for title, items in lists.items():
        yield from [row(quiet(f"{title}: "), " · ".join(items), hang=2)] if items else []


def whereabouts(state: State, who: int) -> str:
    place = state.sheets.at.get(who)
    return f"at {mid_sentence(state.roster[place])}" if place else ""

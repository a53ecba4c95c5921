"""Commands that show a sheet, and set or change its numbers."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from regnal import events
from regnal.chance.table import Content
from regnal.engine.play import Play, needed
from regnal.engine.question import Choice, Question
from regnal.game.rules.hero import NO_HERO, whereabouts
from regnal.game.rules.people import people_named
from regnal.state.model import State
from regnal.state.roster import CHARACTER, SUBJECTS
from regnal.state.sheets import Number
from regnal.text.matching import beginning_with, candidates, matches, name_key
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
T = TypeVar("T")


def with_owner(
    state: State, typed: str, usual: int | None, read: Callable[[int | None, str], T]
) -> T:
    """Calls `read` with an owner and the text. If `usual` fails, the first words name the owner."""
    try:
        return read(usual, typed)
    except Refusal as refusal:
        fault = refusal
    words, subjects = typed.split(" ", _LONGEST_OWNER), _subjects(state)
    for size in range(1, len(words)):
        owners = beginning_with(" ".join(words[:size]), subjects)
        if len(owners) == 1:
            try:
                return read(owners[0][1], " ".join(words[size:]))
            except Refusal as refusal:
                fault = refusal
    raise fault


def _subjects(state: State) -> list[tuple[str, int]]:
    return [(public(name), id) for name, id in state.roster.named(state.roster.current(*SUBJECTS))]


def find_number(state: State, who: int | None, typed: str) -> Number:
    if not who:
        raise Refusal(f"Name whose number it is. {NO_HERO}")
    named = [(each.name, each) for each in state.sheets.of(who)]
    found = beginning_with(typed, named)
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {candidates(found)}; type more of the name.")
    if not found:
        advice = f"try {candidates(named)}" if named else "/sheet adds it"
        raise Refusal(f"{quoted(typed)} is not on the sheet of {state.roster[who]}; {advice}.")
    return found[0][1]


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
    question = Question("Which number?", "As in: Health -1; why", choices=[*offer_numbers(state)])
    marks, why = play.ask("number", question, lambda it: _read_marks(play, needed(it)))
    changes, steps = [], [Choice(f"{each:+}") for each in (-3, -2, -1, 1, 2, 3)]
    for place, (_, number, amount) in enumerate(marks):
        question = Question(f"{number} changes by?", choices=steps)
        changes.append(_amount(amount) if amount else play.ask(f"by {place}", question, _amount))
    for (who, number, _), change in zip(marks, changes, strict=True):
        now = next(each for each in state.sheets.of(who) if each.id == number.id)
        low, high = now.limits or (-LARGEST_NUMBER, LARGEST_NUMBER)
        value = max(low, min(high, now.value + change))
        lost = now.value + change - value
        play.record(events.Marked(who, replace(now, value=value), change, lost, why))


def _read_marks(play: Play, typed: str) -> tuple[list[tuple[int, Number, str]], str]:
    """Returns each owner and number, with its change if that is given, and then the reason."""
    state, who, marks = play.state, play.state.sheets.hero, []
    typed, *reason = state.roster.split(typed, ";", 2)
    why = one_line("".join(reason) or play.given("why"))
    pieces = list(filter(None, map(one_line, state.roster.split(typed))))
    if not 0 < len(pieces) <= MOST_NUMBERS:
        raise Refusal(f"A line may change from 1 to {MOST_NUMBERS} numbers.")

    def owned(id: int | None, name: str) -> tuple[int, Number]:
        return id or 0, find_number(state, id, name)

    for piece in pieces:
        name, amount = it.groups() if (it := _CHANGE.fullmatch(piece)) else (piece, "")
        if not amount and re.search(r"[ =]\d+$|[-+−–]d?\d", piece):
            raise Refusal(f"{quoted(piece)} must end in a change such as -2; put ; before why.")
        who, number = with_owner(state, name.strip(), who, owned)
        marks.append((who, number, amount))
    another = _CHANGE.fullmatch(why.partition(";")[0])
    if another and beginning_with(another[1], state.sheets.values(who).items()):
        raise Refusal(f"{quoted(another[0])} is a second change; put a comma before it.")
    return marks, why


def _amount(typed: str) -> int:
    digits = typed.replace("–", "-").replace(" ", "")
    return number_between(digits, -LARGEST_NUMBER, LARGEST_NUMBER, "A number")


def offer_owners(state: State, _content: Content) -> Iterator[Choice]:
    ids = (*reversed(state.sheets.heroes), *state.sheets.numbers, *state.roster.current(*SUBJECTS))
    return (Choice(state.roster[id], state.roster.kind_of(id)) for id in dict.fromkeys(ids))


def sheet(play: Play) -> None:
    """Show a sheet, or set its numbers: /sheet Wits 3, Health 5/5."""
    state, roster = play.state, play.state.roster
    name, typed = play.given("who"), play.given("numbers")
    if re.search(r"\d|^-", name) and not matches(name, _subjects(state)):
        first, _, rest = name.replace(": ", " ").partition(" ")
        if rest[:1].isalpha() and people_named(state, first, roster.current(CHARACTER)):
            raise Refusal(f"Put ; after whose sheet it is: /sheet {first}; {shorten(rest)}")
        name, typed = "", f"{name};{typed}"
    who = roster.find(name, *SUBJECTS) if name else state.sheets.hero
    if not who:
        raise Refusal(f"Name whose sheet it is. {NO_HERO}")
    if typed:
        event, before = _numbers_set(state, who, typed), state.sheets.of(who)
        play.record(event)
        if replaced := [str(it) for it in before if it.id in (new.id for new in event.numbers)]:
            play.tell(f"Before: {', '.join(replaced)}.")
        return
    play.rows += [heading(roster[who]), *sheet_rows(state, who), *description_rows(state, who)]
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
    name, value = read_number_name(found["name"]), _amount(found["value"])
    old = own.get(name_key(name), Number(next_id, name, 0))
    ends = ("0", found["most"]) if found["most"] else (found["low"], found["high"])
    limits = (_amount(ends[0]), _amount(ends[1])) if ends[1] else old.limits
    if limits and not limits[0] <= value <= limits[1]:
        raise Refusal(f"{name} runs from {limits[0]} to {limits[1]}, so it cannot be {value}.")
    return Number(old.id, old.name, value, limits)


def read_number_name(typed: str) -> str:
    name = one_line(typed).rstrip(":= ")
    if re.search(rf"(?<!\w){_N}(?!\w)|[,;|·]|{MARK}", name) or not name[:1].isalpha():
        advice = "put a comma between numbers, and spell out any number in a name"
        raise Refusal(f"{quoted(name)} cannot be a number's name; {advice}.")
    if name[-1] in "-+−–":
        raise Refusal(
            f"The {name[-1]} in {quoted(name)} is unclear; join it to its number, or drop it."
        )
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


def description_rows(state: State, who: int) -> Iterator[Row]:
    """Yields the rest of a sheet: who and where they are, their facts, ties and standing."""
    roster, person = state.roster, state.world.character(who)
    about = [person.note, whereabouts(state, who), events.fate_of(state, who)]
    if person.faction:
        about.append(f"{person.office or 'member'} of {mid_sentence(roster[person.faction])}")
    if any(about):
        yield row(" ".join(sentence(capital(each)) for each in about if each), hang=2)
    standing = state.board.relations
    relations = standing.get(person.faction or 0, {}) | standing.get(who, {})
    ties = (f"{roster[it.a]}, {it.text} of {roster[it.b]}" for it in state.people.ties_of(who))
    lists = {
        "Facts": [fact.text for fact in state.world.facts_about([who])],
        "Ties": list(ties),
        "Standing": [f"{roster[id]}: {how}" for id, how in relations.items() if id != who],
    }
    for title, items in lists.items():
        yield from [row(quiet(f"{title}: "), " · ".join(items), hang=2)] if items else []

"""Reads dice notation: `4d6kh3`, `d6+wits vs 2d10`, `5d10>=8`, `d20+3 adv Attack, d8`."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from regnal.chance.comparisons import VERSUS, Roll
from regnal.chance.dice import FATE, MOST_DICE, MOST_SIDES, Constant, Dice, Term
from regnal.text.matching import beginning_with, candidates
from regnal.text.private import public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted, whole_number

MOST_ROLLS_A_LINE = 20
MOST_BRACKETS = 10
LONGEST_NOTATION = 1_000  # characters, labels apart
LARGEST_TOTAL = 10**15

Numbers = Mapping[str, int | Dice]  # those that may be named, as a sheet's are
Part = Term | Constant | Dice

_SIGNS = str.maketrans("−–×÷", "--*/")
_DIE = r"d(\d+|%|f(?![a-z]))"
_OPENS_WITH_DICE = re.compile(rf"(?i)(?:[-+−( ]|\w++ ?[-+−*×)])*\d*{_DIE}")
_TWICE = r"(?:with |at )?(adv|dis)(?:antage|advantage)?(?!\w)"
# After a space these are more likely notation that Regnal lacks than the start of a label.
_NO_LABEL = re.compile(
    r"(?i)[-+*/^!<>=≥≤)\[\]\d]|%(?!%)|[a-z]{1,3}\d|(?:k[hl]?|d[hl]|r[ro]?|cs|adv|dis|vs)\b"
    r"|(?:keep|drop) (?:the )?(?:high|low|best|worst)"
)
_NOT_IN_A_LABEL = re.compile(
    r"(?i)(?<!\w)(?:\d*d\d+|[-+−] ?\d+|(?:vs\.?|dc|tn) ?\d+|adv|dis|with (?:dis)?advantage)(?!\w)"
    r"|[<>]=? ?\d+"
)
_EXAMPLES = "try 2d6+1, 4d6kh3, 5d10>=8 or d20+5 vs 15, and put ; before a label"


class NotUnderstood(Refusal):
    """The text is not notation. A plain Refusal is for notation that cannot be rolled."""


def opens_with_dice(text: str) -> bool:
    return _OPENS_WITH_DICE.match(text[:LONGEST_NOTATION]) is not None


def parse_dice(text: str, numbers: Numbers | None = None) -> Dice:
    """Reads dice with no comparison and no label."""
    reader = _Reader(one_line(text), numbers or {})
    dice = reader.sum()
    if reader.rest or not dice.terms:
        raise reader.not_understood()
    _refuse_if_huge([Roll(dice)])
    return dice


def is_dice(text: str, numbers: Numbers | None = None) -> bool:
    try:
        parse_dice(text, numbers)
    except Refusal as refusal:
        return not isinstance(refusal, NotUnderstood)
    return True


def read_rolls(text: str, numbers: Numbers) -> list[Roll]:
    """Reads the rolls of one line. They need have no dice."""
    notation, *label = split_outside_notes(one_line(text), ";", 2)
    rolls: list[Roll] = []
    for piece in split_outside_notes(notation, ",", MOST_ROLLS_A_LINE + 1):
        if rolls and rolls[-1].label and not opens_with_dice(piece):  # the label has a comma
            rolls[-1] = replace(rolls[-1], label=f"{rolls[-1].label}, {piece}")
        elif len(rolls) == MOST_ROLLS_A_LINE:
            raise Refusal(f"A line may have up to {MOST_ROLLS_A_LINE} rolls.")
        else:
            rolls.append(_Reader(piece, numbers).roll())
    _refuse_if_huge(rolls)
    labels = (", ".join(filter(None, (*label, each.label))) for each in rolls)
    return [replace(each, label=own) for each, own in zip(rolls, labels, strict=True)]


def _refuse_if_huge(rolls: list[Roll]) -> None:
    count = sum(term.count for each in rolls for term in each.terms)
    _in_range(str(count), MOST_DICE, "The number of dice", lowest=0)
    sides = (dice for each in rolls for dice in (each.dice, each.target) if dice)
    if any(abs(end) > LARGEST_TOTAL for dice in sides for end in dice.bounds):
        raise Refusal(f"A total may be up to {LARGEST_TOTAL:,}; multiply by less.")


class _Reader:
    """Reads one roll, from left to right."""

    def __init__(self, text: str, numbers: Numbers) -> None:
        self._text, self._numbers = text, numbers
        self._plain = text.translate(_SIGNS)
        self._at = self._depth = 0
        self._labels: list[str] = []

    @property
    def rest(self) -> str:
        return self._text[self._at :].strip()

    def _take(self, pattern: str, *, spaced: bool = True) -> re.Match[str] | None:
        found = re.compile(f"(?i){' ?' * spaced}(?:{pattern})").match(self._plain, self._at)
        self._at = found.end() if found else self._at
        return found

    def not_understood(self) -> NotUnderstood:
        whole = quoted(self._text)
        if not self._text:
            return NotUnderstood(f"A roll is missing; {_EXAMPLES}.")
        if not self.rest:
            return NotUnderstood(f"{whole} is not a whole roll; {_EXAMPLES}.")
        within = f" in {whole}" if self.rest != self._text else ""
        return NotUnderstood(f"{quoted(self.rest)}{within} is not understood; {_EXAMPLES}.")

    def roll(self) -> Roll:
        dice, twice = self.sum(), self._take(_TWICE)
        roll = self._compared(dice)
        twice = twice or self._take(_TWICE)
        if self.rest and (self._plain[self._at] != " " or _NO_LABEL.match(self.rest)):
            raise self.not_understood()
        if found := _NOT_IN_A_LABEL.search(public(self.rest)):
            advice = "put the label last, or put ; before it if it is all a label"
            raise NotUnderstood(f"{quoted(found[0])} comes after the label has begun; {advice}.")
        label = ", ".join(filter(None, (self.rest, *self._labels)))
        return replace(roll, twice=twice[1].lower() if twice else "", label=label)

    def _compared(self, dice: Dice) -> Roll:
        if self._take(r"(?:vs\.? ?)?(?:dc|tn|ac)(?= ?\d)|(?:vs\.?|versus)(?![a-z])"):
            return Roll(dice, comparison=VERSUS, target=self.sum())
        found = self._take(r"(cs)? ?([<>]=?|[≥≤]|==?)")
        if not found:
            return Roll(dice)
        sign, pool = {"≥": ">=", "≤": "<=", "==": "="}.get(found[2], found[2]), dice.pool
        if found[1] and not pool:
            raise Refusal(f"cs counts dice of one kind, as in 6d6cs>=5, and {dice} is more.")
        start, target = self._at, self.sum()
        # Never for a name: 3d6<=wits must not change its meaning when Wits falls to 6.
        number = whole_number(self._plain[start : self._at])
        is_face = pool and number is not None and number in pool.faces
        return Roll(dice, comparison=sign, target=target, counts=bool(found[1] or is_face))

    def sum(self) -> Dice:
        steps: list[tuple[str, Part]] = []
        while (signs := self._take(r"(?:[-+] ?){1,2}")) or not steps:
            sign = "-" if signs and signs[0].count("-") == 1 else "+"
            steps.append((sign, self._product()))
        return Dice(tuple(steps))

    def _product(self) -> Part:
        steps = [("+", self._operand())]
        while found := self._take(r"[*/]|x(?= ?[\d(])"):
            steps.append(("/" if "/" in found[0] else "*", part := self._operand()))
            if "/" in found[0] and part.bounds[0] <= 0 <= part.bounds[1]:
                raise Refusal(f"{quoted(self._text)} could divide by 0.")
        return Dice(tuple(steps)) if len(steps) > 1 else steps[0][1]

    def _operand(self) -> Part:
        if self._at > LONGEST_NOTATION:
            raise Refusal(
                f"A roll may have up to {LONGEST_NOTATION:,} characters before its label."
            )
        part: Part
        if found := self._take(rf"(\d*){_DIE}"):
            part = self._term(found[1] or "1", found[2])
        elif found := self._take(r"\d+"):
            part = Constant(_in_range(found[0], MOST_SIDES, "A number in a roll", lowest=0))
        else:
            part = self._bracketed() if self._take(r"\(") else self._named()
        while found := self._take(r"\[([^\[\]%]*)\]"):
            self._labels.append(self._text[found.start(1) : found.end(1)].strip())
        return part

    def _bracketed(self) -> Part:
        self._depth += 1
        if self._depth > MOST_BRACKETS:
            raise Refusal(f"A roll may have brackets up to {MOST_BRACKETS} deep.")
        inner = self.sum()
        if not self._take(r"\)"):
            raise (
                self.not_understood()
                if self.rest
                else NotUnderstood(f"{quoted(self._text)} lacks a ).")
            )
        self._depth -= 1
        if not inner.terms and (found := self._take(_DIE, spaced=False)):
            return self._term(str(inner.lowest), found[1])
        return inner

    def _named(self) -> Part:
        """Reads the longest whole name, or else the beginning of a word of just one."""
        names = sorted(self._numbers, key=len, reverse=True)
        wholes = "".join(rf"{re.escape(name.translate(_SIGNS))}(?!\w)|" for name in names)
        if not (found := self._take(rf"{wholes}[^\W\d]\w*")):
            raise self.not_understood()
        typed = self._text[found.start() : found.end()].strip()
        every = [(name, name) for name in self._numbers]
        meant = beginning_with(typed, every)
        if len(meant) != 1:
            known = f"try {candidates(meant or every)}" if every else "/sheet sets one"
            fault = (
                "could be several numbers" if meant else "is neither dice nor the name of a number"
            )
            raise NotUnderstood(f"{quoted(typed)} {fault}; {known}.")
        name, value = meant[0][0], self._numbers[meant[0][0]]
        if isinstance(value, Dice):
            return value
        return Constant(value, name.lower() if name.istitle() and " " not in name else name)

    def _term(self, count: str, typed_sides: str) -> Term:
        number = _in_range(count, MOST_DICE, "The number of dice")
        named = {"f": FATE, "%": "100", "00": "100", "066": "066", "0666": "0666"}
        sides = named.get(typed_sides.lower())
        sides = sides or str(_in_range(typed_sides, MOST_SIDES, "The number of sides"))
        term, options = Term(number, sides, number), r"(!|kh|kl|k|dh|dl|rr|ro|r(?=\d))(\d*)"
        seen = ""  # of the options that may stand only once
        while found := self._take(options, spaced=False):
            option, digits = found[1].lower(), found[2]
            kind = "k" if option[0] in "kd" else option[0]
            if kind in seen or (kind == "!" and digits) or self._at > LONGEST_NOTATION:
                self._at = found.start()
                raise self.not_understood()
            term, seen = _with_option(term, option, digits), seen + kind.strip("r")
        _refuse_if_endless(term)
        return term


def _with_option(term: Term, option: str, digits: str) -> Term:
    if option == "!":
        return replace(term, explodes=True)
    if option[0] == "r":
        face = whole_number(digits)
        if face is None or face not in term.faces:
            raise Refusal(f"{quoted(option + digits)} must name a face of d{term.sides} to reroll.")
        return replace(term, rerolled=(*term.rerolled, face), repeats=option == "rr")
    if option[0] == "d":
        kept = term.count - _in_range(digits or "1", term.count - 1, "The number of dice dropped")
    else:
        kept = _in_range(digits or "1", term.count, "The number of dice kept")
    return replace(term, kept=kept, keeps_lowest=option in ("kl", "dh"))


def _refuse_if_endless(term: Term) -> None:
    if term.explodes and term.sides == FATE:
        raise Refusal("Fate dice cannot explode; leave out the !.")
    if term.explodes and term.sides == "1":
        raise Refusal(f"{term} would explode for ever; leave out the !.")
    if term.repeats and len(set(term.rerolled)) == len(term.faces):
        raise Refusal(f"{term} would be rerolled for ever; leave a face that can stand.")


def _in_range(digits: str, most: int, what: str, lowest: int = 1) -> int:
    number = whole_number(digits)
    if number is None or not lowest <= number <= most:
        raise Refusal(f"{what} must be from {lowest} to {most:,}, not {quoted(digits.strip())}.")
    return number

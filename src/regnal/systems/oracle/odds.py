"""The odds that open a question."""

import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from regnal.chance.table import Shelf
from regnal.systems.oracle.rules import ODDS
from regnal.text.matching import closest, name_key
from regnal.text.refusal import Refusal
from regnal.text.words import number_between, one_line, quoted

LONGEST_PHRASE = 6  # words
_Phrases = dict[str, Annotated[int, Meta(ge=0, le=100)]]
_QUESTION_WORD = r"(is|are|was|were|do|does|did|has|have|will|would|can|could)\b"
_ONLY_ODDS = r"likely|\d|[,:;]$| certain$"


def known_odds(shelf: Shelf) -> dict[str, int]:
    phrases = {name_key(phrase): chance for phrase, chance in shelf.data("odds", _Phrases).items()}
    return ODDS | phrases | ODDS  # the five come first, and cannot be changed


def read_question(typed: str, known: Mapping[str, object] = ODDS) -> tuple[str, str]:
    """The odds and the question."""
    typed = one_line(typed)
    if percent := re.match(r"([-+−]?[\d.,]+) ?%(?: |$)", typed):
        return f"{number_between(percent[1], 0, 100, 'A percentage')}%", typed[percent.end() :]
    words = typed.split(" ", LONGEST_PHRASE)
    sizes = range(min(len(words), LONGEST_PHRASE), 0, -1)
    splits = [(" ".join(words[:size]), " ".join(words[size:])) for size in sizes]
    for lead, rest in splits:
        odds = name_key(lead).rstrip(",:;")
        if odds in known and _opens(lead, odds, rest):
            return odds, rest
    for lead, rest in reversed(splits):
        is_word = " " not in lead
        if (
            lead.islower()
            and rest[:1].isupper()
            and (is_word or re.match(_QUESTION_WORD, rest.lower()))
        ):
            if meant := closest(lead.rstrip(",:;"), ODDS if is_word else known, 0.8):
                raise Refusal(f"{quoted(lead)} is not one of the odds; did you mean {meant}?")
            break
    return "even", typed


def _opens(lead: str, odds: str, rest: str) -> bool:
    """`Certain lords flee?` is all question, and so is `no way out?`."""
    if not rest or rest[0].isupper() or rest[0] == "¿" or re.match(_QUESTION_WORD, rest):
        return True
    if odds in ODDS:
        return lead != odds.capitalize() or "likely" in odds
    return bool(re.search(_ONLY_ODDS, lead.lower()))


def chance_of(odds: str, known: Mapping[str, int]) -> int | None:
    return int(odds[:-1]) if re.fullmatch(r"\d{1,3}%", odds) else known.get(odds)


def chance_in(label: str, known: Mapping[str, int]) -> int | None:
    """Of a column or a table called `Very likely`, `Fate (unlikely)` or `30%`."""
    key = name_key(label)
    if percent := re.search(r"\b(\d{1,3}) ?%", key):
        return int(percent[1])
    phrases = [each for each in known if re.search(rf"(?<!\w){re.escape(each)}(?!\w)", key)]
    return known[max(phrases, key=len)] if phrases else None

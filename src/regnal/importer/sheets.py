"""Reads a hero's sheet from the numbers in their note, and from Iron Vault's progress tracks."""

import re
from collections.abc import Iterator

from regnal.game.rules.sheets import LONGEST_NUMBER_NAME
from regnal.importer.note import VaultNote
from regnal.state.sheets import Number
from regnal.tables.vocabulary import Vocabulary, word_key
from regnal.text.words import capital, one_line, whole_number

_AMOUNT = re.compile(r"([-+−]?\d{1,9})(?: ?/ ?(\d{1,9}))?(?: \([-+−]\d+\))?")
_TICKS_IN_A_BOX, _BOXES = 4, 10


def is_ironsworn(note: VaultNote, vocabulary: Vocabulary) -> bool:
    """Whether the note has every one of that game's meters."""
    return {word_key(name) for name, _ in note.properties} >= vocabulary.meters.keys()


def numbers_of(note: VaultNote, vocabulary: Vocabulary) -> Iterator[Number]:
    """Yields a number, with no id yet, for each field such as `wits: 3` or `HP:: 7/12`."""
    meters = vocabulary.meters if is_ironsworn(note, vocabulary) else {}
    for name, text in note.properties:
        found = _AMOUNT.fullmatch(text.strip(" *"))
        if not found or name in vocabulary.bookkeeping:
            continue
        value = whole_number(found[1]) or 0
        limits = (0, int(found[2])) if found[2] else meters.get(word_key(name))
        if meters and name.endswith("_Progress"):
            yield track(name.removesuffix("_Progress"), value)
        else:
            limits = limits and (min(value, limits[0]), max(value, limits[1]))
            yield Number(0, _name(name), value, limits)


def track(name: str, ticks: int) -> Number:
    """Returns a progress track as its full boxes, which are what a roll compares."""
    return Number(0, _name(name), max(0, min(_BOXES, ticks // _TICKS_IN_A_BOX)), (0, _BOXES))


def _name(key: str) -> str:
    return capital(one_line(re.sub(r"[,;|·_*%:]", " ", key)))[:LONGEST_NUMBER_NAME]

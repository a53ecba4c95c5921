"""What `tables/chapter.toml` holds."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from regnal.text.slips import CLOSED, naming
from regnal.text.words import clause, filled, listed, mid_sentence

Templates = Annotated[list[str], Meta(min_length=1)]


class ChapterWords(Struct):
    verbs: str
    words: Annotated[dict[str, str], CLOSED]
    lines: Annotated[dict[str, Templates], CLOSED, naming()]
    titles: Annotated[dict[str, Templates], naming("who", "whom", "place")]


class Phrases:
    """Takes each key's lines in turn, so that none comes twice running in a chapter."""

    def __init__(self, words: ChapterWords) -> None:
        self.words = words.words
        self._data = words
        self._used: Counter[str] = Counter()

    def say(self, key: str, **names: object) -> str:
        return filled(self._next(key), **names)

    def clause(self, key: str, **names: object) -> str:
        return clause(self._next(key), **names)

    def _next(self, key: str) -> str:
        self._used[key] += 1
        lines = self._data.lines[key]
        return lines[(self._used[key] - 1) % len(lines)]

    def number(self, number: int) -> str:
        numbers = self.words["numbers"].split()
        return numbers[number] if number < len(numbers) else str(number)

    def count(self, number: int, noun: str) -> str:
        return f"{self.number(number)} {noun}{'' if number == 1 else 's'}"

    def nth(self, number: int) -> str:
        """Returns the ordinal, or nothing if there is no word for it."""
        return "".join(self.words["ordinals"].split()[number - 1 : number])

    def infinitive(self, goal: str) -> str:
        """Returns a goal fit to follow "to", or nothing if it reads better in quotation marks."""
        is_verb = goal.partition(" ")[0].lower() in self._data.verbs.split()
        is_spoken = re.search(r"[.!?] |\b(I|me|my|we|us|our)\b", goal)
        return goal[:1].lower() + goal[1:] if is_verb and not is_spoken else ""


def names(some: Iterable[str]) -> str:
    return listed(map(mid_sentence, some))

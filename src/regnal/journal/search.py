"""Searches the journal's pages, including the player's edits."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from regnal.journal.page import read_page, title_of
from regnal.storage.folder import Folder
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import MECHANICS_MARK, without_ids
from regnal.text.private import public_page
from regnal.text.refusal import Refusal
from regnal.text.words import comparable, one_line

_NUMBER = re.compile(r"\d{1,9}")
_MARKUP = re.compile(r"\\([!-/:-@\[-`{-~])|\*\*")
_LINE_START = re.compile(r"^(> ?(- )?|#+ )")
_PHRASE = re.compile(r"""(?:["“”„«]|(?<!\w)')(.*?\w.*?)(?:["“”»]|'(?!\w))|([^\s"“”„«»]+)""")
_SESSIONS_BACK = 5


class Hit(Struct, frozen=True):
    session: int
    turn: int
    line: str

    def excerpt(self, words: str, length: int) -> str:
        """Returns as much of the line as fits, around the first of the words."""
        found = comparable(self.line).find(_phrases(words)[0])
        start = max(0, min(found - length // 3, len(self.line) - length))
        cut = "…" * bool(start) + self.line[start : start + length]
        return cut + "…" * (start + length < len(self.line))


def _phrases(words: str) -> list[str]:
    """Returns each word to find. Words in quotation marks are one phrase."""
    found = _PHRASE.findall(_searchable(one_line(words)))
    return [(quoted or word).strip() for quoted, word in found] or ["\0"]


def bare(markdown: str) -> str:
    """Returns a line without escapes and bold marks, and needs no Markdown parser."""
    return _MARKUP.sub(r"\1", markdown)


def search(
    folder: Folder, words: str, turn_at_start: Callable[[int], int], complain: Callable[[str], None]
) -> Iterator[Hit]:
    """Yields the lines that hold all the words, newest first."""
    first, *others = _phrases(words)
    for session in reversed(folder.pages()):
        try:
            page = without_ids(read_page(folder.page(session)))
        except Refusal as refusal:
            complain(str(refusal))
            continue
        if front := FRONT_MATTER.match(page):
            page = f"{title_of(page)}\n{page[front.end() :]}"
        searchable = _searchable(page)
        if first not in searchable:
            continue
        lines, start = page.split("\n"), turn_at_start(session)
        headings = _turn_headings(lines, range(start, turn_at_start(session + 1) + 1))
        found = [place for place, text in enumerate(searchable.split("\n")) if first in text]
        for place in reversed(found):
            if all(word in _searchable(lines[place]) for word in others):
                turn = next((headings[at] for at in reversed(headings) if at <= place), start)
                yield Hit(session, turn, bare(_LINE_START.sub("", lines[place])))


def _turn_headings(lines: list[str], turns: range) -> dict[int, int]:
    """Maps the line of each turn heading to one of the session's `turns`.

    A heading may be reworded at will. It is known by the turn's number, or else by its order.
    """
    found = ((place, _NUMBER.search(x)) for place, x in enumerate(lines) if x.startswith("## "))
    numbers = {place: int(number[0]) if number else -1 for place, number in found}
    headings, turn = {}, turns[0]
    for place, number in numbers.items():
        if number in turns:
            turn = number
        elif turn + 1 in turns and turn + 1 not in numbers.values():
            turn += 1
        headings[place] = turn
    return headings


def _searchable(markdown: str) -> str:
    return comparable(markdown).replace("\\", "").replace("*", "")


def last_words(folder: Folder, last_session: int, is_regnals: Callable[[str], bool]) -> str:
    """Returns the last paragraph that the player wrote."""
    for session in range(last_session, max(0, last_session - _SESSIONS_BACK), -1):
        if not folder.page(session).exists():
            continue
        page = public_page(FRONT_MATTER.sub("", read_page(folder.page(session))))
        for paragraph in reversed(page.split("\n\n")):
            lines = paragraph.strip().split("\n")
            if lines[0].startswith(f"> {MECHANICS_MARK}"):
                lines = [line for line in lines if not line.startswith(">")]
            words = " ".join(line for line in lines if not re.match(r"#+ |[-*_` ]*$", line))
            if words and not is_regnals(words):
                return bare(words)
    return ""

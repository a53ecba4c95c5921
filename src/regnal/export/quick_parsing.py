"""Parses a page as `parsing.parse` does, several times faster.

Most of a page is plain paragraphs, headings and mechanics, with no markup but bold. Those are
read here. Everything else goes to the real parser.
"""

import re
from functools import cached_property
from itertools import groupby

from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token

from regnal.export.parsing import Block, parse
from regnal.text.obsidian import front_matter_fields
from regnal.text.passage import MECHANICS_MARK

_NO_MARKUP = r"[^\n\\`*_\[\]<>~|$^=&#]"
_WORDS = rf"(?:{_NO_MARKUP}++|(?<= )[=&](?= ))++"
# Bold that no rule about the punctuation beside it could undo.
_BOLD = rf"(?<!\S)\*\*(?=[^\W_]){_WORDS}(?<=[^\W_])\*\*(?!\*)"
_LINE = rf"(?:{_WORDS}|{_BOLD})++(?<!\s)"
_OPENS = r"(?=[^\W\d_]|[“\"]|\*\*)"  # so that it is no list, rule or indented code
_PLAIN = re.compile(
    rf"(?P<marks>#{{1,6}}) {_OPENS}(?P<heading>{_LINE})"
    rf"|> (?P<mechanics>{MECHANICS_MARK} {_LINE})(?:\n>(?P<items>(?:\n> - {_OPENS}{_LINE})++))?"
    rf"|{_OPENS}{_LINE}"
)
_STARS = re.compile(r"\*\*(.+?)\*\*")
_OWN_FRONT_MATTER = re.compile(
    r'title: "(?P<title>[\w ,.:?!\'-]*)"\ncampaign: "(?P<campaign>[\w ,.:?!\'-]*)"\n'
    r"date: (?P<date>[\d-]{10})\n?"
)
# Each of these can change how a paragraph far away is read.
_FAR_REACHING = ("```", "~~~", "]:", "^[", "[^", "$$")


class PlainBlock(Block, dict=True):
    """A paragraph or mechanics. Its tokens are made only if they are asked for."""

    source: tuple[str, ...] = ()  # its first line, and then each item
    quoted: bool = False

    @property
    def level(self) -> int:
        return 0

    @property
    def is_paragraph(self) -> bool:
        return not self.quoted

    @property
    def is_footnotes(self) -> bool:
        return False

    @property
    def is_mechanics(self) -> bool:
        return self.quoted

    @cached_property
    def lines(self) -> list[str]:
        return [line.replace("**", "") for line in self.source]

    def html_lines(self) -> list[str]:
        return [
            _STARS.sub(r"<strong>\1</strong>", escapeHtml(line))
            if "*" in line
            else escapeHtml(line)
            for line in self.source
        ]

    @cached_property  # type: ignore[misc]
    def tokens(self) -> list[Token]:  # type: ignore[override]
        first, *items = (_inside("paragraph", "p", [_inline(line)]) for line in self.source)
        for item in items:
            item[0].hidden = item[2].hidden = True  # as in any tight list
        listed = [token for item in items for token in _inside("list_item", "li", item)]
        inner = first + (_inside("bullet_list", "ul", listed) if items else [])
        return _inside("blockquote", "blockquote", inner) if self.quoted else first


def front_fields(source: str) -> dict[str, object]:
    """Returns the fields of front matter. Regnal's own, as it writes them, need no YAML parser."""
    own = _OWN_FRONT_MATTER.fullmatch(source)
    return dict(own.groupdict()) if own else front_matter_fields(source)


def parse_page(text: str, page: int) -> list[Block]:
    if any(mark in text for mark in _FAR_REACHING):
        return parse(text, page)
    paragraphs = text.strip("\n").split("\n\n")
    blocks: list[Block] = []
    matched = ((each, _PLAIN.fullmatch(each)) for each in paragraphs)
    for is_plain, run in groupby(matched, lambda pair: bool(pair[1])):
        if is_plain:
            blocks += [_block(found) for _, found in run if found]
        else:
            blocks += parse("\n\n".join(each for each, _ in run) + "\n", page)
    return blocks


def _block(found: re.Match[str]) -> Block:
    if heading := found["heading"]:
        return Block(_inside("heading", f"h{len(found['marks'])}", [_inline(heading)]))
    if not found["mechanics"]:
        return PlainBlock([], source=(found[0],))
    items = (found["items"] or "").split("\n> - ")[1:]
    return PlainBlock([], source=(found["mechanics"], *items), quoted=True)


def _inside(kind: str, tag: str, tokens: list[Token], *, block: bool = True) -> list[Token]:
    opening = Token(f"{kind}_open", tag, 1, block=block)
    return [opening, *tokens, Token(f"{kind}_close", tag, -1, block=block)]


def _inline(line: str) -> Token:
    children = []
    for place, words in enumerate(line.split("**")):
        text = [Token("text", "", 0, content=words)]
        children += _inside("strong", "strong", text, block=False) if place % 2 else text
    return Token("inline", "", 0, children=children, content=line, block=True)

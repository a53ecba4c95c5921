"""The journal's Markdown as top-level blocks of tokens."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from regnal.export.obsidian_syntax import obsidian_plugin
from regnal.journal.markdown import fences
from regnal.text.passage import MECHANICS_MARK
from regnal.text.passage_ids import ID

_MECHANICS = re.compile(rf" {{0,3}}> ?{MECHANICS_MARK}")
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!:)")
_DEFINITION = re.compile(r"^([ >*+-]*+)\[([^\[\]\n]+)\]:")


class Roll(Struct):
    """An action, as its block has it."""

    who: str
    aim: str
    die: int
    success: bool
    items: list[str]  # the part that each plays: "for", "against", "roll" or ""
    stands: bool = True  # until it is rolled again

    @property
    def verdict(self) -> str:
        return "success" if self.success else "failure"


class Block(Struct):
    """A paragraph, heading, quotation or list. `meaning.py` fills in the rest from its event."""

    tokens: list[Token]
    anchor: str = ""
    starts_turn: bool = False
    report: str = ""  # what it says, as a sentence with no dice
    bullet: str = ""  # and for a summary, as Markdown
    roll: Roll | None = None
    notation: str = ""  # as Lonelog has it
    report_only: bool = False
    line: int = 0  # where it begins in the text that was parsed, from 0

    @property
    def level(self) -> int:
        """Of a heading; otherwise 0."""
        is_heading = self.tokens and self.tokens[0].type == "heading_open"
        return int(self.tokens[0].tag[1]) if is_heading else 0

    @property
    def is_paragraph(self) -> bool:
        return bool(self.tokens) and self.tokens[0].type == "paragraph_open"

    @property
    def is_footnotes(self) -> bool:
        return bool(self.tokens) and self.tokens[0].type == "footnote_block_open"

    @property
    def is_mechanics(self) -> bool:
        opening = [token.type for token in self.tokens[:2]] == ["blockquote_open", "paragraph_open"]
        return opening and self.tokens[2].content.startswith(MECHANICS_MARK)

    @property
    def inlines(self) -> list[Token]:
        return [token for token in self.tokens if token.type == "inline"]

    @property
    def lines(self) -> list[str]:
        """The words of each paragraph or item."""
        return [words_of(inline.children or []) for inline in self.inlines]

    @property
    def says(self) -> str:
        """The first line of mechanics, without its mark."""
        return self.lines[0].removeprefix(MECHANICS_MARK).strip()


def words_of(tokens: list[Token]) -> str:
    return "".join(" " if token.type.endswith("break") else token.content for token in tokens)


def plain_block(text: str, level: int = 0) -> Block:
    """A paragraph of plain words, or a heading."""
    kind, tag = ("heading", f"h{level}") if level else ("paragraph", "p")
    words = Token("inline", "", 0, children=[Token("text", "", 0, content=text)])
    opening, closing = Token(f"{kind}_open", tag, 1), Token(f"{kind}_close", tag, -1)
    opening.block = closing.block = True
    return Block([opening, words, closing])


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).use(obsidian_plugin)
    markdown.add_render_rule("footnote_anchor_name", lambda _, tokens, at, *__: note_id(tokens[at]))
    return markdown


def note_id(footnote: Token) -> str:
    """Unlike its number, it is not met again when sessions are joined in one post."""
    return f"{footnote.meta['page']}-{footnote.meta['id'] + 1}"


def parse(text: str, page: int = 0) -> list[Block]:
    blocks: list[Block] = []
    tokens: list[Token] = []
    depth, has_footnotes = 0, "^" in text
    numbers, lines = zip(*_prepared(text), strict=True)
    for token in parser().parse("\n".join(lines)):
        tokens.append(token)
        depth += token.nesting
        for each in (token.children or [token]) if has_footnotes else ():
            if each.type.startswith("footnote"):
                each.meta["page"] = page
        if not depth:
            if tokens[0].type != "paragraph_open" or tokens[1].content:  # else a lone block id
                first = tokens[0].map[0] if tokens[0].map else -1  # footnotes come last
                blocks.append(Block(tokens, line=numbers[first]))
            tokens = []
    return blocks


def _prepared(text: str) -> list[tuple[int, str]]:
    """Returns the lines to parse, each with the number of the line that it comes from."""
    text = ID.sub("", text)
    used = Counter(label.lower() for label in _LABEL.findall(text))
    code, _ = fences(text)
    lines: list[tuple[int, str]] = []
    in_mechanics = False
    for number, line in enumerate(text.split("\n")):
        opens = number not in code and _MECHANICS.match(line) is not None
        # Markdown would run a line typed directly under a quotation into it.
        if opens or (in_mechanics and not line.lstrip().startswith(">")):
            lines += [(number, "")] if lines and lines[-1][1] else []
            in_mechanics = opens
        if number not in code:
            definition = _DEFINITION.match(line)
            if definition and not used[definition[2].lower()]:
                line = f"{definition[1]}\\{line[definition.end(1) :]}"  # or it would vanish
            line = re.sub(r"^(?: *>){9,}", "> " * 8, line)  # deeper text would be dropped
        lines.append((number, line))
    return lines

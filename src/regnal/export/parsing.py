"""The journal's Markdown, Obsidian's additions included, as top-level blocks of tokens."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from msgspec import Struct

from regnal.text import obsidian
from regnal.text.passage import MECHANICS_MARK

_MECHANICS = re.compile(rf" {{0,3}}> ?{MECHANICS_MARK}")
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!:)")
_DEFINITION = re.compile(r"^([ >*+-]*+)\[([^\[\]\n]+)\]:")


class Block(Struct, frozen=True):
    tokens: list[Token]
    anchor: str = ""

    @property
    def level(self) -> int:
        """Of a heading; otherwise 0."""
        is_heading = self.tokens and self.tokens[0].type == "heading_open"
        return int(self.tokens[0].tag[1]) if is_heading else 0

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


def words_of(tokens: list[Token]) -> str:
    return "".join(" " if token.type.endswith("break") else token.content for token in tokens)


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    return markdown


def parse(text: str) -> list[Block]:
    blocks: list[Block] = []
    tokens: list[Token] = []
    for token in parser().parse(_prepared(text)):
        tokens.append(token)
        if token.level == 0 and token.nesting <= 0:
            blocks.append(Block(tokens))
            tokens = []
    return blocks


def _prepared(text: str) -> str:
    used = Counter(label.lower() for label in _LABEL.findall(text))
    lines: list[str] = []
    in_mechanics = False
    for line in text.split("\n"):
        opens = _MECHANICS.match(line) is not None
        # Markdown would run a line typed directly under a quotation into it.
        if opens or (in_mechanics and not line.lstrip().startswith(">")):
            lines += [""] if lines and lines[-1] else []
            in_mechanics = opens
        definition = _DEFINITION.match(line)
        if definition and (not used[definition[2].lower()] or definition[2].startswith("^")):
            line = f"{definition[1]}\\{line[definition.end(1) :]}"  # or it would vanish
        line = obsidian.without_generated_id(line)
        line = re.sub(r"^(?: *>){9,}", "> " * 8, line)  # deeper text would be dropped
        lines.append(obsidian.CALLOUT.sub(_callout_title, line))
    return "\n".join(lines)


def _callout_title(callout: re.Match[str]) -> str:
    title = callout["title"] or callout["kind"].capitalize()
    return f"{callout['marks']}**{title}**" if ">" in callout["marks"] else callout[0]


def _wiki_link(state: StateInline, silent: bool) -> bool:
    link = obsidian.WIKI_LINK.match(state.src, state.pos, state.posMax)
    if link is None:
        return False
    if not silent:
        if (caption := obsidian.picture_caption(link)) is not None:
            image = state.push("image", "img", 0)
            image.attrs = {"src": state.md.normalizeLink(link["target"]), "alt": ""}
            image.content, image.children = caption, [Token("text", "", 0, content=caption)]
        else:
            state.push("text", "", 0).content = obsidian.link_text(link)
    state.pos = link.end()
    return True

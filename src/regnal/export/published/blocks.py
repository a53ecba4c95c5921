"""Parses Markdown, with Obsidian's additions, into blocks, and makes new blocks."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin
from msgspec import Struct
from msgspec.structs import replace

from regnal.journal.markdown import at_line_start, escaped, fences
from regnal.text import obsidian
from regnal.text.hexmap import HexMap
from regnal.text.passage import ID, MECHANICS_MARK
from regnal.text.words import mid_sentence

_HIGHLIGHT = re.compile(r"==(?![\s=])((?:`[^`]*`|\\.|[^`\\]){1,2000}?)(?<![\s=])==")
_MECHANICS = re.compile(rf" {{0,3}}> ?{MECHANICS_MARK}")
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!:)")
_DEFINITION = re.compile(r"^([ >*+-]*+)\[([^\[\]\n]+)\]:")


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    markdown.use(footnote_plugin).use(tasklists_plugin)
    markdown.core.ruler.before("inline", "callouts_and_ids", _callouts_and_ids)
    markdown.core.ruler.push("task_boxes", _task_boxes)
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    markdown.inline.ruler.before("emphasis", "highlight", _highlight)
    markdown.add_render_rule("footnote_anchor_name", lambda _, tokens, at, *__: note_id(tokens[at]))
    return markdown


def _callouts_and_ids(state: StateCore) -> None:
    for index, token in enumerate(state.tokens):
        if token.type != "inline":
            continue
        lines = token.content.split("\n")
        callout = obsidian.CALLOUT.match(lines[0])
        if callout and state.tokens[index - 2].type == "blockquote_open":
            lines[0] = f"**{callout['title'] or callout['kind'].capitalize()}**"
        if "^" in token.content:
            lines = [obsidian.BLOCK_ID.sub("", line) for line in lines]
        token.content = "\n".join(lines).strip()


def _task_boxes(state: StateCore) -> None:
    """Turns checkboxes into characters, since most blogs drop a checkbox."""
    for token in state.tokens:
        for child in (token.children or [])[:1]:
            if child.type == "html_inline":
                child.type, child.content = "text", "☑" if "checked" in child.content else "☐"


def _wiki_link(state: StateInline, silent: bool) -> bool:
    link = obsidian.WIKI_LINK.match(state.src, state.pos, state.posMax)
    if link is None:
        return False
    if not silent:
        if (caption := obsidian.picture_caption(link)) is not None:
            image = state.push("image", "img", 0)
            source = state.md.normalizeLink(link["target"].partition("#")[0])
            image.attrs = {"src": source, "alt": ""}
            if width := obsidian.caption_and_width(f"|{link['alias']}")[1]:
                image.attrs["width"] = width
            image.content, image.children = caption, [text_token(caption)]
        else:
            state.push("text", "", 0).content = obsidian.link_text(link)
    state.pos = link.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    found = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        limit, (state.pos, state.posMax) = state.posMax, found.span(1)
        state.push("mark_open", "mark", 1)
        state.md.inline.tokenize(state)
        state.push("mark_close", "mark", -1)
        state.posMax = limit
    state.pos = found.end()
    return True


class Roll(Struct):
    """An action's roll, in the words of its block."""

    who: str
    aim: str
    die: int
    success: bool
    items: list[str]  # the part that each plays: "for", "against", "roll" or ""
    stands: bool = True  # until it is rolled again


class Block(Struct):
    """A paragraph, heading, quotation or list. `PageReader` fills in the rest from its event."""

    tokens: list[Token]
    anchor: str = ""
    starts_turn: bool = False
    report: str = ""  # what it says, as a sentence with no dice
    bullet: str = ""  # and for a summary, as Markdown
    roll: Roll | None = None
    notation: str = ""  # as Lonelog has it
    report_only: bool = False
    told_by: "Block | None" = None  # the paragraph that tells it, where mechanics are left out
    caption: str = ""  # of a map
    line: int = 0  # where it begins in the text that was parsed, from 0

    @property
    def level(self) -> int:
        """The heading's level, or 0 if it is not a heading."""
        is_heading = self.tokens and self.tokens[0].type == "heading_open"
        return int(self.tokens[0].tag[1]) if is_heading else 0

    @property
    def is_paragraph(self) -> bool:
        return bool(self.tokens) and self.tokens[0].type == "paragraph_open"

    @property
    def is_quotation(self) -> bool:
        return bool(self.tokens) and self.tokens[0].type == "blockquote_open"

    @property
    def is_quiet(self) -> bool:
        return self.is_paragraph and "class" in self.tokens[0].attrs

    @property
    def is_footnotes(self) -> bool:
        return bool(self.tokens) and self.tokens[0].type == "footnote_block_open"

    @property
    def is_scene_break(self) -> bool:
        return bool(self.tokens) and "optional" in self.tokens[0].meta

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


def text_token(words: str) -> Token:
    return Token("text", "", 0, content=words)


def plain_block(text: str, level: int = 0) -> Block:
    """Returns a paragraph of plain words or, with a level, a heading."""
    return _block([text_token(text)], level)


def _block(children: list[Token], level: int = 0) -> Block:
    kind, tag = ("heading", f"h{level}") if level else ("paragraph", "p")
    opening = Token(f"{kind}_open", tag, 1, block=True)
    closing = Token(f"{kind}_close", tag, -1, block=True)
    return Block([opening, Token("inline", "", 0, children=children), closing])


def note_id(footnote: Token) -> str:
    """Returns an id for the footnote that stays unique when sessions are joined in one post."""
    return f"{footnote.meta['page']}-{footnote.meta['id'] + 1}"


def parse(text: str, page: int = 0) -> list[Block]:
    blocks: list[Block] = []
    tokens: list[Token] = []
    depth, has_footnotes = 0, "^" in text
    numbers, lines = zip(*_prepared(text), strict=True)
    for token in parser().parse("\n".join(lines)):
        tokens.append(token)
        depth += token.nesting
        if has_footnotes:
            for each in token.children or [token]:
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


def paragraph(text: str, strong: Iterable[str] = ()) -> Block:
    """Returns plain words, with the first mention of each of `strong`, in that order, in bold."""
    children = []
    for name in strong:
        places = [(text.find(form), form) for form in (name, mid_sentence(name)) if form in text]
        if places:
            before, words, text = text.partition(min(places)[1])
            opening, closing = (
                Token("strong_open", "strong", 1),
                Token("strong_close", "strong", -1),
            )
            children += [text_token(before), opening, text_token(words), closing]
    return _block([*children, text_token(text)])


def quotation(block: Block) -> Block:
    opening = Token("blockquote_open", "blockquote", 1, block=True)
    closing = Token("blockquote_close", "blockquote", -1, block=True)
    return Block([opening, *block.tokens, closing], block.anchor)


def quiet(text: str) -> Block:
    """Returns a line of Regnal's in italics, to stand among the player's paragraphs."""
    block = _block([Token("em_open", "em", 1), text_token(text), Token("em_close", "em", -1)])
    block.tokens[0].attrs["class"] = "quiet"
    return block


def bullets(lines: Iterable[str]) -> list[Block]:
    return parse("\n".join(f"- {at_line_start(escaped(line))}" for line in lines))


def map_picture(hexmap: HexMap, name: str, caption: str) -> Block:
    """Returns the map with a description in words. `Pictures` draws it."""
    description = " ".join([f"{caption or 'The map'}.", *hexmap.holders_in_words()])
    image = Token("image", "img", 0, {"src": name, "alt": ""}, meta={"hexmap": hexmap})
    image.content, image.children = description, [text_token(description)]
    return replace(_block([image]), caption=caption)


def scene_break() -> Block:
    """Returns a rule that is dropped again if it would have nothing on one side."""
    return Block([Token("hr", "hr", 0, block=True, meta={"optional": True})])


def demoted(blocks: list[Block]) -> list[Block]:
    """Moves every heading a level down."""
    for token in (token for block in blocks for token in block.tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) + 1)}"
    return blocks

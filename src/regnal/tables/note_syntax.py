"""Markdown as it is found in notes: Obsidian's additions, and pipe tables typed loosely."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from regnal.tables.lists import Line
from regnal.tables.ranges import read_range
from regnal.text.obsidian import BLOCK_ID, FRONT_MATTER, WIKI_LINK, link_text
from regnal.text.words import clean, one_line

_COMMENT = re.compile(r"%%.*?%%|<!--.{0,5000}?-->", re.DOTALL)
_CELL = re.compile(r"((?:\\.|`[^`]*`|\[\[[^\[\]]*\]\]|[^|])*+)\|")
_RULER = re.compile(r"[-:|+ \t]*-[-:|+ \t]*")


def parse(note: str) -> SyntaxTreeNode:
    """Blocks only. What is not content is blanked, so that line numbers stay true."""
    for hidden in (FRONT_MATTER, _COMMENT):
        note = hidden.sub(lambda found: "\n" * found[0].count("\n"), note)
    return SyntaxTreeNode(_blocks().parse(note.replace("\xa0", " ")))


def words(markdown: str) -> str:
    """A cell or an entry without its markup."""
    text = BLOCK_ID.sub("", one_line(clean(markdown)))
    if not re.search(r"[*_`\[<&\\~]", text):
        return text
    text = WIKI_LINK.sub(link_text, re.sub(r"<br ?/?>", " ", text, flags=re.IGNORECASE))
    tokens = _inlines().parseInline(text)[0].children or []
    return one_line(clean("".join(token.content for token in tokens)))


@cache
def _inlines() -> MarkdownIt:
    return MarkdownIt("js-default", {"maxNesting": 20})


@cache
def _blocks() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": 20}).disable(["table", "reference", "inline"])
    parser.block.ruler.before("code", "pipe_table", _pipe_table, {"alt": ["paragraph"]})
    return parser


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = _CELL.findall(line.removeprefix("|") + " |")
    return cells[:-1] if len(cells) > 1 and not cells[-1].strip() else cells


def _pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Unlike GitHub's rule, this needs no header and drops no cell."""

    def source(number: int) -> str:
        if number >= end or state.sCount[number] < state.blkIndent:
            return ""
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    first, second = source(start), source(start + 1)
    if "|" not in first or "|" not in second or re.match(r"[>#]|[-*+] ", first):
        return False
    led_by_roll = len(_cells(second)) > 1 and read_range(_cells(second)[0])
    if not (_RULER.fullmatch(second) or led_by_roll):
        return False
    if not silent:
        rows, number = [], start
        while "|" in (line := source(number)):
            number += 1
            if not _RULER.fullmatch(line):
                rows.append(Line(number, line, tuple(map(words, _cells(line)))))
        state.push("pipe_table", "", 0).meta["rows"] = rows
        state.line = number
    return True

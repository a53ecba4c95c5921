"""Parses the Markdown of notes, with Obsidian's additions and loosely typed pipe tables."""

import re
from functools import lru_cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from regnal.tables.build import Line
from regnal.tables.ranges import read_ranges
from regnal.text.obsidian import BLOCK_ID, FRONT_MATTER, WIKI_LINK, link_text, note_name
from regnal.text.private import comments, replace_comments
from regnal.text.words import clean, one_line

_CELL = re.compile(r"((?:\\.|`[^`]*`|\[\[[^\[\]]*\]\]|\{(?:[^{}]|\{[^{}]*\})*+\}|[^|])*+)\|")
_RULER = re.compile(r"[-:|+ \t]*-[-:|+ \t]*")
# The Dice Roller plugin's calls. Without backticks, only dice or a link can follow.
_LINK = r"(?P<times>\d{0,2})d? ?(?:\[\[(?P<wiki>[^\[\]]+)\]\]|\[[^\[\]]*\]\((?P<url>[^()]+)\))"
_BARE_CALL = (
    r"\d{0,2}(?:\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()]+\))|\d*d[\d%f][\w%]*(?: ?[-+*] ?\d*d?\d+)*"
)
DICE_CALL = re.compile(
    rf"`dice(?:-mod|[-+])?: *([^`]+)`|(?<!the )(?<!hit )\bdice: *({_BARE_CALL})", re.IGNORECASE
)
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060"))  # they only say where a line may break
_DISPLAY_FLAG = re.compile(
    r"(?:no)?(?:dice|form|render|round)|avg|none|paren|text\(.*|", re.IGNORECASE
)
_INLINES = MarkdownIt("js-default", {"maxNesting": 20})
_BLOCKS = MarkdownIt("js-default", {"maxNesting": 20}).disable(["table", "reference", "inline"])


def parse(note: str) -> SyntaxTreeNode:
    """Returns the note's blocks. Front matter and comments are blanked, to keep line numbers."""
    note = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), note)
    note = replace_comments(note, comments(note), lambda text: "\n" * text.count("\n"))
    return blocks_of(note)


@lru_cache(maxsize=1)  # a note is read for its private marks, and then for its fields
def blocks_of(markdown: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_BLOCKS.parse(markdown.replace("\xa0", " ")))


def first_text(node: SyntaxTreeNode) -> str:
    """Returns the source of the node's first paragraph or heading."""
    return next((each.content for each in node.walk() if each.type == "inline"), "")


def words(markdown: str) -> str:
    """Returns a cell or an entry without its markup. A `dice:` call becomes a `{roll}`."""
    return _plain(DICE_CALL.sub(_as_roll, markdown))


def label(markdown: str) -> str:
    """Returns a heading or a header without its markup. A `dice:` call becomes its die, if any."""
    return _plain(DICE_CALL.sub(_as_die, markdown))


def calls_a_table(markdown: str) -> bool:
    return any(re.match(_LINK, _call(found)[0]) for found in DICE_CALL.finditer(markdown))


def _call(found: re.Match[str]) -> list[str]:
    """Returns a `dice:` call's formula, then its options."""
    return [part.strip() for part in re.split(r"\\?\|(?![^\[]*\]\])", found[1] or found[2])]


def _as_die(found: re.Match[str]) -> str:
    formula = _call(found)[0]
    return "" if re.match(_LINK, formula) else formula


def _as_roll(found: re.Match[str]) -> str:
    formula, *options = _call(found)
    link = re.fullmatch(_LINK, formula)
    if not link:
        return "{" + formula.replace("*", "×") + "}"
    target = re.split(r"\\?\|", link["wiki"])[0] if link["wiki"] else unquote(link["url"])
    note, _, part = re.sub(r"#?\^", "#^", target.strip("<>")).partition("#")
    column = next((f":{each}" for each in options if not _DISPLAY_FLAG.fullmatch(each)), "")
    roll = f"{{{note_name(note)}{'#' if part else ''}{part}{column}}}"
    return ", ".join([re.sub(r"([*_])", r"\\\1", roll)] * int(link["times"] or 1))


def _plain(markdown: str) -> str:
    text = BLOCK_ID.sub("", one_line(clean(markdown))).translate(_INVISIBLE)
    if not re.search(r"[*_`\[<&\\~]", text):
        return text
    text = WIKI_LINK.sub(link_text, re.sub(r"<br ?/?>", " ", text, flags=re.IGNORECASE))
    text = re.sub(r"&(?:#\d++|#x[\da-fA-F]++|nbsp)(?!;)", r"\g<0>;", text)  # as browsers forgive
    tokens = _INLINES.parseInline(text)[0].children or []
    return one_line(clean("".join(token.content for token in tokens)).translate(_INVISIBLE))


def cells_of(line: str) -> list[str]:
    line = line.strip()
    cells = _CELL.findall(line.removeprefix("|") + " |")
    return cells[:-1] if len(cells) > 1 and not cells[-1].strip() else cells


def _pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parses a pipe table. Unlike GitHub's rule, it needs no header and drops no cell."""

    def source(number: int) -> str:
        if number >= end or state.sCount[number] < state.blkIndent:
            return ""
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    first, second = source(start), source(start + 1)
    if "|" not in first or "|" not in second or re.match(r"[>#]|[-*+] ", first):
        return False
    led_by_roll = len(cells_of(second)) > 1 and read_ranges(label(cells_of(second)[0]))
    if not (_RULER.fullmatch(second) or led_by_roll):
        return False
    if not silent:
        rows: list[Line] = []
        number = start
        while "|" in (line := source(number)):
            number += 1
            if not _RULER.fullmatch(line):
                cells = cells_of(line)
                is_first = not any(any(row.cells) for row in rows)
                is_header = is_first and not read_ranges(label(cells[0]))
                rows.append(Line(number, line, tuple(map(label if is_header else words, cells))))
        table = state.push("pipe_table", "", 0)
        table.meta["rows"], table.map = rows, [start, number]
        state.line = number
    return True


_BLOCKS.block.ruler.before("code", "pipe_table", _pipe_table, {"alt": ["paragraph"]})

"""Passages as Markdown. Nothing typed may swallow or restyle what follows it."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import date

from regnal.text import obsidian
from regnal.text.passage import MECHANICS_MARK, Block, Heading, Mechanics, Note, Story
from regnal.text.private import NOTE, public, public_page
from regnal.text.rows import Parts, spans
from regnal.text.words import one_line

_MARKUP = re.compile(  # each branch opens with its own character, so that the search can skip ahead
    r"[\\`*\[\]<~|$]|_(?<![^\W_]_)|_(?![^\W_])|&(?=#?\w+;)|#(?<!\S#)|=(?<===)"
)
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>]))")
_CODE_OR_TAG = re.compile(
    r"(?<!`)(`++)(?:[^`]++|(?!\1(?!`))`++){1,200}+\1"  # a code span
    r"|<(?:https?://|mailto:)[^\s<>]*+>|\\."  # an autolink, or something already escaped
    r"|(?P<tag><(?=[A-Za-z/!?]))"
)
_LINK_DEFINITION = re.compile(r"^([ >*+-]*+(?:\d++[.)] ++)?)(\[(?!\^)[^\]\n]*+\]:)")
# One that holds nothing else for a reader of plain Markdown to act on.
_WIKI_LINK = re.compile(r"(?<!\\)(\[\[(?=\w)[^\[\]\\`*<~$&=%\n]++\]\](?![(\[:]))")
_FORGED_MARK = re.compile(rf"(> ?){MECHANICS_MARK}")
BOLD = ("strong", "success", "failure")


def passage(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def front_matter(title: str, campaign: str, day: date | None) -> str:
    dated = f"date: {day}" if day else "date:"
    return f"---\n{title_line(title)}\ncampaign: {yaml_text(campaign)}\n{dated}\n---"


def title_line(title: str) -> str:
    return f"title: {yaml_text(title)}"


def yaml_text(text: str) -> str:
    """The text as a quoted YAML string, for which JSON's form will do."""
    literal = json.dumps(text, ensure_ascii=False).replace("<!--", r"\u003c!--")
    return _outside_notes(literal, str, percent=r"\u0025")


def escaped(text: str) -> str:
    """Plain text that stays plain."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)


def escaped_for_obsidian(text: str) -> str:
    """There, a `%%` would open a comment."""
    return re.sub(r"%{2,}", lambda run: r"\%" * len(run[0]), escaped(text))


def _with_links(text: str) -> str:
    """Plain text, except that Obsidian's links stay links."""
    if "[[" not in text:
        return escaped(text)
    pieces = enumerate(_WIKI_LINK.split(text))
    return "".join(piece if index % 2 else escaped(piece) for index, piece in pieces)


def as_published(text: str) -> str:
    """The words that a reader is shown of a name, an aim or a fact."""
    return one_line(_WIKI_LINK.sub(lambda found: _link_text(found[0]), public(text)))


def _link_text(written: str) -> str:
    link = obsidian.WIKI_LINK.fullmatch(written)
    return obsidian.link_text(link) if link else written


def at_line_start(markdown: str) -> str:
    return _BLOCK_START.sub(r"\1\\", markdown)


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_outside_notes(block.text, _with_links)}"
        case Story():
            return at_line_start(_inline((block.text,))) if block.plain else _story(block.text)
        case Note():
            lines = re.sub(r"%(?=%)", "% ", block.text).split("\n")
            return "\n".join(f"%% {_untagged(line)} %%" for line in lines if line.strip())
        case Mechanics():
            items = [f"> - {at_line_start(_inline(item))}" for item in block.items]
            opening = f"> {MECHANICS_MARK} {_inline(block.line)}"
            return "\n".join([opening, ">", *items] if items else [opening])


def _inline(parts: Parts) -> str:
    text = ""
    for span in spans(parts):
        words = span.text.replace("\n", " ")
        if span.style in BOLD and public(words).strip():
            # A note inside the asterisks would break them when an export takes it out.
            text += f"**{_outside_notes(public(words).strip(), _with_links)}**"
            text += "".join(f" {_outside_notes(note, escaped)}" for note in NOTE.findall(words))
        else:
            text += _outside_notes(words, _with_links)
    return text.rstrip()


def _outside_notes(text: str, change: Callable[[str], str], percent: str = r"\%") -> str:
    """Leaves notes private, and defuses a lone `%%` so that it cannot open one."""
    if "%%" not in text:
        return change(text)
    return "".join(
        change(piece)
        if index % 2
        else re.sub(r"%{2,}", lambda run: percent * len(run[0]), change(piece))
        for index, piece in enumerate(NOTE.split(text))
    )


def _untagged(line: str) -> str:
    return _CODE_OR_TAG.sub(lambda found: "\\<" if found["tag"] else found[0], line)


def _story(text: str) -> str:
    text = NOTE.sub(_line_by_line, _outside_notes(text, str))
    if fences(text)[1] != fences(public_page(text)[0])[1]:  # a note hides or bares a fence
        text = re.sub(r"```|~~~", lambda fence: escaped(fence[0]), text)
    code, closer = fences(text)
    lines, has_open_formula = [], text.count("$$") % 2
    for number, line in enumerate(text.split("\n")):
        if number not in code:
            line = _LINK_DEFINITION.sub(r"\1\\\2", _untagged(line))
            line = _FORGED_MARK.sub(rf"\1&#{ord(MECHANICS_MARK)};", line)
            if has_open_formula:  # Obsidian would read the rest of the page as a formula
                line = re.sub(r"^( *)\$\$", r"\1\\$\\$", line)
        lines.append(line)
    return "\n".join([*lines, closer] if closer else lines)


def _line_by_line(note: re.Match[str]) -> str:
    """The note, closed on each of its lines, so that no edit around it can make it public."""
    lines = note[0][2:-2].split("\n")
    return note[0] if len(lines) == 1 else "\n".join(x and f"%% {x.strip()} %%" for x in lines)


def fences(text: str) -> tuple[set[int], str]:
    """The lines that are fenced code, and what would close a fence left open."""
    if "```" not in text and "~~~" not in text:
        return set(), ""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("js-default").parse(f"{text}\n\nafter")
    code = {line for each in tokens if each.type == "fence" for line in range(*each.map or (0, 0))}
    return code, tokens[-1].markup if tokens[-1].type == "fence" else ""

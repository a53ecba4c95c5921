"""Writes passages as Markdown, escaped so that nothing typed can hide or restyle what follows."""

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
# A wiki link with no character in it that plain Markdown would act on.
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
    """Returns the text as a quoted YAML string, which is written like JSON's."""
    literal = json.dumps(text, ensure_ascii=False).replace("<!--", r"\u003c!--")
    return _outside_notes(literal, str, percent=r"\u0025")


def escaped(text: str) -> str:
    """Returns the text with its Markdown escaped."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)


def escaped_for_obsidian(text: str) -> str:
    """Also escapes `%%`, which opens a comment in Obsidian."""
    return _escape_percents(escaped(text), r"\%")


def _escape_percents(text: str, percent: str) -> str:
    return re.sub(r"%{2,}", lambda run: percent * len(run[0]), text)


def _with_links(text: str) -> str:
    """Returns the text escaped, except for Obsidian's links."""
    if "[[" not in text:
        return escaped(text)
    pieces = enumerate(_WIKI_LINK.split(text))
    return "".join(piece if index % 2 else escaped(piece) for index, piece in pieces)


def as_published(text: str) -> str:
    """Returns a name, an aim or a fact without its private notes and link marks."""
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
            return "\n".join(f"%% {_escape_html(line)} %%" for line in lines if line.strip())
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
    """Applies `change`, keeping private notes and escaping any `%%` that belongs to none."""
    if "%%" not in text:
        return change(text)
    pieces = [change(piece) for piece in NOTE.split(text)]
    pieces[::2] = [_escape_percents(piece, percent) for piece in pieces[::2]]
    return "".join(pieces)


def _escape_html(line: str) -> str:
    return _CODE_OR_TAG.sub(lambda found: "\\<" if found["tag"] else found[0], line)


def _story(text: str) -> str:
    text = NOTE.sub(_line_by_line, _outside_notes(text, str))
    if fences(text)[1] != fences(public_page(text))[1]:  # a note hides or exposes a fence
        text = re.sub(r"```|~~~", lambda fence: escaped(fence[0]), text)
    code, closer = fences(text)
    lines, has_open_formula = [], text.count("$$") % 2
    for number, line in enumerate(text.split("\n")):
        if number not in code:
            line = _LINK_DEFINITION.sub(r"\1\\\2", _escape_html(line))
            line = _FORGED_MARK.sub(rf"\1&#{ord(MECHANICS_MARK)};", line)
            if has_open_formula:  # Obsidian would read the rest of the page as a formula
                line = re.sub(r"^( *)\$\$", r"\1\\$\\$", line)
        lines.append(line)
    return "\n".join([*lines, closer] if closer else lines)


def _line_by_line(note: re.Match[str]) -> str:
    """Returns the note closed on each of its lines, so that no edit nearby can make it public."""
    lines = note[0][2:-2].split("\n")
    return note[0] if len(lines) == 1 else "\n".join(x and f"%% {x.strip()} %%" for x in lines)


def fences(text: str) -> tuple[set[int], str]:
    """Returns the numbers of the lines of fenced code, and what would close an open fence."""
    if "```" not in text and "~~~" not in text:
        return set(), ""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("js-default").parse(f"{text}\n\nafter")
    code = {line for each in tokens if each.type == "fence" for line in range(*each.map or (0, 0))}
    return code, tokens[-1].markup if tokens[-1].type == "fence" else ""

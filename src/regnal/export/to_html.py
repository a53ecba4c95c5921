"""Blocks as HTML. Meaning is carried by tags and words, so that it survives losing its CSS."""

import re
from collections.abc import Callable

from markdown_it.token import Token
from markupsafe import Markup

from regnal.export.detail import story_only
from regnal.export.parsing import Block, parser
from regnal.text.passage import MECHANICS_MARK

_CARD = re.compile(r"(?<![\w#])(10|[2-9JQKA])([♠♥♦♣])(?![^<]*>)")
_ROLL = re.compile(r"Rolled ([1-6])\b(.*?)<strong>(success|failure)</strong>(.*)", re.DOTALL)
_SEPARATOR = re.compile(r"(?<!&amp)(?<!&lt)(?<!&gt)(?<!&quot); ")
_ITEM = ["list_item_open", "paragraph_open", "inline", "paragraph_close", "list_item_close"]

# For hosts that take no style sheet. Colours are left to the host's theme.
_BOX = "display:inline-block;border:1px solid;text-align:center;font-weight:bold;"
_INLINE_STYLES = {
    "mechanics": "margin:1em 0;padding:0 1em;border-left:3px solid #999;font-size:90%",
    "case": "width:100%;table-layout:fixed;text-align:left",
    "side": "vertical-align:top",
    "die": f"{_BOX}border-radius:.3em;width:1.5em;line-height:1.5em",
    "card": f"{_BOX}border-radius:.2em;padding:.35em .2em;background:#fff;color:#111",
    "red": "color:#b3261e",
}


def to_html(blocks: list[Block], *, anchors: bool = False, inline_styles: bool = False) -> Markup:
    attribute = _styled if inline_styles else _classed
    parts = []
    for block, is_story in zip(blocks, story_only(blocks), strict=True):
        if anchors and block.anchor:
            parts.append(f'<span class="anchor" id="{block.anchor}"></span>\n')
        if block.is_mechanics:
            parts.append(_mechanics(block, attribute))
        elif block.level and not is_story and anchors:  # hidden along with the mechanics
            parts.append(_render(block.tokens).replace(">", ' class="bare">', 1))
        else:
            parts.append(_render(block.tokens))
    return Markup("".join(parts))


def _classed(*names: str) -> str:
    return f' class="{" ".join(names)}"'


def _styled(*names: str) -> str:
    styles = [_INLINE_STYLES[name] for name in names if name in _INLINE_STYLES]
    return f' style="{";".join(styles)}"' if styles else ""


def _render(tokens: list[Token]) -> str:
    html: str = parser().renderer.render(tokens, parser().options, {})
    return html


def _mechanics(block: Block, attribute: Callable[..., str]) -> str:
    def card(found: re.Match[str]) -> str:
        colour = "red" if found[2] in "♥♦" else "black"
        return f"<span{attribute('card', colour)}>{found[1]}<span>{found[2]}</span></span>"

    title, *items = (_render([inline]) for inline in block.inlines)
    rolls = [roll for roll in map(_ROLL.fullmatch, items) if roll]
    as_written = [token.type for token in block.tokens[5:-2]] == _ITEM * len(items)
    known = all(item.startswith(("For: ", "Against: ", "Rolled ")) for item in items)
    classes: tuple[str, ...]
    if len(rolls) == 1 and as_written and known:
        die, total, verdict, rest = rolls[0].groups()
        classes, sign = ("mechanics", "action", verdict), "✓" if verdict == "success" else "✗"
        html = (
            f"<p>{title}</p>\n{_case(items, attribute)}"
            f"<p{attribute('roll')}>Rolled <span{attribute('die', f'die-{die}')}>{die}</span>"
            f"{total}<strong{attribute('verdict')}>{sign} {verdict}</strong>{rest}</p>\n"
        )
    else:
        classes, html = ("mechanics",), _CARD.sub(card, _render(block.tokens[1:-1]))
    html = html.replace(MECHANICS_MARK, f"<span{attribute('mark')}>{MECHANICS_MARK}</span>", 1)
    return f"<blockquote{attribute(*classes)}>\n{html}</blockquote>\n"


def _case(items: list[str], attribute: Callable[..., str]) -> str:
    cells = []
    for label in ("For: ", "Against: "):
        texts = [item.removeprefix(label) for item in items if item.startswith(label)]
        arguments = [
            a for text in texts for a in ([text] if "<" in text else _SEPARATOR.split(text))
        ]
        listing = "".join(f"<li>{argument}</li>" for argument in arguments)
        cells.append(f"<ul>{listing}</ul>" if listing else "")
    if not any(cells):
        return ""
    sides = "".join(f"<td{attribute('side')}>{cell or '<em>none</em>'}</td>" for cell in cells)
    return (
        f"<table{attribute('case')}><tr><th>For</th><th>Against</th></tr><tr>{sides}</tr></table>\n"
    )

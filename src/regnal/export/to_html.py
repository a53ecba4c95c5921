"""Blocks as HTML. Meaning is carried by tags and words, so that it survives losing its CSS."""

import re
from collections.abc import Callable

from markdown_it.token import Token
from markupsafe import Markup, escape

from regnal.export.detail import told_in
from regnal.export.parsing import Block, Roll, parser
from regnal.text.passage import MECHANICS_MARK

_CARD = re.compile(r"(?<![\w#])(10|[2-9JQKA])([♠♥♦♣])(?![^<]*>)")
_SEPARATOR = re.compile(r"(?<!&amp)(?<!&lt)(?<!&gt)(?<!&quot); ")
_ITEM = ["list_item_open", "paragraph_open", "inline", "paragraph_close", "list_item_close"]

# For hosts that take no style sheet. Colours are left to the host's theme.
_BOX = "display:inline-block;border:1px solid;text-align:center;font-weight:bold;"
_INLINE_STYLES = {
    "mechanics": "margin:1em 0;padding:0 1em;border-left:3px solid #999;font-size:90%",
    "case": "display:flex;flex-wrap:wrap;gap:0 1em",
    "side": "flex:1 1 12em",
    "die": f"{_BOX}border-radius:.3em;width:1.5em;line-height:1.5em",
    "card": f"{_BOX}border-radius:.2em;padding:.35em .2em;background:#fff;color:#111",
    "red": "color:#b3261e",
}


def to_html(
    blocks: list[Block], *, anchors: bool = False, switch: bool = False, inline_styles: bool = False
) -> Markup:
    """With `switch`, the report is there too, hidden until the mechanics are."""
    attribute = _styled if inline_styles else _classed
    parts = []
    for block, reported in zip(blocks, told_in(blocks, "report"), strict=True):
        if anchors and block.anchor:
            parts.append(f'<span class="anchor" id="{block.anchor}"></span>\n')
        html = _mechanics(block, attribute) if block.is_mechanics else _render(block.tokens)
        if switch and block.report:
            html += f'<p class="report" hidden>{escape(block.report)}</p>\n'
        elif switch and block.report_only:
            html = html.replace(">", ' class="report" hidden>', 1)
        elif switch and block.level and not reported:
            html = html.replace(">", ' class="bare">', 1)
        parts.append(html)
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

    classes, roll = ["mechanics"], block.roll
    if roll and [token.type for token in block.tokens[5:-2]] == _ITEM * len(roll.items):
        title, *items = (_render([inline]) for inline in block.inlines)
        classes += ["action", roll.verdict] + ["set-aside"] * (not roll.stands)
        html = f"<p>{title}</p>\n{_action(roll, items, attribute)}"
    else:
        html = _CARD.sub(card, _render(block.tokens[1:-1]))
    html = html.replace(MECHANICS_MARK, f"<span{attribute('mark')}>{MECHANICS_MARK}</span>", 1)
    return f"<blockquote{attribute(*classes)}>\n{html}</blockquote>\n"


def _action(roll: Roll, items: list[str], attribute: Callable[..., str]) -> str:
    """Lists and not a table, which Substack would not take."""
    html, sides = [], ""
    for part, item in zip(roll.items, items, strict=True):
        label, _, case = item.partition(": ")
        if part in ("for", "against") and case and "<" not in label:
            arguments = [case] if "<" in case else _SEPARATOR.split(case)
            listing = "".join(f"<li>{argument}</li>" for argument in arguments)
            sides += f"<div{attribute('side', part)}><p><b>{label}</b></p><ul>{listing}</ul></div>"
            continue
        if sides:
            html.append(f"<div{attribute('case')}>{sides}</div>\n")
            sides = ""
        if part == "roll":
            die = f"<span{attribute('die', f'die-{roll.die}')}>{roll.die}</span>"
            verdict = f"<strong{attribute('verdict')}>{'✓' if roll.success else '✗'} {roll.verdict}"
            item = re.sub(rf"^([^\d<]*){roll.die}\b", rf"\1{die}", item)
            item = item.replace(f"<strong>{roll.verdict}", verdict, 1)
        html.append(f"<p{attribute(part or 'aside')}>{item}</p>\n")
    return "".join(html) + sides

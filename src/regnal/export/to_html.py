"""Writes blocks as HTML that still makes sense without its CSS."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain, groupby, takewhile

from markdown_it.token import Token
from markupsafe import Markup, escape

from regnal.export.detail import told_in
from regnal.export.published.blocks import Block, Roll, parser
from regnal.text.passage import MECHANICS_MARK

FEWEST_FOLDED = 8
_CARD = re.compile(r"(?<![\w#])(10|[2-9JQKA])([♠♥♦♣])(?![^<]*>)")
_SUIT = re.compile("[♠♥♦♣]")
_SEPARATOR = re.compile(r";(?<!&amp;)(?<!&lt;)(?<!&gt;)(?<!&quot;) ")
_FIRST_NUMBER = re.compile(r"[^\d<]*(\d+)")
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
    blocks: list[Block],
    *,
    anchors: bool = False,
    switch: bool = False,
    inline_styles: bool = False,
    fold: bool = False,
) -> Markup:
    """Returns the HTML. With `switch`, it includes the report, shown when mechanics are hidden.

    With `fold`, a long run of set-up is closed until the reader opens it.
    """
    attribute = _styled if inline_styles else _classed
    parts, reports = [], []
    for block, reported in zip(blocks, told_in(blocks, "report"), strict=True):
        is_mechanics = block.is_mechanics
        html = _mechanics(block, attribute) if is_mechanics else _render(block.tokens)
        if switch and block.report_only:
            html = html.replace(">", ' class="report" hidden>', 1)
        elif switch and not is_mechanics and (block.report or not reported):
            html = html.replace(">", ' class="bare">', 1)
        anchor = f'<span class="anchor" id="{block.anchor}"></span>\n'
        parts.append(anchor + html if anchors and block.anchor else html)
        report = block.report if switch else ""
        reports.append(report and f'<p class="report" hidden>{escape(report)}</p>\n')
    folded = _set_up(blocks) if fold else []
    for run in folded:
        summary = f"<summary>The set-up, in {len(run)} lines</summary>"
        parts[run[0]] = f'<details class="set-up bare">{summary}\n{parts[run[0]]}'
        parts[run[-1]] += "</details>\n"
        reports[run[0] : run[-1] + 1] = [*[""] * (len(run) - 1), "".join(reports[n] for n in run)]
    return Markup("".join(chain.from_iterable(zip(parts, reports, strict=True))))


def _set_up(blocks: list[Block]) -> list[list[int]]:
    """Returns the places of each long run of mechanics before the first heading."""
    opening = enumerate(takewhile(lambda block: not block.level, blocks))
    runs = groupby(opening, lambda pair: pair[1].is_mechanics and not pair[1].roll)
    places = ([place for place, _ in run] for is_set_up, run in runs if is_set_up)
    return [run for run in places if len(run) >= FEWEST_FOLDED]


@cache
def _classed(*names: str) -> str:
    return f' class="{" ".join(names)}"'


def _styled(*names: str) -> str:
    styles = [_INLINE_STYLES[name] for name in names if name in _INLINE_STYLES]
    return f' style="{";".join(styles)}"' if styles else ""


def _render(tokens: list[Token]) -> str:
    html: str = parser().renderer.render(tokens, parser().options, {})
    return html


def _title_and_items(block: Block) -> list[str]:
    """Returns the HTML of the title and of each item, or [] if the block has another shape."""
    inner = [token.type for token in block.tokens[5:-2]]
    is_list = inner == _ITEM * (len(block.inlines) - 1)
    return [_render([each]) for each in block.inlines] if is_list else []


def _mechanics(block: Block, attribute: Callable[..., str]) -> str:
    def card(found: re.Match[str]) -> str:
        colour = "red" if found[2] in "♥♦" else "black"
        return f"<span{attribute('card', colour)}>{found[1]}<span>{found[2]}</span></span>"

    classes, roll = ["mechanics"], block.roll
    lines = _title_and_items(block) if roll else []
    if roll and len(lines) == len(roll.items) + 1:
        classes += ["action", "success" if roll.success else "failure"]
        classes += [] if roll.stands else ["set-aside"]
        html = f"<p>{lines[0]}</p>\n{_action(roll, lines[1:], attribute)}"
    else:
        html = _render(block.tokens[1:-1])
        html = _CARD.sub(card, html) if _SUIT.search(html) else html
    html = html.replace(MECHANICS_MARK, f"<span{attribute('mark')}>{MECHANICS_MARK}</span>", 1)
    return f"<blockquote{attribute(*classes)}>\n{html}</blockquote>\n"


def _action(roll: Roll, items: list[str], attribute: Callable[..., str]) -> str:
    """Returns an action's items as lists, since Substack would not take a table."""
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
            mark = f"<strong{attribute('verdict')}>{'✓' if roll.success else '✗'} "
            if (number := _FIRST_NUMBER.match(item)) and number[1] == str(roll.die):
                item = item[: number.start(1)] + die + item[number.end() :]
            item = item.replace("<strong>", mark, 1)
        html.append(f"<p{attribute(part or 'aside')}>{item}</p>\n")
    return "".join(html) + sides

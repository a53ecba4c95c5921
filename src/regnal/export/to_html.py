"""Writes blocks as HTML that still makes sense without its CSS."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain, groupby, takewhile

from markdown_it.token import Token
from markupsafe import Markup, escape
from msgspec.structs import replace

from regnal.export.detail import told_in
from regnal.export.published.blocks import Block, Roll, parser, text_token
from regnal.text.passage import MECHANICS_MARK

FEWEST_FOLDED = 8
_CARD = re.compile(r"(?<![\w#])(10|[2-9JQKA])([♠♥♦♣])(?![^<]*>)")
_SUIT = re.compile("[♠♥♦♣]")
_SEPARATOR = re.compile(r";(?<!&amp;)(?<!&lt;)(?<!&gt;)(?<!&quot;) ")
_FIRST_NUMBER = re.compile(r"[^\d<]*(\d+)")

# For hosts that take no style sheet. Colours are left to the host's theme.
_BOX = "display:inline-block;border:1px solid;text-align:center;font-weight:bold;"
_INLINE_STYLES = {
    "mechanics": "margin:1em 0;padding:0 1em;border-left:3px solid #999;font-size:90%",
    "die": f"{_BOX}border-radius:.3em;width:1.5em;line-height:1.5em",
    "card": f"{_BOX}border-radius:.2em;padding:.35em .2em;background:#fff;color:#111",
    "red": "color:#b3261e",
}


def to_html(
    blocks: list[Block],
    *,
    anchors: bool = False,
    switch: str = "",
    inline_styles: bool = False,
    fold: bool = False,
    pasted: bool = False,
) -> Markup:
    """Returns the HTML. `switch` is the detail to show once the reader hides the mechanics.

    With `fold`, a long run of set-up is closed until the reader opens it. If it may be `pasted`,
    it has no highlight and no list in a quotation, since Ghost runs their words together.
    """
    attribute = _styled if inline_styles else _classed
    parts, reports = [], []
    for block, is_told in zip(blocks, told_in(blocks, switch), strict=True):
        is_mechanics, report = block.is_mechanics, block.report if switch == "report" else ""
        block = replace(block, tokens=_without_quoted_lists(block.tokens)) if pasted else block
        html = _mechanics(block, attribute, pasted) if is_mechanics else _paragraph(block)
        html = re.sub(r"(</?)mark>", r"\1strong>", html) if pasted else html
        if switch and block.report_only:
            html = html.replace(">", ' class="report" hidden>', 1)
        elif switch and not is_mechanics and (report or not is_told):
            html = html.replace(">", ' class="bare">', 1)
        anchor = f'<span class="anchor" id="{block.anchor}"></span>\n'
        parts.append(anchor + html if anchors and block.anchor else html)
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


def _paragraph(block: Block) -> str:
    if not block.caption:
        return _render(block.tokens)
    caption = f"<figcaption>{escape(block.caption)}</figcaption>"
    return f"<figure>{_render(block.inlines)}{caption}</figure>\n"


def _without_quoted_lists(tokens: list[Token]) -> list[Token]:
    """Returns the tokens with each list in a quotation turned into paragraphs."""
    kept, depth, mark = [], 0, ""
    for token in tokens:
        depth += token.nesting if token.tag == "blockquote" else 0
        if not depth:
            kept.append(token)
        elif token.type == "list_item_open":
            mark = f"{token.info}. " if token.info else "• "
        elif token.type == "inline":
            kept.append(token.copy(children=[text_token(mark), *(token.children or [])]))
            mark = ""
        elif token.tag not in ("ul", "ol", "li"):
            kept.append(token.copy(hidden=False))
    return kept


def _mechanics(block: Block, attribute: Callable[..., str], pasted: bool) -> str:
    def card(found: re.Match[str]) -> str:
        colour = "red" if found[2] in "♥♦" else "black"
        return f"<span{attribute('card', colour)}>{found[1]}<span>{found[2]}</span></span>"

    classes, roll = ["mechanics"], block.roll
    is_plain = all(token.tag in ("blockquote", "p", "ul", "li", "") for token in block.tokens)
    if roll and is_plain and len(block.inlines) == len(roll.items) + 1:
        title, *items = (_render([each]).removeprefix("• ") for each in block.inlines)
        classes += ["action", "success" if roll.success else "failure"]
        classes += [] if roll.stands else ["set-aside"]
        html = f"<p>{title}</p>\n{_action(roll, items, attribute, pasted)}"
    else:
        html = _render(block.tokens[1:-1])
        html = _CARD.sub(card, html) if _SUIT.search(html) else html
    html = html.replace(MECHANICS_MARK, f"<span{attribute('mark')}>{MECHANICS_MARK}</span>", 1)
    return f"<blockquote{attribute(*classes)}>\n{html}</blockquote>\n"


def _action(roll: Roll, items: list[str], attribute: Callable[..., str], pasted: bool) -> str:
    """Returns an action's items. The arguments are two lists, unless it may be `pasted`."""
    html, sides = [], ""
    for part, item in zip(roll.items, items, strict=True):
        label, _, case = item.partition(": ")
        if part in ("for", "against") and case and "<" not in label and not pasted:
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

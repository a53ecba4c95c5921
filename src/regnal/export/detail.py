"""The levels of detail, and the "previously"."""

import re

from markdown_it.token import Token

from regnal.export.parsing import Block, parse, plain_block
from regnal.export.post import Post
from regnal.export.record.model import MapView
from regnal.journal.markdown import at_line_start, escaped
from regnal.text.words import listed, shorten

PREVIOUSLY_LINES = 4


def at_detail(blocks: list[Block], detail: str) -> list[Block]:
    """A block that is left out keeps its anchor, so that links to it still arrive."""
    if detail == "summary":
        return [Block([], b.anchor) for b in blocks if b.anchor] + parse(
            "\n".join(_summary(blocks))
        )
    if detail == "full":
        return [block for block in blocks if not block.report_only]
    result = []
    for block, kept in zip(blocks, told_in(blocks, detail), strict=True):
        tokens = plain_block(block.report).tokens if block.report else block.tokens
        result.append(Block(tokens if kept else [], block.anchor))
    return result


def told_in(blocks: list[Block], detail: str) -> list[bool]:
    """Whether a story or a report has each block. A heading needs something under it."""
    kept = []
    told_under = 0  # headings with a lower level than this have something under them
    for block in reversed(blocks):
        if block.level:
            kept.append(block.level < told_under)
            told_under = min(told_under, block.level)
        else:
            reported = bool(block.report or block.report_only)
            kept.append(detail == "report" if reported else not block.is_mechanics)
            told_under = 7 if kept[-1] and block.tokens else told_under
    return kept[::-1]


def with_map_of(view: MapView, post: Post) -> list[Block]:
    """The post's blocks, and for a report the map, in words too since some hosts take no SVG."""
    picture = plain_block("")
    image = Token("image", "img", 0, {"src": f"map-session-{post.number:03}.svg", "alt": ""})
    image.children, image.meta["hexmap"] = plain_block("The map").inlines[0].children, view.hexmap
    picture.inlines[0].children = [image]
    holdings = (
        f"{holder.name if holder else 'Unheld'}: {listed(place.name for place in places)}."
        for holder, places in view.holdings
    )
    added = [plain_block("The map", 2), picture, *map(plain_block, holdings)]
    for block in added:
        block.report_only = True
    end = len(post.blocks) - any(block.is_footnotes for block in post.blocks[-1:])
    return [*post.blocks[:end], *added, *post.blocks[end:]]


def previously(blocks: list[Block]) -> list[Block]:
    bullets = [line for line in _summary(blocks) if line.startswith("- ")][-PREVIOUSLY_LINES:]
    return parse("\n".join(["**Previously:**", "", *bullets])) if bullets else []


def opening_words(blocks: list[Block], length: int) -> str:
    words = shorten(next(iter(_paragraphs(blocks)), ""), length)
    return re.sub(r"[,;:.]? \S{0,20}…$", "…", words) if len(words) >= length - 1 else words


def _paragraphs(blocks: list[Block]) -> list[str]:
    firsts = (block.lines[0] for block in blocks if block.is_paragraph and not block.report_only)
    return [words for words in firsts if words.strip()]


def _summary(blocks: list[Block]) -> list[str]:
    lines, heading = [], []
    for block in blocks:
        if block.starts_turn:
            heading = [f"\n## {escaped(block.lines[0])}\n"]
        elif block.bullet:
            lines += [*heading, f"- {at_line_start(block.bullet)}"]
            heading = []
    told = (shorten(paragraph, 160) for paragraph in _paragraphs(blocks)[:5])
    return lines or [f"- {at_line_start(escaped(paragraph))}" for paragraph in told]

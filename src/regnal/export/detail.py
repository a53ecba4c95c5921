"""Chooses a post's blocks for each level of detail, and writes its "Previously" list."""

import re
from itertools import compress
from typing import TypeVar

from regnal.export.published.blocks import Block, bullets, map_picture, parse, plain_block
from regnal.export.record.incidents import Incident
from regnal.export.record.record import MapView
from regnal.journal.markdown import at_line_start, escaped
from regnal.state.news import NOTABLE
from regnal.text.words import listed, shorten

T = TypeVar("T")
PREVIOUSLY_LINES = 4
_TOUCHES_PLAYER = 15  # added to a weight


def at_detail(blocks: list[Block], detail: str) -> list[Block]:
    """Returns the blocks at that detail.

    A block that is left out keeps its anchor if a paragraph that stays tells the same event.
    """
    if detail == "summary":
        anchors = [Block([], block.anchor) for block in blocks if block.starts_turn]
        return anchors + parse("\n".join(_summary(blocks)))
    if detail == "full":
        return [block for block in blocks if not block.report_only]
    kept = {id(block) for block in compress(blocks, told_in(blocks, detail))}
    result = []
    for block in blocks:
        if id(block) not in kept:
            is_told = block.starts_turn or id(block.told_by) in kept
            result.append(Block([], block.anchor if is_told else ""))
        elif block.report and detail == "report":
            result.append(Block(plain_block(block.report).tokens, block.anchor))
        else:
            result.append(block)
    return result


def told_in(blocks: list[Block], detail: str) -> list[bool]:
    """Returns whether a story or a report keeps each block. Empty headings are not kept."""
    kept = []
    told_under = 0  # headings with a lower level than this have something under them
    rule = None  # the place of a rule with words after it, until there are some before it
    for block in reversed(blocks):
        if level := block.level:
            kept.append(level < told_under)
            told_under, rule = min(told_under, level), None
        elif block.is_scene_break:
            rule = len(kept) if told_under == 7 else rule
            kept.append(False)
            told_under = min(told_under, 3)
        else:
            is_reported = detail == "report" and bool(block.report or block.report_only)
            kept.append(is_reported or not (block.is_mechanics or block.report_only))
            if kept[-1] and (block.is_mechanics or block.is_paragraph or block.tokens):
                if rule is not None:
                    kept[rule] = True
                told_under, rule = 7, None
    return kept[::-1]


def with_map_of(view: MapView, blocks: list[Block], session: int) -> list[Block]:
    """Adds the map for a report, and who holds each place."""
    picture = map_picture(view.hexmap, f"map-session-{session:03}", "")
    holdings = (
        f"{holder.name if holder else 'Unheld'}: {listed(place.name for place in places)}."
        for holder, places in view.holdings
    )
    added = [plain_block("The map", 2), picture, *map(plain_block, holdings)]
    for block in added:
        block.report_only = True
    end = len(blocks) - any(block.is_footnotes for block in blocks[-1:])
    return [*blocks[:end], *added, *blocks[end:]]


def highlights(incidents: list[Incident], blocks: list[Block]) -> list[str]:
    """Returns the few things that mattered most in a session, in order, or else how it opened."""
    fruitful = {each.cause for each in incidents if each.weight >= NOTABLE}
    worth_telling = [
        each
        for each in incidents
        if each.weight >= NOTABLE or (each.attempt and each.touches_player)
        if not (each.attempt and each in fruitful) and each.kind != "renamed"
    ]
    weights = [it.weight + (_TOUCHES_PLAYER if it.touches_player else 0) for it in worth_telling]
    lines = [each.sentence for each in weightiest(worth_telling, weights, PREVIOUSLY_LINES)]
    return lines or [shorten(each, 160) for each in _paragraphs(blocks)[:PREVIOUSLY_LINES]]


def weightiest(items: list[T], weights: list[int], count: int) -> list[T]:
    """Returns the `count` items of most weight, in their order. Of equals, the later are kept."""
    kept = sorted(range(len(items)), key=weights.__getitem__)[-count:]
    return [items[place] for place in sorted(kept)]


def previously(lines: list[str]) -> list[Block]:
    return [*parse("**Previously:**"), *bullets(lines)] if lines else []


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

"""The three levels of detail, and the "previously"."""

import re
from collections.abc import Iterator

from regnal.export.parsing import Block, parse
from regnal.export.post import ROLL, TURN, Post, action_title, is_action, is_reroll
from regnal.journal.markdown import at_line_start, escaped
from regnal.text.words import sentence, shorten

_TURNING_POINT = re.compile(r"New conflict, .*|.* is settled\.|Leaving the story: .*")
_FINAL_WORD = re.compile(r"(.*) has the final word\b.*")
PREVIOUSLY_LINES = 4


def at_detail(post: Post, detail: str) -> list[Block]:
    """A block that is left out keeps its anchor, so that links to it still arrive."""
    if detail == "full":
        return post.blocks
    if detail == "story":
        kept = story_only(post.blocks)
        return [
            b if keep else Block([], b.anchor) for b, keep in zip(post.blocks, kept, strict=True)
        ]
    anchors = [Block([], block.anchor) for block in post.blocks if block.anchor]
    return anchors + parse("\n".join(_summary(post.blocks)))


def story_only(blocks: list[Block]) -> list[bool]:
    """Whether each block is story, or a heading with story under it."""
    kept = []
    story_under = 0  # headings with a lower level than this have story under them
    for block in reversed(blocks):
        if block.level:
            kept.append(block.level < story_under)
            story_under = min(story_under, block.level)
        else:
            kept.append(bool(block.tokens) and not block.is_mechanics)
            story_under = 7 if kept[-1] else story_under
    return kept[::-1]


def previously(post: Post) -> list[Block]:
    bullets = [line for line in _summary(post.blocks) if line.startswith("- ")]
    return (
        parse("\n".join(["**Previously:**", "", *bullets[-PREVIOUSLY_LINES:]])) if bullets else []
    )


def opening_words(post: Post, length: int) -> str:
    return shorten(next(filter(str.strip, _paragraphs(post.blocks)), ""), length)


def _paragraphs(blocks: list[Block]) -> Iterator[str]:
    return (block.lines[0] for block in blocks if block.tokens[0].type == "paragraph_open")


def _summary(blocks: list[Block]) -> list[str]:
    lines: list[str] = []
    stakes = ""
    for index, block in enumerate(blocks):
        first = "".join(block.lines[:1])
        if block.level and TURN.match(first):
            lines.append(f"\n## {escaped(first)}\n")
        elif block.level and first.startswith("Showdown: "):
            stakes = first.removeprefix("Showdown: ").removesuffix(" (continued)")
        elif is_action(block) or is_reroll(block):
            title = f"- {at_line_start(escaped(action_title(block)))} "
            if is_reroll(block) and lines and lines[-1].startswith(title):
                lines.pop()
            lines += [f"{title}(**{roll[2]}**)" for roll in map(ROLL.match, block.lines) if roll][
                :1
            ]
        elif block.is_mechanics:
            first = first[1:].strip()
            if winner := _FINAL_WORD.fullmatch(first):
                lines.append(
                    _bullet(f"{sentence(stakes)} {winner[1]} has the final word.", blocks, index)
                )
            elif _TURNING_POINT.fullmatch(first):
                lines.append(_bullet(first, blocks, index if first.endswith("settled.") else None))
    if any(line.startswith("- ") for line in lines):
        return [
            line
            for line, following in zip(lines, [*lines[1:], ""], strict=True)
            if line.startswith("- ") or following.startswith("- ")
        ]
    told = list(filter(None, _paragraphs(blocks)))
    return [_bullet(shorten(paragraph, 160), blocks, None) for paragraph in told[:5]]


def _bullet(text: str, blocks: list[Block], told_after: int | None) -> str:
    if told_after is not None:
        text += " " + shorten(story_after(blocks, told_after), 200)
    return f"- {at_line_start(escaped(text.strip()))}"


def story_after(blocks: list[Block], index: int) -> str:
    """The paragraph that tells what came of a block, past any other rolls made meanwhile."""
    for block in blocks[index + 1 : index + 6]:
        if block.tokens[0].type == "paragraph_open":
            return block.lines[0]
        if block.level or is_action(block) or "End of turn" in "".join(block.lines[:1]):
            break
    return ""

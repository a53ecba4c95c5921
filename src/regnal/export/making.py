"""Blocks that an export adds to a page."""

from collections.abc import Iterable

from markdown_it.token import Token

from regnal.export.parsing import Block, plain_block
from regnal.text.hexmap import HexMap
from regnal.text.words import mid_sentence


def paragraph(text: str, strong: Iterable[str] = ()) -> Block:
    """Returns plain words, with the first mention of each of `strong`, in that order, in bold."""
    block, children = plain_block(""), []
    for name in strong:
        places = [(text.find(form), form) for form in (name, mid_sentence(name)) if form in text]
        if places:
            before, words, text = text.partition(min(places)[1])
            bold = (
                Token("strong_open", "strong", 1),
                _text(words),
                Token("strong_close", "strong", -1),
            )
            children += [_text(before), *bold]
    block.inlines[0].children = [*children, _text(text)]
    return block


def quotation(block: Block) -> Block:
    opening = Token("blockquote_open", "blockquote", 1, block=True)
    closing = Token("blockquote_close", "blockquote", -1, block=True)
    return Block([opening, *block.tokens, closing], block.anchor)


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def map_picture(hexmap: HexMap, name: str, caption: str) -> Block:
    block = plain_block("")
    image = Token("image", "img", 0, {"src": f"{name}.svg", "alt": ""}, children=[_text(caption)])
    image.meta["hexmap"] = hexmap
    block.inlines[0].children = [image]
    return block


def scene_break() -> Block:
    """Returns a rule that is dropped again if it would have nothing on one side."""
    return Block([Token("hr", "hr", 0, block=True, meta={"optional": True})])


def is_scene_break(block: Block) -> bool:
    return (
        not (block.is_paragraph or block.is_mechanics)
        and bool(block.tokens)
        and "optional" in block.tokens[0].meta
    )


def demoted(blocks: list[Block]) -> list[Block]:
    """Moves every heading a level down."""
    for token in (token for block in blocks for token in block.tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) + 1)}"
    return blocks

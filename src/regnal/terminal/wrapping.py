"""prompt_toolkit wraps at any character, so a word is padded onto the next row instead."""

import re
from bisect import bisect_right
from itertools import accumulate

from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.utils import explode_text_fragments

from regnal.text.words import columns


class WordWrap(Processor):
    def __init__(self, margin: int) -> None:
        self._margin = margin

    def apply_transformation(self, typed: TransformationInput) -> Transformation:
        room, text = typed.width - self._margin, "".join(each[1] for each in typed.fragments)
        if room < 1 or columns(text) < room:
            return Transformation(typed.fragments)
        pads, column = [0] * (len(text) + 1), 0
        for word in re.finditer(r"\S+|\s", text):
            width = columns(word[0])
            if column + width > room >= width:
                pads[word.start()], column = room - column, 0
            column = (column + width) % room
        shown = list(accumulate(pads[1:], lambda at, pad: at + 1 + pad, initial=pads[0]))
        letters = explode_text_fragments(typed.fragments)
        return Transformation(
            [(each[0], " " * pad + each[1]) for each, pad in zip(letters, pads, strict=False)],
            lambda at: shown[min(at, len(text))],
            lambda at: max(0, bisect_right(shown, at) - 1),
        )

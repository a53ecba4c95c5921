"""The prompt's windows. PromptSession's own layout takes three times as long to draw."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import AnyFormattedText
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    CompletionsMenu,
    ConditionalContainer,
    Dimension,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.utils import explode_text_fragments
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

from regnal.terminal.display import STYLES
from regnal.text.words import columns

MENU_LINES = 6
STYLE = Style.from_dict(
    {
        "completion-menu": "bg:default fg:default reverse",
        "completion-menu.completion.current": "bg:default fg:default noreverse bold",
        "completion-menu.meta.completion": "bg:default fg:default",
        "completion-menu.meta.completion.current": "bg:default fg:default noreverse",
    }
)

Text = Callable[[], AnyFormattedText]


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


def prompt_layout(
    buffer: Buffer, is_asking: Callable[[], bool], question: Text, status_bar: Text
) -> Layout:
    def height() -> Dimension:
        # Room for the menu is made only while it is open, so that the recap fits 24 lines.
        return Dimension(min=1 + MENU_LINES * (buffer.complete_state is not None))

    search = SearchToolbar(forward_search_prompt="Later: ", backward_search_prompt="Earlier: ")
    answer = Window(
        BufferControl(
            buffer, [WordWrap(len("› "))], search_buffer_control=search.control, preview_search=True
        ),
        height=height,
        wrap_lines=True,
        get_line_prefix=lambda line, wraps: [(STYLES["mark"], "  " if line or wraps else "› ")],
    )
    asked = Window(FormattedTextControl(question), dont_extend_height=True)
    menu = Float(
        CompletionsMenu(max_height=MENU_LINES, scroll_offset=1), xcursor=True, ycursor=True
    )
    windows: list[AnyContainer] = [
        ConditionalContainer(asked, Condition(is_asking)),
        FloatContainer(answer, [menu]),
        search,
        Window(FormattedTextControl(status_bar), height=2),
    ]
    return Layout(HSplit(windows), focused_element=answer)

"""The prompt's windows. PromptSession's own layout takes three times as long to draw."""

from collections.abc import Callable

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
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

from regnal.terminal.display import STYLES
from regnal.terminal.wrapping import WordWrap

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

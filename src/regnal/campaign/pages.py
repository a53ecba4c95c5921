"""What an entry does to its session's page."""

from collections.abc import Iterable

from msgspec.structs import replace

from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.journal import page
from regnal.journal.markdown import title_line
from regnal.systems.story.events import SessionTitled
from regnal.text.matching import closest


def new_title(entry: Entry[Event]) -> str:
    titles = (event.title for event in entry.events if isinstance(event, SessionTitled))
    return next(map(title_line, titles), "")


def written_afresh(entries: Iterable[Entry[Event]]) -> str:
    text = ""
    for entry in entries:
        text = changed(text, entry, None)
    return text


def noted(text: str, entry: Entry[Event], undone: Entry[Event] | None) -> Entry[Event]:
    """The entry, with what must be known of the page to undo it or to finish it after a kill."""
    return replace(
        entry,
        page_size=len(text.encode()),
        copies=len(page.places(text, (undone or entry).passage)),
        old_title=page.title_of(text) if new_title(entry) else "",
    )


def stands_unchanged(text: str, entry: Entry[Event]) -> bool:
    """Counting copies keeps an earlier twin from being taken for a passage that was edited."""
    if new_title(entry):
        return page.title_of(text) == new_title(entry)
    return not entry.passage or len(page.places(text, entry.passage)) > entry.copies


def dropped(text: str, entries: Iterable[Entry[Event]], *, at_end: bool) -> list[str]:
    """The latest run of passages that are gone from the page, as against reworded.

    An editor that was open during play drops such a run when it saves its older copy.
    """
    text, gone = text.replace("\r\n", "\n"), []
    for entry in reversed(list(entries)[1:]):
        if not entry.passage:
            continue
        if entry.passage not in text and not _reworded(entry.passage, text):
            gone.append(entry.passage)
        elif gone or at_end:
            break
    return gone[::-1]


def _reworded(passage: str, text: str) -> bool:
    paragraphs = [paragraph[:300] for paragraph in text.split("\n\n")]
    ending = passage.rpartition("\n\n")[2]
    return ending.rstrip(".") in text or bool(closest(ending[:300], paragraphs, 0.8))


def changed(text: str, entry: Entry[Event], undone: Entry[Event] | None) -> str:
    if undone is None:
        text = page.with_title(text, new_title(entry)) if new_title(entry) else text
        return page.with_passage(text, entry.passage)
    if not stands_unchanged(text, undone):
        return text
    if undone.old_title:
        return page.with_title(text, undone.old_title)
    return page.without_passage(text, undone.passage) if undone.passage else text


def finished(data: bytes, text: str, entry: Entry[Event], undone: Entry[Event] | None) -> bytes:
    """The page once an interrupted entry is complete. Doing this twice changes nothing."""
    if entry.passage and len(data) >= entry.page_size:
        whole = changed(data[: entry.page_size].decode(errors="replace"), entry, None).encode()
        if whole.startswith(data):
            return whole
    copies = len(page.places(text, (undone or entry).passage))
    already_done = copies < entry.copies if undone else copies > entry.copies
    return data if already_done else changed(text, entry, undone).encode()

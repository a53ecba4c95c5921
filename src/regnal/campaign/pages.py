"""What an entry does to its session's page."""

from collections.abc import Mapping

from msgspec.structs import replace

from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.journal import page
from regnal.journal.markdown import title_line
from regnal.systems.story.events import SessionTitled


def new_title(entry: Entry[Event]) -> str:
    titles = (event.title for event in entry.events if isinstance(event, SessionTitled))
    return next(map(title_line, titles), "")


def as_played(live: Mapping[int, Entry[Event]]) -> dict[int, str]:
    """Each entry's passage, with the titles and fixes that came after it."""
    passages: dict[int, str] = {}
    for number, entry in live.items():
        if new_title(entry):
            passages[1] = page.with_title(passages[1], new_title(entry))
        if mend := entry.mend:
            for earlier in reversed(passages):
                if mend.before in (text := passages[earlier]).split("\n"):
                    passages[earlier] = page.with_line(text, len(text), mend.before, mend.after)
                    break
        if entry.passage:
            passages[number] = entry.passage
    return passages


def written_afresh(live: Mapping[int, Entry[Event]]) -> str:
    return "\n".join(f"{passage}\n" for passage in as_played(live).values())


def noted(text: str, size: int, entry: Entry[Event], undone: Entry[Event] | None) -> Entry[Event]:
    """The entry, with what must be known of the page to undo it or to finish it after a kill."""
    return replace(
        entry,
        page_size=size,
        copies=len(page.places(text, (undone or entry).passage)),
        old_title=page.title_of(text) if new_title(entry) else "",
    )


def stands_unchanged(text: str, entry: Entry[Event]) -> bool:
    """Counting copies keeps an earlier twin from being taken for a passage that was edited."""
    if entry.mend:
        return entry.mend.after in text.splitlines()
    if new_title(entry):
        return page.title_of(text) == new_title(entry)
    return not entry.passage or len(page.places(text, entry.passage)) > entry.copies


def changed(text: str, entry: Entry[Event], undone: Entry[Event] | None) -> str:
    if mend := entry.mend:
        return page.with_line(text, mend.number, mend.before, mend.after)
    if undone is None:
        text = page.with_title(text, new_title(entry)) if new_title(entry) else text
        return page.with_passage(text, entry.passage)
    if not stands_unchanged(text, undone):
        return text
    if mend := undone.mend:
        return page.with_line(text, mend.number, mend.after, mend.before)
    if undone.old_title:
        return page.with_title(text, undone.old_title)
    return page.without_passage(text, undone.passage) if undone.passage else text


def finished(data: bytes, text: str, entry: Entry[Event], undone: Entry[Event] | None) -> bytes:
    """The page once an interrupted entry is complete. Doing this twice changes nothing."""
    if entry.passage and len(data) >= entry.page_size:
        whole = changed(data[: entry.page_size].decode(errors="replace"), entry, None).encode()
        if whole.startswith(data):
            return whole
    if mend := (undone or entry).mend:
        wanted = mend.before if undone else mend.after
        if text.splitlines()[mend.number : mend.number + 1] == [wanted]:
            return data
    copies = len(page.places(text, (undone or entry).passage))
    already_done = copies < entry.copies if undone else copies > entry.copies
    return data if already_done else changed(text, entry, undone).encode()

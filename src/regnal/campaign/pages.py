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


def only_appends(entry: Entry[Event]) -> bool:
    return not (entry.undoes or entry.mend or new_title(entry))


def changed(text: str, entry: Entry[Event]) -> str:
    if mend := entry.mend:
        return page.with_line(text, mend.number, mend.before, mend.after)
    text = page.with_title(text, new_title(entry)) if new_title(entry) else text
    return page.with_passage(text, entry.passage)


def undone(
    text: str, entry: Entry[Event], live: Mapping[int, Entry[Event]], name: str
) -> tuple[str, list[str]]:
    """The page without what the entry did to it, and what to tell the player of their edits."""
    stays = f"You have edited that line, so it stays in {name}."
    if mend := entry.mend:
        notices = [] if mend.after in text.splitlines() else [stays]
        return page.with_line(text, mend.number, mend.after, mend.before), notices
    notices = []
    if entry.old_title and page.title_of(text) == new_title(entry):
        text = page.with_title(text, entry.old_title)
    elif entry.old_title:
        notices.append(stays)
    if not entry.passage:
        return text, notices
    # Counting copies keeps an earlier twin from being taken for a passage that was edited.
    if len(page.places(text, entry.passage)) > entry.copies:
        return page.without_passage(text, entry.passage), notices
    from regnal.campaign.edited_undo import taken_back

    earlier = written_afresh({number: each for number, each in live.items() if each is not entry})
    result = taken_back(text, earlier, entry.passage)
    return result.text, notices + result.notices(name)


def finished(data: bytes, text: str, entry: Entry[Event]) -> bytes:
    """The page once an interrupted entry is complete. Doing this twice changes nothing."""
    if entry.passage and len(data) >= entry.page_size:
        whole = changed(data[: entry.page_size].decode(errors="replace"), entry).encode()
        if whole.startswith(data):
            return whole
    if entry.mend and _reads(text, entry.mend.number, entry.mend.after):
        return data
    is_done = len(page.places(text, entry.passage)) > entry.copies
    return data if is_done else changed(text, entry).encode()


def is_undone(data: bytes, text: str, undo: Entry[Event], entry: Entry[Event]) -> bool:
    """Whether an undo of `entry` had reached the page when it was interrupted."""
    if entry.mend:
        return _reads(text, entry.mend.number, entry.mend.before)
    if undo.copies > entry.copies:
        return len(page.places(text, entry.passage)) < undo.copies
    return bool(entry.passage) and len(data) != undo.page_size  # it had been edited


def _reads(text: str, number: int, line: str) -> bool:
    return text.splitlines()[number : number + 1] == [line]

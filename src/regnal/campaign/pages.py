"""Works out how an entry changes its session's page, and how to undo that."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from regnal.events import Entry, Event, SessionTitled
from regnal.journal import markdown, page
from regnal.storage.session_file import SessionFile
from regnal.text.passage import ID, Block, with_id


def passage_of(passages: Sequence[Sequence[Block]], session: SessionFile) -> str:
    """Returns the Markdown for the session's next entry, with each passage under its id."""
    return "\n\n".join(
        with_id(markdown.passage(blocks), session.number, f"{len(session.live)}.{place}")
        for place, blocks in enumerate(passages)
    )


def new_title(entry: Entry[Event]) -> str:
    titles = (event.title for event in entry.events if isinstance(event, SessionTitled))
    return next(map(markdown.title_line, titles), "")


def as_played(live: Mapping[int, Entry[Event]]) -> dict[int, str]:
    """Returns each entry's passage, with later titles and fixes applied."""
    passages: dict[int, str] = {}
    for number, entry in live.items():
        if new_title(entry):
            passages[1] = page.with_title(passages[1], new_title(entry))
        if (mend := entry.mend) and not mend.session:
            for earlier in reversed(passages):
                if mend.before in (text := passages[earlier]).split("\n"):
                    passages[earlier] = page.with_line(text, len(text), mend.before, mend.after)
                    break
        if entry.passage:
            passages[number] = entry.passage
    return passages


def written_afresh(live: Mapping[int, Entry[Event]]) -> str:
    return "\n".join(f"{passage}\n" for passage in as_played(live).values())


def page_changed_by(entry: Entry[Event], session: SessionFile) -> int:
    """Returns the number of the one page that the entry changes. A /fix may change an older one."""
    mend = (session.live[entry.undoes] if entry.undoes else entry).mend
    return (mend and mend.session) or session.number


def is_edited(session: SessionFile) -> bool:
    """Whether the session has a page that is not just as it was played."""
    played = written_afresh(session.live).encode()
    saved = session.page.read_bytes() if session.page.exists() else played
    return saved.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n") != played


def noted(text: str, size: int, entry: Entry[Event], undone: Entry[Event] | None) -> Entry[Event]:
    """Returns the entry with the facts about the page that undo and recovery will need."""
    passage = undone.passage if undone else ""
    ids, is_whole = ID.findall(passage), _without_last(text, passage) is not None
    return replace(
        entry,
        page_size=size,
        had_no_id=not (is_whole or (ids and all(id in text for id in ids))),
        old_title=page.title_of(text) if new_title(entry) else "",
    )


def only_appends(entry: Entry[Event]) -> bool:
    return not (entry.undoes or entry.mend or new_title(entry))


def changed(text: str, entry: Entry[Event]) -> str:
    if mend := entry.mend:
        return page.with_line(text, mend.number, mend.before, mend.after)
    text = page.with_title(text, new_title(entry)) if new_title(entry) else text
    return page.with_passage(text, entry.passage)


def after(text: str, session: SessionFile, entry: Entry[Event]) -> tuple[str, list[str]]:
    """Returns the page once the entry or undo is applied, and what to tell the player."""
    return undone(text, session, entry.undoes) if entry.undoes else (changed(text, entry), [])


def undone(text: str, session: SessionFile, number: int) -> tuple[str, list[str]]:
    """Returns the page without what a live entry did to it, and what to tell the player."""
    entry = session.live[number]
    name = session.folder.page(page_changed_by(entry, session)).name
    reverted, notices = text, []
    if mend := entry.mend:
        reverted = page.with_line(text, mend.number, mend.after, mend.before)
    elif entry.old_title and page.title_of(text) == new_title(entry):
        reverted = page.with_title(text, entry.old_title)
    if reverted == text and (entry.mend or entry.old_title not in ("", new_title(entry))):
        notices.append(f"You have edited that line, so it stays in {name}.")
    if (rest := _without_last(reverted, entry.passage)) is not None:
        return rest, notices
    from regnal.campaign.public_page import taken_back

    rest, edits = taken_back(reverted, session, number)
    return rest, notices + edits


def _without_last(text: str, passage: str) -> str | None:
    """Returns the page without the passage, or None unless it ends in just that passage."""
    ending = f"\n{passage}\n".replace("\n", page.newline_of(text)) if passage else ""
    rest = text.removesuffix(ending)
    return rest if not passage or (rest != text and rest.endswith("\n")) else None


def finished(data: bytes, text: str, entry: Entry[Event], saved: SessionFile) -> bytes:
    """Returns the page once an interrupted entry is complete. Doing this twice changes nothing."""
    original = saved.live[entry.undoes] if entry.undoes else entry
    if mend := original.mend:
        line = mend.before if entry.undoes else mend.after
        if text.splitlines()[mend.number : mend.number + 1] == [line]:
            return data
    has_passage = any(id in text for id in ID.findall(original.passage))
    if entry.undoes:
        is_done = original.passage and not has_passage and len(data) != entry.page_size
        return data if is_done else undone(text, saved, entry.undoes)[0].encode()
    if entry.passage and len(data) >= entry.page_size:
        whole = changed(data[: entry.page_size].decode(errors="replace"), entry).encode()
        if whole.startswith(data):
            return whole
        has_passage |= data.startswith(whole)  # it has no id, and the player has written since
    return data if has_passage else changed(text, entry).encode()

"""What an editor or a sync tool has done to a session's two files."""

from contextlib import suppress
from itertools import takewhile

from regnal.campaign.linked_page import LinkedPage, Passage
from regnal.campaign.pages import as_played, written_afresh
from regnal.storage.folder import OBSIDIAN_SYNC
from regnal.storage.session_file import Damage, SessionFile
from regnal.text.passage_ids import ID, is_of_session, split_at_ids
from regnal.text.words import counted


def dropped(page: LinkedPage, *, at_end: bool = False) -> list[Passage]:
    """Returns the latest run of passages that the page has lost.

    An editor that was open during play drops such a run when it saves its older copy.
    """
    lost, run = set(page.lost()), list[Passage]()
    for passage in reversed([each for each in page.live if each.paragraphs and each.entry > 1]):
        if passage in lost:
            run.insert(0, passage)
        elif run or at_end:
            break
    return run


def to_restore(text: str, session: SessionFile) -> list[str]:
    """Returns the Markdown of what was last dropped, with the front matter if the page is empty."""
    played, page = as_played(session.live), LinkedPage(text, session)
    texts = [dict(split_at_ids(played[each.entry]))[each.id] for each in dropped(page)]
    return texts if text.strip() else [played[1], *texts]


def dropped_notice(text: str, session: SessionFile) -> list[str]:
    if text == written_afresh(session.live):  # as at most launches
        return []
    if not (gone := dropped(LinkedPage(text, session), at_end=True)):
        return []
    return [
        f"{session.page.name} has lost {counted(len(gone), 'passage')} from its end. "
        "If you did not mean to cut that, /restore puts it back."
    ]


def older_data_notice(text: str, session: SessionFile) -> list[str]:
    """Returns a notice if the data file has less play than the page, or than it once had."""
    began, entries, _ = session.folder.reached() or (0, 0, 0)
    has_shrunk = began == session.entries[0].at.timestamp() and entries > len(session.entries)
    if not (has_shrunk or _unknown_ending(text, session)):
        return []
    return [
        f"{session.path} is older than {session.page.name}, so the game has gone back to an "
        "earlier point. Quit and put back the newer data file, or play on from here; the page "
        f"keeps its words. {OBSIDIAN_SYNC}."
    ]


def refuse_if_mixed(text: str, session: SessionFile) -> None:
    """Raises Damage if the page and the data each end in play that the other does not have."""
    if not (unknown := _unknown_ending(text, session)):
        return
    page = LinkedPage(text, session)
    last = [each for each in page.live if each.paragraphs and each.entry > 1][-1:]
    if not any(each.id not in page.ids and page.edited_in(each) for each in last):
        return  # the page is only ahead of the data
    path, data = session.page, session.path.name
    examples = (f", such as {each.opening}" for each in page.paragraphs if each.id in unknown)
    partner = f"the {data} of the copy that it came from (see your sync tool's history)"
    raise Damage(
        path,
        f"holds play that {data} does not{next(examples, '')}, so two games are mixed. "
        f"{path.name} belongs with {_conflict_copy(session, unknown[0]) or partner}",
        "put that file in its place. To keep this data's game instead, delete the line "
        f"<!-- r:{unknown[0]} --> and every such line after it, "
        "and their passages become your own story",
    )


def _unknown_ending(text: str, session: SessionFile) -> list[str]:
    """Returns the page's ids, after the last live one, that some other data file gave out."""
    live = session.live_ids()
    ending = [*takewhile(lambda id: id not in live, reversed(ID.findall(text)))][::-1]
    saved = "".join(each.passage for each in session.entries)
    known = set(ID.findall(saved + session.folder.undone_passages(session.number)))
    return [id for id in ending if id not in known and is_of_session(id, session.number)]


def _conflict_copy(session: SessionFile, id: str) -> str:
    """Returns the name of a sync tool's copy of the data file that gave out the id, if any did."""
    for path in session.folder.strays():
        with suppress(OSError):
            if path.suffix == ".json" and id.encode() in path.read_bytes():
                return path.name
    return ""

"""Matches a page's paragraphs to its session's saved passages, and finds what is missing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from regnal.campaign.pages import as_played, written_afresh
from regnal.journal.paragraphs import Paragraph, paired, paragraphs
from regnal.storage.folder import OBSIDIAN_SYNC
from regnal.storage.session_file import Damage, SessionFile
from regnal.text.passage import ID, is_of_session, split_at_ids
from regnal.text.words import counted


class Passage(Struct, eq=False):
    """The words that one event wrote, as they were saved. Before format 4, those of one line."""

    id: str  # empty before format 4, and for the opening of a page
    entry: int
    paragraphs: list[Paragraph]


class LinkedPage:
    """A page's paragraphs, each paired with the saved one that it stands for.

    If `text` has had its notes removed, pass a `shown` that removes them from saved passages too.
    """

    def __init__(self, text: str, session: SessionFile, shown: Callable[[str], str] = str) -> None:
        self.text, self.session, self._shown = text, session, shown
        self.paragraphs = paragraphs(text)
        self.ids: list[str] = ID.findall(text)
        # An entry with no events only puts earlier passages back.
        entries = ((number, each) for number, each in session.live.items() if each.events)
        self.by_entry = {number: [*self._passages(it.passage, number)] for number, it in entries}
        self.live = [passage for passages in self.by_entry.values() for passage in passages]
        self.on_page: dict[Paragraph, Paragraph] = {}  # for each saved one that is still there
        self.saved: dict[Paragraph, Paragraph] = {}  # the same pairs, the other way round
        self.owners: dict[Paragraph, Passage] = {}  # the player's additions have one too
        self._link()

    def _passages(self, saved: str, entry: int) -> Iterator[Passage]:
        for id, text in split_at_ids(saved):
            yield Passage(id, entry, paragraphs(self._shown(text)))

    @cached_property
    def undone(self) -> list[Passage]:
        """The passages undone in this session, and undone ones moved here from another."""
        session, folder = self.session, self.session.folder
        found = self._undone_in(session.number, session)
        if moved := [id for id in self.ids if not is_of_session(id, session.number)]:
            last = folder.last_session()
            for number in range(1, last + 2):
                if any(is_of_session(id, number) for id in moved):
                    other = SessionFile.open(folder, number) if number <= last else None
                    found += (each for each in self._undone_in(number, other) if each.id in moved)
        return found

    def _undone_in(self, number: int, session: SessionFile | None) -> list[Passage]:
        """Returns a session's undone passages, and those of any removed session of its number."""
        found = list(self._passages(self.session.folder.undone_passages(number), 0))
        if not session:
            return found
        for place, entry in enumerate(session.entries, 1):
            if entry.events and place not in session.live:
                found += self._passages(entry.passage, place)
        live = session.live_ids()
        return [each for each in found if each.id not in live]

    def _link(self) -> None:
        """Pairs paragraphs under the same id. A passage without its id joins the one above."""
        present, group, groups = set(self.ids), "", {}
        for passage in self.live:
            group = passage.id if passage.id in present else group
            groups[passage] = group
        by_id = {each.id: each for each in (*self.undone, *self.live) if each.id}
        saved = [(passage, each) for passage in self.live for each in passage.paragraphs]
        undone = {it.content for each in self.undone for it in each.paragraphs}
        undone -= {each.content for _, each in saved}
        group, page_groups = "", []
        for each in self.paragraphs:
            if each.id in by_id or is_of_session(each.id, self.session.number):
                group = each.id
            # On an old page, what was undone must not pass for a rewording of what came next.
            page_groups.append("undone" if not group and each.content in undone else group)
        pairs = paired(
            [(groups[passage], each.key) for passage, each in saved],
            [(group, each.key) for group, each in zip(page_groups, self.paragraphs, strict=True)],
        )
        for old, new in pairs.items():
            (passage, was), now = saved[old], self.paragraphs[new]
            self.on_page[was], self.saved[now], self.owners[now] = now, was, passage
        above: dict[str, Passage] = dict(by_id)  # by group: its passage that was last met
        for group, each in zip(page_groups, self.paragraphs, strict=True):
            if each not in self.saved and group in above:
                self.owners[each] = above[group]
            elif each in self.saved and groups[self.owners[each]] == group:
                above[group] = self.owners[each]

    def is_as_saved(self, paragraph: Paragraph) -> bool:
        """Whether a paragraph of the page is one that live play wrote, unchanged."""
        return paragraph in self.saved and self.saved[paragraph].content == paragraph.content

    def edited_in(self, passage: Passage) -> list[Paragraph]:
        """Returns those of a live passage's paragraphs that have been reworded or cut."""
        return [it for it in passage.paragraphs if not self.is_as_saved(self.on_page.get(it, it))]

    @cached_property
    def changed(self) -> list[Paragraph]:
        """The paragraphs of the page that were reworded or added, or are not of live play."""
        return [each for each in self.paragraphs if not self.is_as_saved(each)]

    def additions(self, passage: Passage) -> list[Paragraph]:
        """Returns the paragraphs under a passage's id that stand for none of its own."""
        added = (each for each in self.changed if each not in self.saved)
        return [each for each in added if self.owners.get(each) is passage]

    def lost(self) -> list[Passage]:
        """Returns the live passages of which the page has nothing, not even the id."""

        def is_kept(saved: Paragraph) -> bool:
            words = saved.text.rstrip(".")  # it may have been hidden, or joined to another
            return saved in self.on_page or any(words in each.text for each in self.changed)

        present = set(self.ids)
        absent = (each for each in self.live if each.paragraphs and each.id not in present)
        return [each for each in absent if not any(map(is_kept, each.paragraphs))]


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

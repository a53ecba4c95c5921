"""How a page differs from what was played: passages dropped, and play that the data lacks."""

from collections.abc import Sequence
from pathlib import Path

from regnal.campaign.pages import as_played
from regnal.storage.folder import Folder
from regnal.storage.session_file import SessionFile
from regnal.text.matching import closest
from regnal.text.passage import MECHANICS_MARK
from regnal.text.words import counted

_COMPARED = 300  # characters of a paragraph


class Differences:
    def __init__(self, text: str, session: SessionFile) -> None:
        self._session = session
        # What /restore appended is a second copy of passages that are listed already.
        played = as_played(session.live)
        self._passages = [played[n] for n in played if session.live[n].events]
        ours = [(n, part) for n, each in enumerate(self._passages) for part in each.split("\n\n")]
        theirs = [part.strip("\n") for part in text.replace("\r\n", "\n").split("\n\n")]
        missing: dict[int, str] = {}  # each passage's last paragraph, if that is not found
        self._added: list[str] = []
        self._tail: list[str] = []
        for change, start, end, their_start, their_end in _changes(
            [part.strip("\n") for _, part in ours], theirs
        ):
            self._tail = [] if change == "equal" else theirs[their_start:their_end]
            self._added += self._tail
            missing |= {n: "" if change == "equal" else part for n, part in ours[start:end]}
        self._gone = [n for n, part in missing.items() if part and not self._reworded(part)]
        self._is_blank = not text.strip("\ufeff \r\n")

    def _reworded(self, paragraph: str) -> bool:
        """Whether the player has added a paragraph like this one. Each counts only once."""
        added = {each[:_COMPARED]: each for each in self._added}
        found = next((each for each in self._added if paragraph.rstrip(".") in each), None)
        if close := None if found else closest(paragraph[:_COMPARED], added, 0.8):
            found = added[close]
            self._added.remove(found)
        if found in self._tail:
            self._tail.remove(found)
        return found is not None

    def dropped(self, *, at_end: bool = False) -> list[str]:
        """The latest run of passages that are gone from the page, as against reworded.

        An editor that was open during play drops such a run when it saves its older copy.
        """
        gone = [n for n in self._gone if n or self._is_blank]  # front matter cannot be appended
        if at_end and gone[-1:] != [len(self._passages) - 1]:
            return []
        run = [n for back, n in enumerate(reversed(gone)) if n == gone[-1] - back]
        return [self._passages[n] for n in reversed(run)]

    def unplayed(self) -> bool:
        """Whether the page ends in rolls of which the data knows nothing."""
        rolls = [each for each in self._tail if each.startswith(f"> {MECHANICS_MARK}")]
        if not rolls:
            return False
        entries = self._session.entries
        undone = [e.passage for n, e in enumerate(entries, 1) if n not in self._session.live]
        known = {part[:_COMPARED] for each in undone for part in each.split("\n\n")}
        others = {each[:_COMPARED] for each in rolls} - known
        return any(not closest(each, known, 0.8) for each in others)


def _changes(ours: list[str], theirs: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    if ours == theirs:  # as at most launches, which are spared the import
        return []
    from difflib import SequenceMatcher

    return SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()


def dropped_notice(path: Path, differences: Differences) -> list[str]:
    gone = differences.dropped(at_end=True)
    notice = (
        f"{path.name} has lost {counted(len(gone), 'passage')} from its end. "
        "If you did not mean to cut that, /restore puts it back."
    )
    return [notice] if gone else []


def progress_mark(session: SessionFile) -> str:
    return f"{session.entries[0].at.timestamp()} {len(session.entries)}"


def rollback_notice(folder: Folder, session: SessionFile, differences: Differences) -> list[str]:
    """A notice if the data file is older than the page.

    Story on the page proves nothing, so the length last reached is kept beside the data.
    """
    mark = folder.reached.read_text(errors="replace") if folder.reached.is_file() else ""
    began, _, entries = mark.partition(" ")
    same_session = progress_mark(session).startswith(f"{began} ")
    is_shorter = same_session and entries.isdecimal() and int(entries) > len(session.entries)
    notice = (
        f"{session.path} is older than {folder.page(session.number).name}, so the game has gone "
        "back to an earlier point. Quit and put back the newer data file, or play on from here; "
        "the page keeps its words."
    )
    return [notice] if is_shorter or differences.unplayed() else []

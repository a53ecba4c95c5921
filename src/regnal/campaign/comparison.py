"""What a page holds that live play did not write: undone passages, and another copy's play."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from regnal.campaign.pages import as_played
from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.journal.pairing import WORD, likeness, paired, phrases
from regnal.journal.paragraphs import MECHANICS, NOTE, STORY, Paragraph, paragraphs
from regnal.storage.folder import Folder
from regnal.storage.session_file import Damage, SessionFile
from regnal.text.words import counted

# A card, or a number that counts nothing: `Rolled 5:` and `(likely, 42)`, but not `3 guards`.
_RESULT = re.compile(r"\w+[♠♥♦♣]|(?<=\*\*)−?\d+(?=\*\*)|(?<!\w)\d+(?=[:)]| [+−=])")
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_UNLIKE = 0.4  # the likeness below which two paragraphs tell of different things


class Comparison:
    """A page beside its session's data. With `shown`, played passages are seen as it is."""

    def __init__(self, text: str, session: SessionFile, shown: Callable[[str], str] = str) -> None:
        self.page = paragraphs(text)
        self._session, self._shown = session, shown
        played = [
            (paragraph, session.live[number])
            for number, passage in as_played(session.live).items()
            for paragraph in paragraphs(shown(passage))
        ]
        self._played = [paragraph for paragraph, _ in played]
        self._keys = {paragraph.key for paragraph in self._played}
        pairs = paired([each.key for each in self._played], [each.key for each in self.page])
        self._partners = {new: old for old, new in pairs.items()}
        self._rolled = {old for old, (_, entry) in enumerate(played) if _has_roll(entry)}
        self.changed = [new for new, each in enumerate(self.page) if each.key not in self._keys]
        self._on_page = {each.key for each in self.page}
        self._edited = [each for each in self._played if each.key not in self._on_page]  # or cut
        self.undone = self._undone() if self.changed else set()

    def _undone(self) -> set[int]:
        """The paragraphs that an undo took back, by index.

        Reworded story may be the player's own, and a second copy of a live paragraph may be meant,
        so those count only beside other undone paragraphs.
        """
        taken_back = {
            each.key: (each, each.kind == STORY and each.words <= set(WORD.findall(entry.line)))
            for number, entry in enumerate(self._session.entries, 1)
            if number not in self._session.live
            for each in paragraphs(self._shown(entry.passage))
        }
        certain = {new for new in self.changed if self.page[new].key in taken_back}
        unpaired = (new for new in range(len(self.page)) if new not in self._partners)
        likely = {new for new in unpaired if self.page[new].key in taken_back}
        known = self._on_page | self._keys
        gone = [pair for key, pair in taken_back.items() if key not in known]
        for new in set(self.changed) - certain:
            for undone, is_typed in gone:
                if self._is_rewording(new, undone):
                    (likely if is_typed else certain).add(new)
        for step in (1, -1):
            for new in sorted(likely)[::step]:
                if new - step in certain:
                    certain.add(new)
        return certain

    def _is_rewording(self, new: int, undone: Paragraph) -> bool:
        """Goes by the words that tell `undone` from the live paragraph that `new` may be."""
        if self.page[new].kind != undone.kind:
            return False
        words, theirs = self.page[new].words, undone.words
        if 2 * len(words & theirs) <= min(len(words), len(theirs)):
            return False
        rivals = (each.words for each in self._edited if each.kind == undone.kind)
        live = max(rivals, key=lambda each: likeness(words, each), default=set[str]())
        shared = len(words & (theirs - live))
        is_nearer = shared > max(len(theirs - live) / 2, len(words & (live - theirs)))
        return is_nearer and (undone.kind == MECHANICS or likeness(words, theirs) >= 0.5)

    def other_rolls(self) -> list[tuple[Paragraph, Paragraph]]:
        """The paragraphs whose die or card is not the one saved, each with what was played."""
        results = {new: _RESULT.findall(self.page[new].text) for new in self._changed_mechanics()}
        pairs = []
        for new, theirs in results.items():
            if theirs and (old := self._partners.get(new)) is not None and old in self._rolled:
                ours = _RESULT.findall(self._played[old].text)
                if ours and theirs[-1] != ours[-1]:
                    pairs.append((self.page[new], self._played[old]))
        if not pairs:
            return []
        # After many cuts and rewordings, a paragraph may have been paired with its neighbour.
        saved = Counter(tuple(_RESULT.findall(each.text)) for each in self._edited)
        are_all_saved = Counter(tuple(each) for each in results.values() if each) <= saved
        return [pair for pair in pairs if not (are_all_saved and self._has_other_source(*pair))]

    def _has_other_source(self, theirs: Paragraph, ours: Paragraph) -> bool:
        least = likeness(theirs.words, ours.words) * 0.75
        return any(
            _RESULT.findall(each.text) == _RESULT.findall(theirs.text)
            and likeness(theirs.words, each.words) >= least
            for each in self._edited
        )

    def _changed_mechanics(self) -> list[int]:
        changed = (new for new in self.changed if new not in self.undone)
        return [new for new in changed if self.page[new].kind == MECHANICS]

    def foreign(self) -> Paragraph | None:
        """A paragraph which shows that the page is of another copy, played apart from this one.

        The player may reword anything, so other words alone show nothing, nor does one other die.
        """
        rolls = self.other_rolls()
        for theirs, ours in rolls:
            ending = self._played[
                max(n for n, each in enumerate(self._played) if each is ours) + 1 :
            ]
            later = [each for each in ending if each.kind == MECHANICS]
            rest_differs = 2 * sum(each in self._edited for each in later) > len(later)
            if len(rolls) > 1 or _subject(theirs) != _subject(ours) or rest_differs:
                return theirs
        return self._other_ending([theirs for theirs, _ in rolls])

    def _other_ending(self, rolls: list[Paragraph]) -> Paragraph | None:
        """Where the page and the data end in different play, the page's first paragraph of it."""
        last_new, last_old = max(
            (
                (new, old)
                for new, old in self._partners.items()
                if self.page[new].key in self._keys and _names(self.page[new])
            ),
            default=(-1, -1),
        )
        found = set(self._partners.values())
        ending = enumerate(self._played[last_old + 1 :], last_old + 1)
        lacking = [each for old, each in ending if old not in found and each.kind != NOTE]
        moved = {phrase for each in lacking for phrase in phrases(each.key)}
        changed = [new for new in self._changed_mechanics() if new > last_new]
        unknown, unlike = [], []
        for new in changed:
            theirs = self.page[new]
            if new not in self._partners:
                unknown += [theirs] if _names(theirs) and not moved & phrases(theirs.key) else []
            elif theirs in rolls or _are_unlike(theirs, self._played[self._partners[new]]):
                unlike.append(theirs)
        signs = unknown + unlike
        is_other = (unknown and (lacking or unlike)) or len(unlike) > 1
        # Among many rewordings, as in a translation, a few are always past recognising.
        is_most = len(signs) * 3 >= len(changed)
        return min(signs, key=lambda each: each.start) if is_other and is_most else None

    def remarks(self, page: str) -> Iterator[str]:
        """Where an export will not say what the page does."""
        if self.undone:
            count, first = counted(len(self.undone), "paragraph"), self.page[min(self.undone)]
            yield (
                f"{page} has {count} that /undo took back, from {first.opening}; "
                "no export shows what is undone."
            )
        for theirs, _ in self.other_rolls():
            yield (
                f"{page} has another roll for {theirs.opening} than was played; "
                "reports go by the one played."
            )

    def with_words(self, text: str) -> list[int]:
        """The paragraphs into which the player's edits have put all the words of `text`."""
        words = set(WORD.findall(text))
        holding = (new for new in self.changed if len(words) > 1 and words <= self.page[new].words)
        return [new for new in holding if not words <= self._played_words(new)]

    def _played_words(self, new: int) -> set[str]:
        return self._played[self._partners[new]].words if new in self._partners else set()

    def played_by(self, other: SessionFile) -> Paragraph | None:
        """A paragraph that only `other` wrote, if that data and this were played apart."""
        ours, theirs = self._session.entries, other.entries
        if ours[: len(theirs)] == theirs[: len(ours)]:
            return None
        passages = map(self._shown, as_played(other.live).values())
        keys = {each.key for passage in passages for each in paragraphs(passage)}
        changed = (self.page[new] for new in self.changed if new not in self.undone)
        if not self._edited:  # the player has only copied some of the other's story over
            return None
        return next((each for each in changed if each.key in keys), None)


def refuse_if_mixed(folder: Folder, session: SessionFile, comparison: Comparison) -> None:
    """Raises Damage if the page comes from another copy of the campaign than its data file."""
    if not comparison.changed:
        return
    path, data = folder.page(session.number), session.path.name
    sign = comparison.foreign()
    partner = f"the {data} of the copy that it came from (see your sync tool's history)"
    for other_path, other in _conflict_copies(folder, session.number):
        if theirs := comparison.played_by(other):
            sign, partner = theirs, other_path
    if sign:
        raise Damage(
            path,
            f"holds play that {data} does not, such as {sign.opening}, so two games "
            f"are mixed. {path.name} belongs with {partner}",
            "put that file in its place. To keep this data's game instead, move the page away "
            f"and take the one that `regnal rebuild {folder.path.name} --out DIR` writes. "
            "If you wrote that paragraph yourself, take the ◆ off it",
        )


def _conflict_copies(folder: Folder, number: int) -> Iterator[tuple[str, SessionFile]]:
    for path in folder.strays():
        if path.suffix == ".json" and path.name.startswith(folder.data_file(number).stem):
            with suppress(Damage, OSError):
                yield path.name, SessionFile.decode(folder, number, path.read_bytes())


def _has_roll(entry: Entry[Event]) -> bool:
    return any(type(event).decided_by is not Event.decided_by for event in entry.events)


def _subject(paragraph: Paragraph) -> list[str]:
    """The words that say what was rolled for."""
    return WORD.findall(_RESULT.split(paragraph.text.partition("\n")[0])[0])


def _names(paragraph: Paragraph) -> set[str]:
    return set(WORD.findall(" ".join(_BOLD.findall(paragraph.text))))


def _are_unlike(theirs: Paragraph, ours: Paragraph) -> bool:
    """A translation keeps the names or the numbers, and a rewording most of the words."""
    if not _names(theirs):  # so Regnal did not write it
        return False
    results = _RESULT.findall(ours.text)
    is_kept = _names(theirs) & _names(ours) or (results and results == _RESULT.findall(theirs.text))
    return not is_kept and likeness(theirs.words, ours.words) < _UNLIKE

"""Gives each person and faction a few words where a chapter first names them."""

import re
from collections.abc import Iterable, Iterator

from regnal.export.chapter.context import Phrases, Standing
from regnal.export.chapter.follower import Follower
from regnal.export.published.blocks import Block, quiet
from regnal.export.record import labels
from regnal.export.record.subjects import short_names
from regnal.state.model import RELATIONS
from regnal.state.roster import CHARACTER, FACTION, SUBJECTS
from regnal.text.words import capital, mid_sentence, sentence, shorten

_LONGEST_NOTE = 70


class Names:
    """Finds the people, factions and places in a text, by any name that they have had."""

    def __init__(self, follower: Follower, words: str) -> None:
        """`words` is the page's story. A word that it has in lower case is nobody's short name."""
        subjects = follower.subjects.all()
        common = set(re.findall(r"\w+", words))
        short = {it: who for it, who in short_names(subjects).items() if it.lower() not in common}
        earlier = {name: each for each in subjects for name in each.names}
        named = earlier | {each.name: each for each in subjects}
        self._whole = named | {mid_sentence(name): each for name, each in named.items()}
        self._meant = {it: who for it, who in (short | self._whole).items() if who.kind in SUBJECTS}

    def find(self, text: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Yields the id of each one that the text names, with the place where it does."""
        return (
            (self._meant[each[0]].id, each) for each in _any_of(self._meant, text).finditer(text)
        )

    def with_latest(self, text: str) -> str:
        """Returns the text with each earlier name replaced by the latest."""

        def latest(found: re.Match[str]) -> str:
            name = self._whole[found[0]].name
            if found[0] in (name, mid_sentence(name)):
                return found[0]
            is_first = re.search(r"(^|[.!?] |“)$", text[: found.start()])
            return capital(name) if is_first else mid_sentence(name)

        return _any_of(self._whole, text).sub(latest, text)


def _any_of(names: Iterable[str], text: str) -> re.Pattern[str]:
    held = sorted((name for name in names if name in text), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, held)) or '(?!)'})(?!\w)")


class Introductions:
    """Introduces each person and faction once, as it is given a chapter's blocks in order.

    `known` has those that the opening has introduced already.
    """

    def __init__(
        self, phrases: Phrases, follower: Follower, names: Names, known: Iterable[int]
    ) -> None:
        self._phrases, self._follower, self._names = phrases, follower, names
        self._met, self._name = set(known), follower.end.names

    def within(self, block: Block) -> None:
        """Adds the words in brackets to a block of Regnal's, and updates its names."""
        for token in (each for line in block.inlines for each in line.children or []):
            text, pieces, done = self._names.with_latest(token.content), [], 0
            for id, found in self._names.find(text):
                is_quoted = text.count("“", 0, found.start()) > text.count("”", 0, found.start())
                is_possessive = text[found.end() :].startswith(("'", "’"))
                if id in self._met or is_quoted or is_possessive:
                    continue
                self._met.add(id)
                end, parts = self._bracket(id, text, found.end())
                if parts and found.start() >= done:
                    pieces += [text[done:end], f" ({'; '.join(parts)})"]
                    done = end
            token.content = "".join([*pieces, text[done:]])

    def _bracket(self, id: int, text: str, end: int) -> tuple[int, list[str]]:
        """Returns where a name's bracket goes, and its parts that the sentence does not say."""
        now, parts = self._at_first(id), self._about(id)
        if not (side := mid_sentence(self._name.get(now.other(id, labels.FACTION), ""))):
            return end, parts[: 1 if id in now.factions else 2]
        # News gives a person's faction itself, as in "Esen, heir of House Varn".
        if said := re.match(rf"(, [^,.]+)? of {re.escape(side)}(?!\w)", text[end:]):
            return end + said.end(), [each for each in parts if not each.endswith(side)][:1]
        if side in text[end:].partition(". ")[0]:
            parts = [each.removesuffix(f"of {side}").strip() for each in parts]
        return end, list(filter(None, parts))[:2]

    def after(self, text: list[str]) -> list[Block]:
        """Returns a line on those whom the text is the first to name, if there are any."""
        named = dict.fromkeys(id for line in text for id, _ in self._names.find(line))
        new = {id: self._about(id) for id in named if id not in self._met}
        self._met.update(named)
        lines = [sentence(f"{self._name[id]}: {'; '.join(it)}") for id, it in new.items() if it]
        return [quiet(self._names.with_latest(" ".join(lines)))] if lines else []

    def _at_first(self, id: int) -> Standing:
        """Returns how things stood when it came into the chapter, so as to give nothing away."""
        return self._follower.start if id in self._follower.start.ties else self._follower.end

    def _about(self, id: int) -> list[str]:
        """Returns what a reader should know of it, the most telling first."""
        subject = self._follower.subjects.get(id)
        if subject and subject.kind == CHARACTER:
            return list(filter(None, self._about_person(id)))
        return list(self._about_faction(id)) if subject and subject.kind == FACTION else []

    def _about_person(self, id: int) -> Iterator[str]:
        now, say, name = self._at_first(id), self._phrases.clause, self._name
        note, hero = now.text(id, labels.NOTE).rstrip("."), self._follower.end.hero
        bonds = [
            it for it in now.ties.get(id, ()) if it.label == labels.BOND and it.text not in note
        ]
        ties = {it.other: say("about_tie", other=name[it.other], what=it.text) for it in bonds}
        yield ties.pop(hero, "")
        yield shorten(note.partition(". ")[0], _LONGEST_NOTE)
        side, office = now.other(id, labels.FACTION), now.text(id, labels.OFFICE)
        if side and mid_sentence(name[side]) not in note:
            yield say("about_office" if office else "about_member", office=office, side=name[side])
        yield next((words for other, words in ties.items() if other in self._met), "")
        if now is self._follower.start:
            captor = now.other(id, labels.CAPTIVE)
            yield say("about_captive", side=name[captor]) if captor else now.text(id, labels.FATE)

    def _about_faction(self, id: int) -> Iterator[str]:
        now, say, hero = self._at_first(id), self._phrases.clause, self._follower.end.hero
        if (leader := now.other(id, labels.LEADER)) and leader not in self._met:
            yield say("about_leader", leader=self._name[leader])
        goal, still = (it.text(id, labels.GOAL).rstrip(".") for it in (now, self._follower.end))
        if goal and goal == still:  # or else the news tells of it
            wish = self._phrases.infinitive(goal)
            yield say("about_goal" if wish else "about_goal_quoted", goal=wish or goal)
        for tie in now.ties.get(id, ()):
            if tie.other == hero and tie.label in RELATIONS:
                yield say("about_relation", relation=tie.label, hero=self._name[hero])

"""Writes the opening and closing of a hero's chapter, and chooses the news that is near them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from regnal.export.chapter.context import Phrases, Standing
from regnal.export.chapter.follower import Follower
from regnal.export.chapter.sentences import ALWAYS, PERSONAL, Sentence, is_grave
from regnal.export.published.blocks import Block, bullets, paragraph
from regnal.export.record import labels
from regnal.state.model import RELATIONS
from regnal.state.news import NOTABLE, STAR
from regnal.text.words import sentence

MOST_NEWS = 5  # subjects, such as a place or a person, unless more of them must be told
MOST_OPEN = 4
FAR, NEAR, CLOSE = 0, 1, 2
# The ranks of news, from the least worth telling. Grave news is a conquest, a fate or a goal.
_LEFT_OUT, _NEAR_NEWS, _FAR_GRAVE, _NEAR_GRAVE, _CLOSE_NEWS, _MUST_TELL = range(6)


class HeroStory:
    """A hero's part in a chapter. `mentions` has each id that the story names, with that name."""

    def __init__(
        self, phrases: Phrases, follower: Follower, mentions: list[tuple[int, str]]
    ) -> None:
        self._phrases, self._say, self._follower = phrases, phrases.say, follower
        self._start, self._end = start, end = follower.start, follower.end
        self.hero, self._name = end.hero, end.names
        named, whole = {id for id, _ in mentions}, self._name[self.hero]
        forms = Counter(name for id, name in mentions if id == self.hero and name in whole)
        self._called = max(forms, key=forms.__getitem__, default=whole)
        self.place = end.other(self.hero, labels.AT)
        places = {start.other(self.hero, labels.AT), *follower.visited, self.place} - {0}
        ties = [tie for id in (self.hero, *places) for tie in end.ties.get(id, ())]
        people = (id for id in named if end.text(id, labels.NOTE) or end.other(id, labels.FACTION))
        self.places = places | {tie.other for tie in ties if tie.label == labels.NEIGHBOUR}
        self._close = {self.hero, *places, *people, *end.people_tied_to(self.hero)}
        self._close |= {*end.own} if len(end.own) == 1 else set()
        self._near = {*named, *self.places, *(tie.other for tie in ties)}
        self._near |= {id for how in RELATIONS for id in end.tied_to(self.hero, how)}

    def opening(self) -> Block:
        whole, hero, start = self._name[self.hero], self._called, self._start
        note = start.text(self.hero, labels.NOTE) or self._end.text(self.hero, labels.NOTE)
        lines = [self._say("hero", known=", ".join(filter(None, (whole, note.rstrip(".")))))]
        aims = [*self._aims(start), *self._aims(self._end)]
        wish = self._phrases.infinitive(aims[0]) if aims else ""
        if place := self._name.get(start.other(self.hero, labels.AT)):
            key = "hero_at_and_wish" if wish else "hero_at"
            lines.append(self._say(key, hero=hero, place=place, goal=wish))
        if aims and not (wish and place):
            goal = wish or self._phrases.aim(aims[0])
            lines.append(self._say("hero_wish" if wish else "hero_aim", hero=hero, goal=goal))
        for thread in [] if aims else self._own_threads(start)[:1]:
            lines.append(self._say("hero_thread", hero=hero, name=sentence(self._name[thread])))
        return paragraph(" ".join(lines), [whole])

    def _own_threads(self, now: Standing) -> list[int]:
        return [id for id in now.threads if id not in self._follower.hook_threads]

    def _aims(self, now: Standing) -> list[str]:
        """Returns the open threads, clocks and tracks on the sheet that name something to do."""
        names = [self._name[id] for id in sorted([*self._own_threads(now), *now.clocks])]
        for tie in now.ties.get(self.hero, ()):
            track = re.fullmatch(r"(.+) (\d+)/(\d+)", tie.text)
            if tie.label.startswith(labels.NUMBER) and track and track[2] != track[3]:
                names.append(track[1])
        return list(dict.fromkeys(filter(self._phrases.aim, names)))

    def closing(self, changes: list[str]) -> list[Block]:
        """Returns what has changed for the hero, beginning with `changes`, and what is open."""
        hero, lines = self._called, list(changes)
        for id in self._follower.settled:
            if id in self._name and id not in self._follower.hook_threads:
                lines.append(self._say("hero_settled", name=sentence(self._name[id])))
        if self.place and self.place != self._start.other(self.hero, labels.AT):
            lines.append(self._say("hero_now_at", hero=hero, place=self._name[self.place]))
        matters = list(dict.fromkeys(self._open()))[:MOST_OPEN] or self._follower.hooks
        lines += [self._say("hero_faces", hero=hero)] if matters else []
        return [paragraph(" ".join(lines)), *bullets(matters)] if lines else []

    def _open(self) -> Iterator[str]:
        """Yields the open matters: two aims, whatever is nearly due, and then the latest."""
        end, name = self._end, self._name
        due = [name[id] for id in end.clocks if end.is_nearly_full(id)]
        for each in (*self._aims(end)[:2], *due):
            yield self._say("nearly_due", name=each) if each in due else each
        earlier = self._follower.hook_threads & set(self._start.threads)  # it may be out of date
        yield from (name[id] for id in reversed(end.threads) if id not in earlier)
        yield from (name[id] for id in end.clocks if name[id] not in due)
        for id in reversed(end.threads):
            if id in earlier:
                yield self._say("earlier_hook", name=name[id])

    def nearness(self, told: Sentence) -> int:
        ids = {id for each in told.told for id in (*each.concerns, *each.first.concerns)}
        for attempt in (each.first.attempt for each in told.told if each.first.attempt):
            ids |= {attempt.target, attempt.led_by}
        return CLOSE if ids & self._close else NEAR if ids & (self._near - {0}) else FAR

    def is_personal(self, told: Sentence) -> bool:
        """Whether it tells what became of the hero, of someone close, or of a clock."""
        kind, who = told.incident.kind, told.incident.concerns[:1]
        return kind == "clock" or (kind in PERSONAL and not self._close.isdisjoint(who))

    def news(self, sentences: list[Sentence]) -> list[Sentence]:
        """Chooses the factions' news. All that is told of one place or person goes together."""
        groups: dict[object, list[Sentence]] = defaultdict(list)
        for each in sentences:
            it = each.incident
            subject = it.concerns[:1] if is_grave(it) else each
            groups[it.transfer.place if it.transfer else subject].append(each)
        ranked = sorted(groups.values(), key=lambda group: max(map(self._rank, group)))[::-1]
        kept: set[Sentence] = set()
        for place, group in enumerate(ranked):
            rank, _ = max(map(self._rank, group))
            if rank == _MUST_TELL or (rank != _LEFT_OUT and place < MOST_NEWS):
                kept.update(group)
        return [each for each in sentences if each in kept]

    def _rank(self, told: Sentence) -> tuple[int, int]:
        """Returns its rank, and its weight to break a tie."""
        nearness, weight = self.nearness(told), told.weight % ALWAYS
        if any(each.weight >= STAR for each in told.told):
            return _MUST_TELL, weight
        if any(map(is_grave, told.told)):
            return (_FAR_GRAVE, _NEAR_GRAVE, _MUST_TELL)[nearness], weight
        if nearness == CLOSE and weight >= NOTABLE:
            return _CLOSE_NEWS, weight
        return (_NEAR_NEWS if nearness == NEAR and weight >= 2 * NOTABLE else _LEFT_OUT), weight

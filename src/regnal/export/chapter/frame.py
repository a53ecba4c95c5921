"""Writes the opening and closing of a chapter that has no hero: the sides, and the stakes."""

from collections.abc import Collection, Iterable, Iterator

from regnal.export.chapter.context import Phrases, Standing, names
from regnal.export.chapter.follower import Precedents
from regnal.export.record import labels
from regnal.text.words import sentence

_MOST_NAMED = 2  # enemies, threads, or rivals near a goal
_MOST_PLACES, _MOST_WARS = 6, 3


class Framing:
    """Describes how things stand. `side` is the player's faction, or 0 without exactly one."""

    def __init__(self, phrases: Phrases, now: Standing, past: Precedents, side: int) -> None:
        self._phrases, self._say = phrases, phrases.say
        self._now, self._name, self._past = now, now.names, past
        self.side = side if side in now.factions else 0

    def enemies(self) -> list[int]:
        """Returns the worst few of those at war with the side, or else of those hostile to it."""
        hostile = self._now.tied_to(self.side, labels.HOSTILE)
        found = self._at_war() or sorted(hostile, key=lambda other: self._reason(other)[0])
        return found[:_MOST_NAMED] if self.side else []

    def _at_war(self) -> list[int]:
        pairs = ((a, b) for a, b, _ in self._now.wars() if self.side in (a, b))
        others = dict.fromkeys(b if a == self.side else a for a, b in pairs)
        return sorted(others, key=lambda other: self._reason(other)[0])

    def own_side(self) -> Iterator[str]:
        side, goal, held = self.side, self._goal(self.side), self._held(self.side)
        yield self._say("own", known=self._known(side, "_own"))
        places = self._names(held) if held else self._phrases.words["nothing"]
        places = self._phrases.count(len(held), "place") if len(held) > _MOST_PLACES else places
        wish = "" if "its" in goal.split() else self._phrases.infinitive(goal)  # not after "they"
        if self._now.view:
            yield self._say("own_land_and_wish" if wish else "own_land", places=places, goal=wish)
        if goal and not (wish and self._now.view):
            yield self._say("own_wish" if wish else "own_aim", goal=wish or goal)
        yield from (self._enemy("enemy", other) for other in self.enemies())
        if not self.enemies():
            yield self._say("no_enemy")
        if allies := self._now.tied_to(side, labels.ALLIED):
            yield self._say("allies", others=self._names(allies))

    def introduction(self, faction: int) -> str:
        goal, known = self._goal(faction), self._known(faction)
        words = self._phrases.infinitive(goal)
        if words:
            return self._say("wants", known=known, goal=words)
        return self._say("aim" if goal else "present", known=known, goal=goal)

    def other_wars(self, among: Collection[int], key: str = "wars") -> Iterator[str]:
        named = {frozenset((self.side, other)) for other in self.enemies()}
        wars = {frozenset((a, b)): (a, b) for a, b, _ in self._now.wars() if {a, b} <= {*among}}
        pairs = [pair for both, pair in wars.items() if both not in named]
        pairs = sorted(pairs, key=lambda pair: self.side not in pair)[:_MOST_WARS]
        clause, name = self._phrases.clause, self._name
        words = [clause("pair", side=name[a], other=name[b]) for a, b in pairs]
        if words:
            *others, last = words  # each has an "and" of its own, so a comma parts even two
            yield self._say(key, pairs=f"{', '.join(others)}, and {last}" if others else last)

    def closing(self, start: "Framing", sides: Collection[int]) -> Iterator[str]:
        """Yields the closing. `sides` has the factions that the chapter has named."""
        if self.side:
            yield from self._own_fortunes(start)
            yield from self._own_prospects(start)
        else:
            yield from self._ahead()
            yield from self.other_wars(sides, "wars_go_on")
        near = [id for id in self._now.factions if id != self.side and id in self._now.near_goal]
        for id in sorted(near, key=lambda id: id not in self.enemies())[:_MOST_NAMED]:
            yield self._say("rival_near", side=self._name[id], goal=self._goal(id))
        for clock in list(filter(self._now.is_nearly_full, self._now.clocks))[:_MOST_NAMED]:
            yield self._say("clock", name=self._name[clock])
        for thread in self._now.threads[-_MOST_NAMED:]:
            yield self._say("thread", name=sentence(self._name[thread]))
        if (left := self._now.turns_left) is not None:
            count = self._phrases.count(left, "turn")
            yield self._say("turns_left" if left else "last_turn", count=count)

    def _own_fortunes(self, start: "Framing") -> Iterator[str]:
        side, held = self.side, self._held(self.side)
        key = "no_map" if not self._now.view else "same" if held == start._held(side) else "holding"
        count = self._phrases.count(len(held), "place") if held else self._phrases.words["nothing"]
        yield self._say(key, side=self._name[side], count=count)

    def _own_prospects(self, start: "Framing") -> Iterator[str]:
        side, now, name = self.side, self._now, self._name
        goal, wanted = self._goal(side), now.wanted.get(side, 0)
        holder = now.other(wanted, labels.HOLDER)
        if goal and goal != start._goal(side):
            yield self._say("goal_new", goal=goal)
        elif holder == side:
            yield self._say("goal_kept", place=name[wanted])
        elif holder:
            key = "goal_next_door" if side in now.near_goal else "goal_held_by"
            yield self._say(key, place=name[wanted], other=name[holder])
        elif goal:
            yield self._say("goal_near" if side in now.near_goal else "goal_open", goal=goal)
        enemies = self._at_war()
        if old := [id for id in enemies if id in start._at_war()]:
            yield self._say("war_goes_on", others=self._names(old))
        new = [id for id in enemies if id not in old][: _MOST_NAMED - bool(old)]
        explained = new if enemies else self.enemies()[:1]
        yield from (self._enemy("new_enemy", other) for other in explained)
        old_allies = start._now.tied_to(side, labels.ALLIED)
        if allies := [id for id in now.tied_to(side, labels.ALLIED) if id not in old_allies]:
            yield self._say("new_allies", others=self._names(allies))
        said = {id for _, why, id in map(self._reason, explained) if why == "why_captive"}
        for person in (id for id in now.tied_to(side, labels.FACTION) if id not in said):
            if captor := now.other(person, labels.CAPTIVE):
                yield self._say("captive", person=name[person], other=name[captor])

    def _ahead(self) -> Iterator[str]:
        sizes = sorted(((len(self._held(id)), id) for id in self._now.factions), reverse=True)
        if len(sizes) > 1 and sizes[0][0] > sizes[1][0]:
            count = self._phrases.count(sizes[0][0], "place")
            yield self._say("ahead", side=self._name[sizes[0][1]], count=count)

    def _enemy(self, key: str, other: int) -> str:
        _, why, subject = self._reason(other)
        if not why:
            return self._say("enemy_plain", other=self._name[other])
        reason = self._phrases.clause(why, name=self._name.get(subject))
        is_war = other in self._at_war()
        return self._say(key if is_war else "enemy_at_peace", other=self._name[other], why=reason)

    def _reason(self, other: int) -> tuple[int, str, int]:
        """Returns the gravest cause of the enmity: its rank, its key, and what it is about."""
        side, now, past = self.side, self._now, self._past
        people, fronts = now.tied_to(side, labels.FACTION), {(a, b): it for a, b, it in now.wars()}
        ours, theirs = now.wanted.get(side, 0), now.wanted.get(other, 0)
        causes = {
            "why_betrayed": other if (other, side) in past.betrayals else 0,
            "why_captive": next((id for id in people if now.other(id, labels.CAPTIVE) == other), 0),
            "why_took": past.loss(side, other)[1],
            "why_sworn": other if now.against.get(other) == side else 0,
            "why_we_swore": other if now.against.get(side) == other else 0,
            "why_holds": ours if now.other(ours, labels.HOLDER) == other else 0,
            "why_we_betrayed": other if (side, other) in past.betrayals else 0,
            "why_we_took": past.loss(other, side)[1],
            "why_covets": theirs if now.other(theirs, labels.HOLDER) == side else 0,
            "why_attacked": fronts[other, side].over.id if (other, side) in fronts else 0,
            "why_we_attacked": fronts[side, other].over.id if (side, other) in fronts else 0,
        }
        known = ((n, key, id) for n, (key, id) in enumerate(causes.items()) if id in self._name)
        return next(known, (len(causes), "", 0))

    def _known(self, faction: int, form: str = "") -> str:
        """Returns its name with its leader's or, if it has no leader, with its only person's."""
        people, name = self._now.tied_to(faction, labels.FACTION), self._name[faction]
        if leader := self._now.other(faction, labels.LEADER):
            return self._say(f"led{form}", side=name, leader=self._name[leader])
        if len(people) == 1 and not self._now.text(people[0], labels.FATE):
            return self._say(f"people_of{form}", side=name, leader=self._name[people[0]])
        return name

    def _goal(self, faction: int) -> str:
        return self._now.text(faction, labels.GOAL).rstrip(".")

    def _held(self, faction: int) -> list[int]:
        return self._now.tied_to(faction, labels.HOLDER)

    def _names(self, ids: Iterable[int]) -> str:
        return names(self._name[id] for id in ids)

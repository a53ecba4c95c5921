"""What one faction can see of the board. It holds no secret of anyone else's."""

import re
from collections import defaultdict, deque
from functools import cached_property
from itertools import product

from regnal.engine.state import State
from regnal.systems.factions.model import Action, Realm, is_rival
from regnal.systems.moves.model import STRIKES, Move, Position
from regnal.systems.moves.offers import suits
from regnal.systems.moves.wording import Wording
from regnal.text.matching import bare_words, name_key
from regnal.text.private import public

HELD_LAND_COSTS = 2  # at 1, nearly every action is a seizure and the map only flickers


class Outlook(Position):
    def __init__(self, state: State, faction: int, words: Wording) -> None:
        super().__init__(state)
        self.me, self.words, self.realm = faction, words, state[Realm]
        self.sees_hidden = is_rival(state, faction)
        self.own = self.land[faction]
        self.border = {
            other: None
            for place in self.own
            for other in self.places[place].neighbours
            if self.places[other].holder != faction
        }
        self.neighbours = {self.places[place].holder for place in self.border}
        # For each faction, its enemies, each with the conflict in which they are opposed.
        self.enemies_of: dict[int, dict[int, int]] = defaultdict(dict)
        for conflict, sides in self.realm.conflicts.items():
            for attacker, defender in product(sides.attackers, sides.defenders):
                self.enemies_of[attacker][defender] = self.enemies_of[defender][attacker] = conflict
        self.enemies = self.enemies_of[faction]
        self.recent: list[tuple[int, Action]] = [
            (turn.number, action) for turn in self.realm.turns for action in turn.actions
        ]
        self.tries: dict[Move | None, list[Action]] = defaultdict(list)  # its own, lately
        for _, action in self.recent:
            if action.faction == faction:
                self.tries[action.move or action.unseen].append(action)
        self.suspects = {action.faction for _, action in self.recent if action.unseen}

    @cached_property
    def leader(self) -> int | None:
        """Whoever holds more land than anyone else, among three or more."""
        first, *rest = sorted(self.factions, key=lambda id: -len(self.land[id]))
        return first if rest[1:] and len(self.land[first]) > len(self.land[rest[0]]) else None

    @cached_property
    def is_weak(self) -> bool:
        held = sum(len(self.land[id]) for id in self.factions)
        return len(self.own) * len(self.factions) < held

    @cached_property
    def is_armed(self) -> bool:
        strengths = (fact for fact in self.facts[self.me] if fact.sign == "+")
        return any(suits(fact.text, "+", "seize", self.words) for fact in strengths)

    @cached_property
    def struck_by(self) -> dict[int, tuple[int, int]]:
        """For each that has lately struck at it: in which turn, and at what."""
        return {
            action.faction: (turn, action.move.target)
            for turn, action in self.recent
            if action.die and action.move and action.move.kind in STRIKES
            if action.opponent == self.me
        }

    @cached_property
    def truces(self) -> set[int]:
        """Those with whom the latest dealing was a successful embassy."""
        latest = {
            action.faction + action.opponent - self.me: action.move.kind == "court"
            for _, action in self.recent
            if action.move and action.opponent and self.me in (action.faction, action.opponent)
            if action.move.kind in STRIKES or (action.move.kind == "court" and action.success)
        }
        return {other for other, courted in latest.items() if courted}

    @cached_property
    def price_of_land(self) -> int:
        """No more than the player pays, nor than it can ever have."""
        paid = [
            action.cost
            for _, action in self.recent
            if action.move and action.move.kind == "seize" and action.opponent and not action.reason
        ]
        return min(HELD_LAND_COSTS, self.realm.factions[self.me].income, *paid[-1:])

    @cached_property
    def goals(self) -> list[int]:
        """The places and other factions that its goal names, whole or by their last word."""
        goal = self.realm.factions[self.me].goal
        text = f" {bare_words(goal)} "
        capitals = {name_key(word) for word in re.findall(r"\w+", goal)[1:] if word[0].isupper()}
        names = {
            id: bare_words(public(self.roster[id])).removeprefix("the ")
            for id in (*self.places, *self.factions)
        }
        whole = [id for id, name in names.items() if f" {name} " in text]
        capitals -= {word for id in whole for word in names[id].split()}
        by_word = [id for id in self.factions if names[id].rpartition(" ")[2] in capitals]
        return [id for id in (*whole, *by_word) if id != self.me]

    @cached_property
    def means_well(self) -> bool:
        """Whether its goal is to befriend or protect the faction that it names."""
        goal = name_key(self.realm.factions[self.me].goal)
        return goal.startswith(tuple(self.words.names["friendly_goals"]))

    @cached_property
    def ways(self) -> dict[int, tuple[int, int]]:
        """The places on its border that begin a shortest way to a goal: that goal, and how far."""
        ways: dict[int, tuple[int, int]] = {}
        for goal in self.goals:
            aims = [goal] if goal in self.places else [] if self.means_well else self.land[goal]
            distances = self._distances(aims) if goal not in self.own else {}
            reached = [distances[place] for place in self.border if place in distances]
            nearest = min(reached, default=0)
            ways |= {
                p: (goal, nearest) for p in self.border if nearest and distances.get(p) == nearest
            }
        return ways

    def _distances(self, starts: list[int]) -> dict[int, int]:
        distances, queue = dict.fromkeys(starts, 0), deque(starts)
        while queue:
            place = queue.popleft()
            for other in self.places[place].neighbours:
                if other not in distances:
                    distances[other] = distances[place] + 1
                    queue.append(other)
        return distances

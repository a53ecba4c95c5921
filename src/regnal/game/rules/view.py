"""What one faction can see of the board. It holds no secret of anyone else's."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import product
from zlib import crc32

from msgspec import Struct

from regnal.engine.play import Play
from regnal.game.rules.aims import price_of_land
from regnal.game.rules.arguments import is_martial
from regnal.game.rules.goal_status import goal_of
from regnal.game.rules.moves import Position
from regnal.game.rules.people import things_named
from regnal.state.model import BEFRIEND, HEIR, LEADER, Action, Goal, Move


class Motive(Struct, frozen=True, gc=False):
    name: str
    third: int | None = None  # another place or faction that its sentence names
    detail: str | int = ""


class FactionView(Position):
    """A hero has one too, for hooks, with no land and no goal."""

    since = 0  # the first turn whose events are news to a hero

    def __init__(self, play: Play, faction: int) -> None:
        super().__init__(play)
        self.me, self.realm = faction, play.state.realm
        self.sees_hidden, self.is_unattended = play.state.is_rival(faction), play.unattended
        self.own = self.land[faction]
        is_faction = faction in self.realm.factions
        self.goal = goal_of(play.state, faction, self.words) if is_faction else Goal("")
        self.goals, self.means_well = self.goal.named, self.goal.friendly
        beside = (other for place in self.own for other in self.places[place].neighbours)
        self.border = dict.fromkeys(id for id in beside if self.places[id].holder != faction)
        self.neighbours = {self.places[place].holder for place in self.border}
        # For each faction, its enemies, each with the conflict in which they are opposed.
        self.enemies_of: dict[int, dict[int, int]] = defaultdict(dict)
        for conflict, sides in self.realm.conflicts.items():
            for attacker, defender in product(sides.attackers, sides.defenders):
                self.enemies_of[attacker][defender] = self.enemies_of[defender][attacker] = conflict
        self.enemies = self.enemies_of[faction]
        self.recent = [(turn.number, it) for turn in self.realm.turns for it in turn.actions]
        self.tries: dict[Move | None, list[Action]] = defaultdict(list)  # its own, lately
        for _, action in self.recent:
            if action.faction == faction:
                self.tries[action.move or action.unseen].append(action)
        self.ill_will: dict[int | None, list[Motive]] = {}  # filled in as it is asked for
        self.suspects = {action.faction for _, action in self.recent if action.unseen}

    @cached_property
    def leader(self) -> int | None:
        """Whoever holds more land than anyone else, among three or more."""
        return _ahead({id: len(self.land[id]) for id in self.factions})

    @cached_property
    def actions(self) -> dict[int, Action]:
        """Those that are news to a hero, by id. Hidden work is none, nor is what came too late."""
        fresh = (it for turn, it in self.recent if turn >= self.since and it.die is not None)
        return {it.id: it for it in fresh if not (it.unseen or it.is_void)}

    @cached_property
    def named_in(self) -> Callable[[str], list[int]]:
        """Gives the things that a text names."""
        return cache(partial(things_named, self.state))

    @cached_property
    def is_weak(self) -> bool:
        held = sum(len(self.land[id]) for id in self.factions)
        return len(self.own) * len(self.factions) < held

    @cached_property
    def is_armed(self) -> bool:
        strengths = (fact for fact in self.facts[self.me] if fact.sign == "+")
        return any(is_martial(fact.text, self.words) for fact in strengths)

    @cached_property
    def struck_by(self) -> dict[int, tuple[int, int]]:
        """For each that has lately struck at it: in which turn, and at what."""
        return {
            action.faction: (turn, action.move.target if action.move else self.me)
            for turn, action in self.recent
            if action.die is not None
            if (action.hostile and action.opponent == self.me) or self.me in action.harmed
        }

    @cached_property
    def truces(self) -> set[int]:
        """Those with whom the latest dealing was a successful embassy."""
        latest = {
            action.opponent if action.faction == self.me else action.faction: not action.hostile
            for _, action in self.recent
            if action.move and action.opponent and self.me in (action.faction, action.opponent)
            if action.hostile or (action.move.effect == BEFRIEND and action.success)
        }
        return {other for other, courted in latest.items() if courted}

    @cached_property
    def price_of_land(self) -> int:
        return price_of_land(self.state, self.me)

    @cached_property
    def front_runner(self) -> int | None:
        """Whoever has reached more goals than anyone else, among three or more."""
        return _ahead({id: self.state.goals.count(id) for id in self.factions})

    @cached_property
    def captors(self) -> dict[int | None, int]:
        """Each faction that holds one of its people, with that person."""
        people = ((id, self.world.characters[id]) for id in self.world.members(self.me))
        return {who.by: id for id, who in people if who.fate == "captive"}

    @cached_property
    def contested(self) -> set[int]:
        """The places that others have paid to take this turn, and not yet rolled for."""
        actions = self.realm.actions_now
        return {it.move.target for it in actions if it.move and it.seizes and it.die is None}

    @cached_property
    def people(self) -> list[int]:
        """Those who can lead an action: officers first, then the heir and the leader."""
        present = [id for id in self.world.able(self.me) if id not in self.state.sheets.heroes]
        whole = [id for id in present if self.world.characters[id].fate == "free"] or present
        ranks = {HEIR: 1, LEADER: 2}
        return sorted(whole, key=lambda id: ranks.get(self.world.characters[id].office or "", 0))

    def is_newly_at_war(self, other: int) -> bool:
        """Whether their war began in this turn or the last."""
        war = self.enemies.get(other)
        return war is not None and self.realm.opened[war] >= self.state.turn - 1

    def sent_on(self, move: Move) -> int | None:
        """Returns who would lead it. The first officer fights and the second talks, as a rule."""
        if not (people := self.people):
            return None
        if not move.hostile and len(people) > 3:
            people = people[1:]
        elif len(people) > 3:
            people = [people[0], *people[2:]]
        throw = crc32(f"{self.state.turn} {self.me} {move.kind}".encode()) % 10
        return people[min(len(people) - 1, (throw > 5) + (throw > 7))]

    @cached_property
    def ways(self) -> dict[int, tuple[int, int]]:
        """The places on its border that begin a shortest way to a goal: that goal, and how far."""
        ways: dict[int, tuple[int, int]] = {}
        for goal in self.goals:
            aims = [goal] if goal in self.places else [] if self.means_well else self.land[goal]
            distances = self.board.distances(aims) if goal not in self.own else {}
            reached = [distances[place] for place in self.border if place in distances]
            nearest = min(reached, default=0)
            first_steps = (it for it in self.border if nearest and distances.get(it) == nearest)
            ways |= dict.fromkeys(first_steps, (goal, nearest))
        return ways


def unused_project_names(view: FactionView) -> list[str]:
    """Returns unused names for a project. A faction with no martial strength gets martial ones."""
    taken = {named.name for named in view.roster.entries.values()}
    names = [name for name in view.words.names.projects if name not in taken]
    martial = [name for name in names if not view.is_armed and is_martial(name, view.words)]
    return martial or names


def _ahead(scores: dict[int, int]) -> int | None:
    """Returns the one faction with the highest score, if there are three or more."""
    highest = max(scores.values())
    best = [id for id, score in scores.items() if score == highest]
    return best[0] if len(best) == 1 and len(scores) > 2 else None

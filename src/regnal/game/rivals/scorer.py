"""What changes are worth to a faction: one scoring for options, offers and showdowns.

Land and friendship are weighed by the motives for the moves that would bring them.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from regnal import events
from regnal.game.rivals.motives import motives
from regnal.game.rules.aims import HELD_LAND_COSTS
from regnal.game.rules.content import Weights
from regnal.game.rules.view import FactionView, Motive
from regnal.state.model import BEFRIEND, HEIR, LEADER, RELATIONS, TAKE, Fate, GoalKind, Move, Pact

_RANKS = {LEADER: 1.7, HEIR: 1.3}
_FURTHER = (1.35, 1.1, 0.6, 0.35)  # by how many of its sign there are; only two are argued
_WHOLE: dict[Fate, float] = {"free": 1, "wounded": 0.72, "captive": 0.35, "exiled": 0.25, "dead": 0}


class Factor(Struct, frozen=True):
    """One thing that counts for or against. `why` names its sentence, which is true."""

    value: float
    why: str
    about: int | None = None
    is_promise: bool = False  # as against something that changes hands
    motive: Motive | None = None  # whose sentence says it better


class Scorer:
    """Weighs changes as one faction sees them."""

    def __init__(self, view: FactionView, weights: Weights) -> None:
        self.view, self.weights, self.me = view, weights, view.me

    def worth(self, changes: Iterable[events.Change]) -> float:
        return sum(factor.value for factor in self.factors(changes))

    def factors(self, changes: Iterable[events.Change]) -> Iterator[Factor]:
        view, weights = self.view, self.weights
        for change in changes:
            match change:
                case events.PlaceTaken():
                    yield from self._land(change)
                case events.FactRecorded():
                    yield self._fact(change.about, change.sign)
                case events.FactStruck():
                    fact = view.world.facts[change.fact]
                    lost = self._fact(fact.about, fact.sign, held=1)
                    yield Factor(-lost.value, lost.why)
                case events.TokensChanged():
                    yield self._for(change.faction, self._tokens(change), "tokens")
                case events.ProjectSet():
                    yield self._project(change)
                case events.SecretFound():
                    owner = view.owner(view.world.secrets[change.fact].about)
                    value = weights["secret"] * (1 if change.finder in change.known_to else -1)
                    yield self._for(change.finder, value, "mark")
                    yield self._for(owner, -value * 2.5, "silence", change.finder)
                case events.FateSet() | events.Joined() | events.Appointed():
                    yield from self._person(change)
                case events.BennieAwarded():
                    yield self._for(view.owner(change.who), weights["bennie"], "mark")
                case events.GoalReached():
                    yield self._for(change.faction, weights["triumph"], "mark")
                case events.RelationSet() if self.me in (change.a, change.b):
                    yield from self._relation(change)
                case events.PactMade() if self.me in (change.pact.a, change.pact.b):
                    yield from self._pact(change.pact)
                case events.PactEnded() if change.broken_by == self.me:
                    yield Factor(-weights["honour"], "sworn", is_promise=True)
                case events.ConflictSet() if change.conflict not in view.realm.conflicts:
                    yield from self._war(change)

    def is_afraid_of(self, other: int) -> bool:
        """Whether the other is the stronger, and near enough or angry enough to show it."""
        view = self.view
        if not view.places:
            is_weaker = len(view.weaknesses(self.me)) > len(view.weaknesses(other))
            return other in view.enemies and is_weaker
        margin = 0 if other in view.enemies else 1
        return other in view.neighbours and len(view.land[other]) > len(view.own) + margin

    def _for(self, faction: int | None, value: float, why: str, about: int | None = None) -> Factor:
        """Returns what someone's gain or loss is to this faction."""
        view = self.view
        if faction == self.me:
            return Factor(value, f"{why}_{'gained' if value > 0 else 'lost'}", about)
        if faction is None or faction not in view.realm.factions:
            return Factor(0, "nothing")
        if view.board.are_allies(self.me, faction):
            return Factor(value * self.weights["kindness"], "nothing")
        is_foe = faction in view.enemies or faction == view.front_runner or self._opposes(faction)
        return Factor(-value * self.weights["spite"] * (1 if is_foe else 0.3), "nothing")

    def _opposes(self, other: int) -> bool:
        """Whether its goal cannot be reached at peace with the other."""
        view = self.view
        if view.goal.kind == "hold":
            return view.owner(view.goal.target or 0) == other
        return other in view.goals and not view.means_well

    def _tokens(self, change: events.TokensChanged) -> float:
        """Returns the worth of tokens, which is more if they decide whether it can pay to seize."""
        view = self.view
        held = view.realm.factions[change.faction].tokens
        seizures = (held + change.by) // HELD_LAND_COSTS - held // HELD_LAND_COSTS
        is_keen = view.places and (view.enemies_of[change.faction] or view.goal.kind == "hold")
        return self.weights["token"] * (change.by * 0.7 + (seizures if is_keen else 0))

    def _project(self, change: events.ProjectSet) -> Factor:
        now, was = change.now, self.view.world.projects.get(change.project)
        is_aim = change.project == self.view.goal.target
        steps = max(1, now.filled - was.filled) if was else 1
        value = self.weights["token"] * steps * (1.2 if is_aim else 0.8)
        value += self._settles("build", change.project) if now.filled == now.size else 0
        return self._for(now.faction, value, "mark")

    def _settles(self, kind: GoalKind, target: int) -> float:
        """Returns what is added for the very thing that its goal asks for."""
        goal = self.view.goal
        return self.weights["last_piece"] if (goal.kind, goal.target) == (kind, target) else 0

    def _land(self, change: events.PlaceTaken) -> Iterator[Factor]:
        view, weights, place = self.view, self.weights, change.place
        if change.holder == self.me:
            seizure = Move("", place, "place", TAKE, True)
            wanted = sum(weights[it.name] for it in motives(view, seizure))
            value = weights["land"] * (0.5 + min(wanted, 24) / 20) + self._settles("hold", place)
            yield Factor(value, "goal_gained" if place in view.goals else "land_gained", place)
        elif change.former == self.me:
            is_dear = place in view.goals or len(view.own) == 1
            is_seat = view.board.seats.get(self.me) == place
            value = weights["land"] * (3 if is_dear else 1.7 if is_seat else 1.25)
            yield Factor(-value, "goal_lost" if place in view.goals else "land_lost", place)
        for faction, value in ((change.holder, weights["land"]), (change.former, -weights["land"])):
            if faction != self.me:
                yield self._for(faction, value, "land")

    def _fact(self, about: int, sign: str | None, held: int = 0) -> Factor:
        """Weighs a fact. Each further one of a sign is worth less; war and time left add worth."""
        view, owner = self.view, self.view.owner(about)
        others = sum(fact.sign == sign for fact in view.facts[about]) - held
        by_sign = {"+": self.weights["strength"], "-": -self.weights["weakness"]}
        value = by_sign.get(sign or "", -0.3)
        left = view.state.turns_left
        lasting = 1 if left is None else min(1.2, 0.45 + left / 10)
        if about in view.places:
            around = set(view.holders_around(about))
            value *= 1.1 if around & view.enemies_of[owner or 0].keys() else 0.6
        else:
            at_war = 1.15 if view.enemies_of[owner or 0] else 0.8
            value *= at_war * (1 if about == owner else 0.65)
        return self._for(owner, value * _FURTHER[min(max(0, others), 3)] * lasting, "mark")

    def _person(
        self, change: events.FateSet | events.Joined | events.Appointed
    ) -> Iterator[Factor]:
        view, id = self.view, change.character
        who = view.world.character(id)
        few = 1.3 if who.faction and len(view.world.with_members(who.faction)) <= 3 else 1
        value = self.weights["person"] * _RANKS.get(who.office or "", 1) * few
        value *= 2.5 if id == view.goal.target else 1
        if isinstance(change, events.Joined):
            yield self._for(who.faction, -value * _WHOLE[who.fate], "person", id)
            yield self._for(change.faction, self.weights["person"] * 0.7, "person", id)
        elif isinstance(change, events.FateSet):
            difference = _WHOLE[change.fate] - _WHOLE[who.fate]
            yield self._for(who.faction, value * difference, "person", id)
            for captor, sign in ((who.by, -1), (change.by, 1)):
                if captor == self.me and (who.fate if sign < 0 else change.fate) == "captive":
                    yield self._for(self.me, sign * value * 0.3, "hostage", id)

    def _friendship(self, other: int) -> tuple[float, Motive | None]:
        found = list(motives(self.view, Move("", other, "faction", BEFRIEND)))
        best = max(found[1:], key=lambda it: self.weights[it.name], default=None)
        return self.weights["friendship"] * min(sum(self.weights[it.name] for it in found), 7), best

    def _relation(self, change: events.RelationSet) -> Iterator[Factor]:
        other = change.b if change.a == self.me else change.a
        now = self.view.board.relation(self.me, other)
        steps = RELATIONS.index(change.relation) - RELATIONS.index(now)
        if change.relation != "allied" or steps == 1:  # else the pact counts
            value = 0.35 + self._friendship(other)[0] * 0.3 + (0.5 if now == "allied" else 0)
            value *= 0.2 if self._opposes(other) else 1
            yield Factor(value * max(-2, min(2, steps)), "nothing", other, is_promise=True)

    def _pact(self, pact: Pact) -> Iterator[Factor]:
        view, other = self.view, pact.b if pact.a == self.me else pact.a
        betrayed = view.board.betrayed_by(other)
        trust = 0 if self.me in betrayed else 0.5 if betrayed else 1
        left = view.state.turns_left
        turns = min((pact.until or 0) - view.state.turn, 99 if left is None else left)
        if pact.kind == "tribute":
            owed = sum(it.kind == "tribute" and it.a == pact.a for it in view.board.pacts)
            if pact.a == self.me:
                yield Factor(-turns * self.weights["token"] * (1 + owed), "tokens_lost")
            elif owed < view.state.income_now(other):
                yield Factor(min(turns, 4) * self.weights["token"] * 0.9, "tokens_gained")
        if not trust and pact.kind != "tribute":
            yield Factor(-2, "betrayed", other, is_promise=True)
        partners = [id for id in view.factions if id not in (self.me, other)]
        if (sworn_to := sum(view.board.are_bound(other, id) for id in partners)) > 1:
            value = -self.weights["overpromised"] * (sworn_to - 1)
            yield Factor(value, "overpromised", other, is_promise=True)
        if self._opposes(other) and not view.board.are_bound(self.me, other):
            yield Factor(-self.weights["thwarted"], "thwarted", other, is_promise=True)
        adds_nothing = pact.kind != "alliance" and view.board.are_bound(self.me, other)
        if pact.kind == "tribute" or adds_nothing:
            return
        value, motive = self._friendship(other)
        if self.is_afraid_of(other):
            yield Factor(self.weights["fear"] * trust, "fear", other, is_promise=True)
        elif other in view.enemies and len(view.own) > len(view.land[other]):
            yield Factor(-self.weights["winning"], "winning", other, is_promise=True)
        if view.is_newly_at_war(other):
            yield Factor(-self.weights["winning"], "fresh_war", other, is_promise=True)
        if pact.kind == "alliance" and view.board.relation(self.me, other) in RELATIONS[:2]:
            yield Factor(-self.weights["winning"] * 1.5, "bad_blood", other, is_promise=True)
        if pact.kind == "alliance" and other == view.front_runner:
            yield Factor(-self.weights["winning"], "ahead", other, is_promise=True)
        value += self._settles("ally", other) if pact.kind == "alliance" else 0
        yield Factor(value * trust, "friendship", other, is_promise=True, motive=motive)
        yield Factor(-self.weights["freedom"], "nothing", other, is_promise=True)

    def _war(self, change: events.ConflictSet) -> Iterator[Factor]:
        view, (attacker, defender) = self.view, change.sides.everyone[:2]
        if self.me in (attacker, defender):
            other = defender if attacker == self.me else attacker
            attack = Move("", other, "faction", hostile=True, effect="war")
            wish = sum(self.weights[it.name] for it in motives(view, attack))
            dangers = 1 + len(view.enemies) + 2 * self.is_afraid_of(other)
            dread = self.weights["new_enemy"] * dangers
            value = wish * 0.25 - dread
            why = "war_wanted" if value > 0 else "war_unwanted"
            yield Factor(value, why, other, is_promise=True)
        elif defender in view.enemies:
            yield Factor(self.weights["new_enemy"] * 1.5, "help", defender, is_promise=True)

"""Whole sagas played in memory by the real rules, with a scripted player or with none."""

from collections import Counter
from random import Random

from regnal.systems.board.model import Board
from regnal.systems.factions.model import Realm, action_at_hand
from regnal.systems.goals.model import Goals
from regnal.systems.moves.model import Position
from regnal.systems.moves.offers import offers
from regnal.systems.moves.wording import wording
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import weights_of
from regnal.systems.rivals.worth import Scales
from regnal.systems.saga.directing import scores
from regnal.systems.saga.model import Decisions
from regnal.systems.saga.terms import legal_terms
from regnal.systems.story.saga import in_saga
from regnal.systems.world.model import FACTION
from regnal.text.refusal import Refusal
from tools.simulation import Simulation

ME = 1


class SagaGame(Simulation):
    """The player takes /suggest's first move, and argues all that bears on it.

    `policy` is how they decide: by `score`, at `random`, or always the `last` option.
    """

    def __init__(self, seed, *lines, policy="score", bargains=False):
        self.policy, self.bargains, self.luck = policy, bargains, Random(seed)
        self.other_stops = Counter()  # by turn: those that are not the player's business
        self.leaders = {}  # who was ahead after each turn
        self.preferred = []  # for each decision: its situation, and the option with the best score
        super().__init__(seed, *lines)

    def take_side(self, faction=ME):
        self.me = faction
        return self.type(f"/mine {self.state.roster[faction]}")

    def standing(self, faction):
        return self.state[Goals].count(faction), len(self.state[Board].held_by(faction))

    def play_out(self, turns=99):
        while in_saga(self.state) and turns:
            self.type("/turn")
            while self.state.stack:
                self.type(self._answer(self.play.question))
            self.leaders[self.state.turn] = self._ahead()
            turns -= 1
        return self

    def watch(self):
        """Lets it run with no player, a turn at a time."""
        while in_saga(self.state):
            self.type("/meanwhile")
            self.leaders[self.state.turn] = self._ahead()
        return self

    def _ahead(self):
        return max(
            self.state.roster.current(FACTION),
            key=lambda id: (*self.standing(id), self.luck.random()),
        )

    def _answer(self, question):
        action, procedure = action_at_hand(self.state), self.state.stack[-1].procedure
        # A blow at a place falls on whoever holds it by then.
        struck = action and action.move and Position(self.state).owner(action.move.target)
        is_ours = action and self.me in (action.faction, action.opponent, struck)
        if (
            procedure == "faction-turn"
            and not is_ours
            and question.kind != "aim"
            and question.actor != self.me
        ):
            self.other_stops[self.state.turn] += 1
        if question.kind == "decision":
            return self._decide()
        if question.text == "Scenes":
            if self.bargains:
                self._bargain()
            return "/next"
        if question.kind == "aim":
            ideas = self.play.hints.suggest(Random(f"{self.seed} {self.state.turn}"))
            declared = [it.aim for it in self.state[Realm].turn.actions]
            return next((it.line for it in ideas if it.line.partition(";")[0] not in declared), "")
        if question.text == "Why might it work?" and action.move and action.faction == self.me:
            return self._arguments(question, action)
        return ""

    def _arguments(self, question, action):
        position, words = Position(self.state), wording(self.play.shelf)
        if action.move.target not in position.targets(self.me, action.move.on):
            return "-"
        found = offers(position, self.me, action.move, words, action.led_by)
        wanted = [it.text for it in found if it.bears and it.side == "for"]
        lines = {it.label: it.line for it in question.choices if it.group == "for"}
        given = [lines[text] for text in dict.fromkeys(wanted) if text in lines]
        return "; ".join([*given[:3], "-"])

    def scores(self, temper=None):
        decision = self.state[Decisions].waiting[0]
        seen = Outlook(self.state, decision.faction, wording(self.play.shelf))
        return scores(Scales(seen, weights_of(self.play.shelf, temper)), decision.options)

    def _decide(self):
        worths = self.scores()
        best = 1 + worths.index(max(worths))
        self.preferred.append((self.state[Decisions].waiting[0].situation, best))
        choices = {"score": best, "last": len(worths), "random": self.luck.randint(1, len(worths))}
        return str(choices[self.policy])

    def _bargain(self):
        """Makes each rival the greediest offer that it would take, having tried them all."""
        from regnal.systems.saga import bargaining
        from regnal.systems.saga.terms import effects_of

        for other in (id for id in self.state.roster.current(FACTION) if id != self.me):
            theirs, ours = (bargaining.scales_of(self.play, id) for id in (other, self.me))
            terms = legal_terms(self.state, self.me, other)
            bundles = [[a] for a in terms] + [
                [a, b] for a in terms for b in terms if a.kind < b.kind
            ]
            effects = {
                n: list(effects_of(self.state, self.me, other, it)) for n, it in enumerate(bundles)
            }
            taken = [n for n in effects if bargaining.is_worth_it(theirs, self.me, effects[n])]
            gains = {n: ours.worth(bargaining.foreseen(ours, effects[n])) for n in taken}
            if gains and max(gains.values()) > 0:
                best = ", ".join(it.words(self.state) for it in bundles[max(gains, key=gains.get)])
                stack = self.state.stack
                try:
                    self.type(
                        f"/offer {self.state.roster[self.me]}; {self.state.roster[other]}; {best}"
                    )
                except Refusal:  # it has heard one this turn, and nothing was recorded
                    self.state.stack = stack


def played(seed, policy="score", **options):
    return SagaGame(seed, "/saga", policy=policy, **options).take_side().play_out()


def watched(seed):
    return SagaGame(seed, "/saga").watch()

"""Whole sagas played in memory by the real rules, with a scripted player or with none."""

from collections import Counter
from random import Random

from regnal.game.rivals.offers import legal_terms
from regnal.game.rivals.scorer import Scorer
from regnal.game.rules.arguments import offers
from regnal.game.rules.content import weights_of
from regnal.game.rules.moves import Position
from regnal.game.rules.view import FactionView
from regnal.game.saga.decisions import scores
from regnal.text.refusal import Refusal
from tools.simulation import Simulation

ME = 1


class SagaGame(Simulation):
    """The player takes /suggest's first move, and argues all that bears on it.

    `policy` is how they decide: by `score`, at `random`, or always the `last` option.
    """

    def __init__(self, seed, *lines, policy="score", bargains=False):
        self.policy, self.bargains, self.rng = policy, bargains, Random(seed)
        self.other_stops = Counter()  # by turn: those that are not the player's business
        self.leaders = {}  # who was ahead after each turn
        self.preferred = []  # for each decision: its situation, and the option with the best score
        super().__init__(seed, *lines)

    def take_side(self, faction=ME):
        self.me = faction
        return self.type(f"/mine {self.state.roster[faction]}")

    def standing(self, faction):
        return self.state.goals.count(faction), len(self.state.board.held_by(faction))

    def play_out(self, turns=99):
        while self.state.in_saga and turns:
            self.type("/turn")
            while self.state.stack:
                self.type(self._answer(self.play.question))
            self.leaders[self.state.turn] = self._ahead()
            turns -= 1
        return self

    def watch(self):
        """Lets it run with no player, a turn at a time."""
        while self.state.in_saga:
            self.type("/meanwhile")
            self.leaders[self.state.turn] = self._ahead()
        return self

    def _ahead(self):
        return max(
            self.state.current_factions,
            key=lambda id: (*self.standing(id), self.rng.random()),
        )

    def _answer(self, question):
        action, procedure = self.state.action_at_hand, self.state.stack[-1].procedure
        # A blow at a place falls on whoever holds it by then.
        struck = action and action.move and Position(self.play).owner(action.move.target)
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
            declared = [it.aim for it in self.state.realm.turn.actions]
            return next((it.line for it in ideas if it.line.partition(";")[0] not in declared), "")
        if question.text == "Why might it work?" and action.move and action.faction == self.me:
            return self._arguments(question, action)
        return ""

    def _arguments(self, question, action):
        position = Position(self.play)
        if action.move.target not in position.targets(self.me, action.move.on):
            return "-"
        found = offers(position, self.me, action.move, action.led_by)
        wanted = [it.text for it in found if it.bears and it.side == "for"]
        lines = {it.label: it.line for it in question.choices if it.group == "for"}
        given = [lines[text] for text in dict.fromkeys(wanted) if text in lines]
        return "; ".join([*given[:3], "-"])

    def scores(self, temper=None):
        decision = self.state.decisions.waiting[0]
        seen = FactionView(self.play, decision.faction)
        return scores(Scorer(seen, weights_of(self.play.content, temper)), decision.options)

    def _decide(self):
        worths = self.scores()
        best = 1 + worths.index(max(worths))
        self.preferred.append((self.state.decisions.waiting[0].situation, best))
        choices = {"score": best, "last": len(worths), "random": self.rng.randint(1, len(worths))}
        return str(choices[self.policy])

    def _bargain(self):
        """Makes each rival the greediest offer that it would take, having tried them all."""
        from regnal.game.rivals import offers
        from regnal.game.rivals.offers import effects_of

        for other in (id for id in self.state.current_factions if id != self.me):
            theirs, ours = (offers.scorer_of(self.play, id) for id in (other, self.me))
            terms = legal_terms(self.state, self.me, other)
            bundles = [[a] for a in terms] + [
                [a, b] for a in terms for b in terms if a.kind < b.kind
            ]
            effects = {
                n: list(effects_of(self.state, self.me, other, it)) for n, it in enumerate(bundles)
            }
            taken = [n for n in effects if offers.is_worth_it(theirs, self.me, effects[n])]
            gains = {n: ours.worth(offers.foreseen(ours, effects[n])) for n in taken}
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

"""Plays random sagas, and checks what they say against the record."""

import argparse
from random import Random

from regnal.events.base import apply_event
from regnal.events.board import RelationSet
from regnal.events.factions import ConflictSettled, GoalReached
from regnal.events.people import FateSet
from regnal.events.saga import DecisionMade, DecisionPut, SagaEnded
from regnal.events.showdown import CardDrawn, ShowdownCalled, ShowdownWon
from regnal.events.turn import ActionDeclared, ActionRolled, TurnBegan, TurnEnded
from tools.saga_play import SagaGame
from tools.simulation import CONTENT
from tools.truth.casting import CastChecker
from tools.truth.epilogue import EpilogueChecker

HAND_MADE = ["Ash", "Birch", "Cedar", "Damson"]


def random_saga(seed):
    """Most are rolled. The rest are made by hand, with a map that lacks borders or with none."""
    rng = Random(seed)
    lines = [f"/genre {rng.choice(list(CONTENT.genres()))}"]
    if seed % 4:
        lines.append(f"/realm {rng.choice([2, 3, 4, 5, 5, 7])}")
    else:
        names = HAND_MADE[: rng.randint(2, 4)]
        lines += (f"/faction {name}; {rng.randint(1, 3)};" for name in names)
        lines += (
            f"/place Town {n}; {rng.choice([*names, 'nobody'])}"
            for n in range(rng.choice([0, 3, 8]))
        )
        lines += (
            f"/rival {name}; {rng.choice(['erratic', 'scheming', 'warlike'])}" for name in names
        )
        lines += ["/invent all", ""] * (seed % 8 == 0)
    game = SagaGame(seed, *lines, f"/saga {rng.choice([6, 9, 12])}", policy="random")
    return game.take_side().play_out() if seed % 3 else game.type("/meanwhile 12")


class Checker(CastChecker, EpilogueChecker):
    """Replays a game's events, and looks at each against the state just before it."""

    def check(self, game):
        for event in game.recorded:
            self._before(event)
            texts = [it.news.text for it in apply_event(self.state, event)]
            self.happened += ((self.state.turn, text.rstrip(".")) for text in texts)
        saga = self.state.saga
        assert saga.ended and saga.winner and saga.epilogue
        return self.checked

    def _before(self, event):
        state = self.state
        for each in event.with_effects():
            self._no_change_is_forced_on_the_player(event, each)
            if isinstance(each, GoalReached):
                self.reached.append(
                    (each.faction, state.realm.factions[each.faction].goal.rstrip("."))
                )
        match event:
            case TurnBegan():
                self.last_turn, self.this_turn = self.this_turn, []
            case TurnEnded() if state.saga:
                for faction in state.roster.current("faction"):
                    own = [it for it in state.world.characters.values() if it.faction == faction]
                    leaders = sum(it.office == "leader" and it.fate != "dead" for it in own)
                    assert leaders == 1 or not (leaders or faction in state.protection.invented)
            case ActionDeclared() if event.led_by:
                assert (
                    self.can_act(event.led_by) and self.who(event.led_by).faction == event.faction
                )
            case ActionRolled():
                self._action(state.realm.turn.action(event.action), event)
            case ShowdownCalled():
                assert all(self.can_act(member.who) for member in event.cast)
            case ShowdownWon() if state.decisions.ending == "finale":
                self.champion = self.who(event.winner).faction
                prize = next(it for it in state.showdowns.current.prizes if it.who == event.winner)
                self.was_to_prevail = prize.prevails
            case CardDrawn():
                assert self.can_act(event.who)
            case DecisionPut():
                self.check_decision(event.decision)
            case SagaEnded():
                self.check_epilogue(event)
                assert not self.champion or self.was_to_prevail == (event.winner == self.champion)
        self.said_yes = isinstance(event, DecisionMade) and not event.by_rival

    def _no_change_is_forced_on_the_player(self, event, each):
        by_choice = (
            self.said_yes
            or getattr(event, "by_rival", None) is False
            or hasattr(event, "final_word")
        )
        if isinstance(event, ActionRolled):
            by_choice = self.is_players(self.state.realm.turn.action(event.action).faction)
            if isinstance(each, FateSet) and each.fate == "dead":
                assert not self.is_players(self.who(each.character).faction)
        if isinstance(each, RelationSet) and each.relation == "allied":
            assert by_choice or not (self.is_players(each.a) or self.is_players(each.b))
        if isinstance(each, ConflictSettled) and each.plain:
            assert by_choice or not any(
                map(self.is_players, self.state.realm.conflicts[each.conflict].everyone)
            )

    def _action(self, action, roll):
        self.checked += 1
        self.this_turn.append((action.faction, action.move, action.led_by, roll))
        assert not action.led_by or self.can_act(action.led_by)
        world = self.state.world
        for argument in (*roll.pros, *roll.cons):
            if secret := world.secrets.get(argument.fact):
                assert action.faction in secret.known_to and (
                    secret.told or secret.text not in argument.text
                )
            elif (
                argument.fact in world.facts
                and world.facts[argument.fact].about in world.characters
            ):
                assert self.can_act(world.facts[argument.fact].about)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sagas", type=int, default=1000)
    sagas = parser.parse_args().sagas
    checked = sum(Checker().check(random_saga(seed)) for seed in range(sagas))
    print(f"{sagas:,} sagas all ended; {checked:,} actions, decisions and statements: all true")

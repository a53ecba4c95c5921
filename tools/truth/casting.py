"""Checks that each role of a decision is filled by one who fits it."""

import re

from regnal.events.board import PlaceTaken
from regnal.game.saga.situations import situations
from tools.simulation import BY_GENRE
from tools.truth.replay import Replay


class CastChecker(Replay):
    def check_decision(self, decision):
        self.checked += 1
        content = BY_GENRE[self.state.genre].in_genre(self.state.genre)
        situation, cast = situations(content)[decision.situation], decision.cast
        words = [decision.title, decision.text, *(it.label + it.told for it in decision.options)]
        words += (effect.text for it in decision.options for effect in it.effects)
        assert not re.search(r"[{}]", " ".join(words)), words
        assert not any(it.text in " ".join(words) for it in self.state.world.secrets.values())
        assert set(situation.cast) | {"us"} == set(cast)
        for role, line in situation.cast.items():
            for query in line.split(", "):
                name, _, of = query.partition(" of ")
                assert self._is_so(name, cast[role], cast[of or "us"], cast["us"]), (
                    decision,
                    query,
                )

    def _is_so(self, claim, it, of, us):
        state, who = self.state, self.who(it)
        board, world, turn, saga = state.board, state.world, state.turn, state.saga
        place, pacts = board.places.get(it), [(each.kind, each.a, each.b) for each in board.pacts]
        is_theirs = who.faction == of and self.can_act(it)
        blows = [(by, move.target) for by, move, _, _ in self.last_turn if move and move.hostile]

        def is_bound():
            wronged = {(it, of), (of, it)} & set(board.betrayals)
            kinds = {kind for kind, *pair in pacts if set(pair) == {it, of}} - {"alliance"}
            return board.relation(it, of) == "allied" or bool(
                kinds - ({"tribute"} if wronged else set())
            )

        def led(won):
            return is_theirs and any(
                leader == it
                and move.effect == "take"
                and roll.success == won
                and any(isinstance(c, PlaceTaken) for c in roll.changes) == won
                for _, move, leader, roll in self.last_turn
                if move
            )

        def is_goal(*kinds):
            goal = state.goals.current[of]
            return goal.kind in kinds and it in (goal.target, goal.other)

        checks = {
            "wanted": lambda: place and is_goal("hold"),
            "guarded": lambda: place and is_goal("deny"),
            "kept out": lambda: it in state.realm.factions and is_goal("deny"),
            "hated": lambda: it in state.realm.factions and is_goal("humble", "avenge"),
            "courted": lambda: is_goal("ally"),
            "great work": lambda: is_goal("build"),
            "other": lambda: it != of,
            "enemy": lambda: self.at_war(it, of),
            "old enemy": lambda: any(
                turn - state.realm.opened[war] >= 2 for war in self.at_war(it, of)
            ),
            "ally": lambda: board.relation(it, of) == "allied",
            "at peace": lambda: not self.at_war(it, of),
            "unbound": lambda: not is_bound(),
            "bound": is_bound,
            "neighbour": lambda: (
                not board.places or any(it in self.around(own) for own in self.held(of))
            ),
            "stronger": lambda: len(self.held(it)) > len(self.held(of)),
            "ahead": lambda: (
                sum(f == it for f, _ in self.reached) > sum(f == of for f, _ in self.reached)
            ),
            "creditor": lambda: ("tribute", of, it) in pacts,
            "betrayer": lambda: (it, of) in board.betrayals,
            "at war": lambda: any(it in sides for sides in state.realm.conflicts.values()),
            "landless": lambda: board.places and not self.held(it),
            "landed": lambda: self.held(it) or not board.places,
            "late": lambda: 3 * (turn - saga.first_turn + 1) > 2 * saga.turns,
            "faction": lambda: self.who(of).faction == it,
            "culprit": lambda: self.who(of).by == it,
            "holder": lambda: of in self.held(it),
            "former holder": lambda: board.places[of].former == it,
            "attacker": lambda: (it, of) in blows,
            "bordering": lambda: it in self.around(of),
            "person": lambda: is_theirs,
            "leader": lambda: is_theirs and who.office == "leader",
            "heir": lambda: is_theirs and who.office == "heir",
            "follower": lambda: is_theirs and who.office != "leader",
            "officer": lambda: is_theirs and who.office not in ("leader", "heir"),
            "new leader": lambda: (
                is_theirs and who.office == "leader" and state.people.reigns[of][1:]
            ),
            "victor": lambda: led(True),
            "loser": lambda: led(False),
            "wounded": lambda: (who.faction, who.fate) == (of, "wounded"),
            "captive": lambda: (who.faction, who.fate) == (of, "captive"),
            "exile": lambda: (who.faction, who.fate) == (of, "exiled"),
            "lately dead": lambda: (
                (who.faction, who.fate) == (of, "dead") and turn - who.since <= 2
            ),
            "prisoner": lambda: (who.fate, who.by) == ("captive", of),
            "tied": lambda: any({tie.a, tie.b} == {it, of} for tie in state.people.ties),
            "place": lambda: place.holder == of,
            "outpost": lambda: (
                place.holder == of and len(self.held(of)) > 1 and board.seats.get(of) != it
            ),
            "border": lambda: place.holder != of and of in self.around(it),
            "won": lambda: place.holder == of and turn - place.changed <= 2,
            "lost": lambda: place.former == of and place.holder != of,
            "unheld": lambda: place.holder is None,
            "damaged": lambda: any(fact.sign == "-" for fact in world.facts_about([it])),
            "fought over": lambda: any(target == it for _, target in blows),
            "found": lambda: us in world.secrets[it].known_to,
            "leaked": lambda: of in world.secrets[it].known_to,
            "own secret": lambda: world.secrets[it].about == us,
            "project": lambda: world.projects[it].faction == of and not world.projects[it].hidden,
        }
        return checks[claim]()

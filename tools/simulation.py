"""Whole games played in memory by the real rules, to measure the rivals."""

import argparse
from collections import Counter, defaultdict
from random import Random
from statistics import mean

from regnal.chance.seeds import SeededRandom
from regnal.engine.play import Play
from regnal.events.board import PlaceTaken, RelationSet
from regnal.events.factions import ConflictSet, ConflictSettled
from regnal.events.turn import ActionDeclared, TurnBegan
from regnal.game.rivals.planner import case_for
from regnal.game.rulebook import COMMANDS, RULEBOOK
from regnal.game.rules.content import wording
from regnal.game.rules.moves import Position, legal_moves
from regnal.state.model import ON_PEOPLE, Move, State
from regnal.tables.content import ContentFiles

BY_GENRE = defaultdict(lambda: ContentFiles([]))  # one for each genre, so that none reads twice
CONTENT = BY_GENRE[""]
KINDS = [kind for kind, it in wording(CONTENT).moves.items() if it.target not in ON_PEOPLE]
# Twelve places, the same from either end.
DUEL_MAP = {
    "A": "BC",
    "B": "CDE",
    "C": "EF",
    "D": "EG",
    "E": "FH",
    "F": "I",
    "G": "HJ",
    "H": "IJK",
    "I": "K",
    "J": "KL",
    "K": "L",
}


def all_moves(position, faction, words):
    return [
        move
        for kind, rule in words.moves.items()
        for move in legal_moves(position, faction, kind, rule)
    ]


class Simulation:
    def __init__(self, seed, *lines):
        self.seed, self.state, self.events = seed, State(), []
        self.content = BY_GENRE[next((it[7:] for it in lines if it.startswith("/genre ")), "")]
        self.recorded = []  # the same events, without their effects
        self.type(*lines)

    def type(self, *lines):
        for line in lines:
            self.play = Play(RULEBOOK, self.state, self.content, SeededRandom({}, self.seed))
            name, _, parts = line.partition(" ")
            if name.startswith("/"):
                self.play.command(COMMANDS[name[1:]], parts)
            else:
                self.play.answer(line)
            self.events += (each for event in self.play.events for each in event.with_effects())
            self.recorded += self.play.events
            self.state.lines += 1
        return self

    def of(self, kind):
        """Each event of this kind, with its turn."""
        turn = 0
        for event in self.events:
            turn = event.number if isinstance(event, TurnBegan) else turn
            if isinstance(event, kind):
                yield turn, event

    def moves(self):
        for _, action in self.of(ActionDeclared):
            if move := action.hidden.move if action.hidden else action.move:
                yield action.faction, move.kind

    def land(self, faction):
        return len(self.state.board.held_by(faction))

    def play_turn(self, price=2, story=""):
        """The player only ever seizes the easiest neighbour. Returns the lines typed."""
        typed = ["/turn"]
        self.type(*typed)
        while self.play.question.text != "Scenes":  # it is asked for its next goal
            typed.append("")
            self.type("")
        scenes = [*filter(None, [story]), "/next"]
        typed += scenes
        self.type(*scenes)
        while self.state.realm.in_turn:
            question = self.play.question
            line = story if question.kind == "story" else ""
            if question.kind == "aim":
                line = self._easiest(question.actor, price)
            elif question.text == "Why might it work?":
                line = self._own_arguments()
            typed.append(line)
            self.type(line)
        return typed

    def _easiest(self, faction, price):
        position, realm = Position(self.play), self.state.realm
        declared = [
            each.move for each in realm.turn.actions if each.faction == faction and not each.die
        ]
        legal = {each.target for each in self.play.question.choices if each.group == "seize"}
        moves = [Move("seize", id) for id in position.places if self.state.roster[id] in legal]
        near = [each for each in moves if faction in position.holders_around(each.target)]
        tokens = realm.factions[faction].tokens
        costs = {each: price if position.opponent(each) else 1 for each in near or moves}
        able = [each for each, cost in costs.items() if cost <= tokens and each not in declared]
        Random(f"{self.seed} {realm.actions_ever}").shuffle(able)
        best = max(
            able,
            key=lambda it: case_for(position, faction, it, None).modifier,
            default=None,
        )
        return f"Seize {self.state.target_name(best)}; {costs[best]}" if best else ""

    def _own_arguments(self):
        """All that Regnal would argue for a rival in the same place, and then the turn to -."""
        action, position = self.state.action_at_hand, Position(self.play)
        is_legal = action.move in all_moves(position, action.faction, wording(CONTENT))
        pros = case_for(position, action.faction, action.move, None).pros if is_legal else ()
        return "; ".join([*(argument.text for argument in pros), "-"])


def duel(seed, income, first, second):
    """Each side has half the map. `None` is the player. Odd seeds swap who attacks."""
    game = Simulation(seed, f"/faction North; {income};", f"/faction South; {income};")
    for place in "ABCDEFGHIJKL":
        neighbours = ", ".join(f"Place {other}" for other in DUEL_MAP.get(place, ""))
        game.type(f"/place Place {place}; {'North' if place < 'G' else 'South'}; {neighbours}")
    game.type("/conflict The War; " + ("South; North" if seed % 2 else "North; South"))
    for name, temper in (("North", first), ("South", second)):
        game.type(*[f"/rival {name}; {temper}"] * bool(temper))
    return game


def strength(games):
    erratic = [duel(n, 2, "shrewd", "erratic").type("/meanwhile 10") for n in range(games)]
    figures = {"shrewd leads erratic": mean(game.land(1) > game.land(2) for game in erratic)}
    for price in (2, 1):
        leads = []
        for seed in range(games):
            game = duel(seed, 3, "shrewd", None)
            for _ in range(10):
                game.play_turn(price)
            leads.append(game.land(1) - game.land(2))
        figures[f"wins against a plain player who pays {price}"] = mean(lead > 0 for lead in leads)
        figures[f"losses against a plain player who pays {price}"] = mean(
            lead < 0 for lead in leads
        )
    return figures


def life(worlds):
    games = [Simulation(seed, "/realm", "/meanwhile 20") for seed in range(worlds)]
    kinds = [Counter(kind for _, kind in game.moves()) for game in games]
    relations = [[event for _, event in game.of(RelationSet)] for game in games]
    total = sum(kinds, Counter())
    by_temper = defaultdict(Counter)
    for game in games:
        for faction, kind in game.moves():
            by_temper[game.state.realm.factions[faction].temper][kind] += 1
    return {
        "land changes hands in the last ten turns": mean(
            any(turn > 10 for turn, _ in game.of(PlaceTaken)) for game in games
        ),
        "no move is over half of all": mean(max(k.values()) * 2 <= k.total() for k in kinds),
        "the commonest move, over all worlds": max(total.values()) / total.total(),
        "all seven moves on land, factions and projects occur": mean(
            each.keys() >= {*KINDS} for each in kinds
        ),
        "an alliance": mean(any(e.relation == "allied" for e in each) for each in relations),
        "a betrayal": mean(any(e.betrayal for e in each) for each in relations),
        "betrayals among all actions": sum(e.betrayal for each in relations for e in each)
        / total.total(),
        "a conflict opens and one ends": mean(
            len([*game.of(ConflictSet)]) > 1 and any(game.of(ConflictSettled)) for game in games
        ),
        "down to one landholder": mean(
            len({place.holder for place in game.state.board.places.values()}) == 1 for game in games
        ),
        **{
            f"{temper}: {kind}": counts[kind] / counts.total()
            for temper, counts in sorted(by_temper.items())
            for kind in KINDS
        },
    }


def purpose(worlds):
    """How often a faction takes the place farthest from it, with and without a goal naming it."""
    taken = {True: [], False: []}
    for seed in range(worlds):
        for is_named in taken:
            game = Simulation(seed, "/realm")
            places, roster = game.state.board.places, game.state.roster
            reached = game.state.board.held_by(1)
            for place in reached:
                reached += (other for other in places[place].neighbours if other not in reached)
            goal = f"Take {roster[reached[-1]]}" if is_named else "Prosper"
            game.type(f"/faction {roster[1]}; 2; {goal}", f"/rival {roster[1]}", "/meanwhile 20")
            taken[is_named].append(
                any((e.place, e.holder) == (reached[-1], 1) for _, e in game.of(PlaceTaken))
            )
    return {"a far place named is taken": mean(taken[True]), "unnamed": mean(taken[False])}


def lightness(worlds):
    lines = []
    for seed in range(worlds):
        game = Simulation(seed, "/realm")
        game.type(f"/mine {game.state.roster[1]}")
        lines += (line for _ in range(10) for line in game.play_turn(story="Story."))
    turns = 10 * worlds
    return {
        "lines typed in a turn": len(lines) / turns,
        "of them a bare Enter": lines.count("") / turns,
        "of them story": lines.count("Story.") / turns,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("measures", nargs="*", default=["strength", "life", "purpose", "lightness"])
    arguments = parser.parse_args()
    for measure in arguments.measures:
        for name, share in globals()[measure](arguments.games).items():
            shown = f"{share:6.1f}" if measure == "lightness" else f"{share:6.1%}"
            print(f"{shown}  {name}", flush=True)

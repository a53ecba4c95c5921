"""Plays games with a hero in memory, to measure the hooks and to check that each is true."""

import argparse
from collections import Counter
from copy import deepcopy
from random import Random
from statistics import mean

from regnal.events import ActionDeclared, ActionRolled, HooksGiven
from regnal.game.saga.hook_rules import hook_rules
from regnal.text.refusal import Refusal
from tools.simulation import CONTENT, Simulation
from tools.truth.hooks import PRIVATE, HookChecker

TURNS = 12
NOTE = f"%% {PRIVATE} %%"
_WEAKNESSES = NOTE, f"a fever {NOTE}"
_AIMS = (
    "Poison the wells of {place}",
    "Spread lies about {faction}",
    "Put questions to {person} " + NOTE,
    "Hold a great council",
    "Free {person}",
    "Hunt Teshel",
)


class HeroGame(Simulation):
    """Enter answers every question, but for the aims and the rulings that a test supplies."""

    def __init__(self, seed, *lines):
        self.rng = Random(seed)
        self.lines_a_turn, self.stops = [], set()  # the second holds the actions that stopped
        self.nearness = []  # for each hook: whether it names anything near, and is chiefly about it
        super().__init__(seed, *lines)

    def any(self, kind):
        names = [self.state.roster[id] for id in self.state.roster.current(kind)]
        return self.rng.choice(names or ["Nowhere"])

    def attempt(self, line):
        """Types the line, unless it is refused."""
        before = deepcopy(self.state), self.play
        try:
            self.type(line)
        except Refusal:
            self.state, self.play = before

    def turn(self, answer=lambda _: ""):
        self.type("/turn")
        self.lines_a_turn.append(1)
        while self.state.stack:
            if action := self.state.action_at_hand:
                self.stops.add(action.id)
            self.attempt("/next" if self.play.question.text == "Scenes" else answer(self))
            self.lines_a_turn[-1] += 1
        self._note_nearness()

    def _note_nearness(self):
        state = self.state
        hero, places = state.sheets.hero, state.board.places
        here = state.sheets.at.get(hero)
        near = {here, *(places[here].neighbours if here in places else ())}
        near |= {id for tie in state.people.ties_of(hero) for id in (tie.a, tie.b)}
        for hook in state.hooks.at_hand.values():
            self.nearness.append((not near.isdisjoint(hook.cast.values()), hook.subject in near))

    def hooks(self):
        """The hooks of each turn."""
        return [it.hooks for _, it in self.of(HooksGiven) if not it.is_drawn]

    def hunts(self):
        declared = (it for _, it in self.of(ActionDeclared))
        return [it.action for it in declared if it.move and it.move.kind == "hunt"]


def on_a_rolled_map(seed, *, has_ties=False, has_enemy=False, has_deeds=False):
    """Twelve turns of five rivals. The hero moves to a neighbouring place now and then."""
    game = HeroGame(seed, "/realm", "/hero Teshel", "/system pbta")
    state, rng = game.state, game.rng
    game.type(f"/go {game.any('place')}")
    if has_ties:
        people = [id for id in state.roster.current("character") if id != state.sheets.hero]
        game.type(*(f"/tie {state.roster[id]}; Teshel; cousin" for id in rng.sample(people, 2)))
    if has_enemy:
        game.type(f"/relation Teshel; {game.any('faction')}; hostile")
    for _ in range(TURNS):
        if has_deeds:
            game.type(
                "/try 1; Ask for news",
                f"/fact Teshel; knows a way into {game.any('place')} {state.turn}",
            )
        game.turn()
        state = game.state
        if rng.random() < 0.3:
            here = state.board.places[state.sheets.at[state.sheets.hero]]
            game.type(f"/go {state.roster[rng.choice(here.neighbours)]}")
    return game


def _hand_made(rng):
    names = ["Ash", "Birch", "Cedar", "Damson"][: rng.randint(2, 4)]
    lines = [f"/faction {name}; {rng.randint(1, 3)};" for name in names]
    places = ["Quarry", "Rookery", "Sluice", "Tarn", "Underhill"][: rng.choice([0, 0, 3, 5])]
    for number, place in enumerate(places):
        neighbours = ", ".join(rng.sample(places[:number], min(number, 2)))
        lines.append(f"/place {place}; {rng.choice([*names, 'nobody'])}; {neighbours}")
    lines += (f"/rival {name}; scheming" for name in names if rng.random() < 0.3)
    return [*lines, "/conflict The Feud; Ash; Birch"]


def _between_turns(game):
    rng, any = game.rng, game.any
    fate = rng.choice(
        ["free", "wounded", f"captive; {any('faction')}", "captive", "exiled", "dead"]
    )
    return rng.choice(
        [
            *[f"/go {any('place')}", "/hook", f"/hook {rng.randint(1, 3)}"] * 2,
            "/go The Ditch",
            f"/relation {any('faction')}; {any('faction')}; friendly",
            f"/tie {any('character')}; Teshel; {rng.choice(['debtor', f'cousin {NOTE}', NOTE])}",
            f"/tie Teshel; {any('character')}; guardian",
            f"/fate {any('character')}; {fate}",
            f"/relation Teshel; {any('faction')}; {rng.choice(['hostile', 'wary', 'friendly'])}",
            f"/join {rng.choice(['Teshel', 'Nin'])}; {any('faction')}",
            f"/thread What is hidden at {any('place')}? {NOTE}",
            f"/thread Repay {any(rng.choice(['faction', 'character']))}",
            f"/thread A matter {NOTE[:-2]}of {any('place')} %%",
            f"/weakness {any(rng.choice(['place', 'faction']))}; {rng.choice(_WEAKNESSES)}",
            f"/secret {any(rng.choice(['place', 'faction', 'character']))}; a {PRIVATE} cult",
            f"/deadline Winter; 4; {PRIVATE} returns",
            f"/take {any('faction')}; {any('place')}",
            f"/meanwhile {rng.randint(1, 4)}",
        ]
    )


def _in_a_turn(game):
    rng, question = game.rng, game.play.question
    names = {kind: game.any(kind) for kind in ("place", "faction")}
    names["person"] = game.any("character")
    if question.kind == "aim" and rng.random() < 0.7:
        return rng.choice(_AIMS).format(**names) + "; 1"
    if question.kind == "argument" and rng.random() < 0.3:
        stakes = ("/take {faction}; {place}", "/fate {person}; dead", "/fate {person}; free")
        stakes += ("failure /fate {person}; captive; {faction}", "/weakness {faction}; a bad name")
        return rng.choice([*(f"/stake {it}" for it in stakes), "/settle success"]).format(**names)
    return "/reroll" if question.text == "What happens?" and rng.random() < 0.1 else ""


def random_game(seed):
    """A realm, a saga or a hand-made world, with the player's rulings and notes among its turns."""
    rng = Random(seed)
    worlds = ["/realm"], [f"/genre {rng.choice(list(CONTENT.genres()))}", "/saga"], _hand_made(rng)
    game = HeroGame(seed, *worlds[seed % 3], "/hero Teshel", "/character Nin; a child")
    game.type("/tie Nin; Teshel; brother")
    if rng.random() < 0.3:
        game.attempt(f"/mine {game.any('faction')}")
    for _ in range(6):
        for _ in range(rng.randint(1, 6)):
            game.attempt(_between_turns(game))
            while game.state.stack:
                game.type("")
        if game.state.turns_left != 0 and game.state.realm.conflicts:
            game.turn(_in_a_turn)
    return game


def hook_figures(games):
    turns = [hooks for game in games for hooks in game.hooks()]
    near = [each for game in games for each in game.nearness]
    wordings = (
        Counter((it.rule, it.wording) for own in game.hooks() for it in own) for game in games
    )
    return {
        "turns with a hook": mean(map(bool, turns)),
        "hooks a turn": mean(map(len, turns)),
        "hooks that name their place, its neighbours or their people": mean(it[0] for it in near),
        "hooks that are chiefly about one of those": mean(it[1] for it in near),
        "wordings that came twice": sum(count > 1 for each in wordings for count in each.values()),
        "most lines in a turn": max(max(game.lines_a_turn) for game in games),
        "turns of four lines or fewer": mean(it <= 4 for game in games for it in game.lines_a_turn),
    }


def hunt_figures(games):
    rolled = [{it.action for _, it in game.of(ActionRolled)} & {*game.hunts()} for game in games]
    return {
        "games with a hunt": mean(map(bool, rolled)),
        "hunts a game": mean(map(len, rolled)),
        "hunts with no stop": sum(
            len(it - game.stops) for it, game in zip(rolled, games, strict=True)
        ),
    }


def main(games, checked_games):
    for title, options in {
        "A hero with only a place": {},
        "With two ties and an enemy": {"has_ties": True, "has_enemy": True},
        "With an enemy, and two deeds before every turn": {"has_enemy": True, "has_deeds": True},
    }.items():
        played = [on_a_rolled_map(seed, **options) for seed in range(games)]
        print(f"{title}, in {games} games of {TURNS} turns")
        for name, figure in (
            hook_figures(played) | (hunt_figures(played) if options else {})
        ).items():
            print(f"  {name}: {figure:.3g}")
    checkers = [HookChecker() for _ in range(checked_games)]
    checked = sum(each.check(random_game(seed)) for seed, each in enumerate(checkers))
    unmet = hook_rules(CONTENT).keys() - {hook.rule for each in checkers for hook in each.given}
    print(f"{checked_games:,} random games, {checked:,} hooks: all true, and none gives a secret")
    print(f"Hooks that never came: {', '.join(sorted(unmet)) or 'none'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--checked-games", type=int, default=1000)
    arguments = parser.parse_args()
    main(arguments.games, arguments.checked_games)

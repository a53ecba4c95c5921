"""Plays sagas on hand-made worlds, and checks that what the player wrote stays theirs."""

import argparse
from collections import Counter
from random import Random

from regnal import events
from tools.saga_play import SagaGame
from tools.saga_truth import Checker

FACTIONS = ["Ash", "Birch", "Cedar", "Damson"]
TITLES = ["Mother", "Abbot", "General", "Little"]
PARTS = ("people", "leaders", "heirs", "goals", "places", "borders", "facts", "hero")
HERO = "Teshel"


def world_lines(rng, has):
    names = FACTIONS[: rng.randint(2, 4)]
    letters = "ABCDEFGH"[: 2 * len(names)] if "places" in has else ""
    places = [f"Town {letter}" for letter in letters]
    for name in names:
        yield f"/faction {name}; {rng.randint(1, 3)};"
    for n, place in enumerate(places):
        beside = places[max(0, n - 2) : n] if "borders" in has else []
        yield f"/place {place}; {names[n // 2]}; {', '.join(beside)}"
    for name in names:
        offices = [it if f"{it}s" in has else "" for it in ("leader", "heir")] + ["guard", ""]
        titles = TITLES[: rng.randint(1, 4)]
        for title, office in zip(titles if "people" in has else [], offices, strict=False):
            yield f"/character {title} {name}{title[0].lower()}; ; {name}; {office}"
        if "goals" in has:
            other = rng.choice([each for each in names if each != name])
            aims = [f"Humble {other}", "Last the winter", *(f"Take {it}" for it in places[:2])]
            yield f"/goal {name}; {rng.choice(aims)}"
        if "facts" in has:
            yield f"/weakness {name}; the premise of {name}"
            yield f"/secret {name}; what {name} hides"
    if "facts" in has:
        yield from (f"/weakness {place}; the premise of {place}" for place in places)
    if "hero" in has:
        yield from (f"/hero {HERO}", f"/join {HERO}; {rng.choice(names)}")
        yield from (f"/go {place}" for place in places[:1])


class OwnSaga(SagaGame):
    """A leader is ruled dead in the third turn. The player names someone new, or nobody."""

    def __init__(self, seed, genre):
        rng = Random(seed)
        self.has = {part for part in PARTS if rng.random() < 0.6}
        self.asked, self.named, self.shown, self.ruled = 0, [], [], None
        super().__init__(
            seed,
            f"/genre {genre}",
            *world_lines(rng, self.has),
            policy=rng.choice(["random", "last"]),
        )
        self.made = len(self.recorded)
        self.type("/saga").take_side().play_out(3)
        for leader in filter(None, [self.state.world.holder_of("leader", 2)]):
            self.type(f"/fate {self.state.roster[leader]}; dead")
            self.ruled = self.play.events[0] if self.play.events else None
        self._answer_all()
        if seed % 3 == 0:
            self.type("/meanwhile 5")._answer_all()
        self.play_out()

    def type(self, *lines):
        for line in lines:
            question = super().type(line).play.question
            rows = (*self.play.rows, *question.about, *question.details)
            self.shown += [str(rows), str(self.play.passages), question.text, question.how]
        return self

    def _answer_all(self):
        while self.state.stack:
            self.type(self._answer(self.play.question))

    def _answer(self, question):
        if not question.text.startswith("Who leads"):
            return super()._answer(question)
        self.asked += 1
        self.named += [f"Newcomer{self.asked}"] * (self.rng.random() < 0.5)
        return self.named[-1] if f"Newcomer{self.asked}" in self.named else ""


def faults(game):
    """Yields each loss or invention that the player did not do, choose or agree to."""
    made = game.recorded[: game.made]
    facts = {it.fact for it in made if isinstance(it, events.FactRecorded | events.SecretKept)}
    hero = game.state.sheets.hero
    own_actions, is_chosen = set(), False
    for event in game.recorded[game.made :]:
        is_rivals = isinstance(event, events.DecisionPut) and event.by_rival
        if is_rivals and not event.decision.terms:
            yield from (id for id in event.decision.named if id in game.state.world.characters)
        if isinstance(event, events.ActionDeclared) and event.faction == game.me:
            own_actions.add(event.action)
        if isinstance(event, events.DecisionMade | events.FinaleCalled):
            is_chosen = not getattr(event, "by_rival", True)  # and so is any showdown that follows
        by_choice = is_chosen and isinstance(event, events.DecisionMade | events.ShowdownWon)
        for each in () if by_choice or event is game.ruled else event.with_effects():
            match each:
                case events.FateSet(fate="dead" | "exiled") | events.Tied():
                    yield each
                case events.FateSet(fate="captive" | "wounded") if each.character == hero:
                    yield each
                case events.FactStruck() | events.SecretRevealed() if each.fact in facts:
                    if getattr(event, "action", None) not in own_actions:
                        yield each
                case events.CharacterNoted() | events.CharacterCast():
                    if each.name not in game.named:
                        yield each
                case events.FactionSet() | events.PlaceSet() | events.ChangesListed():
                    yield each


def decisions(game):
    return sum(not event.by_rival for _, event in game.of(events.DecisionPut))


def genre_of(seed):
    return "kingdoms" if seed % 4 == 3 else "plain"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sagas", type=int, default=200)
    count, met, asked, worlds = parser.parse_args().sagas, {}, 0, Counter()
    for seed in range(count):
        game = OwnSaga(seed, genre_of(seed))
        assert Checker().check(game) and not [*faults(game)], (seed, [*faults(game)])
        kind = genre_of(seed), "people" if "people" in game.has else "no people"
        met.setdefault(kind, []).append(decisions(game))
        asked += bool(game.asked)
        worlds[frozenset(game.has)] += 1
    print(f"{count} sagas on {len(worlds)} kinds of world all ended, and lost and invented nothing")
    print(f"sagas in which the player was asked who leads: {asked}")
    for kind, each in sorted(met.items()):
        print(
            f"decisions, {', '.join(kind)}: {sum(each) / len(each):.1f}, and {min(each)} at least"
        )

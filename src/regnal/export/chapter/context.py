"""What a chapter draws on: the phrases of `chapter.toml`, and how things stand."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Annotated

from msgspec import Meta, Struct

from regnal.export.record import labels
from regnal.export.record.record import Front, MapView, Record
from regnal.export.record.subjects import SubjectTie
from regnal.game.rules.goal_status import progress
from regnal.journal.markdown import as_published
from regnal.state.model import Goal, State
from regnal.state.roster import FACTION, THREAD
from regnal.text.validation import CLOSED, naming
from regnal.text.words import clause, filled, listed, mid_sentence

Templates = Annotated[list[str], Meta(min_length=1)]
_AT_PEACE = (labels.ALLIED, labels.PEACE, labels.TRUCE)
_AIM_LABEL = re.compile(r"(?i)^((vow|oath|quest|mission|goal|job)\s*[:–—-]\s*)?(to )?")


class ChapterWords(Struct):
    verbs: str
    words: Annotated[dict[str, str], CLOSED]
    lines: Annotated[dict[str, Templates], CLOSED, naming()]
    titles: Annotated[dict[str, Templates], naming("who", "whom", "place")]


class Phrases:
    """Fills in the chapter's phrases. A key's lines are used in turn, to avoid repeats."""

    def __init__(self, words: ChapterWords) -> None:
        self.words = words.words
        self._data = words
        self._used: Counter[str] = Counter()

    def say(self, key: str, **names: object) -> str:
        return filled(self._next(key), **names)

    def clause(self, key: str, **names: object) -> str:
        return clause(self._next(key), **names)

    def _next(self, key: str) -> str:
        self._used[key] += 1
        lines = self._data.lines[key]
        return lines[(self._used[key] - 1) % len(lines)]

    def number(self, number: int) -> str:
        numbers = self.words["numbers"].split()
        return numbers[number] if number < len(numbers) else str(number)

    def count(self, number: int, noun: str) -> str:
        return f"{self.number(number)} {noun}{'' if number == 1 else 's'}"

    def infinitive(self, goal: str) -> str:
        """Returns a goal fit to follow "to", or nothing if it reads better in quotation marks."""
        aim = self.aim(goal)
        is_verb = aim.partition(" ")[0].lower() in self._data.verbs.split()
        is_spoken = re.search(r"[.!?] |\?|\b(I|me|my|we|us|our)\b", aim)
        return aim[:1].lower() + aim[1:] if is_verb and not is_spoken else ""

    def aim(self, name: str) -> str:
        """Returns what a thread or a clock sets out to do, without any `Vow:`, or else ""."""
        aim = _AIM_LABEL.sub("", name).rstrip(".")
        first, _, rest = aim.partition(" ")
        is_verb = first.lower() in self._data.verbs.split() and rest and not rest.startswith("of ")
        return aim if is_verb or not name.startswith(aim) else ""


def names(some: Iterable[str]) -> str:
    return listed(map(mid_sentence, some))


class Standing(Struct):
    """How things stand at one moment, as far as the pages tell it."""

    turn: int
    names: dict[int, str]  # of all that has been named
    ties: dict[int, list[SubjectTie]]  # of what is still in the story
    factions: list[int]
    own: list[int]  # the player's
    fronts: list[Front]
    view: MapView | None
    hero: int  # or 0
    threads: list[int]
    clocks: list[int]  # those not yet full
    near_goal: list[int]  # the factions that one more action could bring to theirs
    wanted: dict[int, int]  # by faction, the place that its goal is to hold
    against: dict[int, int]  # by faction, the one that its goal is to bring down
    turns_left: int | None

    def other(self, id: int, label: str) -> int:
        return next((tie.other for tie in self.ties.get(id, ()) if tie.label == label), 0)

    def text(self, id: int, label: str) -> str:
        return next((tie.text for tie in self.ties.get(id, ()) if tie.label == label), "")

    def tied_to(self, other: int, label: str) -> list[int]:
        """Returns those with such a tie to `other`: with HOLDER, the places that it holds."""
        wanted = SubjectTie(label, other)
        return [id for id, ties in self.ties.items() if wanted in ties]

    def people_tied_to(self, person: int) -> list[int]:
        bonds = ((id, it) for id, ties in self.ties.items() for it in ties)
        pairs = ((id, it.other) for id, it in bonds if it.label == labels.BOND)
        return [a if b == person else b for a, b in pairs if person in (a, b)]

    def is_nearly_full(self, clock: int) -> bool:
        return SubjectTie(labels.NEARLY_FULL) in self.ties[clock]

    def wars(self) -> list[tuple[int, int, Front]]:
        """Returns each attacker with each of its defenders, unless they have since made up."""
        wars = []
        for front in self.fronts:
            for attacker, defender in product(front.attackers, front.defenders):
                ties = self.ties.get(attacker.id, ())
                if not any(SubjectTie(label, defender.id) in ties for label in _AT_PEACE):
                    wars.append((attacker.id, defender.id, front))
        return wars


def standing(record: Record, state: State) -> Standing:
    subjects = record.subjects
    current = [it for it in subjects.all() if it.closed is None and subjects.is_current(it, state)]
    ties = {each.id: subjects.ties_of(each.id, state) for each in current}
    factions = [each.id for each in current if each.kind == FACTION]
    goals = {  # a goal that was cut or reworded may mean something else now
        id: goal
        for id, goal in state.goals.current.items()
        if id in factions and SubjectTie(labels.GOAL, 0, as_published(goal.text)) in ties[id]
    }
    nearness = {id: progress(state, id, goal) for id, goal in goals.items()}
    heroes = [it.id for it in subjects.among(state.sheets.heroes) if it.id in ties]
    heroes = [id for id in heroes if SubjectTie(labels.HERO, 0, labels.HERO) in ties[id]]
    return Standing(
        state.turn,
        {each.id: each.name for each in subjects.all()},
        ties,
        factions,
        [id for id in state.own_factions if id in factions],
        record.war.now(state).fronts,
        record.land.view(state),
        heroes[-1] if heroes else 0,
        [each.id for each in current if each.kind == THREAD],
        [id for id, it in state.world.clocks.items() if id in ties and it.filled < it.size],
        [id for id, how in nearness.items() if how.is_near and not how.is_reached],
        {id: goal.target for id, goal in goals.items() if goal.kind == "hold" and goal.target},
        {id: foe for id, goal in goals.items() if (foe := _foe(goal))},
        state.turns_left,
    )


def _foe(goal: Goal) -> int | None:
    return {"humble": goal.target, "avenge": goal.other}.get(goal.kind or "")

"""What `moves.toml` and `wording.toml` hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from regnal.chance.table import Shelf
from regnal.systems.changes.effect import OF_MOVES, check_effect
from regnal.systems.goals.model import GoalKind
from regnal.systems.moves.model import TAKE, Move, Target
from regnal.text.matching import name_key
from regnal.text.slips import CLOSED, Slip, must_be_among, must_name_only, naming
from regnal.text.words import quoted

Lines = Annotated[list[str], Meta(min_length=1), naming()]
_Aims = Annotated[list[str], Meta(min_length=1), naming("target")]
_Outcomes = Annotated[list[str], Meta(min_length=1), naming("faction", "target")]
_LedOutcomes = Annotated[list[str], naming("faction", "target", "leader")]
_Facts = Annotated[list[str], Meta(min_length=1), naming("faction", "other")]
_Reasons = Annotated[list[str], Meta(min_length=1), naming("target", "other", "third", "detail")]
_Verbs = dict[str, Lines]
_TARGET_KINDS = {"enemy": "faction/place", "own place": "place", "weakness": "fact"}


class MoveRule(Struct):
    target: Target
    effects: Annotated[list[str], Meta(min_length=1)]
    verbs: Lines  # the first is the one that Regnal offers
    aims: _Aims
    success: _Outcomes
    failure: _Outcomes
    hostile: bool = False
    weight: float = 1  # how much rivals like it
    suits: tuple[str, ...] = ()  # whole facts, and beginnings of words in others
    led_success: _LedOutcomes = []
    led_failure: _LedOutcomes = []

    @property
    def effect(self) -> str:
        return self.effects[0].split()[0].lower()

    def moves(self, kind: str, targets: list[int]) -> list[Move]:
        effect = self.effect
        return [Move(kind, target, self.target, effect, self.hostile) for target in targets]


class MoveWords(Struct):
    """What a wording.toml may change of a move."""

    suits: tuple[str, ...] | None = None
    aims: _Aims | None = None
    success: _Outcomes | None = None
    failure: _Outcomes | None = None


class Names(Struct):
    """A seed rolls the same /realm only while these keep their order."""

    friendly_goals: Lines
    wars_for_places: Annotated[list[str], Meta(min_length=1), naming("place", "bare")]
    wars: Lines
    projects: Lines
    goals: Annotated[list[str], Meta(min_length=1), naming("place", "home", "other")]
    strengths: Lines
    weaknesses: Lines
    secrets: Lines
    leaders: Lines
    openings: Lines
    introductions: Lines
    places: Lines
    place_starts: Lines
    place_ends: Lines


class Wording(Struct):
    outcomes: Annotated[dict[str, _LedOutcomes], CLOSED]  # where a move's own would be untrue
    arguments: Annotated[dict[str, Annotated[str, naming("other")]], CLOSED]
    gains: Annotated[dict[str, _Facts], CLOSED]  # the facts that moves leave behind
    stakes: Annotated[dict[str, Annotated[str, naming()]], CLOSED]  # by effect
    reasons: Annotated[dict[str, _Reasons], CLOSED]
    phrases: Annotated[dict[str, Annotated[str, naming()]], CLOSED]
    goals: dict[GoalKind, Annotated[list[str], naming("place", "faction", "person", "project")]]
    names: Names


class _File(Wording):
    moves: dict[str, MoveWords] = {}


class Words(Wording, dict=True):
    """The wording, with every move."""

    moves: dict[str, MoveRule]

    @cached_property
    def suited(self) -> Callable[[str], frozenset[str]]:
        """Gives the moves that a fact suits."""
        return _suiting(tuple((kind, rule.suits) for kind, rule in self.moves.items()))

    @cached_property
    def conquests(self) -> set[str]:
        """The moves that take a place."""
        return {kind for kind, rule in self.moves.items() if rule.effect == TAKE}


@lru_cache(maxsize=8)
def _suiting(lists: tuple[tuple[str, tuple[str, ...]], ...]) -> Callable[[str], frozenset[str]]:
    keys = {kind: tuple(map(name_key, own)) for kind, own in lists}

    @lru_cache(maxsize=8192)
    def suited(text: str) -> frozenset[str]:
        """Returns those that list the whole fact or, if none does, the start of a word in it."""
        key = name_key(text)
        whole = [kind for kind, own in keys.items() if key in own]
        words = re.findall(r"\w+", key)
        begun = (kind for kind, own in keys.items() if any(it.startswith(own) for it in words))
        return frozenset(whole or begun)

    return suited


def wording(shelf: Shelf) -> Words:
    return shelf.remembered(_words)


def _words(shelf: Shelf) -> Words:
    file = shelf.data("wording", _File, check=_check_wording)
    verbs = shelf.data("verbs", _Verbs, check=_check_verbs, adding=True)
    moves = {
        kind: replace(rule, verbs=list(dict.fromkeys(rule.verbs + verbs.get(kind, []))))
        for kind, rule in _reworded(_rules(shelf), file.moves).items()
    }
    fields = asdict(file)
    fields["moves"] = moves
    return Words(**fields)


def _rules(shelf: Shelf) -> dict[str, MoveRule]:
    return shelf.data("moves", dict[str, MoveRule], check=_check_rules)


def _reworded(rules: dict[str, MoveRule], words: dict[str, MoveWords]) -> dict[str, MoveRule]:
    changed = {
        kind: replace(rules[kind], **{k: v for k, v in asdict(own).items() if v is not None})
        for kind, own in words.items()
    }
    return rules | changed


def after_verbs(aim: str, verbs: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Yields each move whose verb begins the aim, with the rest: `take back` before `take`."""
    key = name_key(aim)
    known = [(name_key(verb), kind) for kind, words in verbs.items() for verb in words if verb]
    for verb, kind in sorted(known, key=lambda pair: -len(pair[0])):
        rest = key.removeprefix(verb)
        # Some scripts have no spaces between words.
        if rest != key and (rest[:1] == " " or verb[-1] > "\u2e80"):
            yield kind, rest.strip()


def _check_verbs(verbs: dict[str, list[str]], shelf: Shelf) -> None:
    for kind in verbs:
        must_be_among(kind, kind, _rules(shelf), "a move")


def _check_wording(file: _File, shelf: Shelf) -> None:
    for kind, words in file.moves.items():
        must_be_among(f"moves.{kind}", kind, _rules(shelf), "a move")
        _check_aims(f"moves.{kind}", kind, words.aims or [], _rules(shelf), shelf)


def _check_rules(rules: dict[str, MoveRule], shelf: Shelf) -> None:
    for kind, rule in rules.items():
        roles = {"us": "faction", "target": _TARGET_KINDS.get(rule.target, rule.target)}
        roles |= {"them": "faction"} if rule.target in ("place", "enemy", "faction") else {}
        for line in rule.effects:
            check_effect(f"{kind}.effects", line, roles, OF_MOVES)
            must_name_only(f"{kind}.effects", line, ("faction", "other"))
        _check_aims(kind, kind, rule.aims, rules, shelf)


def _check_aims(
    key: str, kind: str, aims: list[str], rules: dict[str, MoveRule], shelf: Shelf
) -> None:
    added = shelf.data("verbs", dict[str, list[str]], adding=True)
    verbs = {name: rule.verbs + added.get(name, []) for name, rule in rules.items()}
    for aim in aims:
        readings = after_verbs(aim, verbs)
        named = (name for name, rest in readings if re.match(r"(the )?\{target\}(?!['’\w])", rest))
        if (read := next(named, None)) != kind:
            problem = f"would read as {read}" if read else f"would not read as {kind}"
            advice = f"begin it with one of its verbs, such as “{verbs[kind][0]} {{target}}”."
            raise Slip(f"{key}.aims", f"{quoted(aim)} {problem}; {advice}")

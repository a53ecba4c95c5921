"""What the game's TOML files hold, and the checks on a player's own."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from regnal.chance.table import Content
from regnal.state.model import ON_PEOPLE, TAKE, Effect, GoalKind, Move, Target
from regnal.text.matching import name_key
from regnal.text.validation import CLOSED, DataError, must_be_among, must_name_only, naming
from regnal.text.words import quoted, whole_number

SUBJECT = "faction/person/place"
# What follows each verb. `text` stands after a colon, and `text?` may be left out.
VERBS: Mapping[str, tuple[str, ...]] = {
    "take": ("faction", "place"),
    "cede": ("place", "faction"),
    "abandon": ("place",),
    "fortify": ("place", "text?"),
    "strength": (SUBJECT, "text"),
    "weakness": (SUBJECT, "text?"),
    "fact": (SUBJECT, "text"),
    "strike": ("fact",),
    "advance": ("project",),
    "finish": ("project",),
    "expose": ("faction", "faction"),
    "reveal": ("secret",),
    "hush": ("faction", "secret"),
    "tokens": ("faction", "number"),
    "closer": ("faction", "faction"),
    "colder": ("faction", "faction"),
    "truce": ("faction", "faction", "number"),
    "tribute": ("faction", "faction", "number"),
    "offend": ("faction", "faction"),
    "ally": ("faction", "faction"),
    "war": ("faction", "faction"),
    "peace": ("faction", "faction"),
    "free": ("person",),
    "wound": ("person",),
    "heal": ("person",),
    "exile": ("person",),
    "capture": ("faction", "person"),
    "kill": ("faction", "person"),
    "die": ("person",),
    "join": ("person", "faction"),
    "appoint": ("person", "text"),
    "tie": ("person", "person", "text"),
    "bennie": ("person",),
    "achieve": ("faction",),
}
# A reroll must be able to take back what a move has done.
OF_MOVES = (
    *("take", "abandon", "fortify", "strength", "weakness", "fact", "strike", "advance"),
    *("expose", "tokens", "closer", "colder", "truce", "tribute", "free", "wound", "capture"),
)
Lines = Annotated[list[str], Meta(min_length=1), naming()]
_Aims = Annotated[list[str], Meta(min_length=1), naming("target")]
_Outcomes = Annotated[list[str], Meta(min_length=1), naming("faction", "target")]
_LedOutcomes = Annotated[list[str], naming("faction", "target", "leader")]
_Facts = Annotated[list[str], Meta(min_length=1), naming("faction", "other")]
_Reasons = Annotated[list[str], Meta(min_length=1), naming("target", "other", "third", "detail")]
_Verbs = dict[str, Lines]
_TARGET_KINDS = {"enemy": "faction/place", "own place": "place", "weakness": "fact"}
_TARGET_KINDS |= dict.fromkeys(ON_PEOPLE, "person")
_WITH_ANOTHER = ("place", "enemy", "faction", "captive", "person")
_Line = Annotated[str, naming()]
_Sentences = Annotated[dict[str, Lines], CLOSED]
_Phrases = Annotated[dict[str, _Line], CLOSED]
DEFAULT_TEMPER = "shrewd"
Weights = dict[str, float]


def bound(line: str, cast: Mapping[str, int]) -> Effect:
    """Returns the effect of a line such as `weakness us: an empty purse`, for this cast."""
    words, _, text = line.partition(":")
    verb, *roles = words.lower().split()
    return Effect(verb, tuple(cast[r] if r in cast else int(r) for r in roles), text.strip())


def check_effect(
    key: str, line: str, roles: Mapping[str, str], verbs: tuple[str, ...] = ()
) -> None:
    """Raises a DataError unless the line fits its verb. `roles` gives the kind of each."""
    words, _, text = line.partition(":")
    verb, *given = words.lower().split() or [""]
    must_be_among(key, verb, verbs or VERBS, "an effect that can stand here")
    wanted = [kind for kind in VERBS[verb] if not kind.startswith("text")]
    takes_text = len(wanted) < len(VERBS[verb])
    needs_text = "text" in VERBS[verb] and not text.strip()
    if len(given) != len(wanted) or needs_text or (text and not takes_text):
        usage = " ".join([verb, *(kind.upper() for kind in wanted)])
        raise DataError(key, f"{quoted(line)} must read: {usage}{': WORDS' if takes_text else ''}.")
    for role, kind in zip(given, wanted, strict=True):
        if kind == "number":
            if not 0 < abs(whole_number(role) or 0) < 10 or role[0] not in "+-123456789":
                problem = f"{quoted(line)} needs a number from 1 to 9 in place of {role}."
                raise DataError(key, problem)
            continue
        must_be_among(key, role, roles, "a role")
        if not set(roles[role].split("/")) <= set(kind.split("/")):
            raise DataError(key, f"{quoted(line)} needs a {kind}, and {role} is a {roles[role]}.")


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


class Names(Struct):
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
    likely: dict[str, Annotated[list[str], naming("it", "us", "them")]]  # stakes, by a name's kind
    reasons: Annotated[dict[str, _Reasons], CLOSED]
    phrases: Annotated[dict[str, Annotated[str, naming()]], CLOSED]
    goals: dict[GoalKind, Annotated[list[str], naming("place", "faction", "person", "project")]]
    names: Names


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


def wording(content: Content) -> Words:
    return content.remembered(_words)


def _words(content: Content) -> Words:
    verbs = content.data("verbs", _Verbs, check=_check_verbs, adding=True)
    moves = {
        kind: replace(rule, verbs=list(dict.fromkeys(rule.verbs + verbs.get(kind, []))))
        for kind, rule in _rules(content).items()
    }
    return Words(**asdict(content.data("wording", Wording)), moves=moves)


def _rules(content: Content) -> dict[str, MoveRule]:
    return content.data("moves", dict[str, MoveRule], check=_check_rules)


def after_verbs(aim: str, verbs: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Yields each move whose verb begins the aim, with the rest: `take back` before `take`."""
    key = name_key(aim)
    known = [(name_key(verb), kind) for kind, words in verbs.items() for verb in words if verb]
    for verb, kind in sorted(known, key=lambda pair: -len(pair[0])):
        rest = key.removeprefix(verb)
        # Some scripts have no spaces between words.
        if rest != key and (rest[:1] == " " or verb[-1] > "\u2e80"):
            yield kind, rest.strip()


def _check_verbs(verbs: dict[str, list[str]], content: Content) -> None:
    for kind in verbs:
        must_be_among(kind, kind, _rules(content), "a move")


def _check_rules(rules: dict[str, MoveRule], content: Content) -> None:
    for kind, rule in rules.items():
        roles = {"us": "faction", "target": _TARGET_KINDS.get(rule.target, rule.target)}
        roles |= {"them": "faction"} if rule.target in _WITH_ANOTHER else {}
        for line in rule.effects:
            check_effect(f"{kind}.effects", line, roles, OF_MOVES)
            must_name_only(f"{kind}.effects", line, ("faction", "other"))
        _check_aims(kind, rules, content)


def _check_aims(kind: str, rules: dict[str, MoveRule], content: Content) -> None:
    added = content.data("verbs", dict[str, list[str]], adding=True)
    # One verb may serve for a place and for a person, since the name tells which.
    on_people = rules[kind].target in ON_PEOPLE
    alike = {name: it for name, it in rules.items() if (it.target in ON_PEOPLE) == on_people}
    verbs = {name: rule.verbs + added.get(name, []) for name, rule in alike.items()}
    for aim in rules[kind].aims:
        readings = after_verbs(aim, verbs)
        named = (name for name, rest in readings if re.match(r"(the )?\{target\}(?!['’\w])", rest))
        if (read := next(named, None)) != kind:
            problem = f"would not read as {kind}"
            advice = f"begin it with one of its verbs, such as “{verbs[kind][0]} {{target}}”."
            if read:
                problem = f"would read as {read}, which has that verb"
                advice = f"use another verb for {kind}, or take this one out of {read}.verbs."
            raise DataError(f"{kind}.aims", f"{quoted(aim)} {problem}; {advice}")


class Calendar(Struct):
    seasons: Lines
    ordinals: Lines
    date: Annotated[str, naming("season", "nth", "year", "leader")]


class Cast(Struct):
    fighters: Lines  # titles
    talkers: Lines
    elder: str
    strengths: Lines
    weaknesses: Lines
    ties: Lines
    names: Lines  # for when the table of given names runs out


class SagaWords(Struct):
    nouns: Annotated[dict[str, _Line], CLOSED]  # what a situation may call for, as {troops}
    calendar: Calendar
    people: Cast
    assets: Lines
    goals: _Sentences
    answers: _Phrases
    cards: _Sentences
    verbs: _Sentences  # that begin a showdown's stakes
    talk: _Phrases
    epilogue: _Phrases
    phrases: _Phrases


def saga_words(content: Content) -> SagaWords:
    return content.data("saga", SagaWords)


class Temper(Struct):
    about: str = ""
    weights: Weights = {}  # multipliers, by the name of a move, a motive, a restraint or a change
    noise: float = 0.2  # how far its judgement of a move may stray, either way
    hides_projects: bool = False
    picks_evenly: bool = False


class Tempers(Struct):
    motives: Annotated[Weights, CLOSED]
    restraints: Annotated[Weights, CLOSED]
    changes: Annotated[Weights, CLOSED]
    goals: Annotated[Weights, CLOSED]
    chances: Annotated[Weights, CLOSED]
    tempers: dict[str, Temper]

    @property
    def moods(self) -> list[str]:
        """The tempers that a rolled faction may have."""
        return [name for name, temper in self.tempers.items() if not temper.picks_evenly]

    def named(self, name: str | None) -> Temper:
        """Returns that temper, or the default one if there is no such name."""
        return self.tempers.get(name or "") or self.tempers[DEFAULT_TEMPER]


def tempers(content: Content) -> Tempers:
    return content.data("tempers", Tempers, check=_check)


def weights_of(content: Content, temper: str | None) -> Weights:
    """Returns the weight of each move, motive, restraint and change, as the temper sees it."""
    by_temper = content.remembered(_by_temper)
    return by_temper.get(temper or "") or by_temper[DEFAULT_TEMPER]


def _by_temper(content: Content) -> dict[str, Weights]:
    common = _common(tempers(content), content)
    return {
        name: {key: weight * temper.weights.get(key, 1) for key, weight in common.items()}
        for name, temper in tempers(content).tempers.items()
    }


def _common(file: Tempers, content: Content) -> Weights:
    moves = {kind: rule.weight for kind, rule in wording(content).moves.items()}
    return moves | file.motives | file.restraints | file.changes | file.goals


def _check(file: Tempers, content: Content) -> None:
    for name, temper in file.tempers.items():
        for key in temper.weights:
            must_be_among(f"tempers.{name}.weights.{key}", key, _common(file, content), "a weight")

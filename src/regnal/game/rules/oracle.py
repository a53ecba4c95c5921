"""The yes-or-no oracle, a player's own oracle, and tension."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from regnal.chance.dice import Throw, die
from regnal.chance.rolls import Request, columns_of, read_request, roll, roll_named
from regnal.chance.table import Content
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, numbers
from regnal.events import Event, OracleAsked, SceneOpened, SceneTested, TensionSet, TurnEnded
from regnal.state.model import EXPOSE, Turn
from regnal.text.matching import closest, name_key
from regnal.text.refusal import Refusal
from regnal.text.words import listed, number_between, one_line, quoted

D100 = die(100)
ODDS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
TWIST_TABLE = "Twist"
LOWEST_TENSION, USUAL_TENSION, HIGHEST_TENSION = 1, 5, 9
SHIFT = 5  # points of chance for each step of tension
SCENE_RISK = 4  # in a hundred, for each point of tension: of an interruption, and of a change
LONGEST_PHRASE = 6  # words
_Phrases = dict[str, Annotated[int, Meta(ge=0, le=100)]]
_QUESTION_WORD = r"(is|are|was|were|do|does|did|has|have|will|would|can|could)\b"
_ONLY_ODDS = r"likely|\d|[,:;]$| certain$"
_OURS = Request(D100)
INCIDENT = "Incident"


def shifted(chance: int, tension: int | None) -> int:
    shift = SHIFT * ((tension or USUAL_TENSION) - USUAL_TENSION)
    return max(min(chance, SHIFT), min(max(chance, 100 - SHIFT), chance + shift))


def scene_outcome(tension: int, roll: int) -> str:
    if roll <= SCENE_RISK * tension:
        return "interrupted"
    return "altered" if roll <= 2 * SCENE_RISK * tension else "as expected"


def answer(chance: int, roll: int) -> str:
    word, first, last = ("Yes", 1, chance) if roll <= chance else ("No", chance + 1, 100)
    fifth = (last - first + 1) // 5
    from_boundary = chance - roll if word == "Yes" else roll - first
    if from_boundary < fifth:
        return f"{word}, but"
    return f"{word}, and" if from_boundary > last - first - fifth else word


def brings_twist(roll: int) -> bool:
    return roll % 11 == 0 or roll == 100


def known_odds(content: Content) -> dict[str, int]:
    listed_odds = content.data("odds", _Phrases)
    phrases = {name_key(phrase): chance for phrase, chance in listed_odds.items()}
    return ODDS | phrases | ODDS  # the five come first, and cannot be changed


def read_question(typed: str, known: Mapping[str, object] = ODDS) -> tuple[str, str]:
    """Returns the odds and the question."""
    typed = one_line(typed)
    if percent := re.match(r"([-+−]?[\d.,]+) ?%(?: |$)", typed):
        return f"{number_between(percent[1], 0, 100, 'A percentage')}%", typed[percent.end() :]
    words = typed.split(" ", LONGEST_PHRASE)
    sizes = range(min(len(words), LONGEST_PHRASE), 0, -1)
    splits = [(" ".join(words[:size]), " ".join(words[size:])) for size in sizes]
    for lead, rest in splits:
        odds = name_key(lead).rstrip(",:;")
        if odds in known and _opens(lead, odds, rest):
            return odds, rest
    for lead, rest in reversed(splits):
        is_word = " " not in lead
        opens_question = is_word or re.match(_QUESTION_WORD, rest.lower())
        if lead.islower() and rest[:1].isupper() and opens_question:
            if meant := closest(lead.rstrip(",:;"), ODDS if is_word else known, 0.8):
                raise Refusal(f"{quoted(lead)} is not one of the odds; did you mean {meant}?")
            break
    return "even", typed


def _opens(lead: str, odds: str, rest: str) -> bool:
    """Whether the first words are the odds. In `Certain lords flee?` they are not."""
    if not rest or rest[0].isupper() or rest[0] == "¿" or re.match(_QUESTION_WORD, rest):
        return True
    if odds in ODDS:
        return lead != odds.capitalize() or "likely" in odds
    return bool(re.search(_ONLY_ODDS, lead.lower()))


def chance_of(odds: str, known: Mapping[str, int]) -> int | None:
    return int(odds[:-1]) if re.fullmatch(r"\d{1,3}%", odds) else known.get(odds)


def chance_in(label: str, known: Mapping[str, int]) -> int | None:
    """Returns the chance that a label names, such as `Very likely`, `Fate (unlikely)` or `30%`."""
    key = name_key(label)
    if percent := re.search(r"\b(\d{1,3}) ?%", key):
        return int(percent[1])
    phrases = [each for each in known if re.search(rf"(?<!\w){re.escape(each)}(?!\w)", key)]
    return known[max(phrases, key=len)] if phrases else None


class Query(Struct, frozen=True):
    """A question that is ready to be rolled."""

    odds: str
    question: str
    request: Request
    used: str  # the chance or the column, unless the odds say it all
    chance: int = 0

    def answered(self, content: Content, rng: Random, own: Throw | None) -> OracleAsked:
        result = roll(self.request, content, rng, own)
        total, words, twist = result.throw.total, result.text, ""
        if not self.request.table:
            words = answer(self.chance, total)
            twist = roll_named(TWIST_TABLE, content, rng) if brings_twist(total) else ""
        dice = str(self.request.dice)
        return OracleAsked(self.question, self.odds, total, words, twist, self.used, dice)


class Oracle:
    """Regnal's own, or with a `name` the player's."""

    def __init__(self, content: Content, name: str = "", tension: int | None = None) -> None:
        self._name, self._tension = name, tension
        self._known = known_odds(content)
        self.columns = self._columns(content) if name else {}  # by the odds that they are named for
        chances = {label: chance_in(label, self._known) for label in self.columns}
        self._chances = {label: chance for label, chance in chances.items() if chance is not None}
        self._whole = self._as_one_table(content) if name and not self._chances else None

    def _columns(self, content: Content) -> dict[str, Request]:
        """Returns what to roll for each odds: tables such as `Fate likely`, or one's columns."""
        opening = f"{name_key(self._name)} "
        apart = {
            key.removeprefix(opening).strip(" -–:()"): Request(table.dice, table)
            for table in content.tables()
            if (key := name_key(table.name).replace(":", " ")).startswith(opening)
            and chance_in(key.removeprefix(opening), self._known) is not None
        }
        if len(apart) > 1:
            return apart
        return {name_key(label): each for label, each in columns_of(self._name, content).items()}

    def _as_one_table(self, content: Content) -> Request | None:
        tables = {each.table.name for each in self.columns.values() if each.table}
        return read_request(self._name, content) if len(tables) < 2 else None

    @property
    def odds(self) -> dict[str, str]:
        """Those worth offering, with what each means."""
        if self._name:
            return {label: self.columns[label].title for label in self._chances or self.columns}
        return {odds: f"{self._chance(odds)}% yes" for odds in ODDS}

    def _chance(self, odds: str) -> int | None:
        chance = self._chances.get(odds, chance_of(odds, self._known))
        return chance if chance is None or odds.endswith("%") else shifted(chance, self._tension)

    def _nearest(self, odds: str, chance: int) -> str:
        """Returns the column nearest to a chance, or "" if two are equally good."""
        ranked = sorted(
            (abs(own - chance), label != odds, abs(own - 50), own, label)
            for label, own in self._chances.items()
        )
        ties = {each[3] for each in ranked if each[:3] == ranked[0][:3]}
        return ranked[0][-1] if len(ties) == 1 else ""

    def read(self, typed: str) -> Query:
        return self.query(*read_question(typed, self._known | self.columns))

    def query(self, odds: str, question: str) -> Query:
        chance = self._chance(odds)
        is_shifted = chance != self._chances.get(odds, chance_of(odds, self._known))
        tension = f" at tension {self._tension}" if is_shifted else ""
        if not self._name and chance is not None:
            is_plain = not is_shifted and (odds in ODDS or odds.endswith("%"))
            return Query(odds, question, _OURS, "" if is_plain else f"{chance}%{tension}", chance)
        if odds in self.columns and not is_shifted:
            request = self.columns[odds]
        elif chance is not None and (label := self._nearest(odds, chance)):
            request = self.columns[label]
        elif self._whole:
            request, tension = self._whole, ""
        else:
            options = listed(self.odds, "or")
            raise Refusal(f"This oracle has no odds {quoted(odds)}; begin with {options}.")
        return Query(odds, question, request, f"{request.title}{tension}")


def set_tension(play: Play) -> None:
    """From 1 to 9, or off: shifts the odds, and tests each scene."""

    def read(typed: str) -> int | None:
        if typed.lower() == "off":
            return None
        return number_between(typed, LOWEST_TENSION, HIGHEST_TENSION, "Tension")

    question = Question(
        "How high is the tension?",
        "1 is calm and 9 is wild; 5 leaves the odds as they are.",
        aside=f"now {play.state.oracle.tension or 'off'}",
        choices=[*numbers(LOWEST_TENSION, HIGHEST_TENSION), Choice("off")],
    )
    play.record(TensionSet(play.ask("n", question, read)))
    play.teach("tension", "Tension shifts the odds, tests each /scene, and moves at a turn's end.")


def follow_tension(play: Play, events: Sequence[Event]) -> None:
    if tension := play.state.oracle.tension:
        if any(isinstance(event, SceneOpened) for event in events):
            _try_the_scene(play, tension)
        if ended := sum(isinstance(event, TurnEnded) for event in events):
            _follow(play, tension, play.state.realm.turns[-ended:])


def _follow(play: Play, tension: int, turns: list[Turn]) -> None:
    own = {id for id in play.state.realm.factions if not play.state.is_rival(id)}
    balance = 0
    for action in (action for turn in turns for action in turn.actions):
        if action.faction in own:
            balance += 1 if action.success else -1
        elif action.opponent in own and action.move:
            balance -= action.success and (action.hostile or action.move.effect == EXPOSE)
    now = tension + (balance < 0) - (balance > 0)
    if now != tension and LOWEST_TENSION <= now <= HIGHEST_TENSION:
        play.record(TensionSet(now, by_turn=True))


def _try_the_scene(play: Play, tension: int) -> None:
    rng = play.random(f"line {play.state.lines + 1}: scene")  # a new title gets no new roll
    total = D100.throw(rng).total
    outcome = scene_outcome(tension, total)
    play.record(SceneTested(tension, total, outcome, _what_happens(play, outcome, rng)))


def _what_happens(play: Play, outcome: str, rng: Random) -> str:
    if outcome == "interrupted":
        return roll(incidents(play), play.content, rng).text
    return roll_named("Altered scene", play.content, rng) if outcome == "altered" else ""


def incidents(play: Play) -> Request:
    """Returns the incidents that this campaign has the names for, or else plain events."""
    table, lists = play.content.find(INCIDENT), play.state.roster.lists()
    rows = tuple(
        row
        for row in table.rows
        if all(row.text.lower().count(f"{{{name}}}") <= len(lists[name]) for name in lists)
    )
    table = replace(table, rows=rows) if rows else play.content.find("Event between turns")
    return Request(table.dice, table)

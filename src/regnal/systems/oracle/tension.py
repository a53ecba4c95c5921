"""Tension, and the incidents that it brings."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from regnal.chance.rolling import Request, roll, roll_named
from regnal.engine.event import Event
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, numbers
from regnal.engine.state import State
from regnal.systems.factions.model import Realm, Turn, is_rival
from regnal.systems.factions.turn_events import TurnEnded
from regnal.systems.moves.model import EXPOSE
from regnal.systems.oracle.events import Fortune, SceneTested, TensionSet
from regnal.systems.oracle.rules import D100, HIGHEST_TENSION, LOWEST_TENSION, scene_outcome
from regnal.systems.story.events import SceneOpened
from regnal.text.words import number_between

INCIDENT = "Incident"


def set_tension(play: Play) -> None:
    def read(typed: str) -> int | None:
        if typed.lower() == "off":
            return None
        return number_between(typed, LOWEST_TENSION, HIGHEST_TENSION, "Tension")

    question = Question(
        "How high is the tension?",
        "1 is calm and 9 is wild; 5 leaves the odds as they are.",
        aside=f"now {play.state[Fortune].tension or 'off'}",
        choices=[*numbers(LOWEST_TENSION, HIGHEST_TENSION), Choice("off")],
    )
    play.record(TensionSet(play.ask("n", question, read)))
    play.teach("tension", "Tension shifts the odds, tests each /scene, and moves at a turn's end.")


def headline(state: State) -> list[str]:
    return [f"tension {state[Fortune].tension}"] if state[Fortune].tension else []


def after_step(play: Play, events: Sequence[Event]) -> None:
    if tension := play.state[Fortune].tension:
        if any(isinstance(event, SceneOpened) for event in events):
            _try_the_scene(play, tension)
        if ended := sum(isinstance(event, TurnEnded) for event in events):
            _follow(play, tension, play.state[Realm].turns[-ended:])


def _follow(play: Play, tension: int, turns: list[Turn]) -> None:
    own = {id for id in play.state[Realm].factions if not is_rival(play.state, id)}
    balance = 0
    for action in (action for turn in turns for action in turn.actions):
        if action.faction in own:
            balance += 1 if action.success else -1
        elif (
            action.opponent in own
            and action.move
            and (action.hostile or action.move.effect == EXPOSE)
        ):
            balance -= action.success
    now = tension + (balance < 0) - (balance > 0)
    if now != tension and LOWEST_TENSION <= now <= HIGHEST_TENSION:
        play.record(TensionSet(now, by_turn=True))


def _try_the_scene(play: Play, tension: int) -> None:
    luck = play.luck(f"line {play.state.lines + 1}: scene")  # a new title gets no new roll
    total = D100.throw(luck).total
    outcome = scene_outcome(tension, total)
    play.record(SceneTested(tension, total, outcome, _what_happens(play, outcome, luck)))


def _what_happens(play: Play, outcome: str, luck: Random) -> str:
    if outcome == "interrupted":
        return roll(incidents(play), play.shelf, luck).text
    return roll_named("Altered scene", play.shelf, luck) if outcome == "altered" else ""


def incidents(play: Play) -> Request:
    """The rows that this campaign has the names for; with none, an event that needs no names."""
    table, lists = play.shelf.find(INCIDENT), play.state.roster.lists()
    rows = tuple(
        row
        for row in table.rows
        if all(row.text.lower().count(f"{{{name}}}") <= len(lists[name]) for name in lists)
    )
    table = replace(table, rows=rows) if rows else play.shelf.find("Event between turns")
    return Request(table.dice, table)

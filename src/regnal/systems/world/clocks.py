"""Clocks, and projects: clocks with an owner."""

from msgspec.structs import replace

from regnal.engine.asking import SKIP, SKIPS, ask_known, ask_new_or_old, ask_words
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, numbers
from regnal.engine.state import State
from regnal.systems.story.steps import turn_on_moves
from regnal.systems.world.changes import project_changed
from regnal.systems.world.events import ClockSet, DeadlineMet, DeadlineSet
from regnal.systems.world.model import CLOCK, FACTION, PROJECT, Clock, Project, World
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.rows import row
from regnal.text.words import number_between

LARGEST_CLOCK = 100
DEADLINE_MET = "deadline-met"  # the procedure's name


def _ask_size(play: Play, default: int) -> int:
    sizes = [Choice(size) for size in ("4", "6", "8", "10")]
    return play.ask(
        "size",
        Question("How many segments?", aside=f"Enter: {default}", choices=sizes),
        lambda typed: number_between(typed or str(default), 1, LARGEST_CLOCK, "A clock's size"),
    )


def set_clock(play: Play) -> None:
    id, name = ask_new_or_old(play, "What does the clock count towards?", CLOCK)
    clock = play.state[World].clocks.get(id, Clock(size=6))
    size = _ask_size(play, clock.size)
    play.record(ClockSet(id, name, size, min(size, clock.filled)))


def set_project(play: Play) -> None:
    projects = play.state[World].projects
    faction = ask_known(play, "faction", "Whose project?", FACTION)
    id, name = ask_new_or_old(play, "What is being built or prepared?", PROJECT)
    if id not in projects or projects[id].faction != faction:  # two factions may each have a fleet
        own = (each for each in projects if projects[each].faction == faction)
        id = next(
            (each for each in own if name_key(play.state.roster[each]) == name_key(name)),
            play.state.roster.next_id,
        )
    project = projects.get(id, Project(faction, size=4))
    project = replace(project, size=_ask_size(play, project.size), hidden=False)
    turn_on_moves(play)
    play.record_all(project_changed(play.state, id, name, project))


def tick(play: Play) -> None:
    world, id = play.state[World], ask_known(play, "clock", "Which clock?", CLOCK, PROJECT)
    name, clock = play.state.roster[id], world.clocks.get(id) or world.projects[id]
    ticks = number_between(play.given("n") or "1", -LARGEST_CLOCK, LARGEST_CLOCK, "The ticks")
    filled = max(0, min(clock.size, clock.filled + ticks))
    if filled == clock.filled:
        raise Refusal(f"{name} would stay at {filled} of {clock.size}; /close puts a clock away.")
    if isinstance(clock, Clock):
        play.record(ClockSet(id, name, clock.size, filled))
        return
    play.record_all(project_changed(play.state, id, name, replace(clock, filled=filled)))


def set_deadline(play: Play) -> None:
    id, name = ask_new_or_old(play, "What is coming?", CLOCK)
    turns = play.ask(
        "turns",
        Question("In how many turns?", choices=numbers(1, 6)),
        lambda typed: number_between(typed, 1, LARGEST_CLOCK, "The turns"),
    )
    what = ask_words(play, "what", "What happens then?", "It stays private until it does.")
    play.record(DeadlineSet(id, name, turns, what))


def tick_deadlines(play: Play) -> None:
    for id, clock in play.state[World].clocks.items():
        if clock.what_happens and clock.filled < clock.size:
            play.record(ClockSet(id, play.state.roster[id], clock.size, clock.filled + 1))


def fallen_deadlines(state: State) -> list[int]:
    clocks = state[World].clocks.items()
    return [id for id, clock in clocks if clock.what_happens and clock.filled == clock.size]


def meet_deadline(play: Play) -> None:
    for id in fallen_deadlines(play.state)[:1]:  # none, if it was closed or wound back meanwhile
        what = row(f"{play.state.roster[id]}: {play.state[World].clocks[id].what_happens}")
        question = Question("What happens?", SKIPS, kind="story", choices=SKIP, about=[what])
        play.record(DeadlineMet(id, play.listen(question)))

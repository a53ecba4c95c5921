"""Goals in the status, a dossier and the JSON."""

from regnal.engine.rulebook import LEADING, Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.board.model import Board
from regnal.systems.board.report import colours
from regnal.systems.factions.model import Realm, is_rival
from regnal.systems.goals import events
from regnal.systems.goals.model import Goal, Goals
from regnal.systems.goals.progress import progress
from regnal.systems.story.saga import in_saga
from regnal.systems.world.model import FACTION
from regnal.text.rows import Row, Span, quiet, row
from regnal.text.words import counted, filled, listed, sentence

_NEARNESS = {
    "judged": "It is the player's to judge, with /achieve",
    "done": "It is reached, if that holds to the turn's end",
    "building": "It takes {tokens} to finish {target}",
    "abandoned": "The work was abandoned",
    "captive": "{target} is still a captive; taking any place from the captor frees them",
    "dead": "{target} is dead",
    "gone": "{other} left the story",
    "betrayed": "{target} turned traitor",
    "courting": "The two are {relation}",
    "blows": "It needs {blows} against {other}; a place taken counts for two",
    "keeping": "That must hold to the end of turn {number}",
    "next_door": "{target} is on its border",
    "away": "{target} lies {places} beyond its border",
    "allied": "An ally holds {target}",
    "no_way": "No road leads to {target}",
}


def how_near(state: State, faction: int, goal: Goal) -> str:
    now, target = progress(state, faction, goal), goal.target or faction
    return sentence(
        filled(
            _NEARNESS[now.key],
            target=state.roster[target],
            other=state.roster[goal.other or target],
            relation=state[Board].relation(faction, target),
            number=now.number,
            tokens=counted(now.number, "more token"),
            blows=counted(now.number, "more blow"),
            places=counted(now.number, "place"),
        )
    )


def status(state: State) -> list[Section]:
    factions = state.roster.current(FACTION) if in_saga(state) else []
    rows = [_standing(state, id) for id in sorted(factions, key=lambda id: is_rival(state, id))]
    return [Section("Goals", rows, weight=LEADING, role="goals")]


def _standing(state: State, faction: int) -> Row:
    goals, text = state[Goals], state[Realm].factions[faction].goal
    name = Span(state.roster[faction], "strong", colours(state)[faction])
    parts: list[str | Span] = (
        [name, Span(" " + "★" * goals.count(faction), "pips")] if goals.count(faction) else [name]
    )
    parts.append(f": {sentence(text)}" if text else ": no goal yet.")
    if text and (goal := goals.current.get(faction)):
        if is_rival(state, faction) and progress(state, faction, goal).is_near:
            parts.append(Span(" One step away!", "warn"))
        parts.append(quiet(f" {how_near(state, faction, goal)}"))
    return row(*parts)


def dossier(timeline: Timeline, id: int) -> list[Section]:
    state, goals = timeline.state, timeline.state[Goals]
    lines = (
        [f"Goals reached: {listed(f'“{it}”' for it in goals.reached[id])}."]
        if goals.count(id)
        else []
    )
    if in_saga(state) and id in goals.current:
        lines.insert(0, how_near(state, id, goals.current[id]))
    return [Section("", [row(line, hang=2) for line in lines])]


def report(timeline: Timeline) -> Report:
    roster, goals = timeline.state.roster, []
    latest: dict[int, Report] = {}
    for moment in timeline.moments:
        match event := moment.event:
            case events.GoalRead():
                old, goal = latest.get(event.faction), event.goal
                if old and isinstance(event, events.GoalReworded):
                    old["text"] = goal.text
                if old is None or old["text"] != goal.text or isinstance(event, events.GoalSet):
                    if old:
                        old["dropped"] = moment.turn
                    latest[event.faction] = {"faction": roster[event.faction], "text": goal.text}
                    latest[event.faction] |= {"set": moment.turn, "achieved": None, "dropped": None}
                    goals.append(latest[event.faction])
                latest[event.faction] |= {
                    "kind": goal.kind,
                    "target": goal.target and roster[goal.target],
                }
            case events.GoalEnded() if event.faction in latest:
                how = "achieved" if isinstance(event, events.GoalReached) else "dropped"
                latest.pop(event.faction)[how] = moment.turn
    return {"goals": goals}

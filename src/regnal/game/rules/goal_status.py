"""Reads a goal's words, and says how near the goal is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from regnal.game.rules.content import Words
from regnal.state.model import Goal, GoalKind, State
from regnal.state.roster import CHARACTER, FACTION, PLACE, PROJECT
from regnal.text.matching import bare_words, name_key
from regnal.text.private import public
from regnal.text.words import counted, filled, sentence

KEPT_FOR = 4  # turns, for a goal that is true already when it is set
_KINDS = {"place": PLACE, "faction": FACTION, "person": CHARACTER, "project": PROJECT}
_TARGETS = {"humble": "faction", "ally": "faction", "build": "project"}
_TARGETS |= {"hold": "place", "deny": "place", "free": "person", "avenge": "person"}
BLOWS_TO_HUMBLE = 4  # a place taken counts for two
_NEARNESS = {
    "judged": "It is the player's to judge, with /achieve",
    "done": "It is reached, if that holds to the turn's end",
    "building": "It takes {tokens} to finish {target}",
    "abandoned": "The work was abandoned",
    "captive": "{target} is still a captive; rescue them, or take any place from the captor",
    "dead": "{target} is dead",
    "gone": "{other} left the story",
    "betrayed": "{target} turned traitor",
    "courting": "The two are {relation}",
    "blows": "It needs {blows} against {other}; a seizure counts for two",
    "keeping": "That must hold to the end of turn {number}",
    "next_door": "{target} is on its border",
    "away": "{target} lies {places} beyond its border",
    "allied": "An ally holds {target}",
    "no_way": "No road leads to {target}",
}


def goal_of(state: State, faction: int, words: Words) -> Goal:
    """Returns the faction's goal as it was read, or else as it reads now."""
    known, text = state.goals.current.get(faction), state.realm.factions[faction].goal
    return known if known and known.text == text else read_goal(state, faction, text, words)


def read_goal(state: State, faction: int, text: str, words: Words) -> Goal:
    plain, named = public(text), _named(state, faction, public(text))
    is_friendly = name_key(plain).startswith(tuple(words.names.friendly_goals))
    for kind, ids in _readings(_with_ids(state, faction, plain), words):
        other = ids.get("faction") if kind in ("deny", "avenge") else None
        goal = completed(state, faction, Goal(text, kind, ids[_TARGETS[kind]], other, named))
        if _makes_sense(state, faction, goal):
            return goal
    return Goal(text, named=named, friendly=is_friendly)


def _named(state: State, me: int, goal: str) -> tuple[int, ...]:
    """Returns the places and other factions that it names, whole or by their last word."""
    roster, text = state.roster, f" {bare_words(goal)} "
    factions = roster.current(FACTION)
    capitals = _capitalised(goal)
    names = {id: _key(roster[id]) for id in (*state.board.in_play, *factions)}
    whole = [id for id, name in names.items() if f" {name} " in text]
    capitals -= {word for id in whole for word in names[id].split()}
    by_word = [id for id in factions if names[id].rpartition(" ")[2] in capitals]
    return tuple(id for id in (*whole, *by_word) if id != me)


def _capitalised(goal: str) -> set[str]:
    """Returns the words after the first that the player gave a capital."""
    return {name_key(word) for word in re.findall(r"\w+", goal)[1:] if word[0].isupper()}


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    return bare_words(public(name)).removeprefix("the ")


def _with_ids(state: State, me: int, goal: str) -> str:
    """Returns the bare words, with `<place 7>` in place of each name, and `,` for each pause."""
    roster, names = state.roster, dict[str, str]()
    capitals = _capitalised(goal)
    out_of_reach = {id for id, it in state.world.projects.items() if it.faction != me}
    out_of_reach |= set(roster.current(PLACE)) - state.board.in_play.keys()
    for role, kind in _KINDS.items():
        own = (id for id in roster.current(kind) if id not in out_of_reach)
        names |= {_key(name): f"<{role} {id}>" for name, id in roster.named(own)}
    short: dict[str, list[str]] = {}
    for id in roster.current(FACTION):
        for word in dict.fromkeys(_key(roster[id]).split()):
            short.setdefault(word, []).append(f"<faction {id}>")
    of_factions = set(short)  # `Varn` is House Varn, though there is an Esen Varn
    for id in roster.current(CHARACTER):
        for word in set(_key(roster[id]).split()) - of_factions:
            short.setdefault(word, []).append(f"<person {id}>")
    unique = {key: own[0] for key, own in short.items() if key in capitals and len(own) == 1}
    names = unique | names
    text = _with_pauses(goal)
    # `Keep` may be a place and a verb. Where the player uses capitals, they tell which.
    named = (key for key in names if key and (key.split()[0] in capitals or not capitals))
    found = sorted((key for key in named if f" {key} " in f"{text} "), key=len, reverse=True)
    any_name = "|".join(map(re.escape, found)) or "(?!)"
    return re.sub(rf"(?<= )(?:the )?({any_name})(?!\S)", lambda it: names[it[1]], text)


def _with_pauses(text: str) -> str:
    pieces = re.findall(r"[^\W_]+|[,;:(—]", name_key(text))
    return " ".join(piece if piece.isalnum() else "," for piece in pieces)


def _readings(marked: str, words: Words) -> Iterator[tuple[GoalKind, dict[str, int]]]:
    """Yields each pattern's kind, and the ids in its places, if the goal fits it.

    A goal must end where the pattern does, or go on with an aside that names nothing more.
    """
    aside = f"(?: from <faction \\d+>)?(?: (?:,|{words.phrases['goal_aside']})(?: [^<]*)?)?"
    patterns = [(kind, each, aside) for kind, own in words.goals.items() for each in own]
    for template in words.names.goals:  # those that /realm rolls say what they are aimed at
        named = template.replace("{other}", "{faction}").replace("{home}", "{}")
        patterns.append(("hold" if "{place}" in template else "humble", named, ""))
    is_doubtful = re.search(rf"\b(?:{words.phrases['goal_doubt']})\b", marked)
    for kind, pattern, rest in patterns:
        if f"{{{_TARGETS[kind]}}}" in pattern and not (rest and is_doubtful):
            first, expression = _expression(pattern)
            if marked.startswith(first) and (found := re.fullmatch(expression + rest, marked)):
                yield kind, {role: int(id) for role, id in found.groupdict().items()}


@lru_cache(maxsize=1024)
def _expression(pattern: str) -> tuple[str, str]:
    """Returns a pattern's first word, which spares compiling most, and its regular expression."""
    pieces = []
    for number, piece in enumerate(re.split(r"\{(\w*)\}", pattern)):
        if number % 2:
            pieces.append(f"<{piece} (?P<{piece}>\\d+)>" if piece else r"<\w+ \d+>")
        elif said := _with_pauses(piece):
            pieces.append(said)
    return bare_words(pattern.split()[0].partition("{")[0]), " ".join(pieces)


def completed(state: State, faction: int, goal: Goal) -> Goal:
    """Returns it with whom it is aimed at, and how long it must hold if it is true already."""
    target = goal.target or 0
    who, place = state.world.character(target), state.board.places.get(target)
    if goal.kind in ("free", "avenge"):
        other = goal.other or who.by
        return replace(goal, other=other, named=(other,) if other else ())
    is_true = place is not None and _suits(goal, faction, place.holder)
    until = state.turn + KEPT_FOR if is_true else None
    return replace(goal, until=until, friendly=goal.kind == "ally")


def _makes_sense(state: State, faction: int, goal: Goal) -> bool:
    if faction in (goal.target, goal.other):
        return False
    if goal.kind == "free":
        return state.world.character(goal.target or 0).fate == "captive"
    return goal.kind not in ("avenge", "deny") or goal.other is not None


class Progress(Struct, frozen=True):
    key: str  # of its sentence in the status
    number: int = 0
    is_near: bool = False  # one more action could do it
    is_reached: bool = False
    is_lost: bool = False


def progress(state: State, faction: int, goal: Goal) -> Progress:
    if goal.kind is None or goal.target is None:
        return Progress("judged")
    world, board, target = state.world, state.board, goal.target
    if goal.kind == "build":
        if project := world.projects.get(target):
            left = project.size - project.filled
            return Progress("building", left, is_near=left <= 2)
        is_built = any(fact.text == state.roster[target] for fact in world.facts_about([faction]))
        return _DONE if is_built else Progress("abandoned", is_lost=True)
    if goal.kind == "free":
        fate = world.character(target).fate
        if fate == "dead":
            return Progress("dead", is_lost=True)
        return Progress("captive") if fate == "captive" else _DONE
    if not state.roster.is_current(goal.other or target):
        return Progress("gone", is_lost=True)
    if goal.kind == "ally":
        if (target, faction) in board.betrayals and board.relation(faction, target) == "hostile":
            return Progress("betrayed", is_lost=True)
        relation = board.relation(faction, target)
        if relation == "allied":
            return _DONE
        return Progress("courting", is_near=relation == "friendly")
    if goal.kind in ("humble", "avenge"):
        left = BLOWS_TO_HUMBLE - goal.blows
        return Progress("blows", left, is_near=left <= 2) if left > 0 else _DONE
    return _of_a_place(state, faction, goal, target)


_DONE = Progress("done", is_near=True, is_reached=True)


def _suits(goal: Goal, faction: int, holder: int | None) -> bool:
    """Whether a goal about a place is true while that faction holds it."""
    return holder == faction if goal.kind == "hold" else holder != goal.other


def _of_a_place(state: State, faction: int, goal: Goal, place: int) -> Progress:
    holder = state.board.places[place].holder
    if _suits(goal, faction, holder):
        until = goal.until or 0
        if not until and not state.board.places[place].changed:  # it came true in the set-up
            until = state.goals.since.get(faction, 0) + KEPT_FOR
        left = until - state.turn
        return Progress("keeping", until, is_near=left <= 1) if left > 0 else _DONE
    is_an_allys = holder and state.board.are_allies(faction, holder)
    if goal.kind == "hold" and is_an_allys and state.is_rival(faction):
        return Progress("allied", is_lost=True)
    steps = state.board.distances(state.board.held_by(faction)).get(place)
    if steps == 1:
        return Progress("next_door", is_near=True)
    return Progress("away", steps - 1) if steps else Progress("no_way")


def how_near(state: State, faction: int, goal: Goal) -> str:
    now, target = progress(state, faction, goal), goal.target or faction
    said = filled(
        _NEARNESS[now.key],
        target=state.roster[target],
        other=state.roster[goal.other or target],
        relation=state.board.relation(faction, target),
        number=now.number,
        tokens=counted(now.number, "more token"),
        blows=counted(now.number, "more blow"),
        places=counted(now.number, "place"),
    )
    return sentence(said)

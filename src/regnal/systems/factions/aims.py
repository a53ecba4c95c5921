"""Reading a typed aim: its move, its stake, its usual cost and who leads it."""

import re
from collections.abc import Iterator

from regnal.engine.play import Play
from regnal.engine.question import Choice
from regnal.engine.state import State
from regnal.systems.factions.action_events import LeaderLost
from regnal.systems.factions.model import Action, Realm, income_now, is_rival
from regnal.systems.moves.model import TAKE, Move, Position, opponent_in
from regnal.systems.moves.offers import offers
from regnal.systems.moves.outcomes import betrayal, stake
from regnal.systems.moves.reading import legal_targets, read_move
from regnal.systems.moves.wording import wording
from regnal.systems.people.naming import first_name, people_named
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import MOVES
from regnal.systems.world.model import World
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import clause

HELD_LAND_COSTS = 2  # at 1, nearly every action is a seizure and the map only flickers
_MOST_FOR_A_PROJECT = 2
_SENT = re.compile(r"\b(?:under|led by) (.+)", re.IGNORECASE)


def read(play: Play, faction: int, aim: str) -> tuple[Move | None, str]:
    """Returns the move; or no move, and why not if that is in doubt."""
    if MOVES not in play.state.settings:
        return None, ""
    if in_saga(play.state) and re.fullmatch(r"[-+#\d ,;]+", aim):
        return None, "Numbers choose arguments, and those are asked for later."
    return read_move(aim, faction, Position(play.state), wording(play.shelf))


def at_stake(play: Play, faction: int, move: Move | None, cost: int) -> str:
    return stake(Position(play.state), faction, move, cost, wording(play.shelf)) if move else ""


def betrayal_in(play: Play, faction: int, move: Move | None) -> str:
    return betrayal(Position(play.state), faction, move, wording(play.shelf)) if move else ""


def bearing(play: Play, faction: int, aim: str) -> list[tuple[str, str]]:
    """Returns the board's arguments about an aim, each after its side."""
    move, _ = read(play, faction, aim)
    found = offers(Position(play.state), faction, move, wording(play.shelf)) if move else []
    return [(each.side, each.text) for each in found if each.bears and each.side]


def choices(play: Play, faction: int) -> Iterator[Choice]:
    if MOVES not in play.state.settings:
        return
    position = Position(play.state)
    for kind, rule in wording(play.shelf).moves.items():
        verb, ids = rule.verbs[0].capitalize(), legal_targets(position, faction, kind, rule)
        if rule.target == "weakness":
            names = [position.world.facts[id].text for id in ids]
        else:
            names = [position.roster.entries[id].name for id in ids]
        yield from [Choice(f"{verb} {name}", "", "", kind, name) for name in names]


def leaders(state: State, faction: int) -> Iterator[Choice]:
    """Yields the words that send each person who could lead an action."""
    world = state[World]
    for id in world.with_members(faction)[1:] if in_saga(state) else ():
        facts = "; ".join(fact.text for fact in world.facts_about([id]))
        yield Choice(f"under {state.roster[id]}", facts, state.roster[id])


def example(play: Play, faction: int) -> str:
    """Returns an aim that the faction could type now, with someone to lead it."""
    position, people = Position(play.state), play.state[World].with_members(faction)[1:]
    near = {
        position.roster[it]
        for id in position.land[faction]
        for it in position.places[id].neighbours
    }
    lines = sorted(choices(play, faction), key=lambda each: each.target not in near)
    sent = f" under {first_name(play.state, people[-1])}" if people else ""
    return (lines[0].line if lines else "Raise the alarm") + sent


def usual_cost(state: State, faction: int, move: Move) -> int:
    """Returns what a rival would pay, or else all that the faction has."""
    return min(price(state, faction, move), state[Realm].factions[faction].tokens)


def price(state: State, faction: int, move: Move) -> int:
    realm = state[Realm]
    if move.effect == TAKE and opponent_in(state, move):
        return price_of_land(state, faction)
    if project := state[World].projects.get(move.target) if move.on == "project" else None:
        tokens = realm.factions[faction].tokens
        return max(1, min(tokens, project.size - project.filled, _MOST_FOR_A_PROJECT))
    return 1


def price_of_land(state: State, faction: int) -> int:
    """Returns no more than the player last paid, nor than the faction can ever have."""
    paid = [
        action.cost
        for turn in state[Realm].turns
        for action in turn.actions
        if not action.reason and action.seizes and action.opponent
    ]
    return min(HELD_LAND_COSTS, income_now(state, faction), *paid[-1:])


def leader_named(state: State, faction: int, aim: str) -> int | None:
    """In a saga, returns the one of its own people whom an aim names. Refuses one who cannot go."""
    if not in_saga(state):
        return None
    world, sent = state[World], _SENT.search(public(aim))
    for id in people_named(state, sent[1], world.members(faction))[:1] if sent else ():
        if not world.characters[id].is_present:
            fate = world.characters[id].fate
            raise Refusal(f"{state.roster[id]} is {fate}, and leads nothing; send someone else.")
        return id
    return next(iter(people_named(state, public(aim), world.with_members(faction)[1:])), None)


def drop_lost_leader(play: Play, action: Action) -> bool:
    """Lets an action go on without someone who has been lost since it was declared."""
    if not action.led_by or action.die is not None:
        return False
    if action.led_by in play.state[World].with_members(action.faction):
        return False
    name = play.state.roster[action.led_by]
    ending = clause(wording(play.shelf).phrases["led_by"], leader=name)
    play.record(LeaderLost(action.id, action.aim.removesuffix(ending)))
    if not is_rival(play.state, action.faction):
        play.tell(f"{name} can no longer lead it, so it goes on without them.")
    return True


def refuse_if_the_move_changes(play: Play, old: str, new: str) -> None:
    """An aim was read as a move, or as none, when its tokens were spent."""
    realm = play.state[Realm]
    for action in realm.turn.actions if realm.in_turn else ():
        if action.aim == old and action.die is None:
            before, after = (
                (read(play, action.faction, aim)[0], leader_named(play.state, action.faction, aim))
                for aim in (old, new)
            )
            if before != after:
                raise Refusal(
                    "That would make it another move; /undo back to the aim, and retype it."
                )

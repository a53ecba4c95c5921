"""A faction turn in which Regnal answers for the rivals."""

from collections.abc import Collection, Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.engine.question import Suggestion
from regnal.engine.state import State
from regnal.systems.factions import resolving, spending, turn
from regnal.systems.factions.action_events import UNSEEN, ActionDeclared, HiddenWork
from regnal.systems.factions.arguing import argue
from regnal.systems.factions.arguments import Case
from regnal.systems.factions.model import Action, Realm, Seat, is_rival, seats
from regnal.systems.factions.turn_events import Passed
from regnal.systems.moves.model import STRIKES, Move, Position
from regnal.systems.moves.outcomes import gone
from regnal.systems.moves.wording import wording
from regnal.systems.rivals import phrasing
from regnal.systems.rivals.choosing import Option, case_for, plan, rank, unused_project_names
from regnal.systems.rivals.conflicts import endings, ranked
from regnal.systems.rivals.events import MovesWeighed
from regnal.systems.rivals.motives import NEW_PROJECT
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import tempers
from regnal.systems.world.changes import ProjectSet
from regnal.systems.world.model import Project
from regnal.text.rows import pips, row, strong
from regnal.text.words import counted

MOST_SHOWN = 5  # by /why
SUGGESTIONS = 3
PROJECT_SIZES = (3, 4)


def take_turn(play: Play) -> str | None:
    return turn.take_turn(play, _spend, _resolve, endings)


def _spend(play: Play, seat: Seat) -> None:
    if is_rival(play.state, seat.faction) and not play.kept("aim", ""):
        spend_for_rival(play, seat)
    else:
        spending.spend(play, seat, partial(_suggest, play, seat))


def spend_for_rival(play: Play, seat: Seat) -> None:
    state, realm, me = play.state, play.state[Realm], seat.faction
    here = realm.opponents(me, seat.conflict) if seat.conflict else ()
    later = list(_later_conflicts(state, seat))
    seen, options = ranked(play, me, {*here, *(id for c in later for id in realm.opponents(me, c))})
    if seat.conflict is None:  # a neutral's action may not concern its own wars
        options = [each for each in options if seen.opponent(each.move) not in seen.enemies]
    waits = realm.turn.phase == "attackers" and any(
        me in realm.conflicts[c].defenders for c in later
    )
    for option in plan(seen, options):
        victim = seen.opponent(option.move) if option.move.kind in STRIKES else None
        # What is no attack can wait until it has seen what its own attackers do.
        if victim in here or not (victim or waits):
            _declare(play, seat, seen, option, options)
            return
    play.record(Passed(seat))


def _later_conflicts(state: State, seat: Seat) -> Iterator[int]:
    """Those in which the faction has yet to spend this turn."""
    realm = state[Realm]
    due = (each for each in seats(state) if each not in (seat, *realm.turn.done))
    yield from (each.conflict for each in due if each.faction == seat.faction and each.conflict)
    if realm.turn.phase == "attackers":
        yield from (id for id, sides in realm.conflicts.items() if seat.faction in sides.defenders)


def _declare(play: Play, seat: Seat, seen: Outlook, option: Option, options: list[Option]) -> None:
    realm, me, move = seen.realm, seat.faction, option.move
    hides = tempers(play.shelf).named(realm.factions[me].temper).hides_projects
    weighed = [option, *(each for each in options if each is not option)][:MOST_SHOWN]
    play.record(MovesWeighed(me, tuple(_weighed(seen, each, hides) for each in weighed)))
    if move == Move("build", NEW_PROJECT):
        move = Move("build", play.state.roster.next_id)
        luck = play.luck(f"project {move.target}")
        project = Project(me, luck.choice(PROJECT_SIZES), hidden=hides)
        name = luck.choice(unused_project_names(seen))
        play.record(ProjectSet(move.target, name, project, quiet=True))
    aim, why = phrasing.aim(seen, move), phrasing.reason(seen, replace(option, move=move))
    outside = realm.stands_outside(me)
    concerned = (id for id in outside if (seen.opponent(move) or 0) in realm.conflicts[id])
    conflict = spending.fought_in(play.state, me, move) or seat.conflict or next(concerned, None)
    declared = ActionDeclared(realm.actions_ever + 1, me, conflict, aim, option.cost, move, why)
    if move.kind == "build" and seen.world.projects[move.target].hidden:
        declared = replace(
            declared, aim=UNSEEN, move=None, reason="", hidden=HiddenWork(move, aim, why)
        )
    play.record(declared)
    play.rows.append(
        row(strong(seen.roster[me]), " ", pips(option.cost), f" {declared.aim}", hang=2)
    )


def _weighed(seen: Outlook, option: Option, hides: bool) -> tuple[str, str]:
    project = seen.world.projects.get(option.move.target)
    if option.move.kind == "build" and (project.hidden if project else hides):
        return UNSEEN, "It keeps this to itself."
    terms = f"{option.chance:.0%}, {counted(option.cost, 'token')}"
    return f"{phrasing.brief_aim(seen, option.move)} ({terms})", phrasing.reason(seen, option)


def _suggest(play: Play, seat: Seat, luck: Random) -> list[Suggestion]:
    seen, weights = Outlook(play.state, seat.faction, wording(play.shelf)), tempers(play.shelf)
    opponents: Collection[int] = seen.realm.opponents(seat.faction, seat.conflict)
    options = rank(seen, weights, weights.named(None), luck.getrandbits(32), opponents)
    return [
        Suggestion(
            f"{phrasing.brief_aim(seen, each.move)}; {each.cost}",
            f"  {each.chance:.0%}. {phrasing.reason(seen, each)}",
        )
        for each in options
        if each.move.target != NEW_PROJECT
    ][:SUGGESTIONS]


def filled_case(play: Play, action: Action) -> tuple[Case, int | None]:
    """Regnal's arguments about an action, and the other faction that it touches now."""
    move, position = action.move or action.unseen, Position(play.state)
    if move is None or gone(position, action.faction, move, action.opponent):
        return Case(against=True), None
    return case_for(position, action.faction, move, wording(play.shelf)), position.opponent(move)


def _resolve(play: Play, action: Action) -> None:
    state = play.state
    # A free aim that the player gave before handing the faction over is still theirs to argue.
    by_rival = bool(action.unseen or (action.move and is_rival(state, action.faction)))
    if action.die is not None:
        plain = phrasing.outcome(state, action, wording(play.shelf)) if by_rival else ""
        resolving.narrate(play, action, plain)
        return
    case, other = filled_case(play, action)
    if not by_rival:
        case = Case(cons=case.cons) if other and is_rival(state, other) else Case()
    elif other is None or is_rival(state, other):
        case = replace(case, closed=True)
    resolving.roll(play, action, argue(play, action, case))

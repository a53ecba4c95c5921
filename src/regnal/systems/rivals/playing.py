"""A faction turn in which Regnal answers for the rivals."""

from collections.abc import Collection, Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from regnal.engine.news import NOTABLE
from regnal.engine.play import Play
from regnal.engine.question import Suggestion
from regnal.engine.state import State
from regnal.systems.factions import resolving, spending, turn
from regnal.systems.factions.action_events import UNSEEN, ActionDeclared, HiddenWork, result_mark
from regnal.systems.factions.arguing import argue
from regnal.systems.factions.arguments import Case
from regnal.systems.factions.model import Action, Realm, Seat, is_rival, seats
from regnal.systems.factions.turn_events import Passed
from regnal.systems.moves.model import Position
from regnal.systems.moves.outcomes import gone
from regnal.systems.moves.wording import wording
from regnal.systems.rivals import phrasing
from regnal.systems.rivals.choosing import Candidate, case_for, plan, rank, unused_project_names
from regnal.systems.rivals.conflicts import endings, ranked
from regnal.systems.rivals.events import MovesWeighed
from regnal.systems.rivals.motives import NEW_PROJECT
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import tempers, weights_of
from regnal.systems.story.saga import in_saga
from regnal.systems.world.changes import ProjectSet
from regnal.systems.world.model import Project
from regnal.text.rows import for_terminal, pips, quiet, row, strong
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


def spend_for_rival(play: Play, seat: Seat, *, explained: bool = True) -> None:
    """Declares one action, or passes. If `explained`, what it weighed is kept for /why."""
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
        victim = seen.opponent(option.move) if option.move.hostile else None
        # What is no attack can wait until it has seen what its own attackers do.
        if victim in here or not (victim or waits):
            _declare(play, seat, seen, option, options if explained else [])
            return
    play.record(Passed(seat))


def _later_conflicts(state: State, seat: Seat) -> Iterator[int]:
    """Those in which the faction has yet to spend this turn."""
    realm = state[Realm]
    due = (each for each in seats(state) if each not in (seat, *realm.turn.done))
    yield from (each.conflict for each in due if each.faction == seat.faction and each.conflict)
    if realm.turn.phase == "attackers":
        yield from (id for id, sides in realm.conflicts.items() if seat.faction in sides.defenders)


def _declare(
    play: Play, seat: Seat, seen: Outlook, option: Candidate, options: list[Candidate]
) -> None:
    realm, me, move = seen.realm, seat.faction, option.move
    hides = tempers(play.shelf).named(realm.factions[me].temper).hides_projects
    weighed = [option, *(each for each in options if each is not option)][:MOST_SHOWN]
    if options:
        play.record(MovesWeighed(me, tuple(_weighed(seen, each, hides) for each in weighed)))
    if move.on == "project" and move.target == NEW_PROJECT:
        move = replace(move, target=play.state.roster.next_id)
        luck = play.luck(f"project {move.target}")
        project = Project(me, luck.choice(PROJECT_SIZES), hidden=hides)
        name = luck.choice(unused_project_names(seen))
        play.record(ProjectSet(move.target, name, project, quiet=True))
    aim, why = phrasing.aim(seen, move), phrasing.reason(seen, replace(option, move=move))
    conflict = spending.fought_in(play.state, me, move) or seat.conflict
    conflict = conflict or spending.concerned(play.state, me, move)
    declared = ActionDeclared(realm.actions_ever + 1, me, conflict, UNSEEN, option.cost)
    if move.on == "project" and seen.world.projects[move.target].hidden:
        declared = replace(declared, hidden=HiddenWork(move, aim, why), led_by=seen.sent_on(move))
    else:
        declared = replace(declared, aim=aim, move=move, reason=why, led_by=seen.sent_on(move))
    play.record(declared)
    if not seen.in_saga or _touches_player(play.state, seen.opponent(move)):
        who = strong(seen.roster[me])
        said = row(who, " ", pips(option.cost), f" {declared.aim}", hang=2)
        play.rows.append(for_terminal(said))


def _touches_player(state: State, other: int | None) -> bool:
    return other is not None and not is_rival(state, other)


def _weighed(seen: Outlook, option: Candidate, hides: bool) -> tuple[str, str]:
    project = seen.world.projects.get(option.move.target)
    if option.move.on == "project" and (project.hidden if project else hides):
        return UNSEEN, "It keeps this to itself."
    terms = f"{option.chance:.0%}, {counted(option.cost, 'token')}"
    return f"{phrasing.brief_aim(seen, option.move)} ({terms})", phrasing.reason(seen, option)


def _suggest(play: Play, seat: Seat, luck: Random) -> list[Suggestion]:
    seen = Outlook(play.state, seat.faction, wording(play.shelf))
    weights, temper = weights_of(play.shelf, None), tempers(play.shelf).named(None)
    opponents: Collection[int] = seen.realm.opponents(seat.faction, seat.conflict)
    if seen.in_saga:  # the player may strike first, but not as a neutral in their own war
        opponents = {*opponents, *(id for id in seen.factions if id not in seen.enemies)}
    options = rank(seen, weights, temper, luck.getrandbits(32), opponents)
    return [
        Suggestion(
            f"{phrasing.brief_aim(seen, each.move)}{phrasing.led_by(seen, each.move)}; {each.cost}",
            f"  {each.chance:.0%}. {phrasing.reason(seen, each)}",
        )
        for each in options
        if each.move.target != NEW_PROJECT
    ][:SUGGESTIONS]


def filled_case(play: Play, action: Action) -> tuple[Case, int | None]:
    """Regnal's arguments about an action, and the other faction that it touches now."""
    move, position, words = action.move or action.unseen, Position(play.state), wording(play.shelf)
    if move is None or gone(position, action, move, words):
        return Case(against=True), None
    return case_for(position, action.faction, move, words, action.led_by), position.opponent(move)


def resolve_unasked(play: Play, action: Action, case: Case | None = None) -> None:
    resolving.roll(play, action, case or filled_case(play, action)[0], unasked=True)
    outcome = phrasing.outcome(play.state, action, wording(play.shelf))
    resolving.tell(play, action, outcome, plain=True)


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
    elif not _touches_player(state, other):
        if in_saga(state):
            _resolve_in_passing(play, action, case)
            return
        case = replace(case, closed=True)
    resolving.roll(play, action, argue(play, action, case))


def _resolve_in_passing(play: Play, action: Action, case: Case) -> None:
    """The journal gets all of it. The screen gets a sentence, and what is news."""
    shown, told = len(play.rows), len(play.news)
    resolve_unasked(play, action, case)
    said = phrasing.outcome(play.state, action, wording(play.shelf))
    mark = quiet("? ") if action.unseen else result_mark(action.success)
    news = [it.news for it in play.news[told:] if it.weight >= NOTABLE and it.news.kind != "built"]
    rows = [row(mark, said, hang=2), *(row(strong(f"{it.text}."), indent=2) for it in news)]
    play.rows[shown:] = [replace(each, on_page=True) for each in rows]

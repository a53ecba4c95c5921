"""A rival's part in a turn, in words, and the commands that hand a faction over."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from random import Random
from zlib import crc32

from msgspec.structs import replace

from regnal import events
from regnal.chance.table import Content
from regnal.engine.play import Play, ask_known
from regnal.engine.question import Choice, Suggestion
from regnal.game.rivals.motives import NEW_PROJECT
from regnal.game.rivals.planner import Candidate, case_for, plan, rank, ranked
from regnal.game.rules import actions, aims
from regnal.game.rules.arguments import Case, argue
from regnal.game.rules.content import DEFAULT_TEMPER, Words, tempers, weights_of, wording
from regnal.game.rules.moves import Position, SceneResult, gone
from regnal.game.rules.story import turn_on_moves
from regnal.game.rules.view import FactionView, unused_project_names
from regnal.state.model import EXPOSE, ON_PEOPLE, Action, Fact, Move, Project, Spender, State
from regnal.state.news import NOTABLE
from regnal.state.roster import FACTION
from regnal.text.matching import one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import for_terminal, heading, pips, quiet, row, strong
from regnal.text.words import clause, counted, filled

MOST_SHOWN = 5  # by /why
SUGGESTIONS = 3
PROJECT_SIZES = (3, 4)


def offer_tempers(_state: State, content: Content) -> Iterable[Choice]:
    return [Choice(name, temper.about) for name, temper in tempers(content).tempers.items()]


def make_rival(play: Play) -> None:
    """Let Regnal play a faction."""
    faction = ask_known(play, "faction", "Which faction shall Regnal play?", FACTION)
    temper = one_of(tempers(play.content).tempers, "temper")(play.given("temper") or DEFAULT_TEMPER)
    turn_on_moves(play)
    play.record(events.TemperSet(faction, temper))


def make_mine(play: Play) -> None:
    """Play a faction yourself."""
    roster, world = play.state.roster, play.state.world
    faction = ask_known(play, "faction", "Which faction is yours?", FACTION)
    if play.state.in_saga and not play.state.has_rivalry:
        others = [id for id in roster.current(FACTION) if id != faction]
        moods = tempers(play.content).moods
        play.record_all(events.TemperSet(id, moods[n % len(moods)]) for n, id in enumerate(others))
    elif not play.state.is_rival(faction):
        raise Refusal(f"{roster[faction]} is yours already; /rival hands it to Regnal.")
    play.record(events.TemperSet(faction, None))
    for id in world.able(faction):
        office = world.characters[id].office or "member"
        traits = "; ".join(fact.text for fact in world.facts_about([id]))
        person = strong(roster[id]), f", {office}", quiet(traits and f": {traits}")
        play.rows.append(row(*person, indent=2, hang=2))
    for secret in [each for each in world.secrets.values() if each.about == faction]:
        if not secret.told:
            with play.quietly():
                play.record(events.SecretKept(secret.id, faction, secret.text))
            play.rows.append(row(quiet("Its secret: "), secret.text))
    for id, project in world.projects.items():
        if project.faction == faction and project.hidden:
            command = f"/project {roster[faction]}; {roster[id]}; {project.size}"
            play.tell(f"Its hidden work rests, unpublished, until you take it up: {command}")
    if not play.state.realm.in_turn:
        play.advise("/turn begins.")


def why(play: Play) -> None:
    """Show the moves that the last rival weighed."""
    last = play.state.last_choice
    if last.faction is None:
        raise Refusal("No rival has made a move yet; /rival FACTION makes one, and /turn lets it.")
    temper = play.state.realm.factions[last.faction].temper
    name = play.state.roster[last.faction]
    play.rows.append(heading(f"{name} ({temper}) weighed" if temper else f"{name} weighed"))
    for number, (move, reason) in enumerate(last.weighed):
        play.rows.append(row(quiet(f"{'Or' if number else 'Chose':<6}"), move, hang=6))
        play.rows.append(row(quiet(reason), indent=8))


def spend_with_rivals(play: Play, spender: Spender) -> None:
    if play.state.is_rival(spender.faction) and not play.kept("aim", ""):
        spend_for_rival(play, spender)
    else:
        aims.spend(play, spender, partial(_suggest, play, spender))


def spend_for_rival(play: Play, spender: Spender, *, explained: bool = True) -> None:
    """Declares one action, or passes. If `explained`, what it weighed is kept for /why."""
    state, realm, me = play.state, play.state.realm, spender.faction
    here = realm.opponents(me, spender.conflict) if spender.conflict else ()
    later = list(_later_conflicts(state, spender))
    view, options = ranked(play, me, {*here, *(id for c in later for id in realm.opponents(me, c))})
    if spender.conflict is None:  # a neutral's action may not concern its own wars
        options = [each for each in options if view.opponent(each.move) not in view.enemies]
    defends_later = any(me in realm.conflicts[id].defenders for id in later)
    waits = realm.turn.phase == "attackers" and defends_later
    for option in plan(view, options):
        victim = view.opponent(option.move) if option.move.hostile else None
        # What is no attack can wait until it has seen what its own attackers do.
        if victim in here or not (victim or waits):
            _declare(play, spender, view, option, options if explained else [])
            return
    play.record(events.Passed(spender))


def _later_conflicts(state: State, spender: Spender) -> Iterator[int]:
    """Yields the conflicts in which the faction has yet to spend this turn."""
    realm = state.realm
    due = (each for each in state.spenders() if each not in (spender, *realm.turn.done))
    yield from (each.conflict for each in due if each.faction == spender.faction and each.conflict)
    if realm.turn.phase == "attackers":
        conflicts = realm.conflicts.items()
        yield from (id for id, sides in conflicts if spender.faction in sides.defenders)


def _declare(
    play: Play, spender: Spender, view: FactionView, option: Candidate, options: list[Candidate]
) -> None:
    realm, me, move = view.realm, spender.faction, option.move
    hides = tempers(play.content).named(realm.factions[me].temper).hides_projects
    weighed = [option, *(each for each in options if each is not option)][:MOST_SHOWN]
    if options:
        play.record(events.MovesWeighed(me, tuple(_weighed(view, each, hides) for each in weighed)))
    if move.on == "project" and move.target == NEW_PROJECT:
        move = replace(move, target=play.state.roster.next_id)
        rng = play.random(f"project {move.target}")
        project = Project(me, rng.choice(PROJECT_SIZES), hidden=hides)
        name = rng.choice(unused_project_names(view))
        play.record(events.ProjectSet(move.target, name, project, quiet=True))
    aim, why = _aim(view, move), reason(view, replace(option, move=move))
    conflict = aims.conflict_for(play, spender, move)
    id, leader = realm.actions_ever + 1, view.sent_on(move)
    declared = events.ActionDeclared(id, me, conflict, events.UNSEEN, option.cost, led_by=leader)
    if move.on == "project" and view.world.projects[move.target].hidden:
        declared = replace(declared, hidden=events.HiddenWork(move, aim, why))
    else:
        declared = replace(declared, aim=aim, move=move, reason=why)
    play.record(declared)
    if _touches_player(play.state, move):
        who = strong(view.roster[me])
        said = row(who, " ", pips(option.cost), f" {declared.aim}", hang=2)
        play.rows.append(for_terminal(said))


def _touches_player(state: State, move: Move) -> bool:
    """Whether the move is on one of the player's factions, or against a hero."""
    is_against_hero = move.hostile and move.on in ON_PEOPLE and move.target in state.sheets.heroes
    return is_against_hero or state.opponent(move) in state.own_factions


def _weighed(view: FactionView, option: Candidate, hides: bool) -> tuple[str, str]:
    project = view.world.projects.get(option.move.target)
    if option.move.on == "project" and (project.hidden if project else hides):
        return events.UNSEEN, "It keeps this to itself."
    terms = f"{option.chance:.0%}, {counted(option.cost, 'token')}"
    return f"{brief_aim(view, option.move)} ({terms})", reason(view, option)


def _suggest(play: Play, spender: Spender, rng: Random) -> list[Suggestion]:
    view = FactionView(play, spender.faction)
    weights, temper = weights_of(play.content, None), tempers(play.content).named(None)
    opponents = aims.may_strike(play.state, spender.faction)
    options = rank(view, weights, temper, rng.getrandbits(32), opponents)
    suggestions = []
    for each in (it for it in options if it.move.target != NEW_PROJECT):
        line = f"{brief_aim(view, each.move)}{led_by(view, each.move)}; {each.cost}"
        suggestions.append(Suggestion(line, f"  {each.chance:.0%}. {reason(view, each)}"))
    return suggestions[:SUGGESTIONS]


def filled_case(play: Play, action: Action) -> tuple[Case, int | None]:
    """Regnal's arguments about an action, and the other faction that it touches now."""
    move = action.move or action.unseen
    position = Position(play)
    if move is None or gone(position, action, move):
        return Case(against=True), None
    return case_for(position, action.faction, move, action.led_by), position.opponent(move)


def resolve_unasked(play: Play, action: Action, case: Case | None = None) -> None:
    actions.roll(play, action, case or filled_case(play, action)[0], unasked=True)
    outcome = _outcome(play.state, action, wording(play.content))
    actions.tell(play, action, outcome, plain=True)


def resolve_with_rivals(play: Play, action: Action) -> None:
    state = play.state
    # A free aim that the player gave before handing the faction over is still theirs to argue.
    by_rival = bool(action.unseen or (action.move and state.is_rival(action.faction)))
    if action.die is not None:
        plain = _outcome(state, action, wording(play.content)) if by_rival else ""
        actions.narrate(play, action, plain)
        return
    case, other = filled_case(play, action)
    if not by_rival:
        case = Case(cons=case.cons) if other and state.is_rival(other) else Case()
    elif not _is_players_business(state, action, other):
        argued = case
        if _has_deeds(play, action, case):
            play.teach(
                "deeds", "Your hero's deeds bear on this. Argue one with +1 or -1, or go on."
            )
            argued = argue(play, action, case)
        if (argued.pros, argued.cons) == (case.pros, case.cons):
            _resolve_in_passing(play, action, case)
            return
    actions.roll(play, action, argue(play, action, case))


def _is_players_business(state: State, action: Action, other: int | None) -> bool:
    move = action.move
    if move and move.on in ON_PEOPLE and _touches_player(state, move):
        return True
    return other in state.own_factions or bool(state.stakes_on(action.id))


def _has_deeds(play: Play, action: Action, case: Case) -> bool:
    """Whether a hero's deed bears on the target of this attack, and only the player can say how."""
    position, move = Position(play), action.move
    if not (move and move.hostile and position.deeds) or gone(position, action, move):
        return False
    deeds = (it for it in position.deeds if move.target in it.bears_on)
    argued = {each.fact for each in (*case.pros, *case.cons)}
    return any(isinstance(it, SceneResult) or it.id not in argued for it in deeds)


def _resolve_in_passing(play: Play, action: Action, case: Case) -> None:
    """Resolves an action with no stop. The screen gets only a sentence and any news."""
    told, deeds = len(play.news), {it.id for it in Position(play).deeds if isinstance(it, Fact)}
    with play.quietly():
        resolve_unasked(play, action, case)
    said = _outcome(play.state, action, wording(play.content))
    mark = quiet("? ") if action.unseen else events.result_mark(action.success)
    news = [it.news for it in play.news[told:] if it.weight >= NOTABLE and it.news.kind != "built"]
    rows = [row(mark, said, hang=2), *(row(strong(f"{it.text}."), indent=2) for it in news)]
    for label, side in (("Against it", case.cons), ("For it", case.pros)):
        if own := [each.text for each in side if each.fact in deeds]:
            rows.insert(1, row(quiet(f"{label}, by your hero's doing: {'; '.join(own)}"), indent=2))
    play.rows += (replace(each, on_page=True) for each in rows)


def _in_rotation(state: State, templates: Sequence[str], count: int) -> str:
    """Returns the next template in turn, so that none is repeated early."""
    campaign = state.roster[1]
    shuffled = sorted(templates, key=lambda each: crc32(f"{each}{campaign}".encode()))
    return shuffled[count % len(templates)]


def as_noun(text: str, words: Words) -> str:
    """Returns a fact fit to stand in a sentence. Only Regnal's own are known to be nouns."""
    own = (words.names.weaknesses, words.names.secrets, *words.gains.values())
    return text if any(text in each for each in own) else f"“{text.rstrip('.')}”"


def _target(view: FactionView, move: Move) -> str:
    if move.on == "project" and move.target == NEW_PROJECT:
        return view.words.phrases["new_project"]
    name = view.state.target_name(move)
    return as_noun(name, view.words) if move.on == "weakness" else name


def _aim(view: FactionView, move: Move) -> str:
    count = view.realm.moves_made.get(move.kind, 0)
    template = _in_rotation(view.state, view.words.moves[move.kind].aims, count)
    return filled(template, target=_target(view, move)) + led_by(view, move)


def led_by(view: FactionView, move: Move) -> str:
    leader = view.sent_on(move)
    return clause(view.words.phrases["led_by"], leader=view.roster[leader]) if leader else ""


def brief_aim(view: FactionView, move: Move) -> str:
    return filled(view.words.moves[move.kind].aims[0], target=_target(view, move))


def reason(view: FactionView, option: Candidate) -> str:
    motive, roster, other = option.motive, view.roster, view.opponent(option.move)
    templates = view.words.reasons[motive.name]
    detail = as_noun(motive.detail, view.words) if isinstance(motive.detail, str) else motive.detail
    template = templates[view.realm.actions_ever % len(templates)]
    names = {"other": roster[other] if other else "", "target": _target(view, option.move)}
    third = roster[motive.third] if motive.third else ""
    return filled(template, **names, third=third, detail=detail)


def _outcome(state: State, action: Action, words: Words) -> str:
    move, leader = action.move, state.roster[action.led_by] if action.led_by else ""
    faction = state.roster[action.faction]
    names = {"faction": faction, "target": action.target_name, "leader": leader}
    if move is None or move.kind not in words.moves:
        return filled(_in_rotation(state, words.outcomes["unseen"], action.id), **names)
    rule = words.moves[move.kind]
    templates = rule.success if action.success else rule.failure
    if leader:
        templates = (rule.led_success if action.success else rule.led_failure) or templates
    if move.on == "weakness":
        names["target"] = as_noun(action.target_name, words)
    if action.is_void:
        templates = words.outcomes["found_nothing" if move.effect == EXPOSE else "too_late"]
    elif move.on == "project" and not state.roster.is_current(move.target):
        templates = words.outcomes["finished"]
    after = (it.move for it in state.realm.turn.actions if it.id > action.id and it.move)
    later = sum(each.kind == move.kind for each in after)
    template = _in_rotation(state, templates, state.realm.moves_made[move.kind] - later)
    if leader and "{leader}" not in template:
        template += f" {_in_rotation(state, words.outcomes['led'], action.id)}"
    return filled(template, **names)

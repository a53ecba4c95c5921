"""The rivals' commands. How a rival chooses is imported only once one has to."""

from collections.abc import Iterable

from regnal.chance.table import Shelf
from regnal.engine.asking import ask_known
from regnal.engine.play import Play
from regnal.engine.question import Choice
from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.factions import turn
from regnal.systems.factions.model import Realm, has_rivalry, is_rival
from regnal.systems.rivals.events import LastChoice, TemperSet
from regnal.systems.rivals.tempers import DEFAULT_TEMPER, tempers
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import MOVES
from regnal.systems.story.steps import turn_on_moves
from regnal.systems.world.changes import SecretKept
from regnal.systems.world.model import FACTION, World
from regnal.text.matching import pick
from regnal.text.refusal import Refusal
from regnal.text.rows import heading, quiet, row, strong


def offer_tempers(_state: State, shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, temper.about) for name, temper in tempers(shelf).tempers.items()]


def make_rival(play: Play) -> None:
    faction = ask_known(play, "faction", "Which faction shall Regnal play?", FACTION)
    known = ((name, name) for name in tempers(play.shelf).tempers)
    temper = pick(play.given("temper") or DEFAULT_TEMPER, known, "temper")
    turn_on_moves(play)
    play.record(TemperSet(faction, temper))


def make_mine(play: Play) -> None:
    roster, world = play.state.roster, play.state[World]
    faction = ask_known(play, "faction", "Which faction is yours?", FACTION)
    if in_saga(play.state) and not has_rivalry(play.state):
        others = [id for id in roster.current(FACTION) if id != faction]
        moods = tempers(play.shelf).moods
        play.record_all(TemperSet(id, moods[n % len(moods)]) for n, id in enumerate(others))
    elif not is_rival(play.state, faction):
        raise Refusal(f"{roster[faction]} is yours already; /rival hands it to Regnal.")
    play.record(TemperSet(faction, None))
    for id in world.with_members(faction)[1:] if in_saga(play.state) else ():
        traits = "; ".join(fact.text for fact in world.facts_about([id]))
        play.rows.append(
            row(
                strong(roster[id]),
                f", {world.characters[id].office or 'member'}",
                quiet(f": {traits}"),
                indent=2,
                hang=2,
            )
        )
    for secret in [each for each in world.secrets.values() if each.about == faction]:
        if not secret.told:
            play.record(SecretKept(secret.id, faction, secret.text))
            play.rows[-1] = row(quiet("Its secret: "), secret.text)
    for id, project in world.projects.items():
        if project.faction == faction and project.hidden:
            command = f"/project {roster[faction]}; {roster[id]}; {project.size}"
            play.tell(f"Its hidden work rests, unpublished, until you take it up: {command}")
    if in_saga(play.state) and not play.state[Realm].in_turn:
        play.advise("/turn begins.")


def why(play: Play) -> None:
    last = play.state[LastChoice]
    if last.faction is None:
        raise Refusal("No rival has made a move yet; /rival FACTION makes one, and /turn lets it.")
    temper = play.state[Realm].factions[last.faction].temper
    play.rows.append(
        heading(f"{play.state.roster[last.faction]}{f' ({temper})' if temper else ''} weighed")
    )
    for number, (move, reason) in enumerate(last.weighed):
        play.rows.append(row(quiet(f"{'Or' if number else 'Chose':<6}"), move, hang=6))
        play.rows.append(row(quiet(reason), indent=8))


def open_conflicts(play: Play) -> None:
    if has_rivalry(play.state):
        from regnal.systems.rivals import conflicts

        conflicts.open_conflicts(play)


def keep_a_conflict(play: Play) -> None:
    """In a saga, a peace made in the scenes may have left none."""
    if in_saga(play.state) and not play.state[Realm].conflicts:
        open_conflicts(play)


def take_turn(play: Play) -> str | None:
    if MOVES not in play.state.settings:
        return turn.take_turn(play)
    from regnal.systems.rivals import playing

    return playing.take_turn(play)


def let_turns_pass(play: Play) -> None:
    from regnal.systems.rivals.meanwhile import play_turns

    play_turns(play)


def new_realm(play: Play) -> None:
    from regnal.systems.rivals.realm import roll_realm

    roll_realm(play)


def dossier(timeline: Timeline, id: int) -> list[Section]:
    faction = timeline.state[Realm].factions.get(id)
    return [Section("", [row(f"A {faction.temper} rival.")] if faction and faction.temper else [])]


def report(timeline: Timeline) -> Report:
    factions = timeline.state[Realm].factions
    return {"factions": {id: {"temper": faction.temper} for id, faction in factions.items()}}

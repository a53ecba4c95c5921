"""The rivals' commands. How a rival chooses is imported only once one has to."""

from collections.abc import Iterable

from msgspec.structs import replace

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
from regnal.systems.story.settings import MOVES
from regnal.systems.story.steps import OPEN_QUESTION, tell_story, turn_on_moves
from regnal.systems.world.changes import SecretKept
from regnal.systems.world.model import FACTION, World
from regnal.text.matching import pick
from regnal.text.refusal import Refusal
from regnal.text.rows import heading, quiet, row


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
    if not is_rival(play.state, faction):
        raise Refusal(f"{roster[faction]} is yours already; /rival hands it to Regnal.")
    play.record(TemperSet(faction, None))
    for secret in [each for each in world.secrets.values() if each.about == faction]:
        if not secret.told:
            play.record(SecretKept(secret.id, faction, secret.text))
            play.rows[-1] = row(quiet("Its secret: "), secret.text)
    for id, project in world.projects.items():
        if project.faction == faction and project.hidden:
            command = f"/project {roster[faction]}; {roster[id]}; {project.size}"
            play.tell(f"Its hidden work rests, unpublished, until you take it up: {command}")


def why(play: Play) -> None:
    last = play.state[LastChoice]
    if last.faction is None:
        raise Refusal("No rival has made a move yet; /rival FACTION makes one, and /turn lets it.")
    temper = play.state[Realm].factions[last.faction].temper
    play.rows.append(
        heading(f"{play.state.roster[last.faction]}{f' ({temper})' * bool(temper)} weighed")
    )
    for number, (move, reason) in enumerate(last.weighed):
        play.rows.append(row(quiet(f"{'Or' if number else 'Chose':<6}"), move, hang=6))
        play.rows.append(row(quiet(reason), indent=8))


def begin_turn(play: Play) -> str:
    if not has_rivalry(play.state):
        return turn.begin_turn(play)
    from regnal.systems.rivals.conflicts import open_conflicts

    following = turn.begin_turn(play, needs_conflict=False)
    open_conflicts(play)
    return following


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


def open_play(play: Play) -> None:
    roster, factions = play.state.roster, play.state[Realm].factions
    rivals = [id for id in roster.current(FACTION) if is_rival(play.state, id)]
    question, choices = OPEN_QUESTION, list(OPEN_QUESTION.choices)
    if not factions:
        choices.insert(0, Choice("/realm", "A map and five rivals", "Roll a realm"))
        how = "Write your story, or: /realm rolls a world, /turn asks for one, /help."
        question = replace(question, how=how, choices=choices)
    elif rivals:
        choices.append(
            Choice("/meanwhile 3", "The rivals play by themselves", "Let three turns pass")
        )
        how = "Write your story, or: /turn, /meanwhile 3, /map, ? a question, /help."
        if rivals == roster.current(FACTION):
            how = "/mine NAME takes a side. /meanwhile 5 lets the world run. /map, /help."
            choices += (
                Choice(f"/mine {roster[id]}", factions[id].goal, f"Play as {roster[id]}", "side")
                for id in rivals
            )
        question = replace(question, how=how, choices=choices)
    tell_story(play, question)


def dossier(timeline: Timeline, id: int) -> list[Section]:
    faction = timeline.state[Realm].factions.get(id)
    return [Section("", [row(f"A {faction.temper} rival.")] if faction and faction.temper else [])]


def report(timeline: Timeline) -> Report:
    factions = timeline.state[Realm].factions
    return {"factions": {id: {"temper": faction.temper} for id, faction in factions.items()}}

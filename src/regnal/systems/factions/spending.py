"""A faction declares an action, or passes."""

from collections.abc import Callable, Sequence
from random import Random

from regnal.engine.asking import choices_of
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter
from regnal.engine.state import State
from regnal.systems.factions import aims
from regnal.systems.factions.action_events import ActionDeclared
from regnal.systems.factions.model import Realm, Seat, seats
from regnal.systems.factions.suggesting import suggest_move
from regnal.systems.factions.turn_events import Passed
from regnal.systems.goals.model import Goals
from regnal.systems.goals.report import how_near
from regnal.systems.moves.model import Move, opponent_in
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import MOVES
from regnal.systems.world.model import CONFLICT
from regnal.text.matching import matches
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, pips, quiet, row, strong, warning
from regnal.text.words import counted, number_between, one_line, whole_number

_LESSONS = {
    "attackers": "All attackers spend first, then their actions are rolled. Bigger costs more.",
    "defenders": "Defenders spend knowing the results. Attackers cannot answer until next turn.",
    "neutrals": "Neutrals act last, on any conflict that they stand outside.",
}
_ONLY_WORDS = "Only words: this moves nothing on the board."
Suggest = Callable[[Random], Sequence[Suggestion]]


def spend(play: Play, seat: Seat, suggest: Suggest | None = None) -> None:
    realm, about = play.state[Realm], _about(play.state, seat)
    play.teach(realm.turn.phase, _LESSONS[realm.turn.phase])
    aim, cost = _ask_aim(play, seat, about, suggest)
    if not aim:
        own = [it for it in seats(play.state) if it.faction == seat.faction]
        # In a saga a move is filed under its own war, so one pass does for all.
        play.record_all(map(Passed, own if in_saga(play.state) else [seat]))
        return
    so_far = [row(f"Attempting: {aim}")]
    typed = f"\\{aim}" if play.kept("plain words", False) else aim
    move, doubt = aims.read(play, seat.faction, typed)
    if in_saga(play.state) and not _is_meant(play, seat, aim, move, doubt):
        spend(play, seat, suggest)
        return
    if move and in_saga(play.state):
        cost = cost or aims.usual_cost(play.state, seat.faction, move)
    cost = cost or _ask_cost(play, seat, about, so_far)
    if in_saga(play.state):
        conflict = seat.conflict or concerned(play.state, seat.faction, move)
    else:
        conflict = seat.conflict or _ask_concern(play, seat, about, so_far)
    conflict = fought_in(play.state, seat.faction, move) or conflict
    stake = aims.at_stake(play, seat.faction, move, cost)
    is_queued = realm.turn.unfinished is not None
    led_by = aims.leader_named(play.state, seat.faction, aim)
    id = realm.actions_ever + 1
    play.record(ActionDeclared(id, seat.faction, conflict, aim, cost, move, led_by=led_by))
    if doubt and not in_saga(play.state):
        play.rows.append(warning(f"{_ONLY_WORDS} {doubt} /undo takes it back."))
    elif stake and (realm.factions[seat.faction].tokens or is_queued):  # else it is argued now
        play.rows.append(row(stake, indent=2))
    if move:
        play.teach("moves", "If you meant no such move: /undo, and put \\ before the aim.")


def _read_cost(state: State, faction: int, typed: str) -> int:
    tokens = state[Realm].factions[faction].tokens
    held = f"{state.roster[faction]} has {counted(tokens, 'token')} left, so the cost"
    return number_between(typed or "1", 1, tokens, held)


def _ask_aim(
    play: Play, seat: Seat, about: list[Row], suggest: Suggest | None
) -> tuple[str, int | None]:
    state, faction = play.state, seat.faction

    def read(typed: str) -> tuple[str, int | None]:
        typed = one_line(typed)
        aims.leader_named(state, faction, typed)  # refuses someone who cannot go
        *before, last = split_outside_notes(typed, ";")
        if not before or whole_number(last) is None:
            return typed, None
        if not any(before):
            raise Refusal("Say what is attempted before its cost, as in: Seize the ford; 2")
        return typed.rpartition(";")[0].strip(), _read_cost(state, faction, last)

    def preview(typed: str) -> str:
        try:
            aim, cost = read(typed)
        except Refusal:
            return ""
        move, doubt = aims.read(play, faction, aim)
        return f"{_ONLY_WORDS} {doubt}" if doubt else aims.at_stake(play, faction, move, cost or 1)

    how = 'An aim, or aim and cost: "Seize the ford; 2". /suggest offers a move.'
    if in_saga(state):
        how = f'An aim, such as "{aims.example(play, faction)}". /suggest offers a move.'
    question = Question(
        f"What will {state.roster[faction]} attempt?",
        how,
        aside=f"{counted(state[Realm].factions[faction].tokens, 'token')} left; Enter passes",
        about=about,
        kind="aim",
        actor=faction,
        choices=[
            *aims.choices(play, faction),
            Choice("/suggest", label="Suggest a move"),
            enter("Pass"),
        ],
        endings=list(aims.leaders(state, faction)),
    )
    hints = Hints(
        preview=preview,
        suggest=suggest or (lambda luck: [suggest_move(state, seat, play.shelf, luck)]),
        bearing=lambda typed: aims.bearing(play, faction, typed),
    )
    is_answered = bool(play.kept("aim", ""))
    answer = play.ask("aim", question, read, hints)
    if play.literal and not is_answered and MOVES in state.settings:
        play.keep("plain words", True)
    return answer


def _is_meant(play: Play, seat: Seat, aim: str, move: Move | None, doubt: str) -> bool:
    """Asks before tokens go on a betrayal, or on what only looks like a move."""
    caution = f"{_ONLY_WORDS} {doubt}" if doubt else aims.betrayal_in(play, seat.faction, move)
    if not caution or play.kept("meant", "") == aim:
        return True
    question = Question(
        "Go on with it?",
        "Enter goes on, and no takes it back. Or type another aim.",
        actor=seat.faction,
        about=[BLANK, row(strong(aim)), warning(caution)],
        choices=[Choice("no", label="Take it back"), enter("Go on")],
    )
    answer = play.listen(question)
    if answer.lower() in ("", "y", "yes"):
        play.keep("meant", aim)
        return True
    play.forget("aim", "plain words")
    if answer.lower() not in ("n", "no"):
        play.type_again(answer)
    return False


def _ask_cost(play: Play, seat: Seat, about: list[Row], so_far: list[Row]) -> int:
    tokens = play.state[Realm].factions[seat.faction].tokens
    if not play.kept("cost asked", tokens > 1):
        return 1
    play.keep("cost asked", True)  # so that the question comes back even after a /give
    question = Question(
        "How many tokens does it cost?",
        "The bigger the action, the more. Cost never changes the odds.",
        aside=f"1 to {tokens}; Enter: 1",
        actor=seat.faction,
        choices=[Choice(str(n), label=counted(n, "token")) for n in range(1, tokens + 1)],
        about=about,
        so_far=so_far,
    )
    return play.ask("cost", question, lambda typed: _read_cost(play.state, seat.faction, typed))


def fought_in(state: State, faction: int, move: Move | None) -> int | None:
    """Of a faction's conflicts in this phase, the only one against the faction that it touches."""
    other = move and opponent_in(state, move)
    own = (seat.conflict for seat in seats(state) if seat.faction == faction and seat.conflict)
    found = [id for id in own if other in state[Realm].opponents(faction, id)]
    return found[0] if len(found) == 1 else None


def concerned(state: State, faction: int, move: Move | None) -> int | None:
    """Of the conflicts that a neutral stands outside, the first of the faction that it touches."""
    realm, other = state[Realm], (move and opponent_in(state, move)) or 0
    return next((id for id in realm.stands_outside(faction) if other in realm.conflicts[id]), None)


def _ask_concern(play: Play, seat: Seat, about: list[Row], so_far: list[Row]) -> int | None:
    roster, realm = play.state.roster, play.state[Realm]
    outside = realm.stands_outside(seat.faction)
    if len(outside) == 1:
        return outside[0]

    def read(typed: str) -> int | None:
        if not matches(typed, roster.named(outside)):
            for name, _ in matches(typed, roster.named(realm.conflicts)):
                raise Refusal(
                    f"{roster[seat.faction]} fights in {name}, so it cannot act there as a "
                    "neutral; name another conflict, or press Enter."
                )
        return roster.find_among(typed, outside, CONFLICT) if typed else None

    question = Question(
        "Which conflict does it concern?",
        f"It stands outside {roster.listed(outside)}.",
        aside="Enter: none in particular",
        about=about,
        so_far=so_far,
        actor=seat.faction,
        choices=[*choices_of(roster, outside), enter("None in particular")],
    )
    return play.ask("concern", question, read)


def _about(state: State, seat: Seat) -> list[Row]:
    roster, realm = state.roster, state[Realm]
    faction = realm.factions[seat.faction]
    others = {
        id: sides
        for id, sides in realm.conflicts.items()
        if seat.faction in sides and id != seat.conflict
    }
    if seat.conflict is None:
        role = f"standing outside {roster.listed(realm.stands_outside(seat.faction))}"
        reminder = f"It acts here as a bystander, so not on {roster.listed(others)}."
    else:
        verb = "attacking" if realm.turn.phase == "attackers" else "defending against"
        opponents = roster.listed(realm.opponents(seat.faction, seat.conflict))
        role = f"{verb} {opponents} in {roster[seat.conflict]}"
        duties = " and ".join(
            f"{'defends' if seat.faction in sides.defenders else 'attacks'} in {roster[id]}"
            for id, sides in others.items()
        )
        reminder = f"It also {duties}, with the same tokens."
    rows = [BLANK, row(strong(roster[seat.faction]), " ", pips(faction.tokens), f" {role}", hang=2)]
    if faction.goal:
        goal = state[Goals].current.get(seat.faction) if in_saga(state) else None
        near = f". {how_near(state, seat.faction, goal)}" if goal else ""
        rows.append(row(quiet(f"Goal: {faction.goal}{near}"), indent=2, hang=2))
    if others:
        rows.append(row(quiet(reminder), indent=2))
    return rows

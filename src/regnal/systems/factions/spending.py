"""A faction declares an action, or passes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from regnal.engine.asking import choices_of
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter, numbers
from regnal.engine.state import State
from regnal.systems.factions.action_events import ActionDeclared
from regnal.systems.factions.model import Realm, Seat, seats
from regnal.systems.factions.suggesting import suggest_move
from regnal.systems.factions.turn_events import Passed
from regnal.systems.moves.model import Move, Position, opponent_in
from regnal.systems.moves.outcomes import stake
from regnal.systems.moves.reading import read_move
from regnal.systems.moves.wording import verbs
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
Suggest = Callable[[Random], Sequence[Suggestion]]


def spend(play: Play, seat: Seat, suggest: Suggest | None = None) -> None:
    realm = play.state[Realm]
    name, tokens = play.state.roster[seat.faction], realm.factions[seat.faction].tokens
    about = _about(play.state, seat)
    play.teach(realm.turn.phase, _LESSONS[realm.turn.phase])

    def read_cost(typed: str) -> int:
        held = f"{name} has {counted(tokens, 'token')} left, so the cost"
        return number_between(typed or "1", 1, tokens, held)

    def read_aim(typed: str) -> tuple[str, int | None]:
        typed = one_line(typed)
        *before, last = split_outside_notes(typed, ";")
        if not before or whole_number(last) is None:
            return typed, None
        if not any(before):
            raise Refusal("Say what is attempted before its cost, as in: Seize the ford; 2")
        return typed.rpartition(";")[0].strip(), read_cost(last)

    def preview(typed: str) -> str:
        with suppress(Refusal):
            aim, cost = read_aim(typed)
            return _read_move(play, seat, aim, cost or 1)[1]
        return ""

    question = Question(
        f"What will {name} attempt?",
        'An aim, or aim and cost: "Seize the ford; 2". /suggest offers a move.',
        aside=f"{counted(tokens, 'token')} left; Enter passes",
        about=about,
        kind="aim",
        actor=seat.faction,
        choices=[
            *_legal_moves(play, seat),
            Choice("/suggest", label="Suggest a move"),
            enter("Pass"),
        ],
    )
    suggest = suggest or (lambda luck: [suggest_move(play.state, seat, play.shelf, luck)])
    is_answered = bool(play.kept("aim", ""))
    aim, cost = play.ask("aim", question, read_aim, Hints(preview=preview, suggest=suggest))
    if play.literal and not is_answered and MOVES in play.state.settings:
        play.keep("plain words", True)
    if not aim:
        play.record(Passed(seat))
        return
    so_far = [row(f"Attempting: {aim}")]
    if cost is None and play.kept("cost asked", tokens > 1):
        play.keep("cost asked", True)  # so that the question comes back even after a /give
        question = Question(
            "How many tokens does it cost?",
            "The bigger the action, the more. Cost never changes the odds.",
            aside=f"1 to {tokens}; Enter: 1",
            actor=seat.faction,
            choices=numbers(1, tokens),
            about=about,
            so_far=so_far,
        )
        cost = play.ask("cost", question, read_cost)
    conflict = seat.conflict or _ask_concern(play, seat, about, so_far)
    move, remark = _read_move(play, seat, "\\" * play.kept("plain words", False) + aim, cost or 1)
    conflict = fought_in(play.state, seat.faction, move) or conflict
    is_queued = realm.turn.unfinished is not None
    play.record(
        ActionDeclared(realm.actions_ever + 1, seat.faction, conflict, aim, cost or 1, move)
    )
    if remark and not move:
        play.rows.append(warning(remark))
    elif remark and (realm.factions[seat.faction].tokens or is_queued):  # else it is argued now
        play.rows.append(row(remark, indent=2))
    if move:
        play.teach("moves", "If you meant no such move: /undo, and put \\ before the aim.")


def fought_in(state: State, faction: int, move: Move | None) -> int | None:
    """Of a faction's conflicts in this phase, the only one against the faction that it touches."""
    other = move and opponent_in(state, move)
    own = (seat.conflict for seat in seats(state) if seat.faction == faction and seat.conflict)
    found = [id for id in own if other in state[Realm].opponents(faction, id)]
    return found[0] if len(found) == 1 else None


def _read_move(play: Play, seat: Seat, aim: str, cost: int) -> tuple[Move | None, str]:
    """The move and its stake; or no move, and why not if that is in doubt."""
    if MOVES not in play.state.settings:
        return None, ""
    position = Position(play.state)
    move, doubt = read_move(aim, seat.faction, position, verbs(play.shelf))
    if move:
        return move, stake(position, seat.faction, move, cost)
    return (
        None,
        doubt and f"Only words: this moves nothing on the board. {doubt} /undo takes it back.",
    )


def _legal_moves(play: Play, seat: Seat) -> Iterator[Choice]:
    if MOVES not in play.state.settings:
        return
    position = Position(play.state)
    for kind, words in verbs(play.shelf).items():
        verb, targets = words[0].capitalize(), position.targets(seat.faction, kind)
        if kind == "recover":
            names = [position.world.facts[id].text for id in targets]
        else:
            names = [play.state.roster.entries[id].name for id in targets]
        yield from [Choice(f"{verb} {name}", "", "", kind, name) for name in names]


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
        rows.append(row(quiet(f"Goal: {faction.goal}"), indent=2, hang=2))
    if others:
        rows.append(row(quiet(reminder), indent=2))
    return rows


def refuse_if_the_move_changes(play: Play, old: str, new: str) -> None:
    """An aim was read as a move, or as none, when its tokens were spent."""
    realm = play.state[Realm]
    for action in realm.turn.actions if realm.in_turn else ():
        if action.aim == old and action.die is None:
            before, after = (
                _read_move(play, Seat(action.faction), aim, 1)[0] for aim in (old, new)
            )
            if before != after:
                raise Refusal(
                    "That would make it another move; /undo back to the aim, and retype it."
                )

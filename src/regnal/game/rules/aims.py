"""Asks a faction what it attempts, and declares the action."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from regnal.chance.rolls import roll_named
from regnal.chance.table import Content
from regnal.engine.play import Play, choices_of
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter
from regnal.events.turn import ActionDeclared, LeaderLost, Passed
from regnal.game.rules.arguments import offers
from regnal.game.rules.content import wording
from regnal.game.rules.goal_status import how_near
from regnal.game.rules.moves import Position, betrayal, legal_targets, read_move, stake
from regnal.game.rules.people import first_name, people_named
from regnal.state.model import (
    HIGHEST_INCOME,
    TAKE,
    Action,
    Move,
    Spender,
    State,
    facts_at_hand,
    income_now,
    spenders,
)
from regnal.state.roster import CONFLICT
from regnal.text.matching import matches
from regnal.text.private import public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, pips, quiet, row, strong, warning
from regnal.text.words import clause, counted, number_between, one_line, whole_number

HELD_LAND_COSTS = 2  # at 1, nearly every action is a seizure and the map only flickers
_MOST_FOR_A_PROJECT = 2
_SENT = re.compile(r"\b(?:under|led by) (.+)", re.IGNORECASE)
_MOVES = {"attackers": "Attacker move", "defenders": "Defender move", "neutrals": "Neutral move"}
# The move tables say these words, so that they read well when rolled by themselves too.
_RIVAL = re.compile(r"\b(?:the enemy|one side)\b", re.IGNORECASE)
_LESSONS = {
    "attackers": "All attackers spend first, then their actions are rolled. Bigger costs more.",
    "defenders": "Defenders spend knowing the results. Attackers cannot answer until next turn.",
    "neutrals": "Neutrals act last, on any conflict that they stand outside.",
}
_ONLY_WORDS = "Only words: this moves nothing on the board."
Suggest = Callable[[Random], Sequence[Suggestion]]


def read_aim(play: Play, faction: int, aim: str) -> tuple[Move | None, str]:
    """Returns the move; or no move, and why not if that is in doubt."""
    if not play.state.has_board:
        return None, ""
    if play.state.in_saga and re.fullmatch(r"[-+#\d ,;]+", aim):
        return None, "Numbers choose arguments, and those are asked for later."
    return read_move(aim, faction, Position(play.state), wording(play.content))


def at_stake(play: Play, faction: int, move: Move | None, cost: int) -> str:
    return stake(Position(play.state), faction, move, cost, wording(play.content)) if move else ""


def betrayal_in(play: Play, faction: int, move: Move | None) -> str:
    return betrayal(Position(play.state), faction, move, wording(play.content)) if move else ""


def bearing(play: Play, faction: int, aim: str) -> list[tuple[str, str]]:
    """Returns the board's arguments about an aim, each after its side."""
    move, _ = read_aim(play, faction, aim)
    found = offers(Position(play.state), faction, move, wording(play.content)) if move else []
    return [(each.side, each.text) for each in found if each.bears and each.side]


def choices(play: Play, faction: int) -> Iterator[Choice]:
    if not play.state.has_board:
        return
    position = Position(play.state)
    for kind, rule in wording(play.content).moves.items():
        verb, ids = rule.verbs[0].capitalize(), legal_targets(position, faction, kind, rule)
        if rule.target == "weakness":
            names = [position.world.facts[id].text for id in ids]
        else:
            names = [position.roster.entries[id].name for id in ids]
        yield from [Choice(f"{verb} {name}", "", "", kind, name) for name in names]


def leaders(state: State, faction: int) -> Iterator[Choice]:
    """Yields the words that send each person who could lead an action."""
    world = state.world
    for id in world.with_members(faction)[1:] if state.in_saga else ():
        facts = "; ".join(fact.text for fact in world.facts_about([id]))
        yield Choice(f"under {state.roster[id]}", facts, state.roster[id])


def example(play: Play, faction: int) -> str:
    """Returns an aim that the faction could type now, with someone to lead it."""
    position, people = Position(play.state), play.state.world.with_members(faction)[1:]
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
    return min(price(state, faction, move), state.realm.factions[faction].tokens)


def price(state: State, faction: int, move: Move) -> int:
    realm = state.realm
    if move.effect == TAKE and state.opponent(move):
        return price_of_land(state, faction)
    if project := state.world.projects.get(move.target) if move.on == "project" else None:
        tokens = realm.factions[faction].tokens
        return max(1, min(tokens, project.size - project.filled, _MOST_FOR_A_PROJECT))
    return 1


def price_of_land(state: State, faction: int) -> int:
    """Returns no more than the player last paid, nor than the faction can ever have."""
    paid = [
        action.cost
        for turn in state.realm.turns
        for action in turn.actions
        if not action.reason and action.seizes and action.opponent
    ]
    return min(HELD_LAND_COSTS, income_now(state, faction), *paid[-1:])


def leader_named(state: State, faction: int, aim: str) -> int | None:
    """In a saga, returns the one of its own people whom an aim names. Refuses one who cannot go."""
    if not state.in_saga:
        return None
    world, sent = state.world, _SENT.search(public(aim))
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
    if action.led_by in play.state.world.with_members(action.faction):
        return False
    name = play.state.roster[action.led_by]
    ending = clause(wording(play.content).phrases["led_by"], leader=name)
    play.record(LeaderLost(action.id, action.aim.removesuffix(ending)))
    if not play.state.is_rival(action.faction):
        play.tell(f"{name} can no longer lead it, so it goes on without them.")
    return True


def refuse_if_the_move_changes(play: Play, old: str, new: str) -> None:
    """An aim was read as a move, or as none, when its tokens were spent."""
    realm = play.state.realm
    for action in realm.turn.actions if realm.in_turn else ():
        if action.aim == old and action.die is None:
            before, after = (
                (
                    read_aim(play, action.faction, aim)[0],
                    leader_named(play.state, action.faction, aim),
                )
                for aim in (old, new)
            )
            if before != after:
                raise Refusal(
                    "That would make it another move; /undo back to the aim, and retype it."
                )


def suggest_move(state: State, seat: Spender, content: Content, rng: Random) -> Suggestion:
    realm = state.realm
    faction = realm.factions[seat.faction]
    conflict = seat.conflict or rng.choice(realm.stands_outside(seat.faction))
    rival = state.roster[rng.choice(realm.opponents(seat.faction, conflict))]
    move = roll_named(_MOVES[realm.turn.phase], content, rng).rstrip(".")
    move, named = _RIVAL.subn(lambda _: rival, move)
    if not named:
        move += f" (against {rival})"
    if faction.goal:
        move += f", to {faction.goal[0].lower()}{faction.goal[1:]}"
    cost = rng.randint(1, min(faction.tokens, HIGHEST_INCOME))
    remark = ""
    if facts := facts_at_hand(state, seat.faction, conflict):
        fact = rng.choice(facts)
        remark = f"It might turn on a fact about {state.roster[fact.about]}: {fact.text}"
    return Suggestion(f"{move}; {cost}", remark)


def spend(play: Play, seat: Spender, suggest: Suggest | None = None) -> None:
    realm, about = play.state.realm, _about(play.state, seat)
    play.teach(realm.turn.phase, _LESSONS[realm.turn.phase])
    aim, cost = _ask_aim(play, seat, about, suggest)
    if not aim:
        own = [it for it in spenders(play.state) if it.faction == seat.faction]
        # In a saga a move is filed under its own war, so one pass does for all.
        play.record_all(map(Passed, own if play.state.in_saga else [seat]))
        return
    so_far = [row(f"Attempting: {aim}")]
    typed = f"\\{aim}" if play.kept("plain words", False) else aim
    move, doubt = read_aim(play, seat.faction, typed)
    if play.state.in_saga and not _is_meant(play, seat, aim, move, doubt):
        spend(play, seat, suggest)
        return
    if move and play.state.in_saga:
        cost = cost or usual_cost(play.state, seat.faction, move)
    cost = cost or _ask_cost(play, seat, about, so_far)
    if play.state.in_saga:
        conflict = seat.conflict or concerned(play.state, seat.faction, move)
    else:
        conflict = seat.conflict or _ask_concern(play, seat, about, so_far)
    conflict = fought_in(play.state, seat.faction, move) or conflict
    stake = at_stake(play, seat.faction, move, cost)
    is_queued = realm.turn.unfinished is not None
    led_by = leader_named(play.state, seat.faction, aim)
    id = realm.actions_ever + 1
    play.record(ActionDeclared(id, seat.faction, conflict, aim, cost, move, led_by=led_by))
    if doubt and not play.state.in_saga:
        play.rows.append(warning(f"{_ONLY_WORDS} {doubt} /undo takes it back."))
    elif stake and (realm.factions[seat.faction].tokens or is_queued):  # else it is argued now
        play.rows.append(row(stake, indent=2))
    if move:
        play.teach("moves", "If you meant no such move: /undo, and put \\ before the aim.")


def _read_cost(state: State, faction: int, typed: str) -> int:
    tokens = state.realm.factions[faction].tokens
    held = f"{state.roster[faction]} has {counted(tokens, 'token')} left, so the cost"
    return number_between(typed or "1", 1, tokens, held)


def _ask_aim(
    play: Play, seat: Spender, about: list[Row], suggest: Suggest | None
) -> tuple[str, int | None]:
    state, faction = play.state, seat.faction

    def read(typed: str) -> tuple[str, int | None]:
        typed = one_line(typed)
        leader_named(state, faction, typed)  # refuses someone who cannot go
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
        move, doubt = read_aim(play, faction, aim)
        return f"{_ONLY_WORDS} {doubt}" if doubt else at_stake(play, faction, move, cost or 1)

    how = 'An aim, or aim and cost: "Seize the ford; 2". /suggest offers a move.'
    if state.in_saga:
        how = f'An aim, such as "{example(play, faction)}". /suggest offers a move.'
    question = Question(
        f"What will {state.roster[faction]} attempt?",
        how,
        aside=f"{counted(state.realm.factions[faction].tokens, 'token')} left; Enter passes",
        about=about,
        kind="aim",
        actor=faction,
        choices=[
            *choices(play, faction),
            Choice("/suggest", label="Suggest a move"),
            enter("Pass"),
        ],
        endings=list(leaders(state, faction)),
    )
    hints = Hints(
        preview=preview,
        suggest=suggest or (lambda rng: [suggest_move(state, seat, play.content, rng)]),
        bearing=lambda typed: bearing(play, faction, typed),
    )
    is_answered = bool(play.kept("aim", ""))
    answer = play.ask("aim", question, read, hints)
    if play.literal and not is_answered and state.has_board:
        play.keep("plain words", True)
    return answer


def _is_meant(play: Play, seat: Spender, aim: str, move: Move | None, doubt: str) -> bool:
    """Asks before tokens go on a betrayal, or on what only looks like a move."""
    caution = f"{_ONLY_WORDS} {doubt}" if doubt else betrayal_in(play, seat.faction, move)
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


def _ask_cost(play: Play, seat: Spender, about: list[Row], so_far: list[Row]) -> int:
    tokens = play.state.realm.factions[seat.faction].tokens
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
    other = move and state.opponent(move)
    own = (seat.conflict for seat in spenders(state) if seat.faction == faction and seat.conflict)
    found = [id for id in own if other in state.realm.opponents(faction, id)]
    return found[0] if len(found) == 1 else None


def concerned(state: State, faction: int, move: Move | None) -> int | None:
    """Of the conflicts that a neutral stands outside, the first of the faction that it touches."""
    realm, other = state.realm, (move and state.opponent(move)) or 0
    return next((id for id in realm.stands_outside(faction) if other in realm.conflicts[id]), None)


def _ask_concern(play: Play, seat: Spender, about: list[Row], so_far: list[Row]) -> int | None:
    roster, realm = play.state.roster, play.state.realm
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


def _about(state: State, seat: Spender) -> list[Row]:
    roster, realm = state.roster, state.realm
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
        goal = state.goals.current.get(seat.faction) if state.in_saga else None
        near = f". {how_near(state, seat.faction, goal)}" if goal else ""
        rows.append(row(quiet(f"Goal: {faction.goal}{near}"), indent=2, hang=2))
    if others:
        rows.append(row(quiet(reminder), indent=2))
    return rows

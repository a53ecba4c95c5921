"""Asks a faction what it attempts, and declares the action."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from regnal.chance.rolls import roll_named
from regnal.chance.table import Content
from regnal.engine.play import Play, choices_of
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter
from regnal.events import ActionDeclared, LeaderLost, Passed
from regnal.game.rules.arguments import offers
from regnal.game.rules.content import wording
from regnal.game.rules.factions import start_war
from regnal.game.rules.goal_status import how_near
from regnal.game.rules.moves import Position, betrayal, legal_moves, read_move, stake
from regnal.game.rules.people import first_name, people_named
from regnal.state.model import HIGHEST_INCOME, TAKE, Action, Move, Spender, State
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
_TOO_LATE = {
    "defenders": "A defender may strike only those it is at war with. Attack them next turn.",
    "neutrals": "A neutral strikes nobody, since they could not answer. Attack them next turn.",
}
_ONLY_WORDS = "Only words: this moves nothing on the board."
Suggest = Callable[[Random], Sequence[Suggestion]]


def read_aim(play: Play, faction: int, aim: str) -> tuple[Move | None, str]:
    """Returns the move; or no move, and why not if that is in doubt."""
    if not play.state.has_board:
        return None, ""
    if re.fullmatch(r"[-+#\d ,;]+", aim):
        return None, "Numbers choose arguments, and those are asked for later."
    move, doubt = read_move(aim, faction, Position(play))
    if move and _is_too_late(play.state, faction, move):
        return None, _TOO_LATE[play.state.realm.turn.phase]
    return move, doubt


def may_strike(state: State, faction: int) -> list[int]:
    """Returns the factions that it may strike in this phase."""
    others = [id for id in state.current_factions if id != faction]
    if state.realm.turn.phase == "defenders":
        return [id for id in others if state.realm.wars_between(faction, id)]
    return [] if state.realm.turn.phase == "neutrals" else others


def _is_too_late(state: State, faction: int, move: Move) -> bool:
    return move.hostile and state.opponent(move) not in (None, *may_strike(state, faction))


def bearing(play: Play, faction: int, aim: str) -> list[tuple[str, str]]:
    """Returns the board's arguments about an aim, each after its side."""
    move, _ = read_aim(play, faction, aim)
    found = offers(Position(play), faction, move, None) if move else []
    return [(each.side, each.text) for each in found if each.bears and each.side]


def _moves(play: Play, faction: int) -> Iterator[Choice]:
    """Yields each move that the faction could make now."""
    state, position = play.state, Position(play)
    for kind, rule in wording(play.content).moves.items():
        for move in legal_moves(position, faction, kind, rule):
            if not _is_too_late(state, faction, move):
                name = state.target_name(move)
                yield Choice(f"{rule.verbs[0].capitalize()} {name}", "", "", kind, name)


def _leaders(state: State, faction: int) -> Iterator[Choice]:
    """Yields the words that send each person who could lead an action."""
    for id in state.world.able(faction):
        facts = "; ".join(fact.text for fact in state.world.facts_about([id]))
        yield Choice(f"under {state.roster[id]}", facts, state.roster[id])


def _example(state: State, faction: int, moves: list[Choice]) -> str:
    """Returns an aim that the faction could type now, with someone to lead it."""
    board, people = state.board, state.world.able(faction)
    near = {state.roster[it] for id in board.held_by(faction) for it in board.places[id].neighbours}
    best = min(moves, key=lambda each: each.target not in near, default=Choice("Raise the alarm"))
    return f"{best.line} under {first_name(state, people[-1])}" if people else best.line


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
    actions = (action for turn in state.realm.turns for action in turn.actions)
    paid = [it.cost for it in actions if not it.reason and it.seizes and it.opponent]
    return min(HELD_LAND_COSTS, state.income_now(faction), *paid[-1:])


def leader_named(state: State, faction: int, aim: str) -> int | None:
    """Returns the one of its own people whom an aim names. Refuses one who cannot go."""
    if not state.has_board:
        return None
    world, sent = state.world, _SENT.search(public(aim))
    if sent and (named := people_named(state, sent[1], world.members(faction))):
        name, who = state.roster[named[0]], world.characters[named[0]]
        if not who.is_present:
            raise Refusal(f"{name} is {who.fate}, and leads nothing; send someone else.")
        return named[0]
    return next(iter(people_named(state, public(aim), world.able(faction))), None)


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
    """Refuses a /fix that would turn an aim, already paid for, into another move."""
    for action in play.state.realm.actions_now:
        if action.aim == old and action.die is None:
            moves = [read_aim(play, action.faction, aim)[0] for aim in (old, new)]
            leaders = [leader_named(play.state, action.faction, aim) for aim in (old, new)]
            if moves[0] != moves[1] or leaders[0] != leaders[1]:
                advice = "/undo back to the aim, and retype it."
                raise Refusal(f"That would make it another move; {advice}")


def suggest_move(state: State, spender: Spender, content: Content, rng: Random) -> Suggestion:
    realm = state.realm
    faction = realm.factions[spender.faction]
    conflict = spender.conflict or rng.choice(realm.stands_outside(spender.faction))
    rival = state.roster[rng.choice(realm.opponents(spender.faction, conflict))]
    move = roll_named(_MOVES[realm.turn.phase], content, rng).rstrip(".")
    move, named = _RIVAL.subn(lambda _: rival, move)
    if not named:
        move += f" (against {rival})"
    if faction.goal:
        move += f", to {faction.goal[0].lower()}{faction.goal[1:]}"
    cost = rng.randint(1, min(faction.tokens, HIGHEST_INCOME))
    remark = ""
    if facts := state.facts_at_hand(spender.faction, conflict):
        fact = rng.choice(facts)
        remark = f"It might turn on a fact about {state.roster[fact.about]}: {fact.text}"
    return Suggestion(f"{move}; {cost}", remark)


def spend(play: Play, spender: Spender, suggest: Suggest | None = None) -> None:
    state, realm, faction = play.state, play.state.realm, spender.faction
    about = _about(state, spender)
    play.teach(realm.turn.phase, _LESSONS[realm.turn.phase])
    aim, cost = _ask_aim(play, spender, about, suggest)
    if not aim:
        own = [it for it in state.spenders() if it.faction == faction]
        # A move is filed under its own war, so on the board one pass does for all.
        play.record_all(map(Passed, own if state.has_board else [spender]))
        return
    so_far = [row(f"Attempting: {aim}")]
    move, doubt = read_aim(play, faction, f"\\{aim}" if play.kept("plain words", False) else aim)
    if not _is_meant(play, faction, aim, move, doubt):
        spend(play, spender, suggest)
        return
    if move and not cost and not play.kept("cost asked", False):
        cost = min(price(state, faction, move), realm.factions[faction].tokens)
    cost = cost or _ask_cost(play, faction, about, so_far)
    if state.has_board:
        conflict = conflict_for(play, spender, move)
    else:
        conflict = spender.conflict or _ask_concern(play, faction, about, so_far)
    is_queued = realm.turn.unfinished is not None
    id, led_by = realm.actions_ever + 1, leader_named(state, faction, aim)
    play.record(ActionDeclared(id, faction, conflict, aim, cost, move, led_by=led_by))
    if move:
        if realm.factions[faction].tokens or is_queued:  # else it is argued now
            play.rows.append(row(stake(play, faction, move, cost), indent=2))
        play.teach("moves", "If you meant no such move: /undo, and put \\ before the aim.")


def _read_cost(state: State, faction: int, typed: str) -> int:
    tokens = state.realm.factions[faction].tokens
    held = f"{state.roster[faction]} has {counted(tokens, 'token')} left, so the cost"
    return number_between(typed or "1", 1, tokens, held)


def _ask_aim(
    play: Play, spender: Spender, about: list[Row], suggest: Suggest | None
) -> tuple[str, int | None]:
    state, faction = play.state, spender.faction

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
        if move:
            return stake(play, faction, move, cost or 1)
        return f"{_ONLY_WORDS} {doubt}" if doubt else ""

    how = 'An aim, or aim and cost: "Seize the ford; 2". /suggest offers a move.'
    moves, leaders = list[Choice](), list[Choice]()
    if state.has_board:
        moves, leaders = list(_moves(play, faction)), list(_leaders(state, faction))
        how = f'An aim, such as "{_example(state, faction, moves)}". /suggest offers a move.'
    question = Question(
        f"What will {state.roster[faction]} attempt?",
        how,
        aside=f"{counted(state.realm.factions[faction].tokens, 'token')} left; Enter passes",
        about=about,
        kind="aim",
        actor=faction,
        choices=[*moves, Choice("/suggest", label="Suggest a move"), enter("Pass")],
        endings=leaders,
    )
    hints = Hints(
        preview=preview,
        suggest=suggest or (lambda rng: [suggest_move(state, spender, play.content, rng)]),
        bearing=lambda typed: bearing(play, faction, typed),
    )
    is_answered = bool(play.kept("aim", ""))
    answer = play.ask("aim", question, read, hints)
    if play.literal and not is_answered and state.has_board:
        play.keep("plain words", True)
    return answer


def _is_meant(play: Play, faction: int, aim: str, move: Move | None, doubt: str) -> bool:
    """Asks before tokens go on a betrayal, or on what only looks like a move."""
    caution = betrayal(play, faction, move) if move else doubt and f"{_ONLY_WORDS} {doubt}"
    if not caution or play.kept("meant", "") == aim:
        return True
    question = Question(
        "Go on with it?",
        "Enter goes on, and no takes it back. Or type another aim.",
        actor=faction,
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


def _ask_cost(play: Play, faction: int, about: list[Row], so_far: list[Row]) -> int:
    tokens = play.state.realm.factions[faction].tokens
    if not play.kept("cost asked", tokens > 1):
        return 1
    play.keep("cost asked", True)  # so that the question comes back even after a /give
    question = Question(
        "How many tokens does it cost?",
        "The bigger the action, the more. Cost never changes the odds.",
        aside=f"1 to {tokens}; Enter: 1",
        actor=faction,
        choices=[Choice(str(n), label=counted(n, "token")) for n in range(1, tokens + 1)],
        about=about,
        so_far=so_far,
    )
    return play.ask("cost", question, lambda typed: _read_cost(play.state, faction, typed))


def conflict_for(play: Play, spender: Spender, move: Move | None) -> int | None:
    """Returns the conflict that an action on the board is filed under. A strike may open it."""
    realm, faction = play.state.realm, spender.faction
    other = play.state.opponent(move) if move else None
    if not move or not other:
        return spender.conflict
    wars = realm.wars_between(faction, other)
    in_phase = [it.conflict for it in play.state.spenders() if it.faction == faction]
    if found := [id for id in (spender.conflict, *in_phase) if id in wars]:
        return found[0]
    if move.hostile:
        return wars[0] if wars else start_war(play, faction, other, move.target)
    meddled = (id for id in realm.stands_outside(faction) if other in realm.conflicts[id])
    return spender.conflict or next(meddled, None)


def _ask_concern(play: Play, faction: int, about: list[Row], so_far: list[Row]) -> int | None:
    roster, realm = play.state.roster, play.state.realm
    outside = realm.stands_outside(faction)
    if len(outside) == 1:
        return outside[0]

    def read(typed: str) -> int | None:
        if not matches(typed, roster.named(outside)):
            for name, _ in matches(typed, roster.named(realm.conflicts)):
                raise Refusal(
                    f"{roster[faction]} fights in {name}, so it cannot act there as a "
                    "neutral; name another conflict, or press Enter."
                )
        return roster.find_among(typed, outside, CONFLICT) if typed else None

    question = Question(
        "Which conflict does it concern?",
        f"It stands outside {roster.listed(outside)}.",
        aside="Enter: none in particular",
        about=about,
        so_far=so_far,
        actor=faction,
        choices=[*choices_of(roster, outside), enter("None in particular")],
    )
    return play.ask("concern", question, read)


def _about(state: State, spender: Spender) -> list[Row]:
    roster, realm = state.roster, state.realm
    faction = realm.factions[spender.faction]
    own = {id: sides for id, sides in realm.conflicts.items() if spender.faction in sides}
    others = {id: sides for id, sides in own.items() if id != spender.conflict}
    if spender.conflict is None and realm.turn.phase == "attackers":
        role = "may attack anyone"
        reminder = f"It defends in {roster.listed(others)}, next and with the same tokens."
    elif spender.conflict is None:
        outside = roster.listed(realm.stands_outside(spender.faction))
        role = f"standing outside {outside}" if outside else "at peace"
        reminder = f"It acts here as a bystander, so not on {roster.listed(others)}."
    else:
        verb = "attacking" if realm.turn.phase == "attackers" else "defending against"
        opponents = roster.listed(realm.opponents(spender.faction, spender.conflict))
        role = f"{verb} {opponents} in {roster[spender.conflict]}"
        duties = " and ".join(
            f"{'defends' if spender.faction in sides.defenders else 'attacks'} in {roster[id]}"
            for id, sides in others.items()
        )
        reminder = f"It also {duties}, with the same tokens."
    name = strong(roster[spender.faction])
    rows = [BLANK, row(name, " ", pips(faction.tokens), f" {role}", hang=2)]
    if faction.goal:
        goal = state.goals.current.get(spender.faction) if state.has_board else None
        near = f". {how_near(state, spender.faction, goal)}" if goal else ""
        rows.append(row(quiet(f"Goal: {faction.goal}{near}"), indent=2, hang=2))
    if others:
        rows.append(row(quiet(reminder), indent=2))
    return rows

"""/stake: reads a stake, checks it, and offers the likely ones."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play, needed
from regnal.engine.question import Choice, Question
from regnal.game.rules.content import wording
from regnal.game.rules.people import things_named
from regnal.game.rules.showdown import cast_at_hand, newcomers
from regnal.game.rules.stakes import outcome_of, run_stake, stake_rows
from regnal.state.model import TURN, Action, Stake, State
from regnal.state.roster import CHARACTER
from regnal.text.matching import name_key, pick
from regnal.text.private import public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import PLACEHOLDER, clause, listed, one_line, quoted

STAKEABLE = (
    *("fact", "strength", "weakness", "forget", "secret", "reveal", "fate", "take", "relation"),
    *("mark", "go", "thread", "close", "clock", "tick", "character", "join", "appoint", "tie"),
    *("bennie", "give", "tokens", "goal", "achieve", "faction", "retire", "conflict", "end"),
)
MOST_STAKES = 12
_MOST_OFFERED = 16
_GONE = ("captive", "exiled", "dead")
_OFF = Choice("off", label="Drop the stakes", group="stake")
_OUTCOMES = {"": True, "success": True, "failure": False, "fail": False}
_STAKE = re.compile(r"(?:(?:on|if) )?([^/]*?)(?: wins)?[ ;:,]*/(\w*) ?(.*)", re.IGNORECASE)


def _waiting_action(state: State) -> Action | None:
    """Returns the action that is being argued, or else the player's latest that is not rolled."""
    if action := state.action_at_hand:
        return action if action.die is None else None
    if any(frame.procedure == TURN and "aim" in frame.answers for frame in state.stack):
        return None  # the one that is meant has not been paid for
    own = (it for it in reversed(state.realm.actions_now) if not (it.reason or it.unseen))
    return next((it for it in own if it.die is None), None)


def stake(play: Play) -> None:
    """Say what an outcome changes: /stake failure /fate Korr; captive; Varn."""
    state = play.state
    action, cast = _waiting_action(state), cast_at_hand(state)
    if not (action or cast):
        raise Refusal("A stake needs an aim that is paid for and not rolled, or a showdown's cast.")
    when = "who must win" if cast else "success or failure"
    question = Question(
        "What is at stake?",
        f"Name {when}, then a command. Tab offers some.",
        choices=[*islice(_likely(play, action, cast), _MOST_OFFERED), *[_OFF] * bool(state.stakes)],
        commands=STAKEABLE,
    )
    typed = play.ask("stake", question, lambda it: needed(one_line(it)))
    if typed.lower() in ("off", "none"):
        meant = action.id if action and not cast else None
        if not state.stakes_on(meant):
            raise Refusal("You have added no stake, so there is none to drop.")
        play.record(events.StakesDropped(meant))
        play.tell("The stakes that you added are dropped.")
        return
    with play.quietly():
        new = newcomers(play, cast)
    held = _checked(play, _read(state, typed, action, cast, new), new)
    play.record_all([*newcomers(play, cast), events.Staked(held)])
    # The questions for arguments and for tokens show their own stakes.
    if held.action and (cast or not state.action_at_hand):
        play.rows += stake_rows(play, action)
    elif not held.action and state.showdowns.under_way:
        play.rows += stake_rows(play, None)


def _read(
    state: State,
    typed: str,
    action: Action | None,
    cast: Sequence[str],
    new: Sequence[events.CharacterCast],
) -> Stake:
    if not (found := _STAKE.fullmatch(typed)):
        raise Refusal(f"{quoted(typed)} has no command; write one like /weakness Varn; no grain.")
    when, command = name_key(found[1]), found[2].lower()
    if command not in STAKEABLE:
        every = " ".join(f"/{each}" for each in STAKEABLE)
        raise Refusal(f"{quoted(f'/{command}')} cannot be staked. These can: {every}.")
    line = f"{command} {found[3]}".strip()
    if action and when in _OUTCOMES and (when or not cast):
        return Stake(line, action.id, _OUTCOMES[when])
    if not cast:
        raise Refusal(
            f"Before the command put success, failure or nothing, not {quoted(found[1])}."
        )
    if when in _OUTCOMES:
        raise Refusal(f"Before the command, name who must win: {listed(cast, 'or')}.")
    ids = {each.name: each.character for each in new}
    named = [(name, ids.get(name) or state.roster.whole(name, CHARACTER)) for name in cast]
    return Stake(line, winner=pick(found[1], named, "participant"))


def _checked(play: Play, held: Stake, new: Sequence[events.Event]) -> Stake:
    """Tries the stake after those on the same outcome, and asks for any part that it lacks."""
    state, command = play.state, play.rulebook.commands[held.line.split()[0]]
    others = state.stakes_on(held.action)
    if len(others) == MOST_STAKES:
        raise Refusal(f"There may be up to {MOST_STAKES} stakes; /stake off drops them.")
    earlier = [it for it in others if (it.on_success, it.winner) == (held.on_success, held.winner)]
    before = [*new, *outcome_of(play, earlier, new).changes]
    trial, is_whole = run_stake(play, held, before)
    typed = held.line.partition(" ")[2].rstrip("; ")
    parts = split_outside_notes(typed, ";") if typed else []
    while not is_whole:
        if len(parts) >= len(command.parts) - len(command.optional):
            raise Refusal(f"Give the whole command: /{command.usage}")
        question = replace(trial.question, text=f"At stake: {trial.question.text}", kind="words")
        answer = play.ask(f"part {len(parts)}", question, one_line)
        parts.append(answer if parts else needed(answer))
        held.line = f"{command.name} {'; '.join(parts)}"
        trial, is_whole = run_stake(play, held, before)
    if not trial.events:
        if any(it.line == held.line for it in earlier):
            raise Refusal("That is at stake already.")
        raise Refusal(f"{quoted(f'/{held.line}')} would change nothing; stake something else.")
    is_final = not all(_can_be_taken_back(state, each) for each in trial.events)
    held.is_final = is_final or any(each.is_final for each in earlier)
    return held


def _can_be_taken_back(state: State, change: events.Event) -> bool:
    """Whether a reroll can undo it. A secret that has come out cannot be made private again."""
    is_secret = getattr(change, "fact", None) in state.world.secrets
    return hasattr(change, "inverse") and not is_secret


def _likely(play: Play, action: Action | None, cast: Sequence[str]) -> Iterator[Choice]:
    """Yields stakes that fit the names in the showdown or the aim."""
    state, roster = play.state, play.state.roster
    if cast:
        showdown, calls = state.showdowns.under_way, (it.answers for it in state.stack)
        words = showdown.stakes if showdown else " ".join(it.get("stakes", "") for it in calls)
        people = [id for name in cast if (id := roster.whole(name, CHARACTER))]
        for who in people:
            named = [id for id in (*things_named(state, words), *people) if id != who]
            yield from _ideas(play, state.world.character(who).faction, named, None, who)
    elif action:
        others = state.realm.opponents(action.faction, action.conflict)
        named = [*things_named(state, action.aim), *others[:1], action.faction]
        victims = (id for id in map(state.owner, named) if id != action.faction)
        enemy = next((id for id in victims if id in state.realm.factions), None)
        if action.move:  # which says already what becomes of its target
            named = [id for id in named if id != action.move.target]
        yield from _ideas(play, action.faction, named, enemy, None)


def _ideas(
    play: Play, us: int | None, named: Sequence[int], them: int | None, winner: int | None
) -> Iterator[Choice]:
    state, roster = play.state, play.state.roster
    for id in dict.fromkeys(named):
        kind = "map place" if id in state.board.places else roster.kind_of(id)
        kind = f"own {kind}" if us and state.owner(id) == us else kind
        fate = state.world.character(id).fate
        roles = {"it": id, "us": us, "them": them}
        names = {role: public(roster[each]) for role, each in roles.items() if each}
        for idea in wording(play.content).likely.get(fate if fate in _GONE else kind, ()):
            line, _, label = idea.partition(" | ")
            when, _, command = line.partition(" ")
            if set(PLACEHOLDER.findall(idea)) <= names.keys() and not (
                winner and when == "failure"
            ):
                opening = f"If {roster[winner]} wins" if winner else f"On {when}"
                when = public(roster[winner]) if winner else when
                label = f"{opening}: {clause(label, **names)}"
                yield Choice(f"{when} {clause(command, **names)}", "", label, "stake")

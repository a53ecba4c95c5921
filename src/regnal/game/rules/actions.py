"""The die of one action, what it changes, and its narration."""

from collections.abc import Sequence

from msgspec.structs import replace

from regnal import events
from regnal.chance.dice import die
from regnal.engine.play import SKIPS, Play
from regnal.engine.question import Choice, Question, enter, numbers
from regnal.game.rules import stakes
from regnal.game.rules.arguments import Case, about, argue, chance, given, odds, succeeds
from regnal.game.rules.moves import Position, changes, gone
from regnal.game.rules.succession import replace_lost_leaders
from regnal.state.model import EXPOSE, OWN_DICE, RULED, Action, Move
from regnal.text.rows import Row, quiet, row

D6 = die(6)


def resolve(play: Play, action: Action) -> None:
    if action.die is None:
        roll(play, action, argue(play, action, Case()))
    else:
        narrate(play, action)


def roll(play: Play, action: Action, case: Case, *, unasked: bool = False) -> None:
    name = f"action {action.id}"
    own = None if unasked or action.unseen else _own_die(play, action, case.modifier, given(case))
    face = own or D6.throw(play.random(name)).total
    success = succeeds(face, case.modifier)
    if action.unseen:
        made, _ = _outcome(play, action, action.unseen, face, success)
        play.record(events.UnseenRolled(action.id, face, success, case.pros, case.cons, made))
    else:
        decide(play, action, events.ActionRolled(action.id, face, success, case.pros, case.cons))


def decide(play: Play, action: Action, result: events.SeenResult) -> None:
    """Records a roll, a reroll or a ruling, with all that its move and its stakes change."""
    if action.die is not None and play.state.inverses:
        play.record(events.ActionRetracted(action.id))
    made, remark = _outcome(play, action, action.move, result.die, result.success)
    harmed = stakes.harmed_by_action(play, action)
    made += (*stakes.offences(play, action.faction, harmed, made),)
    due = stakes.due_on(play.state, action, result.success)
    staked = stakes.outcome_of(play, (each for each in due if not each.is_final), made)
    made += (*staked.changes,)
    play.record(replace(result, changes=made, remark=remark, harmed=(*harmed.items(),)))
    play.rows += staked.lapsed
    if not (action.move or action.rerolls or play.state.stakes_on(action.id)):
        name = play.state.roster[action.faction]
        play.advise(f"If this changes things for good: /fact {name}; …")


def _outcome(
    play: Play, action: Action, move: Move | None, face: int, success: bool
) -> tuple[tuple[events.Change, ...], str]:
    if move is None:
        return (), ""
    position = Position(play)
    if remark := gone(position, action, move):
        return (), remark
    rng = play.random(f"action {action.id}, outcome")
    made = changes(position, action, move, face, success, rng)
    found_nothing = move.effect == EXPOSE and success and not made
    return made, position.words.phrases["nothing_hidden"] if found_nothing else ""


def _own_die(play: Play, action: Action, modifier: int, so_far: Sequence[Row] = ()) -> int | None:
    if OWN_DICE not in play.state.settings:
        return None
    question = Question(
        "What does your d6 show?",
        "Enter lets Regnal roll.",
        aside=odds(modifier),
        actor=action.faction,
        choices=[*numbers(1, 6, "die"), enter("Roll")],
        about=about(play, action),
        so_far=so_far,
        modifier=modifier,
        chance=chance(modifier),
    )
    return play.ask("die", question, lambda text: D6.read_total(text).total if text else None)


def narrate(play: Play, action: Action, plain: str = "") -> None:
    """Asks what happens. `plain` is the sentence that Enter leaves."""
    so_far = [row(*events.action_title(play.state, action))]
    choices = [Choice("", plain, "Keep these words" if plain else "Skip")]
    if not action.unseen:
        rolled = events.rolled_line(action.die or 0, action.pros, action.cons, action.success)
        so_far.append(row(*rolled))
        choices += [Choice("/reroll", label="Reroll the die")] if action.die != RULED else []
        choices.append(_inspiration(action))
    to_come = _final_stakes(play, action).shown
    question = Question(
        "What happens?",
        f"Enter: {plain}" if plain else f"Tell the outcome. {SKIPS} Tab rolls {choices[-1].why}.",
        kind="story",
        actor=action.faction,
        choices=choices,
        about=[row(quiet("Once it is told: "), to_come, indent=2, hang=2)] if to_come else [],
        so_far=so_far,
    )
    text = play.listen(question)
    tell(play, action, text or plain, plain=bool(plain and not text))


def _final_stakes(play: Play, action: Action) -> stakes.Outcome:
    due = stakes.due_on(play.state, action, action.success)
    return stakes.outcome_of(play, (each for each in due if each.is_final))


def tell(play: Play, action: Action, text: str, *, plain: bool) -> None:
    """Records the narration, after which the roll stands."""
    staked = _final_stakes(play, action)
    stakes.count_blows(play, action.faction, action.harmed if action.success else {})
    play.record(events.ActionNarrated(action.id, text, plain, changes=(*staked.changes,)))
    play.rows += staked.lapsed
    replace_lost_leaders(play)


def _inspiration(action: Action) -> Choice:
    if action.success:
        return Choice("/roll Price of a success", "its price", "Idea: what it cost", "idea")
    return Choice("/roll Fallout of a failure", "its fallout", "Idea: what went wrong", "idea")


def reroll(play: Play) -> None:
    action = play.state.action_at_hand
    assert action, "the turn cannot move on beneath a reroll"
    modifier, name = action.pros - action.cons, f"action {action.id}, reroll {action.rerolls + 1}"
    face = _own_die(play, action, modifier) or D6.throw(play.random(name)).total
    decide(play, action, events.ActionRerolled(action.id, face, succeeds(face, modifier)))

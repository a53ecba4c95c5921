"""Arguments, the die and the narration of one action."""

from collections.abc import Iterator, Sequence

from regnal.chance.dice import die
from regnal.engine.asking import SKIP, SKIPS
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, enter, numbers
from regnal.engine.state import State
from regnal.systems.factions.arguments import Case
from regnal.systems.factions.model import TURN, Action, Realm, action_at_hand, facts_at_hand
from regnal.systems.factions.rules import MOST_ARGUMENTS, odds, succeeds
from regnal.systems.factions.turn_events import (
    ActionNarrated,
    ActionRerolled,
    ActionRolled,
    action_title,
    both_sides,
    verdict,
)
from regnal.systems.story.settings import OWN_DICE
from regnal.systems.world.model import Fact, World
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, quiet, row, warning
from regnal.text.words import quoted

REROLL = "reroll-action"
MOST_FACTS_SHOWN = 10
LONGEST_LIKELY_ARGUMENT = 140
D6 = die(6)


def resolve(play: Play, action: Action) -> None:
    if action.die is None:
        case = _argue(play, action)
        face = _roll(play, action, f"action {action.id}", case.modifier, _given(case))
        success = succeeds(face, case.modifier)
        play.record(ActionRolled(action.id, face, success, case.pros, case.cons))
        play.tell(f"If this changes things for good: /fact {play.state.roster[action.faction]}; …")
    else:
        title = action_title(play.state, action)
        question = Question(
            "What happens?",
            f"Tell the outcome. {SKIPS}",
            so_far=[row(*title), row(f"Rolled {action.die}: ", verdict(action.success))],
            kind="story",
            actor=action.faction,
            choices=[*SKIP, Choice("/reroll", label="Roll again")],
        )
        play.record(ActionNarrated(action.id, play.listen(question)))


def _argue(play: Play, action: Action) -> Case:
    play.teach("arguments", "Up to 3 arguments a side, each ±1 on a d6. A total of 4 succeeds.")
    facts = facts_at_hand(play.state, action.faction, action.conflict)
    case = play.kept("case", Case())
    while not case.closed:
        line = play.listen(*_argument_question(play.state, action, case, facts))
        case = case.after(line, facts)
        if line.lower() in ("help", "undo", "quit", "exit"):
            meant = "/undo twice" if line.lower() == "undo" else f"/undo, then /{line.lower()}"
            play.rows.append(
                warning(f"{quoted(line)} now stands as an argument. For the command: {meant}.")
            )
        elif max(map(len, line.split(";"))) > LONGEST_LIKELY_ARGUMENT:
            advice = "If it was story: /undo, and put /say before it."
            play.rows.append(warning(f"That paragraph now stands as an argument. {advice}"))
        play.keep("case", case)
    return case


def _argument_question(
    state: State, action: Action, case: Case, facts: list[Fact]
) -> tuple[Question, Hints]:
    def preview(line: str) -> str:
        try:
            return str(case.after(line.strip(), facts))
        except Refusal as refusal:
            return str(refusal)

    def completions() -> Iterator[Choice]:
        for number, fact in enumerate(facts, 1):
            yield Choice(f"#{number}", fact.text)
        at_hand = {fact.id for fact in facts}
        for fact in state[World].facts.values():
            if fact.id not in at_hand:
                yield Choice(fact.text, state.roster[fact.about])

    ending = (
        "+ switches sides. Enter alone rolls."
        if case.against
        else "- switches sides. Enter moves on."
    )
    goal = state[Realm].factions[action.faction].goal
    details = [row(quiet(f"Goal: {goal}"), indent=2, most_lines=1)] if goal else []
    choices = [
        Choice(f"{sign} #{number}", odds(case.modifier + step), fact.text, side, f"#{number}")
        for sign, side, step, given in (("+", "for", 1, case.pros), ("-", "against", -1, case.cons))
        for number, fact in enumerate(facts, 1)
        if len(given) < MOST_ARGUMENTS
    ]
    question = Question(
        "Why might it fail?" if case.against else "Why might it work?",
        f"; separates arguments. {'# lists facts. ' if facts else ''}{ending}",
        aside=str(case),
        about=_about(state, action),
        details=details + numbered_facts(state, facts, MOST_FACTS_SHOWN),
        so_far=_given(case),
        kind="argument",
        actor=action.faction,
        choices=[*choices, enter("Roll" if case.against else "Next")],
    )
    return question, Hints(completions, preview)


def _about(state: State, action: Action) -> list[Row]:
    return [BLANK, row(*action_title(state, action), hang=2)]


def numbered_facts(state: State, facts: Sequence[Fact], most: int | None = None) -> list[Row]:
    """With too many to show, the newest keep their numbers and the rest are pointed to."""
    hidden = 0 if most is None or len(facts) <= most else len(facts) - most + 1
    older = row(quiet(f"#1 to #{hidden} are older: /facts or # shows them."), indent=2)
    return ([older] if hidden else []) + [
        row(
            Span(f"#{number} ", "mark"),
            quiet(f"{state.roster[fact.about]}: "),
            fact.text,
            indent=2,
            hang=3,
            most_lines=None if most is None else 1,
        )
        for number, fact in enumerate(facts, 1)
        if number > hidden
    ]


def list_facts(play: Play) -> None:
    state, action = play.state, action_at_hand(play.state)
    if action and action.die is None:
        rows = numbered_facts(state, facts_at_hand(state, action.faction, action.conflict))
    else:
        rows = [
            row(quiet(f"{state.roster[fact.about]}: "), fact.text, indent=2, hang=2)
            for fact in state[World].facts.values()
        ]
    play.rows += rows or [row("There are no facts at hand; /fact NAME; TEXT records one.")]


def _given(case: Case) -> list[Row]:
    return [row(side, indent=2, hang=2) for side in both_sides(case.pros, case.cons)]


def _roll(play: Play, action: Action, name: str, modifier: int, so_far: Sequence[Row] = ()) -> int:
    typed = None
    if OWN_DICE in play.state.settings:
        question = Question(
            "What does your d6 show?",
            "Enter lets Regnal roll.",
            aside=odds(modifier),
            actor=action.faction,
            choices=[*numbers(1, 6), enter("Roll")],
            about=_about(play.state, action),
            so_far=so_far,
        )
        typed = play.ask("die", question, lambda text: D6.read_total(text) if text else None)
    return (typed or D6.throw(play.luck(name))).total


def rerollable(state: State, waiting: str) -> str | None:
    action = action_at_hand(state)
    return REROLL if waiting == TURN and action and action.die else None


def reroll(play: Play) -> None:
    action = action_at_hand(play.state)
    assert action, "the turn cannot move on beneath a reroll"
    modifier = action.pros - action.cons
    face = _roll(play, action, f"action {action.id}, reroll {action.rerolls + 1}", modifier)
    play.record(ActionRerolled(action.id, face, succeeds(face, modifier)))

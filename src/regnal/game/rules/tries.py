"""Commands that choose the player's rules system, and roll it."""

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.comparisons import VERSUS, Roll
from regnal.chance.dice import Dice, Term
from regnal.chance.notation import read_rolls
from regnal.chance.systems import Result, System, measures_of, systems
from regnal.engine.play import Play, needed
from regnal.engine.question import Choice, Question
from regnal.events import SystemChosen, Tried
from regnal.game.rules.people import things_named
from regnal.game.rules.rolls import own_outcomes, random_for, record_roll
from regnal.game.rules.sheets import offer_numbers, with_owner
from regnal.text.matching import beginning_with, name_key, one_of
from regnal.text.refusal import Refusal
from regnal.text.words import capital, listed, one_line, quoted


def choose_system(play: Play) -> None:
    """Choose the rules that /try rolls, such as ironsworn, pbta or d20."""
    every = systems(play.content)
    now = f"now {play.state.sheets.system or 'none'}"
    choices = [Choice(name, system.about) for name, system in every.items()]
    question = Question("Which rules system?", f"{listed(every, 'or')}.", now, choices=choices)
    name = play.ask("name", question, lambda it: one_of(every, "system")(it.replace(" ", "-")))
    play.record(SystemChosen(name))
    target = " vs N" if every[name].needs_target(every[name].roll) else ""
    play.advise(f"/try STAT{target}; WHAT rolls {every[name].about or every[name].roll}.")


class _Attempt(Struct, frozen=True):
    who: int | None
    kind: str  # the word for one of the system's other rolls, if any
    notation: str  # the system's
    asked: Roll  # its dice are the stat


def _system(play: Play) -> System:
    every, name = systems(play.content), play.state.sheets.system
    if name not in every:
        fault = f"No systems.toml has {name} any more" if name else "There is no rules system yet"
        raise Refusal(f"{fault}; /system chooses one: {listed(every, 'or')}.")
    return every[name]


def _read(play: Play, system: System, who: int | None, typed: str) -> _Attempt:
    numbers, (first, _, rest) = play.state.sheets.values(who), typed.partition(" ")
    is_a_name = any(typed.lower().startswith(name.lower()) for name in numbers if " " in name)
    kind = first.lower() if first.lower() in system.rolls and rest and not is_a_name else ""
    asked, *others = read_rolls(rest if kind else typed, numbers)
    if others or (asked.label and ";" not in typed) or asked.comparison not in ("", VERSUS):
        advice = "write it like wits+1 or str vs 15, and put ; before what it is for"
        raise Refusal(f"{quoted(typed)} is more than a stat; {advice}.")
    return _Attempt(who, kind, system.notation(kind, asked.dice), asked)


def attempt(play: Play) -> None:
    """Roll your rules system: /try wits+1; Slip past the watch."""
    system = _system(play)

    def read(typed: str) -> _Attempt:
        text, hero = needed(one_line(typed)), play.state.sheets.hero
        return with_owner(play.state, text, hero, lambda who, rest: _read(play, system, who, rest))

    how = "A number on the sheet, or a plain number. As in: wits+1; what it is for"
    question = Question("Roll which stat?", how, choices=list(offer_numbers(play.state)))
    chosen = play.ask("stat", question, read)
    what = chosen.asked.label or one_line(play.given("what"))
    record_roll(play, _tried(play, system, chosen, what, play.state.oracle.last.number + 1))


def reroll(play: Play) -> None:
    last, system = play.state.oracle.last, _system(play)
    chosen = _read(play, system, next(iter(last.speakers), None), last.what)
    record_roll(play, replace(_tried(play, system, chosen, last.label, last.number), again=True))


def _target(play: Play, system: System, chosen: _Attempt) -> Dice | None:
    target, name = chosen.asked.target, play.state.sheets.system
    if not system.needs_target(chosen.notation):
        if target:
            raise Refusal(f"{name} rolls against no number; leave out {quoted(f'vs {target}')}.")
        return None
    question = Question("Against what number?", "Next time, put it after the stat: vs 12.")
    target = target or play.ask("target", question, lambda it: read_rolls(needed(it), {})[0].dice)
    if target.terms and "vs target" not in chosen.notation.lower():
        raise Refusal(f"{name} rolls against a number, not against dice.")
    return target


def _tried(play: Play, system: System, chosen: _Attempt, what: str, number: int) -> Tried:
    stat, notation = chosen.asked.dice, chosen.notation.lower()
    is_pool = ")d" in notation or "stat" not in notation
    first = stat.steps[0][1]
    if (stat.terms and is_pool) or (isinstance(first, Term) and notation.startswith(str(first))):
        raise Refusal(f"/try rolls the system's dice itself; leave out {stat.terms[0]}.")
    target = _target(play, system, chosen)
    roll = system.roll_for(chosen.notation, stat, target)
    roll = replace(roll, twice=chosen.asked.twice or roll.twice)
    # The dice go by the line alone, so that undoing to add a forgotten +1 keeps them.
    rng = random_for(play, "try")
    [outcome] = own_outcomes(play, [roll]) or [roll.throw(rng)]
    result, remarks = system.judge(measures_of(roll, outcome, stat, target))
    working = (
        f"with {stat.throw(rng).shown}, rolled {outcome.working}" if is_pool else outcome.working
    )
    working += f", against {target}" if target and "target" not in notation else ""
    typed = f"{chosen.kind} {stat} {chosen.asked.twice} {f'vs {target}' if target else ''}"
    dice, verdict = outcome.dice + outcome.their_dice, (result.name, result.grade, tuple(remarks))
    tried = Tried(chosen.who, what, one_line(typed), number, dice, working, *verdict)
    state = play.state
    if what and chosen.who in state.sheets.heroes and state.realm.factions:
        named = state.sheets.at.get(chosen.who), *things_named(state, what)
        return replace(tried, bears_on=tuple(filter(None, named)))
    return tried


def outcome_named(play: Play, typed: str) -> Result | None:
    """Returns the system's outcome of that name, or else its least good one of that grade."""
    outcomes = _system(play).outcomes
    named = beginning_with(typed, [(each.name, each) for each in outcomes])
    graded = [each for each in outcomes if typed and each.grade.startswith(typed)]
    return named[0][1] if len(named) == 1 else next(reversed(graded), None)


def rule_on_try(play: Play, typed: str) -> None:
    """Gives the last /try another outcome, and asks which if none is `typed`."""
    last, names = play.state.sheets.tries[-1], [each.name for each in _system(play).outcomes]

    def read(text: str) -> Result:
        if not (outcome := outcome_named(play, name_key(text))):
            raise Refusal(f"{quoted(text)} is not an outcome; choose {listed(names, 'or')}.")
        return outcome

    how, choices = f"{capital(listed(names, 'or'))}.", [*map(Choice, names)]
    question = Question("What does the /try count as?", how, f"now {last.result}", choices=choices)
    result = read(typed) if typed else play.ask("result", question, read)
    roll = play.state.oracle.last.what, last.number, last.dice, last.working
    ruled = Tried(last.who, last.what, *roll, result.name, result.grade, again=True)
    record_roll(play, replace(ruled, bears_on=tuple(last.bears_on), is_ruled=True))

"""Founding factions and opening conflicts, by command or guided before a turn."""

from collections.abc import Sequence
from random import Random

from regnal.chance.rolling import roll_named
from regnal.engine.asking import SKIP, choices_of, current
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter, numbers
from regnal.engine.roster import read_name
from regnal.systems.factions.events import ConflictSet, FactionSet
from regnal.systems.factions.model import Faction, Realm, Sides
from regnal.systems.factions.rules import HIGHEST_INCOME, LOWEST_INCOME
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.matching import alike, matches
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import row, strong, warning
from regnal.text.words import number_between, one_line, shorten

NAME_TABLE = "Faction name"
GOAL_TABLE = "Faction goal"
IDEAS = 4
SUGGEST = Choice("/suggest", label="Suggest one")


def _rolling(play: Play, table: str, known: Sequence[Choice] = ()) -> Hints:
    def ideas() -> list[Choice]:
        rolled = {roll_named(table, play.shelf, Random()) for _ in range(IDEAS)}
        return [*known, *(Choice(idea, "rolled") for idea in rolled)]

    return Hints(ideas, suggest=lambda luck: [Suggestion(roll_named(table, play.shelf, luck))])


def _ask_name(
    play: Play, part: str, text: str, *, optional: bool = False, known: Sequence[Choice] = ()
) -> str:
    question = Question(
        text,
        "A house, a guild, an army, a cult. Tab rolls some names.",
        "its name; Enter if that is all" if optional else "",
        choices=[SUGGEST, enter("That is all")] if optional else [SUGGEST],
    )

    def read(typed: str) -> str:
        return "" if optional and not typed else read_name(typed)

    return play.ask(part, question, read, _rolling(play, NAME_TABLE, known))


def found_faction(play: Play) -> None:
    name = _ask_name(play, "name", "What is the faction called?", known=current(play, FACTION))
    _describe_faction(play, name)


def _describe_faction(play: Play, name: str) -> None:
    roster, realm = play.state.roster, play.state[Realm]
    id, name = roster.new_or_old(name, FACTION)
    known = id in realm.factions
    before = realm.factions.get(id, Faction(income=2, goal=""))
    income = play.ask(
        "income",
        Question(
            f"How many tokens a turn for {name}?",
            "Tokens pay for actions: 1 for a minor power, 3 for a great one.",
            aside=f"1 to 3; Enter: {before.income}",
            choices=numbers(LOWEST_INCOME, HIGHEST_INCOME),
        ),
        lambda typed: number_between(
            typed or str(before.income), LOWEST_INCOME, HIGHEST_INCOME, "An income"
        ),
    )
    goal_question = Question(
        f"What is the goal of {name}?",
        "Its goal, in a few words. Tab rolls some.",
        aside=f"Enter: {shorten(before.goal, 30) or 'no goal yet'}",
        choices=[SUGGEST, *SKIP],
    )
    goal = play.ask("goal", goal_question, one_line, _rolling(play, GOAL_TABLE)) or before.goal
    others = roster.named(() if known else roster.current(FACTION))
    meant = next((roster[other] for _, other in matches(name, others)), None)
    meant = meant or alike(name, (other for other, _ in others))
    joins_mid_turn = realm.in_turn and not (known and roster.is_current(id))
    play.record(FactionSet(id, name, income, goal, granted=income if joins_mid_turn else 0))
    if meant:
        mending = "; ".join(filter(None, (f"/faction {meant}", str(income), goal)))
        play.rows += [
            warning(f"{name} is a NEW faction, beside {meant}. To change {meant} instead:"),
            *(row(strong(line), indent=4) for line in (_undos(play), mending)),
        ]


def _undos(play: Play) -> str:
    return "/undo" if play.is_one_line else "/undo, and then /cancel"


def open_conflict(play: Play) -> None:
    roster = play.state.roster

    def read_conflict_name(typed: str) -> str:
        if len(roster.current(FACTION)) < 2:
            raise Refusal("A conflict needs two factions; /faction founds one.")
        return read_name(typed)

    how = "A war, a siege, a feud, an election."
    question = Question("What is the conflict called?", how, choices=current(play, CONFLICT))
    id, name = roster.new_or_old(play.ask("name", question, read_conflict_name), CONFLICT)
    before = play.state[Realm].conflicts.get(id, Sides((), ()))
    attackers = _ask_side(play, "attackers", "Who attacks?", before.attackers, against=())
    defenders = _ask_side(play, "defenders", "Who defends?", before.defenders, against=attackers)
    play.record(ConflictSet(id, name, Sides(attackers, defenders)))


def _ask_side(
    play: Play, part: str, text: str, default: tuple[int, ...], against: tuple[int, ...]
) -> tuple[int, ...]:
    roster = play.state.roster

    def read(typed: str) -> tuple[int, ...]:
        # A whole name may have a comma of its own.
        pieces = [typed] if roster.whole(typed, FACTION) else split_outside_notes(typed, ",")
        side = tuple(dict.fromkeys(roster.find(piece, FACTION) for piece in pieces if piece))
        side = side or default or (roster.find("", FACTION),)
        if both := [id for id in side if id in against]:
            raise Refusal(f"{roster.listed(both)} cannot be on both sides; name another faction.")
        if len(side) == len(roster.current(FACTION)):
            raise Refusal("That leaves nobody for the other side; name fewer factions.")
        return side

    question = Question(
        text,
        "Part of a name will do; commas separate allies. Tab lists the factions.",
        aside=f"Enter: {roster.listed(default)}" if default else "",
        kind="list",
        choices=choices_of(roster, (id for id in roster.current(FACTION) if id not in against)),
    )
    return play.ask(part, question, read)


def set_up(play: Play) -> None:
    """One step towards a first conflict: a faction, or the conflict itself."""
    factions = len(play.state.roster.current(FACTION))
    play.teach("set-up", "A turn needs a conflict, and a conflict needs two factions or more.")
    if factions < 2:
        text = f"What is the {'second' if factions else 'first'} faction called?"
        name = _ask_name(play, "faction", text)
    else:
        name = _ask_name(play, "faction", "Another faction?", optional=True)
    if name:
        _describe_faction(play, name)
    else:
        open_conflict(play)

"""Commands for factions, conflicts and tokens, and the upkeep of pacts."""

from collections.abc import Sequence
from random import Random

from regnal import events
from regnal.chance.rolls import roll_named
from regnal.engine.play import SKIP, SKIPS, Play, ask_known, choices_of, current
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter, numbers
from regnal.game.rules.content import wording
from regnal.game.rules.effects import conflict_name
from regnal.game.rules.places import hand_over
from regnal.state.model import HIGHEST_INCOME, LOWEST_INCOME, Faction, Sides
from regnal.state.roster import CONFLICT, FACTION, read_name
from regnal.text.matching import alike, matches
from regnal.text.refusal import Refusal
from regnal.text.rows import row, strong, warning
from regnal.text.words import number_between, one_line, shorten

NAME_TABLE = "Faction name"
GOAL_TABLE = "Faction goal"
IDEAS = 4
SUGGEST = Choice("/suggest", label="Suggest one")
MOST_TOKENS = 99


def _rolling(play: Play, table: str, known: Sequence[Choice] = ()) -> Hints:
    def ideas() -> list[Choice]:
        rolled = {roll_named(table, play.content, Random()) for _ in range(IDEAS)}
        return [*known, *(Choice(idea, "rolled") for idea in rolled)]

    return Hints(ideas, suggest=lambda rng: [Suggestion(roll_named(table, play.content, rng))])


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
    """Found a faction, or change one."""
    name = _ask_name(play, "name", "What is the faction called?", known=current(play, FACTION))
    _describe_faction(play, name)


def _describe_faction(play: Play, name: str) -> None:
    roster, realm = play.state.roster, play.state.realm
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
    play.record(events.FactionSet(id, name, income, goal, granted=income if joins_mid_turn else 0))
    if meant:
        undoing = "/undo" if play.is_one_line else "/undo, and then /cancel"
        mending = "; ".join(filter(None, (f"/faction {meant}", str(income), goal)))
        play.rows += [
            warning(f"{name} is a NEW faction, beside {meant}. To change {meant} instead:"),
            *(row(strong(line), indent=4) for line in (undoing, mending)),
        ]


def open_conflict(play: Play) -> None:
    """Open a conflict, or change its sides."""
    roster = play.state.roster

    def read_conflict_name(typed: str) -> str:
        if len(roster.current(FACTION)) < 2:
            raise Refusal("A conflict needs two factions; /faction founds one.")
        return read_name(typed)

    how = "A war, a siege, a feud, an election."
    question = Question("What is the conflict called?", how, choices=current(play, CONFLICT))
    id, name = roster.new_or_old(play.ask("name", question, read_conflict_name), CONFLICT)
    before = play.state.realm.conflicts.get(id, Sides((), ()))
    attackers = _ask_side(play, "attackers", "Who attacks?", before.attackers, against=())
    defenders = _ask_side(play, "defenders", "Who defends?", before.defenders, against=attackers)
    play.record(events.ConflictSet(id, name, Sides(attackers, defenders)))


def _ask_side(
    play: Play, part: str, text: str, default: tuple[int, ...], against: tuple[int, ...]
) -> tuple[int, ...]:
    roster = play.state.roster

    def read(typed: str) -> tuple[int, ...]:
        side = tuple(dict.fromkeys(roster.find(it, FACTION) for it in roster.split(typed) if it))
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
    """Asks for one more faction, or for the first conflict once there are enough."""
    factions = len(play.state.current_factions)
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


def end_conflict(play: Play) -> None:
    """Settle a conflict."""
    settle(play, ask_known(play, "conflict", "Which conflict is settled?", CONFLICT))


def settle(play: Play, conflict: int) -> None:
    question = Question(
        "How does it end?", SKIPS, aside=play.state.roster[conflict], kind="story", choices=SKIP
    )
    play.record(events.ConflictSettled(conflict, play.ask("outcome", question, str)))


def give(play: Play) -> None:
    """Pass tokens between factions."""
    giver = ask_known(play, "from", "Who gives?", FACTION)
    receiver = ask_known(play, "to", "Who receives?", FACTION)
    name, held = play.state.roster[giver], play.state.realm.factions[giver].tokens

    def read(typed: str) -> int:
        if giver == receiver:
            raise Refusal(f"{name} cannot give to itself; name another faction, or /cancel.")
        if not held:
            raise Refusal(f"{name} has no tokens to give; /tokens sets the number in hand.")
        return number_between(typed or "1", 1, held, f"{name} holds {held}, so the gift")

    tokens = play.ask(
        "n", Question("How many tokens?", aside="Enter: 1", choices=numbers(1, held)), read
    )
    play.record(events.TokensGiven(giver, receiver, tokens))


def set_tokens(play: Play) -> None:
    """Set the tokens in a faction's hand."""
    faction = ask_known(play, "faction", "Whose tokens?", FACTION)
    held = play.state.realm.factions[faction].tokens
    tokens = play.ask(
        "n",
        Question("How many does it hold?", aside=f"Enter: {held}"),
        lambda typed: number_between(typed or str(held), 0, MOST_TOKENS, "The tokens in hand"),
    )
    play.record(events.TokensSet(faction, tokens))


def retire(play: Play) -> None:
    """Take a faction out of the story."""
    roster = play.state.roster
    faction = ask_known(play, "faction", "Which faction leaves the story?", FACTION)
    for conflict, sides in play.state.realm.conflicts.items():
        if (faction,) in (sides.attackers, sides.defenders):
            raise Refusal(
                f"{roster[faction]} is alone on its side of {roster[conflict]}; "
                "/end that conflict or change its sides first."
            )
    play.record(events.FactionRetired(faction))
    for place in play.state.board.held_by(faction):
        hand_over(play, place, None)


def pay_tribute(play: Play) -> None:
    for pact in play.state.board.pacts:
        can_pay = play.state.realm.factions[pact.a].tokens and play.state.roster.is_current(pact.b)
        if pact.kind == "tribute" and can_pay:
            play.record(events.TokensGiven(pact.a, pact.b, 1, tribute=True))


def end_those_run_out(play: Play) -> None:
    state, board = play.state, play.state.board
    for pact in list(board.pacts):
        is_late = pact.until is not None and pact.until <= state.turn
        is_void = pact not in board.pacts_between(pact.a, pact.b)
        if is_late or is_void or not all(map(state.roster.is_current, (pact.a, pact.b))):
            play.record(events.PactEnded(pact))


def start_war(play: Play, attacker: int, defender: int, over: int) -> int:
    """Opens a conflict that is named after the place or faction attacked, and returns its id."""
    id = play.state.roster.next_id
    rng = play.random(f"conflict {id}")
    name = conflict_name(play.state, wording(play.content), attacker, over, rng)
    play.record(events.ConflictSet(id, name, Sides((attacker,), (defender,))))
    return id

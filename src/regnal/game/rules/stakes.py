"""What stakes change. Each is a command, which is run on a copy of the state to find that out."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import cast

from msgspec import Struct, json
from msgspec.structs import asdict

from regnal import events
from regnal.engine.play import Play
from regnal.engine.question import Choice
from regnal.game.rules.content import wording
from regnal.game.rules.effects import ChangeList
from regnal.state.model import Action, Effect, Stake, State
from regnal.state.roster import Roster
from regnal.text.passage import Mechanics
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, plain, quiet, row, warning
from regnal.text.words import filled, quoted, with_full_stop

Changes = Sequence[events.Change]
NOTHING_AT_STAKE = "Nothing is at stake yet; /stake says what the outcome changes."
STAKE = Choice("/stake", label="Add a stake", group="ruling")


class _PinnedRoster(Roster):
    """Gives a typed name the meaning that it had when it was first looked up."""

    meant: dict[str, int] = {}

    def find_among(self, typed: str, ids: Iterable[int], *kinds: str) -> int:
        key, among = f"{kinds[0]} {typed}", list(ids)
        if key not in self.meant:
            self.meant[key] = super().find_among(typed, among, *kinds)
        if self.meant[key] not in among:
            raise Refusal(f"{self[self.meant[key]]} is no longer in play.")
        return self.meant[key]


def _after(state: State, changes: Iterable[events.Event]) -> State:
    """Returns a copy of the state, with the changes made."""
    copy = json.decode(json.encode(state), type=State)
    for each in changes:
        each.apply(copy)
    return copy


def run_stake(play: Play, stake: Stake, before: Iterable[events.Event]) -> tuple[Play, bool]:
    """Returns the play of a stake's command after those changes, and whether it lacked nothing."""
    state = _after(play.state, before)
    state.roster = _PinnedRoster(**asdict(state.roster), meant=stake.meant)
    trial = Play(play.rulebook, state, play.content, play.random)
    name, _, arguments = stake.line.partition(" ")
    return trial, trial.command_alone(play.rulebook.commands[name], arguments.strip())


class Outcome(Struct):
    """What some stakes change."""

    changes: list[events.Change] = []
    said: list[str] = []  # those that are public, in words
    lapsed: list[Row] = []  # a warning for each that has become impossible
    has_private: bool = False

    @property
    def shown(self) -> str:
        """What it changes, in words for the screen."""
        private = ["Something private changes."] if self.has_private else []
        return " ".join(self.said + private)


def outcome_of(play: Play, stakes: Iterable[Stake], before: Sequence[events.Event] = ()) -> Outcome:
    """Returns what the stakes would change, in order, once the events `before` are applied."""
    outcome = Outcome()
    for stake in stakes:
        try:
            trial, is_whole = run_stake(play, stake, [*before, *outcome.changes])
            problem = "" if is_whole else "It lacks one of its parts."
        except Refusal as refusal:
            problem = str(refusal)
        if problem:
            outcome.lapsed.append(
                warning(f"The stake {quoted(f'/{stake.line}')} lapses. {problem}")
            )
            continue
        outcome.changes += cast(Changes, trial.events)
        blocks = (block for passage in trial.passages for block in passage)
        lines = [plain(it.line) for it in blocks if isinstance(it, Mechanics)]
        outcome.said += map(with_full_stop, lines)
        outcome.has_private |= not lines
    return outcome


def _victim(state: State, change: events.Change) -> int | None:
    """Returns the faction that a change harms, if any."""
    facts, factions = state.world.facts, state.realm.factions
    match change:
        case events.FactRecorded(sign="-") | events.SecretRevealed():
            return state.owner(change.about)
        case events.FactStruck(id) if id in facts and facts[id].sign == "+":
            return state.owner(facts[id].about)
        case events.FactSigned(id, "-") if id in facts:
            return state.owner(facts[id].about)
        case events.PlaceTaken(ceded=False):
            return change.former
        case events.FateSet() if change.fate != "free":
            return state.owner(change.character)
        case events.TokensSet(id, tokens) if id in factions and tokens < factions[id].tokens:
            return id
        case events.Marked() if change.change < 0 and change.who in factions:
            return change.who
    return None


def harmed_by(state: State, actor: int, changes: Changes) -> dict[int, int]:
    """Returns each other faction that the changes harm, with its blows. Land counts for two."""
    harmed: dict[int, int] = {}
    for change in changes:
        victim = _victim(state, change)
        if victim and victim != actor and victim in state.current_factions:
            blows = 2 if isinstance(change, events.PlaceTaken) else 1
            harmed[victim] = max(blows, harmed.get(victim, 0))
    return harmed


def offences(play: Play, actor: int, victims: Iterable[int], before: Changes) -> Changes:
    """Returns the changes that sour the actor's relation with each victim."""
    if not (effects := [Effect("offend", (actor, victim)) for victim in victims]):
        return ()
    return ChangeList(_after(play.state, before), wording(play.content), Random(0)).make(effects)


def count_blows(play: Play, actor: int, harmed: dict[int, int]) -> None:
    """Counts staked harm towards a goal to humble its victim."""
    goal = play.state.goals.current.get(actor)
    if goal and (blows := harmed.get(goal.foe or 0)):
        play.record(events.BlowsCounted(actor, goal.blows + blows))


def due_on(state: State, action: Action, success: bool) -> list[Stake]:
    return [each for each in state.stakes_on(action.id) if each.on_success == success]


def harmed_by_action(play: Play, action: Action) -> dict[int, int]:
    """Returns the blows that its stakes aim, but for any at whoever its move strikes."""
    changes = outcome_of(play, due_on(play.state, action, success=True)).changes
    harmed = harmed_by(play.state, action.faction, changes)
    struck = play.state.opponent(action.move) if action.move and action.hostile else None
    return {victim: blows for victim, blows in harmed.items() if victim != struck}


def stake_rows(play: Play, action: Action | None) -> Iterator[Row]:
    """Yields what is staked on each outcome of an action or, for None, of the showdown."""
    state, phrases = play.state, wording(play.content).phrases
    stakes = state.stakes_on(action.id if action else None)
    for success, winner in dict.fromkeys((it.on_success, it.winner) for it in stakes):
        own = [it for it in stakes if (it.on_success, it.winner) == (success, winner)]
        outcome, actor = (
            outcome_of(play, own),
            action.faction if action else answerable_for(state, winner),
        )
        when = f"If {state.roster[winner]} wins" if winner else f"On {events.verdict(success).text}"
        said = outcome.shown or "Nothing changes."
        victims = harmed_by(state, actor, outcome.changes) if actor and success else {}
        for victim in victims:
            key = "betrays" if state.board.are_bound(actor or 0, victim) else "blow"
            said += " " + filled(
                phrases[key if action else f"{key}_if_won"], other=state.roster[victim]
            )
        yield from (row(quiet(f"{when}: "), said, indent=2, hang=2), *outcome.lapsed)


def answerable_for(state: State, person: int | None) -> int | None:
    """Returns who answers for what a person does: their faction, or else a hero alone."""
    is_hero = person in state.sheets.heroes
    return state.world.character(person or 0).faction or (person if is_hero else None)

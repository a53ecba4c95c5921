"""The saga's commands, and its part in a turn. What is slow to import waits until it is needed."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from regnal.chance.table import USUAL_GENRE, Shelf
from regnal.engine.event import Event
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.engine.state import State
from regnal.systems.factions import turn
from regnal.systems.factions.events import FactionRetired
from regnal.systems.factions.model import Realm, own_factions
from regnal.systems.factions.status import time_left
from regnal.systems.goals.model import Goals
from regnal.systems.goals.progress import progress
from regnal.systems.moves.model import Position
from regnal.systems.moves.wording import wording
from regnal.systems.people.events import FateSet
from regnal.systems.rivals.tempers import tempers
from regnal.systems.saga.events import DecisionDropped, DecisionPut
from regnal.systems.saga.model import Decisions
from regnal.systems.saga.words import saga_words
from regnal.systems.showdown.model import Showdowns
from regnal.systems.story.events import GenreChosen
from regnal.systems.story.saga import Sagas, in_last_third, in_saga, turns_left
from regnal.systems.world.events import Merged
from regnal.systems.world.model import FACTION
from regnal.text.matching import pick
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, heading, quiet, row
from regnal.text.words import capital, listed, mid_sentence, number_between, quoted, sentence

DECIDING, SUMMONS, ENDING = "decision", "summons", "ending"  # the procedures' names
_TOLD_AS_A_TURN_OPENS = 18  # the least weight
USUAL_TURNS, MOST_TURNS = 12, 100


def offer_genres(_state: State, shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, about, capital(name)) for name, about in shelf.genres().items()]


def choose_genre(play: Play) -> None:
    from regnal.systems.saga.situations import situations

    choices = list(offer_genres(play.state, play.shelf))
    named = [(each.line, each.line) for each in choices]
    question = Question(
        "Which genre?",
        "It chooses the words and names from here on.",
        aside=f"now {play.state.genre or USUAL_GENRE}",
        choices=choices,
    )
    play.record(GenreChosen(play.ask("name", question, lambda typed: pick(typed, named, "genre"))))
    for read in (wording, tempers, saga_words, situations):  # so that a slip is named at once
        read(play.shelf)
    if not play.state[Realm].factions:
        play.advise("/saga rolls a world and begins its story. /realm rolls only the world.")


def _refuse_unless_between_turns(play: Play, command: str) -> None:
    if play.state[Realm].in_turn:
        raise Refusal(f"/{command} comes between turns, and turn {play.state.turn} is under way.")
    if play.state[Showdowns].under_way or set(play.interrupted) - {SUMMONS}:
        raise Refusal(f"/{command} cannot come with a question waiting; answer it, or /cancel.")


def begin_saga(play: Play) -> None:
    from regnal.systems.saga.beginning import begin

    given = play.given("turns").lower() or str(USUAL_TURNS)
    turns = (
        None if given == "open" else number_between(given, 1, MOST_TURNS, "The turns, unless open,")
    )
    if in_saga(play.state):
        raise Refusal("A saga is under way; /epilogue ends it, and /undo takes back a /saga.")
    _refuse_unless_between_turns(play, "saga")
    begin(play, turns)


def begin_turn(play: Play) -> str | None:
    if turns_left(play.state) != 0 or play.state[Realm].in_turn:
        return turn.begin_turn(play)
    from regnal.systems.saga.ending import call_finale

    turn.refuse_unless_between_turns(play)
    call_finale(play)
    return None


def end_saga(play: Play) -> None:
    from regnal.systems.saga import ending

    if not in_saga(play.state):
        raise Refusal("No saga is under way; /saga begins one.")
    _refuse_unless_between_turns(play, "epilogue")
    play.state.stack = play.state.stack[-1:]  # a finale that has not been dealt is dropped
    ending.end_saga(play)


def try_situation(play: Play) -> None:
    from regnal.systems.saga.casting import Caster
    from regnal.systems.saga.situations import situations

    state, every = play.state, situations(play.shelf)
    own = own_factions(state)
    if not in_saga(state) or not own:
        raise Refusal("A situation needs a saga and a side of your own; see /saga and /mine.")
    question = Question(
        "Which situation?", "Tab lists them.", choices=[Choice(name) for name in every]
    )
    name = play.ask(
        "name", question, lambda typed: pick(typed, ((it, it) for it in every), "situation")
    )
    caster = Caster(play, own[0], play.luck(f"line {state.lines + 1}: situation {name}"))
    decision = caster.decision(name)
    if decision is None:
        raise Refusal(f"{name} cannot be cast now: nothing fits the role {caster.unfilled}.")
    play.record(DecisionPut(decision))


def make_offer(play: Play) -> None:
    from regnal.systems.saga import offering

    offering.make_offer(play)


def turn_opens(play: Play) -> None:
    state, saga = play.state, play.state[Sagas].latest
    if saga is None or saga.ended:
        return
    from regnal.systems.saga.beginning import choose_seats
    from regnal.systems.saga.directing import meet_situations

    choose_seats(play)
    meet_situations(play)
    # The journal has all of the opening. The screen keeps its room for the decision.
    told = [it.news.text for it in play.news if it.weight >= _TOLD_AS_A_TURN_OPENS]
    rows = [BLANK, heading(state.turn_title), *(row(f"• {sentence(it)}", hang=2) for it in told)]
    play.rows = [replace(each, on_page=True) for each in rows]
    play.rows += (each for id in own_factions(state)[:1] for each in _bearings(state, id))
    if saga.turns and in_last_third(state):
        is_first = turns_left(state) == saga.turns // 3 - 1
        notice = saga_words(play.shelf).phrases["last_third"] if is_first else ""
        play.rows.append(row(Span(f"{capital(time_left(state))}. {notice}".strip(), "warn")))


def _bearings(state: State, faction: int) -> Iterator[Row]:
    """Yields what the player should have in mind: their wars, and who is about to reach a goal."""
    roster, goals = state.roster, state[Goals].current
    others = [id for id in roster.current(FACTION) if id != faction]
    enemies = [mid_sentence(roster[id]) for id in others if state[Realm].wars_between(faction, id)]
    if enemies:
        yield row(quiet(f"You are at war with {listed(enemies)}."))
    for id in (id for id in others if id in goals and progress(state, id, goals[id]).is_near):
        if faction in (goals[id].other, Position(state).owner(goals[id].target or id)):
            yield row(
                Span(f"One step away: {roster[id]}, from “{goals[id].text}”.", "warn"), hang=2
            )


def turn_ends(play: Play) -> None:
    if turns_left(play.state) == 0 and not play.unattended:
        from regnal.systems.saga.ending import call_finale

        call_finale(play)


def turns_passed(play: Play) -> None:
    """After the last turn, /meanwhile plays the finale only if no faction is the player's."""
    from regnal.systems.saga import ending

    if turns_left(play.state) == 0 and own_factions(play.state):
        play.advise("That was the last turn. /turn plays the finale.")
    elif turns_left(play.state) == 0:
        shown = len(play.rows)
        ending.call_finale(play)
        del play.rows[shown:]  # the journal has every card
        ending.end_saga(play)


def due(state: State) -> str | None:
    own = state[Decisions]
    if own.summons:
        return SUMMONS
    return DECIDING if own.waiting else ENDING if own.ending else None


def decide(play: Play) -> None:
    from regnal.systems.saga import deciding

    if play.state[Decisions].waiting:  # it may have been dropped meanwhile
        deciding.decide(play)


def drop_overtaken(play: Play, events: Sequence[Event]) -> None:
    """Drops a waiting decision if someone in it has just died or left the story."""
    own = play.state[Decisions]
    if not own.waiting or any(isinstance(each, DecisionPut) for each in events):
        return
    gone = {_who_left(each) for event in events for each in event.with_effects()}
    for decision in own.waiting[bool(own.chosen) :]:
        if not gone.isdisjoint(decision.named):
            play.record(DecisionDropped(decision.number))
            play.tell(f"That leaves nothing to decide in {quoted(decision.title)}.")


def _who_left(event: Event) -> int | None:
    match event:
        case FateSet(character=id, fate="dead" | "exiled") | FactionRetired(id) | Merged(id):
            return id
    return None


def answer_summons(play: Play) -> str | None:
    from regnal.systems.saga import deciding

    return deciding.answer_summons(play)


def close(play: Play) -> None:
    from regnal.systems.saga import ending

    ending.close(play)

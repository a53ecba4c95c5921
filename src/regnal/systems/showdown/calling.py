"""Calling a showdown: the stakes, the cast and their tokens."""

from collections.abc import Sequence

from regnal.engine.asking import ask_known, current, needed, warn_if_alike
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.roster import read_name
from regnal.engine.state import State
from regnal.systems.people.naming import first_name
from regnal.systems.showdown.bennies import BennieAwarded
from regnal.systems.showdown.dealing import plays_itself, show_chances
from regnal.systems.showdown.events import ShowdownCalled
from regnal.systems.showdown.model import DEALING, Hand, Prize, Showdowns, Stake
from regnal.systems.showdown.prizes import in_words, prizes_of
from regnal.systems.showdown.rules import CARDS, Colour
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import FREE_TOKENS
from regnal.systems.world.events import CharacterCast
from regnal.systems.world.model import CHARACTER, THREAD, World
from regnal.text.matching import name_key
from regnal.text.private import public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, row, strong
from regnal.text.words import counted, listed, one_line, quoted

LARGEST_CAST = 52


def describe(hand: Hand) -> str:
    bennies = f"; {counted(hand.bennies, 'bennie')}" if hand.bennies else ""
    return ", ".join(hand.tokens) + bennies


def call_showdown(play: Play) -> str:
    state = play.state
    if state[Showdowns].under_way or "showdown" in play.interrupted:
        raise Refusal("A showdown is already under way; finish it, or /cancel.")
    ideas = [*current(play, THREAD), Choice("Who prevails?")]
    question = Question("What is at stake?", "The question that the scene settles.", choices=ideas)
    stakes = play.ask("stakes", question, lambda typed: needed(one_line(typed)))
    question = Question(
        "Who takes part, in drawing order?",
        'Two names or more, with commas. Add a colour if you know it: "Sable green".',
        so_far=[row(f"Showdown: {stakes}")],
        kind="list",
        choices=current(play, CHARACTER),
    )
    cast = play.ask("cast", question, lambda typed: _read_cast(state, typed))
    return begin(play, stakes, cast, None)


def begin(
    play: Play,
    stakes: str,
    cast: Sequence[tuple[str, Colour | None]],
    prizes: Sequence[Prize] | None,
) -> str:
    """Asks for the tokens that are not given, and calls it. With no `prizes`, the stakes say."""
    state = play.state
    about: list[Row] = []
    if prizes:  # so that a token is chosen knowing what it is for
        about = [
            BLANK,
            row(strong(stakes)),
            *(row(it, indent=2, hang=2) for it in in_words(play, prizes)),
        ]
    colours = [colour or _ask_colour(play, name, about) for name, colour in cast]
    staked, named = [], {state.roster.whole(name, CHARACTER) for name, _ in cast}
    known = [id for id in state.roster.current(CHARACTER) if id not in named]
    for (name, _), colour in zip(cast, colours, strict=True):
        who = state.roster.whole(name, CHARACTER)
        if who is None:
            who = state.roster.next_id
            warn_if_alike(play, name, CHARACTER, known)
            play.record(CharacterCast(who, name))
        hand = state[Showdowns].hand(who)
        free = FREE_TOKENS in state.settings
        staked.append(Stake(who, colour, hand if free else hand.after_spending(colour)))
    said: tuple[str, ...] = ()
    if in_saga(state):
        prizes = prizes_of(play, stakes, [it.who for it in staked]) if prizes is None else prizes
        said = tuple(in_words(play, prizes))
    play.record(ShowdownCalled(stakes, tuple(staked), tuple(prizes or ()), said))
    if not play.unattended:
        play.teach("cards", "The best single card has the final word. Tell a deed after each one.")
    show_chances(play)
    return DEALING


def _read_cast(state: State, typed: str) -> list[tuple[str, Colour | None]]:
    cast: dict[str, tuple[str, Colour | None]] = {}
    for piece in filter(None, split_outside_notes(one_line(typed), ",")):
        before, _, last = piece.rpartition(" ")
        colour = next((colour for colour in CARDS if before and colour == last), None)
        name = _meant(state, read_name(before if colour else piece))
        if name_key(public(name)) in cast:
            raise Refusal(f"{name} is in the cast twice; name each participant once.")
        if len(cast) == LARGEST_CAST:
            raise Refusal(f"A showdown takes up to {LARGEST_CAST} participants; name fewer.")
        cast[name_key(public(name))] = name, colour and _affordable(state, name, colour)
    if len(cast) < 2:
        raise Refusal("A showdown needs two participants or more, separated by commas.")
    return list(cast.values())


def _meant(state: State, name: str) -> str:
    """In a saga, a first name means the person who has it."""
    if not in_saga(state):
        return name
    people, whole = state.roster.current(CHARACTER), state.roster.whole(name, CHARACTER)
    found = (
        [whole]
        if whole
        else [id for id in people if name_key(first_name(state, id)) == name_key(name)]
    )
    living = [id for id in found if state[World].character(id).fate != "dead"]
    if found and not living:
        raise Refusal(f"{state.roster[found[0]]} is dead; name someone else.")
    if living[1:]:
        either = listed((state.roster[id] for id in living), "or")
        raise Refusal(f"{quoted(name)} could be {either}; type more of the name.")
    return state.roster[living[0]] if living else name


def _hand(state: State, name: str) -> Hand:
    if FREE_TOKENS in state.settings:
        return Hand()
    return state[Showdowns].hand(state.roster.whole(name, CHARACTER) or 0)


def _affordable(state: State, name: str, colour: Colour) -> Colour:
    hand = _hand(state, name)
    if colour not in hand.tokens and not hand.bennies:
        raise Refusal(
            f"{name} has spent the {colour} token and has no bennie to buy one; "
            f"choose {listed(hand.tokens, 'or')}."
        )
    return colour


def _ask_colour(play: Play, name: str, about: Sequence[Row]) -> Colour:
    hand = _hand(play.state, name)
    if plays_itself(play.state, play.state.roster.whole(name, CHARACTER)):
        return next(iter(CARDS if hand.bennies else hand.tokens))  # the best that they can
    best = hand.tokens[0] if in_saga(play.state) else None  # since rivals' people hold nothing back

    def read(typed: str) -> Colour | None:
        if not typed:
            return None
        for colour in CARDS:
            if colour.startswith(typed.lower()):
                return _affordable(play.state, name, colour)
        raise Refusal(f"{quoted(typed)} is not a token; choose {listed(hand.tokens, 'or')}.")

    held = CARDS if hand.bennies else hand.tokens
    play.teach("tokens", "A spent colour stays spent until all three are gone; then all return.")
    question = Question(
        f"Which token does {name} spend?",
        "Green draws three cards, yellow two, red one. "
        + (f"Enter spends {best}." if best else "Enter picks at random."),
        aside=f"holds {describe(hand)}",
        actor=play.state.roster.whole(name, CHARACTER),
        about=about,
        choices=[
            *(Choice(colour, _buys(colour, hand), group="token") for colour in held),
            enter("The best that is held" if best else "At random"),
        ],
    )
    part = f"colour of {name_key(name)}"
    number = play.state[Showdowns].called + 1
    chosen = play.ask(part, question, read) or best
    return chosen or play.luck(f"showdown {number}, {part}").choice(hand.tokens)


def _buys(colour: Colour, hand: Hand) -> str:
    cards = counted(CARDS[colour], "card")
    return cards if colour in hand.tokens else f"{cards}, for a bennie"


def award_bennie(play: Play) -> None:
    play.record(BennieAwarded(ask_known(play, "who", "Who earns a bennie?", CHARACTER)))

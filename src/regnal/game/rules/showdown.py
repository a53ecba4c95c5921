"""A showdown: its cast, tokens and prizes, then the cards and the final word."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from regnal import events
from regnal.chance.cards import CARDS, DECK, Colour, band, chances, draw, pictured, read_card
from regnal.engine.play import SKIP, SKIPS, Play, ask_known, current, needed, warn_if_alike
from regnal.engine.question import Choice, Question, enter
from regnal.game.rules.content import after_verbs, saga_words, wording
from regnal.game.rules.effects import ChangeList, promised, sentences
from regnal.game.rules.moves import Position, effects_of, read_move
from regnal.game.rules.people import distinctive_words, people_named
from regnal.game.rules.stakes import (
    NOTHING_AT_STAKE,
    STAKE,
    answerable_for,
    count_blows,
    harmed_by,
    offences,
    outcome_of,
    stake_rows,
)
from regnal.game.rules.succession import replace_lost_leaders
from regnal.state import model
from regnal.state.model import Draw, Effect, Frame, Hand, Participant, Prize, Showdown, State
from regnal.state.roster import CHARACTER, THREAD, read_name
from regnal.text.matching import bare_words, name_key
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, for_terminal, quiet, row, strong
from regnal.text.words import counted, filled, listed, one_line, quoted

LARGEST_CAST = 52
_BY_SUIT = sorted(DECK, key=lambda card: card[-1])


def describe(hand: Hand) -> str:
    bennies = f"; {counted(hand.bennies, 'bennie')}" if hand.bennies else ""
    return ", ".join(hand.tokens) + bennies


def call_showdown(play: Play) -> str:
    """Settle a scene with cards."""
    state = play.state
    if state.showdowns.under_way or "showdown" in play.interrupted:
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
    return begin_showdown(play, stakes, cast, None)


def begin_showdown(
    play: Play,
    stakes: str,
    cast: Sequence[tuple[str, Colour | None]],
    prizes: Sequence[Prize] | None,
) -> str:
    """Asks for the tokens that are not given, and calls it. With no `prizes`, the stakes say."""
    state = play.state
    known = [id for name, _ in cast if (id := state.roster.whole(name, CHARACTER))]
    with play.quietly():
        foreseen = prizes_of(play, stakes, known) if prizes is None and state.has_board else prizes
    # So that a token is chosen knowing what it is for.
    about = [row(it, indent=2, hang=2) for it in in_words(play, foreseen or ())]
    about = [*about, *stake_rows(play, None)] or [row(quiet(NOTHING_AT_STAKE), indent=2)]
    shown = [BLANK, row(strong(stakes)), *about]
    colours = [colour or _ask_colour(play, name, shown) for name, colour in cast]
    play.record_all(newcomers(play, [name for name, _ in cast]))
    members = []
    for (name, _), colour in zip(cast, colours, strict=True):
        who = state.roster.new_or_old(name, CHARACTER)[0]
        hand = state.showdowns.hand(who)
        free = model.FREE_TOKENS in state.settings
        members.append(Participant(who, colour, hand if free else hand.after_spending(colour)))
    said: tuple[str, ...] = ()
    if state.has_board:
        prizes = prizes_of(play, stakes, [it.who for it in members]) if prizes is None else prizes
        said = tuple(in_words(play, prizes))
    play.record(events.ShowdownCalled(stakes, tuple(members), tuple(prizes or ()), said))
    if not (play.unattended or prizes or state.stakes_on(None)) and play.is_one_line:
        play.tell(NOTHING_AT_STAKE)
    if not play.unattended:
        play.teach("cards", "The best single card has the final word. Tell a deed after each one.")
    show_chances(play)
    return model.DEALING


def newcomers(play: Play, names: Sequence[str]) -> list[events.CharacterCast]:
    """Returns an event for each of a cast who is new, and warns of any who may be a slip."""
    roster = play.state.roster
    ids = {name: roster.whole(name, CHARACTER) for name in names}
    others = [id for id in roster.current(CHARACTER) if id not in ids.values()]
    new = [name for name, id in ids.items() if id is None]
    for name in new:
        warn_if_alike(play, name, CHARACTER, others)
    return [events.CharacterCast(id, name) for id, name in enumerate(new, roster.next_id)]


def cast_at_hand(state: State) -> list[str]:
    """Returns the names in the showdown that is under way, or is waiting for its tokens."""
    if showdown := state.showdowns.under_way:
        return [state.roster[each.who] for each in showdown.cast]
    for frame in state.stack:
        if frame.procedure == "showdown" and "cast" in frame.answers:
            return [name for name, _ in _read_cast(state, frame.answers["cast"])]
        if frame.procedure == model.SUMMONS and (planned := state.decisions.summons):
            return [state.roster[prize.who] for prize in planned.prizes]
    return []


def _read_cast(state: State, typed: str) -> list[tuple[str, Colour | None]]:
    cast: dict[str, tuple[str, Colour | None]] = {}
    for piece in filter(None, map(one_line, state.roster.split(typed))):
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
    """Returns the whole name, since any word of a name means the person who has it."""
    whole, people = state.roster.whole(name, CHARACTER), state.roster.current(CHARACTER)
    words = f" {bare_words(public(name))} "
    partly = [id for id in people if words in f" {bare_words(public(state.roster[id]))} "]
    # In the two plain games, only a title can be left off.
    if not state.has_board and not state.sheets.hero:
        partly = [id for id in partly if words == f" {_without_title(state.roster[id])} "]
    found = [whole] if whole else partly
    living = [id for id in found if state.world.character(id).fate != "dead"]
    living = living if state.has_board else found
    if found and not living:
        raise Refusal(f"{state.roster[found[0]]} is dead; name someone else.")
    if len(living) > 1:
        either = listed((state.roster[id] for id in living), "or")
        raise Refusal(f"{quoted(name)} could be {either}; type more of the name.")
    return state.roster[living[0]] if living else name


def _without_title(name: str) -> str:
    return bare_words(" ".join(distinctive_words(name)))


def _hand(state: State, name: str) -> Hand:
    if model.FREE_TOKENS in state.settings:
        return Hand()
    return state.showdowns.hand(state.roster.whole(name, CHARACTER) or 0)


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
    # On the board Enter spends the best, since rivals' people hold nothing back.
    best = hand.tokens[0] if play.state.has_board else None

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
            STAKE,
            enter("The best that is held" if best else "At random"),
        ],
    )
    part = f"colour of {name_key(name)}"
    number = play.state.showdowns.called + 1
    chosen = play.ask(part, question, read) or best
    return chosen or play.random(f"showdown {number}, {part}").choice(hand.tokens)


def _buys(colour: Colour, hand: Hand) -> str:
    cards = counted(CARDS[colour], "card")
    return cards if colour in hand.tokens else f"{cards}, for a bennie"


def award_bennie(play: Play) -> None:
    """Award a bennie, which buys a spent token."""
    play.record(events.BennieAwarded(ask_known(play, "who", "Who earns a bennie?", CHARACTER)))


def prizes_of(play: Play, stakes: str, cast: Sequence[int]) -> list[Prize]:
    """Returns each participant's, or none if the stakes would change nothing for anyone."""
    prizes = []
    for who in cast:
        effects = tuple(_effects(play, public(stakes).rstrip("?"), who))
        if not play.state.world.character(who).is_present:
            play.tell(f"{play.state.roster[who]} is not free, and so can win only their freedom.")
            effects = tuple(each for each in effects if each == Effect("free", (who,)))
        prizes.append(Prize(who, effects))
    return prizes if any(prize.effects for prize in prizes) else []


def _effects(play: Play, stakes: str, who: int) -> Iterator[Effect]:
    state, world = play.state, play.state.world
    faction, position = world.character(who).faction, Position(play)
    if faction and (move := read_move(stakes, faction, position)[0]):
        yield from effects_of(position, faction, move)
        if move.hostile and (other := position.opponent(move)):
            yield Effect("offend", (faction, other))
        return
    for verb, rest in after_verbs(stakes, saga_words(play.content).verbs):
        for person in people_named(state, rest, state.roster.current(CHARACTER))[:1]:
            prey = world.character(person)
            is_own = who == person or (faction is not None and faction == prey.faction)
            if verb == "free" and not prey.is_present and (faction is None or faction != prey.by):
                yield Effect("free", (person,))
            elif verb != "free" and not is_own and faction:
                yield Effect(verb, (faction, person))
            elif verb == "kill" and not is_own:
                yield Effect("die", (person,))
            return


def in_words(play: Play, prizes: Sequence[Prize], you: int | None = None) -> Iterator[str]:
    for prize in prizes:
        changes = promised(play, prize.effects, you)
        said = f"If {play.state.roster[prize.who]} wins: {changes or 'Nothing changes.'}"
        if prize.prevails is not None:
            key = "would_prevail" if prize.prevails else "would_not_prevail"
            said += f" {saga_words(play.content).phrases[key]}"
        yield said


def deal(play: Play) -> str | None:
    showdown, roster = play.state.showdowns.current, play.state.roster
    draws = showdown.draws
    is_over = not showdown.to_come or showdown.ended_by_ace
    if draws and not draws[-1].told and not showdown.ended_by_ace:
        last = draws[-1]
        plain = _plain(play, last.who, band(last.card).split()[0])
        question = Question(
            f"What does {roster[last.who]} do?",
            f"Enter: {plain}" if plain else f"Tell the deed. {SKIPS}",
            aside=f"{events.shown(last.card).text}: {band(last.card)}",
            kind="story",
            actor=last.who,
            choices=[
                Choice("", plain, "Go on" if is_over else "Next card"),
                Choice("/reroll", label="Redraw this card"),
                STAKE,
            ],
            so_far=cards_so_far(play),
        )
        text = "" if play.unattended else play.listen(question)
        play.record(events.CardNarrated(text or plain, plain=bool(plain and not text)))
    elif not is_over:
        round, who = showdown.to_come[0]
        play.record(events.CardDrawn(round, who, _card(play, who, draws, rerolls=0)))
        show_chances(play)
    elif showdown.counted:
        _final_word(play, showdown)
        return None
    else:
        play.record(events.ShowdownAbandoned())
        return None
    return model.DEALING


def _final_word(play: Play, showdown: Showdown) -> None:
    best, state = showdown.leader, play.state
    effects = next((prize.effects for prize in showdown.prizes if prize.who == best.who), ())
    said = tuple(sentences(state, wording(play.content), effects)) if effects else ()
    won = [each for each in state.stakes_on(None) if each.winner == best.who]
    foreseen = outcome_of(play, won)
    said += (*foreseen.said,)
    plain = _plain(play, best.who, "wins")
    question = Question(
        f"{state.roster[best.who]} has the final word. How does it all end?",
        f"Enter: {plain}" if plain else SKIPS,
        kind="story",
        actor=best.who,
        choices=SKIP,
        about=[row(" ".join(said), indent=2)] if said else [],
        so_far=cards_so_far(play),
    )
    text = "" if play.unattended else play.listen(question)
    rng = play.random(f"showdown {state.showdowns.called}, outcome") if effects else Random(0)
    changes = ChangeList(state, wording(play.content), rng).make(effects) if effects else ()
    if actor := answerable_for(state, best.who):
        harmed = harmed_by(state, actor, foreseen.changes)
        unoffended = (id for id in harmed if Effect("offend", (actor, id)) not in effects)
        changes += (*offences(play, actor, unoffended, changes),)
        count_blows(play, actor, harmed)
    staked, is_plain = outcome_of(play, won, changes), bool(plain and not text)
    result = events.ShowdownWon(best.who, best.card, text or plain, said, is_plain)
    play.record(replace(result, changes=(*changes, *staked.changes)))
    play.rows += staked.lapsed
    replace_lost_leaders(play)


def plays_itself(state: State, person: int | None) -> bool:
    """Whether this is one of a rival's people."""
    faction = state.world.character(person or 0).faction
    return state.has_board and state.is_rival(faction or 0) and person not in state.sheets.heroes


def _plain(play: Play, who: int, key: str) -> str:
    """Returns the sentence that Enter leaves for one of a rival's people."""
    if not plays_itself(play.state, who):
        return ""
    showdowns, sentences = play.state.showdowns, saga_words(play.content).cards[key]
    others = [
        it.who for it in showdowns.current.cast if it.who not in (who, *showdowns.current.out)
    ]
    if not others:
        return ""
    alike = sum(band(each.card).startswith(key) for each in showdowns.current.draws)
    count = showdowns.called * 5 + alike  # so that one showdown does not repeat a sentence
    names = {"who": play.state.roster[who], "other": play.state.roster[others[count % len(others)]]}
    return filled(sentences[count % len(sentences)], **names)


def _card(play: Play, who: int, earlier: Sequence[Draw], rerolls: int) -> str:
    dealt = {each.card for each in earlier}
    typed = ""
    if model.OWN_DICE in play.state.settings and not play.unattended:
        left = [Choice(c, label=pictured(c), group="card") for c in _BY_SUIT if c not in dealt]
        question = Question(
            f"Which card does {play.state.roster[who]} draw?",
            "Like QH, 10s or queen of hearts. Enter lets Regnal draw.",
            actor=who,
            choices=[*left, enter("Draw")],
            so_far=cards_so_far(play),
        )
        typed = play.ask("card", question, lambda text: text and read_card(text, dealt))
    name = f"showdown {play.state.showdowns.called}, card {len(earlier) + 1}.{rerolls}"
    return typed or draw(play.random(name), dealt)


def shares(showdown: Showdown) -> dict[int, str]:
    """Returns each participant's chance of the final word."""
    drawn = [(each.who, each.card) for each in showdown.counted]
    discarded = [each.card for each in showdown.draws if each.who in showdown.out]
    exact = chances(drawn, [who for _, who in showdown.to_come], discarded)
    return {member.who: f"{exact.get(member.who, 0):.1%}" for member in showdown.cast}


def _chances(state: State) -> Row:
    showdown = state.showdowns.current
    everyone = ", ".join(f"{state.roster[who]} {share}" for who, share in shares(showdown).items())
    lead = ""
    if showdown.counted:
        best = showdown.leader
        lead = f"{state.roster[best.who]} leads with {events.shown(best.card).text}. "
    return row(quiet(f"{lead}Chance of the final word: {everyone}"), indent=2)


def show_chances(play: Play) -> None:
    showdown = play.state.showdowns.current
    if not showdown.ended_by_ace:
        play.rows.append(for_terminal(_chances(play.state)))


def cards_so_far(play: Play) -> list[Row]:
    title = row(f"Showdown: {play.state.showdowns.current.stakes}")
    return [title, _chances(play.state), *stake_rows(play, None)]


def drop_the_lost(play: Play, recorded: Sequence[events.Event]) -> None:
    """Takes out of the showdown anyone who has just been killed, captured or exiled."""
    showdown = play.state.showdowns.under_way
    if showdown is None or not play.state.has_board:
        return
    changes = (each for event in recorded for each in event.with_effects())
    fated = {each.character for each in changes if isinstance(each, events.FateSet)}
    for who in (member.who for member in showdown.cast if member.who not in showdown.out):
        if who in fated and not play.state.world.character(who).is_present:
            play.record(events.DroppedOut(who))


def cancel_call(play: Play, _frame: Frame) -> None:
    if play.state.stakes_on(None):
        play.record(events.StakesDropped(None))


def abandon(play: Play, _frame: Frame) -> None:
    play.record(events.ShowdownAbandoned())


def reroll(play: Play) -> None:
    *earlier, last = play.state.showdowns.current.draws
    play.record(events.CardRedrawn(_card(play, last.who, earlier, last.rerolls + 1)))
    show_chances(play)

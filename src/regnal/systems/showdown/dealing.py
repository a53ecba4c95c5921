"""The rounds of a showdown, and its final word."""

from collections.abc import Sequence
from random import Random

from regnal.chance.cards import DECK, draw, pictured, read_card
from regnal.engine.asking import SKIP, SKIPS
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.rulebook import WORLD_CHANGED
from regnal.engine.state import Frame, State
from regnal.systems.changes.making import Maker
from regnal.systems.changes.saying import promises
from regnal.systems.factions.model import is_rival
from regnal.systems.moves.wording import wording
from regnal.systems.saga.words import saga_words
from regnal.systems.showdown.events import (
    CardDrawn,
    CardNarrated,
    CardRedrawn,
    ShowdownAbandoned,
    ShowdownWon,
    shown,
)
from regnal.systems.showdown.model import DEALING, Draw, Showdown, Showdowns
from regnal.systems.showdown.rules import band, chances
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import OWN_DICE
from regnal.systems.world.model import World
from regnal.text.rows import Row, for_terminal, quiet, row
from regnal.text.words import capital, filled, sentence

REROLL = "reroll-card"
_BY_SUIT = sorted(DECK, key=lambda card: card[-1])


def deal(play: Play) -> str | None:
    showdown, roster = play.state[Showdowns].current, play.state.roster
    draws = showdown.draws
    is_over = len(draws) == len(showdown.order) or showdown.ended_by_ace
    if draws and not draws[-1].told and not showdown.ended_by_ace:
        last = draws[-1]
        plain = _plain(play, last.who, band(last.card).split()[0])
        question = Question(
            f"What does {roster[last.who]} do?",
            f"Enter: {plain}" if plain else f"Tell the deed. {SKIPS}",
            aside=f"{shown(last.card).text}: {band(last.card)}",
            kind="story",
            actor=last.who,
            choices=[
                Choice("", plain, "Go on" if is_over else "Next card"),
                Choice("/reroll", label="Redraw this card"),
            ],
            so_far=cards_so_far(play.state),
        )
        text = "" if play.unattended else play.listen(question)
        play.record(CardNarrated(text or plain, plain=bool(plain and not text)))
    elif not is_over:
        round, who = showdown.order[len(draws)]
        play.record(CardDrawn(round, who, _card(play, who, draws, rerolls=0)))
        show_chances(play)
    else:
        _final_word(play, showdown)
        return None
    return DEALING


def _final_word(play: Play, showdown: Showdown) -> None:
    best, state = showdown.leader, play.state
    effects = next((prize.effects for prize in showdown.prizes if prize.who == best.who), ())
    said = (
        tuple(sentence(capital(it)) for it in promises(state, wording(play.shelf), effects))
        if effects
        else ()
    )
    plain = _plain(play, best.who, "wins")
    question = Question(
        f"{state.roster[best.who]} has the final word. How does it all end?",
        f"Enter: {plain}" if plain else SKIPS,
        kind="story",
        actor=best.who,
        choices=SKIP,
        about=[row(" ".join(said), indent=2)] if said else [],
        so_far=cards_so_far(state),
    )
    text = "" if play.unattended else play.listen(question)
    luck = play.luck(f"showdown {state[Showdowns].called}, outcome") if effects else Random(0)
    changes = Maker(state, wording(play.shelf), luck).make(effects) if effects else ()
    is_plain = bool(plain and not text)
    play.record(ShowdownWon(best.who, best.card, text or plain, said, is_plain, changes=changes))
    play.announce(WORLD_CHANGED)


def plays_itself(state: State, person: int | None) -> bool:
    """Whether this is one of a rival's people, in a saga."""
    faction = state[World].character(person or 0).faction
    return in_saga(state) and faction is not None and is_rival(state, faction)


def _plain(play: Play, who: int, key: str) -> str:
    """Returns the sentence that Enter leaves for one of a rival's people."""
    if not plays_itself(play.state, who):
        return ""
    showdowns, sentences = play.state[Showdowns], saga_words(play.shelf).cards[key]
    others = [stake.who for stake in showdowns.current.cast if stake.who != who]
    alike = sum(band(each.card).startswith(key) for each in showdowns.current.draws)
    count = showdowns.called * 5 + alike  # so that one showdown does not repeat a sentence
    names = {"who": who, "other": others[count % len(others)]}
    return filled(
        sentences[count % len(sentences)], **{k: play.state.roster[id] for k, id in names.items()}
    )


def _card(play: Play, who: int, earlier: Sequence[Draw], rerolls: int) -> str:
    dealt = {each.card for each in earlier}
    typed = ""
    if OWN_DICE in play.state.settings and not play.unattended:
        left = [Choice(c, label=pictured(c), group="card") for c in _BY_SUIT if c not in dealt]
        question = Question(
            f"Which card does {play.state.roster[who]} draw?",
            "Like QH, 10s or queen of hearts. Enter lets Regnal draw.",
            actor=who,
            choices=[*left, enter("Draw")],
            so_far=cards_so_far(play.state),
        )
        typed = play.ask("card", question, lambda text: text and read_card(text, dealt))
    name = f"showdown {play.state[Showdowns].called}, card {len(earlier) + 1}.{rerolls}"
    return typed or draw(play.luck(name), dealt)


def shares(showdown: Showdown) -> dict[int, str]:
    """Each one's chance of the final word."""
    drawn = [(each.who, each.card) for each in showdown.draws]
    exact = chances(drawn, [who for _, who in showdown.order[len(drawn) :]])
    return {stake.who: f"{exact.get(stake.who, 0):.1%}" for stake in showdown.cast}


def _chances(state: State) -> Row:
    showdown = state[Showdowns].current
    everyone = ", ".join(f"{state.roster[who]} {share}" for who, share in shares(showdown).items())
    lead = ""
    if showdown.draws:
        lead = (
            f"{state.roster[showdown.leader.who]} leads with {shown(showdown.leader.card).text}. "
        )
    return row(quiet(f"{lead}Chance of the final word: {everyone}"), indent=2)


def show_chances(play: Play) -> None:
    showdown = play.state[Showdowns].current
    if not showdown.ended_by_ace:
        play.rows.append(for_terminal(_chances(play.state)))


def cards_so_far(state: State) -> list[Row]:
    return [row(f"Showdown: {state[Showdowns].current.stakes}"), _chances(state)]


def abandon(play: Play, _frame: Frame) -> None:
    play.record(ShowdownAbandoned())


def rerollable(state: State, waiting: str) -> str | None:
    draws = state[Showdowns].current.draws if waiting == DEALING else []
    return REROLL if draws and not draws[-1].told else None


def reroll(play: Play) -> None:
    *earlier, last = play.state[Showdowns].current.draws
    play.record(CardRedrawn(_card(play, last.who, earlier, last.rerolls + 1)))
    show_chances(play)

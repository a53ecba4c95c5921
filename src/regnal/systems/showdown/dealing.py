"""The rounds of a showdown, and its final word."""

from collections.abc import Sequence

from regnal.chance.cards import DECK, draw, pictured, read_card
from regnal.engine.asking import SKIP, SKIPS
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.state import Frame, State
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
from regnal.systems.story.settings import OWN_DICE
from regnal.text.rows import Row, quiet, row

REROLL = "reroll-card"
_BY_SUIT = sorted(DECK, key=lambda card: card[-1])


def deal(play: Play) -> str | None:
    showdown, roster = play.state[Showdowns].current, play.state.roster
    draws, so_far = showdown.draws, cards_so_far(play.state)
    if draws and not draws[-1].told and not showdown.ended_by_ace:
        last = draws[-1]
        question = Question(
            f"What does {roster[last.who]} do?",
            f"Tell the deed. {SKIPS}",
            aside=f"{shown(last.card).text}: {band(last.card)}",
            kind="story",
            actor=last.who,
            choices=[*SKIP, Choice("/reroll", label="Draw again")],
            so_far=so_far,
        )
        play.record(CardNarrated(play.listen(question)))
    elif len(draws) < len(showdown.order) and not showdown.ended_by_ace:
        round, who = showdown.order[len(draws)]
        play.record(CardDrawn(round, who, _card(play, who, draws, rerolls=0)))
        show_chances(play)
    else:
        best = showdown.leader
        question = Question(
            f"{roster[best.who]} has the final word. How does it all end?",
            SKIPS,
            kind="story",
            actor=best.who,
            choices=SKIP,
            so_far=so_far,
        )
        play.record(ShowdownWon(best.who, best.card, play.listen(question)))
        return None
    return DEALING


def _card(play: Play, who: int, earlier: Sequence[Draw], rerolls: int) -> str:
    dealt = {each.card for each in earlier}
    typed = ""
    if OWN_DICE in play.state.settings:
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
        play.rows.append(_chances(play.state))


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

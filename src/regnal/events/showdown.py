"""Events of a showdown."""

from regnal.chance.cards import ACE_OF_SPADES, band, is_red, pictured
from regnal.events.base import Event
from regnal.events.changes import Changing
from regnal.state.model import Draw, Hand, Participant, Prize, Showdown, State
from regnal.state.news import News, news
from regnal.text.passage import Block, Heading, mechanics, story
from regnal.text.rows import Parts, Span, quiet, strong
from regnal.text.words import sentence


def shown(card: str) -> Span:
    return Span(pictured(card), "red" if is_red(card) else "black")


def _fall(card: str) -> Parts:
    ending = "the showdown ends at once" if card == ACE_OF_SPADES else band(card)
    return shown(card), f": {ending}."


class ShowdownCalled(Event, frozen=True, tag="showdown-called"):
    stakes: str
    cast: tuple[Participant, ...]
    prizes: tuple[Prize, ...] = ()
    said: tuple[str, ...] = ()  # what each prize is, in words

    def passage(self, state: State) -> list[Block]:
        cast = []
        for member in self.cast:
            bought = member.hand.bennies < state.showdowns.hand(member.who).bennies
            token = f"{member.colour}, for a bennie" if bought else member.colour
            cast.append(f"{state.roster[member.who]} ({token})")
        line = mechanics(f"Cast: {', '.join(cast)}.", items=[(each,) for each in self.said])
        return [Heading(3, f"Showdown: {self.stakes}"), line]

    def apply(self, state: State) -> None:
        showdowns = state.showdowns
        refunds = {member.who: showdowns.hand(member.who) for member in self.cast}
        showdowns.under_way = Showdown(self.stakes, list(self.cast), refunds, [], list(self.prizes))
        showdowns.hands |= {member.who: member.hand for member in self.cast}
        showdowns.called += 1
        state.section = "showdown"


class CardDrawn(Event, frozen=True, tag="card-drawn"):
    round: int
    who: int
    card: str

    def passage(self, state: State) -> list[Block]:
        who = strong(state.roster[self.who])
        return [mechanics(f"Round {self.round}: ", who, " draws ", *_fall(self.card))]

    def apply(self, state: State) -> None:
        state.showdowns.current.draws.append(Draw(self.who, self.card))

    def decided_by(self, state: State) -> str:
        return f"card {state.showdowns.called}.{len(state.showdowns.current.draws) + 1}"


class CardRedrawn(Event, frozen=True, tag="card-redrawn"):
    card: str

    def passage(self, state: State) -> list[Block]:
        draw = state.showdowns.current.draws[-1]
        who, old = strong(state.roster[draw.who]), shown(draw.card)
        return [mechanics("Reroll: ", who, " puts back ", old, " and draws ", *_fall(self.card))]

    def apply(self, state: State) -> None:
        draw = state.showdowns.current.draws[-1]
        draw.card = self.card
        draw.rerolls += 1

    def decided_by(self, state: State) -> str:
        return f"card {state.showdowns.called}.{len(state.showdowns.current.draws)}"


class CardNarrated(Event, frozen=True, tag="deed-told"):
    text: str
    plain: bool = False  # Regnal's sentence for a rival's person

    def passage(self, state: State) -> list[Block]:
        return story(self.text, plain=self.plain)

    def apply(self, state: State) -> None:
        state.showdowns.current.draws[-1].told = True


class DroppedOut(Event, frozen=True, tag="dropped-out"):
    who: int

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(state.roster[self.who]), " is out of the showdown.")]

    def apply(self, state: State) -> None:
        showdown = state.showdowns.current
        showdown.out.append(self.who)
        for draw in showdown.draws:
            draw.told |= draw.who == self.who


class ShowdownWon(Changing, frozen=True, tag="showdown-won"):
    winner: int
    card: str
    final_word: str
    said: tuple[str, ...] = ()  # its changes, in words
    plain: bool = False

    def passage(self, state: State) -> list[Block]:
        winner = strong(state.roster[self.winner])
        verdict = mechanics(winner, " has the final word, with ", shown(self.card), ".")
        return [verdict, *story(self.final_word, plain=self.plain)]

    def apply(self, state: State) -> None:
        prizes = state.showdowns.current.prizes
        if state.saga and any(prize.prevails is not None for prize in prizes):
            state.saga.champion = state.owner(self.winner)
        state.showdowns.under_way = None
        state.drop_stakes(None)

    def concerns(self, state: State) -> tuple[int, ...]:
        return tuple(member.who for member in state.showdowns.current.cast)

    def summary(self, state: State) -> Parts:
        stakes, winner = state.showdowns.current.stakes, state.roster[self.winner]
        return f"Showdown: {sentence(stakes)} ", quiet(f"{winner} had the final word.")

    def news(self, state: State) -> News:
        stakes = state.showdowns.current.stakes.rstrip(".")
        text = f"{state.roster[self.winner]} had the final word in a showdown: “{stakes}”"
        winner_first = dict.fromkeys((self.winner, *self.concerns(state)))
        return news("showdown", 52 if self.changes else 68, text, *winner_first)


class ShowdownAbandoned(Event, frozen=True, tag="showdown-abandoned"):
    def passage(self, state: State) -> list[Block]:
        return [mechanics("The showdown is abandoned, and its tokens are returned.")]

    def apply(self, state: State) -> None:
        showdowns = state.showdowns
        for member in showdowns.current.cast:
            before = showdowns.current.refunds[member.who]
            awarded_since = showdowns.hand(member.who).bennies - member.hand.bennies
            showdowns.hands[member.who] = Hand(before.tokens, before.bennies + awarded_since)
        showdowns.under_way = None
        state.drop_stakes(None)

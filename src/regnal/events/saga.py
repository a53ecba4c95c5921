"""Events of a saga: its decisions, offers and end."""

from regnal.events.base import Event
from regnal.events.changes import Changing
from regnal.state.model import Decision, PlannedShowdown, Saga, Sequel, State
from regnal.state.news import News, news
from regnal.text.passage import Block, Heading, mechanics, story
from regnal.text.rows import Parts, strong
from regnal.text.words import counted, listed, mid_sentence


class SagaBegan(Event, frozen=True, tag="saga-began"):
    turns: int | None

    def passage(self, state: State) -> list[Block]:
        length = f"of {counted(self.turns, 'turn')}" if self.turns else "with no set end"
        if state.saga:  # or all that follows would stand under the last epilogue
            return [Heading(2, "A new age"), mechanics(strong("A new age begins"), f", {length}.")]
        return [mechanics(strong("A saga begins"), f", {length}.")]

    def apply(self, state: State) -> None:
        state.saga = Saga(state.turn + 1, self.turns)
        story_so_far = state.decisions
        story_so_far.met, story_so_far.sequels, story_so_far.ending = {}, [], ""
        story_so_far.showdowns_before = state.showdowns.called
        state.goals.reached, state.goals.since = {}, dict.fromkeys(state.goals.since, state.turn)
        state.news = [each for each in state.news if each.turn == state.turn]


class DecisionPut(Event, frozen=True, tag="decision-put"):
    """Its words go on the page with the choice, so that they stay in order if two are waiting."""

    decision: Decision
    by_rival: bool = False  # and so it is chosen at once, and told in a sentence

    def apply(self, state: State) -> None:
        own, decision = state.decisions, self.decision
        own.waiting.insert(0 if self.by_rival else len(own.waiting), decision)
        own.decisions_ever = decision.number + 1
        own.met.setdefault(decision.faction, {})[decision.situation] = state.turn
        own.sequels = [each for each in own.sequels if each.decision != decision.follows]


class DecisionDropped(Event, frozen=True, tag="decision-dropped"):
    """One that was waiting, when a ruling took away somebody in it."""

    number: int

    def apply(self, state: State) -> None:
        own = state.decisions
        own.waiting = [each for each in own.waiting if each.number != self.number]


class DecisionMade(Changing, frozen=True, tag="decision-made"):
    chosen: int  # from 1
    by_rival: bool = False

    def passage(self, state: State) -> list[Block]:
        decision = state.decisions.waiting[0]
        option = decision.options[self.chosen - 1]
        if self.by_rival:  # an offer tells itself
            return [] if decision.terms else story(option.told, plain=True)
        choice = mechanics(strong(state.roster[decision.faction]), f" chose: {option.label}")
        text = story(f"{decision.text} {decision.because}".strip(), plain=True, on_screen=False)
        return [Heading(3, decision.title, on_screen=False), *text, choice]

    def apply(self, state: State) -> None:
        own = state.decisions
        decision = own.waiting[0]
        option = decision.options[self.chosen - 1]
        if option.sequels:
            cause = decision.number, state.turn, option.told
            own.sequels.append(Sequel(option.sequels, decision.faction, decision.cast, *cause))
        if self.by_rival:
            own.waiting.pop(0)
        else:
            own.chosen, state.section = option, "decision"

    def decided_by(self, state: State) -> str:
        return f"decision {state.decisions.waiting[0].number}"

    def news(self, state: State) -> News | None:
        decision = state.decisions.waiting[0]
        if self.by_rival and decision.terms:
            return None
        weight = (32 if self.by_rival else 50) + (8 if decision.follows is not None else 0)
        text = decision.options[self.chosen - 1].told.rstrip(".")
        return news("decision", weight, text, *dict.fromkeys((decision.faction, *decision.named)))

    def summary(self, state: State) -> Parts:
        return (state.decisions.waiting[0].options[self.chosen - 1].told,)


class DecisionTold(Event, frozen=True, tag="decision-told"):
    text: str
    plain: bool = False  # Regnal's sentence, left by Enter

    def passage(self, state: State) -> list[Block]:
        return story(self.text, plain=self.plain)

    def apply(self, state: State) -> None:
        own = state.decisions
        if not self.plain:
            state.just_told(f"decision {own.waiting[0].number}")
        own.summons = own.chosen.summons if own.chosen else None
        own.waiting, own.chosen = own.waiting[1:], None


def _in_words(term: str, giver: str, receiver: str) -> str:
    """Returns a term as it was typed, such as `pay 4`, in words that a stranger would follow."""
    kind, _, rest = term.partition(" ")
    name = mid_sentence(rest.removeprefix("on ") if kind == "war" else rest)
    return {
        "alliance": "an alliance",
        "truce": "a truce",
        "give": f"{name} for {receiver}",
        "get": f"{name} for {giver}",
        "pay": f"tribute from {giver}",
        "demand": f"tribute from {receiver}",
        "release": f"the release of {name}",
        "war": f"war on {name}",
        "silence": "silence about a secret",
    }.get(kind, term)


class OfferMade(Changing, frozen=True, tag="offer-made"):
    number: int
    giver: int
    receiver: int
    terms: tuple[str, ...]
    accepted: bool
    reason: str = ""
    price: tuple[str, ...] = ()  # the terms that would be accepted

    def passage(self, state: State) -> list[Block]:
        giver, receiver = strong(state.roster[self.giver]), strong(state.roster[self.receiver])
        answer = ("Accepted. " if self.accepted else "Refused. ") + self.reason
        items: list[Parts] = [(answer.strip(),)]
        items += [(f"Its price: {', '.join(self.price)}.",)] if self.price else []
        line = "An offer from ", giver, " to ", receiver, f": {', '.join(self.terms)}."
        return [mechanics(*line, items=items)]

    def apply(self, state: State) -> None:
        own = state.decisions
        own.offers_ever = self.number + 1
        own.heard.setdefault(self.giver, {})[self.receiver] = state.turn
        own.prices.setdefault(self.giver, {})[self.receiver] = self.price

    def decided_by(self, state: State) -> str:
        return f"offer {self.number}"

    def news(self, state: State) -> News:
        giver, receiver = mid_sentence(state.roster[self.giver]), state.roster[self.receiver]
        what = "came to terms with" if self.accepted else "refused an offer from"
        terms = listed(_in_words(each, giver, mid_sentence(receiver)) for each in self.terms)
        text = f"{receiver} {what} {giver}: {terms}"
        touches_player = not (state.is_rival(self.giver) and state.is_rival(self.receiver))
        weight = 48 if self.accepted else 24 if touches_player else 8
        return news("pact" if self.accepted else "refusal", weight, text, self.receiver, self.giver)


class FinaleCalled(Event, frozen=True, tag="finale-called"):
    summons: PlannedShowdown | None

    def passage(self, state: State) -> list[Block]:
        return [Heading(2, "The finale")] if self.summons else []

    def apply(self, state: State) -> None:
        state.decisions.ending, state.decisions.summons = "finale", self.summons


class ShowdownStarted(Event, frozen=True, tag="summons-answered"):
    def apply(self, state: State) -> None:
        state.decisions.summons = None


class SagaEnded(Event, frozen=True, tag="saga-ended"):
    winner: int | None
    paragraphs: tuple[str, ...]
    asks_last_word: bool = False

    def passage(self, state: State) -> list[Block]:
        paragraphs = (block for each in self.paragraphs for block in story(each, plain=True))
        return [Heading(2, "Epilogue"), *paragraphs]

    def apply(self, state: State) -> None:
        if saga := state.saga:
            saga.ended, saga.winner, saga.epilogue = True, self.winner, self.paragraphs
        state.decisions.ending = "last word" if self.asks_last_word else ""
        state.decisions.summons, state.goals.offered = None, {}

    def news(self, state: State) -> News:
        who = f", and {mid_sentence(state.roster[self.winner])} prevailed" if self.winner else ""
        return news("ending", 100, f"The saga ended{who}", self.winner)


class LastWordTold(Event, frozen=True, tag="last-word-told"):
    text: str

    def passage(self, state: State) -> list[Block]:
        return story(self.text)

    def apply(self, state: State) -> None:
        state.decisions.ending = ""

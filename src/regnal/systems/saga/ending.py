"""The finale, and then the epilogue."""

from collections.abc import Iterator

from regnal.engine.asking import SKIP, SKIPS
from regnal.engine.play import Play
from regnal.engine.question import Question
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.changes.effect import Effect
from regnal.systems.factions.model import Realm, is_rival, own_factions
from regnal.systems.goals.model import Goals
from regnal.systems.saga.deciding import stage
from regnal.systems.saga.epilogue import epilogue, standings
from regnal.systems.saga.events import FinaleCalled, LastWordTold, SagaEnded, SummonsAnswered
from regnal.systems.saga.model import Decisions, Summons
from regnal.systems.saga.words import saga_words
from regnal.systems.showdown.dealing import plays_itself
from regnal.systems.showdown.model import Prize
from regnal.systems.world.model import LEADER, World

FINALISTS = 3


def call_finale(play: Play) -> None:
    """The leading factions take part, and the player's too, each for what it still wants."""
    state, world = play.state, play.state[World]
    ranked, prizes = standings(state), []
    for faction in dict.fromkeys([*ranked[:FINALISTS], *own_factions(state)[:1]]):
        people = sorted(
            world.with_members(faction)[1:], key=lambda id: world.characters[id].office != LEADER
        )
        prizes += [Prize(id, tuple(_unsettled(state, faction, ranked))) for id in people[:1]]
    summons = (
        Summons(saga_words(play.shelf).phrases["finale"], tuple(prizes)) if prizes[1:] else None
    )
    play.record(FinaleCalled(summons))
    if summons and all(plays_itself(state, prize.who) for prize in prizes):
        stage(play, summons)
        play.record(SummonsAnswered())


def _unsettled(state: State, faction: int, ranked: list[int]) -> Iterator[Effect]:
    """Yields what would settle its goal; or, if no showdown can, a blow at its chief rival."""
    goal, board = state[Goals].current.get(faction), state[Board]
    kind, target = (goal.kind, goal.target or 0) if goal else (None, 0)
    if kind is None and state[Realm].factions[faction].goal:  # the cards judge what Regnal cannot
        yield Effect("achieve", (faction,))
        return
    foe = (goal.other or target) if goal and kind in ("humble", "avenge") else 0
    if kind == "ally" and is_rival(state, faction) and not is_rival(state, target):
        kind = None  # that takes the player's yes
    if kind == "hold" or (goal and kind == "deny" and board.places[target].holder == goal.other):
        yield Effect("take", (faction, target))
    elif kind in ("ally", "free", "build"):
        verb, args = {"ally": ("ally", (faction, target)), "free": ("free", (target,))}.get(
            kind or "", ("finish", (target,))
        )
        yield Effect(verb, args)
    elif kind != "deny":
        foe = foe or min(
            (id for id in ranked if id != faction), key=lambda id: board.are_bound(faction, id)
        )
        held = sorted(
            board.held_by(foe),
            key=lambda id: all(
                board.places[it].holder != faction for it in board.places[id].neighbours
            ),
        )
        yield Effect("take", (faction, held[0])) if held else Effect("weakness", (foe,))
    if kind:
        yield Effect("achieve", (faction,))


def end_saga(play: Play) -> None:
    winner = next(iter(standings(play.state)), None)
    paragraphs = tuple(epilogue(play.state, saga_words(play.shelf).epilogue, play.as_published))
    play.record(SagaEnded(winner, paragraphs, asks_last_word=not play.unattended))


def close(play: Play) -> None:
    """The step for whatever of the ending is due."""
    if play.state[Decisions].ending == "finale":
        end_saga(play)
        return
    question = Question(
        "You have the last word. How is it all remembered?", SKIPS, kind="story", choices=SKIP
    )
    play.record(LastWordTold(play.listen(question)))
    play.advise("/export html; chapter; all makes the book. Play on, or /saga begins the next age.")

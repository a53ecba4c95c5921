"""In a saga, stakes that are a move, or to capture, free or kill someone, change the world."""

from collections.abc import Iterator, Sequence

from regnal.engine.play import Play
from regnal.systems.changes.effect import Effect
from regnal.systems.changes.saying import promised
from regnal.systems.moves.model import Position
from regnal.systems.moves.outcomes import effects_of
from regnal.systems.moves.reading import read_move
from regnal.systems.moves.wording import after_verbs, wording
from regnal.systems.people.naming import people_named
from regnal.systems.saga.words import saga_words
from regnal.systems.showdown.model import Prize
from regnal.systems.world.model import CHARACTER, World
from regnal.text.private import public


def prizes_of(play: Play, stakes: str, cast: Sequence[int]) -> list[Prize]:
    """Returns each participant's, or none if the stakes would change nothing for anyone."""
    prizes = [Prize(who, tuple(_effects(play, public(stakes).rstrip("?"), who))) for who in cast]
    return prizes if any(prize.effects for prize in prizes) else []


def _effects(play: Play, stakes: str, who: int) -> Iterator[Effect]:
    state, world, words = play.state, play.state[World], wording(play.shelf)
    faction, position = world.character(who).faction, Position(state)
    if faction and (move := read_move(stakes, faction, position, words)[0]):
        yield from effects_of(position, faction, move, words)
        if move.hostile and (other := position.opponent(move)):
            yield Effect("offend", (faction, other))
        return
    for verb, rest in after_verbs(stakes, saga_words(play.shelf).verbs):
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
        changes = promised(play.state, wording(play.shelf), prize.effects, you)
        yield f"If {play.state.roster[prize.who]} wins: {changes or 'Nothing changes.'}"

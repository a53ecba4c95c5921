"""What two sides really want and hold, for /talk."""

from collections.abc import Iterator
from random import Random

from regnal.engine.play import Play
from regnal.systems.factions.model import Realm
from regnal.systems.goals.model import Goals
from regnal.systems.moves.model import Position
from regnal.systems.moves.wording import wording
from regnal.systems.people.model import People
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.saga.words import saga_words
from regnal.text.words import clause


def subjects(play: Play, speaker: int, listener: int, luck: Random) -> dict[str, str]:
    """Returns a topic, an offer and a demand that are true of the two, where there is one."""
    state, phrases = play.state, saga_words(play.shelf).talk
    found: dict[str, list[str]] = {}
    for key, id in _matters(play, speaker, listener):
        found.setdefault(key.partition("_")[0], []).append(
            clause(phrases[key], it=state.roster[id])
        )
    for tie in state[People].ties_of(speaker):
        if listener in (tie.a, tie.b):
            names = {"a": state.roster[tie.a], "b": state.roster[tie.b], "text": tie.text}
            found.setdefault("topic", []).append(clause(phrases["topic_tie"], **names))
    return {part: luck.choice(own) for part, own in found.items()}


def _matters(play: Play, speaker: int, listener: int) -> Iterator[tuple[str, int]]:
    state = play.state
    us, them = (Position(state).owner(id) for id in (speaker, listener))
    if not us or not them or not {us, them} <= state[Realm].factions.keys():
        return
    seen, theirs = Outlook(state, us, wording(play.shelf)), state[Goals].current.get(them)
    if us == them:
        yield from (("topic_war", war) for war in seen.enemies.values())
        yield from (("topic_captive", id) for id in seen.captors.values())
        yield from (("topic_goal", id) for id in filter(None, [seen.goal.target]))
        return
    if them in seen.enemies:
        yield from (("topic_war", seen.enemies[them]), ("offer_peace", seen.enemies[them]))
    for third in (id for id in seen.enemies_of[them] if id != us):
        yield ("topic_enemy", third) if third in seen.enemies else ("offer_help", third)
    yield from (
        ("demand_help", id) for id in seen.enemies if id != them and id not in seen.enemies_of[them]
    )
    for id, place in seen.places.items():
        if place.holder == them and (id in seen.goals or place.former == us):
            yield from (("topic_place", id), ("demand_place", id))
        elif place.holder == us and ((theirs and theirs.target == id) or place.former == them):
            yield from (("topic_place", id), ("offer_place", id))
    for id, who in seen.world.characters.items():
        if who.fate == "captive" and {who.faction, who.by} == {us, them}:
            yield from (
                ("topic_captive", id),
                ("offer_captive" if who.by == us else "demand_captive", id),
            )
    yield from (("offer_silence", them) for _ in seen.secrets_held(us, them)[:1])
    yield from (("topic_betrayal", a) for a, b in seen.board.betrayals if {a, b} == {us, them})

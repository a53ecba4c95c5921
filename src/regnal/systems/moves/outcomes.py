"""What is at stake in a move, and the changes that it makes."""

from random import Random

from regnal.systems.changes.effect import Effect, bound
from regnal.systems.changes.making import Maker
from regnal.systems.changes.model import Change
from regnal.systems.changes.saying import promises
from regnal.systems.factions.model import Action, is_rival
from regnal.systems.moves.model import TAKE, Move, Position
from regnal.systems.moves.wording import Words
from regnal.systems.world.model import LEADER, Fate
from regnal.text.words import filled, listed, mid_sentence

# In a saga, the chances that whoever led a blow is caught up in a natural 1, that a place takes
# someone with it when it falls, and that a rival's person dies of either.
_MISHAP, _CAUGHT, _DEATH = 0.75, 0.22, 0.3


def effects_of(position: Position, faction: int, move: Move, words: Words) -> list[Effect]:
    """Returns those of a success. A move whose rule has been deleted has none."""
    cast = {"us": move.ally or faction, "target": move.target, "them": position.opponent(move) or 0}
    rule = words.moves.get(move.kind)
    return [bound(line, cast) for line in rule.effects] if rule and rule.target == move.on else []


def stake(position: Position, faction: int, move: Move, cost: int, words: Words) -> str:
    effects = effects_of(position, faction, move, words)
    result = listed(promises(position.state, words, effects, steps=cost))
    said = filled(words.phrases["stake"], result=result) if result else words.phrases["no_stake"]
    place = position.places.get(move.target) if position.in_saga and move.hostile else None
    is_fresh = place and place.holder and place.changed == position.state.turn
    warnings = (
        words.phrases["just_taken"] if is_fresh else "",
        betrayal(position, faction, move, words),
    )
    return " ".join(filter(None, (said, *warnings)))


def betrayal(position: Position, faction: int, move: Move, words: Words) -> str:
    """Returns a warning if the move would be one."""
    other = position.opponent(move)
    if move.hostile and other and position.board.are_bound(faction, other):
        return filled(words.phrases["betrays"], other=position.roster[other])
    return ""


def gone(position: Position, action: Action, move: Move, words: Words) -> str:
    """Returns why a move that was paid for can change nothing now, if it cannot."""
    faction, other = action.faction, position.opponent(move)
    is_project = move.on == "project"
    targets = position.world.projects if is_project else position.targets(faction, move.on)
    if move.on == "weakness":
        return "" if move.target in targets else words.phrases["weakness_gone"]
    if move.target in targets:
        is_friend = other and (other == move.ally or position.board.are_bound(faction, other))
        why = "passed_to_friend" if is_friend and other != action.opponent else ""
        if is_friend and move.hostile and position.in_saga and not action.betrays:
            why = why or "called_off"  # they have made a pact since the tokens were spent
    else:
        why = "held_by_now" if move.target in position.places else "out_of_play"
    holder = position.owner(move.target) if why == "held_by_now" else None
    now = mid_sentence(position.roster[holder]) if holder else "nobody"
    return why and filled(words.phrases[why], target=position.name(move), other=now)


def changes(
    position: Position,
    action: Action,
    move: Move,
    die: int,
    success: bool,
    words: Words,
    luck: Random,
) -> tuple[Change, ...]:
    faction, other = action.faction, position.opponent(move)
    maker = Maker(position.state, words, luck, steps=action.cost)
    maker.names = {"faction": position.roster[faction], "other": position.roster[other or faction]}
    effects = effects_of(position, faction, move, words) if success else []
    maker.make(
        [*effects, Effect("offend", (faction, other))] if move.hostile and other else effects
    )
    if position.in_saga and move.hostile and other:
        place = move.target if move.target in position.places else None
        if die == 1 and action.led_by and luck.random() < _MISHAP:
            _mishap(maker, action.led_by, other, place, ("wounded", "captive"))
        elif success and move.effect == TAKE:
            _fall_of(maker, move.target, faction, other)
    return tuple(maker.made)


def _fall_of(maker: Maker, place: int, taker: int, loser: int) -> None:
    """Frees the taker's people held since an earlier turn, and may catch one of the loser's."""
    world = maker.world
    for id in world.members(taker):
        who = world.characters[id]
        if (who.fate, who.by) == ("captive", loser) and who.since < maker.state.turn:
            maker.befall(id, "free", at=place)
    is_seat = maker.board.seats.get(loser) == place
    there = [
        id
        for id in world.with_members(loser)[1:]
        if is_seat or world.characters[id].office != LEADER
    ]
    if there and maker.luck.random() < _CAUGHT * (2 if is_seat else 1):
        _mishap(maker, maker.luck.choice(there), taker, place, ("captive",))


def _mishap(
    maker: Maker, person: int, enemy: int, place: int | None, fates: tuple[Fate, ...]
) -> None:
    who, state = maker.world.character(person), maker.state
    if not who.faction or not who.is_present:
        return
    # The player may roll again what touches them, and a succession could not be taken back.
    may_die = is_rival(state, who.faction) and (who.office != LEADER or is_rival(state, enemy))
    if may_die and maker.luck.random() < _DEATH:
        maker.befall(person, "dead", enemy, place)
    else:
        maker.befall(
            person, "captive" if who.fate == "wounded" else maker.luck.choice(fates), enemy, place
        )

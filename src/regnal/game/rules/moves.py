"""Moves: which are legal, how a typed aim is read as one, and what one changes."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import takewhile
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.events import Change
from regnal.game.rules.content import MoveRule, after_verbs, bound, wording
from regnal.game.rules.effects import ChangeList, promises, touches_protected
from regnal.game.rules.people import things_named
from regnal.state.model import LEADER, ON_PEOPLE, TAKE, Action, Character, Effect, Fact, Fate, Move
from regnal.state.roster import CHARACTER, FACTION, PLACE, PROJECT
from regnal.text.matching import closest, name_key
from regnal.text.private import public
from regnal.text.words import filled, listed, mid_sentence, quoted

_ENDS_A_NAME = re.compile(r"$|[^\w'-]|'\W|-\W")  # so `Greyford's grain` names no place
_NEEDS = {
    "place": "a place that it does not hold",
    "own place": "a place of its own",
    "enemy": "another faction, or a place of one",
    "faction": "another faction",
    "project": "a project of its own",
    "captive": "someone whom another faction holds captive",
    "person": "someone who is at large, and not one of its own",
    "hero": "a hero who is at large",
}
_ONTO_THE_MAP = "/place gives it a holder or a border."
# The chances that whoever led a blow is caught up in a natural 1, that a place takes
# someone with it when it falls, and that a rival's person dies of either.
_MISHAP, _CAUGHT, _DEATH = 0.75, 0.22, 0.3


class SceneResult(Struct):
    """A hero's /try or showdown, in the words in which it is offered as an argument."""

    text: str
    turn: int
    bears_on: list[int]


class Position:
    """The state, indexed for weighing many moves. It is stale once the state changes."""

    sees_hidden = False  # a faction's hidden projects are for its rival alone to work on

    def __init__(self, play: Play) -> None:
        self.state = state = play.state
        self.roster, self.words = state.roster, wording(play.content)
        self.world, self.board, self.places = state.world, state.board, state.board.in_play
        self.owner, self.opponent = state.owner, state.opponent

    @cached_property
    def factions(self) -> list[int]:
        return self.roster.current(FACTION)

    @cached_property
    def land(self) -> dict[int | None, list[int]]:
        """By holder."""
        land = defaultdict(list)
        for id, place in self.places.items():
            land[place.holder].append(id)
        return land

    @cached_property
    def facts(self) -> dict[int | None, list[Fact]]:
        """The facts by whom they are about, without assets or those of people who are gone."""
        facts: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.world.facts.values():
            person = self.world.characters.get(fact.about)
            if fact.role != "asset" and (person is None or person.is_present):
                facts[fact.about].append(fact)
        return facts

    @cached_property
    def assets(self) -> dict[int | None, list[Fact]]:
        """By holder."""
        assets: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.world.facts.values():
            if fact.role == "asset" and fact.about in self.places:
                assets[self.places[fact.about].holder].append(fact)
        return assets

    @cached_property
    def at_large(self) -> dict[int, Character]:
        people = ((id, self.world.character(id)) for id in self.roster.current(CHARACTER))
        return {id: who for id, who in people if who.is_present}

    @cached_property
    def deeds(self) -> list[Fact | SceneResult]:
        """What the heroes have done since the last turn: facts, showdowns, then each /try."""
        state, sheets, since = self.state, self.state.sheets, self.state.turn - 1
        if not sheets.hero:
            return []
        done: list[Fact | SceneResult] = [
            SceneResult(f"{self.roster[it.who]}, {it.what} ({it.result})", it.turn, it.bears_on)
            for it in sheets.tries
            if it.who
        ]
        for each in (it for it in state.news if it.news.kind == "showdown" and it.turn >= since):
            if any(self.roster.final(id) in sheets.heroes for id in each.news.concerns):
                done.append(
                    SceneResult(each.news.text, each.turn, things_named(state, each.news.text))
                )
        done += self.world.facts.values()
        return [it for it in reversed(done) if it.bears_on and it.turn >= since]

    def holders_around(self, place: int) -> list[int | None]:
        return [self.places[other].holder for other in self.places[place].neighbours]

    def weaknesses(self, faction: int) -> list[Fact]:
        own = (fact for id in (faction, *self.land[faction]) for fact in self.facts[id])
        return [fact for fact in own if fact.sign == "-"]

    def targets(self, faction: int, on: str) -> list[int]:
        """Returns all that a move with this kind of target may be made on."""
        match on:
            case "place":
                return [id for id, place in self.places.items() if place.holder != faction]
            case "own place":
                return self.land[faction]
            case "enemy":
                others = self.targets(faction, "faction")
                return [*others, *(place for other in others for place in self.land[other])]
            case "weakness":
                return [fact.id for fact in self.weaknesses(faction)]
            case "project":
                return [
                    id
                    for id, project in self.world.projects.items()
                    if (project.faction == faction and (self.sees_hidden or not project.hidden))
                    or (not project.hidden and self.board.are_allies(faction, project.faction))
                ]
            case "captive":
                people = self.world.characters.items()
                return [id for id, who in people if who.fate == "captive" and who.by != faction]
            case "person":
                sides = {None, *self.factions} - {faction}
                return [id for id, who in self.at_large.items() if who.faction in sides]
            case "hero":
                return [id for id in self.state.sheets.heroes if id in self.at_large]
        return [id for id in self.factions if id != faction]

    def has_weakness(self, id: int) -> bool:
        return any(fact.sign == "-" for fact in self.facts[id])

    def lacks_foothold(self, faction: int, move: Move) -> bool:
        """Whether it has lost its land, and would take a held place that has no weakness."""
        if move.effect != TAKE or self.land[faction] or faction not in self.board.seats:
            return False
        return bool(self.opponent(move)) and not self.has_weakness(move.target)


def legal_moves(position: Position, faction: int, kind: str, rule: MoveRule) -> list[Move]:
    moves = rule.moves(kind, position.targets(faction, rule.target))
    return [move for move in moves if not position.lacks_foothold(faction, move)]


def read_move(aim: str, faction: int, position: Position) -> tuple[Move | None, str]:
    """Returns the move; or, if the aim only looks like one, a remark on why it is not."""
    aim, remark, words = public(aim), "", position.words
    for kind, rest in after_verbs(aim, {kind: rule.verbs for kind, rule in words.moves.items()}):
        rule, rest = words.moves[kind], _bare(rest)
        targets = dict.fromkeys(position.targets(faction, rule.target))
        if rule.target == "weakness":
            facts = [position.world.facts[id] for id in targets]
            named = [(fact.text, fact.id) for fact in facts]
            # `Rebuild Greyford` means its oldest weakness.
            places = {f.about: f.id for f in reversed(facts) if f.about in position.places}
            named += [(name, places[id]) for name, id in position.roster.named(places)]
            if target := _named(rest, aim, named, targets):
                return rule.moves(kind, [target])[0], ""
            continue
        # Among everything, so that `Greyford Castle` is never taken for `Greyford`.
        kinds = (CHARACTER,) if rule.target in ON_PEOPLE else (FACTION, PLACE, PROJECT)
        things = position.roster.named(position.roster.current(*kinds))
        things.sort(key=lambda pair: pair[1] not in targets)
        target = _named(rest, aim, things, targets)
        if target and target in targets:
            return _in_full(rule.moves(kind, [target])[0], aim, faction, position)
        if target and position.roster.kind_of(target) == PLACE and target not in position.places:
            remark = remark or f"{position.roster[target]} is not on the map; {_ONTO_THE_MAP}"
        elif target and rule.target == "hero":
            continue  # hunting or hiring anyone else is an ordinary free aim
        elif target:
            remark = remark or f"To {kind} needs {_NEEDS[rule.target]}."
        elif rule.target not in ON_PEOPLE and not re.match(r"[^']*'s\b", rest):
            names = {_bare(name): name for name, id in things if id in targets}
            beginnings = (" ".join(rest.split()[:count]) for count in (1, 2, 3))
            close = next(filter(None, (closest(each, names, 0.8) for each in beginnings)), None)
            remark = f"Did you mean {quoted(names[close])}?" if close else remark
    return None, remark


def _in_full(move: Move, aim: str, faction: int, position: Position) -> tuple[Move | None, str]:
    """Returns the move with the ally that it is `for`, or else why it cannot be made."""
    if position.lacks_foothold(faction, move):
        return None, "With no land it needs a foothold: weaken the place first, or find one unheld."
    others = [id for id in position.factions if id not in (faction, position.opponent(move))]
    after = re.search(r"\bfor (.+)", aim) if move.effect == TAKE else None
    ally = after and _named(_bare(after[1]), after[1], position.roster.named(others), others)
    if ally and not position.board.are_allies(faction, ally):
        return None, f"Only an ally can be acted for, and {position.roster[ally]} is none."
    return replace(move, ally=ally or None), ""


@lru_cache(maxsize=8192)
def _bare(name: str) -> str:
    return re.sub(r"^(the|an?|its|our) ", "", name_key(re.sub('["“”]', "", public(name))))


def _named(rest: str, aim: str, named: list[tuple[str, int]], legal: Collection[int]) -> int | None:
    """Returns the id of the longest whole name that `rest` begins with, or of a unique part."""
    keys = [(_bare(name).rstrip("."), id) for name, id in named]
    begun = ((key, id) for key, id in keys if rest.startswith(key))
    whole = [(key, id) for key, id in begun if _ENDS_A_NAME.match(rest, len(key))]
    if whole:
        return max(whole, key=lambda pair: len(pair[0]))[1]
    # In `Raid Varn by night` the capital marks a name; in `Take the salt to market` nothing does.
    words = aim.split()[-len(rest.split()) :]
    capitals = " ".join(takewhile(lambda word: word[0].isupper(), words))
    part = name_key(capitals or rest).rstrip(".,;:!")
    found = {id for key, id in keys if part and id in legal and f" {part} " in f" {key} "}
    return found.pop() if len(found) == 1 else None


def effects_of(position: Position, faction: int, move: Move) -> list[Effect]:
    """Returns the effects of a success."""
    cast = {"us": move.ally or faction, "target": move.target, "them": position.opponent(move) or 0}
    return [bound(line, cast) for line in position.words.moves[move.kind].effects]


def stake(play: Play, faction: int, move: Move, cost: int) -> str:
    """Returns what a success would change, with any warning."""
    position, words = Position(play), wording(play.content)
    effects = effects_of(position, faction, move)
    result = listed(promises(position.state, words, effects, steps=cost))
    said = filled(words.phrases["stake"], result=result) if result else words.phrases["no_stake"]
    place = position.places.get(move.target) if move.hostile else None
    is_fresh = place and place.holder and place.changed == position.state.turn
    fresh = words.phrases["just_taken"] if is_fresh else ""
    return " ".join(filter(None, (said, fresh, betrayal(play, faction, move))))


def betrayal(play: Play, faction: int, move: Move) -> str:
    """Returns a warning if the move would be a betrayal."""
    other = play.state.opponent(move)
    if move.hostile and other and play.state.board.are_bound(faction, other):
        return filled(wording(play.content).phrases["betrays"], other=play.state.roster[other])
    return ""


def gone(position: Position, action: Action, move: Move) -> str:
    """Returns why a move that was paid for can change nothing now, if it cannot."""
    faction, other, words = action.faction, position.opponent(move), position.words
    rule = words.moves.get(move.kind)
    if rule is None or rule.target != move.on:
        return words.phrases["rule_gone"]
    state = position.state
    if state.is_rival(faction) and touches_protected(state, effects_of(position, faction, move)):
        return words.phrases["protected"]
    is_project = move.on == "project"
    targets = position.world.projects if is_project else position.targets(faction, move.on)
    if move.on == "weakness":
        return "" if move.target in targets else words.phrases["weakness_gone"]
    if move.target in targets:
        is_friend = other and (other == move.ally or position.board.are_bound(faction, other))
        why = "passed_to_friend" if is_friend and other != action.opponent else ""
        if is_friend and move.hostile and not action.betrays:
            why = why or "called_off"  # they have made a pact since the tokens were spent
    else:
        why = "held_by_now" if move.target in position.places else "out_of_play"
        why = "out_of_reach" if move.on in ON_PEOPLE else why
    holder = position.owner(move.target) if why == "held_by_now" else None
    now = mid_sentence(position.roster[holder]) if holder else "nobody"
    return why and filled(words.phrases[why], target=state.target_name(move), other=now)


def changes(
    position: Position, action: Action, move: Move, die: int, success: bool, rng: Random
) -> tuple[Change, ...]:
    """Returns what a move's roll changes: its effects, any offence, and any mishap."""
    faction, other = action.faction, position.opponent(move)
    maker = ChangeList(position.state, position.words, rng, steps=action.cost)
    maker.names = {"faction": position.roster[faction], "other": position.roster[other or faction]}
    if success:
        maker.make(effects_of(position, faction, move))
    if move.hostile and other:
        maker.make([Effect("offend", (faction, other))])
        place = move.target if move.target in position.places else None
        if die == 1 and action.led_by and rng.random() < _MISHAP:
            _mishap(maker, action.led_by, other, place, ("wounded", "captive"))
        elif success and move.effect == TAKE:
            _fall_of(maker, move.target, faction, other)
    return tuple(maker.made)


def _fall_of(maker: ChangeList, place: int, taker: int, loser: int) -> None:
    """Frees the taker's people held since an earlier turn, and may catch one of the loser's."""
    world = maker.world
    for id in world.members(taker):
        who = world.characters[id]
        if (who.fate, who.by) == ("captive", loser) and who.since < maker.state.turn:
            maker.befall(id, "free", at=place)
    is_seat = maker.board.seats.get(loser) == place
    able = (id for id in world.able(loser) if id not in maker.state.sheets.heroes)
    there = [id for id in able if is_seat or world.characters[id].office != LEADER]
    if there and maker.rng.random() < _CAUGHT * (2 if is_seat else 1):
        _mishap(maker, maker.rng.choice(there), taker, place, ("captive",))


def _mishap(
    maker: ChangeList, person: int, enemy: int, place: int | None, fates: tuple[Fate, ...]
) -> None:
    who, state = maker.world.character(person), maker.state
    is_protected = state.protection.covers(person)
    if not who.faction or not who.is_present or (is_protected and person in state.sheets.heroes):
        return
    # The player may roll again what touches them, and a succession could not be taken back.
    may_die = state.is_rival(who.faction) and (who.office != LEADER or state.is_rival(enemy))
    if may_die and not is_protected and maker.rng.random() < _DEATH:
        maker.befall(person, "dead", enemy, place)
    else:
        fate = "captive" if who.fate == "wounded" else maker.rng.choice(fates)
        maker.befall(person, fate, enemy, place)

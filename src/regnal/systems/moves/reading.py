"""Telling a move from a free aim."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from regnal.systems.moves.model import TAKE, Move, Position
from regnal.systems.moves.wording import MoveRule, Words, after_verbs
from regnal.systems.world.model import FACTION, PLACE, PROJECT
from regnal.text.matching import closest, name_key
from regnal.text.private import public
from regnal.text.words import quoted

_ENDS_A_NAME = re.compile(r"$|[^\w'-]|'\W|-\W")  # so `Greyford's grain` names no place
_NEEDS = {
    "place": "a place that it does not hold",
    "own place": "a place of its own",
    "enemy": "another faction, or a place of one",
    "faction": "another faction",
    "project": "a project of its own",
}


def legal_targets(position: Position, faction: int, kind: str, rule: MoveRule) -> list[int]:
    targets = position.targets(faction, rule.target)
    if not position.in_saga or position.land[faction]:
        return targets
    return [
        it.target for it in rule.moves(kind, targets) if not position.lacks_foothold(faction, it)
    ]


def read_move(aim: str, faction: int, position: Position, words: Words) -> tuple[Move | None, str]:
    """Returns the move; or, if the aim only looks like one, a remark on why it is not."""
    aim, remark = public(aim), ""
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
        things = position.roster.named(position.roster.current(FACTION, PLACE, PROJECT))
        things.sort(key=lambda pair: pair[1] not in targets)
        target = _named(rest, aim, things, targets)
        if target and target in targets:
            return _in_full(rule.moves(kind, [target])[0], aim, faction, position)
        if target:
            remark = remark or f"To {kind} needs {_NEEDS[rule.target]}."
        elif not re.match(r"[^']*'s\b", rest):
            names = {_bare(name): name for name, id in things if id in targets}
            beginnings = (" ".join(rest.split()[:count]) for count in (1, 2, 3))
            close = next(filter(None, (closest(each, names, 0.8) for each in beginnings)), None)
            remark = f"Did you mean {quoted(names[close])}?" if close else remark
    return None, remark


def _in_full(move: Move, aim: str, faction: int, position: Position) -> tuple[Move | None, str]:
    """Applies what a saga adds to taking a place: a foothold, and `for` an ally."""
    if position.lacks_foothold(faction, move):
        return None, "With no land it needs a foothold: weaken the place first, or find one unheld."
    others = [id for id in position.factions if id not in (faction, position.opponent(move))]
    after = re.search(r"\bfor (.+)", aim) if position.in_saga and move.effect == TAKE else None
    ally = after and _named(_bare(after[1]), after[1], position.roster.named(others), others)
    if ally and not position.may_act_for(faction, ally):
        return None, f"Only an ally can be acted for, and {position.roster[ally]} is none."
    return replace(move, ally=ally or None), ""


@lru_cache(maxsize=8192)
def _bare(name: str) -> str:
    return re.sub(r"^(the|an?|its|our) ", "", name_key(re.sub('["“”]', "", public(name))))


def _named(rest: str, aim: str, named: list[tuple[str, int]], legal: Collection[int]) -> int | None:
    """The longest whole name that `rest` begins with, or the only one with its first words."""
    keys = [(_bare(name).rstrip("."), id) for name, id in named]
    whole = [
        (key, id) for key, id in keys if rest.startswith(key) and _ENDS_A_NAME.match(rest, len(key))
    ]
    if whole:
        return max(whole, key=lambda pair: len(pair[0]))[1]
    # In `Raid Varn by night` the capital marks a name; in `Take the salt to market` nothing does.
    words = aim.split()[-len(rest.split()) :]
    capitals = " ".join(takewhile(lambda word: word[0].isupper(), words))
    part = name_key(capitals or rest).rstrip(".,;:!")
    found = {id for key, id in keys if part and id in legal and f" {part} " in f" {key} "}
    return found.pop() if len(found) == 1 else None

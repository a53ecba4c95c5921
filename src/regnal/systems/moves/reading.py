"""Telling a move from a free aim."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import takewhile

from regnal.systems.moves.model import Kind, Move, Position
from regnal.systems.moves.wording import Verbs
from regnal.systems.world.model import FACTION, PLACE, PROJECT
from regnal.text.matching import closest, name_key
from regnal.text.private import public
from regnal.text.words import quoted

_ENDS_A_NAME = re.compile(r"$|[^\w'-]|'\W|-\W")  # so `Greyford's grain` names no place
_NEEDS = {
    "seize": "a place that it does not hold",
    "fortify": "a place of its own",
    "harm": "another faction, or a place of one",
    "recover": "a weakness of its own",
    "build": "a project of its own",
}


def read_move(aim: str, faction: int, position: Position, verbs: Verbs) -> tuple[Move | None, str]:
    """The move; or, if it only looks like one, a remark on why it is not."""
    aim, remark = public(aim), ""
    for kind, rest in _after_verbs(aim, verbs):
        targets = dict.fromkeys(position.targets(faction, kind))
        if kind == "recover":
            facts = [position.world.facts[id] for id in targets]
            named = [(fact.text, fact.id) for fact in facts]
            # `Rebuild Greyford` means its oldest weakness.
            places = {f.about: f.id for f in reversed(facts) if f.about in position.places}
            named += [(name, places[id]) for name, id in position.roster.named(places)]
            if target := _named(rest, aim, named, targets):
                return Move(kind, target), ""
            continue
        # Among everything, so that `Greyford Castle` is never taken for `Greyford`.
        things = position.roster.named(position.roster.current(FACTION, PLACE, PROJECT))
        things.sort(key=lambda pair: pair[1] not in targets)
        target = _named(rest, aim, things, targets)
        if target in targets:
            return Move(kind, target), ""
        if target:
            remark = remark or f"To {kind} needs {_NEEDS.get(kind, 'another faction')}."
        elif not re.match(r"[^']*'s\b", rest):
            names = {_bare(name): name for name, id in things if id in targets}
            beginnings = (" ".join(rest.split()[:words]) for words in (1, 2, 3))
            close = next(filter(None, (closest(each, names, 0.8) for each in beginnings)), None)
            remark = f"Did you mean {quoted(names[close])}?" if close else remark
    return None, remark


def _after_verbs(aim: str, verbs: Verbs) -> Iterator[tuple[Kind, str]]:
    """Longer verbs first: `take back` before `take`."""
    key = name_key(aim)
    known = [(name_key(verb), kind) for kind, words in verbs.items() for verb in words if verb]
    for verb, kind in sorted(known, key=lambda pair: -len(pair[0])):
        rest = key.removeprefix(verb)
        # Some scripts have no spaces between words.
        if rest != key and (rest[:1] == " " or verb[-1] > "\u2e80"):
            yield kind, _bare(rest)


@lru_cache(maxsize=8192)
def _bare(name: str) -> str:
    return re.sub(r"^(the|an?|its|our) ", "", name_key(public(name).replace('"', "")))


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

"""Finding people by their names in a player's words."""

from collections.abc import Iterable

from regnal.engine.state import State
from regnal.text.matching import bare_words
from regnal.text.private import public

# A name that begins so is not called by its first word.
_FORMS_OF_ADDRESS = ("the", "old", "young", "lady", "lord", "sir", "mr", "mrs", "ms", "dr")


def first_name(state: State, person: int) -> str:
    first, *rest = public(state.roster[person]).split()
    return rest[0] if rest and bare_words(first) in _FORMS_OF_ADDRESS else first


def people_named(state: State, text: str, among: Iterable[int]) -> list[int]:
    """Returns those whom the words name: whole, or by a first or last name that is theirs alone."""
    people, words = list(among), f" {bare_words(text)} "
    whole = [
        id for name, id in state.roster.named(people) if f" {bare_words(public(name))} " in words
    ]
    capitals = {bare_words(word) for word in text.split() if not word.islower()}
    firsts = {id: bare_words(first_name(state, id)) for id in people}
    lasts = {id: bare_words(public(state.roster[id])).rpartition(" ")[2] for id in people}
    others = " ".join(
        bare_words(it.name) for it in state.roster.entries.values() if it.kind != "character"
    )
    known = [*firsts.values(), *(last for id, last in lasts.items() if last != firsts[id])]
    return whole or [
        id
        for id in people
        for part in dict.fromkeys((firsts[id], lasts[id]))
        if known.count(part) == 1 and f" {part} " not in f" {others} "
        if part in capitals or words == f" {part} " or words.startswith(f" {part} ")
    ]

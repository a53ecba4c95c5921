"""What effects would change, in words, before they are made."""

import re
from collections.abc import Iterable, Iterator
from random import Random

from regnal.engine.state import State
from regnal.systems.board.events import RelationSet
from regnal.systems.changes.effect import VERBS, Effect
from regnal.systems.changes.making import Maker
from regnal.systems.moves.wording import Words
from regnal.systems.world.model import PLACE, World
from regnal.text.words import capital, clause, counted, mid_sentence, quoted, sentence, signed


def promises(
    state: State, words: Words, effects: Iterable[Effect], you: int | None = None, steps: int = 1
) -> Iterator[str]:
    """Yields a clause for each effect that would change something. `you` is named so."""
    for effect in effects:
        changes = Maker(state, words, Random(0), steps=steps).make([effect])
        if not changes and effect.verb != "expose":  # that would tell whether there is a secret
            continue
        kinds = zip(VERBS[effect.verb], effect.args, strict=False)
        first, *rest = (_name(state, kind, arg, you) for kind, arg in kinds)
        relations = [each for each in changes if isinstance(each, RelationSet)]
        project = state[World].projects.get(effect.args[0]) if effect.verb == "advance" else None
        number = effect.args[-1]
        said = clause(
            words.stakes[effect.verb],
            a=first,
            b=rest[0] if rest else "",
            text=f": {effect.text}" if effect.text and "|" not in effect.text else "",
            words=effect.text,
            turns=counted(abs(number), "turn"),
            tokens=("+" if number > 0 else "") + signed(number) + counted(abs(number), "token")[1:],
            relation=relations[0].relation if relations else "",
            done=project and f"{min(project.size, project.filled + steps)} of {project.size}",
        )
        said = re.sub(r"\bof you\b", "of yours", said)
        said = re.sub(r"^(.+) and you are ", lambda it: f"you and {mid_sentence(it[1])} are ", said)
        is_betrayal = any(each.betrayal for each in relations)
        yield f"{said} ({words.stakes['betrayal']})" if is_betrayal else said


def promised(state: State, words: Words, effects: Iterable[Effect], you: int | None = None) -> str:
    """Returns the same as sentences."""
    return " ".join(sentence(capital(each)) for each in promises(state, words, effects, you))


def places_in(state: State, effects: Iterable[Effect]) -> tuple[str, ...]:
    ids = (
        arg
        for effect in effects
        for kind, arg in zip(VERBS[effect.verb], effect.args, strict=False)
        if PLACE in kind and arg and state.roster.kind_of(arg) == PLACE
    )
    return tuple(dict.fromkeys(state.roster[id] for id in ids))


def _name(state: State, kind: str, arg: int, you: int | None) -> str:
    world = state[World]
    if kind == "fact":
        return quoted(world.facts[arg].text)
    if kind == "secret":
        arg = world.secrets[arg].about
    return "" if kind == "number" else "you" if arg == you else state.roster[arg]

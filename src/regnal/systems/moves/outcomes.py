"""What is at stake in a move, and the changes that it makes."""

from random import Random

from msgspec.structs import replace

from regnal.systems.board.events import RelationSet, handing_over
from regnal.systems.board.model import shifted
from regnal.systems.moves.model import STRIKES, Change, Move, Position
from regnal.systems.moves.wording import Wording, filled
from regnal.systems.world.changes import (
    FactRecorded,
    FactStruck,
    ProjectSet,
    SecretRevealed,
    project_changed,
)
from regnal.text.words import mid_sentence, quoted


def stake(position: Position, faction: int, move: Move, cost: int) -> str:
    own, target = (mid_sentence(name) for name in (position.roster[faction], position.name(move)))
    other = position.opponent(move)
    relation = position.board.relation(faction, other) if other else None
    match move.kind:
        case "seize":
            result = f"{target} passes to {own}"
        case "fortify":
            result = f"{target} is fortified until it falls"
        case "harm":
            result = f"a weakness is laid on {target}"
        case "recover":
            result = f"{quoted(position.name(move))} is no longer true"
        case "court":
            result = f"{own} and {target} are {shifted(relation or 'wary', 1)}"
        case "build":
            project = position.world.projects[move.target]
            filled = min(project.size, project.filled + cost)
            result = f"{target} stands at {filled} of {project.size}"
        case "spy":
            result = f"a secret of {target} comes out, if there is one"
    if move.kind in STRIKES and other and relation == "allied":
        return (
            f"On success, {result}. Win or lose, it betrays {mid_sentence(position.roster[other])}."
        )
    return f"On success, {result}."


def gone(position: Position, faction: int, move: Move, opponent: int | None) -> str:
    """Why a move that was paid for can change nothing now. `opponent` is as it was then."""
    targets = (
        position.world.projects if move.kind == "build" else position.targets(faction, move.kind)
    )
    if move.target not in targets:
        if move.kind == "recover":
            return "That weakness is already gone, so nothing changes."
        name = position.name(move)
        if move.target not in position.places:
            return f"{name} is no longer in play, so nothing changes."
        holder = position.places[move.target].holder
        now = mid_sentence(position.roster[holder]) if holder else "nobody"
        return f"{name} is held by {now} by now, so nothing changes."
    other = position.opponent(move)
    if other and other != opponent and position.board.relation(faction, other) == "allied":
        return f"{position.name(move)} has passed to an ally, so nothing changes."
    return ""


def changes(
    position: Position,
    faction: int,
    move: Move,
    cost: int,
    success: bool,
    words: Wording,
    luck: Random,
) -> list[Change]:
    state, world, other = position.state, position.world, position.opponent(move)

    def new_fact(about: int, gain: str, **kind: object) -> FactRecorded:
        """In words that do not stand there already, if there are any."""
        names = {"faction": state.roster[faction], "other": state.roster[other or faction]}
        texts = [filled(each, **names) for each in words.gains[gain]]
        taken = {fact.text for fact in position.facts[about]}
        text = luck.choice([each for each in texts if each not in taken] or texts)
        id = world.facts_ever + 1 + sum(type(each) is FactRecorded for each in made)
        return replace(FactRecorded(id, about, text, "-"), **kind)

    made: list[Change] = []
    match move.kind if success else None:
        case "seize":
            made += handing_over(state, move.target, faction)
        case "fortify":
            made.append(new_fact(move.target, "fortify", sign="+", fortifies=True))
        case "harm":
            is_place = move.target in position.places
            made.append(new_fact(move.target, "harm_place" if is_place else "harm_faction"))
        case "recover":
            made.append(FactStruck(move.target))
        case "court" if (now := position.board.relation(faction, move.target)) != "allied":
            made.append(RelationSet(faction, move.target, shifted(now, 1)))
        case "build":
            project = world.projects[move.target]
            advanced = replace(project, filled=project.filled + cost)
            made += project_changed(state, move.target, position.name(move), advanced)
        case "spy":
            made += _found_out(position, move.target, luck)
    if move.kind in STRIKES and other:
        now = position.board.relation(faction, other)
        if now == "allied":
            made += [RelationSet(faction, other, "hostile", True), new_fact(faction, "betrayal")]
        elif now != "hostile":
            made.append(RelationSet(faction, other, shifted(now, -1)))
    return made


def _found_out(position: Position, faction: int, luck: Random) -> list[Change]:
    """Hidden work comes first, since it is what others have seen signs of."""
    world = position.world
    for id, project in world.projects.items():
        if project.faction == faction and project.hidden:
            return [ProjectSet(id, position.roster[id], replace(project, hidden=False))]
    subjects = {*world.with_members(faction), *position.land[faction]}
    if secrets := [secret for secret in world.secrets.values() if secret.about in subjects]:
        secret = luck.choice(secrets)
        return [SecretRevealed(secret.id, secret.about, secret.text, "-")]
    return []

"""Recording, signing, hiding and striking facts."""

from collections.abc import Iterable, Sequence

from regnal.engine.asking import ask_known, needed
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question
from regnal.engine.rulebook import Step
from regnal.engine.state import State
from regnal.systems.story.events import NoteTaken
from regnal.systems.story.saga import in_saga
from regnal.systems.world.changes import FactRecorded, FactStruck, SecretKept, SecretRevealed
from regnal.systems.world.events import FactSigned, Joined
from regnal.systems.world.model import (
    CHARACTER,
    FACTION,
    SIGN_NAMES,
    SUBJECTS,
    Fact,
    Sign,
    World,
)
from regnal.text.matching import name_key, pick
from regnal.text.private import MARK, NOTE, public
from regnal.text.refusal import Refusal
from regnal.text.words import one_line

NOBODY = ("nobody", "no one", "none")


def _ask_subject(play: Play, what: str) -> tuple[int, str]:
    about = ask_known(play, "name", f"Whom is the {what} about?", *SUBJECTS)
    return about, play.state.roster[about]


def _same(text: str, facts: Iterable[Fact]) -> Fact | None:
    return next((fact for fact in facts if name_key(fact.text) == name_key(text)), None)


def recording(sign: Sign | None) -> Step:
    def record(play: Play) -> None:
        world, (about, name) = play.state[World], _ask_subject(play, SIGN_NAMES[sign])

        def read(typed: str) -> tuple[str, Fact | None]:
            text = needed(one_line(typed))
            if _same(text, world.told_secrets([about])):
                raise Refusal(f"That is a secret of {name}; /reveal makes it known.")
            known = _same(text, world.facts_about([about]))
            if known and sign in (None, known.sign):
                raise Refusal(f"That is already a fact about {name}; /facts lists them.")
            return text, known

        def to_mark() -> list[Choice]:
            facts = world.facts_about([about])
            return [Choice(fact.text) for fact in facts if sign not in (None, fact.sign)]

        question = Question(f"What is now true of {name}?", "It will be offered as an argument.")
        text, known = play.ask("text", question, read, Hints(to_mark))
        if known and sign:
            play.record(FactSigned(known.id, sign))
        else:
            play.record(FactRecorded(world.facts_ever + 1, about, text, sign))

    return record


def keep_secret(play: Play) -> None:
    world, (about, name) = play.state[World], _ask_subject(play, "secret")

    def read(typed: str) -> tuple[str, list[str]]:
        """Returns the secret, and apart from it any notes, which stay private when it comes out."""
        notes = NOTE.findall(typed) if public(typed) else []
        text = needed(one_line((public(typed) or typed).replace(MARK, "")))
        if _same(text, (*world.facts_about([about]), *world.told_secrets([about]))):
            raise Refusal(f"That is already recorded of {name}; /facts lists what is.")
        return text, [note.replace(MARK, "").strip() for note in notes]

    question = Question(f"What is the secret of {name}?", "No export holds it until /reveal.")
    text, notes = play.ask("text", question, read)
    play.record(SecretKept(world.facts_ever + 1, about, text))
    play.record_all(NoteTaken(note) for note in notes if note)


def _ask_which(play: Play, text: str, what: str, facts: Sequence[Fact]) -> Fact:
    how = "Any part of the fact will do; Tab lists them."
    question = Question(text, how, choices=[Choice(fact.text) for fact in facts])
    return play.ask("text", question, lambda typed: pick(typed, ((f.text, f) for f in facts), what))


def reveal(play: Play) -> None:
    about, name = _ask_subject(play, "secret")
    secrets = play.state[World].told_secrets([about])
    secret = _ask_which(play, f"Which secret of {name} comes out?", f"secret of {name}", secrets)
    play.record(SecretRevealed(secret.id, about, secret.text, "-" if in_saga(play.state) else None))


def forget(play: Play) -> None:
    world, (about, name) = play.state[World], _ask_subject(play, "fact")
    facts = [*world.facts_about([about]), *world.told_secrets([about])]
    fact = _ask_which(play, f"What is no longer true of {name}?", f"fact about {name}", facts)
    play.record(FactStruck(fact.id))


def faction_or_nobody(state: State, typed: str) -> int | None:
    is_nobody = name_key(typed) in NOBODY and not state.roster.whole(typed, FACTION)
    return None if is_nobody else state.roster.find(typed, FACTION)


def ask_faction_or_nobody(play: Play, text: str) -> int | None:
    factions = [Choice(play.state.roster[id]) for id in play.state.roster.current(FACTION)]
    question = Question(text, "A faction, or nobody.", choices=[*factions, Choice(NOBODY[0])])
    return play.ask("faction", question, lambda typed: faction_or_nobody(play.state, typed))


def join(play: Play) -> None:
    who = ask_known(play, "character", "Who joins a faction?", CHARACTER)
    play.record(Joined(who, ask_faction_or_nobody(play, "Which faction?")))

"""People: finding one by name, and their commands."""

import re
from collections import Counter
from collections.abc import Iterable

from regnal import events
from regnal.engine.play import (
    SKIP,
    SKIPS,
    Play,
    ask_known,
    ask_new_or_old,
    ask_words,
    needed,
    warn_if_alike,
)
from regnal.engine.question import Choice, Question
from regnal.state.model import FATES, HEIR, LEADER, State
from regnal.state.roster import CHARACTER, FACTION, PLACE, THREAD
from regnal.text.matching import bare_words, name_key, one_of, pick, with_words
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted

# Words that are too common in names, or before them, to tell who is meant in a sentence.
_COMMON = {"the", "of", "old", "young", "lady", "lord", "sir", "mr", "mrs", "ms", "dr"}
_COMMON |= {"mother", "father", "sister", "brother", "captain", "king", "queen"}
NO_OFFICE = ("none", "nobody", "nothing")
_LONGEST_OFFICE = 60


def first_name(state: State, person: int) -> str:
    """Returns a first name. A name of the player's may begin with a title, so it stays whole."""
    name = public(state.roster[person])
    return distinctive_words(name)[0] if person in state.protection.invented else name


def distinctive_words(name: str) -> list[str]:
    """Returns the words of a name that can stand for it in a sentence."""
    words = public(name).split()
    return [it for it in words if bare_words(it) not in _COMMON and not it.islower()] or words[-1:]


def people_named(state: State, text: str, among: Iterable[int]) -> list[int]:
    """Returns those whom the words name: whole, or by a word of the name that is theirs alone."""
    people, words = list(among), f" {bare_words(text)} "
    named = state.roster.named(people)
    if whole := [id for name, id in named if f" {bare_words(public(name))} " in words]:
        return whole
    capitals = {bare_words(word) for word in text.split() if not word.islower()}
    parts = {id: {*map(bare_words, distinctive_words(state.roster[id]))} for id in people}
    uses = Counter(part for own in parts.values() for part in own)
    things = (it for it in state.roster.entries.values() if it.kind not in (CHARACTER, THREAD))
    others = " ".join(bare_words(it.name) for it in things)
    said = {part for part in uses if part in capitals or words.startswith(f" {part} ")}
    said = {part for part in said if uses[part] == 1 and f" {part} " not in f" {others} "}
    return [id for id in people if parts[id] & said]


def things_named(state: State, text: str) -> list[int]:
    """Returns the places, factions and people that the public part of a text names."""
    roster, text = state.roster, re.sub(r"['’]s\b", "", public(text))
    words = f" {bare_words(text)} "
    capitals = {name_key(it) for it in re.findall(r"\w+", text) if not it[0].islower()}
    named = roster.named(roster.current(PLACE, FACTION))
    keys = [(bare_words(public(name)).removeprefix("the "), id) for name, id in named]
    # `Keep` may be a place and a verb. Where the player uses capitals, they tell which.
    likely = (it for it in keys if " " in it[0] or it[0] in capitals or not capitals)
    whole = {id: key for key, id in likely if f" {key} " in words}
    found = list(whole)
    for word in sorted(capitals - {*" ".join(whole.values()).split(), "the", "of"}):
        owners = {id for key, id in keys if word in key.split()}
        found += [id for id in owners if len(owners) == 1 and roster.kind_of(id) == FACTION]
    people = roster.current(CHARACTER)
    found += (in_full := people_named(state, text, people))
    rest = [id for id in people if id not in in_full]
    for id in in_full:  # so that their family name is not taken for a relative's
        text = text.replace(public(roster[id]), "")
    return list(dict.fromkeys([*found, *people_named(state, text, rest)] if in_full else found))


def note_character(play: Play) -> None:
    """Note who someone is, and perhaps their faction and office."""
    state, roster = play.state, play.state.roster
    id, name = ask_new_or_old(play, "What is the character called?", CHARACTER)
    note = play.ask("note", Question(f"Who is {name}?", SKIPS, choices=SKIP), one_line)
    side, office = one_line(play.given("faction")), play.given("office")
    factions = roster.named(state.current_factions)
    named = with_words(side, factions)
    if side and not named:  # a note may have a ; of its own
        note, office = "; ".join(filter(None, (note, side, one_line(office)))), ""
        if factions:
            play.tell(f"{quoted(side)} is no faction, so it is part of the note.")
    if id == roster.next_id and with_words(name, roster.named(roster.current(CHARACTER))):
        warn_if_alike(play, name, CHARACTER, roster.current(CHARACTER))
    play.record(events.CharacterNoted(id, name, note or state.world.character(id).note))
    if named:
        play.record(events.Joined(id, pick(side, named, FACTION)))
    if office:
        play.record(events.Appointed(id, _read_office(state, id, office)))


def _read_office(state: State, person: int, typed: str) -> str | None:
    name, who = state.roster[person], state.world.character(person)
    office = needed(one_line(typed))
    if len(office) > _LONGEST_OFFICE:
        raise Refusal(f"An office may have up to {_LONGEST_OFFICE} characters; shorten it.")
    if name_key(office) in NO_OFFICE:
        return None
    if name_key(office) not in (LEADER, HEIR):
        return office
    if not who.faction:
        raise Refusal(f"{name} belongs to no faction; /join {name}; FACTION comes first.")
    if not who.may_hold_office:
        raise Refusal(f"{name} is {who.fate}; name someone else, or /fate {name}; free.")
    return name_key(office)


def appoint(play: Play) -> None:
    """Make someone leader or heir, or give a title."""
    person = ask_known(play, "character", "Who is appointed?", CHARACTER)
    name, who = play.state.roster[person], play.state.world.character(person)
    how = "leader and heir mean something to the rules; any other word is a title."
    choices = [Choice(LEADER), Choice(HEIR), Choice(NO_OFFICE[0])]
    question = Question(f"What office does {name} hold?", how, choices=choices)
    office = play.ask("office", question, lambda typed: _read_office(play.state, person, typed))
    if office == who.office:
        play.tell(f"That changes nothing; /dossier {name} shows how it stands.")
    else:
        play.record(events.Appointed(person, office))


def tie(play: Play) -> None:
    """Say what A is to B: sister, debtor, old flame. The word none removes it."""
    roster = play.state.roster
    a = ask_known(play, "a", "Who has a tie?", CHARACTER)
    b = ask_known(play, "b", "To whom?", CHARACTER)
    if a == b:
        raise Refusal("A tie takes two; name someone else.")
    question = f"What is {roster[a]} to {roster[b]}?"
    text = ask_words(play, "text", question, "Sister, debtor, old flame, or none.")
    if name_key(text) not in (*NO_OFFICE, "off"):
        play.record(events.Tied(a, b, text))
        return
    pairs = [(each.a, each.b) for each in play.state.people.ties_of(a) if b in (each.a, each.b)]
    if not pairs:
        raise Refusal(f"{roster[a]} and {roster[b]} have no tie to remove.")
    play.record(events.Tied(*((a, b) if (a, b) in pairs else (b, a)), ""))


def set_fate(play: Play) -> None:
    """Make someone free, wounded, captive, exiled or dead."""
    state = play.state
    person = ask_known(play, "character", "Whose fate?", CHARACTER)
    name, who = state.roster[person], state.world.character(person)
    question = Question(
        f"What becomes of {name}?", aside=f"now {who.fate}", choices=[*map(Choice, FATES)]
    )
    fate = play.ask("fate", question, one_of(FATES, "fate"))
    by = state.roster.find(play.given("captor"), FACTION) if play.given("captor") else None
    if by and by == who.faction:
        raise Refusal(f"{name} belongs to {state.roster[by]}; name another faction, or none.")
    if fate == who.fate and by in (None, who.by):
        play.tell(f"{name} is {fate} already.")
    else:
        play.record(events.FateSet(person, fate, state.turn, None if fate == "free" else by))

"""The terms of an offer. The faction that makes it does the giving and the getting."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.changes.effect import Effect
from regnal.systems.factions.model import Realm
from regnal.systems.moves.model import Position
from regnal.systems.world.model import CHARACTER, FACTION, PLACE, World
from regnal.text.matching import name_key, nearest
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import clause, listed, number_between, one_line, quoted

LONGEST_PACT = 12  # turns
MOST_TERMS = 8
_SETTLING = 4  # turns; else two sides could swap a place to and fro, and each time gain by it
# What follows each.
TERMS: Mapping[str, str] = {
    "peace": "",
    "alliance": "",
    "truce": "number",
    "give": "place",
    "get": "place",
    "pay": "number",
    "demand": "number",
    "release": "person",
    "war on": "faction",
    "silence": "",
}
_ROSTER_KINDS = {"place": PLACE, "person": CHARACTER, "faction": FACTION}


class Term(Struct, frozen=True):
    kind: str
    arg: int = 0

    def words(self, state: State) -> str:
        if TERMS[self.kind] in _ROSTER_KINDS:
            return f"{self.kind} {state.roster[self.arg]}"
        return f"{self.kind} {self.arg}" if self.arg else self.kind


def gist(
    state: State, giver: int, receiver: int, terms: list[Term], phrases: Mapping[str, str]
) -> str:
    """Returns the terms in words that a stranger would follow."""
    names = {"giver": state.roster[giver], "receiver": state.roster[receiver]}
    its = (state.roster[it.arg] if TERMS[it.kind] in _ROSTER_KINDS else "" for it in terms)
    return listed(
        clause(phrases[term.kind], it=it, **names) for term, it in zip(terms, its, strict=True)
    )


def split_term(typed: str) -> tuple[str, str]:
    first, _, rest = one_line(typed).partition(" ")
    if name_key(first) == "war":
        return "war on", rest[3:] if name_key(rest).startswith("on ") else rest
    return name_key(first), rest


def read_terms(state: State, giver: int, receiver: int, typed: str) -> list[Term]:
    terms: list[Term] = []
    for piece in filter(None, split_outside_notes(typed.replace(";", ","), ",")):
        kind, rest = split_term(piece)
        if kind not in TERMS:
            close = nearest(kind, TERMS)
            advice = f"did you mean {close}?" if close else f"use {listed(TERMS, 'or')}."
            raise Refusal(f"{quoted(piece)} is not a term; {advice}")
        if TERMS[kind] == "number":
            number = rest.lower().removeprefix("for ").removesuffix("s").removesuffix(" turn")
            term = Term(kind, number_between(number, 1, LONGEST_PACT, f"The turns after {kind}"))
        elif TERMS[kind]:
            term = Term(kind, state.roster.find(rest, _ROSTER_KINDS[TERMS[kind]]))
        elif rest:
            raise Refusal(f"Nothing follows {kind}; put commas between the terms.")
        else:
            term = Term(kind)
        if why := problem(state, giver, receiver, term, terms):
            raise Refusal(f"{quoted(piece)} cannot be a term: {why}.")
        terms.append(term)
    if not 0 < len(terms) <= MOST_TERMS:
        raise Refusal(f"An offer has from 1 to {MOST_TERMS} terms, such as: peace, give Greyford")
    return terms


def problem(state: State, giver: int, receiver: int, term: Term, others: list[Term]) -> str:
    """Returns why the term cannot be kept, if it cannot."""
    board, realm, roster = state[Board], state[Realm], state.roster
    is_numbered = TERMS[term.kind] == "number"
    if any(it == term or (is_numbered and it.kind == term.kind) for it in others):
        return "it is there twice"
    match term.kind:
        case "peace" if not realm.wars_between(giver, receiver):
            return "the two are not at war, so offer a truce"
        case "alliance" if board.relation(giver, receiver) == "allied":
            return "the two are allies already"
        case "give" | "get":
            owner, place = giver if term.kind == "give" else receiver, board.places[term.arg]
            if place.holder != owner:
                return f"it is not held by {roster[owner]}"
            if place.ceded and state.turn - (place.changed or 0) < _SETTLING:
                return f"land that was handed over stays out of bargains for {_SETTLING} turns"
        case "release":
            who = state[World].character(term.arg)
            return (
                ""
                if who.fate == "captive" and who.by in (giver, receiver)
                else "neither holds that person"
            )
        case "war on" if term.arg in (giver, receiver):
            return "that is one of the two"
        case "war on" if all(realm.wars_between(id, term.arg) for id in (giver, receiver)):
            return "both are at war with them already, so leave it out"
        case "silence" if not Position(state).secrets_held(giver, receiver):
            return f"no secret of {roster[receiver]} is known to {roster[giver]}"
    return ""


def effects_of(state: State, giver: int, receiver: int, terms: list[Term]) -> Iterator[Effect]:
    """Yields what the terms do. An alliance is a peace too."""
    for term in terms:
        match term.kind:
            case "peace" if Term("alliance") not in terms:
                yield Effect("peace", (giver, receiver))
            case "alliance":
                yield Effect("ally", (giver, receiver))
            case "truce":
                yield Effect("truce", (giver, receiver, term.arg))
            case "give" | "get":
                yield Effect("cede", (term.arg, receiver if term.kind == "give" else giver))
            case "pay":
                yield Effect("tribute", (giver, receiver, term.arg))
            case "demand":
                yield Effect("tribute", (receiver, giver, term.arg))
            case "release":
                yield Effect("free", (term.arg,))
            case "war on":
                yield from (Effect("war", (id, term.arg)) for id in (receiver, giver))
            case "silence":
                secrets = Position(state).secrets_held(giver, receiver)
                yield from (Effect("hush", (giver, each.id)) for each in secrets)


def legal_terms(state: State, giver: int, receiver: int) -> list[Term]:
    """Returns every term that could stand alone, with the usual numbers."""
    args = {kind: state.roster.current(of) for kind, of in _ROSTER_KINDS.items()}
    args |= {"": [0], "number": [1, 2, 3]}
    terms = (Term(kind, arg) for kind, takes in TERMS.items() for arg in args[takes])
    return [term for term in terms if not problem(state, giver, receiver, term, [])]

"""Converts effects to events, and describes them beforehand.

An effect is a change as data, such as `take us place`. Moves, options, terms and prizes are made
of effects.
"""

import re
from collections.abc import Iterable, Iterator
from random import Random

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play
from regnal.game.rules.content import VERBS, Words, wording
from regnal.state import model
from regnal.state.model import Effect, FactRole, Fate, Pact, Relation, Sides, Sign, State
from regnal.state.roster import CONFLICT, PLACE
from regnal.text.private import public
from regnal.text.words import (
    capital,
    clause,
    counted,
    filled,
    mid_sentence,
    quoted,
    sentence,
    signed,
)

PEACE_LASTS = 3  # turns


def conflict_name(state: State, words: Words, attacker: int, over: int, rng: Random) -> str:
    is_place = over in state.board.places
    place = public(state.roster[over]) if is_place else ""
    templates = words.names.wars_for_places if is_place else words.names.wars
    ideas = [filled(each, place=place, bare=place.removeprefix("The ")) for each in templates]
    rng.shuffle(ideas)
    unused = (name for name in ideas if not state.roster.whole(name, CONFLICT))
    return next(unused, f"{ideas[0]} of {state.roster[attacker]}, turn {state.turn}")


class ChangeList:
    """Gathers the changes of some effects, all against the state as it is now.

    Each verb of `effect.VERBS` is the method of that name.
    """

    def __init__(self, state: State, words: Words, rng: Random, *, steps: int = 1) -> None:
        self.state, self.words, self.rng = state, words, rng
        self.world, self.board, self.realm = state.world, state.board, state.realm
        self.steps = steps  # by which a project advances
        self.offer: int | None = None  # the number of the one that is being kept
        self.names: dict[str, str] = {}  # for the placeholders in a fact
        self.made: list[events.Change] = []

    def make(self, effects: Iterable[Effect]) -> tuple[events.Change, ...]:
        for effect in effects:
            if (args := self._current(effect)) is not None:
                getattr(self, effect.verb)(*args, *filter(None, [effect.text]))
        return tuple(self.made)

    def _current(self, effect: Effect) -> list[int] | None:
        """Returns its arguments, following any merge, unless one is missing or out of play."""
        roster, args = self.state.roster, []
        for kind, arg in zip(VERBS[effect.verb], effect.args, strict=False):
            is_named = kind not in ("number", "fact", "secret")
            if is_named and not (arg and roster.is_current(arg := roster.final(arg))):
                return None
            if kind == "person" and self.world.character(arg).fate == "dead":
                return None
            args.append(arg)
        return args

    # Land and facts.

    def take(self, faction: int | None, place: int, *, ceded: bool = False) -> None:
        if self.board.places[place].holder != faction:
            struck = [each for each in self.made if isinstance(each, events.FactStruck)]
            changes = events.handing_over(self.state, place, faction, ceded=ceded)
            self.made += (each for each in changes if each not in struck)

    def cede(self, place: int, faction: int) -> None:
        self.take(faction, place, ceded=True)

    def abandon(self, place: int) -> None:
        self.take(None, place)

    def fortify(self, place: int, text: str = "") -> None:
        self._fact(place, text or "|".join(self.words.gains["fortify"]), "+", fortifies=True)

    def strength(self, about: int, text: str) -> None:
        self._fact(about, text, "+")

    def weakness(self, about: int, text: str = "") -> None:
        usual = self.words.gains["harm_place" if about in self.board.places else "harm_faction"]
        self._fact(about, text or "|".join(usual), "-")

    def fact(self, about: int, text: str) -> None:
        self._fact(about, text, None)

    def _fact(
        self, about: int, choices: str, sign: Sign | None, *, fortifies: bool = False
    ) -> None:
        """Records one of the choices that does not stand there already, if there is one."""
        texts = [clause(each.strip(), **self.names) for each in choices.split("|")]
        subjects = self.world.with_members(about)
        taken = {fact.text for fact in self.world.facts_about(subjects)}
        if taken.issuperset(texts) and (len(texts) == 1 or about in self.state.sheets.heroes):
            return
        text = self.rng.choice([each for each in texts if each not in taken] or texts)
        is_damage = sign == "-" and about in self.board.places
        role: FactRole = "damage" if is_damage else ""
        self.made.append(events.FactRecorded(self._next_fact(), about, text, sign, fortifies, role))

    def _next_fact(self) -> int:
        made = sum(type(each) is events.FactRecorded for each in self.made)
        return self.world.facts_ever + 1 + made

    def strike(self, fact: int) -> None:
        if fact in self.world.facts and events.FactStruck(fact) not in self.made:
            self.made.append(events.FactStruck(fact))

    def advance(self, id: int) -> None:
        if project := self.world.projects.get(id):
            now = replace(project, filled=project.filled + self.steps)
            for each in events.project_changed(self.state, id, self.state.roster[id], now):
                is_fact = isinstance(each, events.FactRecorded)
                self.made.append(replace(each, fact=self._next_fact()) if is_fact else each)

    def finish(self, id: int) -> None:
        self.steps = self.world.projects[id].size
        self.advance(id)

    def expose(self, spy: int, faction: int) -> None:
        """Reveals a hidden project if there is one, and otherwise finds a secret."""
        for id, project in self.world.projects.items():
            if project.faction == faction and project.hidden:
                found = replace(project, hidden=False)
                self.made.append(events.ProjectSet(id, self.state.roster[id], found))
                return
        subjects = {faction, *self.world.members(faction), *self.board.held_by(faction)}
        secrets = [it for it in self.world.secrets.values() if it.about in subjects]
        if secrets := [each for each in secrets if spy not in each.known_to]:
            secret = self.rng.choice(secrets)
            told = secret.told or not self.state.is_rival(spy)
            self.made.append(events.SecretFound(secret.id, spy, (*secret.known_to, spy), told))

    def reveal(self, id: int) -> None:
        if secret := self.world.secrets.get(id):
            self.made.append(events.SecretRevealed(secret.id, secret.about, secret.text, "-"))

    def hush(self, holder: int, id: int) -> None:
        if (secret := self.world.secrets.get(id)) and holder in secret.known_to:
            others = tuple(each for each in secret.known_to if each != holder)
            self.made.append(events.SecretFound(id, holder, others, secret.told))

    def tokens(self, faction: int, by: int) -> None:
        if by := max(by, -self.realm.factions[faction].tokens):
            self.made.append(events.TokensChanged(faction, by))

    def achieve(self, faction: int) -> None:
        if self.realm.factions[faction].goal:
            self.made.append(events.GoalReached(faction))
            if leader := self.world.holder_of(model.LEADER, faction):
                self.bennie(leader)

    # Between factions.

    def _relate(self, a: int, b: int, relation: Relation) -> None:
        if a != b and relation != self.board.relation(a, b):
            self.made.append(events.RelationSet(a, b, relation))

    def closer(self, a: int, b: int) -> None:
        """Improves the relation, but never binds the player to an alliance without an offer."""
        relation = model.shifted(self.board.relation(a, b), 1)
        needs_yes = self.state.is_rival(a) and not self.state.is_rival(b)
        if not (needs_yes and relation == "allied"):
            self._relate(a, b, relation)

    def colder(self, a: int, b: int) -> None:
        self._relate(a, b, model.shifted(self.board.relation(a, b), -1))

    def offend(self, a: int, b: int) -> None:
        """Sours a relation after an attack. Against an ally or across a pact, it is a betrayal."""
        if not self.board.are_bound(a, b):
            self.colder(a, b)
            return
        pacts = self.board.pacts_between(a, b)
        # Tribute that was promised is still owed, or it would buy land for nothing.
        self.made += (events.PactEnded(it, a) for it in pacts if (it.kind, it.a) != ("tribute", a))
        self.made.append(events.RelationSet(a, b, "hostile", betrayal=True))
        self.names |= {"faction": self.state.roster[a], "other": self.state.roster[b]}
        self.weakness(a, "|".join(self.words.gains["betrayal"]))

    def war(self, a: int, b: int) -> None:
        if a == b or self.realm.wars_between(a, b):
            return
        if self.board.are_bound(a, b):
            self.offend(a, b)
        else:
            self._relate(a, b, "hostile")
        opened = [each for each in self.made if isinstance(each, events.ConflictSet)]
        name = conflict_name(self.state, self.words, a, b, self.rng)
        if any(each.name == name for each in opened):
            name = f"{name} of {self.state.roster[a]}"
        id = self.state.roster.next_id + len(opened)
        self.made.append(events.ConflictSet(id, name, Sides((a,), (b,))))

    def peace(self, a: int, b: int) -> None:
        self._end_wars(a, b)
        if model.RELATIONS.index(self.board.relation(a, b)) < model.RELATIONS.index("wary"):
            self._relate(a, b, "wary")
        self._bind(Pact("peace", a, b, self.state.turn + PEACE_LASTS))

    def _end_wars(self, a: int, b: int) -> None:
        """Ends their wars. If others fight on, whichever of the two has allies there withdraws."""
        names = {"faction": self.state.roster[a], "other": self.state.roster[b]}
        how = filled(self.words.phrases["peace"], **names)
        of_a_war = events.ConflictSet | events.ConflictSettled
        ended = {it.conflict for it in self.made if isinstance(it, of_a_war)}
        for id in (id for id in self.realm.wars_between(a, b) if id not in ended):
            sides = self.realm.conflicts[id]
            rest = (sides.without(a), sides.without(b))
            left = next((each for each in rest if each.attackers and each.defenders), None)
            if left:
                self.made.append(events.ConflictSet(id, self.state.roster[id], left))
            else:
                self.made.append(events.ConflictSettled(id, how, plain=True, cause="peace"))

    def ally(self, a: int, b: int) -> None:
        if self.board.relation(a, b) != "allied":
            self._end_wars(a, b)
            self._relate(a, b, "allied")
            self._bind(Pact("alliance", a, b))

    def truce(self, a: int, b: int, turns: int) -> None:
        self._bind(Pact("truce", a, b, self.state.turn + abs(turns)))

    def tribute(self, payer: int, payee: int, turns: int) -> None:
        self._bind(Pact("tribute", payer, payee, self.state.turn + abs(turns)))

    def _bind(self, pact: Pact) -> None:
        if pact.a != pact.b:
            self.made.append(events.PactMade(replace(pact, offer=self.offer)))

    # People.

    def befall(self, person: int, fate: Fate, by: int | None = None, at: int | None = None) -> None:
        who = self.world.character(person)
        by = None if by == who.faction else by
        if who.fate != fate or (fate == "captive" and who.by != by):
            self.made.append(events.FateSet(person, fate, self.state.turn, by, at))

    def free(self, person: int) -> None:
        self.befall(person, "free")

    def wound(self, person: int) -> None:
        if self.world.character(person).is_present:
            self.befall(person, "wounded")

    def heal(self, person: int) -> None:
        if self.world.character(person).fate == "wounded":
            self.free(person)

    def exile(self, person: int) -> None:
        self.befall(person, "exiled")

    def capture(self, captor: int, person: int) -> None:
        self.befall(person, "captive", captor)

    def kill(self, killer: int, person: int) -> None:
        self.befall(person, "dead", killer)

    def die(self, person: int) -> None:
        self.befall(person, "dead")

    def join(self, person: int, faction: int) -> None:
        who = self.world.character(person)
        if who.faction != faction:
            self.made.append(events.Joined(person, faction))
        if not who.is_present:
            self.free(person)

    def appoint(self, person: int, office: str) -> None:
        if self.world.character(person).office != office:
            self.made.append(events.Appointed(person, office))

    def tie(self, a: int, b: int, text: str) -> None:
        self.made.append(events.Tied(a, b, text))

    def bennie(self, person: int) -> None:
        self.made.append(events.BennieAwarded(person))


def touches_protected(state: State, effects: Iterable[Effect]) -> bool:
    """Whether one of the effects would harm a protected person or remove a protected fact."""
    world, heroes = state.world, state.sheets.heroes
    for effect in effects:
        last = effect.args[-1]
        if effect.verb in ("strike", "reveal"):
            fact = world.facts.get(last) or world.secrets.get(last)
            if fact and state.is_protected(fact):
                return True
        is_lost = effect.verb in ("kill", "die", "exile")
        is_hurt = effect.verb in ("capture", "wound") and last in heroes
        if (is_lost or is_hurt) and state.protection.covers(last):
            return True
    return False


def promises(
    state: State, words: Words, effects: Iterable[Effect], you: int | None = None, steps: int = 1
) -> Iterator[str]:
    """Yields a clause for each effect that would change something. `you` is named so."""
    for effect in effects:
        changes = ChangeList(state, words, Random(0), steps=steps).make([effect])
        if not changes and effect.verb != "expose":  # that would tell whether there is a secret
            continue
        kinds = zip(VERBS[effect.verb], effect.args, strict=False)
        first, *rest = (_name(state, kind, arg, you) for kind, arg in kinds)
        relations = [each for each in changes if isinstance(each, events.RelationSet)]
        project = state.world.projects.get(effect.args[0]) if effect.verb == "advance" else None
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


def sentences(
    state: State, words: Words, effects: Iterable[Effect], you: int | None = None
) -> list[str]:
    return [sentence(capital(each)) for each in promises(state, words, effects, you)]


def promised(play: Play, effects: Iterable[Effect], you: int | None = None) -> str:
    """Returns what the effects would change, as sentences."""
    return " ".join(sentences(play.state, wording(play.content), effects, you))


def places_in(state: State, effects: Iterable[Effect]) -> tuple[str, ...]:
    args = (pair for it in effects for pair in zip(VERBS[it.verb], it.args, strict=False))
    ids = (arg for kind, arg in args if PLACE in kind and arg in state.board.places)
    return tuple(dict.fromkeys(state.roster[id] for id in ids))


def _name(state: State, kind: str, arg: int, you: int | None) -> str:
    world = state.world
    if kind == "fact":
        return quoted(world.facts[arg].text)
    if kind == "secret":
        arg = world.secrets[arg].about
    return "" if kind == "number" else "you" if arg == you else state.roster[arg]

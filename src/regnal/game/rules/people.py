"""People: finding one by name, their commands, rolling new ones, and succession."""

import re
from collections.abc import Iterable, Sequence
from random import Random

from regnal import events
from regnal.chance.rolls import roll_named
from regnal.chance.table import Content
from regnal.engine.play import SKIP, SKIPS, Play, ask_known, ask_new_or_old, ask_words, needed
from regnal.engine.question import Choice, Question
from regnal.game.rules.content import saga_words, tempers, wording
from regnal.state.model import FATES, HEIR, LEADER, State
from regnal.state.roster import CHARACTER, FACTION, PLACE, THREAD
from regnal.text.matching import bare_words, name_key, one_of, pick, with_words
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import filled, mid_sentence, one_line, quoted

# A name that begins so is not called by its first word.
_FORMS_OF_ADDRESS = {"the", "old", "young", "lady", "lord", "sir", "mr", "mrs", "ms", "dr"}
_FORMS_OF_ADDRESS |= {"mother", "father", "sister", "brother", "captain", "king", "queen"}
_NO_OFFICE = ("none", "nobody", "nothing")
_LONGEST_OFFICE = 60
_TRIES = 12
_FLAWED = 0.25  # the share whose trait is a weakness
HEALS_IN = 2  # turns
_NEW_TEMPER, _NEW_GOAL = 0.5, 0.3  # the chances that a rival's new leader brings one


def first_name(state: State, person: int) -> str:
    return first_name_in(state.roster[person])


def first_name_in(name: str) -> str:
    words = public(name).split()
    return next((it for it in words if bare_words(it) not in _FORMS_OF_ADDRESS), words[-1])


def people_named(state: State, text: str, among: Iterable[int]) -> list[int]:
    """Returns those whom the words name: whole, or by a first or last name that is theirs alone."""
    people, words = list(among), f" {bare_words(text)} "
    named = state.roster.named(people)
    whole = [id for name, id in named if f" {bare_words(public(name))} " in words]
    capitals = {bare_words(word) for word in text.split() if not word.islower()}
    firsts = {id: bare_words(first_name(state, id)) for id in people}
    lasts = {id: bare_words(public(state.roster[id])).rpartition(" ")[2] for id in people}
    things = (it for it in state.roster.entries.values() if it.kind not in (CHARACTER, THREAD))
    others = " ".join(bare_words(it.name) for it in things)
    known = [*firsts.values(), *(last for id, last in lasts.items() if last != firsts[id])]
    return whole or [
        id
        for id in people
        for part in dict.fromkeys((firsts[id], lasts[id]))
        if known.count(part) == 1 and f" {part} " not in f" {others} "
        if part in capitals or words == f" {part} " or words.startswith(f" {part} ")
    ]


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
    if name_key(office) in _NO_OFFICE:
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
    choices = [Choice(LEADER), Choice(HEIR), Choice(_NO_OFFICE[0])]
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
    if name_key(text) not in (*_NO_OFFICE, "off"):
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


def follow_changes(play: Play, recorded: Sequence[events.Event]) -> None:
    changes = (each for event in recorded for each in event.with_effects())
    gone = {each.faction for each in changes if isinstance(each, events.FactionRetired)}
    for id, who in play.state.world.characters.items():
        if who.fate == "captive" and who.by in gone:
            play.record(events.FateSet(id, "free", play.state.turn))
    action = play.state.action_at_hand
    if not action or action.die is None:  # a reroll could not take back a succession
        replace_lost_leaders(play)


def family_name(play: Play, faction: str, others: Sequence[str], rng: Random) -> str:
    """Returns the family that a faction is named after, or else one that no faction is."""
    rows = [row.text for row in play.content.find("Family name").rows]
    if own := [name for name in rows if name in faction.replace("'", " ").split()]:
        return own[0]
    house = wording(play.content).phrases["house"]
    if house and faction.startswith(house):
        return faction.removeprefix(house)
    roster = play.state.roster
    taken = " ".join([*others, *(roster[id] for id in roster.ever(CHARACTER))])
    rolls = [roll_named("Family name", play.content, rng) for _ in range(_TRIES)]
    return min(rolls, key=lambda name: (name in " ".join(others), name in taken))


class Recruiter:
    """Gathers the changes that bring in new people, with no name or trait used twice."""

    def __init__(self, play: Play, rng: Random) -> None:
        self.play, self.rng, self.words = play, rng, saga_words(play.content).people
        self.roster, self.world = play.state.roster, play.state.world
        self.changes: list[events.Change] = []
        self.items: list[str] = []
        self._used = {word for it in self.roster.entries.values() for word in it.name.split()}
        self._used |= {fact.text for fact in self.world.facts.values()}
        self._families: dict[int, str] = {}

    def add(self, faction: int, office: str) -> None:
        id = self.roster.next_id + sum(isinstance(it, events.CharacterNoted) for it in self.changes)
        rolled = (roll_named("Given name", self.play.content, self.rng) for _ in range(_TRIES))
        given = next((name for name in rolled if name not in self._used), None)
        given = self._unused([given] if given else self.words.names)
        name = f"{given} {self._family(faction, office)}"
        while self.roster.whole(name, CHARACTER):
            name += " II"
        self.changes.append(events.CharacterNoted(id, name, ""))
        self.changes += [events.Joined(id, faction), events.Appointed(id, office)]
        self.items.append(f"{name}, {office}: {self.trait(id)}")

    def appoint(self, person: int, office: str) -> None:
        self.changes.append(events.Appointed(person, office))
        self.items.append(f"{self.roster[person]} is {office}")

    def trait(self, person: int) -> str:
        is_flawed = self.rng.random() < _FLAWED
        text = self._unused(self.words.weaknesses if is_flawed else self.words.strengths)
        made = sum(isinstance(it, events.FactRecorded) for it in self.changes)
        id = self.world.facts_ever + 1 + made
        self.changes.append(events.FactRecorded(id, person, text, "-" if is_flawed else "+"))
        return text

    def _unused(self, choices: Sequence[str]) -> str:
        chosen = self.rng.choice([each for each in choices if each not in self._used] or choices)
        self._used.add(chosen)
        return chosen

    def _family(self, faction: int, office: str) -> str:
        """Returns a family name for a new person. A leader and an heir share one."""
        everyone = [self.roster[id] for id in self.roster.ever(FACTION)]
        if office not in (LEADER, HEIR):
            return family_name(self.play, "", [*everyone, *self._families.values()], self.rng)
        if faction not in self._families:
            head = self.world.holder_of(LEADER, faction)
            known = self.roster[head].split()[1:] if head else []
            own = self.roster[faction]
            family = known[-1] if known else family_name(self.play, own, everyone, self.rng)
            self._families[faction] = family
        return self._families[faction]


def replace_lost_leaders(play: Play) -> None:
    """Lets each heir succeed a lost leader. A saga brings in a newcomer if there is no heir."""
    state, world = play.state, play.state.world
    if not state.has_board:
        return
    leaders = {who.faction: who for who in world.characters.values() if who.office == LEADER}
    for faction in state.current_factions:
        if faction in leaders and leaders[faction].may_hold_office:
            continue
        heir = world.holder_of(HEIR, faction)
        has_had_leader = state.in_saga or faction in state.people.reigns
        if heir and world.characters[heir].may_hold_office and has_had_leader:
            _succeed(play, faction, heir)
        elif state.in_saga:
            _succeed(play, faction, _newcomer(play, faction, HEIR))


def _succeed(play: Play, faction: int, heir: int) -> None:
    state, reigns = play.state, play.state.people.reigns.get(faction, ())
    rng = play.random(f"turn {state.turn}, leader {len(reigns)} of {faction}")
    play.record(events.Appointed(heir, LEADER))
    own = state.realm.factions[faction]
    moods = tempers(play.content).moods
    if own.temper in moods and rng.random() < _NEW_TEMPER:
        others = [it for it in moods if it != own.temper]
        play.record(events.TemperSet(faction, rng.choice(others or moods)))
    if own.temper and own.goal and rng.random() < _NEW_GOAL:
        why = filled(saga_words(play.content).phrases["new_leader"], leader=state.roster[heir])
        play.record(events.GoalDropped(faction, why))


def _newcomer(play: Play, faction: int, office: str) -> int:
    id, name = play.state.roster.next_id, mid_sentence(play.state.roster[faction])
    recruiter = Recruiter(play, play.random(f"newcomer {id}"))
    recruiter.add(faction, office)
    changes = tuple(recruiter.changes)
    heading = f"A newcomer to {name}"
    play.record(events.ChangesListed(heading, tuple(recruiter.items), changes=changes))
    return id


def turn_opens(play: Play) -> None:
    """Heals wounds. In a saga, a faction that is down to one able person finds another."""
    state, world = play.state, play.state.world
    for id, who in world.characters.items():
        if who.fate == "wounded" and state.turn > who.since + HEALS_IN:
            play.record(events.FateSet(id, "free", state.turn))
    replace_lost_leaders(play)
    for faction in state.current_factions:
        if state.in_saga and len(world.able(faction)) < 2:
            titles = saga_words(play.content).people.fighters
            _newcomer(play, faction, titles[state.turn % len(titles)])


def date_of(state: State, content: Content) -> str:
    """Returns the turn's date, by the genre's calendar and the reign of the player's leader."""
    calendar, reigns = saga_words(content).calendar, state.people.reigns
    year, season = divmod(state.turn - 1, len(calendar.seasons))
    factions = (*state.own_factions, *state.current_factions)
    reign = next((reigns[id][-1] for id in factions if reigns.get(id)), None)
    if reign is None:
        return calendar.seasons[season]
    year -= reign.turn // len(calendar.seasons)
    nth = calendar.ordinals[year] if year < len(calendar.ordinals) else f"{year + 1}th"
    leader = first_name(state, reign.leader)
    name = calendar.seasons[season]
    return filled(calendar.date, season=name, nth=nth, year=year + 1, leader=leader)

"""/invent: what a world lacks, and proposals to supply it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from random import Random

from regnal import events
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.game.rivals.realm import FEWEST, faction_names
from regnal.game.rules.content import saga_words, tempers
from regnal.game.rules.goals import next_goals
from regnal.game.rules.places import lay_out_map
from regnal.game.rules.proposals import Ids, Proposal, Recruiter, accept, proposal
from regnal.game.rules.story import turn_on_moves
from regnal.state.model import HEIR, LEADER, State
from regnal.text.hexmap import distance
from regnal.text.matching import one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, row, strong
from regnal.text.words import counted, listed, mid_sentence, number_between

KINDS = ("people", "goals", "borders", "traits", "all")
_FEWEST_PEOPLE, _MOST_WITH_TRAITS = 3, 4  # in a faction
_FOURTH_PERSON = 0.5  # the chance of one
_RIVALS_INCOME = 2
_BORDERS, _RIVALS = "Borders", "New rivals"  # the headings under which the board changes


def lacking(state: State) -> tuple[str, str]:
    """Returns what the world lacks for faction turns, and the /invent command that supplies it."""
    factions, places = state.current_factions, state.board.in_play.values()
    people = state.world.characters.values()
    led = {who.faction for who in people if who.office == LEADER and who.may_hold_office}
    lone = sum(not place.neighbours for place in places) if len(places) > 1 else 0
    counts = {
        "people": ("leader", sum(id not in led for id in factions), "faction"),
        "goals": ("goal", sum(not state.realm.factions[id].goal for id in factions), "faction"),
        "borders": ("border", lone, "place"),
    }
    lacks = {kind: f"a {it} for {counted(n, of)}" for kind, (it, n, of) in counts.items() if n}
    if len(factions) < FEWEST:
        lacks = {"all": "a second faction" if factions else "two factions"} | lacks
    return listed(lacks.values()), f"/invent {next(iter(lacks)) if len(lacks) == 1 else 'all'}"


class Inventor(Recruiter):
    """Proposes what a world lacks. No proposal depends on another, so any can be struck."""

    def factions(self) -> Iterator[Proposal]:
        def changes(name: str, temper: str, ids: Ids) -> list[events.Change]:
            id = next(ids.names)
            return [events.FactionSet(id, name, _RIVALS_INCOME, ""), events.TemperSet(id, temper)]

        wanted = max(0, FEWEST - len(self.play.state.current_factions))
        for name in faction_names(self.play, wanted, self.rng):
            temper = self.rng.choice(tempers(self.play.content).moods)
            text = f"{name} ({temper}), whose people and goals Regnal will supply"
            yield Proposal(_RIVALS, text, partial(changes, name, temper))

    def people(self, faction: int, eligible: Sequence[int]) -> Iterator[Proposal]:
        """Yields a leader and an heir from among the `eligible` if it can, and then newcomers."""
        world, heroes = self.world, self.play.state.sheets.heroes
        heading = f"The people of {mid_sentence(self.roster[faction])}"
        spare = [id for id in eligible if world.characters[id].office not in (LEADER, HEIR)]
        spare = [id for id in spare if world.characters[id].office != self.words.elder]
        spare.sort(key=lambda id: (id in heroes, bool(world.characters[id].office)))
        count = len(world.able(faction))
        for office in (LEADER, HEIR):
            holder = world.holder_of(office, faction)
            if holder and world.characters[holder].may_hold_office:
                continue
            if spare:
                text = f"{self.roster[spare[0]]} becomes {office}"
                yield proposal(heading, text, events.Appointed(spare.pop(0), office))
            else:
                yield self.newcomer(heading, faction, office)
                count += 1
        if count < _FEWEST_PEOPLE:
            yield self.newcomer(heading, faction, self.rng.choice(self.words.fighters))
            if self.rng.random() < _FOURTH_PERSON:
                yield self.newcomer(heading, faction, self.rng.choice(self.words.talkers))

    def traits(self, people: Sequence[int]) -> Iterator[Proposal]:
        known = {fact.about for fact in self.world.facts.values()}
        for id in people[:_MOST_WITH_TRAITS]:
            if id not in known and id not in self.play.state.sheets.heroes:
                yield self.trait(id)

    def assets(self) -> Iterator[Proposal]:
        def changes(place: int, text: str, ids: Ids) -> list[events.Change]:
            return [events.FactRecorded(next(ids.facts), place, text, "+", role="asset")]

        known = {fact.about for fact in self.world.facts.values() if fact.role != "damage"}
        for id in (id for id in self.play.state.board.in_play if id not in known):
            text = self.unused(saga_words(self.play.content).assets)
            heading = "What each place is good for"
            yield Proposal(heading, f"{self.roster[id]}: {text}", partial(changes, id, text))

    def goals(self) -> Iterator[Proposal]:
        state = self.play.state
        for id in (id for id in state.current_factions if not state.realm.factions[id].goal):
            for goal in [each for each in next_goals(self.play, id) if each.target][:1]:
                yield proposal("Goals", f"{self.roster[id]}: {goal.text}", events.GoalSet(id, goal))

    def borders(self, among: Sequence[int]) -> Iterator[Proposal]:
        """Yields borders for each place with none: to the hexes that it touches, or the nearest."""
        places = self.play.state.board.places
        at = {id: hex for id in among if (hex := places[id].at)}
        lone = {id for id in at if not places[id].neighbours}
        pairs = (pair for pair in combinations(at, 2) if not lone.isdisjoint(pair))
        links = [(a, b) for a, b in pairs if distance(at[a], at[b]) == 1]
        for id in sorted(lone) if len(at) > 1 else ():
            if not any(id in link for link in links):
                others = (other for other in at if other != id)
                links.append((id, min(others, key=lambda it: distance(at[id], at[it]))))
        for a, b in links:
            text = f"{self.roster[a]} borders {mid_sentence(self.roster[b])}"
            yield proposal(_BORDERS, text, events.PlaceSet(a, self.roster[a], None, (b,)))

    def land(self) -> Iterator[Proposal]:
        """Yields an unheld place for each faction that holds none."""
        state, board = self.play.state, self.play.state.board
        unheld = [id for id, place in board.in_play.items() if not place.holder]
        self.rng.shuffle(unheld)
        landless = (id for id in state.current_factions if not board.held_by(id))
        for faction, place in zip(landless, unheld, strict=False):
            text = f"{self.roster[place]} is held by {mid_sentence(self.roster[faction])}"
            taken = events.PlaceTaken(place, faction, None, state.turn, ceded=True)
            yield proposal("Land", text, taken)


def _proposals(play: Play, kind: str, rng: Random) -> Iterator[Proposal]:
    state, board, inventor = play.state, play.state.board, Inventor(play, rng)
    if kind == "all":
        yield from inventor.factions()
    if kind in ("people", "all"):
        for faction in state.current_factions:
            yield from inventor.people(faction, state.world.able(faction))
    if kind in ("goals", "all"):
        yield from inventor.goals()
    if kind in ("borders", "all"):
        # Scenery is brought into play only if that is all that the player can have meant.
        only_scenery = kind == "borders" and not board.in_play
        yield from inventor.borders(list(board.places if only_scenery else board.in_play))
        yield from inventor.land()
    if kind in ("traits", "all"):
        for faction in state.current_factions:
            yield from inventor.traits(state.world.able(faction))
        yield from inventor.assets()


def invent(play: Play) -> None:
    """Propose the people, goals, borders or traits that your world lacks, or all."""
    question = Question("What shall Regnal propose?", choices=[*map(Choice, KINDS)])
    kind = play.ask("what", question, one_of(KINDS, "kind of thing"))
    # Saved with the question, so that the list that is accepted is the one that was shown.
    seed = play.kept("seed", 0) or play.random(f"line {play.state.lines}: invent").getrandbits(48)
    play.keep("seed", seed)
    proposals = list(_proposals(play, kind, Random(seed)))
    if not proposals:
        play.tell("Regnal finds nothing of that kind to add.")
        return
    question = Question(
        "Which shall be struck from the list?",
        "Numbers strike items, as in 2 5-7. /cancel adds nothing.",
        aside="Enter accepts all",
        kind="list",
        choices=[
            *(Choice(str(n), "", it.text, it.heading) for n, it in enumerate(proposals, 1)),
            enter("Accept all"),
        ],
        details=list(_listed(proposals)),
    )
    struck = _read_numbers(play.listen(question), len(proposals))
    kept = [each for number, each in enumerate(proposals, 1) if number not in struck]
    with play.quietly():
        accept(play, kept)
        if any(each.heading in (_BORDERS, _RIVALS) for each in kept):
            turn_on_moves(play)
            lay_out_map(play)
    play.tell(f"Added {len(kept)} of {len(proposals)}. /undo takes them back.")


def _listed(proposals: Sequence[Proposal]) -> Iterator[Row]:
    width = len(str(len(proposals)))
    for number, each in enumerate(proposals, 1):
        if number == 1 or each.heading != proposals[number - 2].heading:
            yield row(strong(each.heading))
        yield row(Span(f"{number:>{width}}  ", "mark"), each.text, indent=2, hang=width + 2)


def _read_numbers(typed: str, most: int) -> set[int]:
    """Returns the numbers in a list such as `2, 5-7`."""
    if typed.lower() in ("no", "n", "yes", "y"):  # it could answer "accept?" or "strike any?"
        raise Refusal("Press Enter to accept the list, give numbers to strike, or /cancel.")
    struck: set[int] = set()
    for piece in re.findall(r"[^\s,;]+", re.sub(r" ?[-–] ?", "-", typed)):
        ends = [number_between(it, 1, most, "An item to strike") for it in piece.split("-", 1)]
        struck.update(range(min(ends), max(ends) + 1))
    return struck

"""Commands for facts, characters, threads, clocks and names."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import (
    SKIP,
    SKIPS,
    Play,
    ask_known,
    ask_new_or_old,
    ask_words,
    choices_of,
    current,
    needed,
)
from regnal.engine.question import Choice, Hints, Question, numbers
from regnal.game.rules.people import things_named
from regnal.game.rules.sheets import read_number_name
from regnal.game.rules.story import turn_on_moves
from regnal.state.model import SIGN_NAMES, Clock, Fact, Project, Sign, State
from regnal.state.roster import (
    CHARACTER,
    CLOCK,
    CONFLICT,
    FACTION,
    PLACE,
    PROJECT,
    SUBJECTS,
    THREAD,
    read_name,
)
from regnal.state.sheets import Number
from regnal.text.matching import matches, name_key, one_of, pick
from regnal.text.private import MARK, NOTE, public
from regnal.text.refusal import Refusal
from regnal.text.rows import row
from regnal.text.words import mid_sentence, number_between, one_line, quoted

NOBODY = ("nobody", "no one", "none")
RENAMEABLE = (FACTION, CHARACTER, CONFLICT, PLACE, CLOCK, PROJECT, THREAD)
LARGEST_CLOCK = 100


def _ask_subject(play: Play, what: str) -> tuple[int, str]:
    about = ask_known(play, "name", f"Whom is the {what} about?", *SUBJECTS)
    return about, play.state.roster[about]


def _same(text: str, facts: Iterable[Fact]) -> Fact | None:
    return next((fact for fact in facts if name_key(fact.text) == name_key(text)), None)


def keep_secret(play: Play) -> None:
    """Record a fact that no export holds until it is revealed."""
    world, (about, name) = play.state.world, _ask_subject(play, "secret")

    def read(typed: str) -> tuple[str, list[str]]:
        """Returns the secret, and apart from it any notes, which stay private when it comes out."""
        notes = NOTE.findall(typed) if public(typed) else []
        text = needed(one_line((public(typed) or typed).replace(MARK, "")))
        if _same(text, (*world.facts_about([about]), *world.told_secrets([about]))):
            raise Refusal(f"That is already recorded of {name}; /facts lists what is.")
        return text, [note.replace(MARK, "").strip() for note in notes]

    question = Question(f"What is the secret of {name}?", "No export holds it until you reveal it.")
    text, notes = play.ask("text", question, read)
    play.record(events.SecretKept(world.facts_ever + 1, about, text))
    play.record_all(events.NoteTaken(note) for note in notes if note)


def _ask_which(play: Play, text: str, what: str, facts: Sequence[Fact]) -> Fact:
    how = "Any part of the fact will do; Tab lists them."
    question = Question(text, how, choices=[Choice(fact.text) for fact in facts])
    return play.ask("text", question, lambda typed: pick(typed, ((f.text, f) for f in facts), what))


def reveal(play: Play) -> None:
    """Make a secret known, from this turn on."""
    about, name = _ask_subject(play, "secret")
    secrets = play.state.world.told_secrets([about])
    secret = _ask_which(play, f"Which secret of {name} comes out?", f"secret of {name}", secrets)
    sign: Sign | None = "-" if play.state.has_board else None
    play.record(events.SecretRevealed(secret.id, about, secret.text, sign))


def forget(play: Play) -> None:
    """Strike a fact; its history is kept."""
    world, (about, name) = play.state.world, _ask_subject(play, "fact")
    facts = [*world.facts_about([about]), *world.told_secrets([about])]
    fact = _ask_which(play, f"What is no longer true of {name}?", f"fact about {name}", facts)
    play.record(events.FactStruck(fact.id))


def protect(play: Play) -> None:
    """Stop Regnal from killing or exiling someone, or from striking the facts about a name."""
    roster = play.state.roster

    def read(typed: str) -> int | None:
        is_all = name_key(typed) == "all" and not roster.whole(typed, *SUBJECTS)
        return None if is_all else roster.find(typed, *SUBJECTS)

    choices = [Choice("all", "everything that you wrote"), *current(play, *SUBJECTS)]
    about = play.ask("name", Question("Who or what is protected?", choices=choices), read)
    on = one_of(("on", "off"), "setting")(play.given("off") or "on") == "on"
    play.record(events.Protected(about, on))
    if about is None:
        what = "The people and facts that you write are"
    elif roster.kind_of(about) == CHARACTER:
        what = f"{roster[about]} and the facts about them are"
    else:
        what = f"The facts about {mid_sentence(roster[about])} are"
    play.tell(f"{what} {'protected' if on else 'no longer protected'}.")


def faction_or_nobody(state: State, typed: str) -> int | None:
    is_nobody = name_key(typed) in NOBODY and not state.roster.whole(typed, FACTION)
    return None if is_nobody else state.roster.find(typed, FACTION)


def ask_faction_or_nobody(play: Play, text: str) -> int | None:
    factions = [Choice(play.state.roster[id]) for id in play.state.current_factions]
    question = Question(text, "A faction, or nobody.", choices=[*factions, Choice(NOBODY[0])])
    return play.ask("faction", question, lambda typed: faction_or_nobody(play.state, typed))


def join(play: Play) -> None:
    """Make someone a member, whose facts count for the faction."""
    who = ask_known(play, "character", "Who joins a faction?", CHARACTER)
    play.record(events.Joined(who, ask_faction_or_nobody(play, "Which faction?")))


def open_thread(play: Play) -> None:
    """Open a question to come back to."""
    roster = play.state.roster
    text = ask_words(play, "text", "What is left open?", "A question to come back to.")
    known = roster.whole(text, THREAD)
    if known and roster.is_current(known):
        raise Refusal(f"{quoted(text)} is already an open thread; /close ends it.")
    play.record(events.ThreadOpened(known or roster.next_id, text))


def close(play: Play) -> None:
    """Close a thread, or put a clock or a project away."""
    id = ask_known(play, "thread", "Which thread is closed?", THREAD, CLOCK, PROJECT)
    play.record(events.Closed(id))


def rename(play: Play) -> None:
    """Rename anything; its history follows."""
    roster, hero = play.state.roster, play.state.sheets.hero
    numbers = {name_key(each.name): each for each in play.state.sheets.of(hero)}

    def read_old(typed: str) -> int | Number:
        if name_key(typed) in numbers and not roster.whole(typed, *RENAMEABLE):
            return numbers[name_key(typed)]
        # Threads and clocks often mention a faction, and should not make its name doubtful.
        players = roster.ever(FACTION, CHARACTER, CONFLICT, PLACE)
        others = roster.current(CLOCK, PROJECT, THREAD)
        exact = roster.whole(typed, *RENAMEABLE)
        among = players if matches(typed, roster.named(players)) else players + others
        return exact or roster.find_among(typed, among, FACTION, CHARACTER, CONFLICT)

    def read_new(typed: str) -> str:
        name = read_number_name(typed) if isinstance(old, Number) else read_name(typed)
        same = numbers.get(name_key(name)) if isinstance(old, Number) else None
        if (same or roster.whole(name, *RENAMEABLE)) not in (None, old):
            raise Refusal(f"There is already something called {name}; choose another name.")
        return name

    question = Question("What is renamed?", choices=current(play, *RENAMEABLE))
    old = play.ask("old", question, read_old)
    was = old.name if isinstance(old, Number) else roster[old]
    new = play.ask("new", Question(f"{was} is now called?"), read_new)
    if isinstance(old, Number):
        play.record(events.NumbersSet(hero or 0, (replace(old, name=new),), (replace(old),)))
    else:
        play.record(events.Renamed(old, new, was))


def merge(play: Play) -> None:
    """Make two characters or two places one, named B."""
    roster = play.state.roster

    def read_old(typed: str) -> int:
        mergeable = roster.named(roster.current(CHARACTER, PLACE))
        if not matches(typed, mergeable) and matches(typed, roster.named(roster.current(FACTION))):
            raise Refusal("Only people and places can be merged; /retire takes a faction out.")
        return roster.find(typed, CHARACTER, PLACE)

    how = "Any part of the name will do; Tab lists them."
    given_up = Question("Which name is given up?", how, choices=current(play, CHARACTER, PLACE))
    old = play.ask("a", given_up, read_old)
    kind = roster.kind_of(old)
    others = [id for id in roster.current(kind) if id != old]

    def read(typed: str) -> int:
        if roster.whole(typed, kind) == old:
            raise Refusal(f"{roster[old]} is already one {kind}; name the other.")
        return roster.find_among(typed, others, kind)

    question = Question(f"{roster[old]} is the same as?", choices=choices_of(roster, others))
    play.record(events.Merged(old, play.ask("b", question, read)))


def _ask_size(play: Play, default: int) -> int:
    sizes = [Choice(size) for size in ("4", "6", "8", "10")]
    return play.ask(
        "size",
        Question("How many segments?", aside=f"Enter: {default}", choices=sizes),
        lambda typed: number_between(typed or str(default), 1, LARGEST_CLOCK, "A clock's size"),
    )


def set_clock(play: Play) -> None:
    """Start a progress clock, or resize one."""
    id, name = ask_new_or_old(play, "What does the clock count towards?", CLOCK)
    clock = play.state.world.clocks.get(id, Clock(size=6))
    size = _ask_size(play, clock.size)
    play.record(events.ClockSet(id, name, size, min(size, clock.filled)))


def set_project(play: Play) -> None:
    """Start a faction's clock, which becomes a strength once full."""
    projects = play.state.world.projects
    faction = ask_known(play, "faction", "Whose project?", FACTION)
    id, name = ask_new_or_old(play, "What is being built or prepared?", PROJECT)
    if id not in projects or projects[id].faction != faction:  # two factions may each have a fleet
        own = (each for each in projects if projects[each].faction == faction)
        same = (each for each in own if name_key(play.state.roster[each]) == name_key(name))
        id = next(same, play.state.roster.next_id)
    project = projects.get(id, Project(faction, size=4))
    project = replace(project, size=_ask_size(play, project.size), hidden=False)
    turn_on_moves(play)
    play.record_all(events.project_changed(play.state, id, name, project))


def tick(play: Play) -> None:
    """Advance a clock or a project; a negative N winds it back."""
    world, id = play.state.world, ask_known(play, "clock", "Which clock?", CLOCK, PROJECT)
    name, clock = play.state.roster[id], world.clocks.get(id) or world.projects[id]
    ticks = number_between(play.given("n") or "1", -LARGEST_CLOCK, LARGEST_CLOCK, "The ticks")
    filled = max(0, min(clock.size, clock.filled + ticks))
    if filled == clock.filled:
        raise Refusal(f"{name} would stay at {filled} of {clock.size}; /close puts a clock away.")
    if isinstance(clock, Clock):
        play.record(events.ClockSet(id, name, clock.size, filled))
        return
    play.record_all(events.project_changed(play.state, id, name, replace(clock, filled=filled)))


def set_deadline(play: Play) -> None:
    """Start a clock that ticks at each turn's end, and then tells WHAT."""
    id, name = ask_new_or_old(play, "What is coming?", CLOCK)
    turns = play.ask(
        "turns",
        Question("In how many turns?", choices=numbers(1, 6)),
        lambda typed: number_between(typed, 1, LARGEST_CLOCK, "The turns"),
    )
    what = ask_words(play, "what", "What happens then?", "It stays private until it does.")
    play.record(events.DeadlineSet(id, name, turns, what))


def tick_deadlines(play: Play) -> None:
    for id, clock in play.state.world.clocks.items():
        if clock.what_happens and clock.filled < clock.size:
            play.record(events.ClockSet(id, play.state.roster[id], clock.size, clock.filled + 1))


def fallen_deadlines(state: State) -> list[int]:
    clocks = state.world.clocks.items()
    return [id for id, clock in clocks if clock.what_happens and clock.filled == clock.size]


def meet_deadline(play: Play) -> None:
    for id in fallen_deadlines(play.state)[:1]:  # none, if it was closed or wound back meanwhile
        what = row(f"{play.state.roster[id]}: {play.state.world.clocks[id].what_happens}")
        question = Question("What happens?", SKIPS, kind="story", choices=SKIP, about=[what])
        play.record(events.DeadlineMet(id, play.listen(question)))


def record_fact(play: Play) -> None:
    """Record something lasting, to argue with later."""
    _record_fact(play, None)


def record_strength(play: Play) -> None:
    """Record a fact that helps, or mark a known one so."""
    _record_fact(play, "+")


def record_weakness(play: Play) -> None:
    """Record a fact that hinders, or mark a known one so."""
    _record_fact(play, "-")


def _record_fact(play: Play, sign: Sign | None) -> None:
    world, (about, name) = play.state.world, _ask_subject(play, SIGN_NAMES[sign])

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
        play.record(events.FactSigned(known.id, sign))
    else:
        fact = events.FactRecorded(world.facts_ever + 1, about, text, sign, written=True)
        play.record(replace(fact, bears_on=_bearing(play.state, about, text)))


def _bearing(state: State, about: int, text: str) -> tuple[int, ...]:
    """Returns what a fact is about and names, if it comes of the hero's scenes."""
    is_heros = about in state.sheets.heroes or state.is_zoomed_in or not state.realm.in_turn
    if not (state.sheets.hero and state.realm.factions and is_heros):
        return ()
    return tuple(dict.fromkeys([about, *things_named(state, text)]))

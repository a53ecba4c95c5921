"""Commands that ask the oracle, roll on a table or roll a conversation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from random import Random

from msgspec.structs import replace

from regnal.chance.comparisons import Outcome, Roll
from regnal.chance.dice import OwnFaces, Term, Throw
from regnal.chance.rolls import Request, read_request, roll, roll_named, roll_row
from regnal.chance.table import Content, table_of
from regnal.engine.play import Play, ask_known, needed
from regnal.engine.question import Choice, Hints, Question, enter
from regnal.events import Consulted, Drawn, OracleAsked, OracleChosen, Rolled, Talked
from regnal.game.rules.content import saga_words
from regnal.game.rules.oracle import Oracle, Query, chance_in, incidents, known_odds
from regnal.game.rules.view import FactionView
from regnal.state.model import OWN_DICE, State
from regnal.state.roster import CHARACTER, FACTION, LISTS
from regnal.text.matching import name_key, one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import warning
from regnal.text.words import clause, listed, one_line

_EVENT = "/event"  # in place of a table's name, for /reroll
_USUAL = ("off", "regnal", "built-in", "builtin", "default", "none")
_BEAT = ("stance", "topic", "offer", "demand", "stance")


def random_for(play: Play, what: str) -> Random:
    """Returns the dice for this line. After an undo, only the very same words roll the same."""
    return play.random(f"line {play.state.lines + 1}: {what[:200]}")


def record_roll(play: Play, event: Consulted) -> None:
    """Records a roll. While an action is being argued, the roll joins that action's passage."""
    action = play.state.action_at_hand
    if action and action.die is None and not play.state.is_zoomed_in:
        event = replace(event, action=action.id)
    play.record(event)


def _own_throw(play: Play, request: Request, purpose: str) -> Throw | None:
    if OWN_DICE not in play.state.settings:
        return None
    dice = request.dice
    is_one_die = str(dice)[1:].isdigit()
    text = f"What does your {dice} show?" if is_one_die else f"What is your total for {dice}?"
    question = Question(text, "Enter lets Regnal roll.", aside=purpose, choices=[enter("Roll")])
    return play.ask("die", question, lambda typed: request.read_total(typed) if typed else None)


def _oracle(state: State, content: Content) -> Oracle:
    name = state.oracle.oracle
    try:
        return Oracle(content, name, state.oracle.tension)
    except Refusal as refusal:
        raise Refusal(
            f"{refusal}{' /oracle off goes back to the usual one.' * bool(name)}"
        ) from None


def offer_odds(state: State, content: Content) -> Iterator[Choice]:
    with suppress(Refusal):  # the question itself will be told why
        yield from starmap(Choice, _oracle(state, content).odds.items())


def ask(play: Play) -> None:
    """Ask the oracle, odds first; ? is short for it."""
    record_roll(play, _asked(play, _oracle(play.state, play.content).read(play.given("question"))))


def _asked(play: Play, query: Query) -> OracleAsked:
    own = _own_throw(play, query.request, query.question or "the oracle")
    return query.answered(play.content, random_for(play, f"{query.odds} {query.question}"), own)


def _oracles(content: Content) -> Iterator[Choice]:
    yield Choice(_USUAL[0], "Regnal's own")
    known = known_odds(content)
    for table in content.tables():
        if any(chance_in(column, known) is not None for column in table.columns):
            yield Choice(table.name, table.file)
    nested = (table.headings for table in content.tables() if len(table.headings) > 1)
    parents = (headings[-2] for headings in nested if name_key(headings[-1]) in known)
    yield from map(Choice, dict.fromkeys(parents))


def choose_oracle(play: Play) -> None:
    """Answer questions from your own tables; off goes back."""

    def read(typed: str) -> tuple[str, list[str]]:
        name = needed(one_line(typed))
        if name.lower() in _USUAL:
            return "", []
        if name.endswith("?"):
            raise Refusal("/oracle chooses whose tables answer; to ask, begin the line with ?.")
        return name, list(Oracle(play.content, name).odds)

    question = Question(
        "Which oracle answers?",
        "A table of yours with a column for each odds, or the heading above a table for each.",
        aside=f"now {play.state.oracle.oracle or 'the usual one'}; off is Regnal's own",
        choices=list(_oracles(play.content)),
    )
    name, odds = play.ask("name", question, read)
    play.record(OracleChosen(name))
    if name:
        its = f"Its odds: {listed(odds)}." if odds else "It is the same at any odds."
        play.tell(f"{its} /oracle off goes back to Regnal's own.")


def draw_event(play: Play) -> None:
    """Draw an event that names your own factions, people, places or threads."""
    record_roll(play, _event(play))


def _event(play: Play) -> Rolled:
    """Rolls an event. It never asks for the player's die, since some rows are left out."""
    return rolled(_EVENT, incidents(play), play.content, random_for(play, _EVENT), None)


def _tables(content: Content) -> Iterator[Choice]:
    for name, kind in LISTS.items():
        yield Choice(name, f"picks a current {kind}")
    for table in content.tables():
        yield Choice(table.name, f"{table.dice}, {table.file}")


def roll_on(play: Play) -> None:
    """Roll dice, a table, or factions, characters, places, threads."""
    question = Question("Roll what?", "Dice such as 2d6+1, or a table. Tab lists the tables.")
    hints = Hints(lambda: _tables(play.content))
    request = play.ask("what", question, lambda typed: _request(play, needed(typed)), hints)
    what = one_line(play.kept("what", ""))
    record_roll(play, _rolled(play, what, request))


def draw_from(play: Play) -> None:
    """Draw cards, or from a table, with no repeats until it is used up or shuffled."""

    def read(typed: str) -> tuple[str, Request]:
        request = _request(play, needed(typed))
        if request.table is None:
            raise Refusal(f"{request.dice} is dice; /draw needs a table, and /roll rolls dice.")
        return one_line(typed), request

    question = Question(
        "Draw from which table?", "No row comes twice until all have. Tab lists the tables."
    )
    what, request = play.ask("table", question, read, Hints(lambda: _tables(play.content)))
    rows = [each for each in request.table.rows if request.text_of(each)] if request.table else []
    shuffles = bool(play.given("shuffle") and one_of(["shuffle"], "word")(play.given("shuffle")))
    drawn = Counter(() if shuffles else play.state.oracle.drawn.get(request.title, ()))
    left = []
    for each in rows:  # by their words, so that a row added to the file shifts nothing
        drawn[request.text_of(each)] -= 1
        left += [each] if drawn[request.text_of(each)] < 0 else []
    rng, is_fresh = random_for(play, f"draw {what}"), shuffles or not left
    left = left or rows
    weights = [each.high - each.low + 1 if each.high - each.low < 1000 else 1 for each in left]
    chosen = rng.choices(left, weights)[0]
    text = roll_row(request, chosen, play.content, rng)
    play.record(Drawn(request.title, request.text_of(chosen), text, len(left) - 1, is_fresh))


def _request(play: Play, what: str) -> Request:
    if what.lower() not in LISTS:
        return read_request(what, play.content)
    table = table_of(what.lower(), play.state.roster.lists()[what.lower()])
    return Request(table.dice, table)


def _rolled(play: Play, what: str, request: Request) -> Rolled:
    if rolls := request.rolls:
        # A label is left out, so that undoing to mend one keeps the dice.
        name = ", ".join(map(str, rolls)) if any(each.label for each in rolls) else what
        own_dice = _own_total(play, request) if _is_a_sum(rolls) else own_outcomes(play, rolls)
        rng = random_for(play, name)
        return dice_rolled(what, rolls, own_dice or [each.throw(rng) for each in rolls])
    own = _own_throw(play, request, request.title)
    if request.table:
        play.rows += map(warning, request.table.warnings[:3])
    return rolled(what, request, play.content, random_for(play, what), own)


def _is_a_sum(rolls: Sequence[Roll]) -> bool:
    """Whether it is one roll of dice and plain numbers, which a player adds up at a glance."""
    parts = (part for _, part in rolls[0].dice.steps)
    is_simple = all(isinstance(it, Term) or str(it).isdigit() for it in parts)
    return is_simple and len(rolls) == 1 and not (rolls[0].target or rolls[0].twice)


def _own_total(play: Play, request: Request) -> list[Outcome]:
    throw = _own_throw(play, request, request.rolls[0].label)
    return [Outcome(throw)] if throw else []


def own_outcomes(play: Play, rolls: Sequence[Roll]) -> list[Outcome]:
    """Asks once for the faces of the player's own dice. Returns nothing if Regnal is to roll."""
    if OWN_DICE not in play.state.settings:
        return []
    terms = [term for each in rolls for term in each.terms]

    def read(typed: str) -> list[Outcome]:
        faces = OwnFaces(typed)
        outcomes = [each.throw(faces) for each in rolls] if typed else []
        faces.refuse_spare()
        return outcomes

    dice = listed(str(Term(each.count, each.sides, each.count)) for each in terms)
    extra = ", then any extra dice" if any(it.explodes or it.rerolled for it in terms) else ""
    how = f"Every face in that order{extra}, with spaces between. Enter lets Regnal roll."
    question = Question("What do your dice show?", how, aside=dice, choices=[enter("Roll")])
    return play.ask("faces", question, read)


def dice_rolled(what: str, rolls: Sequence[Roll], outcomes: Sequence[Outcome]) -> Rolled:
    made = []
    for each, outcome in zip(rolls, outcomes, strict=True):
        throw, working = outcome.throw, outcome.working if each.target or each.twice else ""
        event = Rolled(what, "", str(each), throw.faces, throw.total, str(outcome.value))
        made.append(replace(event, label=each.label, working=working, verdict=outcome.verdict))
    return replace(made[0], others=tuple(made[1:]))


def rolled(what: str, request: Request, content: Content, rng: Random, own: Throw | None) -> Rolled:
    result = roll(request, content, rng, own)
    faces, total = result.throw.faces, result.throw.total
    return Rolled(what, request.title, str(request.dice), faces, total, result.text)


def talk(play: Play) -> None:
    """Roll the next beat of a conversation."""
    speaker = ask_known(play, "a", "Who speaks?", FACTION, CHARACTER)
    listener = ask_known(play, "b", "To whom?", FACTION, CHARACTER)
    for id in (speaker, listener):
        if play.state.has_board and play.state.world.character(id).fate == "dead":
            raise Refusal(f"{play.state.roster[id]} is dead; name someone else.")
    if speaker == listener:
        raise Refusal("A conversation takes two; name someone else to speak to.")
    record_roll(play, _talked(play, speaker, listener))


def _talked(play: Play, speaker: int, listener: int) -> Talked:
    rng = random_for(play, f"talk {speaker} {listener}")
    parts = (roll_named(f"Conversation {part}", play.content, rng) for part in _BEAT)
    stance, topic, offer, demand, reception = parts
    talked = Talked(speaker, listener, stance, topic, offer, demand, reception)
    if play.state.has_board:
        return replace(talked, **subjects(play, speaker, listener, rng))
    return talked


def reroll(play: Play) -> None:
    last = play.state.oracle.last
    event: Consulted
    if last.kind == "ask":
        event = _asked(play, _oracle(play.state, play.content).query(last.odds, last.what))
    elif last.what == _EVENT:
        event = _event(play)
    elif last.kind == "talk":
        event = _talked(play, *last.speakers)
    else:
        event = _rolled(play, last.what, _request(play, last.what))
    record_roll(play, replace(event, again=True))


def subjects(play: Play, speaker: int, listener: int, rng: Random) -> dict[str, str]:
    """Returns a topic, an offer and a demand that are true of the two, where there is one."""
    state, phrases = play.state, saga_words(play.content).talk
    found: dict[str, list[str]] = {}
    for key, id in _matters(play, speaker, listener):
        part = key.partition("_")[0]
        found.setdefault(part, []).append(clause(phrases[key], it=state.roster[id]))
    for tie in state.people.ties_of(speaker):
        if listener in (tie.a, tie.b):
            names = {"a": state.roster[tie.a], "b": state.roster[tie.b], "text": tie.text}
            found.setdefault("topic", []).append(clause(phrases["topic_tie"], **names))
    return {part: rng.choice(own) for part, own in found.items()}


def _matters(play: Play, speaker: int, listener: int) -> Iterator[tuple[str, int]]:
    state = play.state
    us, them = (state.owner(id) for id in (speaker, listener))
    if not us or not them or not {us, them} <= state.realm.factions.keys():
        return
    view, theirs = FactionView(play, us), state.goals.current.get(them)
    if us == them:
        yield from (("topic_war", war) for war in view.enemies.values())
        yield from (("topic_captive", id) for id in view.captors.values())
        yield from (("topic_goal", id) for id in filter(None, [view.goal.target]))
        return
    if them in view.enemies:
        yield from (("topic_war", view.enemies[them]), ("offer_peace", view.enemies[them]))
    for third in (id for id in view.enemies_of[them] if id != us):
        yield ("topic_enemy", third) if third in view.enemies else ("offer_help", third)
    unshared = (id for id in view.enemies if id != them and id not in view.enemies_of[them])
    yield from (("demand_help", id) for id in unshared)
    for id, place in view.places.items():
        if place.holder == them and (id in view.goals or place.former == us):
            yield from (("topic_place", id), ("demand_place", id))
        elif place.holder == us and ((theirs and theirs.target == id) or place.former == them):
            yield from (("topic_place", id), ("offer_place", id))
    for id, who in view.world.characters.items():
        if who.fate == "captive" and {who.faction, who.by} == {us, them}:
            yield "topic_captive", id
            yield "offer_captive" if who.by == us else "demand_captive", id
    yield from (("offer_silence", them) for _ in view.state.secrets_held(us, them)[:1])
    yield from (("topic_betrayal", a) for a, b in view.board.betrayals if {a, b} == {us, them})

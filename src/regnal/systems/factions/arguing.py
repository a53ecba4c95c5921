"""Asking why an action might work or fail, with the facts that are at hand."""

from collections.abc import Iterator, Sequence

from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, enter
from regnal.engine.state import State
from regnal.systems.factions.action_events import action_title, both_sides
from regnal.systems.factions.arguments import STRIKE, AtHand, Case, as_argument
from regnal.systems.factions.model import Action, Argument, Realm, action_at_hand, facts_at_hand
from regnal.systems.factions.rules import MOST_ARGUMENTS, chance, odds
from regnal.systems.moves.model import Position
from regnal.systems.moves.offers import Offer, offers, side_of
from regnal.systems.moves.outcomes import gone, stake
from regnal.systems.moves.wording import wording
from regnal.systems.story.settings import MOVES
from regnal.systems.world.model import PLACE, Fact, Secret, World
from regnal.text.matching import long_words, name_key
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, for_terminal, quiet, row, warning
from regnal.text.words import quoted

MOST_FACTS_SHOWN = 10
MOST_CHOICES = 40  # facts; the rest can still be typed
LONGEST_LIKELY_ARGUMENT = 140
_SIDES = ("for", "against", "")


def argue(play: Play, action: Action, filled: Case) -> Case:
    """`filled` holds what a rival has already argued."""
    case, filled = play.kept("case", filled), play.kept("filled", filled)
    if not case.closed:
        play.teach("arguments", "Up to 3 arguments a side, each ±1 on a d6. A total of 4 succeeds.")
    while not case.closed:
        offered = _offered(play, action)
        at_hand = AtHand(offered, play.state[World].told_secrets(), MOVES in play.state.settings)
        question = _question(play, action, case, filled, offered)
        line = play.listen(question, _hints(play.state, case, at_hand))
        case = case.after(line, at_hand)
        play.keep("case", case)
        if filled != Case():  # even if the faction changes hands before the roll
            play.keep("filled", filled)
        if at_hand.may_strike and STRIKE in line:
            play.rows += map(for_terminal, given(case))
        elif line.lower() in ("help", "undo", "quit", "exit"):
            meant = "/undo twice" if line.lower() == "undo" else f"/undo, then /{line.lower()}"
            play.rows.append(warning(f"{quoted(line)} is now an argument. Otherwise: {meant}."))
        elif max(map(len, line.split(";"))) > LONGEST_LIKELY_ARGUMENT:
            advice = "If it was story: /undo, and put /say before it."
            play.rows.append(warning(f"That paragraph is now an argument. {advice}"))
    return case


def _offered(play: Play, action: Action) -> list[Offer]:
    """With `moves` off: the facts, oldest first, so that a new one renumbers none."""
    state, world = play.state, play.state[World]
    parties = action.faction, *state[Realm].opponents(action.faction, action.conflict)
    subjects: dict[int, int | None] = {
        id: party for party in parties for id in world.with_members(party)
    }
    if MOVES not in state.settings:
        facts = [
            *facts_at_hand(state, action.faction, action.conflict),
            *world.told_secrets(subjects),
        ]
        return [Offer(fact.text, fact=fact) for fact in facts]
    position, found, words = Position(state), [], wording(play.shelf)
    if action.move and not gone(position, action, action.move, words):
        found = offers(position, action.faction, action.move, words, action.led_by)
        # Of the conflict's other factions, only the one that the move touches has a side in it.
        subjects = {
            id: party if party == action.faction else None for id, party in subjects.items()
        }
        if position.in_saga:  # where there are too many people to list bystanders
            subjects = {id: party for id, party in subjects.items() if party}
        if other := position.opponent(action.move):
            subjects |= dict.fromkeys(world.with_members(other), other)
    for id in position.places.keys() & {
        it.about for it in (*world.facts.values(), *world.told_secrets())
    }:
        if name_key(state.roster[id]) in name_key(action.aim):
            subjects[id] = position.places[id].holder or 0
    mended = action.move.target if action.move and action.move.on == "weakness" else None
    listed, aim = {offer.fact.id for offer in found if offer.fact}, long_words(action.aim)
    for fact in reversed([*world.facts_about(subjects), *world.told_secrets(subjects)]):
        if fact.id not in listed and fact.id != mended:
            party = subjects[fact.about]
            side = "" if party is None else side_of(fact, ours=party == action.faction)
            found.append(Offer(fact.text, side, fact, state.roster.kind_of(fact.about) == PLACE))
    found.sort(
        key=lambda offer: (
            not (offer.fact and offer.fact.about == action.led_by),
            not offer.bears,
            not aim & long_words(offer.text),
        )
    )
    # The first few of each side are numbered first, since only they are shown.
    by_side = [[offer for offer in found if offer.side == side] for side in _SIDES]
    turns = sorted((rank, side) for side, own in enumerate(by_side) for rank in range(len(own)))
    shown = MOST_FACTS_SHOWN
    order = [
        *sorted(turns[:shown], key=lambda at: at[1]),
        *sorted(turns[shown:], key=lambda at: at[1]),
    ]
    return [by_side[side][rank] for rank, side in order]


def _question(
    play: Play, action: Action, case: Case, filled: Case, offered: Sequence[Offer]
) -> Question:
    state = play.state
    ending = (
        "+ switches sides. Enter alone rolls."
        if case.against
        else "- switches sides. Enter moves on."
    )
    how = f"; separates arguments. {'# lists facts. ' if offered else ''}{ending}"
    if filled != Case():
        how = f"2, or words, add one; {STRIKE}2 strikes one. {ending}"
    goal = state[Realm].factions[action.faction].goal
    details = [row(quiet(f"Goal: {goal}"), indent=2, most_lines=1)] if goal else []
    return Question(
        "Why might it fail?" if case.against else "Why might it work?",
        how,
        aside=str(case),
        kind="argument",
        actor=action.faction,
        choices=[*_choices(state, case, offered), enter("Roll" if case.against else "Next")],
        about=about(play, action),
        details=details + _numbered(state, offered, MOST_FACTS_SHOWN, filled.pros + filled.cons),
        so_far=given(case),
        modifier=case.modifier,
        chance=chance(case.modifier),
    )


def _choices(state: State, case: Case, offered: Sequence[Offer]) -> Iterator[Choice]:
    sides = {"for": ("+", 1, case.pros), "against": ("-", -1, case.cons)}
    for number in _most_at_hand(state, len(offered), MOST_CHOICES):
        offer = offered[number - 1]
        if as_argument(offer) in case.pros + case.cons:
            continue
        whose = _subject(state, offer.fact).text.removesuffix(": ")
        for side in ("against", "for") if offer.side == "against" else sides:
            sign, _, argued = sides[side]
            if len(argued) < MOST_ARGUMENTS:
                yield Choice(f"{sign} #{number}", whose, offer.text, side, f"#{number}")
    for side, (sign, step, argued) in sides.items() if MOVES in state.settings else ():
        for each in argued:
            line = f"{sign} {STRIKE}{each.text.partition(';')[0]}"
            yield Choice(line, odds(case.modifier - step), each.text, f"given {side}")


def _hints(state: State, case: Case, at_hand: AtHand) -> Hints:
    def preview(line: str) -> str:
        try:
            return str(case.after(line.strip(), at_hand))
        except Refusal as refusal:
            return str(refusal)

    def completions() -> Iterator[Choice]:
        yield from (Choice(f"#{n}", each.text) for n, each in enumerate(at_hand.offered, 1))
        offered = {each.text for each in at_hand.offered}
        for fact in state[World].facts.values():
            if fact.text not in offered:
                yield Choice(fact.text, state.roster[fact.about])

    return Hints(completions, preview)


def about(play: Play, action: Action) -> list[Row]:
    rows = [BLANK, row(*action_title(play.state, action), hang=2)]
    rows += [row(quiet(action.reason), indent=2)] if action.reason else []
    if move := action.move:
        position, words = Position(play.state), wording(play.shelf)
        lost = gone(position, action, move, words)
        said = lost or stake(position, action.faction, move, action.cost, words)
        rows.append(row(said, indent=2))
    return rows


def given(case: Case) -> list[Row]:
    return [row(side, indent=2, hang=2) for side in both_sides(case.pros, case.cons)]


def _subject(state: State, fact: Fact | None) -> Span:
    secretly = " (secret)" if isinstance(fact, Secret) else ""
    return quiet(f"{state.roster[fact.about]}{secretly}: " if fact else "")


def _numbered(
    state: State, offered: Sequence[Offer], most: int | None = None, argued: Sequence[Argument] = ()
) -> list[Row]:
    """With too many to show, the rest are pointed to: the oldest, or those that bear least."""
    numbers, rows = _most_at_hand(state, len(offered), most), []
    by_side = MOVES in state.settings and any(offer.side for offer in offered)
    for number in numbers:
        offer = offered[number - 1]
        is_first = number == 1 or offered[number - 2].side != offer.side
        side = (offer.side or "either").capitalize() if is_first else ""
        label = f"{side:<8}" if by_side else ""
        mark = Span(f"#{number} ✓ " if as_argument(offer) in argued else f"#{number} ", "mark")
        parts = quiet(label), mark, _subject(state, offer.fact), offer.text
        rows.append(row(*parts, indent=2, hang=len(label) + 3, most_lines=most and 1))
    if numbers.start > 1:
        older = f"#1 to #{numbers.start - 1} are older: /facts or # shows them."
        rows.insert(0, row(quiet(older), indent=2))
    elif len(numbers) < len(offered):
        rest = f"#{numbers.stop} to #{len(offered)} bear less on this: /facts or # shows them."
        if numbers.stop == len(offered):
            rest = f"#{numbers.stop} bears less on this: /facts or # shows it."
        rows.append(row(quiet(rest), indent=2))
    return rows


def _most_at_hand(state: State, count: int, most: int | None) -> range:
    """The numbers of the first few or, with `moves` off, of the newest."""
    if most is None or count <= most:
        return range(1, count + 1)
    return range(1, most + 1) if MOVES in state.settings else range(count - most + 2, count + 1)


def list_facts(play: Play) -> None:
    state, world, action = play.state, play.state[World], action_at_hand(play.state)
    if action and action.die is None:
        rows = _numbered(state, _offered(play, action))
    else:
        rows = [
            row(
                _subject(state, fact),
                fact.text,
                quiet(f" ({fact.sign})" if fact.sign else ""),
                indent=2,
                hang=2,
            )
            for fact in (*world.facts.values(), *world.told_secrets())
        ]
    play.rows += rows or [row("There are no facts at hand; /fact NAME; TEXT records one.")]

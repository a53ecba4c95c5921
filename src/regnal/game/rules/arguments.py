"""The arguments for and against an action: what the board offers, and asking for them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, enter
from regnal.events import action_title
from regnal.events.turn import side_line
from regnal.game.rules.content import Words
from regnal.game.rules.moves import Position, SceneResult, gone, read_move, stake
from regnal.game.rules.people import things_named
from regnal.game.rules.stakes import NOTHING_AT_STAKE, STAKE, stake_rows
from regnal.state.model import (
    BEFRIEND,
    ON_PEOPLE,
    TAKE,
    Action,
    Argument,
    Fact,
    Move,
    Secret,
    Sign,
    State,
)
from regnal.text.matching import bare_words, long_words, name_key, pick
from regnal.text.private import MARK, public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, for_terminal, quiet, row, warning
from regnal.text.words import filled, one_line, quoted

TARGET = 4
MOST_ARGUMENTS = 3
Side = Literal["for", "against", ""]
STRIKE = "~"
_NUMBER = re.compile(r"([-+~]?) ?#?(\d+)\b")
_NUMBERS = re.compile(rf"(?:{_NUMBER.pattern}(?:[ ,&]|and\b)*+)++")  # such as `1 2, -4`
_SIGNS = {"+": False, "-": True, "−": True, "–": True}  # whether the sign means against
MOST_FACTS_SHOWN = 10
MOST_CHOICES = 40  # facts; the rest can still be typed
_MOST_DEEDS = 4
LONGEST_LIKELY_ARGUMENT = 140
_SIDES = ("for", "against", "")
_RULINGS = (STAKE, Choice("/zoom", label="Play it as a scene", group=STAKE.group))


def succeeds(die: int, modifier: int) -> bool:
    """Whether a roll succeeds. A natural 1 or 6 decides, whatever the arguments."""
    return die == 6 or (die != 1 and die + modifier >= TARGET)


@cache
def chance(modifier: int) -> float:
    return sum(succeeds(die, modifier) for die in range(1, 7)) / 6


def odds(modifier: int) -> str:
    """Returns the odds as they are shown beside the arguments: `needs 3+, 67%`."""
    winning = [die for die in range(1, 7) if succeeds(die, modifier)]
    needs = f"{winning[0]}+" if len(winning) > 1 else "6"
    return f"needs {needs}, {chance(modifier):.0%}"


class OfferedArgument(Struct, frozen=True, gc=False):
    text: str
    side: Side = ""
    fact: Fact | None = None
    bears: bool = True  # on this very move; only these does Regnal argue for a rival
    theirs: bool = False


def offers(
    position: Position, faction: int, move: Move, leader: int | None, *, bearing: bool = False
) -> list[OfferedArgument]:
    """Returns the weightiest first: whoever leads, the land, the place, then the two factions.

    With `bearing`, the factions' facts that do not bear on the move are left out.
    """
    other, words = position.opponent(move), position.words
    found = list(_of_leader(position, leader)) if leader else []
    if move.on in ON_PEOPLE:
        for fact in position.facts[move.target][::-1]:
            bears = move.hostile and bool(fact.sign)
            found.append(OfferedArgument(fact.text, side_of(fact, ours=False), fact, bears))
    for key, side, who in _lie_of_the_land(position, faction, move):
        text = words.arguments[key]
        text = filled(text, other=position.roster[who]) if who else text
        found.append(OfferedArgument(text, side))
    if move.target in position.places and move.on != "weakness":
        ours = move.on == "own place"
        for fact in position.facts[move.target][::-1]:
            bears = bool(fact.sign) and not ours
            found.append(OfferedArgument(fact.text, side_of(fact, ours=ours), fact, bears))
    for secret in position.state.secrets_held(faction, other) if other else ():
        text = secret.text if secret.told else ""
        found.append(OfferedArgument(text, "for", secret, move.hostile))
    mended = move.target if move.on == "weakness" else None
    for party in (faction, other) if other else (faction,):
        ours = party == faction
        counts = ours or move.effect != BEFRIEND  # the strong are no harder to befriend
        assets = position.assets[party] if ours else ()
        for fact in (*position.facts[party][::-1], *assets):
            bears = counts and bool(fact.sign) and suits(fact.text, fact.sign, move, words)
            if fact.id != mended and (bears or not bearing):
                side = side_of(fact, ours=ours)
                found.append(OfferedArgument(fact.text, side, fact, bears, not ours))
    if not position.deeds:
        return found
    return _after_deeds(position, found, faction, move, [other] if move.hostile else [], [other])


def _after_deeds(
    position: Position,
    found: list[OfferedArgument],
    faction: int,
    move: Move | None,
    enemies: Sequence[int | None],
    named: Sequence[int | None],
) -> list[OfferedArgument]:
    """Puts first what the heroes have lately done that bears on the action or on what it names."""
    mended = move.target if move and move.on == "weakness" else None
    names = {faction, *enemies, *named, move.target if move and not mended else None}
    known, first = {it.fact.id: it for it in found if it.fact}, []
    for deed in [it for it in position.deeds if not names.isdisjoint(it.bears_on)][:_MOST_DEEDS]:
        if isinstance(deed, SceneResult):
            first.append(OfferedArgument(deed.text, bears=False))
        elif deed.id != mended:
            owner = position.owner(deed.about)
            has_side = owner is not None and owner in (faction, *enemies)
            side = side_of(deed, ours=owner == faction) if has_side else ""
            first.append(known.get(deed.id) or OfferedArgument(deed.text, side, deed, bool(side)))
    return [*first, *(each for each in found if each not in first)]


def _of_leader(position: Position, leader: int) -> Iterator[OfferedArgument]:
    for fact in position.facts[leader][::-1]:
        yield OfferedArgument(fact.text, side_of(fact, ours=True), fact, bears=bool(fact.sign))
    if position.world.character(leader).fate == "wounded":
        text = filled(position.words.arguments["wounded"], other=position.roster[leader])
        yield OfferedArgument(text, "against")


def side_of(fact: Fact, *, ours: bool) -> Side:
    return "" if not fact.sign else "for" if (fact.sign == "+") == ours else "against"


def _lie_of_the_land(
    position: Position, faction: int, move: Move
) -> Iterator[tuple[str, Side, int | None]]:
    other, relation = position.opponent(move), position.board.relation
    if move.hostile and (place := position.places.get(move.target)):
        around = position.holders_around(move.target)
        if other and place.changed == position.state.turn:
            yield from (("just_taken", "against", other), ("just_roused", "against", None))
        if other and position.board.seats.get(other) == move.target:
            yield "seat", "against", other
        if around.count(faction) > 1:
            yield "two_sides", "for", None
        if faction not in around:
            yield "no_road", "against", None
        if move.effect == TAKE and not other:
            yield "unheld", "for", None
        if move.effect == TAKE and place.former == faction and not position.land[faction]:
            yield "exiles", "for", None
        for third in dict.fromkeys(filter(None, around)):
            ours = relation(faction, third) == "allied"
            theirs = other is not None and relation(other, third) == "allied"
            if third not in (faction, other) and ours != theirs:
                yield ("our_ally", "for", third) if ours else ("their_ally", "against", third)
    if move.effect == BEFRIEND and other:
        if relation(faction, other) == "hostile":
            yield "bad_blood", "against", None
        for third in position.factions:
            if relation(faction, third) == relation(other, third) == "hostile":
                yield "common_enemy", "for", third
                return


def suits(text: str, sign: Sign | None, move: Move, words: Words) -> bool:
    """Whether a fact bears on a move. In an attack, weaknesses and general strengths all do."""
    if move.hostile and sign == "-":
        return True
    suited = words.suited(text)
    is_general = move.hostile and (not suited or not suited.isdisjoint(words.conquests))
    return is_general or move.kind in suited


def is_martial(text: str, words: Words) -> bool:
    """Whether a strength would count towards taking a place."""
    return suits(text, "+", Move("", 0, "place", TAKE, hostile=True), words)


class AtHand(Struct, frozen=True):
    """What the player's words can stand for."""

    offered: Sequence[OfferedArgument]  # numbered from 1
    secrets: Sequence[Secret]
    has_board: bool  # without it, a bare number is only words, and ~ needs a whole argument


class Case(Struct, frozen=True, omit_defaults=True):
    pros: tuple[Argument, ...] = ()
    cons: tuple[Argument, ...] = ()
    against: bool = False  # the side being asked for
    closed: bool = False

    @property
    def modifier(self) -> int:
        return len(self.pros) - len(self.cons)

    def __str__(self) -> str:
        return f"{len(self.pros)} for, {len(self.cons)} against: {odds(self.modifier)}"

    def after(self, line: str, at_hand: AtHand) -> "Case":
        if not line:
            return Case(self.pros, self.cons, against=True, closed=self.against)
        pros, cons, against = list(self.pros), list(self.cons), self.against
        for piece in _pieces(line, at_hand):
            sides = [pros, cons]
            listed_side = _listed_side(piece, at_hand)
            if piece[:1] in _SIGNS:
                against, piece = _SIGNS[piece[0]], piece[1:].strip()
                sides = [cons if against else pros]
            if not piece:
                continue
            is_given = piece[1:] in map(_first_part, (*pros, *cons))
            if piece.startswith(STRIKE) and (at_hand.has_board or is_given):
                struck = _given(piece[1:].strip(), [*pros, *cons], at_hand)
                next(each for each in (*sides[::-1], cons, pros) if struck in each).remove(struck)
                continue
            is_against = listed_side == "against" if listed_side else against
            side = cons if is_against else pros
            if len(side) == MOST_ARGUMENTS:
                way = f"strike one with {STRIKE}" if at_hand.has_board else "keep the best three"
                name, other_sign = ("against", "+") if is_against else ("for", "-")
                raise Refusal(
                    f"{quoted(piece)} would be a fourth argument {name}; {way}, or start it with "
                    f"{other_sign} if it belongs to the other side."
                )
            argument = _argument(piece, at_hand)
            if at_hand.has_board and argument in side:
                raise Refusal(f"{quoted(piece)} is argued on that side already.")
            side.append(argument)
        return Case(tuple(pros), tuple(cons), against or len(pros) == MOST_ARGUMENTS)


def _pieces(line: str, at_hand: AtHand) -> Iterator[str]:
    """Yields each argument of a line. A piece that is all numbers is one for each."""
    for piece in map(one_line, split_outside_notes(line, ";\n")):
        if at_hand.has_board and _NUMBERS.fullmatch(piece):
            yield from (f"{sign}#{number}" for sign, number in _NUMBER.findall(piece))
        else:
            yield piece


def _listed_side(piece: str, at_hand: AtHand) -> Side:
    """Returns the side under which a number with no sign of its own is listed, if any."""
    number = re.fullmatch(r"# ?(\d{1,9})", piece)
    if number and 1 <= int(number[1]) <= len(at_hand.offered):
        return at_hand.offered[int(number[1]) - 1].side
    return ""


def as_argument(offer: OfferedArgument) -> Argument:
    if isinstance(offer.fact, Secret):
        return unseen(offer.text, offer.fact.id)
    return Argument(offer.text, offer.fact.id if offer.fact else None, offer.theirs)


def unseen(words: str, secret: int) -> Argument:
    """Returns a secret as an argument. Its words go into a private note."""
    note = f" {MARK} {words.replace(MARK, '')} {MARK}" if words else ""
    return Argument(f"something unseen{note}", secret)


def _argument(piece: str, at_hand: AtHand) -> Argument:
    numbered = at_hand.offered
    mark = "(?:# ?)?" if at_hand.has_board else "# ?"
    if number := re.fullmatch(rf"{mark}(\d{{1,100}})", piece):
        if not 1 <= int(number[1]) <= len(numbered):
            known = f"they run to #{len(numbered)}" if numbered else "/fact records one"
            raise Refusal(f"There is no fact {quoted(piece)} for this action; {known}.")
        return as_argument(numbered[int(number[1]) - 1])
    for secret in at_hand.secrets:  # however it is typed, or with its owner's name before it
        if f" {bare_words(secret.text)} " in f" {bare_words(public(piece))} ":
            is_exact = bare_words(secret.text) == bare_words(piece)
            return unseen(secret.text if is_exact else piece.replace(MARK, ""), secret.id)
    same = (as_argument(each) for each in numbered if each.text in piece)  # of perhaps hundreds
    return next((each for each in same if each.text == piece), Argument(piece))


def _first_part(argument: Argument) -> str:
    return split_outside_notes(argument.text, ";")[0]


def _given(typed: str, given: Sequence[Argument], at_hand: AtHand) -> Argument:
    if same := [each for each in given if _first_part(each) == typed]:
        return same[0]
    if re.fullmatch(r"#? ?\d+", typed):
        argument = _argument("#" + typed.lstrip("#"), at_hand)
        if argument not in given:
            raise Refusal(f"{quoted(argument.text)} is not being argued, so it cannot be struck.")
        return argument
    named = ((argument.text, argument) for argument in given)
    return pick(typed, named, "argument", "none has been given")


def argue(play: Play, action: Action, filled: Case) -> Case:
    """Asks for the arguments on both sides. `filled` holds what a rival has already argued."""
    case, filled = play.kept("case", filled), play.kept("filled", filled)
    if not case.closed:
        play.teach("arguments", "Up to 3 arguments a side, each ±1 on a d6. A total of 4 succeeds.")
    while not case.closed:
        offered = _offered(play, action)
        at_hand = AtHand(offered, play.state.world.told_secrets(), play.state.has_board)
        question = _question(play, action, case, filled, offered)
        line = play.listen(question, _hints(play.state, case, at_hand))
        case = case.after(line, at_hand)
        play.keep("case", case)
        if filled != Case():  # even if the faction changes hands before the roll
            play.keep("filled", filled)
        if at_hand.has_board and STRIKE in line:
            play.rows += map(for_terminal, given(case))
        elif line.lower() in ("help", "undo", "quit", "exit"):
            meant = "/undo twice" if line.lower() == "undo" else f"/undo, then /{line.lower()}"
            play.rows.append(warning(f"{quoted(line)} is now an argument. Otherwise: {meant}."))
        elif max(map(len, line.split(";"))) > LONGEST_LIKELY_ARGUMENT:
            advice = "If it was story: /undo, and put /say before it."
            play.rows.append(warning(f"That paragraph is now an argument. {advice}"))
    return case


def _offered(play: Play, action: Action) -> list[OfferedArgument]:
    """Returns all that can be argued, in the order in which it is numbered."""
    state, found, position = play.state, _on_record(play, action), Position(play)
    if not position.deeds:
        return found
    enemies = state.realm.opponents(action.faction, action.conflict)
    others = [state.opponent(action.move)] if action.move else list(enemies)
    named = things_named(state, action.aim)
    return _after_deeds(position, found, action.faction, action.move, others, named)


def _on_record(play: Play, action: Action) -> list[OfferedArgument]:
    """Returns the facts and the board's arguments. With no board the oldest come first."""
    state, world = play.state, play.state.world
    parties = action.faction, *state.realm.opponents(action.faction, action.conflict)
    subjects = {id: party for party in parties for id in world.with_members(party)}
    if not state.has_board:
        facts = state.facts_at_hand(action.faction, action.conflict)
        facts += world.told_secrets(subjects)
        facts = facts[::-1] if state.sheets.hero else facts  # whose deeds are to be shown first
        return [OfferedArgument(fact.text, fact=fact) for fact in facts]
    position, found = Position(play), []
    if action.move and not gone(position, action, action.move):
        found = offers(position, action.faction, action.move, action.led_by)
        # Of the conflict's other factions, only the one that the move touches has a side in it.
        subjects = dict.fromkeys(world.with_members(action.faction), action.faction)
        if other := position.opponent(action.move):
            subjects |= dict.fromkeys(world.with_members(other), other)
    with_facts = {it.about for it in (*world.facts.values(), *world.told_secrets())}
    for id in position.places.keys() & with_facts:
        if name_key(state.roster[id]) in name_key(action.aim):
            subjects[id] = position.places[id].holder or 0
    mended = action.move.target if action.move and action.move.on == "weakness" else None
    listed, aim = {offer.fact.id for offer in found if offer.fact}, long_words(action.aim)
    for fact in reversed([*world.facts_about(subjects), *world.told_secrets(subjects)]):
        if fact.id not in listed and fact.id != mended:
            side = side_of(fact, ours=subjects[fact.about] == action.faction)
            is_place = fact.about in position.places
            found.append(OfferedArgument(fact.text, side, fact, is_place))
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
    first, rest = turns[:shown], turns[shown:]
    order = sorted(first, key=itemgetter(1)) + sorted(rest, key=itemgetter(1))
    return [by_side[side][rank] for rank, side in order]


def _question(
    play: Play, action: Action, case: Case, filled: Case, offered: Sequence[OfferedArgument]
) -> Question:
    state = play.state
    ending = "- switches sides. Enter moves on."
    if case.against:
        ending = "+ switches sides. Enter alone rolls."
    how = f"; separates arguments. {'# lists facts. ' if offered else ''}{ending}"
    if filled != Case():
        how = f"2, or words, add one; {STRIKE}2 strikes one. {ending}"
    goal = state.realm.factions[action.faction].goal
    details = [row(quiet(f"Goal: {goal}"), indent=2, most_lines=1)] if goal else []
    return Question(
        "Why might it fail?" if case.against else "Why might it work?",
        how,
        aside=str(case),
        kind="argument",
        actor=action.faction,
        choices=[
            *_choices(state, case, offered),
            *_RULINGS,
            enter("Roll" if case.against else "Next"),
        ],
        about=about(play, action),
        details=details + _numbered(state, offered, MOST_FACTS_SHOWN, filled.pros + filled.cons),
        so_far=given(case),
        modifier=case.modifier,
        chance=chance(case.modifier),
    )


def _choices(state: State, case: Case, offered: Sequence[OfferedArgument]) -> Iterator[Choice]:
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
    for side, (sign, step, argued) in sides.items():
        for each in argued:
            line = f"{sign} {STRIKE}{_first_part(each)}"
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
        for fact in state.world.facts.values():
            if fact.text not in offered:
                yield Choice(fact.text, state.roster[fact.about])

    return Hints(completions, preview)


def about(play: Play, action: Action) -> list[Row]:
    rows = [BLANK, row(*action_title(play.state, action), hang=2)]
    rows += [row(quiet(action.reason), indent=2)] if action.reason else []
    if move := action.move:
        said = gone(Position(play), action, move) or stake(play, action.faction, move, action.cost)
        rows.append(row(said, indent=2))
    elif not play.state.stakes_on(action.id):
        rows.append(row(quiet(_nothing_at_stake(play, action)), indent=2))
    return [*rows, *stake_rows(play, action)]


def _nothing_at_stake(play: Play, action: Action) -> str:
    """Returns a line saying that nothing is at stake, with a /stake for any rescue or capture."""
    roster, position = play.state.roster, Position(play)
    fates = {"rescue": "free", "capture": f"captive; {roster[action.faction]}"}
    for words in action.aim.split(" to "):
        move, _ = read_move(words, action.faction, position)
        if move and move.kind in fates:
            line = f"/stake /fate {roster[move.target]}; {fates[move.kind]}"
            return f"Nothing is at stake yet. For a {move.kind}: {line}"
    return NOTHING_AT_STAKE


def given(case: Case) -> list[Row]:
    lines = side_line("For", case.pros), side_line("Against", case.cons)
    return [row(line, indent=2, hang=2) for line in lines if line]


def _subject(state: State, fact: Fact | None) -> Span:
    secretly = " (secret)" if isinstance(fact, Secret) else ""
    return quiet(f"{state.roster[fact.about]}{secretly}: " if fact else "")


def _numbered(
    state: State,
    offered: Sequence[OfferedArgument],
    most: int | None = None,
    argued: Sequence[Argument] = (),
) -> list[Row]:
    """Returns the numbered list. If it is too long, a line says how to see the rest."""
    numbers, rows = _most_at_hand(state, len(offered), most), []
    by_side = state.has_board and any(offer.side for offer in offered)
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
    """Returns the numbers to show: the first few or, with no board, the newest."""
    if most is None or count <= most:
        return range(1, count + 1)
    is_best_first = state.has_board or state.sheets.hero
    return range(1, most + 1) if is_best_first else range(count - most + 2, count + 1)


def list_facts(play: Play) -> None:
    """List every fact that can be argued now."""
    state, world, action = play.state, play.state.world, play.state.action_at_hand
    if action and action.die is None:
        rows = _numbered(state, _offered(play, action))
    else:
        rows = []
        for fact in (*world.facts.values(), *world.told_secrets()):
            sign = quiet(f" ({fact.sign})" if fact.sign else "")
            rows.append(row(_subject(state, fact), fact.text, sign, indent=2, hang=2))
    play.rows += rows or [row("There are no facts at hand; /fact NAME; TEXT records one.")]

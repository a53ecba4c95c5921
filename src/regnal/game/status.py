"""The status bar, and the sections of the status and the recap."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from regnal.events import described, fate_of, pact_terms, result_mark, shown, who_attacks
from regnal.game.rules.goal_status import how_near, progress
from regnal.game.rules.hero import whereabouts
from regnal.game.rules.sheets import sheet_rows
from regnal.game.rules.showdown import describe, shares
from regnal.state.hooks import Hook
from regnal.state.model import HEIR, LEADER, RELATIONS, RULED, State
from regnal.state.roster import CHARACTER, FACTION, THREAD
from regnal.text.passage import Block, Heading
from regnal.text.rows import Row, Span, pips, quiet, row, strong
from regnal.text.words import counted, sentence, shorten

LEADING = 9  # a section of this weight or more comes before the others
ESSENTIAL = 100  # the weight of a section that the recap always shows whole
HERO_WEIGHT = 20
LATEST_ACTIONS = 4


class Section(Struct, frozen=True):
    """Some lines of the status, the recap or a dossier."""

    title: str
    rows: Sequence[Row]
    weight: int = 1  # how hard it keeps its rows in a crowded recap; 0 keeps it out
    role: str = ""  # for a front end that draws this section in its own way


def headline(state: State) -> list[str]:
    """Returns the parts of the status bar."""
    tension = [f"tension {state.oracle.tension}"] if state.oracle.tension else []
    where, *rest = _position(state)
    sheet = "  ".join(map(" ".join, meters(state)))
    showdown = "showdown" if state.showdowns.under_way else ""
    return list(filter(None, (where, sheet, *rest, showdown, *tension)))


def meters(state: State) -> list[tuple[str, str]]:
    """Returns a short name and the amount of each of the hero's numbers that has limits."""
    own = state.sheets.of(state.sheets.hero)
    return [(shorten(each.name, 12), each.amount) for each in own if each.limits]


def _position(state: State) -> list[str]:
    """Returns where the campaign stands and, in a turn, the tokens left."""
    realm, hero = state.realm, state.sheets.hero
    if hero and not realm.factions:
        return [f"{state.roster[hero]} {whereabouts(state, hero)}".strip()]
    if not realm.in_turn:
        where = f"After turn {state.turn}" if state.turn else "Before the first turn"
        return list(filter(None, (where, time_left(state))))
    spender = realm.turn.spending.faction if realm.turn.spending else None
    holders = [id for id in state.current_factions if realm.factions[id].tokens]
    tokens = "  ".join(
        f"{shorten(state.roster[id], 16)} {pips(realm.factions[id].tokens).text}"
        for id in sorted(holders, key=lambda id: (id != spender, state.is_rival(id)))
    )
    title = f"Turn {state.turn}" if state.in_saga else shorten(realm.turn.title, 40)
    parts = f"{title}, {realm.turn.phase}", time_left(state), tokens or "no tokens left"
    return list(filter(None, parts))


def time_left(state: State) -> str:
    """Returns how much of a saga remains, if it has a set end."""
    left = state.turns_left
    if left is None:
        return ""
    if state.realm.in_turn:
        return f"{counted(left, 'turn')} after this" if left else "the last turn"
    return f"{counted(left, 'turn')} left" if left else "the finale"


def continuing(state: State) -> list[Block]:
    """Returns the headings for a page that begins in the middle of a turn or a showdown."""
    realm, showdown = state.realm, state.showdowns.under_way
    turn = [Heading(2, f"{realm.turn.title} (continued)")] if realm.in_turn else []
    return [*turn, *([Heading(3, f"Showdown: {showdown.stakes} (continued)")] if showdown else [])]


def status(state: State) -> list[Section]:
    sections = (
        _hero_status(state),
        *_faction_status(state),
        *_board_status(state),
        *_showdown_status(state),
        *_world_status(state),
        *_people_status(state),
        *_goal_status(state),
        *_saga_status(state),
    )
    return sorted((it for it in sections if it.rows), key=lambda it: it.weight < LEADING)


def _hero_status(state: State) -> Section:
    rows, world = [], state.world
    for id in reversed(state.sheets.heroes):
        about = ", ".join(filter(None, (whereabouts(state, id), fate_of(state, id))))
        rows += [row(strong(state.roster[id]), about and f", {about}"), *sheet_rows(state, id)]
        facts = (fact.text for fact in reversed(world.facts_about([id])))
        if known := " · ".join(filter(None, (world.character(id).note, *facts))):
            rows.append(row(quiet(known)))
    return Section("Hero", rows, weight=HERO_WEIGHT, role="hero")


def _faction_status(state: State) -> list[Section]:
    roster, realm = state.roster, state.realm
    conflicts = [
        row(strong(roster[id]), ": ", *who_attacks(state, sides))
        for id, sides in realm.conflicts.items()
    ]
    factions = [_faction(state, id) for id in roster.current(FACTION)]
    waiting = [
        row(f"{roster[action.faction]}: {action.aim} ", pips(action.cost))
        for action in realm.actions_now
        if action.die is None and action is not state.action_at_hand
    ]
    return [
        Section("Lately", last_actions(state), weight=1, role="actions"),
        Section("At war", conflicts, weight=4, role="conflicts"),
        Section("Factions", factions, weight=6, role="factions"),
        Section("To roll", waiting, role="declared"),
    ]


def _faction(state: State, id: int) -> Row:
    """Returns a faction's row. A crowded recap drops its quiet parts, from the last."""
    realm, board = state.realm, state.board
    faction, facts = realm.factions[id], reversed(state.world.facts_about([id]))
    has_land = bool(board.in_play)
    colour = state.colours()[id] if has_land else None
    parts: list[str | Span] = [Span(state.roster[id], "strong", colour)]
    parts += [" ", pips(faction.tokens)] if realm.in_turn or faction.tokens else []
    if any(each.temper for each in realm.factions.values()):
        parts.append(f" ({faction.temper or 'yours'})")
    if has_land:
        parts.append(f" {counted(len(board.held_by(id)), 'place')}")
    if faction.goal and not state.has_board:  # where goals have a section of their own
        parts += [quiet(" goal: "), faction.goal]
    return row(*parts, *(quiet(f" · {fact.text}") for fact in facts))


def last_actions(state: State) -> list[Row]:
    """Returns rows for the last few actions, the latest first."""
    turns = state.realm.turns[::-1]
    rows = []
    for turn in turns:
        for action in (it for it in reversed(turn.actions) if it.die is not None and not it.unseen):
            title = f"{state.roster[action.faction]}: {action.aim}"
            when = quiet(f" (turn {turn.number}{', ruled' if action.die == RULED else ''})")
            rows.append(row(result_mark(action.success), title, when))
    return rows[:LATEST_ACTIONS]


def _board_status(state: State) -> list[Section]:
    roster, board, colour = state.roster, state.board, state.colours()
    holders = state.current_factions if board.in_play else []
    land = []
    for id in sorted(holders, key=lambda id: -len(board.held_by(id))):
        held = [quiet(f" · {roster[place]}") for place in board.held_by(id)]
        land.append(row(Span(roster[id], "strong", colour[id]), f" {len(held) or 'none'}", *held))
    if unheld := [id for id, place in board.in_play.items() if not place.holder]:
        land.append(row(f"Nobody {len(unheld)}", *(quiet(f" · {roster[id]}") for id in unheld)))
    pairs = [pair for pair in board.pairs() if all(map(roster.is_current, pair[:2]))]
    pairs.sort(key=lambda pair: -RELATIONS.index(pair[2]))
    relations = [row(f"{roster[a]} and {roster[b]}: {how}") for a, b, how in pairs]
    pacts = [row(pact_terms(state, pact)) for pact in board.pacts if pact.kind != "alliance"]
    return [
        Section("Land", land, weight=0, role="land"),
        Section("Relations", relations, weight=0, role="relations"),
        Section("Pacts", pacts, weight=5, role="pacts"),
    ]


def _showdown_status(state: State) -> list[Section]:
    showdowns = state.showdowns
    hands = [
        row(state.roster[who], quiet(f": {describe(hand)}"))
        for who, hand in showdowns.hands.items()
    ]
    table = []
    if showdown := showdowns.under_way:
        chances = shares(showdown)
        for member in showdown.cast:
            cards = [shown(draw.card) for draw in showdown.draws if draw.who == member.who]
            spaced = (part for card in cards for part in (" ", card))
            chance = quiet(f" {chances[member.who]}")
            table.append(row(state.roster[member.who], chance, *spaced))
    return [
        Section("Cards", table, weight=0, role="cards"),
        Section("Hands", hands, weight=0, role="hands"),
    ]


def _world_status(state: State) -> list[Section]:
    roster, world = state.roster, state.world
    clocks = []
    for id, clock in world.clocks.items():
        kind = " a deadline" if clock.what_happens else ""
        clocks.append(row(roster[id], " ", pips(clock.filled, clock.size), kind))
    projects = [
        row(f"{roster[each.faction]}: {roster[id]} ", pips(each.filled, each.size))
        for id, each in world.projects.items()
        if not each.hidden
    ]
    secrets = [row(f"{roster[each.about]}: {each.text}") for each in world.told_secrets()]
    threads = [row(roster[id]) for id in reversed(roster.current(THREAD))]
    return [
        Section("Threads", threads, role="threads"),
        Section("Hooks", hook_rows(state.hooks.waiting), role="hooks"),
        Section("Clocks", clocks, role="clocks"),
        Section("Projects", projects),
        Section("Secrets", secrets, weight=0, role="secrets"),
    ]


def hook_rows(hooks: Mapping[int, Hook], indent: int = 0) -> list[Row]:
    numbered = hooks.items()
    return [row(Span(f"{n}  ", "mark"), it.text, indent=indent, hang=3) for n, it in numbered]


def _people_status(state: State) -> list[Section]:
    world, own = state.world, state.own_factions
    people = {id: world.character(id) for id in reversed(state.roster.current(CHARACTER))}
    captives = [id for id, who in people.items() if who.fate == "captive"]
    captives.sort(key=lambda id: people[id].faction not in own and people[id].by not in own)
    held = [row(f"{described(state, id)}: {fate_of(state, id)}") for id in captives]
    order = [id for id, who in people.items() if who.faction or id not in state.sheets.heroes]
    if any(who.office for who in people.values()):
        ranks = {LEADER: 0, HEIR: 1}
        order.sort(
            key=lambda id: (
                people[id].faction not in own,
                people[id].faction or state.roster.next_id,
                people[id].fate == "dead",
                ranks.get(people[id].office or "", 2),
            )
        )
    colour = state.colours()
    rows = [each for id in order for each in _person(state, id, colour)]
    return [
        Section("Held", held, weight=5, role="captives"),
        Section("People", rows, role="people"),
    ]


def _person(state: State, id: int, colour: dict[int, int]) -> Iterator[Row]:
    world = state.world
    who, facts = world.character(id), (fact.text for fact in world.facts_about([id]))
    standing = described(state, id).removeprefix(state.roster[id]) if who.office else ""
    about = [text for text in (fate_of(state, id), who.note, *facts) if text]
    if about or standing:
        hue = colour.get(who.faction or 0) if who.office else None
        first, rest = [f" · {it}" for it in about[:1]], [quiet(f" · {it}") for it in about[1:]]
        yield row(Span(state.roster[id], "strong", hue), standing, *first, *rest)
    for tie in state.people.ties:
        if tie.a == id and (about or standing):
            yield row(quiet(f"{tie.text} of {state.roster[tie.b]}"), indent=2)


def _goal_status(state: State) -> list[Section]:
    factions = state.current_factions if state.has_board else []
    rows = [_standing(state, id) for id in sorted(factions, key=lambda id: state.is_rival(id))]
    return [Section("Goals", rows, weight=LEADING, role="goals")]


def _standing(state: State, faction: int) -> Row:
    goals, text = state.goals, state.realm.factions[faction].goal
    name = Span(state.roster[faction], "strong", state.colours()[faction])
    stars = Span(" " + "★" * goals.count(faction), "pips")
    parts: list[str | Span] = [name, stars] if goals.count(faction) else [name]
    parts.append(f": {sentence(text)}" if text else ": no goal yet.")
    if text and (goal := goals.current.get(faction)):
        if state.is_rival(faction) and progress(state, faction, goal).is_near:
            parts.append(Span(" One step away!", "warn"))
        parts.append(quiet(f" {how_near(state, faction, goal)}"))
    return row(*parts)


def _saga_status(state: State) -> list[Section]:
    saga = state.saga
    if saga is None:
        return []
    if not state.in_saga:
        paragraphs = [row(each) for each in saga.epilogue]
        return [Section("Epilogue", paragraphs, weight=2, role="epilogue")]
    length = "It has no set end."
    if saga.turns:
        last = saga.first_turn + saga.turns - 1
        length = f"{'Turn' if state.realm.in_turn else 'After turn'} {state.turn} of {last}."
        length = length if state.turn else f"{counted(last, 'turn')} to play."
    rows = [row(length)]
    unanswered = state.decisions.waiting[bool(state.decisions.chosen) :]
    rows += (row(f"Waiting for an answer: {it.title}") for it in unanswered)
    return [Section("Saga", rows, weight=ESSENTIAL - 2, role="saga")]

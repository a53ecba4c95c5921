"""Whole turns with no question, and then the news."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.events import NewsTold, Passed
from regnal.game import turn
from regnal.game.hooks import give_hooks
from regnal.game.rivals.play import resolve_unasked, spend_for_rival
from regnal.game.rules.content import Words, wording
from regnal.game.rules.goal_status import progress
from regnal.game.rules.story import turn_on_moves
from regnal.game.rules.world import fallen_deadlines
from regnal.game.saga.finale import call_finale, end_saga
from regnal.state.model import Goal, Spender, State
from regnal.state.news import NOTABLE, Dated
from regnal.state.roster import FACTION
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, lay_out, row, warning
from regnal.text.words import counted, filled, listed, mid_sentence, number_between, sentence

MOST_TURNS = 50
NEWS_LINES = 17  # at 80 columns, which with its heading and the prompt fills 24
_LINES_OF_A_KIND = 3
_HOOK_LINES = 9  # of those
_OF_LAND = ("taken", "ceded", "abandoned")


def play_turns(play: Play) -> None:
    """Let the rivals play whole turns, and hear the news."""
    state = play.state
    turns = number_between(play.given("turns") or "1", 1, MOST_TURNS, "The turns")
    if not state.has_rivalry:
        raise Refusal("/meanwhile needs a rival and another faction; see /rival, or /realm.")
    turn.refuse_unless_between_turns(play)
    if (left := state.turns_left) == 0:
        raise Refusal(
            "The saga's last turn is over; /turn plays the finale, and /epilogue ends it."
        )
    turn_on_moves(play)
    first, holders = state.turn + 1, {id: place.holder for id, place in state.board.places.items()}
    last, play.unattended = state.turn + min(turns, left or turns), True
    goals: dict[tuple[int, int], Goal] = {}  # by turn and faction
    with play.quietly():
        while state.turn < last and not fallen_deadlines(state):
            goals |= {(state.turn + 1, id): goal for id, goal in state.goals.current.items()}
            _play_turn(play, is_last=state.turn + 1 == last)
    span = f"turn {first}" if first == state.turn else f"turns {first} to {state.turn}"
    title, words = f"News of {span}", wording(play.content)
    news = [_with_caveat(state, each, goals, words) for each in play.news]
    items = news_of(state, holders, news, words)
    with play.quietly():
        play.record(NewsTold(title, tuple(items)))
    play.rows += [BLANK, heading(title), *(row(f"• {item}", hang=2) for item in items)]
    if own := state.own_factions:
        idle = filled(words.phrases["stood_idle"], faction=state.roster.listed(own))
        play.rows.append(warning(idle))
    elif not state.sheets.hero:
        play.advise("The journal has every action. /map shows the land, /undo takes it back.")
    give_hooks(play, since=first)
    _end_if_last(play)


def _with_caveat(
    state: State, dated: Dated, goals: Mapping[tuple[int, int], Goal], words: Words
) -> Dated:
    """Returns the news, with a caveat if it tells of a goal that was reached and then lost."""
    told = dated.news
    goal = goals.get((dated.turn, told.concerns[0])) if told.kind == "goal" else None
    if goal is None or goal.kind not in ("hold", "deny", "ally", "free"):
        return dated
    if progress(state, told.concerns[0], replace(goal, until=dated.turn)).is_reached:
        return dated
    caveat = filled(words.phrases["since_lost"], turn=dated.turn).rstrip(".")
    return replace(dated, news=replace(told, text=f"{told.text}. {caveat}"))


def _play_turn(play: Play, *, is_last: bool) -> None:
    turn.open_turn(play, "")
    turn.close_scenes(play)
    # Only the last choice is of any use to /why, and the rest would double the size of the data.
    spend = partial(_spend, explained=is_last)
    while play.state.realm.turn.phase != "aftermath":
        turn.play_phase(play, spend, resolve_unasked)
    turn.end_rivals_wars(play)
    turn.end_turn(play)


def _spend(play: Play, spender: Spender, *, explained: bool) -> None:
    if play.state.is_rival(spender.faction):
        spend_for_rival(play, spender, explained=explained)
    else:
        play.record(Passed(spender))


def news_of(
    state: State, holders: Mapping[int, int | None], news: Sequence[Dated], words: Words
) -> list[str]:
    """Returns all land that changed hands and all that touches the player; then what else fits.

    `holders` gives who had each place at the start.
    """
    roster, own = state.roster, set(state.own_factions)
    for faction in state.own_factions:
        own.update(state.board.held_by(faction), state.world.members(faction))
    items = list(_land(state, holders, words))
    rest = [each for each in news if each.weight and each.news.kind not in _OF_LAND]
    rest.sort(key=lambda each: (own.isdisjoint(each.news.concerns), -each.weight))
    lines, used = sum(map(_lines, items)), Counter[str]()
    lines += _HOOK_LINES if state.sheets.hero else 0
    for each in rest:
        told, item = each.news, sentence(each.news.text)
        fits = lines + _lines(item) <= NEWS_LINES and used[told.kind] < _LINES_OF_A_KIND
        is_ours = not own.isdisjoint(told.concerns)
        is_over = told.kind == "war" and not roster.is_current(told.concerns[-1])
        is_stale = not is_ours and (is_over or _is_outdated(state, each))
        if item not in items and not is_stale and (fits or is_ours):
            items.append(item)
            lines, used[told.kind] = lines + _lines(item), used[told.kind] + _lines(item)
    return items or [words.phrases["no_news"]]


def _is_outdated(state: State, dated: Dated) -> bool:
    told = dated.news
    if told.kind == "alliance":
        return state.board.relation(*told.concerns) != "allied"
    return dated.weight < NOTABLE and dated.turn < state.turn


def _lines(item: str) -> int:
    return len(list(lay_out([row(f"• {item}", hang=2)], 80)))


def _land(state: State, before: Mapping[int, int | None], words: Words) -> Iterator[str]:
    """Yields the player's losses, then all gains, each from a place's first holder to its last."""
    roster, board, own = state.roster, state.board, state.own_factions
    gains: dict[int | None, dict[int | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    losses: dict[int | None, list[str]] = defaultdict(list)
    for id, place in board.places.items():
        if before[id] != place.holder:
            between = place.former if place.former != before[id] else None
            way = f" (by way of {mid_sentence(roster[between])})" if between else ""
            gains[place.holder][before[id]].append(mid_sentence(roster[id]) + way)
            losses[before[id]].append(mid_sentence(roster[id]))
    had = Counter(before.values())
    counts = {
        id: f"{had[id]} → {counted(len(board.held_by(id)), 'place')}" for id in roster.ever(FACTION)
    }
    for faction in sorted(roster.current(FACTION), key=lambda id: id not in own):
        lost = listed(losses[faction])
        if lost and (faction in own or not board.held_by(faction)):
            phrase = words.phrases["own_side_lost" if faction in own else "lost_all"]
            yield filled(phrase, faction=roster[faction], places=lost, count=counts[faction])
    for taker in sorted(gains, key=lambda id: had[id] - len(board.held_by(id))):
        taken = "; ".join(
            listed(places) + (f" from {mid_sentence(roster[loser])}" if loser else "")
            for loser, places in gains[taker].items()
        )
        if taker:
            phrase = words.phrases["took"]
            yield filled(phrase, faction=roster[taker], places=taken, count=counts[taker])
        else:
            yield filled(words.phrases["left_unheld"], places=taken)


def _end_if_last(play: Play) -> None:
    """Plays the finale after the last turn, unless one of the factions is the player's."""
    if play.state.turns_left == 0 and play.state.own_factions:
        play.advise("That was the last turn. /turn plays the finale.")
    elif play.state.turns_left == 0:
        with play.quietly():  # the journal has every card
            call_finale(play)
        end_saga(play)

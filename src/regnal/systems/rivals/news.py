"""The news of several turns, on one screen."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from regnal.engine.news import NOTABLE, Dated
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.factions.model import own_factions
from regnal.systems.moves.wording import Words
from regnal.systems.world.model import FACTION, World
from regnal.text.rows import lay_out, row
from regnal.text.words import counted, filled, listed, mid_sentence, sentence

NEWS_LINES = 17  # at 80 columns, which with its heading and the prompt fills 24
_LINES_OF_A_KIND = 3
_OF_LAND = ("taken", "ceded", "abandoned")


def news_of(
    state: State, holders: Mapping[int, int | None], news: Sequence[Dated], words: Words
) -> list[str]:
    """Returns all land that changed hands and all that touches the player; then what else fits.

    `holders` gives who had each place at the start.
    """
    roster, own = state.roster, set(own_factions(state))
    own |= {
        id
        for faction in own
        for id in (*state[Board].held_by(faction), *state[World].members(faction))
    }
    items = list(_land(state, holders, words))
    rest = [each for each in news if each.weight and each.news.kind not in _OF_LAND]
    rest.sort(key=lambda each: (own.isdisjoint(each.news.concerns), -each.weight))
    lines, used = sum(map(_lines, items)), Counter[str]()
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
        return state[Board].relation(*told.concerns) != "allied"
    return dated.weight < NOTABLE and dated.turn < state.turn


def _lines(item: str) -> int:
    return len(list(lay_out([row(f"• {item}", hang=2)], 80)))


def _land(state: State, before: Mapping[int, int | None], words: Words) -> Iterator[str]:
    """Yields the player's losses, then all gains, each from a place's first holder to its last."""
    roster, board, own = state.roster, state[Board], own_factions(state)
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
            yield filled(
                words.phrases["took"], faction=roster[taker], places=taken, count=counts[taker]
            )
        else:
            yield filled(words.phrases["left_unheld"], places=taken)

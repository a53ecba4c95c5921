"""Pairs the paragraphs that were played with those on the page, however it has been edited."""

import re
from collections import defaultdict
from collections.abc import Callable, Set
from difflib import SequenceMatcher

KEPT_IN_PLACE = 0.5  # of the shorter one's words, for a reworded one to be known in its place
ALIKE_ANYWHERE = 0.7  # of all the words of both, for it to be known elsewhere
WORD = re.compile(r"[^\W_]+")
_PHRASE = 4  # words

Key = tuple[str, ...]  # a paragraph's kind, and then its words
Leftovers = list[tuple[int, Key, int]]  # index, key and gap


def paired(played: list[Key], page: list[Key]) -> dict[int, int]:
    """Maps indexes of `played` to indexes of `page`.

    Unchanged paragraphs are paired first, then moved ones, reworded ones and rewritten ones.
    """
    same = next((n for n, (a, b) in enumerate(zip(played, page, strict=False)) if a != b), None)
    same = min(len(played), len(page)) if same is None else same
    pairs = {index: index for index in range(same)}
    # For each paragraph left over, the gap between unchanged ones in which it lies.
    olds: dict[int, int] = {}
    news: dict[int, int] = {}
    opcodes = SequenceMatcher(None, played[same:], page[same:], autojunk=False).get_opcodes()
    for gap, (change, *places) in enumerate(opcodes):
        ends = [same + place for place in places]
        if change == "equal":
            pairs.update(zip(range(*ends[:2]), range(*ends[2:]), strict=True))
        else:
            olds |= dict.fromkeys(range(*ends[:2]), gap)
            news |= dict.fromkeys(range(*ends[2:]), gap)

    def pair_off(candidates: Callable[[Leftovers, Leftovers], list[tuple[int, int]]]) -> None:
        left = [(i, played[i], gap) for i, gap in olds.items()]
        right = [(i, page[i], gap) for i, gap in news.items()]
        for old, new in candidates(left, right):
            if old in olds and new in news:
                pairs[old] = new
                del olds[old], news[new]

    for candidates in (_moved, _reworded, _rewritten):
        pair_off(candidates)
    if olds and news:  # reworded paragraphs now divide the gaps further
        for old in olds:
            olds[old] = olds[old - 1] if old - 1 in olds else pairs.get(old - 1, -1)
        for new in news:
            news[new] = news.get(new - 1, new - 1)
        pair_off(_rewritten)
    return pairs


def likeness(one: Set[str], other: Set[str]) -> float:
    """The share of all their words that both have."""
    return len(one & other) / (len(one | other) or 1)


def phrases(key: Key) -> set[Key]:
    """Its runs of words. One that two paragraphs share shows that one was made from the other."""
    words = tuple(word.lower() for word in key[1:])
    return {words[n : n + _PHRASE] for n in range(len(words) - _PHRASE + 1)}


def _moved(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    places = defaultdict(list)
    for new, key, _ in news:
        places[key].append(new)
    return [(old, new) for old, key, _ in olds for new in places[key]]


def _reworded(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """The most alike first. A paragraph that is out of its place must be more alike."""
    alike, pages = [], [(new, key[0], set(key[1:]), gap) for new, key, gap in news]
    for old, key, gap in olds:
        before = set(key[1:])
        for new, kind, after, new_gap in pages:
            if kind == key[0] and (shared := len(before & after)):
                share = likeness(before, after)
                in_place = gap == new_gap and shared >= KEPT_IN_PLACE * min(len(before), len(after))
                if in_place or share >= ALIKE_ANYWHERE:
                    alike.append((-share, not in_place, old, new))
    return [(old, new) for *_, old, new in sorted(alike)]


def _rewritten(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """Where a gap has as many paragraphs of a kind as it had, they stand for them in order."""
    gaps: dict[tuple[int, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, leftovers in enumerate((olds, news)):
        for index, key, gap in leftovers:
            gaps[gap, key[0]][side].append(index)
    return [pair for a, b in gaps.values() if len(a) == len(b) for pair in zip(a, b, strict=True)]

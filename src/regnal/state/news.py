"""News: an event in a few words, for the recap, /meanwhile, the epilogue and every post."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from regnal.text.private import public_page
from regnal.text.words import mid_sentence, shorten

NOTABLE = 20  # lighter news is routine, and is told only where there is room or a star
STAR = 100  # what a star adds to a weight
_LATEST_KEPT, _MOST_KEPT = 24, 60
_FADING = 1  # the weight that news loses in a turn, so that old news makes room at last


class News(Struct, frozen=True):
    kind: str
    weight: int  # from 0 to 100; at 0 it is told only if the player stars it
    concerns: tuple[int, ...]  # whoever did it comes first
    text: str  # a clause in the past tense, with no full stop


def news(kind: str, weight: int, text: str, *concerns: int | None) -> News:
    return News(kind, weight, tuple(filter(None, concerns)), text)


def quotation(story: str) -> str:
    """Returns the opening of the player's story, as the news of it."""
    return shorten(public_page(story)[:400], 160).rstrip(".")


class Dated(Struct):
    """News as the state keeps it."""

    turn: int
    news: News
    roll: str  # the die or card that it follows from, so that a reroll can withdraw it
    starred: bool = False

    @property
    def weight(self) -> int:
        return self.news.weight + (STAR if self.starred else 0)


def keep(kept: list[Dated], fresh: Dated) -> None:
    """Adds the news, and forgets what is neither recent nor weighty."""
    kept.append(fresh)
    if len(kept) > _MOST_KEPT:
        older = kept[:-_LATEST_KEPT]
        weights = [each.weight and each.weight + _FADING * each.turn for each in older]
        del kept[weights.index(min(weights))]


def last_thing(kept: list[Dated], roll: str) -> Dated:
    """Returns the weightiest news of that roll, or else of the latest thing that happened."""
    for name in (roll, kept[-1].roll):
        if together := [each for each in kept if name and each.roll == name]:
            return max(together, key=lambda each: each.news.weight)
    return kept[-1]


def rename_in(kept: Iterable[Dated], id: int, old: str, new: str) -> None:
    for each in kept:
        if id in each.news.concerns:
            told = each.news
            each.news = News(told.kind, told.weight, told.concerns, renamed(told.text, old, new))


def fix_in(kept: Iterable[Dated], old: str, new: str) -> None:
    """Changes the news that quotes a text which /fix has changed."""
    opening, ending = quotation(old), f": {old.rstrip('.')}"
    for each in kept:
        text = each.news.text
        if text == opening:
            each.news = replace(each.news, text=quotation(new))
        elif text.endswith(ending):
            each.news = replace(each.news, text=f"{text.removesuffix(ending)}: {new.rstrip('.')}")


def renamed(text: str, old: str, new: str) -> str:
    """Returns the text with the new name wherever the old one stands whole."""
    for was, now in ((old, new), (mid_sentence(old), mid_sentence(new))):
        pieces = re.split(rf"(?<!\w){re.escape(was)}(?!\w)", text)
        if len(pieces) > 1:
            return now.join(pieces)
    return text

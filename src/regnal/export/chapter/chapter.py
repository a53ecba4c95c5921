"""Builds a chapter from its opening, the player's words, the news and its closing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from regnal.export.chapter.context import ChapterWords, Phrases, Standing
from regnal.export.chapter.follower import Follower
from regnal.export.chapter.frame import Framing
from regnal.export.chapter.hero import HeroStory
from regnal.export.chapter.introductions import Introductions, Names
from regnal.export.chapter.layout import Layout, anchors
from regnal.export.chapter.sentences import ALWAYS, Sentence, Teller, joined, kept_of_turn
from regnal.export.published.blocks import Block, map_picture, paragraph, plain_block
from regnal.export.record import labels
from regnal.export.record.incidents import Incident, PageReader
from regnal.text.hexmap import HexMap, distance
from regnal.text.words import filled, shorten

WORDS_A_TURN, WORDS_A_SIDE = 100, 38  # of Regnal's own, unless conquests, fates and goals need more
MOST_PLACES, PLACES_OF_A_PART = 30, 19  # on a chapter's map, whose names must be legible
_SITUATION = 8  # added to a decision's weight, since a choice means little without its scene
_OWN, _PATTERN = 25, 20  # added to a weight, when the largest event is chosen for a title


def chapter(words: ChapterWords, page: PageReader, follower: Follower) -> "Chapter":
    return (HeroChapter if follower.end.hero else SidesChapter)(words, page, follower)


class Chapter:
    """What both kinds of chapter share: the introductions, the map and the title."""

    def __init__(self, words: ChapterWords, page: PageReader, follower: Follower) -> None:
        self._words, self._follower, self._name = words, follower, follower.end.names
        self._layout = layout = Layout(page, follower)
        self._names = Names(follower, layout.words())
        self._teller = Teller(Phrases(words), follower)
        self._sentences: list[Sentence] = []  # all that are told
        self._known: list[int] = []  # those that the opening introduces

    def _build(self, number: int) -> list[Block]:
        """Returns the blocks, before anyone in them is introduced."""
        raise NotImplementedError

    def blocks(self, number: int) -> list[Block]:
        blocks = self._build(number)
        people = Introductions(Phrases(self._words), self._follower, self._names, self._known)
        told, placed = [], set()
        for block in sorted(blocks, key=lambda each: each.is_footnotes):
            block.anchor = "" if block.anchor in placed else block.anchor
            placed.add(block.anchor)
            told.append(block)
            if block.level or block.caption or block.is_quiet or block.is_footnotes:
                continue
            lines = block.lines
            if not (self._layout.is_players(block) or block.is_quotation):
                people.within(block)
            told += people.after(lines)
        return told

    def _map(self, now: Standing, centres: Collection[int]) -> HexMap | None:
        """Returns the map or, if it is large, the part around the first of these places on it."""
        if not (now.view and now.view.hexmap.regions):
            return None
        hexmap, latest = now.view.hexmap, self._names.with_latest
        if len(hexmap.regions) > MOST_PLACES:
            at = {each.name: each.at for each in hexmap.regions}
            hexes = (at[name] for id in centres if (name := self._name.get(id)) in at)
            centre = next(hexes, hexmap.regions[0].at)
            nearest_first = sorted(at, key=lambda name: distance(at[name], centre))
            hexmap = hexmap.part(nearest_first[:PLACES_OF_A_PART])
        regions = [
            replace(it, name=latest(it.name), holder=latest(it.holder), hero=latest(it.hero))
            for it in hexmap.regions
        ]
        return replace(hexmap, regions=regions, factions=tuple(map(latest, hexmap.factions)))

    def _changed_places(self) -> list[int]:
        return [it.transfer.place for each in self._sentences for it in each.told if it.transfer]

    def title(self, number: int) -> str:
        """Returns a title made from the largest event, or "". Of equals, the later is taken."""
        patterns = {each.incident: each.pattern for each in self._sentences if each.pattern}

        def size(each: Incident) -> int:
            own = _OWN if each.touches_player or each.kind == "ending" else 0
            return (each.weight or _PATTERN) + own

        told = {it for each in self._sentences for it in each.told} | self._layout.scenes
        large = (it for it in self._layout.incidents if it in told or it.first.story)
        largest_first = sorted((it for it in large if it.weight or it in patterns), key=size)[::-1]
        titles = (self._title_of(it, patterns.get(it, ""), number) for it in largest_first)
        return shorten(next(filter(None, titles), ""), 80)

    def _title_of(self, incident: Incident, pattern: str, number: int) -> str:
        titles, name = self._words.titles, self._name
        lines = titles.get(pattern) or titles.get(incident.kind)
        if (own_title := incident.question or incident.heading) and not lines:
            return own_title.rstrip(".")
        line = (lines or titles["other"])[number % len(lines or titles["other"])]
        attempt, transfer = incident.attempt, incident.transfer
        place = transfer.place if transfer else attempt.target if attempt else 0
        ids = dict(zip(("who", "whom"), incident.concerns, strict=False), place=place)
        known = {key: name[id] for key, id in ids.items() if id in name}
        is_whole = all(key in known for key in ("who", "whom", "place") if f"{{{key}}}" in line)
        return filled(line, **known) if is_whole else ""


class HeroChapter(Chapter):
    """The hero and their scenes, then the factions' news, then what is open."""

    def _build(self, number: int) -> list[Block]:
        layout, words = self._layout, self._words.words
        named = [(id, found[0]) for id, found in self._names.find(layout.words())]
        story = HeroStory(Phrases(self._words), self._follower, named)
        self._known = [story.hero]
        here: list[Sentence] = []
        changes, others = list[Sentence](), list[Sentence]()
        for each in self._teller.tell(layout.incidents, layout.scenes, layout.led_into):
            if any(it.first in layout.led_into for it in each.told):
                here.append(each)
            elif story.is_personal(each):
                changes.append(each)
            else:
                is_heros = story.hero in each.incident.concerns and not each.incident.first.story
                (here if is_heros and each.is_notable else others).append(each)
        news = story.news(others)
        self._sentences = [*here, *changes, *news]
        blocks = [story.opening(), *_without_turns(layout.body(here, words))]
        if news:
            blocks.append(plain_block(words["meanwhile"], 2))
            for part in [news[:3], news[3:]] if len(news) > 4 else [news]:
                blocks += [*anchors(part), paragraph(joined(part, words["they"]))]
        blocks += self._map_around(number, story)
        if closing := story.closing([each.text for each in changes]):
            blocks += [plain_block(words["balance"], 2), *anchors(changes), *closing]
        return blocks

    def _map_around(self, number: int, story: HeroStory) -> list[Block]:
        """Returns the hero's places and their neighbours, and any others that changed hands."""
        say, changed = Phrases(self._words).say, self._changed_places()
        if not (hexmap := self._map(self._follower.end, [story.place, *changed])):
            return []
        caption, place = say("hero_map_far"), self._name.get(story.place)
        if any(each.name == place for each in hexmap.regions):
            near = [self._name.get(id, "") for id in (*story.places, *changed)]
            hexmap = hexmap if hexmap.picture else hexmap.part(near)
            caption = say("hero_map", place=place)
        return [map_picture(hexmap, f"map-chapter-{number:03}", caption)]

    def title(self, number: int) -> str:
        """Returns the title of the longest scene, since the player chose those words."""
        return shorten(self._layout.longest_scene(), 80) or super().title(number)


def _without_turns(blocks: Iterator[Block]) -> Iterator[Block]:
    """Yields the blocks without the turns' plain headings, and with each scene's a level higher."""
    for block in blocks:
        if block.starts_turn and re.fullmatch(r"Turn \d+", block.lines[0]):
            block = Block([], block.anchor, starts_turn=True)
        elif block.level == 3:
            block.tokens[0].tag = block.tokens[-1].tag = "h2"
        yield block


class SidesChapter(Chapter):
    """The sides, then each turn with its news, then what is at stake, within a word limit."""

    def _build(self, number: int) -> list[Block]:
        layout, follower, words = self._layout, self._follower, self._words.words
        turns: dict[int, list[Incident]] = defaultdict(list)
        for each in layout.incidents:
            turns[each.turn].append(each)
        for incidents in turns.values():
            told = self._teller.tell(incidents, layout.scenes, layout.led_into)
            self._sentences += kept_of_turn(told)
        opening, closing, sides = self._frame()
        framing = (it.lines[0] for it in (*layout.prologue, *opening, *closing))
        lines = (*framing, *layout.stock_lines(), *(each.text for each in self._sentences))
        allowed = WORDS_A_TURN * max(1, len(turns.keys() - {0})) + WORDS_A_SIDE * len(sides)
        self._trim(sum(map(_length, lines)) - allowed)
        opening, closing, sides = self._frame()
        self._known = [*sides, *(follower.start.other(id, labels.LEADER) for id in sides)]
        held = (id for side in follower.end.own for id in follower.end.tied_to(side, labels.HOLDER))
        if hexmap := self._map(follower.start, [*self._changed_places(), *held]):
            is_whole = (
                follower.start.view and len(follower.start.view.hexmap.regions) <= MOST_PLACES
            )
            caption = words["map" if is_whole else "map_part"]
            opening.append(map_picture(hexmap, f"map-chapter-{number:03}", caption))
        body = layout.body(self._sentences, words, has_side=bool(follower.end.own))
        return [*(Block(each.tokens) for each in layout.prologue), *opening, *body, *closing]

    def _trim(self, over: int) -> None:
        """Removes `over` words, least important first. A decision may lose its situation."""
        situations = self._layout.situations
        optional: list[tuple[int, Sentence | Incident]] = [
            *((it.weight, it) for it in self._sentences if it.weight < ALWAYS),
            *((it.weight + _SITUATION, it) for it in situations if situations[it] and not it.story),
        ]
        for _, each in sorted(optional, key=lambda pair: pair[0]):
            if over <= 0:
                break
            if isinstance(each, Sentence):
                self._sentences.remove(each)
                over -= _length(each.text)
            else:
                self._layout.shorten(each)
                over -= sum(_length(block.lines[0]) for block in situations[each])

    def _frame(self) -> tuple[list[Block], list[Block], list[int]]:
        """Returns the opening, the closing, and the sides that are introduced."""
        follower, phrases = self._follower, Phrases(self._words)
        side = follower.end.own[0] if len(follower.end.own) == 1 else 0
        first = Framing(phrases, follower.start, follower.past_at_start, side)
        last = Framing(phrases, follower.end, follower.past, side)
        text = " ".join([self._layout.words(), *(each.text for each in self._sentences)])
        lines = last.closing(first, self._appearing(text, first))
        endings = (each.turn for each in self._layout.incidents if each.kind == "ending")
        closing = "" if follower.end.turn in endings else " ".join(lines)
        sides = self._appearing(f"{text} {closing}", first)
        ending = [plain_block(phrases.words["balance"], 2), paragraph(closing)] if closing else []
        return self._opening(first, sides), ending, sides

    def _appearing(self, text: str, opening: Framing) -> list[int]:
        """Returns the factions to introduce: the player's, their enemies, and any in the story."""
        start, end = self._follower.start, self._follower.end
        found = {id for id, _ in self._names.find(text)}
        named = [id for id in start.factions if id in found]
        narrated = {id for each in self._layout.incidents if each.story for id in each.concerns}
        named += [id for id in start.factions if id in narrated]
        own = [id for id in end.own if id in start.factions]
        return list(dict.fromkeys([*own, *opening.enemies(), *named])) or start.factions

    def _opening(self, framing: Framing, sides: list[int]) -> list[Block]:
        name, side = self._follower.start.names, framing.side
        own = [paragraph(" ".join(framing.own_side()), [name[side]])] if side else []
        others = (paragraph(framing.introduction(id), [name[id]]) for id in sides if id != side)
        return [*own, *others, *map(paragraph, framing.other_wars(sides))]


def _length(text: str) -> int:
    return len(text.split())

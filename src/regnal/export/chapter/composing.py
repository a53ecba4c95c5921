"""Puts a chapter together: the sides, the map, the story, and what hangs in the balance."""

from collections import defaultdict
from collections.abc import Iterator

from regnal.engine.state import State
from regnal.export.chapter.following import Follower
from regnal.export.chapter.framing import Framing
from regnal.export.chapter.layout import Layout
from regnal.export.chapter.sentences import ALWAYS, Sentence, TurnTeller
from regnal.export.chapter.words import ChapterWords, Phrases
from regnal.export.meaning import Meanings
from regnal.export.parsing import Block, map_picture, paragraph, plain_block
from regnal.export.record.incidents import Incident
from regnal.text.words import filled, mid_sentence, shorten

WORDS_A_TURN, WORDS_A_SIDE = 100, 38  # of Regnal's own, unless more land changed hands than fits
_SITUATION = 8  # added to a decision's weight, since a choice means little without its scene
_OWN, _PATTERN = 25, 20  # added to a weight, when the largest event is chosen for a title


class Chapter:
    def __init__(
        self, words: ChapterWords, page: Meanings, follower: Follower, state: State
    ) -> None:
        follower.finish(state)
        self._words, self._follower = words, follower
        self._layout = layout = Layout(page, follower)
        self._has_ended = any(
            it.kind == "ending" and it.turn == state.turn for it in layout.incidents
        )
        self._sentences = list(self._told())
        opening, closing, sides = self._frame()
        turns = max(1, len({each.turn for each in layout.incidents if each.turn}))
        framing = (it.lines[0] for it in (*layout.prologue, *opening, *closing))
        lines = (*framing, *layout.stock_lines(), *(each.text for each in self._sentences))
        self._trim(sum(map(_length, lines)) - WORDS_A_TURN * turns - WORDS_A_SIDE * sides)

    def blocks(self, number: int) -> list[Block]:
        (opening, closing, _), words, view = (
            self._frame(),
            self._words.words,
            self._follower.start.view,
        )
        if view and view.hexmap.regions:
            opening.append(map_picture(view.hexmap, f"map-chapter-{number:03}", words["map"]))
        has_side = bool(self._follower.end.own)
        body = list(self._layout.body(self._sentences, words, has_side=has_side))
        notes = [body.pop()] if body and body[-1].is_footnotes else []
        prologue = [Block(each.tokens) for each in self._layout.prologue]
        return [*prologue, *opening, *body, *closing, *notes]

    def title(self, number: int) -> str:
        """Returns one made from the largest event, or nothing. Of equals, the later is taken."""
        patterns = {each.incident: each.pattern for each in self._sentences if each.pattern}

        def size(each: Incident) -> int:
            own = _OWN if each.touches_player or each.kind == "ending" else 0
            return (each.weight or _PATTERN) + own

        large = (it for it in self._layout.incidents if it.weight or it in patterns)
        titles = (
            self._title_of(it, patterns.get(it, ""), number) for it in sorted(large, key=size)[::-1]
        )
        return shorten(next(filter(None, titles), ""), 80)

    def _title_of(self, incident: Incident, pattern: str, number: int) -> str:
        titles, name = self._words.titles, self._follower.names_at(incident)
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

    def _told(self) -> Iterator[Sentence]:
        turns: dict[int, list[Incident]] = defaultdict(list)
        for each in self._layout.incidents:
            if each.turn or each.kind != "war":  # a war at the start is told with the sides
                turns[each.turn].append(each)
        teller = TurnTeller(Phrases(self._words), self._follower)
        for incidents in turns.values():
            yield from teller.tell(incidents, self._layout.scenes, self._layout.led_into)

    def _trim(self, over: int) -> None:
        """Takes out that many words, the lightest first. A decision may lose its situation."""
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

    def _frame(self) -> tuple[list[Block], list[Block], int]:
        """Returns the opening, the closing, and how many sides are introduced."""
        follower, phrases = self._follower, Phrases(self._words)
        side = follower.end.own[0] if len(follower.end.own) == 1 else 0
        first = Framing(phrases, follower.start, follower.past_at_start, side)
        last = Framing(phrases, follower.end, follower.past, side)
        text = " ".join([self._layout.words(), *(each.text for each in self._sentences)])
        # The player's words may not say that a place was lost, or by whom.
        narrated = {
            it.transfer.place for it in self._layout.incidents if it.transfer and it.first.story
        }
        told = {it.transfer.place for it in self._layout.incidents if it.transfer} - narrated
        lines = last.closing(first, told, self._appearing(text, first))
        closing = "" if self._has_ended else " ".join(lines)
        sides = self._appearing(f"{text} {closing}", first)
        ending = [plain_block(phrases.words["balance"], 2), paragraph(closing)] if closing else []
        return self._opening(first, sides), ending, len(sides)

    def _appearing(self, text: str, opening: Framing) -> list[int]:
        """Returns the factions to introduce: the player's, their enemies, and any in the story."""
        start, end = self._follower.start, self._follower.end
        forms = {id: {start.names[id], end.names[id]} for id in start.factions}
        named = [
            id for id in forms if any(it in text or mid_sentence(it) in text for it in forms[id])
        ]
        narrated = {id for each in self._layout.incidents if each.story for id in each.concerns}
        named += [id for id in start.factions if id in narrated]
        own = [id for id in end.own if id in start.factions]
        return list(dict.fromkeys([*own, *opening.enemies(), *named])) or start.factions

    def _opening(self, framing: Framing, sides: list[int]) -> list[Block]:
        name, others = self._follower.start.names, [id for id in sides if id != framing.side]
        own = (
            [paragraph(" ".join(framing.own_side()), [name[framing.side]])] if framing.side else []
        )
        introduced = (paragraph(framing.introduction(id), [name[id]]) for id in others)
        return [*own, *introduced, *map(paragraph, framing.other_wars(sides))]


def _length(text: str) -> int:
    return len(text.split())

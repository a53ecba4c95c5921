"""Builds a chapter: chooses which blocks to keep, and puts Regnal's sentences among them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from regnal.export.chapter.context import ChapterWords, Follower, Phrases
from regnal.export.chapter.frame import Framing
from regnal.export.chapter.sentences import ALWAYS, Sentence, TurnTeller
from regnal.export.published.blocks import Block, map_picture, paragraph, plain_block, quotation
from regnal.export.record.incidents import Incident, PageReader
from regnal.state.news import STAR
from regnal.text.words import capital, filled, mid_sentence, shorten

WORDS_A_TURN, WORDS_A_SIDE = 100, 38  # of Regnal's own, unless more land changed hands than fits
_SITUATION = 8  # added to a decision's weight, since a choice means little without its scene
_OWN, _PATTERN = 25, 20  # added to a weight, when the largest event is chosen for a title


class Layout:
    """Chooses a chapter's blocks: all of the player's words, and a few of Regnal's paragraphs.

    Sets of blocks hold their id(), since two blocks may have the same words.
    """

    def __init__(self, page: PageReader, follower: Follower) -> None:
        self.blocks = page.arranged("chapter")
        self._stock, self._turn_ends = page.stock, page.turn_ends
        self._place = {id(block): place for place, block in enumerate(self.blocks)}
        self._heading = dict(self._scene_headings())
        self.incidents = [each for each in page.incidents if id(each.block) in self._place]
        # Told by their own paragraphs: a decision of the player's, a deadline, the epilogue.
        self.scenes = {
            each
            for each in self.incidents
            if each.stock and not (each.attempt or each.question or each.repeats_stock)
            if follower.is_own(each) or each.weight >= STAR or each.story or each.kind == "clock"
        }
        # The player added to Regnal's sentence on these, so they must be told before those words.
        self.led_into = {it for it in self.incidents if it.stock and self._is_added_to(it)}
        # What a decision was about. It speaks to the player, in the present, so it is set apart.
        self.situations = {
            scene: [it for it in scene.stock if self._place[id(it)] < self._place[id(scene.block)]]
            for scene in self.incidents
            if scene in self.scenes and scene.block.is_mechanics
        }
        self._shown = {id(it) for it in self.blocks if not it.is_mechanics} - self._stock.keys()
        self._shown |= {id(block) for scene in self.scenes for block in scene.stock}
        self._run_in: set[int] = set()  # stock paragraphs that join Regnal's sentences
        taken = {id(block) for each in self.incidents for block in each.stock}
        loose = [it for it in self.blocks if id(it) in self._stock and id(it) not in taken]
        # The line that sets a rolled world's mood. The chapter introduces the factions itself.
        factions = [follower.end.names[id][1:] for id in follower.end.factions]
        told = (each for each in self.blocks if not each.is_mechanics)
        first = (each for each in loose[:1] if each is next(told))
        self.prologue = [it for it in first if not any(name in it.lines[0] for name in factions)]
        self._arrange_showdowns(loose)

    def _scene_headings(self) -> Iterator[tuple[int, Block]]:
        """Yields each block that stands in a scene, with the scene's heading."""
        heading = None
        for block in self.blocks:
            if block.level or block.is_scene_break:
                heading = block if block.level > 2 else None
            elif heading:
                yield id(block), heading

    def _is_players(self, block: Block) -> bool:
        is_frame = block.level or block.is_mechanics or block.is_scene_break
        return not is_frame and id(block) not in self._stock

    def _is_added_to(self, incident: Incident) -> bool:
        after = self._place[id(incident.stock[-1])] + 1
        return any(map(self._is_players, self.blocks[after : after + 1]))

    def _has_own_words(self, heading: Block) -> bool:
        under = (it for it in self.blocks if self._heading.get(id(it)) is heading)
        return any(map(self._is_players, under))

    def _arrange_showdowns(self, loose: list[Block]) -> None:
        """Keeps a showdown's heading and card sentences only if the player wrote in it."""
        for block in loose:
            if (heading := self._heading.get(id(block))) and self._has_own_words(heading):
                self._shown.add(id(block))
        for each in self.incidents:
            heading = self._heading.get(id(each.block)) if each.question else None
            if heading and each.question[:-1] in heading.lines[0]:
                if self._has_own_words(heading):
                    each.heading = heading.lines[0]
                else:
                    self._shown.remove(id(heading))

    def shorten(self, decision: Incident) -> None:
        """Leaves only the sentence on what was chosen, with no heading and no situation."""
        heading = self._heading.get(id(decision.block))
        self._shown -= set(map(id, decision.stock))
        self._shown -= {id(heading)} if heading and not self._has_own_words(heading) else set()
        self._run_in |= set(map(id, decision.stock)) - set(map(id, self.situations[decision]))

    def stock_lines(self) -> Iterator[str]:
        """Yields the headings, and Regnal's paragraphs that are kept, but for an epilogue's."""
        ending = {id(it) for each in self.scenes if each.kind == "ending" for it in each.stock}
        counted = self._shown - ending
        for block in self.blocks:
            if id(block) in counted and (block.level or id(block) in self._stock):
                yield block.lines[0]

    def words(self) -> str:
        kept = self._shown | self._run_in
        return " ".join(line for it in self.blocks if id(it) in kept for line in it.lines)

    def body(
        self, sentences: list[Sentence], words: Mapping[str, str], *, has_side: bool
    ) -> Iterator[Block]:
        """Yields the blocks with the sentences among them. Others' news comes at a turn's end."""
        at: dict[int, list[Sentence]] = defaultdict(list)
        for each in sentences:
            at[id(self._home(each.incident))].append(each)
        quoted = {id(block) for blocks in self.situations.values() for block in blocks}
        own: list[str] = []
        rest: list[str] = []
        has_words = is_between_turns = in_scene = False

        def flush(*, turn_is_over: bool) -> Iterator[Block]:
            if own:
                yield paragraph(" ".join(own))
                own.clear()
            if rest and turn_is_over:
                label = [f"{words['elsewhere']}."] if has_side or has_words else []
                yield paragraph(" ".join([*label, *rest]), label)
                rest.clear()

        for block in self.blocks:
            if id(block) in self._shown and (in_scene or not block.is_scene_break):
                is_over = is_between_turns or block.starts_turn or block.is_footnotes
                yield from flush(turn_is_over=is_over)
                yield quotation(block) if id(block) in quoted else block
                has_words = not block.starts_turn and (has_words or block.is_paragraph)
                in_scene = block.level > 2 or (in_scene and id(block) in self._heading)
                is_between_turns = False
            elif block.anchor:
                yield Block([], block.anchor)
            own += block.lines if id(block) in self._run_in else ()
            for each in at[id(block)]:
                text, subject = each.text, f"{capital(each.subject)} "
                if own and own[-1].startswith(subject) and text.startswith(subject):
                    text = f"{words['they']} {text.removeprefix(subject)}"
                (own if each.is_own else rest).append(text)
            is_between_turns |= id(block) in self._turn_ends
        yield from flush(turn_is_over=True)

    def _home(self, incident: Incident) -> Block:
        """Returns the block that its sentence follows. A scene comes before what it brought."""
        if incident.cause in self.scenes:
            return max(incident.block, *incident.first.stock, key=lambda it: self._place[id(it)])
        return incident.block


class Chapter:
    """A session's blocks, with an opening, a closing and a title, cut down to a word limit."""

    def __init__(self, words: ChapterWords, page: PageReader, follower: Follower) -> None:
        self._words, self._follower = words, follower
        self._layout = layout = Layout(page, follower)
        endings = (each.turn for each in layout.incidents if each.kind == "ending")
        self._has_ended = follower.end.turn in endings
        self._sentences = list(self._told())
        opening, closing, sides = self._frame()
        turns = max(1, len({each.turn for each in layout.incidents if each.turn}))
        framing = (it.lines[0] for it in (*layout.prologue, *opening, *closing))
        lines = (*framing, *layout.stock_lines(), *(each.text for each in self._sentences))
        self._trim(sum(map(_length, lines)) - WORDS_A_TURN * turns - WORDS_A_SIDE * sides)

    def blocks(self, number: int) -> list[Block]:
        opening, closing, _ = self._frame()
        words, view = self._words.words, self._follower.start.view
        if view and view.hexmap.regions:
            opening.append(map_picture(view.hexmap, f"map-chapter-{number:03}", words["map"]))
        has_side = bool(self._follower.end.own)
        body = list(self._layout.body(self._sentences, words, has_side=has_side))
        notes = [body.pop()] if body and body[-1].is_footnotes else []
        prologue = [Block(each.tokens) for each in self._layout.prologue]
        return [*prologue, *opening, *body, *closing, *notes]

    def title(self, number: int) -> str:
        """Returns a title made from the largest event, or "". Of equals, the later is taken."""
        patterns = {each.incident: each.pattern for each in self._sentences if each.pattern}

        def size(each: Incident) -> int:
            own = _OWN if each.touches_player or each.kind == "ending" else 0
            return (each.weight or _PATTERN) + own

        large = (it for it in self._layout.incidents if it.weight or it in patterns)
        largest_first = sorted(large, key=size)[::-1]
        titles = (self._title_of(it, patterns.get(it, ""), number) for it in largest_first)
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

    def _frame(self) -> tuple[list[Block], list[Block], int]:
        """Returns the opening, the closing, and how many sides are introduced."""
        follower, phrases = self._follower, Phrases(self._words)
        side = follower.end.own[0] if len(follower.end.own) == 1 else 0
        first = Framing(phrases, follower.start, follower.past_at_start, side)
        last = Framing(phrases, follower.end, follower.past, side)
        text = " ".join([self._layout.words(), *(each.text for each in self._sentences)])
        # The player's words may not say that a place was lost, or by whom.
        transfers = [(it.transfer.place, it) for it in self._layout.incidents if it.transfer]
        narrated = {place for place, incident in transfers if incident.first.story}
        told = {place for place, _ in transfers} - narrated
        lines = last.closing(first, told, self._appearing(text, first))
        closing = "" if self._has_ended else " ".join(lines)
        sides = self._appearing(f"{text} {closing}", first)
        ending = [plain_block(phrases.words["balance"], 2), paragraph(closing)] if closing else []
        return self._opening(first, sides), ending, len(sides)

    def _appearing(self, text: str, opening: Framing) -> list[int]:
        """Returns the factions to introduce: the player's, their enemies, and any in the story."""
        start, end = self._follower.start, self._follower.end
        forms = {id: {start.names[id], end.names[id]} for id in start.factions}
        named = [id for id in forms if any(x in text or mid_sentence(x) in text for x in forms[id])]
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

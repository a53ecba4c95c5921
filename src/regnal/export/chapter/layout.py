"""Which of a page's blocks a chapter keeps, and where Regnal's sentences go among them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from regnal.engine.news import STAR
from regnal.export.chapter.following import Follower
from regnal.export.chapter.sentences import Sentence
from regnal.export.meaning import Meanings
from regnal.export.parsing import Block, is_scene_break, paragraph, quotation
from regnal.export.record.incidents import Incident
from regnal.text.words import capital


class Layout:
    """The player's words are all kept. Of Regnal's own paragraphs on the page, few are.

    Blocks are known by their identity, since two may have the same words.
    """

    def __init__(self, page: Meanings, follower: Follower) -> None:
        self.blocks = page.arranged("chapter")
        self._stock, self._turn_ends = page.incidents.stock, page.turn_ends
        self._place = {id(block): place for place, block in enumerate(self.blocks)}
        self._heading = dict(self._scene_headings())
        self.incidents = [each for each in page.incidents.all if id(each.block) in self._place]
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
            if block.level or is_scene_break(block):
                heading = block if block.level > 2 else None
            elif heading:
                yield id(block), heading

    def _is_players(self, block: Block) -> bool:
        is_frame = block.level or block.is_mechanics or is_scene_break(block)
        return not is_frame and id(block) not in self._stock

    def _is_added_to(self, incident: Incident) -> bool:
        after = self._place[id(incident.stock[-1])] + 1
        return any(map(self._is_players, self.blocks[after : after + 1]))

    def _has_own_words(self, heading: Block) -> bool:
        under = (it for it in self.blocks if self._heading.get(id(it)) is heading)
        return any(map(self._is_players, under))

    def _arrange_showdowns(self, loose: list[Block]) -> None:
        """One that the player wrote in keeps every card's sentence. Any other needs no heading."""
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
        """What is not the player's own waits for the turn's end, under its own label."""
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
            if id(block) in self._shown and (in_scene or not is_scene_break(block)):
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

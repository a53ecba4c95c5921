"""Chooses which of a page's blocks a chapter keeps, and puts Regnal's sentences among them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from regnal.export.chapter.follower import Follower
from regnal.export.chapter.sentences import Sentence, joined
from regnal.export.published.blocks import Block, paragraph, quiet, quotation
from regnal.export.record.incidents import Incident, PageReader
from regnal.state.news import STAR
from regnal.text.passage import MECHANICS_MARK


def anchors(sentences: Iterable[Sentence]) -> list[Block]:
    """Returns an empty block for each event that they tell, so that a link can lead to them."""
    told = (it for each in sentences for incident in each.told for it in (incident, incident.first))
    return [Block([], each.block.anchor) for each in dict.fromkeys(told) if each.block.anchor]


class Layout:
    """Chooses a chapter's blocks: all of the player's words, and a few of Regnal's paragraphs.

    Sets of blocks hold their id(), since two blocks may have the same words.
    """

    def __init__(self, page: PageReader, follower: Follower) -> None:
        self.blocks = page.arranged("chapter")
        self._stock, self._turn_ends, self._rolls = page.stock, page.turn_ends, follower.rolls
        self._place = {id(block): place for place, block in enumerate(self.blocks)}
        self._heading = dict(self._scene_headings())
        on_page = (each for each in page.incidents if id(each.block) in self._place)
        self.incidents = [
            it for it in on_page if it.kind != "renamed" and it not in follower.set_up
        ]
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

    def is_players(self, block: Block) -> bool:
        is_frame = block.level or block.is_mechanics or block.is_scene_break
        return not is_frame and id(block) in self._place and id(block) not in self._stock

    def _is_added_to(self, incident: Incident) -> bool:
        after = self._place[id(incident.stock[-1])] + 1
        return any(map(self.is_players, self.blocks[after : after + 1]))

    def _has_own_words(self, heading: Block) -> bool:
        under = (it for it in self.blocks if self._heading.get(id(it)) is heading)
        return any(map(self.is_players, under))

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

    def longest_scene(self) -> str:
        """Returns the heading under which the player wrote the most, or ""."""
        lengths: Counter[str] = Counter()
        for block in filter(self.is_players, self.blocks):
            if heading := self._heading.get(id(block)):
                lengths[heading.lines[0]] += sum(map(len, block.lines))
        return max(lengths, key=lengths.__getitem__, default="")

    def body(
        self, sentences: list[Sentence], words: Mapping[str, str], *, has_side: bool = False
    ) -> Iterator[Block]:
        """Yields the blocks, with the sentences and any of the player's rolls among them.

        Others' news comes at a turn's end.
        """
        at: dict[int, list[Sentence]] = defaultdict(list)
        for each in sentences:
            at[id(self._home(each.incident))].append(each)
        quoted = {id(block) for blocks in self.situations.values() for block in blocks}
        shown = [it for it in self.incidents if id(it.first.told_by) in self._shown | self._run_in]
        has_sentence = {it for each in sentences for it in each.told}
        linked = {id(each.block) for each in shown if each not in has_sentence}
        own: list[Sentence | str] = []
        rest: list[Sentence] = []
        has_words = is_between_turns = in_scene = False

        def flush(*, turn_is_over: bool) -> Iterator[Block]:
            if own:
                yield paragraph(joined(own, words["they"]))
                own.clear()
            if rest and turn_is_over:
                label = [f"{words['elsewhere']}."] if has_side or has_words else []
                yield from anchors(rest)
                yield paragraph(joined([*label, *rest], words["they"]), label)
                rest.clear()

        for block in self.blocks:
            if id(block) in self._shown and (in_scene or not block.is_scene_break):
                is_over = is_between_turns or block.starts_turn or block.is_footnotes
                yield from flush(turn_is_over=is_over)
                yield quotation(block) if id(block) in quoted else block
                has_words = not block.starts_turn and (has_words or block.is_paragraph)
                in_scene = block.level > 2 or (in_scene and id(block) in self._heading)
                is_between_turns = False
            elif id(block) in linked or self._rolls.get(id(block)):
                yield from flush(turn_is_over=is_between_turns)
                yield Block([], block.anchor)
            for line in self._rolls.get(id(block), ()):
                notation = "" if block.roll else block.notation  # an action's may be discarded
                yield replace(quiet(f"{MECHANICS_MARK} {line}"), notation=notation)
            own += block.lines if id(block) in self._run_in else ()
            for each in at[id(block)]:
                if each.is_own:
                    yield from anchors([each])  # the paragraph that it joins is the next to come
                    own.append(each)
                else:
                    rest.append(each)
            is_between_turns |= id(block) in self._turn_ends
        yield from flush(turn_is_over=True)

    def _home(self, incident: Incident) -> Block:
        """Returns the block that its sentence follows. A story comes before what it brought."""
        story = incident.first.told_by
        if (
            story
            and id(story) in self._place
            and (incident.first.story or incident.cause in self.scenes)
        ):
            return max(incident.block, story, key=lambda it: self._place[id(it)])
        return incident.block

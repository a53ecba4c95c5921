"""Where each turn is in the story, the chronicle, the map and the war map."""

from bisect import bisect_right
from itertools import groupby

from msgspec import Struct

from regnal.export.record.record import Record
from regnal.export.site.links import map_page

TURNS_A_PAGE = 50
CHRONICLE, MAP, WAR_MAP = "chronicle", "map", "war-map"


class TurnLinks(Struct):
    number: int
    title: str
    pages: dict[str, str]  # by what they show


class Turns:
    """The chronicle and the war map have a page for each span of turns, if there are several."""

    def __init__(self, record: Record, story_links: dict[str, str]) -> None:
        self._record, self._story_links = record, story_links
        self._view_turns = [view.turn for view in record.land.views]
        runs = groupby(record.war.turns, lambda turn: (turn - 1) // TURNS_A_PAGE)
        self._spans = {index: list(run) for index, run in runs}
        self.spans = list(self._spans.values())

    def page(self, what: str, turn: int) -> str:
        if len(self.spans) < 2:
            return f"{what}.html"
        return f"{what}/from-turn-{(turn - 1) // TURNS_A_PAGE * TURNS_A_PAGE + 1}.html"

    def address(self, what: str, turn: int) -> str:
        """The map has a page only for a turn that changed it, so that of an earlier may serve."""
        if what != MAP:
            return f"{self.page(what, turn)}#turn-{turn}" if turn in self._record.war.turns else ""
        place = bisect_right(self._view_turns, turn)
        return map_page(self._record.land.views[place - 1]) if place else ""

    def links(self, turn: int) -> TurnLinks:
        pages = {"story": self._story_links.get(f"turn-{turn}", "")}
        pages |= {what: self.address(what, turn) for what in (CHRONICLE, MAP, WAR_MAP)}
        return TurnLinks(turn, self._record.turn_title(turn), pages)

    def jumps(self, what: str, near: int) -> list[tuple[str, str]]:
        """Returns a label and an address for each turn of one span, and for each other span."""
        own = self._spans.get(max(0, near - 1) // TURNS_A_PAGE, [])
        jumps = [("Start", self.address(what, 0))]
        for span in self.spans:
            if span is own:
                jumps += [(str(turn), self.address(what, turn)) for turn in span]
            else:
                jumps.append(
                    (
                        f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]),
                        self.address(what, span[0]),
                    )
                )
        return [(label, address) for label, address in jumps if address]

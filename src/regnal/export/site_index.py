"""Where each action stands on the site, and how the player's pages now tell it.

The database says what was rolled, but every word comes from the Markdown: what the player
has corrected is corrected everywhere, and what they have cut or hidden appears nowhere.
"""

from collections import defaultdict
from difflib import SequenceMatcher

from msgspec import Struct

from regnal.campaign.annals import Annals, Deed
from regnal.export.detail import opening_words, story_after
from regnal.export.post import Post, action_title, is_action
from regnal.storage.home import slug
from regnal.systems.factions.model import Sides
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.private import public
from regnal.text.words import listed, one_line

COLOURS = 12


class Party(Struct, frozen=True):
    """A faction or a conflict."""

    name: str
    page: str
    colour: int


class Telling(Struct, frozen=True):
    link: str
    aim: str = ""
    narration: str = ""


class SessionCard(Struct, frozen=True):
    post: Post  # without its blocks
    page: str
    excerpt: str


def session_page(number: int) -> str:
    return f"sessions/{number:03}.html"


class SiteIndex:
    def __init__(self, annals: Annals, sessions: range) -> None:
        self.annals = annals
        self.deeds = [deed for deed in annals.deeds if deed.session in sessions]
        acted_in = {deed.turn for deed in self.deeds}
        self.turns = [t for t in annals.turns if t.session in sessions or t.number in acted_in]
        self.parties = self._parties(whole=sessions[0] == 1 and sessions[-1] == annals.sessions)
        self.sessions: list[SessionCard] = []
        self.turn_links: dict[int, str] = {}
        self.turn_titles: dict[int, str] = {}
        self.outcomes: dict[int, str] = {}
        self._tellings: dict[int, Telling] = {}
        self._statements: set[str] = set()
        self._deeds_in: dict[int, list[Deed]] = defaultdict(list)
        for deed in self.deeds:
            self._deeds_in[deed.session].append(deed)
        self._settled_in: dict[int, list[int]] = defaultdict(list)
        for id, conflict in annals.conflicts.items():
            self._settled_in[conflict.settled_session].append(id)

    def _parties(self, *, whole: bool) -> dict[int, Party]:
        roster, parties, pages = self.annals.state.roster, {}, set()
        seen = {id for turn in self.turns for id in (*turn.factions, *turn.conflicts)}
        for kind in (FACTION, CONFLICT):
            for index, id in enumerate(id for id in roster.ever(kind) if whole or id in seen):
                name = public(roster[id])
                page = f"{kind}s/{slug(name)}.html"
                page = f"{kind}s/{slug(name)}--{id}.html" if page in pages else page
                pages.add(page)
                parties[id] = Party(name, page, index % COLOURS)
        return parties

    def add(self, post: Post) -> None:
        page = session_page(post.number)
        card = Post(post.number, post.title, post.played, [])
        self.sessions.append(SessionCard(card, page, opening_words(post, 220)))
        settlements = []
        for index, block in enumerate(post.blocks):
            if block.anchor.startswith("turn-"):
                turn = int(block.anchor.removeprefix("turn-"))
                self.turn_links.setdefault(turn, f"{page}#{block.anchor}")
                self.turn_titles.setdefault(turn, block.lines[0].removesuffix(" (continued)"))
            elif block.is_mechanics:
                line = one_line(block.lines[0])
                pieces = line.split(": ")
                self._statements.update(
                    ": ".join(pieces[n:]) for n in range(1, min(5, len(pieces)))
                )
                if line.endswith(" is settled."):
                    settlements.append((action_title(block), story_after(post.blocks, index)))
        for id in self._settled_in[post.number]:
            name = public(self.annals.conflicts[id].settled_as)
            self.outcomes[id] = next((told for title, told in settlements if title == name), "")
        self._place_deeds(post, page)

    def _place_deeds(self, post: Post, page: str) -> None:
        deeds = self._deeds_in[post.number]
        found = [index for index, block in enumerate(post.blocks) if is_action(block)]
        titles = [action_title(post.blocks[index]) for index in found]
        played = [public(deed.title) for deed in deeds]
        matcher = SequenceMatcher(None, played, titles, autojunk=False)
        for _, start, end, page_start, page_end in matcher.get_opcodes():
            if end - start == page_end - page_start:  # unchanged, or reworded one for one
                for deed, place in zip(deeds[start:end], range(page_start, page_end), strict=True):
                    index, title = found[place], titles[place]
                    aim = public(deed.action.aim)
                    self._tellings[deed.action.id] = Telling(
                        f"{page}#{post.blocks[index].anchor}",
                        aim if title.endswith(f": {aim}") else title.partition(": ")[2] or title,
                        story_after(post.blocks, index),
                    )
        for deed in deeds:
            self._tellings.setdefault(deed.action.id, Telling(page))

    def telling(self, deed: Deed) -> Telling:
        return self._tellings.get(deed.action.id, Telling("index.html"))

    def published(self, text: str) -> str:
        """A goal or a fact, if a page still states it."""
        return public(text) if one_line(public(text)) in self._statements else ""

    def sides(self, sides: Sides) -> str:
        attackers, defenders = (
            listed(self.parties[id].name for id in side if id in self.parties)
            for side in (sides.attackers, sides.defenders)
        )
        return f"{attackers} attacking {defenders}"

    def turn_title(self, number: int) -> str:
        return self.turn_titles.get(number, f"Turn {number}")

"""The hooks that have lately reached a hero."""

import re

from msgspec import Struct

from regnal.state.fields import Id

MOST_KEPT = 80  # more than twelve turns can bring


class Hook(Struct, omit_defaults=True):
    id: int
    hero: Id
    turn: int
    rule: str  # its name in hooks.toml
    wording: int  # which of the rule's texts
    text: str
    subject: Id  # what it is chiefly about
    cast: dict[str, Id] = {}  # its factions, people and places, by role
    quotes: tuple[str, ...] = ()  # the player's words in it
    thread: int | None = None  # once it is taken

    @property
    def question(self) -> str:
        """Its last sentence."""
        return re.split(r"\. |\?” ", self.text)[-1]


class Hooks(Struct):
    recent: list[Hook] = []
    ever: int = 0
    before: int = 0  # how many came before the last turn's

    @property
    def at_hand(self) -> dict[int, Hook]:
        """The last turn's and any drawn since, by the number that /hook takes."""
        return {each.id - self.before: each for each in self.recent if each.id > self.before}

    @property
    def waiting(self) -> dict[int, Hook]:
        """Those at hand that have not been taken."""
        return {number: each for number, each in self.at_hand.items() if not each.thread}

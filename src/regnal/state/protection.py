"""Which people and facts Regnal must not take away unless the player chooses it."""

from msgspec import Struct

from regnal.state.fields import Id


class Protection(Struct):
    invented: set[int] = set()  # the factions and people that Regnal made up
    is_on: bool = True
    by_name: dict[Id, bool] = {}  # what /protect has said of one name

    def covers(self, person: int) -> bool:
        return self.by_name.get(person, self.is_on and person not in self.invented)

    def merge(self, old: int, new: int) -> None:
        if old not in self.invented:
            self.invented.discard(new)

"""A whole roll, such as `d20+5 adv vs 15`: its dice, what they must pass, and how it came out."""

import operator
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice, Faces, Term, Throw
from regnal.text.words import counted, listed, signed

VERSUS = "vs"
COMPARISONS: dict[str, tuple[Callable[[int, int], bool], str]] = {
    ">=": (operator.ge, "{} or more"),
    "<=": (operator.le, "{} or less"),
    ">": (operator.gt, "more than {}"),
    "<": (operator.lt, "less than {}"),
    "=": (operator.eq, "exactly {}"),
}


class Outcome(Struct, frozen=True):
    throw: Throw
    working: str = ""  # all that stands before the verdict
    dice: tuple[int, ...] = ()  # of both throws, if it was rolled twice
    verdict: str = ""
    successes: int | None = None
    against: tuple[int, ...] = ()
    their_dice: tuple[int, ...] = ()  # those of the other side

    @property
    def value(self) -> int:
        return self.throw.total if self.successes is None else self.successes

    @property
    def is_match(self) -> bool:
        """Whether the other side's dice, or else its own, are several and all alike."""
        faces = self.their_dice or self.throw.kept
        return len(faces) > 1 and len(set(faces)) == 1


class Roll(Struct, frozen=True):
    dice: Dice
    twice: str = ""  # "adv" or "dis"
    comparison: str = ""  # VERSUS, or one of COMPARISONS
    target: Dice | None = None
    counts: bool = False  # each die is compared, and not the total
    label: str = ""
    most: int | None = None  # a higher total counts as this

    @property
    def terms(self) -> list[Term]:
        """Its dice, in the order in which they are thrown."""
        theirs = self.target.terms if self.target else []
        return self.dice.terms * (2 if self.twice else 1) + theirs

    def throw(self, source: Faces) -> Outcome:
        throws = [self.dice.throw(source) for _ in range(2 if self.twice else 1)]
        theirs = self.target.throw(source) if self.target else Throw(0)
        better = -1 if self.comparison.startswith("<") else 1
        *dropped, throw = sorted(
            throws,
            key=lambda it: (self._passes(it, theirs), better * it.total),
            reverse=self.twice == "dis",
        )
        working = ", ".join(map(signed, throw.kept)) if self.counts else throw.shown
        if self.counts and (asides := throw.faces.partition(" (")[2]):
            working += f" ({asides}"
        for other in dropped:
            better_or_worse = "better" if self.twice == "adv" else "worse"
            working += f" ({better_or_worse} of two; the other was {other.shown})"
        total = throw.total if self.most is None else min(throw.total, self.most)
        working += f" (counts as {total})" if total != throw.total else ""
        every_die = tuple(face for each in throws for face in each.dice)
        outcome = Outcome(replace(throw, total=total), working, every_die)
        return self._judged(outcome, theirs) if self.target else outcome

    def _against(self, theirs: Throw) -> tuple[int, ...]:
        is_each = self.comparison == VERSUS and self.target and self.target.pool
        return theirs.kept if is_each else (theirs.total,)

    def _passes(self, throw: Throw, theirs: Throw) -> int:
        """Returns the number of successes. A number need only be reached; dice must be beaten."""
        if not self.target:
            return 0
        sign = self.comparison if self.comparison != VERSUS else ">" if theirs.dice else ">="
        ours, passes = throw.kept if self.counts else [throw.total], COMPARISONS[sign][0]
        return sum(passes(a, b) for a in ours for b in self._against(theirs))

    def _judged(self, outcome: Outcome, theirs: Throw) -> Outcome:
        throw, working = outcome.throw, outcome.working
        successes, against = self._passes(throw, theirs), self._against(theirs)
        verdict = "success" if successes else "failure"
        if self.counts and len(throw.kept) > 1:
            working += f", each needing {COMPARISONS[self.comparison][1].format(theirs.shown)}"
            verdict = counted(successes, "success", "successes")
        elif self.comparison != VERSUS:
            total = "a total of " if len(throw.kept) > 1 else ""
            working += f", needing {total}{COMPARISONS[self.comparison][1].format(theirs.shown)}"
        elif len(against) > 1:
            working += f" against {listed(map(signed, against))}"
            match = ", with a match" if len(set(against)) == 1 else ""
            beaten = f"{successes} of {len(against)}"
            beaten = ("neither", "one", "both")[successes] if len(against) == 2 else beaten
            verdict = f"beats {beaten}{match}"
        else:
            working += f" against {theirs.shown}"
            verdict = ("beats it" if successes else "does not beat it") if theirs.dice else verdict
        return Outcome(throw, working, outcome.dice, verdict, successes, against, theirs.dice)

    def told(self, outcome: Outcome) -> str:
        """Returns the outcome as it stands in a sentence or a table's row."""
        is_pool = self.counts and any(it.kept > 1 or it.explodes for it in self.dice.terms)
        is_yes_or_no = len(outcome.against) == 1 and not is_pool
        value = ("success" if outcome.value else "failure") if is_yes_or_no else outcome.value
        return f"{value} {self.label}".strip()

    def __str__(self) -> str:
        target = str(self.target or "")
        if self.target and len(self.target.steps) == 1 and not self.target.pool:
            target = f"({target})" if self.target.terms else target
        twice = f" {self.twice}" if self.twice else ""
        is_versus = self.comparison == VERSUS
        return (
            f"{self.dice}{twice} vs {target}"
            if is_versus
            else f"{self.dice}{self.comparison}{target}{twice}"
        )

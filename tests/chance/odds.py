"""Exact odds, found by giving the real code every sequence of faces in turn."""

from collections import Counter
from fractions import Fraction


class _NeedsAFace(Exception):
    pass


class _Script:
    def __init__(self, faces):
        self.faces = iter(faces)

    def randint(self, low, high):
        face = next(self.faces, None)
        if face is None:
            raise _NeedsAFace(low, high)
        return face


def exact_odds(result, most_faces=99):
    """Maps each `result(dice)` to its chance, leaving out throws of more than `most_faces`."""
    ways, waiting = Counter(), [((), 1)]
    while waiting:
        faces, one_in = waiting.pop()
        try:
            ways[result(_Script(faces)), one_in] += 1
        except _NeedsAFace as need:
            next_faces = range(need.args[0], need.args[1] + 1) if len(faces) < most_faces else ()
            waiting += (((*faces, face), one_in * len(next_faces)) for face in next_faces)
    odds = Counter()
    for (outcome, one_in), count in ways.items():
        odds[outcome] += Fraction(count, one_in)
    return dict(odds)


def odds_of(die):
    """The same, for one of icepool's dice."""
    return {each: Fraction(ways, die.denominator()) for each, ways in die.items() if ways}

"""Moves: which are legal, what they change, and the board's arguments about them.

Players and rivals both use these. It is no system, since it has no state or commands of its own.
"""

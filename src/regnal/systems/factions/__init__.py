"""Faction turns: tokens, conflicts, arguments and a d6."""

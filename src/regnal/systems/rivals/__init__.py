"""Rivals: factions that Regnal plays, by the player's own rules."""

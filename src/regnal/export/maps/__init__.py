"""Draws the map, as hexes or as pins on the player's own picture."""

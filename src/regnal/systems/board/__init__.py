"""The board: places, who holds them, and how the factions stand towards each other."""

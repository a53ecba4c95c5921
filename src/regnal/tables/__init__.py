"""Finding the player's tables, and one reader for each form they come in."""

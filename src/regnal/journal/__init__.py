"""Writing to and reading the player's Markdown."""

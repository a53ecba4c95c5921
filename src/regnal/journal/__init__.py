"""Reads and writes the Markdown pages of the player's journal."""

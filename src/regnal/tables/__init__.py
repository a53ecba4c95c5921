"""Finds the player's tables and data files, and reads each format."""

"""Dice, cards and tables as values and arithmetic."""

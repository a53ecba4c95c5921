"""Checks of what a saga says, written apart from the code that says it."""

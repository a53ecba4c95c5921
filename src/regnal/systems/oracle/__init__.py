"""The oracle, dice, tables and conversations."""

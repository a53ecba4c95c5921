"""Matches the pages with their events, leaving out anything private, cut or undone."""

"""Showdowns: a many-sided scene, settled with cards."""

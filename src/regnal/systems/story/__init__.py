"""Open play: story, scenes, notes and settings."""

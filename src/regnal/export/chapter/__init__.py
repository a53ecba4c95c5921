"""Tells a session as a chapter, for a reader who is new to the campaign: `--detail chapter`."""

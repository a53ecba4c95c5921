"""Bringing a folder of Markdown notes into a campaign."""

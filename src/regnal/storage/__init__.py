"""Homes, campaign folders and the TinyDB session files."""

"""Reads a folder of notes into a campaign."""

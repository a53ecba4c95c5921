"""Exports a campaign as posts, a site, an Obsidian vault, a Lonelog or JSON."""

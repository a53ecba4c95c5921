"""Obsidian's `[[links]]`, which turn up in tables and in edited pages alike."""

import re

WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")


def link_text(link: re.Match[str]) -> str:
    """The alias, else the note's name without its folder or heading."""
    return link[2] or link[1].partition("#")[0].rpartition("/")[2] or link[1].lstrip("#")

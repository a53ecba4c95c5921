"""What Obsidian adds to Markdown, which turns up in tables, notes and edited pages alike."""

import re
from contextlib import suppress

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp")

# Group 1 is the YAML. After empty lines it must open with a key, or the dashes are a rule.
FRONT_MATTER = re.compile(
    r"\A\ufeff?(?:\s+(?=---\s+[\w-]+:))?---[ \t]*\r?\n((?:.*\n)*?)---[ \t]*(?:\r?\n|\Z)"
)
# `[[target|alias]]`, or with `!` before it an embed. In a table the pipe may be escaped.
WIKI_LINK = re.compile(
    r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]*))?\]\]"
)
# A callout's first line, with or without the `>` marks before it.
CALLOUT = re.compile(r"^(?P<marks>[ >]*)\[!(?P<kind>[\w-]+)\][-+]? *(?P<title>.*?) *$")
# At the end of a line, or alone on one. A few digits are a weight or a power instead.
BLOCK_ID = re.compile(r"(?:^| )\^(?!\d{1,5}$)(?P<id>[\w-]+)$")


def front_matter_fields(source: str) -> dict[str, object]:
    """The fields of front matter's YAML, with every value as text; none if it is not valid."""
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        fields = yaml.load(source, yaml.BaseLoader)
        if isinstance(fields, dict):
            return fields
    return {}


def note_name(target: str) -> str:
    """The note that a link's target names, without its folder, heading or block."""
    return target.partition("#")[0].rpartition("/")[2].removesuffix(".md")


def link_text(link: re.Match[str]) -> str:
    """The alias, else the note's name, else the heading."""
    return link["alias"] or note_name(link["target"]) or link["target"].lstrip("#")


def picture_caption(link: re.Match[str]) -> str | None:
    """None unless the link embeds a picture. An alias such as `300x200` is a size."""
    if not (link["embed"] and note_name(link["target"]).lower().endswith(PICTURE_SUFFIXES)):
        return None
    return re.sub(r"(^|\|)\d+(x\d+)?$", "", link["alias"] or "")

"""Reads what Obsidian adds to Markdown: front matter, callouts, tags, links and block ids."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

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
# Anything that may be meant as a callout, such as `[!gm|wide]`, so that no private one is missed.
LOOSE_CALLOUT = re.compile(r"\[!(?P<kinds>[^\]\n]+)\](?P<title>.*)")
# At the end of a line, or alone on one. A few digits are a weight or a power instead.
BLOCK_ID = re.compile(r"(?:^| )\^(?!\d{1,5}$)(?P<id>[\w-]+)$")
# Not a number alone. Group 1 is its name.
TAG = re.compile(r"(?<![^\s,])#(?!\d+(?![\w/-]))(\w[\w/-]*)")
_MARKDOWN_LINK = r"\[[^\[\]]*\]\(<?([^()<>]+)>?\)"
_QUOTED_OR_LINK = re.compile(
    rf"""(?<=[\s\[,])(?:"(?:\\.|[^"\\\n])*+"|'(?:''|[^'\n])*+')|{WIKI_LINK.pattern}"""
)
# Stand-ins, from Unicode's private use area, for the marks of a link that YAML would act on.
_YAML_MARKS, _STAND_INS = "[],:#", "\ue000\ue001\ue002\ue003\ue004"


def front_matter_fields(source: str) -> dict[str, object]:
    """Returns the fields of front matter's YAML, all as text, or {} if it is not valid.

    An unquoted `[[link]]` is text too, where YAML would see lists or an error.
    """
    import yaml

    def disguised(found: re.Match[str]) -> str:
        return found[0].translate(str.maketrans(_YAML_MARKS, _STAND_INS) if found["target"] else {})

    class Loader(yaml.BaseLoader):
        def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
            return str(node.value).translate(str.maketrans(_STAND_INS, _YAML_MARKS))

    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
        fields = yaml.load(_QUOTED_OR_LINK.sub(disguised, source), Loader)
        if isinstance(fields, dict):
            return fields
    return {}


def front_matter_lines(note: str) -> Iterator[tuple[int, str, str]]:
    """Yields the line number, key and value of each one-line field, even if the YAML is invalid."""
    front = FRONT_MATTER.match(note)
    for number, line in enumerate(front[0].split("\n") if front else [], 1):
        if field := re.fullmatch(r"([\w -]+): *([\"']?)(.*)\2 *", line):
            yield number, field[1], field[3]


def oracle_name(note: str) -> str:
    """Returns the name in the front matter of an oracle for Iron Vault, or ""."""
    front = FRONT_MATTER.match(note)
    fields = front[1] if front and "oracle_rollable" in front[1] else ""
    name = re.search(r"(?m)^name: *(.+)", fields)
    return name[1].strip("\"' ") if name else ""


def is_only_tags(line: str) -> bool:
    return not re.search(r"\w", TAG.sub("", line).lower().replace("tags:", ""))


def tags_in(text: str) -> list[str]:
    return TAG.findall(re.sub(r"`[^`\n]*`", "", text)) if "#" in text else []


def link_targets(text: str) -> list[str]:
    wiki = [link["target"].strip() for link in WIKI_LINK.finditer(text)]
    return wiki + [unquote(address) for address in re.findall(_MARKDOWN_LINK, text)]


def note_name(target: str) -> str:
    """Returns the note that a link's target names, without its folder, heading or block."""
    return target.partition("#")[0].rpartition("/")[2].removesuffix(".md")


def link_text(link: re.Match[str]) -> str:
    """Returns the link's alias, else the note's name, else the heading."""
    return link["alias"] or note_name(link["target"]) or link["target"].lstrip("#")


def picture_caption(link: re.Match[str]) -> str | None:
    """Returns the caption, or None unless the link embeds a picture."""
    if not (link["embed"] and note_name(link["target"]).lower().endswith(PICTURE_SUFFIXES)):
        return None
    return caption_and_width(f"|{link['alias'] or ''}")[0][1:]


def caption_and_width(alt: str) -> tuple[str, str]:
    """Splits `the gate|300` or `the gate|300x200` into the caption and the width."""
    sized = re.fullmatch(r"(.*?) *\\?\| *(\d{1,4})(?:x\d+)? *", alt)
    return (sized[1], sized[2]) if sized else (alt, "")

"""The rolls that Obsidian's Iron Vault plugin writes into a session, in words."""

import re
from collections.abc import Mapping

from regnal.tables.note_syntax import words

# Of a node in a block: `"Edge"`, `action=4` or `name="Weather"`.
_VALUE = re.compile(r'(?:([\w-]+)=)?(?:"((?:\\.|[^"\\])*+)"|([^\s{}"]+))')
_ADDRESS = re.compile(r"[\w.]+:[\w.]+/\S*|.*\.md")  # of a move, an oracle or a note


def inline_mechanics(code: str, wording: Mapping[str, str]) -> str:
    """The words for code such as `iv-meter:Momentum|2|3`."""
    name, _, rest = code.partition(":")
    pairs = (re.fullmatch(r"(?:([a-z]+)=)?(.*)", each) for each in re.split(r"\\?\|", rest))
    return _worded(name, [(pair[1], pair[2]) for pair in pairs if pair], wording)


def block_mechanics(code: str, wording: Mapping[str, str]) -> list[list[str]]:
    """For each outermost node of a mechanics block, its words and then those of all within it."""
    nodes: list[list[str]] = []
    depth = 0
    for line in (each.strip("> ") for each in code.split("\n")):
        name, _, rest = line.partition(" ")
        if name.strip("{}") and not name.startswith("//"):
            values = [
                (key, re.sub(r"\\(.)", r"\1", quoted.replace("\\n", " ")) or bare)
                for key, quoted, bare in _VALUE.findall(rest)
            ]
            if depth <= 0 or not nodes:
                nodes.append([])
            nodes[-1].append(_worded(name, values, wording))
        depth += line.endswith("{") - line.startswith("}")
    return nodes


def _worded(name: str, values: list[tuple[str, str]], wording: Mapping[str, str]) -> str:
    unnamed = (value for key, value in values if not key)
    known = {str(n): value for n, value in enumerate(unnamed, 1)} | dict(values)
    template = wording.get(name, "")
    wanted = re.findall(r"\{([\w-]+)\}", template)
    if wanted and all(key in known for key in wanted):
        text = re.sub(r"\{([\w-]+)\}", lambda found: words(known[found[1]]), template)
        return f"{text}, burning momentum" if "burn" in known else text
    said = (f"{key or ''} {words(x)}".strip() for key, x in values if not _ADDRESS.fullmatch(x))
    title = name.removeprefix("iv-").replace("-", " ").capitalize()
    return f"{title}: {', '.join(said)}".removesuffix(": ")

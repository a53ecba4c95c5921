"""Puts the rolls of Obsidian's Iron Vault plugin into words."""

import re
from collections.abc import Iterator, Mapping

from regnal.tables.note_syntax import words

_TEXT = r'"((?:\\.|[^"\\])*+)"'
_STATEMENT = re.compile(rf'[{{}}]|//[^\n]*|(?:{_TEXT}|[^\n{{}};"])+', re.DOTALL)
# A value in a block: `"Edge"`, `action=4` or `name="Weather"`.
_VALUE = re.compile(rf'(?:([\w-]+)=)?(?:{_TEXT}|(?!//)([^\s"]+)|//.*)', re.DOTALL)
_ADDRESS = re.compile(r"[\w.]+:[\w.]+/\S*|.*\.md")  # of a move, an oracle or a note
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")
_NUMBER = re.compile(r"-?\d{1,3}")
_ACTION, _PROGRESS = ("action", "stat", "adds", "vs1", "vs2"), ("score", "vs1", "vs2")
# What the numbers of each node are, when they are given without names.
_NUMBERS = {
    **dict.fromkeys(("roll", "iv-move", "iv-action-roll"), _ACTION),
    **dict.fromkeys(("progress-roll", "iv-progress"), _PROGRESS),
    "burn": ("from", "to"),
}
_OUTCOMES = ("miss", "weak hit", "strong hit")
_HIGHEST_SCORE = 10
Values = list[tuple[str, str]]  # each with its name, or ""


def inline(code: str, wording: Mapping[str, str]) -> str:
    """Returns the words for code such as `iv-meter:Momentum|2|3`."""
    name, _, rest = code.partition(":")
    pairs = (re.fullmatch(r"(?:([a-z]+)=)?(.*)", each) for each in re.split(r"\\?\|", rest))
    return _worded(name, [(pair[1], pair[2]) for pair in pairs if pair], wording, {})


def block(code: str, wording: Mapping[str, str]) -> Iterator[list[str] | str]:
    """Yields each outermost node's words with its children's, and then any story within it."""
    lines: list[str] = []
    story: list[str] = []
    roll: dict[str, str] = {}
    depth = 0
    for statement in _STATEMENT.finditer(re.sub(r"(?m)^[ >]+", "", code)):
        name, _, rest = statement[0].strip().partition(" ")
        depth += (name == "{") - (name == "}")
        if not name.strip("{}") or name.startswith("//"):
            continue
        if depth <= 0:
            yield from filter(None, (lines, *story))
            lines, story = [], []
        values = [(key, _unescaped(text) or bare) for key, text, bare in _VALUE.findall(rest)]
        if name == "-":
            story += (text for _, text in values)
        else:
            lines.append(_worded(name, [it for it in values if it[1]], wording, roll))
    yield from filter(None, (lines, *story))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], text)


def _worded(name: str, values: Values, wording: Mapping[str, str], roll: dict[str, str]) -> str:
    """Returns one node's words. `roll` holds the latest roll's numbers, which this may change."""
    unnamed = [value for key, value in values if not key]
    numbers = [each for each in unnamed if _NUMBER.fullmatch(each)]
    names = _NUMBERS.get(name, ())
    known = {
        str(n): value for n, value in enumerate(unnamed, 1) if value not in numbers or not names
    }
    known |= {"adds": "0"} | dict(zip(reversed(names), reversed(numbers), strict=False))
    known |= {key: value for key, value in values if key}
    if "vs1" in names:
        roll.clear()
    if "vs1" in names or name == "reroll":
        roll |= known
    if name == "burn" or "burn" in known:  # the momentum takes the place of the score
        roll["burnt"] = known.get("from") or known.get("burn", "").partition(":")[0]
    text = _filled(wording.get(name, ""), roll if name == "reroll" else known)
    if not text:
        said = (f"{key or ''} {words(x)}".strip() for key, x in values if not _ADDRESS.fullmatch(x))
        title = name.removeprefix("iv-").replace("-", " ").capitalize()
        return f"{title}: {', '.join(said)}".removesuffix(": ")
    text += ", burning momentum" if "burn" in known else ""
    outcome = _outcome(roll) if names or name == "reroll" else ""
    return f"{text}: {outcome}" if outcome else text


def _filled(templates: str, known: Mapping[str, str]) -> str:
    """Returns the first of the templates, between bars, that lacks no value; or ""."""
    for template in templates.split(" | "):
        if all(key in known for key in _PLACEHOLDER.findall(template)):
            return _PLACEHOLDER.sub(lambda found: words(known[found[1]]), template)
    return ""


def _outcome(roll: Mapping[str, str]) -> str:
    number = {key: int(text) for key, text in roll.items() if _NUMBER.fullmatch(text)}
    if "action" in number:
        number["score"] = sum(number.get(key, 0) for key in ("action", "stat", "adds"))
    if not number.keys() >= set(_PROGRESS):
        return ""
    score = min(_HIGHEST_SCORE, number.get("burnt", number["score"]))
    outcome = _OUTCOMES[(score > number["vs1"]) + (score > number["vs2"])]
    return f"{outcome}, with a match" if number["vs1"] == number["vs2"] else outcome

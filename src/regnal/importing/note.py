"""Reading one note: its fields, its prose, and what kind of thing it is about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from regnal.importing.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.tables.note_syntax import parse, words
from regnal.text import obsidian
from regnal.text.private import MARK
from regnal.text.words import clean, one_line

MOST_VALUES = 1_000  # of one field; YAML's anchors can make a short list endless
# A query, an input widget or a template's blank, in place of words.
_COMPUTED = re.compile(r"`(?:\$?=|dice:|[A-Z]+\[)[^`]*`|<%.*?%>|\{\{.*?\}\}|^=this\..*")
_TAG = re.compile(r"(?<![^\s,])#([^\W\d][\w/-]*)")
_EMBED = re.compile(r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)")
# Dataview's `key:: value`, or `**Key:** value` with the colon on either side of the stars.
_LINE_FIELD = re.compile(
    r"(?:[*_]*(?P<key>[\w -]{1,40}?)[*_]* ?::[*_]*"
    r"|(?:\*\*|__)(?P<bold>[^*:]{1,40}?)(?::(?:\*\*|__)|(?:\*\*|__) ?:)) *(?P<value>.*)"
)
_INLINE_FIELD = re.compile(
    r"[\[(](?P<key>[\w -]{1,40}):: *(?P<value>(?:\[\[[^\[\]]*\]\]|[^\[\]()])*+)[\])]"
)
_ENTRY = re.compile(r"(?:\[\[[^\[\]]*\]\]|\([^()]*\)|[^,;])+")


class Note(Struct):
    path: PurePath  # within the folder
    name: str
    kind: Kind | None
    fields: dict[Field, list[str]]
    description: str
    text: str  # as written, less the front matter
    warnings: list[str]

    def entries(self, field: Field) -> Iterator[str]:
        """The field's values, with those like `a, b` taken apart."""
        return (each for value in self.fields[field] for each in entries_of(value))


def entries_of(value: str) -> list[str]:
    return [each.strip() for each in _ENTRY.findall(value) if each.strip()]


def read_note(path: PurePath, text: str, by_folder: Kind | None, vocabulary: Vocabulary) -> Note:
    text, warnings = clean(text), []
    found: dict[str, list[str]] = defaultdict(list)
    tags: list[str] = []
    if front := obsidian.FRONT_MATTER.match(text):
        text = text[front.end() :]
        properties = obsidian.front_matter_fields(front[1].replace("\xa0", " "))
        if not properties and re.search(r"^ *[^#\s]", front[1], re.MULTILINE):
            warnings.append("its front matter is not valid YAML, so those fields were not read")
        for key, value in properties.items():
            found[word_key(key)] += filter(None, islice(_flat(value), MOST_VALUES))
        # To YAML, an unquoted #tag is a comment.
        tags += _TAG.findall(" ".join(re.findall(r"[:-] +(#.*)", front[1])))
    elif re.match(r"\s*---\s+[\w -]+:", text):
        warnings.append("its front matter has no closing ---, so those fields were not read")
    if any(not each["closed"] for each in obsidian.COMMENT.finditer(text)):
        warnings.append("a comment is never closed, so all that follows it is private")
    body = _Body(found, vocabulary)
    body.read(parse(obsidian.COMMENT.sub("", text)))
    fields = {
        field: [
            value
            for key in keys
            for each in found.get(key, ())
            if (value := _shown(each)) and word_key(value) not in vocabulary.blanks
        ]
        for field, keys in vocabulary.fields.items()
    }
    tags += (tag for value in fields["tags"] for tag in re.split(r"[,;\s]+", value))
    # A session's story may tag whatever it mentions.
    tags += body.tags + (body.passing_tags if by_folder != "session" else [])
    kind = _kind(fields["type"], tags, by_folder, vocabulary, warnings)
    name = next(filter(None, map(words, fields["name"])), _shown(clean(path.stem)))
    return Note(path, name, kind, fields, body.description, text, warnings)


def _flat(value: object, depth: int = 3) -> Iterator[str]:
    if isinstance(value, list) and value and depth:
        yield from (text for each in value for text in _flat(each, depth - 1))
    else:
        yield clean(value) if isinstance(value, str) else ""


def _shown(value: str) -> str:
    value = one_line(_COMPUTED.sub("", obsidian.COMMENT.sub("", value))).replace(MARK, "")
    return value if re.search(r"\w", value) else ""


def _kind(
    types: list[str],
    tags: list[str],
    by_folder: Kind | None,
    vocabulary: Vocabulary,
    warnings: list[str],
) -> Kind | None:
    """`faction/varn` is as often a member's tag as a faction's, so it counts least."""
    types = [words(each) for value in types for each in entries_of(value)]
    for said in (
        [vocabulary.kind(part) for each in types for part in each.split("/")],
        [vocabulary.kind(tag.rpartition("/")[2]) for tag in tags],
        [by_folder],
        [vocabulary.kind(part) for tag in tags for part in tag.split("/")],
    ):
        kinds: list[Kind] = [kind for kind in dict.fromkeys(said) if kind and kind != "other"]
        if by_folder in kinds:
            return by_folder
        if len(kinds) > 1:
            warnings.append(f"it is marked both {kinds[0]} and {kinds[1]}; the first was taken")
        if any(said):
            return kinds[0] if kinds else "other"
    return None


class _Body:
    """Gathers fields into `found`. Code is never read, and only a plain paragraph is prose."""

    def __init__(self, found: dict[str, list[str]], vocabulary: Vocabulary) -> None:
        self.description = ""
        self.tags: list[str] = []  # on a line of their own
        self.passing_tags: list[str] = []
        self._found = found
        self._private = vocabulary.private
        self._open_key = ""  # of a field whose values may follow as a list

    def read(self, node: SyntaxTreeNode, list_of: str = "") -> None:
        for child in node.children:
            if child.type == "inline":
                prose = [self._line(line, list_of) for line in child.content.split("\n")]
                if not self.description and node.type == "paragraph" and child.level == 1:
                    self.description = words(_shown(" ".join(prose)))
            elif not self._is_private(child):
                open_key, self._open_key = self._open_key, ""
                self.read(child, list_of or (open_key if child.type.endswith("_list") else ""))

    def _is_private(self, node: SyntaxTreeNode) -> bool:
        lines = (each.content for each in node.walk() if each.type == "inline")
        callout = node.type == "blockquote" and re.match(r"\[!([\w-]+)", next(lines, ""))
        return bool(callout and word_key(callout[1]) in self._private)

    def _line(self, line: str, list_of: str) -> str:
        """What is left of it as prose."""
        line = obsidian.BLOCK_ID.sub("", line.strip().removesuffix("\\"))
        if field := _LINE_FIELD.fullmatch(line):
            key = word_key(field["key"] or field["bold"])
            self._found[key].append(field["value"])
            self._open_key = "" if field["value"] else key
            return ""
        if list_of:
            self._found[list_of].append(line)
        for field in _INLINE_FIELD.finditer(line):
            self._found[word_key(field["key"])].append(field["value"])
        line = _INLINE_FIELD.sub(r"\g<value>", _EMBED.sub("", line))
        tags = _TAG.findall(re.sub(r"`[^`]*`", "", line))
        is_prose = not tags or re.search(r"\w", _TAG.sub("", line).lower().replace("tags:", ""))
        (self.passing_tags if is_prose else self.tags).extend(tags)
        return line if is_prose else ""

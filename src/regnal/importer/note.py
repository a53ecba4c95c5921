"""Reads one note of a vault: its fields, its prose, and what kind of thing it is about."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from regnal.journal.privacy import private_passages, why_private
from regnal.tables.note_syntax import blocks_of, cells_of, words
from regnal.tables.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.passage import without_ids
from regnal.text.private import MARK, Comment, public_page, replace_comments
from regnal.text.words import clean, one_line

# A query, an input widget or a template's blank, in place of words.
_COMPUTED = re.compile(
    r"`(?:\$?=|dice:|iv-|[A-Z]+\[)[^`]*`|<%[^<]*?%>|\{\{[^{]*?\}\}|\{%[^{]*?%\}|^=this\..*"
)
_EMBED = re.compile(r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)")
_KEY = r"[^\[\]():`]{1,44}?"
# Dataview's `key:: value`, or `**Key:** value` with the colon on either side of the stars.
_LINE_FIELD = re.compile(
    rf"(?:(?P<key>{_KEY})::[*_]*"
    r"|[^\w*\[(]{0,4}(?:\*\*|__)(?P<bold>[^*:]{1,40}?)(?::(?:\*\*|__)|(?:\*\*|__) ?:))"
    r" *(?P<value>.*)"
)
_INLINE_FIELD = re.compile(
    rf"[\[(](?P<key>{_KEY}):: *"
    r"(?P<value>(?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\]|\([^()]*\)|[^\[\]()])*+)[\])]"
)
_PLAIN_FIELD = re.compile(r"(\w[\w -]{0,39}): (.*)")
_MOST_VALUES = 1_000  # of one field; YAML's anchors can make a short list endless
_ENTRY = re.compile(r'(?:\[\[[^\[\]]*\]\]|\([^()]*\)|"[^"]*"|[^,;])+')
_TOML = re.compile(r"\A\s*\+\+\+ *\n((?:.*\n)*?)\+\+\+ *(?:\n|\Z)")
_INDENT = re.compile(r"^[ \t>]+", re.MULTILINE)
# Notion ends every name with an id, and follows a linked page's name with its address.
_NOTION_ID = re.compile(r"(?: |%20)[0-9a-f]{32}\b")
_NOTION_LINK = re.compile(
    r"(?<!\]) \((?:[^\s()]*%20[0-9a-f]{32}\.md|https://www\.notion\.so/[^\s()]*)\)"
)


def _visible(value: str) -> str:
    """Returns the value without its comments and code, or "" if no word is left."""
    value = one_line(_COMPUTED.sub("", public_page(value))).replace(MARK, "")
    return value if re.search(r"\w", value) else ""


class _Body:
    """The fields, tags and description in a note's text. Code is skipped."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.fields: dict[str, list[str]] = defaultdict(list)
        self.description = ""
        self.tags: list[str] = []  # on a line of their own
        self.inline_tags: list[str] = []
        self._vocabulary = vocabulary
        self._open_key = ""  # of a field whose values may follow as a list
        self._read(blocks_of(text))

    def _read(self, node: SyntaxTreeNode, list_of: str = "") -> None:
        for child in node.children:
            if child.type == "inline":
                lines = child.content.split("\n")
                is_opening = not self.description and node.type == "paragraph" and child.level == 1
                if not (is_opening and self._properties(lines)):
                    prose = [self._line(line, list_of) for line in lines]
                    if is_opening:
                        self.description = words(_visible(" ".join(prose)))
            elif child.type == "pipe_table":
                self._infobox([cells_of(row.text) for row in child.meta["rows"][1:]])
            else:
                open_key, self._open_key = self._open_key, ""
                self._read(child, list_of or (open_key if child.type.endswith("_list") else ""))

    def _properties(self, lines: list[str]) -> bool:
        """Reads a paragraph of nothing but `Key: value` lines, as Notion writes, if it is one."""
        pairs = [found for line in lines if (found := _PLAIN_FIELD.fullmatch(line.strip()))]
        known = self._vocabulary.fields.values()
        if len(pairs) < len(lines) or not any(word_key(x[1]) in y for x in pairs for y in known):
            return False
        for pair in pairs:
            self.fields[word_key(pair[1])].append(pair[2])
        return True

    def _infobox(self, rows: list[list[str]]) -> None:
        """Reads two-column rows as fields, but never as the note's kind or name."""
        fields = self._vocabulary.fields
        unsure = {*fields["type"], *fields["category"], *fields["tags"], *fields["name"]}
        for row in rows:
            if len(row) == 2 and word_key(row[0]) not in unsure:
                self.fields[word_key(row[0])].append(re.sub(r"<br ?/?>", ", ", row[1]))

    def _line(self, line: str, list_of: str) -> str:
        """Takes the line's fields and tags, and returns what is left of it as prose."""
        line = obsidian.BLOCK_ID.sub("", line.strip().removesuffix("\\"))
        if field := _LINE_FIELD.fullmatch(line):
            key = word_key(field["key"] or field["bold"])
            self.fields[key].append(field["value"])
            self._open_key = "" if field["value"] else key
            return ""
        if list_of:
            self.fields[list_of].append(line)
        for field in _INLINE_FIELD.finditer(line):
            self.fields[word_key(field["key"])].append(field["value"])
        line = _INLINE_FIELD.sub(r"\g<value>", _EMBED.sub("", line))
        tags = obsidian.tags_in(line)
        is_prose = not tags or not obsidian.is_only_tags(line)
        (self.inline_tags if is_prose else self.tags).extend(tags)
        return line if is_prose else ""


class VaultNote(Struct, eq=False):
    path: PurePath  # within the folder
    name: str
    kind: Kind | None
    fields: dict[Field, list[str]]
    description: str
    text: str  # without the front matter
    private_passages: list[Comment]  # of the text
    why_private: str  # the whole note; "" if it is not
    is_drawing: bool
    warnings: list[str]

    @property
    def key(self) -> str:
        """The path, as it is saved and shown."""
        return clean(self.path.as_posix())

    @property
    def stem(self) -> str:
        return without_notion_id(self.path.stem)

    def entries(self, field: Field) -> Iterator[str]:
        """Yields the field's values, splitting any such as `a, b`."""
        return (each for value in self.fields[field] for each in entries_of(value))


def without_notion_id(name: str) -> str:
    return _NOTION_ID.sub("", name)


def entries_of(value: str) -> list[str]:
    entries = (re.sub(r'^"([^"]*)"$', r"\1", each.strip()) for each in _ENTRY.findall(value))
    return list(filter(None, entries))


def read_note(
    path: PurePath, source: str, by_folder: Kind | None, vocabulary: Vocabulary
) -> VaultNote:
    source = clean(_INDENT.sub(lambda indent: indent[0].expandtabs(4), source))
    source = without_notion_id(_NOTION_LINK.sub("", without_ids(source)))
    stem = without_notion_id(clean(path.stem))
    warnings: list[str] = []
    front, text = _front_matter(source, warnings)
    passages = private_passages(text, vocabulary)
    for passage in passages:
        if passage.unclosed:
            warnings.append(f"a {passage.unclosed} is never closed, so all after it is private")
    body = _Body(replace_comments(text, passages, lambda _: ""), vocabulary)

    def values(field: Field, *sources: dict[str, list[str]]) -> list[str]:
        written = (x for key in vocabulary.fields[field] for y in sources for x in y.get(key, ()))
        return [x for x in map(_visible, written) if x and x not in vocabulary.blanks]

    fields = {field: values(field, front, body.fields) for field in vocabulary.fields}
    if types := values("type", front):  # even one that Regnal does not know outranks any tag
        kind = _kind(types + values("category", front), [], by_folder, vocabulary, warnings)
    else:
        tags = [tag for value in fields["tags"] for tag in re.split(r"[,;\s]+", value)]
        # A session's story may tag whatever it mentions.
        tags += body.tags + (body.inline_tags if by_folder != "session" else [])
        kind = _kind(fields["type"] + fields["category"], tags, by_folder, vocabulary, warnings)
    if kind == "session":  # a `Name:` in its text is probably that of a character
        fields["name"] = values("name", front, {"title": body.fields["title"]})
    title = re.match(r"\s*# (.+)", text) if stem != clean(path.stem) else None  # Notion cuts names
    names = [*fields["name"], _visible(title[1]) if title else ""]
    plain_path = PurePath(*map(without_notion_id, path.parts))
    mark = why_private(plain_path, source, front, vocabulary, is_session=kind == "session")
    return VaultNote(
        path,
        name=next(filter(None, map(words, names)), _visible(stem)),
        kind=kind,
        fields=fields,
        description=next(map(words, fields["description"]), body.description),
        text=text,
        private_passages=passages,
        why_private=mark,
        is_drawing=any(each in vocabulary.drawings for each in (*front, PurePath(stem).suffix)),
        warnings=warnings,
    )


def _front_matter(source: str, warnings: list[str]) -> tuple[dict[str, list[str]], str]:
    """Returns the fields of the YAML or TOML front matter, and the text after it."""
    found: dict[str, list[str]] = defaultdict(list)
    properties: dict[str, object] = {}
    if front := obsidian.FRONT_MATTER.match(source):
        properties = obsidian.front_matter_fields(front[1].replace("\xa0", " "))
        # To YAML, an unquoted #tag is a comment.
        found["tag"] += obsidian.TAG.findall(" ".join(re.findall(r"[:-] +(#.*)", front[1])))
    elif front := _TOML.match(source):
        with suppress(ValueError, RecursionError):
            properties = tomllib.loads(front[1])
    elif re.match(r"\s*---\s+[\w -]+:", source):
        warnings.append("its front matter has no closing ---, so those fields were not read")
    if front and not properties and re.search(r"^ *[^#\s]", front[1], re.MULTILINE):
        form = "TOML" if front.re is _TOML else "YAML"
        warnings.append(f"its front matter is not valid {form}, so those fields were not read")
    for key, value in properties.items():
        found[word_key(key)] += filter(None, islice(_flat(value), _MOST_VALUES))
    return found, source[front.end() :] if front else source


def _flat(value: object, depth: int = 3) -> Iterator[str]:
    if isinstance(value, list) and value and depth:
        yield from (text for each in value for text in _flat(each, depth - 1))
    else:
        yield "" if isinstance(value, list | dict) else clean(str(value))


def _kind(
    types: list[str],
    tags: list[str],
    by_folder: Kind | None,
    vocabulary: Vocabulary,
    warnings: list[str],
) -> Kind | None:
    """Returns the note's kind. A tag like `faction/varn` counts least, as members use it too."""
    named = [words(each) for value in types for each in entries_of(value)]
    for said in (
        [vocabulary.type(part) for each in named for part in each.split("/")],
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

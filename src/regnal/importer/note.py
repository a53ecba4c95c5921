"""Reads one note of a vault: its fields, its prose, and what kind of thing it is about."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from msgspec import Struct

from regnal.importer.body import NoteBody, visible
from regnal.journal.privacy import private_passages, why_private
from regnal.tables.note_syntax import words
from regnal.tables.vocabulary import Field, Kind, Vocabulary, Words, word_key
from regnal.text import obsidian
from regnal.text.passage import without_ids
from regnal.text.private import Comment, masked, replace_comments
from regnal.text.words import clean

_MOST_VALUES = 1_000  # of one field; YAML's anchors can make a short list endless
_ENTRY = re.compile(r'(?:\[\[[^\[\]]*\]\]|\([^()]*\)|"[^"]*"|[^,;])+')
_TOML = re.compile(r"\A\s*\+\+\+ *\n((?:.*\n)*?)\+\+\+ *(?:\n|\Z)")
_INDENT = re.compile(r"^[ \t>]+", re.MULTILINE)
# Notion ends every name with an id, and follows a linked page's name with its address.
_NOTION_ID = re.compile(r"(?: |%20)[0-9a-f]{32}\b")
_NOTION_LINK = re.compile(
    r"(?<!\]) \((?:[^\s()]*%20[0-9a-f]{32}\.md|https://www\.notion\.so/[^\s()]*)\)"
)


class VaultNote(Struct, eq=False):
    path: PurePath  # within the folder
    name: str
    kind: Kind | None
    fields: dict[Field, list[str]]
    properties: list[tuple[str, str]]  # every field, under the key that it was given
    marks: list[str]  # its folders, tags, type, role and status, and each field that is yes or no
    description: str  # as Markdown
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

    def is_marked(self, as_one_of: Words) -> bool:
        return any(mark in as_one_of for mark in self.marks)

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
    in_front, text = _front_matter(source, warnings)
    passages = private_passages(text, vocabulary)
    for passage in passages:
        if passage.unclosed:
            warnings.append(f"a {passage.unclosed} is never closed, so all after it is private")
    shown = replace_comments(text, passages, masked)
    body = NoteBody(shown, vocabulary)
    front, in_body = _by_key(in_front), _by_key(body.properties)

    def values(field: Field, *sources: dict[str, list[str]]) -> list[str]:
        written = (x for key in vocabulary.fields[field] for y in sources for x in y.get(key, ()))
        return [x for x in map(visible, written) if x and x not in vocabulary.blanks]

    fields = {field: values(field, front, in_body) for field in vocabulary.fields}
    tags = [tag for value in fields["tags"] for tag in re.split(r"[,;\s]+", value)] + body.tags
    if types := values("type", front):  # even one that Regnal does not know outranks any tag
        kind = _kind(types + values("category", front), [], by_folder, vocabulary, warnings)
    else:
        # A session's story may tag whatever it mentions.
        every = tags + (body.inline_tags if by_folder != "session" else [])
        kind = _kind(fields["type"] + fields["category"], every, by_folder, vocabulary, warnings)
    if not kind and any(each in vocabulary.stories for each in fields["type"]):
        kind = "session"
    if kind == "session":  # a `Name:` in its text is probably that of a character
        fields["name"] = values("name", front, {"title": in_body["title"]})
    is_slug = " " not in stem and (stem == stem.lower() or bool(re.search("[-_]", stem)))
    is_cut = stem != clean(path.stem)  # by Notion
    names = [*fields["name"], _title(clean(shown), vocabulary) if is_slug or is_cut else ""]
    plain_path = PurePath(*map(without_notion_id, path.parts))
    reason = ""
    if kind not in (None, "other"):  # a note of no known kind is left out anyway
        reason = why_private(plain_path, source, front, vocabulary, is_session=kind == "session")
    properties = [*in_front, *body.properties]
    return VaultNote(
        path,
        name=next(filter(None, map(words, names)), visible(stem)),
        kind=kind,
        fields=fields,
        properties=properties,
        marks=[*plain_path.parent.parts, *_labels(tags, fields), *_answers(properties, vocabulary)],
        description=next(iter(fields["description"]), body.description),
        text=text,
        private_passages=passages,
        why_private=reason,
        is_drawing=any(each in vocabulary.drawings for each in (*front, PurePath(stem).suffix)),
        warnings=warnings,
    )


def _by_key(properties: list[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for key, value in properties:
        found[word_key(key)].append(value)
    return found


def _labels(tags: list[str], fields: dict[Field, list[str]]) -> Iterator[str]:
    """Yields each part of the tags, and of the type, category, role and status."""
    for tag in tags:
        yield from tag.split("/")
    for value in (*fields["type"], *fields["category"], *fields["role"], *fields["status"]):
        yield from re.split("[,;/(]", words(value))
    for value in fields["status"]:
        yield words(value).partition(" ")[0]  # as in `killed by Dara`


def _answers(properties: list[tuple[str, str]], vocabulary: Vocabulary) -> Iterator[str]:
    """Yields `dead` for `dead: true`, `alive no` for `alive: false`, and any other field whole."""
    for key, value in properties:
        answer = value.strip().lower()
        if answer in vocabulary.yes and not answer.isdigit():
            yield key
        elif answer:
            yield f"{key} {'no' if answer in vocabulary.no else answer[:40]}"


def _title(text: str, vocabulary: Vocabulary) -> str:
    """Returns the heading that opens a note, unless it is only that of a section."""
    title = visible(found[1]) if (found := re.match(r"\s*# (.+)", text)) else ""
    is_field = any(word_key(title) in keys for keys in vocabulary.fields.values())
    is_section = title in vocabulary.parts or title in vocabulary.indexes
    return "" if (is_field or is_section) and not title[-1:].isdigit() else title


def _front_matter(source: str, warnings: list[str]) -> tuple[list[tuple[str, str]], str]:
    """Returns the fields of the YAML or TOML front matter, and the text after it."""
    found: list[tuple[str, str]] = []
    properties: dict[str, object] = {}
    if front := obsidian.FRONT_MATTER.match(source):
        properties = obsidian.front_matter_fields(front[1].replace("\xa0", " "))
        # To YAML, an unquoted #tag is a comment.
        comments = " ".join(re.findall(r"[:-] +(#.*)", front[1]))
        found += (("tag", tag) for tag in obsidian.TAG.findall(comments))
    elif front := _TOML.match(source):
        with suppress(ValueError, RecursionError):
            properties = tomllib.loads(front[1])
    elif re.match(r"\s*---\s+[\w -]+:", source):
        warnings.append("its front matter has no closing ---, so those fields were not read")
    if front and not properties and re.search(r"^ *[^#\s]", front[1], re.MULTILINE):
        form = "TOML" if front.re is _TOML else "YAML"
        warnings.append(f"its front matter is not valid {form}, so those fields were not read")
    for key, value in properties.items():
        found += islice(_flat(key, value), _MOST_VALUES)
    return found, source[front.end() :] if front else source


def _flat(key: str, value: object, depth: int = 3) -> Iterator[tuple[str, str]]:
    """Yields each value in a field. Of a table such as `stats`, only the numbers are fields."""
    if isinstance(value, list) and value and depth:
        yield from (pair for each in value for pair in _flat(key, each, depth - 1))
    elif isinstance(value, dict) and depth == 3:
        texts = ((name, str(it)) for name, it in value.items() if isinstance(it, str | int))
        yield from ((clean(name), it) for name, it in texts if re.fullmatch(r"[-+\d /]+", it))
    else:
        yield clean(key), "" if isinstance(value, list | dict) else clean(str(value))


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

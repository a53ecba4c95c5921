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
from regnal.tables.note_syntax import blocks_of, cells_of, first_text, words
from regnal.tables.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.passage import without_ids
from regnal.text.private import MARK, Comment, masked, public_page, replace_comments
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
# A name in a list, and any remark after it, as in `Hesper (leader)` or `[[Dunn]] - a lookout`.
_REMARKED = re.compile(
    r"((?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|.)+?)(?:(?: [-–—] |: | \()(.*))?"
)
OPENS_WITH_LINK = re.compile(r"(?i)\W*?(?:and )?(?:the )?[*_]*\[")
_IS_OVER = re.compile(r"\[[xX-]\] |~~")  # ticked or struck through
_CHECKBOX_OR_CLOCK = re.compile(r"^\[.\] | ?(?:: \d+|[\[(]?\d+ ?/ ?\d+[\])]?|\(\d+\))$")
# The fields that a heading or a callout's title can open. Others, such as Name, open prose.
_SECTIONS: tuple[Field, ...] = (
    *("goal", "leader", "heir", "member", "seat", "faction", "holder", "neighbour", "allied"),
    *("hostile", "status"),
)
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
    """The fields, tags and description in a note's text. Code and masked words are skipped."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.properties: list[tuple[str, str]] = []  # each key as it is written, with one value
        self.description = ""
        self.tags: list[str] = []  # on a line of their own
        self.inline_tags: list[str] = []
        self._vocabulary = vocabulary
        self._sections = {key for field in _SECTIONS for key in vocabulary.fields[field]}
        self._open_key = ""  # of a field whose values may follow as a list
        self._section = ""  # the field that the heading or callout above names
        self._read(blocks_of(text))

    def _read(self, node: SyntaxTreeNode, list_of: str = "") -> None:
        level = ""  # of the heading that opened the section
        for child in node.children:
            if child.type == "inline":
                lines = [line for line in clean(child.content).split("\n") if line.strip()]
                is_opening = not self.description and node.type == "paragraph" and child.level == 1
                if not (is_opening and self._properties(lines)):
                    prose = [self._line(line, list_of) for line in lines]
                    if is_opening and not self._section:
                        self.description = _visible(" ".join(prose))
            elif child.type == "pipe_table":
                self._table([cells_of(clean(row.text)) for row in child.meta["rows"]])
            elif child.type == "heading" and word_key(first_text(child)) in self._sections:
                self._section, level = clean(first_text(child)), child.tag
            else:
                if child.type == "heading" and (child.tag <= level or not level):
                    self._section, level = "", ""
                open_key, self._open_key, section = self._open_key, "", self._section
                if node.type == "list_item" and child.type.endswith("_list"):
                    self._section = ""  # what is indented under a name is about that name
                self._read(child, list_of or (open_key if child.type.endswith("_list") else ""))
                if child.type != "paragraph":  # in which a callout's title opens a section
                    self._section = section

    def _properties(self, lines: list[str]) -> bool:
        """Reads a paragraph of nothing but `Key: value` lines, as Notion writes, if it is one."""
        pairs = [found for line in lines if (found := _PLAIN_FIELD.fullmatch(line.strip()))]
        known = self._vocabulary.fields.values()
        if len(pairs) < len(lines) or not any(word_key(x[1]) in y for x in pairs for y in known):
            return False
        self.properties += ((pair[1], pair[2]) for pair in pairs)
        return True

    def _table(self, rows: list[list[str]]) -> None:
        """Reads the rows of a section, a header over one row, or rows of a key and a value."""
        fields = self._vocabulary.fields
        unsure = {*fields["type"], *fields["category"], *fields["tags"], *fields["name"]}
        pairs = [(row[0], re.sub(r"<br ?/?>", ", ", row[1])) for row in rows[1:] if len(row) == 2]
        if self._section:
            pairs = [(self._section, f"{row[0]} ({', '.join(row[1:])})") for row in rows[1:]]
        elif len(rows) == 2 and not any(re.search(r"[^\W\d]", cell) for cell in rows[1]):
            pairs = list(zip(*rows, strict=False))
        self.properties += (pair for pair in pairs if word_key(pair[0]) not in unsure)

    def _line(self, line: str, list_of: str) -> str:
        """Takes the line's fields and tags, and returns what is left of it as prose."""
        line = obsidian.BLOCK_ID.sub("", line.strip().removesuffix("\\"))
        if callout := obsidian.CALLOUT.match(line):
            title = callout["title"] or callout["kind"]
            self._section = title if word_key(title) in self._sections else ""
        elif self._section:
            self._under_heading(line)
        if field := _LINE_FIELD.fullmatch(line):
            key = field["key"] or field["bold"]
            self.properties.append((key, field["value"]))
            self._open_key = "" if field["value"] else key
            return ""
        if list_of:
            self.properties.append((list_of, line))
        self.properties += ((each["key"], each["value"]) for each in _INLINE_FIELD.finditer(line))
        line = _INLINE_FIELD.sub(r"\g<value>", _EMBED.sub("", line))
        tags = obsidian.tags_in(line)
        is_prose = not tags or not obsidian.is_only_tags(line)
        (self.inline_tags if is_prose else self.tags).extend(tags)
        return line if is_prose else ""

    def _under_heading(self, line: str) -> None:
        """Takes a line as a value of its section's field."""
        asides = re.findall(r"\(([^()]*)\)", line)
        if _IS_OVER.match(line) or any(map(self._vocabulary.is_private, asides)):
            return
        key, line = self._section, _CHECKBOX_OR_CLOCK.sub("", line.replace("**", ""))
        label, _, rest = line.partition(":")
        if word_key(key) in self._vocabulary.fields["goal"]:
            # A goal is published, so the notes that follow the first are not taken for more.
            if all(known != key for known, _ in self.properties):
                self.properties.append((key, line))
        elif word_key(label) in self._sections:
            self.properties.append((label, rest.lstrip(":")))
        elif obsidian.link_targets(line) and not OPENS_WITH_LINK.match(line):
            self.properties.append((key, words(line)))  # a sentence, which may say anything of it
        elif found := _REMARKED.fullmatch(line):
            remark = re.sub(r"[()]", "", words(found[2] or ""))
            self.properties.append((key, f"{found[1]} ({remark})" if remark else found[1]))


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
    body = _Body(shown, vocabulary)
    front, in_body = _by_key(in_front), _by_key(body.properties)

    def values(field: Field, *sources: dict[str, list[str]]) -> list[str]:
        written = (x for key in vocabulary.fields[field] for y in sources for x in y.get(key, ()))
        return [x for x in map(_visible, written) if x and x not in vocabulary.blanks]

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
    mark = ""
    if kind not in (None, "other"):  # any other is left out as it is
        mark = why_private(plain_path, source, front, vocabulary, is_session=kind == "session")
    properties = [*in_front, *body.properties]
    said = (*fields["type"], *fields["category"], *fields["role"], *fields["status"])
    marks = [
        *plain_path.parent.parts,
        *(part for tag in tags for part in tag.split("/")),
    ]
    marks += (each for value in said for each in re.split("[,;/(]", words(value)))
    marks += (words(value).partition(" ")[0] for value in fields["status"])  # `killed by Dara`
    marks += _answers(properties, vocabulary)
    return VaultNote(
        path,
        name=next(filter(None, map(words, names)), _visible(stem)),
        kind=kind,
        fields=fields,
        properties=properties,
        marks=marks,
        description=next(iter(fields["description"]), body.description),
        text=text,
        private_passages=passages,
        why_private=mark,
        is_drawing=any(each in vocabulary.drawings for each in (*front, PurePath(stem).suffix)),
        warnings=warnings,
    )


def _by_key(properties: list[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for key, value in properties:
        found[word_key(key)].append(value)
    return found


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
    title = _visible(found[1]) if (found := re.match(r"\s*# (.+)", text)) else ""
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

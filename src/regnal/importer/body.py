"""Finds the fields, tags and description in the text of a note."""

import re

from markdown_it.tree import SyntaxTreeNode

from regnal.tables.note_syntax import blocks_of, cells_of, first_text, words
from regnal.tables.vocabulary import Field, Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.private import MARK, public_page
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


def visible(value: str) -> str:
    """Returns the value without its comments and code, or "" if no word is left."""
    value = one_line(_COMPUTED.sub("", public_page(value))).replace(MARK, "")
    return value if re.search(r"\w", value) else ""


class NoteBody:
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
                        self.description = visible(" ".join(prose))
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

"""The fields, tags and first paragraph in a note's text."""

import re
from collections import defaultdict

from markdown_it.tree import SyntaxTreeNode

from regnal.journal.privacy import is_only_tags, tags_in
from regnal.tables.note_syntax import blocks_of, cells_of, words
from regnal.tables.vocabulary import Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.private import MARK, public_page
from regnal.text.words import one_line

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


def shown(value: str) -> str:
    """The value without its comments and code; "" if that leaves no word."""
    value = one_line(_COMPUTED.sub("", public_page(value)[0])).replace(MARK, "")
    return value if re.search(r"\w", value) else ""


class Body:
    """Code is never read, and only a plain paragraph is prose."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.fields: dict[str, list[str]] = defaultdict(list)
        self.description = ""
        self.tags: list[str] = []  # on a line of their own
        self.passing_tags: list[str] = []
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
                        self.description = words(shown(" ".join(prose)))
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
        """A row such as `| Type | Guild |` may be about anything, so it settles no kind or name."""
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
        tags = tags_in(line)
        is_prose = not tags or not is_only_tags(line)
        (self.passing_tags if is_prose else self.tags).extend(tags)
        return line if is_prose else ""

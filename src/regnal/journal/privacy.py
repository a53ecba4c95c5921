"""Finds what the player has marked private in a note or a page: all of it, or passages of it."""

import re
from bisect import bisect
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import PurePath

from markdown_it.tree import SyntaxTreeNode

from regnal.events import Entry, Event
from regnal.journal.paragraphs import Span, paragraphs
from regnal.tables.note_syntax import blocks_of, first_text
from regnal.tables.vocabulary import Vocabulary
from regnal.text import obsidian
from regnal.text.obsidian import FRONT_MATTER, LOOSE_CALLOUT
from regnal.text.passage import ID, MECHANICS_MARK, split_at_ids, with_ids_blanked, without_ids
from regnal.text.private import Comment, comments, masked, public_page, replace_comments
from regnal.text.words import comparable, shorten

# Front matter that is TOML, broken or never closed, and the fields under a title.
_HEAD = re.compile(r"(?:(?:[^\w\n]*|#.*| *- .*|[^\n:=]{1,40}[:=].*)(?:\n|\Z))*+")
_PLAIN_FIELD = re.compile(r"^(?P<key>[^\n:=]{1,40})[:=](?P<value>.*(?:\n *- .*)*)", re.MULTILINE)
_MARKED_FIELD = re.compile(
    r"(?:^|(?<=[\[(]))(?P<key>[^\n:\[(]{1,40})(?:::|:\*\*|\*\* ?:|:__|__ ?:)(?P<value>[^\n\])]*)",
    re.MULTILINE,
)
_LABEL = re.compile(r"(?P<label>[^:]{1,60})(?P<colon>::?)(?P<rest>.*)|(?P<bold>[*_].{1,60}[*_])")
# Markup that hides text from readers. One that is never closed runs to the end.
_HIDDEN = re.compile(
    r"\{%-?\s*(comment|capture)\b.*?(?:\{%-?\s*end\1\s*-?%\}|\Z)"  # Liquid
    r"|\{%-?\s*#.*?(?:%\}|\Z)"
    r"|\{::comment\}.*?(?:\{:/\w*\}|\Z)"  # kramdown
    r"|\{\{-? ?/\*.*?(?:\*/ ?-?\}\}|\Z)"  # Hugo
    r"|<(?P<tag>\w+)\b[^<>]*(?:display: ?none|\shidden(?=[\s>]))[^<>]*>.*?(?:</(?P=tag)>|\Z)"
    r"|^ {0,3}\[(?://|comment)\]: (?:#|<>)[^\n]*"
    r"|(?<![|\w])\|\|(?=[^\s|-])[^|\n]+(?<=\S)\|\|(?!\|)|>![^\n<]+!<",  # spoilers in a chat
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_ASIDE = re.compile(r"\((?P<label>[^:()\n]{1,30}):(?:\([^()\n]*\)|[^()\n])*+\)")  # (GM: it lies)
# Opening tags whose `label` may be private, each with the key of its pattern in _NESTING.
_CONTAINERS = {
    r"<(?P<tag>details)\b[^<>]*>\s*<summary\b[^<>]*>(?:<\w+>)*(?P<label>[^<]*)": "html",
    r"<(?P<tag>\w+)\b[^<>]*?\bclass=[\"']?(?P<label>[^\"'<>]*)": "html",
    r"<(?P<tag>(?P<label>[\w-]+))[ >]": "html",
    r"\{\{[<%] *(?P<tag>(?P<label>[\w-]+))": "shortcode",
    r"\{%-? *(?P<tag>(?P<label>[\w-]+))": "liquid",
    r"(?m)^[ >]*+(?P<tag>:::):*+ *+(?P<label>.+)": "colons",
    r"(?m)^(?P<tag>!!!|\?\?\?)\+? (?P<label>.+)": "indented",
}
# What opens or closes a container with the same tag.
_NESTING = {
    "html": r"<(?P<end>/)?{tag}\b[^<>]*>",
    "shortcode": r"\{{\{{[<%] *(?P<end>/)?{tag}\b[^{{}}]*\}}\}}",
    "liquid": r"\{{%-? *(?P<end>end)?{tag}\b[^{{}}]*\}}",
    "colons": r"(?m)^[ >]*{tag}:*+(?P<end> *$)?",
    "indented": r"(?m)^{tag}|(?P<end>)(?=\n\S)",
}


def why_private(
    path: PurePath,
    text: str,
    front: Mapping[str, list[str]],
    vocabulary: Vocabulary,
    *,
    is_session: bool,
) -> str:
    """Returns the mark that makes a whole note private, or "". `text` includes front matter."""
    for folder in path.parent.parts:
        if vocabulary.is_private_folder(folder):
            return f"in {folder}"
    pieces = re.split(r" [-–—] |[()\[\]._\d]", path.stem)
    # A faction may be called Top Secret, so a thing's whole name is no mark.
    may_mark = len(pieces) > 1 or is_session or vocabulary.is_referees(path.stem)
    if may_mark and _any_private(pieces, vocabulary):
        return "its name"
    opened = re.sub(r"%%|<!--|-->", "\n", text)  # fields and tags are often kept in a comment
    shown = public_page(text)
    head = _HEAD.match(shown)
    fields = [(key, value, False) for key, values in front.items() for value in values]
    for pattern, source in ((_PLAIN_FIELD, head[0] if head else ""), (_MARKED_FIELD, opened)):
        fields += ((each["key"], each["value"], True) for each in pattern.finditer(source))
    for key, value, is_written in fields:
        if _marks_private(key, value, vocabulary, is_written=is_written):
            return shorten(f"{key.strip(' >*_-')}: {value.strip(' *_:')}")
    lines = [line for line in opened.split("\n") if "#" in line and obsidian.is_only_tags(line)]
    # In a session, a tag among words marks only its own passage.
    for line in lines if is_session else [*lines, shown]:
        if tag := _private_tag(line, vocabulary):
            return f"#{tag}"
    return ""


def _marks_private(key: str, value: str, vocabulary: Vocabulary, *, is_written: bool) -> bool:
    """Whether the field makes its note private.

    If `is_written`, the value is the raw text of the field. If not, it is one item read from YAML.
    """
    answer = comparable(value.partition(" #")[0]).strip(" \"'*_:.")
    if key in vocabulary.shown and answer in vocabulary.no:
        return True
    if key in vocabulary.shown or key in vocabulary.statuses:
        is_tags = key.lower().strip(" >*_-").startswith("tag")
        # Spaces part tags only outside a list, in which `Hidden Foundry` is one.
        is_spaced = is_tags and is_written and not re.search(r"[,\[{]|\n *-", value)
        labels = re.split(r"[;/\s]" if is_spaced else "[,;/(#\n]", value)
        return _any_private(labels, vocabulary)
    return answer in vocabulary.yes and vocabulary.is_private(key)


def _private_tag(text: str, vocabulary: Vocabulary) -> str:
    tags = obsidian.tags_in(text)
    return next((tag for tag in tags if _any_private(tag.split("/"), vocabulary)), "")


def _any_private(labels: Iterable[str], vocabulary: Vocabulary) -> bool:
    return any(map(vocabulary.is_private, labels))


def private_passages(text: str, vocabulary: Vocabulary) -> list[Comment]:
    """Returns a note's comments and other private passages, in order and without overlaps."""
    found = comments(text)
    spans = [(each.start, each.end) for each in found]
    spans += _marked_spans(replace_comments(text, found, masked), vocabulary)
    open_ends = {each.end: each.unclosed for each in found}
    return [Comment(a, b, text[a:b], open_ends.get(b, "")) for a, b in _merged(spans)]


def _marked_spans(text: str, vocabulary: Vocabulary, stops: Iterable[int] = ()) -> list[Span]:
    """Returns what is marked private in a text whose comments are masked.

    A private heading reaches no further than the next of the positions in `stops`.
    """
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    stop_lines = {bisect(starts, at) - 1 for at in stops}
    blocks = _blocks(blocks_of(text), vocabulary, stop_lines)
    spans = [each.span() for each in _HIDDEN.finditer(text)]
    spans += (it.span() for it in _ASIDE.finditer(text) if vocabulary.is_private(it["label"]))
    spans += _containers(text, vocabulary)
    spans += ((starts[first], starts[after] - 1) for first, after in blocks)
    return _merged(spans)


def _merged(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _containers(text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    for pattern, form in _CONTAINERS.items():
        end = 0
        for opening in re.finditer(pattern, text):
            label = opening["label"]
            labels = [label] if opening["tag"] == "details" else [label, *label.split()]
            if opening.start() < end or not _any_private(labels, vocabulary):
                continue
            depth, end = 0, len(text)
            nesting = re.compile(_NESTING[form].format(tag=re.escape(opening["tag"])), re.I)
            for each in nesting.finditer(text, opening.start()):
                depth += 1 if each["end"] is None else -1
                if not depth:
                    end = each.end()
                    break
            yield opening.start(), end


def _blocks(
    parent: SyntaxTreeNode, vocabulary: Vocabulary, stops: Container[int] = ()
) -> Iterator[tuple[int, int]]:
    """Yields the first line of each private block, and the line after its last."""
    under = ""  # the tag of the private heading that is open
    opened = 0  # its line, or that of the last label
    is_announced = False  # by a label that had nothing after it
    for node in parent.children:
        if node.map is None:
            continue
        first, after = node.map
        if first in stops:
            under = ""
            if node.type == "hr":  # an id, which may stand between a label and its passage
                continue
        if node.type == "heading" and (not under or node.tag <= under):
            under = node.tag if _is_private_title(first_text(node), vocabulary) else ""
            opened = first
        if under or is_announced or _is_private_block(node, vocabulary):
            yield opened if under or is_announced else first, after
            is_announced = not under and after == first + 1 and _is_empty_callout(node)
            opened = first if is_announced else opened
        elif node.type == "paragraph":
            lines = first_text(node).split("\n")
            for number, line in enumerate(lines):
                rest = _after_label(line, vocabulary)
                if rest is not None:
                    is_announced = not rest and number == len(lines) - 1
                    opened = first + number
                    yield opened, after
                    break
        elif node.type == "pipe_table":
            for row in node.meta["rows"]:
                is_header = row.number - 1 == first  # a private column takes the whole table
                labels = row.cells if is_header else row.cells[:1]
                if _any_private(labels, vocabulary) or _private_tag(row.text, vocabulary):
                    yield row.number - 1, after if is_header else row.number
        else:
            yield from _blocks(node, vocabulary)


def _is_empty_callout(node: SyntaxTreeNode) -> bool:
    callout = LOOSE_CALLOUT.match(first_text(node))
    return bool(callout and not callout["title"].strip())


def _is_private_title(title: str, vocabulary: Vocabulary) -> bool:
    """Whether a title is like `GM Notes`, `The pilot (secret)` or `The pilot #secret`."""
    pieces = [title, *re.split(r" [-–—] |[()\[\]:]", title)]
    return _any_private(pieces, vocabulary) or bool(_private_tag(title, vocabulary))


def _is_private_block(node: SyntaxTreeNode, vocabulary: Vocabulary) -> bool:
    words = first_text(node)
    line = words.partition("\n")[0]
    match node.type:
        case "blockquote" if callout := LOOSE_CALLOUT.match(line):
            kinds, title = re.split(r"[| ]", callout["kinds"]), callout["title"]
            return _any_private(kinds, vocabulary) or _is_private_title(title, vocabulary)
        case "blockquote" | "list_item":
            is_parent = len(node.children) > 1 and vocabulary.is_private(line)
            is_tagged = node.type == "list_item" and _private_tag(words, vocabulary)
            return bool(is_parent or is_tagged) or _after_label(line, vocabulary) is not None
        case "fence":
            titled = re.match(r"title:(.*)", node.content)
            kind = node.info.strip().removeprefix("ad-")
            if _any_private([kind, titled[1] if titled else ""], vocabulary):
                return True
            # An admonition holds Markdown. Read without its fences, it nests no deeper.
            within = re.sub(r"[`~]{3,} *(?:ad-(.*))?", r"> [!\1]", node.content)
            return node.info.strip() != kind and any(_blocks(blocks_of(within), vocabulary))
    return node.type == "paragraph" and bool(_private_tag(words, vocabulary))


def _after_label(line: str, vocabulary: Vocabulary) -> str | None:
    """Returns what follows a private label such as `**GM note:**`, or None if there is none."""
    if (callout := LOOSE_CALLOUT.match(line)) and vocabulary.is_private(callout["kinds"]):
        return callout["title"].strip()
    found = _LABEL.fullmatch(line.strip())
    if not found or not vocabulary.is_private(label := found["label"] or found["bold"]):
        return None
    is_speaker = label in vocabulary.referees and found["colon"] != "::"
    return None if is_speaker else (found["rest"] or "").strip("*_ ")


def _without_marks(paragraph: str) -> str:
    """Returns one line of the same length with no mark in it. A heading keeps its level."""
    level = len(paragraph) - len(paragraph.lstrip("# "))
    return paragraph[:level].ljust(len(paragraph), "x")


class PageMarks:
    """The private marks in a journal page. Regnal's own mechanics and headings are never marks."""

    def __init__(self, text: str, entries: Iterable[Entry[Event]], vocabulary: Vocabulary) -> None:
        self.comments = comments(text)
        self._vocabulary = vocabulary
        self._front = FRONT_MATTER.match(text)
        present = set(ID.findall(text))
        generated: set[tuple[str, str]] = set()  # Regnal's own paragraphs, each after its id
        openings: set[str] = set()  # of the passages that have no id on the page
        for entry in entries:
            for id, passage in split_at_ids(FRONT_MATTER.sub("", entry.passage)):
                saved = without_ids(passage).strip().split("\n\n")
                own = (each for each in saved if each.startswith(("#", f"> {MECHANICS_MARK}")))
                under = id if id in present else ""
                generated.update((under, each) for each in own if each not in entry.line)
                openings.update([] if under else saved[:1])
        pieces, at, starts = list[str](), 0, [found.start() for found in ID.finditer(text)]
        for each in paragraphs(text):
            if {(each.id, each.text), ("", each.text)} & generated:
                pieces += text[at : each.start], _without_marks(each.text)
                at = each.span[1]
            if each.text in openings:
                starts.append(each.start)
        self._text = with_ids_blanked("".join(pieces) + text[at:], "_")  # a rule ends a paragraph
        self.marked = self._marked(starts)

    def _marked(self, starts: list[int]) -> list[Span]:
        """Returns the private spans. A private heading ends at the next passage in `starts`."""
        text = replace_comments(self._text, self.comments, masked)
        skipped = self._front.end() if self._front else 0
        body = re.sub(r"[^\n]", " ", text[:skipped]) + text[skipped:]
        return _marked_spans(body, self._vocabulary, starts)

    def of_whole_page(self) -> str:
        """Returns the mark that makes the whole page private, such as `draft: true`, or ""."""
        fields = obsidian.front_matter_fields(self._front[1]) if self._front else {}
        values = {}
        for key, value in fields.items():
            values[key] = [*map(str, value)] if isinstance(value, list) else [str(value)]
        return why_private(PurePath("page"), self._text, values, self._vocabulary, is_session=True)

"""Writes blocks as Markdown. All text is escaped again, so that none of it becomes markup."""

import re
from collections.abc import Iterable

from markdown_it.tree import SyntaxTreeNode

from regnal.export.published.blocks import Block, note_id, quiet
from regnal.journal.markdown import at_line_start, escaped, escaped_for_obsidian

_WRAPPERS = {"em": "*", "strong": "**", "s": "~~", "mark": "**"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TEMPLATE = re.compile(r"\{[{%]")
# Hugo, Liquid and kramdown all act on these before, or in spite of, a backslash.
_ENTITIES = {char: f"&#{ord(char)};" for char in "{}<>|~=$&"}
_ACTIVE = re.compile(r"\\([<|~=$&])|\\.|[{}>]|(?<=-)-|^:")
# A URL as GitHub's Markdown and Hugo find it: without closing punctuation or an unpaired bracket.
_BARE_URL = re.compile(
    r"\b((?:https?://|www\.)(?:[^\s<>()\\]|\([^\s<>()\\]*+\))+(?<![?!.,:;*_~'\"’”]))"
)


class MarkdownWriter:
    """Writes Markdown. `reader` is `hugo`, `jekyll` or `obsidian`, for what only those need."""

    def __init__(self, *, for_site_builder: bool, reader: str = "") -> None:
        self._guarded = for_site_builder
        self._reader = reader

    def write(self, blocks: Iterable[Block]) -> str:
        tokens = []
        for block in blocks:
            tokens += block.tokens + (quiet(block.caption).tokens if block.caption else [])
        return self._blocks(SyntaxTreeNode(tokens).children)

    def text(self, words: str) -> str:
        if not self._guarded:
            return escaped_for_obsidian(words) if self._reader == "obsidian" else escaped(words)
        return _ACTIVE.sub(_guard, escaped(words))

    def _text_with_urls(self, words: str) -> str:
        """Escapes text. A bare URL that an escape would break becomes a link."""
        pieces = _BARE_URL.split(words) if "://" in words or "www." in words else [words]
        for index, piece in enumerate(pieces):
            pieces[index] = self.text(piece)
            if index % 2 and pieces[index] != piece:
                scheme = "http://" if piece.startswith("www.") else ""
                pieces[index - 1] = re.sub(r"!$", r"\\!", pieces[index - 1])
                pieces[index] = f"[{pieces[index]}]({_address(scheme + piece)})"
        return "".join(pieces)

    def _blocks(self, nodes: list[SyntaxTreeNode], gap: str = "\n\n") -> str:
        return gap.join(filter(None, map(self._block, nodes)))

    def _block(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "heading":
                return "#" * int(node.tag[1]) + " " + self._inlines(node).replace("  \n", " ")
            case "paragraph":
                return "\n".join(map(at_line_start, self._inlines(node).strip().split("\n")))
            case "blockquote":
                lines = self._blocks(node.children).split("\n")
                return "\n".join(f"> {line}" if line else ">" for line in lines)
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "table":
                return self._table(node)
            case "hr":
                return "* * *"
            case "footnote_block":
                notes = "\n\n".join(map(self._footnote, node.children))
                return notes if self._guarded else f"* * *\n\n{notes}"
        language = node.info if node.type == "fence" else ""
        return self._code_block(node.content.rstrip("\n"), language)

    def _list(self, node: SyntaxTreeNode) -> str:
        contents = (each for item in node.children for each in item.children)
        tight = all(each.hidden for each in contents if each.type == "paragraph")
        gap, items = "\n" if tight else "\n\n", []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = "- " if node.type == "bullet_list" else f"{number}. "
            text = self._blocks(item.children, gap)
            items.append(marker + text.replace("\n", "\n" + " " * len(marker)))
        return gap.join(items)

    def _footnote(self, node: SyntaxTreeNode) -> str:
        body = self._blocks([each for each in node.children if each.type != "footnote_anchor"])
        if self._guarded:
            return f"{self._footnote_mark(node)}: " + body.replace("\n", "\n    ")
        return f"{self._footnote_mark(node)} {body}"

    def _footnote_mark(self, node: SyntaxTreeNode) -> str:
        """Returns `[^id]` for Hugo and Jekyll. CommonMark has no footnotes, so it gets `¹`."""
        if self._guarded:
            return f"[^{note_id(node.to_tokens()[0])}]"
        return str(node.meta["id"] + 1).translate(_SUPERSCRIPTS)

    def _table(self, node: SyntaxTreeNode) -> str:
        row_nodes = (each for each in node.walk() if each.type == "tr")
        rows = [[self._inlines(cell) for cell in row.children] for row in row_nodes]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _code_block(self, code: str, language: str) -> str:
        if self._guarded and _TEMPLATE.search(code):  # code has no escapes, so it goes as text
            lines = (at_line_start(self.text(line.strip())) for line in code.split("\n"))
            return "  \n".join(filter(None, lines))
        return fenced(code, language if language.isalnum() else "")

    def _inlines(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self._inline, node.children))

    def _inline(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text" | "text_special":
                before_link = node.next_sibling and node.next_sibling.type == "link"
                write = self.text if _is_within(node, "link") else self._text_with_urls
                text = write(node.content)
                return f"{text[:-1]}\\!" if before_link and text.endswith("!") else text
            case "softbreak" | "hardbreak":
                return "  \n"
            case "code_inline":
                if self._guarded and _TEMPLATE.search(node.content):
                    return self.text(node.content)
                code = node.content
                # In a table a pipe ends the cell even within code, except for Jekyll's kramdown.
                if self._reader != "jekyll" and _is_within(node, "table"):
                    code = code.replace("|", r"\|")
                fence, space = _backticks(code, 1), " " if "`" in code else ""
                return f"{fence}{space}{code}{space}{fence}"
            case "link":
                return f"[{self._inlines(node)}]({_address(node.attrs['href'])})"
            case "footnote_ref":
                return self._footnote_mark(node)
            case "image":
                return self._image(node)
        wrapper = _WRAPPERS.get(node.type, "")
        return f"{wrapper}{self._inlines(node)}{wrapper}"

    def _image(self, node: SyntaxTreeNode) -> str:
        """Returns a picture, with its width where the reader has a way to give one."""
        source, width = _address(node.attrs["src"]), node.attrs.get("width")
        if width and self._reader == "hugo":
            words = node.content.replace('"', "”").replace("\\", "")  # either would end the value
            return f'{{{{< figure src="{source}" alt="{words}" width="{width}" >}}}}'
        size = f'{{: width="{width}"}}' if width and self._reader == "jekyll" else ""
        return f"![{self.text(node.content)}]({source}){size}"


def fenced(code: str, language: str = "") -> str:
    fence = _backticks(code, 3)
    return f"{fence}{language}\n{code}\n{fence}"


def _is_within(node: SyntaxTreeNode, kind: str) -> bool:
    return node.parent is not None and (node.parent.type == kind or _is_within(node.parent, kind))


def _guard(found: re.Match[str]) -> str:
    char = found[1] or found[0]
    return _ENTITIES.get(char) or (char if char.startswith("\\") else f"\\{char}")


def _backticks(code: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", code))])


def _address(url: object) -> str:
    return re.sub(r"[(){} |]", lambda char: f"%{ord(char[0]):02X}", str(url))

"""Teaches markdown-it what Obsidian adds. Its rules see no code, so code stays as it is."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from regnal.text import obsidian

_HIGHLIGHT = re.compile(r"==(?![\s=])((?:`[^`]*`|\\.|[^`\\]){1,2000}?)(?<![\s=])==")


def obsidian_plugin(markdown: MarkdownIt) -> None:
    markdown.use(footnote_plugin).use(tasklists_plugin)
    markdown.core.ruler.before("inline", "callouts_and_ids", _callouts_and_ids)
    markdown.core.ruler.push("task_boxes", _task_boxes)
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    markdown.inline.ruler.before("emphasis", "highlight", _highlight)


def _callouts_and_ids(state: StateCore) -> None:
    for index, token in enumerate(state.tokens):
        if token.type != "inline":
            continue
        lines = token.content.split("\n")
        callout = obsidian.CALLOUT.match(lines[0])
        if callout and state.tokens[index - 2].type == "blockquote_open":
            lines[0] = f"**{callout['title'] or callout['kind'].capitalize()}**"
        if "^" in token.content:
            lines = [obsidian.BLOCK_ID.sub("", line) for line in lines]
        token.content = "\n".join(lines).strip()


def _task_boxes(state: StateCore) -> None:
    """As characters, which every blog shows: most of them drop a checkbox."""
    for token in state.tokens:
        for child in (token.children or [])[:1]:
            if child.type == "html_inline":
                child.type, child.content = "text", "☑" if "checked" in child.content else "☐"


def _wiki_link(state: StateInline, silent: bool) -> bool:
    link = obsidian.WIKI_LINK.match(state.src, state.pos, state.posMax)
    if link is None:
        return False
    if not silent:
        if (caption := obsidian.picture_caption(link)) is not None:
            image = state.push("image", "img", 0)
            source = state.md.normalizeLink(link["target"].partition("#")[0])
            image.attrs = {"src": source, "alt": ""}
            if width := obsidian.caption_and_width(f"|{link['alias']}")[1]:
                image.attrs["width"] = width
            image.content, image.children = caption, [Token("text", "", 0, content=caption)]
        else:
            state.push("text", "", 0).content = obsidian.link_text(link)
    state.pos = link.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    found = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        limit, (state.pos, state.posMax) = state.posMax, found.span(1)
        state.push("mark_open", "mark", 1)
        state.md.inline.tokenize(state)
        state.push("mark_close", "mark", -1)
        state.posMax = limit
    state.pos = found.end()
    return True

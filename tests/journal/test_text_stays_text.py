from random import Random

import pytest
from markdown_it import MarkdownIt

from regnal.export.published.blocks import parse
from regnal.journal.markdown import passage
from regnal.text.passage import Heading, Note, Story, mechanics
from regnal.text.private import comments, public, public_page
from regnal.text.rows import strong

PIECES = [
    *"*_`[]<>#|~\\-+!&$=%", "```", "~~~", "---", "%%", "<!--", "<script>", "<pre>", "&amp;", "1.",
    "[a]: b", "[a](b)", "**", " ", " ", "word", "> ◆", "$$", "[[", "]]",
]  # fmt: skip
WITH_HTML = MarkdownIt("commonmark")  # as GitHub and Obsidian read it


def random_texts(seed, extra=()):
    rng = Random(seed)
    for _ in range(1500):
        if text := "".join(rng.choices([*PIECES, *extra], k=rng.randint(1, 7))).strip():
            yield text


@pytest.mark.parametrize("kind", [Story, Note])
def test_nothing_typed_swallows_what_follows(kind):
    for text in random_texts(1, extra=["\n", "\n\n", "\n  "]):
        page = passage([kind(text), Story("After."), Note("secret"), Story("End.")])
        assert "<p>After.</p>" in WITH_HTML.render(page).splitlines(), text
        shown = public_page(page)
        unclosed = next((each.unclosed for each in comments(page) if each.unclosed), "")
        assert "secret" not in shown and not unclosed, text
        assert [block.lines for block in parse(shown)[-2:]] == [["After."], ["End."]], text
        assert not any(block.is_mechanics for block in parse(shown)), text


def test_names_and_arguments_stay_plain():
    for text in random_texts(2):
        text = " ".join(text.split())
        if public(text) == text:
            page = passage([Heading(2, text), mechanics(strong(text), " x", items=[(text,)])])
            title, block = parse(public_page(page))
            assert (title.lines, block.lines) == ([text], [f"◆ {text} x", text]), page


def test_story_keeps_its_markdown():
    text = "*One* `<b>` <https://example.org>\n\n```\n<kept>\n```\n\n> Said."
    assert passage([Story(text)]) == text


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("a %% x %% b", "a b"),
        ("a %% x %%, b", "a, b"),
        ("%% x %% a", "a"),
        ("a\n%% x %%\nb", "a\nb"),
        ("a\n\n%%\nx\n\ny\n%%\n\nb", "a\n\n\nb"),
        ("a `%%` b\n\n%% x %%\n\n`%%`", "a `%%` b\n\n\n`%%`"),
        ("```\n%%\n```\n\na %% secret\n\nmore", "```\n%%\n```\n\na"),
        ("a stray %% here\n\n%% secret %%\n\nb", "a stray"),
    ],
)
def test_private_notes(page, shown):
    assert public_page(page) == shown

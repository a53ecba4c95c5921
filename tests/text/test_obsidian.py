import pytest

from regnal.text import obsidian


@pytest.mark.parametrize(
    ("note", "fields"),
    [
        ("---\nturn: 3\n---\nText", {"turn": "3"}),
        ("\ufeff---\r\nturn: 3\r\n---", {"turn": "3"}),
        ("\n\n---\nturn: 3\n---\n", {"turn": "3"}),
        ("---\nturn: [\n---\n", {}),
        ("\n---\nA paragraph between rules.\n---\n", None),
    ],
)
def test_front_matter(note, fields):
    front = obsidian.FRONT_MATTER.match(note)
    assert (front and obsidian.front_matter_fields(front[1])) == fields


@pytest.mark.parametrize(
    ("written", "text", "caption"),
    [
        ("[[Places/Ash.md#Gates]]", "Ash", None),
        ("[[Ash\\|the town]]", "the town", None),
        ("![[#Gates]]", "Gates", None),
        ("![[map.PNG|300x200]]", "300x200", ""),
        ("![[map.png#dark|200]]", "200", ""),
        ("![[map.png|The coast|200]]", "The coast|200", "The coast"),
        ("![[map.png|The coast]]", "The coast", "The coast"),
    ],
)
def test_links(written, text, caption):
    link = obsidian.WIKI_LINK.fullmatch(written)
    assert (obsidian.link_text(link), obsidian.picture_caption(link)) == (text, caption)

"""Whatever is done to the pages, every export is whole, and has nothing that was cut."""

import re
from json import loads
from random import Random
from urllib.parse import unquote, urldefrag

import pytest

from tests.export.helpers import site_of, words
from tests.helpers import Game, seeds


@pytest.fixture
def played(tmp_path):
    game = Game(tmp_path)
    game.type("Once.", "/realm 3", "/meanwhile 2", "/session", "/meanwhile 2")
    return game


@pytest.mark.parametrize(
    "saved",
    [
        lambda page: "\ufeff" + page.replace("\n", "\r\n"),
        lambda page: page.replace("> - ", "> * ").replace("**", "__"),
        lambda page: page.replace("\n>\n", "\n").replace("\n\n", "  \n\n\n"),
        lambda page: page.replace("\n\n> ◆", "\n> ◆"),
        lambda page: re.sub(r"(?m)^(> ◆ .{50}[^ \n]*) ", r"\1\n> ", page),
    ],
)
def test_an_editors_own_layout_changes_no_meaning(played, saved):
    def meaning():
        site = {name: words(page) for name, page in site_of(played).items()}
        summary = played.export("markdown", sessions="all", detail="summary").document
        return summary, {name: text for name, text in site.items() if "sessions/" not in name}

    before = meaning()
    for page in map(played.folder.page, (1, 2)):
        page.write_bytes(saved(page.read_text(encoding="utf-8")).encode())
    assert meaning() == before


@pytest.mark.parametrize("seed", seeds(3, 6))
def test_random_cuts_and_moves(played, seed):
    rng = Random(seed)
    whole = "".join(played.folder.page(n).read_text(encoding="utf-8") for n in (1, 2))
    for page in map(played.folder.page, (1, 2)):
        front, *blocks = page.read_text(encoding="utf-8").split("\n\n")
        kept = [block for block in blocks if rng.random() > (seed + 1) / 8]
        for _ in range(3):
            kept.insert(rng.randrange(len(kept)), kept.pop(rng.randrange(len(kept))))
        page.write_text("\n\n".join([front, *kept]), encoding="utf-8")
    pages = "".join(played.folder.page(n).read_text(encoding="utf-8") for n in (1, 2))
    site = site_of(played)
    everything = " ".join(map(words, site.values()))
    for format, detail in (("lonelog", "full"), ("markdown", "report"), ("markdown", "summary")):
        everything += played.export(format, sessions="all", detail=detail).document
    vault = played.export("obsidian").files
    everything += "".join(path.read_text(encoding="utf-8") for path in vault)

    json = loads(played.export("json", private=True).document)
    everything += played.export("json").document
    texts = [each["name"] for kind in ("places", "conflicts", "characters") for each in json[kind]]
    texts += [each["text"] for each in json["facts"]] + [each["goal"] for each in json["factions"]]
    texts += [each[key] for each in json["actions"] for key in ("aim", "narration")]
    cut = [text for text in texts if text in whole and text not in pages]
    assert [text for text in cut if text in everything] == []
    left = len(re.findall(r"^> - Rolled", pages, re.MULTILINE))
    assert len(site["chronicle"].select(".history li")) == left
    for name, page in site.items():
        for link in page("a"):
            path, anchor = urldefrag(unquote(link["href"]))
            target = path.removeprefix("../").removesuffix(".html") or name
            assert not anchor or site[target].find(id=anchor), (name, link)
            assert target in site, (name, link)

"""Posts must survive the real filters of WordPress and Ghost. `make test-hosts` runs this."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from regnal.export.formats import DETAILS
from tests.export.helpers import ACTION
from tests.helpers import HERO, ROOT

HERE = Path(__file__).parent
WORDPRESS = os.environ.get("WORDPRESS", "/usr/share/wordpress")  # where Debian puts it
EVERY_POST = pytest.mark.parametrize("detail", DETAILS)


def run(text, *command):
    environment = {**os.environ, "NODE_PATH": str(ROOT / ".hosts" / "node_modules")}
    options = {"capture_output": True, "text": True, "check": True}
    return subprocess.run(command, input=text, env=environment, **options).stdout


@pytest.fixture
def played(game):
    (game.folder.path / "gate.png").write_bytes(b"picture")
    game.type(
        *HERO, "> [!note] Packed\n> - rope\n> - a lamp\n>   1. oil", "![The gate|200](gate.png)"
    )
    game.type("/try wits; Listen", *ACTION, "/place Mill; Varn", "/take Reed; Mill", "/go Mill")
    game.type("/thread Who told?", "/say A ==bright== day.[^1]", "/say [^1]: Or so they say.")
    return game


def exported(game, tmp_path, format, detail):
    text = game.export(format, tmp_path / "post.html", detail=detail).place.read_text("utf-8")
    page = BeautifulSoup(text, "html.parser")
    return page.article or page


@EVERY_POST
def test_wordpress_keeps_every_word_and_picture(played, tmp_path, detail):
    post = exported(played, tmp_path, "blogger", detail)
    saved = BeautifulSoup(run(str(post), "php", HERE / "wordpress.php", WORDPRESS), "html.parser")
    assert saved.text.split() == post.text.split()
    assert [each.attrs for each in saved("img")] == [each.attrs for each in post("img")]
    assert all((tmp_path / each["src"]).is_file() for each in saved("img"))


def words_in(node):
    if node["type"] == "image":
        return f" {BeautifulSoup(node['caption'], 'html.parser').text} "
    if "text" in node:
        return node["text"]
    inner = "".join(map(words_in, node.get("children", [])))
    return inner if node["type"] == "link" else f" {inner} "


@EVERY_POST
@pytest.mark.parametrize("format", ["blogger", "html"])
def test_ghost_runs_no_words_together_and_shows_no_others(played, tmp_path, format, detail):
    post = exported(played, tmp_path, format, detail)
    document = run(str(post), "node", HERE / "ghost.cjs")
    assert words_in(json.loads(document)["root"]).split() == post.text.split()
    if format == "blogger":  # Ghost drops a picture that is embedded in the page
        assert all(json.dumps(each["src"]) in document for each in post("img"))
    assert not post.select("[hidden]")


def test_the_lonelog_parser_finds_what_was_played(game):
    if "LONELOG" not in os.environ:
        pytest.skip("set LONELOG to a checkout of Lonelog's Obsidian plugin")
    game.type("/title session #1", *HERO, "/character Jonah;", "/fate Jonah; wounded")
    game.type("/fate Jonah; captive", "/thread Who told?", "/close told", "/mark Health -1")
    game.type("/session Ash", *ACTION, "/end fen; Peace.", "/rename Fen War; The Old War")
    log = game.export("lonelog", sessions="all").document
    parser = Path(os.environ["LONELOG"], "src/utils/parser.ts")
    found = json.loads(run(log, "node", HERE / "lonelog.cjs", parser))
    assert [each["number"] for each in found["sessions"]] == [1, 2]
    assert {name: it["state"] for name, it in found["threads"].items()} == {
        "Who told?": "Closed",
        "The Old War": "Closed",
    }
    assert found["npcs"]["Jonah"]["tags"] == ["captured"]
    assert "Health 4/5" in found["pcs"]["Teshel"]["tags"]

"""What hosted blogs need of a post. `make test-hosts` tries their real filters."""

import unicodedata
from functools import partial

import pytest
import resvg_py
from bs4 import BeautifulSoup
from msgspec.structs import replace

from regnal.export.formats import DETAILS
from regnal.export.maps.drawing import map_png
from regnal.text.hexmap import HexMap, Region
from tests.export.helpers import ACTION
from tests.helpers import WAR

PLAYED = (
    "> [!note] Packed\n> A ==bright== day.\n> - rope\n>   1. oil",
    *WAR[:1],
    "/place Mill; Varn",
    "/turn",
)


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("format", ["html", "blogger"])
def test_no_list_is_in_a_quotation_and_no_text_is_hidden(game, format, detail):
    game.type(PLAYED[0], *ACTION, "/place Mill; Varn")
    page = BeautifulSoup(game.export(format, detail=detail).document, "html.parser")
    assert not page.select("blockquote :is(ul, ol, li), [hidden], details, mark")
    assert detail == "summary" or "• rope\n1. oil" in page.text


@pytest.mark.parametrize("format", ["blogger", "markdown", "hugo", "jekyll"])
def test_a_posts_map_is_a_png_file_with_a_description(game, tmp_path, format):
    game.type(*PLAYED)
    files = game.export(format, tmp_path / "out", detail="chapter").files
    post, picture = sorted(files, key=lambda path: path.suffix == ".png")
    assert picture.read_bytes().startswith(b"\x89PNG")
    text = post.read_text("utf-8")
    assert picture.name in text and "Held by House Varn: Mill." in text and "data:" not in text


def test_a_map_has_its_names_on_a_machine_with_no_fonts(monkeypatch):
    without_fonts = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", without_fonts)
    mill = Region("Mill", (0, 0))
    assert map_png(HexMap([mill], [])) != map_png(HexMap([replace(mill, name="Мост")], []))


@pytest.mark.parametrize("folder", ["", "vues é/"])
@pytest.mark.parametrize(("saved", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_pictures_name_may_be_composed_either_way(game, tmp_path, saved, typed, folder):
    path = game.folder.path / unicodedata.normalize(saved, f"{folder}café.png")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"picture")
    game.type(unicodedata.normalize(typed, f"![[{folder}café.png]]"))
    result = game.export("markdown", tmp_path / "post.md")
    assert result.warnings == [] and result.files[-1].read_bytes() == b"picture"


def test_a_second_format_of_the_same_name_leaves_the_first_its_pictures(game, tmp_path):
    game.type(*PLAYED)
    files = game.export("markdown", tmp_path / "post.md", detail="chapter").files
    game.export("html", tmp_path / "post.html", detail="chapter")
    assert len(files) == 2 and all(path.exists() for path in files)


def test_a_picture_that_neither_format_shows_any_more_is_removed(game, tmp_path):
    (game.folder.path / "gate.png").write_bytes(b"picture")
    game.type("Rain.", "![](gate.png)")
    picture = game.export("markdown", tmp_path / "post.md").files[-1]
    game.export("html", tmp_path / "post.html")
    game.type("/undo")
    game.export("markdown", tmp_path / "post.md")
    assert picture.name == "gate.png" and not picture.exists()

"""The player's own picture, in every export that has a map."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from PIL import Image

from regnal.export.maps import pins
from regnal.export.maps.drawing import map_svg
from regnal.export.maps.own_picture import keep_picture, read_picture
from regnal.export.rendering import text_width
from regnal.game.rules.places import hexmap
from regnal.text.hexmap import Arrow, HexMap, Region
from regnal.text.refusal import Refusal
from tests.helpers import HERO, WAR
from tests.maps import SEA, colour_at, painted

LAND = (
    *("/place Mill; Varn", "/place Weir; Reed; Mill", "/place Hideout; Abbey; Weir"),
    *("/picture fens.png", "/pin Mill; 25, 30", "/pin Weir; 70, 30", "/pin Hideout; 50, 75"),
)


@pytest.fixture
def fens(game):
    (game.folder.path / "fens.png").write_bytes(painted())
    game.type(*WAR, *HERO, *LAND, "/go Mill", "She waits.", "/set own-dice on")
    game.type("/turn", "/next", "Seize Weir; 3", "", "", "1", "They are thrown back.")
    return game


def described(svg):
    return [
        each.findtext("{*}title") for each in ElementTree.fromstring(svg).findall("*[@data-place]")
    ]


def files(game, tmp_path, format, **order):
    out = tmp_path / "out" / ("post.md" if format in ("markdown", "blogger") else "folder")
    game.export(format, out, **order)
    return {each.name: each.read_bytes() for each in out.parent.rglob("*") if each.is_file()}


def test_holders_the_hero_and_the_moves_are_on_it_in_play_and_in_a_site(fens, tmp_path):
    in_play = map_svg(hexmap(fens.history.state, read_picture(fens.folder, "fens.png")))
    site = files(fens, tmp_path, "site")
    for svg in (in_play, site["map.svg"].decode()):
        assert described(svg)[0] == "Mill, held by House Varn. Next to Weir. Teshel is here."
        assert ">failed<" in svg and "data:image/jpeg" in svg
    assert b'href="maps/picture.jpg"' in site["index.html"] and site["picture.jpg"]


@pytest.mark.parametrize("detail", ["chapter", "play", "report"])
@pytest.mark.parametrize("format", ["markdown", "blogger", "hugo", "jekyll"])
def test_a_posts_map_is_the_picture(fens, tmp_path, format, detail):
    [png] = [
        it for name, it in files(fens, tmp_path, format, detail=detail).items() if ".png" in name
    ]
    assert colour_at(Image.open(BytesIO(png)), 2, 50) == pytest.approx(SEA, abs=6)


def test_so_is_a_books_and_a_vaults(fens, tmp_path):
    book = fens.export("html", detail="chapter", sessions="all").document
    in_book = b64decode(re.search(r'image/svg\+xml;base64,([^"]+)', book)[1])
    for svg in (in_book, files(fens, tmp_path, "obsidian")["Test map.svg"]):
        assert b"data:image/jpeg" in svg and len(described(svg)) == 3


def test_a_place_that_is_withheld_has_no_pin(fens, tmp_path):
    fens.save(re.sub(r"(?m)^.*Hideout.*$", r"%% \g<0> %%", fens.source))
    site = files(fens, tmp_path, "site")
    assert [each.split(",")[0] for each in described(site["map.svg"])] == ["Mill", "Weir"]
    assert [each["pin"] for each in fens.json["places"]] == [[25, 30], [70, 30], None]


def test_a_hero_whose_journey_is_cut_is_not_shown_there(fens, tmp_path):
    fens.type("/go Hideout")
    fens.save(fens.source.rstrip().rpartition("\n")[0])
    here = [each for each in described(files(fens, tmp_path, "site")["map.svg"]) if "here" in each]
    assert [each.split(",")[0] for each in here] == ["Mill"]


def test_a_place_off_the_board_can_be_pinned_and_stays_off_it(game, tmp_path):
    (game.folder.path / "fens.png").write_bytes(painted())
    game.type(*HERO, "/go The Wells", "/picture fens.png", "/pin Wells; 50, 50", "She drinks.")
    assert "The Wells, held by nobody" in described(files(game, tmp_path, "site")["map.svg"])[0]
    assert not game.history.state.has_board


def test_the_terminal_keeps_its_hexes(fens):
    with_picture = fens.type("/map")
    assert fens.type("/picture off", "/map") == with_picture and "Weir" in with_picture


def test_a_picture_that_has_gone_gives_hexes_and_a_warning(fens):
    (fens.folder.path / "fens.png").unlink()
    post = fens.export("html", detail="chapter")
    assert "drawn as hexes" in " ".join(post.warnings) and "image/png" in post.document


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(game, kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"  # its orientation and description
    photograph = painted(kind, exif=exif)
    picture = read_picture(game.folder, keep_picture(game.folder, photograph))
    assert (picture.width, picture.height) == (700, 900)
    assert b"at home" in photograph and b"at home" not in picture.jpeg


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (b"", "not a PNG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG"),
        (painted("GIF"), "not a PNG"),
        (painted()[:900], "damaged"),
        (painted(size=(30, 900)), "five times"),
    ],
    ids=["empty", "svg", "gif", "cut short", "a strip"],
)
def test_a_file_that_will_not_do_is_refused_and_not_kept(game, data, refusal):
    with pytest.raises(Refusal, match=refusal):
        keep_picture(game.folder, data)
    assert not list(game.folder.path.glob("map*"))


def test_too_many_pixels_are_refused(game):
    Image.new("1", (9000, 9000)).save(game.folder.path / "huge.png")
    assert "80 million pixels" in game.refused("/picture huge.png")


def test_only_a_picture_in_the_campaigns_folder_is_taken(game, tmp_path):
    (tmp_path / "private.png").write_bytes(painted())
    for name in ("../../private.png", tmp_path / "private.png", "data", "x" * 5000):
        assert "not in the campaign's folder" in game.refused(f"/picture {name}")


@pytest.mark.parametrize("where", ["25", "101, 3", "-1, 3", "nan, 3", "a, b"])
def test_a_pin_must_be_on_the_picture(game, where):
    game.type("/place Mill")
    assert "two numbers from 0 to 100" in game.refused(f"/pin Mill; {where}")


@pytest.mark.parametrize("seed", range(20))
def test_names_stay_on_the_picture_and_two_near_pins_do_not_share_a_spot(seed):
    rng, size = Random(seed), 380 + 300j
    x, y = rng.uniform(0, 90), rng.uniform(15, 85)
    regions = [Region(f"Thornmouth {n}", (0, 0), pin=(x + 9 * n, y)) for n in range(2)]
    hexmap = HexMap(regions, [])
    names = list(pins.names(hexmap, pins.points(hexmap, size), size))
    for name, at in names:
        assert text_width(name) / 2 <= at.real <= size.real - text_width(name) / 2
    assert all(abs(a.imag - b.imag) >= 18 for (_, a), (_, b) in combinations(names, 2))


def test_a_name_leaves_the_head_of_an_arrow_in_sight():
    size, regions = 400 + 400j, [Region("Fen", (0, 0), pin=(50, 30))]
    regions.append(Region("Tor", (1, 0), holder="Varn", pin=(50, 90)))
    hexmap = HexMap(regions, [], moves=[Arrow("Varn", 0, "Fen", False)])
    assert dict(pins.names(hexmap, pins.points(hexmap, size), size))["Fen"].imag < 120

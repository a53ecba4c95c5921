import pytest

from regnal.terminal.display import fragments
from regnal.terminal.map import draw_map
from regnal.text.hexmap import HUES, HexMap, Region
from regnal.text.rows import Span, lay_out, plain
from regnal.text.words import columns
from tests.maps import HOLDERS, NAMES, country, mapped, tangle


def drawn(hexmap, width=80, height=21):
    lines = lay_out(draw_map(hexmap, width, height), width)
    return [plain(line).rstrip().replace("\N{NO-BREAK SPACE}", " ") for line in lines]


def test_holders_roads_and_borders_show_without_colour():
    regions = [
        Region("Greyford", (0, 0), "House Varn", 0, fortified=True),
        Region("Mire", (0, 1)),
        Region("The Salt Pans", (2, 0), "Reedfolk", 1, changed=True),
    ]
    assert "\n".join(drawn(HexMap(regions, [(0, 2)]))) == PICTURE.strip("\n")


PICTURE = r"""
    ____________
   /    HV♜     \
  /   Greyford   \
  \              /────────────────╮
   \▲▲▲▲▲▲▲▲▲▲▲▲/               ____________
   /            \              /    Re*     \
  /     Mire     \            /The Salt Pans \
  \              /            \              /
   \____________/              \____________/
HV House Varn 1  Re Reedfolk 1  ♜ fortified  * just taken  ▲ no way across
─ road
"""


@pytest.mark.parametrize("seed", range(12))
def test_fifteen_places_fit_one_screen_with_every_name(seed):
    lines = drawn(mapped((country, tangle)[seed % 2](15, seed), seed))
    assert len(lines) <= 21
    text = " ".join(lines)
    assert all(name.removeprefix("The ").split()[0][:6] in text for name in NAMES)
    assert all(holder in text for holder in HOLDERS)


def test_a_road_with_no_room_is_tagged_at_both_ends():
    links = {0: set(range(1, 8)), **{place: {0} for place in range(1, 8)}}
    text = "\n".join(drawn(mapped(links)))
    assert text.count("→a") == 3
    assert "Roads: →a Greyford to " in text


@pytest.mark.parametrize("width", [20, 40, 80, 100])
@pytest.mark.parametrize("size", [1, 15, 60, 300])
def test_no_line_of_the_picture_is_wider_than_the_screen(size, width):
    names = ["灰色の渡し場の古い町", "Llanfairpwllgwyngyllgogerych", "Ys", "a b c d e f g h i j k"]
    rows = draw_map(mapped(country(size, 1, cut=0.1), names=names), width, 21)
    picture = [plain(each.parts) for each in rows if set("/\\_") & set(plain(each.parts))]
    assert picture
    assert max(map(columns, picture)) <= width


def test_wide_letters_keep_the_sides_in_line():
    lines = drawn(HexMap([Region("灰色の渡し", (0, 0), "葦の民", 0)], []))
    assert columns(lines[2]) == columns(lines[3])


def test_names_that_would_look_alike_are_numbered():
    names = [f"The Very Long Marches of the Far {side}" for side in ("East", "West")]
    lines = drawn(HexMap([Region(names[0], (0, 0)), Region(names[1], (1, 0))], [(0, 1)]))
    assert f"1 {names[0]}, 2 {names[1]}" in " ".join(lines)


def test_holders_with_like_names_get_different_initials():
    holders = ["House Varn", "House Vell", "Hv", "?", "!"]
    hexmap = HexMap([Region("", (i, 0), name) for i, name in enumerate(holders)], [])
    assert len({holding.initials for holding in hexmap.holdings().values()}) == len(holders)


def test_each_colour_is_its_own_and_land_is_filled():
    assert len({fragments([[Span("x", colour=i)]])[0] for i in range(len(HUES))}) == len(HUES)
    assert "bg:" in fragments([[Span("x", "mark", 0)]])[0][0]

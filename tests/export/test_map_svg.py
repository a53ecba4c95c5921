from xml.etree import ElementTree

import pytest

from regnal.export.maps.drawing import map_svg
from regnal.text.hexmap import HexMap, Region
from tests.maps import NAMES, country, mapped, tangle


def parsed(hexmap, link=None):
    return ElementTree.fromstring(map_svg(hexmap, link))


def test_each_place_is_named_and_described():
    regions = [Region("Greyford", (0, 0), "House Varn", 0, True, True), Region("Mire", (1, 0))]
    svg = parsed(HexMap(regions, [(0, 1)]), lambda name: f"{name.lower()}.html")
    assert svg.get("aria-label") == "Map. House Varn holds 1 place."
    assert [(a.get("href"), a.findtext("{*}title")) for a in svg.findall("*[@data-place]")] == [
        ("greyford.html", "Greyford, held by House Varn, fortified, just taken. Next to Mire."),
        ("mire.html", "Mire, held by nobody. Next to Greyford."),
    ]


@pytest.mark.parametrize("links", [country(15, 1), tangle(15, 1), tangle(300, 1)])
def test_every_road_is_drawn_with_no_style_attribute_or_id(links):
    hexmap = mapped(links)
    svg, roads = parsed(hexmap), len(hexmap.roads())
    assert [place.get("data-place") for place in svg.findall("*[@data-place]")][:15] == NAMES
    assert len(svg.findall(".//*[@stroke-dasharray]")) == roads + bool(roads)  # and the legend's
    assert not svg.findall(".//*[@style]") + svg.findall(".//*[@id]")


@pytest.mark.parametrize(
    ("room", "words"),
    [
        (0, ["HV", "Upper", "Thornmouth"]),
        (380, ["HV", "Upper", "Thorn…"]),
        (310, ["HV", "Upper…"]),
        (200, ["HV"]),
        (150, []),
    ],
)
def test_a_smaller_map_has_fewer_words_and_no_smaller_letters(room, words):
    regions = [Region("Upper Thornmouth", (0, 0), "House Varn", 0), Region("", (6, -3))]
    svg = ElementTree.fromstring(map_svg(HexMap(regions, []), room=room))
    label = svg.findall("*[@aria-hidden]/{*}g")[0]
    zoom = float(label.get("transform").partition("scale(")[2].rstrip(")") or 1)
    shrunk = float(svg.get("width")) / float(svg.get("viewBox").split()[2])
    assert [text.text for text in label.findall(".//{*}text")] == words
    assert float(svg.get("font-size")) * zoom * shrunk >= 16
    assert float(svg.get("width")) == (room or 596)


def test_a_name_stays_text():
    name = '<script>"Salt" & Iron</script>'
    svg = parsed(HexMap([Region(name, (0, 0), f"{name}\x00", 14)], []))
    assert svg.find("*[@data-place]").get("data-place") == name
    assert not svg.findall(".//{*}script")


def test_an_empty_map_is_still_a_picture():
    assert float(parsed(HexMap([], [])).get("height")) > 0

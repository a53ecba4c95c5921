import random
from statistics import mean

import pytest

from regnal.game.rules.map_layout import lay_out
from regnal.text.hexmap import distance
from tests.maps import country, share_of_roads, tangle, typed_in


def laid(links, placed=None, seed=0):
    return lay_out(links, placed or {}, random.Random(seed))


@pytest.mark.parametrize("size", [2, 15, 36, 300])
def test_a_real_country_needs_no_roads(size):
    links = country(size, seed=size)
    assert share_of_roads(links, laid(links)) == 0


def test_a_country_typed_in_any_order_still_comes_out_as_one():
    countries = [country(15, seed, cut=0.15) for seed in range(20)]
    shares = [share_of_roads(links, typed_in(links, seed)) for seed, links in enumerate(countries)]
    assert mean(shares) < 0.02


def test_most_neighbours_touch_even_with_no_geography():
    tangles = [tangle(15, seed) for seed in range(20)]
    assert mean(share_of_roads(links, laid(links)) for links in tangles) < 0.18


@pytest.mark.parametrize(
    "links",
    [
        {},
        {7: []},
        {place: [] for place in range(30)},
        {0: range(1, 30), **{place: [] for place in range(1, 30)}},
        {place: range(12) for place in range(12)},
        {1: [1, 99], 2: [1]},
        tangle(100, 1),
    ],
)
def test_every_place_has_a_hex_of_its_own_and_a_seed_gives_the_same_ones(links):
    at = laid(links)
    assert at.keys() == links.keys()
    assert len(set(at.values())) == len(links)
    assert at == laid(dict(reversed(links.items())))


def test_a_new_place_that_fits_moves_nothing():
    for seed in range(20):
        links = country(15, seed)
        before = laid(links)
        coast = max(before, key=before.get)
        after = laid({**links, 15: {coast}}, before, seed)
        assert distance(after.pop(15), after[coast]) == 1
        assert after == before


def test_places_move_only_to_save_a_road():
    for seed in range(20):
        links = tangle(15, seed)
        before = laid(links)
        after = laid(links, before, seed + 1)
        assert after == before or share_of_roads(links, after) < share_of_roads(links, before)


def test_a_new_link_brings_an_island_over():
    links = {0: [1, 2], 1: [2], 2: [3], 3: [4], 4: []}
    after = laid(links, {0: (0, 0), 1: (1, 0), 2: (0, 1), 3: (6, 0), 4: (7, 0)})
    assert share_of_roads(links, after) == 0
    assert [after[place] for place in range(3)] == [(0, 0), (1, 0), (0, 1)]


def test_a_place_that_is_gone_gives_up_its_hex():
    assert laid({1: [], 2: []}, {1: (0, 0), 3: (0, 1)}).keys() == {1, 2}

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from regnal.chance.cards import DECK, read_card
from regnal.chance.dice import die
from regnal.chance.notation import parse_dice
from regnal.text.refusal import Refusal

D6 = range(1, 7)


class Loaded:
    """Dice that show what they are told to."""

    def __init__(self, faces):
        self.faces = iter(faces)

    def randint(self, low, high):
        face = next(self.faces)
        assert low <= face <= high
        return face


@pytest.mark.parametrize(
    ("text", "dice", "total"),
    [
        ("d20", [range(1, 21)], sum),
        ("2D6+1", [D6] * 2, lambda f: sum(f) + 1),
        ("d8 - d4 + 2", [range(1, 9), range(1, 5)], lambda f: f[0] - f[1] + 2),
        ("d%", [range(1, 101)], sum),
        ("d66", [D6] * 2, lambda f: 10 * f[0] + f[1]),
        ("d666", [D6] * 3, lambda f: 100 * f[0] + 10 * f[1] + f[2]),
        ("4dF", [(-1, 0, 1)] * 4, sum),
        ("4d6kh3", [D6] * 4, lambda f: sum(f) - min(f)),
        ("4d6dl1", [D6] * 4, lambda f: sum(f) - min(f)),
        ("3d6dh", [D6] * 3, lambda f: sum(f) - max(f)),
        ("2d20kl1", [range(1, 21)] * 2, min),
    ],
)
def test_exact_distribution(text, dice, total):
    parsed, throws = parse_dice(text), list(product(*dice))
    assert [parsed.throw(Loaded(faces)).total for faces in throws] == list(map(total, throws))
    exact = Counter(map(total, throws))
    assert set(parsed.totals()) == set(exact)

    rng, times = Random(1), 20_000
    seen = Counter(parsed.throw(rng).total for _ in range(times))
    expected = {total: times * ways / len(throws) for total, ways in exact.items()}
    chi_square = sum((seen[total] - mean) ** 2 / mean for total, mean in expected.items())
    assert chi_square < len(exact) + 5 * (2 * len(exact)) ** 0.5


@pytest.mark.parametrize(
    ("text", "faces", "shown", "total"),
    [
        ("d6!", [6, 6, 2], "6! + 6! + 2", 14),
        ("d6!", [5], "", 5),
        ("4d6kh3", [1, 5, 3, 4], "5 + 4 + 3 (dropped 1)", 12),
        ("d8-2d4", [7, 1, 2], "7 − (1 + 2)", 4),
        ("4dF+1", [1, -1, 0, 1], "(+ − 0 +) + 1", 2),
    ],
)
def test_every_face_is_shown(text, faces, shown, total):
    throw = parse_dice(text).throw(Loaded(faces))
    assert (throw.faces, throw.total) == (shown, total)


def test_a_list_of_66_is_not_a_d66():
    assert list(die(66).totals()) == list(range(1, 67))
    assert parse_dice(str(die(66))) == die(66)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1001d6", "1,000"),
        ("600d6+600d4", "1,000"),
        ("d1000001", "1,000,000"),
        ("d" + "9" * 5000, "1,000,000"),
        ("d1!", "for ever"),
        ("1000d2!", "100 explosions"),
        ("70d2!+70d2!+70d2!", "100 explosions"),
        ("d0", "sides"),
        ("2d6kh3", "kept"),
        ("2d6dl2", "dropped"),
        ("2d6+", "not a whole roll"),
    ],
)
def test_limits(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_dice(text).throw(Random(1))


def test_random_text_is_rolled_in_range_or_refused():
    rng, rolled = Random(1), 0
    pieces = ["d", "d", "6", "2", "0", "66", "%", "F", "!", "kh", "kl", "+", "-", " ", "٣", "²"]
    for _ in range(20_000):
        with suppress(Refusal):
            dice = parse_dice("".join(rng.choices(pieces, k=rng.randint(1, 6))))
            total = dice.throw(rng).total
            assert "!" in str(dice) or dice.lowest <= total <= dice.highest
            rolled += 1
    assert rolled > 200


@pytest.mark.parametrize("typed", ["QH", "qh", "Q♥", "queen of hearts", " Queen  of Hearts", "q h"])
def test_cards_as_typed(typed):
    assert read_card(typed, ()) == "QH"


def test_every_card_reads_as_itself():
    assert [read_card(card.lower(), ()) for card in DECK] == list(DECK)

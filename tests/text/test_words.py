import pytest

from regnal.text.words import columns, comparable


@pytest.mark.parametrize(
    ("text", "compared"),
    [
        ("Françoise’s ÉLAN", "francoise's elan"),
        ("E\u0301lan", "elan"),
        ("Straße, Ærø, Łódź", "strasse, aero, lodz"),
        ("ВОЙНА ◆ ΟΔΟΣ οδός", "воина ◆ οδοσ οδοσ"),
        ("戦国", "戦国"),
    ],
)
def test_comparing_is_blind_to_case_and_accents(text, compared):
    assert comparable(text) == compared


@pytest.mark.parametrize(("text", "width"), [("Élan ◆", 6), ("E\u0301lan", 4), ("戦国 1", 6)])
def test_width_on_a_terminal(text, width):
    assert columns(text) == width

import pytest

from regnal.text.rows import columns
from regnal.text.words import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Françoise’s ÉLAN", "francoise's elan"),
        ("E\u0301lan", "elan"),
        ("Straße, Ærø, Łódź", "strasse, aero, lodz"),
        ("ВОЙНА ◆ ΟΔΟΣ οδός", "воина ◆ οδοσ οδοσ"),
        ("戦国", "戦国"),
    ],
)
def test_folding_is_blind_to_case_and_accents(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(("text", "width"), [("Élan ◆", 6), ("E\u0301lan", 4), ("戦国 1", 6)])
def test_width_on_a_terminal(text, width):
    assert columns(text) == width

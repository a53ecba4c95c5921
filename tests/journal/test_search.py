from tests.helpers import ARGUING


def test_a_hit_has_its_turn_however_the_headings_are_worded(game):
    game.type(*ARGUING, "", "", "First ford.", "", "", "", "/turn", "Second ford.")
    game.edit("## Turn 1: Thaw", "## Tauwetter")
    game.edit("First ford.", "## Turn 99 of the screw\n\nFirst ford.")
    game.edit("## Turn 2", "## Runde 2")
    found = game.type("/search ford.")
    assert "turn 1: First ford." in found and "turn 2: Second ford." in found

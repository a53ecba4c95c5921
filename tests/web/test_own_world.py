from tests.helpers import WAR
from tests.web.driving import PHONE


def test_proposals_are_struck_and_accepted_by_touch(sit, game):
    tab = sit(*WAR, "/character Korr;; Varn", "/invent people", device=PHONE)
    tab.tap("Korr becomes leader")
    tab.tap("Send")
    assert "The people of Reedfolk" in game.journal and "Korr becomes" not in game.journal

"""What a page gains in Obsidian is published as Obsidian shows it."""

import pytest
from bs4 import BeautifulSoup

from tests.export.helpers import everything_exported, site_of, words
from tests.helpers import WAR


def edited(game, text):
    game.type("Story.")
    game.edit("Story.", text)
    return game


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("A ==very *big* deal==, if a == b == c", "A **very *big* deal**, if a =\\= b =\\= c"),
        ("- [x] Burn it\n- [ ] Leave", "- ☑ Burn it\n- ☐ Leave"),
        ("Dawn. ^the-dawn\n\n> Said.\n\n^quote\n\nx ^2", "Dawn.\n\n> Said.\n\nx ^2"),
        ("A <!-- b --> c\n\n<!--\nd\n\ne\n-->\n\n`<!-- f -->`", "A c\n\n`<!-- f -->`"),
        ("A[^x] b^[Two.]\n\n[^x]: One.", "A¹ b²\n\n* * *\n\n¹ One.\n\n² Two."),
        ("[^x]: Nothing leads here.", "\\[^x\\]: Nothing leads here."),
        ("> [!tip]- Aside\n> Said.", "> **Aside**  \n> Said."),
    ],
)
def test_as_commonmark(game, written, markdown):
    assert edited(game, written).export("markdown").document == f"# Test, Session 1\n\n{markdown}\n"


def test_code_is_left_alone(game):
    code = "```\n> [!tip] A ^a1b2c3\n> ◆ b\n[c]: ==d==\n<!-- e -->\n```"
    assert code in edited(game, f"{code}\n\nAfter.").export("markdown").document


def test_a_comment_reaches_no_export(game, tmp_path):
    edited(game, "Told <!-- SECRET -->.\n\n%% <!-- %% Shown.\n\n<!-- SECRET\n\nSECRET")
    exported = everything_exported(game, tmp_path / "out")
    assert [name for name, text in exported.items() if "SECRET" in text] == []
    result = game.export("markdown")
    assert "Told.\n\nShown." in result.document and "<!-- that is never" in result.warnings[0]


def test_the_footnotes_of_joined_sessions_stay_apart(game):
    game.type("One[^1] ==now==", "[^1]: First.", "/session", "Two[^1]", "[^1]: Second.")
    page = BeautifulSoup(game.export("html", sessions="all").document, "html.parser")
    notes = [page.find(id=link["href"][1:]).text.split()[0] for link in page.select("sup a")]
    assert notes == ["First.", "Second."] and page.strong.text == "now"
    assert "Two[^2-1]\n\n[^2-1]: Second." in game.export("hugo", sessions="all").document


@pytest.mark.parametrize(
    ("embed", "caption"),
    [("![[map.png#dark|200]]", ""), ("![[map.png|Fen|200]]", "Fen"), ("![a|9](map.png#dark)", "a")],
)
def test_a_picture_with_a_style_and_a_size(game, embed, caption):
    (game.folder.path / "map.png").write_bytes(b"picture")
    post = edited(game, embed).export("markdown").document
    assert post.endswith(f"![{caption}](pictures/map.png)\n")


def test_a_link_in_a_fact_or_goal_is_a_link_in_the_journal(game):
    game.type(*WAR, "/fact Varn; holds [[Tollgate]] [for now]", "/faction B; 1; Win [[A#b|the *]]")
    game.type("/faction House Varn; 3; Keep [[Places/Tollgate|the gate]]")
    assert ": holds [[Tollgate]] \\[for now\\]" in game.journal
    assert "Keep [[Places/Tollgate|the gate]]" in game.journal and "Win \\[\\[A" in game.journal
    page = words(site_of(game)["factions/house-varn"])
    assert "holds Tollgate [for now]" in page and "Goal: Keep the gate" in page

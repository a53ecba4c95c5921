import json
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest
from bs4 import BeautifulSoup

from regnal.export.formats import FORMATS, Order
from regnal.export.published.blocks import parse
from regnal.export.run import export_to_folder, in_memory
from regnal.export.to_html import to_html
from regnal.export.to_markdown import MarkdownWriter
from regnal.text.refusal import Refusal
from tests.export.helpers import ACTION, everything_exported, site_of
from tests.helpers import WAR, Game


def test_story_detail(game):
    game.type(*ACTION, "", "", "", "/scene Empty", "? Rain?", "4", "/scene Told", "> Said.")
    game.edit("**success**\n", "**success**\nTyped right under.\n")
    assert game.export("markdown", detail="story").document == (
        "# Test, Session 1\n\n## Turn 1: Thaw\n\nTyped right under.\n\n"
        "They cross.\n\n### Told\n\n> Said.\n"
    )


def test_summary_and_previously(game):
    game.type(*ACTION, "/end fen; Peace.", "/session", "Later.")
    bullets = "- House Varn: Seize Greyford (**success**)\n- The Fen War was settled. Peace.\n"
    assert bullets in game.export("markdown", sessions="1", detail="summary").document
    assert game.export("markdown", previously=True).document.endswith(
        "- The Fen War began: House Varn against Reedfolk.\n"
        "- House Varn tried to seize Greyford, and succeeded.\n"
        "- The Fen War was settled.\n\nLater.\n"
    )


def test_previously_has_what_weighed_most_and_what_was_starred(game):
    game.type(*WAR, "/say My brother has sold us.", "/star")
    game.type("/set own-dice on")
    game.type("/showdown Who leads?; Ode red, Korr red", "AS", "", "Ode does.")
    game.type(*(f"/conflict War {number}; Abbey; Varn" for number in range(5)), "/session", "On.")
    lines = game.export("markdown", previously=True).document.split("\n")
    assert [line for line in lines if line.startswith("- ")][:2] == [
        "- My brother has sold us.",
        "- Who leads? Ode had the final word.",
    ]


def test_in_a_story_a_rule_closes_a_scene_in_place_of_the_phase(game):
    game.type(*ACTION[:-6], "/scene The hall", "Talk.", *ACTION[-6:])
    story = game.export("markdown", detail="story").document
    assert story.endswith("### The hall\n\nTalk.\n\n* * *\n\nThey cross.\n")


def test_html_carries_its_meaning_in_tags(game):
    game.type(*ACTION, "/say <script>alert(1)</script> [x](javascript:alert(1))")
    game.type("/showdown Who?; A red, B red", "QH")
    page = BeautifulSoup(game.export("html").document, "html.parser")
    sides = [each.text for each in page.select("blockquote .for, blockquote .against")]
    assert sides == ["For: horses; salt & iron", "Against: mud"]
    assert [page.select_one(c).text for c in (".die-4", ".verdict", ".card.red")] == [
        "4",
        "✓ success",
        "Q♥",
    ]
    assert not page(["script", "a", "link", "table"]) and "<script>alert(1)</script>" in page.text
    assert not BeautifulSoup(game.export("blogger").document, "html.parser")(
        ["html", "style", "script"]
    )


def test_notes_reach_no_export_wherever_they_were_typed(game, tmp_path):
    note = "%% SECRET; one, two %%"
    game.type(f"/title Open {note}", f"/faction Varn {note}; 1; Win {note}", "/faction B; 1;")
    game.type(f"/conflict {note} War; Varn; B", f"/turn May {note}", f"/scene Hall {note}")
    game.type(f"/fact Varn; rich {note}", f"/thread Who {note}", f"/clock Doom {note}; 4", "/next")
    game.type(f"Raid {note}; 1", f"#1; a {note}; - {note}", "", "Told.\n\n%% SECRET\n\nSECRET %%")
    game.type(f"? Rain {note}", "/note SECRET %% SECRET", f"/end war; Over {note}")
    game.type(f"/showdown Who {note}; A {note} red, C red", note, note, note, "/quit SECRET")
    game.type("/session", "Later.")
    exported = everything_exported(game, tmp_path / "out")
    assert [name for name, text in exported.items() if "secret" in f"{name}{text}".lower()] == []
    assert json.loads(exported["json-full"])["actions"][0]["for"] == ["rich", "a"]


def test_the_site_takes_its_words_from_the_markdown_alone(game, tmp_path):
    game.type(*ACTION, "/fact Varn; HIDDEN", "/end fen; MISSPELT ends.")
    game.edit("Seize Greyford", "Take the ford")
    game.edit("They cross.", "They swim.")
    game.edit(
        "> ◆ Fact about **House Varn**: HIDDEN", "%%\n> ◆ Fact about **House Varn**: HIDDEN\n%%"
    )
    game.edit("MISSPELT", "All")
    exported = everything_exported(game, tmp_path / "out")
    pages = "".join(text for name, text in exported.items() if not name.startswith("json"))
    assert [old for old in ("Seize", "They cross", "HIDDEN", "MISSPELT") if old in pages] == []
    assert "sessions/001.html#action-1" in exported["site-full/chronicle.svg"]
    for words in ("Take the ford", "They swim.", "All ends."):
        assert words in exported["site-full/conflicts/the-fen-war.html"]


def test_obsidians_additions_and_pictures(game, tmp_path):
    (game.folder.path / "art").mkdir()
    (game.folder.path / "art" / "old map.png").write_bytes(b"inside")
    (tmp_path / "outside.png").write_bytes(b"outside")
    (game.folder.path / "link.png").symlink_to(tmp_path / "outside.png")
    game.type("Story.")
    game.edit(
        "Story.",
        "[[Ode|The abbess]] and [[Folk/Korr#Past]] ![[old map.png|300]] ^a1b2c3\n\n"
        "> [!tip] Aside\n> Said.\n\n"
        "[Note]: shown\n\n![a](../../outside.png) ![b](link.png) ![c](session-001.md) [d](n.md)",
    )
    result = game.export("markdown", tmp_path / "out" / "post.md")
    assert result.place.read_text(encoding="utf-8") == (
        "# Test, Session 1\n\nThe abbess and Korr ![](post-pictures/old-map.png)\n\n"
        "> **Aside**  \n> Said.\n\n\\[Note\\]: shown\n\na b c d\n"
    )
    assert [path.read_bytes() for path in (tmp_path / "out").glob("*/*")] == [b"inside"]
    assert len(result.warnings) == 3
    assert "data:image/png;base64,aW5zaWRl" in game.export("html").document


def test_an_export_replaces_only_its_own_unchanged_files(game, tmp_path):
    out = tmp_path / "post.md"
    out.write_text("mine")
    with pytest.raises(Refusal, match="not written by an export"):
        game.export("markdown", out)
    game.export("markdown", out, force=True)
    game.type("More.")
    game.export("markdown", out)
    out.write_text(out.read_text() + "my edit")
    with pytest.raises(Refusal, match="changed since"):
        game.export("markdown", out)
    assert out.read_text().endswith("More.\nmy edit")
    with pytest.raises(Refusal, match="campaign itself"):
        game.export("markdown", game.page, force=True)


def test_a_site_drops_the_pages_it_no_longer_has(game):
    assert str(Path("exports/site/index.html")) in game.type(*WAR, "/export site")
    game.type("/rename Varn; Korr", "/export site")
    names = {path.stem for path in (game.folder.exports / "site" / "factions").iterdir()}
    assert names == {"korr", "reedfolk", "lantern-abbey"}


@pytest.mark.parametrize("sessions", ["0", "2", "1-9", "first"])
def test_a_session_that_does_not_exist(game, sessions):
    with pytest.raises(Refusal, match="no session"):
        game.export("html", sessions=sessions)


def test_a_folder_that_cannot_be_written(game):
    with pytest.raises(Refusal, match="cannot write"):
        game.export("site", game.page / "site")


def test_a_posts_date_is_never_in_the_future(game):
    game.edit("date: 2026-03-02", "date: 2999-01-01")
    written = game.export("hugo").document.split("date: ")[1].split("\n")[0]
    assert datetime.fromisoformat(written) <= datetime.now(UTC)


@pytest.mark.parametrize("for_site_builder", [False, True])
def test_markdown_written_again_means_the_same(for_site_builder):
    rng, writer = Random(1), MarkdownWriter(for_site_builder=for_site_builder)
    words = [
        "a",
        "*b*",
        "**c**",
        "`d`",
        "{{e}}",
        "<f>",
        "g|h",
        "\\*",
        "&amp;",
        "[i](https://j.example)",
        "1\\.",
        "\\#",
    ]
    starts = ["", "", "", "> ", "- ", "2. ", "## ", "> - "]
    for _ in range(400):
        lines = [rng.choice(starts) + " ".join(rng.choices(words, k=3)) for _ in range(4)]
        blocks = parse("\n\n".join(lines))
        assert to_html(parse(writer.write(blocks))) == to_html(blocks), lines


def test_report_detail_says_who_did_what_with_no_dice(game):
    game.type(*ACTION, "Flood the road; 2", "", "", "1", "/reroll", "2", "It leaks.", "", "")
    game.type("/showdown Who leads?; Ode red, Korr red", "AS", "", "Ode does.")
    report = game.export("markdown", detail="report").document
    assert report.partition("## Turn 1: Thaw\n\n")[2].split("\n\n") == [
        "### Attackers",
        "House Varn tried to seize Greyford, and succeeded.",
        "They cross.",
        "### Defenders",
        "Reedfolk tried to flood the road, and failed.",
        "It leaks.",
        "### Showdown: Who leads?",
        "Ode had the final word.",
        "Ode does.\n",
    ]


@pytest.mark.parametrize(
    ("aim", "said"),
    [
        ("Bring down the wall!", "tried to bring down the wall"),
        ("To sue for peace.", "tried to sue for peace"),
        ("A night raid", "tried “A night raid”"),
        ("Burning the boats", "tried “Burning the boats”"),
        ("Reedfolk must fall", "tried “Reedfolk must fall”"),
        ("Взять брод", "tried “Взять брод”"),
        ("Send word: *come*", "tried to send word: \\*come\\*"),
    ],
)
def test_any_aim_makes_a_sentence(game, aim, said):
    game.type(*ACTION[:-5], f"{aim}; 3", "", "", "6", "")
    assert f"House Varn {said}, and succeeded." in game.export("markdown", detail="report").document


def test_no_meaning_is_guessed_from_english(game):
    game.type(*ACTION, "/fact Reed; the elder has the final word in council")
    game.type("/fact Reed; the feud is settled.", "/scene Turn 9 of the screw", "Told.")
    assert game.export("markdown", detail="summary").document == (
        "# Test, Session 1\n\n- The Fen War began: House Varn against Reedfolk.\n\n"
        "## Turn 1: Thaw\n\n- House Varn: Seize Greyford (**success**)\n"
    )


def test_a_page_put_into_another_language_keeps_its_meaning(game):
    game.type(*ACTION)
    for old, new in [
        ("Turn 1: Thaw", "Tauwetter"),
        ("Seize Greyford", "Die Furt nehmen"),
        ("For: horses; salt & iron", "Dafür: Pferde; Salz"),
        ("Against: mud", "Dagegen: Schlamm"),
        ("Rolled", "Wurf"),
    ]:
        game.edit(old, new)
    summary = game.export("markdown", detail="summary").document
    assert summary.endswith("## Tauwetter\n\n- House Varn: Die Furt nehmen (**success**)\n")
    page = site_of(game)["sessions/001"]
    assert [item.text for item in page.select(".for li, .die-4")] == ["Pferde", "Salz", "4"]


def test_an_empty_phase_leaves_no_heading(game):
    game.type(*ACTION, "Flood the road; 2")
    assert game.journal.endswith("### Defenders\n")
    assert game.export("markdown").document.endswith("They cross.\n")


@pytest.mark.parametrize("detail", ["full", "report"])
def test_story_after_a_turn_is_not_its_aftermath(game, detail):
    game.type(*ACTION, "", "", "", "/fact Varn; tired", "Winter comes.")
    post = game.export("markdown", detail=detail).document
    assert post.endswith("### Between turns\n\nWinter comes.\n")
    assert ("Aftermath" in post) == (detail == "full")


def test_a_changed_date_moves_a_jekyll_post(game, tmp_path):
    def posts():
        return sorted(path.name for path in (tmp_path / "blog" / "_posts").iterdir())

    game.type("Told.")
    game.export("jekyll", tmp_path / "blog")
    game.edit("date: 2026-03-02", "date: 2026-02-01")
    post = game.export("jekyll", tmp_path / "blog").place
    assert posts() == ["2026-02-01-test-session-001.md"]
    post.write_text("edited in the blog")
    game.edit("date: 2026-02-01", "date: 2026-01-01")
    with pytest.raises(Refusal, match=r"02-01-test-session-001\.md has been changed"):
        game.export("jekyll", tmp_path / "blog")
    assert posts() == ["2026-02-01-test-session-001.md"]
    game.export("jekyll", tmp_path / "blog", force=True)
    assert posts() == ["2026-01-01-test-session-001.md"]


@pytest.mark.parametrize(
    ("name", "slug"),
    [("Война", "война"), ("Ёж и Πόλεμος", "ёж-и-πόλεμος"), ("L’Été d'Ærø", "lete-daero")],
)
def test_a_slug_keeps_letters_that_are_not_latin(tmp_path, name, slug):
    game = Game(tmp_path, name)
    assert game.export("hugo", tmp_path / "blog").place.name == f"{slug}-session-001.md"


def test_an_export_names_the_files_that_it_wrote(game):
    game.type(*ACTION)
    for format in FORMATS:
        before = set(game.folder.exports.rglob("*.*"))
        result = export_to_folder(game.history, Order(format))
        assert set(result.files) == set(game.folder.exports.rglob("*.*")) - before != set()
        assert result.place.exists()


@pytest.mark.parametrize(("format", "name"), [("site", "site/index.html"), ("html", ".html")])
def test_an_export_in_memory_writes_nothing(game, format, name):
    game.type("Told.")
    files, warnings = in_memory(game.history, Order(format))
    assert any(b"Told." in data for path, data in files.items() if path.endswith(name))
    assert warnings == [] and not game.folder.exports.exists()


def test_a_session_with_no_date_shows_none(game):
    game.type("Told.")
    game.edit("date: 2026-03-02", "date:")
    game.edit("Session 1", "Session 0")
    page = BeautifulSoup(game.export("html").document, "html.parser")
    assert (page.h1.text, page.time) == ("Session 0", None)

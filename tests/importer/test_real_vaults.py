"""Vaults as people keep them, and other spellings of what each holds."""

import re

import pytest
from bs4 import BeautifulSoup

from regnal.importer import pages
from tests.importer.helpers import by_name, post, published
from tests.links import link


def front(game, key):
    """That field of each imported session's page."""
    pages = [game.folder.page(n).read_text(encoding="utf-8") for n in game.folder.pages()][:-1]
    return [re.search(rf"^{key}:(.*)", page, re.MULTILINE)[1].strip(' "') for page in pages]


def html(game, number=1):
    return BeautifulSoup(game.export("html", sessions=str(number)).document, "html.parser")


def test_jekyll(bring, tmp_path):
    game = bring("jekyll")
    assert (front(game, "title"), front(game, "date")) == (
        ["The Mill", "The Weir"],
        ["2024-03-11", ""],
    )
    assert post(game, 2) == "We crossed the weir."
    assert re.findall("LEAK|top.md|endcomment", published(game, tmp_path / "out")) == []


def test_only_a_folder_called_posts_holds_sessions(bring):
    game = bring(
        {
            "Places/Trading Posts/Ash.md": "#post",
            "content/posts/mill/index.md": '+++\ntitle = "Mill"\ndate = 2024-03-11\n+++\nTold.',
            "_posts/2024-03-12-the-weir.md": "Told.",
        }
    )
    assert list(by_name(game, "places")) == ["Ash"]
    assert front(game, "date") == ["2024-03-11", "2024-03-12"]


def test_lists_indented_with_tabs(bring):
    page = html(bring("tab-indent"))
    assert page.select_one("ul ul ul").text.strip() == "and barred"
    assert page.select_one("ol ol").text.strip() == "Wait"


def test_session_dates(bring):
    game = bring("session-dates")
    assert front(game, "date") == ["", "2023-12-28", "2024-03-04", "2024-06-26"]
    assert [html(game, n).h1.text for n in (1, 2)] == ["Session 0", "Session 1"]
    assert html(game).time is None and game.warnings == ""


@pytest.mark.parametrize(
    "written",
    [
        *("2024/3/4", "20240304", "4.3.2024", "4 March 2024", "Mon, Mar 4th, 2024"),
        *("4th of march, 2024", "04-Mar-2024", "[[2024-03-04]]", "2024-03-04 19:30"),
    ],
)
def test_the_ways_to_write_a_date(bring, written):
    game = bring({"Sessions/A.md": f"---\ncreated: 2020-01-01\ndate: {written}\n---\nTold."})
    assert (front(game, "date"), game.warnings) == (["2024-03-04"], "")


@pytest.mark.parametrize(
    ("dates", "days", "warning"),
    [
        (["03/04/2024"], [""], "is ambiguous, so it has no date; write 2024-03-04 or 2024-04-03"),
        (["03/04/2024", "26/06/2024"], ["2024-04-03", "2024-06-26"], ""),
        (["03/04/2024", "06/26/2024"], ["2024-03-04", "2024-06-26"], ""),
        (["03/04/2024", "26/06/2024", "06/27/2024"], ["", "2024-06-26", "2024-06-27"], "ambiguous"),
        (["3rd of Frost"], [""], "was not read as a date"),
        (["1204-03-04", "2026-03-02"], ["", "2026-03-02"], ""),
        (
            ["2024-05-01", "2024-04-01"],
            ["2024-05-01", "2024-04-01"],
            "2.md: its date, 2024-04-01, is",
        ),
    ],
)
def test_dates_in_doubt(bring, dates, days, warning):
    game = bring({f"Sessions/{n}.md": f"date:: {each}" for n, each in enumerate(dates, 1)})
    assert front(game, "date") == days
    assert warning in game.warnings and bool(warning) == bool(game.warnings)


def test_dated_sessions_come_before_the_rest(bring):
    game = bring("session-order")
    assert [post(game, 1), post(game, 2)] == ["First.", "Second."]
    assert front(game, "date")[2:] == ["", ""]


def test_a_title_has_one_number(bring):
    game = bring(
        {"Sessions/07 - The Mill.md": "# 07 - The Mill\n**Name:** Oda", "Sessions/8.md": "B"}
    )
    assert [html(game, n).h1.text for n in (1, 2)] == ["Session 7: The Mill", "Session 8"]
    assert post(game) == "**Name:** Oda"


def test_not_a_faction(bring):
    game = bring("not-a-faction")
    assert list(by_name(game, "factions")) == ["Tide Watch"]
    assert list(by_name(game, "characters")) == ["Oda Brill"]
    assert "another note: Factions/Tide Watch - Details.md, NPCs/Oda Brill/Oda" in game.report
    assert "of its own): Factions/Minor Factions.md" in game.report


def test_parts_of_a_note_and_names_that_only_look_so(bring):
    names = ["Ash", "Ash (history)", "Ash/Notes", "Ash_details", "Ash - North", "Ash Riders"]
    game = bring({f"Factions/{name}.md": "Words." for name in [*names, "Five Clans"]})
    assert set(by_name(game, "factions")) == {"Ash", "Ash - North", "Ash Riders", "Five Clans"}
    assert re.findall(r"(.*)\.md: .* may be a part of Ash", game.warnings) == [
        "Factions/Ash - North"
    ]


def test_iron_vault(bring, tmp_path):
    game = bring("iron-vault")
    assert post(game, detail="story") == "Oda cut the engines.\n\nThe hull held."
    assert post(game).replace("\n\n", "\n").split("\n") == [
        *("> ◆ Begin a Session", "Oda cut the engines."),
        *(
            "> ◆ Face Danger",
            ">",
            "> - Edge: 4 + 2 + 0 against 3 and 9: weak hit",
            "The hull held.",
        ),
        *("> ◆ Weather (41): Hail", "> ◆ Momentum: 2 → 3"),
    ]
    assert re.findall("iv-|vs1|datasworn", published(game, tmp_path / "out")) == []
    found = {name: each["faction"] for name, each in by_name(game, "characters").items()}
    assert found == {"Oda Brill": "Lantern Haulers", "Pim Sorrel": None}
    assert list(by_name(game, "places")) == ["Cold Dock"]
    assert "Find the beacon" in str(game.json["threads"])
    assert "The storm lands** ●●○○○○ (2 of 6)" in game.journal
    assert bring("iron-vault").files() == game.files()


def test_more_of_iron_vault(bring):
    block = (
        'actor name="[[A\\/Oda.md|Oda]]" {\n  move "Strike" {\n    burn from=8 to=2\n  }\n}\n'
        'position from="calm" to="in a bad spot"'
    )
    game = bring(
        {
            "Journals/1.md": f"One\n~~~iron-vault-mechanics\n{block}\n~~~\n"
            "Two `iv-clock-create:Doom|Clocks/Doom.md` three.",
            "Progress/Old.md": "---\niron-vault-kind: progress\ntags: complete\n---\n",
            "Clocks/Odd.md": "---\ntype: clock\nsegments: many\n---\n",
            "In Progress/Idea.md": "",
        }
    )
    assert post(game, detail="story") == "One\n\nTwo three."
    for said in ("◆ Oda", "- Momentum burnt: 8 → 2", "◆ Position: from calm", "create: Doom\n"):
        assert said in post(game) + "\n"
    assert game.json["threads"] == [] and "Odd.md: a clock needs" in game.warnings


def test_dataview(bring):
    game = bring("dataview")
    assert {name: each["goal"] for name, each in by_name(game, "factions").items()} == {
        "Alder": "Take the ford (by spring)",
        "Beech": "Hold the mill",
        "Cedar": "Burn the weir",
        "Damson": "",
        "Elder": "",
    }
    relations = sorted((*sorted(x["between"]), x["relation"]) for x in game.json["relations"])
    assert relations == [("Alder", "Damson", "hostile"), ("Beech", "Damson", "hostile")]
    assert by_name(game, "characters")["Mara"]["faction"] == "Alder"


def test_notion(bring, tmp_path):
    game = bring("notion")
    assert by_name(game, "factions")["Tide Watch"]["goal"] == "Hold the harbour"
    assert by_name(game, "characters")["Oda Brill"]["faction"] == "Tide Watch"
    assert (front(game, "title"), front(game, "date")) == (["First night"], ["2024-03-04"])
    assert "0123456789abcdef" not in published(game, tmp_path / "out")
    assert "A pilot." in game.type("/dossier Oda") and "Left out" not in game.report


def test_logseq(bring):
    game = bring("logseq")
    assert post(game) == "- We landed.\n  - The gate was shut.\n    - Nobody came.\n- We left."
    assert "A pilot of the Tide Watch" in game.type("/dossier Oda")


@pytest.mark.parametrize(
    "code",
    [
        *("```dataviewjs\ndv.list()\n\n```", "~~~ Leaflet\nid: a\n~~~", "````meta-bind\na\n````"),
        *("`= this.file.name`", "`$= dv.current()`", "`dice: 1d6`", "`INPUT[toggle:done]`"),
        *("<% tp.date.now() %>", "{%- assign a = 1 -%}", "{{ page.title }}", "{{< youtube a >}}"),
        *("{{query (todo now)}}", ":LOGBOOK:\nCLOCK: [2024-03-04]\n:END:", '<div align="center">'),
    ],
)
def test_code_for_other_programs_is_left_out(bring, code):
    assert post(bring({"Sessions/1.md": f"Before.\n\n{code}\n\nAfter."})) == "Before.\n\nAfter."


def test_the_players_own_code_stays(bring):
    text = "```lonelog\n@ Pick the lock\n\n\nid:: 4 {% a %}\n```\n\n`{% b %}` {{Is he in?}} `==`"
    assert text in bring({"Sessions/1.md": text}).folder.page(1).read_text(encoding="utf-8")


def test_an_admonition_is_a_callout(bring):
    game = bring({"Sessions/1.md": "```ad-quote\ntitle: Oda\ncollapse: open\nWho goes?\n```"})
    assert post(game) == "> **Oda**  \n> Who goes?"


def test_page_markup(bring):
    game = bring("page-markup")
    page = html(game)
    assert [each["width"] for each in page("img")] == ["300", "120", "40"]
    assert all(each["src"].startswith("data:image/png") for each in page("img"))
    assert [cell.text for cell in page("td")] == ["Oda", "Dock Gate"]
    assert "LIST" not in page.text and '"![[Letter]]" embeds is not copied' in game.warnings


def test_each_picture_is_the_one_meant(bring, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "LARGEST_PICTURE", 5)
    (tmp_path / "outside.png").write_bytes(b"out")
    shown = [
        '![](../Art/My%20Map.png "A title")',
        "![[Old/my map.png]]",
        '<img src="/Art/My Map.png" width=50>',
        "![]({{ '/Art/Old/My Map.png' | relative_url }})",
        "![[plan.png]] ![[big.png]] ![](../../outside.png) %% ![[hidden.png]] %%",
    ]
    files = {"Art/My Map.png": "new", "Art/Old/My Map.png": "old", "GM/plan.png": "plan"}
    files |= {"big.png": "too big", "hidden.png": "hid"}
    game = bring({"Sessions/1.md": "\n\n".join(shown), **files})
    copies = [game.folder.path / each for each in re.findall(r"\((.*)\)", post(game))]
    assert [each.read_text() for each in copies] == ["new", "old", "new", "old"]
    assert len(list((game.folder.path / "pictures").iterdir())) == 2
    assert re.findall(r'"(.*)"', game.warnings) == ["plan.png", "big.png", "../../outside.png"]


def test_a_map_with_no_borders(bring, tmp_path):
    game = bring("no-borders")
    assert "a border for 2 places" in game.report
    exported = published(game, tmp_path / "out")
    assert 'class="hexmap"' in exported and "no way across" not in exported


def test_a_shortcut_hides_nothing_and_doubles_nothing(bring, tmp_path):
    notes = tmp_path / "notes"
    for folder in ("Factions", "GM/NPCs"):
        (notes / folder).mkdir(parents=True)
    link(notes / "Current", notes / "Factions")
    link(notes / "Cast", notes / "GM/NPCs")
    link(notes / "Factions/Heir.md", notes / "GM/NPCs/Heir.md")
    game = bring({"Factions/Ash.md": "", "GM/NPCs/Heir.md": ""})
    assert (list(by_name(game, "factions")), game.json["characters"]) == (["Ash"], [])


def test_a_first_import_knows_what_was_renamed(bring, game):
    game.type(
        "/place Ashby; nobody; ",
        "/rename Ashby; Cinder",
        "/rename Cinder; Soot",
        "/character Oda; tall",
    )
    game.type("/rename Oda; The Pilot", "/character Oda; tall")
    game = bring({"Places/Ashby.md": "", "NPCs/Oda.md": "faction:: Ash", "Factions/Ash.md": ""})
    assert list(by_name(game, "places")) == ["Soot"]
    found = {name: each["faction"] for name, each in by_name(game, "characters").items()}
    assert found == {"The Pilot": None, "Oda": "Ash"}

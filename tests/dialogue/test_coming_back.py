import pytest

from regnal.campaign import check
from regnal.dialogue import completion
from regnal.storage.session_file import SessionFile
from tests.helpers import ARGUING, HERO, WAR


def test_the_recap_opens_on_the_hero_and_gives_the_factions_three_lines(game):
    game.type("/saga", "/meanwhile 4", *HERO, "/go Ul Crossing", "/thread Who has Nin?")
    game.type("/scene Under the wall", "The drain is dry.", "/try wits; Listen")
    lines = game.reopen(days=90).split("\n")[2:]
    labels = [line[:11].strip() for line in lines]
    assert lines[0] == "Hero       Teshel, at Ul Crossing"
    scene = labels.index("Last scene")
    assert "Health 5/5" in lines[scene - 2] and "a grave robber" in lines[scene - 1]
    told = [line[11:].partition(":")[0] for line in lines[scene : scene + 4]]
    assert told == ["Under the wall", "The drain is dry.", "Teshel, Listen", "Who has Nin?"]
    assert labels[scene + 3 :][: labels.index("Next") - scene - 3][-3:] == ["Factions", "", ""]
    assert set(labels[:-1]) <= {"", "Hero", "Last scene", "Threads", "Factions", "Next"}


def test_the_recap_puts_no_words_under_a_scene_that_has_none(game):
    shown = game.type(*HERO, "/scene One", "We sleep.", "/scene Two", "/recap")
    assert "Last scene We sleep.\n           Two\n" in shown


def test_the_status_bar_shows_the_limited_numbers(game):
    game.type(*HERO)
    assert completion.position(game.dialogue) == "Health 5/5  Momentum 2 · Teshel"
    game.type(*ARGUING)
    assert "attackers · Health 5/5  Momentum 2 · " in completion.position(game.dialogue)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("/try sh", ["Shadow"]),
        ("/try progress he", ["Health"]),
        ("/mark Health -1, mo", ["Momentum"]),
        ("/mark tre", ["House Varn Treasury"]),
        ("/system b", ["blades", "pbta"]),
        ("/go ul", ["Ul Crossing"]),
        ("/sheet te", ["Teshel", "Lantern Abbey"]),
        ("/draw car", ["Cards"]),
    ],
)
def test_completion(game, typed, offered):
    game.type(*HERO, *WAR, "/sheet Varn; Treasury 2", "/go Ul Crossing")
    length, choices = completion.completions(game.dialogue, typed)
    completed = [typed[: len(typed) - length] + each.line for each in choices]
    assert completed == [typed[: typed.rindex(" ") + 1] + each for each in offered]


def listed_by_help(game):
    shown = game.type("/help")
    assert shown.count("\n") < 16
    return [line.split()[0] for line in shown.split("\n")[1:-1] if line.startswith("/")]


def test_help_lists_what_is_useful_now(game):
    assert listed_by_help(game)[:2] == ["/hero", "/turn"]
    game.type(*HERO)
    assert listed_by_help(game)[:3] == ["/try", "/mark", "/sheet"]
    game.type("/go")
    assert listed_by_help(game)[0] == "/cancel"
    game.type("/cancel", *ARGUING)
    assert listed_by_help(game)[0] == "/facts"
    assert "/meanwhile" in game.type("/help all")


def test_a_dossier_lists_scenes_newest_first(game):
    game.type("/character Nin Ur; a boy", "Nin sleeps.", "/scene The gate", "Nobody comes at nine.")
    game.type("/scene The well", "Here is Nin Ur.", "/session", "/rename Nin Ur; Ninsun")
    game.type("/scene The road", "Dust.", "/scene The inn", "Ninsun eats.")
    game.edit("Dust.", "Dust, and Ninsun.")
    scenes = game.type("/dossier Ninsun").partition("Scenes\n")[2].partition("\nSession")[0]
    assert scenes.split("\n") == [
        "  Session 2, The inn: Ninsun eats.",
        "  Session 2, The road: Dust, and Ninsun.",
        "  Session 1, The well: Here is Nin Ur.",
        "  Session 1: Nin sleeps.",
    ]


def pages(game):
    return [game.folder.page(number).read_text("utf-8") for number in game.folder.pages()]


def test_fix_reaches_any_session_and_can_be_undone(game, tmp_path):
    game.type("Over teh hill.", "/session", "Down teh road.", "/session", "Our statehood.")
    before = pages(game)
    assert 'would mend: "Over teh hill."' in game.type("/fix teh; the")
    assert pages(game) == [before[0], before[1].replace("teh", "the"), before[2]]
    game.reopen()
    game.type("/fix teh; the")
    assert "teh " not in game.export("markdown", sessions="all").document
    check.rebuild_pages(game.folder, tmp_path / "out")
    assert [each.read_text("utf-8") for each in sorted(tmp_path.glob("out/*.md"))] == pages(game)
    game.type("/undo", "/undo")
    assert pages(game) == before


def test_fix_passes_over_a_page_that_cannot_be_read(game):
    game.type("Over teh hill.", "/session", "/session", "/session")
    game.folder.page(2).write_text("teh", encoding="utf-16")
    game.folder.page(3).unlink()
    assert "Mended in session 1" in game.type("/fix teh; the")


@pytest.mark.parametrize("page_was_changed", [False, True])
def test_a_fix_of_an_earlier_page_that_is_cut_short_is_finished(
    game, monkeypatch, page_was_changed
):
    game.type("Over teh hill.", "/session", "On.")
    before, add = pages(game), SessionFile.add

    def killed(session, entry, changing):
        def then_killed():
            if page_was_changed:
                changing().__enter__()
            raise KeyboardInterrupt

        add(session, entry, then_killed)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SessionFile, "add", killed)
        patch.setattr("regnal.storage.session_file.discard", lambda _: None)
        game.type("/fix teh; the")
    game.reopen()
    assert pages(game) == [before[0].replace("teh", "the"), before[1]]
    game.type("/undo")
    assert pages(game) == before


def test_edit_opens_any_session(game):
    game.type("/session", "/edit")
    assert game.reply.edit == 2
    game.type("/edit 1")
    assert game.reply.edit == 1
    assert "from 1 to 2" in game.refused("/edit 3")

"""What a player hides, cuts or marks on a page is in no export, in its own words or in others."""

import json
import re
from random import Random

import pytest
from msgspec.structs import replace

from regnal.events.board import PlaceTaken
from regnal.text.refusal import Refusal
from tests.export.helpers import site_of
from tests.export.test_private_words import exported, holding
from tests.export.test_random_edits import SITUATION, TOLD
from tests.helpers import WAR, Game, regnal, seeds

SAGA = (*WAR, "/character Korr; a soldier", "/join Korr; Varn", "/rival Reedfolk", "/saga 3")
REMOVALS = {"cut": "", "hidden": r"%% \g<0> %%", "in a callout": r"> [!gm]\n> \g<0>"}


def everywhere(game, tmp_path):
    files = {}
    for detail in ("full", "chapter", "report"):
        files |= exported(game, tmp_path / detail, detail=detail, previously=True)[0]
    return files


def remove(game, words, how, session=None):
    page = game.folder.page(session or game.history.session.number)
    text, found = re.subn(rf"(?m)^.*{words}.*", REMOVALS[how], page.read_text("utf-8"), count=1)
    assert found
    page.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("how", REMOVALS)
@pytest.mark.parametrize("part", ["He had been theirs", "A rider lays"])
def test_a_decision_is_not_told_in_other_words(game, tmp_path, part, how):
    game.home.tables.mkdir()
    (game.home.tables / "situations.toml").write_text(SITUATION, encoding="utf-8")
    game.type(*SAGA, "/situation packet", "1", "He had been theirs from the start.", "/session")
    assert holding(TOLD, everywhere(game, tmp_path))
    remove(game, part, how, session=1)
    game.type("/epilogue", "")
    files = everywhere(game, tmp_path)
    assert holding(TOLD, files) == holding(part.lower(), files) == []
    assert ("Burn it" in game.json["decisions"][0]["options"]) == (part != "A rider lays")


@pytest.mark.parametrize("how", REMOVALS)
@pytest.mark.parametrize("edited", ["before", "after"])
def test_the_epilogue_quotes_nothing_that_was_taken_out(game, tmp_path, edited, how):
    game.type(*SAGA, "/meanwhile", "/fact Korr; a turncoat lover")
    game.type("Korr kissed Esmerald. It rained.", "/star", "The mill burned.", "/star", "/session")
    if edited == "after":
        game.type("/epilogue", "")
        assert "Esmerald" in game.journal and "turncoat" in game.journal
    remove(game, "Esmerald", how, session=1)
    remove(game, "Fact about.*turncoat", how, session=1)
    if edited == "before":
        game.type("/epilogue", "")
        assert "Esmerald" not in game.journal and "turncoat" not in game.journal
    files = everywhere(game, tmp_path)
    assert holding("esmerald", files) == holding("turncoat", files) == []
    last = game.export("markdown").document
    assert "it is written: “The mill burned.”" in last and "It rained" not in last
    assert "it is written: “The mill burned.”" in game.json["saga"]["epilogue"]


@pytest.mark.parametrize("by", ["/fix", "hand"])
def test_the_epilogue_quotes_story_as_it_now_reads(game, tmp_path, by):
    game.type(*SAGA, "/meanwhile", "Korr met Esmerald in teh garden.", "/star")
    for old, new in (("Esmerald", "%% Esmerald %% a friend"), ("teh", "the")):
        game.type(f"/fix {old}; {new}") if by == "/fix" else game.edit(old, new)
    game.type("/epilogue", "")
    assert "“Korr met a friend in the garden.”" in game.json["saga"]["epilogue"]
    assert holding("esmerald", everywhere(game, tmp_path)) == []


def test_an_argument_follows_the_edit_of_its_fact(game, tmp_path):
    game.type(*WAR, "/strength Varn; a bribed gaoler", "/strength Varn; hevy horse", "/session")
    game.type("/turn", "/next", "Seize Greyford; 3", "a bribed gaoler; hevy horse", "", "")
    page = game.folder.page(1)
    page.write_text(page.read_text("utf-8").replace("hevy", "heavy"), encoding="utf-8")
    remove(game, "gaoler", "hidden", session=1)
    result = game.export("markdown")
    assert "For: …; heavy horse" in result.document and "quotes what you" in result.warnings[0]
    assert game.json["actions"][0]["for"] == ["", "heavy horse"]
    assert holding("gaoler", everywhere(game, tmp_path)) == []


def test_a_name_that_a_fix_took_off_the_page(game, tmp_path):
    game.type(*WAR, "/character Korr; a soldier", "/rename Korr; Poisoner", "/fix Poisoner; Cook")
    assert holding("poisoner", everywhere(game, tmp_path)) == []
    assert game.json["characters"][0]["name"] == "Cook"


@pytest.mark.parametrize(
    "lines",
    [
        ["/secret Varn; the heir is false %% unmask in act three %%"],
        ["/secret Varn; the heir is false, unmask", "/fix unmask; %% unmask %%"],
    ],
)
def test_a_note_inside_a_secret_stays_private(game, tmp_path, lines):
    game.type(*WAR, *lines)
    assert holding("unmask", everywhere(game, tmp_path)) == []
    game.type("/reveal Varn; heir is false")
    files = everywhere(game, tmp_path)
    assert holding("heir is false", files) and holding("unmask", files) == []
    assert "unmask" in game.journal


def test_the_json_keeps_its_keys_and_terms_and_private_gives_the_database(game, tmp_path):
    game.type(*WAR, "/relation Varn; Reedfolk; hostile", "/strength Varn; stolen cannon")
    game.type("/turn", "/next", "Seize Greyford; 3", "", "", "They cross. Korr drowns.")
    before = game.json
    game.edit("stolen", "%% stolen %%")
    game.edit(" Korr drowns.", "")
    game.edit("hostile", "%% hostile %% at odds")
    expected = json.dumps(before).replace("stolen ", "").replace(" Korr drowns.", "")
    assert game.json == json.loads(expected)
    assert json.loads(regnal(tmp_path, "export", "test", "--to=json", "--private").stdout) == before
    assert "only for JSON" in regnal(tmp_path, "export", "test", "--private").stderr


@pytest.mark.parametrize("where", ["typed", "edited"])
@pytest.mark.parametrize(
    "marked",
    [
        "> [!secret] Esmerald is the traitor",
        "> [!note] GM only\n> Esmerald poisoned the well",
        "**GM note:** Esmerald did it",
        "Spoiler: Esmerald did it",
        "## Secrets\n\nFirst.\n\n### Deeper\n\nEsmerald did it",
        "Esmerald did it #secret",
        "It was ||Esmerald||.",
    ],
)
def test_an_imports_marks_count_in_a_page(game, tmp_path, marked, where):
    game.type(*SAGA, "/meanwhile", "Before.")
    if where == "typed":
        game.type(marked, "/star")
    else:
        game.save(f"{game.source}\n{marked}\n")
    game.type("Afterwards.", "/epilogue", "")
    assert holding("esmerald", everywhere(game, tmp_path)) == []
    result = game.export("markdown")
    assert "Before.\n\n" in result.document and "Afterwards." in result.document
    line = game.source.partition(marked)[0].count("\n") + 1
    assert re.match(rf"session-001.md: held back as private, lines? {line}\b", result.warnings[0])


def test_a_private_heading_on_a_page_without_ids_ends_at_the_next_played_passage(game):
    game.type("Before.", "Afterwards.")
    game.save(game.journal.replace("Afterwards.", "## GM notes\n\nKorr did it.\n\nAfterwards."))
    assert game.export("markdown").document.endswith("Before.\n\nAfterwards.\n")


def test_regnals_own_lines_hold_no_mark(game):
    game.type("/faction Top Secret; 1; Spoilers", "/scene Secrets", "It is dark.", "/turn Hidden")
    result = game.export("markdown")
    assert result.warnings == [] and "### Secrets\n\nIt is dark." in result.document
    game.save(f"{game.source}\n### Secrets\n\nEsmerald did it.\n")
    assert game.export("markdown").document == result.document


@pytest.mark.parametrize("field", ["draft: true", "publish: false", "tags: [war, private]"])
def test_a_draft_is_left_out_and_named(game, tmp_path, field):
    game.type("/character Esmerald; a spy", "Not ready.", "/title Esmerald comes")
    game.type("/session", "Ready.")
    assert holding("esmerald", exported(game, tmp_path / "out")[0])
    page = game.folder.page(1)
    page.write_text(page.read_text("utf-8").replace("---\n", f"---\n{field}\n", 1), "utf-8")
    files, warnings = exported(game, tmp_path / "out", previously=True)
    assert holding("esmerald", files) == [] and holding("ready.", files)
    assert "session-001.md is held back" in warnings
    with pytest.raises(Refusal, match=r"held back.*nothing to export"):
        game.export("markdown", sessions="1")


def test_a_campaign_that_is_all_a_draft_leaves_an_empty_blog_and_site(game, tmp_path):
    game.type("Esmerald comes.")
    for _ in range(2):
        for format in ("hugo", "site"):
            game.export(format, tmp_path / "out", base_url="https://a.b/")
        game.edit("date:", "draft: true\ndate:")
    files = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert holding("esmerald", {path: path.read_text("utf-8") for path in files}) == []


@pytest.mark.parametrize(
    "added",
    [
        "He left. %% todo\n\nMiddle.\n\n%%\nEsmerald did it\n%%\n\nEnd.",
        "He left. %% todo\n\nMiddle.\n\n%%\nEsmerald did it\n%%\n\nEnd. %% todo",
        "%%\n\nMiddle.\n\n%% Ode and\nEsmerald did it %%\n\nEnd.",
        "He left. %% todo, %% Esmerald %% again.",
    ],
)
def test_a_stray_mark_turns_no_note_inside_out(game, added):
    game.type("The start.")
    game.save(f"{game.source}\n{added}\n")
    result = game.export("markdown")
    assert "The start." in result.document and "Esmerald" not in result.document
    assert "%% that is never closed" in result.warnings[0]


def test_an_id_does_not_close_the_players_comment(game):
    game.type("One.", "Esmerald.", "Three.")
    game.edit("One.", "<!-- One.")
    game.edit("Esmerald.", "Esmerald. -->")
    assert game.export("markdown").document == "# Test, Session 1\n\nThree.\n"


@pytest.mark.parametrize("ids", ["cut along", "left", "the wrong one cut", "stripped"])
def test_a_cut_failure_is_not_taken_for_the_reworded_success_after_it(game, ids):
    game.type("/set own-dice on", *WAR, "/turn", "/next", "Storm the old mill; 1")
    game.type("Storm the gate; 2", "", "", "2", "", "", "", "5", "")
    failure = r"(<!--.*\n)(> ◆ \*\*House Varn: Storm the old.*\n(?:>.*\n)+\n)(<!--.*\n)"
    kept = {"left": r"\1\3", "the wrong one cut": r"\1"}.get(ids, r"\3")
    text, found = re.subn(failure, kept, game.source)
    game.save(text.replace("Storm the gate", "Storm the old mill gate"))
    game.save(game.journal if ids == "stripped" else game.source)
    report = game.export("markdown", detail="report").document
    assert found and "storm the old mill gate, and succeeded" in report and "failed" not in report


def test_an_old_passage_is_compared_with_what_was_saved(game, monkeypatch):
    game.type("/realm 3", "/meanwhile 3")
    before = game.export("markdown", detail="report").document
    assert " passes from " in game.journal
    game.edit("## Turn 1", "## The first turn")
    written = PlaceTaken.passage

    def reworded(event, state):
        return [replace(it, line=("Today: ", *it.line)) for it in written(event, state)]

    monkeypatch.setattr(PlaceTaken, "passage", reworded)
    report = game.export("markdown", detail="report").document
    assert report == before.replace("## Turn 1", "## The first turn")


def test_undone_story_that_is_saved_back_reworded(game, tmp_path):
    game.type("Rain.", "Korr is the traitor, and sold the ford.")
    older = game.source
    game.type("/undo")
    game.save(older.replace("sold", "gave up"))
    assert holding("traitor", everywhere(game, tmp_path)) == []


def test_undone_story_that_is_saved_back_split_and_without_ids(game):
    game.type("Rain.", "Inside lay Esmerald, sealed in wax.")
    older = game.journal
    game.type("/undo")
    game.save(older.replace("sealed ", "sealed\n\n"))
    game.type("Snow.")
    assert game.export("markdown").document.endswith("Rain.\n\nSnow.\n")


def test_a_second_try_is_published_however_it_is_edited(game):
    game.type("The riders cross. It rains.", "/undo", "The riders cross. It snows.")
    game.edit("cross. It snows.", "cross.\n\nIt snows hard.")
    result = game.export("markdown")
    assert result.document.endswith("cross.\n\nIt snows hard.\n") and result.warnings == []


@pytest.mark.parametrize("then", [(), ("/session", "Another day.")])
def test_the_page_of_an_undone_session_that_is_saved_back(game, tmp_path, then):
    game.type("Rain.", "/session", "Esmerald did it.")
    page, older = game.page, game.source
    game.type("/undo", "/undo", *then)
    page.write_text(older, encoding="utf-8")
    game.reopen()
    game.type("Play goes on.")
    assert holding("esmerald", everywhere(game, tmp_path)) == []
    assert "Esmerald did it." in page.read_text("utf-8")


def test_an_undone_passage_that_was_moved_to_another_page(game, tmp_path):
    game.type("Rain.", "/session", "Snow.", "Esmerald did it.")
    rest, _, moved = game.source.rpartition("\n\n")
    game.save(f"{rest}\n")
    first = game.folder.page(1)
    first.write_text(f"{first.read_text('utf-8')}\n{moved}", encoding="utf-8")
    assert holding("esmerald", everywhere(game, tmp_path))
    game.type("/undo")
    assert holding("esmerald", everywhere(game, tmp_path)) == []


@pytest.mark.parametrize(
    ("undone", "own"),
    [
        ("Yes.", "Was he happy? Yes. He was."),
        ("Isolde rode to the ford at dawn.", "Isolde had been at the ford before, as a child."),
    ],
)
def test_the_players_own_words_are_not_taken_for_undone_ones(game, undone, own):
    game.type("Rain.", undone)
    game.edit(undone, undone.replace("rode", "galloped"))
    game.edit("Rain.", f"Rain.\n\n{own}")
    game.type("/undo")
    result = game.export("markdown")
    assert result.document.endswith(f"Rain.\n\n{own}\n") and result.warnings == []


@pytest.mark.parametrize("mark", ["> [!secret]", "**GM note:**"])
def test_a_mark_above_the_id_line_covers_the_passage(game, mark):
    game.type("Rain.", "Esmerald did it.", "Snow.")
    game.save(re.sub("(<!--.*\nEsmerald)", rf"{mark}\n\1", game.source))
    assert game.export("markdown").document.endswith("Rain.\n\nSnow.\n")


def test_a_callout_added_to_mechanics(game):
    game.type("/roll d1")
    game.save(f"{game.source}> [!gm] Esmerald did it\n")
    assert game.export("markdown").document.endswith("> ◆ d1: **1**\n")


def test_a_hidden_merge_keeps_two_people_apart(game, tmp_path):
    game.type(*WAR, "/character The Rider; a killer", "/character Aldric; a gentle youth")
    game.type("/join Rider; Varn", "/merge Rider; Aldric", "The Rider struck.")
    remove(game, "one and the same", "hidden")
    people = {each["name"]: each["note"] for each in game.json["characters"]}
    assert people == {"The Rider": "a killer", "Aldric": "a gentle youth"}
    assert "Rider" not in site_of(game)["characters/aldric"].text
    assert "[N:The Rider|a killer]" in game.export("lonelog").document


@pytest.mark.parametrize(
    "line",
    [
        "/fate Korr; dead",
        "/take Reedfolk; Tor",
        "/relation Varn; Abbey; allied",
        "/join Korr; Reedfolk",
        "/appoint Korr; heir",
        "/tie Korr; Ode; lover",
        "/rename Korr; Poisoner",
    ],
)
def test_the_json_has_no_effect_of_a_cut_line(game, line):
    game.type(*WAR, "/character Korr; a spy", "/character Ode; a nun", "/join Korr; Varn")
    game.type("/place Tor; Varn")
    page, before = game.source, game.json
    game.type(line)
    assert game.json != before
    game.save(page)
    assert game.json == before


@pytest.mark.parametrize("now", ["", "a grocer"])
@pytest.mark.parametrize(
    ("command", "kind", "key", "opening"),
    [
        ("/character {}; a traitor", "characters", "note", "Character: **Ode**, "),
        ("/fact {}; a traitor", "characters", "facts", "Fact about **Ode**: "),
        ("/faction {}; 2; a traitor", "factions", "goal", "(2 tokens a turn). Goal: "),
    ],
)
def test_the_json_follows_an_edit_of_words_that_two_share(game, command, kind, key, opening, now):
    making = "/faction {}; 2; peace" if kind == "factions" else "/character {}; a nun"
    game.type(making.format("Korr"), making.format("Ode"), command.format("Ode"))
    line = game.journal.splitlines()[-1]
    assert opening in line
    game.edit(line, line.replace("a traitor", now) if now else f"%% {line} %%")
    game.type(command.format("Korr"))
    assert ["".join(each[key]) for each in game.json[kind]] == ["a traitor", now]


def test_a_hidden_thread_stays_hidden_when_it_is_closed(game, tmp_path):
    game.type(*WAR, "/thread Did Esmerald poison the well?", "/close Esmerald")
    remove(game, "Open thread", "hidden")
    assert holding("esmerald", everywhere(game, tmp_path)) == []


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_a_saga_with_most_of_its_mechanics_cut_still_exports(tmp_path, seed):
    game, rng = Game(tmp_path, seed=seed), Random(seed)
    game.type("/saga 4", "/meanwhile 4")
    kept = (
        it
        for it in game.source.split("\n\n")
        if "◆" not in it or rng.random() < (1, 0, 2)[seed] / 3
    )
    game.save("\n\n".join(kept))
    files = everywhere(game, tmp_path)
    assert holding("prevailed", files) and holding("<!-- r:", files) == []


def test_other_quotation_marks_change_no_chapter(game):
    game.type("/saga 4", "/meanwhile")
    before = game.export("markdown", detail="chapter").document
    game.save(re.sub("[“”]", '"', game.source))
    assert len(game.export("markdown", detail="chapter").document) == len(before)

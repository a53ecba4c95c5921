"""Changing a paragraph where it stands."""

import pytest

from regnal.tables.vocabulary import Vocabulary
from regnal.text.passage import ID
from regnal.text.refusal import Refusal
from regnal.web.corrections import corrections
from regnal.web.passages import made_private, passages, save
from tests.helpers import WAR
from tests.web.driving import PHONE

FIELD, FIRST, LAST = "#editor textarea", "[data-at='1.0'] p", "#passages > :last-child p"


def edit(tab, paragraph, text):
    tab.tap(paragraph)
    tab.fill(text, FIELD)


def wait_for_the_others_draft(tab):
    """It moves the page, so a tap would miss."""
    tab.until(lambda: tab.unplayed)
    tab.settle()


def saved(game, old, *versions, nth=0):
    key = [each.key for each in passages(game.source) if each.text == old][nth]

    def again():
        save(game.page, key, list(versions), Vocabulary(game.dialogue.game.content))

    again()
    return again


def test_a_paragraph_is_changed_while_play_goes_on_and_shows_no_id(sit, game):
    tab = sit("A *rider* comes.", "He is wet.", device=PHONE)
    ids = ID.findall(game.source)
    tab.tap(FIRST)
    assert tab.text(FIELD) == "A *rider* comes."
    tab.fill("A herald comes.", FIELD)
    tab.type("He sits down.", "/roll d6")
    tab.tap("Save")
    assert "A herald comes.\n\nHe is wet.\n\nHe sits down." in game.journal
    assert ID.findall(game.source)[:2] == ids and not tab.texts("#editor")


def test_a_search_result_is_edited(sit, game):
    tab = sit("A rider comes.", "/session", "He leaves.", device=PHONE)
    tab.type("/search rider")
    tab.tap(".hit")
    edit(tab, ".found p", "A herald comes.")
    tab.tap("Save")
    assert tab.texts("#sheet .page p") == ["A herald comes."]
    assert "A herald comes." in game.folder.page(1).read_text("utf-8")


def test_the_title_and_tags_are_edited_from_the_heading(tab, game):
    tab.tap(".session h2")
    tab.fill(tab.text(FIELD).replace("Session 1", "The Thaw"), FIELD)
    tab.tap("Save")
    assert tab.text(".session h2") == "The Thaw" and 'title: "The Thaw"' in game.source


def test_a_paragraph_is_made_private_with_one_tap_and_its_own_note_stays_so(sit, game):
    tab = sit("A rider comes. %% He lies. %%", "Rain.", device=PHONE)
    tab.tap(FIRST, "Make private")
    assert "rider" not in game.export("markdown").document
    tab.tap("Private note", FIRST, "Make public", "Save")
    post = game.export("markdown").document
    assert "A rider comes." in post and "lies" not in post and "He lies." in game.journal


def test_saving_in_one_tab_leaves_the_other_tabs_writing(sit, game):
    first = sit("A rider comes.", "Rain.")
    second = first.another()
    edit(first, FIRST, "A herald comes.")
    wait_for_the_others_draft(second)
    edit(second, LAST, "Snow.")
    wait_for_the_others_draft(first)
    first.tap("Save")
    second.reload()
    second.until(lambda: second.unplayed == ["Snow."])
    second.tap("Not saved", "Go on editing", "Save")
    assert "A herald comes.\n\nSnow." in game.journal and second.unplayed == []


def test_an_edit_that_another_tab_finishes_is_not_saved_twice(sit, game):
    first = sit("A rider comes.")
    edit(first, FIRST, "A rider comes.\n\nRain.")
    second = first.another()
    second.tap("Not saved", "Go on editing")
    second.fill("A rider comes.\n\nRain. Snow.", FIELD)
    first.until(lambda: first.text(FIELD).endswith("Snow."))
    second.tap("Save")
    first.until(lambda: not first.texts(FIELD))
    assert game.journal.count("Rain.") == 1 and first.unplayed == []


def test_an_edit_whose_reply_was_lost_does_not_undo_a_later_hiding(sit, game):
    tab = sit("A rider comes.")
    edit(tab, FIRST, "A herald comes.")
    tab.lose("a reply")
    tab.tap("Save")
    game.edit("A herald comes.", "%% A herald comes. %%")
    tab.reload()
    assert "%% A herald comes. %%" in game.journal


def test_of_two_edits_to_one_paragraph_the_second_is_kept_and_overwrites_nothing(sit, game):
    tab = sit("A rider comes.")
    edit(tab, FIRST, "A herald comes.")
    tab.lose("everything")
    game.edit("rider", "bishop")
    tab.run("() => { window.fetch = realFetch; editor.querySelector('button').click() }")
    tab.settle()
    tab.reload()
    assert tab.unplayed == ["A herald comes."] and "A bishop comes." in game.journal


@pytest.mark.parametrize("then", ["reload", "write on"])
def test_an_edit_whose_reply_is_lost_is_saved_once(sit, game, then):
    tab = sit("Rain.")
    edit(tab, FIRST, "Rain.\n\nThen snow.")
    tab.lose("a reply")
    tab.tap("Save")
    tab.lose("")
    if then == "reload":
        tab.reload()
    else:
        tab.fill("Rain.\n\nThen snow. Then ice.", FIELD)
        tab.tap("Save")
    assert game.journal.count("Rain.") == game.journal.count("Then snow.") == 1
    assert ("ice" in game.journal) == (then == "write on") and tab.unplayed == []


def test_changes_are_discarded_and_a_paragraph_deleted_only_at_a_second_asking(sit, game):
    tab = sit("A rider comes.", "Rain.")
    edit(tab, FIRST, "Mine.")
    tab.tap("Cancel")
    assert tab.text(FIELD) == "Mine."
    tab.tap("Discard my changes")
    edit(tab, FIRST, "")
    tab.tap("Save")
    assert "rider" in game.journal
    tab.tap("Delete it")
    assert "rider" not in game.journal and "Rain." in game.journal and tab.unplayed == []


def test_the_record_is_corrected_only_if_the_player_says_so(sit, game):
    tab = sit(*WAR, "/fact Varn; heavy cavalry; unpaid", "They fear heavy cavalry; unpaid men run.")
    tab.tap("#passages > :nth-last-child(2) .mark")
    tab.fill(tab.text(FIELD).replace("heavy", "light"), FIELD)
    tab.tap("Save")
    assert "heavy cavalry" in tab.text("#status")
    tab.tap("Record: light cavalry")
    assert "light cavalry; unpaid" in tab.text("#status") and not tab.texts(".corrections")
    assert "They fear heavy cavalry" in game.journal


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("Sable rides.", "Sabel rides.", ["/rename Sable Orne; Sabel Orne"]),
        ("Then Sable Orne rides.", "Then Sable Thorn rides.", ["/rename Sable Orne; Sable Thorn"]),
        ("It is the Mill.", "It is the Weir.", ["/rename The Mill; The Weir"]),
        ("Then Sable rides.", "Then she rides.", []),
        ("Sable rides.", "Reedfolk rides.", []),
        ("Sable rides.", "Old Sable rides north.", []),
        ("> ◆ **Reedfolk**: boats", "> ◆ **Reedfolk**: flat boats", ["/correct boats; flat boats"]),
        ("> ◆ **Reedfolk**: boats", "", ["/forget Reedfolk; boats"]),
        ("The boats burn.", "", []),
    ],
)
def test_what_an_edit_offers_to_correct(game, before, after, lines):
    game.type(*WAR, "/character Sable Orne; a captain", "/place The Mill", "/fact Reed; boats")
    assert [each.line for each in corrections(game.history.state, before, after)] == lines
    for line in lines:
        game.type(line)


@pytest.mark.parametrize("mark", ["%%", "<!--", "\n```", "\n\n<details><summary>GM</summary>"])
def test_a_mark_that_would_hide_later_play_is_not_saved(game, mark):
    game.type("Rain.", "Snow.")
    with pytest.raises(Refusal, match="never closed"):
        saved(game, "Rain.", f"Rain. {mark} He lies.")
    assert "lies" not in game.source


def test_a_mark_left_open_by_another_editor_is_shown_and_can_be_closed(sit, game):
    game.type("Rain.", "Snow.")
    game.edit("Rain.", "Rain. %% He lies.")
    assert "The %% in line 8 of session-001.md is never closed" in game.reopen()
    tab = sit()
    assert "Snow." in tab.text(".hidden-by-mark")
    edit(tab, FIRST, "Rain. %% He lies. %%")
    tab.tap("Save")
    assert not tab.texts(".hidden-by-mark")


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize("new", ["No.", "Yes.\n\nNo.", "No.\n\nYes.", "", made_private("Yes.")])
def test_the_right_one_of_two_like_paragraphs_is_changed_once(game, with_ids, new):
    game.type("Yes.", "Well?", "Yes.", "Good.")
    game.save(game.source if with_ids else game.journal)
    again = saved(game, "Yes.", new, nth=1)
    again()
    told = [each.text for each in passages(game.source)[1:]]
    assert told == ["Yes.", "Well?", *filter(None, new.split("\n\n")), "Good."]

from regnal.web.journal import RenderedJournal


def shown(game, length=50):
    return [each.html for each in RenderedJournal(game.history).ending(length)]


def test_the_ending_runs_back_through_sessions_and_reads_no_further(game):
    game.type("One.", "/session Thaw", "Two.", "/session", "Three.")
    game.folder.page(1).write_bytes(b"\xff")
    thaw, two, _, three = shown(game, 4)
    assert ("<h2>Thaw</h2>" in thaw, two, three) == (True, "<p>Two.</p>\n", "<p>Three.</p>\n")
    assert "save it as UTF-8" in shown(game)[1]


def test_lists_fences_and_notes_are_not_cut_at_their_blank_lines(game):
    game.page.write_text("1. a\n\n2. b\n\n```\nc\n\nd\n```\n\nSeen. %% e\n\nf %%\n\nLast.\n")
    _, listing, code, noted, last = shown(game)
    assert listing.count("<li>") == 2 and "c\n\nd" in code and last == "<p>Last.</p>\n"
    assert noted.startswith('<p>Seen.</p>\n<details class="private">') and "e\n\nf" in noted


def roll_an_action(game):
    game.type("/faction A; 1; x", "/faction B; 1; y", "/conflict War; A; B", "/set own-dice on")
    game.type("/turn", "/next", "Strike", "surprise; - mud", "", "5")


def test_an_action_is_drawn_with_its_sides_and_its_die_in_any_session(game):
    roll_an_action(game)
    game.edit("A: Strike", "A: Strike hard")
    game.type("/session")
    action = next(each for each in shown(game) if "Strike hard" in each)
    assert all(each in action for each in ("action success", "die-5", "<li>mud</li>"))


def test_an_open_journal_follows_new_lines_and_undos(game):
    journal = RenderedJournal(game.history)
    journal.ending(9)
    roll_an_action(game)
    assert "die-5" in journal.ending(1)[0].html
    game.type("/undo", "1")
    assert "action failure" in journal.ending(1)[0].html


def test_words_that_only_look_like_a_roll_are_not_drawn_as_one(game):
    game.page.write_text("> ◆ A wager\n>\n> - Rolled 5: **success**\n", encoding="utf-8")
    assert "die-5" not in shown(game)[-1]

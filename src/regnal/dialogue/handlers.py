"""What the commands that are not part of any game do."""

from itertools import islice

from regnal.dialogue import listings
from regnal.dialogue.game import Game
from regnal.dialogue.recap import full_status, recap, title
from regnal.dialogue.reply import Reply
from regnal.engine.play import Play
from regnal.engine.roster import read_name
from regnal.export.formats import order_from_words
from regnal.systems import RULEBOOK
from regnal.systems.story.events import ReminderLeft
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, heading, quiet, row, warning
from regnal.text.words import comparable, counted, one_line, quoted, shorten

MOST_HITS = 20


def status(game: Game, _: str) -> Reply:
    return Reply([heading(title(game.history))], status=full_status(game.history))


def show_recap(game: Game, _: str) -> Reply:
    return Reply(recap=recap(game.history, game.question, game.now()))


def show_dossier(game: Game, name: str) -> Reply:
    from regnal.dialogue.dossier import dossier

    return Reply(dossier(game.history, name))


def search(game: Game, words: str) -> Reply:
    found = listings.search_results(game.history, words)
    rows = list(islice(found, MOST_HITS))
    if next(found, None):
        command = f"regnal search {game.history.folder.path.name} {one_line(words)}"
        rows.append(row(quiet(f"Those are the newest {MOST_HITS}; `{command}` lists all.")))
    return Reply(rows)


def tables(game: Game, word: str) -> Reply:
    shelf = game.shelf
    found = [
        table
        for table in shelf.tables()
        if comparable(word) in comparable(f"{table.name} {table.file}")
    ]
    rows = listings.table_summaries(found) or [row(f"No table matches {quoted(word)}.")]
    return Reply([*rows, *map(warning, shelf.problems())])


def suggest(game: Game, _: str) -> Reply:
    if game.hints.suggest is None:
        raise Refusal(
            "/suggest helps when a faction is asked what it attempts, or is being founded."
        )
    suggestions = game.hints.suggest(game.idea_luck)
    if not suggestions:
        raise Refusal("No move seems worth a token now; type an aim of your own, or pass.")
    rows: list[Row] = []
    for each in suggestions:
        rows.append(row(quiet("Or: " if rows else "Suggested: "), each.line))
        rows += [row(quiet(each.remark))] if each.remark else []
    return Reply(rows, prefill=suggestions[0].line)


def rules(_game: Game, word: str) -> Reply:
    rows = []
    for system in RULEBOOK.systems:
        if found := [
            rule
            for rule in system.rules
            if comparable(word) in comparable(f"{system.title} {rule}")
        ]:
            rows += [BLANK, heading(system.title), *(row(f"• {rule}", hang=2) for rule in found)]
    return Reply(rows or [row(f"No rule mentions {quoted(word)}; /rules shows them all.")])


def undo(game: Game, _: str) -> Reply:
    line = game.undo()
    options = {each.line: each.label for each in game.question.choices if each.group == "option"}
    words = shorten(options.get(line, line))
    return Reply(
        [row(quiet(f"Took back: {words}" if line else "Took back an Enter."))],
        prefill=line,
        rewound=True,
    )


def fix(game: Game, words: str) -> Reply:
    from regnal.dialogue import fixing

    return fixing.fix(game, words)


def restore(game: Game, _: str) -> Reply:
    restored = counted(game.campaign.restore(game.now()), "passage")
    return Reply([row(f"Put back {restored}, at the end of the page.")])


def edit(game: Game, _: str) -> Reply:
    return Reply(edit=game.history.folder.page(game.history.session.number))


def next_session(game: Game, name: str) -> Reply:
    return Reply(game.begin_session(name and read_name(name), f"/session {name}".strip()))


def export(game: Game, words: str) -> Reply:
    from regnal.export.exporting import export_to_folder

    result = export_to_folder(game.history, order_from_words(words), game.progress)
    return Reply([*map(warning, result.warnings), row(f"Wrote {result.place}")])


def leave(game: Game, note: str) -> Reply:
    def leave_note(play: Play) -> None:
        play.record(ReminderLeft(note))
        play.resume()

    if note:
        game.play(f"/quit {note}", leave_note, aside=True)
    return Reply(quit=True)

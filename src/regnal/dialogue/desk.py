"""What the commands that are not part of any game do."""

from itertools import islice

from regnal.dialogue import listings
from regnal.dialogue.recap import full_status, recap
from regnal.dialogue.reply import Reply
from regnal.dialogue.sitting import Sitting
from regnal.engine.play import Play
from regnal.engine.question import Question
from regnal.engine.roster import read_name
from regnal.export.formats import order_from_words
from regnal.systems import RULEBOOK
from regnal.systems.factions.model import facts_at_hand
from regnal.systems.factions.resolving import action_at_hand, numbered_facts
from regnal.systems.story.events import ReminderLeft
from regnal.systems.world.model import World
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, quiet, row, warning
from regnal.text.words import comparable, counted, one_line, quoted, shorten

MOST_HITS = 20


def status(sitting: Sitting, _: str) -> Reply:
    return Reply(full_status(sitting.history))


def show_recap(sitting: Sitting, _: str) -> Reply:
    return Reply(recap(sitting.history, sitting.question, sitting.now(), sitting.screen()))


def facts(sitting: Sitting, _: str) -> Reply:
    state, action = sitting.state, action_at_hand(sitting.state)
    if action and action.die is None:
        rows = numbered_facts(state, facts_at_hand(state, action.faction, action.conflict))
    else:
        rows = [
            row(quiet(f"{state.roster[fact.about]}: "), fact.text, indent=2, hang=2)
            for fact in state[World].facts.values()
        ]
    return Reply(rows or [row("There are no facts at hand; /fact NAME; TEXT records one.")])


def show_dossier(sitting: Sitting, name: str) -> Reply:
    from regnal.dialogue.dossier import dossier

    return Reply(dossier(sitting.history, name))


def search(sitting: Sitting, words: str) -> Reply:
    found = listings.search_results(sitting.history, words)
    rows = list(islice(found, MOST_HITS))
    if next(found, None):
        command = f"regnal search {sitting.history.folder.path.name} {one_line(words)}"
        rows.append(row(quiet(f"Those are the newest {MOST_HITS}; `{command}` lists all.")))
    return Reply(rows)


def tables(sitting: Sitting, word: str) -> Reply:
    shelf = sitting.shelf
    found = [
        table
        for table in shelf.tables()
        if comparable(word) in comparable(f"{table.name} {table.file}")
    ]
    rows = listings.table_summaries(found) or [row(f"No table matches {quoted(word)}.")]
    return Reply([*rows, *map(warning, shelf.problems())])


def suggest(sitting: Sitting, _: str) -> Reply:
    if sitting.question.suggest is None:
        raise Refusal(
            "/suggest helps when a faction is asked what it attempts, or is being founded."
        )
    suggestion = sitting.question.suggest(sitting.whim)
    remark = [row(quiet(suggestion.remark))] if suggestion.remark else []
    return Reply([row(quiet("Suggested: "), suggestion.line), *remark], prefill=suggestion.line)


def rules(_sitting: Sitting, word: str) -> Reply:
    rows = []
    for system in RULEBOOK.systems:
        if found := [
            rule
            for rule in system.rules
            if comparable(word) in comparable(f"{system.title} {rule}")
        ]:
            rows += [BLANK, heading(system.title), *(row(f"• {rule}", hang=2) for rule in found)]
    return Reply(rows or [row(f"No rule mentions {quoted(word)}; /rules shows them all.")])


def undo(sitting: Sitting, _: str) -> Reply:
    line = sitting.undo()
    return Reply(
        [row(quiet(f"Took back: {shorten(line)}" if line else "Took back an Enter."))],
        prefill=line,
        rewound=True,
    )


def restore(sitting: Sitting, _: str) -> Reply:
    restored = counted(sitting.campaign.restore(sitting.now()), "passage")
    return Reply([row(f"Put back {restored}, at the end of the page.")])


def edit(sitting: Sitting, _: str) -> Reply:
    return Reply(edit=sitting.history.folder.page(sitting.history.session.number))


def next_session(sitting: Sitting, title: str) -> Reply:
    return Reply(sitting.begin_session(title and read_name(title)))


def export(sitting: Sitting, words: str) -> Reply:
    from regnal.export.exporting import export_to_folder

    result = export_to_folder(sitting.history, order_from_words(words), sitting.progress)
    return Reply([*map(warning, result.warnings), row(f"Wrote {result.place}")])


def leave(sitting: Sitting, note: str) -> Reply:
    def leave_note(play: Play) -> Question:
        play.record(ReminderLeft(note))
        return play.resume()

    if note:
        sitting.play(f"/quit {note}", leave_note, aside=True)
    return Reply(quit=True)

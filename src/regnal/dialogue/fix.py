"""/fix: mending the last place where some words stand, on the page and behind it."""

import re

from regnal.campaign.history import History
from regnal.campaign.pages import as_played
from regnal.dialogue.game import Game, Reply
from regnal.engine.play import Play
from regnal.events import LineEdit, SessionBegan, SessionTitled, TextFixed, texts_in, with_text
from regnal.game.rules.aims import refuse_if_the_move_changes
from regnal.journal.markdown import escaped, passage
from regnal.journal.page import read_page
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import ID, MECHANICS_MARK, Story, mechanics
from regnal.text.private import MARK, NOTE, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, quiet, row
from regnal.text.words import one_line, quoted, shorten

_MECHANICS = re.compile(rf"> [{MECHANICS_MARK}-]|#|{MARK}")
_ESCAPE = re.compile(r"\\(?=\W|_)")
EntryKey = tuple[int, int]  # a session's number, and an entry's


def fix(game: Game, words: str) -> Reply:
    """Mend the last place where some words stand, in any session."""
    old, *new = split_outside_notes(one_line(words), ";", 2)
    if not old or not new or old == new[0]:
        raise Refusal("Give the wrong words and then the right ones, as in: /fix teh; the")
    if old.count(MARK) % 2:
        raise Refusal("That would open or close a private note; /edit the page instead.")
    history = game.history
    anywhere = re.compile(f"{re.escape(old)}|{re.escape(escaped(old))}")
    as_word = re.compile(rf"(?<!\w)(?:{anywhere.pattern})(?!\w)")
    for pattern in (as_word, anywhere):  # `teh` is not meant of `statehood`
        whole, mend, place = _last_place(history, pattern, new[0])
        is_in_our_word = pattern is anywhere and mend and _MECHANICS.match(mend.before)
        if whole or (mend and not is_in_our_word):
            break
    else:
        raise Refusal(f"{quoted(old)} is on no page, nor in a fact, goal or aim that holds.")
    event = _mending(history, whole, _replaced(pattern, whole, new[0]), place)
    if whole and not event.new:
        raise Refusal("That would leave nothing; /forget strikes a fact, and /undo a line.")

    # An argued secret's words are a note inside the argument.
    held = [text for text in _held(history) if f"{MARK} {text} {MARK}" in whole]
    secrets = [_mending(history, text, _replaced(pattern, text, new[0]), None) for text in held]

    def move(play: Play) -> None:
        refuse_if_the_move_changes(play, event.old, event.new)
        if not place:
            play.state.stack = with_text(play.state.stack, event.old, event.new)
        for each in (event, *secrets):
            play.record(each)
        play.resume()

    game.play(f"/fix {words}", move, aside=True, mend=mend)
    return Reply(_shown(history, event, mend, pattern))


def correct(game: Game, words: str) -> Reply:
    """Correct a whole fact, goal or note in the record, after you have edited it on a page."""
    held = _held(game.history)
    old, *new = split_outside_notes(one_line(words), ";", 2, held)
    if old not in held or not any(new):
        raise Refusal("Give the whole of a fact, goal or note that holds, and then its new words.")

    def move(play: Play) -> None:
        refuse_if_the_move_changes(play, old, new[0])
        play.record(_mending(game.history, old, new[0], None))
        play.resume()

    game.play(f"/correct {words}", move, aside=True)
    return Reply([row(quiet("Corrected: "), new[0])])


def _held(history: History) -> list[str]:
    return [getattr(holder, field) for _, holder, field in history.state.texts()]


def _last_place(
    history: History, old: re.Pattern[str], new: str
) -> tuple[str, LineEdit | None, EntryKey | None]:
    """Finds the words. Returns their whole text, the page's line, and the entry that has them."""

    def last(value: object) -> str:
        return next((text for text in reversed([*texts_in(value)]) if old.search(text)), "")

    if half_given := last(history.state.stack):
        return half_given, None, None
    held, now = [text for text in _held(history) if old.search(text)], history.session
    mend = _on_page(history, old, new)
    events: dict[EntryKey, list[object]] = {}
    sessions = {now.number: now}
    if mend and mend.session:
        sessions[mend.session] = SessionFile.open(history.folder, mend.session)
    for session, number, event in history.events(since=min(sessions)):
        is_title = isinstance(event, SessionBegan | SessionTitled)  # /title mends those
        if session in sessions:
            events.setdefault((session, number), []).append([] if is_title else event)
    played = {number: as_played(session.live) for number, session in sessions.items()}
    for place in reversed(events):
        text, written = last(events[place]), played[place[0]].get(place[1], "")
        own = mend if place[0] == min(sessions) else None
        if own and own.before in written.split("\n"):
            if not text and _MECHANICS.match(own.before):  # such as an aim, in its action's title
                line = _ESCAPE.sub("", own.before)
                text = max((each for each in held if each in line), key=len, default="")
            return text, own, place
        if text:  # not written yet, or the player has edited its line
            return text, own if old.search(written) else None, place
    return "" if mend or not held else held[-1], mend, None


def _on_page(history: History, old: re.Pattern[str], new: str) -> LineEdit | None:
    """Returns the change to the last line that has the words, on the latest page that does."""
    last = history.session.number
    for session in range(last, 0, -1):
        try:
            text = read_page(history.folder.page(session))
        except (OSError, Refusal):  # the next line says what is wrong with the latest
            continue
        front = FRONT_MATTER.match(text)
        top = front[0].strip().count("\n") + 1 if front else 0
        lines = list(enumerate(text.split("\n")))[top:] if old.search(text) else []
        for number, line in reversed(lines):
            if old.search(line) and not ID.fullmatch(line.strip()):
                as_story = passage([Story(new)]).split("\n")[0]
                as_mechanics = passage([mechanics(new)]).removeprefix(f"> {MECHANICS_MARK} ")
                words = as_mechanics if _MECHANICS.match(line) else as_story
                earlier = session if session < last else 0
                return LineEdit(number, line, _replaced(old, line, words), earlier)
    return None


def _replaced(old: re.Pattern[str], text: str, new: str) -> str:
    for found in reversed([*old.finditer(text)]):
        before, after = text[: found.start()], text[found.end() :]
        if any(note.start() < found.start() < note.end() for note in NOTE.finditer(text)):
            new = new.replace(MARK, "").strip()  # a note within a note would turn it inside out
        return before + new + after if new else (before.removesuffix(" ") + after).strip()
    return text


def _mending(history: History, old: str, new: str, place: EntryKey | None) -> TextFixed:
    """Returns the event for a fix. If play still uses the text, its first entry is fixed too."""
    entries = {place} if place else set()
    owners = [about for about, it, field in history.state.texts() if getattr(it, field) == old]
    if not old or not owners:
        return TextFixed(old, new, None, tuple(entries))
    latest = {
        type(event): (session, number)
        for session, number, event in history.events()
        if old in texts_in(event)
    }
    return TextFixed(old, new, owners[-1], tuple(sorted(entries | set(latest.values()))))


def _words_of(line: str) -> str:
    return _ESCAPE.sub("", line).lstrip("> -#")


def _shown(
    history: History, event: TextFixed, mend: LineEdit | None, old: re.Pattern[str]
) -> list[Row]:
    text = event.new or _words_of(mend.after if mend else "")
    where = f" in session {mend.session}" if mend and mend.session else ""
    rows = [row(quiet(f"Mended{where}: "), shorten(text, 300), hang=2)]
    mended = {history.session.number, mend.session if mend else 0}
    for session in sorted({session for session, _ in event.entries} - mended):
        page = history.folder.page(session)
        rows.append(row(quiet(f"That holds from now on. The old words still stand in {page}")))
    if not event.old and any(old.search(it.name) for it in history.state.roster.entries.values()):
        rows.append(row(quiet("Only this line has changed; /rename changes a name for good.")))
    elif mend and not event.old and _MECHANICS.match(mend.before):
        rows.append(row(quiet("Only the page has changed; what was rolled or recorded stands.")))
    earlier = _on_page(history, old, "")
    if earlier and (not mend or (earlier.session, earlier.number) != (mend.session, mend.number)):
        line = quoted(_words_of(earlier.before))
        rows.append(row(quiet(f"The same /fix again would mend: {line}"), hang=2))
    return rows

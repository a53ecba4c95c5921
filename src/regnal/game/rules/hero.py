"""Commands that choose the hero, and say where they are."""

from regnal import events
from regnal.engine.play import Play, current, warn_if_alike
from regnal.engine.question import Question
from regnal.state.model import State
from regnal.state.roster import CHARACTER, PLACE, read_name
from regnal.text.matching import pick, with_words
from regnal.text.refusal import Refusal
from regnal.text.words import mid_sentence, one_line

NO_HERO = "There is no hero yet; /hero NAME makes one."


def _ask_known_or_new(play: Play, part: str, text: str, kind: str) -> tuple[int | None, str]:
    """Asks for a name. A known thing is meant by its whole name, or by whole words of it."""
    roster = play.state.roster
    name = play.ask(part, Question(text, choices=current(play, kind)), read_name)
    among = with_words(name, roster.named(roster.current(kind)))
    known = roster.whole(name, kind) or (pick(name, among, kind) if among else None)
    if not known:
        warn_if_alike(play, name, kind, roster.current(kind))
    return known, name


def choose_hero(play: Play) -> None:
    """Make a new or known character your hero."""
    state, note = play.state, one_line(play.given("note"))
    known, name = _ask_known_or_new(play, "name", "Who is your hero?", CHARACTER)
    id, is_off = known or state.roster.next_id, note.lower() == "off"
    if is_off and id not in state.sheets.heroes:
        raise Refusal(f"{name} is not a hero.")
    if not known and not note:
        play.record(events.CharacterCast(id, name))
    elif note and not is_off:
        play.record(events.CharacterNoted(id, state.roster[id] if known else name, note))
    play.record(events.HeroChosen(id, on=not is_off))
    if not is_off and not state.sheets.of(id) and "setup" not in play.interrupted:
        play.advise("Next, a sheet, as in: /sheet Wits 3, Health 5/5. Then /system.")


def go(play: Play) -> None:
    """Say where the hero is."""
    state, hero = play.state, play.state.sheets.hero
    if not hero:
        raise Refusal(NO_HERO)
    known, name = _ask_known_or_new(play, "place", f"Where is {state.roster[hero]}?", PLACE)
    place = known or state.roster.next_id
    if not known:
        play.record(events.PlaceNamed(place, name))
    play.record(events.Went(hero, place))


def whereabouts(state: State, who: int) -> str:
    place = state.sheets.at.get(who)
    return f"at {mid_sentence(state.roster[place])}" if place else ""

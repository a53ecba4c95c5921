from collections.abc import Sequence

from regnal.engine.asking import ask_known, ask_words, needed
from regnal.engine.event import Event
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.systems.factions.events import FactionRetired
from regnal.systems.people.events import Appointed, FateSet, Tied
from regnal.systems.story.saga import in_saga
from regnal.systems.world.model import CHARACTER, FACTION, FATES, HEIR, LEADER, World
from regnal.text.matching import name_key, pick
from regnal.text.refusal import Refusal
from regnal.text.words import one_line

_NO_OFFICE = ("none", "nobody", "nothing")
_LONGEST_OFFICE = 60


def appoint(play: Play) -> None:
    person = ask_known(play, "character", "Who is appointed?", CHARACTER)
    name, who = play.state.roster[person], play.state[World].character(person)

    def read(typed: str) -> str | None:
        office = needed(one_line(typed))
        if len(office) > _LONGEST_OFFICE:
            raise Refusal(f"An office may have up to {_LONGEST_OFFICE} characters; shorten it.")
        if name_key(office) in _NO_OFFICE:
            return None
        if name_key(office) not in (LEADER, HEIR):
            return office
        if not who.faction:
            raise Refusal(f"{name} belongs to no faction; /join {name}; FACTION comes first.")
        if not who.may_hold_office:
            raise Refusal(f"{name} is {who.fate}; name someone else, or /fate {name}; free.")
        return name_key(office)

    how = "leader and heir mean something to the rules; any other word is a title."
    choices = [Choice(LEADER), Choice(HEIR), Choice(_NO_OFFICE[0])]
    office = play.ask(
        "office", Question(f"What office does {name} hold?", how, choices=choices), read
    )
    if office == who.office:
        play.tell(f"That changes nothing; /dossier {name} shows how it stands.")
    else:
        play.record(Appointed(person, office))


def tie(play: Play) -> None:
    roster = play.state.roster
    a = ask_known(play, "a", "Who has a tie?", CHARACTER)
    b = ask_known(play, "b", "To whom?", CHARACTER)
    if a == b:
        raise Refusal("A tie takes two; name someone else.")
    text = ask_words(
        play, "text", f"What is {roster[a]} to {roster[b]}?", "Sister, debtor, old flame."
    )
    play.record(Tied(a, b, text))


def set_fate(play: Play) -> None:
    state = play.state
    person = ask_known(play, "character", "Whose fate?", CHARACTER)
    name, who = state.roster[person], state[World].character(person)
    question = Question(
        f"What becomes of {name}?", aside=f"now {who.fate}", choices=[*map(Choice, FATES)]
    )
    fate = play.ask("fate", question, lambda typed: pick(typed, ((it, it) for it in FATES), "fate"))
    by = state.roster.find(play.given("captor"), FACTION) if play.given("captor") else None
    if by and by == who.faction:
        raise Refusal(f"{name} belongs to {state.roster[by]}; name another faction, or none.")
    if fate == who.fate and by in (None, who.by):
        play.tell(f"{name} is {fate} already.")
    else:
        play.record(FateSet(person, fate, state.turn, None if fate == "free" else by))


def turn_opens(play: Play) -> None:
    if in_saga(play.state):
        from regnal.systems.people import succession

        succession.turn_opens(play)


def keep_leaders(play: Play) -> None:
    if in_saga(play.state):
        from regnal.systems.people import succession

        succession.replace_lost_leaders(play)


def after_step(play: Play, events: Sequence[Event]) -> None:
    gone = {each.faction for each in events if isinstance(each, FactionRetired)}
    for id, who in play.state[World].characters.items() if gone else ():
        if who.fate == "captive" and who.by in gone:
            play.record(FateSet(id, "free", play.state.turn))
    if events:
        keep_leaders(play)

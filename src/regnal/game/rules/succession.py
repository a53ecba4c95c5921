"""Who leads a faction: succession, newcomers, healing, and dates by a reign."""

from collections.abc import Sequence

from regnal import events
from regnal.chance.table import Content
from regnal.engine.play import Play, choices_of
from regnal.engine.question import Choice, Hints, Question, Suggestion, enter
from regnal.game.rules.content import saga_words, tempers
from regnal.game.rules.people import NO_OFFICE, first_name
from regnal.game.rules.proposals import Recruiter, accept
from regnal.state.model import HEIR, LEADER, State
from regnal.state.roster import CHARACTER, read_name
from regnal.text.matching import name_key, pick, with_words
from regnal.text.refusal import Refusal
from regnal.text.rows import row
from regnal.text.words import filled, mid_sentence

HEALS_IN = 2  # turns
_NEW_TEMPER, _NEW_GOAL = 0.5, 0.3  # the chances that a rival's new leader brings one


def follow_changes(play: Play, recorded: Sequence[events.Event]) -> None:
    changes = (each for event in recorded for each in event.with_effects())
    gone = {each.faction for each in changes if isinstance(each, events.FactionRetired)}
    for id, who in play.state.world.characters.items():
        if who.fate == "captive" and who.by in gone:
            play.record(events.FateSet(id, "free", play.state.turn))
    action = play.state.action_at_hand
    if not action or action.die is None:  # a reroll could not take back a succession
        replace_lost_leaders(play)


def replace_lost_leaders(play: Play) -> None:
    """Lets each heir succeed a lost leader. In a saga, a faction that Regnal made finds an heir."""
    state, world = play.state, play.state.world
    if not state.has_board:
        return
    leaders = {who.faction: who for who in world.characters.values() if who.office == LEADER}
    for faction in state.current_factions:
        if faction in leaders and leaders[faction].may_hold_office:
            continue
        heir = world.holder_of(HEIR, faction)
        if heir and world.characters[heir].may_hold_office and faction in state.people.reigns:
            _succeed(play, faction, heir)
        elif state.is_filled_out(faction):
            _succeed(play, faction, _newcomer(play, faction, HEIR))


def lost_leader(state: State) -> int | None:
    """Returns a leader in a saga who is dead or exiled, and whom nobody has followed."""
    for id, who in state.world.characters.items() if state.in_saga else ():
        is_lost = who.office == LEADER and not who.may_hold_office
        if is_lost and who.faction in state.current_factions:
            return id
    return None


def ask_who_leads(play: Play) -> None:
    state, roster, lost = play.state, play.state.roster, lost_leader(play.state)
    who = state.world.character(lost or 0)
    if not (lost and (faction := who.faction)):  # a command has settled it meanwhile
        return

    def read(typed: str) -> int | str:
        """Returns a known person, a new name, or "" for nobody."""
        if not typed or name_key(typed) in NO_OFFICE:
            return ""
        known = with_words(typed, roster.named(roster.current(CHARACTER)))
        if not known:
            return read_name(typed)
        id = pick(typed, known, CHARACTER)
        if not state.world.character(id).may_hold_office:
            raise Refusal(f"{roster[id]} is {state.world.character(id).fate}; name someone else.")
        return id

    question = Question(
        f"Who leads {mid_sentence(roster[faction])} now?",
        "One of your people, or a new name. /suggest rolls a name.",
        aside="Enter: nobody",
        about=[row(f"{roster[lost]} is {who.fate}, and has no heir.")],
        choices=[
            *choices_of(roster, state.world.able(faction)),
            Choice("/suggest", label="Suggest someone new"),
            enter("Nobody"),
        ],
    )
    hints = Hints(suggest=lambda rng: [Suggestion(Recruiter(play, rng).name(faction, LEADER))])
    answer = play.ask("leader", question, read, hints)
    if not answer:
        play.record(events.Appointed(lost, None))
        return
    id = roster.next_id if isinstance(answer, str) else answer
    if isinstance(answer, str):
        play.record(events.CharacterNoted(id, answer, ""))
    if state.world.character(id).faction != faction:
        play.record(events.Joined(id, faction))
    _succeed(play, faction, id)


def _succeed(play: Play, faction: int, heir: int) -> None:
    state, reigns = play.state, play.state.people.reigns.get(faction, ())
    rng = play.random(f"turn {state.turn}, leader {len(reigns)} of {faction}")
    play.record(events.Appointed(heir, LEADER))
    own = state.realm.factions[faction]
    moods = tempers(play.content).moods
    if own.temper in moods and rng.random() < _NEW_TEMPER:
        others = [it for it in moods if it != own.temper]
        play.record(events.TemperSet(faction, rng.choice(others or moods)))
    if (
        own.temper
        and own.goal
        and faction in state.protection.invented
        and rng.random() < _NEW_GOAL
    ):
        why = filled(saga_words(play.content).phrases["new_leader"], leader=state.roster[heir])
        play.record(events.GoalDropped(faction, why))


def _newcomer(play: Play, faction: int, office: str) -> int:
    id, name = play.state.roster.next_id, mid_sentence(play.state.roster[faction])
    recruiter = Recruiter(play, play.random(f"newcomer {id}"))
    accept(play, [recruiter.newcomer(f"A newcomer to {name}", faction, office)])
    return id


def turn_opens(play: Play) -> None:
    """Heals wounds. In a saga, a faction of Regnal's that is down to one person finds another."""
    state, world = play.state, play.state.world
    for id, who in world.characters.items():
        if who.fate == "wounded" and state.turn > who.since + HEALS_IN:
            play.record(events.FateSet(id, "free", state.turn))
    replace_lost_leaders(play)
    for faction in state.current_factions:
        if state.is_filled_out(faction) and len(world.able(faction)) < 2:
            titles = saga_words(play.content).people.fighters
            _newcomer(play, faction, titles[state.turn % len(titles)])


def date_of(state: State, content: Content) -> str:
    """Returns the turn's date, by the genre's calendar and the reign of the player's leader."""
    calendar, reigns = saga_words(content).calendar, state.people.reigns
    year, season = divmod(state.turn - 1, len(calendar.seasons))
    factions = (*state.own_factions, *state.current_factions)
    reign = next((reigns[id][-1] for id in factions if reigns.get(id)), None)
    if reign is None:
        return calendar.seasons[season]
    year -= reign.turn // len(calendar.seasons)
    nth = calendar.ordinals[year] if year < len(calendar.ordinals) else f"{year + 1}th"
    leader = first_name(state, reign.leader)
    name = calendar.seasons[season]
    return filled(calendar.date, season=name, nth=nth, year=year + 1, leader=leader)

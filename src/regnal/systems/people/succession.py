"""In a saga a faction always has a leader, and someone who can act for it."""

from regnal.engine.play import Play
from regnal.systems.changes.model import Supplied
from regnal.systems.factions.model import Realm
from regnal.systems.goals.events import GoalDropped
from regnal.systems.people.events import Appointed, FateSet
from regnal.systems.people.model import People
from regnal.systems.people.rolling import Recruiter
from regnal.systems.rivals.events import TemperSet
from regnal.systems.rivals.tempers import tempers
from regnal.systems.saga.words import saga_words
from regnal.systems.world.model import FACTION, HEIR, LEADER, World
from regnal.text.words import filled, mid_sentence

HEALS_IN = 2  # turns
_NEW_TEMPER, _NEW_GOAL = 0.5, 0.3  # the chances that a rival's new leader brings one


def replace_lost_leaders(play: Play) -> None:
    world = play.state[World]
    leaders = {who.faction: who for who in world.characters.values() if who.office == LEADER}
    for faction in play.state.roster.current(FACTION):
        if faction not in leaders or not leaders[faction].may_hold_office:
            _succeed(play, faction)


def _succeed(play: Play, faction: int) -> None:
    state, world = play.state, play.state[World]
    luck = play.luck(
        f"turn {state.turn}, leader {len(state[People].reigns.get(faction, ()))} of {faction}"
    )
    heir = world.holder_of(HEIR, faction)
    if heir is None or not world.characters[heir].may_hold_office:
        heir = _newcomer(play, faction, HEIR)
    play.record(Appointed(heir, LEADER))
    own = state[Realm].factions[faction]
    moods = tempers(play.shelf).moods
    if own.temper in moods and luck.random() < _NEW_TEMPER:
        play.record(
            TemperSet(faction, luck.choice([it for it in moods if it != own.temper] or moods))
        )
    if own.temper and own.goal and luck.random() < _NEW_GOAL:
        why = filled(saga_words(play.shelf).phrases["new_leader"], leader=state.roster[heir])
        play.record(GoalDropped(faction, why))


def _newcomer(play: Play, faction: int, office: str) -> int:
    id, name = play.state.roster.next_id, mid_sentence(play.state.roster[faction])
    recruiter = Recruiter(play, play.luck(f"newcomer {id}"))
    recruiter.add(faction, office)
    changes = tuple(recruiter.changes)
    play.record(Supplied(f"A newcomer to {name}", tuple(recruiter.items), changes=changes))
    return id


def turn_opens(play: Play) -> None:
    """Wounds heal, and a faction that is down to one person who can act finds another."""
    state, world = play.state, play.state[World]
    for id, who in world.characters.items():
        if who.fate == "wounded" and state.turn > who.since + HEALS_IN:
            play.record(FateSet(id, "free", state.turn))
    replace_lost_leaders(play)
    for faction in state.roster.current(FACTION):
        if len(world.with_members(faction)) <= 2:
            titles = saga_words(play.shelf).people.fighters
            _newcomer(play, faction, titles[state.turn % len(titles)])

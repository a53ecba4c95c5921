from regnal.chance.table import Shelf
from regnal.engine.state import State
from regnal.systems.factions.model import own_factions
from regnal.systems.people.model import People
from regnal.systems.people.naming import first_name
from regnal.systems.saga.words import saga_words
from regnal.systems.world.model import FACTION
from regnal.text.words import filled


def date_of(state: State, shelf: Shelf) -> str:
    """Returns the turn's date, by the genre's calendar and the reign of the player's leader."""
    calendar, reigns = saga_words(shelf).calendar, state[People].reigns
    year, season = divmod(state.turn - 1, len(calendar.seasons))
    factions = (*own_factions(state), *state.roster.current(FACTION))
    reign = next((reigns[id][-1] for id in factions if reigns.get(id)), None)
    if reign is None:
        return calendar.seasons[season]
    year -= reign.turn // len(calendar.seasons)
    nth = calendar.ordinals[year] if year < len(calendar.ordinals) else f"{year + 1}th"
    leader = first_name(state, reign.leader)
    return filled(
        calendar.date, season=calendar.seasons[season], nth=nth, year=year + 1, leader=leader
    )

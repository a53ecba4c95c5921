"""Reading the whole past from the events."""

from collections.abc import Sequence

from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.engine.event import Starred
from regnal.engine.timeline import Moment, Timeline
from regnal.text.passage import on_page


def read_timeline(
    history: History, *, with_blocks: bool = False, since: int = 1, without: Sequence[Moment] = ()
) -> Timeline:
    """Returns the moments from a session on, as if those in `without` had never happened."""
    state = history.state_before(since)
    names = replace(history.state.roster, merged={}) if without else history.state.roster
    renamed = replace(state, roster=names)  # it shares the parts
    left_out = {(each.session, each.entry, repr(each.event)) for each in without}
    moments: list[Moment] = []
    rolls: dict[str, list[Moment]] = {}
    last_thing: list[Moment] = []
    titles = {0: "Before the first turn"}
    for session, number, event in history.events(since):
        roll, fresh = event.decided_by(state), []
        for each in event.with_effects():
            if left_out and (session, number, repr(each)) in left_out:
                continue
            speaks = each is event or not event.speaks_for_effects
            blocks = on_page(each.passage(state)) if with_blocks and speaks else []
            concerns = tuple(map(renamed.roster.final, each.concerns(state)))
            summary = each.summary(renamed) if concerns and speaks else ()
            news = each.news(renamed) if speaks else None
            each.apply(state)
            fresh.append(
                Moment(session, number, state.turn, each, concerns, summary, blocks, news=news)
            )
        renamed.turn = state.turn
        if isinstance(event, Starred):
            for moment in rolls.get(event.roll, last_thing):
                moment.starred = event.on
        elif any(moment.news for moment in fresh):
            last_thing = fresh
        titles.setdefault(state.turn, state.turn_title)
        if roll:
            for earlier in rolls.get(roll, ()):
                earlier.superseded = True
            rolls[roll] = fresh
        moments += fresh
    return Timeline(state if without else history.state, moments, titles)

"""All that is known of one thing."""

from itertools import groupby

from regnal.campaign.history import History
from regnal.campaign.timeline import read_timeline
from regnal.systems import RULEBOOK
from regnal.text.rows import Row, heading, row, strong


def dossier(history: History, name: str) -> list[Row]:
    roster, kinds = history.state.roster, RULEBOOK.kinds
    id = roster.find_among(name, roster.ever(*kinds), *kinds)
    timeline = read_timeline(history)
    sections = [
        section
        for system in RULEBOOK.systems
        if system.dossier
        for section in system.dossier(timeline, id)
    ]
    rows = [heading(roster[id]), *(each for s in sections if not s.title for each in s.rows)]
    own = [m for m in timeline.moments if id in m.concerns and m.summary and not m.superseded]
    for turn, moments in groupby(own, key=lambda moment: moment.turn):
        rows.append(row(strong(timeline.turn_titles[turn])))
        rows += (row(*moment.summary, indent=2, hang=2) for moment in moments)
    for section in sections:
        if section.title and section.rows:
            rows += [row(strong(section.title)), *section.rows]
    return rows

"""The last check of a page before any export reads it."""

from regnal.campaign.comparison import Comparison, refuse_if_mixed
from regnal.campaign.history import History
from regnal.journal.paragraphs import MECHANICS, with_paragraphs
from regnal.storage.session_file import SessionFile
from regnal.systems.world.model import World
from regnal.text.private import public_page


def publishable(text: str, history: History, session: SessionFile, warnings: list[str]) -> str:
    """Takes what was undone out of `text`, an edited page without its notes.

    An editor's older copy can bring an undone passage back, and releases before 1.2 left an edited
    one where it was. Raises Damage if the page belongs to another copy of the campaign.
    """
    comparison, name = Comparison(text, session, _public), history.folder.page(session.number).name
    refuse_if_mixed(history.folder, session, comparison)
    warnings += comparison.remarks(name)
    withheld = set(comparison.undone)
    for secret in history.state[World].told_secrets():
        for place in set(comparison.with_words(secret.text)) - withheld:
            paragraph, whose = comparison.page[place], history.state.roster[secret.about]
            outcome = "it is your own story, so it is published unless you put it between %% and %%"
            if paragraph.kind == MECHANICS:
                withheld.add(place)
                outcome = "it is left out until /reveal"
            warnings.append(f"{name}: {paragraph.opening} tells a secret of {whose}; {outcome}.")
    return with_paragraphs(text, comparison.page, dict.fromkeys(withheld, ""))


def _public(text: str) -> str:
    return public_page(text)[0]

"""Opening a campaign for play, with its lock held for as long as it is open."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from regnal.campaign.recovery import finish_interrupted
from regnal.campaign.saving import Campaign
from regnal.dialogue.dialogue import Dialogue, checked
from regnal.dialogue.game import Game, local_time
from regnal.engine.roster import read_name
from regnal.storage.folder import Folder
from regnal.storage.home import Home
from regnal.tables.shelf import TableShelf
from regnal.text.refusal import Refusal


@contextmanager
def begun(home: Home, name: str, seed: int | None) -> Iterator[Dialogue]:
    if not checked(name):
        raise Refusal('A campaign needs a name, as in: regnal new "The Salt March".')
    name = read_name(checked(name))
    folder = home.folder_for(name)
    if folder.is_example:
        raise Refusal(f"{name} is the example campaign; choose another name, or `regnal demo`.")
    _refuse_if_taken(folder)  # before the lock, which is held if that campaign is being played
    with folder.locked():
        finish_interrupted(folder)
        _refuse_if_taken(folder)
        with closing(Campaign.create(folder, name, local_time())) as campaign:
            yield _dialogue(home, campaign, seed)


@contextmanager
def resumed(home: Home, folder: Folder, seed: int | None) -> Iterator[Dialogue]:
    with folder.locked(), closing(Campaign.open(folder)) as campaign:
        yield _dialogue(home, campaign, seed)


def _refuse_if_taken(folder: Folder) -> None:
    if folder.last_session():
        raise Refusal(
            f"There is already a campaign in {folder.path}; "
            f"`regnal play {folder.path.name}` resumes it."
        )


def _dialogue(home: Home, campaign: Campaign, seed: int | None) -> Dialogue:
    shelf = TableShelf([campaign.folder.tables, home.tables])
    return Dialogue(Game(campaign, shelf, seed, local_time))

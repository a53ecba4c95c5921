"""Opens a copy of the example campaign, and plays a script on it with a fixed seed and clock."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from regnal.campaign.campaign import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game
from regnal.storage.folder import Folder
from regnal.tables.content import ContentFiles

EXAMPLE = Path(__file__).parent.parent / "journals" / "the-lamp-tax"
SAGA_SCRIPT = EXAMPLE / "saga" / "example-script.txt"
SEED = 613  # the story was written to these dice
LAST_EVENING = datetime(2026, 12, 5, 19, tzinfo=UTC)


def play_example(into, script=""):
    shutil.copytree(EXAMPLE, into, ignore=shutil.ignore_patterns("saga", "*.txt", "cache"))
    game = Game(Campaign.open(Folder(into)), ContentFiles([]), SEED, lambda: LAST_EVENING)
    dialogue = Dialogue(game)
    for line in script.splitlines():
        dialogue.send(line)
    return dialogue

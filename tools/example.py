"""Plays the example campaign's script with a fixed seed and clock."""

from datetime import UTC, datetime
from pathlib import Path

from regnal.campaign.campaign import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game
from regnal.storage.folder import Folder
from regnal.tables.content import ContentFiles

EXAMPLE = Path(__file__).parent.parent / "journals" / "the-lamp-tax"
SCRIPT = EXAMPLE / "example-script.txt"
SAGA_SCRIPT = EXAMPLE / "saga" / "example-script.txt"
SEED = 613  # the story was written to these dice


def play_example(into, *scripts, name="The Lamp Tax", seed=SEED):
    folder, dialogue, now = Folder(into), None, None
    folder.data.mkdir(parents=True)
    texts = (path.read_text(encoding="utf-8") for path in scripts or [SCRIPT])
    for line in "".join(texts).splitlines():
        if line.startswith("// on "):
            now = datetime.fromisoformat(line.removeprefix("// on ")).replace(tzinfo=UTC)
            campaign = Campaign.open(folder) if dialogue else Campaign.create(folder, name, now)
            dialogue = Dialogue(Game(campaign, ContentFiles([]), seed, lambda now=now: now))
        elif dialogue:
            dialogue.send(line)
    return dialogue

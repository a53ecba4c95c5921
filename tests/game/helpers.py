"""A small saga whose world is known, so that a test can say exactly what should happen."""

import re

from regnal.game.saga.situations import situations
from regnal.journal.markdown import passage
from tests.helpers import ROOT
from tools.simulation import CONTENT, Simulation

WORLD = (
    "/faction Ash; 2; Take Tor",
    "/faction Birch; 2; Prosper",
    "/faction Cedar; 2; Prosper",
    "/place Home; Ash; Ford, Mill",
    "/place Mill; Ash",
    "/place Ford; Ash; Tor",
    "/place Tor; Birch; Keep, Moor",
    "/place Keep; Birch; Barn",
    "/place Barn; Birch",
    "/place Moor; Cedar; Fen",
    "/place Fen; Cedar",
    *(
        line
        for name, faction, office in (
            ("Ulla Ash", "Ash", "leader"),
            ("Esen Ash", "Ash", "heir"),
            ("Korr Dray", "Ash", "marshal"),
            ("Quill Birch", "Birch", "leader"),
            ("Hana Birch", "Birch", "heir"),
            ("Osk Fenn", "Birch", "marshal"),
        )
        for line in (
            f"/character {name};",
            f"/join {name}; {faction}",
            f"/appoint {name}; {office}",
        )
    ),
    "/strength Korr; a gift for sieges",
    "/rival Birch; cautious",
    "/rival Cedar; cautious",
)
NOTHING_COMES_UP = "[chances]\nrival_situation = 0\nrival_offer = 0\nsecond_decision = 0\n"


def write(game, name, text):
    path = game.home.tables / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def begun(game, *lines):
    """No situation comes up unless it is called for."""
    write(game, "tempers.toml", NOTHING_COMES_UP)
    write(game, "situations.toml", "".join(f"{name}.weight = 0\n" for name in situations(CONTENT)))
    game.type("/genre kingdoms", *WORLD, *lines, "/saga")
    return game


def to_aim(game, dice=True):
    """Opens a turn in which Ash attacks Birch with two tokens, and no rival has any."""
    game.type("/conflict The War; Ash; Birch", "/turn")
    while game.question != "Scenes":
        game.type("")
    game.type("/tokens Ash; 2", "/tokens Birch; 0", "/tokens Cedar; 0")
    return game.type(*["/set own-dice on"] * dice, "/next")


def finish(game):
    while game.history.state.stack:
        game.type("/next" if game.question == "Scenes" else "")


def person(game, name):
    return next(each for each in game.json["characters"] if each["name"].startswith(name))


def holder(game, place):
    return next(each["holder"] for each in game.json["places"] if each["name"] == place)


def manuals_example(heading):
    page = (ROOT / "docs" / "modding.md").read_text(encoding="utf-8")
    return re.search(r"```toml\n(.*?)```", page.partition(heading)[2], re.DOTALL)[1]


def fifteen_turns(genre, seed):
    """Returns the page of a rolled world that has been left to run."""
    game = Simulation(seed, f"/genre {genre}")
    return "\n".join(
        passage(each)
        for line in ("/realm", "/meanwhile 15")
        for each in game.type(line).play.passages
    )

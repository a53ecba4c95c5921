from random import Random

from bs4 import BeautifulSoup

from regnal.export.formats import DETAILS, FORMATS
from tests.helpers import ARGUING

ACTION = ("/set own-dice on", *ARGUING, "horses; salt & iron; - mud", "", "4", "They cross.")


def everything_exported(game, out):
    for format in FORMATS:
        for detail in DETAILS:
            game.export(
                format,
                out / f"{format}-{detail}",
                sessions="all",
                detail=detail,
                previously=True,
                base_url="https://a.example/",
            )
    files = [path for path in out.rglob("*") if path.is_file()]
    return {
        path.relative_to(out).as_posix(): path.read_bytes().decode(errors="replace")
        for path in files
    }


def site_of(game, **order):
    """Each page's main part, by its path without `.html`."""
    result = game.export("site", **order)
    root = result.place.parent
    pages = (path for path in root.rglob("*.html"))
    return {
        path.relative_to(root).as_posix().removesuffix(".html"): BeautifulSoup(
            path.read_text(encoding="utf-8"), "html.parser"
        ).main
        for path in pages
    }


def words(page):
    return " ".join(page.text.split())


def hide(game, opening):
    """Puts the block that opens with these words inside a private note."""
    (block,) = [each for each in game.journal.split("\n\n") if each.startswith(f"> ◆ {opening}")]
    game.edit(block, f"%%\n{block.strip()}\n%%" + "\n" * block.endswith("\n"))


def play_turns(game, turns):
    """Plays the player's side by Regnal's suggestions, and narrates nothing."""
    rng, last = Random(game.seed), game.history.state.turn + turns
    while (question := game.dialogue.question).text or game.history.state.turn < last:
        if question.kind == "aim":
            line = "".join(each.line for each in game.dialogue.hints.suggest(rng)[:1])
        elif question.kind == "decision":
            line = rng.choice(question.choices).line
        else:
            line = {"": "/turn", "Scenes": "/next"}.get(question.text, "")
        game.type(line)


def take_a_side(game):
    game.type(f"/mine {game.history.state.roster[1]}")

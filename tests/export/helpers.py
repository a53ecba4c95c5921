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
        str(path.relative_to(out)): path.read_bytes().decode(errors="replace") for path in files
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

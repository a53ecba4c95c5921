from regnal.export.formats import FORMATS


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def by_name(game, key):
    return {each["name"]: each for each in game.json[key]}


def published(game, out):
    """The names and contents of all that every format exports."""
    for format in FORMATS:
        game.export(format, out / format, sessions="all", base_url="https://a.example")
    files = contents(out).items()
    return "".join(f"{x.relative_to(out)}\n{data.decode(errors='replace')}" for x, data in files)


def post(game, number=1, **order):
    """A session as Markdown, without its title."""
    document = game.export("markdown", sessions=str(number), **order).document
    return document.partition("\n\n")[2].strip()

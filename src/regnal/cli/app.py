"""The `regnal` program: its list of commands, its own options, and how it reports errors."""

import io
import os
import sys
from collections import UserDict
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from regnal import __version__
from regnal.cli.options import HOME_VARIABLE, HomeOption, Seed
from regnal.storage.folder import Home
from regnal.terminal.display import complain
from regnal.text.refusal import Refusal, explained

COMMANDS = {  # each one's function within this package, and an example
    "new": ("play:new", 'regnal new "The Salt March"'),
    "play": ("play:play", "regnal play salt"),
    "demo": ("play:demo", "regnal demo --saga"),
    "serve": ("play:serve", "regnal serve salt --lan"),
    "import": ("campaigns:import_folder", 'regnal import "The Salt March" my-vault --dry-run'),
    "list": ("campaigns:list_campaigns", "regnal list"),
    "recap": ("campaigns:recap", "regnal recap salt"),
    "search": ("search:search", "regnal search salt greyford knights"),
    "export": ("campaigns:export", "regnal export salt --to html --detail story --out post.html"),
    "roll": ("dice:roll", "regnal roll 4d6kh3 --times 6"),
    "ask": ("dice:ask", "regnal ask likely Is the ford guarded"),
    "tables": ("dice:tables", "regnal tables weather.md --json"),
    "check": ("campaigns:check", "regnal check salt"),
    "rebuild": ("campaigns:rebuild", "regnal rebuild salt --out fresh-pages"),
}


class _Commands(UserDict[str, Any]):
    """Builds each command only when it is looked up, to keep a launch fast."""

    def __getitem__(self, name: str) -> Any:
        function, example = self.data[name]
        single = typer.Typer(rich_markup_mode=None, add_completion=False)
        single.command(name, epilog=f"Example: {example}")(resolve_name(f"regnal.cli.{function}"))
        return typer.main.get_command(single)


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands(COMMANDS)


app = typer.Typer(
    cls=_Group,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog='Examples: regnal demo --saga | regnal new "The Salt March" | regnal list',
)


@app.callback(invoke_without_command=True)
def regnal(
    context: typer.Context,
    seed: Seed = None,
    home: HomeOption = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A companion for solo wars and intrigues. By itself, resumes the campaign last played."""
    if version:
        print(f"regnal {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from regnal.cli.play import resume_last

        resume_last(Home(home), seed)
    else:  # so that both may stand before the command as well as after it
        context.default_map = {context.invoked_subcommand: {"seed": seed}}
        if home:
            os.environ[HOME_VARIABLE] = str(home)


def run() -> None:
    # Scripts and journals are UTF-8 whatever the locale. Bad bytes are kept, to be refused.
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape", newline=None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="regnal")
    except Exception as error:
        if os.environ.get("REGNAL_DEBUG") and not isinstance(error, Refusal | OSError):
            raise
        complain(explained(error))
        sys.exit(1)

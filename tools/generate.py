"""Rewrites all that is made by the program: the demo's saga, and parts of the manual.

In a page, `<!-- generated: NAME -->` and `<!-- end -->` enclose a part that is made here.
"""

import re
import tempfile
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import typer.main

from regnal.campaign.campaign import Campaign
from regnal.campaign.history import read_timeline
from regnal.chance.systems import systems
from regnal.cli.app import COMMANDS, app
from regnal.dialogue.commands import GROUPS, LINES
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game
from regnal.events.turn import ActionRolled
from regnal.game.rules.content import OF_MOVES, VERBS, tempers, wording
from regnal.state.model import HEIR
from regnal.state.roster import FACTION
from regnal.storage.folder import Folder
from regnal.tables.content import ContentFiles
from regnal.terminal.display import asking
from regnal.terminal.screen import KEYS, Screen
from regnal.text.passage import on_screen
from regnal.text.rows import lay_out, plain, row
from regnal.text.words import capital, filled
from tools.example import EXAMPLE, SAGA_SCRIPT, play_example

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PART = re.compile(r"(<!-- generated: ([\w' -]+) -->\n).*?(<!-- end -->)", re.DOTALL)
SEED = 10  # the stories below suit its dice
SAGA_SEED = 5
HERO_SEED = 1
STAKES_SEED = 2
EVENING = datetime(2026, 3, 2, 19, tzinfo=UTC)

WORLD = [
    "/faction House Varn; 3; Hold Greyford",
    "/faction Reedfolk; 2; Keep the fens free",
    "/place Greyford; Reed; Varnhold, Highmoor, Salt Pans",
    "/place Varnhold; Varn; Highmoor",
    "/place Highmoor; Varn",
    "/place Salt Pans; Reed; Mire",
    "/strength Varn; heavy cavalry",
    "/strength Greyford; a deep ditch",
    "/fact Reed; the harvest is hidden",
    "/conflict The Fen War; Varn; Reed",
]
FIRST_TURN = {
    "set-up": ["/turn Thaw", "House Varn", "3", "Hold Greyford", "Reedfolk", "",
               "Keep the fens free", "", "The Fen War", "varn", "reed"],
    "attack": ["The ice leaves the fens.", "/next", "Seize Greyford; 3", "heavy cavalry; surprise",
               "? unlikely Is the ford guarded?", "- marshy ground", "",
               "The knights cross at dawn.", "/fact Varn; the knights are far from home"],
    "defence": ["Burn the causeway; 2", "dry reeds; #1", "", "",
                "The causeway burns all night.", ""],
    "showdown": ["/showdown Who commands the ford?; Lady Varn yellow, Heron red",
                 "She rides in, and her horse stops to drink.",
                 "He is already sitting on the toll chest.", "She demands the key.",
                 "Heron keeps the ford, and charges her to leave."],
}  # fmt: skip
HERO = {
    "a hero": [
        "/hero Ilsa; the last letter-carrier of the flooded cantons",
        "/sheet Edge 2, Heart 3, Iron 1, Shadow 1, Wits 2, Health 5/5, Supply 4/5",
        "/system ironsworn",
    ],
    "a scene": [
        "/go The Steeples",
        "We tie up to a weathercock. Below us, somebody is ringing the hour.",
        "/try edge+1; Dive for the belfry door",
        "/mark Health -2; the cold",
        "? likely Is the door barred?",
    ],
}
BEFORE_HOOKS = [
    *("/hero Ilsa", "/go Greyford", "/character Odo; a boy", "/tie Odo; Ilsa; brother"),
    *("/fate Odo; captive; Varn", "/rival Varn; warlike", "/rival Reed; cautious"),
]
BEFORE_STAKES = [
    *(*WORLD[:2], WORLD[-1], "/character Korr; a scout; Varn", "/hero Ilsa", "/join Ilsa; Reed"),
    *("/sheet Edge 2", "/system ironsworn", "/turn", "/next"),
]
STAKES = {
    "a stake": [
        "Send Korr to foul the wells; 3",
        "/stake /weakness Reed; foul wells",
        "/stake failure /fate Korr; captive; Reed",
    ],
    "a ruling": [
        "/zoom",
        "Ilsa hears the well-rope creak, an hour before dawn.",
        "/try edge; Catch him at the well",
        "/settle",
        "",
    ],
}


class Stage:
    """A campaign in a scratch folder, and the screens that it shows."""

    def __init__(self, scratch, seed=SEED):
        self.folder, self.seed = Folder(Path(tempfile.mkdtemp(dir=scratch))), seed
        self.folder.data.mkdir()
        self.open(Campaign.create(self.folder, "The Salt March", EVENING), EVENING)

    def open(self, campaign, now):
        self.dialogue = Dialogue(Game(campaign, ContentFiles([]), self.seed, lambda: now))
        self.screen = Screen(self.dialogue, lambda: (80, 30))

    def play(self, lines):
        rows = []
        for line in lines:
            rows += [*asking(self.dialogue.question), row(f"› {line}", hang=2)]
            rows += self.screen.after(self.dialogue.send(line))
        return rows


def screen(rows):
    text = "\n".join(plain(line).rstrip() for line in lay_out(rows, 80)).strip("\n")
    return f"```text\n{text}\n```"


def first_turn(scratch):
    stage = Stage(scratch)
    return {name: screen(stage.play(lines)) for name, lines in FIRST_TURN.items()}


def the_world(scratch):
    stage = Stage(scratch)
    stage.play(WORLD[:2])
    stage.screen.size = lambda: (80, 18)
    typed = [row(f"› {line}") for line in WORLD[2:6]]
    stage.play(WORLD[2:])
    made = {"a map": screen([*typed, *stage.play(["/map"])])}
    stage.play(["/turn", "/next"])
    move = stage.play(["Seize Greyford; 3", "1 2 3", "", ""])
    shown = [each for each in move if not plain(each.parts).startswith("»")]
    return made | {"a move": screen(shown)}


def the_hero(scratch):
    stage = Stage(scratch, HERO_SEED)
    made = {}
    for name, lines in HERO.items():
        made[name] = screen(each for each in stage.play(lines) if not each.terminal)
    return made


def the_stakes(scratch):
    stage = Stage(scratch, STAKES_SEED)
    stage.play(BEFORE_STAKES)
    made = {}
    for name, lines in STAKES.items():
        rows = stage.play(lines)
        made[name] = screen(each for each in rows if not plain(each.parts).startswith("»"))
    return made


def the_hooks(scratch):
    stage = Stage(scratch, HERO_SEED)
    stage.play([*WORLD, *BEFORE_HOOKS])
    rows = stage.play(["/turn", "/hook 2"])
    start = next(n for n, each in enumerate(rows) if plain(each.parts).startswith("What reaches"))
    return {"hooks": screen(each for each in rows[start:] if not each.terminal)}


def the_saga(scratch):
    stage = Stage(scratch, SAGA_SEED)
    stage.play(["/saga"])
    state = stage.dialogue.game.state
    ours, theirs = (state.roster[id] for id in state.current_factions[:2])
    heir = state.roster[state.world.holder_of(HEIR, state.roster.find(ours, FACTION))]
    stage.play([f"/mine {ours}", f"/fate {heir}; captive; {theirs}"])
    offer = stage.play([f"/offer {ours}; {theirs}; release {heir}"])
    decision = [*stage.play(["/situation ransom"])[2:], *asking(stage.dialogue.question)]
    return {"a decision": screen(decision), "an offer": screen(offer[1:])}


def the_proposals(scratch):
    stage = Stage(scratch, SAGA_SEED)
    people = ("Ulla Varn; ; Varn; leader", "Korr; ; Varn", "Esen; ; Varn", "Mother Ashte; ; Reed")
    stage.play([*WORLD[:2], *(f"/character {each}" for each in people)])
    shown = [*stage.play(["/invent people"]), *asking(stage.dialogue.question)]
    return {"proposals": screen(shown)}


def rivals_move(example):
    """The example's last action, as it was shown, beneath the map."""
    dialogue = play_example(example)
    shown = Screen(dialogue, lambda: (80, 15))
    moments = read_timeline(dialogue.game.history, with_blocks=True).moments
    last = max(n for n, moment in enumerate(moments) if isinstance(moment.event, ActionRolled))
    action = on_screen(block for moment in moments[last : last + 2] for block in moment.blocks)
    return screen([*action, *shown.after(dialogue.send("/map"))])


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def commands_in_play():
    return "\n\n".join(
        f"### {title}\n\n" + table(["Command", "Does"], [[f"`/{c.usage}`", c.help] for c in group])
        for title, group in GROUPS.items()
    )


def command_line():
    sections = []
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        options = [
            f"- `{' '.join([p.opts[0], p.metavar or '']).strip()}`: {p.help}"
            for p in command.params
            if p.param_type_name == "option" and p.name != "home"
        ]
        title = " ".join([f"regnal {name}", *arguments])
        about = f"{command.help} Example: `{COMMANDS[name][1]}`"
        sections.append("\n\n".join(filter(None, [f"### `{title}`", about, "\n".join(options)])))
    return "\n\n".join(sections)


def effect(verb):
    roles = [kind for kind in VERBS[verb] if not kind.startswith("text")]
    names = dict(
        zip("ab", "AB" if roles[1:2] == roles[:1] else map(str.upper, roles), strict=False)
    )
    words = {"text": ": WORDS", "text?": "[: WORDS]"}.get(VERBS[verb][-1], "")
    usage = " ".join([verb, *names.values(), *["NUMBER"] * len(roles[2:])]) + words
    more = {"text": "", "words": "WORDS", "turns": "NUMBER turns", "tokens": "NUMBER tokens"}
    more |= {
        "relation": "a step " + ("closer" if verb == "closer" else "colder"),
        "done": "one more",
    }
    does = filled(wording(ContentFiles([])).stakes[verb], **names, **more)
    does += "; across a pact, a betrayal" if verb in ("offend", "war") else ""
    return [f"`{usage}`", capital(does), "yes" if verb in OF_MOVES else ""]


def parts(scratch):
    built_in = {}
    for each in ContentFiles([]).tables():
        built_in.setdefault(each.file, []).append(each.name)
    return {
        **first_turn(scratch),
        **the_world(scratch),
        **the_saga(scratch),
        **the_proposals(scratch),
        **the_hero(scratch),
        **the_stakes(scratch),
        **the_hooks(scratch),
        "systems": table(
            ["System", "Rolls", "Outcomes"],
            [
                [f"`{name}`", it.about, ", ".join(each.name for each in it.outcomes)]
                for name, it in systems(ContentFiles([])).items()
            ],
        ),
        "tempers": table(
            ["Temper", "It"],
            [[f"`{name}`", each.about] for name, each in tempers(ContentFiles([])).tempers.items()],
        ),
        "effects": table(["Effect", "Does", "In a move"], map(effect, VERBS)),
        "lines": table(["A line", "Means"], [[f"`{line}`", use] for line, use in LINES.items()]),
        "keys": table(["Key", "Does"], KEYS.items()),
        "commands": commands_in_play(),
        "command line": command_line(),
        "rules": "\n\n".join(
            f"## {topic}\n\n" + "\n".join(f"- {rule}" for rule in rules)
            for topic, rules in tomllib.loads(
                (ROOT / "tables/rules.toml").read_text("utf-8")
            ).items()
        ),
        "tables": table(
            ["File", "Tables"], [[f"`{f}`", ", ".join(n)] for f, n in built_in.items()]
        ),
    }


def sessions(folder, into):
    return {
        into / path.relative_to(folder): path.read_bytes() for path in folder.rglob("session-*")
    }


def generated():
    """What each generated file should hold."""
    with tempfile.TemporaryDirectory() as scratch:
        made, example = parts(scratch), Path(scratch, "example")
        made["a rival's move"] = rivals_move(example)
        play_example(saga := Path(scratch, "saga"), SAGA_SCRIPT.read_text(encoding="utf-8"))
        before = sessions(example, EXAMPLE).values()
        files = {
            path: data
            for path, data in sessions(saga, SAGA_SCRIPT.parent).items()
            if data not in before
        }
    for page in PAGES:
        text = PART.sub(lambda m: f"{m[1]}{made[m[2]]}\n{m[3]}", page.read_text(encoding="utf-8"))
        files[page] = text.encode()
    return files


if __name__ == "__main__":
    for path, data in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)

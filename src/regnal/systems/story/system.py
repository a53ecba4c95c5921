from regnal.engine.rulebook import Command, System, events_in
from regnal.systems.story import events, imported, rolls, steps
from regnal.systems.story.saga import Sagas

SYSTEM = System(
    title="Story",
    parts=[events.Bookmark, Sagas],
    events=events_in(events, imported),
    retell=rolls.with_rolls,
    commands=[
        Command("say TEXT", "Write story, at any question", steps.say),
        Command("scene TITLE", "Start a scene under a heading", steps.scene),
        Command("note TEXT", "Write a private note, never exported", steps.note),
        Command("title TITLE", "Name this session", steps.title),
        Command("star", "Mark the last thing that happened as one that matters", steps.star),
        Command("reroll", "Roll the last die or card again, visibly", steps.reroll),
        Command("cancel", "Drop a half-given answer, or the showdown", steps.cancel),
        Command(
            "set NAME on|off",
            "Switch own-dice, carry-over, free-tokens, moves or story-rolls",
            steps.change_setting,
        ),
    ],
)

from regnal.engine.rulebook import SCENES_ENDED, TURN_OPENED, Command, Procedure, System, events_in
from regnal.systems.factions.model import TURN
from regnal.systems.factions.turn import cancel_answers
from regnal.systems.rivals import events, steps

RULES = (
    "A rival keeps the same rules and rolls the same die. It knows no secret that it has not "
    "found, and an undo does not change its mind.",
    "Ruling: a rival pays 2 tokens to seize held land, or 1 if that is its income or what you last "
    "paid. It pays up to 2 towards a project, and 1 for anything else.",
    "Ruling: for and against a rival, Regnal argues all that the board says of the place, and of "
    "each faction the newest strength and weakness that suit the move. A rival argues a strength "
    "once a turn. You may add to these or strike them whenever your faction is touched.",
    "Ruling: a rival strikes only at its opponents in a conflict, and opens one as the turn begins "
    "if it must. It never changes a conflict's sides.",
    "Ruling: a conflict has run its course when a side loses its last place, or when a turn's last "
    "word between its sides is a successful courting that leaves them short of hostile. "
    "/meanwhile settles it then; in an ordinary turn you decide.",
)

SYSTEM = System(
    title="Rivals",
    parts=[events.LastChoice],
    events=events_in(events),
    rules=RULES,
    dossier=steps.dossier,
    report=steps.report,
    hooks={TURN_OPENED: steps.open_conflicts, SCENES_ENDED: steps.keep_a_conflict},
    procedures={TURN: Procedure(steps.take_turn, cancel_answers, gives_way=True)},
    commands=[
        Command("realm [FACTIONS]", "Roll a world with a map and rivals", steps.new_realm),
        Command(
            "rival FACTION[; TEMPER]",
            "Let Regnal play a faction",
            steps.make_rival,
            {"temper": steps.offer_tempers},
        ),
        Command("mine FACTION", "Play a faction yourself", steps.make_mine),
        Command(
            "meanwhile [TURNS]",
            "Let the rivals play whole turns, and hear the news",
            steps.let_turns_pass,
        ),
        Command("why", "The moves that the last rival weighed", steps.why),
    ],
)

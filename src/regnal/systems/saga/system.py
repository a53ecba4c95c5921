from regnal.engine.asking import must_be_answered
from regnal.engine.rulebook import (
    OPEN_PLAY,
    TURN_ENDED,
    TURN_OPENED,
    TURNS_PASSED,
    Command,
    Procedure,
    System,
    events_in,
)
from regnal.systems.saga import events, report, steps
from regnal.systems.saga.model import Decisions
from regnal.systems.saga.open_play import open_play

RULES = (
    "Ruling: a saga changes no rule of the two games. It adds arguments, changes and questions.",
    "Ruling, in a saga: a seat, and a place taken this turn, are arguments against an attack. A "
    "place's asset is its holder's to argue. Damage to a place passes when its holder does.",
    "Ruling, in a saga: a faction with no land gets a token less, and can take only a place that "
    "is unheld or has a weakness. In the last third, the others get a token more, up to 3.",
    "Ruling, in a saga: what a spy finds is the spy's to argue, to reveal or to sell silence on. "
    "A place can be taken for an ally, and an ally's project worked on.",
    "Ruling: a blow across a pact or an alliance is a betrayal, and everyone remembers it. Peace "
    "binds for three turns. Tribute is still owed by a payer who betrays.",
    "Ruling, in a saga: if a showdown's stakes are a move, or to capture, free or kill someone, "
    "the winner's side gets that. Rivals' people spend the best token that they can.",
    "Ruling: whoever has reached most goals prevails; then most land; then most strengths less "
    "weaknesses. The finale's winner reaches the goal that they still had.",
)

SYSTEM = System(
    title="The saga",
    parts=[Decisions],
    events=events_in(events),
    rules=RULES,
    status=report.status,
    report=report.report,
    due=steps.due,
    after_step=steps.drop_overtaken,
    hooks={
        TURN_OPENED: steps.turn_opens,
        TURN_ENDED: steps.turn_ends,
        TURNS_PASSED: steps.turns_passed,
    },
    procedures={
        OPEN_PLAY: Procedure(open_play, gives_way=True),
        "turn": Procedure(steps.begin_turn),
        steps.DECIDING: Procedure(steps.decide, must_be_answered),
        steps.SUMMONS: Procedure(steps.answer_summons, must_be_answered),
        steps.ENDING: Procedure(steps.close, must_be_answered),
    },
    commands=[
        Command(
            "genre NAME",
            "Choose the words and names: kingdoms, stars, city or your own",
            steps.choose_genre,
            {"name": steps.offer_genres},
        ),
        Command(
            "saga [TURNS]", "Begin a saga of 12 turns, or of so many, or open", steps.begin_saga
        ),
        Command(
            "offer FROM; TO; TERMS", "Offer a pact, such as: peace, give Greyford", steps.make_offer
        ),
        Command(
            "situation NAME", "Put a situation to your faction now, to try it", steps.try_situation
        ),
        Command("epilogue", "End the saga now", steps.end_saga),
    ],
)

"""Every command and procedure of the game, and what follows each step."""

from collections.abc import Sequence

from regnal.engine.play import (
    OPEN_PLAY,
    Command,
    Play,
    Procedure,
    Rulebook,
    must_be_answered,
    names,
)
from regnal.events.base import Event
from regnal.game import meanwhile, open_play, turn
from regnal.game.rivals import offers, realm
from regnal.game.rivals import play as rivals
from regnal.game.rules import (
    actions,
    arguments,
    factions,
    goals,
    oracle,
    people,
    places,
    rolls,
    showdown,
    story,
    world,
)
from regnal.game.saga import decisions, finale, setup
from regnal.state.model import DEALING, SUMMONS, TURN, State
from regnal.state.roster import FACTION, PLACE
from regnal.text.refusal import Refusal


def reroll(play: Play) -> str:
    """Returns the procedure that rolls the latest die or card again."""
    state, waiting = play.state, [OPEN_PLAY, *play.interrupted][-1]
    action = state.action_at_hand
    if state.oracle.last.line == state.lines:  # it may have been asked since the die or the card
        return "reroll-oracle"
    if waiting == DEALING and not state.showdowns.current.is_told:
        return "reroll-card"
    if waiting == TURN and action and action.die and not action.unseen:
        return "reroll-action"
    raise Refusal("There is no fresh die or card to roll again; /undo steps back to the last one.")


def _due(state: State) -> str | None:
    """Returns the procedure that must come before the turn or open play goes on."""
    if world.fallen_deadlines(state):
        return "deadline-met"
    if state.realm.in_turn and goals.faction_to_pick(state):
        return "next-goal"
    if state.decisions.summons:
        return SUMMONS
    if state.decisions.waiting:
        return "decision"
    return "ending" if state.decisions.ending else None


def _after_step(play: Play, events: Sequence[Event]) -> None:
    oracle.follow_tension(play, events)
    people.follow_changes(play, events)
    goals.follow_changes(play, events)
    showdown.drop_the_lost(play, events)
    decisions.drop_outdated(play, events)


COMMAND_GROUPS = {
    "Faction turns": [
        Command("turn [DATE]", "Begin a faction turn", turn.begin_turn),
        Command("next", "End the turn's scenes", turn.end_scenes),
        Command("facts", "Every fact that can be argued now", arguments.list_facts),
        Command(
            "faction NAME; INCOME; GOAL", "Found a faction, or change one", factions.found_faction
        ),
        Command(
            "conflict NAME; ATTACKERS; DEFENDERS",
            "Open a conflict, or change its sides",
            factions.open_conflict,
        ),
        Command("end CONFLICT; OUTCOME", "Settle a conflict", factions.end_conflict),
        Command("give FROM; TO; N", "Pass tokens between factions", factions.give),
        Command("tokens FACTION; N", "Set the tokens in a faction's hand", factions.set_tokens),
        Command("retire FACTION", "Take a faction out of the story", factions.retire),
    ],
    "The board": [
        Command("map", "Draw who holds what", places.show_map),
        Command(
            "place NAME[; HOLDER; NEIGHBOURS]",
            "Make or change a place; commas between neighbours, and -NAME cuts a link",
            places.set_place,
            {"holder": names(FACTION), "neighbours": names(PLACE)},
        ),
        Command(
            "take FACTION; PLACE",
            "Hand a place over without a roll, to a faction or to nobody",
            places.take,
        ),
        Command(
            "relation A; B; HOW",
            "Make two factions allied, friendly, indifferent, wary or hostile",
            places.set_relation,
        ),
    ],
    "Showdowns": [
        Command("showdown STAKES; CAST", "Settle a scene with cards", showdown.call_showdown),
        Command("bennie WHO", "Award a bennie, which buys a spent token", showdown.award_bennie),
    ],
    "Oracle": [
        Command(
            "ask [QUESTION]",
            "Ask the oracle, odds first; ? is short for it",
            rolls.ask,
            {"question": rolls.offer_odds},
        ),
        Command(
            "roll WHAT",
            "Roll dice, a table, or factions, characters, places, threads",
            rolls.roll_on,
        ),
        Command(
            "draw TABLE", "Draw from a table, with no repeats until it is used up", rolls.draw_from
        ),
        Command("talk A; B", "Roll the next beat of a conversation", rolls.talk),
        Command(
            "event",
            "Draw an event that names your own factions, people, places or threads",
            rolls.draw_event,
        ),
        Command(
            "oracle NAME",
            "Answer questions from your own tables; off goes back",
            rolls.choose_oracle,
        ),
        Command(
            "tension N",
            "From 1 to 9, or off: shifts the odds, and tests each scene",
            oracle.set_tension,
        ),
    ],
    "Memory": [
        Command(
            "fact NAME; TEXT",
            "Record something lasting, to argue with later",
            world.recording(None),
        ),
        Command(
            "strength NAME; TEXT",
            "Record a fact that helps, or mark a known one so",
            world.recording("+"),
        ),
        Command(
            "weakness NAME; TEXT",
            "Record a fact that hinders, or mark a known one so",
            world.recording("-"),
        ),
        Command(
            "secret NAME; TEXT",
            "Record a fact that no export holds until it is revealed",
            world.keep_secret,
        ),
        Command("reveal NAME; TEXT", "Make a secret known, from this turn on", world.reveal),
        Command("forget NAME; TEXT", "Strike a fact; its history is kept", world.forget),
        Command("character NAME; NOTE", "Note who someone is", world.note_character),
        Command(
            "join CHARACTER; FACTION",
            "Make someone a member, whose facts count for the faction",
            world.join,
        ),
        Command("thread TEXT", "Open a question to come back to", world.open_thread),
        Command("close THREAD", "Close a thread, or put a clock or a project away", world.close),
        Command("clock NAME; SIZE", "Start a progress clock, or resize one", world.set_clock),
        Command(
            "project FACTION; NAME; SIZE",
            "Start a faction's clock, which becomes a strength once full",
            world.set_project,
        ),
        Command(
            "tick CLOCK[; N]",
            "Advance a clock or a project; a negative N winds it back",
            world.tick,
        ),
        Command(
            "deadline NAME; TURNS; WHAT",
            "Start a clock that ticks at each turn's end, and then tells WHAT",
            world.set_deadline,
        ),
        Command("rename OLD; NEW", "Rename anything; its history follows", world.rename),
        Command("merge A; B", "Make two characters or two places one, named B", world.merge),
    ],
    "People": [
        Command(
            "appoint CHARACTER; OFFICE",
            "Make someone leader or heir, or give a title",
            people.appoint,
        ),
        Command("tie A; B; TEXT", "Say what A is to B: sister, debtor, old flame", people.tie),
        Command(
            "fate CHARACTER; FATE[; CAPTOR]",
            "Make someone free, wounded, captive, exiled or dead",
            people.set_fate,
            {"captor": names(FACTION)},
        ),
    ],
    "Goals": [
        Command("goal FACTION; TEXT", "Set a goal, and see how it is read", goals.set_goal),
        Command("achieve FACTION", "Rule that a faction's goal is reached", goals.achieve),
    ],
    "Story": [
        Command("say TEXT", "Write story, at any question", story.say),
        Command("scene TITLE", "Start a scene under a heading", story.scene),
        Command("note TEXT", "Write a private note, never exported", story.note),
        Command("title TITLE", "Name this session", story.title),
        Command("star", "Mark the last thing that happened as one that matters", story.star),
        Command("reroll", "Roll the last die or card again, visibly", reroll),
        Command("cancel", "Drop a half-given answer, or the showdown", story.cancel),
        Command(
            "set NAME on|off",
            "Switch own-dice, carry-over, free-tokens, moves or story-rolls",
            story.change_setting,
        ),
    ],
    "Rivals": [
        Command("realm [FACTIONS]", "Roll a world with a map and rivals", realm.roll_realm),
        Command(
            "rival FACTION[; TEMPER]",
            "Let Regnal play a faction",
            rivals.make_rival,
            {"temper": rivals.offer_tempers},
        ),
        Command("mine FACTION", "Play a faction yourself", rivals.make_mine),
        Command(
            "meanwhile [TURNS]",
            "Let the rivals play whole turns, and hear the news",
            meanwhile.play_turns,
        ),
        Command("why", "The moves that the last rival weighed", rivals.why),
    ],
    "The saga": [
        Command(
            "genre NAME",
            "Choose the words and names: kingdoms, stars, city or your own",
            setup.choose_genre,
            {"name": setup.offer_genres},
        ),
        Command(
            "saga [TURNS]", "Begin a saga of 12 turns, or of so many, or open", setup.begin_saga
        ),
        Command(
            "offer FROM; TO; TERMS",
            "Offer a pact, such as: peace, give Greyford",
            offers.make_offer,
        ),
        Command(
            "situation NAME",
            "Put a situation to your faction now, to try it",
            decisions.try_situation,
        ),
        Command("epilogue", "End the saga now", finale.end_saga_now),
    ],
}
COMMANDS = {each.name: each for group in COMMAND_GROUPS.values() for each in group}

# Their names are saved in a campaign's stack, and so are part of the format.
_PROCEDURES = {
    **{name: Procedure(command.step) for name, command in COMMANDS.items()},
    OPEN_PLAY: Procedure(open_play.open_play, gives_way=True),
    TURN: Procedure(turn.take_turn, turn.cancel_answers, gives_way=True),
    DEALING: Procedure(showdown.deal, showdown.abandon),
    SUMMONS: Procedure(finale.start_showdown, must_be_answered),
    "reroll-action": Procedure(actions.reroll),
    "reroll-card": Procedure(showdown.reroll),
    "reroll-oracle": Procedure(rolls.reroll),
    "deadline-met": Procedure(world.meet_deadline, must_be_answered),
    "next-goal": Procedure(goals.pick_goal, must_be_answered),
    "decision": Procedure(decisions.decide, must_be_answered),
    "ending": Procedure(finale.close, must_be_answered),
}
RULEBOOK = Rulebook(_PROCEDURES, _due, story.with_rolls, _after_step)

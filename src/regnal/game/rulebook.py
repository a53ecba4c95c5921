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
from regnal.events import Event
from regnal.game import hooks, meanwhile, open_play, turn
from regnal.game.rivals import offers, realm
from regnal.game.rivals import play as rivals
from regnal.game.rules import (
    actions,
    arguments,
    factions,
    goals,
    hero,
    oracle,
    people,
    places,
    rolls,
    rulings,
    sheets,
    showdown,
    staking,
    story,
    succession,
    tries,
    world,
)
from regnal.game.saga import decisions, finale, invent, setup
from regnal.state.model import DEALING, RULED, SUMMONS, TURN, ZOOMED, State
from regnal.state.roster import FACTION, PLACE
from regnal.text.refusal import Refusal


def reroll(play: Play) -> str:
    """Roll the last die or card again, visibly."""
    state, waiting = play.state, [OPEN_PLAY, *play.interrupted][-1]
    action = state.action_at_hand
    if state.oracle.last.line == state.lines:  # it may have been asked since the die or the card
        return "reroll-try" if state.oracle.last.kind == "try" else "reroll-oracle"
    if waiting == DEALING and not state.showdowns.current.is_told:
        return "reroll-card"
    if waiting == TURN and action and action.die and not action.unseen:
        return "reroll-action"
    if waiting == TURN and action and action.die == RULED:
        raise Refusal("That was your ruling, so there is no die; /settle changes it.")
    raise Refusal("There is no fresh die or card to roll again; /undo steps back to the last one.")


def _due(state: State) -> str | None:
    """Returns the procedure that must come before the turn or open play goes on."""
    if world.fallen_deadlines(state):
        return "deadline-met"
    if succession.lost_leader(state):
        return "new-leader"
    if state.realm.in_turn and goals.faction_to_pick(state):
        return "next-goal"
    if state.decisions.summons:
        return SUMMONS
    if state.decisions.waiting:
        return "decision"
    return "ending" if state.decisions.ending else None


def _after_step(play: Play, events: Sequence[Event]) -> None:
    oracle.follow_tension(play, events)
    succession.follow_changes(play, events)
    goals.follow_changes(play, events)
    showdown.drop_the_lost(play, events)
    decisions.drop_outdated(play, events)


COMMAND_GROUPS = {
    "The hero": [
        Command("setup", open_play.set_up),
        Command("hero NAME[; NOTE]", hero.choose_hero),
        Command("sheet [WHO][; NUMBERS]", sheets.sheet, {"who": sheets.offer_owners}),
        Command("system NAME", tries.choose_system),
        Command("try [WHO] STAT[±N] [vs N][; WHAT]", tries.attempt, read_as="try STAT[; WHAT]"),
        Command("mark [WHO] NUMBER ±N[; WHY]", sheets.mark, read_as="mark NUMBER[; WHY]"),
        Command("go PLACE", hero.go),
        Command("hook [N]", hooks.hook, {"n": hooks.offer_hooks}),
    ],
    "Faction turns": [
        Command("turn [DATE]", turn.begin_turn),
        Command("next", turn.end_scenes),
        Command("stake [WHEN] /COMMAND", staking.stake, read_as="stake STAKE"),
        Command("zoom", rulings.zoom),
        Command("settle [OUTCOME]", rulings.settle),
        Command("facts", arguments.list_facts),
        Command("faction NAME; INCOME; GOAL", factions.found_faction),
        Command("conflict NAME; ATTACKERS; DEFENDERS", factions.open_conflict),
        Command("end CONFLICT; OUTCOME", factions.end_conflict),
        Command("give FROM; TO; N", factions.give),
        Command("tokens FACTION; N", factions.set_tokens),
        Command("retire FACTION", factions.retire),
    ],
    "The board": [
        Command("map", places.show_map),
        Command(
            "place NAME[; HOLDER; NEIGHBOURS]",
            places.set_place,
            {"holder": names(FACTION), "neighbours": names(PLACE)},
        ),
        Command("pin PLACE; WHERE", places.pin),
        Command("take FACTION; PLACE", places.take),
        Command("relation A; B; HOW", places.set_relation),
    ],
    "Showdowns": [
        Command("showdown STAKES; CAST", showdown.call_showdown),
        Command("bennie WHO", showdown.award_bennie),
    ],
    "Oracle": [
        Command("ask [QUESTION]", rolls.ask, {"question": rolls.offer_odds}),
        Command("roll WHAT", rolls.roll_on),
        Command("draw TABLE[; shuffle]", rolls.draw_from),
        Command("talk A; B", rolls.talk),
        Command("event", rolls.draw_event),
        Command("oracle NAME", rolls.choose_oracle),
        Command("tension N", oracle.set_tension),
    ],
    "Memory": [
        Command("fact NAME; TEXT", world.record_fact),
        Command("strength NAME; TEXT", world.record_strength),
        Command("weakness NAME; TEXT", world.record_weakness),
        Command("secret NAME; TEXT", world.keep_secret),
        Command("reveal NAME; TEXT", world.reveal),
        Command("forget NAME; TEXT", world.forget),
        Command("protect NAME[; off]", world.protect),
        Command(
            "character NAME; NOTE[; FACTION; OFFICE]",
            people.note_character,
            {"faction": names(FACTION)},
        ),
        Command("join CHARACTER; FACTION", world.join),
        Command("thread TEXT", world.open_thread),
        Command("close THREAD", world.close),
        Command("clock NAME; SIZE", world.set_clock),
        Command("project FACTION; NAME; SIZE", world.set_project),
        Command("tick CLOCK[; N]", world.tick),
        Command("deadline NAME; TURNS; WHAT", world.set_deadline),
        Command("rename OLD; NEW", world.rename),
        Command("merge A; B", world.merge),
    ],
    "People": [
        Command("appoint CHARACTER; OFFICE", people.appoint),
        Command("tie A; B; TEXT", people.tie),
        Command("fate CHARACTER; FATE[; CAPTOR]", people.set_fate, {"captor": names(FACTION)}),
    ],
    "Goals": [
        Command("goal FACTION; TEXT", goals.set_goal),
        Command("achieve FACTION", goals.achieve),
    ],
    "Story": [
        Command("say TEXT", story.say),
        Command("scene TITLE", story.scene),
        Command("note TEXT", story.note),
        Command("title TITLE", story.title),
        Command("star", story.star),
        Command("reroll", reroll),
        Command("cancel", story.cancel),
        Command("set NAME on|off", story.change_setting),
    ],
    "Rivals": [
        Command("realm [FACTIONS]", realm.roll_realm),
        Command("rival FACTION[; TEMPER]", rivals.make_rival, {"temper": rivals.offer_tempers}),
        Command("mine FACTION", rivals.make_mine),
        Command("meanwhile [TURNS]", meanwhile.play_turns),
        Command("why", rivals.why),
    ],
    "The saga": [
        Command("genre NAME", setup.choose_genre, {"name": setup.offer_genres}),
        Command("saga [TURNS]", setup.begin_saga),
        Command("invent WHAT", invent.invent),
        Command("offer FROM; TO; TERMS", offers.make_offer),
        Command("situation NAME", decisions.try_situation),
        Command("epilogue", finale.end_saga_now),
    ],
}
COMMANDS = {each.name: each for group in COMMAND_GROUPS.values() for each in group}

# Their names are saved in a campaign's stack, and so are part of the format.
_PROCEDURES = {
    **{name: Procedure(command.step) for name, command in COMMANDS.items()},
    OPEN_PLAY: Procedure(open_play.open_play, gives_way=True),
    TURN: Procedure(turn.take_turn, turn.cancel_answers, gives_way=True),
    ZOOMED: Procedure(rulings.play_scenes),
    "showdown": Procedure(showdown.call_showdown, showdown.cancel_call),
    DEALING: Procedure(showdown.deal, showdown.abandon),
    SUMMONS: Procedure(finale.start_showdown, must_be_answered),
    "reroll-action": Procedure(actions.reroll),
    "reroll-card": Procedure(showdown.reroll),
    "reroll-oracle": Procedure(rolls.reroll),
    "reroll-try": Procedure(tries.reroll),
    "deadline-met": Procedure(world.meet_deadline, must_be_answered),
    "new-leader": Procedure(succession.ask_who_leads, must_be_answered),
    "next-goal": Procedure(goals.pick_goal, must_be_answered),
    "decision": Procedure(decisions.decide, must_be_answered),
    "ending": Procedure(finale.close, must_be_answered),
}
RULEBOOK = Rulebook(COMMANDS, _PROCEDURES, _due, story.with_rolls, _after_step)

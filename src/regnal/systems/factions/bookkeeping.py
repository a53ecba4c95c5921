from regnal.engine.asking import SKIP, SKIPS, ask_known
from regnal.engine.play import Play
from regnal.engine.question import Question, numbers
from regnal.systems.board.model import Board
from regnal.systems.board.steps import hand_over
from regnal.systems.factions.events import ConflictSettled, FactionRetired, TokensGiven, TokensSet
from regnal.systems.factions.model import Realm
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.refusal import Refusal
from regnal.text.words import number_between

MOST_TOKENS = 99


def end_conflict(play: Play) -> None:
    settle(play, ask_known(play, "conflict", "Which conflict is settled?", CONFLICT))


def settle(play: Play, conflict: int) -> None:
    question = Question(
        "How does it end?", SKIPS, aside=play.state.roster[conflict], kind="story", choices=SKIP
    )
    play.record(ConflictSettled(conflict, play.ask("outcome", question, str)))


def give(play: Play) -> None:
    giver = ask_known(play, "from", "Who gives?", FACTION)
    receiver = ask_known(play, "to", "Who receives?", FACTION)
    name, held = play.state.roster[giver], play.state[Realm].factions[giver].tokens

    def read(typed: str) -> int:
        if giver == receiver:
            raise Refusal(f"{name} cannot give to itself; name another faction, or /cancel.")
        if not held:
            raise Refusal(f"{name} has no tokens to give; /tokens sets the number in hand.")
        return number_between(typed or "1", 1, held, f"{name} holds {held}, so the gift")

    tokens = play.ask(
        "n", Question("How many tokens?", aside="Enter: 1", choices=numbers(1, held)), read
    )
    play.record(TokensGiven(giver, receiver, tokens))


def set_tokens(play: Play) -> None:
    faction = ask_known(play, "faction", "Whose tokens?", FACTION)
    held = play.state[Realm].factions[faction].tokens
    tokens = play.ask(
        "n",
        Question("How many does it hold?", aside=f"Enter: {held}"),
        lambda typed: number_between(typed or str(held), 0, MOST_TOKENS, "The tokens in hand"),
    )
    play.record(TokensSet(faction, tokens))


def retire(play: Play) -> None:
    roster = play.state.roster
    faction = ask_known(play, "faction", "Which faction leaves the story?", FACTION)
    for conflict, sides in play.state[Realm].conflicts.items():
        if (faction,) in (sides.attackers, sides.defenders):
            raise Refusal(
                f"{roster[faction]} is alone on its side of {roster[conflict]}; "
                "/end that conflict or change its sides first."
            )
    play.record(FactionRetired(faction))
    for place in play.state[Board].held_by(faction):
        hand_over(play, place, None)

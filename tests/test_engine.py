import pytest
from msgspec.structs import replace

from regnal.chance.seeds import SeededRandom
from regnal.engine.play import Command, Play, Procedure
from regnal.engine.question import Question
from regnal.events import EVENTS
from regnal.events.oracle import Consulted, OracleAsked
from regnal.events.story import StoryTold
from regnal.game.rulebook import RULEBOOK
from regnal.state.fields import Id, renumbered
from regnal.state.model import State


def test_an_event_is_found_through_a_shared_base_which_is_not_itself_one():
    assert OracleAsked in EVENTS and Consulted not in EVENTS


def test_a_step_may_not_record_before_its_last_question():
    def step(play):
        play.record(StoryTold("too soon"))
        play.listen(Question("And then?"))

    rulebook = replace(RULEBOOK, procedures={"hasty": Procedure(step)})
    play = Play(rulebook, State(), None, SeededRandom({}, 1))
    with pytest.raises(AssertionError, match="records nothing"):
        play.command(Command("hasty", step), "")


def test_a_merge_joins_the_lists_of_two_ids_and_otherwise_keeps_the_survivors():
    assert renumbered({1: [2], 2: [3]}, dict[Id, list[Id]], 2, 1) == {1: [1, 3]}
    assert renumbered({1: "kept", 2: "gone"}, dict[Id, str], 2, 1) == {1: "kept"}

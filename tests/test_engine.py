from types import ModuleType

import pytest

from regnal.engine.luck import Luck
from regnal.engine.play import Play
from regnal.engine.question import Question
from regnal.engine.rulebook import Command, Rulebook, System, events_in
from regnal.systems import RULEBOOK
from regnal.systems.oracle import events
from regnal.systems.story.events import Bookmark, StoryTold


def test_events_are_found_through_a_shared_base_which_is_not_itself_one():
    assert events_in(events)[:3] == [events.OracleAsked, events.Rolled, events.Talked]
    importer = ModuleType("importer")
    importer.Rolled = events.Rolled
    assert events_in(importer) == []


def test_a_step_may_not_record_before_its_last_question():
    def step(play):
        play.record(StoryTold("too soon"))
        play.listen(Question("And then?"))

    command = Command("hasty", "", step=step)
    system = System(title="Hasty", parts=[Bookmark], events=[], commands=[command])
    rulebook = Rulebook([*RULEBOOK.systems, system])
    with pytest.raises(AssertionError, match="records nothing"):
        Play(rulebook, rulebook.new_state(), None, Luck({}, 1)).command(command, "")

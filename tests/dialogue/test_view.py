import msgspec
import pytest

from regnal.dialogue.game import Stale, View
from tests.helpers import ARGUING, WAR


def test_a_view_is_plain_data_and_changes_nothing(game):
    game.type(*ARGUING, "/fact Varn; heavy cavalry")
    before = game.everything(), game.files()
    view = game.dialogue.view()
    assert (view.actor, view.question.kind) == ("House Varn", "argument")
    assert [each.line for each in view.question.choices] == ["+ #1", "- #1", "/stake", "/zoom", ""]
    encoded = msgspec.json.encode(view)
    assert msgspec.json.encode(msgspec.json.decode(encoded, type=View)) == encoded
    assert game.dialogue.view() == view
    assert game.dialogue.opening() == game.dialogue.opening()
    assert (game.everything(), game.files()) == before


def test_a_line_for_an_earlier_position_is_not_played(game):
    game.type(*WAR, "/turn", "/next", "Seize Greyford")
    version = game.dialogue.version
    game.reopen()
    game.dialogue.send("2", version)
    with pytest.raises(Stale):
        game.dialogue.send("2", version)
    game.type("/undo")
    assert game.dialogue.version != version


def test_a_turn_and_a_showdown_can_be_played_by_choices_alone(game):
    game.type(*WAR, "/character Korr;", "/character Sable;", "/turn")
    for _ in range(90):
        question = game.dialogue.question
        for choice in question.choices:
            entries = len(game.history.session.entries)
            if question.kind != "list":
                game.type(choice.line)
            if len(game.history.session.entries) > entries:
                game.type("/undo")
        if question.kind == "list":
            game.type(", ".join(choice.line for choice in question.choices))
        elif game.json["showdowns"] and not question.text:
            break
        else:
            lines = [choice.line for choice in question.choices if choice.group != "idea"]
            lines = [line for line in lines if line not in ("/saga", "/scene")]
            game.type("Raid" if question.kind == "aim" else "" if "" in lines else lines[-1])
    assert len(game.json["actions"]) == 3
    assert game.json["showdowns"][0]["winner"]

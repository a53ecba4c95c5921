import re

from tests.export.helpers import ACTION
from tests.helpers import WAR


def test_a_session_in_lonelog(game):
    game.type(
        *ACTION[:-2], "1", "/reroll", "4", "They cross.", "/fact Varn; wet", "/forget Varn; wet"
    )
    game.type("/scene Camp", "? likely Rain?", "42", "/clock Flood; 4", "/thread Who told?")
    game.type("/roll 2d6", "7", "/character Ode; a nun", "/end fen; Peace.")
    game.edit("horses", "ponies")
    assert game.export("lonelog").document.partition("\n### S4")[0] == (
        """---
title: "Test"
start_date: 2026-03-02
last_update: 2026-03-02
tools: Regnal
---

# Test

## Session 1
*Date: 2026-03-02*

```lonelog
(note: Setting own-dice is on.)
[N:House Varn|faction|goal:Hold Greyford]
[N:Reedfolk|faction|goal:Keep the fens free]
[N:Lantern Abbey|faction|goal:Control the toll road]
=> New conflict, The Fen War: House Varn attacking Reedfolk. [Thread:The Fen War|Open]
```

### S1 *Turn 1: Thaw*

```lonelog
(note: Tokens: House Varn 3, Reedfolk 2, Lantern Abbey 1.)
```

### S2 *Attackers*

```lonelog
@(House Varn) Seize Greyford
d: +[ponies, salt & iron] -[mud] d6+1=2 vs TN 4 -> Fail (natural 1)
(retcon: rolled again)
d: d6+1=5 vs TN 4 -> Success
```

They cross.

```lonelog
=> [N:House Varn|wet]
=> [N:House Varn|-wet]
```

### S3 *Camp*

```lonelog
? Rain? (Likely)
-> Yes (d100=42)
[Clock:Flood 0/4]
[Thread:Who told?|Open]
d: 2d6=7
[N:Ode|a nun]
=> The Fen War is settled. [Thread:The Fen War|Closed]
```

Peace.
"""
    )


def test_no_text_ends_a_tag_or_a_fence(game, tmp_path):
    game.type("/faction A|B [the] C; 1; x]y", "/fact A|B; ``` [N:Forged] a>b", "/clock T|U]; 4")
    game.page.write_bytes(game.page.read_bytes().replace(b"\n", b"\r\n"))
    log = game.export("lonelog", tmp_path / "log.md").place.read_bytes().decode()
    assert re.findall(r"\[(\w+):([^\]|]+)([^\]]*)\]", log) == [
        ("N", "A/B (the) C", "|faction|goal:x)y"),
        ("N", "A/B (the) C", "|``` (N∶Forged) a›b"),
        ("Clock", "T/U) 0/4", ""),
    ]
    assert "\r" not in log and log.endswith("\n````\n")


def parsed(log):
    """Each thing's values, by the rules that Lonelog's Obsidian plugin has for merging tags."""

    def key(value):
        before, colon, _ = value.partition(":")
        return (before if colon else re.sub(r"\s+[-+]?\d+(\.\d+)?( ?/ ?\d+)?$", "", value)).lower()

    things = {}
    for kind, name, rest in re.findall(r"\[#?(N|L|Thread):([^\]|]+)([^\]]*)\]", log):
        is_known = (kind, name) in things and kind != "Thread"
        values = things[kind, name] = things[kind, name] if is_known else {}
        for value in rest.split("|")[1:]:
            if is_known and value.startswith("-"):
                values.pop(key(value[1:]), None)
            else:
                values[key(value)] = value
    counted = re.findall(r"\[(Clock|Track):([^\]]+) (\d+/\d+)\]", log)
    merged = {name: list(values.values()) for (_, name), values in things.items()}
    return merged | {name: [count] for _, name, count in counted}


def test_a_rename_or_a_merge_splits_nothing(game):
    game.type("/character Ode; a nun", "/thread Who told?", "/clock Flood; 4", "/character Od;")
    game.type("/fact Od; tall", "/rename Ode; Oda", "/rename told; Who lied?", "/merge Od; Oda")
    game.type("/rename Flood; Deluge", "/tick Deluge", "/close lied", "/character Oda; an abbess")
    assert parsed(game.export("lonelog").document) == {
        "Oda": ["tall", "an abbess"],
        "Who lied?": ["Closed"],
        "Deluge": ["1/4"],
    }


def test_namesakes_and_facts_do_not_overwrite_each_other(game):
    facts = ["owes: Varn", "owes: Reed", "goal: peace", "holds fort 1", "holds fort 2", "-1 morale"]
    game.type("/faction Ash; 1; Burn", *(f"/fact Ash; {fact}" for fact in facts))
    game.type(
        "/forget Ash; fort 1", "/retire Ash", "/faction Ash; 1; Rest", "/character Ash; a boy"
    )
    assert parsed(game.export("lonelog").document) == {
        "Ash": [
            *("faction", "goal:Rest", "owes – Varn", "owes – Reed", "goal – peace"),
            *("holds fort 2.", "−1 morale"),
        ],
        "Ash (2)": ["a boy"],
    }


def test_a_fact_struck_in_a_later_log_is_not_read_as_a_value(game):
    game.type("/character Ode;", "/fact Ode; tall", "/session", "/forget Ode; tall")
    assert parsed(game.export("lonelog").document) == {"Ode": []}


def test_every_die_and_card_is_given(game):
    game.type(
        "/roll 2d20", "/roll d6!", "/say 5%% off", "/showdown Who rules?; Korr, Ode", "", "", ""
    )
    first, second = re.search(r"2d20: (\d+) \+ (\d+)", game.journal).groups()
    log = game.export("lonelog").document
    assert f"d: 2d20={int(first) + int(second)} [{first} + {second}]\nd: d6! =" in log
    assert re.search(r"^d: (Korr|Ode) draws \w+[♠♥♦♣] -> \w", log, re.MULTILINE)
    assert "%%" not in log


def test_an_event_with_no_case_is_a_consequence_that_refers_to_its_things(game):
    game.type(*WAR, "/character Ode;", "/join Ode; Varn")
    line = game.export("lonelog").document.splitlines()[-2]
    assert line == "=> Ode belongs to House Varn. [#N:Ode] [#N:House Varn]"


def test_a_saga_loses_no_line_and_its_tags_add_up_to_the_game(game):
    game.type("/saga", "/meanwhile 6")
    log, played = game.export("lonelog").document, game.json
    things = parsed(log)
    for place in played["places"]:
        assert f"holder:{place['holder'] or 'nobody'}" in things[place["name"]]
    for each in (*played["places"], *played["characters"]):
        assert len([v for v in things[each["name"]] if "holder:" not in v]) >= len(each["facts"])
    assert played["ties"] and all(tie["text"] in log for tie in played["ties"])


def test_a_mention_does_not_reopen_a_closed_thread(game):
    game.type(*WAR, "/end fen; Peace.", "/rename Fen War; The Old War")
    assert parsed(game.export("lonelog").document)["The Old War"] == ["Closed"]


def test_a_fate_replaces_the_one_before(game):
    game.type("/character Jonah;", "/fate Jonah; captive")
    assert "[N:Jonah|captured]" in game.export("lonelog").document
    game.type("/fate Jonah; dead")
    assert parsed(game.export("lonelog").document) == {"Jonah": ["dead"]}


def test_every_heading_has_the_word_session_and_then_a_number(game):
    game.type(
        "/title session #1", "Rain.", "/session SESSION-2: Ash", "Sun.", "/session Ash", "Fog."
    )
    log = game.export("lonelog", sessions="all").document
    assert re.findall(r"(?m)^## (.*)", log) == ["Session 1", "Session 2: Ash", "Session 3: Ash"]


def test_at_play_detail_an_action_has_no_discarded_die(game):
    game.type(*ACTION[:-3], "? Rain?", "12", "", "1", "/reroll", "4", "They cross.")
    log = game.export("lonelog", detail="play").document
    assert log.count("Rain?") == 1 and "Fail" not in log and "Rolled 4" in log

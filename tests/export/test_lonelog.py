import re

from tests.export.helpers import ACTION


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

```
(note: Setting own-dice is on.)
[N:House Varn|faction|goal:Hold Greyford]
[N:Reedfolk|faction|goal:Keep the fens free]
[N:Lantern Abbey|faction|goal:Control the toll road]
=> New conflict, The Fen War: House Varn attacking Reedfolk. [Thread:The Fen War|Open]
```

### S1 *Turn 1: Thaw*

```
(note: Tokens: House Varn 3, Reedfolk 2, Lantern Abbey 1.)
```

### S2 *Attackers*

```
@(House Varn) Seize Greyford
d: +[ponies, salt & iron] -[mud] d6+1=2 vs TN 4 -> Fail (natural 1)
(retcon: rolled again)
d: d6+1=5 vs TN 4 -> Success
```

They cross.

```
=> [N:House Varn|wet]
=> [N:House Varn|-wet]
```

### S3 *Camp*

```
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
        ("N", "A/B (the) C", "|``` (N:Forged) a›b"),
        ("Clock", "T/U) 0/4", ""),
    ]
    assert "\r" not in log and log.endswith("\n````\n")

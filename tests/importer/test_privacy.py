"""What its owner marked private is published nowhere."""

import re
from random import Random

import pytest

from regnal.tables.note_syntax import parse
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES, regnal
from tests.importer.helpers import by_name, post, published

MARKED = {
    **{
        f"Factions/Front {number}.md": f"---\n{field}\n---\n"
        for number, field in enumerate(
            [
                *("draft: true", "Draft: Yes", "private: 'true'", "gm_only: true", "gmOnly: on"),
                *("publish: false", "published: no", "dg-publish: False", "share: false # later"),
                *("visibility: GM", "visibility: dm-only", "status: Draft", "audience: referee"),
                *("status:\n  - alive\n  - secret", "publish: private", "publish: true\ndraft: y"),
                *(
                    "tags: [war, secret]",
                    "tags: war gm-only",
                    "tags:\n  - #private",
                    "tags: a/draft",
                ),
                *("draft: true\ngoal: [", "goal: [\ntags:\n  - spoiler"),
            ]
        )
    },
    "Factions/Toml.md": "+++\ndraft = true\n+++\n",
    "Factions/Unclosed.md": "---\npublish: false\n",
    "Factions/Windows.md": "---\r\ndraft: true\r\n---\r\n".encode("utf-16"),
    "Factions/Dataview.md": "Spies.\n\npublic:: false",
    "Factions/Inline.md": "Spies, [visibility:: gm].",
    "Factions/Bold.md": "Spies.\n\n- **Visibility:** GM only",
    "Factions/Notion.md": "# Notion\n\nStatus: Hidden",
    "Factions/Tagged.md": "Not met yet. #secret",
    "Factions/Commented.md": "Spies. %% #gm %%",
    "Factions/Moths (GM).md": "",
    "Factions/Moths - DM Notes.md": "",
    "Factions/_private/Owls.md": "",
    "99 DM's Notes/Factions/Bats.md": "",
    "GM Vault/NPCs/Spy.md": "",
    "NPCs/GM notes.md": "",
    "Secret NPCs/Heir.md": "",
    "_drafts/Post.md": "---\ntype: session\n---\n",
    "Sessions/Session 2 DRAFT.md": "",
    "Sessions/Session 3.md": "Told.\n\n#spoilers",
}
OPEN = {
    "Factions/Secret Service.md": "---\ntags: [secret-society]\nstatus: secret society\n---\n",
    "Factions/Secret Societies/Hidden Hand.md": "---\ndraft: false\npublish: true\n---\n",
    "Factions/The Secret.md": "---\nsecret: They are broke\n---\nA private army.",
    "Factions/Top Secret.md": "",
    "Factions/Private Eyes/Private Eyes.md": "Sleuths.",
    "Factions/Privateers.md": "`#secret`\n\n```leaflet\nhidden: true\n```",
    "Factions/Draft Board.md": "Clerks.\n\n> [!secret]\n> They take bribes.",
}
PASSAGES = [
    "> [!SECRET]+ Title LEAK\n> LEAK\nLEAK\n>\n> - LEAK",
    ">[!gm-only]\n>LEAK",
    "> [!note] For the GM\n> LEAK",
    "> [!warning]- Spoilers ahead!\n> LEAK",
    "> [!info|dm] LEAK",
    "> > [!spoiler]\n> > LEAK",
    "-\t> [!gm]\n\t> LEAK",
    "> [!gm]\n> LEAK %% LEAK\n> LEAK\n> LEAK %% LEAK\n> LEAK <!-- LEAK --> 5%%%% LEAK",
    "{% comment %}LEAK{% endcomment %}",
    "{%- comment -%}\nLEAK %% LEAK %%\n\n# LEAK\n{%- endcomment -%}",
    "{% # LEAK %}",
    "{::comment}\nLEAK\n{:/}",
    "{{/* LEAK */}}",
    "{{< spoiler >}}\nLEAK\n{{< /spoiler >}}",
    "[//]: # (LEAK)",
    "<!-- LEAK 50%% LEAK\n\nLEAK -->",
    "%%\nLEAK\n\n```\nLEAK\n```\n%%",
    '<div class="box secret">\n<div>LEAK</div>\n\nLEAK\n</div>',
    "<details>\n<summary><b>GM notes</b></summary>\n\nLEAK\n</details>",
    "````ad-secret\nLEAK\n\n```\nLEAK\n```\n````",
    "```ad-note\ntitle: GM only\nLEAK\n```",
    "```ad-note\n> [!secret]\n> LEAK\n```",
    ":::secret\nLEAK\n\nLEAK\n:::",
    "!!! spoiler\n    LEAK\n\n    LEAK",
    "||LEAK||",
    "## GM Notes\nLEAK\n\n### LEAK\n<!--\n## LEAK\n-->\nLEAK\n\n## Later",
    "## Secrets and Clues\n- LEAK\n\n# Later",
    "**GM note:** LEAK\nLEAK",
    "**Secrets**\n\n- LEAK",
    "secret:: LEAK",
    "- GM only\n\t- LEAK",
    "- LEAK #secret\n\t- LEAK",
    "LEAK and\nLEAK #gm/plot",
    "| Secret | Who |\n| --- | --- |\n| LEAK | LEAK |",
    "| Who | Secret |\n| --- | --- |\n| LEAK | LEAK |",
]


def test_the_marked_vault(bring, tmp_path):
    game = bring("marked-private")
    exported = published(game, tmp_path / "out")
    assert re.findall("LEAK|Moth|Chapel|Heir|Patron|referee", exported) == []
    assert list(by_name(game, "factions")) == ["Tide Watch"]
    assert post(game) == "We reached the harbour.\n\nWe slept."
    assert "LEAK2 the pilot is a spy. %%" in game.folder.page(1).read_text(encoding="utf-8")
    for named in (
        "Moth Court.md (draft: true)",
        "Masked Patron.md (in GM Only)",
        "The Real Heir.md (publish: false)",
        "Under Chapel.md (visibility: gm-facing)",
        "Session 2.md (draft: true)",
        "private notes, in: Sessions/Session 1.md",
    ):
        assert named in game.report


def test_private_takes_the_notes_and_still_hides_passages(tmp_path):
    done = regnal(tmp_path, "import", "Test", FIXTURES / "imports/marked-private", "--private")
    assert "2 factions" in done.stdout and "open to publishing" in done.stdout
    exported = regnal(tmp_path, "export", "Test", "--to", "markdown", "--session", "all").stdout
    assert re.findall(r"LEAK\d", exported) == ["LEAK4", "LEAK1"]


def test_a_note_that_came_in_before_it_was_marked(bring):
    bring({"NPCs/Heir.md": "", "NPCs/Oda.md": ""})
    assert "an earlier import took it in" in bring({"NPCs/Heir.md": "#secret"}).warnings


def test_the_ways_to_mark_a_note(bring):
    game = bring(MARKED | OPEN)
    assert [path for path in MARKED if f"{path} (" not in game.report] == []
    assert set(by_name(game, "factions")) == {path.split("/")[-1][:-3] for path in OPEN}
    assert (game.json["characters"], game.history.session.number) == ([], 1)


def test_a_vault_that_is_all_private(bring):
    with pytest.raises(Refusal, match=r"NPCs/Heir.md \(#gm\); --private"):
        bring({"NPCs/Heir.md": "#gm"})


@pytest.mark.parametrize("passage", PASSAGES)
def test_the_ways_to_mark_a_passage(bring, passage):
    text = f"Before.\n\n{passage}\n\nAfter."
    game = bring({"Sessions/1.md": text, "Factions/Ash.md": text.replace("LEAK", "[goal:: LEAK]")})
    assert re.findall(r"\w+", post(game).replace("Later", "")) == ["Before", "After"]
    assert game.folder.page(1).read_text(encoding="utf-8").count("LEAK") == passage.count("LEAK")
    assert "LEAK" not in str(game.json)


@pytest.mark.parametrize(
    "text",
    [
        "**GM:** The door opens.\n\nDM: It shuts.",
        "## The Secret Service\n\nIt kept a secret: none.",
        "> [!note] A private word\n> Said.",
        "Hidden.\n\nThen found.",
        "| a || b |\n| --- | --- | --- |\n| c || d || e |",
    ],
)
def test_what_only_sounds_private(bring, text):
    game = bring({"Sessions/1.md": text})
    assert text in game.folder.page(1).read_text(encoding="utf-8") and "Private" not in game.report


def test_passages_in_any_company_stay_private(bring):
    rng = Random(1)
    others = [
        "Told.",
        "`%%` is a mark.",
        "- a\n- b",
        "> Said.",
        "```\ncode\n```",
        "`iv-meter:a|1|2`",
    ]
    others += ["{% include a %}", "![[LEAK]]", "```dataview\nLIST\n```"]
    pieces = PASSAGES + others * 3
    notes = {
        f"Sessions/{number}.md": "Told.\n\n" + "\n\nTold.\n\n".join(rng.sample(pieces, 8))
        for number in range(1, 41)
    }
    assert "LEAK" not in bring(notes).export("markdown", sessions="all").document


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a `<!-- b -->` c", "a <!-- b --> c"),
        ("a `b %% c %%` d", "a b d"),
        ("a <!-- b\nc --> d", "a d"),
        ("a <!-- 5%% --> b", "a b"),
        ("a %% <!-- %% b", "a b"),
        ("a <!-- b\n%% c --> d %% e", "a"),
        ("a %% b\n\nc", "a"),
    ],
)
def test_an_import_a_page_and_a_table_agree_on_comments(bring, written, shown):
    def said(text):
        return " ".join(text.replace("`", "").split())

    game = bring({"Sessions/1.md": written})
    game.page.write_text(f"{game.journal}\n{written}", encoding="utf-8")
    entries = [each.content for each in parse(written).walk() if each.type == "inline"]
    assert [said(post(game, 1)), said(post(game, 2)), said(" ".join(entries))] == [shown] * 3

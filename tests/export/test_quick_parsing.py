from random import Random

from regnal.export import job, quick_parsing
from regnal.export.parsing import parse
from regnal.export.quick_parsing import parse_page
from regnal.export.to_html import to_html
from regnal.export.to_markdown import MarkdownWriter
from regnal.text.obsidian import front_matter_fields
from tests.export.helpers import everything_exported
from tests.helpers import ROOT

PLAIN = ["word", "Ёж", "**bold**", "**two words**:", "4", "=", "&", "(a)", '"said"', "it's", "!"]
MARKUP = [
    *("*a*", "**", "**a.**b", "a**b**", "***a***", "**a****b**", "_a_", "`a`", "[a](b)", "[[a|b]]"),
    *("==a==", "&amp;", "\\*", "<a>", "#", "^id", "|", "~~a~~", "www.a.example", "  ", "\xa0", "-"),
    *("1.", "[ ]", "[a]: b", "[a]", "```", "^[a]", "+", "---", "\u2003", "\x85", "**é**\xa0"),
]
OPENINGS = ["", "", "## ", "> ◆ ", "> ◆ ", "> ", "- ", "    ", "  ", "1. ", "####### "]
BREAKS = [*["\n\n"] * 6, "\n", "\n\n\n", "\n \n"]


def read(blocks):
    markdown = MarkdownWriter(for_site_builder=False).write(blocks)
    return to_html(blocks), markdown, [(each.lines, each.is_mechanics) for each in blocks]


def test_any_page_is_read_as_the_real_parser_reads_it():
    luck = Random(1)

    def line():
        return " ".join(luck.choice(PLAIN if luck.random() < 0.9 else MARKUP) for _ in range(3))

    for _ in range(1500):
        page = ""
        for opening in luck.choices(OPENINGS, k=4):
            items = f"\n>\n> - {line()}\n> - {line()}" if luck.random() < 0.3 else ""
            page += opening + line() + items + luck.choice(BREAKS)
        assert read(parse_page(page, 1)) == read(parse(page, 1)), page


def test_little_of_a_played_page_is_left_to_the_real_parser(monkeypatch):
    page = next(ROOT.glob("journals/*/session-002.md")).read_text(encoding="utf-8")
    left = []
    monkeypatch.setattr(quick_parsing, "parse", lambda text, _: left.append(text) or [])
    assert len(parse_page(page, 2)) > 5 * len(left)


def test_front_matter_is_read_as_yaml_reads_it():
    for title in ("Session 1", "It's: here, no?", " a - b ", 'a\\"b', "[[a]]", "a # b", "Ёж"):
        source = f'title: "{title}"\ncampaign: "Test"\ndate: 2026-03-02\n'
        assert quick_parsing.front_fields(source) == front_matter_fields(source) != {}


def test_an_unedited_page_is_exported_as_if_it_had_been_compared(game, tmp_path, monkeypatch):
    game.type("/saga 4", "/meanwhile 2", "/say One.\n\nTwo %% private %%.", "/session", "/turn")
    game.type("/session", "/say - a list\n- of two")
    quick = everything_exported(game, tmp_path / "quick")
    monkeypatch.setattr(job, "in_order", lambda *_: None)
    assert everything_exported(game, tmp_path / "compared") == quick

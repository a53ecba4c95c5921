import re

from regnal.game.saga.queries import QUERIES
from tools.generate import PAGES, ROOT, generated


def test_the_example_the_screens_and_the_reference_are_current():
    stale = [path.name for path, data in generated().items() if path.read_bytes() != data]
    assert not stale, "run: make generated"


def test_links_within_the_manual_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_manual_lists_each_query_with_the_kind_of_thing_that_it_finds():
    text = (ROOT / "docs/modding.md").read_text(encoding="utf-8")
    table = text.partition("| Query |")[2].partition("\n\n")[0]
    listed = dict(re.findall(r"^\| `(.+?)` \| (\w+) \|", table, re.MULTILINE))
    assert listed == {name: query.kind for name, query in QUERIES.items()}

import re

from tools.generate import PAGES, generated


def test_the_example_the_screens_and_the_reference_are_current():
    stale = [path.name for path, data in generated().items() if path.read_bytes() != data]
    assert not stale, "run: make generated"


def test_links_within_the_manual_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)

"""Real Hugo and real Jekyll must show every awkward text as it was typed."""

import os
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
from bs4 import BeautifulSoup

from tests.helpers import WAR, Game, needs

AWKWARD = [
    "{{omen}}",
    "{% sigil %}",
    "{{< rune >}}",
    "{{% glyph",
    "&#123; is a brace",
    "<name unknown>",
    "<details>hidden</details>",
    "salt | iron",
    "{: .class} and $$ and ~~ and a -- b",
]
URLS = ["https://b.example/~ann/_map--2", "https://b.example/?a==1&b=$2#c"]
TITLE = 'War: "a" {{b}} #c <d>'
LAYOUTS = {
    "hugo": {
        "config.toml": 'baseURL = "https://a.example/"',
        "layouts/_default/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}",
        "layouts/_default/list.html": "{{ .Title }}",
    },
    "jekyll": {"_layouts/post.html": "<h1>{{ page.title | escape }}</h1>{{ content }}"},
}
COMMANDS = {"hugo": ["hugo", "-d", "built"], "jekyll": ["jekyll", "build", "-d", "built"]}


@pytest.mark.parametrize("builder", LAYOUTS)
def test_awkward_texts(builder, tmp_path):
    needs(builder)
    game = Game(tmp_path, "Salt: & Iron")
    game.now = datetime.now(timezone(timedelta(hours=14))) - timedelta(minutes=1)
    (game.folder.path / "map.png").write_bytes(b"picture")
    game.type(f"/session {TITLE}", *WAR, "/turn Thaw, 1204", "> one\n> two", "![](map.png)")
    game.type('Seen from ![a "{{gate}}" >}} \\ arch|240](map.png) above.')
    stories = [text for text in AWKWARD if not text.startswith("&")]  # in story, that is Markdown
    for text in stories:
        game.type(f"story {text}", f"`code {text}`", f"```\nfence {text}\n```")
    for text in AWKWARD:
        game.type(f"/fact Varn; fact {text}", f"/scene scene {text}")
    game.type("A ==bright== day[^a]", "[^a]: Or {{so}} they say.", "- [x] done")
    game.type("| Sign | Means |\n| - | - |\n| `a\\|b` | either |", f"See {', or '.join(URLS)}.")
    game.type("/next", "Raid; 3", "a; - b", "")
    site = tmp_path / "site"
    for name, text in LAYOUTS[builder].items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    game.export(builder, site)

    environment = {**os.environ, "TZ": "Etc/GMT+12", "LANG": "C.UTF-8"}
    built = subprocess.run(
        COMMANDS[builder], cwd=site, env=environment, capture_output=True, text=True, check=False
    )
    assert built.returncode == 0 and "error" not in (built.stdout + built.stderr).lower(), built
    (file,) = [path for path in (site / "built").rglob("*.html") if "session-002" in str(path)]
    page = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
    assert page.h1.text == f"Salt: & Iron, Session 2: {TITLE}"
    expected = [f"{place} {text}" for place in ("story", "code", "fence") for text in stories]
    expected += [f"{place} {text}" for place in ("fact", "scene") for text in AWKWARD]
    assert [text for text in expected if text not in page.text] == []
    assert "Or {{so}} they say." in page.find(id=page.select_one("sup a")["href"][1:]).text
    assert "A bright day" in page.text and "☑ done" in page.text
    assert [cell.text for cell in page.select("td")] == ["a|b", "either"]
    assert [
        (link["href"], link.text) for link in page("a", href=True) if "b.example" in link["href"]
    ] == [(url, url) for url in URLS]
    assert len(page("table")) == 1 and page.select("blockquote br") and page.select("blockquote li")
    sized = page.find("img", width="240")
    assert sized["src"] == page.img["src"] and "{{gate}}" in sized["alt"]
    assert (site / "built" / page.img["src"].lstrip("/")).read_bytes() == b"picture"

import os
import re
from contextlib import suppress
from random import Random

import pytest
from bs4 import BeautifulSoup

from regnal.events.world import ThreadOpened
from regnal.export.formats import FORMATS
from regnal.state.news import news
from regnal.text.refusal import Refusal
from tests.export.helpers import ACTION, hide, play_turns, site_of, take_a_side, words
from tests.export.statements import WORDS, Facts
from tests.helpers import WAR, Game, seeds
from tests.test_laws import random_line

SEEDS = seeds(2, 1 + int(os.environ.get("REGNAL_LAW_SEEDS", "2")))[1:]
LAND = (
    *WAR,
    *("/place Varnhold; Varn; Greyford", "/place Greyford; Reed; Mill", "/take Abbey; Mill"),
    *("/place Fen; Reed; Mill", "/set own-dice on"),
)


def chapter(game, **order):
    return game.export("markdown", detail="chapter", **order).document


def false_statements(facts, page):
    found = []
    for block in page.select("article h2, article p"):
        if block.name == "h2":
            turn = re.match(r"Turn (\d+)", block.text)
            facts.now = facts.end
            facts.turn = (
                int(turn[1]) if turn else None if WORDS["balance"] in block.text else facts.turn
            )
        elif "quiet" not in block.get("class", ()):  # the introductions have tests of their own
            text = block.text.removeprefix("Elsewhere. ")
            for bracket in re.findall(r" \([^()]*\)", text):
                if not any(bracket in each for each in facts.said[facts.turn or 0]):
                    text = text.replace(bracket, "")
            found.append(facts.false_part(text))
    return list(filter(None, found))


def page_of(game, session):
    html = game.export("html", detail="chapter", sessions=str(session)).document
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("way", ["watched", "passed", "played", "saga"])
def test_four_turns_are_short_true_and_name_every_loss(tmp_path, seed, way):
    game = Game(tmp_path, seed=seed)
    game.type("/saga" if way == "saga" else "/realm 5")
    if way != "watched":
        take_a_side(game)
    for session in (1, 2):
        play_turns(game, 4) if way in ("played", "saga") else game.type("/meanwhile 4")
        page, facts = page_of(game, session), Facts(game.history, session)
        assert false_statements(facts, page) == []
        limit = 800 if way == "saga" else 650  # a saga has more fates and goals, which all stay
        assert len(re.sub(r"!\[.*", "", chapter(game)).split()) <= limit
        turns = chapter(game).split("\n## ")
        assert max(each.count("**Elsewhere.**") for each in turns) <= 1
        name, lines = facts.end.roster, page.article.text.lower().split(". ")
        for place in facts.places_lost():
            loser = facts.holder(place, facts.start)
            assert any(name[place].lower() in it and name[loser].lower() in it for it in lines)
        game.type("/session")


def test_the_check_of_statements_finds_a_false_one(game):
    game.type("/realm 5", "/meanwhile 4")
    facts = Facts(game.history, 1)
    facts.turn, _, place, *sides, _ = next(each for each in facts.log if each[1] == "taken")
    holder, former, place = (facts.end.roster[id] for id in (*sides, place))
    assert facts.false_part(f"{holder} took {place} from {former}.") == ""
    assert facts.false_part(f"{former} took {place} from {former}.")


def test_the_players_words_stand_whole_once_and_in_order(game):
    own = ["It *begins*.", "> Said.", "Talk in the hall.", "They cross.", "- one\n- two", "Late."]
    game.type(*LAND, own[0], own[1], "/star", "/turn Thaw", "/scene The hall", own[2], "/next")
    game.type("Seize Greyford; 3", "", "", "6", own[3], f"/say {own[4]}", "Flood the road; 2")
    game.type("", "", "1", "")
    game.page.write_text(f"{game.journal}\n{own[5]}\n", encoding="utf-8")
    told = chapter(game)
    assert [each for each in told.split("\n\n") if each in own] == own
    assert told.count("Said.") == 1
    assert "Reedfolk tried in vain to flood the road." in told
    assert "They cross.\n\nHouse Varn took Greyford from Reedfolk." in told


def seize(game, place, die):
    """House Varn makes one attempt in a turn of its own."""
    game.type("/goal Varn; Be feared", "/turn", "/next", f"Seize {place}; 1")
    while game.question != "What does your d6 show?":
        game.type("")
    game.type(die)
    while game.question:
        game.type("")


def test_patterns_are_noticed(game):
    def next_chapter(*lines, seizing=()):
        game.type("/session", *lines)
        for place, die in seizing:
            seize(game, place, die)
        return chapter(game)

    game.type(*LAND)
    held = next_chapter(seizing=[("Greyford", "1")] * 2)
    assert "again" not in held and "The Stand at Greyford" in held
    taken = next_chapter(seizing=[*[("Greyford", "1")] * 3, ("Greyford", "6")])
    assert "Yet again, House Varn failed to take Greyford from Reedfolk." in taken
    assert "At last House Varn took Greyford from Reedfolk." in taken
    assert "Having lost Greyford to House Varn, Reedfolk" in next_chapter("/take Reed; Varnhold")
    regained = next_chapter(seizing=[("Varnhold", "6")])
    assert "House Varn won Varnhold back from Reedfolk." in regained
    turned = next_chapter("/relation Varn; Abbey; allied", seizing=[("Mill", "6")])
    assert "House Varn broke faith with Lantern Abbey, and took Mill from them." in turned
    assert "The Treachery of House Varn" in turned


def test_it_opens_on_the_players_side_and_closes_on_what_is_open(game):
    game.type(*LAND, "/rival Varn; warlike", "/rival Abbey; cautious", "/character Ulla;")
    game.type("/join Ulla; Reed", "/appoint Ulla; leader", "/thread Who opened the gate?")
    game.type("/clock The flood; 3", "/tick flood; 2", "/title Mine", "/turn")
    title, opening, others, picture, *_, closing = chapter(game).split("\n\n")
    assert (title, picture[:2]) == ("# Test, Session 1: Mine", "![")
    assert opening.startswith(
        "This is the story of **Reedfolk**, led by Ulla. They held Greyford and Fen, and wanted "
        "to keep the fens free. Their enemy was House Varn, who "
    )
    assert others.startswith("**House Varn** wanted to hold Greyford.")
    assert "nearly run out: “The flood”." in closing and "open: Who opened the gate?" in closing


def test_a_star_keeps_what_would_be_routine(game):
    game.type(*WAR, "/rival Varn; cautious", "/rival Abbey; cautious", "/turn", "/next")
    while game.question != "What happens?":
        game.type("")
    game.type("/star", "")
    action, starred = game.json["actions"][-1], chapter(game)
    assert action["narration"] in starred or action["target"] in starred.partition("## Turn")[2]


def test_nothing_private_or_cut_is_in_it(game):
    game.type(*LAND, "/faction Reedfolk; 2; GOAL %% NOTE %%", "/secret Varn; SECRET")
    game.type("/character LEADER;", "/join LEADER; Varn", "/appoint LEADER; leader", "/turn")
    game.type("/thread THREAD", "/showdown STAKES?; Ode red, Korr red", "AS", "", "")
    game.type("/take Varn; Fen", "/take Abbey; Greyford")
    for opening in ("Faction changed", "New character", "**LEADER** bel", "**LEADER** is"):
        hide(game, opening)
    for opening in ("Open thread", "**Fen** passes"):
        hide(game, opening)
    game.edit("Showdown: STAKES?", "A quarrel")
    game.edit("Lantern Abbey", "The Monks")
    told = chapter(game)
    assert re.findall("GOAL|NOTE|SECRET|LEADER|THREAD|STAKES|Abbey|Fen from", told) == []
    assert "keep the fens free" in told and "The Monks took Greyford from Reedfolk." in told


def test_a_place_merged_into_a_later_one_is_that_one_throughout(game):
    game.type(*LAND, "/rival Varn; warlike", "/rival Abbey; cautious", "/turn", "/take Reed; Mill")
    game.type("/session", "/place Old Mill", "/merge Mill; Old Mill")
    told = chapter(game, sessions="1")
    assert "Reedfolk took Mill from Lantern Abbey." in told and "now held three places." in told


def test_a_reworded_aim_is_told_in_its_new_words(game):
    game.type(*LAND)
    seize(game, "Fen", "1")
    game.edit("Seize Fen", "Go somewhere")
    assert "House Varn tried in vain to go somewhere." in chapter(game)


def test_it_needs_no_map_and_no_faction(game):
    game.type("Only words.")
    assert chapter(game) == "# Test, Session 1\n\nOnly words.\n"
    game.type(*ACTION)
    assert "![" not in chapter(game) and "**Reedfolk** meant to keep" in chapter(game)


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"json", "obsidian"}))
def test_every_format_with_details_has_it(game, tmp_path, format):
    game.type(*ACTION)
    files = game.export(format, tmp_path / "out", detail="chapter").files
    assert any(WORDS["balance"] in path.read_text(encoding="utf-8") for path in files)


def test_a_players_own_wording(game):
    game.folder.tables.mkdir(exist_ok=True)
    (game.folder.tables / "chapter.toml").write_text('[words]\nbalance = "Next time"')
    game.type(*ACTION)
    assert "## Next time" in chapter(game)


def test_all_of_a_saga_is_a_book(game):
    game.type("/saga 4", "/meanwhile 2", "/session Its own title", "/meanwhile 2")
    html = game.export("html", detail="chapter", sessions="all").document
    book = BeautifulSoup(html, "html.parser")
    headings = [book.select_one(f"{link['href']} h2").text for link in book.select(".contents a")]
    assert (book.h1.text, headings[0], headings[2:]) == (
        "Test",
        "The cast",
        ["Its own title", "Epilogue"],
    )
    assert [len(part("img")) for part in book("section")] == [0, 1, 1, 1]
    assert all(each.find_next_sibling("figcaption").text for each in book("img"))
    assert all(each["name"] in words(book.find(id="cast")) for each in game.json["characters"])
    assert " ".join(game.json["saga"]["epilogue"].split()) in words(book("section")[-1])
    site = site_of(game, detail="chapter")
    for link in site["chronicle"].select(".listing a[href]"):
        page, _, anchor = link["href"].partition(".html#")
        assert site[page].find(id=anchor)


def test_a_new_kind_of_event_is_published_through_its_news_alone(game, monkeypatch):
    def omen(self, state):
        return news("omen", 60, f"A comet stood over {state.roster[2]}", 2)

    monkeypatch.setattr(ThreadOpened, "news", omen)
    game.type(*WAR, "/turn", "/thread The comet")
    site = site_of(game)
    posts = (game.export("markdown", detail=it).document for it in ("chapter", "report", "summary"))
    for text in (*posts, words(site["chronicle"]), words(site["factions/reedfolk"])):
        assert text.count("A comet stood over Reedfolk.") == 1


def test_a_decision_that_the_player_narrated_has_its_situation_and_their_words_alone(game):
    game.type("/saga")
    take_a_side(game)
    while game.dialogue.question.kind != "decision":
        game.type({"": "/turn", "Scenes": "/next"}.get(game.question, ""))
    game.type("", "So be it.")
    (decision,) = [each for each in game.json["decisions"] if each["narration"] == "So be it."]
    quoted = page_of(game, 1).select("blockquote")[-1]
    assert decision["text"] in words(quoted)
    assert quoted.find_next_sibling("p", class_=None).text == "So be it."


@pytest.mark.parametrize("seed", SEEDS)
def test_any_play_and_any_cuts_make_a_chapter_of_only_what_is_left(tmp_path, seed):
    rng, game = Random(seed), Game(tmp_path, seed=seed)
    game.type(*WAR, "/rival Varn; warlike", "/saga 6" if seed % 2 else "/realm 4", "/meanwhile 2")
    for _ in range(200):
        with suppress(Refusal):
            game.type(random_line(rng))
    left = ""
    for page in map(game.folder.page, game.folder.pages()):
        front, *paragraphs = page.read_text(encoding="utf-8").split("\n\n")
        kept = [each for each in paragraphs if rng.random() > seed % 4 / 5]
        page.write_text("\n\n".join([front, *kept]), encoding="utf-8")
        left += " ".join(kept).lower()
    told = chapter(game, sessions="all", previously=True).lower()
    told += (
        game.export("html", detail="chapter", sessions="all").document.partition("<body")[2].lower()
    )
    state = game.history.state
    texts = [each.name for each in state.roster.entries.values()] + [
        each["text"] for each in game.json["goals"]
    ]
    plain = (each.lower() for each in texts if re.fullmatch(r"[\w ,]{9,}", each))
    assert [each for each in plain if each in told and each not in left] == []
    assert "secret7" not in told and "None" not in chapter(game, sessions="all")

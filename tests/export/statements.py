"""Checks each sentence of a chapter against the real record, with no help from the export."""

import re
import tomllib
from collections import defaultdict
from copy import deepcopy

from regnal.campaign.history import read_timeline
from regnal.events.board import PlaceTaken, RelationSet
from regnal.events.factions import ConflictSet
from regnal.events.showdown import ShowdownWon
from regnal.events.turn import SeenResult
from regnal.game.rules.goal_status import progress
from regnal.text.passage import Story
from tests.helpers import ROOT

DATA = tomllib.loads((ROOT / "tables" / "chapter.toml").read_text(encoding="utf-8"))
LINES, WORDS = DATA["lines"], DATA["words"]
NUMBERS = WORDS["numbers"].split()
ONE = {"side", "other", "third", "place", "leader", "person", "name"}
SEVERAL = {"sides", "others", "places", "lost", "winner"}
PARTS = ("led", "people_of", "pair", "why_", "about_")  # of sentences
NOT_OF_SIDES = ("hero", "nearly_due", "earlier_hook", "clock_full")


class Facts:
    """One session as it was played. `now` is the state of which a sentence speaks."""

    def __init__(self, history, session):
        state = history.state_before(1)
        self.log = []  # (turn, kind, ids…), of this session and those before
        self.said = defaultdict(set)  # by turn: news, and Regnal's paragraphs
        self.start = None
        for moment in read_timeline(history, with_blocks=True).moments:
            if moment.session > session:
                break
            if moment.session == session and moment.turn > state.turn and not self.start:
                self.start, self.logged_at_start = deepcopy(state), len(self.log)
            if moment.news:
                self.said[moment.turn].add(moment.news.text.rstrip(".") + ".")
            self.said[moment.turn] |= {it.text for it in moment.blocks if isinstance(it, Story)}
            self._note(moment, state)
        self.end = state
        self.ids = {named.name.lower(): id for id, named in state.roster.entries.items()}
        self.side = next(iter(state.own_factions), 0)
        self.now, self.turn = self.start, None

    def _note(self, moment, state):
        event, turn = moment.event, moment.turn
        if isinstance(event, ShowdownWon):
            showdown = state.showdowns.current
            cast = {each.who for each in showdown.cast}
            self.log.append((turn, "showdown", event.winner, cast, showdown.stakes))
        event.apply(state)
        if isinstance(event, SeenResult):
            self.log.append((turn, "action", deepcopy(state.realm.turn.action(event.action))))
        elif isinstance(event, PlaceTaken):
            self.log.append((turn, "taken", event.place, event.holder, event.former, event.ceded))
            if event.former and not state.board.held_by(event.former):
                self.log.append((turn, "landless", event.former))
        elif isinstance(event, RelationSet) and event.betrayal:
            self.log.append((turn, "betrayal", event.a, event.b))
        elif isinstance(event, ConflictSet):
            self.log.append((turn, "war", *event.sides.everyone))

    def false_part(self, text):
        """Returns the text from the first sentence that the record does not bear out."""
        subject = ""
        while text := text.strip():
            if self.turn and text.startswith(f"{WORDS['they']} "):
                text = text.replace(WORDS["they"], subject, 1)
            names = (each.name for each in self.end.roster.entries.values())
            subject = max((name for name in names if text.startswith(name)), key=len, default="")
            said = (each for each in self.said[self.turn or 0] if text.startswith(each))
            whole = [key for key in LINES if not key.startswith((*PARTS, *NOT_OF_SIDES))]
            ends = [*map(len, said), *(found.end() for found in self._true(whole, text))]
            if not ends:
                return text
            text = text[max(ends) :]
        return ""

    def _true(self, keys, text, **more):
        for key in keys:
            for line in LINES[key]:
                found = re.match(self._pattern(line) + r"(?= |$)", text, re.IGNORECASE)
                if found and getattr(self, key)(Given(self, found.groupdict() | more)):
                    yield found

    def _pattern(self, line):
        one = f"(?:{'|'.join(map(re.escape, sorted(self.ids, key=len, reverse=True)))})"
        several = rf"{one}(?:(?:, | and | of ){one})*|\w+ places|{WORDS['nothing']}"

        def group(found):
            kind = one if found[1] in ONE else several if found[1] in SEVERAL else ".+?"
            kind = f"{one}(?:, [^.]+?)?" if found[1] == "known" else kind
            return f"(?P<{found[1]}>{kind})"

        return re.sub(r"\\\{(\w+)\\\}", group, re.escape(line))

    def part(self, prefix, text, **more):
        keys = [key for key in LINES if key.startswith(prefix)]
        return any(found[0] == text for found in self._true(keys, text, **more))

    def logged(self, kind, *, ever=False):
        log = self.log[: self.logged_at_start] if self.now is self.start else self.log
        if self.turn:
            log = [it for it in self.log if it[0] == self.turn or (ever and it[0] < self.turn)]
        return [each[2:] for each in log if each[1] == kind]

    def took(self, place, holder, former, *, ever=False):
        return (place, holder, former) in (each[:3] for each in self.logged("taken", ever=ever))

    def holder(self, place, state=None):
        return (state or self.now).board.places[place].holder

    def land_of(self, side, state=None):
        return set((state or self.now).board.held_by(side))

    def places_lost(self):
        before = {id: place.holder for id, place in self.start.board.places.items()}
        return [id for id in before if before[id] not in (None, self.holder(id, self.end))]

    def at_war(self, a, b):
        return bool(self.now.realm.wars_between(a, b))

    def has_goal(self, side, text):
        return self.now.realm.factions[side].goal.rstrip(".").lower() == text.lower()

    def has_news(self, it, what):
        said = {each.lower() for each in self.said[self.turn or 0]}
        return f"{it.words['side']} {what}: {it.goal}.".lower() in said

    def is_near(self, side):
        return progress(self.now, side, self.now.goals.current[side]).is_near

    def wanted(self, side):
        goal = self.now.goals.current[side]
        return goal.target if goal.kind == "hold" else None

    def aimed_at(self, side):
        goal = self.now.goals.current[side]
        return (goal.target, goal.other) if goal.kind in ("humble", "avenge") else ()

    def is_fighting(self, other):
        return self.at_war(self.side, other) and not self.now.board.are_bound(self.side, other)

    def tries(self, side, place):
        """Yields, at each of its attempts on a place, how many it had made in a row."""
        count = 0
        for turn, kind, *rest in self.log:
            if kind == "taken" and rest[0] == place:
                count = 0
            elif kind == "action" and (it := rest[0]).seizes and not it.is_void:
                count += (it.faction, it.move.target) == (side, place)
                if turn == self.turn:
                    yield count

    def failed_at(self, side, place, holder):
        return any(
            (it.faction, it.move.target, it.opponent) == (side, place, holder) and not it.success
            for (it,) in self.logged("action")
            if it.seizes
        )

    def tried(self, side, aims, success):
        own = [it for (it,) in self.logged("action") if (it.faction, it.success) == (side, success)]
        known = {re.sub(r",? under [^,]+$", "", it.aim.lower()) for it in own}
        for aim in sorted(known | {it.aim.lower() for it in own}, key=len, reverse=True):
            aims = aims.lower().replace(f"to {aim}", "")
        return not aims.replace("and", "").strip(", ")

    # The rest are named for the keys of chapter.toml, and are given what stood in the line.

    def led(self, it):
        return self.now.world.holder_of("leader", it.side) == it.leader

    def people_of(self, it):
        return self.now.world.members(it.side) == [it.leader]

    def is_known(self, it):
        return it.known.lower() in self.ids or self.part(("led", "people_of"), it.known)

    def own_land(self, it):
        count = len(self.land_of(self.side))
        return it.several("places") == self.land_of(self.side) or it.counts("places", count)

    def own_wish(self, it):
        return self.has_goal(self.side, it.goal)

    def own_land_and_wish(self, it):
        return self.own_land(it) and self.own_wish(it)

    def wants(self, it):
        return self.is_known(it) and self.has_goal(it.first("known"), it.goal)

    def wars(self, it):
        return all(self.part("pair", each) for each in re.split(r", (?:and )?", it.pairs))

    def enemy(self, it):
        return self.at_war(self.side, it.other) and self.enemy_at_peace(it)

    def enemy_at_peace(self, it):
        return self.part("why_", it.why, other=it.words["other"])

    def why_attacked(self, it, *, own=False):
        sides = self.now.realm.conflicts[it.name]
        return (self.side if own else it.other) in sides.attackers and it.other in sides

    def why_captive(self, it, person="name"):
        who = self.now.world.character(getattr(it, person))
        return (who.faction, who.fate, who.by) == (self.side, "captive", it.other)

    def taken(self, it):
        return self.took(it.place, it.side, it.other)

    def taken_under(self, it):
        led = ((each.led_by, each.move.target) for (each,) in self.logged("action") if each.seizes)
        return self.taken(it) and (it.leader, it.place) in led

    def taken_back(self, it):
        holders = [each[2] for each in self.logged("taken", ever=True) if each[0] == it.place]
        return self.taken(it) and it.side in holders

    def taken_often(self, it):
        run = [each for each in self.logged("taken") if each[0] == it.place]
        last = it.side if "side" in it.words else it.other
        return it.counts("count", len(run)) and (run[0][2], run[-1][1]) == (it.other, last)

    def showdown(self, it):
        people = self.now.world.characters.keys() | self.end.world.characters.keys()
        cast = {it.first("winner"), *(it.several("others") & people)}
        return any(
            (winner, all_cast) == (it.first("winner"), cast)
            and stakes in it.words.get("question", stakes)
            for winner, all_cast, stakes in self.logged("showdown")
        )

    def holding(self, it):
        return it.counts("count", len(self.land_of(it.side)))

    def same(self, it):
        return self.holding(it) and self.land_of(it.side) == self.land_of(it.side, self.start)

    def ahead(self, it):
        second, most = sorted(len(self.land_of(id)) for id in self.now.realm.factions)[-2:]
        return len(self.land_of(it.side)) == most > second and it.counts("count", most)

    def goal_held_by(self, it):
        return self.wanted(self.side) == it.place and self.holder(it.place) == it.other

    def __getattr__(self, key):
        own = self.side
        checks = {
            "own": lambda it: self.is_known(it) and it.first("known") == own,
            "pair": lambda it: self.at_war(it.side, it.other),
            "allies": lambda it: all(
                self.now.board.relation(own, id) == "allied" for id in it.several("others")
            ),
            "enemy_plain": lambda it: self.now.board.relation(own, it.other) == "hostile",
            "why_betrayed": lambda it: (it.other, own) in self.logged("betrayal"),
            "why_we_betrayed": lambda it: (own, it.other) in self.logged("betrayal"),
            "why_took": lambda it: self.took(it.name, it.other, own),
            "why_we_took": lambda it: self.took(it.name, own, it.other),
            "why_sworn": lambda it: own in self.aimed_at(it.other),
            "why_we_swore": lambda it: it.other in self.aimed_at(own),
            "no_enemy": lambda _: not any(self.is_fighting(id) for id in self.now.realm.factions),
            "why_holds": lambda it: it.name in self.land_of(it.other),
            "why_covets": lambda it: self.wanted(it.other) == it.name,
            "why_we_attacked": lambda it: self.why_attacked(it, own=True),
            "taken_unheld": lambda it: self.took(it.place, it.side, None),
            "taken_in_answer": lambda it: (
                self.taken(it) and self.took(it.lost, it.other, it.side, ever=True)
            ),
            "taken_at_last": lambda it: self.taken(it) and max(self.tries(it.side, it.place)) > 2,
            "taken_from_ally": lambda it: (
                self.taken(it) and (it.side, it.other) in self.logged("betrayal")
            ),
            "taken_and_lost": lambda it: self.taken(it) and self.took(it.place, it.other, it.side),
            "taken_twice": lambda it: self.taken(it) and self.took(it.place, it.third, it.side),
            "ceded": lambda it: (it.place, it.side, it.other, True) in self.logged("taken"),
            "abandoned": lambda it: self.took(it.place, None, it.other),
            "landless": lambda it: (it.other,) in self.logged("landless"),
            "held": lambda it: all(
                self.failed_at(id, it.place, it.other) for id in it.several("sides")
            ),
            "repulsed": lambda it: self.failed_at(it.side, it.place, it.other),
            "repulsed_again": lambda it: (
                self.repulsed(it) and max(self.tries(it.side, it.place)) > 2
            ),
            "betrayed_at": lambda it: (
                (it.side, it.other) in self.logged("betrayal")
                and any(
                    (blow.faction, blow.opponent, blow.move.target) == (it.side, it.other, it.place)
                    for (blow,) in self.logged("action")
                    if blow.hostile
                )
            ),
            "did": lambda it: self.tried(it.side, it.done, True),
            "failed": lambda it: self.tried(it.side, it.failed, False),
            "did_and_failed": lambda it: self.did(it) and self.failed(it),
            "war": lambda it: all(
                (id, it.other) in self.logged("war") for id in it.several("sides")
            ),
            "goal_reached": lambda it: self.has_news(it, "reached a goal"),
            "goal_taken_up": lambda it: self.has_news(it, "took up a new goal"),
            "goal_kept": lambda it: self.wanted(own) == it.place and self.holder(it.place) == own,
            "goal_near": lambda it: self.own_wish(it) and self.is_near(own),
            "goal_next_door": lambda it: self.goal_held_by(it) and self.is_near(own),
            "war_goes_on": lambda it: all(self.at_war(own, id) for id in it.several("others")),
            "captive": lambda it: self.why_captive(it, "person"),
            "rival_near": lambda it: self.has_goal(it.side, it.goal) and self.is_near(it.side),
            "turns_left": lambda it: it.counts("count", self.now.turns_left),
            "last_turn": lambda _: self.now.turns_left == 0,
        }
        return checks.get(key) or getattr(self, _CHECKED_AS[key])


_CHECKED_AS = {
    **dict.fromkeys(("own_aim", "goal_open", "goal_new"), "own_wish"),
    **{"led_own": "led", "people_of_own": "people_of", "present": "is_known", "aim": "wants"},
    **{"wars_go_on": "wars", "new_enemy": "enemy", "taken_often_in_vain": "taken_often"},
    **{"showdown_with_stakes": "showdown", "new_allies": "allies"},
}


class Given:
    """What stood in a line: a name as its id, and other words as text."""

    def __init__(self, facts, words):
        self.ids, self.words = facts.ids, words

    def __getattr__(self, key):
        words = self.words[key]
        return self.ids[words.lower()] if key in (*ONE, "lost") else words

    def _in_order(self, key):
        names = "|".join(map(re.escape, sorted(self.ids, key=len, reverse=True)))
        return [self.ids[each] for each in re.findall(names, self.words.get(key, "").lower())]

    def several(self, key):
        return set(self._in_order(key))

    def first(self, key):
        return self._in_order(key)[0]

    def counts(self, key, number):
        first = self.words[key].partition(" ")[0]
        return first in (
            *NUMBERS[number : number + 1],
            str(number),
            "nothing" if not number else "",
        )

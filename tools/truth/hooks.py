"""Checks what each hook says against a log of events, without the queries that cast it.

The names are read from the hook's own text, and each claim is written from what its wordings say.
"""

import re
from types import SimpleNamespace

from regnal import events
from regnal.game.saga.hook_rules import hook_rules
from regnal.text.private import public
from tools.simulation import CONTENT
from tools.truth.replay import Replay

PRIVATE = "Xyzzy"  # stands in every note that the random games type


class HookChecker(Replay):
    def __init__(self):
        super().__init__()
        self.since = None  # the first turn since the last hooks
        self.transfers, self.fates, self.rolls, self.wars, self.alliances = [], [], {}, [], []
        self.given = []

    def check(self, game):
        for event in game.recorded:
            if isinstance(event, events.HooksGiven):
                self._check_all(event)
            for each in event.with_effects():
                self._log(each)
                each.apply(self.state)
        return self.checked

    def _log(self, event):
        state = self.state
        match event:
            case events.TurnBegan():
                self.since = self.since or event.number
            case events.PlaceTaken():
                self.transfers.append((state.turn, event))
            case events.FateSet() if event.fate != "free" or not self.can_act(event.character):
                self.fates.append((state.turn, event.character, event.fate))
            case events.SeenResult():
                self.rolls[event.action] = state.turn, state.realm.turn.action(event.action)
            case events.ConflictSet() if event.conflict not in state.realm.conflicts:
                self.wars.append((state.turn, event.conflict))
            case events.RelationSet(relation="allied"):
                self.alliances.append((state.turn, {event.a, event.b}))

    def _check_all(self, event):
        assert len(event.hooks) <= 3
        if event.is_drawn:
            self.since = None
        for hook in event.hooks:
            self.checked += 1
            self._keeps_secrets(hook.text)
            said = self._read(hook)
            assert self._claims(hook, said)[hook.rule](), hook
            self.given.append(hook)
        self.since = None

    def _keeps_secrets(self, text):
        world, roster = self.state.world, self.state.roster
        hidden = [roster[id] for id, it in world.projects.items() if it.hidden]
        secrets = [it.text for it in world.secrets.values()]
        known = {it.text for it in world.facts.values()}  # two factions may have had the same
        for each in (PRIVATE, "%%", "unseen", *hidden, *(set(secrets) - known)):
            assert each.lower() not in text.lower(), text

    def _read(self, hook):
        """Returns the ids and the quotations in its text, having checked every name in it."""
        ids, roster = {**hook.cast, "hero": hook.hero}, self.state.roster

        def group(found):
            role = found[1].replace("\\", "")
            if role in ids:
                name = public(roster[ids[role]])
                forms = name, *(name.split() if roster.kind_of(ids[role]) == "character" else ())
                return f"(?i:{'|'.join(map(re.escape, forms))})"
            return f"(?P<{role.rpartition('.')[2]}>.+?)"

        template = re.escape(hook_rules(CONTENT)[hook.rule].texts[hook.wording])
        pattern = re.sub(r"\\\{([\w\\.]+)\\\}", group, template)
        found = re.fullmatch(pattern.replace(r".+?)\.", r".+?)(?:\.|(?<=\?”))"), hook.text)
        assert found and hook.text.endswith("?") and "{" not in hook.text, hook
        assert roster[hook.hero].split()[0] in hook.text, hook
        said = {role: words.strip("“”") for role, words in found.groupdict().items()}
        tie = said.get("bond") or said.get("tie")
        assert ("kin" in ids) == bool(tie and self._is_tie(tie, ids["kin"], hook.hero)), hook
        return SimpleNamespace(**{**dict.fromkeys(("act", "result", "turn")), **ids, **said})

    def _is_tie(self, words, kin, hero):
        for tie in self.state.people.ties:
            a, b = (self.state.roster[id].split()[0] for id in (tie.a, tie.b))
            text = public(tie.text)
            after_name = f"{b}'s {text}" if tie.a == kin else f"whose {text} is {a}"
            if {tie.a, tie.b} == {kin, hero} and words in (after_name, f"{a} is {b}'s {text}"):
                return True
        return False

    def _claims(self, hook, it):
        state, board, world = self.state, self.state.board, self.state.world
        hero, since = hook.hero, self.since or state.turn + 1

        def holder(place):
            return board.places[place].holder

        def at():
            return state.sheets.at[hero] == it.here

        def beside():
            return at() and it.near in board.places[it.here].neighbours

        def under():
            return at() and holder(it.here) == it.old

        def moved(place, start):
            return [each for turn, each in self.transfers if each.place == place and turn >= start]

        def took(who, place, loser=None, ceded=False):
            last = moved(place, since)[-1]
            return (last.holder, last.ceded) == (who, ceded) and loser in (None, last.former)

        def did(who, kind=None, on=None, won=None, led=None):
            """Whether there was such an action. With no kind or target, any will do."""
            return any(
                turn >= since
                and who == each.faction
                and (kind is None or (each.move.kind if each.move else "aim") == kind)
                and (on is None or (each.move.target == on if each.move else names(each.aim, on)))
                and won in (None, each.success)
                and led in (None, each.led_by)
                and public(each.aim).startswith(it.act or "")
                and it.result in (None, "succeeded" if each.success else "failed")
                for turn, each in self.rolls.values()
            )

        def names(text, id):
            words = set(re.findall(r"\w+", public(state.roster[id]))) - {"The", "the", "of"}
            return bool(words & set(re.findall(r"\w+", public(text))))

        def new_war(a, b):
            return any(turn >= since and war in self.at_war(a, b) for turn, war in self.wars)

        def is_now(who, fate, fresh=False):
            is_news = any(each[1:] == (who, fate) and each[0] >= since for each in self.fates)
            return self.who(who).fate == fate and (is_news or not fresh)

        def held(who, by):
            return is_now(who, "captive") and self.who(who).by == by

        def stands(faction, *relations):
            return board.relation(hero, faction) in relations

        def troubled(id):
            facts = (each for each in world.facts_about([id]) if each.sign == "-")
            return it.trouble.lower() in (public(each.text).rstrip(".").lower() for each in facts)

        def is_open(about=None):
            threads = (
                public(state.roster[id]).rstrip(".") for id in state.roster.current("thread")
            )
            return it.matter in threads and (about is None or names(it.matter, about))

        def wants(place):
            goal = state.goals.current[it.them]
            return names(goal.text, place) and holder(place) != it.them

        def before(*rules):
            """Returns the turn of a hook on the same thing that was left alone, and is no older."""
            own = [each for each in self.given if each.subject == hook.subject]
            turns = [
                each.turn for each in own if each.rule in rules and each.turn <= state.turn - 2
            ]
            assert it.turn is None or int(it.turn) in turns
            return int(it.turn or turns[-1])

        def kept(place, start):
            return holder(place) == it.them and not moved(place, start + 1)

        def side(who):
            return self.who(who).faction == it.side

        def clock():
            clocks = (each for id, each in world.clocks.items() if state.roster[id] == it.time)
            return any(each.size / 2 <= each.filled < each.size for each in clocks)

        def building():
            own = (id for id, each in world.projects.items() if each.faction == it.old)
            return it.work.lower() in (state.roster[id].lower() for id in own)

        taken_here, taken_near = (
            ("here-taken", "here-taken-under"),
            ("near-taken", "near-taken-under"),
        )
        friendly = "friendly", "allied"
        return {
            "here-taken": lambda: at() and took(it.them, it.here),
            "here-taken-under": lambda: (
                at() and took(it.them, it.here) and did(it.them, "seize", it.here, True, it.who)
            ),
            "occupied": lambda: at() and kept(it.here, before(*taken_here)),
            "here-ceded": lambda: at() and took(it.them, it.here, it.old, ceded=True),
            "here-held": lambda: (
                at() and did(it.them, "seize", it.here, False) and holder(it.here) != it.them
            ),
            "second-attempt": lambda: (
                under() and self.at_war(it.them, it.old) and it.them in self.around(it.here)
            ),
            "here-raided": lambda: at() and did(it.them, "harm", it.here, True),
            "here-still-hurt": lambda: at() and troubled(it.here),
            "here-raid-failed": lambda: at() and did(it.them, "harm", it.here, False),
            "here-fortified": lambda: at() and did(it.them, "fortify", it.here, True),
            "here-not-fortified": lambda: at() and did(it.them, "fortify", it.here, False),
            "here-aim-succeeded": lambda: at() and did(it.them, "aim", it.here, True),
            "here-aim-failed": lambda: at() and did(it.them, "aim", it.here, False),
            "near-taken": lambda: beside() and took(it.them, it.near),
            "front-arrives": lambda: (
                beside()
                and under()
                and took(it.them, it.near, it.old)
                and self.at_war(it.them, it.old)
            ),
            "near-taken-under": lambda: (
                beside() and took(it.them, it.near) and did(it.them, "seize", it.near, True, it.who)
            ),
            "near-occupied": lambda: beside() and kept(it.near, before(*taken_near)),
            "near-ceded": lambda: beside() and took(it.them, it.near, it.old, ceded=True),
            "near-held": lambda: (
                beside() and did(it.them, "seize", it.near, False) and holder(it.near) != it.them
            ),
            "near-held-against": lambda: beside() and did(it.them, "seize", it.near, False, it.who),
            "near-raided": lambda: beside() and did(it.them, "harm", it.near, True),
            "near-raid-failed": lambda: beside() and did(it.them, "harm", it.near, False),
            "near-fortified": lambda: beside() and did(it.them, "fortify", it.near, True),
            "near-aim": lambda: beside() and did(it.them, "aim", it.near, True),
            "near-aim-failed": lambda: beside() and did(it.them, "aim", it.near, False),
            "holder-at-war": lambda: under() and new_war(it.old, it.them),
            "war-drags-on": lambda: under() and self.at_war(it.old, it.them),
            "holder-lost-land": lambda: under() and took(it.them, it.there, it.old),
            "holder-won-land": lambda: under() and took(it.old, it.there),
            "holder-struck": lambda: under() and did(it.them, "harm", it.old, True),
            "holder-allied": lambda: (
                under()
                and any(
                    turn >= since and pair == {it.old, it.them} for turn, pair in self.alliances
                )
                and board.relation(it.old, it.them) == "allied"
            ),
            "holder-spied-on": lambda: under() and did(it.them, "spy", it.old, False),
            "holder-courted": lambda: under() and did(it.them, "court", it.old),
            "holder-aim": lambda: under() and did(it.old, "aim"),
            "kin-captured": lambda: held(it.kin, it.them) and is_now(it.kin, "captive", True),
            "kin-held": lambda: held(it.kin, it.them),
            "kin-held-long": lambda: (
                held(it.kin, it.them)
                and self.who(it.kin).since <= before("kin-captured", "kin-held", "rescue-failed")
            ),
            "kin-missing": lambda: is_now(it.kin, "captive"),
            "kin-wounded": lambda: is_now(it.kin, "wounded", True),
            "kin-dead": lambda: is_now(it.kin, "dead", True),
            "kin-exiled": lambda: is_now(it.kin, "exiled"),
            "kin-freed": lambda: is_now(it.kin, "free", True),
            "rescue-failed": lambda: (
                is_now(it.kin, "captive") and did(it.them, "rescue", it.kin, False)
            ),
            "kin-succeeded": lambda: self.can_act(it.kin) and did(it.them, won=True, led=it.kin),
            "kin-failed": lambda: self.can_act(it.kin) and did(it.them, won=False, led=it.kin),
            "kin-named": lambda: did(it.them, "aim", it.kin),
            "kin-at-war": lambda: side(it.kin) and new_war(it.side, it.them),
            "kin-lost-land": lambda: side(it.kin) and took(it.them, it.there, it.side),
            "kin-side-aim": lambda: side(it.kin) and did(it.side, "aim"),
            "kin-asks": lambda: self.can_act(it.kin),
            "hunted": lambda: did(it.them, "hunt", hero, True),
            "hunt-failed": lambda: did(it.them, "hunt", hero, False),
            "still-hunted": lambda: before("hunted", "hunt-failed") and stands(it.them, "hostile"),
            "offered-work": lambda: did(it.them, "hire", hero, True),
            "offer-astray": lambda: did(it.them, "hire", hero, False),
            "offer-ignored": lambda: before("offered-work") and stands(it.them, *friendly),
            "hero-named": lambda: did(it.them, "aim", hero),
            "hero-held": lambda: is_now(hero, "captive"),
            "hero-exiled": lambda: is_now(hero, "exiled"),
            "on-enemy-land": lambda: (
                at() and holder(it.here) == it.them and stands(it.them, "hostile")
            ),
            "enemy-gains": lambda: stands(it.them, "hostile") and took(it.them, it.there),
            "enemy-aim": lambda: stands(it.them, "hostile") and did(it.them, "aim"),
            "an-enemy": lambda: stands(it.them, "hostile"),
            "a-doubter": lambda: stands(it.them, "wary"),
            "friend-in-need": lambda: (
                stands(it.side, *friendly) and took(it.them, it.there, it.side)
            ),
            "friend-aim": lambda: stands(it.side, *friendly) and did(it.side, "aim"),
            "a-friend": lambda: stands(it.side, *friendly),
            "hero-weakness": lambda: troubled(hero),
            "own-side-lost": lambda: side(hero) and took(it.them, it.there, it.side),
            "own-side-won": lambda: side(hero) and took(it.side, it.there),
            "own-side-captive": lambda: side(hero) and side(it.who) and held(it.who, it.them),
            "own-side-succeeded": lambda: side(hero) and did(it.side, "aim", won=True),
            "own-side-failed": lambda: side(hero) and did(it.side, "aim", won=False),
            "own-side-struck": lambda: side(hero) and did(it.them, "aim", it.side, True),
            "own-side-raided": lambda: side(hero) and did(it.them, "harm", it.side, True),
            "own-new-leader": lambda: (
                side(hero)
                and world.holder_of("leader", it.side) == it.who
                and state.people.reigns[it.side][-1].turn >= state.turn - 2
            ),
            "own-weakness": lambda: side(hero) and troubled(it.side),
            "thread-place-taken": lambda: is_open(it.there) and took(it.them, it.there),
            "thread-place-struck": lambda: is_open(it.there) and did(it.them, on=it.there),
            "thread-faction-aim": lambda: is_open(it.them) and did(it.them, "aim"),
            "thread-faction-failed": lambda: is_open(it.them) and did(it.them, won=False),
            "thread-person-held": lambda: is_open(it.who) and is_now(it.who, "captive", True),
            "thread-person-dead": lambda: is_open(it.who) and is_now(it.who, "dead", True),
            "thread-person-hurt": lambda: is_open(it.who) and is_now(it.who, "wounded", True),
            "thread-person-back": lambda: is_open(it.who) and is_now(it.who, "free", True),
            "a-thread": is_open,
            "a-clock": clock,
            "here-wanted": lambda: at() and wants(it.here),
            "near-wanted": lambda: beside() and wants(it.near),
            "the-front": lambda: (
                beside() and under() and holder(it.near) == it.them and self.at_war(it.old, it.them)
            ),
            "here-weak": lambda: at() and troubled(it.here),
            "near-weak": lambda: beside() and troubled(it.near),
            "holder-weak": lambda: under() and troubled(it.old),
            "holder-prisoner": lambda: under() and held(it.who, it.old),
            "holder-building": lambda: under() and building(),
            "this-place": at,
            "far-taken": lambda: took(it.them, it.there),
            "far-aim": lambda: did(it.them, "aim", won=True),
            "far-aim-failed": lambda: did(it.them, "aim", won=False),
            "far-war": lambda: self.at_war(it.them, it.other),
        }

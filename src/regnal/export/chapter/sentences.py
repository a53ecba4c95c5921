"""Turns incidents into sentences, with weights that decide which are kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from regnal.export.chapter.context import Phrases, names
from regnal.export.chapter.follower import Follower
from regnal.export.record import labels
from regnal.export.record.incidents import Attempt, Incident, infinitive
from regnal.state.news import NOTABLE, STAR
from regnal.text.words import capital, listed, mid_sentence

THIRD = 3  # the attempt from which a siege is worth remarking on
ALWAYS = 1000  # added to the weight of what may not be left out
MOST_ELSEWHERE = 4  # sentences a turn, unless more of them are grave
_LEAST_ELSEWHERE = 30  # the weight, unless the turn would then be empty
_OWN = 30  # added for what touches the player
_NOT_OUR_SHOWDOWN = 30  # taken off, since it is long to tell and what it changed is told anyway
_SAME_KIND = 12  # taken off for each weightier sentence of the kind in that turn
PERSONAL = ("dead", "captive", "free", "exiled", "defection", "wounded")  # kinds of news
_GOALS = ("goal", "goal given up", "aim")
_GRAVE = ("dead", "captive", "free", "exiled", "defection", "succession", "betrayal", *_GOALS)
_MOST_AIMS = 3
# An action has no weight of its own.
_DONE, _FAILED, _WAR = 26, 21, 28
_REPULSES = {"repulsed": 24, "held": 30, "repulsed_again": 55}


def is_grave(incident: Incident) -> bool:
    """Whether it changes who holds a place, someone's fate, or what a faction is after."""
    return bool(incident.transfer) or incident.kind in _GRAVE


def _runs_of_transfers(
    incidents: list[Incident], untold: Collection[Incident], betrayals: Collection[Incident]
) -> list[list[Incident]]:
    """Groups the plain conquests of each place, so that they can be told as one."""
    runs: list[list[Incident]] = []
    open_runs: dict[int, list[Incident]] = {}  # by place
    for each in incidents:
        if not (transfer := each.transfer):
            continue
        run = open_runs.pop(transfer.place, [])
        is_plain = each.first not in betrayals and each.kind == "taken" and transfer.former
        if each not in untold:
            continue
        if not (run and is_plain):
            runs.append(run := [])
        run.append(each)
        if is_plain:
            open_runs[transfer.place] = run
    return runs


class Sentence(Struct, eq=False):
    text: str
    weight: int
    told: tuple[Incident, ...]
    is_own: bool  # told where it happened, and not with the rest of the turn
    pattern: str = ""  # for a title, in place of the kind of news
    subject: str = ""  # a faction, if it opens with that name and could with "They"

    @property
    def incident(self) -> Incident:
        return self.told[-1]

    @property
    def is_notable(self) -> bool:
        return self.weight >= NOTABLE + (_OWN if self.is_own else 0)


def joined(sentences: Iterable[Sentence | str], they: str) -> str:
    """Returns them as a paragraph. A faction that opens two in a row is `they` in the second."""
    texts, before = [], ""
    for each in sentences:
        text, subject = (each, "") if isinstance(each, str) else (each.text, capital(each.subject))
        subject = subject if text.startswith(f"{subject} ") else ""
        texts.append(they + text.removeprefix(subject) if subject and subject == before else text)
        before = subject
    return " ".join(texts)


class Teller:
    def __init__(self, phrases: Phrases, follower: Follower) -> None:
        self._phrases, self._follower = phrases, follower
        self._name, self._is_own = follower.end.names, follower.is_own

    def tell(
        self, incidents: list[Incident], scenes: Collection[Incident], needed: Collection[Incident]
    ) -> list[Sentence]:
        """Returns sentences, in order, for what neither the player nor one of `scenes` tells.

        A grave change gets one even so, since the player's words may only hint at it.
        """
        self._needed = needed
        open_ones = [each for each in incidents if is_grave(each) or not each.first.story]
        open_ones = [each for each in open_ones if each not in scenes]
        self._implied = [each for each in open_ones if self._is_implied(each)]
        untold = [each for each in open_ones if each not in self._implied]
        conquests = {each.first for each in untold if each.transfer}
        fruitful = {each.cause for each in untold if each.weight >= NOTABLE}
        actions = [it for it in untold if it.attempt and it not in conquests]
        others = [it for it in actions if not self._is_repulse(it) and it not in fruitful]
        news = [each for each in untold if not (each.attempt or each.transfer)]
        news = [each for each in news if not (each.kind == "betrayal" and each.first in conquests)]
        told = [
            *self._land(incidents, untold),
            *self._repulses([each for each in actions if self._is_repulse(each)]),
            *self._actions(others),
            *self._wars([each for each in news if self._is_duel(each)]),
            *(self._news(each) for each in news if not self._is_duel(each)),
        ]
        return sorted(told, key=lambda each: incidents.index(each.incident))

    def _sentence(self, text: str, weight: int, *told: Incident, pattern: str = "") -> Sentence:
        is_needed = any(each.first in self._needed for each in told)
        is_own = is_needed or any(self._is_own(each) or each.first.story for each in told)
        if is_needed or any(each.weight >= STAR or is_grave(each) for each in told):
            weight += ALWAYS
        return Sentence(text, weight + (_OWN if is_own else 0), told, is_own, pattern)

    def _is_implied(self, effect: Incident) -> bool:
        """Whether the sentence of its cause, such as a decision, names all that it concerns."""
        cause, name = effect.cause, self._name
        if not cause or cause.attempt or cause.question or cause.story or effect.kind in _GRAVE:
            return False
        if effect.kind == "peace":  # the terms say so, though they do not name the war
            return True
        return all(id in name and name[id][1:] in cause.text for id in effect.concerns)

    def _land(self, incidents: list[Incident], untold: list[Incident]) -> Iterator[Sentence]:
        # All changes to one place are told together, or a later conquest would come first.
        own = (each for each in incidents if self._is_own(each) or each.first.story)
        contested = {each.transfer.place for each in own if each.transfer}
        betrayals = {each.first for each in untold if each.kind == "betrayal"}
        for run in _runs_of_transfers(incidents, untold, betrayals):
            pattern, text = self._transfers(run, betrays=run[0].first in betrayals)
            sentence = self._sentence(text, run[-1].weight, *run, pattern=pattern)
            sentence.is_own |= any(it.transfer and it.transfer.place in contested for it in run)
            yield sentence

    def _transfers(self, run: list[Incident], *, betrays: bool) -> tuple[str, str]:
        """Returns the pattern that one place's transfers make, for a title, and their sentence."""
        first, last, name = run[0].transfer, run[-1].transfer, self._name
        assert first and last
        end = self._follower.end  # a hero's chapter has no room for a stranger who led the attack
        before, attempt = self._follower.backgrounds[run[0]], run[0].first.attempt
        words = {
            "place": name.get(first.place),
            "side": name.get(last.holder if len(run) > 2 else first.holder),
            "other": name.get(first.former),
            "third": name.get(last.holder),
            "count": self._phrases.number(len(run)),
            "lost": name.get(before.answers),
            "leader": name.get(attempt.led_by) if attempt and not end.hero else None,
        }
        is_back = last.holder == first.former
        patterns = {
            "taken_often_in_vain": len(run) > 2 and is_back,
            "taken_often": len(run) > 2,
            "taken_and_lost": len(run) > 1 and is_back,
            "taken_twice": len(run) > 1,
            "abandoned": not first.holder,
            "taken_unheld": not first.former,
            "ceded": first.ceded,
            "taken_from_ally": betrays,
            "taken_at_last": before.attempt >= THIRD,
            "taken_back": before.regained,
            "taken_in_answer": words["lost"],
            "taken_under": words["leader"],
        }
        key = next((key for key, fits in patterns.items() if fits), "taken")
        text = self._phrases.say(key, **words)
        if last.leaves_landless:
            text += f" {self._phrases.say('landless', other=name[last.former])}"
        return "taken_and_lost" if len(run) > 1 else key, text

    def _is_repulse(self, incident: Incident) -> bool:
        it = incident.attempt
        if not it or not it.seizes or it.success:
            return False
        return {it.actor, it.opponent, it.target} <= self._name.keys()

    def _repulses(self, incidents: list[Incident]) -> Iterator[Sentence]:
        """Yields one sentence for all the failed attacks on each place."""
        by_place: dict[tuple[int, int], list[Incident]] = defaultdict(list)
        for each, attempt in _with_attempts(incidents):
            by_place[attempt.target, attempt.opponent].append(each)
        for (place, holder), attacks in by_place.items():
            name, tries = self._name, self._follower.backgrounds[attacks[-1]].attempt
            sides = list(dict.fromkeys(name[it.actor] for _, it in _with_attempts(attacks)))
            key = "held" if len(sides) > 1 else "repulsed_again" if tries >= THIRD else "repulsed"
            words = {"side": sides[0], "sides": names(sides), "other": name[holder]}
            text = self._phrases.say(key, place=name[place], **words)
            yield self._sentence(text, _REPULSES[key], *attacks, pattern="held")

    def _actions(self, incidents: list[Incident]) -> Iterator[Sentence]:
        """Yields sentences for the other actions. Those of a player's faction share one."""
        by_actor: dict[int, dict[Incident, str]] = defaultdict(dict)
        for each, attempt in _with_attempts(incidents):
            if attempt.mends and each.weight < STAR and each not in self._needed:
                continue  # routine, and the reader never saw the weakness come
            aim = self._aim(attempt)
            if attempt.is_players and aim and each.weight < STAR:
                by_actor[attempt.actor][each] = aim
                continue
            # A rival's failure is routine, unless it was after the hero.
            is_own = attempt.is_players or self._follower.end.hero in each.concerns
            weight = _DONE if attempt.success else _FAILED if is_own else 0
            yield self._sentence(each.stock[0].lines[0] if each.stock else each.text, weight, each)
        for aims in by_actor.values():
            attempts = list(_with_attempts(list(aims)))
            done = list(dict.fromkeys(aims[each] for each, it in attempts if it.success))
            failed = [aim for aim in dict.fromkeys(aims.values()) if aim not in done]
            text = self._phrases.say(
                "did_and_failed" if done and failed else "did" if done else "failed",
                side=attempts[0][1].who,
                done=listed(f"to {aim}" for aim in done[:_MOST_AIMS]),
                failed=listed(f"to {aim}" for aim in failed[: _MOST_AIMS - bool(done)]),
            )
            sentence = self._sentence(text, _DONE if done else _FAILED, *aims)
            sentence.subject = attempts[0][1].who
            yield sentence

    def _aim(self, attempt: Attempt) -> str:
        """Returns the aim as an infinitive, without a closing "under" and its leader's name."""
        name = self._name
        sent = re.search(r",? under ([^,]+)$", attempt.aim)
        is_leader = sent and sent[1].lower() in name.get(attempt.led_by, "").lower()
        aim = attempt.aim[: sent.start()] if sent and is_leader else attempt.aim
        return infinitive(aim, name.values())

    def _is_duel(self, incident: Incident) -> bool:
        """Whether it opens a war between two factions, whose news concerns those and the war."""
        is_pair = incident.kind == "war" and len(incident.concerns) == 3
        return is_pair and {*incident.concerns} <= self._name.keys()

    def _wars(self, incidents: list[Incident]) -> Iterator[Sentence]:
        """Yields sentences for the new wars. Without a hero, only the player's own are told."""
        by_defender: dict[int, list[Incident]] = defaultdict(list)
        for each in incidents:
            if self._is_own(each) or each.weight >= STAR or self._follower.end.hero:
                by_defender[each.concerns[1]].append(each)
        for defender, wars in by_defender.items():
            sides = names(dict.fromkeys(self._name[each.concerns[0]] for each in wars))
            text = self._phrases.say("war", sides=sides, other=self._name[defender])
            yield self._sentence(text, _WAR, *reversed(wars))

    def _news(self, incident: Incident) -> Sentence:
        """Returns a sentence for any other news. It weighs as much as the effects it implies."""
        implied = [each for each in self._implied if each.cause is incident]
        weight = max(each.weight for each in (incident, *implied))
        text = self._showdown(incident) if incident.question else incident.text
        text = self._betrayal(incident) or self._clock(incident) or self._goal(incident) or text
        weight -= _NOT_OUR_SHOWDOWN if incident.question and not self._is_own(incident) else 0
        if incident.kind in ("pact", "refusal") and incident.concerns[1] in self._follower.end.own:
            weight += ALWAYS  # the player made the offer, so their words may lead up to it
        told = self._sentence(text, weight, *implied, incident)
        told.subject = self._name.get(incident.concerns[0], "") if incident.kind in _GOALS else ""
        return told

    def _clock(self, incident: Incident) -> str:
        """Returns a full clock's sentence, if its name is something to be done."""
        name = self._name.get(incident.concerns[0], "") if incident.kind == "clock" else ""
        aim = self._phrases.infinitive(name)
        return aim and self._phrases.say("clock_full", goal=aim)

    def _goal(self, incident: Incident) -> str:
        """Returns the sentence for a goal that is reached or taken up, if it opens with a verb."""
        key = {"goal": "goal_reached", "aim": "goal_taken_up"}.get(incident.kind)
        side = self._name.get(incident.concerns[0]) if key else None
        aim = self._phrases.infinitive(incident.text.partition(" goal: ")[2])
        return self._phrases.say(key, side=side, goal=aim) if key and side and aim else ""

    def _betrayal(self, incident: Incident) -> str:
        """Returns a betrayal together with the blow that made it one, if that was at a place."""
        blow, name = incident.first.attempt, self._name
        if incident.kind != "betrayal" or not blow or blow.target == blow.opponent:
            return ""
        ids = {"side": blow.actor, "other": blow.opponent, "place": blow.target}
        words = {key: name[id] for key, id in ids.items() if id in name}
        return self._phrases.say("betrayed_at", **words) if len(words) == len(ids) else ""

    def _showdown(self, incident: Incident) -> str:
        name, end = self._name, self._follower.end

        def described(person: int) -> str:
            sides = {at.other(person, labels.FACTION) for at in (self._follower.start, end)} - {0}
            faction = name.get(sides.pop()) if len(sides) == 1 else None  # else they changed sides
            return f"{name[person]} of {mid_sentence(faction)}" if faction else name[person]

        if len(incident.concerns) < 2 or not {*incident.concerns} <= name.keys():
            return incident.sentence
        winner, *others = map(described, incident.concerns)
        key = "showdown" if incident.heading else "showdown_with_stakes"
        words = {"winner": winner, "others": listed(others), "question": incident.question}
        return self._phrases.say(key, **words)


def _with_attempts(incidents: list[Incident]) -> Iterator[tuple[Incident, Attempt]]:
    return ((each, each.attempt) for each in incidents if each.attempt)


def kept_of_turn(sentences: list[Sentence]) -> list[Sentence]:
    """Returns those of a turn's sentences that a chapter with no hero keeps."""
    own = [each for each in sentences if each.is_own and each.is_notable]
    others = [each for each in sentences if not each.is_own]
    kinds: Counter[str] = Counter()
    for each in sorted(others, key=lambda each: -each.weight):
        each.weight -= _SAME_KIND * kinds[each.incident.kind] if each.weight < ALWAYS else 0
        kinds[each.incident.kind] += 1
    kept = own + [
        each
        for place, each in enumerate(sorted(others, key=lambda each: -each.weight))
        if each.weight >= (_LEAST_ELSEWHERE if own or place else NOTABLE)
        if place < MOST_ELSEWHERE or each.weight >= ALWAYS
    ]
    return [each for each in sentences if each in kept]

"""Checks each sentence of an epilogue."""

import re

from regnal.game.rules.content import saga_words
from tools.simulation import BY_GENRE
from tools.truth.replay import Replay


class EpilogueChecker(Replay):
    def check_epilogue(self, ending):
        """Each paragraph must be made wholly of sentences that the record bears out."""
        state, roster = self.state, self.state.roster
        factions = roster.current("faction")
        goals = {id: [text for by, text in self.reached if by == id] for id in factions}
        score = {id: (len(goals[id]), len(self.held(id))) for id in factions}
        assert self._rank(ending.winner, score) == max(self._rank(id, score) for id in score)
        true = [*self._verdicts(ending.winner, score), *self._fates()]
        true += (f"In turn {turn}, {text}.".replace("?”.", "?”") for turn, text in self.happened)
        for paragraph in ending.paragraphs:
            rest = _plain(paragraph)
            about = next((id for id in factions if rest.startswith(_openings(roster[id]))), None)
            known = [
                _plain(it) for it in (self._of_faction(about, goals[about]) if about else true)
            ]
            while rest:
                sentence = max((it for it in known if rest.startswith(it)), key=len, default=None)
                assert sentence, rest
                rest, self.checked = rest[len(sentence) :].strip(), self.checked + 1
        assert all(
            any(_plain(roster[id]) in _plain(it) for it in ending.paragraphs) for id in factions
        )
        assert state.goals.count(ending.winner) == score[ending.winner][0]

    def _rank(self, id, score):
        """The finale breaks a tie. Among three or more, it counts as a goal too."""
        goals, land = score[id]
        return goals + (id == self.champion and len(score) > 2), id == self.champion, land

    def say(self, key, **names):
        """Returns the genre's sentence for a claim that the record bears out."""
        return (
            saga_words(BY_GENRE[self.state.genre].in_genre(self.state.genre))
            .epilogue[key]
            .format(**names)
        )

    def _verdicts(self, winner, score):
        roster = self.state.roster
        turns = _many(self.state.turn - self.state.saga.first_turn + 1, "turn")
        yield self.say("prevailed", turns=turns, faction=roster[winner])
        (goals, land), others = score[winner], [id for id in score if id != winner]
        second = max(self._rank(id, score) for id in others)
        for other, best in (
            (roster[id], score[id]) for id in others if self._rank(id, score) == second
        ):
            if goals > best[0]:
                yield self.say("by_goals", ours=_many(goals, "goal"), theirs=best[0], other=other)
            elif winner == self.champion:
                yield self.say("by_finale", ours=_many(goals, "goal"), theirs=best[0], other=other)
            elif land > best[1]:
                yield self.say("by_land", ours=_many(land, "place"), theirs=best[1], other=other)
            else:
                yield self.say("by_a_hair", other=other)

    def _of_faction(self, id, goals):
        roster, people = self.state.roster, self.state.world.characters.items()
        leaders = (it for it, who in people if (who.faction, who.office) == (id, "leader"))
        leader = next((roster[it] for it in leaders if self.who(it).fate != "dead"), "")
        key = "held" if self.held(id) else "landless" if self.state.board.places else "no_map"
        key += "" if leader else "_unled"
        yield self.say(
            key, faction=roster[id], leader=leader, places=_list(roster[it] for it in self.held(id))
        )
        if any((it.faction, it.office, it.fate) == (id, "leader", "captive") for _, it in people):
            yield self.say("led_in_name", leader=leader)
        for turn, text in self.happened:
            if found := re.match(rf"{re.escape(leader)} followed (.+) as leader", text):
                yield self.say("succeeded", leader=leader, other=found[1], turn=turn)
        for key in ("reached", "could_point_to", "managed") if goals else ("reached_none",):
            yield self.say(key, goals=_list(f"“{it}”" for it in goals))
        if victims := dict.fromkeys(
            roster[of] for by, of in self.state.board.betrayals if by == id
        ):
            yield self.say("betrayed", others=_list(victims))

    def _fates(self):
        roster, world = self.state.roster, self.state.world
        for id, who in ((id, who) for id, who in world.characters.items() if who.faction):
            name = f"{roster[id]} of {roster[who.faction]}"
            if who.office:
                name = f"{roster[id]}, {who.office} of {roster[who.faction]},"
            if self.can_act(id):
                yield self.say("lived", person=name)
                marks = [fact.text for fact in world.facts_about([id])]
                for key in ("remembered", "known_for", "left_with"):
                    yield from (self.say(key, person=name, mark=it) for it in marks)
            else:
                key = f"{who.fate}_by" if who.by and who.fate != "exiled" else who.fate
                yield self.say(key, person=name, other=who.by and roster[who.by], turn=who.since)


def _openings(faction):
    return tuple(_plain(f"{faction} {it}") for it in ("ended under", "ended the", "came through"))


def _plain(text):
    return text.lower()


def _many(number, noun):
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _list(items):
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last

"""Plays campaigns of any size, from real turns, for the benchmark and the tests."""

from datetime import UTC, datetime, timedelta
from random import Random

from regnal.campaign.campaign import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game, local_time
from regnal.tables.content import ContentFiles

FACTIONS = [
    "House Varn", "Reedfolk", "Ashen Company", "Lantern Abbey", "The Salt Guild", "Free Towns",
    "Order of the Crane", "Upriver Clans", "Bank of Okoro", "The Unpaid", "Tin Crown League",
    "Wardens of the North Gate",
]  # fmt: skip
ARGUMENTS = ["heavy cavalry", "surprise", "deep coffers", "marshy ground", "too few hands"]
SENTENCES = [
    "The riders are across before the watch has its boots on.",
    "By morning there is not a sack of barley in the town.",
    "The herald is sent home with a receipt, and Françoise keeps the horse.",
    "Nobody will say who opened the gate, though several have new coats.",
]


class Player:
    """Answers whatever is asked, as a fluent player would."""

    def __init__(self, factions=4, seed=1):
        self.rng = Random(seed)
        self.factions = FACTIONS[:factions]
        self.wars = 0
        self.queue = [
            f"/faction {name}; {1 + place % 3}; Outlast {self.factions[place - 1]}"
            for place, name in enumerate(self.factions)
        ]

    def line(self, dialogue):
        if self.queue:
            return self.queue.pop(0)
        rng, question, realm = self.rng, dialogue.question.text, dialogue.game.state.realm
        if not question:
            return self._between_turns(dialogue, realm)
        if question == "Scenes":
            return rng.choice([self._story(), "? likely Does the envoy come?", "/next", "/next"])
        if "attempt" in question:
            return dialogue.hints.suggest(rng)[0].line
        if question == "Why might it work?":
            first, second, third = rng.sample(ARGUMENTS, 3)
            return f"{first}; {second}; - {third}"
        if question == "What happens?" and rng.random() < 0.05:
            self.queue.append(self._story())
            number = dialogue.game.state.lines
            return f"/fact {rng.choice(self.factions)}; holds the tower at milestone {number}"
        if question.startswith("Which conflict is") and rng.random() < 0.15:
            return dialogue.game.state.roster[next(iter(realm.conflicts))]
        return self._story() if dialogue.question.kind == "story" else ""

    def _story(self):
        return " ".join(self.rng.sample(SENTENCES, 2))

    def _between_turns(self, dialogue, realm):
        if len(realm.conflicts) < max(2, len(self.factions) // 2):
            self.wars += 1
            attacker, ally, defender = self.rng.sample(self.factions, 3)
            attackers = f"{attacker}, {ally}" if self.rng.random() < 0.2 else attacker
            return f"/conflict The War of Ford {self.wars}; {attackers}; {defender}"
        if self.rng.random() < 0.1:
            return "/showdown Who keeps the key?; Sable, Korr, Ode"
        return f"/turn Year {dialogue.game.state.turn // 4 + 1}"


def resumed(folder):
    return Dialogue(Game(Campaign.open(folder), ContentFiles([]), 1, local_time))


def play_long(folder, *, sessions, lines_a_session=100, factions=4, turns=None):
    """Returns the lines typed. Sessions are a few days apart, and end in the past."""
    now = [datetime(2026, 1, 1, 19, tzinfo=UTC) - timedelta(days=3 * sessions)]
    folder.data.mkdir(parents=True)
    campaign = Campaign.create(folder, "The Long War", now[0])
    dialogue = Dialogue(Game(campaign, ContentFiles([]), 1, lambda: now[0]))
    player, typed = Player(factions), []
    for _ in range(sessions):
        for _ in range(lines_a_session):
            realm = dialogue.game.state.realm
            if dialogue.game.state.turn == turns and not realm.in_turn:
                break
            typed.append(player.line(dialogue))
            dialogue.send(typed[-1])
        now[0] += timedelta(days=3)
    campaign.close()
    return typed

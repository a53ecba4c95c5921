"""Chooses the hooks that reach a hero, and /hook."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from regnal import events
from regnal.chance.table import Content
from regnal.engine.play import Play
from regnal.engine.question import Choice
from regnal.game.rules.content import saga_words
from regnal.game.rules.hero import NO_HERO
from regnal.game.rules.view import FactionView
from regnal.game.saga.casting import Cast, RoleFinder, Wording, kinds_of
from regnal.game.saga.hook_rules import HookRule, hook_rules
from regnal.game.saga.queries import THREADS_READ
from regnal.game.status import hook_rows
from regnal.state.hooks import Hook
from regnal.state.model import State
from regnal.state.roster import THREAD
from regnal.text.matching import one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading
from regnal.text.words import listed, number_between, whole_number

MOST_HOOKS = 3  # a turn
WORDS_REST = 12  # turns, before a wording may come again
_RULE_RESTS = 5  # turns, before a standing hook may come again about the same thing
_SEQUEL_TURNS = range(2, 7)  # after a hook that was left alone
_WORTH_ADDING = 4  # the least weight of a second or third hook
_IN_A_THREAD = 1.4  # multiplies the weight, if an open thread names the subject
_CASTS_TRIED = 4
_DRAWN = ("rumour", "job", "threat")
_NAMED = ("faction", "person", "place")


class _Candidate(Struct):
    weight: float
    name: str
    rule: HookRule
    view: FactionView
    cast: Cast
    turn: int  # of the hook that it follows

    @property
    def subject(self) -> int:
        return self.cast[self.rule.subject]

    @property
    def topics(self) -> set[object]:
        """What two hooks of one turn must not share."""
        kinds = kinds_of(self.rule.cast)
        roles = (role for role in self.rule.cast if kinds[role] in ("action", "person"))
        named = {(kinds[role], self.cast[role]) for role in roles}
        return {self.name, self.subject, *named}


def _candidates(play: Play, hero: int, since: int, rng: Random) -> Iterator[_Candidate]:
    """Yields each hook that is true now, weighted by its nearness and by how fresh it is."""
    state, every = play.state, hook_rules(play.content)

    @cache
    def finder_from(turn: int) -> RoleFinder:
        view = FactionView(play, hero)
        view.since = turn
        return RoleFinder(view, rng)

    threads = (state.roster[id] for id in state.roster.current(THREAD)[-THREADS_READ:])
    in_threads = {id for each in threads for id in finder_from(since).view.named_in(each)} - {hero}
    sequels = {name.lower() for rule in every.values() for name in rule.then}
    for name, rule in every.items():
        if not rule.weight or not (state.world.character(hero).is_present or "us" in rule.cast):
            continue
        kinds = kinds_of(rule.cast, "person")
        for earlier in _left_alone(state, every, hero, name) if name in sequels else [None]:
            finder = finder_from(earlier.turn + 1 if earlier else since)
            pinned = {it: id for it, id in earlier.cast.items() if it in kinds} if earlier else {}
            casts = finder.casts(list(rule.cast.items()), pinned | {"us": hero}, kinds)
            for cast in islice(casts, _CASTS_TRIED):
                subject = cast[rule.subject]
                weight = rule.weight * _freshness(state, name, rule, subject, earlier)
                weight *= rng.uniform(0.75, 1.25) * (_IN_A_THREAD if subject in in_threads else 1)
                yield _Candidate(
                    weight, name, rule, finder.view, cast, earlier.turn if earlier else 0
                )


def _left_alone(
    state: State, every: dict[str, HookRule], hero: int, sequel: str
) -> Iterator[Hook | None]:
    """Yields the hooks that this may follow. One is answered if any on its subject was taken."""
    recent = [each for each in state.hooks.recent if each.hero == hero]
    for each in recent:
        rule = every.get(each.rule)
        later = (it for it in recent if it.id >= each.id and it.subject == each.subject)
        is_over = any(it.thread or it.rule == sequel for it in later)
        is_ripe = state.turn - each.turn in _SEQUEL_TURNS
        if rule and sequel in map(str.lower, rule.then) and is_ripe and not is_over:
            yield each


def _freshness(
    state: State, name: str, rule: HookRule, subject: int, earlier: Hook | None
) -> float:
    """Returns a factor that falls as the same hook, or the same subject, has come lately."""
    factor = 1.0
    for each in state.hooks.recent:
        age, is_same = state.turn - each.turn, each.subject == subject
        if each.rule == name and age < _RULE_RESTS:
            factor *= 0.85 if not is_same else 0.6 if rule.kind == "news" else 0.02
        is_open = each.thread and state.roster.is_current(each.thread)
        if is_same and rule.kind == "news":
            factor *= 0.8 if age < 3 else 1
        elif is_same and not earlier and (is_open or age < 2):
            factor *= 0.5
    return factor


def _wordings(state: State, candidate: _Candidate, rng: Random) -> list[tuple[int, int]]:
    """Returns each of its texts with the turns since it last came, the longest unused first."""
    used = {it.wording: it for it in state.hooks.recent if it.rule == candidate.name}
    order = rng.sample(range(len(candidate.rule.texts)), len(candidate.rule.texts))
    order.sort(key=lambda each: used[each].id if each in used else 0)
    return [(it, state.turn - used[it].turn if it in used else WORDS_REST) for it in order]


def _hook(play: Play, chosen: _Candidate, wording: int, id: int) -> Hook:
    state, cast, kinds = play.state, chosen.cast, kinds_of(chosen.rule.cast, "person")
    nouns = {**saga_words(play.content).nouns, "turn": str(chosen.turn)}
    words = Wording(chosen.view, cast, kinds, nouns)
    template = chosen.rule.texts[wording]
    has_tie = ".bond}" in template or ".tie}" in template  # which is told by first names
    template = template.replace("{hero}", "{us.first}" if has_tie else "{us}")
    roles = (role for role in cast if role != "us" and kinds[role] in _NAMED)
    named = {role: cast[role] for role in roles}
    quotes = tuple(text for role, text in words.quotes.items() if f"{{{role}}}" in template)
    text = words.full(template).replace("?”.", "?”")
    return Hook(
        id, cast["us"], state.turn, chosen.name, wording, text, chosen.subject, named, quotes
    )


def give_hooks(play: Play, since: int) -> None:
    """Gives the heroes the few hooks that weigh most, of all that has happened from that turn."""
    state = play.state
    heroes = [id for id in state.sheets.heroes if state.world.character(id).fate != "dead"]
    if not heroes:
        return
    rng = play.random(f"turn {state.turn}, hooks")
    found = [each for hero in heroes for each in _candidates(play, hero, since, rng)]
    hooks: list[Hook] = []
    topics: set[object] = set()
    for each in sorted(found, key=lambda each: -each.weight):
        if len(hooks) == MOST_HOOKS or (hooks and each.weight < _WORTH_ADDING):
            break
        wording, rested = _wordings(state, each, rng)[0]
        if rested >= WORDS_REST and topics.isdisjoint(each.topics):
            hooks.append(_hook(play, each, wording, state.hooks.ever + len(hooks) + 1))
            topics |= each.topics
    reached = state.roster.listed(dict.fromkeys(each.hero for each in hooks))
    _tell(play, events.HooksGiven(f"What reaches {reached}", tuple(hooks)))
    if (places := state.board.in_play) and state.sheets.at.get(heroes[-1]) not in places:
        play.advise("Hooks come nearer once /go names a place on the map.")


def _tell(play: Play, given: events.HooksGiven) -> None:
    """Records the hooks, and shows them with their numbers."""
    with play.quietly():
        play.record(given)
    at_hand = play.state.hooks.at_hand.items()
    if fresh := {number: hook for number, hook in at_hand if hook in given.hooks}:
        rows = BLANK, heading(given.heading), *hook_rows(fresh, indent=2)
        play.rows += (replace(each, on_page=True) for each in rows)
        play.teach("hooks", "/hook N opens one as a thread. One that is left alone may come back.")


def offer_hooks(state: State, _content: Content) -> Sequence[Choice]:
    return [Choice(str(number), each.text) for number, each in state.hooks.waiting.items()]


def hook(play: Play) -> None:
    """Open a hook as a thread. With no number, draw a rumour, a job or a threat."""
    state, typed = play.state, play.given("n").removeprefix("#").lower().replace("rumor", "rumour")
    if not state.sheets.hero:
        raise Refusal(NO_HERO)
    if whole_number(typed) is None:
        _draw(play, state.sheets.hero, [one_of(_DRAWN, "kind of hook")(typed)] if typed else _DRAWN)
        return
    if not (at_hand := state.hooks.at_hand):
        raise Refusal("There is no hook to open; /hook by itself draws one.")
    chosen = at_hand[number_between(typed, min(at_hand), max(at_hand), "The hook's number")]
    thread = state.roster.whole(chosen.text, THREAD)
    if thread and state.roster.is_current(thread):
        raise Refusal("That hook is an open thread already; /close ends it.")
    thread = thread or state.roster.next_id
    play.record_all([events.ThreadOpened(thread, chosen.text), events.HookTaken(chosen.id, thread)])


def _draw(play: Play, hero: int, kinds: Sequence[str]) -> None:
    state, rng = play.state, play.random(f"hook {play.state.hooks.ever + 1}")
    found = [it for it in _candidates(play, hero, state.turn + 1, rng) if it.rule.kind in kinds]
    if not found:
        advice = "/go, /tie, /thread and /relation give hooks more to work with"
        raise Refusal(f"No {listed(kinds, 'or')} reaches {state.roster[hero]} yet; {advice}.")
    # The player may draw without end, so a wording comes again once all have.
    fresh = [each for each in found if _wordings(state, each, rng)[0][1] >= WORDS_REST] or found
    [chosen] = rng.choices(fresh, [each.weight**2 + 1e-9 for each in fresh])
    drawn = _hook(play, chosen, _wordings(state, chosen, rng)[0][0], state.hooks.ever + 1)
    title = f"A {chosen.rule.kind} reaches {state.roster[hero]}"
    _tell(play, events.HooksGiven(title, (drawn,), is_drawn=True))

"""Chooses which situations come up, and puts each to the player or to a rival."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play, numbered
from regnal.engine.question import Choice, Question
from regnal.game.rivals.offers import answer_offer, foreseen, reaches
from regnal.game.rivals.scorer import Scorer
from regnal.game.rules.content import tempers, wording
from regnal.game.rules.effects import ChangeList, places_in, promised, touches_protected
from regnal.game.rules.showdown import begin_showdown, deal, in_words
from regnal.game.rules.succession import replace_lost_leaders
from regnal.game.saga.situations import Caster, sequels, situations
from regnal.state.model import Decision, Effect, Option, PlannedShowdown, Sequel, State
from regnal.text.matching import matches, one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, quiet, row, strong
from regnal.text.words import counted, mid_sentence, quoted, whole_number

SEQUELS_LAST = 6  # turns, after which a choice is forgotten
SHOWDOWN_EVERY = 4  # turns
MOST_SHOWDOWNS = 4  # in twelve turns, besides the finale
_GOAL_IS_NEW = 2  # turns after the one in which it was set
_SEEN = 0.15  # of its weight, for one that has come to another faction
# So that a large file costs a turn no more than a small one. An offer is slow to weigh.
_MOST_TRIED, _MOST_OFFERS_TRIED = 80, 10


def decide(play: Play) -> None:
    own = play.state.decisions
    if not own.waiting:  # it was dropped meanwhile
        return
    decision = own.waiting[0]
    if own.chosen:
        _ask_what_happens(play, decision, own.chosen)
        return
    options = decision.options
    stakes = [list(_stakes(play, decision, option)) for option in options]
    places = [places_in(play.state, _all_effects(option)) for option in options]
    question = Question(
        f"What will {mid_sentence(play.state.roster[decision.faction])} do?",
        "The oracle, /talk, /say and every look-up work meanwhile.",
        aside=f"a number; Enter is {len(options)}",
        kind="decision",
        actor=decision.faction,
        choices=[
            Choice(str(n), "\n".join(stakes[n - 1]), it.label, "option", places=places[n - 1])
            for n, it in enumerate(options, 1)
        ],
        about=list(_about(play, decision)),
        details=list(numbered(zip((it.label for it in options), stakes, strict=True))),
    )
    choose(play, _read_number(play.listen(question), options))


def _about(play: Play, decision: Decision) -> Iterator[Row]:
    yield from (BLANK, row(strong(decision.title)), row(decision.text))
    if decision.because:
        yield row(quiet(decision.because))
    for role in decision.facts:
        secret = play.state.world.secrets.get(decision.cast[role])
        if secret and secret.told:
            yield row(quiet("The secret: "), secret.text)


def _stakes(play: Play, decision: Decision, option: Option) -> Iterator[str]:
    changes = promised(play, option.effects, decision.faction)
    if option.summons:
        yield f"{changes} A showdown.".strip()
        yield from in_words(play, option.summons.prizes, decision.faction)
    else:
        yield changes or "Nothing changes."


def _all_effects(option: Option) -> list[Effect]:
    """Returns its own effects, and those of every prize in its showdown."""
    prizes = option.summons.prizes if option.summons else ()
    return [*option.effects, *(it for prize in prizes for it in prize.effects)]


def _read_number(typed: str, options: tuple[Option, ...]) -> int:
    number = whole_number(typed.rstrip(".")) if typed else len(options)
    named = matches(typed, ((option.label, n) for n, option in enumerate(options, 1)))
    if number is None and len(named) == 1:
        return named[0][1]
    if number is None or not 1 <= number <= len(options):
        raise Refusal(
            f"{quoted(typed)} is not an option; type 1 to {len(options)}, or put /say before story."
        )
    return number


def choose(play: Play, number: int, *, by_rival: bool = False, reason: str = "") -> None:
    """Makes the changes of one option of the decision that is first in line."""
    own = play.state.decisions
    decision = own.waiting[0]
    rng = play.random(f"decision {decision.number}")
    maker = ChangeList(play.state, wording(play.content), rng)
    maker.offer = own.offers_ever if decision.terms else None
    is_untold = by_rival and decision.terms and number > 1  # so its effects would have no cause
    changes = () if is_untold else maker.make(decision.options[number - 1].effects)
    if decision.terms:
        giver, accepted = decision.cast["them"], number == 1
        play.record(events.DecisionMade(number, by_rival))
        offer = events.OfferMade(own.offers_ever, giver, decision.faction, decision.terms, accepted)
        play.record(replace(offer, reason=reason, changes=changes))
    else:
        play.record(events.DecisionMade(number, by_rival, changes=changes))
    spied = any(each.verb == "expose" for each in decision.options[number - 1].effects)
    has_found = any(isinstance(it, events.SecretFound | events.ProjectSet) for it in changes)
    if spied and not by_rival and not has_found:
        play.tell(wording(play.content).phrases["nothing_hidden"])
    replace_lost_leaders(play)


def _ask_what_happens(play: Play, decision: Decision, option: Option) -> None:
    question = Question(
        "What happens?",
        f"Enter: {option.told}",
        kind="story",
        actor=decision.faction,
        choices=[Choice("", option.told, "Keep these words")],
        so_far=[row(strong(decision.title), f": {option.label}")],
    )
    text = play.listen(question)
    play.record(events.DecisionTold(text or option.told, plain=not text))


def call_planned(play: Play, planned: PlannedShowdown) -> str | None:
    """Calls the showdown, and returns its procedure, if all can still take part."""
    roster, world = play.state.roster, play.state.world
    final = {roster.final(it.who): it for it in planned.prizes}
    prizes = [replace(it, who=who) for who, it in final.items() if world.character(who).is_present]
    if len(prizes) < max(2, len(planned.prizes)):
        play.tell("Not everyone can still take part, so there is no showdown.")
        return None
    return begin_showdown(play, planned.stakes, [(roster[it.who], None) for it in prizes], prizes)


def play_unattended(play: Play, planned: PlannedShowdown) -> None:
    """Plays a showdown among rivals' people from start to end, with no stop."""
    was, play.unattended = play.unattended, True
    following = call_planned(play, planned)
    while following:
        following = deal(play)
    play.unattended = was


def meet_situations(play: Play) -> None:
    state, chances = play.state, tempers(play.content).chances
    rng = play.random(f"turn {state.turn}, situations")
    rivals = [id for id in state.current_factions if state.is_rival(id)]
    rng.shuffle(rivals)
    crowding = 4 / max(4, len(rivals))  # so that a large world has no more news than a small
    for rival in rivals:
        is_due = _showdowns_owed(play, patience=1) > 0
        if is_due or rng.random() < chances["rival_situation"] * crowding:
            _rival_meets(play, rival, rng, offers=False, showdown=is_due)
        if rng.random() < chances["rival_offer"] * crowding:
            _rival_meets(play, rival, rng, offers=True, showdown=False)
    own = [] if play.unattended else state.own_factions
    if not own:
        return
    for number in range(2 if rng.random() < chances["second_decision"] else 1):
        caster = Caster(play, own[(state.turn + number) % len(own)], rng)
        wants_showdown = not number and _showdowns_owed(play, patience=-1) > 0
        # The second is cast before the first is answered, so it must share nobody with it.
        decision = _next(caster, offers=None, showdown=wants_showdown)
        if decision and not any(_overlap(decision, other) for other in state.decisions.waiting):
            play.record(events.DecisionPut(decision))


def _overlap(a: Decision, b: Decision) -> bool:
    shared = set(a.cast.values()) & set(b.cast.values()) - {a.faction}
    return bool(shared) or all(any(it.summons for it in each.options) for each in (a, b))


def _showdowns_owed(play: Play, patience: int) -> int:
    """Returns how far the saga is behind one in every few turns."""
    saga = play.state.saga
    elapsed = play.state.turn - saga.first_turn + 1 if saga else 0
    return (elapsed - patience) // SHOWDOWN_EVERY - _showdowns(play)


def _showdowns(play: Play) -> int:
    return play.state.showdowns.called - play.state.decisions.showdowns_before


def _next(caster: Caster, *, offers: bool | None, showdown: bool) -> Decision | None:
    """Returns a sequel if one is ripe, or else any that can be cast. `offers` None allows all."""
    play, rng, me = caster.play, caster.rng, caster.view.me
    every, own, turn = situations(play.content), play.state.decisions, play.state.turn
    met, dealt = own.met.get(me, {}), {name for each in own.met.values() for name in each}
    saga = play.state.saga
    elapsed = turn - saga.first_turn if saga else 0
    is_ahead = _showdowns_owed(play, patience=-SHOWDOWN_EVERY) <= 0
    has_had_enough = is_ahead or _showdowns(play) >= MOST_SHOWDOWNS * (1 + elapsed // 12)

    def may_come(name: str) -> bool:
        situation = every[name]
        is_fresh = name not in met or (situation.terms and met[name] < turn - 2)
        is_wanted = offers is None or offers == bool(situation.terms)
        return bool(is_fresh and is_wanted and not (has_had_enough and situation.has_showdown))

    def in_order(names: Iterable[str]) -> list[str]:
        weights = {name: every[name].weight for name in names if name in every and may_come(name)}
        weights |= {it: weights[it] * _SEEN for it in dealt & weights.keys() if not every[it].terms}
        order = [name for name in weights if weights[name]]
        order.sort(key=lambda name: -(rng.random() ** (1 / weights[name])))
        return sorted(order, key=lambda it: not every[it].has_showdown) if showdown else order

    wants_sequel = rng.random() < tempers(play.content).chances["sequel"]
    if wants_sequel and not (showdown and play.state.is_rival(me)):
        ripe = (it for it in own.sequels if it.faction == me and turn <= it.turn + SEQUELS_LAST)
        for sequel in ripe:
            for name in in_order(sequel.situations):
                is_ripe = turn >= sequel.turn + every[name].after
                if is_ripe and (decision := _fair_decision(caster, name, sequel)):
                    return decision
    later = play.content.remembered(sequels)
    names = in_order(name for name in every if name not in later)
    del names[_MOST_OFFERS_TRIED if offers else _MOST_TRIED :]
    return next(filter(None, (_fair_decision(caster, name) for name in names)), None)


def _fair_decision(caster: Caster, name: str, earlier: Sequel | None = None) -> Decision | None:
    """Returns the situation as a decision, or None if it should not be put now.

    It is not put if the faction cannot pay for it, if it would reach a goal that was only just
    set, or if a rival would be deciding about something that the player has protected.
    """
    decision, state = caster.decision(name, earlier), caster.state
    if decision is None or _tokens_lacking(state, decision) > 0:
        return None
    effects = [effect for option in decision.options for effect in _all_effects(option)]
    if state.is_rival(decision.faction):
        # It would be a story about the player's people, told without them. An offer is none.
        people = (id for id in decision.named if id in state.world.characters)
        names_protected = not decision.terms and any(map(state.protection.covers, people))
        if names_protected or touches_protected(state, effects):
            return None
    is_new = state.turn <= state.goals.since.get(decision.faction, 0) + _GOAL_IS_NEW
    goal = state.goals.current.get(decision.faction)
    if goal and is_new:
        changes = foreseen(caster.scorer, effects)
        if any(reaches(change, decision.faction, goal) for change in changes):
            return None
    return decision


def _tokens_lacking(state: State, decision: Decision) -> int:
    """Returns how many more it needs to pay for the dearest option of each waiting decision."""
    owed = [it for it in state.decisions.waiting if it.faction == decision.faction]
    return sum(map(_price, [decision, *owed])) - state.realm.factions[decision.faction].tokens


def _price(decision: Decision) -> int:
    """Returns the most tokens that one of its options costs."""
    effects = (it for option in decision.options for it in option.effects if it.verb == "tokens")
    return max([0, *(-it.args[1] for it in effects if it.args[0] == decision.faction)])


def _rival_meets(play: Play, rival: int, rng: Random, *, offers: bool, showdown: bool) -> None:
    caster = Caster(play, rival, rng)
    decision = _next(caster, offers=offers, showdown=showdown)
    if decision is None:
        return
    reason, options = "", decision.options
    if decision.terms:
        answer = answer_offer(play, caster.scorer, decision.cast["them"], options[0].effects)
        number, reason = 1 if answer.accepted else len(options), answer.reason
        has_price = any(it.verb in ("tribute", "cede") for it in options[0].effects)
        if not answer.accepted and not has_price:
            return  # a friendly word that came to nothing is no news
    else:
        temper = tempers(play.content).named(play.state.realm.factions[rival].temper)
        worths = scores(caster.scorer, options)
        ranks = [rng.random() if temper.picks_evenly else worth for worth in worths]
        wanted = [showdown and bool(option.summons) for option in options]
        number = 1 + max(range(len(options)), key=lambda n: (wanted[n], ranks[n]))
    play.record(events.DecisionPut(decision, by_rival=True))
    choose(play, number, by_rival=True, reason=reason)
    if summons := options[number - 1].summons:
        play_unattended(play, summons)


def scores(scorer: Scorer, options: Sequence[Option]) -> list[float]:
    """Returns what each option is worth. All in a showdown are given an equal chance."""

    def worth(option: Option) -> float:
        prizes = option.summons.prizes if option.summons else ()
        won = [scorer.worth(foreseen(scorer, prize.effects)) for prize in prizes]
        return scorer.worth(foreseen(scorer, option.effects)) + sum(won) / max(1, len(won))

    return [worth(option) for option in options]


def try_situation(play: Play) -> None:
    """Put a situation to your faction now, to try it."""
    state, every = play.state, situations(play.content)
    own = state.own_factions
    if not state.in_saga or not own:
        raise Refusal("A situation needs a saga and a side of your own; see /saga and /mine.")
    question = Question(
        "Which situation?", "Tab lists them.", choices=[Choice(name) for name in every]
    )
    name = play.ask("name", question, one_of(every, "situation"))
    caster = Caster(play, own[0], play.random(f"line {state.lines + 1}: situation {name}"))
    decision = caster.decision(name)
    if decision is None:
        raise Refusal(f"{name} cannot be cast now: nothing fits the role {caster.unfilled}.")
    if (lacking := _tokens_lacking(state, decision)) > 0:
        raise Refusal(f"{name} costs {counted(lacking, 'token')} more than you have; see /tokens.")
    play.record(events.DecisionPut(decision))


def drop_outdated(play: Play, recorded: Sequence[events.Event]) -> None:
    """Drops each waiting decision that a ruling, a deal or another choice has made untrue."""
    own = play.state.decisions
    if any(isinstance(each, events.DecisionPut) for each in recorded):
        return
    for decision in own.waiting[bool(own.chosen) :]:
        if not _still_holds(play, decision):
            play.record(events.DecisionDropped(decision.number))
            play.tell(f"That leaves nothing to decide in {quoted(decision.title)}.")


def _still_holds(play: Play, decision: Decision) -> bool:
    state, me = play.state, decision.faction
    if state.is_rival(me) or not all(map(state.roster.is_current, decision.named)):
        return False
    if state.realm.factions[me].tokens < _price(decision):
        return False
    with suppress(Refusal, KeyError):  # a decision outlives its situation's file
        situation = situations(play.content)[decision.situation]
        return Caster(play, me, Random(0)).still_fits(decision, situation)
    return all(state.world.character(id).may_hold_office for id in decision.named)

"""A decision put to the player, and the showdown that it may call for."""

from collections.abc import Iterator

from regnal.engine.asking import numbered
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.engine.rulebook import WORLD_CHANGED
from regnal.systems.changes.making import Maker
from regnal.systems.changes.saying import places_in, promised
from regnal.systems.moves.wording import wording
from regnal.systems.saga.events import DecisionMade, DecisionTold, OfferMade, SummonsAnswered
from regnal.systems.saga.model import Decision, Decisions, Option, Summons
from regnal.systems.showdown import calling, dealing
from regnal.systems.showdown.model import Prize
from regnal.systems.showdown.prizes import in_words
from regnal.systems.world.changes import ProjectSet, SecretFound
from regnal.systems.world.model import World
from regnal.text.matching import matches
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, quiet, row, strong
from regnal.text.words import mid_sentence, quoted, whole_number


def decide(play: Play) -> None:
    own = play.state[Decisions]
    decision = own.waiting[0]
    if own.chosen:
        _ask_what_happens(play, decision, own.chosen)
        return
    options = decision.options
    stakes = [list(_stakes(play, decision, option)) for option in options]
    question = Question(
        f"What will {mid_sentence(play.state.roster[decision.faction])} do?",
        "The oracle, /talk, /say and every look-up work meanwhile.",
        aside=f"a number; Enter is {len(options)}",
        kind="decision",
        actor=decision.faction,
        choices=[
            Choice(str(n), "\n".join(stakes[n - 1]), it.label, "option", places=_places(play, it))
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
        secret = play.state[World].secrets.get(decision.cast[role])
        if secret and secret.told:
            yield row(quiet("The secret: "), secret.text)


def _stakes(play: Play, decision: Decision, option: Option) -> Iterator[str]:
    changes = promised(play.state, wording(play.shelf), option.effects, decision.faction)
    if option.summons:
        yield f"{changes} A showdown.".strip()
        yield from in_words(play, option.summons.prizes, decision.faction)
    else:
        yield changes or "Nothing changes."


def _places(play: Play, option: Option) -> tuple[str, ...]:
    prizes = option.summons.prizes if option.summons else ()
    return places_in(
        play.state, [*option.effects, *(it for prize in prizes for it in prize.effects)]
    )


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
    own = play.state[Decisions]
    decision = own.waiting[0]
    maker = Maker(play.state, wording(play.shelf), play.luck(f"decision {decision.number}"))
    maker.offer = own.offers_ever if decision.terms else None
    is_untold = by_rival and decision.terms and number > 1  # so its effects would have no cause
    changes = () if is_untold else maker.make(decision.options[number - 1].effects)
    if decision.terms:
        giver, accepted = decision.cast["them"], number == 1
        play.record(DecisionMade(number, by_rival))
        play.record(
            OfferMade(
                own.offers_ever,
                giver,
                decision.faction,
                decision.terms,
                accepted,
                reason,
                gist=decision.gist,
                changes=changes,
            )
        )
    else:
        play.record(DecisionMade(number, by_rival, changes=changes))
    spied = any(each.verb == "expose" for each in decision.options[number - 1].effects)
    if (
        spied
        and not by_rival
        and not any(isinstance(it, SecretFound | ProjectSet) for it in changes)
    ):
        play.tell(wording(play.shelf).phrases["nothing_hidden"])
    play.announce(WORLD_CHANGED)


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
    play.record(DecisionTold(text or option.told, plain=not text))


def _able(play: Play, summons: Summons) -> list[Prize]:
    """Returns the prizes of those who can still take part, each once."""
    roster, world = play.state.roster, play.state[World]
    prizes = {
        roster.final(it.who): Prize(roster.final(it.who), it.effects) for it in summons.prizes
    }
    return [prize for who, prize in prizes.items() if world.character(who).is_present]


def answer_summons(play: Play) -> str | None:
    summons = play.state[Decisions].summons
    prizes = _able(play, summons) if summons else []
    following = _call(play, summons.stakes, prizes) if summons and prizes[1:] else None
    play.record(SummonsAnswered())
    return following


def _call(play: Play, stakes: str, prizes: list[Prize]) -> str:
    return calling.begin(play, stakes, [(play.state.roster[it.who], None) for it in prizes], prizes)


def stage(play: Play, summons: Summons) -> None:
    """Plays a showdown among rivals' people from start to end, with no stop."""
    prizes, was = _able(play, summons), play.unattended
    if prizes[1:]:
        play.unattended = True
        _call(play, summons.stakes, prizes)
        while dealing.deal(play):
            pass
        play.unattended = was

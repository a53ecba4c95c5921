"""/saga and /genre. Regnal fills out only the factions that it rolled itself."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from random import Random

from regnal import events
from regnal.chance.table import USUAL_GENRE, Content
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.game.rivals.realm import introduction, roll_realm
from regnal.game.rules.content import saga_words, tempers, wording
from regnal.game.rules.goals import read_goals, renew_goals
from regnal.game.rules.places import choose_seats
from regnal.game.rules.proposals import Proposal, accept, proposal
from regnal.game.rules.story import turn_on_moves
from regnal.game.saga.hook_rules import hook_rules
from regnal.game.saga.invent import Inventor, lacking
from regnal.game.saga.situations import situations
from regnal.state.model import HEIR, LEADER, SUMMONS, State
from regnal.state.roster import CHARACTER, PLACE
from regnal.text.matching import one_of
from regnal.text.refusal import Refusal
from regnal.text.rows import row
from regnal.text.words import capital, number_between, sentence

USUAL_TURNS, MOST_TURNS = 12, 100


def begin(play: Play, turns: int | None) -> None:
    state, is_new_age = play.state, play.state.saga is not None
    if not state.current_factions:
        if set(state.roster.current(CHARACTER, PLACE)) - set(state.sheets.heroes):
            raise Refusal(
                "A saga needs factions, and Regnal adds none to your world unasked; "
                "/faction makes one, and /invent all proposes some."
            )
        roll_realm(play, for_saga=True)
    turn_on_moves(play)
    play.record(events.SagaBegan(turns))
    if is_new_age:
        _hand_over_to_heirs(play)
    _fill_out(play, play.random(f"saga {state.turn + 1}"))
    choose_seats(play)
    read_goals(play, state.current_factions)
    renew_goals(play, offering=False)
    play.rows = introduction(play)
    if is_new_age:
        successions = [it.news.text for it in play.news if it.news.kind == "succession"]
        play.tell(" ".join(["A new age begins.", *map(sentence, successions)]))
    lacks, command = lacking(state)
    if lacks and not state.protection.invented.issuperset(state.current_factions):
        offer = f"The saga plays without that, or {command} proposes it and asks you first."
        play.rows.append(row(f"Your world lacks {lacks}. {offer}"))
    if not state.has_rivalry:
        play.advise("/mine NAME takes a side, and hands the others to Regnal. Then /turn.")
    elif state.own_factions or state.sheets.hero:
        play.advise("/turn begins.")
    else:
        play.advise("/mine NAME takes a side. Then /turn.")


def _hand_over_to_heirs(play: Play) -> None:
    state, world = play.state, play.state.world
    for faction in state.current_factions:
        leader, heir = (world.holder_of(office, faction) for office in (LEADER, HEIR))
        if leader and heir in world.able(faction) and leader not in state.sheets.heroes:
            play.record(events.Appointed(heir, LEADER))
            play.record(events.Appointed(leader, saga_words(play.content).people.elder))


def _fill_out(play: Play, rng: Random) -> None:
    """Gives people, traits and ties to Regnal's own factions, and land and assets to its world."""
    state, invented, inventor = play.state, play.state.protection.invented, Inventor(play, rng)
    rolled = [id for id in state.current_factions if id in invented]

    def able(faction: int) -> list[int]:
        return [id for id in state.world.able(faction) if id in invented]

    accept(play, [it for id in rolled for it in inventor.people(id, able(id))])
    accept(play, [it for id in rolled for it in inventor.traits(able(id))])
    accept(play, list(_ties(play, [it for id in rolled for it in able(id)], rng)))
    if rolled == state.current_factions:
        accept(play, [*inventor.land(), *inventor.assets()])


def _ties(play: Play, people: list[int], rng: Random) -> Iterator[Proposal]:
    state, texts = play.state, saga_words(play.content).people.ties
    single = [id for id in rng.sample(people, len(people)) if not state.people.ties_of(id)]
    unused = cycle(rng.sample(texts, len(texts)))
    while single:
        a = single.pop()
        strangers = (id for id in single if state.owner(id) != state.owner(a))
        if b := next(strangers, None):
            single.remove(b)
            tie = events.Tied(a, b, next(unused))
            yield proposal("Ties", f"{state.roster[a]}, {tie.text} of {state.roster[b]}", tie)


def offer_genres(_state: State, content: Content) -> Iterable[Choice]:
    return [Choice(name, about, capital(name)) for name, about in content.genres().items()]


def choose_genre(play: Play) -> None:
    """Choose the words and names: plain, kingdoms, stars, city or your own."""
    choices = list(offer_genres(play.state, play.content))
    question = Question(
        "Which genre?",
        "It chooses the words and names from here on.",
        aside=f"now {play.state.genre or USUAL_GENRE}",
        choices=choices,
    )
    genre = play.ask("name", question, one_of(play.content.genres(), "genre"))
    play.record(events.GenreChosen(genre))
    for read in (wording, tempers, saga_words, situations, hook_rules):  # to name any mistake
        read(play.content)
    if not play.state.realm.factions:
        play.advise("/saga rolls a world and begins its story. /realm rolls only the world.")


def refuse_unless_at_rest(play: Play, command: str) -> None:
    if play.state.realm.in_turn:
        raise Refusal(f"/{command} comes between turns, and turn {play.state.turn} is under way.")
    if play.state.showdowns.under_way or set(play.interrupted) - {SUMMONS}:
        raise Refusal(f"/{command} cannot come with a question waiting; answer it, or /cancel.")


def _read_turns(typed: str) -> int | None:
    given, what = typed.strip().lower() or str(USUAL_TURNS), "The turns, unless open,"
    return None if given == "open" else number_between(given, 1, MOST_TURNS, what)


def saga_line(length: str) -> str:
    """Returns the command for a saga, so that a wrong length is refused before anything is made."""
    return f"/saga {_read_turns(length) or 'open'}"


def begin_saga(play: Play) -> None:
    """Begin a saga of 12 turns, or of so many, or open."""
    turns = _read_turns(play.given("turns"))
    if play.state.in_saga:
        raise Refusal("A saga is under way; /epilogue ends it, and /undo takes back a /saga.")
    refuse_unless_at_rest(play, "saga")
    begin(play, turns)

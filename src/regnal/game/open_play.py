"""What is offered between turns, by how far the campaign has come."""

from msgspec.structs import replace

from regnal.chance.systems import systems
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.game.hooks import MOST_HOOKS
from regnal.game.rules.story import OPEN_QUESTION, tell_story
from regnal.state.model import State
from regnal.text.words import capital, counted

_SAGA = Choice("/saga", "People, choices and an ending, in twelve turns", "Begin a saga")
_HERO_ALONE = replace(
    OPEN_QUESTION,
    how="Write your story, or: /try, /mark, /scene, ? a question, /help.",
    choices=[
        Choice("/scene", label="Start a scene"),
        Choice("/go", label="Go somewhere"),
        Choice("/thread", label="Open a thread"),
        OPEN_QUESTION.choices[-1],
    ],
)
_PASSING = (1, 2, 3, 5, 10)
_SET_UP = {  # by command
    "hero": ("Who is your hero?", "Ilsa; a smuggler"),
    "sheet": ("What is on their sheet?", "Wits 3, Health 5/5"),
    "system": ("Which rules system do you roll?", "ironsworn, pbta or d20"),
    "faction": ("Which factions are there?", "House Varn"),
    "place": ("Which places are there?", "Greyford; its holder; its neighbours"),
}


def open_play(play: Play) -> None:
    state = play.state
    if state.sheets.hero and not state.realm.factions:
        question = _HERO_ALONE
    elif not state.realm.factions:
        question = _at_the_start(play)
    elif state.in_saga or state.has_rivalry:
        question = _among_rivals(play)
    else:
        question = replace(OPEN_QUESTION, choices=[*OPEN_QUESTION.choices, _SAGA])
    tell_story(play, _with_hooks(state, question) if state.sheets.hero else question)


def set_up(play: Play) -> None:
    """Set up your hero, rules system, factions and places. You can skip any step."""
    state, sheets = play.state, play.state.sheets
    needs_no_sheet = not sheets.hero or sheets.of(sheets.hero)
    is_done = {"hero": sheets.hero, "sheet": needs_no_sheet, "system": sheets.system}
    for command, (text, example) in _SET_UP.items():
        if not is_done.get(command):
            made = state.roster.listed(state.roster.current(command))
            how = f"As in: {example}. Enter {'goes on' if made else 'skips this'}."
            known = systems(play.content).items() if command == "system" else ()
            choices = [*(Choice(n, it.about) for n, it in known), enter("Next" if made else "Skip")]
            play.ask(command, Question(text, how, made, choices=choices, answered_by=command), str)
    play.tell("Your campaign is ready. You can add to it at any time.")


def _with_hooks(state: State, question: Question) -> Question:
    """Returns the question with a button for each of the latest hooks, and one to draw another."""
    waiting = list(state.hooks.waiting.items())[-MOST_HOOKS:]
    hooks = (Choice(f"/hook {n}", "", each.question, "hook") for n, each in waiting)
    draw = Choice("/hook", label="Draw a hook")
    return replace(question, choices=[*hooks, *question.choices, draw])


def _at_the_start(play: Play) -> Question:
    genres = [] if play.state.chose_genre else play.content.genres().items()
    choices = [
        *(Choice(f"/genre {name}", about, capital(name), "genre") for name, about in genres),
        _SAGA,
        Choice("/setup", "A hero, your rules, factions and places", "Set up my own world"),
        Choice("/realm", "A map and five rivals, with no saga", "Roll a realm"),
        *OPEN_QUESTION.choices,
    ]
    how = "Write your story, or: /setup, /genre stars, /saga, /realm, /turn, /help."
    return replace(OPEN_QUESTION, how=how, choices=choices)


def _among_rivals(play: Play) -> Question:
    state, roster, own = play.state, play.state.roster, play.state.own_factions
    choices, how = list(OPEN_QUESTION.choices), "/turn, /meanwhile 3, /map, ? a question, /help."
    if state.turns_left == 0:
        choices[0] = Choice("/turn", label="Play the finale")
        how = "/turn for the finale, /epilogue."
    elif state.has_rivalry:
        idle = "The rivals play, and your side stands idle" if own else "The rivals play alone"
        choices += (Choice(f"/meanwhile {n}", idle, counted(n, "turn"), "turns") for n in _PASSING)
    if not state.in_saga:
        choices.append(_SAGA)
    if own and state.turns_left != 0:
        choices.append(Choice(f"/offer {roster[own[0]]}", label="Make an offer"))
        how = "/turn, /meanwhile, /map, /offer, ? a question, /help."
    if state.plays_only_a_hero and state.turns_left != 0:
        choices += _HERO_ALONE.choices[:2]
        how = "/try, /scene, /turn, /hook, /map, ? a question, /help."
    if state.has_rivalry and (own or state.sheets.hero):
        return replace(OPEN_QUESTION, how=f"Write your story, or: {how}", choices=choices)
    for id in state.current_factions:
        name, goal = roster[id], state.realm.factions[id].goal
        choices.append(Choice(f"/mine {name}", goal, f"Play as {name}", "side", name))
    how = "/mine NAME takes a side. /meanwhile 5 lets the world run. /map, /help."
    return replace(OPEN_QUESTION, how=how, choices=choices)

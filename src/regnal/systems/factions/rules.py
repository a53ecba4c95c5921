"""The arithmetic of an action."""

from functools import cache

TARGET = 4
MOST_ARGUMENTS = 3
LOWEST_INCOME, HIGHEST_INCOME = 1, 3

RULES = (
    "Each faction gets its income, 1 to 3 tokens, every turn, and spends them on actions. "
    "A bigger action costs more.",
    "In each conflict a faction attacks, defends or is neutral, until the story settles it.",
    "A turn runs: free scenes; all attackers spend, then resolve; then the defenders; "
    "then the neutrals.",
    "Give an action up to three arguments for and three against, then roll a d6: +1 for each "
    "for, −1 for each against. 4 or more succeeds. A 1 always fails and a 6 always succeeds.",
    "Ruling: income is granted without asking and may be changed at any time. A faction "
    "founded mid-turn gets its tokens at once.",
    "Ruling: a faction has one pool of tokens for all its conflicts and roles, and may give "
    "tokens away. Unspent ones lapse at the turn's end, unless carry-over is on.",
    "Ruling: you name the cost. It never changes the odds, and a failure refunds nothing. "
    "A natural 1 or 6 is no critical.",
    "Ruling: you may change a conflict's sides. This goes beyond the article, in which roles "
    "hold until the conflict is settled.",
    "Ruling: a conflict opened or changed mid-turn joins from the current phase, and a finished "
    "phase never reopens.",
    "Ruling: a neutral action may not concern a conflict in which that faction fights. "
    "Regnal reminds, and you judge.",
    "Ruling: an action that is paid for resolves, even if its conflict is settled meanwhile.",
    "Ruling, with moves on: an aim that begins with a move's verb and names its target changes "
    "the board on success. Seize a place; fortify your own; harm a faction or its place; recover "
    "from a weakness; court a faction; build your project, by the action's cost; spy on a faction. "
    "A \\ before the aim makes it plain words.",
    "Ruling, with moves on: to seize or harm makes the relation a step worse, win or lose. Against "
    "an ally it is a betrayal: the two become hostile, and the betrayer gains a weakness.",
    "Ruling, with moves on: a place loses its fortifications when it changes hands. A secret that "
    "a spy finds becomes a weakness. A move whose target has gone, or has passed to an ally, is "
    "rolled and changes nothing.",
    "Ruling, with moves on: the board's arguments count like any others, within the three a side. "
    "They are offered for your own side, and never added unasked. ~2 strikes argument #2.",
)


def succeeds(die: int, modifier: int) -> bool:
    """A natural 1 or 6 decides, whatever the arguments."""
    return die == 6 or (die != 1 and die + modifier >= TARGET)


@cache
def chance(modifier: int) -> float:
    return sum(succeeds(die, modifier) for die in range(1, 7)) / 6


def odds(modifier: int) -> str:
    """As shown beside the arguments: `needs 3+, 67%`."""
    winning = [die for die in range(1, 7) if succeeds(die, modifier)]
    needs = f"{winning[0]}+" if len(winning) > 1 else "6"
    return f"needs {needs}, {chance(modifier):.0%}"

OWN_DICE = "own-dice"
CARRY_OVER = "carry-over"
FREE_TOKENS = "free-tokens"
MOVES = "moves"
STORY_ROLLS = "story-rolls"

SETTINGS = {
    OWN_DICE: "ask for every die and card",
    CARRY_OVER: "unspent faction tokens are kept",
    FREE_TOKENS: "showdown tokens never run out",
    MOVES: "an aim such as Seize Greyford changes the board",
    STORY_ROLLS: "{weather} or {2d6} in a paragraph is rolled",
}

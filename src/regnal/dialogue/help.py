"""Chooses the few commands that /help lists by itself."""

from regnal.state.model import State


def useful_now(state: State) -> list[str]:
    """Returns the names of the commands most likely to be wanted, the likeliest first."""
    sheets, realm = state.sheets, state.realm
    with_hero = ["try" if sheets.system else "system", "mark", "sheet"] if sheets.hero else []
    board = ["map"] if state.board.in_play else []
    if state.showdowns.under_way:
        names = ["stake", "reroll", "say", "ask", "bennie", "cancel"]
    elif state.is_zoomed_in:
        names = ["settle", *with_hero, "scene", "ask", "showdown", "stake", "zoom"]
    elif state.action_at_hand:
        names = ["facts", "stake", "zoom", "settle", "ask", "reroll", "fact", "say", "cancel"]
    elif realm.in_turn and realm.turn.phase != "scenes":
        names = ["suggest", "stake", "status", *board, "give", "ask", "say"]
    elif realm.in_turn:
        names = ["next", *with_hero, "scene", "ask", "showdown", "fact"]
    elif realm.factions:
        side = "offer" if state.own_factions else "relation" if sheets.hero else "mine"
        with_hero += ["hook", "go"] if sheets.hero else []
        rivals = ["meanwhile", side] if state.has_rivalry else []
        names = [*with_hero, "turn", *rivals, *board, "scene", "ask", "status", "export"]
    elif sheets.hero:
        names = [*with_hero, "go", "scene", "ask", "hook", "thread", "fact", "export"]
    else:
        names = ["hero", "turn", "saga", "showdown", "ask", "roll", "scene"]
    if state.stack and not realm.in_turn:  # a command is waiting for one of its parts
        names.insert(0, "cancel")
    return list(dict.fromkeys([*names, "undo", "quit"]))

"""The game: the turn and the list of commands, above the rules, the rivals and the saga."""

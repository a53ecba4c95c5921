"""Events, state and the stack of procedures. It knows no game."""

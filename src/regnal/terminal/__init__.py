"""Play on a terminal: at a prompt, or through a pipe."""

"""Goals: how one is read, how near it is, and what follows when it is reached."""

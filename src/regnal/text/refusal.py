class Refusal(Exception):
    """One plain sentence for the player: the cause and the way forward. Nothing has changed."""

class Refusal(Exception):
    """One plain sentence for the player: the cause and the way forward. Nothing has changed."""


def explained(error: Exception) -> str:
    """Returns what the player is told in place of a traceback."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        return f"Regnal cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return f"Regnal has met a fault of its own ({error!r}); every earlier line is saved."

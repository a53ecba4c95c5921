import gc


def collect_little_and_often() -> None:
    """Once a long run has started. Small collections that skip all it imported never stall it."""
    gc.freeze()
    gc.set_threshold(1_000)

import gc

# Starting up makes many objects and no garbage, and looking for it adds half to a launch.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from regnal.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # or the interpreter would scan everything once more on its way out


if __name__ == "__main__":
    main()

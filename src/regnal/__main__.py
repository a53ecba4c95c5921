import gc

# Starting up makes many objects and no garbage, so looking for it then only slows the launch.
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

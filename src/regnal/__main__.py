import gc


def main() -> None:
    # Imports make many objects and no garbage. Never scanning them speeds the launch and the
    # exit, and spares the prompt the collector's pauses.
    gc.disable()
    from regnal.cli.app import run

    gc.freeze()
    gc.enable()
    run()


if __name__ == "__main__":
    main()

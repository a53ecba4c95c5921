from regnal.cli.app import run as main

__all__ = ["main"]

if __name__ == "__main__":
    main()

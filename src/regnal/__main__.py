from regnal.cli.app import main

main()

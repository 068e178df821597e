from fitlimits.cli.app import main

main()

from gistmill.cli.main import main

main()

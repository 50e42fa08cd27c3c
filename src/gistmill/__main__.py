"""Start the command. Ctrl-C is quiet while it is being imported, too."""


def main() -> None:
    try:
        from gistmill.cli.main import main as run
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    run()


if __name__ == "__main__":
    main()

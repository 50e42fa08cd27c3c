"""Print docs/reference.md, from the commands' own help. `make reference` saves it."""

from collections.abc import Iterator

import click

from gistmill.cli.main import gistmill


def sections(command: click.Command, context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}\n\n```\n{command.get_help(context)}\n```"
    for name, inner in getattr(command, "commands", {}).items():
        yield from sections(inner, click.Context(inner, context, name))


def reference() -> str:
    context = click.Context(
        gistmill, info_name="gistmill", terminal_width=100, **gistmill.context_settings
    )
    opening = "# Reference\n\nThe help of every command. `make reference` writes this page."
    return "\n\n".join([opening, *sections(gistmill, context)]) + "\n"


if __name__ == "__main__":
    print(reference(), end="")

"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
datasets_argument = click.argument("datasets", metavar="DATASET...", nargs=-1, required=True)
method_option = click.option(
    "--method",
    default="default",
    metavar="NAME",
    help="How to rank: default, or bm25, which needs no model.",
)

_ANSWER_OPTIONS = (
    click.option("--words", type=click.IntRange(min=1), metavar="N", help="Say at most N words."),
    click.option("--sentences", type=click.IntRange(min=1), metavar="N", help="Say N sentences."),
    click.option("--model", metavar="DIR_OR_HUB_ID", help="The cross-encoder that ranks."),
    click.option(
        "--embedder",
        metavar="DIR_OR_HUB_ID",
        help="Always search by meaning too, with this embedding model.",
    ),
    click.option(
        "--style",
        type=click.Choice(["extractive"]),
        expose_value=False,
        help="Extractive answers quote whole sentences.",
    ),
)


def answer_options(command: Command) -> Command:
    for option in reversed(_ANSWER_OPTIONS):
        command = option(command)
    return command


def format_option(*formats: str) -> Callable[[Command], Command]:
    """`--format`, with the first as its default."""
    choices = click.Choice(formats)
    return click.option("--format", "form", type=choices, default=formats[0], show_default=True)

"""`gistmill run`."""

from pathlib import Path
from typing import Any

import click

from gistmill.cli.options import (
    answer_options,
    datasets_argument,
    expand_option,
    guidance_option,
    lengths_option,
    method_option,
    settings_from,
)
from gistmill.cli.output import keep_inputs, warn, write_lines


@click.command()
@datasets_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The JSON Lines file to write, or - for standard output.",
)
@answer_options
@expand_option
@guidance_option
@lengths_option
@method_option
@click.option(
    "--submission",
    type=click.Choice(["bioasq"]),
    help="Write the challenge's JSON instead, with ideal answers of at most 200 words.",
)
def run(datasets: tuple[str, ...], output: Path, submission: str | None, **options: Any) -> None:
    """Answer every query of a data set, never declining."""
    from gistmill.evaluation.answer_files import SUBMISSION_WORDS, as_lines, as_submission
    from gistmill.evaluation.datasets.load import load_datasets
    from gistmill.evaluation.run import answer_all

    keep_inputs([output], set(datasets) - {"-"})
    settings = settings_from(cap=SUBMISSION_WORDS if submission else None, **options)
    attempts = answer_all(load_datasets(datasets, warn), settings)
    write_lines(output, as_submission(attempts) if submission else as_lines(attempts))

"""`gistmill run`."""

from pathlib import Path
from typing import Any

import click

from gistmill.cli.options import answer_options, datasets_argument, method_option
from gistmill.cli.output import write_lines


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
@method_option
def run(
    datasets: tuple[str, ...],
    output: Path,
    words: int | None,
    sentences: int | None,
    **options: Any,
) -> None:
    """Answer every query of a data set, never declining."""
    from gistmill.errors import GistmillError
    from gistmill.evaluation.datasets.load import load_datasets
    from gistmill.evaluation.run import answer_all
    from gistmill.render.safe import to_json
    from gistmill.request import Budget, Settings

    if output.resolve() in {Path(dataset).resolve() for dataset in datasets}:
        raise GistmillError(f"{output} is the data set itself.", "Name another file with -o.")
    settings = Settings(budget=Budget(words, sentences), **options)
    answers = answer_all(load_datasets(datasets), settings)
    write_lines(output, (to_json({"id": q.id, **a.to_dict()}, indent=None) for q, a in answers))

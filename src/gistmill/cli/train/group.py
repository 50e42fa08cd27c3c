"""The `train` group, and the command for the default scorer."""

from typing import Any

import click

from gistmill.cli.train.job import (
    Data,
    Settings,
    Work,
    count,
    job_options,
    train_into,
    validation_option,
)
from gistmill.cli.train.molla_jones import nnc, nnr, reinforce, svc, svr, train_vectors
from gistmill.cli.train.xu_lapata import marge, margesum


@click.command()
@job_options
@validation_option
@count("--epochs", 25, "Passes over the data; the best one is kept.")
@click.option("--from-scratch", is_flag=True, help="Do not start from the shipped weights.")
def default(**options: Any) -> None:
    """The scorer and stopping rule that ask uses."""

    def prepare(settings: Settings, data: Data) -> Work:
        from gistmill.training.default.experiment import Experiment

        return Experiment(data, settings["epochs"], settings["from_scratch"])

    train_into("default", ["torch"], prepare, **options)


@click.group(commands=[default, svr, svc, nnr, nnc, reinforce, train_vectors, marge, margesum])
def train() -> None:
    """Train a model on reference answers or summaries, into a folder."""

"""`gistmill train`, with a command for each kind of model."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gistmill.cli.options import (
    Command,
    datasets_argument,
    expand_option,
    format_option,
    seed_option,
)
from gistmill.cli.output import show, show_json, warn

if TYPE_CHECKING:
    from gistmill.evaluation.corpus import Cluster
    from gistmill.training.job import Job, Stage

Decorator = Callable[[Any], Any]
Settings = dict[str, Any]
Data = dict[str, list["Cluster"]]
Work = Callable[["Job"], "Stage"]


def _together(*options: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _count(name: str, default: int | None, help: str, least: int = 1) -> Decorator:
    kind = click.IntRange(min=least)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=help)


def _choice(name: str, *choices: str, help: str) -> Decorator:
    return click.option(
        name, type=click.Choice(choices), default=choices[0], show_default=True, help=help
    )


def _labels(*schemes: str) -> Decorator:
    return _together(
        _choice("--labels", *schemes, help="How a sentence's ROUGE-SU4 becomes its label."),
        _count("--top", 5, 'With top labels, how many sentences are "summary".'),
        click.option(
            "--threshold",
            type=click.FloatRange(0, 1),
            default=0.2,
            show_default=True,
            help='With threshold labels, the score above which a sentence is "summary".',
        ),
    )


def _pace(epochs: int, batch_size: int, items: str) -> Decorator:
    return _together(
        _count("--epochs", epochs, "Passes over the data; the best one is kept."),
        _count("--batch-size", batch_size, f"{items} a step."),
    )


_job = _together(
    datasets_argument,
    click.option(
        "-o",
        "--output",
        required=True,
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="The model's folder. The same command resumes a run that was stopped.",
    ),
    click.option(
        "--max-minutes",
        type=click.FloatRange(min=0, min_open=True),
        metavar="N",
        help="Stop then, with the best model so far.",
    ),
    seed_option,
    format_option("text", "json"),
)
_validation = click.option(
    "--validation",
    multiple=True,
    metavar="DATASET",
    help="Choose settings on this, and not on a tenth of the training questions.",
)
_vectors = _together(
    click.option(
        "--vectors", metavar="FILE_OR_DIR", help="Word vectors; else word2vec is trained."
    ),
    _count("--dimensions", 200, "The size of the vectors that word2vec trains."),
)
_paper = _together(
    _job,
    _validation,
    click.option("--test", multiple=True, metavar="DATASET", help="Also score each run on this."),
    _count("--folds", None, "Also cross-validate, by question.", least=2),
    _count("--runs", 1, "Train with this many seeds, and keep the best."),
    _vectors,
)
_kernel = _choice("--kernel", "linear", "rbf", help="rbf is exact, and slow on many sentences.")


@click.group()
def train() -> None:
    """Train a model on reference answers or summaries; use it with --model DIR."""


@train.command()
@_job
@_validation
@_count("--epochs", 25, "Passes over the data; the best one is kept.")
@click.option("--from-scratch", is_flag=True, help="Do not start from the shipped weights.")
def default(**options: Any) -> None:
    """The scorer and stopping rule that ask uses."""

    def prepare(settings: Settings, data: Data) -> Work:
        from gistmill.training.default.experiment import Experiment

        return Experiment(data, settings["epochs"], settings["from_scratch"])

    _train("default", ["torch"], prepare, **options)


@train.command()
@_paper
@_kernel
def svr(**options: Any) -> None:
    """Mollá and Jones's support vector regressor."""
    _train_paper_system("svr", ["sklearn"], **options)


@train.command()
@_paper
@_labels("top", "threshold")
@_kernel
def svc(**options: Any) -> None:
    """Mollá and Jones's support vector classifier."""
    _train_paper_system("svc", ["sklearn"], **options)


@train.command()
@_paper
@_pace(5, 256, "Sentences")
def nnr(**options: Any) -> None:
    """Mollá and Jones's LSTM regressor."""
    _train_paper_system("nnr", ["torch", "matplotlib"], **options)


@train.command()
@_paper
@_labels("top", "threshold", "score")
@_pace(5, 256, "Sentences")
def nnc(**options: Any) -> None:
    """Mollá and Jones's LSTM classifier."""
    _train_paper_system("nnc", ["torch", "matplotlib"], **options)


@train.command()
@_paper
@_choice("--input", "tfidf", "embeddings", help="How the policy sees a text.")
@_choice("--reward", "su4", "2l", help="ROUGE-SU4, or the mean of ROUGE-2 and ROUGE-L.")
@_pace(8, 32, "Questions")
def reinforce(**options: Any) -> None:
    """Mollá and Jones's policy network."""
    if options["input"] == "tfidf" and options["vectors"]:
        raise click.UsageError("--vectors needs --input embeddings.")
    _train_paper_system("reinforce", ["torch", "matplotlib"], **options)


@train.command()
@_job
@_validation
@_choice("--preset", "laptop", "paper", help="laptop suits two cores; paper needs a GPU.")
@click.option("--base", metavar="DIR_OR_HUB_ID", help="The BERT-family model to start from.")
@_count("--layers", None, "Keep only the base's first N layers.")
@_count("--max-pairs", None, "Learn from at most N pairs of a summary and a sentence.")
@_count("--ends", None, "Take the first and last N sentences; else 20 of a cluster, 3 of one text.")
@click.option(
    "--excerpts/--whole-summaries",
    default=None,
    help="Make a proxy query of each sentence of a summary, or of all of it.",
)
@_count("--epochs", None, "Passes over the pairs; the best one is kept.")
@_count("--batch-size", None, "Pairs a step.")
@click.option("--rate", type=click.FloatRange(0, 1, min_open=True), help="The learning rate.")
@_choice(
    "--ablation", "none", "verbs", "no-mask", "no-query", "random", help="A variant of the masking."
)
@click.option(
    "--gamma",
    type=click.FloatRange(0, 1),
    multiple=True,
    default=[0.0],
    metavar="G",
    help="The share of masked words to reveal; 0 by default. Repeat it for a sweep.",
)
@click.option(
    "--queries",
    multiple=True,
    metavar="DATASET",
    help="Score extracts for these real questions. A sweep keeps its best on them.",
)
@expand_option
def marge(**options: Any) -> None:
    """Xu and Lapata's query model, from documents and summaries alone."""
    from gistmill.training.marge.presets import with_preset

    options["gamma"] = list(dict.fromkeys(options["gamma"]))
    if (options["gamma"][1:] or options["expand"]) and not options["queries"]:
        raise click.UsageError("A sweep over --gamma, and --expand, need --queries.")
    if any(options["gamma"]) and options["ablation"] not in ("none", "verbs"):
        raise click.UsageError(f"--ablation {options['ablation']} has no slots for --gamma.")

    def prepare(settings: Settings, data: Data) -> Work:
        from gistmill.training.marge.experiment import Experiment

        return Experiment(settings, data)

    _train("marge", ["torch", "transformers", "matplotlib"], prepare, **with_preset(**options))


@train.command("vectors")
@_job
@_vectors
def train_vectors(vectors: str | None, **options: Any) -> None:
    """Word vectors alone: for the cosine baseline, and for --vectors."""
    from gistmill.training.word_vectors import word_vectors

    def prepare(settings: Settings, data: Data) -> Work:
        return lambda job: word_vectors(data["train"], vectors, settings["dimensions"], job)

    _train("vectors", [], prepare, vectors=vectors, **options)


def _train_paper_system(kind: str, modules: list[str], **options: Any) -> None:
    from gistmill.training.molla_jones.experiment import Experiment

    _train(
        kind,
        modules,
        lambda settings, data: Experiment(kind, settings, data, options["vectors"]),
        **options,
    )


def _train(
    kind: str,
    modules: list[str],
    prepare: Callable[[Settings, Data], Work],
    *,
    datasets: tuple[str, ...],
    output: Path,
    max_minutes: float | None,
    form: str,
    validation: tuple[str, ...] = (),
    test: tuple[str, ...] = (),
    queries: tuple[str, ...] = (),
    vectors: str | None = None,
    **settings: Any,
) -> None:
    from gistmill.evaluation.datasets.load import load_datasets
    from gistmill.extras import require
    from gistmill.render.tables import render_tables
    from gistmill.training.job import fingerprint, run_job
    from gistmill.training.report import score_tables
    from gistmill.training.word_vectors import vectors_fingerprint

    started = time.monotonic()
    require("train", *modules)
    named = {"train": datasets, "validation": validation, "test": test, "queries": queries}
    data = {name: load_datasets(paths, warn) for name, paths in named.items() if paths}
    prints: dict[str, Any] = {name: fingerprint(clusters) for name, clusters in data.items()}
    prints |= {"vectors": vectors_fingerprint(vectors)} if vectors else {}
    plan = {"kind": kind, "settings": dict(sorted(settings.items())), "data": prints}
    card = run_job(
        output,
        plan,
        prepare(settings, data),
        minutes=max_minutes,
        started=started,
        say=lambda news: warn(news, label=kind),
    )
    if form == "json":
        show_json(card)
    else:
        tables = render_tables(score_tables(card), form)
        show(f"{tables}\n\nUse it with --model {output}".lstrip())

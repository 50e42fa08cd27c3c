"""Read data sets from files and folders."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.evaluation.corpus import Cluster
from gistmill.evaluation.datasets.json_formats import reader_for
from gistmill.evaluation.datasets.records import json_records, read_text

_BIOASQ_QUESTIONS = re.compile(r'\s*\{\s*"questions"\s*:\s*(?=\[)')


def load_datasets(paths: Iterable[str | Path]) -> list[Cluster]:
    return [cluster for path in map(Path, paths) for cluster in _load(path)]


def _load(path: Path) -> Iterator[Cluster]:
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        yield from _read_json(read_text(file), file)


def _read_json(text: str, path: Path) -> Iterator[Cluster]:
    questions = _BIOASQ_QUESTIONS.match(text)
    read = None
    for number, record in enumerate(
        json_records(text, path, questions.end() if questions else 0), 1
    ):
        read = read or reader_for(record)
        if read is None:
            raise GistmillError(
                f"{record.where}: this is no data set that gistmill knows.",
                'A record of the corpus format has "id", "documents" and "queries".',
            )
        yield read(record, f"{path.name.split('.')[0]}-{number}")

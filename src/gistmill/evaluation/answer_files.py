"""Files of answers: JSON Lines, and BioASQ's submission JSON."""

from collections.abc import Iterable, Iterator, Sequence

from gistmill.errors import GistmillError
from gistmill.evaluation.datasets.files import named_file
from gistmill.evaluation.datasets.records import json_records, malformed
from gistmill.evaluation.run import Attempt
from gistmill.render.safe import to_json
from gistmill.request import Query

SUBMISSION_WORDS = 200


def as_lines(attempts: Iterable[Attempt]) -> Iterator[str]:
    return (to_json({"id": a.query.id, **a.answer.to_dict()}, indent=None) for a in attempts)


def as_submission(attempts: Iterable[Attempt]) -> Iterator[str]:
    questions = [
        {
            "id": query.id,
            "type": query.type,
            "body": query.text,
            "ideal_answer": answer.text.replace("\n", " "),
        }
        for query, answer, *_ in attempts
    ]
    yield to_json({"questions": questions})


def read_answers(path: str, queries: Sequence[Query]) -> list[str]:
    """The answer to each query. Queries that share an id take its answers in turn."""
    given: dict[str, list[str]] = {}
    for record in json_records(named_file(path)):
        field = next((f for f in ("text", "ideal_answer", "summary") if f in record.fields), None)
        if field is None:
            raise malformed(record.where, '"text" is missing')
        given.setdefault(record.id(), []).append("\n".join(record.texts(field)))
    answers = [given[query.id].pop(0) if given.get(query.id) else None for query in queries]
    if missing := [q.id for q, answer in zip(queries, answers, strict=True) if answer is None]:
        raise GistmillError(
            f"{path} lacks {len(missing)} of {len(queries)} answers, first to {missing[0]}.",
            'Check that it is for this data set. An unanswered query needs "text": "".',
        )
    return [answer or "" for answer in answers]

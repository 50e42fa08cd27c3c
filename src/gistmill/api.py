"""The Python door onto the pipeline."""

import os

from gistmill import pipeline
from gistmill.answer import Answer
from gistmill.errors import GistmillError
from gistmill.library.library import Sources, as_library
from gistmill.readers.sources import nothing_readable
from gistmill.request import Budget, Query, Settings


def ask(
    question: str,
    sources: Sources,
    *,
    words: int | None = None,
    sentences: int | None = None,
    method: str = "default",
    model: str | os.PathLike[str] | None = None,
    embedder: str | os.PathLike[str] | None = None,
    always_answer: bool = False,
    explain: bool = False,
    expand: bool = False,
    style: str | None = None,
    generator: str | os.PathLike[str] | None = None,
    endpoint: str | None = None,
) -> Answer:
    """Answer a question with cited sentences from the sources.

    A source is the path of a file or folder, a `Document` or a `Library`; give one or a list.
    `words` or `sentences` is a hard ceiling; with neither, the answer is as long as the question
    needs, up to 250 words. If the sources do not answer, the status is "no_answer".
    With `explain`, each sentence has an `explanation` of why it was chosen.
    With `expand`, MaRGE and its baselines add sentences of the sources to a short question.
    With `style="abstractive"`, or a `generator` or an `endpoint`, the answer is written as prose,
    and `checks` says what became of each sentence when it was held against the sources.
    Raises `GistmillError` for bad arguments, or if nothing can be read.
    """
    if not isinstance(question, str) or not question.strip():
        raise GistmillError(
            "the question is empty.", "Ask one, or use summarize, which needs none."
        )
    settings = Settings(
        method,
        _name(model),
        _name(embedder),
        Budget(words, sentences),
        always_answer,
        explain,
        expand,
        style,
        _name(generator),
        endpoint,
    )
    return _answer(Query(question), sources, settings)


def summarize(
    sources: Sources,
    *,
    words: int | None = None,
    sentences: int | None = None,
    method: str = "default",
    model: str | os.PathLike[str] | None = None,
    embedder: str | os.PathLike[str] | None = None,
    style: str | None = None,
    generator: str | os.PathLike[str] | None = None,
    endpoint: str | None = None,
) -> Answer:
    """Give a general summary of the sources. The arguments are those of `ask`."""
    settings = Settings(
        method,
        _name(model),
        _name(embedder),
        Budget(words, sentences),
        style=style,
        generator=_name(generator),
        endpoint=endpoint,
    )
    return _answer(Query(None), sources, settings)


def _answer(query: Query, sources: Sources, settings: Settings) -> Answer:
    pipeline.check_settings(settings)
    library = as_library(sources)
    if not len(library):
        raise nothing_readable(library.skipped)
    return pipeline.answer(query, library, settings)


def _name(model: str | os.PathLike[str] | None) -> str | None:
    return None if model is None else os.fspath(model)

"""The public face of the store: read sources once, and ask many questions."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

from gistmill.answer import Skipped
from gistmill.document import Document
from gistmill.errors import GistmillError
from gistmill.library.store import Store
from gistmill.readers.sources import read_sources
from gistmill.text.words import counted

Source: TypeAlias = "str | os.PathLike[str] | Document | Library"
Sources: TypeAlias = "Source | Iterable[Source]"


class Library:
    """Documents that are read and indexed, in memory. Pass it to `ask` as the sources."""

    def __init__(self) -> None:
        self._store = Store()
        self._skipped: dict[str, Skipped] = {}
        self._notices: dict[str, None] = {}  # an ordered set

    def add(self, sources: Sources) -> None:
        """Read files, folders, documents or other libraries. Bad files go to `skipped`."""
        for entry in _entries(_as_list(sources)):
            if isinstance(entry, Skipped):
                self._skipped[entry.source] = entry
            else:
                self._store.add(entry)
                self._skipped.pop(entry.source, None)
                if pages := entry.metadata.get("pages_without_text"):
                    unread = counted(len(pages), "page")
                    self._notices[f"{entry.source}: {unread} had no text layer; OCR adds one."] = (
                        None
                    )

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The files that could not be read, each with its `source` and the `reason`."""
        return tuple(self._skipped.values())

    def __iter__(self) -> Iterator[Document]:
        return (document for document, _ in self._store.documents())

    def __len__(self) -> int:
        return self._store.document_count()


def as_library(sources: Sources) -> Library:
    """Loose files go through a library too, so that there is one search."""
    listed = _as_list(sources)
    if len(listed) == 1 and isinstance(listed[0], Library):
        return listed[0]
    library = Library()
    library.add(listed)
    return library


def _as_list(sources: Sources) -> list[Source]:
    kinds = (str, os.PathLike, Document, Library)
    is_one = isinstance(sources, kinds) or not isinstance(sources, Iterable)
    listed: list[Source] = [sources] if is_one else list(sources)  # type: ignore[arg-type,list-item]
    for source in listed:
        if not isinstance(source, kinds):
            raise GistmillError(
                f"a source cannot be of type {type(source).__name__}.",
                "Give a path, a Document, a Library, or a list of those.",
            )
    return listed


def _entries(sources: list[Source]) -> Iterator[Document | Skipped]:
    for _, run in groupby(sources, key=lambda source: isinstance(source, Document | Library)):
        paths = []
        for source in run:
            if isinstance(source, Library):
                yield from (*source, *source.skipped)
            elif isinstance(source, Document):
                yield source
            else:
                paths.append(source)
        yield from read_sources(paths)

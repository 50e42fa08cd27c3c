"""What a data set is made of: sets of documents, each with its queries."""

from dataclasses import dataclass

from gistmill.document import Document
from gistmill.request import Query


@dataclass(frozen=True)
class Cluster:
    """Documents, and what is asked of them. `summary` is a generic one, for no query."""

    id: str
    documents: tuple[Document, ...]
    queries: tuple[Query, ...] = ()
    title: str | None = None
    summary: str | None = None
    batch: str | None = None

    @property
    def tasks(self) -> tuple[Query, ...]:
        """The queries; without any, the one task of summarizing the whole."""
        references = (self.summary,) if self.summary else ()
        return self.queries or (Query(None, id=self.id, references=references),)

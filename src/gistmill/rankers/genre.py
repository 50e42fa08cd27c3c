"""Tell what kind of text a question is asked of, from the text alone."""

from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.talk import is_personal

_MOST_SNIPPETS = 200
_PASSAGES_A_SNIPPET = 1.5


def are_snippets(shortlist: Shortlist) -> bool:
    """A list of short extracts that someone picked, such as a search gives. Files are not."""
    if any(hit.passage.document._is_file for hit in shortlist.hits):
        return False
    store, count = shortlist.store, shortlist.store.document_count()
    return count <= _MOST_SNIPPETS and store.passage_count() <= _PASSAGES_A_SNIPPET * count


def is_talk_or_story(shortlist: Shortlist) -> bool:
    return is_personal(" ".join(hit.passage.text for hit in shortlist.hits))


def is_exposition(shortlist: Shortlist) -> bool:
    """Articles, reports and leaflets: where the cross-encoder is the best judge of relevance."""
    return not (are_snippets(shortlist) or is_talk_or_story(shortlist))

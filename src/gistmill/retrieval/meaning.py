"""Search by meaning, with an embedding model."""

from weakref import WeakKeyDictionary

import numpy as np

from gistmill.document import Passage
from gistmill.library.store import Store
from gistmill.models.checkpoint import Floats
from gistmill.models.encoders import Embedder

_embedded: WeakKeyDictionary[Store, dict[tuple[str, str], Floats]] = WeakKeyDictionary()


def search_by_meaning(
    question: str, store: Store, embedder: Embedder
) -> list[tuple[Passage, float]]:
    """Every passage with its cosine to the question, nearest first."""
    passages = list(store.passages())
    known = _embedded.setdefault(store, {})
    keys = [(embedder.name, passage.text_in_context) for passage in passages]
    if new := [key for key in keys if key not in known]:
        known.update(zip(new, embedder.embed([text for _, text in new]), strict=True))
    cosines = np.stack([known[key] for key in keys]) @ embedder.embed([question])[0]
    return [(passages[i], float(cosines[i])) for i in np.argsort(-cosines, kind="stable")]

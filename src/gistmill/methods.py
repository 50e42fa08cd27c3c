"""The table of `--method` names: how each ranks sentences, and how it chooses among them."""

from collections.abc import Callable
from typing import NamedTuple

from gistmill.errors import GistmillError
from gistmill.library.store import Store
from gistmill.rankers.cascade import rank_bm25, rank_default
from gistmill.rankers.ranking import Ranker, Ranking
from gistmill.request import Settings
from gistmill.selection.choose import Choice, choose_readable


class Method(NamedTuple):
    rank: Ranker
    choose: Callable[[Ranking, Store, Settings], list[Choice]]


METHODS = {
    "default": Method(rank_default, choose_readable),
    "bm25": Method(rank_bm25, choose_readable),
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise GistmillError(f"there is no method {name!r}.", f"Choose from: {', '.join(METHODS)}.")
    return METHODS[name]

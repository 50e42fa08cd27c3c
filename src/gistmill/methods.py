"""The table of `--method` names: how each ranks sentences, and how it chooses among them."""

from collections.abc import Callable
from typing import NamedTuple

from gistmill.errors import GistmillError
from gistmill.library.store import Store
from gistmill.rankers.cascade import rank_bm25, rank_default
from gistmill.rankers.lexical import rank_cosine, rank_termfreq
from gistmill.rankers.lexrank import rank_lexrank
from gistmill.rankers.oracles import rank_greedy_oracle, rank_oracle
from gistmill.rankers.position import rank_firstn, rank_lead
from gistmill.rankers.ranking import Ranker, Ranking
from gistmill.request import Query, Settings
from gistmill.selection.choose import Choice, choose_readable
from gistmill.selection.extracts import choose_extract, choose_marked, choose_top

GOLD = "gold"  # references in place of answers, so only `evaluate` can run it


class Method(NamedTuple):
    rank: Ranker
    choose: Callable[[Query, Ranking, Store, Settings], list[Choice]]


METHODS = {
    "default": Method(rank_default, choose_readable),
    "bm25": Method(rank_bm25, choose_readable),
    "lead": Method(rank_lead, choose_marked),
    "firstn": Method(rank_firstn, choose_top),
    "termfreq": Method(rank_termfreq, choose_extract),
    "lexrank": Method(rank_lexrank, choose_extract),
    "cosine": Method(rank_cosine, choose_top),
    "oracle": Method(rank_oracle, choose_extract),
    "greedy-oracle": Method(rank_greedy_oracle, choose_marked),
}


def find_method(name: str) -> Method:
    if name == GOLD:
        raise GistmillError(
            f"{GOLD} scores each reference against the others, and gives no answers.",
            "Use it with `gistmill evaluate`.",
        )
    if name not in METHODS:
        raise GistmillError(f"there is no method {name!r}.", f"Choose from: {', '.join(METHODS)}.")
    return METHODS[name]

"""What the learned scorer knows of a sentence, beyond how well it and its passage match.

Every signal comes from the question and the sources. None names a data set.
"""

import math
import re
from collections import ChainMap, Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from gistmill.document import Document, Sentence
from gistmill.library.store import Store
from gistmill.rankers.genre import are_snippets, is_talk_or_story
from gistmill.rankers.ranking import Candidate
from gistmill.rankers.scoring import Signals
from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.layout import ends_a_sentence
from gistmill.text.talk import FILLERS
from gistmill.text.terms import terms, tokens
from gistmill.text.vectors import cosine, mean_vector
from gistmill.text.words import count_words

MATCH = "its match with the question"
# For explanations. The signals that are the same for every sentence are in no group.
GROUPS = {
    group: frozenset(names.split())
    for group, names in {
        MATCH: """sentence_logit sentence_logit_gap sentence_cosine
            sentence_cosine_gap sentence_bm25 coverage question_pairs opens_on_subject""",
        "the text around it": """passage_logit passage_logit_gap passage_cosine passage_cosine_gap
            passage_bm25 passage_theme nearby_logit_gap document_logit_gap""",
        "agreement with other passages": """sentence_theme centrality shared_words shared_pairs
            echoed answer_terms best_answer_terms""",
        "its place": """document_position first_document document_share position opens_document
            position_in_passage share_of_document""",
        "its length and wording": """flaws words long_enough content variety figures commas
            brackets speaker fillers defines concludes leans past finished""",
    }.items()
}

_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|can|could|has|have|should|will)\b", re.I)
_FOR_A_LIST = re.compile(
    r"(?:please )?(?:list|name)\b|(?:what|which) (?:\w+ ){0,2}(?:are|were)\b", re.I
)
_FOR_ONE_THING = re.compile(r"(?:\w+ )?(?:which|who|where|when|how (?:many|much))\b", re.I)
_FOR_AN_ACCOUNT = re.compile(r"(?:please )?(?:describe|explain|why|how (?!many|much))", re.I)
_DEFINES = re.compile(r"\b(?:is|are) (?:an?|the|one|defined|characteri[sz]ed|caused)\b")
_CONCLUDES = re.compile(r"\b(?:conclu|suggest|indicat|demonstrat|show|reveal)", re.I)
_PAST = frozenset("was were had did".split())
_SPEAKER = frozenset("i we our you".split())
_FULL_SENTENCE_WORDS = 12
_NEARBY_CHARACTERS = 300
_TEMPERATURE = 3


def _situation(shortlist: Shortlist, candidates: Sequence[Candidate]) -> Signals:
    """The signals that are the same for every sentence."""
    question, store = shortlist.search.question.strip(), shortlist.store
    return {
        "question_words": math.log1p(count_words(question)),
        "asks_yes_or_no": bool(_YES_OR_NO.match(question)),
        "asks_for_a_list": bool(_FOR_A_LIST.match(question)),
        "asks_for_one_thing": bool(_FOR_ONE_THING.match(question)),
        "asks_for_an_account": bool(_FOR_AN_ACCOUNT.match(question)),
        "candidates": math.log(len(candidates)),
        "passages": math.log1p(store.passage_count()),
        "share_listed": len(shortlist.hits) / store.passage_count(),
        "personal": is_talk_or_story(shortlist),
        "best_logit": max(c.signals["sentence_logit"] for c in candidates),
        "by_meaning": shortlist.embedder is not None,
    }


def described(shortlist: Shortlist, candidates: Sequence[Candidate]) -> Iterator[Signals]:
    shared = _situation(shortlist, candidates)
    sentences = [candidate.sentence for candidate in candidates]
    parts = (
        _standing(candidates),
        _agreement(shortlist, candidates),
        _answer_terms(shortlist, candidates),
        _places(shortlist, sentences),
    )
    for candidate, *found in zip(candidates, *parts, strict=True):
        own = _wording(shortlist, candidate.sentence)
        yield dict(ChainMap(*found, own, shared, dict(candidate.signals)))


def _standing(candidates: Sequence[Candidate]) -> Iterator[Signals]:
    """How a sentence's match compares with the best, and how its neighbours' do."""
    names = [
        n
        for n in ("sentence_logit", "passage_logit", "sentence_cosine", "passage_cosine")
        if n in candidates[0].signals
    ]
    best = {name: max(c.signals[name] for c in candidates) for name in names}
    by_document: dict[str, list[float]] = {}
    for candidate in candidates:
        by_document.setdefault(candidate.sentence.document.id, []).append(
            candidate.signals["sentence_logit"]
        )
    for candidate in candidates:
        own = candidate.sentence
        around = [
            other.signals["sentence_logit"]
            for other in candidates
            if other.sentence.document is own.document
            and max(other.sentence.start - own.end, own.start - other.sentence.end)
            < _NEARBY_CHARACTERS
        ]
        yield {f"{name}_gap": candidate.signals[name] - best[name] for name in names} | {
            "nearby_logit_gap": max(around) - best["sentence_logit"],
            "document_logit_gap": max(by_document[own.document.id]) - best["sentence_logit"],
        }


def _agreement(shortlist: Shortlist, candidates: Sequence[Candidate]) -> Iterator[Signals]:
    """How much of a sentence the other candidates say too."""
    sentences = [candidate.sentence for candidate in candidates]
    vectors = [shortlist.search.vector(s.text, s.document) for s in sentences]
    centre = mean_vector(vectors, [1] * len(vectors))
    words = [tokens(sentence.text) for sentence in sentences]
    word_echoes = _echoes([set(found) for found in words])
    pair_echoes = _echoes([set(pairwise(found)) for found in words])
    others = max(1, len(sentences) - 1)
    for vector, of_words, of_pairs in zip(vectors, word_echoes, pair_echoes, strict=True):
        yield {
            "centrality": cosine(vector, centre),
            "shared_words": fmean(of_words) / others,
            "shared_pairs": fmean(of_pairs) / others,
            "echoed": fmean(map(bool, of_pairs)),
        }


def _echoes(sets: Sequence[set[Hashable]]) -> list[list[int]]:
    """For each member of each set, how many other sets have it."""
    counts = Counter(member for members in sets for member in members)
    return [[counts[member] - 1 for member in members] or [0] for members in sets]


def _answer_terms(shortlist: Shortlist, candidates: Sequence[Candidate]) -> Iterator[Signals]:
    """Terms that the question lacks and other good matches have are likely to be its answer."""
    asked = set(terms(shortlist.search.question))
    found = [set(shortlist.search.terms(c.sentence.text, c.sentence.document)) for c in candidates]
    best = max(candidate.signals["sentence_logit"] for candidate in candidates)
    weights = [math.exp((c.signals["sentence_logit"] - best) / _TEMPERATURE) for c in candidates]
    support: dict[str, float] = {}
    for own, weight in zip(found, weights, strict=True):
        for term in own - asked:
            support[term] = support.get(term, 0) + weight
    for own, weight in zip(found, weights, strict=True):
        others = sum(weights) - weight + 1e-3
        shares = sorted((support[term] - weight) / others for term in own - asked) or [0]
        yield {"best_answer_terms": fmean(shares[-2:]), "answer_terms": fmean(shares)}


def _places(shortlist: Shortlist, sentences: Sequence[Sentence]) -> Iterator[Signals]:
    in_passage = {s: i for hit in shortlist.hits for i, s in enumerate(hit.passage.sentences)}
    has_order = are_snippets(shortlist)  # that of files is an accident of their names
    for sentence in sentences:
        order = _order_of(sentence.document, shortlist.store) if has_order else {}
        length = len(sentence.document.text)
        yield order | {
            "position": sentence.start / length,
            "opens_document": sentence.start == 0,
            "position_in_passage": math.log1p(in_passage[sentence]),
            "share_of_document": (sentence.end - sentence.start) / length,
        }


def _order_of(document: Document, store: Store) -> Signals:
    number = store.position_of(document)
    return {
        "document_position": math.log1p(number),
        "first_document": 1 / (1 + number),
        "document_share": number / store.document_count(),
    }


def _wording(shortlist: Shortlist, sentence: Sentence) -> Signals:
    text, search = sentence.text, shortlist.search
    words = tokens(text) or [""]
    asked = tokens(search.question)
    return {
        "words": math.log1p(count_words(text)),
        "long_enough": min(count_words(text), _FULL_SENTENCE_WORDS),
        "coverage": search.coverage(text, sentence.document),
        "question_pairs": len(set(pairwise(asked)) & set(pairwise(words))) / max(1, len(asked) - 1),
        "opens_on_subject": search.coverage(" ".join(words[:5]), sentence.document),
        "content": len(search.terms(text, sentence.document)) / len(words),
        "variety": len(set(words)) / len(words),
        "figures": sum(word[:1].isdigit() for word in words) / len(words),
        "commas": text.count(",") / len(words),
        "brackets": math.log1p(text.count("(")),
        "speaker": sum(word in _SPEAKER for word in words) / len(words),
        "fillers": sum(word in FILLERS for word in words) / len(words),
        "defines": bool(_DEFINES.search(text)),
        "concludes": bool(_CONCLUDES.search(text)),
        "past": not _PAST.isdisjoint(words),
        "finished": ends_a_sentence(text),
        "leans": len(sentence.with_antecedents()) - 1,
    }

"""gistmill and what a user would pick instead. Each runs in its own environment.

    python contenders.py NAME JOB

For each question of the job, it prints the answer and the time as a line of JSON. The peers are
handed their sentences ready split, and gistmill reads and splits for itself.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
SHORT_LIST = 100  # as in sentence-transformers' guide to retrieving and re-ranking

Job = dict[str, Any]
Rank = Callable[[str], list[str]]
Ask = Callable[..., str]


def ours(method: str, job: Job) -> Ask:
    import gistmill

    library = gistmill.Library()
    library.add(job.get("folder") or [gistmill.Document(**fields) for fields in job["documents"]])
    ask = partial(gistmill.ask, method=method, always_answer=True)
    return lambda question, **length: "\n".join(
        sentence.text for sentence in ask(question, library, **length).sentences
    )


def top(build: Callable[[list[str]], Rank], job: Job) -> Ask:
    """A ranking's first sentences, without repeats. Scoring cuts off any words too many."""
    rank = build(list(dict.fromkeys(job["sentences"])))

    def ask(question: str, words: int = sys.maxsize, sentences: int | None = None) -> str:
        taken = []
        for sentence in rank(question)[:sentences]:
            taken.append(sentence)
            if (words := words - len(sentence.split())) <= 0:
                break
        return "\n".join(taken)

    return ask


def lexrank(sentences: list[str]) -> Rank:
    """It takes no question, so one ranking serves them all."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    class Words:  # sumy's own tokenizer needs a download from NLTK
        to_words = staticmethod(re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in sentences])])
    ranked: list[str] = []
    summarizer(document, lambda best: ranked.extend(str(info.sentence) for info in best) or best)
    return lambda _: ranked


def bm25(sentences: list[str]) -> Rank:
    import bm25s
    import Stemmer

    stemmer = Stemmer.Stemmer("english")
    tokenize = partial(bm25s.tokenize, stopwords="en", stemmer=stemmer, show_progress=False)
    retriever = bm25s.BM25()
    retriever.index(tokenize(sentences), show_progress=False)
    depth = min(SHORT_LIST, len(sentences))

    def rank(question: str) -> list[str]:
        found, _ = retriever.retrieve(tokenize(question), k=depth, show_progress=False)
        return [sentences[index] for index in found[0]]

    return rank


@cache
def cross_encoder() -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(MODEL)


def reranked(question: str, sentences: list[str]) -> list[str]:
    return [sentences[hit["corpus_id"]] for hit in cross_encoder().rank(question, sentences)]


def every_sentence(sentences: list[str]) -> Rank:
    return partial(reranked, sentences=sentences)


def short_list(sentences: list[str]) -> Rank:
    search = bm25(sentences)
    return lambda question: reranked(question, search(question))


# Each has the name of its environment.
CONTENDERS: dict[str, tuple[str, Callable[[Job], Ask]]] = {
    "gistmill": ("gistmill", partial(ours, "default")),
    "gistmill bm25": ("gistmill", partial(ours, "bm25")),
    "gistmill bertqa": ("gistmill", partial(ours, "bertqa")),
    "sumy LexRank": ("sumy", partial(top, lexrank)),
    "bm25s": ("bm25s", partial(top, bm25)),
    "sentence-transformers, short list": ("sentence-transformers", partial(top, short_list)),
    "sentence-transformers": ("sentence-transformers", partial(top, every_sentence)),
}


def main(name: str, path: str) -> None:
    _, prepare = CONTENDERS[name]
    for job in json.loads(Path(path).read_text(encoding="utf-8")):
        ask = prepare(job)
        for question, length in job["questions"]:
            print(json.dumps([ask(question, **length), time.time()]))


if __name__ == "__main__":
    main(*sys.argv[1:])

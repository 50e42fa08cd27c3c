"""The default ranker: passages by words and by model, then sentences with their passage."""

from dataclasses import replace
from pathlib import Path

from gistmill.learned.kinds import trained_folder
from gistmill.library.store import Store
from gistmill.models.catalog import DEFAULT_EMBEDDER, DEFAULT_RANKER, MULTILINGUAL_EMBEDDER
from gistmill.rankers import confidence
from gistmill.rankers.mentions import unmentioned
from gistmill.rankers.overview import rank_overview
from gistmill.rankers.ranking import Ranking
from gistmill.rankers.relevance import sort_out
from gistmill.rankers.scoring import passage_scores, score_sentences
from gistmill.request import Query, Settings
from gistmill.retrieval.documents import embedder_for
from gistmill.retrieval.shortlist import Shortlist
from gistmill.retrieval.words import WordSearch
from gistmill.text.languages import ENGLISH, detect_language

_CHARACTERS_TO_TELL_A_LANGUAGE = 300


def rank_default(query: Query, store: Store, settings: Settings) -> Ranking:
    if overview := rank_overview(query, store, settings):
        return overview
    scorer = trained_folder(settings.model)
    settings = replace(settings, model=None) if scorer else settings
    return _rank(default_shortlist(query.wording or "", store, settings), settings, scorer)


def rank_bm25(query: Query, store: Store, settings: Settings) -> Ranking:
    """The same cascade with no model in it."""
    if overview := rank_overview(query, store, settings):
        return overview
    shortlist = Shortlist(store, WordSearch(query.wording or "", store), cross_encoder=None)
    shortlist.add_by_words(settings.budget.depth)
    return _rank(shortlist, settings)


def default_shortlist(question: str, store: Store, settings: Settings) -> Shortlist:
    shortlist = Shortlist(store, WordSearch(question, store), cross_encoder=None)
    embedder = embedder_for(store, settings)
    language = _language(question, store, shortlist.search)
    if language == ENGLISH or settings.model:
        from gistmill.models.encoders import load_cross_encoder

        shortlist.cross_encoder = load_cross_encoder(settings.model or DEFAULT_RANKER)
        if shortlist.cross_encoder.readable_part(question) != question:
            shortlist.notices.append("The question is long, and the model read only its start.")
    elif not embedder:
        shortlist.notices.append(
            f"The default model is English, so this {language.title()} was ranked by words alone; "
            f"for meaning, add --embedder {MULTILINGUAL_EMBEDDER}"
        )
    shortlist.add_by_words(settings.budget.depth)
    if found := confidence.found_something_good(shortlist):
        shortlist.add_by_feedback()
    if embedder:
        shortlist.add_by_meaning(embedder, required=bool(settings.embedder))
    elif language == ENGLISH and not found:
        shortlist.add_by_meaning(DEFAULT_EMBEDDER, required=False)
    return shortlist


def _language(question: str, store: Store, search: WordSearch) -> str:
    """English only if both the question and the text that it points to are."""
    asked_in = detect_language(question)
    languages = store.languages()
    if asked_in != ENGLISH and asked_in in languages:
        return asked_in
    best = search.best_passages(1) if list(languages) != [ENGLISH] else []
    if best and asked_in == ENGLISH == detect_language(best[0].text):  # half of a bilingual record
        return ENGLISH
    is_telling = best and len(best[0].document.text) > _CHARACTERS_TO_TELL_A_LANGUAGE
    written_in = store.language_of(best[0].document) if is_telling else languages[0]
    return written_in if written_in != ENGLISH else asked_in or ENGLISH


def _rank(shortlist: Shortlist, settings: Settings, scorer: Path | None = None) -> Ranking:
    if not shortlist.hits:
        return Ranking([], answerable=False, notices=tuple(shortlist.notices))
    candidates = score_sentences(shortlist)
    scores = passage_scores(shortlist)
    kept = sort_out(candidates, shortlist)
    if kept and shortlist.cross_encoder:
        from gistmill.rankers.learned import rank_learned

        kept = rank_learned(scorer, kept, candidates, shortlist, settings)
    documents = {candidate.sentence.document for candidate in kept if candidate.relevant}
    if words := unmentioned(shortlist, documents):
        listed = " or ".join(f'"{word}"' for word in words[:3])
        shortlist.notices.append(f"The closest sources never say {listed}; check their subject.")
    return Ranking(
        kept,
        answerable=confidence.is_answerable(shortlist, candidates),
        nearest=shortlist.hits[scores.index(max(scores))].passage,
        notices=tuple(shortlist.notices),
    )

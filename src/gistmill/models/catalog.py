"""The default models, and the revisions they are pinned to."""

DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_READER = "distilbert/distilbert-base-cased-distilled-squad"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

PINNED_REVISIONS = {
    DEFAULT_RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_READER: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
    MULTILINGUAL_EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
DOWNLOAD_MEGABYTES = {
    DEFAULT_RANKER: 92,
    DEFAULT_EMBEDDER: 92,
    DEFAULT_READER: 261,
    MULTILINGUAL_EMBEDDER: 480,
}

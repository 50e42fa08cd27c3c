"""The default models, and the revisions they are pinned to."""

DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_READER = "distilbert/distilbert-base-cased-distilled-squad"
DEFAULT_GENERATOR = "facebook/bart-large-cnn"
DEFAULT_ENTAILER = "cross-encoder/nli-MiniLM2-L6-H768"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

PINNED_REVISIONS = {
    DEFAULT_RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_READER: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
    DEFAULT_GENERATOR: "37f520fa929c961707657b28798b30c003dd100b",
    DEFAULT_ENTAILER: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    MULTILINGUAL_EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

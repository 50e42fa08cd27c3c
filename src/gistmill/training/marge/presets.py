"""The sizes of a run. Options given beside a preset overrule it."""

from typing import Any

BERT_BASE = "google-bert/bert-base-uncased"

PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {
        "base": BERT_BASE,
        "layers": 2,
        "rate": 1e-4,
        "batch_size": 16,
        "epochs": 1,
        "max_pairs": 32_000,
        "max_tokens": 128,
        "frugal": True,  # no dropout, and word embeddings stay as they are
    },
    "paper": {
        "base": BERT_BASE,
        "layers": None,
        "rate": 3e-5,
        "batch_size": 128,
        "epochs": 3,
        "max_pairs": None,
        "max_tokens": 512,
        "frugal": False,
    },
}


def with_preset(preset: str, **given: Any) -> dict[str, Any]:
    """A base that the user names is used whole, unless they also say how many layers."""
    chosen = {name: value for name, value in given.items() if value is not None}
    whole = {"layers": None} if "base" in chosen else {}
    return given | PRESETS[preset] | whole | chosen

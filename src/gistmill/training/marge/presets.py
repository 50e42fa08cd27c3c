"""The sizes of a run. Options given beside a preset overrule it."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {
        "base": "distilbert/distilbert-base-uncased",
        "rate": 5e-5,
        "batch_size": 16,
        "epochs": 1,
        "max_pairs": 32_000,
        "max_tokens": 128,
        "excerpts": True,
        "frugal": True,  # no dropout, and word embeddings stay as they are
    },
    "paper": {
        "base": "google-bert/bert-base-uncased",
        "rate": 3e-5,
        "batch_size": 128,
        "epochs": 3,
        "max_pairs": None,
        "max_tokens": 512,
        "excerpts": False,
        "frugal": False,
    },
}


def with_preset(preset: str, **given: Any) -> dict[str, Any]:
    chosen = {name: value for name, value in given.items() if value is not None}
    return given | PRESETS[preset] | chosen

"""Tell a trained model's folder from any other `--model`, without importing NumPy."""

from pathlib import Path

CARD = "gistmill-model.json"


def trained_folder(model: str | None) -> Path | None:
    folder = Path(model).expanduser() if model else None
    return folder if folder and (folder / CARD).is_file() else None

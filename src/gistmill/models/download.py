"""Download a model's files from the Hugging Face hub: the only use of the network."""

import logging
import os
import sys
from pathlib import Path

from gistmill.errors import ModelError
from gistmill.models.catalog import DOWNLOAD_MEGABYTES
from gistmill.progress import on_terminal

_REQUIRED = ("config.json", "tokenizer.json", "model.safetensors")
_OPTIONAL = ("1_Pooling/config.json", "sentence_bert_config.json")


def download(hub_id: str, revision: str, folder: Path) -> None:
    """Fetch weights, configuration and tokenizer. Code and pickles are never fetched."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the library is imported
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if on_terminal():
        size = f" ({DOWNLOAD_MEGABYTES[hub_id]} MB)" if hub_id in DOWNLOAD_MEGABYTES else ""
        print(f"Downloading {hub_id}{size}. This happens once.", file=sys.stderr)
    else:
        disable_progress_bars()
    for name in (*_REQUIRED, *_OPTIONAL):
        try:
            hf_hub_download(hub_id, name, revision=revision, local_dir=folder)
        except Exception as error:  # the hub's HTTP library, and so its errors, vary by version
            if name in _OPTIONAL and _status(error) == 404:
                continue
            raise ModelError(
                f"cannot download {name} of {hub_id}: {_cause(error)}.",
                "Check the name and the connection, or use --method bm25, which needs no model.",
            ) from error


def _chain(error: BaseException) -> list[BaseException]:
    return [error, *_chain(error.__cause__)] if error.__cause__ else [error]


def _status(error: BaseException) -> int | None:
    responses = (getattr(link, "response", None) for link in _chain(error))
    return next((response.status_code for response in responses if response is not None), None)


def _cause(error: BaseException) -> str:
    if (status := _status(error)) in (401, 403, 404):
        return f"the hub has no such public model or file (HTTP {status})"
    root = _chain(error)[-1]
    lines = str(root).strip().splitlines()
    return lines[0].split(". ")[0].rstrip(".") if lines else type(root).__name__

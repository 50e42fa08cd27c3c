"""Convert a BERT-family checkpoint for the int8 runtime, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill.errors import ModelError

Weights = dict[str, NDArray[np.float32]]

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")
_FLOAT_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2"}
_ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "relu": "RELU"}
# RoBERTa's classifier begins with the same dense layer and tanh that BERT calls its pooler.
_POOLERS = ("classifier.dense", "pooler.dense")
_HEADS = ("classifier.out_proj", "classifier")
_SPAN_HEAD = "qa_outputs"
_DISTILBERT_NAMES = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "pre_classifier": "pooler.dense",
}


def convert_encoder(source: Path, target: Path) -> None:
    """Write the runtime's model, the tokenizer, the classifier head if any, and `encoder.json`."""
    from safetensors import SafetensorError

    try:
        config = _read_json(source / "config.json")
        if config.get("model_type") not in FAMILIES:
            raise ValueError(f"it is of type {config.get('model_type')!r}")
        weights = _read_weights(source / "model.safetensors")
        if config["model_type"] == "distilbert":
            config, weights = _distilbert_as_bert(config, weights)
        spec = _specification(config, weights)
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
        settings = _settings(source, len(spec.encoder.position_encodings.encodings))
    except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
        cause = f"it has no {Path(error.filename).name}" if isinstance(error, OSError) else error
        raise ModelError(
            str(cause),
            "Name a BERT, DistilBERT, RoBERTa or XLM-RoBERTa model that has config.json, "
            "tokenizer.json and model.safetensors.",
        ) from error
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for file, names in (("head.npz", _HEADS), ("spans.npz", [_SPAN_HEAD])):
        if head := next((name for name in names if f"{name}.weight" in weights), None):
            np.savez(target / file, weight=weights[f"{head}.weight"], bias=weights[f"{head}.bias"])
    (target / "encoder.json").write_text(json.dumps(settings), encoding="utf-8")


def _distilbert_as_bert(config: dict[str, Any], weights: Weights) -> tuple[dict[str, Any], Weights]:
    """It has other names, no token types, and ReLU in its pooler."""
    for own, berts in _DISTILBERT_NAMES.items():
        weights = {name.replace(own, berts): values for name, values in weights.items()}
    weights["embeddings.token_type_embeddings.weight"] = np.zeros((2, config["dim"]), np.float32)
    return {
        "model_type": "bert",
        "num_hidden_layers": config["n_layers"],
        "num_attention_heads": config["n_heads"],
        "hidden_act": config["activation"],
        "layer_norm_eps": 1e-12,
        "pooler_act": "RELU",
    }, weights


def _specification(config: dict[str, Any], weights: Weights) -> Any:
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import Activation, EmbeddingsMerge

    def linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation[_ACTIVATIONS[config["hidden_act"]]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[first_position:]
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        projections = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        linear(layer.self_attention.linear[0], *projections)
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")

    pooler = next((name for name in _POOLERS if f"{name}.weight" in weights), None)
    spec = specs.TransformerEncoderModelSpec(
        encoder,
        pooling_layer=pooler is not None,
        pooling_activation=Activation[config.get("pooler_act", "Tanh")],
    )
    if pooler:
        linear(spec.pooler_dense, pooler)
    # The runtime is given token ids, so its vocabulary only has to be the right size.
    spec.register_vocabulary([str(i) for i in range(len(encoder.embeddings[0].weight))])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _read_weights(path: Path) -> Weights:
    from safetensors import deserialize

    weights: Weights = {}
    for name, tensor in deserialize(path.read_bytes()):  # type: ignore[no-untyped-call,unused-ignore]
        if tensor["dtype"] == "BF16":  # which NumPy lacks: the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        elif tensor["dtype"] in _FLOAT_TYPES:
            values = np.frombuffer(tensor["data"], _FLOAT_TYPES[tensor["dtype"]])
        else:
            continue
        name = name.removeprefix("bert.").removeprefix("roberta.").removeprefix("distilbert.")
        name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
        weights[name] = values.astype(np.float32, copy=False).reshape(tensor["shape"])
    return weights


def _settings(source: Path, positions: int) -> dict[str, Any]:
    """What sentence-transformers' own files say of an embedding model."""
    pooling, training = source / "1_Pooling" / "config.json", source / "sentence_bert_config.json"
    modes = _read_json(pooling) if pooling.exists() else {}
    trained_length = _read_json(training).get("max_seq_length") if training.exists() else None
    first_token = modes.get("pooling_mode_cls_token") or modes.get("pooling_mode") == "cls"
    return {
        "max_tokens": min(positions, 512, trained_length or positions),
        "pooling": "first" if first_token else "mean",
    }


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text(encoding="utf-8")))

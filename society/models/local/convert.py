"""SmolLM2's safetensors as an 8-bit GGUF file, without PyTorch."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (It teaches numpy bfloat16.)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")

_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


class Unconvertible(Exception):
    """Another architecture or tokenizer would convert without complaint, and talk nonsense."""


@dataclass(frozen=True)
class Description:
    model: dict[str, Any]
    tokenizer: dict[str, Any]
    chat: dict[str, Any]


def description(*files: Path) -> Description:
    about = Description(*(json.loads(file.read_bytes()) for file in files))
    splitters = (about.tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", ())
    if (
        about.model.get("model_type") != "llama"
        or about.model.get("rope_scaling")
        or [splitter["type"] for splitter in splitters] != ["Digits", "ByteLevel"]
        or not isinstance(about.chat.get("chat_template"), str)
    ):
        raise Unconvertible
    return about


def convert(about: Description, tensors: Path, target: Path) -> None:
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _add_sizes(writer, about.model)
        _add_tokenizer(writer, about)
        _add_tensors(writer, about.model, tensors)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_sizes(writer: gguf.GGUFWriter, model: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(model["vocab_size"])
    writer.add_context_length(model["max_position_embeddings"])
    writer.add_embedding_length(model["hidden_size"])
    writer.add_feed_forward_length(model["intermediate_size"])
    writer.add_block_count(model["num_hidden_layers"])
    writer.add_head_count(model["num_attention_heads"])
    writer.add_head_count_kv(model["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(model["rms_norm_eps"])
    writer.add_rope_freq_base(model["rope_theta"])
    writer.add_rope_dimension_count(model["hidden_size"] // model["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, about: Description) -> None:
    added = about.tokenizer["added_tokens"]
    ids = about.tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    special = {token["content"] for token in added if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    merges = about.tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(about.model["bos_token_id"])
    writer.add_eos_token_id(about.model["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(about.chat["chat_template"])


def _add_tensors(writer: gguf.GGUFWriter, model: dict[str, Any], tensors: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model["num_hidden_layers"])
    heads = {"q_proj": model["num_attention_heads"], "k_proj": model["num_key_value_heads"]}
    with safe_open(tensors, framework="numpy") as file:
        for theirs in file.keys():  # noqa: SIM118 (It is not a mapping.)
            ours = names.get_name(theirs, try_suffixes=(".weight",))
            if ours is None:
                raise Unconvertible
            values = file.get_tensor(theirs).astype(np.float32)
            if count := heads.get(theirs.split(".")[-2]):
                values = _paired_for_rotation(values, count)
            if values.ndim == 1:
                writer.add_tensor(ours, values)
            else:
                writer.add_tensor(ours, gguf.quantize(values, _EIGHT_BITS), raw_dtype=_EIGHT_BITS)


def _paired_for_rotation(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates row i of a head with row i + half; llama.cpp, with its neighbour."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)

"""Downloads a Llama or BERT model from Hugging Face, and writes it as GGUF for llama.cpp.

usage: convert.py MODEL OUTPUT.gguf

It covers SmolLM2 and MiniLM, and needs no PyTorch.
"""

# mypy: disable-error-code="import-not-found"

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy to read bfloat16
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
UNUSED = ("pooler.", "embeddings.position_ids")

Json = dict[str, Any]


def describe_llama(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")


def describe_bert(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")


def add_tokens(writer: gguf.GGUFWriter, tokenizer: Json) -> None:
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    if tokenizer["model"].get("type") == "WordPiece":
        # llama.cpp marks the pieces that start a word, where BERT marks those that go on.
        tokens = [t if t in special else t[2:] if t.startswith("##") else "▁" + t for t in tokens]
    writer.add_token_list(tokens)


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    family = gguf.MODEL_ARCH[config["model_type"].upper()]
    names = gguf.get_tensor_name_map(family, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(folder / "model.safetensors").items():
        if name.startswith(UNUSED):
            continue
        tensor = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows of a head, and not its two halves.
            halves = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        is_large = family == gguf.MODEL_ARCH.LLAMA and tensor.ndim == 2
        kind = gguf.GGMLQuantizationType.Q8_0 if is_large else gguf.GGMLQuantizationType.F32
        renamed = names.get_name(name, (".weight", ".bias")) or name
        writer.add_tensor(renamed, gguf.quantize(tensor, kind), raw_dtype=kind)


def convert(model: str, output: Path) -> None:
    folder = Path(snapshot_download(model, allow_patterns=FILES))
    config = json.loads((folder / "config.json").read_bytes())
    partial = output.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config["model_type"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    {"llama": describe_llama, "bert": describe_bert}[config["model_type"]](writer, config)
    add_tokens(writer, json.loads((folder / "tokenizer.json").read_bytes()))
    gguf.SpecialVocab(folder, load_merges=config["model_type"] == "llama").add_to_gguf(writer)
    add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(output)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))

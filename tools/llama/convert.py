"""Turns a Llama-shaped model in safetensors into the GGUF file that llama.cpp reads.

Usage: convert.py FOLDER FILE
"""

import json
import sys
from pathlib import Path

import gguf
import numpy

folder, file = map(Path, sys.argv[1:])
config, tokenizer, chat = (
    json.loads((folder / name).read_text(encoding="utf-8"))
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
)
heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]

out = gguf.GGUFWriter(file, "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads)
out.add_head_count_kv(shared_heads)
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in tokens])
out.add_token_merges(tokenizer["model"]["merges"])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_add_bos_token(False)
out.add_chat_template(chat["chat_template"])

stored = numpy.memmap(folder / "model.safetensors", mode="r")
start = 8 + int.from_bytes(stored[:8].tobytes(), "little")
index = json.loads(stored[8:start].tobytes())
index.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])

for name, entry in index.items():
    first, last = (start + offset for offset in entry["data_offsets"])
    # A bfloat16 is the upper half of a float32.
    halves = numpy.asarray(stored[first:last]).view(numpy.uint16)
    weights = (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(entry["shape"])
    # llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves.
    if count := {"q_proj": heads, "k_proj": shared_heads}.get(name.split(".")[-2]):
        weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
    out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()

"""The encoder in PyTorch: the baseline for timing `motifs embed`, and the reference for its vectors.

`prepare DATA OUT` writes `OUT/encoder`, random weights of CodeT5+'s shape, and `OUT/files`, a seeded
sample of distinct DPD_Att files. `time OUT` embeds that sample. Each prints one line of JSON.
"""

import argparse
import json
import random
import shutil
import time
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import T5Config, T5EncoderModel

MAX_TOKENS = 2400
CODET5P = "codet5p_embedding"


class Encoder:
    """CodeT5+'s embedding model, or a plain T5 encoder averaged over its tokens."""

    def __init__(self, directory: Path, dtype: Any = torch.float32) -> None:
        config = json.loads((directory / "config.json").read_text())
        self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        if config["model_type"] == CODET5P:
            model = create_untrained_model(config)
            model.load_state_dict(torch.load(directory / "pytorch_model.bin", weights_only=True))
        else:
            model = T5EncoderModel.from_pretrained(directory)
        self.model = model.to(dtype).eval()

    def tokenize(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def embed(self, ids: list[int]) -> list[float]:
        with torch.inference_mode():
            states = self.model(input_ids=torch.tensor([ids])).last_hidden_state[0]
            pooled = self.model.proj(states[0]) if hasattr(self.model, "proj") else states.mean(0)
            return list(torch.nn.functional.normalize(pooled.float(), dim=0).tolist())


def create_untrained_model(config: dict[str, Any]) -> Any:
    sizes = ["d_model", "d_kv", "d_ff", "num_heads", "num_layers", "vocab_size", "feed_forward_proj"]
    model = T5EncoderModel(T5Config(**{name: config[name] for name in sizes}))
    if config["model_type"] == CODET5P:
        model.proj = torch.nn.Linear(config["d_model"], config["embed_dim"])
    return model


def create_random_weights(config: dict[str, Any]) -> dict[str, Any]:
    torch.manual_seed(0)
    weights: dict[str, Any] = create_untrained_model(config).state_dict()
    # T5 initializes norm weights to 1 and position biases near 0, which would hide a bug in either.
    for name, tensor in weights.items():
        if "layer_norm" in name:
            tensor.uniform_(0.5, 1.5)
        elif "relative_attention_bias" in name:
            tensor.normal_(std=2.0)
    return weights


def write_encoder(directory: Path, config: dict[str, Any], tokenizer: Path, weights: dict[str, Any]) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "config.json").write_text(json.dumps(config))
    shutil.copyfile(tokenizer, directory / "tokenizer.json")
    torch.save(weights, directory / "pytorch_model.bin")


def sample_texts(data_directory: Path, token_count: int) -> tuple[list[str], int]:
    """Sample distinct files shorter than MAX_TOKENS, in a seeded order, until they total `token_count`."""
    tokenizer = Tokenizer.from_file(str(data_directory / "codet5p-110m-embedding/tokenizer.json"))
    paths = (data_directory / "dpd-att").rglob("*.java")
    texts = sorted({path.read_text(encoding="utf-8-sig", errors="replace") for path in paths})
    random.Random(0).shuffle(texts)
    sample, total = [], 0
    for text in texts:
        if total < token_count and (length := len(tokenizer.encode(text))) < MAX_TOKENS:
            sample.append(text)
            total += length
    return sample, total


def prepare_inputs(data_directory: Path, output_directory: Path, token_count: int) -> dict[str, float]:
    codet5p = data_directory / "codet5p-110m-embedding"
    config = json.loads((codet5p / "config.json").read_text())
    write_encoder(
        output_directory / "encoder", config, codet5p / "tokenizer.json", create_random_weights(config)
    )
    texts, total = sample_texts(data_directory, token_count)
    shutil.rmtree(output_directory / "files", ignore_errors=True)
    (output_directory / "files").mkdir()
    for index, text in enumerate(texts):
        (output_directory / f"files/Sample{index:04}.java").write_text(text, encoding="utf-8")
    return {"files": len(texts), "tokens": total}


def measure_embedding_time(output_directory: Path, precision: str) -> dict[str, float]:
    """Exclude PyTorch's start-up and model loading, which would dominate the time for a short sample."""
    encoder = Encoder(output_directory / "encoder", {"f32": torch.float32, "bf16": torch.bfloat16}[precision])
    sequences = [
        encoder.tokenize(path.read_text(encoding="utf-8"))
        for path in sorted(output_directory.glob("files/*"))
    ]
    encoder.embed(sequences[0])
    start, cpu_start = time.perf_counter(), time.process_time()
    for ids in sequences:
        encoder.embed(ids)
    return {
        "tokens": sum(map(len, sequences)),
        "seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - cpu_start,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    prepare_parser = commands.add_parser("prepare")
    prepare_parser.add_argument("data", type=Path)
    prepare_parser.add_argument("out", type=Path)
    prepare_parser.add_argument("--tokens", type=int, default=20_000)
    time_parser = commands.add_parser("time")
    time_parser.add_argument("out", type=Path)
    time_parser.add_argument("--precision", choices=["f32", "bf16"], default="f32")
    arguments = parser.parse_args()
    if arguments.command == "prepare":
        print(json.dumps(prepare_inputs(arguments.data, arguments.out, arguments.tokens)))
    else:
        print(json.dumps(measure_embedding_time(arguments.out, arguments.precision)))


if __name__ == "__main__":
    main()

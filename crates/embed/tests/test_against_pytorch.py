"""Compares `motifs embed` with PyTorch. Needs MOTIFS_DATA, Hugging Face, and `motifs` on PATH."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import pytorch_encoder as peer
import torch
from check_authors_vectors import TABLES, compute_cosine, read_table
from safetensors.torch import save_file

DATA = Path(os.environ["MOTIFS_DATA"])
CODET5P = DATA / "codet5p-110m-embedding"
CONFIG = json.loads((CODET5P / "config.json").read_text())
SMALL_CONFIG = CONFIG | {"d_model": 50, "d_kv": 7, "num_heads": 3, "d_ff": 90, "num_layers": 2}
SAMPLE_TEXTS, _ = peer.sample_texts(DATA, 6000)
LONG_TEXT = "\n".join(SAMPLE_TEXTS)
UNICODE_TEXT = 'class Café { String s = "日本語 🙂 ﬁ <s></s><extra_id_0>";\t\u00a0 }\n\n  '
TEXTS = ["", "a", UNICODE_TEXT, *(LONG_TEXT[:length] for length in [50, 250, 1000]), LONG_TEXT]


@pytest.fixture(autouse=True, scope="module")
def cache_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOTIFS_CACHE", os.environ.get("MOTIFS_CACHE") or str(tmp_path_factory.mktemp("cache")))
        # An empty shared cache makes `motifs` download into MOTIFS_CACHE, where PyTorch reads the model.
        patch.setenv("HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
        yield Path(os.environ["MOTIFS_CACHE"])


def run_embed(temp_directory, encoder, texts, *flags):
    files = [temp_directory / f"File{index:03}.java" for index in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, encoding="utf-8")
    command = ["motifs", "embed", *files, "--encoder", encoder, "--out", temp_directory / "out.csv", *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def embed_texts(temp_directory, encoder, texts, *flags):
    run = run_embed(temp_directory, encoder, texts, *flags)
    assert run.returncode == 0, run.stderr
    return [vector for _, vector in read_table(temp_directory / "out.csv")]


def assert_equals_pytorch(vectors, directory, texts):
    reference = peer.Encoder(directory)
    sequences = [reference.tokenize(text) for text in texts]
    for vector, ids in zip(vectors, sequences, strict=True):
        expected = reference.embed(ids)
        print(f"{len(ids)} tokens: 1 - cosine = {1 - compute_cosine(vector, expected):.1e}")
        assert compute_cosine(vector, expected) >= 0.9999
        assert vector == pytest.approx(expected, abs=2e-5)
    return [len(ids) for ids in sequences]


def write_encoder(directory, config=SMALL_CONFIG, weights=None):
    peer.write_encoder(
        directory, config, CODET5P / "tokenizer.json", weights or peer.create_random_weights(config)
    )
    return directory


def test_matches_pytorch_for_t5_small_from_hub(tmp_path, cache_directory):
    vectors = embed_texts(tmp_path, "google-t5/t5-small", TEXTS, "--no-cache")
    lengths = assert_equals_pytorch(vectors, cache_directory / "models/google-t5--t5-small", TEXTS)
    assert (min(lengths), max(lengths)) == (1, 2400)


def test_approximates_f32_at_reduced_precision(tmp_path):
    exact = embed_texts(tmp_path, "google-t5/t5-small", TEXTS + SAMPLE_TEXTS, "--no-cache")
    reduced = embed_texts(
        tmp_path, "google-t5/t5-small", TEXTS + SAMPLE_TEXTS, "--no-cache", "--precision", "reduced"
    )
    lowest = min(map(compute_cosine, exact, reduced))
    print(f"lowest cosine {lowest:.6f}")
    assert lowest >= 0.999


def test_matches_pytorch_for_checkpoint_of_codet5p_size(tmp_path):
    directory = write_encoder(tmp_path / "encoder", CONFIG)
    lengths = assert_equals_pytorch(embed_texts(tmp_path, directory, TEXTS, "--no-cache"), directory, TEXTS)
    assert (min(lengths), max(lengths)) == (2, 2400)

    # The tokenizer always adds two special tokens, so a single token needs one that adds none.
    tokenizer = json.loads((directory / "tokenizer.json").read_text()) | {"post_processor": None}
    (directory / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert assert_equals_pytorch(embed_texts(tmp_path, directory, ["a"], "--no-cache"), directory, ["a"]) == [
        1
    ]
    shutil.rmtree(directory)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_reads_gated_layers_and_transposed_tensors_in_both_formats(tmp_path, dtype):
    config = SMALL_CONFIG | {"feed_forward_proj": "gated-gelu"}
    weights = {
        name: tensor.to(dtype).t().contiguous().t()
        for name, tensor in peer.create_random_weights(config).items()
    }
    directory = write_encoder(tmp_path / "encoder", config, weights)
    vectors = embed_texts(tmp_path, directory, TEXTS[:-1], "--no-cache")
    assert_equals_pytorch(vectors, directory, TEXTS[:-1])

    (directory / "pytorch_model.bin").unlink()
    save_file(
        {name: tensor.contiguous().clone() for name, tensor in weights.items()},
        directory / "model.safetensors",
    )
    assert embed_texts(tmp_path, directory, TEXTS[:-1], "--no-cache") == vectors


def test_rejects_checkpoint_that_executes_code(tmp_path):
    class DirectoryCreator:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "created"),)

    run = run_embed(
        tmp_path, write_encoder(tmp_path / "encoder", weights={"extra": DirectoryCreator()}), ["a"]
    )
    assert run.returncode == 2
    assert "pytorch_model.bin" in run.stderr and "mkdir" in run.stderr
    assert not (tmp_path / "created").exists()


def test_rejects_truncated_or_modified_checkpoint(tmp_path):
    path = write_encoder(tmp_path / "encoder") / "pytorch_model.bin"
    original = path.read_bytes()
    middle = len(original) // 2
    for corrupt in [original[:middle], original[:middle] + b"XXXX" + original[middle + 4 :]]:
        path.write_bytes(corrupt)
        run = run_embed(tmp_path, path.parent, ["a"])
        assert run.returncode == 2 and "pytorch_model.bin" in run.stderr


def test_downloads_hub_model_once_without_fallback(tmp_path, monkeypatch):
    directory = write_encoder(tmp_path / "hub/owner/model/resolve/main")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MOTIFS_CACHE", str(tmp_path / "cache"))
        run = run_embed(tmp_path, "owner/absent", ["a"])
        assert run.returncode == 2 and not (tmp_path / "out.csv").exists()
        assert all(part in run.stderr for part in ["owner/absent", "--encoder", "404"])

        vectors = embed_texts(tmp_path, "owner/model", ["a"])
        assert_equals_pytorch(vectors, directory, ["a"])
        shutil.rmtree(directory)
        assert embed_texts(tmp_path, "owner/model", ["a"], "--no-cache") == vectors
        server.shutdown()


def test_checks_all_authors_vectors_and_rejects_other_weights(tmp_path):
    directory = write_encoder(tmp_path / "encoder", SMALL_CONFIG | {"num_layers": 1})

    def run_check(data):
        command = [sys.executable, Path(__file__).with_name("check_authors_vectors.py"), data]
        return subprocess.run([*command, "--encoder", directory], capture_output=True, text=True, check=False)

    mismatching = run_check(DATA)
    assert mismatching.returncode == 1 and "\n0 of 1045 match" in mismatching.stdout, mismatching.stderr

    data = tmp_path / "data"
    for corpus, table in TABLES.items():
        shutil.copytree(DATA / "dpd-att-obfuscated", data / corpus, copy_function=shutil.copyfile)
        (data / corpus).chmod(0o755)
        command = [
            "motifs",
            "embed",
            "--corpus",
            data / corpus,
            "--encoder",
            directory,
            "--out",
            data / table,
        ]
        subprocess.run(command, check=True)
    matching = run_check(data)
    assert matching.returncode == 0 and matching.stdout.startswith("68 of 68 match"), matching.stderr

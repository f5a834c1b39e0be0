"""The functions of the installed package return the same results as its `motifs` command."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import motifs
import pandas as pd
import pytest

T5 = "google-t5/t5-small"
COUNTER = 'class Counter { int total; /* note */ public String toString() { return "sum" + total; } }'


def run_command(*arguments):
    script = Path(sys.executable).with_name("motifs")
    return subprocess.run([script, *arguments], capture_output=True, text=True, check=False)


def test_reports_version_and_exit_status():
    assert run_command("--version").stdout == f"motifs {motifs.__version__}\n"
    failed = run_command("detect", "no-such-directory")
    assert failed.returncode == 2
    assert "no-such-directory" in failed.stderr and "Traceback" not in failed.stderr


def test_matches_stub_to_compiled_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "motifs._native"], check=True)


def test_obfuscate_removes_names_and_keeps_jdk_names():
    text = motifs.obfuscate(COUNTER)
    assert "toString" in text
    assert not any(word in text for word in ["Counter", "total", "note", "sum"])
    assert "Counter" in motifs.obfuscate(COUNTER, "comments")
    assert "Class1" in motifs.obfuscate(COUNTER, naming="indexed")
    assert "Zebra" in motifs.obfuscate(COUNTER, "misleading", suggest="Zebra")


def test_returns_same_texts_for_batch_and_single_calls(texts):
    expected = [motifs.obfuscate(text, "restructured", seed=3) for text in texts]
    assert expected != motifs.obfuscate(texts, "restructured", seed=4)
    for batch, threads in [(texts, 1), (iter(texts), 3), (pd.Series(texts), None)]:
        assert motifs.obfuscate(batch, "restructured", seed=3, threads=threads) == expected
    assert motifs.obfuscate([]) == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: motifs.obfuscate(COUNTER, "papr"), ValueError, "choose from .*paper"),
        (lambda: motifs.obfuscate(COUNTER, threads=0), (ValueError, TypeError), "(?i)zero|runner"),
        (lambda: motifs.obfuscate([COUNTER, None]), TypeError, "None"),
        (lambda: motifs.obfuscate(b"class A {}"), TypeError, "bytes"),
        (lambda: motifs.obfuscate(pd.DataFrame({"text": [COUNTER]})), TypeError, "DataFrame"),
        (lambda: motifs.obfuscate([COUNTER, "class {", "}"], "runnable"), motifs.MotifsError, "text 1"),
        (lambda: motifs.detect("no-such-directory"), FileNotFoundError, "no-such-directory"),
        (lambda: motifs.detect({}), motifs.MotifsError, "Java"),
        (lambda: motifs.detect(".", patterns="Singelton"), ValueError, "Singleton"),
        (lambda: motifs.detect(".", min_confidence=80), ValueError, "0 to 1"),
        (lambda: motifs.embed(COUNTER, "./no/such"), motifs.MotifsError, "no/such"),
    ],
)
def test_raises_descriptive_exception_for_invalid_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_detect_matches_command_output(shop, shop_sources):
    findings = motifs.detect(shop)
    assert (
        findings.instances == json.loads(run_command("detect", shop, "--format", "json").stdout)["instances"]
    )
    assert findings.instances == motifs.detect(shop_sources).instances
    assert str(findings) == run_command("detect", shop).stdout
    assert pickle.loads(pickle.dumps(findings)) == findings


def test_loads_findings_into_pandas(shop):
    findings = motifs.detect([str(shop)], patterns="observer")
    assert pd.DataFrame(findings.instances).anchor.tolist() == ["shop.PriceListener"]
    assert pd.DataFrame(findings.roles).query("role == 'subject'").type.tolist() == ["shop.Price"]
    assert "shop/Price.java" in pd.DataFrame(findings.evidence).file.tolist()


def test_embed_matches_command_output(shop, texts, tmp_path):
    assert run_command("embed", shop, "--encoder", T5, "--out", tmp_path / "table.csv").returncode == 0
    table = pd.read_csv(tmp_path / "table.csv").filter(like="Feature_")
    vectors = motifs.embed(texts[:3], T5, cache=False)
    assert pd.DataFrame(vectors).to_numpy() == pytest.approx(table.to_numpy()[:3], abs=1e-7)
    assert motifs.embed(texts[0], T5) == vectors[0]


def test_reports_notice_as_warning_at_call_site():
    with pytest.warns(motifs.MotifsWarning, match="text 0 has .* tokens") as caught:
        motifs.embed("a " * 3000, T5)
    assert caught[0].filename == __file__


def test_detect_reads_the_given_encoding(tmp_path):
    (tmp_path / "Price.java").write_bytes("class Price { int 价格; }".encode("gbk"))
    with pytest.raises(motifs.MotifsError, match="the option `encoding`"):
        motifs.detect(tmp_path)
    assert motifs.detect(tmp_path, encoding="gbk").summary["source_files"] == 1
    with pytest.raises(ValueError, match="unknown encoding"):
        motifs.detect(tmp_path, encoding="none")


def test_bench_preserves_an_unrelated_file(tmp_path):
    (tmp_path / "tables.tex").write_text("mine")
    with pytest.raises(motifs.MotifsError, match="exists and is not"):
        motifs.bench("keywords", levels="original", out=tmp_path)
    assert (tmp_path / "tables.tex").read_text() == "mine"

"""The interaction of long-running jobs with the GIL, signals and forks."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time

import motifs
import pytest

# A job that takes hours, from a few megabytes of text.
LONG_RUNNING_JOB = """
import motifs, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
texts = [f"{number} " + "a " * 1000 for number in range(5000)]
def report_progress(stage, done, total):
    if stage.startswith("Embedding"):
        print("working", flush=True)
try:
    motifs.embed(texts, "google-t5/t5-small", cache=False, threads=1, progress=report_progress)
except KeyboardInterrupt:
    print("still usable:", motifs.obfuscate("class Name {}"))
"""


def test_raises_keyboard_interrupt_on_sigint():
    with subprocess.Popen(
        [sys.executable, "-c", LONG_RUNNING_JOB], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            assert child.stdout.readline() == "working\n"
            child.send_signal(signal.SIGINT)
            output, _ = child.communicate(timeout=120)
        finally:
            child.kill()
    assert child.returncode == 0
    assert "still usable: class" in output


def test_terminates_command_on_sigint(tmp_path):
    pipe = tmp_path / "mapping"
    subprocess.run(["mkfifo", pipe], check=True)
    (tmp_path / "A.java").write_text("class A {}")
    command = [sys.executable, "-m", "motifs", "detect", tmp_path / "A.java", "--mapping", pipe]
    # Opening the pipe returns once the command is reading it.
    with subprocess.Popen(command) as child, pipe.open("w"):
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=120) == -signal.SIGINT


def test_removes_staging_directory_on_sigterm(tmp_path):
    # The command blocks with its output staged, because the mapping is a pipe without a reader.
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    (tmp_path / "A.java").write_text("class A {}")
    command = [sys.executable, "-m", "motifs", "obfuscate", "A.java", "--out", "out", "--mapping", "pipe"]
    with subprocess.Popen(command, cwd=tmp_path) as child:
        while not any(tmp_path.glob(".motifs-*")):
            assert child.poll() is None
            time.sleep(0.01)
        child.terminate()
        assert child.wait(timeout=120) == -signal.SIGTERM
    assert sorted(path.name for path in tmp_path.iterdir()) == ["A.java", "pipe"]


def test_releases_gil_during_job(tmp_path):
    pipe = tmp_path / "mapping"
    subprocess.run(["mkfifo", pipe], check=True)

    def write_mapping():
        with pipe.open("w") as writer:
            writer.write("shop.Original -> A:\n")

    # The job blocks on the pipe until this Python thread opens it, which requires the GIL.
    threading.Thread(target=write_mapping, daemon=True).start()
    assert motifs.detect({"A.java": "class A {}"}, mapping=pipe).summary["types"] == 1


def test_reports_final_progress_and_cancels_on_callback_exception(texts):
    reports = []
    motifs.obfuscate(texts, progress=lambda *report: reports.append(report))
    assert reports[-1] == ("Obfuscating", len(texts), len(texts))

    def raise_timeout(*_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        motifs.obfuscate(texts, progress=raise_timeout)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_runs_in_forked_worker_after_use_in_parent(texts):
    expected = motifs.obfuscate(texts)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(motifs.obfuscate, [texts] * 4).get(timeout=120) == [expected] * 4

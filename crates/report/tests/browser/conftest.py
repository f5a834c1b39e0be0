"""Fixtures that generate reports and open them in Chromium. `.ci/checks/reports.sh` runs these tests."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

REPOSITORY = Path(__file__).resolve().parents[4]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def markup():
    """A string that would send a request and run a script if it were parsed as HTML."""
    return MARKUP


@pytest.fixture(scope="session")
def run_motifs():
    def run_command(*arguments, cwd):
        command = [REPOSITORY / "target/debug/motifs", *arguments]
        return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    return run_command


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """The sample project, with markup in a directory name, in a cited line and in a mapping."""
    project = tmp_path_factory.mktemp("shop")
    sources = project / "src" / f"café {MARKUP}"
    shutil.copytree(REPOSITORY / "examples/shop/src/main/java/shop", sources)
    price = sources / "Price.java"
    call = "listener.priceChanged(this);"
    price.write_text(price.read_text().replace(call, f"{call} // </script><!--{MARKUP}"))
    (project / "special.map").write_text('shop.<b>"_x_"&amp;`[y]{z}~$ -> shop.PriceListener:\n')
    return project


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Three labels of the built-in corpus, with markup in a label, a directory name and the text."""
    built_in = REPOSITORY / "crates/corpus/starter"
    corpus_directory = tmp_path_factory.mktemp("corpus")
    labels = {"Builder": "Builder", "Singleton": "Singleton", "Observer": MARKUP}
    rows = [["Directory", "File", "DesignPattern"]]
    for row in csv.DictReader(next(built_in.glob("*.csv")).read_text().splitlines()):
        if row["DesignPattern"] in labels:
            directory, name = f"{row['Directory']} {MARKUP}", f"{row['File']}.java"
            (corpus_directory / directory).mkdir(exist_ok=True)
            text = (built_in / row["Directory"] / name).read_text()
            (corpus_directory / directory / name).write_text(f"// </script>{MARKUP}\n{text}")
            rows.append([directory, row["File"], labels[row["DesignPattern"]]])
    shutil.copy(corpus_directory / directory / name, corpus_directory / directory / "Duplicate.java")
    rows.append([directory, "Duplicate", next(label for label in labels.values() if label != rows[-1][2])])
    with (corpus_directory / "labels.csv").open("w", newline="") as table:
        csv.writer(table).writerows(rows)
    return corpus_directory


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report. The test then fails if it logs an error, raises a dialog or requests anything."""
    errors, contexts = [], []

    def open_page(text, width=1400, **options):
        path = tmp_path / "report.html"
        path.write_text(text, encoding="utf-8")
        viewport = {"width": width, "height": 900}
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(
            browser.new_context(viewport=viewport, offline=True, permissions=permissions, **options)
        )
        page = contexts[-1].new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("dialog", lambda dialog: (errors.append("a dialog"), dialog.dismiss()))
        page.on("request", lambda request: request.url == path.as_uri() or errors.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []

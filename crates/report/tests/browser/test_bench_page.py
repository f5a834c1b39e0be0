import csv
import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def results(run_motifs, corpus, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("bench") / "results"
    options = "--detector keywords --detector tfidf --level paper --level locals --split dedup --split paper"
    run_motifs("bench", "--corpus", ".", "--out", output_directory, *options.split(), cwd=corpus)
    return output_directory


@pytest.fixture(scope="module")
def report(results):
    return (results / "report.html").read_text(encoding="utf-8")


def test_shows_every_score(open_report, report, results, markup):
    page = open_report(report)
    scores = json.loads((results / "results.json").read_text())["scores"]
    for split in ["dedup", "paper"]:
        page.get_by_label("Split", exact=True).select_option(split)
        expected = [f"{score['pooled']['f1']:.3f}" for score in scores if score["split"] == split]
        expect(page.locator(".score text")).to_have_text(expected)
    expect(page.locator(".score .whisker")).to_have_count(6)

    page.locator(".score").last.click()
    expect(page.get_by_label("Detector", exact=True)).to_have_value("tfidf")
    for index, text in enumerate(["tfidf", markup[:20]]):
        with page.expect_download() as download:
            page.get_by_role("button", name="Save SVG").nth(index).click()
        assert text in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    page.get_by_role("button", name="Copy LaTeX").first.click()
    assert "\\begin{tabular}" in page.evaluate("navigator.clipboard.readText()")


def test_lists_files_of_matrix_cell_with_both_texts(open_report, report, results, markup):
    with (results / "predictions.csv").open(newline="") as table:
        expected_key = ("tfidf", "dedup", "paper", markup)
        rows = [
            r
            for r in csv.DictReader(table)
            if (r["detector"], r["split"], r["level"], r["label"]) == expected_key
        ]
    predicted = rows[0]["predicted"]
    files = [row["file"] + row["directory"] for row in rows if row["predicted"] == predicted]

    page = open_report(report)
    page.get_by_label("Detector", exact=True).select_option("tfidf")
    page.get_by_role("button", name=f"{markup} predicted as {predicted}:").click()
    expect(page.locator(".files .row")).to_have_text(files)
    page.locator(".files .row").last.click()
    expect(page.get_by_label("Text at level original")).to_contain_text(f"// </script>{markup}")
    expect(page.get_by_label("Text at level paper")).not_to_contain_text("script")
    expect(page.locator("img")).to_have_count(0)


def test_navigates_matrix_by_keyboard_in_narrow_viewport(open_report, report):
    page = open_report(report, width=375, color_scheme="dark")
    page.locator(".cell[tabindex='0']").focus()
    for key in ["ArrowUp", "ArrowLeft"] * 3 + ["ArrowDown", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator(".files h3")).to_contain_text("Builder predicted as Singleton")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_uses_system_theme_until_toggled(open_report, report):
    page = open_report(report, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 23)")
    page.get_by_role("button", name="Light / dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 245)")


def test_lists_files_for_audit_counts(open_report, run_motifs, corpus, markup):
    page = open_report(run_motifs("audit", "--corpus", ".", "--format", "html", cwd=corpus))
    expect(page.get_by_role("cell", name=markup)).to_be_visible()
    page.locator("summary", has_text="conflicting labels").click()
    expect(page.get_by_text(f"{markup}/Duplicate")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)

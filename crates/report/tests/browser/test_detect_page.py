import json
import os
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

ROW_SELECTOR = ".list .row"


@pytest.fixture(scope="module")
def report(run_motifs, shop):
    return run_motifs("detect", "src", "--format", "html", "--min-confidence", "0", cwd=shop)


@pytest.fixture(scope="module")
def instances(run_motifs, shop):
    output = run_motifs("detect", "src", "--format", "json", "--min-confidence", "0", cwd=shop)
    return json.loads(output)["instances"]


def test_filters_instance_list(open_report, report, instances):
    page = open_report(report)
    expect(page.locator(ROW_SELECTOR)).to_have_count(len(instances))

    singletons = page.locator(".facet .row", has_text="Singleton")
    singletons.click()
    expect(page.locator(ROW_SELECTOR)).to_have_count(1)
    expect(page.locator(".detail h2")).to_have_text("shop.Catalog")
    singletons.click()

    page.get_by_role("searchbox").fill("observer shelflabel")
    expect(page.locator(ROW_SELECTOR)).to_have_count(1)
    expect(page.locator(".detail h2")).to_have_text("shop.PriceListener")
    page.get_by_role("searchbox").fill("no such type")
    expect(page.locator(".detail")).to_contain_text("No instance matches")
    page.get_by_role("searchbox").fill("")

    page.get_by_role("slider").fill("0.9")
    confident = [instance for instance in instances if instance["confidence"] >= 0.9]
    assert len(confident) < len(instances)
    expect(page.locator(ROW_SELECTOR)).to_have_count(len(confident))


def test_shows_diagram_and_excerpts_of_instance(open_report, report, markup):
    page = open_report(report)
    page.locator(ROW_SELECTOR, has_text="Observer").first.click()
    expect(page.locator(".uml .anchor .name")).to_have_text("PriceListener")
    expect(page.locator(".uml .arrow.holds-many")).to_have_count(1)
    expect(page.locator(".uml .arrow.implements")).to_have_count(1)
    expect(page.locator(".cited", has_text="listeners.add(listener);")).to_be_visible()
    expect(page.locator(".evidence")).to_contain_text(f"</script><!--{markup}")
    expect(page.locator(".roles")).to_contain_text(f"café {markup}/Price.java")
    expect(page.locator("img")).to_have_count(0)

    page.get_by_role("button", name="Copy Mermaid").click()
    assert '["PriceListener"]' in page.evaluate("navigator.clipboard.readText()")
    page.reload()
    expect(page.locator(".detail h2")).to_have_text("shop.PriceListener")


def test_navigates_to_every_instance_by_keyboard(open_report, report, instances):
    page = open_report(report, width=375, color_scheme="dark")
    for key in ["/", "Tab", "Tab"]:
        page.keyboard.press(key)
    for instance in instances:
        expect(page.locator(".detail h2")).to_have_text(instance["anchor"])
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.keyboard.press("ArrowDown")


def test_escapes_special_characters_in_svg_and_mermaid(open_report, browser, run_motifs, shop):
    name = '<b>"_x_"&amp;`[y]{z}~$'
    arguments = ["detect", "src", "--mapping", "special.map", "--format"]
    page = open_report(run_motifs(*arguments, "html", cwd=shop))
    page.locator(ROW_SELECTOR, has_text="Observer").first.click()
    expect(page.locator(".uml .anchor .name")).to_have_text(name)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save SVG").click()
    assert name in ElementTree.parse(download.value.path()).getroot().itertext()

    diagrams = [
        part.split("```")[0] for part in run_motifs(*arguments, "mermaid", cwd=shop).split("```mermaid\n")[1:]
    ]
    page = browser.new_page()
    page.add_script_tag(path=os.environ["MERMAID_SCRIPT"])
    render_script = """async ([id, text]) =>
        document.body.insertAdjacentHTML('beforeend', (await mermaid.render(id, text)).svg)"""
    for index, diagram in enumerate(diagrams):
        page.evaluate(render_script, [f"diagram{index}", diagram])
    expect(page.get_by_text(name, exact=True)).to_have_count(1)
    expect(page.locator("b")).to_have_count(0)
    page.close()


def test_paginates_thousands_of_instances(open_report, run_motifs, tmp_path):
    singleton = (
        "class S{0} {{ static final S{0} ONE = new S{0}(); int n; "
        "private S{0}() {{}} int next() {{ return n++; }} }}"
    )
    (tmp_path / "Many.java").write_text("\n".join(map(singleton.format, range(3000))))
    page = open_report(
        run_motifs("detect", "Many.java", "--format", "html", "--min-confidence", "0", cwd=tmp_path)
    )
    expect(page.locator(".status")).to_have_text("3,000 instances")
    expect(page.locator(ROW_SELECTOR)).to_have_count(100)
    page.locator(".list .more").click()
    expect(page.locator(ROW_SELECTOR)).to_have_count(200)
    page.get_by_role("searchbox").fill("S2999")
    expect(page.locator(".cited").first).to_contain_text("class S2999 ")


def test_reports_empty_findings(open_report, run_motifs, tmp_path):
    (tmp_path / "Plain.java").write_text("class Plain {}")
    page = open_report(run_motifs("detect", ".", "--format", "html", cwd=tmp_path))
    expect(page.locator("header")).to_contain_text("No patterns in 1 source file")

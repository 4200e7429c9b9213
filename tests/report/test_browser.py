"""The report, and each of its controls, in a real browser."""

import csv
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

import netogeny as ng
from netogeny.core.provenance import Provenance

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
HOSTILE = "=<script>document.title='run'</script> $x^$ '\"><img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def analysis():
    graph = replace(
        ng.HolmeKim(150, 2, 0.5).sample(rng=1),
        labels=[f"{HOSTILE} <{v}>" for v in range(150)],
        node_attributes={HOSTILE: [HOSTILE[: 30 + v % 2] for v in range(150)]},
        provenance=Provenance(source=HOSTILE),
    )
    return ng.analyze(graph, samples=9, rng=1)


@pytest.fixture(scope="module")
def report(analysis, tmp_path_factory):
    analysis.to_html(path := tmp_path_factory.mktemp("report") / "report.html")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET), path.as_uri()


@pytest.fixture
def page(report):
    """The open report. Whatever a test does, it must raise no error and fetch nothing."""
    browser, address = report
    page, requests, errors = browser.new_page(viewport={"width": 1280, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    yield page
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [address]
    assert not errors and page.title() == HOSTILE
    page.close()


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text("utf-8-sig")


def view_box(page):
    return [float(x) for x in page.locator(".diagram svg").get_attribute("viewBox").split()]


def test_the_report_is_whole_fits_a_phone_and_keeps_text_as_text(page):
    assert page.inner_text("h1") == HOSTILE
    assert page.locator("script").count() == 0
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 10 and min(widths) > 0
    assert page.locator(".diagram svg").bounding_box()["y"] < 200
    assert page.locator("table:visible").count() == 0
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_each_entry_of_the_contents_leads_to_its_section(page):
    links = page.locator("nav a").all()
    assert len(links) == page.locator("h2").count() > 8
    for link in links:
        assert page.inner_text(f"{link.get_attribute('href')} > h2") == link.inner_text()


def test_the_drawing_replays_growth_and_changes_colour(page):
    page.get_by_label("Growth").fill("0")
    assert page.locator(".diagram circle:visible").count() == 2
    before = page.locator(".diagram circle").first.get_attribute("fill")
    page.get_by_label("Colour by").select_option("age")
    assert page.locator(".diagram circle").first.get_attribute("fill") != before


def test_the_drawing_zooms_and_is_dragged(page):
    whole = view_box(page)
    page.get_by_label("Zoom in").click()
    left, _, width, _ = view_box(page)
    assert (left, width) == (whole[2] / 4, whole[2] / 2)
    page.mouse.move(900, 250)
    page.mouse.down()
    page.mouse.move(850, 250, steps=3)
    page.mouse.up()
    assert view_box(page)[0] > left
    page.get_by_label("Zoom out").click()
    assert view_box(page) == whole


def test_a_node_is_found_by_name(page):
    page.get_by_label("Find a node").fill("<14")
    assert page.inner_text(".diagram output") == "11 nodes found"
    page.get_by_label("Find a node").fill("<14>")
    assert page.locator(".diagram text").all_text_contents() == [f"{HOSTILE} <14>"]
    assert page.locator('.diagram circle[opacity="1"]').count() == 1 and view_box(page)[2] == 400


def test_figures_are_saved_as_svg(page):
    drawing = page.locator(".diagram").get_by_text("Save SVG")
    plot = page.locator("section > .figures button").first
    assert len(ElementTree.fromstring(saved(page, drawing)).findall(".//{*}circle")) == 150
    assert ElementTree.fromstring(saved(page, plot)).findall(".//{*}text")


def test_the_node_table_sorts_and_saves_whole_numbers_and_harmless_text(page, analysis):
    section = page.locator("section", has=page.locator("th button")).first
    section.locator("summary").click()
    section.get_by_role("button", name="degree", exact=True).click()
    rows = list(csv.DictReader(saved(page, section.get_by_text("Save CSV").last).splitlines()))
    table = analysis.nodes.table.sort(pl.col("degree"), descending=True)
    assert [int(row["degree"]) for row in rows][:20] == table["degree"].to_list()[:20]
    assert max(float(row["betweenness"]) for row in rows) == table["betweenness"].max()
    assert all(next(iter(row.values())).startswith(f"'{HOSTILE}") for row in rows)
    section.get_by_role("button", name="degree ▼").click()
    assert section.locator("[aria-sort]").get_attribute("aria-sort") == "ascending"


def test_dark_mode_is_for_the_screen_and_print_unfolds_the_tables(page):
    def background():
        return page.evaluate("getComputedStyle(document.querySelector('main')).backgroundColor")

    page.emulate_media(color_scheme="dark")
    assert background() == "rgb(20, 20, 20)"
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert background() == "rgb(255, 255, 255)"
    assert page.locator("table:visible").count() == page.locator("table").count() > 3
    assert page.get_by_text("Save CSV").first.is_hidden()

import re
import shutil
import subprocess

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.browser]
CLAIMS = [f"{paper}{number}" for paper in "OG" for number in range(1, 11)]


@pytest.fixture
def page(finished, browser):
    """The report on a phone, with the addresses that it asked for."""
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((finished.results / "report.html").as_uri())
    page.requested = requests
    yield page
    page.close()


def test_report_stands_alone_and_links_each_claim_to_its_evidence(page):
    assert len([url for url in page.requested if not url.startswith("data:")]) == 1
    assert page.locator(".claim:has(a)").evaluate_all("all => all.map(c => c.id)") == CLAIMS
    assert page.locator(".claims a").all_inner_texts() == CLAIMS
    targets = page.evaluate(
        "[...document.links].map(a => document.querySelectorAll(a.hash).length)"
    )
    assert set(targets) == {1}
    defined = set(page.locator("dfn").all_inner_texts())
    assert {"deviance", "consistency", "length-scale", "the truth"} <= defined
    for caption in page.locator("figure:has(img) figcaption").all_inner_texts():
        assert re.search(r"Figures? \d.* of the|no (such )?figure|Neither paper", caption), caption


def test_a_phone_shows_every_figure_whole(page, finished):
    images = page.evaluate(
        """[...document.images].map(image => {
            const { left, right, width } = image.getBoundingClientRect();
            return [image.parentNode.id, left, right, width / image.naturalWidth, image.alt];
        })"""
    )
    drawn = [*finished.results.glob("figures/*.png"), *finished.results.glob("scenarios/*/*.png")]
    assert len(images) == len(drawn)
    for name, left, right, scale, text in images:
        assert 0 <= left < right <= 390
        assert len(text.split()) > 5
        if not name.startswith("scenario"):  # whose width grows with their grid
            assert scale * 9 * 150 / 72 > 8.5  # a label's height in pixels
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_printed_report_has_the_claims_and_the_config_and_strands_no_heading(page, tmp_path):
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = ["pdftotext", "-raw", tmp_path / "report.pdf", "-"]
    text = subprocess.check_output(command, encoding="utf-8")
    assert re.findall(r"Claim (\w+)\. ", text) == CLAIMS
    assert "seed: 1" in text
    headings = tuple(page.locator("h2, h3, h4").all_inner_texts())
    for sheet in text.split("\f"):
        assert not " ".join(sheet.split()[:-1]).endswith(headings)  # the last word is its number

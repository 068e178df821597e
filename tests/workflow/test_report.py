import pytest

pytestmark = pytest.mark.slow


@pytest.mark.browser
def test_report_stands_alone_links_its_evidence_and_fits_a_phone(finished, browser):
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((finished.results / "report.html").as_uri())
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    assert page.locator(".claim").count() == page.locator(".claim:has(a)").count() == 20
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    images = page.evaluate("[...document.images].map(i => [i.width / i.naturalWidth, i.alt])")
    drawn = [*finished.results.glob("figures/*.png"), *finished.results.glob("scenarios/*/*.png")]
    assert len(images) == len(drawn)
    for scale, text in images:
        assert scale * 9 * 150 / 72 > 10.5  # a label's height in pixels
        assert len(text.split()) > 5
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    defined = set(page.locator("dfn").all_inner_texts())
    assert {"deviance", "consistency", "length-scale", "the truth"} <= defined

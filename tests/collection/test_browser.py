import numpy as np
import pytest
from playwright.sync_api import expect

from fitlimits.collection.site import build_site
from fitlimits.human_kernel.stimuli import progressive

pytestmark = pytest.mark.browser

CONSENT = "Do you <b>agree</b>?"


@pytest.fixture(scope="module")
def site(study, settings, tmp_path_factory):
    short = progressive(settings["stimuli"]["progressive"] | {"judgments": 4}, 1)
    folder = tmp_path_factory.mktemp("site")
    texts = settings["experiment"] | {"consent": CONSENT, "completion_code": "C0DE"}
    build_site(list((study["stimuli"] | {"progressive": short}).values()), texts, folder)
    return folder


@pytest.fixture
def begin(browser, server):
    """Open an experiment and get to its first task. Afterwards, check what the page fetched."""
    contexts, requests, errors = [], [], []

    def open_page(query, **device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{server.address}/?{query}")
        if "&" not in query:
            page.get_by_label("participant id").fill("typed")
            page.keyboard.press("Enter")
        expect(page.get_by_text(CONSENT)).to_be_visible()
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("button", name="Start").click()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
    assert [url for url in requests if not url.startswith((server.address, "data:"))] == []


def point_at(page, judgment, total, share):
    """Wait for a judgment, and return the spot on the blue line at this share of its height."""
    expect(page.get_by_text(f"Judgment {judgment} out of {total}")).to_be_visible(timeout=20_000)
    box, line = page.locator(".canvas").bounding_box(), page.locator(".guide").bounding_box()
    return line["x"] + line["width"] / 2, box["y"] + box["height"] * (1 - share) / 2


def test_progressive_through_a_reload_a_lost_reply_and_a_killed_server(begin, server):
    page = begin("experiment=progressive&PROLIFIC_PID=007")
    shares = np.linspace(-0.8, 0.8, 24)
    for step, share in enumerate(shares):
        spot = point_at(page, step % 4 + 1, 4, share)
        if step == 2:
            page.reload()
            point_at(page, 3, 4, share)
            expect(page.locator(".drawn")).to_have_count(2)
            page.keyboard.press("s")  # nothing is placed yet, so this must not count
        if step == 5:
            page.route("**/answers", lambda route: (route.fetch(), route.abort()), times=1)
        if step == 9:
            server.kill()
        page.mouse.click(*spot)
        page.keyboard.press("s")
        if step == 9:
            expect(page.get_by_role("alert")).to_contain_text("connection is lost")
            server.start()
    expect(page.get_by_text("C0DE")).to_be_visible()
    drawn = server.export("drawings").query("not given")
    np.testing.assert_allclose(drawn["y"], 3.5 * shares, atol=0.03)
    assert set(drawn["participant"]) == {"007"}
    assert drawn["response_time"].between(0.001, 20).all()


def test_unconventional_by_touch(begin, server):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 750}}
    page = begin("experiment=unconventional", **phone)
    for total in 40, 33:
        for judgment in range(1, total + 1):
            point_at(page, judgment, total, 0.5)
            if judgment == 20:
                page.reload()
            page.touchscreen.tap(*point_at(page, judgment, total, 0.5))
            page.get_by_role("button", name="Submit").tap()
    expect(page.get_by_text("C0DE")).to_be_visible()
    drawn = server.export("drawings").query("not given")
    assert drawn.groupby("task").size().to_dict() == {"step": 40, "sawtooth": 33}
    np.testing.assert_allclose(drawn["y"], 1, atol=0.03)


def test_occam_by_drag_keys_and_buttons(begin, server, study):
    page = begin("experiment=occam&workerId=W1", viewport={"width": 1000, "height": 1400})
    items, tops = page.locator("li"), []
    for number in range(1, 5):
        expect(page.get_by_text(f"Set {number} of 4")).to_be_visible()
        if number == 1:
            start, end = (items.nth(i).bounding_box() for i in (1, 0))
            page.mouse.move(start["x"] + 99, start["y"] + 50)
            page.mouse.down()
            page.mouse.move(end["x"] + 99, end["y"] + 10, steps=20)
            expect(items.first).to_have_attribute("data-position", "1")
            page.mouse.up()
        elif number == 2:
            page.reload()
            items.nth(2).focus()
            page.keyboard.press("ArrowUp")
            page.keyboard.press("ArrowUp")
        elif number == 3:
            items.first.get_by_label("Down").click()
        points = items.first.locator("polyline").get_attribute("points")
        tops.append([float(pair.split(",")[1]) for pair in points.split()])
        page.get_by_role("button", name="Submit").click()
    page.get_by_label("No", exact=True).check()
    page.get_by_label("Briefly").fill('=1+1, "<i>smooth</i>"\nand so on')
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("C0DE")).to_be_visible()

    first = server.export("ranks").query("rank == 1")
    assert list(first["shown_at"]) == [2, 3, 2, 1]
    tasks = study["stimuli"]["occam"]["sets"][0]
    for task, name, seen in zip(tasks, first["curve"], tops, strict=True):
        (curve,) = (curve["y"] for curve in task["curves"] if curve["name"] == name)
        np.testing.assert_allclose(seen, 50 - 50 * np.array(curve) / task["height"], atol=1e-6)
    (closing,) = server.export("closing").itertuples()
    assert (closing.plausible, closing.why) == ("no", '=1+1, "<i>smooth</i>"\nand so on')


def test_a_refused_id_can_be_typed_again(browser, server):
    with browser.new_page() as page:
        page.goto(f"{server.address}/?experiment=occam&participant=two%20words")
        page.get_by_role("button", name="I agree").click()
        expect(page.get_by_text("A participant id has")).to_be_visible()
        page.get_by_label("participant id").fill("one")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="I agree").click()
        expect(page.get_by_role("button", name="Start")).to_be_visible()


def test_a_double_click_submits_one_ranking(begin, server):
    page = begin("experiment=occam&workerId=W1", viewport={"width": 1000, "height": 1800})
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Set 2 of 4")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("button", name="Submit")).to_be_enabled()
    page.reload()
    expect(page.get_by_text("Set 2 of 4")).to_be_visible()
    assert server.export("ranks")["task"].nunique() == 1

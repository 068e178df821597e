import time
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]

PLOT_TOPS = """(status, texts) => texts.map((text) => {
    status.textContent = text;
    return document.querySelector(".canvas").getBoundingClientRect().top;
})"""


def overlap(one, other):
    return all(
        max(one[start], other[start]) + 0.5
        < min(one[start] + one[size], other[start] + other[size])
        for start, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.parametrize("device", ["short", "sideways"])
def test_by_touch_everything_stays_on_the_screen_and_apart(device, begin, server, spot):
    name = device.ljust(24, "0")  # as long as an id from Prolific
    page, frames = begin("unconventional", name, device=device), []
    parts = page.locator("h1, .status, .participant, .who button, .help, .canvas, .main")
    for judgment in range(1, 12):
        page.touchscreen.tap(*spot(page, judgment, 0.5))
        if judgment in (1, 2, 11):
            for part in parts.all():
                expect(part).to_be_in_viewport(ratio=0.99)
            frames.append([part.bounding_box() for part in parts.all()])
            assert not any(overlap(*pair) for pair in combinations(frames[-1], 2))
        *_, plot, button = frames[0]  # a thumb need not look for the button again
        page.touchscreen.tap(button["x"] + 20, button["y"] + 20)
    spot(page, 12, 0)
    assert frames[-1][-2:] == [plot, button]
    assert plot["height"] > 180
    status = page.locator(".status")
    for width in range(320, 760, 20):  # whatever the font, a line would wrap at one of these
        page.set_viewport_size({"width": width, "height": 568})
        tops = status.evaluate(PLOT_TOPS, ["Judgment 1 out of 9", "Judgment 10 out of 40"])
        assert tops[0] == tops[1], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    drawn = server.export("drawings", name).query("not given")
    np.testing.assert_allclose(drawn["y"], [1] * 11, atol=0.03)


def test_a_step_function_takes_few_keys_and_a_double_enter_submits_none(begin, server, spot):
    page = begin("unconventional", "keys")
    expect(page.get_by_text("up and down keys")).to_be_visible()
    device = page.context.new_cdp_session(page)

    def enter(at):  # the time is stated, so that a busy machine does not stretch it
        for kind in "keyDown", "keyUp":
            event = {"type": kind, "timestamp": at, "key": "Enter", "text": "\r"}
            device.send("Input.dispatchKeyEvent", event)

    presses = [["ArrowUp"], ["ArrowDown"] + ["Shift+ArrowDown"] * 5, ["ArrowUp"] * 2]
    for judgment, keys in enumerate(presses, 1):
        spot(page, judgment, 0)
        for key in keys:
            page.keyboard.press(key)
        if judgment == 2:
            page.reload()
            yes = page.get_by_role("button", name="Yes, continue")
            expect(yes).to_be_enabled()
            yes.focus()
            now = time.time()
            enter(at=now)
            expect(page.locator(".placed")).to_be_visible()
            enter(at=now + 0.3)
            page.keyboard.press("ArrowUp")  # so the point can still be moved
        page.keyboard.press("Enter")
    spot(page, 4, 0)
    assert list(server.export("drawings", "keys").query("not given")["y"]) == [1, -0.96, -0.92]


def test_a_double_click_on_start_places_no_point_and_quick_work_loses_none(visit, spot):
    page = visit("/?experiment=progressive&participant=twice")
    page.get_by_role("button", name="I agree").click()
    start = page.get_by_role("button", name="Start")
    expect(start).to_be_enabled()
    box, device, now = start.bounding_box(), page.context.new_cdp_session(page), time.time()
    place = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left"}

    def click(after):  # the time is stated, so that a busy machine does not stretch it
        for kind in "mousePressed", "mouseReleased":
            event = {"type": kind, "timestamp": now + after, "clickCount": 1, **place}
            device.send("Input.dispatchMouseEvent", event)

    click(after=0)
    spot(page, 1, 0)
    click(after=0.3)
    expect(page.locator(".placed")).to_have_count(0)
    for judgment, seconds in (2, 1), (3, 1.2):
        click(after=seconds)
        page.keyboard.press("Enter")
        spot(page, judgment, 0)


def test_one_finger_drags_a_point_but_not_in_a_pinch_nor_in_a_zoomed_view(begin, server, spot):
    page = begin("progressive", "pinch", device="short")
    device = page.context.new_cdp_session(page)

    x, middle = spot(page, 1, 0)

    def touch(*moments):
        """Each moment lists how high each finger is. They lift at the end."""
        down = 0
        for fingers in [*moments, []]:
            kind = "touchStart" if len(fingers) > down else "touchMove" if fingers else "touchEnd"
            points = [{"id": i, "x": x, "y": middle - up} for i, up in enumerate(fingers)]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            down = len(fingers)

    pinch = [[-90], [-90, 90], [-60, 60], [-30, 30]]
    touch(*pinch)
    expect(page.locator(".placed")).to_have_count(0)
    expect(page.get_by_role("button", name="Submit")).to_be_disabled()
    touch([0], [20], [40], [60])
    touch(*pinch)
    device.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1.5})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    top = page.evaluate("visualViewport.offsetTop")
    touch([0], [30], [60], [90], [90])
    assert page.evaluate("visualViewport.offsetTop") > top
    device.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1})
    half = page.locator(".canvas").bounding_box()["height"] / 2
    page.get_by_role("button", name="Submit").tap()
    spot(page, 2, 0)
    drawn = server.export("drawings", "pinch").query("not given")
    np.testing.assert_allclose(drawn["y"], [3.5 * 60 / half], atol=0.03)

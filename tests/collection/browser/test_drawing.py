from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def overlap(one, other):
    return all(
        max(one[start], other[start]) + 0.5
        < min(one[start] + one[size], other[start] + other[size])
        for start, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.parametrize("device", ["phone", "sideways"])
def test_by_touch_everything_stays_on_the_screen_and_apart(device, begin, server, spot):
    name = device.ljust(24, "0")  # as long as an id from Prolific
    page, frames = begin("unconventional", name, device=device), []
    parts = page.locator("h1, .status, .participant, .help, .canvas, button")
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
    drawn = server.export("drawings", name).query("not given")
    np.testing.assert_allclose(drawn["y"], [1] * 11, atol=0.03)


def test_a_step_function_takes_few_keys(begin, server, spot):
    page = begin("unconventional", "keys")
    expect(page.get_by_text("up and down keys")).to_be_visible()
    presses = [["ArrowUp"], ["ArrowDown"] + ["Shift+ArrowDown"] * 5, ["ArrowUp"] * 2]
    for judgment, keys in enumerate(presses, 1):
        spot(page, judgment, 0)
        for key in keys:
            page.keyboard.press(key)
        if judgment == 2:
            page.reload()
            expect(page.locator(".placed")).to_have_count(1)
        page.keyboard.press("Enter")
    spot(page, 4, 0)
    assert list(server.export("drawings", "keys").query("not given")["y"]) == [1, -1, -0.96]

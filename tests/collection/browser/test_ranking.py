import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def curve(page, letter):
    return page.get_by_role("button", name=f"Curve {letter}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def order(page):
    return "".join(re.findall(r"Curve (\w)", page.get_by_role("list").text_content()))


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def heights(locator):
    points = locator.locator("polyline").first.get_attribute("points")
    return [float(pair.split(",")[1]) for pair in points.split()]


def swipe(page, start, end, rest=0):
    """Move a finger, after it has rested for these milliseconds of the page's paused clock."""
    device = page.context.new_cdp_session(page)
    for number, (x, y) in enumerate(np.linspace(start, end, 8)):
        kind = "touchMove" if number else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        if rest and not number:
            page.clock.run_for(rest)
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_whole_session_by_drag_keys_and_buttons(begin, server, study, reload):
    page, tops = begin("occam", "ranker"), []
    for number in range(1, 5):
        expect(page.get_by_role("heading")).to_have_text(f"Set {number} of 4")
        if number == 1:
            page.mouse.move(*centre(curve(page, "B")))
            page.mouse.down()
            page.mouse.move(*centre(curve(page, "A")) - [60, 0], steps=10)
            expect(page.locator("li").first).to_contain_text("Curve B")
            page.mouse.up()
        elif number == 2:
            curve(page, "C").click()
            for key in "ArrowDown", "ArrowLeft", "ArrowLeft":
                page.keyboard.press(key)
            expect(page.get_by_role("status")).to_have_text("Curve C is in place 1.")
            reload(page)
            assert order(page) == "CABDEFG"
        else:
            curve(page, "A").click()
            press(page, "Less likely ►")
        tops.append(heights(page.locator("li")))
        press(page, "Submit order")

    expect(page.get_by_text("in the last set: Curve B")).to_be_visible()
    assert heights(page.get_by_role("figure")) == tops[-1]
    why = '=1+1, "<i>très lisse</i>"\nand so on'
    page.get_by_label("No", exact=True).check()
    page.get_by_label("Briefly").fill(" \n ")
    press(page, "Finish")
    complaint = page.get_by_label("Briefly").evaluate("box => box.validationMessage")
    assert complaint == "Please write a few words."
    page.get_by_label("Briefly").fill("Pasted\vtext")
    press(page, "Finish")
    expect(page.get_by_text("cannot be stored, after “Pasted”")).to_be_visible()
    page.get_by_label("Briefly").fill(why)
    page.get_by_label("confuse").fill("🙂" * 2003)
    reload(page)
    press(page, "Finish")
    expect(page.get_by_text("2003 of 2000 characters. Please shorten this by 3.")).to_be_visible()
    page.get_by_label("confuse").fill("🙂" * 2000)
    press(page, "Finish")
    expect(page.get_by_text("C0DE")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage)") == ["fitlimits/occam/ranker"]

    first = server.export("ranks", "ranker").query("rank == 1")
    assert list(first["shown_at"]) == [2, 3, 2, 2]
    tasks = study["stimuli"]["occam"]["sets"][0]
    for task, name, seen in zip(tasks, first["curve"], tops, strict=True):
        (ys,) = (one["y"] for one in task["curves"] if one["name"] == name)
        np.testing.assert_allclose(seen, 50 - 50 * np.array(ys) / task["height"], atol=1e-6)
    (closing,) = server.export("closing", "ranker").itertuples()
    assert (closing.plausible, closing.why, closing.unclear) == ("no", why, "🙂" * 2000)


@pytest.mark.parametrize(
    ("device", "sizes"), [("laptop", [(1280, 600)]), ("short", [(375, 553), (390, 664)])]
)
def test_all_seven_curves_fit_with_names_of_their_own(device, sizes, begin):
    page = begin("occam", device.ljust(24, "1"), device=device)  # as long as an id from Prolific
    for place, letter in enumerate("ABCDEFG", 1):
        name = re.compile(rf"^{place}\b.*Curve {letter}, with \d+")
        expect(curve(page, letter)).to_have_accessible_name(name)
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        last = curve(page, "G").bounding_box()
        button = page.get_by_role("button", name="Likelier").bounding_box()
        assert last["y"] + last["height"] <= button["y"], width
        expect(page.get_by_role("button", name="Submit")).to_be_in_viewport(ratio=0.99)


def test_a_drag_keeps_the_numbers_true_and_the_keys_working(begin):
    page = begin("occam", "dragger")

    def drag(letter, to):
        page.mouse.move(*centre(curve(page, letter)))
        page.mouse.down()
        page.mouse.move(*to, steps=4)

    drag("E", centre(curve(page, "B")))
    numbers = ["1 (likeliest)", *"23456", "7 (least)"]
    expect(page.locator("li").nth(1)).to_contain_text("Curve E")
    expect(page.locator(".place")).to_have_text([*numbers, "2"])  # the last is on the dragged card
    page.keyboard.press("Escape")
    page.mouse.up()
    assert order(page) == "ABCDEFG"
    drag("E", centre(curve(page, "B")))
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    assert order(page) == "ABECDFG"
    press(page, "Less likely ►")
    page.keyboard.press("ArrowRight")
    assert order(page) == "ABCDEFG"

    ahead, above, behind = centre(page.get_by_role("figure")), centre(curve(page, "A")), (1275, 500)
    drops = [("D", ahead, "DABCEFG"), ("B", (above[0], 5), "BDACEFG"), ("C", behind, "BDAEFGC")]
    for letter, place, expected in drops:
        drag(letter, place)
        page.mouse.up()
        assert order(page) == expected
    press(page, "Submit order")  # the first click after a drag counts
    expect(page.get_by_role("heading")).to_have_text("Set 2 of 4")


def test_the_grip_covers_no_label_at_any_width(begin):
    page = begin("occam", "widths")
    clear = """captions => captions.map((caption) => {
        const [label, grip] = [...caption.children].slice(1).map((n) => n.getBoundingClientRect());
        return grip.right - 23 - label.right;  // the mark fills the grip's last 23 pixels
    })"""
    for width in 320, 360, 417, 608, 609, 833, 961:  # the narrowest of each layout, and common ones
        page.set_viewport_size({"width": width, "height": 600})
        assert min(page.locator("li .caption").evaluate_all(clear)) >= 0, width
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_finger_drags_by_the_grip_swipes_to_scroll_and_can_tap_twice(begin):
    page = begin("occam", "finger", device="short")
    page.clock.pause_at(time.time() + 60)

    def grip(letter):
        return centre(curve(page, letter).locator(".grip"))

    swipe(page, grip("B"), grip("C"))  # as a thumb may begin to scroll
    assert order(page) == "ABCDEFG"
    swipe(page, grip("B"), grip("C"), rest=400)
    assert order(page) == "ACBDEFG"
    swipe(page, grip("C"), grip("F") - [0, 35], rest=400)  # the finger ends above the card's place
    assert order(page) == "ABDEFCG"
    page.set_viewport_size({"width": 375, "height": 400})
    swipe(page, grip("E"), grip("E") - [0, 120])
    assert order(page) == "ABDEFCG"
    assert page.evaluate("scrollY") > 0
    expect(curve(page, "C")).to_have_attribute("aria-pressed", "true")  # the buttons still move it
    page.clock.resume()
    curve(page, "G").tap()
    likelier = centre(page.get_by_role("button", name="Likelier"))
    for _ in range(4):
        page.touchscreen.tap(*likelier)
    expect(page.get_by_role("status")).to_have_text("Curve G is in place 3.")


def test_a_short_screen_shows_no_button_to_submit_before_all_that_it_submits(begin):
    page = begin("occam", "short-screen", device="short")

    def expect_button_below(last):
        for width, height in (750, 300), (375, 450), (375, 553):
            page.set_viewport_size({"width": width, "height": height})
            box = last.bounding_box()
            assert page.locator(".main").bounding_box()["y"] >= box["y"] + box["height"], height

    expect_button_below(curve(page, "G"))
    for number in range(1, 5):
        expect(page.get_by_role("heading")).to_have_text(f"Set {number} of 4")
        curve(page, "B").press("ArrowLeft")
        press(page, "Submit order")
    expect_button_below(page.get_by_label("confuse"))
    expect(page.get_by_label("Yes", exact=True)).to_be_in_viewport()
    page.get_by_label("why").fill("It is smooth.")
    page.get_by_label("Yes", exact=True).check()
    page.evaluate("addEventListener('submit', () => (window.submitted = true), true)")
    page.keyboard.press("Enter")
    assert not page.evaluate("window.submitted")


def test_an_untouched_order_is_questioned_and_a_double_click_submits_one(begin, server):
    page = begin("occam", "hasty")
    page.get_by_role("button", name="Submit").dblclick()
    press(page, "No, go back")
    assert server.export("ranks", "hasty").empty
    press(page, "Submit order")
    page.get_by_role("button", name="Yes, submit it").dblclick()
    expect(page.get_by_role("heading")).to_have_text("Set 2 of 4")
    expect(page.get_by_role("button", name="Submit")).to_be_enabled()
    assert list(server.export("ranks", "hasty")["shown_at"]) == [1, 2, 3, 4, 5, 6, 7]


def test_the_time_before_a_reload_counts(begin, server, reload):
    page = begin("occam", "slow")
    page.evaluate("const now = performance.now(); performance.now = () => now + 100_000")
    curve(page, "B").press("ArrowLeft")
    reload(page)
    press(page, "Submit order")
    expect(page.get_by_role("heading")).to_have_text("Set 2 of 4")
    assert server.export("ranks", "slow")["response_time"].between(100, 160).all()

"""Whoever sits down next is asked before they see or continue another person's task."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_only_the_question(page, name):
    expect(page.get_by_role("heading")).to_have_text(f"Are you {name}?")
    expect(page.locator("svg:visible, code:visible")).to_have_count(0)


def start_as(page, name):
    press(page, "No, start as someone else")
    expect(page.get_by_label("participant id")).to_be_empty()
    page.get_by_label("participant id").fill(name)
    page.keyboard.press("Enter")


def test_two_people_take_turns_and_each_keeps_their_own_points(begin, server, spot):
    page = begin("progressive", "anna")
    page.mouse.click(*spot(page, 1, 0.5))
    page.keyboard.press("Enter")
    page.mouse.click(*spot(page, 2, 0.5))
    page.reload()
    expect_only_the_question(page, "anna")
    start_as(page, "ben")
    press(page, "I agree")
    press(page, "Start")
    for step in range(8):
        page.mouse.click(*spot(page, step % 4 + 1, -0.5))
        page.keyboard.press("Enter")
    expect(page.get_by_text("C0DE")).to_be_visible()
    page.goto(f"{server.address}/elsewhere")
    page.go_back()
    expect_only_the_question(page, "ben")
    press(page, "Yes, continue as ben")
    expect(page.get_by_text("C0DE")).to_be_visible()

    press(page, "Start as someone else")
    expect_only_the_question(page, "ben")
    start_as(page, "Anna")
    press(page, "Yes, continue as anna")
    spot(page, 2, 0)
    page.keyboard.press("Enter")  # the point that she had placed is still there
    spot(page, 3, 0)
    for name, heights in ("anna", [1.75] * 2), ("ben", [-1.75] * 8):
        drawn = server.export("drawings", name).query("not given")
        assert list(drawn["y"]) == pytest.approx(heights, abs=0.03)


def test_a_task_that_is_left_open_is_hidden_and_takes_no_keys(visit, server, spot):
    page = visit("/")
    page.clock.install()
    page.goto(f"{server.address}/?experiment=progressive&participant=never-agreed")
    press(page, "Not you?")
    start_as(page, "away")
    press(page, "I agree")
    press(page, "Start")
    for _ in range(2):  # slow work is no absence
        page.mouse.click(*spot(page, 1, 0.5))
        page.clock.fast_forward(70_000)
    expect(page.locator(".placed")).to_be_visible()
    page.clock.fast_forward(70_000)
    expect_only_the_question(page, "away")
    for key in "Shift+ArrowUp", "Enter", "Escape":
        page.keyboard.press(key)
    press(page, "Yes, continue")
    page.get_by_role("button", name="Not you?").press("Enter")
    expect_only_the_question(page, "away")
    assert server.export("drawings", "away").empty
    press(page, "Yes, continue")
    page.keyboard.press("Enter")
    spot(page, 2, 0)
    (point,) = server.export("drawings", "away").query("not given").itertuples()
    assert point.y == pytest.approx(1.75, abs=0.03)
    assert point.response_time > 210

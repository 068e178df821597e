"""An answer counts as saved only when it is."""

import json
import shutil
import time

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]

REFUSALS = [
    (429, '{"message": "Too many requests"}'),
    (200, '{"completion_code": "FAKE"}'),
    (200, "<h1>Log in to this network</h1>"),
    (409, '{"error": "Conflict"}'),
    (401, '{"error": "Unauthorized"}'),
    (403, "null"),
    (502, ""),
    (429, "{}"),
]


def test_a_refusing_proxy_loses_no_point_and_gets_no_thanks(begin, proxy, server, spot):
    page = begin("progressive", "refused", at=proxy)
    shares = np.linspace(-0.8, 0.8, 8)
    for step, (share, refusal) in enumerate(zip(shares, REFUSALS, strict=True)):
        page.mouse.click(*spot(page, step % 4 + 1, share))
        proxy.refusal = refusal
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Your answer is not saved yet")
        expect(page.get_by_text(f"Judgment {step % 4 + 1} out of")).to_be_visible()
        proxy.refusal = None
    expect(page.get_by_text("C0DE")).to_be_visible()
    drawn = server.export("drawings", "refused").query("not given")
    np.testing.assert_allclose(drawn["y"], 3.5 * shares, atol=0.03)


def test_a_proxy_that_asks_for_a_wait_gets_it(begin, spot):
    page = begin("progressive", "patient")
    refusal = {"status": 429, "headers": {"Retry-After": "3"}, "body": "{}"}
    page.route("**/answers", lambda route: route.fulfill(**refusal), times=1)
    page.mouse.click(*spot(page, 1, 0))
    start = time.monotonic()
    page.keyboard.press("Enter")
    spot(page, 2, 0)
    assert time.monotonic() - start >= 3


def test_a_hung_server_shows_at_once_and_is_asked_again_and_keys_get_a_cue(
    begin, proxy, spot, reload
):
    page = begin("progressive", "waiting", at=proxy, device="short")
    page.clock.install()
    reload(page)  # the new clock starts again from zero, so the screen must too
    page.get_by_role("button", name="Start").click()
    page.mouse.click(*spot(page, 1, 0))
    proxy.flowing.clear()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Saving…")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_text("That key or click was ignored")).to_be_visible()
    page.clock.fast_forward(15_000)
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    page.clock.fast_forward(130_000)
    question = page.get_by_role("heading", name="Are you").bounding_box()
    assert page.get_by_role("alert").bounding_box()["y"] > question["y"] + question["height"]
    proxy.flowing.set()
    page.get_by_role("button", name="Yes, continue").click()
    spot(page, 2, 0)
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_reload_a_lost_reply_and_a_killed_server(begin, server, spot, reload):
    page = begin("progressive", "unlucky")
    shares = np.linspace(-0.8, 0.8, 8)
    for step, share in enumerate(shares):
        place = spot(page, step % 4 + 1, share)
        if step == 2:
            reload(page)
            expect(page.locator(".drawn")).to_have_count(2)
            page.keyboard.press("s")  # nothing is placed yet, so this must not count
        if step == 3:
            page.route("**/answers", lambda route: (route.fetch(), route.abort()), times=1)
        if step == 5:
            server.kill()
        page.mouse.click(*place)
        page.keyboard.press("s")
        if step == 5:
            try:
                expect(page.get_by_role("alert")).to_contain_text("connection is lost")
            finally:
                server.start()
    expect(page.get_by_text("C0DE")).to_be_visible()
    drawn = server.export("drawings", "unlucky").query("not given")
    np.testing.assert_allclose(drawn["y"], 3.5 * shares, atol=0.03)
    assert drawn["response_time"].between(0.001, 60).all()


def test_a_stale_tab_is_told_that_its_ranking_was_not_saved(begin, server):
    page = begin("occam", "two-tabs")
    stale = page.context.new_page()
    stale.goto(page.url)
    stale.get_by_role("button", name="Yes, continue").click()
    stale.get_by_role("button", name="Start", exact=True).click()
    for tab, curve, then in (page, "B", "Set 2 of 4"), (stale, "C", "That answer was not saved"):
        tab.get_by_role("button", name=f"Curve {curve}").press("ArrowLeft")
        tab.get_by_role("button", name="Submit").click()
        expect(tab.get_by_role("heading")).to_have_text(then)
    stale.get_by_role("button", name="Continue").click()
    expect(stale.get_by_role("heading")).to_have_text("Set 2 of 4")
    assert list(server.export("ranks", "two-tabs")["shown_at"]) == [2, 1, 3, 4, 5, 6, 7]


def test_a_server_with_another_database_is_not_taken_to_have_saved(
    begin, proxy, server, serving, site, spot, tmp_path
):
    page = begin("progressive", "moved", at=proxy)
    with serving(site, tmp_path / "another") as another:
        proxy.behind = another
        page.mouse.click(*spot(page, 1, 0.5))
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading")).to_have_text("That answer was not saved")
        expect(page.get_by_text("no longer has a record of you")).to_be_visible()
        proxy.behind = server
        page.get_by_role("button", name="Send it again").click()
        page.mouse.click(*spot(page, 2, 0))
        drawn = server.export("drawings", "moved").query("not given")
        np.testing.assert_allclose(drawn["y"], [1.75], atol=0.03)

        proxy.behind = another  # a new visit is warned, and the first tab is then set back
        second = page.context.new_page()
        second.goto(page.url)
        expect(second.get_by_text("the server has no record of it")).to_be_visible()
        second.get_by_role("button", name="I agree").click()
        expect(second.get_by_role("heading")).to_have_text("What to do")
        page.keyboard.press("Enter")
        expect(page.get_by_text("no longer has some of your earlier answers")).to_be_visible()
        page.get_by_role("button", name="Continue").click()
        spot(page, 1, 0)


def test_the_completion_link_is_followed_once(begin, proxy, serving, site, spot, tmp_path):
    link = f"{proxy.origin}/complete?cc=THEIRS"
    linked = shutil.copytree(site, tmp_path / "site")
    study = json.loads((site / "study.json").read_bytes())
    changes = {"completion_link": link, "completion_code": ""}
    (linked / "study.json").write_text(json.dumps(study | changes))

    def finish(page):
        page.clock.pause_at(time.time() + 60)
        for step in range(8):
            page.mouse.click(*spot(page, step % 4 + 1, 0))
            page.keyboard.press("Enter")
        expect(page.get_by_text("taken back")).to_be_visible()

    with serving(linked, tmp_path / "db") as server:
        page = begin("progressive", "linked", at=server)
        address = page.url
        finish(page)
        page.clock.run_for(3000)
        page.wait_for_url(link)
        assert server.export("participants", "linked")["finished"].item()
        page.clock.resume()
        page.goto(address)
        page.get_by_role("button", name="Yes, continue").click()
        expect(page.get_by_role("link")).to_have_attribute("href", link)
        expect(page.get_by_text("taken back")).to_have_count(0)
        expect(page.get_by_text("completion code")).to_have_count(0)  # a random one is no use there

        # Playwright turns off the cache from which Back restores a page, so its event stands in.
        page = begin("progressive", "back-again", at=server)
        finish(page)
        page.evaluate("dispatchEvent(new Event('pagehide'))")
        page.clock.run_for(3000)
        page.get_by_role("button", name="Yes, continue").click()
        expect(page.get_by_role("link")).to_have_attribute("href", link)
        expect(page.get_by_text("taken back")).to_have_count(0)

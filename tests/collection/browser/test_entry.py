"""Links, ids and consent."""

import sys
import unicodedata

import pytest
from playwright.sync_api import expect

from fitlimits.collection.ids import folded
from fitlimits.collection.site import ASSETS, has_other_page, read_study

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def type_id(page, name):
    page.get_by_label("participant id").fill(name)
    page.keyboard.press("Enter")


def test_the_site_is_one_small_file_of_this_release(site):
    (page,) = (site / "public").iterdir()
    assert page.stat().st_size < 200_000
    assert not has_other_page(read_study(site))


def test_the_browser_and_the_server_agree_on_which_spellings_are_one_id(visit):
    letters = [letter for letter in map(chr, range(sys.maxunicode)) if letter.isalnum()]
    changes = [str, str.upper, str.lower, str.casefold, lambda c: unicodedata.normalize("NFD", c)]
    cased = [letter for letter in letters if letter.upper() != letter or folded(letter) != letter]
    ids = sorted({change(f"a{letter}") for letter in cased for change in changes})
    source = (ASSETS / "page/ids.js").read_text(encoding="utf-8").replace("export ", "")
    script = f"(text) => {{ {source}; return text.split('/').map(folded).join('/'); }}"
    theirs = visit("/").evaluate(script, "/".join(ids)).split("/")
    ours = list(map(folded, ids))
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs)) > 1000


def test_a_bare_or_misspelt_link_leads_to_no_study(visit, server):
    page = visit("/")
    for path in "/?participant=p", "/?experiment=ocam&participant=p", "/ocam", "/occam/x":
        page.goto(server.address + path)
        expect(page.get_by_role("heading")).to_have_text("This link does not lead to a study")
        expect(page.locator("a, button")).to_have_count(0)


@pytest.mark.parametrize("path", ["/occam?PROLIFIC_PID=007", "/occam/?workerId=007"])
def test_an_experiments_name_as_the_path_keeps_the_id(path, visit, proxy):
    page = visit(path, at=proxy)
    expect(page.get_by_text("Do you <b>agree</b>?")).to_be_visible()
    expect(page.get_by_text("Participant 007")).to_be_visible()
    assert page.url.startswith(f"{proxy.address}/?")


def test_a_links_id_is_kept_until_its_holder_disowns_it_or_declines(visit, submit):
    page = visit("/?experiment=occam&PROLIFIC_PID=invited", device="short")
    link = page.url
    expect(page.get_by_role("button", name="I agree")).to_be_enabled()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="I agree")).to_be_focused()
    submit(page, "Not you?")
    submit(page, "Yes, continue as invited")
    assert page.url == link
    submit(page, "I do not agree")
    expect(page.get_by_role("heading")).to_have_text("You have not joined")
    page.reload()
    expect(page.get_by_label("participant id")).to_be_empty()

    page.goto(link)
    submit(page, "I do not agree")
    submit(page, "Back to the consent text, as invited")
    submit(page, "I agree")
    expect(page.get_by_role("heading")).to_have_text("What to do")
    assert page.url == link


def test_a_bad_id_is_refused_before_consent_and_nothing_is_stored_until_then(
    visit, server, reload, submit
):
    page = visit("/?experiment=occam&participant=two%20words")
    expect(page.get_by_text("A participant id has")).to_be_visible()
    type_id(page, "Émil")
    submit(page, "Correct my id")
    type_id(page, "Émile")
    submit(page, "I do not agree")
    expect(page.get_by_role("heading")).to_have_text("You have not joined")
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert "mile" not in page.url
    assert server.export("participants", "Émile").empty

    submit(page, "Back")
    submit(page, "I agree")
    expect(page.get_by_role("heading")).to_have_text("What to do")
    reload(page)
    expect(page.get_by_role("heading")).to_have_text("What to do")
    expect(page.get_by_text("Participant Émile")).to_be_visible()
    assert len(server.export("participants", "Émile")) == 1


def test_an_id_in_another_case_is_the_same_person(begin, visit, server, submit):
    page = begin("occam", "Strauß")
    page.goto(f"{server.address}/?experiment=occam&participant=STRAUSS")
    submit(page, "Yes, continue as Strauß")
    expect(page.get_by_text("Participant Strauß", exact=True)).to_be_visible()
    elsewhere = visit("/?experiment=occam&participant=strauss")
    expect(elsewhere.get_by_text("has already started")).to_be_visible()
    expect(elsewhere.get_by_role("button")).to_have_count(0)


def test_two_spellings_that_a_database_holds_as_two_people_each_resume(visit, server):
    page = visit("/")
    for token, name in ("a" * 32, "first"), ("b" * 32, "second"):
        page.request.post(
            f"{server.address}/api/participant",
            data={"experiment": "occam", "participant": name},
            headers={"Authorization": f"Bearer {token}"},
        )
    page.evaluate("localStorage['fitlimits/occam/Cd34'] = 'a'.repeat(32)")
    page.evaluate("localStorage['fitlimits/occam/cd34'] = 'b'.repeat(32)")
    for spelling, holder in ("Cd34", "first"), ("cd34", "second"):
        page.goto(f"{server.address}/?experiment=occam&participant={spelling}")
        expect(page.get_by_text(f"Are you {holder}?")).to_be_visible()


def test_a_late_answer_to_consent_neither_denies_what_is_stored_nor_adds_to_it(
    visit, server, submit
):
    page = visit("/?experiment=occam&participant=two-minds")
    second, elsewhere = page.context.new_page(), visit("/?experiment=occam&participant=two-minds")
    second.goto(page.url)
    refused = elsewhere.context.new_page()
    refused.goto(page.url)
    for tab in second, elsewhere, refused:
        expect(tab.get_by_role("heading")).to_have_text("Consent")
    submit(page, "I agree")
    expect(page.get_by_role("heading")).to_have_text("What to do")
    submit(refused, "I agree")
    expect(refused.get_by_text("has already started")).to_be_visible()
    assert refused.evaluate("Object.keys(localStorage)") == []
    for tab, said in (second, "you gave there are stored"), (elsewhere, "has already started"):
        submit(tab, "I do not agree")
        expect(tab.get_by_text(said)).to_be_visible()
        expect(tab.get_by_text("Nothing about you")).to_have_count(0)

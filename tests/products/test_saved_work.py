"""What a reader types is kept, apart from other books and other questions, and can be brought back."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mathlib.notes.language import MAX_CHARACTERS
from tests.products.built import CHAPTER
from tests.products.controls import (
    ASKED,
    PATIENCE,
    WORKBENCH,
    audit,
    bench,
    link_to,
    press,
    served,
    status,
    submit,
)

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("site_with_checker")]

# As release 0016e99 wrote it.
RELEASED_LINK = "#sheet=1.1nho3gs.cmVhbCB4ICAjIM-DCmFzayBEKHheMiwgeCkgdXNpbmcgeA"


@pytest.fixture
def no_checker(page):
    """Typing would start Python for a preview. Tests of storage alone get a checker that never replies."""
    page.context.add_init_script("window.maxentRuntime = {ask: () => new Promise(() => {})}")


storage_only = pytest.mark.usefixtures("no_checker")


def earlier(sheet):
    """The rows of a sheet's earlier versions, newest first."""
    if sheet.locator(".sheet-shelf").get_attribute("open") is None:
        sheet.locator(".sheet-shelf summary").click()
    return sheet.locator(".sheet-version")


def opened_step(page):
    page.goto(CHAPTER)
    page.locator("[data-try]").first.click()
    return page.locator(".derivation .sheet")


@storage_only
def test_a_link_carries_a_sheet_and_replaces_the_readers_own_only_if_asked(page):
    theirs = "real σ  # 梯度 </textarea><script>throw 1</script>"
    link = link_to(page, theirs)
    area = bench(page).locator("textarea")
    area.fill("mine")
    sheet = bench(page, link)
    expect(area).to_have_value(theirs)
    area.fill("edited")
    page.get_by_role("link", name="What a sheet can say").first.click()
    expect(page.locator("article h2").first).to_be_in_viewport()
    expect(page).to_have_url(re.compile("#sheet="))
    page.reload()
    expect(area).to_have_value("edited")
    press(sheet, "Back to mine")
    expect(area).to_have_value("mine")
    page.go_back()
    expect(area).to_have_value("edited")
    press(sheet, "Replace mine with this")
    bench(page)
    expect(area).to_have_value("edited")
    bench(page.context.new_page()).locator("textarea").fill("from another tab")
    expect(area).to_have_value("from another tab")


@storage_only
def test_a_bad_link_gets_a_message_and_loses_nothing(page):
    link = link_to(page, "#" * MAX_CHARACTERS)
    expect(bench(page, link).locator("textarea")).to_have_value("#" * MAX_CHARACTERS)
    bench(page).locator("textarea").fill("mine")
    for bad, message in (
        (link[:-8], "damaged"),
        (WORKBENCH + "#sheet=", "damaged"),
        (WORKBENCH + "#sheet=1.<b>.'\"", "damaged"),
        (link.replace("sheet=1.", "sheet=2."), "newer edition"),
        (link + "A" * 4 * MAX_CHARACTERS, "too long"),
    ):
        sheet = bench(page, bad)
        expect(sheet.get_by_role("alert")).to_contain_text(message)
        expect(sheet.locator("textarea")).to_have_value("mine")


@pytest.mark.parametrize(
    ("stored", "message", "is_kept"),
    [
        ('{"version": 1, "te', "damaged", False),
        ('{"version": 1, "text": 5}', "damaged", False),
        ("null", "damaged", False),
        ('{"version": 2, "lines": []}', "newer edition", True),
    ],
    ids=range(4),
)
@storage_only
def test_a_bad_saved_answer_gets_a_message_and_loses_no_other(page, base, stored, message, is_kept):
    bad, good, *_ = ASKED[CHAPTER]
    page.goto(CHAPTER)
    key = f"maxent-book:2:{urlsplit(base).path}:answer:"
    items = {key + bad: stored, key + good: '{"version": 1, "text": "7"}'}
    page.evaluate("items => void Object.assign(localStorage, items)", items)
    page.reload()
    box = page.locator(f"[data-answer={bad}]")
    expect(box.get_by_role("alert")).to_contain_text(message)
    expect(page.locator(f"[data-answer={good}] input")).to_have_value("7")
    box.locator("input").fill("8")
    assert (page.evaluate("key => localStorage[key]", key + bad) == stored) == is_kept


@pytest.mark.parametrize(
    "fault",
    [
        "Storage.prototype.setItem = function (key) { if (key.startsWith('maxent')) throw new Error() }",
        """for (const name of ["getItem", "setItem"]) {
            const real = Storage.prototype[name];
            Storage.prototype[name] = function (key, value) {
                if (key.startsWith("maxent")) throw new DOMException("", "SecurityError");
                return real.call(this, key, value);
            };
        }""",
    ],
    ids=["full", "forbidden"],
)
@storage_only
def test_storage_that_fails_is_reported(page, fault):
    page.add_init_script(fault)
    sheet = bench(page)
    sheet.locator("textarea").fill("real x")
    expect(sheet.get_by_role("alert")).to_contain_text("will not survive a reload")


@storage_only
def test_a_sheet_that_is_replaced_or_typed_over_can_be_brought_back(page, axe):
    sheet = bench(page)
    area = sheet.locator("textarea")
    expect(sheet.locator(".sheet-shelf")).to_be_hidden()
    area.fill("my first <b>sheet</b>")
    area.fill("my second")
    press(sheet, "Hypotheses")
    press(sheet, "Replace mine with this")

    sheet = bench(page)
    expect(earlier(sheet)).to_have_text([re.compile("my second"), re.compile("my first <b>sheet</b>")])
    audit(page, axe)
    press(earlier(sheet).first, "Open")
    press(sheet, "Replace mine with this")
    expect(bench(page).locator("textarea")).to_have_value("my second")

    page.once("dialog", lambda dialog: dialog.dismiss())
    press(earlier(sheet).first, "Delete")
    expect(earlier(sheet)).to_have_count(1)
    page.once("dialog", lambda dialog: dialog.accept())
    press(earlier(sheet).first, "Delete")
    expect(sheet.locator(".sheet-shelf")).to_be_hidden()


@storage_only
def test_work_on_an_example_outlasts_leaving_the_page(page):
    sheet = bench(page)
    press(sheet, "Hypotheses")
    sheet.locator("textarea").fill("real x")
    sheet.locator("textarea").press_sequentially("\nx = x")
    page.goto(CHAPTER)
    sheet = bench(page)
    expect(earlier(sheet)).to_have_count(1)
    press(earlier(sheet), "Open")
    expect(sheet.locator("textarea")).to_have_value("real x\nx = x")


@storage_only
def test_a_sheet_too_long_to_check_is_still_kept(page):
    bench(page).locator("textarea").fill("#" * (MAX_CHARACTERS + 1))
    expect(bench(page).locator("textarea")).to_have_value("#" * (MAX_CHARACTERS + 1))


@storage_only
def test_a_changed_step_says_so_and_survives_a_reset_and_another_tab(page):
    other = opened_step(page.context.new_page())
    sheet = opened_step(page)
    area, banner = sheet.locator("textarea"), sheet.get_by_text("You have changed these lines")
    working = area.input_value()
    expect(banner).to_be_hidden()
    area.fill("1 = 1")
    opened_step(page)
    expect(banner).to_be_visible()

    press(sheet, "Reset")
    expect(area).to_have_value(working)
    expect(opened_step(page).locator("textarea")).to_have_value(working)
    expect(banner).to_be_hidden()
    press(earlier(sheet), "Open")
    expect(area).to_have_value("1 = 1")
    area.press("Control+End")
    area.press_sequentially(" + 0")
    expect(banner).to_be_visible()
    other.locator("textarea").fill("2 = 2")
    expect(earlier(other).first).to_contain_text("1 = 1 + 0")


def test_a_link_to_a_question_opens_at_its_box_and_keeps_its_own_answer(page, axe):
    square, cube = (link_to(page, f"real x\nlet f = x^{n}\nask D(f, x) using x") for n in (2, 3))
    sheet = bench(page, square)
    box = sheet.locator("[data-answer]")
    expect(box).to_be_visible(timeout=PATIENCE)
    expect(sheet.locator("textarea")).to_be_hidden()
    assert "Right" in submit(box, "2x")
    audit(page, axe)

    page.goto(cube)
    expect(box.locator("input")).to_have_value("", timeout=PATIENCE)
    assert "Right" in submit(box, "3x^2")
    page.goto(square)
    expect(box.locator("input")).to_have_value("2x", timeout=PATIENCE)
    expect(status(box)).to_contain_text("Right when you last checked")

    press(sheet, "Show the sheet that sets this")
    submit(sheet, "real x\nlet f = x^4\nask D(f, x) using x\n1 = 1")
    expect(box.locator("input")).to_have_value("2x")
    expect(status(box)).to_be_empty()


@served
@storage_only
def test_two_books_on_one_origin_keep_their_own_work(page, server):
    label = next(iter(ASKED[CHAPTER]))
    tab = page.context.new_page()  # `page` itself may not leave the first book
    for name in ("book", "other"):
        bench(tab, f"{server}/{name}/{WORKBENCH}").locator("textarea").fill(f"in {name}")
        tab.goto(f"{server}/{name}/{CHAPTER}")
        tab.locator(f"[data-answer={label}] input").fill(f"in {name}")
        both_are_saved = "text => Object.values(localStorage).filter(v => v.includes(text)).length === 2"
        tab.wait_for_function(both_are_saved, arg=f"in {name}")
    for name in ("book", "other"):
        expect(bench(tab, f"{server}/{name}/{WORKBENCH}").locator("textarea")).to_have_value(f"in {name}")
        tab.goto(f"{server}/{name}/{CHAPTER}")
        expect(tab.locator(f"[data-answer={label}] input")).to_have_value(f"in {name}")


@served
def test_what_the_last_release_saved_still_opens_and_is_left_as_it_was(page):
    label = next(iter(ASKED[CHAPTER]))
    page.goto(CHAPTER)
    step = page.locator("[data-try]").first.get_attribute("data-try")
    released = {
        "maxent-book:sheet": '{"version":1,"text":"real σ"}',
        f"maxent-book:answer:{label}": '{"version":1,"text":"7","proved":true}',
        f"maxent-book:step:{step}": '{"version":1,"text":"1 = 1"}',
        "maxent-book:asked:D(x^2, x) using x": '{"version":1,"text":"2x","proved":true}',
    }
    page.evaluate("items => void Object.assign(localStorage, items)", released)

    sheet, box = opened_step(page), page.locator(f"[data-answer={label}]")
    expect(box.locator("input")).to_have_value("7")
    expect(status(box)).to_contain_text("Right when you last checked")
    expect(sheet.locator("textarea")).to_have_value("1 = 1")
    box.locator("input").fill("")
    press(sheet, "Reset")
    expect(opened_step(page).locator("textarea")).not_to_have_value("1 = 1")
    expect(box.locator("input")).to_have_value("")

    area = bench(page).locator("textarea")
    expect(area).to_have_value("real σ")
    area.fill("real s")
    box = bench(page, WORKBENCH + RELEASED_LINK).locator("[data-answer]")
    expect(box.locator("input")).to_have_value("2x", timeout=PATIENCE)
    expect(status(box)).to_be_empty()  # it may have been right for another question with the same line
    assert {key: page.evaluate("key => localStorage[key]", key) for key in released} == released

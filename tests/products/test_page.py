"""Answer boxes, opened steps and the workbench. Starting the runtime is slow, so each test does much."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.notes.helpers import ask, statuses
from tests.products.built import CHAPTER, LAYOUT, PAGES, PHONE, SITE
from tests.products.controls import ASKED, PATIENCE, WORKBENCH, audit, on_disk, press, served, status, submit
from tests.products.firefox import eventually, launch

OUT_OF_REACH = "2 * (cos(pi/7) - cos(2pi/7) + cos(3pi/7))"  # is 1


@pytest.fixture(scope="module", autouse=True)
def built(require):
    require(SITE / "_static/checker/runtime.js", "run `make book` first, with npm")


def test_each_chapter_has_two_boxes_and_the_book_has_thirty():
    counts = [len(ASKED.get(name, {})) for name in PAGES if Path(name).name[0].isdigit()]
    assert min(counts) >= 2 and sum(counts) >= 30


@on_disk
@pytest.mark.parametrize("name", ASKED)
def test_every_box_is_answered_rightly_and_wrongly(page, name):
    page.goto(name)
    boxes = page.locator("[data-answer]").all()
    assert [box.get_attribute("data-answer") for box in boxes] == list(ASKED[name])
    for box, (right, wrong) in zip(boxes, ASKED[name].values(), strict=True):
        said = submit(box, wrong)
        assert said.startswith("✗ Not right")
        if box.locator(".answer-symbols").inner_text().startswith("You may use"):
            assert re.search("your answer is.*the right one is|undefined", said, re.S)
        else:
            assert re.fullmatch(r"✗ Not right\. (Entry \d of y|Y)our answer is too (large|small)\.", said)
        assert submit(box, right).startswith("✓ Right")
    expect(page.locator("mjx-merror")).to_have_count(0)


@on_disk
def test_every_box_accepts_the_symbols_that_it_lists(page):
    """Natively, for speed. Only its shape may keep a symbol from being an answer by itself."""
    offers = {}
    for name in ASKED:
        page.goto(name)
        for box in page.locator("[data-answer]").all():
            listed = box.locator(".answer-symbols").inner_text().partition(", but not")[0]
            if listed.startswith("You may use"):
                symbols = box.locator(".answer-symbols code").all_inner_texts()
                offers[box.get_attribute("data-answer")] = [each for each in symbols if each in listed]
    page.add_script_tag(path=SITE / "_static/checker/recipes.js")
    recipes = json.loads(page.evaluate("JSON.stringify(maxentRecipes.questions)"))
    assert len(offers) > 20
    for label, symbols in offers.items():
        for symbol in symbols:
            reply = ask("preview", recipe=recipes[label], text=symbol.replace("…", "1"))
            assert "formula" in reply or "but the answer is" in reply["error"], (label, symbol, reply)


@served
def test_a_chapter_checks_answers_and_steps_and_remembers_them(page, require):
    label, (right, _) = next(iter(ASKED[CHAPTER].items()))
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(CHAPTER)
    derivation = page.locator(".derivation:has([data-try])").first
    opener, box = derivation.locator("[data-try]"), page.locator(f"[data-answer={label}]")
    assert not [url for url in loaded if "/checker/" in url]

    opener.press("Enter")
    sheet = derivation.locator(".sheet")
    expect(sheet.locator("textarea")).to_be_focused()
    sheet.get_by_text("Its symbols, definitions and hypotheses").click()
    expect(sheet.locator(".sheet-setting")).to_contain_text("let z(i) = Sum(W[i, k] * a[k], k) + b[i]")
    assert not [url for url in loaded if "runtime" in url]

    box.locator("input").fill(right)
    expect(status(box)).to_contain_text("Loading the checker")
    expect(box.get_by_role("progressbar")).to_be_visible()
    expect(box.locator(".answer-preview mjx-container").first).to_be_visible(timeout=PATIENCE)
    assert "Undecided" in (said := submit(box, f"({right}) * {OUT_OF_REACH}")) and "Not right" not in said
    assert "Not checked" in submit(box, "<img src=x onerror=alert(1)>")
    assert "Right" in submit(box, right)

    working = sheet.locator("textarea").input_value()
    assert "Every step is proved" in submit(sheet, working)
    changed, count = working + "\n== 12345\n== 54321", working.count("\n") + 2
    assert submit(sheet, changed).startswith(f"Line {count} is false")
    expect(sheet.locator(".sheet-first")).to_have_attribute("data-line", str(count))
    audit(page, require)

    page.reload()
    expect(box.locator("input")).to_have_value(right)
    expect(status(box)).to_contain_text("Right when you last checked")
    opener.click()
    expect(sheet.locator("textarea")).to_have_value(changed)
    opener.click()
    expect(sheet).to_be_hidden()


@on_disk
def test_every_derivation_opens_as_lines_that_are_all_proved(page):
    """Natively, for speed: the runtime's own tests compare the two."""
    page.goto(CHAPTER)
    page.add_script_tag(path=SITE / "_static/checker/recipes.js")
    opened = json.loads(page.evaluate("JSON.stringify(maxentRecipes.derivations)"))
    markup = "".join((SITE / name).read_text("utf-8") for name in PAGES)
    assert set(re.findall(r'data-try="([^"]*)"', markup)) == opened.keys()
    assert len(opened) > 100 and "data-recipe" not in markup
    for label, each in opened.items():
        steps = len(each["recipe"]["steps"])
        assert list(statuses(each["working"], recipe=each["recipe"]).values()) == ["proved"] * steps, label


@served
def test_the_workbench_checks_stops_exports_and_sets_a_question(page, require):
    page.goto("chapters/index.html")
    page.locator("article").get_by_role("link", name="workbench").click()
    sheet = page.locator("[data-workbench]")
    expect(page.locator("[data-workbench=ready]")).to_be_attached()
    words = r"<img id=made src=x> $\href{x}{y}$ `\href{x}{y}`"
    text = f"real s  # {words}\n(s + 1)^2\n= s^2 + 1\n= 1 + s * s\n{OUT_OF_REACH} = 1\n{words}\nask D(s^3, s)"
    assert submit(sheet, text).startswith("Line 3 is false")
    marks = sheet.locator("li").evaluate_all("rows => rows.map(row => row.dataset.status ?? '')")
    assert marks == ["", "", "refuted", "proved", "undecided", "error", ""]
    expect(sheet.locator("li").first).to_contain_text("<img id=made src=x>")
    expect(sheet.locator("#made, a, img, mjx-merror")).to_have_count(0)
    for tex in (r"\href{x}{y}", r"\require{html}", r"\newcommand{\a}{b}", r"\style{color:red}{x}"):
        assert page.evaluate("tex => MathJax.tex2chtml(tex).querySelectorAll('mjx-merror').length", tex)
    assert "Right" in submit(sheet.locator("[data-answer]"), "3 * s^2")
    audit(page, require)

    for button, name, part in (
        ("LaTeX", "sheet.tex", r"\textbf{false}"),
        ("Python", "sheet.py", "c.real('s')"),
    ):
        with page.expect_download() as download:
            press(sheet, button)
        assert download.value.suggested_filename == name
        assert part in download.value.path().read_text("utf-8")

    assert submit(sheet, "1 + 1 = 2\n5").startswith("Line 2 was not checked")
    assert "new chain starts at line 3" in submit(sheet, "1 + 1 = 2\n\n5\n= 5")
    assert "at most" in submit(sheet, "\n" * 200)
    sheet.locator("textarea").fill("\n".join(f"{OUT_OF_REACH} + {k} = 1 + {k}" for k in range(100)))
    press(sheet, "Check")
    expect(sheet.locator(".sheet-verdict").first).to_be_visible(timeout=PATIENCE)
    press(sheet, "Stop")
    expect(status(sheet)).to_contain_text("Stopped")
    expect(sheet.locator("textarea")).to_be_focused()
    assert "Every step is proved" in submit(sheet, "1 + 1 = 2")


def test_with_scripts_off_there_is_no_dead_control(browser):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        for name in (CHAPTER, WORKBENCH):
            tab.goto((SITE / name).as_uri())
            assert tab.locator("article :is(.answer, .sheet, [data-try])").count()
            assert not tab.locator("article :is(.answer, .sheet, [data-try]):visible").count()
        assert "needs JavaScript" in tab.locator("article").inner_text()


def test_firefox_checks_a_sheet_and_a_question_and_remembers_them(base, require, tmp_path):
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "install Firefox")
    text = "real s\n(s + 1)^2 = s^2 + 1\nask D(s^3, s)"

    def enter(selector, text):
        field = (
            f"Object.assign(document.querySelector({json.dumps(selector)}), {{value: {json.dumps(text)}}})"
        )
        tab.evaluate(f"{field}.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def wait_for(selector):
        eventually(lambda: tab.evaluate(f"Boolean(document.querySelector({json.dumps(selector)}))"))

    with launch(program, tmp_path, tmp_path) as tab:
        tab.goto(base + WORKBENCH, PHONE)
        wait_for("[data-workbench=ready]")
        enter("textarea", text)
        tab.click("[data-do=check]")
        wait_for(".sheet[data-status=refuted] .sheet-first mjx-container")
        enter(".answer input", "3 * s^2")
        tab.click(".answer .checker-go")
        wait_for(".answer[data-status=proved]")
        assert tab.evaluate(f"({LAYOUT})()") == []
        tab.goto(base + WORKBENCH)
        eventually(lambda: tab.evaluate("document.querySelector('textarea').value") == text)

"""Answer boxes, opened steps and the workbench. Starting the runtime is slow, so each test does much."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.notes.helpers import ask, statuses
from tests.products.built import CHAPTER, PAGES, PHONE, ROOT, SITE, parsed, recipes, weekly_except
from tests.products.controls import ASKED, PATIENCE, WORKBENCH, audit, bench, press, served, status, submit

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("site_with_checker")]

OUT_OF_REACH = "2 * (cos(pi/7) - cos(2pi/7) + cos(3pi/7))"  # is 1


def labels_in(name, attribute):
    """The values of an attribute on a page, in order."""
    return re.findall(f'{attribute}="([^"]*)"', (SITE / name).read_text("utf-8"))


def assert_wrong_answer_is_explained(detail, symbols):
    """A formula gets a counterexample. A number gets only a hint, which does not give it away."""
    if symbols.startswith("You may use"):
        assert re.search("your answer is.*the right one is|undefined", detail, re.S)
    else:
        assert re.fullmatch(r"(Entry \d of y|Y)our answer is too (large|small)\.", detail)


def test_each_chapter_has_two_boxes_and_the_book_has_thirty():
    counts = [len(ASKED.get(name, {})) for name in PAGES if Path(name).name[0].isdigit()]
    assert min(counts) >= 2 and sum(counts) >= 30


@pytest.mark.parametrize("name", weekly_except(CHAPTER, ASKED))
def test_every_box_is_answered_rightly_and_wrongly(page, name):
    page.goto(name)
    boxes = page.locator("[data-answer]").all()
    for box, (right, wrong) in zip(boxes, ASKED[name].values(), strict=True):
        said = submit(box, wrong)
        assert said.startswith("✗ Not right. ")
        symbols = box.locator(".answer-symbols").inner_text()
        assert_wrong_answer_is_explained(said.removeprefix("✗ Not right. "), symbols)
        assert submit(box, right).startswith("✓ Right")
    expect(page.locator("mjx-merror")).to_have_count(0)


@pytest.mark.parametrize("name", ASKED)
def test_every_box_has_a_recipe_that_judges_answers_and_accepts_the_symbols_listed(name):
    """This sends the page's requests to Python directly, which saves starting the runtime on every page."""
    boxes = parsed(name).find_all(attrs={"data-answer": True})
    assert [box["data-answer"] for box in boxes] == list(ASKED[name])
    for box, (right, wrong) in zip(boxes, ASKED[name].values(), strict=True):
        recipe = recipes()["questions"][box["data-answer"]]
        symbols = box.select_one(".answer-symbols")
        assert ask("answer", recipe=recipe, text=right)["status"] == "proved"
        reply = ask("answer", recipe=recipe, text=wrong)
        assert reply["status"] == "refuted"
        assert_wrong_answer_is_explained("".join(reply["detail"]), symbols.text)

        if symbols.text.startswith("You may use"):
            allowed = symbols.text.partition(", but not")[0]
            offered = [code.text for code in symbols.select("code") if code.text in allowed]
            assert offered
            for symbol in offered:
                reply = ask("preview", recipe=recipe, text=symbol.replace("…", "1"))
                # Only its shape may keep a symbol from being an answer by itself.
                assert "formula" in reply or "but the answer is" in reply["error"], (symbol, reply)


@served
def test_a_chapter_checks_answers_and_steps_and_remembers_them(page, axe):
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
    said = submit(box, f"({right}) * {OUT_OF_REACH}")
    assert "Undecided" in said and "Not right" not in said
    assert "Not checked" in submit(box, "<img src=x onerror=alert(1)>")
    assert "Right" in submit(box, right)

    working = sheet.locator("textarea").input_value()
    assert "Every step is proved" in submit(sheet, working)
    changed = working + "\n== 12345\n== 54321"
    first_new_line = working.count("\n") + 2
    assert submit(sheet, changed).startswith(f"Line {first_new_line} is false")
    expect(sheet.locator(".sheet-first")).to_have_attribute("data-line", str(first_new_line))
    audit(page, axe)

    page.reload()
    expect(box.locator("input")).to_have_value(right)
    expect(status(box)).to_contain_text("Right when you last checked")
    opener.click()
    expect(sheet.locator("textarea")).to_have_value(changed)
    opener.click()
    expect(sheet).to_be_hidden()


def test_the_recipes_are_those_of_the_derivations_that_can_be_opened():
    labels = {label for name in PAGES for label in labels_in(name, "data-try")}
    assert labels == recipes()["derivations"].keys() and len(labels) > 100
    assert not any(labels_in(name, "data-recipe") for name in PAGES)


@pytest.mark.parametrize("name", [name for name in PAGES if (ROOT / name).with_suffix(".ipynb").exists()])
def test_every_derivation_opens_as_lines_that_are_all_proved(name):
    """This asks Python directly. test_runtime.py checks that the runtime gives the same verdicts."""
    labels = labels_in(name, "data-try")
    assert labels
    for label in labels:
        opened = recipes()["derivations"][label]
        verdicts = statuses(opened["working"], recipe=opened["recipe"])
        assert list(verdicts.values()) == ["proved"] * len(opened["recipe"]["steps"]), label


@served
def test_the_workbench_checks_stops_exports_and_sets_a_question(page, axe):
    page.goto("chapters/index.html")
    page.locator("article a", has_text="workbench").click()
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
    audit(page, axe)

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


def test_pasted_latex_becomes_a_sheet_and_a_touch_screen_has_keys(browser, base):
    pasted = r"$$\frac{d}{dx} \log(1 + e^x) = \frac{e^x}{1 + e^x} = \frac{1}{1 + e^x}$$"
    with browser.new_context(
        base_url=base, has_touch=True, viewport={"width": PHONE, "height": 800}
    ) as phone:
        page = phone.new_page()
        sheet = bench(page)
        area = sheet.locator("textarea")
        area.fill(pasted)
        for keys in ("Control+a", "Control+x", "Control+v"):
            area.press(keys)
        expect(sheet).to_have_attribute("data-status", "refuted", timeout=PATIENCE)
        assert area.input_value().startswith("real x\n")
        expect(sheet.locator(".sheet-shelf")).to_contain_text(pasted[:20])

        area.fill("x2")
        area.press("ArrowLeft")
        sheet.get_by_role("button", name="^").tap()
        expect(area).to_have_value("x^2")
        expect(area).to_be_focused()

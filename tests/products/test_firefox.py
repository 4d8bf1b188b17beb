"""The built site in Firefox: layout, links into closed solutions, the download, and the workbench."""

import json

import pytest

from tests.products.built import CHAPTER, IN_VIEW, LAYOUT, PAGES, PHONE, ROOT, parsed, weekly_except
from tests.products.controls import WORKBENCH
from tests.products.firefox import eventually

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("site")]

# Firefox restricts a file more than a served page, so the file is what every commit tries.
on_each_protocol = pytest.mark.parametrize("protocol", weekly_except("file", ["file", "http"]))


@pytest.fixture
def tab(firefox_tab):
    return firefox_tab


@pytest.mark.parametrize("name", weekly_except(CHAPTER, PAGES))
def test_a_page_is_well_laid_out_on_a_phone(tab, base, name):
    tab.goto(base + name, PHONE)
    assert tab.evaluate(f"({LAYOUT})()") == []


@on_each_protocol
def test_a_link_opens_the_solution_that_holds_its_target(tab, base):
    label = parsed(CHAPTER).select_one(".solution [data-derivation]")["data-derivation"]
    tab.goto(base + "chapters/preface.html")
    tab.goto(f"{base}{CHAPTER}#{label}")
    eventually(lambda: tab.evaluate(f"({IN_VIEW})(document.querySelector('[data-derivation={label}]'))"))


@on_each_protocol
def test_the_download_button_saves_the_notebook(tab, base, firefox_downloads):
    source = (ROOT / CHAPTER).with_suffix(".ipynb")
    saved = firefox_downloads / source.name
    saved.unlink(missing_ok=True)
    tab.goto(base + CHAPTER)
    tab.click(".dropdown-download-buttons > button")
    tab.click("a.btn-download-source-button")
    eventually(lambda: saved.exists() and saved.read_bytes() == source.read_bytes())


@on_each_protocol
@pytest.mark.usefixtures("site_with_checker")
def test_the_workbench_checks_a_sheet_and_a_question_and_remembers_them(tab, base):
    text = "real s\n(s + 1)^2 = s^2 + 1\nask D(s^3, s)"

    def enter(selector, text):
        field = f"document.querySelector({json.dumps(selector)})"
        tab.evaluate(f"{field}.value = {json.dumps(text)}")
        tab.evaluate(f"{field}.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def wait_for(selector):
        eventually(lambda: tab.evaluate(f"Boolean(document.querySelector({json.dumps(selector)}))"))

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

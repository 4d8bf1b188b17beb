"""The built site in WebKit, which is what an iPhone uses: layout, a solution, and an answer box."""

import pytest

from tests.products.built import CHAPTER, LAYOUT, PAGES, PHONE, weekly_except
from tests.products.controls import ASKED, served
from tests.products.webkit import ENTER

pytestmark = [pytest.mark.browser, served]


@pytest.fixture
def tab(webkit_tab):
    return webkit_tab


@pytest.mark.parametrize("name", weekly_except(CHAPTER, PAGES))
def test_a_page_is_well_laid_out_on_a_phone(tab, base, name):
    tab.goto_in_frame(base + name, PHONE)
    assert tab.evaluate("innerWidth") == PHONE
    assert tab.evaluate(f"({LAYOUT})()") == []


def test_a_solution_unfolds(tab, base):
    is_shown = "document.querySelector('details.solution > summary + *').checkVisibility()"
    tab.goto(base + CHAPTER)
    assert not tab.evaluate(is_shown)
    tab.click("details.solution > summary")
    assert tab.evaluate(is_shown)


def test_a_box_marks_a_wrong_and_a_right_answer_and_remembers_the_last(tab, base):
    label, (right, wrong) = next(iter(ASKED[CHAPTER].items()))
    box = f"[data-answer={label}]"

    def verdict(status):
        return tab.send("GET", f"{tab.element(f'{box}[data-status={status}] [role=status]')}/text")

    tab.goto(base + CHAPTER)
    tab.type(f"{box} input", wrong + ENTER)
    assert verdict("refuted").startswith("✗ Not right")
    tab.type(f"{box} input", right + ENTER)
    assert verdict("proved").startswith("✓ Right")
    tab.element(f"{box} .answer-preview mjx-container")

    tab.goto("about:blank")
    tab.goto(base + CHAPTER)
    tab.click(f"{box} input")
    assert verdict("proved").startswith("✓ Right")
    assert tab.evaluate(f"document.querySelector('{box} input').value") == right

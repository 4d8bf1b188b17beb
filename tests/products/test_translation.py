"""Under the pseudo-language, a tiny book's controls and search show no English but what was typed."""

import shutil
from urllib.parse import urlencode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from mathlib.book.browser import runtime
from mathlib.book.build import build
from mathlib.locale import TRANSLATION
from tests.locale.pseudo import CIRCLED, english_in, translated, write_translation
from tests.products.built import ROOT
from tests.products.controls import PATIENCE, status, submit

pytestmark = pytest.mark.browser

# The book's own text has no word of three letters, so any such word comes from the code.
CODE = [
    'from mathlib.proof import Context\nc = Context()\nc.real("s")',
    'c.derive("a", "s + s", ("== 2 * s", "ok"))',
    'c.question("b", "Go.", "2 * s", using="s")',
]
EXERCISE = ":::{exercise}\n:label: ex\n\nGo.\n:::\n\n:::{solution} ex\n:class: dropdown\n\nSo.\n:::"
WORKBENCH = "# Do\n\nHi.\n\n:::{admonition} Do\n:class: workbench\n\nGo.\n:::\n"
TYPED = "real ask using let sigma exp log sheet tex"  # the language of a sheet, and the name of an export

# Records the words that the controls ever hold, whether shown or hidden, and however briefly.
RECORDER = """
window.recorded = new Set();
new MutationObserver(() => {
    const ours = `.answer, .sheet, .derivation-try, .solution > summary, .search-summary,
        [href$="licences.txt"]`;
    for (const element of document.querySelectorAll(`:is(${ours}), :is(${ours}) *`)) {
        if (element.closest("mjx-container, textarea")) continue;
        for (const node of element.childNodes) {
            if (node.nodeType === Node.TEXT_NODE) recorded.add(node.data);
        }
        for (const name of ["aria-label", "title", "placeholder"]) {
            recorded.add(element.getAttribute(name) ?? "");
        }
    }
}).observe(document, {childList: true, subtree: true, characterData: true});
window.confirm = (question) => { recorded.add(question); return true };
"""


@pytest.fixture(scope="module")
def base(require, tmp_path_factory):
    require(runtime.available() and ROOT, "the runtime needs npm, and a network the first time")
    folder = tmp_path_factory.mktemp("book")
    pages = folder / "chapters"
    pages.mkdir()
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: chapters/one\nchapters: [file: chapters/two]")
    (pages / "references.bib").touch()
    (pages / "two.md").write_text(WORKBENCH)
    cells = [new_markdown_cell("# Up\n\nHi."), *map(new_code_cell, CODE), new_markdown_cell(EXERCISE)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), pages / "one.ipynb")

    translation = write_translation(folder / "pseudo.po")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(TRANSLATION, str(translation))
        return build(folder, "html", strict=True).as_uri() + "/"


def assert_all_was_translated(page, *expected):
    """Also checks that the test has really brought up these English phrases, in the pseudo-language."""
    text = " ".join(page.evaluate("[...recorded]"))
    assert english_in(text, TYPED) == set(), text
    assert set(text) & set(CIRCLED)
    for phrase in expected:
        assert translated(phrase) in text, phrase


def test_no_english_is_left(browser, base):
    # An earlier version's date is in the browser's language, and Japanese dates have no letters.
    with browser.new_context(base_url=base, locale="ja") as context:
        context.add_init_script(RECORDER)
        page = context.new_page()
        use_the_answer_box_and_the_step(page)
        use_the_workbench(page)
        for query, summary in (("Up", "1 section matches"), ("Hi", "sections match"), ("qq", "No sections")):
            page.goto("search.html?" + urlencode({"q": query}))
            expect(page.locator(".search-summary")).to_be_visible()
            assert_all_was_translated(page, summary)


def use_the_answer_box_and_the_step(page):
    page.goto("chapters/one.html")
    box = page.locator("[data-answer]")
    box.locator("input").press("Enter")
    expect(status(box)).not_to_be_empty()
    for answer in ("s", "s +", "2 * s"):
        submit(box, answer)

    page.locator("[data-try]").click()
    step = page.locator(".sheet")
    submit(step, "s + s\n= 3 * s\n= y")
    step.locator("[data-do=reset]").click()
    step.locator(".sheet-shelf summary").click()
    step.locator(".sheet-version button").last.click()
    assert_all_was_translated(
        page, "Solution", "Downloading the checker", "Loading SymPy", "Not right", "is false", "for good?"
    )

    page.reload()
    expect(status(box)).not_to_be_empty()
    assert_all_was_translated(page, "when you last checked it")


def use_the_workbench(page):
    page.goto("chapters/two.html#sheet=1.x")
    sheet = page.locator("[data-workbench=ready]")
    sheet.locator("[data-sheet]").first.click()
    expect(sheet).to_have_attribute("data-status", "proved", timeout=PATIENCE)
    submit(sheet, "real s\ns = s\n\n1\n= 1\nlet f = s + s\nask f using s")
    submit(sheet.locator("[data-answer]"), "2 * s")
    with page.expect_download():
        sheet.locator("[data-do=latex]").click()
    sheet.locator("[data-do=link]").click()
    expect(status(sheet).locator("strong")).to_be_visible()
    assert_all_was_translated(page, "is damaged", "Every step is proved", "Exported as", "on this computer")

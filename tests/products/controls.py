"""How the tests work the answer boxes, the opened steps and the workbench."""

import ast
import json

import pytest
from playwright.sync_api import expect

from tests.products.built import DESKTOP, LAYOUT, PAGES, PHONE, SOURCES

WORKBENCH = "chapters/appendices/workbench.html"
PATIENCE = 120_000  # milliseconds, for the runtime to start on a busy machine
AXE = """async () => {
    const within = {include: [".answer", ".sheet"], exclude: ["mjx-math"]};
    const {violations} = await axe.run(within, {preload: false});
    return violations.map(v => `${v.id}: ${v.nodes[0].html.slice(0, 200)} ${v.nodes[0].failureSummary}`);
}"""

served = pytest.mark.parametrize("protocol", ["http"])


def questions(source):
    """The right and the wrong answer to each question of a notebook, by its label."""
    cells = json.loads(source.read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    found = {}
    for call in sorted(calls, key=lambda call: call.lineno):
        if isinstance(call.func, ast.Attribute) and call.func.attr == "question":
            options = {keyword.arg: keyword.value for keyword in call.keywords}
            found[call.args[0].value] = ast.literal_eval(options["right"]), ast.literal_eval(options["wrong"])
    return found


ASKED = {
    name: questions(source)
    for name, source in zip(PAGES, SOURCES, strict=True)
    if source.suffix == ".ipynb" and questions(source)
}


def audit(page, axe):
    """Check the layout and accessibility of the controls, on a phone (dark) and a desktop (light)."""
    page.evaluate(axe)
    for width, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        assert [fault for fault in page.evaluate(LAYOUT) if "raw markup" not in fault] == []
        assert page.evaluate(AXE) == []


def status(control):
    return control.get_by_role("status").first


def submit(control, text):
    """Type and check from the keyboard, and return the verdict."""
    field = control.locator("input, textarea").first
    field.fill(text)
    field.press("Enter" if field.get_attribute("type") else "Control+Enter")
    expect(status(control).locator("strong")).to_be_visible(timeout=PATIENCE)
    return status(control).inner_text()


def bench(page, address=WORKBENCH):
    """Load the workbench afresh, even if only the fragment of its address differs."""
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("[data-workbench=ready]")).to_be_attached()
    return page.locator("[data-workbench]")


def press(control, name):
    control.get_by_role("button", name=name, exact=True).first.click()


def link_to(page, text):
    sheet = bench(page)
    sheet.locator("textarea").fill(text)
    press(sheet, "Copy link")
    return sheet.get_by_label("The link to this sheet").input_value()

"""How the tests work the answer boxes, the opened steps and the workbench."""

import ast
import json
import os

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

on_disk = pytest.mark.parametrize("base", ["file"], indirect=True)
served = pytest.mark.parametrize("base", ["http"], indirect=True)


def questions(source):
    """The right and the wrong answer to each question of a notebook, by its label."""
    cells = json.loads(source.read_text("utf-8"))["cells"]
    trees = (ast.parse("".join(cell["source"])) for cell in cells if cell["cell_type"] == "code")
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {
        call.args[0].value: [
            ast.literal_eval({each.arg: each.value for each in call.keywords}[name])
            for name in ("right", "wrong")
        ]
        for call in calls
        if getattr(call.func, "attr", "") == "question"
    }


ASKED = {
    name: found
    for name, source in zip(PAGES, SOURCES, strict=True)
    if source.suffix == ".ipynb" and (found := questions(source))
}


def audit(page, require):
    """Check the controls as they stand: on a desktop, and on a phone in the dark."""
    axe = require(
        os.environ.get("AXE_CORE"), "run `npm install axe-core`, and set AXE_CORE to its axe.min.js"
    )
    page.evaluate(axe.read_text("utf-8"))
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

"""A book that cannot check anything shows no control."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mathlib.book.build import environment
from mathlib.book.unpack import sources

pytestmark = pytest.mark.slow

SETUP = 'from mathlib.proof import Context\nc = Context()\nc.derive("two", "1 + 1", ("== 2", "count"))'
HEADINGS = "# Guide\n\n## From the blackboard to the checker\n\n## Matrices, and the usual functions"
WITHOUT_RUNTIME = """
from mathlib.book.browser.runtime import site
site._bundle_or_reason = lambda: "this is a test"
from jupyter_book.cli.main import main
main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    pages = folder / "chapters/appendices"
    pages.mkdir(parents=True)
    shutil.copy(sources() / "_config.yml", folder)
    shutil.copy(sources() / "chapters/appendices/workbench.md", pages)
    listed = "file: chapters/appendices/check-your-own, file: chapters/appendices/workbench"
    toc = f"format: jb-book\nroot: chapters/index\nchapters: [{listed}]"
    (folder / "_toc.yml").write_text(toc)
    (folder / "chapters/references.bib").touch()
    (folder / "chapters/index.md").write_text("# Start\n\nThe [workbench](appendices/workbench.md).\n")
    cells = [
        new_markdown_cell(HEADINGS),
        new_code_cell(SETUP),
        new_code_cell('c.question("a", "Words " + "alone.", "1")'),
        new_markdown_cell(":::{exercise}\n:label: ex\n\nCount.\n:::"),
        new_code_cell('c.question("b", "Words repeated.", "2")', metadata={"tags": ["remove-input"]}),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), pages / "check-your-own.ipynb")
    return folder


def build(folder, builder):
    options = ["--builder", builder, "--all", "--warningiserror", "--nitpick"]
    command = [sys.executable, "-c", WITHOUT_RUNTIME, "build", folder, *options]
    run = subprocess.run(command, env=environment() | {"REQUIRE_TOOLS": ""}, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return folder / "_build" / builder


def test_a_site_without_the_runtime_says_what_is_missing(folder):
    site = build(folder, "html")
    guide, workbench = (
        BeautifulSoup((site / f"chapters/appendices/{name}.html").read_text("utf-8"), "html.parser").article
        for name in ("check-your-own", "workbench")
    )
    assert not guide.select("form, button") and not workbench.select("textarea, button")
    assert "Words alone." in guide.text and "Words repeated." not in guide.text
    assert "npm" in workbench.text and "is on the book" not in workbench.text
    assert not (site / "_static/checker").exists()


def test_on_paper_a_question_is_words_or_is_left_to_its_exercise(folder):
    source = (build(folder, "latex") / "maxent-book.tex").read_text("utf-8")
    assert "Words alone." in source and "Words repeated." not in source
    assert "To check it" not in source

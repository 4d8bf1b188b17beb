"""The built site, and what the tests in all three browsers ask of it."""

import json
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
SOURCES = sorted(
    path
    for pattern in ("*.md", "*.ipynb")
    for path in ROOT.glob(f"chapters/**/{pattern}")
    if path.parent.name[0] != "."
)
PAGES = [path.relative_to(ROOT).with_suffix(".html").as_posix() for path in SOURCES]
CHAPTER = "chapters/02-softmax.html"
PHONE, DESKTOP = 360, 1280

LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
IN_VIEW = """element => {
    const {top} = element.getBoundingClientRect();
    return element.checkVisibility() && top >= 0 && top < innerHeight;
}"""


def weekly_except(kept, values):
    """Values for a test's parameter, of which every commit tries one, and the weekly run tries all."""
    return [value if value == kept else pytest.param(value, marks=pytest.mark.weekly) for value in values]


@cache
def parsed(name):
    """A page of the site, for a test that needs no browser."""
    return BeautifulSoup((SITE / name).read_text("utf-8"), "html.parser")


@cache
def recipes():
    """What the site's recipes.js holds: the "questions" and the "derivations", each by its label."""
    script = (SITE / "_static/checker/recipes.js").read_text("utf-8")
    return json.loads(script.removeprefix("window.maxentRecipes = ").removesuffix(";"))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    """Serve a folder on this machine, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

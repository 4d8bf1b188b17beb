"""The checker in a page of Chromium, against the same requests in this machine's own Python."""

import gzip
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
from playwright.sync_api import sync_playwright

from mathlib.book.browser import runtime
from mathlib.locale import catalogue
from tools.benchmarks.measure import against, duration, print_table
from tools.book_steps import blocks_of

ROOT = Path(__file__).parents[2]
ROUNDS = 3

# Each gives the seconds that every request took. The first includes starting, and loading the checker.
NATIVE = """
import json, sys, time
from mathlib.notes import respond
times, before = [], float(sys.argv[1])
for request in json.load(sys.stdin):
    assert "verdicts" in json.loads(respond(json.dumps(request)))
    times.append(time.time() - before)
    before = time.time()
print(json.dumps(times))
"""
IN_PAGE = """async ([text, catalogue]) => {
    const times = [];
    for (const request of JSON.parse(text)) {
        const before = performance.now();
        const reply = await maxentRuntime.ask(request, {catalogue});
        if (!reply.verdicts) throw new Error(reply.error);
        times.push((performance.now() - before) / 1000);
    }
    return times;
}"""


def native_times(requests: str) -> list[float]:
    command = [sys.executable, "-c", NATIVE, str(time.time())]
    return json.loads(subprocess.check_output(command, input=requests, text=True, cwd=ROOT))


def page_times(requests: str, page: Path) -> list[float]:
    """In a new browser, which has compiled and cached nothing."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        tab = playwright.chromium.launch(executable_path=program).new_page()
        tab.goto(page.as_uri())
        return tab.evaluate(IN_PAGE, [requests, dict(catalogue())])


def run() -> None:
    matplotlib.use("agg")
    chapters = sorted(ROOT.glob("chapters/0[1-4]*.ipynb"))
    blocks = [block for path in chapters for block in blocks_of(path) if block.kind == "derivation"]
    recipes = {block.recipe: block for block in blocks if block.recipe}  # each once
    requests = json.dumps([{"op": "replay", "recipe": block.recipe.to_json()} for block in recipes.values()])
    lengths = [len(block.steps) for block in recipes.values()]

    with tempfile.TemporaryDirectory() as folder:
        runtime.install(Path(folder))
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in Path(folder).rglob("*.js"))
        page = Path(folder, "index.html")
        page.write_text('<!doctype html><script src="runtime.js"></script>')
        rounds = [(page_times(requests, page), native_times(requests)) for _ in range(ROUNDS)]
    page_rounds, native_rounds = zip(*rounds, strict=True)
    in_page = [min(times) for times in zip(*page_rounds, strict=True)]
    native = [min(times) for times in zip(*native_rounds, strict=True)]

    def median_step(times: list[float]) -> float:
        """The steps of one derivation share its time equally."""
        step_times = []
        for seconds, steps in zip(times[1:], lengths[1:], strict=True):
            step_times += [seconds / steps] * steps
        return statistics.median(step_times)

    cases = [
        ("first verdict", in_page[0], native[0], 6),
        (f"median of {sum(lengths[1:])} steps", median_step(in_page), median_step(native), 3),
    ]
    print_table(
        f"Checking in the page, after {size / 1e6:.1f} MB gzipped",
        ["", "in the page", "native", "ratio"],
        ([name, duration(a), duration(b), against(a / b, most=most)] for name, a, b, most in cases),
    )

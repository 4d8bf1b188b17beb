"""How the build gets the runtime, and what it does without it; and the clock that the runtime needs."""

import hashlib
import io
import json
import os
import signal
import sys
import tarfile
from contextlib import redirect_stderr
from types import SimpleNamespace

import pytest
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from mathlib.book.browser.runtime import bundle, cache, pyodide, site, sources
from mathlib.book.browser.runtime.notices import notices
from mathlib.book.browser.runtime.tools import Unavailable, run
from mathlib.proof import Context
from mathlib.proof.errors import Undecided
from mathlib.proof.judging import clock


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    """An empty cache, on a machine with no npm."""
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("REQUIRE_TOOLS", raising=False)
    site._bundle_or_reason.cache_clear()
    yield tmp_path / "cache/runtime"
    site._bundle_or_reason.cache_clear()


@pytest.fixture
def calls(monkeypatch):
    """Stand in for npm, Node.js and the sources. The list fills with what is fetched or compiled."""
    calls = []
    package = io.BytesIO()
    with tarfile.open(fileobj=package, mode="w:gz") as archive:
        for name in (*pyodide.ENGINE, pyodide.STDLIB):
            archive.addfile(tarfile.TarInfo(f"package/{name}"))

    def npm(*arguments, failure):
        calls.append("pyodide")
        with open(f"{arguments[-1].partition('=')[2]}/pyodide-{pyodide.VERSION}.tgz", "wb") as file:
            file.write(package.getvalue())

    def node(program, script, engine, source, target, failure):
        calls.append(target.name)
        target.write_bytes(source.read_bytes())

    monkeypatch.setattr(pyodide, "run", npm)
    monkeypatch.setattr(pyodide, "SHA256", hashlib.sha256(package.getvalue()).hexdigest())
    monkeypatch.setattr(bundle, "run", node)
    for name in ("standard_library", "libraries", "checker"):
        monkeypatch.setattr(sources, name, lambda *_: {"a.py": b"1"})
    return calls


def build(folder, builder="html"):
    """Build a page two folders deep, and return what was printed apart from warnings."""
    (folder / "a").mkdir(parents=True)
    (folder / "a/page.rst").write_text("Title\n=====\n")
    options = {"footer_content_items": ["extra-footer.html"], "extra_footer": "Ours."}
    settings = {"extensions": ["mathlib.book.browser.runtime"], "root_doc": "a/page"}
    settings |= {"html_theme": "sphinx_book_theme", "html_theme_options": options}
    (folder / "conf.py").write_text(f"globals().update({json.dumps(settings)})")
    said = io.StringIO()
    warned = io.StringIO()
    with redirect_stderr(said):
        Sphinx(folder, folder, folder / "out", folder / "trees", builder, status=None, warning=warned).build()
    assert "answers" not in warned.getvalue()
    return said.getvalue()


@pytest.mark.slow
def test_without_npm_a_build_succeeds_and_says_so_once(tmp_path):
    said = build(tmp_path)
    assert said.count("npm is not on PATH") == said.count("install Node.js") == 1
    assert not site.available() and not (tmp_path / "out/_static/checker").exists()
    licences = (tmp_path / "out/_static/licences.txt").read_text()
    assert "MathJax" in licences and "Pyodide" not in licences


def test_where_it_is_required_a_build_fails_without_it(tmp_path, monkeypatch):
    monkeypatch.setenv("REQUIRE_TOOLS", "1")
    with pytest.raises(ExtensionError, match="npm is not on PATH"):
        build(tmp_path)


@pytest.mark.slow
def test_only_the_site_fetches_it(tmp_path, monkeypatch, calls):
    monkeypatch.setenv("REQUIRE_TOOLS", "1")
    build(tmp_path / "paper", "latex")
    assert calls == []
    assert "install Node.js" not in build(tmp_path / "site")
    out = tmp_path / "site/out"
    assert (out / "_static/checker/runtime.js").exists()
    assert 'Ours. <a href="../_static/licences.txt">' in (out / "a/page.html").read_text("utf-8")


def test_each_notice_has_its_licence():
    _, *parts = notices(with_runtime=True).split("#" * 79)
    found = {title.split()[0]: text for title, text in zip(parts[::2], parts[1::2], strict=True)}
    assert "Apache License" in found["MathJax"]
    assert "Mozilla Public License Version 2.0" in found["Pyodide"]
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in found["CPython"]
    assert "SymPy Development Team" in found["SymPy"]
    assert "Fredrik Johansson" in found["mpmath"]


def test_a_package_with_the_wrong_hash_is_refused_and_not_kept(root, calls, monkeypatch):
    monkeypatch.setattr(pyodide, "SHA256", "0" * 64)
    with pytest.raises(Unavailable, match="should have 0000"):
        bundle.bundle()
    assert list(root.iterdir()) == []


def test_a_program_that_fails_is_quoted():
    with pytest.raises(Unavailable, match=r"^no luck \(no network\)$"):
        run(sys.executable, "-c", "raise SystemExit('no network\\nand so on')", failure="no luck")


def test_a_cache_that_cannot_be_written_is_no_crash(root, calls):
    root.parent.touch()
    assert not site.available()


@pytest.mark.parametrize("part", ["checker", "libraries"])
def test_only_what_has_changed_is_compiled_again(calls, monkeypatch, part):
    before = bundle.bundle()
    calls.clear()
    assert bundle.bundle() == before and calls == []
    monkeypatch.setattr(sources, part, lambda: {"a.py": b"2"})
    after = bundle.bundle()
    assert calls == [name for name in after if after[name] != before[name]] == [part]


def test_of_two_builds_that_race_the_first_to_finish_wins(root):
    def slow(folder):
        cache.cached("entry", lambda other: (other / "quick").touch())
        (folder / "slow").touch()

    assert os.listdir(cache.cached("entry", slow)) == ["quick"]
    assert os.listdir(root) == ["entry"]


def test_what_is_long_unused_is_forgotten(root):
    for folder in [cache.cached(name, lambda _: None) for name in ("used", "unused")]:
        os.utime(folder, (0, 0))
    cache.cached("used", pytest.fail)
    cache.cached("new", lambda _: None)
    assert sorted(os.listdir(root)) == ["new", "used"]


@pytest.fixture
def now(monkeypatch):
    """A browser's clock, an hour after its worker started. It has no `process_time`."""
    now = [3600.0]
    monkeypatch.setattr(clock, "sys", SimpleNamespace(platform="emscripten"))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(clock, "MAX_SECONDS", 10.0)
    monkeypatch.setattr(clock, "_deadlines", None)
    handler = signal.getsignal(signal.SIGINT)
    clock.watch_on_signal(signal.SIGINT)
    yield now
    signal.signal(signal.SIGINT, handler)


def test_a_browser_needs_no_processor_time(now):
    assert Context().check("1 + 1 == 2")


def test_a_signal_stops_a_task_at_its_share_of_the_browsers_allowance(now):
    def work():
        for _ in range(100):
            now[0] += 1
            signal.raise_signal(signal.SIGINT)

    budget = clock.Budget()
    for share, end in [(0.25, 3608), (1.0, 3631)]:
        with pytest.raises(Undecided, match="limit of 30 seconds"):
            budget.run(work, share)
        assert now == [end]
    work()  # the watch is over
    assert now == [3731]

"""The wheel builds the book in a clean environment, far from the checkout."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = [pytest.mark.slow, pytest.mark.weekly]


def test_the_wheel_builds_the_book_and_keeps_a_readers_edit(installed, tmp_path):
    edited = tmp_path / "my book/chapters/index.md"
    edited.parent.mkdir(parents=True)
    words = (ROOT / "chapters/index.md").read_text(encoding="utf-8") + "\nA note in the margin.\n"
    edited.write_text(words, encoding="utf-8")
    command = [installed() / "maxent-book", "build", "my book"]
    run = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    progress = run.stdout
    assert run.returncode == 0, progress

    site = tmp_path / "my book/_build/html"
    assert edited.read_text(encoding="utf-8") == words
    assert "A note in the margin." in (site / "chapters/index.html").read_text(encoding="utf-8")
    assert 'data-step="proved"' in (site / "chapters/07-lagrangian.html").read_text(encoding="utf-8")
    assert "07-lagrangian" in progress
    assert "WARNING" not in progress
    assert (site / "index.html").as_uri() in progress

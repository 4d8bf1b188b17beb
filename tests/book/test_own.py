"""Starting a book of one's own. tests/products/test_own_book.py builds and serves one."""

import pytest

from mathlib.book import cli
from mathlib.book.serving.watch import only_pages_changed, snapshot


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


def test_a_new_book_has_nothing_of_this_one_even_after_a_command(tmp_path, monkeypatch):
    cli.main(["new", str(tmp_path)])
    made = files_in(tmp_path)
    assert {"chapters/example.ipynb", ".github/workflows/publish.yml", "requirements.txt"} <= made.keys()
    assert not [name for name, text in made.items() if "Maximum Entropy" in text or "MIT" in text]
    monkeypatch.setattr(cli, "run_sphinx", lambda folder, *_, **__: folder)
    cli.main(["build", str(tmp_path)])
    assert files_in(tmp_path) == made


def test_a_new_book_replaces_nothing(tmp_path):
    (tmp_path / "_toc.yml").write_text("mine")
    with pytest.raises(SystemExit, match=r"would replace.*_toc\.yml"):
        cli.main(["new", str(tmp_path)])
    assert files_in(tmp_path) == {"_toc.yml": "mine"}


def test_a_book_of_a_later_version_is_refused(tmp_path):
    (tmp_path / "_config.yml").write_text("own_book: 2\n")
    with pytest.raises(SystemExit, match="newer version"):
        cli.main(["build", str(tmp_path)])


@pytest.mark.parametrize(
    ("name", "is_a_page"),
    [("chapters/index.md", True), ("_config.yml", False), ("chapters/helpers.py", False)],
)
def test_only_an_edited_page_lets_other_notebooks_keep_their_outputs(tmp_path, name, is_a_page):
    cli.main(["new", str(tmp_path)])
    (tmp_path / "chapters/helpers.py").write_text("")
    before = snapshot(tmp_path)
    (tmp_path / "chapters/.index.md.swp").write_text("")
    assert snapshot(tmp_path) == before
    (tmp_path / name).write_text("changed")
    assert snapshot(tmp_path) != before
    assert only_pages_changed(before, snapshot(tmp_path)) == is_a_page

import pytest

from mathlib.book.display import figures, listings, tables


@pytest.fixture
def outputs(monkeypatch):
    """The MIME bundles that mathlib.book displays during a test."""
    bundles = []
    for module in (figures, listings, tables):
        monkeypatch.setattr(module, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles

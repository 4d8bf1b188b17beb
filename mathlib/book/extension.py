"""The Sphinx extension that turns executed notebooks into the site and the PDF."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from mathlib.book.browser import runtime
from mathlib.book.sphinx import (
    api,
    appendices,
    contents,
    controls,
    derivations,
    maths,
    notebooks,
    outputs,
    paper,
    scripts,
    search,
    site,
    solutions,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register each part."""
    for part in (outputs, derivations, appendices, api, maths, site, search, paper, solutions):
        part.setup(app)
    for part in (controls, scripts, contents, notebooks):
        part.setup(app)
    runtime.setup(app)
    # The maths stylesheet and the appendices depend on every page, so every page is always written.
    app.connect("env-updated", lambda app, env: sorted(env.found_docs))
    return {"parallel_read_safe": True, "parallel_write_safe": False}

"""Build a reader's folder in which edited files of an older edition stand beside the pages of this one."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from myst_parser.sphinx_ext.myst_refs import LOGGER
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch
from sphinx_external_toc.api import Document
from sphinx_external_toc.parsing import parse_toc_yaml

from mathlib.book.unpack import digests, sources


def _list_new_pages(app: Sphinx, env: BuildEnvironment, *_: Any) -> list[str]:
    """Put each of the book's pages that the reader's table of contents lacks into its own part."""
    theirs = app.config.external_site_map
    listed = [*theirs.globs(), *(name.removesuffix(".ipynb").removesuffix(".md") for name in theirs)]
    unlisted = {page for page in env.found_docs if not any(patmatch(page, name) for name in listed)}
    parts, place = theirs.root.subtrees, 0
    for part in parse_toc_yaml(sources() / "_toc.yml").root.subtrees:
        new = [page for page in part.items if page in unlisted]
        theirs.update({page: Document(page) for page in new})
        captions = [each.caption for each in parts]
        if part.caption in captions:
            place = captions.index(part.caption)
            parts[place].items += new
            place += 1
        elif new:
            parts.insert(place, replace(part, items=[*new]))
            place += 1
    return []


def _is_the_readers_to_mend(app: Sphinx, warning: logging.LogRecord) -> bool:
    """A broken link on a page that is as we wrote it points into one that the reader has kept."""
    if getattr(warning, "subtype", None) != "xref_missing":
        return True
    page = app.env.doc2path(app.env.docname, base=False)
    ours, theirs = Path(sources(), page), Path(app.srcdir, page)
    return not (ours.is_file() and digests(ours).writing == digests(theirs).writing)


def setup(app: Sphinx) -> None:
    if Path(app.srcdir).resolve() != sources():
        app.connect("env-get-outdated", _list_new_pages, priority=400)
        LOGGER.logger.addFilter(partial(_is_the_readers_to_mend, app))

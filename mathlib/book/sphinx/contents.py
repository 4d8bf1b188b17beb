"""The pages in the table of contents, and a notice for each page that a reader's own _toc.yml lacks."""

from collections.abc import Iterator

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

logger = logging.getLogger(__name__)


def listed_pages(env: BuildEnvironment, start: str | None = None) -> Iterator[str]:
    """The pages in the table of contents, in reading order."""
    page = start or env.config.root_doc
    yield page
    for child in env.toctree_includes.get(page, []):
        yield from listed_pages(env, child)


def _report_unlisted_pages(app: Sphinx, env: BuildEnvironment) -> None:
    for page in sorted(env.found_docs - set(listed_pages(env))):
        if "orphan" not in env.metadata[page]:
            env.metadata[page]["orphan"] = ""  # so that Sphinx does not say the same in its own terms
            logger.warning(
                "_toc.yml does not list %s, so the menu, the ledger and the PDF leave it out. "
                'Add "- file: %s" to it, or delete _toc.yml to get the book\'s own.',
                page,
                page,
            )


def setup(app: Sphinx) -> None:
    app.connect("env-updated", _report_unlisted_pages)

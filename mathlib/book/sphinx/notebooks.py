"""Execute the book's notebooks side by side while Sphinx reads, and stop the build if a cell fails.

MyST-NB would execute them one at a time. So it is put in its cache mode, with a cache that each process
empties, and each notebook's new outputs go into that cache just before Sphinx reads its page.
Only ``maxent-book serve`` builds twice in one process. It executes a notebook again if its code has changed.
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import create_nb_reader
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError

from mathlib.book.execution import Job, execute_all, failure_report, longest_first

_executed: dict[Path, list[Any]] = {}  # the code whose outputs this process last put in the cache


class BuildFailure(SphinxError):
    """Sphinx prints the category and the message of such an error, with no traceback."""

    category = "The book did not build"


def _use_an_empty_cache(app: Sphinx, config: Config) -> None:
    if config.nb_execution_mode != "off":
        config.nb_execution_mode = "cache"
        config.nb_execution_cache_path = str(Path(app.doctreedir, "executed"))
        if not _executed:
            shutil.rmtree(config.nb_execution_cache_path, ignore_errors=True)


def _code_of(job: Job) -> list[Any]:
    """All that decides a notebook's outputs, and whether they count as failures."""
    cells = [cell for cell in job.notebook.cells if cell.cell_type == "code"]
    return [
        job.notebook.metadata.get("kernelspec"),
        *((cell.source, cell.metadata.get("tags")) for cell in cells),
    ]


def _job(env: Any, page: str) -> Job | None:
    """The job of executing a page, or None if it is no notebook or the configuration excludes it."""
    path, settings = Path(env.doc2path(page)), env.mystnb_config
    if settings.execution_mode == "off" or any(map(path.match, settings.execution_excludepatterns)):
        return None
    text = path.read_text(encoding=env.config.source_encoding)
    reader = create_nb_reader(str(path), env.myst_config, settings, text)
    if reader is None:
        return None
    try:
        notebook = reader.read(text)
    except ValueError as error:
        raise BuildFailure(f"{path} cannot be read as a notebook: {error}") from error
    folder = None if settings.execution_in_temp else path.parent
    return Job(path, notebook, settings.execution_timeout, folder)


class Execution:
    """The notebooks of one build. Sphinx reads their pages in the order in which they are executed."""

    def __init__(self) -> None:
        self.unread: set[str] = set()
        self.finished: Iterator[Job] = iter(())
        self.changes_results = True

    def start(self, app: Sphinx, env: Any, pages: list[str]) -> None:
        """Start executing, and have Sphinx read the other pages in the meantime."""
        page_at, jobs = {}, []
        for page in pages:
            job = _job(env, page)
            if job and _executed.get(job.path) != _code_of(job):
                page_at[job.path] = page
                jobs.append(job)
        jobs = longest_first(jobs)
        self.unread = set(page_at.values())
        self.changes_results = bool(jobs) or not _executed
        other_pages = [page for page in pages if page not in self.unread]
        pages[:] = other_pages + [page_at[job.path] for job in jobs]
        self.finished = execute_all(jobs)

    def wait_for_page(self, app: Sphinx, page: str, source: list[str]) -> None:
        """Wait until a page has been executed, and put its outputs where MyST-NB will look for them."""
        if page not in self.unread:
            return
        self.unread.remove(page)
        job = next(self.finished)
        if job.failures:
            raise BuildFailure(failure_report([job, *self.finished]))
        executed = CacheBundleIn(job.notebook, str(job.path), data={"execution_seconds": job.seconds})
        cache = get_cache(app.config.nb_execution_cache_path)
        cache.cache_notebook_bundle(executed, check_validity=False, overwrite=True)
        _executed[job.path] = _code_of(job)

    def finish(self, app: Sphinx, env: Any) -> list[str]:
        """Let the progress bar close. Return the pages to write, besides those that were read."""
        list(self.finished)
        print("Writing the pages...", file=sys.stderr, flush=True)
        # Any page may show a result of another, or its number.
        return sorted(env.found_docs) if self.changes_results else []


def setup(app: Sphinx) -> None:
    execution = Execution()
    app.connect("config-inited", _use_an_empty_cache)
    app.connect("env-before-read-docs", execution.start)
    app.connect("source-read", execution.wait_for_page)
    app.connect("env-updated", execution.finish)

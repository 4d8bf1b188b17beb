"""Serve JupyterLab the ledger and the other generated pages written out, in place of their directives."""

import asyncio
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import HTTPError

from mathlib.book.build import command
from mathlib.book.unpack import sources


def is_generated(page: Path) -> bool:
    """Whether this is a page that only a build can fill in."""
    directive = rb"^[:`]{3,}\{(generated|bibliography|eval-rst|code-cell)\}"
    return page.suffix == ".md" and bool(re.search(directive, page.read_bytes(), re.MULTILINE))


def _written_out() -> dict[bytes, str]:
    """The text of each generated page of the package's own book, by its source."""
    pages = list(filter(is_generated, (sources() / "chapters").rglob("*.md")))
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "lab")
        subprocess.run(command(sources(), "lab", built, strict=False), capture_output=True, check=True)
        return {page.read_bytes(): (built / page.relative_to(sources())).read_text("utf-8") for page in pages}


class BookContents(AsyncLargeFileManager):
    """The reader's files as they are, but for a generated page that they have not edited."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._pages = ThreadPoolExecutor().submit(_written_out)

    async def _page(self, path: str) -> str | None:
        file = Path(self._get_os_path(path.strip("/")))
        if not (file.is_file() and is_generated(file)):
            return None
        return (await asyncio.wrap_future(self._pages)).get(file.read_bytes())

    async def get(self, path: str, content: bool = True, *more: Any, **options: Any) -> Any:
        model = await super().get(path, content, *more, **options)
        if content and model["format"] == "text" and (page := await self._page(path)):
            model.update(content=page, writable=False)
        return model

    async def save(self, model: Any, path: str = "") -> Any:
        if await self._page(path):
            raise HTTPError(403, "This page is generated. To change it, edit its file outside JupyterLab.")
        return await super().save(model, path)

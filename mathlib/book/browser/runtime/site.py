"""Put the runtime in the site, as scripts, since those are all that a page on file:// may load."""

import json
import os
import shutil
import sys
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from mathlib.book.browser.runtime.bundle import bundle
from mathlib.book.browser.runtime.cache import digest
from mathlib.book.browser.runtime.notices import notices
from mathlib.book.browser.runtime.tools import Unavailable

_SCRIPTS = Path(__file__).with_name("scripts")
_PIECE = 3 * 2**17  # bytes: each piece that arrives moves the progress bar
_NOTICES = "_static/licences.txt"
_MISSING = (
    "The pages cannot check a reader's answers, because {}.\n"
    "To add that, install Node.js 20 or newer with npm, and build again while online. It is fetched once."
)


def available() -> bool:
    """Whether the site will have the runtime. The first call fetches and compiles whatever is not cached."""
    return not isinstance(_files(), str)


@cache
def _files() -> dict[str, bytes] | str:
    """The bundle, or why there is none."""
    try:
        return bundle()
    except Unavailable as reason:
        return str(reason)
    except OSError as error:
        return f"the cache cannot be used ({error})"


def install(folder: Path) -> None:
    """Write ``runtime.js`` in a folder, and beside it what it loads. Raises `Unavailable`."""
    files = _files()
    if isinstance(files, str):
        raise Unavailable(files)
    shutil.rmtree(folder / "pieces", ignore_errors=True)
    (folder / "pieces").mkdir(parents=True)
    pieces = []
    for file, content in files.items():
        for start in range(0, len(content), _PIECE):
            piece = content[start : start + _PIECE]
            path = f"pieces/{digest(piece)}.js"  # so that no browser keeps a stale one
            (folder / path).write_bytes(b'document.currentScript.content = "%s";' % b64encode(piece))
            pieces.append({"file": file, "path": path, "size": len(piece)})
    worker, *parts = (
        (_SCRIPTS / f"{name}.js").read_text("utf-8") for name in ("worker", "pieces", "python", "queue")
    )
    constants = [f"const PIECES = {json.dumps(pieces)};", f"const WORKER = {json.dumps(worker)};"]
    script = "\n".join(["(() => {", '"use strict";', *constants, *parts, "})();\n"])
    (folder / "runtime.js").write_text(script, encoding="utf-8")


def _insist(app: Sphinx) -> None:
    """Where the runtime is required, fail before any chapter is executed."""
    if app.builder.format == "html" and os.environ.get("REQUIRE_TOOLS") and not available():
        raise ExtensionError(_MISSING.format(_files()))


def _link_notices(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    link = f'<a href="{context["pathto"](_NOTICES, 1)}">Third-party licences</a>'
    context["theme_extra_footer"] = f"{context.get('theme_extra_footer', '')} {link}"


def _write_assets(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html" or error is not None:
        return
    Path(app.outdir, _NOTICES).write_text(notices(with_runtime=available()), encoding="utf-8")
    if available():
        install(Path(app.outdir, "_static", "checker"))
    else:
        print(_MISSING.format(_files()), file=sys.stderr)  # a warning would be fatal


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _insist)
    app.connect("html-page-context", _link_notices)
    app.connect("build-finished", _write_assets)

"""Put the runtime in the site, as scripts, since those are all that a page on file:// may load."""

import os
import shutil
import sys
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from mathlib.book.browser.runtime.bundle import bundle
from mathlib.book.browser.runtime.cache import digest
from mathlib.book.browser.runtime.notices import notices
from mathlib.book.browser.runtime.tools import Unavailable
from mathlib.book.browser.scripts import concatenated, in_own_scope
from mathlib.locale import Message

_SCRIPTS = Path(__file__).with_name("scripts")
_PIECE_BYTES = 3 * 2**17  # each piece that arrives moves the progress bar
_NOTICES = "_static/licences.txt"
_MISSING = (
    "The pages cannot check a reader's answers, because {}.\n"
    "To add that, install Node.js 20 or newer with npm, and build again while online. It is fetched once."
)


def available() -> bool:
    """Whether the site will have the runtime. The first call fetches and compiles whatever is not cached."""
    return not isinstance(_bundle_or_reason(), str)


@cache
def _bundle_or_reason() -> dict[str, bytes] | str:
    """The runtime's files, or the reason why they cannot be made."""
    try:
        return bundle()
    except Unavailable as reason:
        return str(reason)
    except OSError as error:
        return f"the cache cannot be used ({error})"


def install(folder: Path) -> None:
    """Write ``runtime.js`` in a folder, and beside it what it loads. Raises `Unavailable`."""
    files = _bundle_or_reason()
    if isinstance(files, str):
        raise Unavailable(files)
    shutil.rmtree(folder / "pieces", ignore_errors=True)
    (folder / "pieces").mkdir(parents=True)
    pieces = []
    for file, content in files.items():
        for start in range(0, len(content), _PIECE_BYTES):
            piece = content[start : start + _PIECE_BYTES]
            path = f"pieces/{digest(piece)}.js"  # so that no browser keeps a stale one
            (folder / path).write_bytes(b'document.currentScript.content = "%s";' % b64encode(piece))
            pieces.append({"file": file, "path": path, "size": len(piece)})
    worker = _SCRIPTS / "worker.js"
    page_side = concatenated(path for path in sorted(_SCRIPTS.glob("*.js")) if path != worker)
    script = in_own_scope(page_side, PIECES=pieces, WORKER=worker.read_text("utf-8"))
    (folder / "runtime.js").write_text(script, encoding="utf-8")


def _fail_if_required(app: Sphinx) -> None:
    """Where the runtime is required, fail before any chapter is executed."""
    if app.builder.format == "html" and os.environ.get("REQUIRE_TOOLS") and not available():
        raise ExtensionError(_MISSING.format(_bundle_or_reason()))


def _link_notices(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    address = context["pathto"](_NOTICES, 1)
    link = f'<a href="{address}">{escape(str(Message("page.licences")))}</a>'
    context["theme_extra_footer"] = f"{context.get('theme_extra_footer', '')} {link}"


def _write_assets(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html" or error is not None:
        return
    Path(app.outdir, _NOTICES).write_text(notices(with_runtime=available()), encoding="utf-8")
    if available():
        install(Path(app.outdir, "_static", "checker"))
    else:
        print(_MISSING.format(_bundle_or_reason()), file=sys.stderr)  # a warning would be fatal


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _fail_if_required)
    app.connect("html-page-context", _link_notices)
    app.connect("build-finished", _write_assets)

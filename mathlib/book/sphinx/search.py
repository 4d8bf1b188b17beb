"""The text of every section, for static/search.js to look through.

Sphinx's own search knows only pages, cannot split Chinese, and does not read the derivations.
"""

import html
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from mathlib.book.sphinx.site import STATIC

_START = re.compile(
    r'<section\b[^>]*\bid="([^"]+)">(?:\s*<span id="[^"]*"></span>)*\s*<h\d>(.*?)</h\d>'
    r'|<dt class="sig sig-object py" id="([^"]+)">',
    re.DOTALL,
)
_UNREAD = re.compile(
    r'<(svg|style|script|mjx-math|summary|button|noscript)\b.*?</\1>|<a class="headerlink".*?</a>'
    r'|<details class="(?:admonition hide|derivation-all).*?</details>',
    re.DOTALL,
)
_REPLACED = (
    "searchindex.js",
    "_static/searchtools.js",
    "_static/language_data.js",
)  # the theme asks for these


def _text(markup: str) -> str:
    words = re.sub(r"<[^>]*>", "", _UNREAD.sub("", markup))
    return " ".join(html.unescape(words).replace("\u2060", "").split())


def sections(body: str) -> Iterator[dict[str, str]]:
    """The sections of a page, and the entries of the API reference."""
    starts = list(_START.finditer(body))
    for start, end in zip(starts, [*(start.start() for start in starts[1:]), len(body)], strict=False):
        anchor = start[1] or start[3]
        yield {"anchor": anchor, "title": _text(start[2] or anchor), "text": _text(body[start.end() : end])}


def setup(app: Sphinx) -> None:
    pages: dict[str, list[dict[str, str]]] = {}

    def read(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
        if page == "search":
            # Sphinx writes this page last. Its script may hold any text but a closing tag.
            index = json.dumps(pages, ensure_ascii=False).replace("<", r"\u003c")
            context["metatags"] = f"<script>const BOOK_PAGES = {index};</script>"
            app.add_js_file("search.js", loading_method="defer", priority=600)
        elif tree is not None:
            pages[app.builder.get_target_uri(page)] = list(sections(context["body"]))

    def write(app: Sphinx, error: Exception | None) -> None:
        if app.builder.format == "html" and error is None:
            shutil.copy(STATIC / "search.js", Path(app.outdir, "_static"))
            for name in _REPLACED:
                Path(app.outdir, name).write_text("")

    app.connect("html-page-context", read)
    app.connect("build-finished", write)

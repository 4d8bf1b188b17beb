"""The text of every section, for static/search.js to look through.

Sphinx's own search knows only pages, cannot split Chinese, and does not read the derivations.
"""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from mathlib.book.browser.scripts import STATIC, with_messages

# The start of a section, with its heading, or of an entry in the API reference.
_START = re.compile(
    r'<section\b[^>]*\bid="(?P<section>[^"]+)">(?:\s*<span id="[^"]*"></span>)*\s*<h\d>(?P<title>.*?)</h\d>'
    r'|<dt class="sig sig-object py" id="(?P<entry>[^"]+)">',
    re.DOTALL,
)
# What a search passes over: pictures, formulas, controls, folded code and the full lists of hypotheses.
_SKIPPED = re.compile(
    r'<(svg|style|script|mjx-math|summary|button|noscript)\b.*?</\1>|<a class="headerlink".*?</a>'
    r'|<details class="(?:admonition hide|derivation-all).*?</details>',
    re.DOTALL,
)
# The scripts of Sphinx's own search. The theme asks for them, so they are emptied and not deleted.
_REPLACED = ("searchindex.js", "_static/searchtools.js", "_static/language_data.js")

# The sections of each page, for each site. A later build in the same process writes only some of the pages.
_INDEXES: defaultdict[Path, dict[str, list[dict[str, str]]]] = defaultdict(dict)


def _text(markup: str) -> str:
    words = re.sub(r"<[^>]*>", "", _SKIPPED.sub("", markup))
    return " ".join(html.unescape(words).replace("\u2060", "").split())


def sections(body: str) -> Iterator[dict[str, str]]:
    """The sections of a page, and the entries of the API reference."""
    starts = list(_START.finditer(body))
    for start, following in zip_longest(starts, starts[1:]):
        end = following.start() if following else len(body)
        anchor = start["section"] or start["entry"]
        title = start["title"] or anchor
        yield {"anchor": anchor, "title": _text(title), "text": _text(body[start.end() : end])}


def setup(app: Sphinx) -> None:
    pages = _INDEXES[Path(app.outdir)]

    def index_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
        if page == "search":
            # Sphinx writes this page last. Its script may hold any text but a closing tag.
            index = json.dumps(pages, ensure_ascii=False).replace("<", r"\u003c")
            context["metatags"] = f"<script>const BOOK_PAGES = {index};</script>"
            app.add_js_file("search.js", loading_method="defer", priority=600)
        elif tree is not None:
            pages[app.builder.get_target_uri(page)] = list(sections(context["body"]))

    def write_scripts(app: Sphinx, error: Exception | None) -> None:
        if app.builder.format == "html" and error is None:
            script = with_messages((STATIC / "search.js").read_text("utf-8"))
            Path(app.outdir, "_static/search.js").write_text(script, encoding="utf-8")
            for name in _REPLACED:
                Path(app.outdir, name).write_text("")

    app.connect("html-page-context", index_page)
    app.connect("build-finished", write_scripts)

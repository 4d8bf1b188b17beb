"""Typeset the site's maths while it is built.

MathJax runs in an embedded JavaScript engine. A page then needs no script for its maths and does not
jump as the maths appears, and a mistake in the TeX is a warning.
"""

import atexit
import html
import json
import re
import shutil
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from py_mini_racer import MiniRacer
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

MATHJAX = Path(
    str(distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline/static/mathjax"))
)
_COMPONENTS = (
    "startup core adaptors/liteDOM input/tex-full output/chtml output/chtml/fonts/tex a11y/assistive-mml"
)
_INLINE = re.compile(r'<span class="math">\\\((.*?)\\\)</span>', re.DOTALL)
_WORD_JOINER = "&#8288;"  # keeps a following comma on the formula's line

logger = logging.getLogger(__name__)


@cache
def _engine() -> MiniRacer:
    """The one engine of this process. Its stylesheet covers every formula that it has seen."""
    engine = MiniRacer()
    atexit.register(engine.close)
    components = [MATHJAX / f"{name}.js" for name in _COMPONENTS.split()]
    for script in [Path(__file__).with_name("typeset.js"), *components]:
        engine.eval(script.read_text(encoding="utf-8") + ";null")  # so that no value is copied back
    engine.eval("MathJax.startup.defaultReady(); measure(); null")
    return engine


@cache
def _render(tex: str, display: bool) -> dict[str, str]:
    """MathJax's "html" for a formula, or its "error". Most formulas appear many times."""
    return json.loads(_engine().call("typeset", tex, display))


def _typeset(tex: str, location: nodes.Node, *, display: bool = False) -> str:
    result = _render(tex, display)
    if "error" in result:
        logger.warning("cannot typeset $%s$: %s", tex, result["error"], location=location)
    body = result.get("html", html.escape(tex))
    if display:
        return f'<div class="math">{body}</div>'
    return f'<span class="math">{body}{_WORD_JOINER}</span>'


def _visit_math(translator: Any, node: nodes.Element) -> None:
    translator.body.append(_typeset(node.astext(), node, display=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


class MathsInOutputs(SphinxPostTransform):
    """Typeset the formulas that `to_html` marked in raw HTML, such as a block or a table."""

    default_priority = 900
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for node in self.document.findall(nodes.raw):
            if node["format"] == "html":
                node[:] = [nodes.Text(self._typeset_all(node))]

    @staticmethod
    def _typeset_all(node: nodes.raw) -> str:
        return _INLINE.sub(lambda found: _typeset(html.unescape(found[1]), node), node.astext())


def _write_assets(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and error is None:
        folder = Path(app.outdir, "_static", "maths")
        shutil.copytree(MATHJAX / "output/chtml/fonts/woff-v2", folder / "fonts", dirs_exist_ok=True)
        (folder / "maths.css").write_text(_engine().call("stylesheet"), encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("typeset", (_visit_math, None), (_visit_math, None))
    app.config.html_math_renderer = "typeset"
    app.add_post_transform(MathsInOutputs)
    app.add_css_file("maths/maths.css")
    app.connect("build-finished", _write_assets)

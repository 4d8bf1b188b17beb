"""Turn what ``show``, ``slider``, ``table`` and ``source`` displayed into parts of the document."""

import os
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

from mathlib.book.display.figures import FOR_SITE, PRINTING
from mathlib.book.display.markup import split_maths
from mathlib.locale import Text


def displayed(document: nodes.document, opening: str) -> Iterator[tuple[nodes.Element, dict[str, Any]]]:
    """Each cell output whose HTML starts with ``opening``, with its node for each MIME type."""
    for bundle in list(document.findall(nodes.container)):
        if bundle.get("nb_element") == "mime_bundle":
            forms = _forms(bundle)
            if "text/html" in forms and forms["text/html"].astext().startswith(opening):
                yield bundle, forms


def rich_text(text: Text) -> list[nodes.Node]:
    """Nodes for words and TeX in turn."""
    return [nodes.math(text=part) if place % 2 else nodes.Text(part) for place, part in enumerate(text)]


def is_folded_code(node: nodes.Node) -> bool:
    """Whether this is the ``<details>`` that MyST-NB puts round a cell's code."""
    return isinstance(node, nodes.Element) and "above-input" in node["classes"]


def _forms(bundle: Any) -> dict[str, Any]:
    return {child["mime_type"]: child[0] for child in bundle.children}


class BookOutputs(SphinxTransform):
    """Make figures, tables and listings of the outputs, in time for Sphinx to number the figures."""

    default_priority = 150

    def apply(self, **kwargs: Any) -> None:
        for bundle, forms in displayed(self.document, '<p class="figure-caption"'):
            picture = bundle.parent[bundle.parent.index(bundle) - 1]
            figure = nodes.figure("", self._picture(_forms(picture)))
            figure += nodes.caption("", "", *rich_text(split_maths(forms["text/plain"].astext())))
            bundle.parent.remove(picture)
            bundle.replace_self(figure)
        for bundle, forms in displayed(self.document, '<div class="data-table"'):
            on_paper = nodes.raw(text=rf"\booktable{{{forms['text/latex'].astext()}}}", format="latex")
            bundle.replace_self([forms["text/html"], on_paper])
        for bundle, forms in displayed(self.document, '<div class="listing'):
            code = forms["text/plain"].astext()
            bundle.replace_self(nodes.literal_block(code, code, language="python", classes=["listing"]))

    def _picture(self, forms: dict[str, Any]) -> nodes.Node:
        if "application/pdf" in forms:  # only there while the PDF is being built
            forms["application/pdf"]["scale"] = 85
            return forms["application/pdf"]
        if "text/html" in forms:
            return forms["text/html"]
        _, path = self.env.relfn2path(forms["image/svg+xml"]["uri"])
        svg, alt = Path(path).read_text(encoding="utf-8"), escape(forms["text/plain"].astext())
        return nodes.raw(
            text=f'<div class="picture" role="img" aria-label="{alt}">{svg}</div>', format="html"
        )


def _tell_the_kernels(app: Sphinx) -> None:
    os.environ[FOR_SITE] = "1" if app.builder.format == "html" else ""
    os.environ[PRINTING] = "1" if app.builder.format == "latex" else ""


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _tell_the_kernels)
    app.add_transform(BookOutputs)

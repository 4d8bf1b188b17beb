"""A Sphinx builder, ``lab``, that writes the generated pages as Markdown, from stored outputs."""

from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata
from sphinx_markdown_builder.builder import MarkdownBuilder

from mathlib.book.lab.contents import is_generated
from mathlib.book.sphinx.derivations import checked_block
from mathlib.book.sphinx.text import rich_text
from mathlib.locale import concatenate, formula
from mathlib.proof.render import Row


class LabBuilder(MarkdownBuilder):
    """Writes only the generated pages, with links to the source files of the others."""

    name = "lab"

    def get_target_uri(self, docname: str, typ: Any = None) -> str:
        return Path(self.env.doc2path(docname, base=False)).as_posix()

    def write(self, *_: Any, **__: Any) -> None:
        self.prepare_writing(self.env.found_docs)
        for page in self.env.found_docs:
            if is_generated(Path(self.env.doc2path(page))):
                self.current_doc_name = page
                self.write_doc(page, _simplified(self.env.get_and_resolve_doctree(page, self)))


def _simplified(tree: nodes.document) -> nodes.document:
    """Drop the code, and replace boxes, derivations, figures and citations with what Markdown has."""
    for box in list(tree.findall(nodes.admonition)):
        title, *content = box.children
        heading = nodes.paragraph("", "", nodes.strong("", "", *title.children))
        box.parent.replace(box, [heading, nodes.block_quote("", *content)])
    for cell in list(tree.findall(nodes.container)):
        if cell.get("nb_element") == "cell_code_source":
            cell.parent.remove(cell)
    for checked in list(tree.findall(checked_block)):
        block = checked["entry"].block
        checked.parent.replace(checked, [*map(_step, block.rows), nodes.paragraph(text=block.mark)])
    for caption in list(tree.findall(nodes.caption)):
        caption.parent.replace(caption, nodes.paragraph("", "", *caption.children))
    for source in list(tree.findall(nodes.citation)):
        source.parent.replace(source, [part for part in source if not isinstance(part, nodes.label)])
    for raw in list(tree.findall(nodes.raw)):
        if "svg" in raw:
            raw.parent.replace(raw, _image(raw["svg"], raw["alt"]))
    return tree


def _image(svg: str, alt: str) -> nodes.Node:
    """An ``<img>`` that holds its picture. Markdown's own syntax for images refuses such an address."""
    address = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    image = f'<img src="{address}" alt="{escape(alt)}">'
    return nodes.paragraph("", "", nodes.raw(text=image, format="markdown"))


def _step(row: Row) -> nodes.Node:
    text = formula(" ".join([r"\displaystyle", *row.left, row.relation, *row.right]))
    if row.reason:
        text = concatenate(text, " — ", row.reason)
    return nodes.paragraph("", "", *rich_text(text))


def _use_stored_outputs(app: Sphinx, config: Config) -> None:
    config.nb_execution_excludepatterns = ["*.ipynb"]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx_markdown_builder")
    app.add_builder(LabBuilder)
    app.connect("config-inited", _use_stored_outputs)
    return {"parallel_read_safe": True}

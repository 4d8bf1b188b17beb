"""A Sphinx builder, ``lab``, that writes the generated pages as Markdown, from stored outputs."""

import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx_markdown_builder.builder import MarkdownBuilder

from mathlib.book.lab.contents import is_generated
from mathlib.book.sphinx.derivations import checked_block
from mathlib.book.sphinx.outputs import rich_text
from mathlib.locale import concatenate
from mathlib.proof.render import Row

_PICTURE = re.compile(r'aria-label="([^"]*)">(<svg.*</svg>)', re.DOTALL)


class LabBuilder(MarkdownBuilder):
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
    """Drop the code, and replace boxes, derivations, sources and pictures with what Markdown has."""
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
    for source in list(tree.findall(nodes.citation)):
        source.parent.replace(source, [part for part in source if not isinstance(part, nodes.label)])
    for raw in list(tree.findall(nodes.raw)):
        if found := _PICTURE.search(raw.astext()):
            address = "data:image/svg+xml;base64," + b64encode(found[2].encode()).decode()
            image = f'<img src="{address}" alt="{found[1]}">'  # Markdown's own form refuses such an address
            raw.parent.replace(raw, nodes.paragraph("", "", nodes.raw(text=image, format="markdown")))
    return tree


def _step(row: Row) -> nodes.Node:
    formula = " ".join([r"\displaystyle", *row.left, row.relation, *row.right])
    return nodes.paragraph(
        "", "", *rich_text(concatenate(("", formula), " — " * bool(row.reason), row.reason))
    )


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx_markdown_builder")
    app.add_builder(LabBuilder)
    app.connect(
        "config-inited", lambda _, config: setattr(config, "nb_execution_excludepatterns", ["*.ipynb"])
    )
    return {"parallel_read_safe": True}

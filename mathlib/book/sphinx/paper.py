"""The PDF: what is left out of it, and how LaTeX is set up. The look itself is in static/book.sty."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from mathlib.book.sphinx.derivations import chapter_number
from mathlib.proof.render import to_latex

_ELEMENTS = {
    "papersize": "a4paper",
    "pointsize": "11pt",
    "extraclassoptions": "oneside,openany",
    "babel": r"\usepackage[british]{babel}",
    "fontpkg": "",
    "fncychap": "",
    "figure_align": "H",
    "preamble": r"\usepackage{book}",
    "maketitle": r"\booktitlepage",
    "makeindex": "",
    "printindex": "",
}


def latex(text: str) -> nodes.raw:
    """A node that goes into the PDF's source as it is."""
    return nodes.raw(text=text, format="latex")


def _is_exercise(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Admonition) and node.get("type") == "exercise"


class ForPaper(SphinxPostTransform):
    """Drop folded code, tidy the outputs, and give the book the site's parts and chapter numbers."""

    default_priority = 700
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if cell.get("hide_mode") == "all":
                cell.clear()
            elif "input" in cell.get("hide_mode", ""):
                cell[:] = [part for part in cell if part.get("nb_element") != "cell_code_source"]
        for result in list(self.document.findall(nodes.math_block)):
            if "output" in result["classes"]:
                result.parent.replace(result, latex(rf"\bookresult{{{result.astext()}}}"))
        for entry in self.document.findall(nodes.entry):
            if not entry.astext():
                entry.clear()  # an empty paragraph would add a line to its row
        self._arrange_chapters()

    def _number_figures(self, name: str, page: nodes.Element) -> None:
        """Give each figure the number that it has on the site, even if it is moved with a solution."""
        numbers = self.env.toc_fignumbers.get(name, {}).get("figure", {})
        for figure in list(page.findall(nodes.figure)):
            number = ".".join(str(part) for label in figure["ids"] for part in numbers.get(label, ()))
            figure.parent.insert(figure.parent.index(figure), latex(rf"\def\thefigure{{{number}}}"))

    def _arrange_chapters(self) -> None:
        """Sphinx nests the whole book inside the landing page's last section. Lift the chapters out."""
        parts = {
            tree["includefiles"][0]: tree["caption"]
            for tree in self.env.tocs[self.config.root_doc].findall(addnodes.toctree)
            if tree["includefiles"] and tree.get("caption")
        }
        pages = list(self.document.findall(addnodes.start_of_file))
        for page in pages:
            page.parent.remove(page)
            self._number_figures(page["docname"], page)
            for box in list(page.findall(_is_exercise)):  # sphinx-exercise labels it under another name
                anchor = rf"\phantomsection\label{{{page['docname']}:{box['label']}}}"
                box.parent.insert(box.parent.index(box), latex(anchor))
        # LaTeX takes the first title for the book's own, which makes the landing page's sections chapters.
        landing = self.document.next_node(nodes.section)
        self._number_figures(self.config.root_doc, landing)
        title, *content = landing.children
        opening = nodes.section("", nodes.title(text="The question and the route"), *content)
        for item in opening.findall(nodes.list_item):  # on paper, a list of links needs page numbers
            link = item.next_node(nodes.reference)
            if link is not None and link.get("refuri", "").startswith("%"):
                name, _, anchor = link["refuri"][1:].partition("#")
                link.parent += latex(rf"\nobreak\hfill\pageref{{{name}:{anchor or ':doc'}}}")
        landing[:] = [title, latex(r"\unnumbered"), opening]
        for page in pages:
            name = page["docname"]
            if name in parts:
                landing += latex(rf"\bookpart{{{to_latex((parts[name],))}}}")
            landing += [latex(r"\numbered" if chapter_number(self.env, name) else r"\unnumbered"), page]


def _configure(app: Sphinx, config: Config) -> None:
    config.latex_elements = _ELEMENTS | config.latex_elements
    config.latex_domain_indices = False
    config.latex_table_style = ["booktabs"]


def _copy_style(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "latex" and error is None:
        shutil.copy(Path(__file__).with_name("book.sty"), app.outdir)


def setup(app: Sphinx) -> None:
    app.add_post_transform(ForPaper)
    app.connect("config-inited", _configure)
    app.connect("build-finished", _copy_style)

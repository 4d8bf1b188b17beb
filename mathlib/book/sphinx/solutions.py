"""Move the PDF's solutions to the back, with links between each and its exercise."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from mathlib.book.sphinx.derivations import heading
from mathlib.book.sphinx.paper import latex


def _boxes(page: nodes.Element, kind: str) -> list[Any]:
    return [
        box
        for box in page.findall(nodes.Element)
        if isinstance(box, nodes.Admonition) and box.get("type") == kind
    ]


def _link(box: Any, other: Any, words: str) -> None:
    """End a box with the other's page. The label is in that one's title, so no page break can part them."""
    label = f"title:{other['label']}"
    other[0] += latex(rf"\phantomsection\label{{{label}}}")
    box += latex(rf"\seepage{{{words}}}{{{label}}}")


class SolutionsAtTheBack(SphinxPostTransform):
    default_priority = 710  # once the chapters have been arranged
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        chapter = nodes.section("", nodes.title(text="Solutions"))
        for page in list(self.document.findall(addnodes.start_of_file)):
            name, exercises = page["docname"], {box["label"]: box for box in _boxes(page, "exercise")}
            moved = addnodes.start_of_file(docname=name)  # under which its labels keep their names
            for solution in _boxes(page, "solution"):
                if exercise := exercises.get(solution["target_label"]):
                    _link(exercise, solution, "Solution")
                    _link(solution, exercise, "Exercise")
                solution.parent.remove(solution)
                moved += solution
            if moved.children:
                chapter += nodes.section("", nodes.title("", "", *heading(self.env, name)), moved)
        if len(chapter) > 1:
            self.document.next_node(nodes.section).extend([latex(r"\unnumbered"), chapter])


def setup(app: Sphinx) -> None:
    app.add_post_transform(SolutionsAtTheBack)

"""Move the PDF's solutions to the back, with links between each and its exercise."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from mathlib.book.sphinx.derivations import heading
from mathlib.book.sphinx.paper import boxes_of_type, latex
from mathlib.book.sphinx.text import latex_sentence
from mathlib.locale import Message


def _link(box: Any, other: Any, key: str) -> None:
    """End a box with a sentence that gives the other box's page."""
    label = f"title:{other['label']}"
    title = other[0]  # the label goes inside it, so that no page break can come between them
    title += latex(rf"\phantomsection\label{{{label}}}")
    words = latex_sentence(key, page=rf"\pageref*{{{label}}}")
    box += latex(rf"\seepage{{{words}}}{{{label}}}")


class SolutionsAtTheBack(SphinxPostTransform):
    """Gather the solutions in a last chapter, which has a section for each chapter of the book."""

    default_priority = 710  # once the chapters have been arranged
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        chapter = nodes.section("", nodes.title(text=str(Message("site.solutions-chapter"))))
        for page in list(self.document.findall(addnodes.start_of_file)):
            name = page["docname"]
            exercises = {box["label"]: box for box in boxes_of_type(page, "exercise")}
            moved = addnodes.start_of_file(docname=name)  # so that the labels in it keep their names
            for solution in boxes_of_type(page, "solution"):
                if exercise := exercises.get(solution["target_label"]):
                    _link(exercise, solution, "site.solution-on-page")
                    _link(solution, exercise, "site.exercise-on-page")
                solution.parent.remove(solution)
                moved += solution
            if moved.children:
                chapter += nodes.section("", nodes.title("", "", *heading(self.env, name)), moved)
        if len(chapter) > 1:
            self.document.next_node(nodes.section).extend([latex(r"\unnumbered"), chapter])


def setup(app: Sphinx) -> None:
    app.add_post_transform(SolutionsAtTheBack)

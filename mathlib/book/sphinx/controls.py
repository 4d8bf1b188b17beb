"""Put answer boxes and the workbench in the pages, if the checker can run there."""

import os
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from mathlib.book.browser import runtime
from mathlib.book.sphinx import markup
from mathlib.book.sphinx.mime import outputs_of_type
from mathlib.book.sphinx.text import rich_text
from mathlib.locale import Message
from mathlib.proof.render import WITH_RECIPES, Asked, Block

logger = logging.getLogger(__name__)


def is_live(app: Sphinx) -> bool:
    """Whether the pages being built can check anything."""
    return app.builder.format == "html" and runtime.available()


def can_be_tried(block: Block) -> bool:
    """Whether a block is a chain of steps, with the recipe to make it again."""
    return block.recipe is not None and block.recipe.call.method == "derive"


class IndexQuestions(SphinxTransform):
    """Replace each question's output with its words, and note it in the page's metadata."""

    default_priority = 150

    def apply(self, **kwargs: Any) -> None:
        found = self.env.metadata[self.env.docname]["questions"] = []
        for bundle, data in outputs_of_type(self.document, Asked.MIME_TYPE):
            asked = Asked.from_json(data)
            found.append(asked)
            words = nodes.paragraph("", "", *rich_text(asked.words), asked=asked)
            words.source, words.line = bundle.source, bundle.line
            bundle.parent.replace(bundle, words)


class Controls(SphinxPostTransform):
    """Turn questions into answer boxes, and the workbench's placeholder into the workbench."""

    default_priority = 650

    def run(self, **kwargs: Any) -> None:
        for paragraph in list(self.document.findall(nodes.paragraph)):
            if "asked" in paragraph:
                self._place_question(paragraph)
        for note in list(self.document.findall(nodes.admonition)):
            if "workbench" in note["classes"]:
                self._place_workbench(note)

    def _place_question(self, words: nodes.paragraph) -> None:
        """A question that follows an exercise moves into it. With no checker, the exercise alone is left."""
        box = _html(markup.answer_box(words["asked"]), words)
        cell = words.parent.parent
        exercise = _exercise_before(cell)
        if exercise is None:
            if is_live(self.app):
                words.parent.replace(words, box)
            return
        words.parent.remove(words)
        if is_live(self.app):
            exercise.append(box)
        if not any(part.children for part in cell.children):
            cell.parent.remove(cell)

    def _place_workbench(self, note: nodes.admonition) -> None:
        """On paper the placeholder stays, and sends the reader to the site."""
        if is_live(self.app):
            note.parent.replace(note, _html(markup.workbench(), note))
        elif self.app.builder.format == "html":
            note.clear()
            note += nodes.title(text=str(Message("page.workbench-missing")))
            note += nodes.paragraph(text=str(Message("page.workbench-missing-why")))


def _html(text: str, like: nodes.Element) -> nodes.raw:
    """A node of raw HTML, with the source file and line of the node that it replaces."""
    node = nodes.raw(text=text, format="html")
    node.source, node.line = like.source, like.line
    return node


def _exercise_before(cell: nodes.Element) -> nodes.Element | None:
    """The exercise that this cell follows, provided that the cell does not show its code."""
    before: Any = cell.previous_sibling()
    has_code = any(part.get("nb_element") == "cell_code_source" for part in cell.findall(nodes.container))
    is_exercise = isinstance(before, nodes.Element) and before.get("type") == "exercise"
    return before if is_exercise and not has_code else None


def _tell_the_kernels(app: Sphinx) -> None:
    os.environ[WITH_RECIPES] = "1" if app.builder.format == "html" else ""


def _warn_of_repeated_labels(app: Sphinx, env: Any) -> None:
    seen = set()
    for page in sorted(env.found_docs):
        for asked in env.metadata[page].get("questions", []):
            if asked.label in seen:
                logger.warning("two questions have the label %r", asked.label, location=page)
            seen.add(asked.label)


def setup(app: Sphinx) -> None:
    app.add_transform(IndexQuestions)
    app.add_post_transform(Controls)
    app.connect("builder-inited", _tell_the_kernels)
    app.connect("env-check-consistency", _warn_of_repeated_labels)

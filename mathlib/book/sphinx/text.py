"""Sentences from the catalogue, as docutils nodes or as LaTeX.

A `Text` alternates words and formulas. A link or a LaTeX command goes into a sentence in the place of a
formula, so that the sentence stays whole and only its words are escaped.
"""

from typing import cast

from docutils import nodes

from mathlib.locale import Message, Text
from mathlib.proof.render import to_latex


def embedded(node: nodes.Element) -> Text:
    """A node, such as a link, as the value for a message's field. `rich_text` puts it in its place."""
    return cast(Text, ("", node, ""))


def rich_text(text: Text) -> list[nodes.Node]:
    """The nodes for a text's words, formulas and embedded nodes."""
    result: list[nodes.Node] = []
    for position, part in enumerate(text):
        if isinstance(part, nodes.Element):
            result.append(part)
        elif position % 2 == 1:
            result.append(nodes.math(text=part))
        else:
            result.append(nodes.Text(part))
    return result


def latex_sentence(key: str, **latex: str) -> str:
    """A sentence from the catalogue as LaTeX. The values for its fields are LaTeX already."""
    text = Message(key, **{name: ("", value, "") for name, value in latex.items()}).text()
    return "".join(part if position % 2 == 1 else to_latex((part,)) for position, part in enumerate(text))

"""Receive the book's outputs from MyST-NB as data, through its hook for custom MIME types."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from myst_nb.core.render import MimeData, MimeRenderPlugin, NbElementRenderer

_PREFIX = "application/vnd.maxent-book."


class output_data(nodes.General, nodes.Element):
    """Holds one output's JSON in ``node["data"]``, until a transform builds the real nodes from it."""


class BookMimeRenderer(MimeRenderPlugin):
    """MyST-NB finds this class through an entry point in pyproject.toml."""

    @staticmethod
    def handle_mime(renderer: NbElementRenderer, data: MimeData, inline: bool) -> list[nodes.Element] | None:
        if not data.mime_type.startswith(_PREFIX):
            return None
        return [output_data(mime_type=data.mime_type, data=data.content)]


def outputs_of_type(document: nodes.document, mime_type: str) -> Iterator[tuple[nodes.Element, Any]]:
    """Each cell output that has this MIME type: the node that holds all its forms, and its data."""
    for node in list(document.findall(output_data)):
        if node["mime_type"] == mime_type:
            yield node.parent.parent, node["data"]


def forms_of(bundle: Any) -> dict[str, Any]:
    """The node that MyST-NB made for each MIME type of one output."""
    return {form["mime_type"]: form[0] for form in bundle.children}

"""A Sphinx extension for a book of one's own. It checks each display that was typed by hand, and marks it."""

from collections import defaultdict
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util.typing import ExtensionMetadata

from mathlib.book.sphinx.notebooks import BuildFailure
from mathlib.locale import Audience, Message
from mathlib.notes.files.checking import Finding, check_document
from mathlib.notes.files.passages import Document
from mathlib.proof.render import to_latex


class MarkDisplays(SphinxTransform):
    """Read the page as `maxent-book check` would. A display that is false stops the build."""

    default_priority = 140  # before the cells' outputs add maths of their own

    def apply(self, **kwargs: Any) -> None:
        pieces = [node for node in self.document.findall() if _source_of(node)]
        text = "\n".join(_source_of(node) for node in pieces)
        # Each line of the text is numbered by the piece that it came from.
        numbers = [number for number, node in enumerate(pieces) for _ in _source_of(node).split("\n")]
        findings = defaultdict(list)
        for finding in check_document(Document.scan(text, line_numbers=numbers or [0])):
            findings[finding.line].append(finding)

        false = []
        for number, node in enumerate(pieces):
            if isinstance(node, nodes.math_block):
                false += [_failure(node, each) for each in findings[number] if each.status == "refuted"]
                after = node.parent.index(node) + 1
                node.parent[after:after] = _mark(findings[number])
        if false:
            raise BuildFailure("\n\n".join(false))


def _source_of(node: nodes.Node) -> str:
    """The Markdown of a formula, a comment or some prose. For anything else it is empty."""
    if isinstance(node, nodes.math_block):
        if "output" in node["classes"]:
            return ""
        return "$$ $$" if "unchecked" in node["classes"] else f"$$ {node.astext()} $$"
    if isinstance(node, nodes.math):
        return rf"\( {node.astext()} \)"
    if isinstance(node, nodes.raw) and node.astext().startswith("<!--"):
        return node.astext()
    if isinstance(node, nodes.comment):  # in MyST, a line that starts with %
        return f"% {node.astext()}" if node.astext().lstrip().startswith("check") else ""
    if isinstance(node, nodes.Text) and isinstance(node.parent, nodes.paragraph):
        return node.astext().replace("$", "").replace("\\", "").replace("<", "").strip()
    return ""


def _failure(display: nodes.math_block, finding: Finding) -> str:
    formula = " ".join(display.astext().split())
    return (
        f"{display.source}: this display is false:\n    {formula}\n    {finding.detail.words(Audience.FILE)}"
    )


def _mark(findings: list[Finding]) -> list[nodes.raw]:
    """A display's mark, for the site and for paper. On the site it opens to show how the display was read."""
    statuses = {finding.status for finding in findings}
    if not statuses or statuses - {"proved", "defined", "assumed"}:
        kind, words = "unchecked", Message("site.typed-unchecked")
    elif "assumed" in statuses:
        kind, words = "assumed", Message("site.typed-assumed")
    elif "proved" in statuses:
        kind, words = "proved", Message("site.typed-proved")
    else:
        kind, words = "defined", Message("site.typed-defined")
    details = [finding.detail for finding in findings] or [Message("site.typed-no-relation")]
    paragraphs = "".join(f"<p>{escape(detail.words(Audience.FILE))}</p>" for detail in details)
    summary = f"<summary>{escape(str(words))}</summary>"
    html = f'<details class="typed-mark" data-mark="{kind}">{summary}{paragraphs}</details>'
    latex = rf"\par\nopagebreak{{\raggedleft\small\sffamily\color{{bookgrey}}{to_latex(words.text())}\par}}"
    return [nodes.raw(text=html, format="html"), nodes.raw(text=latex, format="latex")]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_transform(MarkDisplays)
    return {"parallel_read_safe": True}

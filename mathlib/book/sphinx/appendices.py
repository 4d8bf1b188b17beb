"""The ledger and the list of common mistakes, generated from the blocks that the build has just checked.

A page asks for a part with ``:::{generated} NAME``, where NAME is a key of ``_PARTS``.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from mathlib.book.sphinx.derivations import Entry, entries, heading, labelled
from mathlib.book.sphinx.foundations import picture
from mathlib.book.sphinx.outputs import rich_text
from mathlib.locale import Message, Text, concatenate
from mathlib.proof.render import REACH, TABLE_NAMES, Block, table_entry

logger = logging.getLogger(__name__)

Link = Callable[[Entry, str], nodes.Node]


def _totals(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    blocks = [entry.block for entry in entries(env)]
    rows = [row for block in blocks if block.kind != "theorem" for row in block.rows]
    boxes = f"Theorems checked whole: {sum(block.kind == 'theorem' for block in blocks)}"
    totals = nodes.bullet_list(
        "", nodes.list_item("", _paragraph(nodes.strong(text=boxes))), classes=["ledger-totals"]
    )
    for status, noun in _NOUNS.items():
        methods = Counter(REACH.get(row.reach, "") for row in rows if row.status == status)
        item = nodes.list_item("", _paragraph(nodes.strong(text=f"{noun}: {methods.total()}")))
        if status == "proved" and methods:
            lines = (
                _paragraph(Message(method, count=count).text()) for method, count in methods.most_common()
            )
            item += nodes.bullet_list("", *(nodes.list_item("", line) for line in lines))
        totals += item
    yield totals


def _foundations(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    """The picture, and then the same in words, with links."""
    places = labelled(env)
    drawn, rests_on = picture(env)
    yield from drawn
    listing = nodes.bullet_list(classes=["ledger-list"])
    for label, below in rests_on.items():
        entry, parts = places[label], list[Text | nodes.Node]()
        for place, other in enumerate(below):
            parts += [(", " if place else " Rests on ",), link(places[other], places[other].name(env))]
        ending = (".",) if below else ()
        listing += nodes.list_item(
            "", _paragraph(link(entry, entry.number(env)), (": ",), entry.block.title, (".",), *parts, ending)
        )
    yield from [listing] * bool(rests_on)


def _cited(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    listing = nodes.bullet_list(classes=["ledger-list"])
    for entry in entries(env):
        for row in (row for row in entry.block.rows if row.status == "cited"):
            said = row.preamble or concatenate(("", entry.block.claim), ": ", row.reason, ".")
            source = nodes.inline(text=f" {row.source}", classes=["ledger-note"])
            listing += nodes.list_item("", _paragraph(link(entry, entry.number(env)), (" ",), said, source))
    yield from [listing] * bool(listing.children)


def _tables(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    """The kernel's integrals and series: those that the book uses, and then the rest, folded."""

    def listing(names: Iterable[str]) -> nodes.Node:
        items = (nodes.list_item("", _paragraph(table_entry(name), classes=["formula"])) for name in names)
        return nodes.bullet_list("", *items, classes=["ledger-list"])

    used = {name for entry in entries(env) for name in entry.block.tables}
    yield from [listing(name for name in TABLE_NAMES if name in used)] * bool(used)
    yield _folded(
        [nodes.Text("The rest of the table")], listing(name for name in TABLE_NAMES if name not in used)
    )


def _derivations(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    claims = [entry for entry in entries(env) if entry.block.kind != "definition"]
    for page, group in groupby(claims, lambda entry: entry.page):
        yield _folded(heading(env, page), *(_record(env, link, entry) for entry in group))


def _folded(title: list[nodes.Node], *content: nodes.Node) -> nodes.Node:
    return nodes.admonition("", nodes.title("", "", *title), *content, classes=["dropdown", "ledger-fold"])


def _mistakes(env: BuildEnvironment, link: Link) -> Iterator[nodes.Node]:
    places = labelled(env)

    def box(entry: Entry) -> nodes.Node:
        block = entry.block
        parts = [
            nodes.title("", "Mistake: ", *rich_text(block.title)),
            _statement(block, lead="Wrong: "),
            _note(block.given),
            *_symbols(block.symbols),
            _paragraph(nodes.strong(text="Counterexample: "), block.counterexample),
        ]
        where: list[Text | nodes.Node] = [("See ",), link(entry, "the mistake in its chapter")]
        if right := places.get(block.instead or ""):
            parts += [
                _statement(right.block, lead="Right: "),
                _note(right.block.given, (right.block.mark,)),
                *_symbols([symbol for symbol in right.block.symbols if symbol not in block.symbols]),
            ]
            where += [(", and the correction at ",), link(right, right.number(env))]
        return nodes.admonition("", *parts, _paragraph(*where, (".",)), classes=["mistake", "compact"])

    mistakes = [entry for entry in entries(env) if entry.block.kind == "refutation" and entry.block.title]
    for page, group in groupby(mistakes, lambda entry: entry.page):
        yield nodes.rubric("", "", *heading(env, page))
        yield from map(box, group)


def _symbols(definitions: Sequence[Text]) -> Iterator[nodes.Node]:
    """The definitions that a formula draws on, one to a line."""
    lines = [
        _paragraph(("and " if place else "where ",), definition, classes=["formula"])
        for place, definition in enumerate(definitions)
    ]
    yield from [nodes.container("", *lines, classes=["ledger-note", "symbols"])] * bool(lines)


_NOUNS = {
    "proved": "Steps proved",
    "cited": "Theorems cited",
    "refuted": "Statements refuted",
    "definition": "Definitions",
}
_PARTS = {
    "foundations": _foundations,
    "cited": _cited,
    "tables": _tables,
    "totals": _totals,
    "derivations": _derivations,
    "mistakes": _mistakes,
}


def _record(env: BuildEnvironment, link: Link, entry: Entry) -> nodes.Node:
    block = entry.block
    if block.kind == "theorem":
        title = _paragraph(link(entry, entry.number(env)), (": ",), block.title)
        return nodes.container("", title, _note((block.verdict,)), classes=["ledger-record"])
    name = f"{entry.number(env)} {block.label or 'a false statement'}".strip()
    steps = f"{len(block.rows)} steps: " if len(block.rows) > 1 else ""
    return nodes.container(
        "",
        _paragraph(link(entry, name)),
        _statement(block, lead="False: " if block.kind == "refutation" else ""),
        _note(block.given, (steps + block.verdict,)),
        classes=["ledger-record"],
    )


def _statement(block: Block, lead: str) -> nodes.Node:
    """What a block concludes: a cited theorem's words, and the formula."""
    parts: list[Text | nodes.Node] = [nodes.strong(text=lead)] if lead else []
    parts += [row.preamble for row in block.rows]
    if block.claim:
        parts.append((" ", rf"\displaystyle {block.claim}"))
    return _paragraph(*parts, classes=["formula"])


def _note(*remarks: Text) -> nodes.Node:
    parts = [part for remark in remarks if remark for part in ((" · ",), remark)]
    return nodes.container("", *[_paragraph(*parts[1:])] * bool(parts), classes=["ledger-note"])


def _paragraph(*parts: Text | nodes.Node, **attributes: Any) -> nodes.Node:
    children = (
        node for part in parts for node in ([part] if isinstance(part, nodes.Node) else rich_text(part))
    )
    return nodes.paragraph("", "", *children, **attributes)


class generated_part(nodes.General, nodes.Element):
    """Holds the place of a part until every chapter has been read."""


class Generated(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        if self.arguments[0] not in _PARTS:
            raise self.error(f"choose one of: {', '.join(_PARTS)}")
        return [generated_part(part=self.arguments[0], page=self.env.docname)]


class FillParts(SphinxPostTransform):
    default_priority = 3

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(generated_part)):
            link = partial(self._link, node["page"])
            node.parent.replace(node, list(_PARTS[node["part"]](self.env, link)))

    def _link(self, page: str, entry: Entry, text: str) -> nodes.Node:
        return make_refnode(self.app.builder, page, entry.page, entry.anchor, nodes.Text(text))


def _check_corrections(app: Sphinx, env: BuildEnvironment) -> None:
    derivations = {entry.block.label for entry in entries(env) if entry.block.kind != "refutation"}
    for entry in entries(env):
        if entry.block.instead and entry.block.instead not in derivations:
            logger.warning(
                "instead=%r is the label of no derivation", entry.block.instead, location=entry.page
            )


def setup(app: Sphinx) -> None:
    app.add_directive("generated", Generated)
    app.add_post_transform(FillParts)
    app.connect("env-check-consistency", _check_corrections)

"""Index the checker's blocks, and give each labelled one a number and an anchor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

from mathlib.book.sphinx.controls import can_be_tried, is_live
from mathlib.book.sphinx.hypotheses import Share, shares
from mathlib.book.sphinx.markup import try_button
from mathlib.book.sphinx.mime import outputs_of_type
from mathlib.book.sphinx.outputs import is_folded_code
from mathlib.locale import Message, Text, formula, with_semicolons
from mathlib.proof.render import Block, Row, phrases, to_html, to_latex

_CODE = "<!-- code -->"  # the place in a foot line for the cell's folded code


@dataclass(frozen=True)
class Entry:
    """A block and its place in the book. ``count`` numbers a page's theorems, or its other blocks."""

    block: Block
    page: str
    anchor: str
    count: int | None

    def number(self, env: BuildEnvironment) -> str:
        """Such as "(2.3)", "(P.1)" in the preface, or "Theorem 6.1"; nothing for a block with no label."""
        if self.count is None:
            return ""
        initial = "0" if self.page == env.config.root_doc else env.titles[self.page].astext()[:1]
        chapter = chapter_number(env, self.page) or initial
        place = f"{chapter[0]}.{self.count}"
        return f"Theorem {place}" if self.block.kind == "theorem" else f"({place})"

    def name(self, env: BuildEnvironment) -> str:
        """What another block calls it: its number, after its label in words if it is taken on trust."""
        cited = self.block.label in self.block.trusts
        return f"{str(self.block.label).replace('-', ' ')} " * cited + self.number(env)


class checked_block(nodes.General, nodes.Element):
    """Stands for ``node["entry"]`` in the document. ``node["share"]`` divides its hypotheses."""


def chapter_number(env: BuildEnvironment, page: str) -> tuple[int, ...]:
    """The page's number in the table of contents; empty for the preface and the appendices."""
    return tuple(env.toc_secnumbers.get(page, {}).get("", ()))


def heading(env: BuildEnvironment, page: str) -> list[nodes.Node]:
    """A chapter's number and title."""
    return [
        nodes.Text("".join(f"{n}. " for n in chapter_number(env, page))),
        *env.titles[page].deepcopy().children,
    ]


def entries(env: BuildEnvironment, page: str | None = None) -> Iterator[Entry]:
    """Every block of the book, in reading order."""
    page = page or env.config.root_doc
    yield from env.metadata[page].get("checked_blocks", [])
    for child in env.toctree_includes.get(page, []):
        yield from entries(env, child)


def labelled(env: BuildEnvironment) -> dict[str, Entry]:
    """The blocks that have a label, by label."""
    return {entry.block.label: entry for entry in entries(env) if entry.block.label}


class IndexBlocks(SphinxTransform):
    """Replace each block's output with a node, and note it in the page's metadata."""

    default_priority = 150

    def apply(self, **kwargs: Any) -> None:
        found: list[Entry] = []
        counts: Counter[bool] = Counter()
        for bundle, data in outputs_of_type(self.document, Block.MIME_TYPE):
            block = Block.from_json(data)
            node = checked_block(names=[block.label.lower()] if block.label else [])
            node.source, node.line = bundle.source, bundle.line
            if block.label:
                counts[block.kind == "theorem"] += 1
                self.document.note_explicit_target(node, bundle.parent)  # warns of a label used twice
            else:
                node["ids"].append(f"block-{len(found) + 1}")
            count = counts[block.kind == "theorem"] if block.label else None
            node["entry"] = Entry(block, self.env.docname, node["ids"][0], count)
            found.append(node["entry"])
            bundle.parent.replace(bundle, node)
        self.env.metadata[self.env.docname]["checked_blocks"] = found
        sections = defaultdict(list)
        for node in self.document.findall(checked_block):
            sections[_section(node)].append(node)
        for members in sections.values():
            for node, share in zip(members, shares([each["entry"].block for each in members]), strict=True):
                node["share"] = share


def _section(node: nodes.Element) -> nodes.Element:
    """How far a standing hypothesis reaches: a main section of the page, or a box such as a solution."""
    while not isinstance(node, nodes.Admonition | nodes.document):
        if isinstance(node, nodes.section) and isinstance(node.parent.parent, nodes.document):
            break
        node = node.parent
    return node


def _given(share: Share) -> Text:
    """The hypotheses that are shown under a block."""
    special, standing = (with_semicolons(map(formula, each)) for each in (share.special, share.standing))
    if standing and special:
        return Message("site.standing-and-special", standing=standing, special=special).text()
    if standing:
        return Message("site.standing", standing=standing).text()
    return Message("block.given", conditions=special).text() if special else ()


def _as_html(node: checked_block, app: Sphinx) -> str:
    """The block as the notebook shows it, with links to itself and to what it rests on."""
    entry, env = node["entry"], app.env

    def name(label: str) -> str:
        if (other := labelled(env).get(label)) is None:
            return escape(label)
        address = f"{app.builder.get_relative_uri(entry.page, other.page)}#{other.anchor}"
        return f'<a href="{address}" title="{escape(label)}">{escape(other.name(env))}</a>'

    number = entry.number(env)
    link = f' <a class="permalink" href="#{entry.anchor}" title="Link to this">{number}</a>'
    anchors = "".join(f'<span id="{name}"></span>' for name in node["ids"])
    block, share = entry.block, node["share"]
    whole = (
        '<details class="derivation-all"><summary>all hypotheses</summary>'
        f"<div>{to_html(block.given)}</div></details>"
    )
    opener = try_button(block.label) if can_be_tried(block) and is_live(app) else ""
    controls = whole * bool(share.stated_at) + opener + _CODE * bool(block.mark)
    return anchors + block.to_html(link if entry.count else "", number, name, _given(share), controls)


class BlocksToHtml(SphinxPostTransform):
    """Lay the blocks out once the chapters have their numbers, and before the maths is typeset."""

    default_priority = 850
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(checked_block)):
            before, slot, after = _as_html(node, self.app).partition(_CODE)
            parts = [nodes.raw(text=text, format="html") for text in (before, after)]
            for part in parts:
                part.source, part.line = node.source, node.line
            code = _take_folded_code(node) if slot else []
            node.parent.replace(node, [parts[0], *code, parts[1]])


def _take_folded_code(node: checked_block) -> list[nodes.Node]:
    """Remove the cell's folded code and return it, if this block is the last thing that the cell shows."""
    outputs = node.parent
    if outputs[-1] is not node or not is_folded_code(outputs.parent[-1]):
        return []
    return [outputs.parent.pop()]


def _arguments(*texts: str) -> str:
    return "%\n".join(f"{{{text}}}" for text in texts)


def _derivation(rows: Sequence[Row], anchor: str = "", *notes: str) -> str:
    """Rows, in the macros of book.sty. The notes are a counterexample, hypotheses, mark and number."""

    def side(pieces: Sequence[str]) -> str:
        return "".join(rf"\piece{{{piece}}}" for piece in phrases(pieces))

    steps = (
        r"\step"
        + _arguments(
            side(row.left) or to_latex(row.words), row.relation, side(row.right), to_latex(row.aside)
        )
        for row in rows
        if row.right
    )
    words = " ".join(to_latex(row.preamble) for row in rows).strip()
    return r"\derivation" + _arguments(anchor, words, "%\n".join(steps), *(notes or [""] * 4))


def _visit_latex(translator: Any, node: checked_block) -> None:
    entry, env = node["entry"], translator.builder.env
    block, anchor = entry.block, translator.hypertarget_to(node, anchor=True)

    def name(label: str) -> str:
        if (other := labelled(env).get(label)) is None:
            return to_latex((label,))
        return translator.hyperlink(f"{other.page}:{other.anchor}") + to_latex((other.name(env),)) + "}}"

    if block.kind == "theorem":
        lettered = r"\theorempart" * (len(block.rows) > 1)
        parts = "\n".join(lettered + _derivation([row]) for row in block.rows)
        notes = block.foundations(name, lambda words: to_latex((words,))), to_latex((block.mark,))
        heading = anchor + to_latex(block.heading(entry.number(env)))
        tex = r"\checkedtheorem" + _arguments(heading, to_latex(block.setting), parts, *notes)
    else:
        given = to_latex(_given(node["share"]))
        if stated_at := node["share"].stated_at:
            given = given.removesuffix(".") + ", " * bool(given) + "with the standing hypotheses of "
            given += ", ".join(map(name, stated_at))
        said = to_latex(block.counterexample), given, to_latex((block.mark,))
        tex = _derivation(block.rows, anchor, *said, entry.number(env))
    translator.body.append(f"\n{tex}\n")
    raise nodes.SkipNode


def _share_theorem_labels(app: Sphinx, document: nodes.document) -> None:
    """Let a plain Markdown link reach a theorem that a reader has typed, as it reaches a checked one."""
    standard = app.env.get_domain("std")
    for label, theorem in getattr(app.env, "proof_list", {}).items():
        if theorem["docname"] == app.env.docname:
            cast(StandardDomain, standard).note_hyperlink_target(label, theorem["docname"], label)


def setup(app: Sphinx) -> None:
    app.add_node(checked_block, latex=(_visit_latex, None))
    app.add_transform(IndexBlocks)
    app.add_post_transform(BlocksToHtml)
    app.connect("doctree-read", _share_theorem_labels)

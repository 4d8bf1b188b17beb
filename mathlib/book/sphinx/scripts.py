"""Write what the checker's controls load on demand, as classic scripts: all that file:// allows."""

import json
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from mathlib.book.sphinx import markup
from mathlib.book.sphinx.controls import can_be_tried, is_live
from mathlib.book.sphinx.maths import MATHJAX
from mathlib.book.sphinx.site import STATIC
from mathlib.notes.opening import setting, working

_COMPONENTS = (
    "startup core input/tex-base input/tex/extensions/ams input/tex/extensions/boldsymbol "
    "input/tex/extensions/textmacros output/chtml output/chtml/fonts/tex a11y/assistive-mml"
)
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def _controls() -> str:
    """The modules in one scope, each after those that it imports."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (STATIC / "checker" / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        modules.setdefault(name, re.sub(r"(?m)^export ", "", _IMPORT.sub("", source)))

    add("main.js")
    templates = json.dumps({"answer": markup.answer_box(), "step": markup.opened_step()})
    return "\n".join(['(() => {\n"use strict";', f"const MARKUP = {templates};", *modules.values(), "})();"])


def _mathjax() -> str:
    paths = [STATIC / "mathjax.js", *(MATHJAX / f"{name}.js" for name in _COMPONENTS.split())]
    return ";\n".join(path.read_text("utf-8") for path in paths)


def _recipes(env: BuildEnvironment) -> str:
    """Every question and derivation. Each declaration, lemma and line of a setting is written once."""
    parts: dict[str, int] = {}

    def shared(code: str) -> str:
        return f"p[{parts.setdefault(code, len(parts))}]"

    def written(value: Any) -> str:
        if isinstance(value, dict):
            return shared("{" + ",".join(f"[{json.dumps(k)}]:{written(v)}" for k, v in value.items()) + "}")
        if isinstance(value, list | tuple):
            return shared(f"[{','.join(map(written, value))}]")
        return shared(json.dumps(value)) if len(str(value)) > 12 else json.dumps(value)

    pages = [env.metadata[page] for page in sorted(env.found_docs)]
    blocks = [entry.block for page in pages for entry in page.get("checked_blocks", [])]
    questions = {asked.label: asked.recipe.to_json() for page in pages for asked in page.get("questions", [])}
    derivations = {
        block.label: {
            "recipe": block.recipe.to_json(),
            "working": working(block.recipe),
            "setting": setting(block.recipe),
        }
        for block in blocks
        if can_be_tried(block)
    }
    whole = written({"questions": questions, "derivations": derivations})
    lines = (f"p[{number}]={code};" for code, number in parts.items())
    return "\n".join(["{", "const p = [];", *lines, f"window.maxentRecipes = {whole};", "}"])


def _write(app: Sphinx, error: Exception | None) -> None:
    if error is None and is_live(app):
        folder = Path(app.outdir, "_static", "checker")
        folder.mkdir(exist_ok=True)
        for name, script in (
            ("controls", _controls()),
            ("mathjax", _mathjax()),
            ("recipes", _recipes(app.env)),
        ):
            (folder / f"{name}.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", _write)

"""Words with formulas among them, as HTML and as LaTeX. The words are always escaped."""

import html

from mathlib.locale import Text

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
    | {"≤": r"\ensuremath{\le}", "−": r"\ensuremath{-}"}
)


def to_html(text: Text) -> str:
    """Escape the words, and mark the TeX as JupyterLab and the site expect."""
    return "".join(
        rf'<span class="math">\({html.escape(part)}\)</span>' if place % 2 else html.escape(part)
        for place, part in enumerate(text)
    )


def to_latex(text: Text) -> str:
    """Escape the words, and put the TeX between dollars."""
    return "".join(
        f"${part}$" if place % 2 else part.translate(_LATEX_ESCAPES) for place, part in enumerate(text)
    )


def to_tex(text: Text) -> str:
    """Make one formula of a text, with its words inside ``\\text``."""
    parts = []
    for place, part in enumerate(text):
        if place % 2:
            parts.append(part)
        elif part:
            parts.append(rf"\text{{{part.translate(_LATEX_ESCAPES)}}}")
    return " ".join(parts)

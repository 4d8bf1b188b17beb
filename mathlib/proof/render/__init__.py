"""Theorems and questions as TeX, HTML and plain text. Other packages use these names."""

from ..syntax.notation import symbol
from .asked import Asked
from .axioms import TABLE_NAMES, table_entry
from .block import Block, Row
from .brackets import phrases, pieces
from .conditions import Condition, written
from .layout import block_of
from .showing import WITH_RECIPES, capture_displays
from .style import STYLE
from .text import to_html, to_latex
from .words import REACH

__all__ = [
    "REACH",
    "STYLE",
    "TABLE_NAMES",
    "WITH_RECIPES",
    "Asked",
    "Block",
    "Condition",
    "Row",
    "block_of",
    "capture_displays",
    "phrases",
    "pieces",
    "symbol",
    "table_entry",
    "to_html",
    "to_latex",
    "written",
]

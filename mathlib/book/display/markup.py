"""Captions and table cells: plain text that may hold ``$maths$``."""

import re

from mathlib.locale import Text

# As in Pandoc, "$5 or $6" is money: maths has no space inside its dollars and no digit after them.
_MATHS = re.compile(r"\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)")


def split_maths(text: str) -> Text:
    """Cut text into words and TeX in turn.

    >>> split_maths("costs $5 when $x > 0$.")
    ('costs $5 when ', 'x > 0', '.')
    """
    return tuple(_MATHS.split(text))

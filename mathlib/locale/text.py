"""Words with formulas among them."""

Text = tuple[str, ...]  # words and TeX in turn, starting with words


def formula(tex: str) -> Text:
    """A text that holds one formula and no words."""
    return "", tex, ""


def concatenate(*texts: Text | str) -> Text:
    """Join texts end to end. A plain string counts as words.

    >>> concatenate("Let ", formula("x"), " be real.")
    ('Let ', 'x', ' be real.')
    """
    parts = [""]
    for text in texts:
        if not text:
            continue
        first, *rest = (text,) if isinstance(text, str) else text
        parts[-1] += first
        parts += rest
        if len(parts) % 2 == 0:  # the text ended with a formula
            parts.append("")
    return tuple(parts)

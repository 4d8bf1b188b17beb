"""Text to tokens, with pasted symbols spelt as the language spells them."""

import re
import unicodedata
from collections.abc import Iterator

NAME = r"[A-Za-z][A-Za-z0-9_]*"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TOKEN = re.compile(rf"{NUMBER}|(?:(?:np|sp|math)\.(?=[a-z]\w))?{NAME}|\.T\b|\*\*|[=!<>]=|[{RAISED}]+|\S")
_SPELLINGS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅∗⊙", "*"),
    **{"^": "**", "÷": "/", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "oo", "ᵀ": ".T", "ln": "log"},
}
ADVICE = {
    "|": "write Abs(x) for an absolute value, and p[x, y] for a conditional probability",
    "!": "write factorial(k)",
    "'": "write D(f(x), x) for a derivative",
    "∂": "write D(expression, x) for a derivative",
    "\\": "write the formula as in Python, not in TeX",
    "for": "write Sum(z[i], i), with no loop",
    ":": "write W[i] for a row, W.T[j] for a column, and Sum(z[s], (s, 1, t)) for part of a sum",
    **dict.fromkeys("Σ∑", "write Sum(expression, i)"),
    **dict.fromkeys("{}", "use round brackets"),
    **dict.fromkeys("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "write a subscript as z[i]"),
}


def tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each token with its position, and then an empty one."""
    for match in _TOKEN.finditer(text):
        token, start = match[0], match.start()
        if token[0] in RAISED:
            digits = token.translate(str.maketrans(RAISED, "0123456789-"))
            yield from ((part, start) for part in ("**", *re.findall(r"-|[0-9]+", digits)))
        else:
            token = re.sub(r"^[a-z]+\.", "", token)
            yield _SPELLINGS.get(token) or _spelt(token), start
    yield "", len(text)


def _spelt(token: str) -> str:
    """A Greek letter by its name. A capital sigma is more likely a sum."""
    letter = unicodedata.name(token, "") if len(token) == 1 and token not in ADVICE else ""
    if not (greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", letter)):
        return token
    name = greek[2].lower().replace("lamda", "lambda")
    return name if greek[1] == "SMALL" else name.title()

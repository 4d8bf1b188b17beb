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
# The message for each token that people type, and that the language does not have.
ADVICE = {
    "|": "token.bar",
    "!": "token.factorial",
    "'": "token.prime",
    "∂": "token.partial",
    "\\": "token.backslash",
    "for": "token.for",
    ":": "token.colon",
    **dict.fromkeys("Σ∑", "token.sigma"),
    **dict.fromkeys("{}", "token.brace"),
    **dict.fromkeys("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "token.subscript"),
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
            yield _SPELLINGS.get(token) or _greek_name(token), start
    yield "", len(text)


def _greek_name(token: str) -> str:
    """The name of a Greek letter. Any other token is unchanged, and so is Σ, which is more likely a sum."""
    letter = unicodedata.name(token, "") if len(token) == 1 and token not in ADVICE else ""
    if not (greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", letter)):
        return token
    name = greek[2].lower().replace("lamda", "lambda")
    return name if greek[1] == "SMALL" else name.title()

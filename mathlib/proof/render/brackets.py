"""The sizes of brackets in TeX, and the places where a line may break."""

import re
from collections.abc import Sequence

_SHORT = 26  # symbols that fit on one line of a phone


def fence(text: str, left: str = "(", right: str = ")") -> str:
    """Brackets of a fixed size, so that a line can break between them."""
    outer = text
    while (flat := re.sub(r"[_^]\{[^{}]*\}", "", outer)) != outer:
        outer = flat
    if re.search(r"\\(?:frac|int|bigg|begin)", outer):
        size = "bigg"
    elif re.search(r"\\(?:sum|prod|Big|lim)", outer):
        size = "Big"
    elif re.search(r"[(\[]", outer):
        size = "big"
    else:
        return f"{left}{text}{right}"
    return rf"\{size}l{left}{text}\{size}r{right}"


def shrunk(tex: str) -> str:
    """Above or below a fraction's line everything is text-size, so no bracket need be tall."""
    return re.sub(r"\\(?:bigg|Big)(?=[lr])", r"\\big", tex)


def width(*pieces: str) -> int:
    """Roughly how many letters wide some TeX is."""
    tex = re.sub(r"\\(?:[bB]igg?[lr]|left|right|math[a-z]+|text|tilde|bar|hat)\b|\\\W", "", "".join(pieces))
    tex = re.sub(r"\\(?:sum|prod|int|log|exp|lim|max|min)(?![a-z])", "xxx", tex)
    tex = (
        re.sub(r"\\(?!frac)[A-Za-z]+", "x", tex).replace(" + ", "xx+").replace(" - ", "xx-").replace(" ", "")
    )
    while True:  # from the innermost braces outwards
        before = tex
        tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: max(m[1], m[2], key=len) + "x", tex)
        tex = re.sub(r"[_^]\{([^{}]*)\}", lambda m: m[1][::2], tex)
        if tex == before:
            tex = re.sub(r"(?<![}_^])(?<!\\frac)\{([^{}]*)\}", r"\1", tex)
        if tex == before:
            return len(re.sub(r"[{}_^]", "", tex))


def pieces(tex: str) -> list[str]:
    """Split before each + or -, except within a short bracket, and before a bracket in a long product."""
    breaks: list[int] = []
    openings: list[int] = []
    depth = 0  # of groups, which a break may not enter
    for match in re.finditer(
        r"\\(?:left|right|begin|end)\b|(?:\\,(?:\\[bB]igg?l)?)?[(\[]|\\.|[{})\]]| [+-] ", tex
    ):
        token = match[0]
        if token in ("{", r"\left", r"\begin"):
            depth += 1
        elif token in ("}", r"\right", r"\end"):
            depth -= 1
        if depth:
            continue
        if token[0] == " ":
            breaks.append(match.start())
        elif token[-1] in "([":
            openings.append(match.start())
        elif token in ")]" and openings:
            start = openings.pop()
            within = [position for position in breaks if position > start]
            breaks = [position for position in breaks if position < start]
            is_factor = start and tex.startswith(r"\,", start)
            if is_factor and width(tex[max(breaks, default=0) : match.end()]) > _SHORT:
                breaks.append(start)
            if width(tex[start : match.end()]) > _SHORT:
                breaks += within
    found = [tex[start:end] for start, end in zip([0, *breaks], [*breaks, len(tex)], strict=True)]
    return [found[0], *("{}" + piece for piece in found[1:])]


def phrases(pieces: Sequence[str]) -> list[str]:
    """The parts of a side that may each start a line. Where one carries on a product, it shows the sign."""
    return [re.sub(r"^\{\}\\,", r"{} \\cdot ", phrase) for phrase in _rejoined(pieces)]


def _rejoined(pieces: Sequence[str], level: int = 0) -> list[str]:
    """Rejoin pieces, so that a line breaks inside brackets only if their term is too wide for a phone."""
    if len(pieces) < 2:
        return list(pieces)
    terms: list[list[str]] = []
    depth = 0
    for piece in pieces:
        if depth <= level:
            terms.append([])
        terms[-1].append(piece)
        depth += sum(map(piece.count, "([")) - sum(map(piece.count, ")]"))
    joined = (["".join(term)] if width(*term) <= _SHORT else _rejoined(term, level + 1) for term in terms)
    return [phrase for term in joined for phrase in term]

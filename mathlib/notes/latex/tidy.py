"""Drop what is only layout, and give everything else one spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from .spellings import BARE_WORDS, FUNCTIONS, GREEK, commands, standard_spelling
from .tokens import MAX_DEPTH, Item, too_deep

_SIZES = commands("left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm")
_IGNORED = (
    *commands("displaystyle textstyle scriptstyle limits nolimits nonumber notag mathstrut strut hline"),
    *commands("small large Large LARGE huge Huge normalsize footnotesize tiny thinspace enspace space it"),
    *commands("boxed mathop mathit underline cancel bcancel xcancel ensuremath mathrel mathbin qedhere"),
    *(r"\,", r"\;", r"\:", r"\!", r"\>", "\\ ", "\\\n", "~", "&", "\u200b"),
)
_IGNORED_WITH_ARGUMENT = commands(
    "label tag color textcolor hspace vspace phantom vphantom hphantom eqref ref"
)
_FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\text", r"\sf": r"\text", r"\cal": r"\mathcal"}
_FRACTIONS = {r"\over": r"\frac", r"\choose": r"\binom"}
_BARS = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert"}
_PAIRS = {(":", "="): ":=", ("=", "="): "=", ("<", "="): "<=", (">", "="): ">=", (r"\not", "="): "!="}
_PAIRS |= {("=", ">"): r"\implies", ("-", ">"): r"\to", (r"\cdot", r"\cdot"): "^", ("|", "|"): r"\|"}
_TABLES = ("cases", "dcases", "matrix", "bmatrix", "pmatrix", "vmatrix", "Bmatrix", "smallmatrix")
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ", "0123456789T", strict=True))
_NAMED_OPERATORS = (*FUNCTIONS, "max", "min", "lim")


def tidy(items: Sequence[Item], depth: int = 0) -> list[Item]:
    """The same formula with no spacing, sizes, colours or alignment, and with its words and numbers whole.

    A word, whether bare or from ``\\text``, becomes an item ``\\word`` with the word as its one child.
    """
    if depth > MAX_DEPTH and items:
        raise too_deep(items[0].position)
    pending = [item._replace(text=standard_spelling(item.text)) for item in reversed(items)]
    result: list[Item] = []
    while pending:
        result += _tidy_next(pending, depth)
    return _with_infix_fraction(_with_pairs_joined(list(_with_runs_joined(result))))


def _tidy_next(pending: list[Item], depth: int) -> list[Item]:
    """Take one item, with any arguments that go with it, and return what stands in its place."""
    item = pending.pop()
    text = item.text
    if text == "{":
        return [item._replace(children=tuple(tidy(item.children, depth + 1)))]
    if text in _IGNORED:
        return [item._replace(text=" ")]
    if text in _IGNORED_WITH_ARGUMENT:
        _argument(pending, item)
        return []
    if text in _SIZES:
        return _sized_bracket(item, _argument(pending, item))
    if text == r"\text":
        return _words(item, _argument(pending, item).source)
    if text == r"\begin":
        return _environment(item, pending, depth)
    if text == r"\end":
        _argument(pending, item)
        return []
    if text == r"\\" and pending and pending[-1].text == "[":  # extra space between rows, as in \\[2pt]
        following = "".join(each.text for each in pending[:-12:-1])
        if spacing := re.match(r"\[-?[\d.]+[a-z]{2}\]", following):
            del pending[-len(spacing[0]) :]
        return [item]
    if text in _FONT_SWITCHES:
        rest = Item("{", item.position, tuple(reversed(pending)))
        pending[:] = [rest, item._replace(text=_FONT_SWITCHES[text])]
        return []
    if text in (r"\underbrace", r"\overbrace"):
        content = _argument(pending, item)
        if _next_text(pending) in ("_", "^"):
            pending.pop()
            if _argument(pending, item).text == r"\text":
                _argument(pending, item)
        pending.append(content)
        return []
    if text in (r"\overset", r"\stackrel", r"\underset"):
        pending += reversed(_stacked(item, _argument(pending, item), _argument(pending, item)))
        return []
    if text in _RAISED:
        return [item._replace(text="^"), item._replace(text=_RAISED[text])]
    return [item]


def _next_text(pending: list[Item]) -> str:
    while pending and pending[-1].text == " ":
        pending.pop()
    return pending[-1].text if pending else ""


def _argument(pending: list[Item], command: Item) -> Item:
    if _next_text(pending) == r"\cdot":  # the star of \tag* or \operatorname*
        pending.pop()
    return pending.pop() if _next_text(pending) else Item("{", command.position)


def _sized_bracket(size: Item, bracket: Item) -> list[Item]:
    if bracket.text == ".":
        return []
    side = {r"\left": "l", r"\right": "r"}.get(size.text, size.text[-1])
    angles = {"<": r"\langle", ">": r"\rangle"}
    return [bracket._replace(text=_BARS.get((side, bracket.text)) or angles.get(bracket.text, bracket.text))]


def _stacked(command: Item, note: Item, main: Item) -> list[Item]:
    """Something with a note above or below it. The note matters only under an operator, or as "def"."""
    if command.text == r"\underset" and re.search("max|min|lim|sum|prod|inf|sup", main.source):
        return [*(main.children or [main]), Item("_", command.position), note]
    if main.source.strip() == "=" and re.search("def|triangle|Delta", note.source):
        return [main._replace(text=":=", children=())]
    return [child._replace(text=standard_spelling(child.text)) for child in main.children or [main]]


def _words(item: Item, words: str) -> list[Item]:
    words = re.sub(r"\\[ ,;:]|~", " ", words)
    if not words.strip():
        return []
    if words.strip() in _NAMED_OPERATORS:
        return [item._replace(text="\\" + words.strip())]
    if re.fullmatch(r"[A-Za-z0-9]", words.strip()) or words.strip() in (*GREEK, r"\top"):
        return [Item("{", item.position, (item._replace(text=words.strip()),))]
    return [_word(words, item.position)]


def _word(words: str, position: int) -> Item:
    return Item(r"\word", position, (Item(words, position),))


def _environment(begin: Item, pending: list[Item], depth: int) -> list[Item]:
    """A matrix or a list of cases becomes one item. Any other environment is only alignment."""
    name = _argument(pending, begin).source.strip().rstrip("*")
    if name in ("array", "alignat", "alignedat"):
        _argument(pending, begin)
    if name not in _TABLES:
        return []
    inside, n_open = [], 1
    while pending and n_open:
        item = pending.pop()
        n_open += {r"\begin": 1, r"\end": -1}.get(item.text, 0)
        inside.append(item._replace(text=r"\column") if item.text == "&" and n_open == 1 else item)
    _argument(pending, begin)
    kind = r"\cases" if name.endswith("cases") else r"\matrix"
    return [Item(kind, begin.position, tuple(tidy(inside[:-1], depth + 1)))]


def _kind_of(item: Item) -> str:
    if len(item.text) != 1:
        return "other"
    if item.text in "0123456789.":
        return "digits"
    if item.text.isalpha():
        return "letters" if item.text.isascii() else "foreign"
    return "other"


def _with_runs_joined(items: list[Item]) -> Iterator[Item]:
    """Make numbers of digits and words of letters, and drop the spaces.

    A script takes only one character, so ``x_ij`` and ``x^23`` are left as TeX prints them.
    """
    previous = ""
    runs = [(kind, list(group)) for kind, group in groupby(items, _kind_of)]
    for (kind, run), (_, following) in pairwise([*runs, ("", [Item("", 0)])]):
        if kind != "other" and previous in ("_", "^"):
            yield run.pop(0)
        if kind == "other":
            run = [item for item in run if item.text != " "]
            yield from run
        elif kind == "digits":
            yield from _numbers(run, is_after_fraction=previous == r"\frac")
        elif kind == "letters" and _is_an_acronym(run, following[0]):
            yield _word("".join(item.text for item in run), run[0].position)
        elif kind == "letters":
            yield from _letters(run)
        elif run:
            yield _word("".join(item.text for item in run), run[0].position)
        if run or kind != "other":
            previous = run[-1].text if run else ""


def _is_an_acronym(run: list[Item], following: Item) -> bool:
    """Whether capitals before a bracket name a function, as LL and MSE do. In AB(C + D) they may not."""
    text = "".join(item.text for item in run)
    return (
        following.text == "(" and text.isupper() and (len(text) > 2 or text in ("LL", "CE", "KL", "JS", "MI"))
    )


def _numbers(run: list[Item], *, is_after_fraction: bool) -> Iterator[Item]:
    pattern = r"." if is_after_fraction else r"\.\.\.+|\d*\.?\d+|\."  # \frac12 is a half
    for match in re.finditer(pattern, "".join(item.text for item in run)):
        yield run[match.start()]._replace(text=r"\dots" if match[0].startswith("..") else match[0])


def _letters(run: list[Item]) -> Iterator[Item]:
    """Letters side by side are a product, unless they spell a function or are long enough to be a word."""
    text = "".join(item.text for item in run)
    is_a_word = len(text) > 3 and re.search("[aeiouAEIOU]", text) and not re.search("[a-z][A-Z]$", text)
    start = 0
    parts = [text] if text.startswith("arg") else re.split(f"({'|'.join(BARE_WORDS)})", text)
    if len(parts) > 1 and max(map(len, parts[::2])) > 2:  # as in "logistic", which holds no logarithm
        parts = [text]
    for part in filter(None, parts):
        position = run[start].position
        if part in _NAMED_OPERATORS:
            yield Item("\\" + part, position)
        elif part in (*BARE_WORDS, "Var", "var", "Cov", "cov", "tr", "Tr", "KL", "Pr", "det") or (
            is_a_word and part == text
        ):
            yield _word(part, position)
        else:
            yield from run[start : start + len(part)]
        start += len(part)


def _with_pairs_joined(items: list[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        if item.text == "{" and not item.children and (not joined or joined[-1].text not in ("_", "^")):
            continue
        if joined and (joined[-1].text, item.text) in _PAIRS:
            joined[-1] = joined[-1]._replace(text=_PAIRS[joined[-1].text, item.text])
        else:
            joined.append(item)
    return joined


def _with_infix_fraction(items: list[Item]) -> list[Item]:
    r"""Write ``{a \over b}`` as ``\frac{a}{b}``."""
    for place, item in enumerate(items):
        if item.text in _FRACTIONS:
            halves = (Item("{", item.position, tuple(half)) for half in (items[:place], items[place + 1 :]))
            return [item._replace(text=_FRACTIONS[item.text]), *halves]
    return items

"""One of the book's derivations, written as a sheet for a reader to change."""

from collections.abc import Iterable

from mathlib.locale import Message
from mathlib.proof.recipes import Call, Recipe


def working(recipe: Recipe) -> str:
    """The lines of a derivation, each with its reason as a comment."""
    lines = [_on_one_line(recipe.start)]
    for step in recipe.steps:
        line = _on_one_line(step.line)
        reason = _on_one_line(step.reason)
        lines.append(f"{line}  # {reason}" if reason else line)
    return "\n".join(lines)


def setting(recipe: Recipe) -> list[str]:
    """The lines that a derivation is read under, and the names of the earlier results that it draws on."""
    lines = declaration_lines(recipe.setup)
    if recipe.where:
        lines.append(f"# {Message('sheet.only-where', condition=recipe.where)}")
    labels = dict.fromkeys(lemma.label for step in recipe.steps for lemma in step.lemmas)
    return lines + [f"# {Message('sheet.may-draw-on', label=label)}" for label in labels if label]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def declaration_lines(calls: Iterable[Call]) -> list[str]:
    """Write each call as a line. Neighbours that declare the same kind of name share one."""
    lines: list[tuple[str, list[str], str]] = []
    for call in calls:
        keyword, subjects, ending = _parts(call)
        can_share = call.method not in ("define", "assume", "independent")
        for subject in subjects:
            if can_share and lines and (lines[-1][0], lines[-1][2]) == (keyword, ending):
                lines[-1][1].append(subject)
            else:
                lines.append((keyword, [subject], ending))
    return [f"{keyword} {', '.join(subjects)}{ending}" for keyword, subjects, ending in lines]


def _parts(call: Call) -> tuple[str, list[str], str]:
    """The keyword of a call's line, what it declares, and how the line ends."""
    arguments, options = call.arguments, call.options
    if call.method == "index":
        return "index", [arguments[0]], f" to {arguments[1]}"
    if call.method == "define":
        return "let", [f"{arguments[0]} = {arguments[1]}"], ""
    if call.method == "assume":
        return "assume", list(arguments), f" where {options['where']}" if options.get("where") else ""
    keyword = f"joint {call.method}" if options.get("joint") else call.method
    return keyword, [", ".join(arguments)], " with zeros" if options.get("zeros") else ""

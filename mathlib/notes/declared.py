"""Say in words what a line of a sheet has declared, so that its author can see how it was read."""

from mathlib.locale import Message, with_commas
from mathlib.proof.recipes import Call
from mathlib.proof.working import entries, index_names

_DOMAINS = {
    "real": "declared.real",
    "positive": "declared.positive",
    "nonnegative": "declared.nonnegative",
    "integer": "declared.integer",
    "indicator": "declared.indicator",
    "random": "declared.random",
    "independent": "declared.independent",
}


def declared(keyword: str, call: Call) -> Message:
    """Describe a declaration, with its formulas between backticks."""
    arguments, options = call.arguments, call.options
    if keyword == "use":
        return Message("declared.standard")
    if call.method == "assume" and options.get("where"):
        return Message("declared.hypothesis-where", hypothesis=arguments[0], condition=options["where"])
    if call.method == "assume":
        return Message("declared.hypothesis", hypothesis=arguments[0])
    if call.method == "index":
        names = with_commas(f"`{name}`" for name in index_names(arguments[0]))
        return Message("declared.index", names=names, size=arguments[1])
    names = with_commas(f"`{name}`" for text in arguments for name in entries(text))
    if call.method == "distribution":
        over = Message("declared.all-indices" if options.get("joint") else "declared.last-index")
        key = "declared.distribution-with-zeros" if options.get("zeros") else "declared.distribution"
        return Message(key, names=names, over=over)
    return Message(_DOMAINS[call.method], names=names)

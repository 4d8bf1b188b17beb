"""Sheets to start from. The workbench opens with the first."""

from mathlib.locale import Message


def examples() -> dict[str, str]:
    """Each sheet by its title, with its comments in the current language."""
    chain_rule = Message("example.chain-rule")
    largest = Message("example.largest")
    one_is_false = Message("example.one-is-false")
    quotient = Message("example.quotient")
    differentiate = Message("example.differentiate")
    sheets = {
        Message("example.slope"): f"""\
real s
let sigma(s) = 1 / (1 + exp(-s))

D(sigma(s), s)
= exp(-s) / (1 + exp(-s))^2  # {chain_rule}
= sigma(s) * (1 - sigma(s))
<= 1/4  # {largest}
""",
        Message("example.mistake"): f"""\
# {one_is_false}
index i, j to n
real z[i]
let Z = Sum(exp(z[j]), j)
let p(i) = exp(z[i]) / Z

D(log(p(i)), z[j])
= D(z[i] - log(Z), z[j])  # {quotient}
= 1 - p(j)
""",
        Message("example.backpropagation"): f"""\
use standard
index l to d
real W[i, l], x[l], b[i]
distribution q[i]
let z = W @ x + b
let J = cross_entropy(q, softmax(z))

D(J, W)
= outer(D(J, z), x)  # {chain_rule}
= outer(softmax(z) - q, x)
""",
        Message("example.hypotheses"): """\
use standard
real z[i], t
assume 0 < t < 1

t * (1 - t) > 0
softmax(z)[i] > softmax(z)[j] where z[i] > z[j]
""",
        Message("example.question"): f"""\
use standard
real s

ask D(log(sigmoid(s)), s) using sigmoid, s  # {differentiate}
""",
    }
    return {str(title): sheet for title, sheet in sheets.items()}

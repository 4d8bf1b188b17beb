"""The convention 0 log 0 = 0, in a product that was written under it."""

from collections.abc import Callable

from ..syntax.operations import Op
from ..syntax.tree import ZERO_LOG_ZERO, Node, apply, div, mul, neg, subtract

_MAX_POWER = 8  # the highest power of a logarithm that is written out as a product


def with_convention(product: Node, is_defined: Callable[[Node], bool]) -> Node:
    """Rewrite a product with a factor that may be undefined, using xlogy(a, b): a log b, or 0 if a = b = 0.

    The other factors are multiplied into that one until they reach its logarithms. Where every factor is
    defined this changes nothing, and elsewhere xlogy is defined only if the other factors come to zero.
    """
    factors = list(product.args)
    maybe_undefined = [place for place, factor in enumerate(factors) if not is_defined(factor)]
    if not maybe_undefined:
        return product
    last = factors.pop(maybe_undefined[-1])
    return _weighted(_product(*factors), last, is_defined)


def _product(*factors: Node) -> Node:
    """A product under the convention."""
    return Node(Op.MUL, factors, ZERO_LOG_ZERO) if len(factors) > 1 else factors[0]


def _weighted(weight: Node, factor: Node, is_defined: Callable[[Node], bool]) -> Node:
    """The weight times the factor, by the distributive law, and log(a / b) = -log(b / a) or log a - log b."""
    args = factor.args
    if not is_defined(factor):
        match factor.op:
            case Op.LOG if args[0].op is Op.DIV and not is_defined(args[0]):
                top, bottom = args[0].args
                if is_defined(div(bottom, top)):
                    return neg(apply(Op.XLOGY, weight, div(bottom, top)))
                return subtract(apply(Op.XLOGY, weight, top), apply(Op.XLOGY, weight, bottom))
            case Op.LOG:
                return apply(Op.XLOGY, weight, args[0])
            case Op.ADD | Op.NEG:
                return factor.having(*(_weighted(weight, arg, is_defined) for arg in args))
            case Op.DIV | Op.WHERE:
                return factor.having(_weighted(weight, args[0], is_defined), *args[1:])
            case Op.MUL if factor.name == ZERO_LOG_ZERO:
                return with_convention(_product(weight, *args), is_defined)
            case Op.MUL:  # the weight excuses a logarithm here, but the other factors do not
                first = next(
                    place for place, arg in enumerate(args) if not is_defined(arg) or arg is args[-1]
                )
                return mul(*args[:first], _weighted(weight, args[first], is_defined), *args[first + 1 :])
            case Op.POW if args[1].op is Op.NUM and 0 < args[1].value <= _MAX_POWER:
                return with_convention(_product(weight, *[args[0]] * args[1].value), is_defined)
    return mul(weight, factor)

"""Matrix notation, written out in indices, means what it means to NumPy."""

import random

import numpy as np
import pytest

from mathlib.proof import Context, StatementError
from mathlib.proof.syntax.arrays import axes
from mathlib.proof.syntax.parser import parse_array
from tools.mutants.oracle import Oracle, mp

SHAPES = {"r": "", "u": "n", "v": "m", "w": "d", "A": "nm", "B": "mn", "C": "md", "S": "nn"}
FORMS = """
    (_+_) (_-_) (_*_) (_@_) (_@_) (_@_) (_@_) (_).T (_).T outer(_,_) diag(_) trace(_) sum(_) max(_)
    mean(_) norm(_) abs(_) (_)**2 sum(_,axis=0) sum(_,axis=1) maximum(_,_) (_>_)*1 (_+eye(n)) (ones(m)*_)
"""
NUMPY = {
    name: getattr(np, name)
    for name in ["diag", "sum", "max", "mean", "abs", "maximum", "eye", "ones", "outer", "trace"]
}
NUMPY["norm"] = np.linalg.norm


def expression(chance, depth):
    if depth == 0:
        return chance.choice(list(SHAPES))
    first, *rest = chance.choice(FORMS.split()).split("_")
    return first + "".join(expression(chance, chance.randrange(depth)) + piece for piece in rest)


def declared(sizes, symbolic):
    c = Context()
    for name, size in sizes.items():
        c.index(f"{name}1 {name}2", size=name if symbolic else size)
    for name, shape in SHAPES.items():
        c.real(name + "".join(f"[{size}{place}]" for place, size in enumerate(shape, start=1)))
    return c._scope


@pytest.mark.parametrize("seed", range(6))
def test_an_expression_has_numpys_shape_and_entries(seed):
    chance, compared, refused = random.Random(seed), 0, 0
    sizes = dict(zip("nmd", chance.sample([2, 3, 4, 5], 3), strict=True))
    scope, numbers = declared(sizes, symbolic=seed % 2), np.random.default_rng(seed)
    arrays = {
        name: numbers.integers(-3, 4, [sizes[s] for s in shape]) * 1.0 for name, shape in SHAPES.items()
    }
    values = {
        (name, tuple(k + 1 for k in place)): mp.mpf(value)
        for name, array in arrays.items()
        for place, value in np.ndenumerate(array)
    }
    for _ in range(250):
        text = expression(chance, 3)
        if not seed % 2:
            text = text.replace("(n)", f"({sizes['n']})").replace("(m)", f"({sizes['m']})")
        try:
            array = parse_array(scope, text)
        except StatementError:
            refused += 1
            continue
        expected = eval(text, NUMPY | arrays | sizes)  # what we accept, NumPy must accept
        assert np.shape(expected) == tuple(sizes.get(size, size) for size in array.shape), text
        found = [float(at(array.whole)) for _, at in Oracle({}, sizes, values).cases(axes(array.shape))]
        assert found == pytest.approx(np.ravel(expected)), text
        compared += 1
    assert min(compared, refused) > 50

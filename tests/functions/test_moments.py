import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mathlib import skewness
from tools.samples import hard_inputs

pytestmark = pytest.mark.filterwarnings("error")


def test_skewness_is_accurate_on_hard_inputs():
    for x in hard_inputs.samples(200):
        assert hard_inputs.relative_error(skewness(x), hard_inputs.skewness(x)) < 1e-12


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1e12, 1e12 + 1),
        (0.7, np.nextafter(0.7, 1)),
        (0, 5e-324),
        (-1.7e308, 1.7e308),
        (2**62, 2**62 + 1),
        (-(2**63), 2**63 - 1),
    ],
)
def test_shift_and_scale_do_not_matter(low, high):
    assert skewness([low, low, high]) == pytest.approx(0.5**0.5, rel=1e-14)


@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), None])
def test_any_axis(axis):
    x = np.random.default_rng(0).exponential(size=(3, 4, 5))
    assert_allclose(skewness(x, axis), stats.skew(x, axis), strict=True)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([0.7] * 6, "no spread"),
        (3, "no spread"),
        ([[1, 2], [3, 3]], r"x\[1, :\], has no spread"),
        ([], "empty"),
        ([1, None], "missing"),
        ([1, np.inf], "finite"),
    ],
)
def test_undefined_skewness(x, message):
    with pytest.raises(ValueError, match=message):
        skewness(x)

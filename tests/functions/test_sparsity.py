from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mathlib import sparsemax

pytestmark = pytest.mark.filterwarnings("error")


def exact(z):
    """Project onto the plane where the sum is 1, drop the classes that go negative, and repeat."""
    z = kept = [Fraction(float(score)) for score in z]
    while min(kept) < (threshold := (sum(kept) - 1) / len(kept)):
        kept = [score for score in kept if score >= threshold]
    return [float(max(score - threshold, 0)) for score in z]


@pytest.mark.parametrize("spread", [1e-3, 0.3, 10])
@pytest.mark.parametrize("shift", [0, -1e15])
def test_batches_agree_with_exact_arithmetic(spread, shift):
    z = shift + spread * np.random.default_rng(0).normal(size=(3, 4, 9))
    expected = np.apply_along_axis(exact, -1, z)
    assert_allclose(sparsemax(z), expected, rtol=0, atol=1e-15)
    assert_array_equal(sparsemax(z) == 0, expected == 0)


@pytest.mark.parametrize(
    ("z", "expected"),
    [
        ([1, 0.5, -1], [0.75, 0.25, 0]),
        ([1, 0], [1, 0]),
        ([-7], [1]),
        ([1e17, 1e17], [0.5, 0.5]),
        ([1e308, -1e308, 1e308], [0.5, 0, 0.5]),
        ([0, -1e308, -1e308], [1, 0, 0]),
        (np.float32([3e38, -3e38, 3e38]), [0.5, 0, 0.5]),
        ([0, -np.inf, 0.5], [0.25, 0, 0.75]),
        ([[np.inf, 1e308], [2, 2]], [[1, 0], [0.5, 0.5]]),
    ],
)
def test_exact_answers(z, expected):
    assert_array_equal(sparsemax(z), expected)


def test_a_long_row_sums_to_one():
    z = np.full(100_000, -0.9)
    z[0] = 0
    assert sparsemax(z).sum() == pytest.approx(1, abs=1e-11)


def test_a_long_float32_row_sums_to_one():
    z = np.float32(1e-5 * np.random.default_rng(0).normal(size=50_000))
    z[0] = 0.9
    assert sparsemax(z).sum(dtype=float) == pytest.approx(1, abs=1e-7)

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mathlib import conditional_entropy, entropy, kl_divergence, mutual_information, softmax
from tools.samples import hard_inputs

pytestmark = pytest.mark.filterwarnings("error")


def test_entropy_and_divergence_are_accurate_on_hard_inputs():
    for p, q in hard_inputs.pairs(200):
        assert hard_inputs.relative_error(entropy(q), hard_inputs.entropy(q)) < 1e-12
        assert hard_inputs.relative_error(kl_divergence(p, q), hard_inputs.kl_divergence(p, q)) < 1e-12


def test_zero_probabilities():
    assert entropy(softmax([1, 1, 1, -np.inf])) == pytest.approx(np.log(3))
    assert kl_divergence([0, 1, 0], [0, 0.5, 0.5], base=2) == 1
    assert kl_divergence([0.5, 0.5], [1, 0]) == np.inf
    assert kl_divergence([0.2, 0.8, 0], [0.2, 0.8, 0]) == 0
    assert kl_divergence([1, 0], [5e-324, 1]) == pytest.approx(-np.log(5e-324))
    assert not np.signbit(entropy([0, 1]))


@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), None])
def test_any_axis(axis):
    p, q = (softmax(z, axis) for z in np.random.default_rng(0).normal(size=(2, 3, 4, 5)))
    assert_allclose(entropy(p, axis), stats.entropy(p, axis=axis), strict=True)
    assert_allclose(kl_divergence(p, q, axis), stats.entropy(p, q, axis=axis), strict=True)


def test_divergence_broadcasts_over_rows_but_not_over_outcomes():
    assert_allclose(kl_divergence([[1, 0], [0.5, 0.5]], [0.5, 0.5], base=2), [1, 0])
    for q in ([0.5], [0.2, 0.3, 0.5]):
        with pytest.raises(ValueError, match="same outcomes"):
            kl_divergence([0.5, 0.5], q)


def test_series_in_different_orders_are_refused():
    p = pd.Series({"a": 0.9, "b": 0.1})
    with pytest.raises(ValueError, match="different orders"):
        kl_divergence(p, p[::-1])


@pytest.mark.parametrize(
    ("p", "message"),
    [
        ([-1, -1], r"p\[0\] is -1"),
        ([0.5, np.nan], r"p\[1\] is nan"),
        ([[0.5, 0.5], [0.5, 0.6]], r"p\[1, :\], sums to 1.1"),
        ([3, 1], "sums to 4"),
        ([], "empty"),
    ],
)
def test_what_is_not_a_distribution_is_refused(p, message):
    with pytest.raises(ValueError, match=message):
        entropy(p)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_rounding_error_is_tolerated(dtype):
    assert entropy(np.full(7_000, 1 / 7_000, dtype)) == pytest.approx(np.log(7_000))


@pytest.mark.parametrize("base", [1, 0, -2, np.inf, "e"])
def test_bad_base(base):
    with pytest.raises(ValueError, match="base"):
        entropy([1], base=base)


def test_chain_rule_with_an_empty_row_and_column():
    joint = np.pad(softmax(np.random.default_rng(0).normal(size=(3, 4)), None), (0, 1))
    assert conditional_entropy(joint) == pytest.approx(entropy(joint, None) - entropy(joint.sum(axis=1)))
    assert mutual_information(joint) == pytest.approx(entropy(joint.sum(axis=0)) - conditional_entropy(joint))


def test_mutual_information_at_the_extremes():
    assert 0 <= mutual_information(np.outer([0.1, 0.2, 0.7], [0.3, 0.7])) < 1e-30
    assert_allclose(mutual_information([[1, 0], [0, 1e-200]]), entropy([1, 1e-200]), rtol=1e-12)


@pytest.mark.parametrize("function", [conditional_entropy, mutual_information])
def test_bad_joint_tables(function):
    with pytest.raises(ValueError, match=r"joint sums to 1\.1"):
        function([[0.5, 0.1], [0.25, 0.25]])
    with pytest.raises(ValueError, match="rows x and columns y"):
        function([0.5, 0.5])

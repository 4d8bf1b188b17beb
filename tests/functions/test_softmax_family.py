import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from mathlib import log_softmax, logsumexp, softmax, softmax_jacobian
from mathlib.functions import _softmax_plain
from tools.samples import hard_inputs

pytestmark = pytest.mark.filterwarnings("error")
inf, nan = np.inf, np.nan


def test_log_softmax_is_within_four_ulp_tuned_and_plain():
    for z in hard_inputs.logits(200):
        exact = hard_inputs.log_softmax(z)
        assert hard_inputs.ulps(log_softmax(z), exact) <= 4
        assert hard_inputs.ulps(_softmax_plain.log_softmax(z[None], z.max()[None, None]), exact) <= 4


@pytest.mark.parametrize("n_equal", [31, 127, 5_000])
def test_log_softmax_is_within_four_ulp_when_many_equal_logits_trail(n_equal):
    tops, others = np.random.default_rng(0).normal([[40], [0]], size=(2, 200))
    computed = log_softmax(np.c_[tops, np.repeat(others[:, None], n_equal, axis=1)])[:, 0]
    with mpmath.workdps(40):
        exact = [
            -mpmath.log1p(n_equal * mpmath.exp(mpmath.mpf(b) - a)) for a, b in zip(tops, others, strict=True)
        ]
    assert hard_inputs.ulps(computed, exact) <= 4


def test_softmax_is_no_worse_than_scipy():
    for z in hard_inputs.logits(200):
        exact = hard_inputs.softmax(z)
        assert hard_inputs.ulps(softmax(z), exact) <= hard_inputs.ulps(special.softmax(z), exact) + 3


def test_logsumexp_is_accurate():
    for z in hard_inputs.logits(100):
        assert logsumexp(z) == pytest.approx(float(hard_inputs.logsumexp(z)), rel=1e-15, abs=1e-15)
    assert logsumexp([0, -50]) == pytest.approx(np.exp(-50), rel=1e-15, abs=0)


@pytest.mark.parametrize("shape", [(30_000, 3), (5_000, 17), (900, 100), (3, 40_000)])
@pytest.mark.parametrize("offset", [0, -300, 720, 1e5])
@pytest.mark.parametrize("function", [softmax, log_softmax, logsumexp])
def test_tuned_blocks_agree_with_the_plain_formula(function, offset, shape):
    rng = np.random.default_rng(0)
    z = rng.normal(offset, 20, size=shape).round(1)  # rounded, to make ties
    z[:, 1:][rng.random(shape)[:, 1:] < 0.1] = -inf
    with np.errstate(invalid="ignore"):
        plain = getattr(_softmax_plain, function.__name__)(z, z.max(axis=1, keepdims=True))
    assert_allclose(function(z), plain.squeeze(), rtol=2e-15)


@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), (2, 1), None])
@pytest.mark.parametrize("function", [softmax, log_softmax, logsumexp])
def test_any_axis(function, axis):
    z = np.random.default_rng(0).normal(size=(3, 4, 5))
    assert_allclose(
        function(z, axis), getattr(special, function.__name__)(z, axis=axis), rtol=1e-13, strict=True
    )


def test_masks_and_one_infinite_logit():
    z = [[2, inf, -1], [1, 1, -inf], [-inf, 5, -inf]]
    assert_array_equal(softmax(z), [[0, 1, 0], [0.5, 0.5, 0], [0, 1, 0]])
    assert_allclose(log_softmax(z), [[-inf, 0, -inf], [-np.log(2), -np.log(2), -inf], [-inf, 0, -inf]])
    assert_array_equal(softmax(z, temperature=3), softmax(z))
    assert_array_equal(logsumexp([[inf, inf], [-inf, -inf], [-inf, 2]]), [inf, -inf, 2])


@pytest.mark.parametrize("function", [softmax, log_softmax, softmax_jacobian])
@pytest.mark.parametrize(
    ("row", "cause"), [([-inf, -inf], "all -inf"), ([inf, nan], "NaN"), ([inf, inf], r"more than one \+inf")]
)
def test_an_undefined_row_is_named(function, row, cause):
    with pytest.raises(ValueError, match=rf"row 1, z\[:, 1\], .*{cause}"):
        function(np.transpose([[0, 0], row]), axis=0)


def test_logsumexp_refuses_missing_values():
    with pytest.raises(ValueError, match="NaN or a missing value"):
        logsumexp(pd.Series([1, None], dtype="Int64"))


def test_empty_and_scalar_input():
    assert softmax(np.empty((0, 3))).shape == (0, 3)
    assert (softmax(7), log_softmax(7), logsumexp(7), logsumexp([])) == (1, 0, 7, -inf)
    with pytest.raises(ValueError, match="empty"):
        softmax([])


def test_many_float16_zeros_are_uniform():
    assert_allclose(softmax(np.zeros(70_000, np.float16)), 1 / 70_000)


@pytest.mark.parametrize(
    ("z", "temperature", "scaled"),
    [
        ([1, 2, 2], 5e-324, [-inf, 0, 0]),
        (np.float32([1, 2]), 1e-60, [-inf, 0]),
        (np.float32([1, 2, -inf]), 1e60, [0, 0, -inf]),
        ([1e308, -1e308], 1e308, [1, -1]),
        ([1e15, 1e15 + 3], 3, [0, 1]),
    ],
)
def test_extreme_temperatures(z, temperature, scaled):
    assert_allclose(softmax(z, temperature=temperature), softmax(scaled), rtol=1e-15)
    assert_allclose(log_softmax(z, temperature=temperature), log_softmax(scaled), rtol=1e-7)


@pytest.mark.parametrize("temperature", [0, -1, inf, nan, "hot", [1, 2]])
def test_bad_temperature(temperature):
    with pytest.raises(ValueError, match="temperature"):
        softmax([1, 2], temperature=temperature)


def test_jacobian_matches_finite_differences_along_any_axis():
    z = np.random.default_rng(0).normal(size=(4, 2))
    nudges = 1e-6 * np.eye(4)
    expected = [(softmax(column + nudges) - softmax(column - nudges)) / 2e-6 for column in z.T]
    assert_allclose(softmax_jacobian(z, axis=0), expected, atol=1e-9)


def test_jacobian_keeps_its_digits_for_a_dominant_logit():
    assert_allclose(softmax_jacobian([50, 0]), np.exp(-50) * np.array([[1, -1], [-1, 1]]), rtol=1e-14)


@pytest.mark.parametrize("axis", [0, -1, (0, 2), None])
@pytest.mark.parametrize("keepdims", [False, True])
def test_logsumexp_with_weights(axis, keepdims):
    rng = np.random.default_rng(0)
    z, w = rng.normal(1000, size=(3, 4, 5)), rng.random((4, 5))
    expected = special.logsumexp(z, axis, b=w, keepdims=keepdims)
    assert_allclose(logsumexp(z, axis, weights=w, keepdims=keepdims), expected, rtol=1e-15, strict=True)


def test_a_weight_of_zero_masks_its_logit():
    assert_array_equal(
        logsumexp(np.float32([[inf, 2], [1, -inf]]), weights=[0, 1]), np.float32([2, -inf]), strict=True
    )


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1], "negative"),
        ([1, nan], "finite"),
        ([1, 1, 1], "shape"),
        (pd.Series([1, 2], [1, 0]), "orders"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        logsumexp(pd.Series([0, 1]), weights=weights)

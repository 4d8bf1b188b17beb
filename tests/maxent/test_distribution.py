import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

from mathlib import softmax
from mathlib.maxent import InfeasibleError, maxent_distribution

pytestmark = pytest.mark.filterwarnings("error")

DIE = np.arange(1.0, 7)
JAYNES = [0.0543531678, 0.0787715456, 0.1141599772, 0.1654468031, 0.2397744404, 0.3474940658]


def test_jaynes_die():
    fit = maxent_distribution(DIE, 4.5)
    assert_allclose(fit.probabilities, JAYNES, atol=1e-10, rtol=0)
    assert_allclose([*fit.multipliers, fit.entropy], [0.371048938081, 1.61358109815], rtol=1e-11)


def test_translation():
    fit = maxent_distribution([[1, 1], [1, 0], [0, 1], [0, 0], [0, 0]], [0.3, 0.5])
    assert_allclose(
        fit.probabilities[[0, 3, 4]], [(9 - 51**0.5) / 10, 0.192928578573, 0.192928578573], rtol=1e-11
    )
    assert fit.entropy == pytest.approx(1.55913216727, rel=1e-11)


def test_kangaroos():
    fit = maxent_distribution([[1, 1], [1, 0], [0, 1], [0, 0]], [1 / 3, 1 / 4])
    assert fit.probabilities[0] == pytest.approx(1 / 12, rel=1e-13)


@pytest.mark.parametrize(("half_width", "mean"), [(8, 0), (60, 7), (100, -80)])
def test_normal_on_a_grid(half_width, mean):
    x = np.linspace(-half_width, half_width, 501)
    fit = maxent_distribution(np.c_[x, x**2], [mean, mean**2 + 1])
    assert_allclose(fit.multipliers, [mean, -0.5], atol=1e-8)


@pytest.mark.parametrize(
    "disguise",
    [
        lambda x: [x, x],
        lambda x: [x * 1e-12, x * 1e12, 0 * x + 0.1],
        lambda x: [1e6 + 0.1 * x, x / 3],
        lambda x: [x + 1e14],
        lambda x: [x * 2e307],
        lambda x: [x * 1e-300, 0 * x],
    ],
)
def test_redundant_and_badly_scaled_constraints(disguise):
    fit = maxent_distribution(np.transpose(disguise(DIE)), disguise(4.5))
    assert_allclose(fit.probabilities, JAYNES, atol=1e-9, rtol=0)


def test_recovers_random_exponential_families():
    rng = np.random.default_rng(0)
    for _ in range(40):
        n_features = rng.integers(1, 7)
        f = rng.normal(size=(rng.integers(8, 40), n_features)) * 10.0 ** rng.integers(-12, 12, n_features)
        multipliers, prior = rng.normal(size=n_features) / f.std(axis=0), rng.random(len(f))
        p = softmax(f @ multipliers + np.log(prior))
        fit = maxent_distribution(f, p @ f, prior)
        assert_allclose(fit.probabilities, p, atol=1e-11)
        assert_allclose(fit.multipliers, multipliers, rtol=1e-6)


def test_priors_with_zeros_and_tiny_weights():
    fit = maxent_distribution(DIE, 2, prior=[1, 0, 1e-300, 0, 0, 0])
    assert_allclose(fit.probabilities, [0.5, 0, 0.5, 0, 0, 0])
    assert_allclose(fit.multipliers, np.log(1e300) / 2)
    with pytest.raises(InfeasibleError, match="between 1 and 3"):
        maxent_distribution(DIE, 4, prior=[1, 1, 1, 0, 0, 0])


@pytest.mark.parametrize(
    ("features", "targets", "expected"),
    [
        (DIE, 6, [0, 0, 0, 0, 0, 1]),
        (DIE / 10, 6 * 0.1, [0, 0, 0, 0, 0, 1]),
        (np.c_[DIE, DIE**2], [3.5, 12.5], [0, 0, 0.5, 0.5, 0, 0]),
        ([[i, i * i] for i in range(5)], [1.5, 2.5], [0, 0.5, 0.5, 0, 0]),
        (np.c_[DIE, DIE**2], [3, 9], [0, 0, 1, 0, 0, 0]),
        (np.c_[DIE, DIE**2], [2, 8], [0.8, 0, 0, 0, 0, 0.2]),
        (list(itertools.product([0, 1], repeat=3)), [1, 0.25, 0.5], [0, 0, 0, 0, 3 / 8, 3 / 8, 1 / 8, 1 / 8]),
    ],
)
def test_targets_on_the_boundary(features, targets, expected):
    fit = maxent_distribution(features, targets)
    assert fit.multipliers is None
    assert_allclose(fit.probabilities, expected, rtol=1e-12)


@pytest.mark.slow
def test_support_agrees_with_linear_programming_on_random_faces():
    rng = np.random.default_rng(0)
    for _ in range(30):
        f = rng.integers(3, size=(10, rng.integers(2, 6)))
        targets = f[rng.integers(10, size=3)].mean(axis=0)
        system = {"A_eq": np.vstack([f.T, np.ones(10)]), "b_eq": [*targets, 1]}
        possible = [linprog(-cost, **system).fun < -1e-7 for cost in np.eye(10)]
        mix = rng.normal(size=(f.shape[1],) * 2)  # hides the faces behind rounding error
        for offset in (0, 1e4):
            fit = maxent_distribution(f @ mix + offset, targets @ mix + offset)
            assert_array_equal(fit.probabilities > 0, possible)
            assert_allclose(fit.probabilities @ f, targets, atol=1e-9)


@pytest.mark.parametrize("distance", [1e-3, 1e-9, 1e-12])
def test_targets_just_inside_and_outside(distance):
    fit = maxent_distribution(DIE - 1, distance)
    assert_allclose(fit.probabilities @ (DIE - 1), distance, rtol=1e-12)
    assert fit.multipliers is not None
    with pytest.raises(InfeasibleError):
        maxent_distribution(DIE - 1, -distance)


@pytest.mark.parametrize(
    ("features", "targets", "message"),
    [
        (DIE, 7, "between 1 and 6 .* cannot be 7"),
        (np.c_[DIE, DIE**2], [3.5, 12], "features 0, 1 can each be met, but not together"),
        (np.c_[DIE, 2 * DIE], [3, 7], "feature 1 is a linear function of feature 0, .* at 6, not 7"),
    ],
)
def test_infeasible_targets_are_explained(features, targets, message):
    with pytest.raises(InfeasibleError, match=message):
        maxent_distribution(features, targets)


def test_without_constraints_the_answer_is_the_prior():
    assert_allclose(maxent_distribution(np.empty((2, 0)), [], [1, 3]).probabilities, [0.25, 0.75])
    assert_array_equal(maxent_distribution([5], 5).probabilities, [1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, np.nan], 1), "missing"),
        (([], 1), "at least one"),
        ((DIE, [1, 2]), "targets must have shape"),
        ((DIE, 3, [1, 1]), "each of the 6 outcomes"),
        ((DIE, 3, -DIE), "negative"),
        ((DIE, 3, 0 * DIE), "0 everywhere"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        maxent_distribution(*arguments)


@pytest.mark.parametrize("form", [np.float32, lambda f: pd.DataFrame(f).astype("Float32")])
def test_float32_is_judged_by_its_own_rounding(form):
    features = form(np.c_[DIE / 10, DIE / 3 + 1])
    fit = maxent_distribution(features, [0.45, 2.5])
    assert_allclose(fit.probabilities, np.float32(JAYNES), rtol=1e-5, strict=True)
    assert_array_equal(maxent_distribution(features, [0.1, 4 / 3]).probabilities, [1, 0, 0, 0, 0, 0])
    edge = maxent_distribution(form(np.c_[DIE / 10, DIE**2 / 100]), [0.35, 0.125])
    assert_allclose(edge.probabilities, [0, 0, 0.5, 0.5, 0, 0], rtol=1e-5)
    with pytest.raises(InfeasibleError):
        maxent_distribution(features, [0.45, 2.51])


def test_labelled_arguments_must_agree():
    features = pd.DataFrame({"mean": DIE, "square": DIE**2}, index=list("abcdef"))
    targets, prior = pd.Series({"mean": 3.0, "square": 11.0}), pd.Series(DIE, features.index)
    assert_allclose(maxent_distribution(features, targets, prior).probabilities @ features, targets)
    for arguments in [(targets[::-1], prior), (targets, prior[::-1]), (targets.rename(str.upper), prior)]:
        with pytest.raises(ValueError, match="reindex"):
            maxent_distribution(features, *arguments)

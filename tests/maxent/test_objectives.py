"""The tuned objective against the written-out one, and both against finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from mathlib.maxent.objectives.general import FeatureObjective
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.objectives.products import input_sums, relative_scores
from mathlib.maxent.objectives.two_classes import TwoClassObjective


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("n_samples", "n_classes"), [(20, 5), (20, 3)])
def test_values_and_derivatives_agree(form, n_samples, n_classes):
    rng = np.random.default_rng(0)
    inputs = np.c_[rng.normal(size=(n_samples, 2)), np.ones(n_samples)]
    labels, shares = np.arange(n_samples) % n_classes, rng.dirichlet(np.ones(n_samples))
    tuned, single = (
        LayerObjective(form(inputs.astype(dtype)), labels, n_classes, shares, np.array([0.1, 0.3, 0]))
        for dtype in (np.float64, np.float32)
    )
    plain = FeatureObjective(tuned.contrasts(), labels, shares, tuned.penalty)
    eta, v = (tuned.balance(rng.normal(size=3 * n_classes)) for _ in range(2))
    ahead, behind = plain.at(eta + 1e-6 * v), plain.at(eta - 1e-6 * v)
    slope, bend = (ahead.value - behind.value) / 2e-6, (ahead.gradient - behind.gradient) / 2e-6

    assert tuned.at(eta).value == pytest.approx(plain.at(eta).value, rel=1e-14)
    for objective in (tuned, plain):
        model = objective.at(eta)
        assert model.gradient @ v == pytest.approx(slope, rel=1e-7)
        assert_allclose(model.hessian() @ v, bend, atol=1e-7)
        assert_allclose(model.hessian_times(v), bend, atol=1e-7)
        assert objective.max_curvature >= np.linalg.eigvalsh(plain.at(eta).hessian())[-1]
    product = single.at(np.float32(eta)).hessian_times(np.float32(v))
    assert product.dtype == np.float32
    assert_allclose(product, bend, atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("scale", [1, 1e3])
def test_one_vector_stands_for_two_classes(form, scale):
    rng = np.random.default_rng(0)
    inputs = form(np.c_[rng.normal(size=(30, 2)), np.ones(30)])
    labels, shares, penalty = np.arange(30) % 2, rng.dirichlet(np.ones(30)), np.array([0.1, 0.3, 0])
    tuned = TwoClassObjective(inputs, labels, shares, penalty)
    plain = LayerObjective(inputs, labels, 2, shares, penalty)
    eta, v, spread = scale * rng.normal(size=3), rng.normal(size=3), np.r_[-np.eye(3), np.eye(3)] / 2
    ours, theirs = tuned.at(eta), plain.at(spread @ eta)

    assert ours.value == pytest.approx(theirs.value, rel=1e-14)
    assert_allclose(ours.gradient, theirs.gradient @ spread)
    assert_allclose(ours.hessian(), spread.T @ theirs.hessian() @ spread, atol=1e-14)
    assert_allclose(ours.hessian_times(v), ours.hessian() @ v, atol=1e-14)
    assert_allclose(tuned.contrasts() @ eta, theirs.margins.sum(axis=0))
    assert_allclose(tuned.flatten(tuned.class_weights(eta)), eta)
    assert tuned.max_curvature >= np.linalg.eigvalsh(tuned.at().hessian())[-1]


@pytest.mark.parametrize("form", [np.asfortranarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(30_000, 20, 3), (30_000, 20, 4), (70, 3_000, 5), (2_000, 30, 20)])
def test_tuned_products_match_plain_ones(form, shape):
    rng, (n, d, k) = np.random.default_rng(0), shape
    inputs, weights, table = rng.normal(size=(n, d)), rng.normal(size=(k, d)), rng.normal(size=(k, n))
    scores = relative_scores(weights, form(inputs))
    assert_allclose(scores - scores[0], (weights - weights[0]) @ inputs.T, atol=1e-10)
    assert_allclose(input_sums(table, form(inputs)), table @ inputs, atol=1e-10)
    table -= table.mean(axis=0)
    assert_allclose(input_sums(table, form(inputs), balanced=True), table @ inputs, atol=1e-10)

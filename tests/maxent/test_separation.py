import warnings

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import OptimizeResult, linprog

from mathlib.maxent import (
    ConditionalMaxEnt,
    SeparationWarning,
    SoftmaxRegression,
    indicator_features,
)
from mathlib.maxent.solvers import separation
from mathlib.maxent.solvers.minimise import Solution
from tools.samples import datasets


def warns_of_separation(model, X, y):
    with warnings.catch_warnings(record=True, action="error") as caught:
        warnings.simplefilter("always", SeparationWarning)
        assert np.isfinite(model.fit(X, y).predict_log_proba(X)).all()
    assert all("alpha=1.0" in str(warning.message) for warning in caught)
    return bool(caught)


def from_counts(*counts):
    return np.repeat([(0, 0), (0, 1), (1, 0), (1, 1)], counts, axis=0).T


@pytest.mark.parametrize("solver", ["auto", "gd", "gis", "iis", "lbfgs", "newton"])
def test_an_empty_cell_matters_only_if_the_features_can_single_it_out(solver):
    cells = [lambda x, y, cell=cell: (x, y) == cell for cell in np.ndindex(2, 2)]
    assert warns_of_separation(ConditionalMaxEnt(cells, solver=solver, tol=1e-3), *from_counts(3, 1, 4, 0))
    assert not warns_of_separation(
        ConditionalMaxEnt([lambda x, y: y == 1], solver=solver), *from_counts(4, 0, 2, 2)
    )


@pytest.mark.parametrize(
    ("x", "y", "separated"),
    [
        (range(6), [0, 0, 1, 1, 2, 2], True),
        ([0, 1, 1, 2], [0, 0, 1, 1], True),
        ([0, 1, 2, 3, 4, 5], [0, 1, 0, 1, 2, 2], True),
        ([0, 1, 1 + 1e-9, 2], [0, 0, 1, 1], True),
        ([0, 1 + 1e-6, 1, 2], [0, 0, 1, 1], False),
        ([-1e6, 0, 1, 2, 3, 1e6], [0, 0, 1, 0, 1, 1], False),
    ],
)
def test_one_input(x, y, separated):
    assert warns_of_separation(SoftmaxRegression(0), np.c_[x], y) == separated
    assert not warns_of_separation(SoftmaxRegression(1e-6), np.c_[x], y)


@pytest.mark.slow
def test_agrees_with_the_theorem_of_the_alternative_on_random_data():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(60):
        X = rng.integers(-1, 3, size=(rng.integers(8, 30), 2))
        y = (X @ rng.normal(size=(2, 3)) + rng.gumbel(size=(len(X), 3))).argmax(axis=1)
        y = np.unique([0, 1, *y[2:]], return_inverse=True)[1]
        # Finite weights exist exactly when strictly positive weights balance the contrasts.
        hot = np.eye(y.max() + 1)
        contrasts = np.array(
            [np.kron(k - hot[label], [*a, 1]) for a, label in zip(X, y, strict=True) for k in hot]
        )
        balance = linprog(np.zeros(len(contrasts)), A_eq=contrasts.T, b_eq=0 * contrasts[0], bounds=(1, None))
        verdicts.append(not balance.success)
        assert warns_of_separation(SoftmaxRegression(0), X, y) == verdicts[-1]
    assert 10 < sum(verdicts) < 50


@pytest.mark.slow
def test_large_problems_need_no_linear_programme(monkeypatch):
    monkeypatch.setattr(separation, "milp", lambda *_, **__: pytest.fail("the slow test was needed"))
    X, y = datasets.gaussian(3_000, n_columns=20)
    assert not warns_of_separation(
        SoftmaxRegression(0), X * np.c_[[100] + [1] * 2_999], X[:, 0].argsort() % 5
    )
    rare = (y == 0) & (X[:, 0] > 1)
    assert warns_of_separation(SoftmaxRegression(0), np.c_[X, X[:, 1] + rare], y)
    counts, y = datasets.text(300, 2_000, 3)
    assert warns_of_separation(
        SoftmaxRegression(0), sparse.vstack([counts, counts[:1]]), [*y, (y[0] + 1) % 3]
    )
    X, y = datasets.records(3_000, n_columns=3, n_values=100)
    assert warns_of_separation(ConditionalMaxEnt(indicator_features(X, y)), X, y)


def test_a_failed_linear_programme_is_reported(monkeypatch):
    monkeypatch.setattr(separation, "minimise", lambda model, _: Solution(model, [], converged=False))
    monkeypatch.setattr(separation, "milp", lambda *_, **__: OptimizeResult(success=False, fun=None))
    with pytest.warns(SeparationWarning, match="linear programme .* failed"):
        SoftmaxRegression(0).fit(np.c_[range(4)], [0, 1, 0, 1])


@pytest.mark.parametrize(("weight", "separated"), [(0, True), (1e-9, False), (1e3, False)])
def test_only_a_weight_of_zero_hides_a_sample(weight, separated):
    with warnings.catch_warnings(record=True, action="always") as caught:
        SoftmaxRegression(0).fit(np.c_[range(5)], [0, 0, 1, 1, 0], [1, 1, 1, 1, weight])
    expected = [SeparationWarning] if separated else []
    assert [warning.category for warning in caught] == expected

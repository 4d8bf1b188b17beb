"""The tuned paths reach the optimum that the plain one does, in memory that suits the data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from mathlib.maxent import SoftmaxRegression
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.solvers import curvature, layer_fit
from mathlib.maxent.solvers.costs import WARM_START_STRIDE
from tools.samples import datasets
from tools.samples.yardsticks import objective, peak_memory

pytestmark = pytest.mark.filterwarnings("error")

X, Y = datasets.gaussian(2_000, 40, 4)
TALL, SIDES = datasets.gaussian(70_000, 3, 2)
SAMPLED = np.arange(len(TALL)) % WARM_START_STRIDE == 0
PROBLEMS = {
    "two classes": datasets.embeddings(1_500, 100, 2),
    "many classes": datasets.embeddings(600, 60, 30),
    "wide": datasets.gaussian(50, 1_500, 3),
    "counts": datasets.text(500, 5_000, 5),
    "one-hot": datasets.one_hot(3_000, 5, 30, 3),
    "float32": (np.float32(X + 100), Y),
    "offset": (X + 1e9, Y),
    "mixed units": (X * np.logspace(-4, 3, 40), Y),
    "beyond float32": (X * 1e60, Y),
    "signal in a small difference": (np.c_[X[:, 1:] / 100 + 300 * X[:, :1], X[:, 0]], Y),
    "outlier": (np.r_[X[:1] * 1e4, X[1:]], Y),
    "tall": (TALL, SIDES),
    "tall and sparse": datasets.one_hot(40_000, 2, 8, 3),
    "tall, with a misleading sample": (TALL, SIDES ^ SAMPLED),
    "tall, with a class that the sample lacks": (TALL, np.where((TALL[:, 0] > 2) & ~SAMPLED, 2, SIDES)),
    "tall, with a sample of one class": (TALL, SIDES * ~SAMPLED),
    "rare columns": (np.c_[X[:, :20], 30 * (X[:, 20:] > 3)], Y),
}


@pytest.mark.parametrize("fit_intercept", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_default_fit_is_within_its_tolerance(name, fit_intercept):
    inputs, y = PROBLEMS[name]
    best = SoftmaxRegression(solver="newton", tol=1e-11, fit_intercept=fit_intercept).fit(inputs, y)
    model = SoftmaxRegression(fit_intercept=fit_intercept).fit(inputs, y)
    assert_allclose([objective(model, inputs, y), model.history_[-1]], best.history_[-1], rtol=1e-6)
    assert len(model.history_) == model.n_iter_ + 1
    assert model.history_[0] == pytest.approx(best.history_[0])


@pytest.mark.parametrize(("n_columns", "n_classes", "alpha"), [(5, 3, 0.1), (18, 2, 0.01), (2, 5, 1)])
def test_no_stop_is_made_short_in_directions_that_only_the_penalty_holds(n_columns, n_classes, alpha):
    inputs, y = datasets.one_hot(3_000, n_columns, 8, n_classes)
    quick, best = SoftmaxRegression(alpha).fit(inputs, y), SoftmaxRegression(alpha, "newton", tol=1e-11)
    assert_allclose(quick.history_[-1], best.fit(inputs, y).history_[-1], rtol=1e-6)


def test_uneven_weights_on_a_large_problem():
    weights = np.random.default_rng(0).lognormal(sigma=3, size=len(Y))
    quick, best = (SoftmaxRegression(tol=tol).fit(X, Y, weights) for tol in (1e-7, 1e-12))
    assert_allclose(quick.history_[-1], best.history_[-1], rtol=1e-6)


@pytest.mark.parametrize(
    ("n_rows", "n_columns", "n_classes"), [(600, 256, 60), (100, 3_000, 5), (20_000, 30, 3)]
)
def test_memory_is_in_proportion_to_inputs_weights_and_scores(n_rows, n_columns, n_classes):
    inputs, y = datasets.gaussian(n_rows, n_columns, n_classes)
    inputs += inputs[:, :1]  # correlations tempt the solver to form matrices
    allowed = 2 * inputs.size + 20 * (n_rows + n_columns) * n_classes
    assert peak_memory(lambda: SoftmaxRegression().fit(inputs, y)) < 8 * allowed


def test_correlated_inputs_take_few_steps():
    assert SoftmaxRegression().fit(*datasets.embeddings(5_000, 100, 5)).n_iter_ < 25


def test_a_warm_start_saves_a_third_of_the_steps(monkeypatch):
    inputs, y = datasets.embeddings(50_000, 10, 3)
    warm = SoftmaxRegression().fit(inputs, y)
    monkeypatch.setattr(layer_fit, "needs_warm_start", lambda *_: False)
    cold = SoftmaxRegression(solver="lbfgs").fit(inputs, y)
    assert warm.n_iter_ <= 2 / 3 * cold.n_iter_


def test_repeated_entries_of_a_sparse_matrix_add_up():
    counts, y = datasets.text(300, 2_000, 3)
    halves = sparse.csr_array(
        (counts.data.repeat(2) / 2, counts.indices.repeat(2), 2 * counts.indptr), counts.shape
    )
    assert_allclose(SoftmaxRegression().fit(halves, y).coef_, SoftmaxRegression().fit(counts, y).coef_)


def test_the_shared_block_inverts_the_hessian_at_zero_weights():
    inputs = np.c_[X[:, :3] @ np.tri(3) + 1, np.ones(len(X))]
    J = LayerObjective(inputs, Y, 4, np.full(len(X), 1 / len(X)), np.zeros(4))
    model, v = J.at(), J.balance(np.random.default_rng(0).normal(size=16))
    restored = curvature.shared_block(J, model.p, len(X))(model.hessian_times(v))
    assert_allclose(restored / np.linalg.norm(restored), v / np.linalg.norm(v), atol=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("n_rows", [300, 1_000, 1_300])
def test_correlated_inputs_take_few_steps_however_few_the_rows(n_rows):
    inputs, y = datasets.embeddings(n_rows, 600, 10)
    assert SoftmaxRegression().fit(inputs, y).n_iter_ < 52


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_low_rank_preconditioner_lowers_the_condition_number(dtype):
    rng = np.random.default_rng(0)
    inputs = 10 * rng.normal(size=(120, 3)) @ rng.normal(size=(3, 200)) + rng.normal(size=(120, 200)) + 5
    inputs, penalty = np.c_[inputs, np.ones(120)].astype(dtype), np.r_[np.full(200, 0.5), 0]
    J = LayerObjective(inputs, np.arange(120) % 3, 3, np.full(120, 1 / 120, dtype), penalty)
    model = J.at()

    def condition_number(precondition):
        columns = [precondition(model.hessian_times(J.balance(v))) for v in np.eye(J.n_weights, dtype=dtype)]
        curvatures = np.sort(np.linalg.eigvals(columns).real)[J.width :]  # of the balanced directions
        assert curvatures[0] > 0
        return curvatures[-1] / curvatures[0]

    closer = condition_number(curvature.low_rank(J, model.p, 120, 20))
    assert closer < condition_number(curvature.diagonal(J, model.p)) / 100

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mathlib.maxent import ConditionalMaxEnt, SoftmaxRegression
from tools.samples import datasets
from tools.samples.yardsticks import objective, peak_memory

pytestmark = pytest.mark.filterwarnings("error")

X, Y = datasets.gaussian(60, n_columns=3, n_classes=3)


@pytest.mark.filterwarnings("default")
@parametrize_with_checks([SoftmaxRegression()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("solver", ["auto", "lbfgs", "newton"])
@pytest.mark.parametrize(
    ("data", "optimum"),
    [
        (datasets.penguins(), 7.6862314420),
        (datasets.digits(), 17.0323521816),
        (datasets.digits(16), 358.5489477340),
    ],
)
def test_reaches_known_optima_on_unscaled_data(data, optimum, solver):
    model = SoftmaxRegression(solver=solver).fit(*data)
    assert_allclose([objective(model, *data), model.history_[-1]], optimum, rtol=1e-6)


@pytest.mark.parametrize("solver", ["gd", "gis", "iis", "lbfgs", "newton"])
@pytest.mark.parametrize(("y", "C"), [(Y, 1 / 3), (Y == 0, 2 / 3)])
@pytest.mark.parametrize("options", [{}, {"fit_intercept": False}, {"class_weight": {0: 2.5}}])
def test_every_solver_agrees_with_scikit_learn(solver, y, C, options):
    inputs, weights = np.maximum(X, 0), np.arange(60) % 4 / 2
    ours = SoftmaxRegression(3, solver, tol=1e-12, **options).fit(inputs, y, weights)
    theirs = LogisticRegression(solver="newton-cg", tol=1e-10, **options).fit(inputs, y, C * weights)
    assert_allclose(ours.decision_function(inputs), theirs.decision_function(inputs), atol=1e-4)
    assert ours.coef_.shape == (len(set(y)), 3)
    assert_allclose(ours.predict_proba(inputs), theirs.predict_proba(inputs), atol=1e-5)


def test_it_is_conditional_maxent_with_one_hot_features():
    features = [lambda a, y, k=k, j=j: (y == k) * [*a, 1][j] for k in range(3) for j in range(4)]
    general, layer = ConditionalMaxEnt(features).fit(X, Y), SoftmaxRegression(0, tol=1e-13).fit(X, Y)
    assert_allclose(general.predict_proba(X), layer.predict_proba(X), atol=1e-9)
    weights = general.weights_.reshape(3, 4)
    assert_allclose(weights - weights.mean(axis=0), np.c_[layer.coef_, layer.intercept_], atol=1e-8)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e4), (1, -1e15), (1e-200, 0), (1e300, 0)])
def test_offsets_and_scales(scale, offset, form):
    inputs = form(offset + scale * np.repeat([[0.0], [1.0]], 4, axis=0))
    model = SoftmaxRegression(alpha=0).fit(inputs, [0, 0, 0, 1, 0, 1, 1, 1])
    assert_allclose(model.predict_proba(inputs)[[0, -1], 1], [0.25, 0.75], atol=1e-7)


@pytest.mark.parametrize("solver", ["auto", "lbfgs"])
def test_constant_and_duplicated_columns_change_nothing_without_a_penalty(solver):
    untidy = np.c_[X, X * 1e6, X + 273.15, np.full(60, 0.1), np.zeros(60)]
    model = SoftmaxRegression(0, solver, tol=1e-12).fit(untidy, Y)
    assert_allclose(model.predict_proba(untidy), SoftmaxRegression(0).fit(X, Y).predict_proba(X), atol=1e-5)
    assert_allclose(model.coef_[:, -2:], 0, atol=1e-12)


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_array])
def test_sparse_and_wide_dense_fits_agree_and_leave_the_input_alone(form):
    counts, y = datasets.text(100, 700, 4)
    given = form(counts, copy=True)
    fits = [SoftmaxRegression(tol=1e-12).fit(inputs, y) for inputs in (given, counts.toarray())]
    assert_allclose(fits[0].coef_, fits[1].coef_, atol=1e-5)
    assert_allclose(fits[0].predict_proba(given), fits[1].predict_proba(counts.toarray()), atol=1e-5)
    assert_array_equal(given.toarray(), counts.toarray())


@pytest.mark.parametrize("alpha", [0, 1])
def test_nearly_parallel_columns_do_as_well_as_a_rotation_of_them(alpha):
    rotated = np.c_[1e9 * X[:, 0], X[:, 1]]
    parallel = rotated @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    expected = SoftmaxRegression(alpha).fit(rotated, Y).predict_proba(rotated)
    assert_allclose(SoftmaxRegression(alpha).fit(parallel, Y).predict_proba(parallel), expected, atol=1e-5)


def test_sparse_input_stays_sparse():
    counts, y = datasets.text(2_000, 20_000, 3, length=10)
    assert peak_memory(lambda: SoftmaxRegression().fit(counts, y).predict(counts)) < 8 * 2_000 * 20_000 / 20


@pytest.mark.parametrize("distance", [1e4, 1e150, 1.7e308])
def test_log_probabilities_stay_finite_far_from_the_data(distance):
    model = SoftmaxRegression(0.01).fit(X / 10, Y)
    far = distance * np.array([[1, -1, 1], [-1, -1, -1]])
    assert np.isfinite(model.predict_log_proba(far)).all()
    assert_array_equal(model.predict(far), model.predict(far / distance * 1e3))


@pytest.mark.parametrize("solver", ["auto", "gd", "lbfgs", "newton"])
def test_stopping_short_warns(solver):
    with pytest.warns(ConvergenceWarning, match="short of the relative gap"):
        SoftmaxRegression(solver=solver, max_iter=3).fit(*datasets.penguins())


@pytest.mark.parametrize(("dtype", "kind"), [("Int64", "i"), ("boolean", "b")])
def test_nullable_labels_keep_their_type(dtype, kind):
    assert SoftmaxRegression().fit(X, pd.Series(Y % 2, dtype=dtype)).predict(X).dtype.kind == kind


def test_pipeline_grid_search_and_pickle():
    table, names = pd.DataFrame(X, columns=list("abc")), pd.Series(Y).map("class {}".format)
    pipeline = make_pipeline(StandardScaler(), SoftmaxRegression())
    search = GridSearchCV(pipeline, {"softmaxregression__alpha": [1, 1e6]}, scoring="neg_log_loss", cv=3)
    restored = pickle.loads(pickle.dumps(search.fit(table, names)))
    assert restored.best_params_ == {"softmaxregression__alpha": 1}
    assert_array_equal(restored.predict(table), search.predict(table))


@pytest.mark.parametrize(
    ("inputs", "y", "message"),
    [
        ([[0], [np.nan]], [0, 1], "NaN"),
        (pd.DataFrame({"a": [0, None]}, dtype="Int64"), [0, 1], "NaN"),
        ([[0], [pd.NA]], [0, 1], "NaN"),
        ([[0], [1]], ["a", None], "missing"),
        ([[0], [1]], pd.Series(["a", None], dtype="string"), "missing"),
        ([[0], [1]], [0, 1, 1], "inconsistent numbers of samples"),
        ([[-1.7e308], [1.7e308]], [0, 1], "overflow"),
        ([[0], [1]], [1, 1], "one class"),
    ],
)
def test_bad_input(inputs, y, message):
    with pytest.raises(ValueError, match=message):
        SoftmaxRegression().fit(inputs, y)

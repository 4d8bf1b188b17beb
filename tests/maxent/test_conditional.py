import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import cross_val_predict, cross_val_score

from mathlib import cross_entropy
from mathlib.maxent import ConditionalMaxEnt, indicator_features
from tools.samples import datasets

pytestmark = pytest.mark.filterwarnings("error")

SOLVERS = ["auto", "gd", "gis", "iis", "lbfgs", "newton"]
WORDS = ["a", "an", "the", "cat", "sat", "on", "mat", "at", "that", "to", "it", "is"]
TAGS = list("xyzxxyzzyxyx")
FEATURES = [
    lambda x, y: y == "x" and "t" in x,
    lambda x, y: len(x) / 2 * (y == "y"),
    lambda x, y: y != "z",
    lambda x, y: len(x),  # the same for every class
    lambda x, y: 0,
]


@cache
def optimum_by_scipy(alpha):
    table = np.array([[[f(x, y) for f in FEATURES] for y in "xyz"] for x in WORDS])

    def objective(eta):
        return 12 * cross_entropy(table @ eta, list(map("xyz".index, TAGS))) + alpha / 2 * eta @ eta

    return minimize(objective, np.zeros(5), tol=1e-9)


@pytest.mark.parametrize("alpha", [0, 0.7])
@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_descends_to_the_optimum(solver, alpha):
    best = optimum_by_scipy(alpha)
    model = ConditionalMaxEnt(FEATURES, alpha, solver).fit(WORDS, TAGS)
    assert_allclose(model.weights_, best.x, atol=1e-4)
    assert_allclose(model.history_[[0, -1]], [12 * np.log(3), best.fun], rtol=1e-10)
    assert len(model.history_) == model.n_iter_ + 1
    assert np.diff(model.history_).max() < 1e-12
    report = model.expectations()
    assert_allclose(report.empirical - report.model, alpha * report.weight / 12, atol=1e-6)


def first_step(features, solver):
    with pytest.warns(ConvergenceWarning, match="after 1 iterations"):
        return ConditionalMaxEnt(features, solver=solver, max_iter=1).fit(WORDS, TAGS).weights_


def test_the_first_scaling_steps_solve_their_equations():
    f = np.array([[[f(x, y) for f in FEATURES[:3]] for y in "xyz"] for x in WORDS])
    targets, totals = f[range(12), list(map("xyz".index, TAGS))].mean(axis=0), f.sum(axis=2, keepdims=True)
    assert_allclose(first_step(FEATURES[:3], "gis"), np.log(targets / f.mean(axis=(0, 1))) / totals.max())
    assert_allclose((f * np.exp(first_step(FEATURES[:3], "iis") * totals)).mean(axis=(0, 1)), targets)


def test_iis_is_gis_when_the_feature_total_is_constant():
    features = [FEATURES[0], lambda x, y: not FEATURES[0](x, y)]
    assert_allclose(first_step(features, "iis"), first_step(features, "gis"))


@pytest.mark.parametrize("alpha", [0, 1])
def test_large_problem_solvers_agree(alpha):
    X, y = datasets.records(1500, n_values=9)
    fits = [
        ConditionalMaxEnt(indicator_features(X, y), alpha, solver).fit(X, y) for solver in ("lbfgs", "newton")
    ]
    assert_allclose(fits[0].predict_proba(X), fits[1].predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("solver", ["auto", "lbfgs"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e4), (1, 1e9), (1e-150, 0), (1e200, 0)])
def test_offsets_and_scales(scale, offset, solver):
    features = [lambda x, y: y * x, lambda x, y: y]
    X = offset + scale * np.repeat([0, 1], 4)
    model = ConditionalMaxEnt(features, solver=solver).fit(X, [0, 0, 0, 1, 0, 1, 1, 1])
    assert_allclose(model.predict_proba(X[[0, -1]])[:, 1], [0.25, 0.75], atol=1e-5)


@pytest.mark.parametrize("classes", [("b", "a"), (True, False), ((1, 2), (0, 1)), (1, "1"), (0.5, 2**70)])
def test_labels_may_be_any_hashable_objects(classes):
    X, y = [{1}, {1}, {2}], [classes[0], classes[0], classes[1]]
    model = ConditionalMaxEnt([lambda x, y: (1 in x) == (y == classes[0])], alpha=1).fit(X, y)
    assert model.predict(X).tolist() == y
    assert model.score(X, y) == 1
    assert model.predict_proba([]).shape == (0, 2)


def test_names_and_dataframe_rows():
    def long_x(x, y):
        return x["length"] * (y == "x")

    table = pd.DataFrame({"length": map(len, WORDS)})
    model = ConditionalMaxEnt([long_x, lambda x, y: y == "y", long_x]).fit(table, pd.Series(TAGS))
    assert model.feature_names_ == ["long_x", "f1", "long_x (2)"]
    assert ConditionalMaxEnt({"mine": long_x}).fit(table, TAGS).expectations().index.tolist() == ["mine"]


def test_pickles_and_cross_validates():
    X, y = datasets.records(200, n_columns=3)
    model = ConditionalMaxEnt(indicator_features(X, y), alpha=1).fit(X, y)
    assert_allclose(pickle.loads(pickle.dumps(model)).predict_proba(X), model.predict_proba(X))
    assert cross_val_score(model, pd.DataFrame(X), y, cv=2).min() > 0.25


@pytest.mark.parametrize("progress", [False, True])
def test_progress_bar(progress, capsys):
    ConditionalMaxEnt(FEATURES, progress=progress).fit(WORDS, TAGS)
    assert ("objective=" in capsys.readouterr().err) == progress


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, TAGS[1:], "12 samples but 11 labels"),
        ({}, ["x"] * 12, "one class"),
        ({}, [*TAGS[1:], None], "sample 11 is missing"),
        ({"features": []}, TAGS, "empty"),
        ({"features": [3]}, TAGS, "must be a function"),
        ({"features": [lambda x, y: np.nan]}, TAGS, "'f0' gave nan on sample 0"),
        ({"features": [lambda x, y: None]}, TAGS, "gave None"),
        ({"features": [lambda x, y: -1], "solver": "gis"}, TAGS, "non-negative"),
        ({"features": [lambda x, y: -1], "solver": "iis"}, TAGS, "non-negative"),
        ({"alpha": -1}, TAGS, "alpha"),
        ({"tol": np.nan}, TAGS, "tol"),
        ({"max_iter": 0}, TAGS, "max_iter"),
        ({"solver": "sgd"}, TAGS, "solver must be one of"),
    ],
)
def test_bad_input(options, y, message):
    with pytest.raises(ValueError, match=message):
        ConditionalMaxEnt(**{"features": FEATURES} | options).fit(WORDS, y)


@pytest.mark.parametrize("names", [("bus", "walk"), (1, 2)])
def test_labels_that_scikit_learn_has_recoded_are_refused(names):
    X, codes = [("sun",), ("rain",)] * 8, np.array([1, 0, 1, 0, 1, 0, 0, 1] * 2)
    y = np.array(names)[codes]
    with pytest.raises(ValueError, match=r"never fire.*cross_val_predict"):
        cross_val_predict(ConditionalMaxEnt(indicator_features(X, y)), X, y, cv=2, method="predict_proba")
    model = ConditionalMaxEnt(indicator_features(X, codes))
    assert_allclose(cross_val_predict(model, X, codes, cv=2, method="predict_proba")[:2, 1], [0.75, 0.25])


@pytest.mark.parametrize("feature", [lambda x, y: y == "w", lambda x, y: y != "w", lambda x, y: len(x)])
def test_a_model_in_which_nothing_fires_says_so(feature):
    with pytest.raises(ValueError, match="no feature ever fires"):
        ConditionalMaxEnt([feature], alpha=1).fit(WORDS, TAGS)


def test_a_fold_may_lack_a_class_that_has_indicators():
    X, y = [(0,), (0,), (1,), (2,)], [0, 0, 1, 2]
    assert ConditionalMaxEnt(indicator_features(X, y), alpha=1).fit(X[:3], y[:3]).score(X[:3], y[:3]) == 1


def test_use_before_fitting():
    with pytest.raises(NotFittedError):
        ConditionalMaxEnt(FEATURES).expectations()

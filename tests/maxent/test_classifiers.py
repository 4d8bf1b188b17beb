"""What both classifiers promise about labels, weights and types."""

import enum

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import cross_val_score, permutation_test_score

from mathlib.maxent import ConditionalMaxEnt, SoftmaxRegression, indicator_features
from tools.samples import datasets

pytestmark = pytest.mark.filterwarnings("error")

X, Y = datasets.gaussian(60, n_columns=2, n_classes=3)
TABLE = pd.DataFrame(X, index=range(100, 160))
LABELS = pd.Series(Y, TABLE.index)


def conditional(classes=range(3), **options):
    features = [lambda x, y, j=j, k=k: float(x[j]) * (y == k) for j in range(2) for k in classes]
    return ConditionalMaxEnt(features, **{"alpha": 1} | options)


def regression(classes=None, **options):
    return SoftmaxRegression(**options)


both = pytest.mark.parametrize("make", [conditional, regression])


@both
@pytest.mark.parametrize("solver", ["auto", "gd", "gis", "iis", "lbfgs"])
def test_a_weight_counts_as_that_many_copies(make, solver):
    counts, inputs = np.arange(60) % 4, np.maximum(X, 0)
    weighted = make(solver=solver, tol=1e-12).fit(inputs, Y, counts)
    repeated = make(tol=1e-12).fit(inputs.repeat(counts, axis=0), Y.repeat(counts))
    assert_allclose(weighted.predict_proba(inputs), repeated.predict_proba(inputs), atol=1e-5)
    assert_allclose(weighted.history_[[0, -1]], repeated.history_[[0, -1]])


def test_weighted_constraints_hold():
    report = conditional(alpha=0).fit(X, Y, np.arange(60)).expectations()
    assert_allclose(report.empirical.iloc[0], np.average(X[:, 0] * (Y == 0), weights=np.arange(60)))
    assert_allclose(report.model, report.empirical, atol=1e-9)


@both
@pytest.mark.parametrize(
    ("weights", "message"),
    [(-Y, "negative"), (0 * Y, "zero"), (Y[1:], "shape"), (Y * np.nan, "finite"), (Y + 1e308, "rescale")],
)
def test_bad_weights(make, weights, message):
    with pytest.raises(ValueError, match=message):
        make().fit(X, Y, weights)


def test_a_class_without_weight_gets_probability_zero():
    p = SoftmaxRegression().fit(X, Y, Y != 1).predict_proba(X)
    assert_array_equal(p[:, 1], 0)
    assert_allclose(p[:, [0, 2]], SoftmaxRegression().fit(X[Y != 1], Y[Y != 1]).predict_proba(X))
    assert_array_equal(SoftmaxRegression().fit(X, Y, Y == 1).predict_proba(X[:1]), [[0, 1, 0]])


def test_balanced_classes_are_equally_likely_if_the_inputs_say_nothing():
    model = SoftmaxRegression(class_weight="balanced").fit(0 * X, Y, np.arange(60))
    assert_allclose(model.predict_proba(X[:1]), 1 / 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class_weight": {"0": 2}}, "names '0'"),
        ({"class_weight": {0: -2}}, "negative"),
        ({"class_weight": "even"}, "must be a dict"),
        ({"fit_intercept": "no"}, "True or False"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        SoftmaxRegression(**options).fit(X, Y)


def test_bagging_with_three_positives_in_a_hundred():
    inputs, y = np.c_[range(100)], np.arange(100) >= 97
    bag = BaggingClassifier(SoftmaxRegression(), n_estimators=60, random_state=0).fit(inputs, y)
    assert any(not y[rows].any() for rows in bag.estimators_samples_)
    assert bag.predict([[0], [99]]).tolist() == [False, True]


def test_boosting_improves_on_its_first_model():
    boosted = AdaBoostClassifier(SoftmaxRegression(alpha=3), n_estimators=20, random_state=0).fit(X, Y)
    scores = list(boosted.staged_score(X, Y))
    assert scores[-1] > scores[0]


@both
@pytest.mark.parametrize(("base", "mixin"), [(enum.Enum, str), (enum.IntEnum, None), (enum.Enum, None)])
@pytest.mark.parametrize("form", [list, lambda labels: pd.Series(labels, dtype=object)])
def test_enum_labels_come_back_as_given(make, base, mixin, form):
    members = list(base("Colour", "red green blue", type=mixin))
    y = form([members[k] for k in Y])
    model = make(members).fit(X, y)
    expected = make().fit(X, Y)
    assert all(a is members[k] for a, k in zip(model.predict(X), expected.predict(X), strict=True))
    assert model.score(X, y) == expected.score(X, Y)


@pytest.mark.parametrize(
    "y",
    [
        pd.Series(["no", "yes", "so-so"]).take(Y),
        pd.Categorical.from_codes(Y, ["no", "yes", "so-so"]),
        pd.Series(np.datetime64("2020-01-01", "ns") + Y.astype("m8[D]")),
        Y.astype("m8[ns]"),
    ],
)
def test_words_and_dates_come_back_in_the_type_that_held_them(y):
    model = SoftmaxRegression().fit(np.eye(3)[Y], y)
    assert_array_equal(model.predict(np.eye(3)[Y]), np.asarray(y), strict=True)
    assert model.score(np.eye(3)[Y], y) == 1


@both
def test_pandas_labels_must_agree(make):
    model = make().fit(TABLE, LABELS, LABELS + 1)
    assert model.score(TABLE, LABELS) == model.score(TABLE.reset_index(drop=True), LABELS)
    for method in (make().fit, model.score):
        for y, weights in [(LABELS[::-1], None), (Y, LABELS[::-1])]:
            with pytest.raises(ValueError, match="reindex"):
                method(TABLE, y, weights)
        with pytest.raises(ValueError, match="different labels, such as '100' and 'row 100'"):
            method(TABLE.rename(index=str), LABELS.rename("row {}".format))
        with pytest.raises(ValueError, match="different labels"):
            method(TABLE.rename_axis("id"), LABELS.set_axis(range(1, 61)).rename_axis("id"))
        with pytest.warns(UserWarning, match="X and y have different row numbers"):
            method(TABLE, LABELS.set_axis(range(1, 61)))
    with pytest.raises(ValueError, match="reindex"):
        indicator_features(TABLE, LABELS[::-1])


@both
def test_tools_may_cut_and_shuffle_the_row_numbers(make):
    with pytest.warns(UserWarning, match="different row numbers"):
        scores = cross_val_score(make(), pd.DataFrame(X), LABELS)
    assert_array_equal(scores, cross_val_score(make(), X, Y))
    with pytest.warns(UserWarning, match="different row numbers"):
        _, scores, _ = permutation_test_score(make(), TABLE, LABELS, n_permutations=2)
    assert_array_equal(scores, permutation_test_score(make(), X, Y, n_permutations=2)[1])


@both
def test_masked_entries_are_refused(make):
    model, hidden = make().fit(X, Y), np.ma.masked_greater(X, 1)
    for call in (
        lambda: model.predict(hidden),
        lambda: model.predict(list(hidden)),
        lambda: make().fit(hidden, Y),
        lambda: make().fit(X, np.ma.masked_equal(Y, 2)),
        lambda: make().fit(X, Y, np.ma.masked_equal(Y, 2)),
        lambda: model.score(X, np.ma.masked_equal(Y, 2)),
    ):
        with pytest.raises(ValueError, match="masked entries"):
            call()
    assert_allclose(make().fit(np.ma.array(X), np.ma.array(Y)).predict_proba(X), model.predict_proba(X))


@both
@pytest.mark.parametrize("dtype", ["float32", "Float32", "Float64"])
def test_nullable_and_single_inputs(make, dtype):
    table = TABLE.astype(dtype)
    model = make().fit(table, LABELS.astype("Int8"), (0 * LABELS + 1).astype("Float32"))
    expected = make().fit(X, Y).predict_proba(X).astype(dtype.lower())
    assert_allclose(model.predict_proba(table), expected, atol=1e-6, strict=True)
    assert model.predict_log_proba(table).dtype == expected.dtype


@both
@pytest.mark.parametrize("inputs", [list(np.float32(X)), TABLE.astype(pd.SparseDtype("float32", 0))])
def test_other_forms_of_float32(make, inputs):
    p = make().fit(inputs, Y).predict_proba(inputs)
    assert_allclose(p, np.float32(make().fit(X, Y).predict_proba(X)), atol=1e-6, strict=True)


def test_a_list_of_named_rows_must_keep_the_order_of_the_columns():
    named = TABLE.set_axis(["a", "b"], axis=1)
    rows = [row for _, row in named.iterrows()]
    for model in (SoftmaxRegression().fit(named, Y), SoftmaxRegression().fit(rows, Y)):
        with pytest.raises(ValueError, match="different orders"):
            model.predict([row[::-1] for row in rows])


def test_numbered_columns_must_keep_their_order():
    model = SoftmaxRegression().fit(TABLE, LABELS)
    for rows in (TABLE[[1, 0]], [TABLE.iloc[0], TABLE.iloc[1, ::-1]]):
        with pytest.raises(ValueError, match="different orders"):
            model.predict(rows)

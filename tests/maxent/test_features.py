import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mathlib.maxent import ConditionalMaxEnt, indicator_features
from mathlib.maxent.features import Indicator
from mathlib.maxent.features.tabulate import tabulate
from tools.samples import datasets

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [("sun", 1), ("sun", 2), ("rain", None), ("sun", 1)]
TABLE = pd.DataFrame(ROWS, columns=["sky", "wind"]).convert_dtypes()
LABELS = ["walk", "bus", "bus", "walk"]


@pytest.mark.parametrize("records", [TABLE, TABLE.astype("category"), TABLE.to_dict("records")])
def test_names_and_order(records):
    names = ["sky=rain & y=bus", "sky=sun & y=bus", "sky=sun & y=walk", "wind=1 & y=walk", "wind=2 & y=bus"]
    assert list(map(str, indicator_features(records, LABELS))) == names


def test_tuples_and_the_count_cut_off():
    assert list(map(str, indicator_features(ROWS, LABELS, 2))) == ["x[0]=sun & y=walk", "x[1]=1 & y=walk"]


def test_looking_up_agrees_with_calling():
    cells = ["a", 1, 1.0, 2.5, (1, 2), None, np.nan, pd.NA, pd.NaT, np.int8(7), pd.Timestamp("2020")]
    rng = np.random.default_rng(0)
    records = [
        {key: cells[rng.integers(len(cells))] for key in "abc" if rng.random() < 0.9} for _ in range(60)
    ]
    features = indicator_features(records[:25], rng.integers(3, size=25)) * 2
    wrapped = [lambda x, y, f=f: f(x, y) for f in features]
    tuned, plain = (tabulate(fs, list(map(str, fs)), records, [0, 1]).toarray() for fs in (features, wrapped))
    assert plain.any()
    assert_array_equal(tuned, plain)


def test_indicators_are_never_called_even_when_sliced_and_mixed(monkeypatch):
    X, y = datasets.records(300, n_values=200)
    features = indicator_features(X, y)
    monkeypatch.setattr(Indicator, "__call__", lambda *_: pytest.fail("an indicator was called"))
    model = ConditionalMaxEnt([*features[1:], lambda x, y: y == "y0"], alpha=1).fit(X, y)
    assert len(model.weights_) > 2000
    assert model.score(X, y) > 0.9


def test_unseen_and_missing_values_fire_nothing():
    model = ConditionalMaxEnt(indicator_features(TABLE, LABELS), alpha=1).fit(TABLE, LABELS)
    assert_allclose(model.predict_proba([{"sky": "snow", "wind": pd.NA}, {}]), 0.5)
    assert_allclose(
        model.predict_proba(TABLE[["wind", "sky"]]), model.predict_proba(TABLE.to_dict("records"))
    )


@pytest.mark.parametrize("records", [TABLE[["wind"]], ROWS])
def test_records_of_another_form_are_refused(records):
    model = ConditionalMaxEnt(indicator_features(TABLE, LABELS), alpha=1).fit(TABLE, LABELS)
    with pytest.raises(ValueError, match="no column 'sky'"):
        model.predict(records)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["sun", "rain"], [0, 1]), "dicts or all tuples"),
        (([(1, 2), (1,)], [0, 1]), "record 1 has 1 cells"),
        (([([1],), ([2],)], [0, 1]), "hashable"),
        ((ROWS, [0, 1]), "4 samples but 2 labels"),
        ((ROWS, LABELS, 0), "min_count"),
        ((TABLE[["sky", "sky"]], LABELS), "more than one column"),
        (([], []), "no samples"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        indicator_features(*arguments)


@pytest.mark.slow
def test_documents_are_read_in_time_for_their_words_not_for_the_vocabulary():
    class Document(dict):
        def get(self, key):
            pytest.fail("a document was searched for a word")

    documents, y = datasets.documents(200)
    X = list(map(Document, documents))
    assert ConditionalMaxEnt(indicator_features(X, y), alpha=1).fit(X, y).score(X, y) == 1

"""Models that a release pickled still work. The scripts in `released/` wrote its files."""

import pickle
from pathlib import Path

import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn.base import clone

from mathlib.maxent import SoftmaxRegression

RELEASED = Path(__file__).parent / "released"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", ["81c4d1b", "0016e99"])
def test_pickles_load_predict_and_refit(release):
    stored = pickle.loads((RELEASED / f"{release}.pickle").read_bytes())
    assert stored["die"].entropy == pytest.approx(1.61358109815)
    assert len(stored["classifiers"]) == 2
    for model, X, y, probabilities in stored["classifiers"]:
        assert_allclose(model.predict_proba(X), probabilities, rtol=1e-12)
        assert model.score(X, y) == (model.classes_[probabilities.argmax(axis=1)] == y).mean()
        assert_allclose(clone(model).fit(X, y).predict_proba(X), probabilities, atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore:.*not seen in fitting")
def test_a_pickled_pipeline_predicts_as_it_did_and_can_be_stored_again():
    stored = pickle.loads((RELEASED / "0016e99-table.pickle").read_bytes())
    if stored["scikit-learn"].split(".")[:2] != sklearn.__version__.split(".")[:2]:
        pytest.skip("scikit-learn's own transformers load only in the version that stored them")
    loaded = pickle.loads(stored["pipeline"])
    assert len(stored["cases"]) == 2
    for pipeline in loaded, pickle.loads(pickle.dumps(loaded)):
        for columns, types, probabilities, labels in stored["cases"]:
            table = pd.DataFrame(columns).astype(types)
            assert_allclose(pipeline.predict_proba(table), probabilities, rtol=1e-12)
            assert pipeline.predict(table).tolist() == labels


def test_a_later_format_is_refused():
    model = SoftmaxRegression()
    state = model.__getstate__()
    with pytest.raises(ValueError, match="upgrade maxent-book"):
        model.__setstate__(state | {"_format": state["_format"] + 1})

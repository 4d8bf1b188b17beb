"""A model says so when its indicators were built for other records or other labels."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import BaggingClassifier

from mathlib.maxent import ConditionalMaxEnt, indicator_features

pytestmark = pytest.mark.filterwarnings("error")

CARS = pd.DataFrame({"doors": [2, 4] * 6, "fuel": "petrol", "badge": ["GT"] + [None] * 11})
KINDS = ["coupe", "saloon"] * 6


def fitted(records, labels=KINDS):
    return ConditionalMaxEnt(indicator_features(records, KINDS), alpha=1).fit(records, labels)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"doors": "2"}, {"doors": "4"}] * 5, "No feature fires"),
        (CARS.astype({"doors": str}), "column 'doors'"),
        (CARS.assign(fuel="Petrol"), "column 'fuel'"),
        (CARS.assign(fuel=None), "column 'fuel'"),
        (CARS.rename(columns={"doors": "Doors"}).to_dict("records"), "column 'doors'"),
        ([{"doors": "2", "fuel": "petrol"}], "column 'doors'"),
        ([{"doors": 2, "fuel": 1}], "column 'fuel'"),
    ],
)
def test_a_column_that_stops_firing_gets_a_warning(records, message):
    with pytest.warns(UserWarning, match=message):
        fitted(CARS).predict(records)


def test_a_new_value_a_gap_or_a_rare_column_gets_none():
    model = fitted(CARS)
    assert_allclose(model.predict_proba([{"doors": 3}, {"doors": None}]), 0.5, atol=1e-9)
    assert model.score(CARS[1:], KINDS[1:]) == 1


def test_rows_of_another_length_get_a_warning():
    model = fitted(list(CARS.itertuples(index=False)))
    with pytest.warns(UserWarning, match="4 cells, but those used in fitting had 3"):
        model.predict([(4, "petrol", None, None)])


def test_a_class_that_was_renamed_gets_a_warning():
    with pytest.warns(UserWarning, match="'saloon' never fire.* 'Saloon' has none"):
        fitted(CARS, ["coupe", "Saloon"] * 6)


def test_a_tool_that_drops_the_column_names_is_named():
    doors, y = CARS[["doors"]], [0, 1] * 6
    with pytest.raises(ValueError, match="such as bagging drops the names"):
        BaggingClassifier(ConditionalMaxEnt(indicator_features(doors, y), alpha=1)).fit(doors, y)
    model = ConditionalMaxEnt(indicator_features(doors.to_numpy(), y), alpha=1)
    assert BaggingClassifier(model, random_state=0).fit(doors, y).score(doors, y) == 1

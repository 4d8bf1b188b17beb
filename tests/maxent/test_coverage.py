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
        ([{"doors": 3}] * 10, "No feature fires"),
        (CARS.assign(fuel=None), "column 'fuel'"),
    ],
)
def test_a_column_that_stops_firing_gets_a_warning(records, message):
    with pytest.warns(UserWarning, match=message):
        fitted(CARS).predict(records)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"Doors": 2}], "key 'Doors', which fitting never saw, and lacks 'doors'"),
        ([{"doors": 2}, {"colour": "red", "doors ": 4}], "record 1 has the key 'doors '"),
        ([{"portes": 2, "fuel": "petrol"}], "key 'portes'"),
        ([pd.Series({"door": 2})], "key 'door'"),
        (CARS.astype({"doors": str}), "column 'doors' has '2'"),
        ([{"doors": 2, "fuel": "Petrol"}], "has 'Petrol', but fitting saw values such as 'petrol'"),
        ([{"doors": 2, "fuel": 1}], "column 'fuel' has 1"),
    ],
)
@pytest.mark.parametrize("cars", [CARS, CARS.to_dict("records")])
def test_a_key_or_value_that_is_written_otherwise_is_refused(cars, records, message):
    with pytest.raises(ValueError, match=message):
        fitted(cars).predict(records)


def test_an_unknown_key_is_refused_with_features_of_ones_own():
    model = ConditionalMaxEnt([lambda x, y: x.get("doors") == 2 and y == "coupe"], alpha=1).fit(CARS, KINDS)
    with pytest.raises(ValueError, match="key 'Doors'"):
        model.predict([{"Doors": 2}])


def test_a_spare_key_or_a_new_word_in_a_bag_is_no_fault():
    assert fitted(CARS).predict([{"doors": 4, "fuel": None, "badge": None, "owner": "Ann"}]) == ["saloon"]
    bags = [{"car": 1, "fast": 2}, {"car": 2, "roomy": 1}] * 6
    assert fitted(bags).predict([{"roomy": 1, "van": 1}]) == ["saloon"]


def test_a_new_value_a_gap_or_a_rare_column_gets_none():
    model = fitted(CARS)
    assert_allclose(model.predict_proba([{"doors": 3}, {"doors": None}]), 0.5, atol=1e-9)
    assert model.score(CARS[1:], KINDS[1:]) == 1


def test_rows_of_another_length_are_refused():
    model = fitted(list(CARS.itertuples(index=False)))
    with pytest.raises(ValueError, match="4 cells, but those used in fitting had 3"):
        model.predict([(4, "petrol", None, None)])


def test_a_class_that_was_respelt_is_refused_and_another_class_gets_a_warning():
    with pytest.raises(ValueError, match="y has 'Saloon' where the indicators have 'saloon'"):
        fitted(CARS, ["coupe", "Saloon"] * 6)
    with pytest.warns(UserWarning, match="'saloon' never fire.* 'van' has none"):
        fitted(CARS, ["coupe", "van"] * 6)


def test_a_tool_that_drops_the_column_names_is_named():
    doors, y = CARS[["doors"]], [0, 1] * 6
    with pytest.raises(ValueError, match="such as bagging drops the names"):
        BaggingClassifier(ConditionalMaxEnt(indicator_features(doors, y), alpha=1)).fit(doors, y)
    model = ConditionalMaxEnt(indicator_features(doors.to_numpy(), y), alpha=1)
    assert BaggingClassifier(model, random_state=0).fit(doors, y).score(doors, y) == 1

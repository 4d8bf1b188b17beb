"""Pickle pipelines with their tables and answers: ``python write_tables.py FILE``, under a release."""

import pickle
import sys
import warnings
from datetime import datetime
from pathlib import Path

import pandas as pd
import sklearn

from mathlib.maxent import fit_table

COLUMNS = {
    "sky": ["sun", "Sun", "rain", "rain.", " sun ", "RAIN", "?", None, "sun", "rain", "n/a", "sun"],
    "wind": ["1", "2.5", "7", "-", "?", "8", "missing", "6", "２", "9", "3", None],
    "heat": [20, 22, 11, 9, 25, 10, 18, 12, 21, 8, 15, 23],
    "postcode": ["01234", "90210", "01234"] * 4,
    "day": [datetime(2024, 1, day) for day in (1, 1, 2, 2, 1, 3, 3, 2, 1, 2, 3, 1)],
    "gene": ["AA", "Aa", "aa", "NA"] * 3,
    "floor": [1, 2, 3] * 4,
    "windy": [False, False, True, True] * 3,
    "choice": ["walk", "Walk", "bus", "bus", "walk", "bus", "walk", "bus", "walk", "bus", "bus", "walk"],
}
CATEGORIES = {"gene": "category", "floor": "category"}
LATER_COLUMNS = {
    "Sky ": ["SUN.", "snow", "null"],
    "wind": ["unknown", "−3", "true"],
    "heat": [19.5, None, 7],
    "postcode": [1234, 90210, 5],
    "day": ["2024-01-02 00:00:00", datetime(2030, 5, 5), None],
    "gene": ["aa", "NA", "aA"],
    "floor": [1.0, "2", None],
    "windy": ["TRUE", 0, None],
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    pipeline = fit_table(pd.DataFrame(COLUMNS).astype(CATEGORIES), "choice")
    cases = []
    for columns, types in [(COLUMNS, CATEGORIES), (LATER_COLUMNS, {})]:
        table = pd.DataFrame(columns).astype(types)
        cases.append((columns, types, pipeline.predict_proba(table), pipeline.predict(table).tolist()))
    stored = {"scikit-learn": sklearn.__version__, "pipeline": pickle.dumps(pipeline, 4), "cases": cases}
    Path(sys.argv[1]).write_bytes(pickle.dumps(stored, protocol=4))

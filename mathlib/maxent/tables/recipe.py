"""`fit_table`, whose source Chapter 10 shows."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mathlib.functions import cross_entropy
from mathlib.functions._types import Array
from mathlib.maxent._labels import encode_labels
from mathlib.maxent.regression import SoftmaxRegression
from mathlib.maxent.tables.examples import read_examples
from mathlib.maxent.tables.pipeline import TablePipeline
from mathlib.maxent.tables.reader import TableReader


def fit_table(inputs: pd.DataFrame, labels: Hashable | Iterable[Any]) -> Pipeline:
    """Fit a softmax layer to a table of words, numbers and gaps, with a cross-validated penalty (Chapter 10).

    A column's type says what it holds. Words become indicators, and a gap counts as one more word. Numbers,
    dates and durations are standardised; a gap takes the median, and gets an indicator. Among numbers, ``?``
    is a gap. Empty rows and columns are ignored. No two spellings are ever merged.

    Parameters
    ----------
    inputs : DataFrame
        A row for each sample. Give a column the type ``"category"`` to have it read as words, whatever they
        look like.
    labels : column name, or list
        The column of `inputs` to predict, or the class of each row. Every class needs two rows. Predictions
        are these labels, exactly as they were given.

    Returns
    -------
    Pipeline
        ``pipeline[0]`` prepares a table, and ``pipeline[-1]`` is the :class:`SoftmaxRegression`. It predicts
        from a DataFrame or a list of dicts, and warns of a word that it has never seen.

    Raises
    ------
    ValueError
        If the table has two readings: words that differ only in case, a stray word among numbers, a column
        of identifiers, dates left as text, or a file that was split wrongly. The message names the cell and
        the cure.

    Examples
    --------
    >>> days = pd.DataFrame({"sky": ["sun", "rain"] * 4, "wind": [1, 5, 2, "?"] * 2})
    >>> fit_table(days, ["walk", "bus"] * 4).predict([{"sky": "rain", "wind": 4}]).tolist()
    ['bus']
    """
    inputs, column = read_examples(inputs, labels)
    reader = TableReader(column.name).fit(inputs)  # tells numbers from words
    classes, y = encode_labels(column, len(inputs), "labels")
    numbers = make_column_selector(dtype_include="number")
    words = make_column_selector(dtype_exclude="number")
    fill = SimpleImputer(
        strategy="median",
        add_indicator=True,
        keep_empty_features=True,
    )
    encode = make_column_transformer(
        (make_pipeline(fill, StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore"), words),
        verbose_feature_names_out=False,
    ).set_output(transform="default")
    search = GridSearchCV(
        make_pipeline(encode, SoftmaxRegression()),
        {"softmaxregression__alpha": [100, 10, 1, 0.1, 0.01, 0.001]},
        scoring=lambda fit, X, y: -cross_entropy(fit.predict_log_proba(X), y),
        cv=deal(y, n_parts=5),
        refit=False,
        error_score="raise",
    )
    tidy = reader.transform(inputs)
    alpha = search.fit(tidy, y).best_params_["softmaxregression__alpha"]
    layer = SoftmaxRegression(alpha).fit(encode.fit_transform(tidy), classes[y])
    return TablePipeline([("prepare", make_pipeline(reader, encode)), ("layer", layer)])


def deal(y: Array, n_parts: int) -> PredefinedSplit:
    """Return stratified folds, by dealing the rows out class by class. No fold holds the whole of a class."""
    parts = np.empty(len(y), int)
    parts[np.argsort(y, kind="stable")] = np.arange(len(y)) % n_parts
    return PredefinedSplit(parts)

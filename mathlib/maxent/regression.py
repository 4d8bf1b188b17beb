"""Softmax regression: the maximum-entropy classifier for numeric inputs."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from mathlib.functions._inputs import refuse_masked
from mathlib.functions._pandas_labels import (
    check_samples,
    column_labels,
    refuse_misaligned,
    refuse_misaligned_rows,
)
from mathlib.functions._types import Array
from mathlib.maxent._classifier import SoftmaxClassifier
from mathlib.maxent._labels import (
    as_column,
    class_weights,
    encode_labels,
    in_type_of,
    read_weights,
    refuse_measurements,
)
from mathlib.maxent._migration import upgrade_regression
from mathlib.maxent.objectives.coordinates import LayerData
from mathlib.maxent.objectives.standardise import subtract
from mathlib.maxent.solvers.layer_fit import fit_layer
from mathlib.maxent.solvers.minimise import SCALING_SOLVERS

_RULED_OUT = -1000.0  # a bias so far below the others that its class has probability exactly 0


class SoftmaxRegression(SoftmaxClassifier):
    r"""The softmax layer :math:`p(y \mid a) = \mathrm{softmax}(W a + b)_y`, as a scikit-learn classifier.

    It is :class:`ConditionalMaxEnt` with the features :math:`\mathrm{onehot}(y) \otimes (a, 1)` (Chapter 7),
    except that the intercept goes unpenalised: :meth:`fit` minimises
    :math:`-\sum_i \log p(y_i \mid a_i) + \frac{\alpha}{2} \|W\|^2`. The solver needs no scaling of the
    inputs, though their units do decide how hard the penalty presses on each.

    Parameters
    ----------
    alpha : float
        The strength of the penalty: ``LogisticRegression``'s ``1 / C`` for three or more classes, and
        ``2 / C`` for two. At 0, separated data raise a :class:`SeparationWarning`.
    solver, tol, max_iter, progress
        As for :class:`ConditionalMaxEnt`.
    fit_intercept : bool
        If False, :math:`b = 0`.
    class_weight : dict or "balanced", optional
        A factor on the weight of each class's samples; 1 for a class that the dict omits. "balanced" gives
        every class the same total weight.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels seen by :meth:`fit`, sorted.
    coef_ : ndarray of shape (n_classes, n_features)
        :math:`W`, with a row for every class, even if there are two. Each column sums to 0.
    intercept_ : ndarray of shape (n_classes,)
        :math:`b`, which sums to 0.
    history_ : ndarray of shape (n_iter_ + 1,)
        The objective at zero weights, and after each step.
    n_iter_ : int
        The number of steps taken.

    Examples
    --------
    >>> X = 1e4 + np.array([[0], [0], [0], [0], [1], [1], [1], [1]])
    >>> model = SoftmaxRegression(alpha=0).fit(X, [0, 0, 0, 1, 0, 1, 1, 1])
    >>> model.predict_proba([[1e4], [1e4 + 1]]).round(6)
    array([[0.75, 0.25],
           [0.25, 0.75]])
    """

    _from_format_1 = upgrade_regression

    def __init__(
        self,
        alpha: float = 1.0,
        solver: str = "auto",
        *,
        tol: float = 1e-7,
        max_iter: int | None = None,
        progress: bool = False,
        fit_intercept: bool = True,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
    ) -> None:
        self.alpha = alpha
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.progress = progress
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Find the weights.

        Parameters
        ----------
        X : array_like, sparse matrix or DataFrame of shape (n_samples, n_features)
            The inputs. A sparse matrix stays sparse, unless it is tiny or over a fifth full.
        y : array_like of shape (n_samples,)
            The class of each sample.
        sample_weight : array_like of shape (n_samples,), optional
            How many times each sample counts. A class with no weight at all gets probability 0, if there is
            an intercept.
        """
        self._check_options()
        if not isinstance(self.fit_intercept, bool | np.bool_):
            raise ValueError(f"fit_intercept must be True or False, not {self.fit_intercept!r}")
        check_samples(X, y, "X and y")
        inputs = self._read(X, reset=True)
        column = as_column(y)
        classes, labels = encode_labels(column, inputs.shape[0], "y")
        refuse_measurements(classes)
        self._check_classes(classes)
        counts = read_weights(sample_weight, len(labels), X, y)
        if self.class_weight is not None:
            counts = counts * class_weights(self.class_weight, classes, labels, counts)[labels]

        data, kept_classes, kept_columns = self._reduce(inputs, labels, len(classes), counts)
        weights = np.zeros((len(classes), inputs.shape[1] + 1))  # The last column holds the biases.
        centres = np.zeros(inputs.shape[1])
        if data.n_classes > 1:
            with self._settings(counts.sum()) as settings:
                fitted = fit_layer(data, settings)
            weights[np.ix_(kept_classes, np.append(kept_columns, True))] = fitted.weights
            centres[kept_columns] = fitted.centres
            self._record(fitted.solution, counts.sum())
        else:
            self.history_ = np.zeros(1)
            self.n_iter_ = 0
        if not kept_classes.all():
            weights[~kept_classes, -1] = _RULED_OUT
            weights[:, -1] -= weights[:, -1].mean()

        self.classes_ = in_type_of(column, classes, labels)
        self.coef_ = np.ascontiguousarray(weights[:, :-1])
        self.intercept_ = weights[:, -1] - self.coef_ @ centres
        self._centres = centres
        # If the centres are huge, intercept_ is too, and rounding it drops digits that prediction needs.
        self._dropped = weights[:, -1] - (self.intercept_ + self.coef_ @ centres)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the scores :math:`W a + b`, a row for each sample.

        With two classes, return the log-odds of the second as a vector, as scikit-learn expects.
        """
        scores = self._finite_scores(X)
        with np.errstate(over="ignore"):
            if scores.shape[1] == 2:
                scores = scores[:, 1] - scores[:, 0]
            return self._in_precision_of(X, scores)

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of the samples whose class is predicted correctly."""
        column = as_column(y)
        if column is not y:  # The conversion has dropped y's index, so check it here.
            check_samples(X, y, "X and y")
        return super().score(X, column, sample_weight)

    def _read(self, X: Any, *, reset: bool) -> Any:
        """Check X, and return it as a matrix of floats. With `reset`, remember its columns."""
        refuse_masked(X, "X")
        refuse_misaligned_rows(X, "X")
        if reset:
            names = column_labels(X)
            self._header = pd.DataFrame(columns=names) if len(names) > 0 else None
        elif not (hasattr(self, "feature_names_in_") and isinstance(X, pd.DataFrame)):
            # scikit-learn compares only a DataFrame's names, and only if they are strings.
            refuse_misaligned(X, self._header, "the columns of X and those used in fitting", [(1, 1)])
        _refuse_missing(X)
        if reset and _is_finite_matrix(X) and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = X.shape[1]  # validate_data would take a fifth of a small fit's time.
            return X
        return validate_data(self, X, accept_sparse="csr", dtype=[np.float64, np.float32], reset=reset)

    def _reduce(self, X: Any, labels: Array, n_classes: int, counts: Array) -> tuple[LayerData, Array, Array]:
        """Drop the samples and classes that have no weight, and a sparse matrix's empty columns.

        Return the rest, with masks of the classes and the columns that were kept.
        """
        classes = np.ones(n_classes, bool)
        columns = np.ones(X.shape[1], bool)
        kept = counts > 0
        if not kept.all():
            X, labels, counts = X[kept], labels[kept], counts[kept]
            if self.fit_intercept:
                classes = np.bincount(labels, minlength=n_classes) > 0
                labels = (np.cumsum(classes) - 1)[labels]
        if sparse.issparse(X):
            X = sparse.csr_array(X)
            if not X.has_canonical_format:
                X = X.copy()
                X.sum_duplicates()
            used = np.bincount(X.indices, minlength=X.shape[1]) > 0
            if 0 < used.mean() < 0.9:
                X = X[:, used]
                columns = used
            if X.shape[0] * X.shape[1] <= 5 * X.nnz + 10_000:
                X = X.toarray()
        total = float(counts.sum())
        data = LayerData(
            X, labels, int(classes.sum()), counts / total, self.alpha / total, bool(self.fit_intercept)
        )
        return data, classes, columns

    def _scorer(self, X: Any) -> Callable[[float], Array]:
        X = self._read(X, reset=False)
        centres = self._centres
        if sparse.issparse(X) and np.count_nonzero(centres) * X.shape[0] > 10 * X.nnz + 10_000:
            centres = np.zeros_like(centres)  # centring would make X dense
        centred = subtract(X, centres)
        bias = (self.intercept_ + self.coef_ @ centres) + self._dropped
        return lambda factor: centred @ (factor * self.coef_.T) + factor * bias

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self.solver in SCALING_SOLVERS
        return tags


def _is_finite_matrix(X: Any) -> bool:
    """Say whether X is a NumPy matrix of floats whose columns have finite sums, and so finite entries."""
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in (np.float64, np.float32)):
        return False
    with np.errstate(all="ignore"):
        return bool(np.isfinite(np.ones(len(X), X.dtype) @ X).all())


def _refuse_missing(X: Any) -> None:
    """Catch None and pd.NA among Python objects, on which scikit-learn's validation gives a TypeError."""
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)
    if isinstance(X, np.ndarray | pd.Series | pd.DataFrame):
        types = set(X.dtypes) if isinstance(X, pd.DataFrame) else {X.dtype}
        if any(dtype.kind == "O" for dtype in types) and np.asarray(pd.isna(X)).any():
            raise ValueError("Input X contains NaN or another missing value")

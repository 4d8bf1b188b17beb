"""What the two classifiers share: their options, the run of a solver, its warnings, and prediction."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from mathlib.functions import log_softmax, softmax
from mathlib.functions._inputs import is_float32
from mathlib.functions._pandas_labels import check_samples
from mathlib.functions._types import Array
from mathlib.maxent._labels import encode_labels, read_weights
from mathlib.maxent._migration import VersionedEstimator
from mathlib.maxent.solvers.minimise import SOLVERS, Settings, Solution
from mathlib.maxent.solvers.separation import SeparationWarning, is_separated

_SEPARATED = (
    "The features separate the classes, wholly or in part: the likelihood keeps rising as some weights grow, "
    "so their size depends only on where the solver stopped. Add a penalty, such as alpha=1.0."
)
_UNDECIDED = (
    "The features may separate the classes: the linear programme that would have decided it failed. To be "
    "sure of finite weights, add a penalty, such as alpha=1.0."
)


class SoftmaxClassifier(ClassifierMixin, VersionedEstimator, ABC):
    """A classifier whose probabilities are the softmax of scores that are linear in its weights."""

    alpha: float
    solver: str
    tol: float
    max_iter: int | None
    progress: bool
    classes_: Array

    def predict(self, X: Any) -> Array:
        """Return the most probable class of each sample."""
        best = self._finite_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Array:
        """Return p(y | x), with a row for each sample and columns in the order of `classes_`."""
        return self._in_precision_of(X, softmax(self._finite_scores(X)))

    def predict_log_proba(self, X: Any) -> Array:
        """Return log p(y | x), which stays finite where the probability itself rounds to 0."""
        return self._in_precision_of(X, log_softmax(self._finite_scores(X)))

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of the samples whose class is predicted correctly."""
        check_samples(X, y, "X and y")
        best = self._finite_scores(X).argmax(axis=1)
        classes, labels = encode_labels(y, len(best), "y")
        if self.classes_.dtype.kind in "mM":
            classes = classes.astype(self.classes_.dtype)
        index_of = {label: k for k, label in enumerate(self.classes_.tolist())}
        indices = np.array([index_of.get(label, -1) for label in classes.tolist()])
        if indices.max() < 0 and isinstance(classes[0], str) != isinstance(self.classes_[0], str):
            raise ValueError(f"y has the labels {classes.tolist()}, but the classes are {list(index_of)}")
        weights = read_weights(sample_weight, len(best), X, y)
        return float(np.average(indices[labels] == best, weights=weights))

    @staticmethod
    def _in_precision_of(X: Any, values: Array) -> Array:
        """Return the values in float32 if X is, and otherwise in float64, clipped to that type's range."""
        limits = np.finfo(np.float32 if is_float32(X) else np.float64)
        with np.errstate(under="ignore"):
            return np.clip(values, limits.min, limits.max, out=values).astype(limits.dtype, copy=False)

    @abstractmethod
    def _scorer(self, X: Any) -> Callable[[float], Array]:
        """Read X, and return a function that computes its scores, of shape (n_samples, n_classes).

        That function multiplies the weights by its argument first, which lets the caller avoid overflow.
        """

    def _finite_scores(self, X: Any) -> Array:
        check_is_fitted(self, "history_")
        scorer = self._scorer(X)
        with np.errstate(all="ignore"):
            scores = scorer(1.0)
            overflowed = ~np.isfinite(scores).all(axis=1)
            if overflowed.any():  # only the differences matter, so take those at a smaller scale
                small = scorer(2.0**-600)[overflowed]
                scores[overflowed] = (small - small.max(axis=1, keepdims=True)) * 2.0**600
        return scores

    def _check_options(self) -> None:
        for name in ("alpha", "tol"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")
        if self.solver not in SOLVERS:
            raise ValueError(f"solver must be one of {', '.join(map(repr, SOLVERS))}, not {self.solver!r}")
        if self.max_iter is not None and not (isinstance(self.max_iter, Integral) and self.max_iter > 0):
            raise ValueError(f"max_iter must be a positive whole number or None, not {self.max_iter!r}")

    @staticmethod
    def _check_classes(classes: Array) -> None:
        if len(classes) < 2:
            raise ValueError(
                f"a classifier needs at least 2 classes, but y has only one class: {classes.tolist()[0]!r}"
            )

    @contextmanager
    def _settings(self, total: float) -> Iterator[Settings]:
        """Give the solver's settings, with a progress bar if one is wanted. `total` counts the samples."""
        if not self.progress:
            yield Settings(self.solver, self.tol, self.max_iter)
            return
        with tqdm(desc=type(self).__name__, unit=" steps") as bar:

            def report(value: float) -> None:
                bar.set_postfix_str(f"objective={total * value:.10g}", refresh=False)
                bar.update()

            yield Settings(self.solver, self.tol, self.max_iter, report)

    def _record(self, solution: Solution, total: float) -> None:
        """Keep the history, and warn if the weights are not a true optimum."""
        self.history_ = total * np.array(solution.history)
        self.n_iter_ = len(solution.history) - 1
        separated = is_separated(solution.model) if self.alpha == 0 else False
        if separated is None:
            warnings.warn(_UNDECIDED, SeparationWarning, stacklevel=3)
        elif separated:
            warnings.warn(_SEPARATED, SeparationWarning, stacklevel=3)
        # On separated data, no default limit could have been enough.
        if not solution.converged and not (separated and self.max_iter is None):
            warnings.warn(
                f"The solver {self.solver!r} stopped after {self.n_iter_} iterations, short of the relative "
                f"gap tol={self.tol:g}. Raise max_iter or tol, centre the features, or try another solver.",
                ConvergenceWarning,
                stacklevel=3,
            )

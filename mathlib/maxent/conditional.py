"""The conditional maximum-entropy model, over any features and any Python objects."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from mathlib.functions._pandas_labels import check_samples
from mathlib.functions._types import Array
from mathlib.maxent._classifier import SoftmaxClassifier
from mathlib.maxent._labels import encode_labels, read_weights
from mathlib.maxent._migration import upgrade_conditional
from mathlib.maxent.features import Feature, Indicator
from mathlib.maxent.features.coverage import RECODING, check_firing, check_labels
from mathlib.maxent.features.records import as_samples
from mathlib.maxent.features.schema import learn_schema
from mathlib.maxent.features.tabulate import tabulate
from mathlib.maxent.objectives.base import Operator
from mathlib.maxent.objectives.coordinates import rescaled_features
from mathlib.maxent.objectives.general import FeatureObjective, contrast_table
from mathlib.maxent.objectives.scaling import ScalingObjective
from mathlib.maxent.solvers.minimise import SCALING_SOLVERS, minimise


class ConditionalMaxEnt(SoftmaxClassifier):
    r"""The classifier of greatest conditional entropy whose feature expectations match the data's.

    Chapter 7 shows that it is the softmax

    .. math:: p_\eta(y \mid x) = \frac{1}{Z(x)} \exp \sum_k \eta_k f_k(x, y),

    and Chapter 8 that its weights are those of maximum likelihood. So :meth:`fit` minimises
    :math:`-\sum_i \log p_\eta(y_i \mid x_i) + \frac{\alpha}{2} \|\eta\|^2`, by a method of Chapter 9.

    Parameters
    ----------
    features : list of callable, or dict from name to callable
        Functions ``f(x, y)`` that return a number or a bool. See also :func:`indicator_features`.
    alpha : float
        The strength of the penalty. At 0 the constraints hold exactly, and separated data raise a
        :class:`SeparationWarning`.
    solver : {"auto", "gd", "gis", "iis", "lbfgs", "newton"}
        All reach the same probabilities; the weights too, unless features are redundant and `alpha` is 0.
        "gis" and "iis" need non-negative features.
    tol : float
        Stop when the objective is within this relative gap of its minimum. A solver that stops short of it
        raises scikit-learn's ``ConvergenceWarning``.
    max_iter : int, optional
        The most steps to take: by default 50,000 for "gd", "gis" and "iis", and 1,000 for the others.
    progress : bool
        Show a progress bar.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels seen by :meth:`fit`, sorted if they can be.
    weights_ : ndarray of shape (n_features,)
        The weights :math:`\eta`.
    feature_names_ : list of str
        A dict's keys or the functions' names. A lambda at position 3 is called ``f3``.
    history_ : ndarray of shape (n_iter_ + 1,)
        The objective at zero weights, and after each step.
    n_iter_ : int
        The number of steps taken.

    Examples
    --------
    >>> def walks_in_sun(x, y):
    ...     return x == "sun" and y == "walk"
    >>> X = ["sun"] * 4 + ["rain"] * 4
    >>> y = ["walk", "walk", "walk", "bus", "walk", "walk", "bus", "bus"]
    >>> model = ConditionalMaxEnt([walks_in_sun]).fit(X, y)
    >>> model.predict_proba(["sun", "rain"]).round(6)
    array([[0.25, 0.75],
           [0.5 , 0.5 ]])
    >>> model.expectations().round(4)
                  empirical  model  weight
    walks_in_sun      0.375  0.375  1.0986
    """

    _from_format_1 = upgrade_conditional

    def __init__(
        self,
        features: Sequence[Feature] | Mapping[str, Feature],
        alpha: float = 0.0,
        solver: str = "auto",
        *,
        tol: float = 1e-13,
        max_iter: int | None = None,
        progress: bool = False,
    ) -> None:
        self.features = features
        self.alpha = alpha
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.progress = progress

    def fit(self, X: Iterable[Any], y: Iterable[Any], sample_weight: ArrayLike | None = None) -> Self:
        """Find the weights.

        Parameters
        ----------
        X : list of any objects, or DataFrame
            The samples. The features see each row of a DataFrame as a dict.
        y : list of hashable
            The class of each sample.
        sample_weight : array_like of shape (n_samples,), optional
            How many times each sample counts.

        Raises
        ------
        ValueError
            If no feature ever fires for one class and not for another, so that nothing could be learnt.
        """
        self._check_options()
        features, names = _name_features(self.features)
        check_samples(X, y, "X and y")
        samples = as_samples(X, "X")
        classes, labels = encode_labels(y, len(samples), "y")
        self._check_classes(classes)
        counts = read_weights(sample_weight, len(samples), X, y)
        check_labels(features, classes.tolist())
        table = tabulate(features, names, samples, classes.tolist())
        kept = counts > 0
        if not kept.all():
            table = table[np.tile(kept, len(classes))]
            labels, counts = labels[kept], counts[kept]
        objective, to_weights = self._objective(table, labels, counts)
        if not objective.contrasts().count_nonzero():
            raise ValueError(
                f"no feature ever fires, or each gives all the classes {classes.tolist()} the same value, so "
                f"every prediction would be uniform. Do the features test for other labels? {RECODING}"
            )

        with self._settings(counts.sum()) as settings:
            solution = minimise(objective.at(), settings)
        self._record(solution, counts.sum())
        self.weights_ = to_weights(solution.model.eta)
        self.feature_names_ = names
        self.classes_ = classes
        self._classes = classes.tolist()
        self._features = features
        self._schema = learn_schema(features, samples)
        self._empirical = objective.shares @ table[objective.observed]
        self._expected = (solution.model.p * objective.shares).ravel() @ table
        return self

    def expectations(self) -> pd.DataFrame:
        r"""Tabulate both sides of every constraint, on the training data.

        Returns
        -------
        DataFrame
            A row for each feature, by name, with the columns ``empirical`` (:math:`\Delta = E_{\tilde p} f`),
            ``model`` (:math:`E_\eta f`) and ``weight``. At the optimum, ``empirical - model`` equals
            ``alpha * weight / n_samples`` (Chapter 8), where a sample counts as often as its weight says.
        """
        check_is_fitted(self, "history_")
        columns = {"empirical": self._empirical, "model": self._expected, "weight": self.weights_}
        return pd.DataFrame(columns, index=self.feature_names_)

    def _objective(
        self, table: sparse.csr_array, labels: Array, counts: Array
    ) -> tuple[FeatureObjective, Operator]:
        """Return the objective in coordinates that suit the solver, and the map from those to the weights."""
        shares = counts / counts.sum()
        penalty = np.full(table.shape[1], self.alpha / counts.sum())
        if self.solver in SCALING_SOLVERS:
            return ScalingObjective(table, labels, shares, penalty), np.copy
        contrasts = contrast_table(table, labels)
        if self.solver == "gd":  # the plain methods run on the features as given, as they do in the book
            return FeatureObjective(contrasts, labels, shares, penalty), np.copy
        return rescaled_features(contrasts, labels, shares, penalty)

    def _scorer(self, X: Iterable[Any]) -> Callable[[float], Array]:
        samples = as_samples(X, "X")
        table = tabulate(self._features, self.feature_names_, samples, self._classes)
        if self._schema is not None:
            self._schema.check(samples)
        check_firing(self._features, self._empirical, len(samples), table)
        if len(samples):
            table = contrast_table(table, np.zeros(len(samples), np.intp))
        return lambda factor: (table @ (factor * self.weights_)).reshape(len(self._classes), len(samples)).T


def _name_features(features: Sequence[Feature] | Mapping[str, Feature]) -> tuple[list[Feature], list[str]]:
    """Check the features, and return them as a list, with a distinct name for each."""
    if not isinstance(features, Sequence | Mapping | np.ndarray):
        raise ValueError(f"features must be a list or dict of functions f(x, y), not {features!r}")
    functions = list(features.values() if isinstance(features, Mapping) else features)
    if not functions:
        raise ValueError("features is empty; if it came from indicator_features, lower min_count")
    for k, function in enumerate(functions):
        if not callable(function):
            raise ValueError(f"feature {k} must be a function f(x, y), not {function!r}")
    if isinstance(features, Mapping):
        return functions, list(map(str, features))
    names: dict[str, Feature] = {}
    for k, function in enumerate(functions):
        name = _default_name(function, k)
        while name in names:
            name += f" ({k})"
        names[name] = function
    return functions, list(names)


def _default_name(feature: Feature, position: int) -> str:
    if isinstance(feature, Indicator):
        return repr(feature)
    name = getattr(feature, "__name__", "<lambda>")
    return f"f{position}" if name == "<lambda>" else name

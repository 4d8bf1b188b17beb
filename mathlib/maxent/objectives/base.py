"""The objective that both classifiers minimise, and its derivatives (Chapter 8).

It is the mean negative log-likelihood plus a penalty::

    J(eta) = -sum(shares * log p(y | x)) + sum(penalty * eta**2) / 2,    p(y | x) = softmax(eta . f(x, y))

The samples' shares sum to 1, and penalty = alpha / n_samples, where a sample counts as often as its weight
says. Scores and probabilities have shape (n_scores, n_samples): a row for each class, or just one row if
there are two classes and the objective is tuned for that. The penalty's type sets the precision.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array

Operator: TypeAlias = Callable[[Array], Array]

# A score this far below the top adds nothing to a total. float32 is clipped there, because underflow is slow.
NEGLIGIBLE = 35


class Objective(ABC):
    """The objective J. A subclass stores the features, and supplies the linear algebra that touches them."""

    def __init__(self, labels: Array, n_scores: int, shares: Array, penalty: Array) -> None:
        self.labels = labels
        self.n_scores = n_scores
        self.penalty = penalty
        self.dtype = penalty.dtype
        self.shares = shares.astype(self.dtype, copy=False)
        self.n_samples = len(labels)
        self.n_weights = len(penalty)

    @cached_property
    def observed(self) -> Array:
        """Where the scores of the observed classes are, as flat indices."""
        return self.labels * self.n_samples + np.arange(self.n_samples)

    @abstractmethod
    def margins(self, eta: Array) -> Array:
        """Return a new array of the scores eta . f(x, y), less the score of each sample's observed class."""

    @abstractmethod
    def feature_sums(self, table: Array) -> Array:
        """Return the sum of table[y, x] * f(x, y), for a table whose columns sum to 0."""

    @abstractmethod
    def covariance(self, p: Array) -> Array:
        """Return the covariance of the features under p(y | x), averaged over the samples."""

    @abstractmethod
    def contrasts(self) -> sparse.csr_array:
        """Return f(x, y) - f(x, observed class), with a row for each score."""

    def has_one_sided_feature(self) -> bool:
        """Look quickly for a single weight that the likelihood would send to infinity."""
        contrasts = self.contrasts()
        has_positive = (contrasts > 0).sum(axis=0) > 0
        has_negative = (contrasts < 0).sum(axis=0) > 0
        return bool(np.any(has_positive != has_negative))

    def balance(self, v: Array) -> Array:
        """Remove from a step, perhaps in place, any part that is known to change no probability."""
        return v

    def at(self, eta: Array | None = None) -> "Model":
        """Return the model with these weights, or with zero weights."""
        if eta is None:
            eta = np.zeros_like(self.penalty)
            return self.model(eta, np.zeros((self.n_scores, self.n_samples), self.dtype))
        return self.model(eta, self.margins(eta))

    def model(self, eta: Array, margins: Array) -> "Model":
        """Return the model with these weights, whose margins are known already."""
        return Model(self, eta, margins)

    def unweighted(self) -> Self:
        """Return the objective in which all these samples have equal shares."""
        twin = copy(self)
        twin.shares = np.full_like(self.shares, 1 / self.n_samples)
        vars(twin).pop("max_curvature", None)  # The cached value depends on the shares.
        return twin

    @cached_property
    def max_curvature(self) -> float:
        """A bound kappa on the Hessian's eigenvalues at any weights, by power iteration.

        The covariance of a one-hot label is at most n_classes / 2 times what it is under the uniform law.
        """
        uniform = self.at()
        v = np.random.default_rng(0).normal(size=self.n_weights)
        for _ in range(50):
            v = uniform.hessian_times(v) - self.penalty * v
            largest = float(np.linalg.norm(v))
            if largest == 0:
                break
            v /= largest
        bound = max(self.n_scores / 2, 1) * largest + float(self.penalty.max())
        return bound if bound != 0 else 1.0


class Model:
    """The probabilities p at one value of the weights eta, with J and its derivatives there."""

    def __init__(self, objective: Objective, eta: Array, margins: Array) -> None:
        self.objective = objective
        self.eta = eta
        self.margins = margins
        self._top = margins.max(axis=0)
        p = margins - self._top
        if p.dtype == np.float32:
            np.maximum(p, -NEGLIGIBLE, out=p)
        np.exp(p, out=p)
        # Summing the wrong classes apart keeps the digits of a loss that is nearly 0.
        flat = p.ravel()
        self._right = flat.take(objective.observed)
        flat[objective.observed] = 0
        self._wrong = p.sum(axis=0)
        flat[objective.observed] = self._right
        self._total = self._wrong + self._right
        p /= self._total
        self.p = p

    def losses(self) -> Array:
        """Return -log p(observed class | x) for each sample."""
        return np.log1p(self._wrong + (self._right - 1)) + self._top

    def residuals(self) -> Array:
        """Return shares * (p - onehot(observed class))."""
        shares = self.objective.shares
        residuals = self.p * shares
        residuals.ravel()[self.objective.observed] = -self._wrong / self._total * shares  # 1 - p would cancel
        return residuals

    @cached_property
    def value(self) -> float:
        """J(eta)."""
        losses = self.objective.shares * self.losses()
        penalties = self.objective.penalty * self.eta * self.eta
        return float(losses.sum(dtype=float) + penalties.sum(dtype=float) / 2)

    @cached_property
    def gradient(self) -> Array:
        """E_eta f - Delta + penalty * eta."""
        return self.objective.feature_sums(self.residuals()) + self.objective.penalty * self.eta

    def hessian(self) -> Array:
        """Return Cov_eta f + diag(penalty)."""
        hessian = self.objective.covariance(self.p)
        hessian.flat[:: len(hessian) + 1] += self.objective.penalty
        return hessian

    def hessian_times(self, v: Array) -> Array:
        """Multiply by the Hessian without forming it."""
        change = self.objective.margins(v)
        change -= np.einsum("ki,ki->i", self.p, change)
        change *= self.p
        change *= self.objective.shares
        return self.objective.feature_sums(change) + self.objective.penalty * v

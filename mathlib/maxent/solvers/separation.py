"""Decide whether an unpenalised likelihood has a maximum at finite weights (Chapter 8).

It has none exactly when some direction raises no wrong class's score against the observed class, and
lowers at least one. A linear programme can always decide that, but is slow on a large problem. The fit
itself nearly always holds a proof one way or the other, so that is tried first.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.linalg import LinearOperator, lsqr

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Objective
from mathlib.maxent.solvers.minimise import Settings, minimise

_TOL = 1e-12


class SeparationWarning(UserWarning):
    """The likelihood keeps rising as some weights grow, so no finite weights maximise it."""


def is_separated(fitted: Model) -> bool | None:
    """Say whether the data are separated, completely or in part, or return None if that cannot be told."""
    J = fitted.objective.unweighted()  # the answer does not depend on the samples' weights
    model = J.at(fitted.eta)
    wrong = np.ones(J.n_scores * J.n_samples, bool)
    wrong[J.observed] = False
    if J.n_samples * model.value < 0.5:  # below log 2, so every sample is on the right side
        return True
    if J.has_one_sided_feature():
        return True

    solution = minimise(model, Settings("auto", _TOL, max_iter=400))
    if not solution.converged:
        return _linear_programme(J.contrasts(), wrong)
    # Probabilities that can be driven to 0 add up to no more than the gap, which is now tiny.
    model = solution.model
    vanishing = wrong & (model.p.ravel() < 1e3 * _TOL * max(J.n_samples * model.value, 1))
    if not vanishing.any():
        return False

    # So a separating direction moves only those scores. The weights have been running along it.
    fixed = wrong & ~vanishing
    change = _change_keeping(J, model.eta, fixed)
    violation = max(change.max(), -change[fixed].min(initial=0))  # No score may rise, nor a fixed one fall.
    if change.min() < -1 and violation < 1e-9:
        return True
    # If a random direction that keeps the others fixed moves nothing at all, then none does.
    change = _change_keeping(J, np.random.default_rng(0).normal(size=J.n_weights), fixed)
    if np.abs(change).max() < 1e-9:
        return False
    return _linear_programme(J.contrasts(), vanishing)


def _change_keeping(J: Objective, direction: Array, fixed: Array) -> Array:
    """Remove from `direction` whatever moves the `fixed` scores, and return how it then moves each score."""

    def margins(v: Array) -> Array:
        return J.margins(v).ravel()

    def transpose(values: Array) -> Array:
        table = (values * fixed).reshape(J.n_scores, J.n_samples)
        table.put(J.observed, -table.sum(axis=0))
        return J.feature_sums(table)

    shape = (len(fixed), J.n_weights)
    operator = LinearOperator(shape, lambda v: margins(v) * fixed, transpose, dtype=float)
    excess = lsqr(operator, operator @ direction, atol=1e-15, btol=1e-15, conlim=0, iter_lim=2000)[0]
    return margins(direction - excess)


def _linear_programme(contrasts: sparse.csr_array, may_fall: Array) -> bool | None:
    """Say whether some direction lowers a score marked `may_fall` and raises none, or None on failure.

    The programme lowers those scores by up to 1 each, so the best total is either 0 or at least 1.
    """
    limits = LinearConstraint(contrasts, -may_fall.astype(float), 0)
    result = milp(contrasts.sum(axis=0), constraints=limits, bounds=Bounds(-np.inf, np.inf))
    if not result.success:
        return None
    return bool(result.fun < -0.5)

"""Where the targets lie among the feature vectors of the outcomes.

The expectations that some distribution can reach form the convex hull of those vectors. Targets outside
the hull are infeasible. Targets on a face of it force probability 0 on every outcome off that face.
"""

import numpy as np
from scipy.optimize import nnls

from mathlib.functions._rounding import power_of_two
from mathlib.functions._types import Array

# The relative error allowed for in the features and targets, in float64 and in float32.
_FLOAT64_ROUNDING = 8 * np.finfo(float).eps
_FLOAT32_ROUNDING = 2 * float(np.finfo(np.float32).eps)
_RESOLUTION = 1e-14  # distances below this share of a feature's range count as 0


class InfeasibleError(ValueError):
    """No distribution meets the constraints. The message says which of them conflict, and why."""


class Constraints:
    """The constraints E f = targets, restated as E[gaps] = 0 with every gap between -2 and 2."""

    def __init__(self, features: Array, targets: Array, has_float32: bool) -> None:
        self.features = features
        self.targets = targets
        rounding = _FLOAT32_ROUNDING if has_float32 else _FLOAT64_ROUNDING
        low, high = features.min(axis=0), features.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        reachable = np.clip(targets, low, high)
        self._outside = np.abs(targets / 2 - reachable / 2) > rounding / 2 * size
        half_gaps = features / 2 - reachable / 2  # halved so that the difference cannot overflow
        self.half_scale = power_of_two(np.abs(half_gaps).max(axis=0))
        self.gaps = half_gaps / self.half_scale
        self._noise = np.where(low == high, 0, rounding / 2 * size / self.half_scale) + _RESOLUTION
        self.independent, self._contradiction = self._find_independent()
        # Targets this near a face are on it. A large offset leaves fewer digits to tell them apart.
        noise = np.linalg.norm(self._noise[self.independent])
        self.resolution = float(np.clip(noise, _RESOLUTION, 1e-5 if has_float32 else 1e-6))

    def _find_independent(self) -> tuple[Array, str]:
        """Choose linearly independent features that determine the rest, the most precise first.

        Also return a description of a target that contradicts theirs, or "" if none does.
        """
        mean = self.gaps.mean(axis=0)
        centred = self.gaps - mean
        kept: list[int] = []
        contradiction = ""
        basis, triangle = np.linalg.qr(centred)
        for k in np.argsort(np.round(np.log10(self._noise)), kind="stable"):
            mix = np.linalg.lstsq(triangle[:, kept], triangle[:, k], rcond=0)[0]
            noise = self._noise[k] + np.abs(mix) @ self._noise[kept]
            unexplained = basis @ (triangle[:, k] - triangle[:, kept] @ mix)
            miss = mean[k] - mean[kept] @ mix
            if np.abs(unexplained).max() > min(noise, 0.01):
                kept.append(k)
            elif abs(miss) > 100 * noise:
                sources = _name_features(np.array(kept)[np.abs(mix) > 1e-9])
                contradiction = (
                    f"feature {k} is a linear function of {sources}, which fixes its expectation at "
                    f"{self.targets[k] + 2 * miss * self.half_scale[k]:.12g}, not {self.targets[k]:.12g}"
                )
        return np.array(sorted(kept), dtype=int), contradiction

    def support(self) -> Array:
        """Mark the outcomes to which some feasible distribution gives weight, or raise InfeasibleError."""
        if self._outside.any():
            k = self._outside.argmax()
            raise _infeasible(
                f"feature {k} lies between {self.features[:, k].min():.15g} and "
                f"{self.features[:, k].max():.15g} on the possible outcomes, so its expectation cannot be "
                f"{float(self.targets[k])!r}"
            )
        if self._contradiction:
            raise _infeasible(self._contradiction)
        gaps = self.gaps[:, self.independent]
        weights = _nearest_mixture(gaps)
        miss = weights @ gaps
        if np.linalg.norm(miss) > np.linalg.norm(self._noise[self.independent]):
            conflict = self.independent[np.abs(miss) > 1e-6 * np.abs(miss).max()]
            nearest = weights @ self.features[:, conflict]
            raise _infeasible(
                f"the targets {_format_numbers(self.targets[conflict])} of {_name_features(conflict)} can "
                "each be met, but not together. The nearest expectations that can are "
                f"{_format_numbers(nearest)}"
            )
        return _smallest_face(gaps - miss, self.resolution)


def _nearest_mixture(points: Array) -> Array:
    """Return the distribution over the points whose mean is nearest to the origin."""
    system = np.vstack([points.T, np.ones(len(points))])
    weights = nnls(system, np.eye(len(system))[-1], maxiter=100 * sum(system.shape))[0]
    return weights / weights.sum()


def _smallest_face(points: Array, resolution: float) -> Array:
    """Mark the points on the smallest face of their hull that holds the origin.

    Points that can be mixed to give the origin are on the face, and so is all of their span. Project
    that span away and look for another such mixture, until there is none.
    """
    on_face = np.zeros(len(points), bool)
    while True:
        on_face |= np.linalg.norm(points, axis=1) <= resolution
        others = np.flatnonzero(~on_face)
        if len(others) == 0:
            return on_face
        weights = _nearest_mixture(points[others])
        if on_face.any() and np.linalg.norm(weights @ points[others]) > resolution:
            return on_face
        mixed = others[_essential(points[others], weights, resolution)]
        on_face[mixed] = True
        _, lengths, directions = np.linalg.svd(points[mixed[1:]] - points[mixed[0]])
        lengths = lengths[lengths > resolution]
        points = (points - points[mixed[0]]) @ directions[len(lengths) :].T
        resolution *= 1 + 0.2 / lengths.min(initial=1.0)  # a short edge fixes its direction poorly


def _essential(points: Array, weights: Array, resolution: float) -> Array:
    """Return the points of a mixture, less those whose weight is only rounding error."""
    used = np.flatnonzero(weights)
    for i in used[weights[used] < 1e-4]:
        rest = used[used != i]
        if np.linalg.norm(_nearest_mixture(points[rest]) @ points[rest]) <= resolution:
            used = rest
    return used


def _infeasible(reason: str) -> InfeasibleError:
    return InfeasibleError(f"No distribution meets the constraints: {reason}.")


def _name_features(features: Array) -> str:
    noun = "features" if len(features) > 1 else "feature"
    return f"{noun} {', '.join(map(str, features))}"


def _format_numbers(values: Array) -> str:
    return f"({', '.join(f'{value:.12g}' for value in values)})"

"""Five approximations to the inverse of a softmax layer's Hessian, from rough and cheap to close and dear.

Class k's own block of the Hessian is the sum over the samples of variance[k] * outer(a, a), plus the
penalty, where variance = share * p * (1 - p). Those that form such sums use about `n_rows` of the samples.
"""

import math
from typing import Any

import numpy as np
from scipy.linalg import get_lapack_funcs, qr

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Operator
from mathlib.maxent.objectives.layer import LayerObjective, layer_covariance, weighted_gram
from mathlib.maxent.objectives.products import input_sums


def diagonal(J: LayerObjective, p: Array) -> Operator:
    """Invert the diagonal that the Hessian would have if each class saw its inputs centred."""
    variance = _variance(J, p)
    mass, means = _centres(J, variance)
    if J.is_sparse:
        squares = np.ascontiguousarray(variance @ J.squares) - (1 - 1e-5) * mass * means**2
        squares[:, :-1] *= 0.3  # in most directions sparse data curve by little more than the penalty
    else:
        squares = mass * J.mean_squares
    inverse = 1 / (squares + (J.input_penalty + 1e-30))
    return _centred(J, means, lambda v: np.multiply(v, inverse, out=v))


def leading_directions(J: LayerObjective, p: Array, n_rows: float, rank: int) -> Operator:
    """Invert one average block, modelled as a diagonal plus about its `rank` strongest directions."""
    variance = _variance(J, p)
    mass, means = _centres(J, variance)
    a, factors = _weighted_rows(J, variance.mean(axis=0), n_rows)
    a -= a[:, -1:] * (factors @ a / factors.sum())
    a *= np.sqrt(factors)[:, None]  # the block is now a.T @ a
    squares, penalty = np.vecdot(a.T, a.T), J.input_penalty + 1e-30
    # The rows' products with a few of their number lie mostly along the strongest directions.
    probes = a[:: math.ceil(len(a) / rank)] / (squares + penalty)
    strong = qr(a @ probes.T, mode="economic", check_finite=False)[0].T @ a
    rest = np.maximum(squares - np.vecdot(strong.T, strong.T), squares / 100) + penalty
    rest[-1] = mass.mean()
    # By Woodbury's identity, the inverse of diag(rest) + strong.T @ strong is diag(1 / rest) - root.T @ root.
    scaled = strong / rest
    root = _inverse_root(scaled @ strong.T, np.ones(len(strong), J.dtype)) @ scaled
    scale = np.sqrt(mass.mean() / mass)
    return _centred(J, means, lambda v: (v / rest - v @ root.T @ root) * scale)


def shared_block(J: LayerObjective, p: Array, n_rows: float) -> Operator:
    """Invert one average block, which undoes the correlations among the inputs for every class at once."""
    variance = _variance(J, p)
    mass, means = _centres(J, variance)
    block = weighted_gram(*_weighted_rows(J, variance.mean(axis=0), n_rows))
    block[:-1, :-1] -= np.outer(block[-1, :-1], block[-1, :-1] / (block[-1, -1] or 1))
    block[-1, :-1] = block[:-1, -1] = 0
    root = _inverse_root(block, J.input_penalty)
    scale = np.sqrt(mass.mean() / mass)  # a large class curves more, but its penalty does not
    return _centred(J, means, lambda v: v @ root.T @ root * scale)


def class_blocks(J: LayerObjective, p: Array, n_rows: float) -> Operator:
    """Invert each class's own block, and ignore the coupling between classes."""
    inverses = np.empty((J.n_scores, J.width, J.width), J.dtype)
    for inverse, variance in zip(inverses, np.broadcast_to(_variance(J, p), p.shape), strict=True):
        root = _inverse_root(weighted_gram(*_weighted_rows(J, variance, n_rows)), J.input_penalty)
        np.matmul(root.T, root, out=inverse)
    return lambda v: J.balance(inverses @ v.reshape(J.n_scores, J.width, 1))


def whole(J: LayerObjective, p: Array, n_rows: float) -> Operator:
    """Invert the whole Hessian."""
    rows, boost = _sample(_variance(J, p).sum(axis=0), n_rows)
    covariance = layer_covariance(_take(J.inputs, rows), p[:, rows], J.shares[rows] * boost)
    root = _inverse_root(covariance, J.penalty)
    return lambda v: J.balance(root.T @ (root @ v))


def _variance(J: LayerObjective, p: Array) -> Array:
    """Return each class's variance on each sample, or one row if that serves for all the classes."""
    if np.all(p[:, 0] == p[0, 0]) and np.all(p == p[0, 0]):
        p = p[:1]
    return (p * (1 + np.finfo(J.dtype).eps - p) + 1e-16) * J.shares


def _centres(J: LayerObjective, variance: Array) -> tuple[Array, Array]:
    """Return each class's total variance, and its mean input where it is in doubt (0 with no intercept)."""
    mass = variance.sum(axis=1, keepdims=True)
    means = input_sums(variance, J.inputs) / mass
    means *= means[:, -1:]
    means[:, -1] = 0
    return mass, means


def _centred(J: LayerObjective, means: Array, invert: Operator) -> Operator:
    """Apply `invert` in coordinates where each class's inputs have mean 0, and so leave its bias alone."""

    def apply(v: Array) -> Array:
        v = v.reshape(J.n_scores, J.width)
        centred = invert(v - means * v[:, -1:])
        centred[:, -1] -= np.vecdot(means, centred)
        return J.balance(centred)

    return apply


def _sample(importance: Array, n_rows: float) -> tuple[Array, Array]:
    """Draw rows in proportion to their importance. Return them, and how many rows each stands for."""
    chance = importance
    for _ in range(2):  # the second round hands on what the certain rows could not use
        chance = np.minimum(chance * (n_rows / chance.sum()), 1)
    # Drawing at even intervals needs no random numbers, and spreads the sample over sorted data.
    running = np.cumsum(chance.astype(float))
    rows = running.searchsorted(np.arange(0.5, running[-1]))
    return rows, 1 / chance[rows]


def _take(inputs: Any, rows: Array) -> Array:
    return inputs.T.take(rows, axis=1).T  # quicker than inputs[rows], for a matrix stored by column


def _weighted_rows(J: LayerObjective, variance: Array, n_rows: float) -> tuple[Array, Array]:
    """Return a sample of the inputs, and the factors with which their outer products sum to a block."""
    rows, boost = _sample(variance, n_rows)
    return _take(J.inputs, rows), variance[rows] * boost


def _inverse_root(matrix: Array, penalty: Array) -> Array:
    """Return R such that R.T @ R inverts matrix + diag(penalty), with a ridge if rounding calls for one."""
    potrf, trtri = get_lapack_funcs(("potrf", "trtri"), [matrix])
    entries = np.abs(matrix.diagonal()) + penalty + 1e-30
    for ridge in np.finfo(matrix.dtype).eps * 10.0 ** np.arange(2, 20, 2):
        np.fill_diagonal(matrix, entries * (1 + ridge))
        factor, failed = potrf(matrix.T, lower=True)
        if not failed:
            return trtri(factor, lower=True, overwrite_c=True)[0]
    return np.diag(entries**-0.5)

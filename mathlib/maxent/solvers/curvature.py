"""Three approximations to the inverse of a softmax layer's Hessian, from the roughest to the closest.

Class k's own block of the Hessian is the sum over the samples of variance[k] * outer(a, a), plus the
penalty, where a is a sample's inputs and variance = share * p * (1 - p). All three ignore the blocks that
couple two classes. `low_rank` and `shared_block` need dense inputs, and sample about `n_rows` of them.
"""

import math

import numpy as np
from scipy.linalg import get_lapack_funcs, qr

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Operator
from mathlib.maxent.objectives.layer import LayerObjective, weighted_gram
from mathlib.maxent.objectives.products import input_sums


def diagonal(J: LayerObjective, p: Array) -> Operator:
    """Invert the diagonal that the Hessian would have if the inputs were centred for each class."""
    variance = _variance(J, p)
    mass, means = _weighted_means(J, variance)
    if J.is_sparse:
        squares = np.ascontiguousarray(variance @ J.squares) - (1 - 1e-5) * mass * means**2
        squares[:, :-1] *= 0.3  # In most directions, sparse data curve by little more than the penalty.
    else:
        squares = mass * J.mean_squares
    inverse = 1 / (squares + (J.input_penalty + 1e-30))
    return _in_centred_coordinates(J, means, lambda v: np.multiply(v, inverse, out=v))


def low_rank(J: LayerObjective, p: Array, n_rows: float, rank: int) -> Operator:
    """Invert the classes' average block, approximated by a diagonal plus a matrix of about this rank."""
    variance = _variance(J, p)
    mass, means = _weighted_means(J, variance)
    a, factors = _sample_rows(J, variance.mean(axis=0), n_rows)
    a -= a[:, -1:] * (factors @ a / factors.sum())
    a *= np.sqrt(factors)[:, None]  # The block is now a.T @ a.
    squares = np.vecdot(a.T, a.T)
    penalty = J.input_penalty + 1e-30

    # Find the leading directions as a randomised SVD does, with a few of the rows as the probes.
    probes = a[:: math.ceil(len(a) / rank)] / (squares + penalty)
    basis, _ = qr(a @ probes.T, mode="economic", check_finite=False)
    leading = basis.T @ a
    rest = np.maximum(squares - np.vecdot(leading.T, leading.T), squares / 100) + penalty
    rest[-1] = mass.mean()

    # By Woodbury's identity, diag(rest) + leading.T @ leading has the inverse diag(1 / rest) - root.T @ root.
    scaled = leading / rest
    root = _inverse_cholesky(scaled @ leading.T, np.ones(len(leading), J.dtype)) @ scaled
    scale = np.sqrt(mass.mean() / mass)
    return _in_centred_coordinates(J, means, lambda v: (v / rest - v @ root.T @ root) * scale)


def shared_block(J: LayerObjective, p: Array, n_rows: float) -> Operator:
    """Invert the classes' average block, which decorrelates the inputs for every class at once."""
    variance = _variance(J, p)
    mass, means = _weighted_means(J, variance)
    block = weighted_gram(*_sample_rows(J, variance.mean(axis=0), n_rows))
    if block[-1, -1] != 0:  # There is an intercept, so centre the inputs.
        block[:-1, :-1] -= np.outer(block[-1, :-1], block[-1, :-1] / block[-1, -1])
    block[-1, :-1] = block[:-1, -1] = 0
    root = _inverse_cholesky(block, J.input_penalty)
    scale = np.sqrt(mass.mean() / mass)  # A large class curves more, but its penalty does not.
    return _in_centred_coordinates(J, means, lambda v: v @ root.T @ root * scale)


def _variance(J: LayerObjective, p: Array) -> Array:
    """Return share * p * (1 - p) for each class and sample, or just one row of it if p is uniform."""
    if np.all(p[:, 0] == p[0, 0]) and np.all(p == p[0, 0]):  # The first test is only a quick way to fail.
        p = p[:1]
    return (p * (1 + np.finfo(J.dtype).eps - p) + 1e-16) * J.shares


def _weighted_means(J: LayerObjective, variance: Array) -> tuple[Array, Array]:
    """Return each class's total variance, and its mean input, weighted by the variance."""
    mass = variance.sum(axis=1, keepdims=True)
    means = input_sums(variance, J.inputs) / mass
    means *= means[:, -1:]  # With no intercept the last input is 0, and nothing may be centred.
    means[:, -1] = 0
    return mass, means


def _in_centred_coordinates(J: LayerObjective, means: Array, invert: Operator) -> Operator:
    """Apply `invert` in coordinates where each class's inputs have mean 0, and so are apart from its bias."""

    def apply(v: Array) -> Array:
        v = v.reshape(J.n_scores, J.width)
        centred = invert(v - means * v[:, -1:])
        centred[:, -1] -= np.vecdot(means, centred)
        return J.balance(centred)

    return apply


def _sample_rows(J: LayerObjective, variance: Array, n_rows: float) -> tuple[Array, Array]:
    """Sample the inputs in proportion to their variance.

    Return the rows, and the factors with which their outer products add up to an estimate of the block.
    """
    chance = variance
    for _ in range(2):  # The second round shares out what the cap at 1 took away in the first.
        chance = np.minimum(chance * (n_rows / chance.sum()), 1)
    # Systematic sampling needs no random numbers, and spreads the sample over sorted data.
    cumulative = np.cumsum(chance.astype(float))
    rows = cumulative.searchsorted(np.arange(0.5, cumulative[-1]))
    sample = J.inputs.T.take(rows, axis=1).T  # This beats inputs[rows] for a matrix stored by column.
    return sample, variance[rows] * (1 / chance[rows])


def _inverse_cholesky(matrix: Array, penalty: Array) -> Array:
    """Return R such that R.T @ R inverts matrix + diag(penalty), with a ridge if rounding calls for one."""
    cholesky, invert_triangle = get_lapack_funcs(("potrf", "trtri"), [matrix])
    entries = np.abs(matrix.diagonal()) + penalty + 1e-30
    for ridge in np.finfo(matrix.dtype).eps * 10.0 ** np.arange(2, 20, 2):
        np.fill_diagonal(matrix, entries * (1 + ridge))
        factor, failed = cholesky(matrix.T, lower=True)
        if not failed:
            return invert_triangle(factor, lower=True, overwrite_c=True)[0]
    return np.diag(entries**-0.5)

"""Replace nearly parallel features, such as x and 1 for a huge x, by combinations that are not."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpotrf

from mathlib.functions._types import Array

_MAX_WORK = 2e8  # multiplications for the decomposition


def better_basis(table: Any, penalty: Array, noise: float = 1e-14) -> tuple[Array, Array] | None:
    """Return T and the penalty on v, for the weights eta = T v; or None if not needed or too slow.

    The columns of ``table @ T`` are orthogonal, and the penalty is still a sum of squares. Combinations
    that are shorter than `noise` times the longest count as exactly redundant, and are left out.
    """
    n_rows, n_features = table.shape
    if (n_rows + n_features) * n_features**2 > _MAX_WORK:
        return None
    if sparse.issparse(table):
        if np.all(16 * table.data % 1 == 0):  # indicators and small counts are redundant or well apart
            return None
        table = table.toarray()
    gram = table.T @ table / n_rows + np.diag(penalty)
    factor, failed = dpotrf(gram)
    is_well_conditioned = not failed and np.all(factor.diagonal() ** 2 > 1e-8 * gram.diagonal())
    if is_well_conditioned or not gram.any():
        return None
    stacked = np.vstack([table / np.sqrt(n_rows), np.diag(np.sqrt(penalty))])
    _, lengths, axes = np.linalg.svd(np.linalg.qr(stacked, mode="r"))
    kept = lengths > noise * lengths[0]
    basis = axes[kept].T / lengths[kept]
    _, roots, rotation = np.linalg.svd(np.sqrt(penalty)[:, None] * basis)  # This makes the penalty diagonal.
    return basis @ rotation.T, roots**2

"""The loss that trains a softmax classifier."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_class_indices, as_distributions, as_real
from mathlib.functions._pandas_labels import BROADCAST, refuse_misaligned, refuse_numbered_classes
from mathlib.functions._types import Array
from mathlib.functions.softmax_family import log_softmax


def cross_entropy(
    logits: ArrayLike,
    target: ArrayLike,
    axis: int = -1,
    *,
    reduction: Literal["mean", "sum", "none"] = "mean",
) -> Array:
    r"""The loss :math:`-\sum_i q_i \log p_i`, where :math:`p = \mathrm{softmax}(z)` (Chapter 2).

    Parameters
    ----------
    logits : array_like
        The logits :math:`z`, not probabilities. A class masked with -inf costs nothing, unless the
        target gives it weight: then the loss is infinite.
    target : array_like
        Distributions :math:`q` in the shape of `logits`, or one class index for each row.
    axis : int
        The axis that runs over the classes.
    reduction : {"mean", "sum", "none"}
        How to combine the rows' losses. "none" returns them all.

    Returns
    -------
    float or ndarray
        The loss in nats.

    Examples
    --------
    >>> print(f"{cross_entropy([[0, 0], [0, np.log(3)]], [0, 1]):.6f}")  # (log 2 + log 4/3) / 2
    0.490415
    >>> print(f"{cross_entropy([0, 0, -np.inf], [0.5, 0.5, 0]):.6f}")
    0.693147
    >>> cross_entropy([[0, 0], [0, np.log(3)]], [0, 1], reduction="none").round(6)
    array([0.693147, 0.287682])
    """
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    log_p = np.atleast_1d(log_softmax(as_real(logits, "logits"), axis))
    given = as_real(target, "target")
    if log_p.size == 0 and reduction == "mean":
        raise ValueError("logits has no rows, so there is no mean loss")
    with np.errstate(under="ignore"):
        if given.shape == log_p.shape:
            refuse_misaligned(logits, target, "logits and target", BROADCAST)
            q = as_distributions(given, axis, "target")
            q = q / q.sum(axis=axis, keepdims=True)
            losses = 0 - (q * np.where(q > 0, log_p, 0)).sum(axis=axis)  # 0 - x is never a negative zero.
        else:
            sample_axis = 1 - axis % log_p.ndim  # of a DataFrame, the axis that is not the classes'
            refuse_misaligned(logits, target, "logits and target", [(sample_axis, 0)])
            refuse_numbered_classes(logits, axis, "logits", "target")
            losses = 0 - _pick(np.moveaxis(log_p, axis, -1), given)
        if reduction == "mean":
            losses = np.sum(losses / losses.size, dtype=np.float64)  # Dividing first avoids overflow.
        elif reduction == "sum":
            losses = np.sum(losses, dtype=np.float64)
        return losses.astype(log_p.dtype)


def _pick(log_p: Array, target: Array) -> Array:
    """Take from each row the entry that `target` names."""
    if target.shape != log_p.shape[:-1]:
        raise ValueError(
            f"target has shape {target.shape}, but must hold class indices of shape {log_p.shape[:-1]} "
            "or distributions in the shape of logits"
        )
    index = as_class_indices(target, log_p.shape[-1], "target")
    return np.take_along_axis(log_p, index[..., None], axis=-1)[..., 0]

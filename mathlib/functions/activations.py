"""The activations that act entry by entry. Like NumPy's functions, they pass NaN through."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from mathlib.functions._inputs import as_float
from mathlib.functions._types import Array


def sigmoid(z: ArrayLike) -> Array:
    r"""The logistic function :math:`\sigma(z) = 1 / (1 + e^{-z})`, entry by entry (Chapter 1).

    Examples
    --------
    >>> sigmoid([-1000, 0, np.log(3)])
    array([0.  , 0.5 , 0.75])
    """
    return expit(as_float(z, "z"))


def log_sigmoid(z: ArrayLike) -> Array:
    r"""The logarithm :math:`\log \sigma(z) = -\log(1 + e^{-z})`, accurate in both tails (Chapter 3).

    Examples
    --------
    >>> log_sigmoid([-1000, 50]).tolist()
    [-1000.0, -1.9287498479639178e-22]
    """
    return log_expit(as_float(z, "z"))


def relu(z: ArrayLike) -> Array:
    r"""The rectifier :math:`\max(z, 0)`, entry by entry (Chapter 1).

    Examples
    --------
    >>> relu([-2, 0, 3])
    array([0., 0., 3.])
    """
    return np.maximum(as_float(z, "z"), 0)

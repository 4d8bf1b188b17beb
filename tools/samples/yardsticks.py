"""Measure a fit's objective and memory, with no code from mathlib."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import log_softmax


def objective(model: Any, X: Any, y: Any) -> float:
    """The summed negative log-likelihood plus half the squared weights."""
    W, b = model.coef_.astype(float), model.intercept_.astype(float)
    if len(W) == 1:  # scikit-learn keeps only the difference between two classes
        W, b = np.r_[-W, W] / 2, np.r_[-b, b] / 2
    return -log_softmax(X @ W.T + b, axis=1)[np.arange(len(y)), y].sum() + np.sum(W**2) / 2


def peak_memory(task: Callable[[], object]) -> int:
    """Return the most bytes that the task held at once, as Python and NumPy report them."""
    tracemalloc.start()
    try:
        task()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

"""Estimate what a solver's options cost, from the numbers of rows, columns, classes and stored entries.

Time is counted in the multiply-adds of a large matrix product, and memory in numbers held. The constants
need only be right to within a factor of two or so.
"""

from dataclasses import dataclass
from typing import Any

from scipy import sparse

from mathlib.maxent.objectives.base import Objective
from mathlib.maxent.objectives.layer import LayerObjective

_PYTHON_OVERHEAD = 8e6  # the interpreter's share of one step
_ELEMENTWISE = 300  # the work that a step does for each score and each weight
_DENSE_READ = 10  # fetching one dense input from memory
_SPARSE_PRODUCT = 15  # one multiply-add with a sparse matrix

WARM_START_STRIDE = 17  # A warm start fits every 17th row. A prime seldom matches a pattern in their order.


@dataclass(frozen=True)
class Costs:
    step: float  # the time of one step of L-BFGS or of conjugate gradients
    hessian_is_cheap: bool  # whether to form and factor the Hessian at every step


def costs_of(objective: Objective) -> Costs:
    """Return the costs of minimising any objective."""
    if isinstance(objective, LayerObjective):
        return layer_costs(objective.inputs, objective.n_scores, penalised=bool(objective.penalty.any()))
    n_entries = objective.n_samples * objective.n_scores
    n_stored = objective.contrasts().nnz
    step = _step_time(n_stored * _SPARSE_PRODUCT, n_entries, objective.n_weights)
    # These features have only a diagonal preconditioner, so the exact Hessian is worth several steps.
    is_quick = factoring_time(objective.n_weights, n_entries) <= 6 * step
    return Costs(step, is_quick and _hessian_fits(n_stored, n_entries, objective.n_weights))


def layer_costs(inputs: Any, n_scores: int, penalised: bool = True) -> Costs:
    """Return the costs of fitting a layer to a dense or sparse matrix, with `n_scores` scores a row."""
    n_entries = inputs.shape[0] * n_scores
    n_weights = inputs.shape[1] * n_scores
    per_input = (n_scores + 2) * _SPARSE_PRODUCT if sparse.issparse(inputs) else n_scores + _DENSE_READ
    step = _step_time(inputs.size * per_input, n_entries, n_weights)
    # Without a penalty some directions may be nearly flat, so the exact Hessian is worth many more steps.
    worth_in_steps = 0.8 if penalised else 15
    is_quick = factoring_time(n_weights, inputs.shape[0]) <= worth_in_steps * step
    return Costs(step, is_quick and _hessian_fits(inputs.size, n_entries, n_weights))


def needs_warm_start(inputs: Any, n_scores: int) -> bool:
    """Say whether a sample of the rows would nearly determine the weights, and be much quicker to fit."""
    n_weights = (inputs.shape[1] + 1) * n_scores
    has_enough_rows = inputs.shape[0] >= 40 * WARM_START_STRIDE * n_weights
    return has_enough_rows and layer_costs(inputs, n_scores).step > 4 * _PYTHON_OVERHEAD


def factoring_time(size: int, n_rows: float) -> float:
    """Return the time to sum `n_rows` outer products of vectors of this size, and factor the result."""
    summing = n_rows * size * (size / 2 + 8 * _DENSE_READ)
    factoring = size * size * (size / 2 + _ELEMENTWISE)
    return _PYTHON_OVERHEAD / 3 + summing + factoring


def low_rank_time(width: int, n_rows: float, rank: int) -> float:
    """Return the time to build the low-rank preconditioner from `n_rows` rows."""
    projecting = n_rows * width * (2 * rank + 6 * _DENSE_READ)
    factoring = rank * rank * (2 * width + 4 * n_rows)
    return _PYTHON_OVERHEAD + projecting + factoring


def sampling_time(n_samples: int) -> float:
    """Return the time to draw a sample of the rows."""
    return _PYTHON_OVERHEAD / 3 + _ELEMENTWISE * n_samples


def _step_time(product_time: float, n_entries: int, n_weights: int) -> float:
    """A step multiplies by the features twice. `n_entries` counts the scores of all the samples."""
    return _PYTHON_OVERHEAD + 2 * product_time + _ELEMENTWISE * (n_entries + n_weights)


def _hessian_fits(n_stored: int, n_entries: int, n_weights: int) -> bool:
    """Say whether the Hessian's size is in proportion to that of the features, scores and weights."""
    return n_weights**2 <= 2**19 + 2 * (n_stored + n_entries + n_weights)

"""The numeric functions of *Softmax from Maximum Entropy*.

Each takes lists, arrays or pandas objects, leaves them unchanged, and returns NumPy values: float32
for float32 input, and float64 otherwise. The models are in :mod:`mathlib.maxent`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "attention",
    "blockwise_attention",
    "conditional_entropy",
    "cross_entropy",
    "entropy",
    "fit_temperature",
    "kl_divergence",
    "log_sigmoid",
    "log_softmax",
    "logsumexp",
    "min_p",
    "mutual_information",
    "relu",
    "sample",
    "sigmoid",
    "skewness",
    "softmax",
    "softmax_jacobian",
    "sparsemax",
    "top_k",
    "top_p",
]

if TYPE_CHECKING:
    from mathlib.functions.activations import (
        log_sigmoid,
        log_softmax,
        logsumexp,
        relu,
        sigmoid,
        softmax,
        softmax_jacobian,
    )
    from mathlib.functions.attention_layers import attention, blockwise_attention
    from mathlib.functions.calibration import fit_temperature
    from mathlib.functions.information import conditional_entropy, entropy, kl_divergence, mutual_information
    from mathlib.functions.losses import cross_entropy
    from mathlib.functions.moments import skewness
    from mathlib.functions.sampling import min_p, sample, top_k, top_p
    from mathlib.functions.sparsity import sparsemax
else:
    _MODULES = (
        "activations",
        "information",
        "losses",
        "moments",
        "sparsity",
        "sampling",
        "calibration",
        "attention_layers",
    )

    def __getattr__(name: str) -> object:
        """Load a function when it is first asked for, so that the checker can run without NumPy."""
        for module in _MODULES if name in __all__ else ():
            if function := getattr(import_module(f"mathlib.functions.{module}"), name, None):
                return globals().setdefault(name, function)
        raise AttributeError(f"module 'mathlib' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

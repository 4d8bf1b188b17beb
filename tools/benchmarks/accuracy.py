"""The worst error on seeded hard inputs, for mathlib and for SciPy, against mpmath."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special, stats

import mathlib
from tools.benchmarks.measure import print_table
from tools.samples import hard_inputs

COUNT = 2_000


def rows() -> Iterator[list[str]]:
    logits = [(z,) for z in hard_inputs.logits(COUNT)]
    pairs = list(hard_inputs.pairs(COUNT))
    cases: list[tuple[str, Any, Any]] = [
        ("softmax", special.softmax, logits),
        ("log_softmax", special.log_softmax, logits),
        ("entropy", stats.entropy, [pair[:1] for pair in pairs]),
        ("kl_divergence", stats.entropy, pairs),
        ("skewness", stats.skew, [(x,) for x in hard_inputs.samples(COUNT)]),
    ]
    for name, peer, inputs in cases:
        unit = "ULP" if inputs is logits else "relative"
        error = hard_inputs.ulps if unit == "ULP" else hard_inputs.relative_error
        exact = [getattr(hard_inputs, name)(*arguments) for arguments in inputs]
        row = [f"`{name}`", unit]
        for function in (getattr(mathlib, name), peer):
            with warnings.catch_warnings(action="ignore"):
                worst = max(
                    error(function(*given), answer) for given, answer in zip(inputs, exact, strict=True)
                )
            row.append(f"{worst:.3g}" if np.isfinite(worst) else "not finite")
        yield row


def run() -> None:
    print_table("Worst error", ["Function", "Unit", "mathlib", "SciPy"], rows())

"""The names of the kernel's rules, by which a step records how it was proved."""

from enum import Enum, auto


class Rule(Enum):
    """Each is stated, with its conditions, in the place named beside it."""

    NORMAL_FORM = auto()  # normal.Normaliser
    SIGNS = auto()  # algebra.signs.Signs and inequalities.compare
    MEAN_VALUE = auto()  # inequalities.by_mean_value
    ATTAINED = auto()  # inequalities.at_each_term
    ZERO_TERMS = auto()  # inequalities.forced_zeros
    ZERO_LOG_ZERO = auto()  # convention.with_convention
    CASES = auto()  # certificate.by_cases
    LIMIT = auto()  # calculus.limits.limit
    INTEGRAL = auto()  # calculus.integrals.integral
    SERIES = auto()  # calculus.series.series

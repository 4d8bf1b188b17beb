import numpy as np
import pandas as pd
import pytest

from mathlib import cross_entropy, fit_temperature, sample, softmax

pytestmark = pytest.mark.filterwarnings("error")

Z = 3 * np.random.default_rng(0).normal(size=(2000, 5))
LABELS = sample(Z, temperature=2.5, rng=1)


def test_it_minimises_the_loss_and_recovers_the_true_temperature():
    T = fit_temperature(Z, LABELS)
    assert pytest.approx(2.5, rel=0.08) == T
    assert all(cross_entropy(Z / T, LABELS) < cross_entropy(Z / (T * f), LABELS) for f in (0.99999, 1.00001))


@pytest.mark.parametrize(("right", "wrong"), [(3, 1), (501, 500), (20_000, 1)])
def test_two_classes_get_the_observed_odds(right, wrong):
    T = fit_temperature([[1, 0]] * (right + wrong), [0] * right + [1] * wrong)
    assert pytest.approx(1 / np.log(right / wrong), rel=1e-11) == T


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 7, 1e300])
def test_the_temperature_scales_with_the_scores(scale):
    assert fit_temperature(scale * Z, LABELS) / scale == pytest.approx(fit_temperature(Z, LABELS), rel=1e-13)


@pytest.mark.parametrize("huge", [np.float64(1.7e308), np.float32(3e38)])
def test_gaps_that_overflow(huge):
    z = np.array([[huge, -huge]] * 21)
    assert fit_temperature(z, [0] * 20 + [1]) / huge == pytest.approx(2 / np.log(20), rel=1e-6)
    with pytest.raises(ValueError, match=f"beyond the range of {z.dtype}"):
        fit_temperature(z[:3], [0, 0, 1])


def test_shifts_batches_and_masked_classes_change_nothing():
    expected = pytest.approx(fit_temperature(Z, LABELS), rel=1e-11)
    assert fit_temperature(Z + np.arange(2000)[:, None], LABELS) == expected
    assert fit_temperature(Z.reshape(4, 500, 5), LABELS.reshape(4, 500)) == expected
    for masked in -np.inf, -1e9, np.finfo(float).min:
        assert fit_temperature(np.c_[Z, np.full(2000, masked)], LABELS) == expected


@pytest.mark.parametrize("mask", [-1e3, -1e4, -1e9, np.finfo(np.float32).min])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_finite_mask_hides_no_fault(mask, dtype):
    added = np.c_[Z, Z[:, 0] + mask].astype(dtype)
    with pytest.raises(ValueError, match="no better than chance"):
        fit_temperature(added, Z.argmin(axis=1))
    with pytest.raises(ValueError, match=r"row 0.*masks the class"):
        fit_temperature(added, np.r_[5, LABELS[1:]])


def test_confident_scores_are_not_taken_for_masks():
    z, labels = np.array([[900.0, 0]] * 9 + [[0, 1]]), [0] * 10
    assert fit_temperature(z, labels) == pytest.approx(1000 * fit_temperature(z / 1000, labels))


@pytest.mark.parametrize(
    "form", [np.asarray, np.float16, pd.DataFrame, lambda p: p.round(2), lambda p: 100 * p]
)
def test_probabilities_are_refused_and_their_logarithms_are_not(form):
    with pytest.raises(ValueError, match=r"holds probabilities.*np\.log"):
        fit_temperature(form(softmax(Z)), LABELS)
    assert fit_temperature(np.log(softmax(Z)), LABELS) == pytest.approx(fit_temperature(Z, LABELS))


def test_one_row_and_a_barely_wrong_label():
    assert fit_temperature([1, 0, -3], 1) > 0
    T = fit_temperature([[1, 0], [0, 1e-100]], [0, 0])
    assert np.exp(-1 / T) == pytest.approx(0.5e-100, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("z", "labels", "cause"),
    [
        ([[2, 0], [0, 1]], [0, 1], "every label has its row's highest score"),
        ([[2, 2, 0]], [1], "every label has its row's highest score"),
        ([[2, 0], [0, 1]], [1, 1], "no better than chance"),
        ([[1, 0], [1, 0]], [0, 1], "no better than chance"),
        ([[0.3, 0.2, 0.1]], [1], "no better than chance"),
        (np.float32([[0.1, 0.2, 0.3]]), [1], "no better than chance"),
        ([[1, 0, -np.inf]], [1], "no better than chance"),
        ([[1, 1, -np.inf], [5, 5, 5]], [0, 1], "constant"),
        ([[1], [2]], [0, 0], "constant"),
        ([[1, 0], [0, -np.inf]], [0, 1], "row 1.*label a score of -inf"),
        ([[1, 0], [0, np.inf]], [0, 1], r"row 1.*\+inf"),
        ([[1, 0], [0, np.nan]], [0, 1], "row 1.*NaN"),
        ([[1e300, 0], [0, 1e-300]], [0, 0], "orders of magnitude"),
        (np.zeros((0, 3)), [], "no rows"),
        ([[1, 0], [0, 1]], [0], "one class index for each row"),
        ([[1, 0], [0, 1]], np.eye(2), "one class index for each row"),
        *[([[1, 0], [0, 1]], [0, bad], "class indices from 0 to 1") for bad in (-1, 2, 0.5)],
        ([[1, 0], [0, 1]], [0, None], "missing"),
        (pd.DataFrame(np.eye(2)), pd.Series([0, 1], index=[1, 0]), "different orders"),
        (pd.DataFrame(np.eye(2), columns=[1, 2]), [1, 1], "not their positions"),
    ],
)
def test_the_cause_is_named_when_nothing_fits(z, labels, cause):
    with pytest.raises(ValueError, match=cause):
        fit_temperature(z, labels)

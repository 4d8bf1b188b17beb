import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mathlib import cross_entropy, softmax

pytestmark = pytest.mark.filterwarnings("error")


def test_indices_and_distributions_agree_along_any_axis():
    rng = np.random.default_rng(0)
    z, index = rng.normal(size=(2, 3, 4)), rng.integers(4, size=(2, 3))
    q = np.eye(4)[index]
    expected = pytest.approx(-np.log(softmax(z)[q == 1]).mean())
    assert cross_entropy(z, index) == expected
    assert cross_entropy(z, q) == expected
    assert cross_entropy(np.moveaxis(z, 2, 1), index, axis=1) == expected
    assert cross_entropy(np.moveaxis(z, 2, 0), np.moveaxis(q, 2, 0), axis=0) == expected


def test_a_mask_costs_nothing_unless_it_is_the_target():
    z = [1, 1, 1, -np.inf]
    assert cross_entropy(z, 0) == cross_entropy(z, [1, 0, 0, 0]) == pytest.approx(np.log(3))
    assert cross_entropy(z, 3) == cross_entropy(z, [0.5, 0, 0, 0.5]) == np.inf


def test_extreme_losses():
    assert cross_entropy([3, -45], 0) == pytest.approx(1.42516408274e-21, rel=1e-11, abs=0)
    assert cross_entropy([[0, 1e308]] * 4, [0] * 4) == 1e308


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ([0, 3], "from 0 to 2"),
        ([0, -1], "is -1"),
        ([0, 0.5], "is 0.5"),
        ([0, None], "missing"),
        ([0, 1, 2], "shape"),
        (np.ones((2, 3)), "sums to 3"),
    ],
)
def test_bad_targets(target, message):
    with pytest.raises(ValueError, match=message):
        cross_entropy(np.zeros((2, 3)), target)


def test_an_empty_batch_has_no_mean():
    with pytest.raises(ValueError, match="no rows"):
        cross_entropy(np.empty((0, 3)), [])


@pytest.mark.parametrize("axis", [0, 1])
def test_a_loss_for_each_row(axis):
    z, index = np.float32([[0, 1, 2], [3, 1, 0]]), [2, 1]
    expected = -np.log(softmax(z))[[0, 1], index]
    for target in (index, np.moveaxis(np.eye(3)[index], 1, axis)):
        arguments = np.moveaxis(z, 1, axis), target, axis
        assert_allclose(cross_entropy(*arguments, reduction="none"), expected, rtol=1e-6, strict=True)
        assert cross_entropy(*arguments, reduction="sum") == pytest.approx(expected.sum())
    with pytest.raises(ValueError, match="reduction"):
        cross_entropy(z, index, reduction="rows")


def test_labelled_targets_must_agree_with_the_logits():
    z, target = pd.DataFrame([[5, 0], [0, 5]], ["a", "b"], ["cat", "dog"]), pd.Series({"a": 0, "b": 1})
    assert cross_entropy(z, target) == cross_entropy(z.T, target, 0) == pytest.approx(np.log1p(np.exp(-5)))
    for arguments in [(z, target[::-1]), (z.T, target[::-1], 0), (z, z[["dog", "cat"]] / 5)]:
        with pytest.raises(ValueError, match="different orders"):
            cross_entropy(*arguments)
    with pytest.raises(ValueError, match="different labels, such as 'a' and 'b'"):
        cross_entropy(z, target.set_axis(["b", "c"]))
    with pytest.raises(ValueError, match="not their positions"):
        cross_entropy(z.set_axis([1, 0], axis=1), target)

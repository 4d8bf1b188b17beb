import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mathlib import min_p, sample, softmax, sparsemax, top_k, top_p

pytestmark = pytest.mark.filterwarnings("error")

CUTS = [partial(top_k, k=2), partial(top_p, p=0.7), partial(min_p, p=0.3)]
every_cut = pytest.mark.parametrize("cut", CUTS)
both_types = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def kept(scores):
    return np.flatnonzero(scores > -np.inf).tolist()


def test_the_cuts_follow_their_definitions_on_batches_with_ties_and_masks():
    z = np.random.default_rng(0).choice([-np.inf, -2, -1, 0, 1, 2], size=(5, 20, 7))
    p, above = softmax(z), z[..., None, :] > z[..., :, None]
    for k in range(1, 10):
        assert_array_equal(top_k(z, k), np.where(above.sum(axis=-1) < k, z, -np.inf))
    for level in 0.013, 0.31, 0.77, 0.99:
        mass_above = (above * p[..., None, :]).sum(axis=-1)
        assert_array_equal(top_p(z, level), np.where(mass_above < level, z, -np.inf))
        assert_array_equal(min_p(z, level), np.where(p >= level * p.max(-1, keepdims=True), z, -np.inf))


def test_temperature_commutes_with_top_k_but_not_with_top_p():
    z = np.array([3, 2, 1, 0])
    assert_array_equal(top_k(z, 2) / 2, top_k(z / 2, 2))
    assert kept(top_p(z, 0.85) / 2) == [0, 1]
    assert kept(top_p(z / 2, 0.85)) == [0, 1, 2]


@both_types
def test_a_boundary_is_reached_despite_rounding_and_is_passed_just_above(dtype):
    rng = np.random.default_rng(0)
    step = 1e-5 if dtype is np.float32 else 1e-10
    for _ in range(30):
        counts = np.sort(rng.choice(np.arange(1, 100), 6, replace=False))[::-1]
        z = np.log(counts / counts.sum()).astype(dtype)
        for k in range(1, 6):
            mass, ratio = counts[:k].sum() / counts.sum(), counts[k] / counts[0]
            assert [len(kept(top_p(z, p))) for p in (mass, mass + step)] == [k, k + 1]
            assert [len(kept(min_p(z, p))) for p in (ratio, ratio + step)] == [k + 1, k]


@both_types
def test_a_long_cumulative_sum_does_not_drift(dtype):
    z = np.repeat(np.log([3, 1]), 100_000).astype(dtype)
    assert len(kept(top_p(z, 0.75))) == 100_000
    assert len(kept(top_p(z, 0.75001))) == len(kept(top_p(z, np.nextafter(1, 0)))) == 200_000


def test_the_ends_of_each_range():
    z = np.array([0, -1e-300, 0, -50, -1e308, -np.inf])
    for everything in top_k(z, 6), top_k(z, 10**30), top_p(z, 1), min_p(z, 0):
        assert_array_equal(everything, z)
    for best in top_k(z, 1), top_p(z, 0), min_p(z, 1):
        assert kept(best) == [0, 2]


@every_cut
@both_types
def test_huge_and_infinite_scores(cut, dtype):
    huge = np.finfo(dtype).max
    assert_array_equal(cut(dtype([huge, -huge, huge, 0])), dtype([huge, -np.inf, huge, -np.inf]), strict=True)
    assert_array_equal(softmax(cut(dtype([0, np.inf, huge]))), [0, 1, 0])


@pytest.mark.parametrize("function", [*CUTS, sample, sparsemax])
@pytest.mark.parametrize(
    ("z", "cause"),
    [
        ([], "empty"),
        (3, "single number"),
        ([[0, 1], [0, np.nan]], "row 1.*NaN"),
        ([[0, 1], [-np.inf, -np.inf]], "row 1.*all -inf"),
        ([np.inf, np.inf], r"more than one \+inf"),
    ],
)
def test_scores_without_a_softmax_are_refused(function, z, cause):
    with pytest.raises(ValueError, match=cause):
        function(z)


@pytest.mark.parametrize("function", [*CUTS, sparsemax])
def test_an_empty_batch_gives_an_empty_batch(function):
    assert function(np.zeros((0, 3))).shape == (0, 3)


@pytest.mark.parametrize(
    ("function", "name", "values"),
    [
        (top_k, "k", [0, -1, 0.9, 2.0, True, None, [1]]),
        (top_p, "p", [-0.1, 90, np.nan, True, "0.9", None]),
        (min_p, "p", [-0.1, 1.1, np.nan]),
        (sample, "size", [-1, 2.5, (2, -1)]),
        (lambda z, T: sample(z, temperature=T), "temperature", [0, -1, np.inf, np.nan]),
    ],
)
def test_a_bad_setting_is_named(function, name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must be"):
            function([1, 2, 3], value)


@pytest.mark.parametrize(
    ("z", "temperature", "expected"),
    [
        ([1, 0.5, -1], 1, [0.574097, 0.348207, 0.077696]),
        ([1e17, 1e17, -np.inf], 1, [0.5, 0.5, 0]),
        (np.float32([3e38, -3e38, 3e38]), 1, [0.5, 0, 0.5]),
        ([1e308, -1e308, -np.inf], 1e308, [0.880797, 0.119203, 0]),
        ([2, 3, 3], 1e-308, [0, 0.5, 0.5]),
        ([0, np.inf, 1e308], 2, [0, 1, 0]),
    ],
)
@pytest.mark.parametrize(("rows", "size"), [(100_000, None), (1, 100_000), (100, 1000)])
def test_frequencies(z, temperature, expected, rows, size):
    draws = sample(np.tile(z, (rows, 1)), size, temperature=temperature, rng=0)
    frequencies = np.bincount(draws.ravel(), minlength=3) / 100_000
    assert_allclose(frequencies, expected, atol=0.006)
    assert_array_equal(frequencies == 0, np.equal(expected, 0))


def test_the_draws_come_before_the_batch():
    z = np.where(np.eye(3), 0, -np.inf)
    assert isinstance(sample(z[1]), np.integer)
    assert_array_equal(sample(z), [0, 1, 2])
    assert_array_equal(sample(z, (4, 2)), np.broadcast_to([0, 1, 2], (4, 2, 3)), strict=True)
    assert sample(z, 0).shape == (0, 3)
    assert sample(z[:0], 2).shape == (2, 0)


def test_many_draws_from_many_classes_need_no_table_of_both():
    z = np.zeros(5000)
    tracemalloc.start()
    draws = sample(z, 5000, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * (z.nbytes + draws.nbytes)


def test_a_seed_repeats_and_a_generator_moves_on_and_rows_are_independent():
    z, rng = np.zeros((50, 4)), np.random.default_rng(1)
    first = sample(z, rng=rng)
    assert_array_equal(first, sample(z, rng=1))
    assert (first != sample(z, rng=rng)).any()
    assert set(first) == {0, 1, 2, 3}

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mathlib import attention, blockwise_attention, softmax

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[None, 1, 2, 64])
def attend(request):
    return partial(blockwise_attention, block=request.param) if request.param else attention


def draw(*shapes):
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in shapes]


def test_two_blocks_merge_by_their_sums_and_not_by_their_mean(attend):
    K, V = np.c_[[1, 2, 3, 0]], np.c_[[10, 20, 30, 40]]
    assert attend([[1]], K, V).item() == pytest.approx(26.208871, abs=5e-7)
    halves = attend([[1]], K.reshape(2, 2, 1), V.reshape(2, 2, 1))
    assert halves.mean() == pytest.approx(23.892422, abs=5e-7)


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("scale", [None, 0, -3])
@pytest.mark.parametrize("shape", [(), (5,), (5, 1), (5, 5), (2, 1, 1, 5), (2, 3, 5, 5)])
def test_each_query_averages_the_values_that_it_may_see(attend, causal, scale, shape):
    Q, K, V, noise = draw((3, 5, 4), (5, 4), (2, 1, 5, 6), shape)
    mask = noise > -0.3
    result = attend(Q, K, V, mask=mask, causal=causal, scale=scale)
    allowed = np.broadcast_to(mask, (2, 3, 5, 5)) & (np.tri(5, dtype=bool) | (not causal))
    expected = np.zeros((2, 3, 5, 6))
    for b, h, i in np.argwhere(allowed.any(axis=-1)):
        seen = allowed[b, h, i]
        expected[b, h, i] = softmax(K[seen] @ Q[h, i] * (0.5 if scale is None else scale)) @ V[b, 0, seen]
    assert_allclose(result, expected, atol=1e-14, strict=True)


@pytest.mark.parametrize(
    ("batch", "shape", "cure"),
    [
        ((2, 2), (2, 4, 4), (2, 1, 4, 4)),  # as many heads as sequences
        ((2, 2), (2, 1, 4), (2, 1, 1, 4)),
        ((4,), (4, 4), (4, 1, 4)),  # padding, and as many queries as sequences
        ((4, 3), (4, 4), (4, 1, 1, 4)),
    ],
)
def test_a_mask_with_two_readings_is_refused(attend, batch, shape, cure):
    X, noise = draw((*batch, 4, 3), shape)
    with pytest.raises(ValueError, match="in two ways") as refusal:
        attend(X, X, X, mask=noise > 0)
    assert str(cure) in str(refusal.value)
    mask = (noise > 0).reshape(cure)
    assert_allclose(attend(X, X, X, mask=mask)[1], attend(X[1], X[1], X[1], mask=mask[1]))


@pytest.mark.parametrize("junk", [np.nan, np.inf, -np.inf, 1.7e308])
def test_padding_may_hold_anything(attend, junk):
    Q, K, V = draw((2, 4, 3), (2, 4, 3), (2, 4, 3))
    real = np.array([[False, True, True, True], [True, True, False, False]])
    options = {"mask": real[:, :, None] & real[:, None, :], "causal": True}
    expected = attend(Q, K, V, **options)
    Q[~real] = K[~real] = V[~real] = junk
    assert_array_equal(attend(Q, K, V, **options), expected)
    assert not expected[~real].any()
    assert_array_equal(V[~real], junk)


@pytest.mark.parametrize("name", "QKV")
@pytest.mark.parametrize("batch", [(), (1,), (2,)])
def test_nan_in_use_is_refused(attend, name, batch):
    arrays = {"Q": np.ones((2, 3, 2)), "K": np.ones((2, 3, 2)), "V": np.ones((2, 3, 2))}
    arrays[name] = np.ones((*batch, 3, 2))
    arrays[name][..., 2, 1] = np.nan
    with pytest.raises(ValueError, match=rf"{name} must be finite.*2, 1\] is nan"):
        attend(**arrays, mask=[[[False]], [[True]]], causal=True)


@pytest.mark.parametrize("huge", [np.float64(1.7e308), np.float32(3e38)])
def test_huge_scores_and_values(attend, huge):
    Q, K = np.array([[1], [-1]], huge.dtype), huge * np.array([[-1], [1], [0], [1]], huge.dtype)
    V = huge * np.array([[0.25], [1], [0], [0.5]], huge.dtype)
    assert_allclose(attend(Q, K, V), huge * np.array([[0.75], [0.25]], huge.dtype), strict=True)


def test_the_lowest_score_is_not_a_mask(attend):
    assert attend([[1]], [[0], [np.finfo(float).min]], [[5], [7]], mask=[False, True]) == 7


def test_scores_may_overflow_float32_but_not_float64(attend):
    assert attend(np.float32([[3e38]]), np.float32([[1], [3e38]]), np.float32([[5], [7]])) == 7
    for sign in 1, -1:
        with pytest.raises(ValueError, match="query 0 and key 2 overflows"):
            attend([[1e200]], [[0], [0], [sign * 1e200]], np.ones((3, 1)))


@pytest.mark.parametrize(("batch", "n_queries", "n_keys"), [(0, 2, 3), (1, 0, 3), (1, 2, 0)])
def test_empty_input(attend, batch, n_queries, n_keys):
    result = attend(*draw((batch, n_queries, 4), (n_keys, 4), (n_keys, 5)))
    assert_array_equal(result, np.zeros((batch, n_queries, 5)), strict=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mask": [0, 0, -np.inf]}, "mask == 0"),
        ({"mask": np.zeros(3)}, "mask == 0"),
        ({"mask": [1, 1, 0]}, "mask == 1"),
        ({"mask": pd.Series([True, None, False], dtype="boolean")}, "none missing"),
        ({"mask": np.ones((3, 2), bool)}, "does not broadcast"),
        ({"mask": np.ones((5, 2, 3), bool)}, "does not broadcast"),
        ({"causal": True}, r"as many queries as keys.*np.tri\(2, 3, 1, dtype=bool\)"),
        ({"causal": "no"}, "causal must be True or False"),
        *[({"scale": bad}, "scale must be a finite number") for bad in (np.nan, np.inf, "1", False)],
        ({"Q": np.ones(4)}, "Q must be a matrix"),
        ({"Q": np.ones((2, 3))}, "same dimension"),
        ({"Q": np.ones((2, 0)), "K": np.ones((3, 0))}, "at least 1"),
        ({"V": np.ones((2, 1))}, "one value for each key"),
        ({"Q": np.ones((2, 2, 4)), "V": np.ones((3, 3, 1))}, "leading axes"),
    ],
)
def test_bad_input_is_named(attend, change, cause):
    with pytest.raises(ValueError, match=cause):
        attend(**{"Q": np.ones((2, 4)), "K": np.ones((3, 4)), "V": np.ones((3, 1))} | change)


@pytest.mark.parametrize("block", [0, -1, 2.5, None])
def test_a_bad_block_is_named(block):
    with pytest.raises(ValueError, match="block must be an integer"):
        blockwise_attention([[1]], [[1]], [[1]], block=block)


def test_pandas_labels_must_agree(attend):
    words = ["the", "cat", "sat"]
    X = pd.DataFrame(*draw((3, 2)), index=words, columns=["a", "b"])
    mask = pd.DataFrame(np.tri(3, dtype=bool), index=words, columns=words).astype("boolean")
    given = {"Q": X, "K": X, "V": X, "mask": mask}
    assert_array_equal(attend(**given), attend(X, X, X, causal=True))
    for change in {"Q": X[["b", "a"]]}, {"V": X[::-1]}, {"mask": mask[::-1]}, {"mask": mask[words[::-1]]}:
        with pytest.raises(ValueError, match="different orders"):
            attend(**given | change)


@pytest.mark.parametrize("kind", ["plain", "causal", "padding", "view", "full"])
def test_memory_is_linear_in_the_length(kind):
    def peak(n):
        Q, K, V = draw((n, 2), (n, 2), (n, 2))
        real = np.arange(n) < n - 3
        view = np.broadcast_to(real, (n, n))
        mask = {"padding": real, "view": view, "full": view.copy()}.get(kind)
        if mask is not None:
            V[~real] = np.nan
        tracemalloc.start()
        try:
            blockwise_attention(Q, K, V, mask=mask, causal=kind != "plain", block=8)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    short, long = peak(500), peak(2000)
    assert long < 4.4 * short
    assert long < 2000**2 / 3  # less than a third of one full mask

"""Long sums lose no more than a few roundings, along any axis and in any dtype."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.nn import functional as F
from xdsl_pir.ops.lib.summation import total

ROWS = 50_000


def gradient_of(function, shape, x):
    source = paddle.zeros(shape, x.dtype)
    source.stop_gradient = False
    return paddle.grad(function(source), source, x)[0]


def first(*shape):
    return paddle.zeros(shape, "int64")


SUMS = {
    "sum": lambda x: x.sum(0),
    "sum_of_a_transpose": lambda x: x.T.sum(1),
    "sum_of_two_axes": lambda x: x.reshape([100, -1, 2]).sum((0, 1)),
    "mean": lambda x: x.mean(0),
    "norm": lambda x: x.norm(axis=0),
    "logsumexp": lambda x: x.logsumexp(0),
    "log_softmax": lambda x: F.log_softmax(x, 0)[0],
    "cumsum": lambda x: x.cumsum(0)[-1],
    "add_n": lambda x: paddle.add_n([x[0]] * 30),
    "average_pool": lambda x: F.adaptive_avg_pool1d(x.T[None], 1),
    "index_add": lambda x: paddle.index_add(x[:1] * 0, first(ROWS), 0, x),
    "bias_gradient": lambda x: gradient_of(lambda bias: x + bias, [2], x),
    "embedding_gradient": lambda x: gradient_of(lambda w: F.embedding(first(ROWS), w), [3, 2], x),
    "gather_gradient": lambda x: gradient_of(
        lambda w: w.take_along_axis(first(ROWS, 2), 0), [3, 2], x
    ),
    "column_gradient": lambda x: gradient_of(lambda w: w.index_select(first(ROWS), 1), [2, 3], x.T),
    "tile_gradient": lambda x: gradient_of(lambda w: w.tile([ROWS, 1]), [1, 2], x),
}


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("function", SUMS.values(), ids=SUMS)
def test_a_long_sum_is_close_to_that_in_double_precision(function, dtype):
    x = paddle.to_tensor(np.resize([0.1, 0.3, 0.7, 0.1, 0.2], (ROWS, 2)), "float64").astype(dtype)
    found, expected = function(x), function(x.astype("float64")).numpy()
    assert found.dtype == dtype
    tolerance = max(float(ml_dtypes.finfo(x.dtype).eps), 4e-6)
    np.testing.assert_allclose(found.astype("float64").numpy(), expected, tolerance)


def test_batch_norms_statistics_are_accurate_with_the_channels_last():
    x = np.resize(np.float32([100.1, 100.3, 100.7]), (ROWS, 2))
    norm = paddle.nn.BatchNorm1D(2, momentum=0.0)
    norm(paddle.to_tensor(x))
    np.testing.assert_allclose(norm.state_dict()["_mean"].numpy(), x.mean(0, np.float64), 4e-6)


@pytest.mark.parametrize("shape", [(129, 3, 2), (2, 16_500, 3), (131, 1, 257), (0, 300, 2)])
def test_blocks_leave_out_no_element(shape):
    whole = np.random.default_rng(0).integers(-9, 9, shape).astype(np.float32)
    for x, count, keepdim in itertools.product((whole, whole.T), range(4), (False, True)):
        for axes in itertools.combinations(range(3), count):
            expected = x.astype(np.int64).sum(axes, keepdims=keepdim).astype(np.float32)
            np.testing.assert_array_equal(total(x, axes, keepdim), expected, strict=True)

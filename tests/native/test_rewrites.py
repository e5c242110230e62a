"""Programs just outside what a rewrite or a fusion holds for."""

import re

import numpy as np
import pytest
from native.building import compare, traced, with_gradients
from op_harness import normal

import xdsl_pir as pir
from xdsl_pir.ops.generated import api as op


def test_a_convolution_of_one_pixel_may_see_only_padding():
    def function(x, filter):
        return op.convolution(x, filter, (3, 3), (1, 1, 1, 1), (1, 1), 1, False)

    assert not compare(*traced(function, normal(2, 3, 1, 1), normal(4, 3, 1, 1)))["y0"].any()


def test_the_gradient_of_a_padded_average():
    def function(x):
        return op.average_pool(x, (2, 2), (1, 1), (1, 1, 1, 1), "floor", True)

    program, feeds = traced(function, normal(1, 2, 3, 3))
    compare(with_gradients(program), feeds, all_native=False)


def test_reductions_of_one_tensor_over_different_axes():
    def function(x):
        y = op.exp(x)
        return [op.sum(y, axes, None, True) for axes in ((2,), (1, 2), (0,), (-2,))]

    compare(*traced(function, normal(3, 4, 5)))


def test_an_op_does_not_sink_past_one_of_its_users():
    def function(x):
        first = op.exp(x)
        second = op.tanh(first)
        return op.matmul(second, second) + first, op.cumsum(first, 0) + second

    compare(*traced(function, normal(4, 4)), all_native=False)


def test_a_computed_slice_that_drops_its_axis_must_hold_one_element():
    def function(x, start, end):
        return op.slice(x, (0,), (start,), (end,), (), (0,))

    program, feeds = traced(function, normal(4, 2), 1, 3)
    with pytest.raises(pir.PirError, match="slice"):
        pir.Interpreter(program, "native").run(feeds)


def test_reductions_over_a_few_planes():
    x = np.random.default_rng(0).normal(size=(2, 5, 33, 35)).astype(np.float32)
    x[1, 2, 3, 4] = np.nan

    def function(x):
        return op.sum(x, (1,)), op.max(x, (1,), True), op.argmin(x, 1), op.any(x > 1, (1,))

    compare(*traced(function, x))


def test_cross_entropy_over_many_classes_stores_no_logarithms():
    rng = np.random.default_rng(0)
    scores, labels = rng.standard_normal((300, 4000), np.float32), rng.integers(4000, size=(300, 1))

    def loss(scores, labels):
        return op.mean(op.cross_entropy_with_softmax(scores, labels, False, True, True, 7, -1)[1])

    program, feeds = traced(loss, scores, labels)
    compare(program := program.apply("autodiff{wrt=x0}"), feeds)
    arena = re.search(r"arena_bytes = (\d+)", str(program.apply("lower-native")))[1]
    assert int(arena) < scores.nbytes / 10

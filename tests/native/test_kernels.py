"""The native back end against the numpy one, on random programs and shapes."""

import os

import numpy as np
import pytest
from native.building import compare, traced, with_gradients

from xdsl_pir.ops.generated import api as op

pytestmark = [
    pytest.mark.usefixtures("no_fallback", "vector_bits"),
    pytest.mark.parametrize("seed", range(int(os.environ.get("KERNELS", 8)))),
]

SIZES = (1, 2, 3, 5, 8, 16, 17, 33, 70)


class Dice:
    def __init__(self, seed):
        self.generator = np.random.default_rng(seed)
        self.dtype = np.float64 if seed % 3 == 2 else np.float32

    def pick(self, *options):
        return options[self.generator.integers(len(options))]

    def sizes(self, count, options=SIZES):
        return tuple(self.pick(*options) for _ in range(count))

    def normal(self, *shape):
        return self.generator.standard_normal(shape).astype(self.dtype)

    def axes(self, rank):
        return [axis for axis in range(rank) if self.pick(True, False)] or [rank - 1]


def random_step(dice, x, others):
    """One op on `x`, which keeps its rank and keeps values near 1."""
    axis, axes = dice.pick(*range(x.ndim)), dice.axes(x.ndim)
    fitting = [
        y for y in others if all(1 in pair or pair[0] == pair[1] for pair in zip(x.dims, y.dims))
    ]
    y = dice.pick(*fitting)
    return dice.pick(
        lambda: x + y,
        lambda: op.tanh(x * y),
        lambda: x - op.sigmoid(y) * 0.5,
        lambda: op.gelu(x, dice.pick(True, False)) if x.dtype == np.float32 else op.silu(x),
        lambda: op.log1p(op.exp(x)) / (y * y + 1),
        lambda: op.softmax(x, axis) + x,
        lambda: op.mean(x, axes, True),
        lambda: x * op.mean(x * y, axes, True),
        lambda: x - op.max(x, axes, True) * 0.5,
        lambda: op.transpose(x, dice.generator.permutation(x.ndim).tolist()),
        lambda: op.reshape(x, dice.generator.permutation(x.dims).tolist()),
        lambda: op.flip(x, axes),
        lambda: op.concat([x, op.tanh(x)], axis) if x.dims[axis] < 20 else x,
        lambda: op.split_with_num(x, 2, axis)[1] if x.dims[axis] % 2 == 0 else x,
    )()


def test_random_programs_and_their_gradients(seed):
    dice = Dice(seed)
    shape = dice.sizes(dice.pick(1, 2, 3, 3))
    thin = [dice.pick(1, size) for size in shape]

    def function(*inputs):
        values = list(inputs)
        for _ in range(12):
            values.append(random_step(dice, dice.pick(*values[-3:]), values))
        return values[-1], values[-4], op.mean(values[-2] * values[-2])

    program, feeds = traced(function, dice.normal(*shape), dice.normal(*thin), dice.normal(*shape))
    compare(with_gradients(program), feeds, 2e-3)


def test_large_reductions_on_threads(seed):
    dice = Dice(seed)
    shape = dice.pick((300, 1000), (40, 33, 257), (7, 50_001), (20_011, 9), (9, 4, 70, 130))
    axes = dice.axes(len(shape))

    def function(x, y):
        z = x * y + 1
        return z, op.sum(z, axes), op.min(z, axes), op.mean(z), op.any(z > 4, axes)

    compare(*traced(function, dice.normal(*shape), dice.normal(shape[-1])))


def test_matrix_products(seed):
    dice = Dice(seed)
    rows, depth, columns = dice.sizes(3, (1, 4, 13, 32, 80, 129, 300))
    turn_x, turn_y = dice.sizes(2, (False, True))
    batch_x, batch_y = dice.pick(((), ()), ((3,), ()), ((2, 1), (3,)), ((), (2,)), ((2, 3), (2, 3)))
    x = dice.normal(*batch_x, *(rows, depth)[:: -1 if turn_x else 1])
    y = dice.normal(*batch_y, *(depth, columns)[:: -1 if turn_y else 1])

    def function(x, y, bias):
        return op.tanh(op.matmul(x, y, turn_x, turn_y) * 0.05 + bias)

    program, feeds = traced(function, x, y, dice.normal(columns))
    compare(with_gradients(program), feeds, 1e-4)


def test_a_weights_gradient_over_a_long_batch(seed):
    dice = Dice(seed)
    rows, columns = dice.pick(20, 131, 256, 300), dice.pick(100, 256, 270, 400)
    x, y = dice.normal(4100, rows), dice.normal(4100, columns)
    compare(*traced(lambda x, y: op.matmul(x, y, True, False) * 0.5, x, y), 1e-5)


def test_a_few_rows_times_a_matrix_beyond_the_cache(seed):
    dice = Dice(seed)
    x, y = dice.normal(dice.pick(2, 7, 16), 1037), dice.normal(1037, dice.pick(1024, 1072))
    compare(*traced(lambda x, y: op.relu(op.matmul(x, y)), x, y), 1e-5)


@pytest.mark.parametrize("kind", ["plain", "depthwise"])
def test_convolutions_and_their_adjoints(seed, kind):
    dice = Dice(seed)
    groups = dice.pick(1, 1, 2) if kind == "plain" else dice.pick(3, 8)
    channels = dice.pick(1, 3, 40) if kind == "plain" else 1
    filters = groups * (dice.pick(5, 16, 27) if kind == "plain" else dice.pick(1, 1, 2))
    rank = dice.pick(1, 2, 2, 2, 2)
    window, strides = dice.sizes(rank, (1, 1, 2, 3, 3, 5)), dice.sizes(rank, (1, 1, 2, 3))
    dilations, pads = dice.sizes(rank, (1, 1, 2)), dice.sizes(2 * rank, (0, 1, 2))
    x = dice.normal(dice.pick(1, 3), groups * channels, *dice.sizes(rank, (9, 16, 21, 40)))

    def function(x, filter, bias):
        out = op.convolution(x, filter, strides, pads, dilations, groups, seed % 5 == 4)
        return op.silu(out * 0.1 + bias)

    bias = dice.normal(filters, *[1] * rank)
    program, feeds = traced(function, x, dice.normal(filters, channels, *window), bias)
    compare(with_gradients(program), feeds, 1e-4)


def test_pooling(seed):
    dice = Dice(seed)
    window, strides, pads = dice.sizes(2, (2, 3)), dice.sizes(2, (1, 2, 3)), dice.sizes(4, (0, 1))
    placing = window, strides, pads, dice.pick("floor", "ceil", "same")
    x = dice.normal(2, 3, *dice.sizes(2, (5, 16, 37)))

    def function(x):
        unpadded = op.average_pool(x, window, strides, (0, 0, 0, 0), "floor", True)
        return op.max_pool(x, *placing), unpadded

    program, feeds = traced(function, x)
    compare(with_gradients(program), feeds)
    x = np.where(x > 2, np.nan, x.round())

    def more(x):
        return op.max_pool_index(x, *placing), op.average_pool(x, *placing, seed % 2 == 0)

    compare(*traced(more, x))


def test_gathers_and_resizing(seed):
    dice = Dice(seed)
    x, axis = dice.normal(*dice.sizes(3)), dice.pick(0, 1, 2)
    size, shape = x.shape[axis], list(x.shape)
    shape[axis] = dice.pick(1, 7, 20)
    indices = dice.generator.integers(-size, size, shape).astype(dice.pick(np.int32, np.int64))
    method = dice.pick("nearest", "linear", "cubic")

    def function(x, indices, vector):
        return (
            op.index_select(x, vector, axis) * 2,
            op.take_along_axis(x, indices, axis) + 1,
            op.resample(x, axis, 19, 0.0, method, "centers"),
            op.resample_adjoint(
                x, axis, size // 2 + 1, 0.0, method.replace("cubic", "linear"), "origin"
            ),
            op.pad(x, dice.sizes(6, (0, 1, 2)), 0.5),
        )

    compare(*traced(function, x, indices, indices.reshape(-1)[:21]))


def test_adding_to_rows(seed):
    dice = Dice(seed)
    rows, count = dice.pick(1, 7, 3000), dice.pick((), (5,), (40, 30))
    row = dice.pick((), (1,), (37,), (3, 16), (300,))
    dtype, kind = dice.pick(np.float32, np.float64), dice.pick(np.int32, np.int64)
    x, updates = (dice.generator.random((*each, *row)).astype(dtype) for each in ((rows,), count))
    indices = dice.generator.integers(-rows, rows, (*count, 1)).astype(kind)

    def function(x, indices, updates, *turned):
        views = [op.transpose(each, tuple(reversed(range(each.ndim)))) for each in turned]
        return op.scatter_nd_add(x, indices, updates), op.scatter_nd_add(*views)

    arrays = x, indices, np.asarray(updates)
    compare(*traced(function, *arrays, *(each.T.copy() for each in arrays)))


def test_slices_and_searches(seed):
    dice = Dice(seed)
    x, axis = dice.normal(*dice.sizes(3, (2, 5, 17))).round(), dice.pick(0, 1, 2)
    x[1, 1, 1] = np.nan
    index = dice.pick(0, 1, -1, -2)

    def function(x, start, end):
        row = op.slice(x, (axis,), (start,), (end,), (), (axis,))
        block = op.slice(x, (0, 2), (1, 0), (4, -1), (), ())
        return (
            op.set_value_with_tensor(x, row * row, (start,), (end,), (1,), (axis,), (axis,), ()),
            op.set_value_with_tensor(x, block + 1, (1, 0), (4, -1), (1, 1), (0, 2), (), ()),
            op.argmax(x, axis),
            op.argmin(x, axis, True),
            op.one_hot(op.argmax(row, 0), 20),
        )

    compare(*traced(function, x, index, index + 1))

"""Code that is compiled once, against the numpy back end, on sizes that it has not seen."""

import os

import numpy as np
import pytest
from native.building import assert_close, fenced, traced, with_gradients
from native.test_kernels import Dice

import xdsl_pir as pir
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import converted, positions
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import constant
from xdsl_pir.passes.native.fusion import FuseKernels

pytestmark = [
    pytest.mark.usefixtures("vector_bits"),
    pytest.mark.parametrize("seed", range(int(os.environ.get("KERNELS", 4)))),
]

SIZES = (1, 1, 2, 3, 7, 8, 16, 17, 33, 70)


@pytest.fixture
def check(seed, monkeypatch):
    """Shapes hold numbers and names. Gives the number of compilations that all runs took."""
    monkeypatch.setenv("XDSL_PIR_COMPILE", "always")
    compilations, fuse = [], FuseKernels.apply
    monkeypatch.setattr(FuseKernels, "apply", lambda *args: compilations.append(fuse(*args)))

    def check(function, *shapes, sizes=SIZES, gradients=False, runs=6, tolerance=1e-4, **fixed):
        dice = Dice(seed)
        dims = [tuple(DYNAMIC if isinstance(n, str) else n for n in shape) for shape in shapes]
        program, _ = traced(function, *(TensorMeta(each, np.dtype(dice.dtype)) for each in dims))
        program = with_gradients(program) if gradients else program
        infer_types(program.module.body.block)
        native, reference = pir.Interpreter(program), pir.Interpreter(program, "numpy")
        names = sorted({n for shape in shapes for n in shape if isinstance(n, str)})
        for run in range(runs):
            # Sizes that are equal in the example would be taken to be equal always.
            options = [dice.generator.permutation(sorted({*sizes})), dice.sizes(len(names), sizes)]
            chosen = dict(zip(names, map(int, options[run > 0])))
            chosen |= {name: each[run % len(each)] for name, each in fixed.items()}
            arrays = [dice.normal(*(chosen.get(n, n) for n in shape)) for shape in shapes]
            feeds = {f"x{index}": array for index, array in enumerate(arrays)}
            for name, y in reference.run(feeds).items() if gradients else ():
                if name.startswith("y"):
                    feeds[f"{name}@GRAD"] = dice.normal(*y.shape) if y.ndim else np.ones_like(y)
            given = native.run({name: fenced(x, run % 2) for name, x in feeds.items()})
            for name, expected in reference.run(feeds).items():
                assert_close(given[name], expected, tolerance)
            if 0 not in chosen.values():
                assert {each.backend for each in native.explain()} == {"native"}
        return len(compilations)

    return check


def test_broadcasts_reductions_and_views(check, seed):
    dice = Dice(seed)

    def function(x, row, column):
        z = op.tanh(x * row) + column
        turned = op.transpose(op.softmax(z, dice.pick(0, 1, 2)), dice.pick((2, 0, 1), (0, 2, 1)))
        joined = op.concat([z, op.flip(x, dice.axes(3))], dice.pick(0, 1, 2))
        means = op.mean(joined, dice.axes(3)), op.max(z, dice.axes(3)), op.mean(z * z)
        return op.flatten(turned, 0, 1) * 2, *means, op.layer_norm(z, None, None, 1e-2, 2)[0]

    shapes = ("a", "b", "c"), ("c",), ("a", "b", 1)
    assert check(function, *shapes, tolerance=2e-3) == 1


def test_large_reductions(check, seed):
    def function(x, y):
        return op.sum(x * y, (0,)), op.sum(x, (1,)), op.mean(x * x), op.argmax(x, 1)

    sizes = {"a": (5, 300, 1, 20_011), "b": (3, 1000, 50_001, 9)}
    assert check(function, ("a", "b"), ("b",), runs=4, **sizes) == 1


def test_a_training_step_with_an_open_batch(check, seed):
    def loss(x, first, bias, second):
        out = op.matmul(op.gelu(op.matmul(x, first) * 0.2 + bias, True), second)
        return op.mean(out * out)

    shapes = ("n", 20), (20, 37), (37,), (37, 5)
    assert check(loss, *shapes, gradients=True, sizes=(*SIZES, 300, 700)) == 1


def test_attention_with_an_open_length(check, seed):
    def attend(x, weight):
        heads = op.transpose(op.reshape(op.matmul(x, weight), (0, 0, 2, 6)), (0, 2, 1, 3))
        places = positions(x.extent(1))
        hidden = op.unsqueeze(places, (1,)) < places
        scores = op.matmul(heads, heads, False, True) * 0.05 - converted(hidden, x.dtype) * 50
        mixed = op.transpose(op.matmul(op.softmax(scores, -1), heads), (0, 2, 1, 3))
        return op.reshape(mixed, (x.extent(0), -1, 12))

    shapes = ("n", "t", 12), (12, 12)
    assert check(attend, *shapes, gradients=True, n=(2, 1, 3), t=(9, 1, 300, 16, 33, 2)) == 1


def test_matrix_products(check, seed):
    turn_x, turn_y = Dice(seed).sizes(2, (False, True))
    x, y = ("m", "k")[:: -1 if turn_x else 1], ("k", "n")[:: -1 if turn_y else 1]

    def function(x, y, bias):
        return op.tanh(op.matmul(x, y, turn_x, turn_y) * 0.05 + bias)

    assert check(function, x, y, ("n",), sizes=(*SIZES, 129, 300), gradients=True) == 1


@pytest.mark.parametrize("kind", ["plain", "depthwise"])
def test_convolutions_and_their_adjoints(check, seed, kind):
    dice = Dice(seed)
    groups, channels, filters = (1, 3, 10) if kind == "plain" else (5, 1, 5)
    window, strides = dice.sizes(2, (1, 3)), dice.sizes(2, (1, 1, 2))
    pads = [size // 2 for size in window for _ in range(2)]

    def function(x, filter):
        return op.silu(op.convolution(x, filter, strides, pads, (1, 1), groups, False))

    shapes = ("n", groups * channels, "h", "w"), (filters, channels, *window)
    assert check(function, *shapes, gradients=True, n=(2, 1, 3), h=(9, 1, 2, 33), w=(20, 3, 1)) == 1


def test_pooling_and_resizing(check, seed):
    dice = Dice(seed)
    placing = (3, 3), dice.sizes(2, (1, 2)), (1, 1, 1, 1), dice.pick("floor", "ceil", "same")
    method = dice.pick("nearest", "linear", "cubic")

    def function(x):
        wider = op.resample(x, 3, x.extent(3) * 2 + 1, 0.0, method, "centers")
        return op.max_pool(x, *placing), op.average_pool(x, *placing, True), wider

    assert check(function, ("n", 3, "h", "w"), n=(1, 2)) == 1


def test_lowerings_that_compute_with_sizes(check, seed):
    def function(x):
        return op.roll(x, (2, -1), (2, 3)), op.pad(x, (0, 0, 0, 0, -1, 2, 1, -1), 0.5)

    assert check(function, (2, 3, "h", "w"), sizes=(3, 4, 7, 16, 33)) == 1


def test_sizes_that_pass_through_floats(check, seed):
    def function(x):
        thirds = op.ceil(op.scale(converted(x.extent(3), dtypes.float32), 1 / 3))
        length = converted(thirds, dtypes.int64) * 3
        resized = op.nearest_interp(
            x, None, None, None, "NCHW", 0, 0, 0, (2.7, 1.3), "nearest", False
        )
        ramp = op.linspace(constant(0, x.dtype), constant(1, x.dtype), x.extent(3), x.dtype)
        return op.full((length,), 2.0, x.dtype) * op.mean(x), resized, x * ramp

    assert check(function, (2, 3, "h", "w")) == 1


def test_windows_that_do_not_divide_an_image(check, seed):
    def function(x):
        rest = -x.extent(3) % 4
        padded = op.pad3d(op.unsqueeze(x, (2,)), (0, rest, 0, 0, 0, 0), "constant", 0.5, "NCDHW")
        pooling = (2, 3), (), (), "adaptive"
        return padded * 2, op.average_pool(x, *pooling, True), op.max_pool(x, *pooling)

    assert check(function, (2, 3, "h", "w"), w=(7, 8, 1, 33, 16)) == 1


def test_square_matrices(check, seed):
    def function(x):
        square = op.matmul(x, x, False, True) + op.eye(x.extent(0), -1, x.dtype)
        return op.diagonal(square, 0, 0, 1) * 2

    assert check(function, ("n", 3)) == 1


def test_dropout_draws_what_numpy_does(check, seed):
    def function(x):
        return op.dropout(x, None, constant(7, dtypes.int64), 0.3, False, "upscale_in_train")[0]

    assert check(function, ("n", "t", 5)) == 1


def test_slices(check, seed):
    def function(x, table):
        last = op.slice(x, (1,), (-1,), (2**31 - 1,), (), (1,))
        head = op.slice(table, (0,), (0,), (x.extent(1),), (), ())
        stepped = op.strided_slice(x, (0, 1), (-1, 0), (-(2**40), 2**40), (-1, 2))
        return last * 2, x + head, stepped + 1, op.pad(x, (0, 0, 1, 2, 0, 0), 0.5)

    assert check(function, ("n", "t", 5), (70, 5)) == 1


@pytest.mark.parametrize("mode", ["LSTM", "GRU"])
def test_a_recurrent_layer_takes_any_length(check, seed, mode):
    rows, cells = (16, 2) if mode == "LSTM" else (12, 1)

    def function(x, state, *weights):
        how = 0.0, True, 3, 4, 1, mode, 0, True
        out, _, states, _ = op.rnn(x, [state] * cells, list(weights), None, None, None, *how)
        return out, *states

    weights = [(rows, 3), (rows, 4)] * 2 + [(rows,)] * 4
    assert (
        check(function, ("t", "n", 3), (2, "n", 4), *weights, n=(2, 1, 5), gradients=seed % 2) == 1
    )


def test_empty_inputs_are_told_from_others(check, seed):
    def function(x, y):
        return op.sum(op.matmul(x, y), (0,)), op.concat([x, x], 0)

    check(function, ("n", "k"), ("k", 4), n=(0, 3, 0, 1, 2), k=(5, 5, 2, 0, 1), runs=5)


def test_what_held_for_the_example_is_checked(check, seed):
    """A size that is 1, two that are equal, and a float from a size each make a new variant."""

    def function(x, y):
        half = converted(op.sqrt(converted(x.extent(1), dtypes.float32)), dtypes.int64)
        return x + y, op.full((half + 1,), 2.0, x.dtype) * op.mean(x)

    sizes = {"a": (4, 1, 4, 6, 1), "b": (4, 4, 1, 6, 1), "c": (10, 10, 10, 3, 10)}
    assert check(function, ("a", "c"), ("b", "c"), runs=5, **sizes) > 1

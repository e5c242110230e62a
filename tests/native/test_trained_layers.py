"""Convolutions whose weights change, and their gradients, against the numpy back end."""

import os
from functools import partial

import numpy as np
import pytest
from native.building import assert_close, compare, fenced, traced, with_gradients
from native.test_kernels import Dice

import xdsl_pir as pir
from xdsl_pir.interpreter.thread_limits import thread_limit
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.passes.native import geometry

pytestmark = [
    pytest.mark.usefixtures("no_fallback", "vector_bits", "wide_vectors", "small_layers_count"),
    pytest.mark.parametrize("seed", range(int(os.environ.get("KERNELS", 4)))),
]


@pytest.fixture
def small_layers_count(monkeypatch):
    monkeypatch.setattr(geometry, "LEAST_PRODUCTS", 0)


def convolve(x, filter, stride=1, groups=1):
    paddings = [length // 2 for length in filter.dims[2:] for _ in range(2)]
    return op.convolution(x, filter, (stride, stride), paddings, (1, 1), groups, False)


def lowered_ops(program):
    ops = program.apply("lower-native").module.walk()
    return {each.definition.name for each in ops if hasattr(each, "definition")}


def check(dice, function, shapes, weights, expected, tolerance=2e-5):
    """The results and all gradients. With several shapes, one compilation serves them."""
    weights = [dice.normal(*shape) / int(np.prod(shape[1:])) ** 0.5 for shape in weights]
    exact, feeds = traced(function, dice.normal(*shapes[0]), *weights)
    assert expected <= lowered_ops(with_gradients(exact))
    dims = tuple(sizes[0] if len(set(sizes)) == 1 else DYNAMIC for sizes in zip(*shapes))
    forward, _ = traced(function, TensorMeta(dims, np.dtype(dice.dtype)), *weights)
    program = with_gradients(forward)
    native, reference = pir.Interpreter(program), pir.Interpreter(program, "numpy")
    for shape in shapes:
        feeds["x0"] = dice.normal(*shape)
        results = pir.Interpreter(forward, "numpy").run({n: feeds[n] for n in forward.inputs})
        feeds |= {f"{name}@GRAD": dice.normal(*y.shape) for name, y in results.items()}
        first = native.run({name: fenced(each, True) for name, each in feeds.items()})
        token = thread_limit.set(1)
        second = native.run({name: fenced(each, False) for name, each in feeds.items()})
        thread_limit.reset(token)
        for name, want in reference.run(feeds).items():
            assert_close(first[name], want, tolerance if dice.dtype == np.float32 else 1e-11)
            assert_close(second[name], first[name], 0)


def test_winograd(seed):
    dice = Dice(seed)
    channels, filters, pads = *dice.sizes(2, (16, 19, 40, 64, 150)), dice.sizes(4, (0, 1, 1, 2))
    shapes = [(dice.pick(2, 7), channels, *dice.sizes(2, (12, 14, 23)))]
    shapes += [(1, channels, 3, 3), (9, channels, 17, 30)] if seed % 2 else []

    def function(x, filter):
        return op.tanh(op.convolution(x, filter, (1, 1), pads, (1, 1), 1, seed % 5 == 4))

    expected = {"unpacked_winograd", "winograd_filter_adjoint"}
    check(dice, function, shapes, [(filters, channels, 3, 3)], expected, 5e-5)


def test_winograd_with_strides(seed):
    dice = Dice(seed)
    channels, filters = dice.sizes(2, (32, 35, 70))
    pads, is_same = (1, 1, 1, 1) if seed % 4 < 3 else (0, 2, 2, 0), seed % 8 == 6
    shapes = [(dice.pick(2, 5), channels, *dice.sizes(2, (15, 16, 22)))]
    shapes += [(1, channels, 1, 2), (6, channels, 17, 30)] if seed % 2 else []

    def function(x, filter):
        return op.tanh(op.convolution(op.tanh(x), filter, (2, 2), pads, (1, 1), 1, is_same))

    expected = {"unpacked_winograd", "winograd_filter_adjoint"}
    expected |= {"winograd_input_adjoint"} if seed % 4 < 3 and not is_same else set()
    check(dice, function, shapes, [(filters, channels, 3, 3)], expected, 5e-5)


def test_a_blank_region_gives_exact_zeros(seed):
    """Noise there would open a ReLU, and so change a bias's gradient by a large share."""
    dice, stride = Dice(seed), 1 + seed % 2
    x, y = dice.normal(4, 35, 32, 32), dice.normal(4, 35, 32 // stride, 32 // stride)
    for image in (x, y):
        image *= dice.normal(4, 1, *image.shape[2:]) > 1.2
    x[:, :-1, :9] = 0  # There only the last channel has numbers.
    program, feeds = traced(partial(convolve, stride=stride), x, dice.normal(35, 35, 3, 3))
    program, feeds = with_gradients(program), feeds | {"y0@GRAD": y}
    found, expected = (pir.Interpreter(program, each).run(feeds) for each in ("native", "numpy"))
    for name in ("y0", "x0@GRAD"):
        assert (expected[name] == 0).any()
        assert ((found[name] == 0) == (expected[name] == 0)).mean() > 0.9999
        assert not found[name][expected[name] == 0].any()


def test_winograd_can_be_turned_off(seed, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_CONVOLUTION", ("direct", "fastest")[seed % 2])
    program, _ = traced(convolve, Dice(seed).normal(4, 32, 16, 16), Dice(seed).normal(32, 32, 3, 3))
    chosen = with_gradients(program).apply("native-primitives,channels-last")
    assert ("winograd" in str(chosen)) == seed % 2


def test_winograds_error_bound(seed):
    """Of the result and both gradients, against float64."""
    dice = Dice(seed)
    samples, channels, side = [(4, 16, 48), (4, 64, 8), (2, 160, 8), (4, 256, 4)][seed % 4]
    stride = 1 + seed % 2
    shapes = [(samples, channels, size, size) for size in (stride * side, side)]
    shapes.append((channels, channels, 3, 3))
    x, y, filter = (dice.normal(*shape).astype(np.float32) for shape in shapes)

    def run(dtype, backend):
        program, feeds = traced(
            partial(convolve, stride=stride), x.astype(dtype), filter.astype(dtype)
        )
        feeds["y0@GRAD"] = y.astype(dtype)
        return pir.Interpreter(with_gradients(program), backend).run(feeds).values()

    for got, want in zip(run(np.float32, "native"), run(np.float64, "numpy")):
        assert np.abs(got - want).max() < 3e-6 * np.abs(want).max()


def test_the_direct_method(seed):
    dice = Dice(seed)
    groups, channels, filters = dice.pick(1, 1, 2), dice.pick(1, 3, 9, 70), dice.pick(4, 19, 32, 70)
    window, strides = (dice.pick(1, 2, 3, 5), dice.pick(2, 3, 4)), dice.sizes(2, (1, 2, 2, 3))
    dilations, pads = dice.sizes(2, (1, 1, 1, 2)), dice.sizes(4, (0, 1, 2, 3))
    shapes = [(dice.pick(2, 5), groups * channels, *dice.sizes(2, (16, 21, 30)))]
    shapes += [(1, groups * channels, 9, 10), (4, groups * channels, 19, 12)] if seed % 2 else []

    def function(x, filter):
        return op.tanh(op.convolution(x, filter, strides, pads, dilations, groups, seed % 5 == 4))

    weights = [(groups * filters, channels, *window)]
    check(dice, function, shapes, weights, {"packed_convolution", "filter_adjoint_channels_last"})


def test_a_network(seed):
    """The layout passes a batch norm, a pool, and depthwise and pointwise layers with strides."""
    dice = Dice(seed)
    width, stride, side = dice.pick(8, 13, 40), dice.pick(1, 2), dice.pick(3, 5)
    window, strides, pads = dice.sizes(2, (2, 3)), dice.sizes(2, (1, 2)), dice.sizes(4, (0, 1))
    shapes = [(dice.pick(1, 4), 3, *dice.sizes(2, (12, 15)))]
    shapes += [(3, *shapes[0][1:])] if seed % 2 else []

    def function(x, first, scale, bias, depthwise, pointwise):
        training = False, 0.9, 1e-5, "NCHW", False, False
        x = op.batch_norm(convolve(x, first), bias, scale, scale, bias, *training)[0]
        x = op.max_pool(op.tanh(x), window, strides, pads, "ceil" if seed % 3 else "floor")
        return convolve(op.tanh(convolve(x, depthwise, stride, width)), pointwise, 3 - stride)

    weights = (width, 3, 3, 3), (width,), (width,), (width, 1, side, side), (10, width, 1, 1)
    expected = {"unpool_channels_last", "depthwise_channels_last", "matmul"}
    check(dice, function, shapes, weights, expected, 1e-4)


def test_a_backward_that_is_given_its_images(seed):
    """It copies each to a twin. Sums and masks that lead to no layer read them as they lie."""
    dice = Dice(seed)
    shape = dice.pick(1, 3), dice.pick(7, 18), *dice.sizes(2, (15, 22))

    def function(x, y, z, filter):
        results = []
        for _ in range(3):
            y = op.where(x > 0, y - op.mean(y * z, (0, 2, 3), True), z)
            results += [
                op.convolution_filter_adjoint(x, y, (3, 1), (1, 1), (1, 1, 0, 0), (1, 1), 1, False)
            ]
            y = convolve(y, filter) * 0.1
        return *results, y, op.sum(z, (0, 2, 3)), z > x

    operands = [dice.normal(*shape) for _ in range(3)]
    program, feeds = traced(function, *operands, dice.normal(shape[1], shape[1], 1, 3))
    assert "convolution_filter_adjoint" not in lowered_ops(program)
    compare(program, feeds)


def test_a_forward_saves_its_images_channels_last(seed):
    pir.seed(seed)
    nn = pir.nn
    layers = nn.Conv2D(3, 8, 3), nn.BatchNorm2D(8), nn.Tanh(), nn.MaxPool2D(2), nn.Conv2D(8, 5, 2)
    net = nn.Sequential(*layers)
    spec = [pir.static.InputSpec([None, 3, 11, 12], "float32")] if seed % 2 else None
    compiled = pir.jit.to_static(lambda x: net(x), spec, full_graph=True)
    x, trained = pir.randn([3, 3, 11, 12]), [layers[0].weight, layers[1].bias, layers[4].weight]
    for got, want in zip(*(pir.grad((f(x) ** 2).sum(), trained) for f in (compiled, net))):
        assert_close(got.numpy(), want.numpy(), 1e-4)


def test_transposed_operands(seed):
    dice = Dice(seed)
    shape = dice.pick(1, 3), dice.pick(5, 64, 70), dice.pick(67, 128, 1001)
    x, y = dice.normal(*shape), dice.normal(shape[0], shape[2], shape[1])

    def function(x, y, bias):
        return op.transpose(x, (0, 2, 1)) * y + bias, op.cast(op.transpose(y, (0, 2, 1)), "int64")

    compare(*traced(function, x, y, dice.normal(shape[1])), 0)


def test_numbers_that_are_not_finite(seed):
    """They spoil just the results that they do by the direct method."""
    dice = Dice(seed)
    stride = 1 + seed // 2 % 2
    x, y = dice.normal(2, 35, 7 * stride, 11 * stride), dice.normal(2, 36, 7, 11)
    x[0, 1, 0, 5], x[1, 34, 6, 9], y[1, 3, 0, 0] = np.nan, np.inf, -np.inf
    filter = dice.normal(36, 35, 3, 3)
    filter[35, 4, 0, 1] = np.inf if seed % 2 else 1
    program, feeds = traced(partial(convolve, stride=stride), x, filter)
    # Where padding meets such a weight, numpy's gradient of the input has no product to spoil.
    program = program.apply("autodiff{wrt=x1}") if seed % 2 else with_gradients(program)
    assert "winograd_filter_adjoint" in lowered_ops(program)
    with np.errstate(all="ignore"):
        compare(program, feeds | {"y0@GRAD": y})


def test_a_pools_ties_and_nans_go_to_the_first(seed):
    dice = Dice(seed)
    x = np.round(dice.normal(2, 5, 9, 8))
    x[0, 0, 2:4, 3], x[1, 1, :5, :5] = np.nan, -np.inf

    def function(x):
        planes = convolve(x, op.full((5, 5, 1, 2), 1, x.dtype))
        return op.max_pool(planes, (3, 3), (2, 2), (1, 1, 1, 1), "floor")

    program, feeds = traced(function, x)
    program = with_gradients(program)
    assert "unpool_channels_last" in lowered_ops(program)
    with np.errstate(all="ignore"):
        compare(program, feeds)


def test_random_networks(seed):
    dice = Dice(seed)
    dice.dtype = np.float64

    def weight(store, *shape):
        size = int(np.prod(shape))
        return (
            op.reshape(op.slice(store, (0,), (7,), (7 + size,)), shape) * (size / shape[0]) ** -0.5
        )

    def step(store, x, y):
        channels, filters = x.dims[1], dice.pick(2, 8, 17)
        window, stride = dice.pick((1, 1), (3, 3), (3, 3), (1, 3)), dice.pick(1, 1, 2)
        alike, is_small = y if y.dims[2:] == x.dims[2:] else x, max(x.dims[2:]) < 12
        return dice.pick(
            lambda: convolve(x, weight(store, filters, channels, *window), stride),
            lambda: convolve(x, weight(store, 17, channels, 3, 3)),
            lambda: convolve(x, weight(store, channels, 1, *window), stride, channels),
            lambda: op.conv2d_transpose(x, weight(store, channels, 8, 3, 2), (1 + is_small, 1)),
            lambda: op.tanh(x - op.mean(x, dice.pick((0, 2, 3), (2, 3), (1,), (0,)), True)),
            lambda: op.tanh(x) * weight(store, channels, 1, 1) + op.mean(alike, (1,), True),
            lambda: op.concat([x, alike], 1) if channels < 20 else x * x,
            lambda: op.nearest_interp(x, None, None, None, scale=(1 + is_small, 1)),
            lambda: op.transpose(x, dice.pick((0, 3, 1, 2), (0, 1, 3, 2))),
            lambda: op.max_pool(x, (2, 2), (1, stride), (1, 0, 0, 1), "floor"),
        )()

    def function(x, store):
        values = [convolve(x, weight(store, 16, 3, 3, 3))]
        for _ in range(8):
            values.append(step(store, dice.pick(*values[-2:]), dice.pick(*values)))
        return values[-2:]

    program, feeds = traced(function, dice.normal(dice.pick(1, 4), 3, 11, 16), dice.normal(12_000))
    compare(with_gradients(program), feeds, 1e-10, all_native=False)

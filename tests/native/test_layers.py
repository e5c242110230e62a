"""Layers with fixed weights, packed and channels last, against the numpy back end."""

import os

import numpy as np
import pytest
from native.building import assert_close, fenced
from native.test_kernels import Dice
from xdsl.dialects.builtin import ModuleOp, UnitAttr

import xdsl_pir as pir
from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import FIXED
from xdsl_pir.dialects.pir import ParameterOp
from xdsl_pir.dialects.types import type_of
from xdsl_pir.dialects.weights import give_weights
from xdsl_pir.interpreter.executable import simplify
from xdsl_pir.interpreter.thread_limits import thread_limit
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.passes.native.channels_last import ChannelsLast

pytestmark = [
    pytest.mark.usefixtures("no_fallback", "vector_bits", "wide_vectors"),
    pytest.mark.parametrize("seed", range(int(os.environ.get("KERNELS", 8)))),
]

CHANNELS = (1, 2, 3, 5, 8, 16, 19, 24, 40, 70)
SIZES = (1, 2, 3, 5, 7, 13, 16, 30)


class Network:
    """A program of one input, whose function draws its weights as it goes."""

    def __init__(self, dice, shape, function, open_axes=()):
        self.dice, self.weights, module = dice, {}, ModuleOp([])
        self._emitter = emitter = Emitter(module.body.block)
        dims = tuple(DYNAMIC if axis in open_axes else size for axis, size in enumerate(shape))
        x = emitter.insert(pd_op.DataOp("x", type_of(TensorMeta(dims, np.dtype(dice.dtype)))))
        with emitter.tracing():
            results = function(self, emitter.wrap(x.value))
        for number, result in enumerate(results if isinstance(results, tuple) else [results]):
            emitter.insert(pd_op.FetchOp(f"y{number}", emitter.unwrap(result)))
        give_weights(module, self.weights)
        self.program = pir.Program(module)
        self._reference = pir.Interpreter(self.program, "numpy")
        self._native = pir.Interpreter(self.program)

    def weight(self, *shape):
        return self.fixed(self.dice.normal(*shape) / np.sqrt(np.prod(shape[1:])))

    def fixed(self, array):
        array = self.weights[name := f"w{len(self.weights)}"] = np.array(array, self.dice.dtype)
        array.flags.writeable = False
        type_ = type_of(TensorMeta(array.shape, array.dtype))
        return self._emitter.wrap(self._emitter.insert(ParameterOp(name, type_)).value)

    def convolve(self, x, filters, window=(1, 1), groups=1, strides=None):
        filter, ones = self.weight(filters, x.dims[1] // groups, *window), (1,) * len(window)
        paddings = [length // 2 for length in window for _ in range(2)]
        return op.convolution(x, filter, strides or ones, paddings, ones, groups, False)

    def normalize(self, x):
        shape = x.dims[1], *[1] * (x.ndim - 2)
        deviation = op.sqrt(op.abs(self.weight(*shape)) + 0.5)
        return (x - self.weight(*shape)) / deviation + self.weight(*shape)

    def lowered(self, shape):
        module = self.program.module.clone()
        simplify(module)
        for each in module.ops:
            if isinstance(each, pd_op.DataOp) and each.key.data != "x":
                each.attributes[FIXED] = UnitAttr()
        sizes = ",".join(map(str, shape))
        return pir.Program(module).apply(f'lower-native{{shape="x={sizes}"}}').module

    def packed_ops(self, shape):
        ops = self.lowered(shape).walk()
        return {each.definition.name for each in ops if hasattr(each, "definition")}

    def compare(self, x, tolerance=1e-5):
        x = self.dice.normal(*x) if isinstance(x, tuple) else x
        first = self._native.run({"x": fenced(x, True)})
        token = thread_limit.set(1)
        second = self._native.run({"x": fenced(x, False)})
        thread_limit.reset(token)
        for name, want in self._reference.run({"x": x}).items():
            assert_close(first[name], want, tolerance if x.dtype == np.float32 else 1e-12)
            assert_close(second[name], first[name], 0)


def check_images(seed, dice, channels, function, least=(1, 1), expected=None):
    """With fixed sizes, or with open ones and several images."""

    def shape():
        sizes = (max(*pair) for pair in zip(dice.sizes(len(least), SIZES), least))
        return dice.pick(1, 2, 3), channels, *sizes

    first, is_open = shape(), seed % 8 not in (0, 1, 7)
    network = Network(dice, first, function, (0, 2, 3) if is_open else ())
    assert expected is None or expected in network.packed_ops(first)
    network.compare(first)
    for other in [(1, channels, *least), shape(), shape()] if is_open else ():
        network.compare(other)


def activation(dice):
    return dice.pick(op.relu, op.hardswish, op.silu, lambda x: x)


@pytest.mark.parametrize("kind", ["dense", "image", "grouped", "depthwise", "one filter"])
def test_convolutions(seed, kind):
    dice = Dice(seed)
    groups, channels, filters = {
        "dense": (1, dice.pick(*CHANNELS[3:]), dice.pick(*CHANNELS[1:])),
        "image": (1, dice.pick(1, 3, 4), dice.pick(*CHANNELS)),
        "grouped": (dice.pick(2, 3), dice.pick(1, 4, 7), dice.pick(2, 8, 20, 70)),
        "depthwise": (dice.pick(*CHANNELS[1:]), 1, 1),
        "one filter": (1, dice.pick(5, 24), 1),
    }[kind]
    window, strides = (dice.pick(1, 2, 3, 3, 5), dice.pick(2, 3, 3, 5)), dice.sizes(2, (1, 1, 2, 3))
    dilations, pads = dice.sizes(2, (1, 1, 2)), dice.sizes(4, (0, 1, 2, 3))
    spans = [(length - 1) * gap + 1 for length, gap in zip(window, dilations)]
    least = [max(span - sum(pads[2 * axis : 2 * axis + 2]), 1) for axis, span in enumerate(spans)]

    def function(net, x):
        filter = net.weight(groups * filters, channels, *window)
        y = op.convolution(x, filter, strides, pads, dilations, groups, seed % 5 == 4)
        return activation(dice)(net.normalize(y))

    by_channel = kind in ("depthwise", "one filter")
    expected = "depthwise_channels_last" if by_channel else "packed_convolution"
    check_images(seed, dice, groups * channels, function, least, expected)


def test_winograd(seed):
    """Its error stays below 1e-5 of the largest result."""
    dice = Dice(seed)
    channels, filters, pads = *dice.sizes(2, (16, 19, 40, 130)), dice.sizes(4, (0, 1, 1, 2))

    def function(net, x):
        filter = net.weight(filters, channels, 3, 3)
        y = op.convolution(x, filter, (1, 1), pads, (1, 1), 1, seed % 5 == 4)
        return activation(dice)(net.normalize(y))

    first, is_open = (dice.pick(1, 2), channels, *dice.sizes(2, (14, 17, 30))), seed % 3 > 0
    network = Network(dice, first, function, (0, 2, 3) if is_open else ())
    assert "winograd_convolution" in network.packed_ops(first)
    for shape in [first, (1, channels, 3, 3), (3, channels, 5, 22)] if is_open else [first]:
        network.compare(shape, 1e-5)


def test_products(seed):
    dice = Dice(seed)
    depth, columns, turned = dice.pick(1, 7, 64, 130), dice.pick(*CHANNELS[1:], 300), seed % 2 == 0

    def function(net, x):
        y = op.matmul(x, net.weight(*(depth, columns)[:: -1 if turned else 1]), False, turned)
        y = activation(dice)(y * 0.1 + net.weight(columns))
        return y + op.sum(x, (1, 2), None, True) * 0.01, op.matmul(y, net.weight(columns, 3))

    first = dice.pick(1, 3), dice.pick(*SIZES, 200), depth
    network = Network(dice, first, function, (0, 1) if seed % 3 else ())
    assert "packed_matmul" in network.packed_ops(first)
    for shape in [first, (1, 1, depth), (2, 5, depth), (3, 211, depth)] if seed % 3 else [first]:
        network.compare(shape)


def test_pooling(seed):
    dice = Dice(seed)
    window, strides, pads = dice.sizes(2, (2, 3)), dice.sizes(2, (1, 2)), dice.sizes(4, (0, 1))
    placing = window, strides, pads, dice.pick("floor", "ceil", "same")

    def function(net, x):
        x = net.convolve(x, dice.pick(*CHANNELS))
        pooled = op.max_pool(x, *placing), op.average_pool(x, *placing, seed % 2 == 0)
        return *pooled, op.mean(x, (2, 3), True)

    check_images(seed, dice, 3, function, window, "pool_channels_last")


def test_transposed_convolutions(seed):
    dice = Dice(seed)
    strides, filters = (dice.pick(1, 2), dice.pick(2, 3)), dice.pick(1, 5, 16)
    window = [stride * dice.pick(1, 2) for stride in strides]
    pads = [(length - stride) // 2 for length, stride in zip(window, strides)]

    def function(net, x):
        y = op.conv2d_transpose(x, net.weight(6, filters, *window), strides, pads)
        return net.convolve(op.relu(net.normalize(y)), 4)

    check_images(seed, dice, 6, function, expected="packed_matmul")


def test_a_mobile_network(seed):
    """Scales fold from both sides, and the layout passes gates, sums, slices, resizes and joins."""
    dice = Dice(seed)
    width = dice.pick(6, 16, 26)

    def function(net, x):
        x = op.hardswish(net.normalize(net.convolve(x, width, (3, 3))))
        y = net.convolve(x * net.weight(1) + 0.5, width, (3, 3), width, (2, 2))
        y = net.convolve(net.normalize(op.hardswish(net.normalize(y))), width)
        gate = net.convolve(op.relu(net.convolve(op.mean(y, (2, 3), True), 3)), width)
        y = y * op.hardsigmoid(gate) + y
        left, right = op.split(y, (width // 2, -1), 1)
        right = net.convolve(op.tanh(right) * net.weight(width // 2, 1, 1), width // 2, (1, 3))
        joined = op.nearest_interp(op.concat([left, right], 1), None, None, None, scale=(2, 2))
        mask = op.sigmoid(net.convolve(joined, 1))
        rows = op.transpose(op.flatten(joined * mask, 2, 3), (0, 2, 1))
        return rows, op.softmax(joined, 1), x

    check_images(seed, dice, 3, function, expected="depthwise_channels_last")


def test_a_product_moves_ahead_of_a_resize(seed):
    dice = Dice(seed)

    def function(net, x):
        small = net.convolve(x, 5)
        large = op.nearest_interp(small, None, None, None, scale=(2, 3))
        others = [net.convolve(large, 7, (1, 3)), op.tanh(large)][: seed % 3]
        joined = op.concat([large, *others][:: -1 if seed % 2 else 1], 1)
        return op.relu(net.normalize(net.convolve(joined, 9)))

    check_images(seed, dice, 6, function)


@pytest.fixture
def byte_products(monkeypatch):
    """On a processor without them, the kernels spell them out."""
    monkeypatch.setattr(ChannelsLast.__init__, "__defaults__", (0, 0, True))


def quantized(net, x, shape, axis):
    """An input and weights, as they come from Paddle's quantizer."""
    levels = net.fixed(net.dice.generator.integers(-128, 128, shape))
    scale, scales = net.fixed([2.5]), op.abs(net.weight(shape[axis]))
    x = op.quantize_linear(x, scale, scale, None, None, -1)[0]
    pairs = (x, scale, -1), (levels, scales, axis)
    return [op.dequantize_linear(q, s, s, None, None, along)[0] for q, s, along in pairs]


@pytest.mark.usefixtures("byte_products")
@pytest.mark.parametrize("window", [None, (1, 1), (3, 2)])
def test_quantized_layers(seed, window):
    dice = Dice(seed)
    dice.dtype, groups = np.float32, dice.pick(1, 2) if window == (3, 2) else 1
    channels, filters = dice.pick(32, 44), groups * dice.pick(32, 35, 80)

    def function(net, x):
        if window is None:
            rows = op.transpose(x, (0, 2, 3, 1))
            return op.relu(op.matmul(*quantized(net, rows, (channels, filters), 1)) + 1)
        operands = quantized(net, x, (filters, channels, *window), 0)
        pads = [length // 2 for length in window for _ in range(2)]
        return op.relu(
            net.normalize(op.convolution(*operands, (1, 1), pads, (1, 1), groups, False))
        )

    expected = "byte_convolution" if window == (3, 2) else "byte_matmul"
    check_images(seed, dice, groups * channels, function, expected=expected)


def test_random_networks(seed):
    dice = Dice(seed)

    def step(net, x, y):
        channels, factor = x.dims[1], dice.pick((), (1,), (x.dims[1], 1, 1), (x.dims[3],))
        alike = y if y.dims[2:] == x.dims[2:] else x
        return dice.pick(
            lambda: net.convolve(x, dice.pick(1, 4, 17), dice.pick((1, 1), (3, 3), (1, 3))),
            lambda: net.convolve(x, channels, (3, 1), channels, dice.pick((1, 1), (2, 1))),
            lambda: op.convolution(
                x, net.weight(6, channels, 1, 1), (1, 2), [0] * 4, (1, 1), 1, False
            ),
            lambda: op.matmul(x, net.weight(x.dims[3], 5)),
            lambda: x * net.weight(*factor),
            lambda: net.weight(*factor) - x,
            lambda: x / (op.abs(net.weight(*factor)) + 1) - net.weight(*factor),
            lambda: op.tanh(x) * (op.sigmoid(x) * net.weight(*factor)) * 2,
            lambda: op.where(x > 100, x, op.tanh(op.mean(alike, (1,), True))),
            lambda: x + op.max(x, dice.pick((1,), (2,), (2, 3), (0, 3)), True),
            lambda: op.concat([x, alike], 1) if dice.pick(0, 1) else op.concat([x, x], 3),
            lambda: op.strided_slice(x, (dice.pick(1, 2, -1),), (0,), (99,), (2,)),
            lambda: op.transpose(x, dice.pick((0, 2, 3, 1), (0, 3, 1, 2), (0, 1, 3, 2))),
            lambda: op.reshape(x, (*x.dims[:2], x.dims[3], x.dims[2])),
            lambda: op.max_pool(x, (2, 2), (1, 1), (1, 0, 0, 1), "floor"),
        )()

    def function(net, x):
        values = [net.convolve(x, 6, (3, 3))]
        for _ in range(24):
            values.append(step(net, dice.pick(*values[-2:]), dice.pick(*values)))
        return *values[-2:], dice.pick(*values)

    shape = dice.pick(1, 2), 3, 6, 9
    Network(dice, shape, function, (0,) if seed % 2 else ()).compare(shape, 1e-4)


def test_a_large_result_is_transposed_by_chunks(seed):
    dice, shape = Dice(seed), (2, 3, 41, 43)
    Network(dice, shape, lambda net, x: net.convolve(x, 50), (0, 2)[: seed % 3]).compare(shape)


def test_subnormal_numbers_count_again_after_a_layer(seed):
    network = Network(Dice(seed), (4, 8), lambda net, x: op.matmul(x, net.weight(8, 8)))
    network.compare((4, 8))
    assert np.float32(1e-40) * np.float32(2) > 0


def test_one_dimension(seed):
    dice = Dice(seed)

    def function(net, x):
        x = op.leaky_relu(net.normalize(net.convolve(x, 12, (7,))), 0.1)
        return x + net.convolve(op.tanh(net.convolve(x, 12, (5,), 12)), 12, (3,))

    check_images(seed, dice, 9, function, (1,), "packed_convolution")


@pytest.mark.parametrize("channels, groups", [(8, 1), (8, 8), (20, 1)])
def test_numbers_that_are_not_finite(seed, channels, groups):
    """They spoil just the results that they do on numpy, even where a weight meets padding."""
    dice = Dice(seed)
    x, filter = dice.normal(1, channels, 9, 20), dice.normal(channels, channels // groups, 3, 3)
    x[0, 1, 4, 5], x[0, 2, 0, 19] = np.nan, np.inf
    if seed % 2:
        filter[3, 0, 0, 1], filter[4, 0, 1, 0] = np.inf, -np.inf

    def function(net, x):
        return op.convolution(x, net.fixed(filter), (1, 1), (1, 1, 1, 1), (1, 1), groups, False)

    Network(dice, x.shape, function).compare(x)

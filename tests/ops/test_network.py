"""The neural-network ops against their definitions, written as plain loops and formulas."""

import math
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from op_harness import run

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.families import convolution

INF = np.inf


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape)


def logistic(x):
    return 1 / (1 + math.exp(-x))


ACTIVATIONS = {
    "relu": (lambda x: max(x, 0), 0, INF),
    "relu6": (lambda x: min(max(x, 0), 6), 0, 6),
    "leaky_relu": (lambda x: max(x, 0.02 * x), -INF, INF),
    "thresholded_relu": (lambda x: x * (x > 1), 0, INF),
    "elu": (lambda x: x if x > 0 else math.exp(x) - 1, -1, INF),
    "celu": (lambda x: x if x > 0 else math.exp(x) - 1, -1, INF),
    "selu": (lambda x: 1.050701 * x if x > 0 else 1.758099 * math.expm1(x), -1.758099, INF),
    "sigmoid": (logistic, 0, 1),
    "logsigmoid": (lambda x: math.log(logistic(x)), -INF, 0),
    "silu": (lambda x: x * logistic(x), 0, INF),
    "swish": (lambda x: x * logistic(x), 0, INF),
    "gelu": (lambda x: x * math.erfc(-x / math.sqrt(2)) / 2, 0, INF),
    "softplus": (lambda x: math.log(1 + math.exp(x)), 0, INF),
    "mish": (lambda x: x * math.tanh(math.log(1 + math.exp(x))), 0, INF),
    "softsign": (lambda x: x / (1 + abs(x)), -1, 1),
    "stanh": (lambda x: 1.7159 * math.tanh(0.67 * x), -1.7159, 1.7159),
    "hardtanh": (lambda x: min(max(x, 0), 24), 0, 24),
    "hardsigmoid": (lambda x: min(max(x / 5 + 0.5, 0), 1), 0, 1),
    "hardswish": (lambda x: x * min(max(x + 3, 0), 6) / 6, 0, INF),
    "hardshrink": (lambda x: x * (abs(x) > 0.5), -INF, INF),
    "softshrink": (lambda x: math.copysign(max(abs(x) - 0.5, 0), x), -INF, INF),
    "tanh_shrink": (lambda x: x - math.tanh(x), -INF, INF),
}


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-6), ("float16", 2e-3)])
def test_activation_with_its_limits(name, dtype, tolerance):
    formula, lowest, highest = ACTIVATIONS[name]
    points = [-30, -4, -1.5, -0.25, 0, 0.25, 1.5, 4, 30]
    found = run(name, np.array([*points, -INF, INF, np.nan], dtype))
    assert found.dtype == dtype
    assert_allclose(found, [*map(formula, points), lowest, highest, np.nan], tolerance, tolerance)


def test_softmax_survives_large_and_masked_logits():
    x = np.array([[1000, 1000 + math.log(3), -INF]])
    assert_allclose(run("softmax", x), [[0.25, 0.75, 0]])
    assert_allclose(run("log_softmax", x), [[math.log(0.25), math.log(0.75), -INF]])


def loop_conv2d(x, w, strides, paddings, dilations, groups):
    x = np.pad(x, ((0, 0), (0, 0), paddings[:2], paddings[2:]))
    spans = [(k - 1) * d + 1 for k, d in zip(w.shape[2:], dilations)]
    size = [(n - span) // s + 1 for n, span, s in zip(x.shape[2:], spans, strides)]
    out = np.zeros((len(x), len(w), *size))
    for n, f, i, j in np.ndindex(out.shape):
        first = f // (len(w) // groups) * w.shape[1]
        corner = x[n, first : first + w.shape[1], i * strides[0] :, j * strides[1] :]
        out[n, f, i, j] = (
            corner[:, : spans[0] : dilations[0], : spans[1] : dilations[1]] * w[f]
        ).sum()
    return out


@pytest.mark.parametrize("tile", [1, 200, 1 << 18])
@pytest.mark.parametrize("groups", [1, 2, 4])
@pytest.mark.parametrize(
    ("window", "strides", "paddings", "dilations"),
    [
        ((1, 1), (1, 1), (0, 0, 0, 0), (1, 1)),
        ((1, 1), (2, 2), (1, 0, 0, 0), (1, 1)),
        ((3, 2), (2, 3), (0, 1, 2, 1), (1, 2)),
    ],
)
def test_convolution_and_its_adjoints_however_tiled(
    monkeypatch, tile, groups, window, strides, paddings, dilations
):
    monkeypatch.setattr(convolution, "_TILE", tile)
    monkeypatch.setattr(convolution, "_LEAST_COLUMNS", min(tile, 50))
    x, w = normal(3, 4, 6, 7), normal(4, 4 // groups, *window)
    geometry = {"strides": strides, "paddings": paddings, "dilations": dilations, "groups": groups}
    expected = loop_conv2d(x, w, **geometry)
    assert_allclose(run("conv2d", x, w, **geometry), expected, atol=1e-12)
    y = normal(*expected.shape)
    back = run("conv2d_transpose", y, w, output_size=(6, 7), **geometry)
    weights = run("convolution_filter_adjoint", x, y, size=window, same=False, **geometry)
    assert_allclose([(back * x).sum(), (weights * w).sum()], (expected * y).sum())


def test_same_padding_puts_the_odd_element_last():
    x, w = normal(1, 2, 6, 5), normal(3, 2, 3, 3)
    found = run(
        "conv2d",
        x.transpose(0, 2, 3, 1),
        w,
        strides=(2, 2),
        padding_algorithm="SAME",
        data_format="NHWC",
    )
    assert_allclose(found.transpose(0, 3, 1, 2), loop_conv2d(x, w, (2, 2), (0, 1, 1, 1), (1, 1), 1))


@pytest.mark.parametrize(("kind", "reduce"), [("max", np.max), ("avg", np.mean)])
@pytest.mark.parametrize(
    ("attributes", "rows", "columns"),
    [
        (
            {"kernel_size": (3, 2), "strides": (2, 2), "paddings": (1, 0)},
            [(0, 2), (1, 4), (3, 5)],
            [(0, 2), (2, 4), (4, 6)],
        ),
        (
            {"kernel_size": (2, 4), "strides": (2, 4), "ceil_mode": True},
            [(0, 2), (2, 4), (4, 5)],
            [(0, 4), (4, 7)],
        ),
        ({"kernel_size": (2, 3), "adaptive": True}, [(0, 3), (2, 5)], [(0, 3), (2, 5), (4, 7)]),
        ({"kernel_size": (9, 9), "global_pooling": True}, [(0, 5)], [(0, 7)]),
    ],
)
def test_pooling(kind, reduce, attributes, rows, columns):
    x = normal(1, 1, 5, 7)
    expected = [[reduce(x[0, 0, a:b, c:d]) for c, d in columns] for a, b in rows]
    assert_allclose(run("pool2d", x, pooling_type=kind, **attributes)[0, 0], expected)


def test_inclusive_average_counts_the_padding():
    attributes = {"kernel_size": (2, 2), "paddings": (1, 1), "pooling_type": "avg"}
    found = run("pool2d", np.full((1, 1, 2, 2), 4.0), exclusive=False, **attributes)
    assert_array_equal(found[0, 0], [[1, 2, 1], [2, 4, 2], [1, 2, 1]])


def test_max_pool_points_at_the_first_maximum():
    x = np.array([[[[1, 5, -INF, -INF, 0, 1], [5, 5, -INF, -INF, np.nan, 2]]]])
    out, mask = run("max_pool2d_with_index", x, kernel_size=(2, 2), strides=(2, 2))
    assert_array_equal(out.ravel(), [5, -INF, np.nan])
    assert_array_equal(mask.ravel(), [1, 2, 10])


def standardized(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + 1e-5)


def test_normalizations():
    x, (mean, scale, bias), variance = normal(3, 4, 5), normal(3, 4), np.arange(1.0, 5)

    def affine(values):
        return values * scale[:, None] + bias[:, None]

    out, new_mean, new_variance, *_ = run("batch_norm", x, mean, variance, scale, bias)
    assert_allclose(out, affine(standardized(x, (0, 2))))
    assert_allclose(new_mean, 0.9 * mean + 0.1 * x.mean((0, 2)))
    assert_allclose(new_variance, 0.9 * variance + 0.1 * x.var((0, 2)))
    out, new_mean, *_ = run("batch_norm", x, mean, variance, scale, bias, is_test=True)
    assert_allclose(out, affine((x - mean[:, None]) / np.sqrt(variance[:, None] + 1e-5)))
    assert_array_equal(new_mean, mean)
    assert_allclose(run("instance_norm", x, scale, bias)[0], affine(standardized(x, 2)))
    grouped = standardized(x.reshape(3, 2, 10), 2).reshape(x.shape)
    assert_allclose(run("group_norm", x, scale, bias, groups=2)[0], affine(grouped))
    gain = normal(4, 5)
    assert_allclose(run("layer_norm", x, gain.ravel())[0], standardized(x, (1, 2)) * gain)


@pytest.mark.parametrize(
    ("name", "corners", "mode", "expected"),
    [
        ("nearest", False, 0, [0, 0, 12, 12]),
        ("bilinear", True, 0, [0, 4, 8, 12]),
        ("bilinear", False, 0, [0, 3, 9, 12]),
        ("bilinear", False, 1, [0, 6, 12, 12]),
        ("bicubic", False, 0, [-1.265625, 2.71875, 9.28125, 13.265625]),
    ],
)
def test_interpolation(name, corners, mode, expected):
    x, op = np.array([[[[0.0, 12]]]]), f"{name}_interp"
    aligned = {"align_corners": corners, "align_mode": mode}
    for found in (
        run(op, x, out_h=1, out_w=4, **aligned),
        run(op, x, scale=(1.0, 2.0), **aligned),
        run(op, x, np.array([1, 4], "int32"), **aligned),
    ):
        assert_allclose(found, [[[expected]]], atol=1e-12)


@pytest.mark.parametrize(
    ("padding_mode", "expected"),
    [("zeros", [1.5, 2, 0]), ("border", [1.5, 4, 1]), ("reflection", [1.5, 3, 4])],
)
def test_grid_sample(padding_mode, expected):
    x, grid = np.array([[[[1.0, 2, 4]]]]), np.array([[[[-0.5, 0], [1.5, 0], [-3, 0]]]])
    assert_allclose(run("grid_sample", x, grid, padding_mode=padding_mode).ravel(), expected)


def test_the_identity_grid_samples_the_image_itself():
    x = normal(1, 2, 3, 4)
    grid = run("affine_grid", np.eye(2, 3)[None], output_shape=x.shape, align_corners=False)
    assert_allclose(run("grid_sample", x, grid, align_corners=False), x)


@pytest.mark.parametrize(
    ("mode", "numpy_mode"),
    [("constant", "constant"), ("reflect", "reflect"), ("replicate", "edge"), ("circular", "wrap")],
)
def test_pad3d(mode, numpy_mode):
    x = normal(1, 2, 3, 4, 5)
    expected = np.pad(x, ((0, 0), (0, 0), (2, 1), (0, 3), (1, 2)), numpy_mode)
    assert_array_equal(run("pad3d", x, paddings=(1, 2, 0, 3, 2, 1), mode=mode), expected)


def test_moving_pixels():
    x = np.arange(6.0).reshape(1, 1, 2, 3)
    windows = {"kernel_sizes": (2, 2), "strides": (1, 1), "paddings": (0,) * 4, "dilations": (1, 1)}
    columns = run("unfold", x, **windows)
    assert_array_equal(columns[0], [[0, 1], [1, 2], [3, 4], [4, 5]])
    assert_array_equal(run("fold", columns, output_sizes=(2, 3), **windows), x * [1, 2, 1])
    assert_array_equal(run("pad", x[0, 0], paddings=(0, -1, 1, 0), pad_value=9), [[9, 0, 1, 2]])
    x = np.arange(8).reshape(1, 4, 1, 2)
    shuffled = run("pixel_shuffle", x, upscale_factor=2)
    assert_array_equal(shuffled[0, 0], [[0, 2, 1, 3], [4, 6, 5, 7]])
    assert_array_equal(run("pixel_unshuffle", shuffled, downscale_factor=2), x)
    assert_array_equal(run("channel_shuffle", x, groups=2), x[:, [0, 2, 1, 3]])


def test_lookups():
    table, ids = np.array([[1.0, 2], [3, 4], [5, 6]]), np.array([2, 0, 1])
    assert_array_equal(run("embedding", ids, table, padding_idx=1), [[5, 6], [1, 2], [0, 0]])
    assert_array_equal(run("one_hot", ids, num_classes=3), np.eye(3)[ids])


def test_classification_losses():
    p, labels = np.array([[0.25, 0.75, 0], [0.5, 0.25, 0.25], [0.1, 0.2, 0.7]]), np.array([1, 0, 9])
    with np.errstate(divide="ignore"):
        logs = np.log(p)
    first, second = -math.log(0.75), math.log(2)
    softmax, loss = run("cross_entropy_with_softmax", logs + 3, labels[:, None], ignore_index=9)
    assert_allclose(softmax, p)
    assert_allclose(loss.ravel(), [first, second, 0])
    _, entropy = run("cross_entropy_with_softmax", logs, p, soft_label=True)
    assert_allclose(entropy[:2, 0], [math.log(4) / 4 + 0.75 * first, 1.5 * second])
    loss, total = run("nll_loss", logs, labels, np.array([1.0, 3, 5]), ignore_index=9)
    assert_allclose([loss, total], [(3 * first + second) / 4, 4])
    divergence = run("kldiv_loss", logs - 1, p, reduction="batchmean")
    assert_allclose(divergence, 1)
    assert_allclose(run("label_smooth", np.eye(2), epsilon=0.2), [[0.9, 0.1], [0.1, 0.9]])


def test_pointwise_losses():
    p, label = np.array([0.2, 0.9, 0.5]), np.array([1, 0, 0.25])
    positive, negative = -label * np.log(p), (label - 1) * np.log(1 - p)
    assert_allclose(run("bce_loss", p, label), positive + negative)
    assert_allclose(run("log_loss", p, label, epsilon=0.0), positive + negative)
    found = run("sigmoid_cross_entropy_with_logits", np.log(p / (1 - p)), label, 1 + label)
    assert_allclose(found, 2 * positive + negative)
    certain = run("sigmoid_cross_entropy_with_logits", np.array([INF, -INF]), np.array([1.0, 0]))
    assert_array_equal(certain, [0, 0])
    assert_allclose(run("huber_loss", np.array([1.0, -5]), np.zeros(2), delta=2.0)[0], [0.5, 8])


def loop_cell(mode, x, h, c, w_x, w_h, b_x, b_h):
    sigmoid, a, b = np.vectorize(logistic), w_x @ x + b_x, w_h @ h + b_h
    if mode == "LSTM":
        i, f, g, o = np.split(a + b, 4)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        return sigmoid(o) * np.tanh(c), c
    if mode == "GRU":
        r, z, _ = np.split(sigmoid(a + b), 3)
        return z * h + (1 - z) * np.tanh(a[-len(h) :] + r * b[-len(h) :]), c
    return np.tanh(a + b) if mode == "RNN_TANH" else np.maximum(a + b, 0), c


@pytest.mark.parametrize(
    ("mode", "gates"), [("LSTM", 4), ("GRU", 3), ("RNN_TANH", 1), ("RNN_RELU", 1)]
)
def test_two_bidirectional_layers_over_ragged_sequences(mode, gates):
    draw, lengths = np.random.default_rng(0).standard_normal, np.array([4, 2])
    x, initial = draw((4, 2, 5)), draw((2, 4, 2, 3))
    weights = [draw((3 * gates, n)) for n in (5, 3, 5, 3, 6, 3, 6, 3)]
    biases = list(draw((8, 3 * gates)))
    expected, final = x, initial.copy()
    for layer in range(2):
        inputs, expected = expected, np.zeros((4, 2, 2, 3))
        for sample, direction in product(range(2), range(2)):
            cell = 2 * layer + direction
            own = weights[2 * cell : 2 * cell + 2] + biases[2 * cell : 2 * cell + 2]
            for step in range(lengths[sample])[:: -1 if direction else 1]:
                state = final[:, cell, sample]
                state[:] = loop_cell(mode, inputs[step, sample].ravel(), *state, *own)
                expected[step, sample, direction] = state[0]
    states = list(initial[: 2 if mode == "LSTM" else 1])
    sizes = {"input_size": 5, "hidden_size": 3, "num_layers": 2, "is_bidirec": True}
    out, _, found, _ = run("rnn", x, states, weights + biases, lengths, mode=mode, **sizes)
    assert_allclose(out, expected.reshape(4, 2, 6), atol=1e-12)
    assert_allclose(found, final[: len(states)], atol=1e-12)


def test_non_maximum_suppression():
    boxes = np.array([[[0, 0, 2, 2], [0, 0, 2, 3], [5, 5, 6, 6]]] * 2, "float32")
    scores = np.array([[[1, 1, 1], [0.5, 0.75, 0.25], [0.875, 0, 0]], [[0, 0, 0]] * 3], "float32")
    limits = {"score_threshold": 0.1, "nms_top_k": -1, "nms_threshold": 0.5}
    out, index, counts = run("multiclass_nms3", boxes, scores, keep_top_k=-1, **limits)
    assert_array_equal(out, [[1, 0.75, 0, 0, 2, 3], [1, 0.25, 5, 5, 6, 6], [2, 0.875, 0, 0, 2, 2]])
    assert (index.ravel().tolist(), counts.tolist()) == ([1, 2, 0], [3, 0])
    _, index, _ = run("multiclass_nms3", boxes, scores, keep_top_k=2, **limits)
    assert index.ravel().tolist() == [1, 0]


def test_optimizer_steps():
    param, grad, state, rate = np.array([1.0]), np.array([4.0]), np.array([2.0]), np.array(0.5)
    assert run("sgd", param, rate, grad)[0] == -1
    new, velocity, _ = run("momentum", param, grad, state, rate, mu=0.5, use_nesterov=True)
    assert (new, velocity) == (1 - 0.5 * (4 + 0.5 * 5), 5)
    tensors = param, grad, rate, state, state, None, np.array([0.5]), np.array([0.75])
    betas = {"beta1": 0.5, "beta2": 0.5, "epsilon": 2.0}
    new, mean, square, _, power1, power2, _ = run("adam", *tensors, **betas)
    assert (mean, square, power1, power2) == (3, 9, 0.25, 0.375)
    assert_allclose(new, 1 - 0.5 * (3 / 0.5) / (math.sqrt(9 / 0.25) + 2))
    assert_allclose(run("adamw", *tensors, with_decay=True, coeff=0.5, **betas)[0], new - 0.25)
    skipped = run("adam", *tensors, None, np.array([True]), **betas)
    assert (skipped[0], skipped[1], skipped[4]) == (1, 2, 0.5)


def test_a_master_keeps_steps_too_small_for_its_parameter():
    half, master = np.ones(1, "float16"), np.ones(1, "float32")
    new, master = run("sgd", half, np.float32([1e-4]), half, master, multi_precision=True)
    assert (new.dtype, new) == ("float16", 1)
    assert_allclose(master, 0.9999)


IMAGE = np.zeros((1, 2, 3, 3))


@pytest.mark.parametrize(
    ("name", "tensors", "attributes", "message"),
    [
        ("conv2d", (IMAGE, np.zeros((1, 3, 1, 1))), {}, "the input has 2 channels"),
        ("conv2d", (IMAGE, np.zeros((1, 2, 4, 1))), {}, "does not fit"),
        ("conv2d", (IMAGE, IMAGE), {"padding_algorithm": "FULL"}, "padding_algorithm"),
        ("conv2d", (IMAGE, IMAGE), {"data_format": "HWCN"}, "data_format"),
        ("pool2d", (IMAGE,), {"kernel_size": (2, 2), "strides": (0, 1)}, "strides"),
        ("pool2d", (IMAGE,), {"kernel_size": (2, 2), "pooling_type": "lp"}, "pooling_type"),
        ("bilinear_interp", (IMAGE,), {}, "to the size 0"),
        ("group_norm", (IMAGE,), {"groups": 3}, "do not divide"),
        ("pad3d", (IMAGE[None],), {"paddings": (3,) * 6, "mode": "reflect"}, "cannot reflect"),
        ("embedding", (np.array([-1]), np.eye(2)), {}, "id -1 is out of range"),
        ("one_hot", (np.array([2]),), {"num_classes": 2}, "class 2 is out of range"),
        ("nll_loss", (np.eye(2), np.array([0, -1])), {}, "label -1 is out of range"),
        ("softmax", (IMAGE,), {"axis": 4}, "out of range"),
    ],
)
def test_refusals(name, tensors, attributes, message):
    with pytest.raises(OpError, match=message):
        run(name, *tensors, **attributes)

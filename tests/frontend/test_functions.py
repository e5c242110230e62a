"""Functions and layers that are made of others, against numpy and their definitions."""

import itertools
import math

import numpy as np
import pytest

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir import nn
from xdsl_pir.distributed.fleet.utils import recompute

X = np.random.default_rng(0).standard_normal((2, 4, 4, 4))
t = paddle.to_tensor


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def distance(x, y):
    return np.linalg.norm(x - y + 1e-6, axis=-1)


CASES = {
    "logcumsumexp": (
        lambda x: paddle.logcumsumexp(x * 900),
        np.logaddexp.accumulate(X.ravel() * 900),
    ),
    "erfinv": (lambda x: (x * 1e-20).erfinv() * 1e20, X * math.sqrt(math.pi) / 2),
    "narrow": (lambda x: x.narrow(1, -3, 2), X[:, 1:3]),
    "take": (lambda x: x.take(t([200, -1]), "wrap"), X.take([200, -1], mode="wrap")),
    "rot90": (lambda x: x.rot90(-1, [3, 1]), np.rot90(X, -1, (3, 1))),
    "diagflat": (lambda x: x[0, 0].diagflat(1), np.diagflat(X[0, 0], 1)),
    "isin": (lambda x: x.isin(x[0, 1]), np.isin(X, X[0, 1])),
    "bincount": (
        lambda x: t([1, 1, 0, 3]).bincount(x[0, 0, 0], 6),
        np.bincount([1, 1, 0, 3], X[0, 0, 0], 6),
    ),
    "quantile": (
        lambda x: x.quantile([0.3, 1], [1, 3], True),
        np.quantile(X, [0.3, 1], (1, 3), keepdims=True),
    ),
    "nearest": (
        lambda x: x.quantile(0.6, interpolation="nearest"),
        np.quantile(X, 0.6, method="nearest"),
    ),
    "tensordot": (lambda x: x.tensordot(x, [[1, 0], [2, 0]]), np.tensordot(X, X, [[1, 0], [2, 0]])),
    "inner": (lambda x: x.inner(x[0]), np.inner(X, X[0])),
    "cdist": (lambda x: x[0].cdist(x[1], 1), abs(X[0][:, :, None] - X[1][:, None]).sum(-1)),
    "swiglu": (F.swiglu, X[..., :2] * sigmoid(X[..., :2]) * X[..., 2:]),
    "fold": (lambda x: nn.Fold(4, 2, strides=2)(F.unfold(x, 2, 2)), X),
    "unshuffle": (lambda x: F.pixel_shuffle(nn.PixelUnshuffle(2)(x), 2), X),
    "channels": (nn.ChannelShuffle(2), X[:, [0, 2, 1, 3]]),
    "zeropad": (nn.ZeroPad2D([1, 0, 2, 0]), np.pad(X, [(0, 0), (0, 0), (2, 0), (1, 0)])),
    "nearest2d": (nn.UpsamplingNearest2D(scale_factor=2), X.repeat(2, 2).repeat(2, 3)),
    "corners": (lambda x: nn.UpsamplingBilinear2D([7, 7])(x)[..., ::2, ::2], X),
    "mask": (lambda x: F.sequence_mask(t([1, 3])), [[1, 0, 0], [1, 1, 1]]),
    "rms_norm": (lambda x: F.rms_norm(x, 4, eps=0)[0], X / np.sqrt((X * X).mean(3, keepdims=True))),
    "divisor": (nn.AvgPool2D(4, divisor_override=2), X.sum((2, 3), keepdims=True) / 2),
    "focal": (
        lambda x: F.sigmoid_focal_loss(x, paddle.ones_like(x)),
        (-0.25 * sigmoid(-X) ** 2 * np.log(sigmoid(X))).sum(),
    ),
    "triplet": (
        lambda x: nn.TripletMarginLoss()(*x[0, :3]),
        np.maximum(distance(X[0, 0], X[0, 1]) - distance(X[0, 0], X[0, 2]) + 1, 0).mean(),
    ),
    "accuracy": (
        lambda x: paddle.metric.accuracy(x[0, 0], t([*X[0, 0].argmax(1)[:3], X[0, 0, 3].argmin()])),
        0.75,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_values_eager_and_compiled(name):
    function, expected = CASES[name]
    static = paddle.jit.to_static(lambda x: function(x), full_graph=True, backend="numpy")
    for call in (function, static):
        found = call(t(X)).numpy()
        assert found.shape == np.shape(expected)
        np.testing.assert_allclose(found, expected, 1e-6, 1e-6)


def test_ctc_sums_every_path_that_spells_the_label():
    logits, labels, steps = X[0, :, :3, :3], [[1, 1], [2], []], [4, 3, 2]
    chances = np.exp(logits) / np.exp(logits).sum(2, keepdims=True)
    expected = [
        sum(
            chances[range(len(path)), row, path].prod()
            for path in itertools.product(range(3), repeat=steps[row])
            if [label for label, _ in itertools.groupby(path) if label] == labels[row]
        )
        for row in range(3)
    ]

    def loss(x):
        return nn.CTCLoss(reduction="none")(x, t([[1, 1], [2, -1], [0, 0]]), t(steps), t([2, 1, 0]))

    np.testing.assert_allclose(loss(t(logits)), -np.log(expected))
    assert paddle.autograd.gradcheck(loss, t(logits, stop_gradient=False))


def test_birnn_of_cells_is_the_fused_layer():
    fused, x, lengths = nn.LSTM(4, 3, direction="bidirect"), t(X[0], "float32"), t([4, 2, 1, 3])
    found, (_, (_, last_cell)) = nn.BiRNN(fused[0].cell_fw, fused[0].cell_bw)(x, None, lengths)
    expected, (_, cells) = fused(x, None, lengths)
    mask = F.sequence_mask(lengths).unsqueeze(-1)
    np.testing.assert_allclose(found * mask, expected, 1e-5, 1e-6)
    np.testing.assert_allclose(last_cell, cells[1], 1e-5, 1e-6)


def test_a_transformer_under_its_mask_sees_no_later_target():
    net, (source, target) = nn.Transformer(4, 2, 1, 1, 8, dropout=0.0), t(X, "float32")
    whole = net(source, target, tgt_mask=net.generate_square_subsequent_mask(4))
    np.testing.assert_allclose(whole[:, :1], net(source, target[:, :1]), 1e-4, 1e-5)


def test_the_older_batch_norm_activates_and_freezes():
    x = t(X, "float32")
    np.testing.assert_allclose(nn.BatchNorm(4, "relu")(x), F.relu(nn.BatchNorm2D(4)(x)))
    np.testing.assert_allclose(nn.BatchNorm(4, is_test=True)(x), X, 1e-4)


def test_data_sets_join():
    joined = paddle.io.ConcatDataset([[0, 1], [], [2]])
    assert [joined[i] for i in (0, 1, 2, -1)] == [0, 1, 2, 2]
    assert list(paddle.io.DistributedBatchSampler(joined, 2)) == [[0, 1], [2]]


@pytest.mark.parametrize("stops", [False, True])
def test_recompute_repeats_the_random_draws(stops):
    net, found = nn.Sequential(nn.Linear(4, 4), nn.Dropout(), nn.Tanh()), []

    def block(x, *, scale):
        return {"y": net(x) * scale, "none": None}

    for call in (lambda function, *args, **kwargs: function(*args, **kwargs), recompute):
        paddle.seed(0), net.clear_gradients()
        x = t(X, "float32", stop_gradient=stops)
        call(block, x, scale=2)["y"].sum().backward()
        found.append([net[0].weight.grad, paddle.rand([2]), *([] if stops else [x.grad])])
    for plain, repeated in zip(*found):
        np.testing.assert_allclose(repeated, plain)


def test_linear_systems_and_determinants():
    x = paddle.to_tensor([[4.0, 2], [2, 10]], stop_gradient=False)
    y, lower = paddle.to_tensor([[1.0, 2], [3, 5]]), x.cholesky()
    np.testing.assert_allclose(lower.numpy(), [[2, 0], [1, 3]])
    for found in (
        x @ paddle.linalg.solve(x, y),
        paddle.linalg.solve(x, y, left=False) @ x,
        lower @ paddle.linalg.triangular_solve(lower, y, upper=False),
        x.matrix_power(-2) @ x @ x @ y,
    ):
        np.testing.assert_allclose(found.numpy(), y.numpy(), 1e-5)
    (paddle.linalg.det(x) + 36 * paddle.linalg.slogdet(x)[1]).backward()
    np.testing.assert_allclose(x.grad.numpy(), [[20, -4], [-4, 8]], 1e-5)

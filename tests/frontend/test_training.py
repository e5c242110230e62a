import copy
import runpy
from pathlib import Path

import numpy as np
import pytest

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir import nn, optimizer
from xdsl_pir.autograd import gradcheck


def test_the_quantized_example_learns():
    pytest.importorskip("sklearn")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/quantized_digits.py"))
    assert example["main"]() > 0.95


@pytest.mark.parametrize(
    ("make", "shape"),
    [
        (lambda: nn.Conv1D(3, 2, 2, padding=1, padding_mode="reflect"), [2, 2, 5]),
        (lambda: nn.Conv1DTranspose(3, 2, 3, 2), [2, 2, 9]),
        (lambda: nn.Sequential(nn.BatchNorm1D(3), nn.MaxPool1D(2), nn.Flatten()), [2, 6]),
        (lambda: nn.Sequential(nn.InstanceNorm1D(3), nn.Dropout(0.3), nn.PReLU()), [2, 3, 4]),
        (lambda: nn.LSTM(4, 2, 2, "bidirect"), [2, 3, 4]),
        (lambda: nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 3), 2), [2, 3, 4]),
    ],
)
def test_shapes_and_gradients_of_layers(make, shape):
    paddle.seed(0)
    net, x = copy.deepcopy(make()).to(dtype="float64"), paddle.randn([2, 3, 4], "float64")
    x.stop_gradient = False
    out = net(x)
    assert (out[0] if isinstance(out, tuple) else out).shape == shape
    assert gradcheck(net, x)


def test_batch_norm_runs_twice_before_a_backward_and_keeps_statistics():
    norm, x = nn.BatchNorm1D(1, momentum=0.5), paddle.to_tensor([[1.0], [3.0]])
    (norm(x) + norm(x)).sum().backward()
    assert (norm._mean.item(), norm._variance.item(), norm.bias.grad.item()) == (1.5, 1, 4)
    assert norm._mean.stop_gradient
    np.testing.assert_allclose(norm.eval()(x), [[-0.5], [1.5]], rtol=1e-4)


def test_cross_entropy_with_weights_and_an_ignored_label():
    logits, weights = paddle.to_tensor([[0.2, 0.8]] * 3).log(), paddle.to_tensor([1.0, 3.0])
    loss = F.cross_entropy(logits, paddle.to_tensor([0, 1, -100]), weights)
    assert loss.item() == pytest.approx(-(np.log(0.2) + 3 * np.log(0.8)) / 4)


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        (optimizer.SGD, {"weight_decay": 1.0}, 0.43),
        (optimizer.SGD, {"grad_clip": nn.ClipGradByGlobalNorm(0.5)}, 0.9),
        (optimizer.Momentum, {"momentum": 0.5}, 0.5),
        (optimizer.Adam, {}, 0.8),
        (optimizer.AdamW, {"weight_decay": 1.0}, 0.62),
        (optimizer.Adagrad, {}, 0.9 - 0.1 / 2**0.5),
        (optimizer.RMSProp, {"rho": 0.0}, 0.8),
    ],
)
def test_two_steps_worked_by_hand(kind, options, expected):
    weight = nn.Parameter(paddle.ones([1]))
    rule = kind(0.1, parameters=[weight], **options)
    for _ in range(2):
        (2 * weight).backward()
        rule.step()
        rule.clear_grad()
    assert weight.item() == pytest.approx(expected, rel=1e-4)


def test_training_resumes_from_a_checkpoint(tmp_path):
    def start():
        with paddle.utils.unique_name.guard():
            net = nn.Linear(2, 2)
        schedule = optimizer.lr.LinearWarmup(optimizer.lr.StepDecay(0.1, 2), 2, 0.01, 0.1)
        return net, optimizer.Adam(schedule, parameters=net.parameters()), schedule

    def train(net, rule, schedule):
        for _ in range(4):
            net(paddle.eye(2)).square().sum().backward()
            rule.step()
            rule.clear_grad()
            schedule.step()
        return net.weight.tolist()

    first, second = start(), start()
    train(*first)
    for old, new in zip(first[:2], second):
        paddle.save(old.state_dict(), tmp_path / "state")
        new.set_state_dict(paddle.load(tmp_path / "state"))
    assert train(*second) == train(*first)


@pytest.mark.parametrize(("level", "dtype"), [("O1", "float16"), ("O2", "bfloat16")])
def test_mixed_precision_casts_and_skips_overflows(level, dtype):
    net, x = nn.Linear(2, 2, nn.initializer.Constant(1.0), False), paddle.ones([1, 2])
    net, rule = paddle.amp.decorate(net, optimizer.SGD(0.25, net.parameters()), level, dtype)
    scaler = paddle.amp.GradScaler(init_loss_scaling=8.0)
    for factor in (np.inf, 1.0):
        with paddle.amp.auto_cast(level=level, dtype=dtype):
            y = net(x)
            loss = y.sum() * factor
        assert (y.dtype.name, loss.dtype.name) == (dtype, "float32")
        scaler.scale(loss).backward()
        scaler.minimize(rule)
        rule.clear_grad()
    assert (float(net.weight[0, 0]), scaler.state_dict()["scale"]) == (0.75, 4)


def test_the_loader_gives_each_sample_once():
    data = paddle.io.TensorDataset([paddle.arange(7)])
    loader = paddle.io.DataLoader(data, batch_size=3, shuffle=True)
    batches = [batch.tolist() for (batch,) in loader]
    assert [*map(len, batches), len(loader)] == [3, 3, 1, 3]
    assert sorted(np.concatenate(batches)) == list(range(7))


def test_nadams_momentum_outlasts_the_range_of_float32():
    """0.96 ** 2600 is below it."""
    x = paddle.to_tensor([0.0], stop_gradient=False)
    optimizer = paddle.optimizer.NAdam(1e-3, parameters=[x])
    x.grad = paddle.ones([1])
    for _ in range(2600):
        optimizer.step()
    fade = optimizer.state_dict()[f"{x.name}_momentum_fade_0"]
    np.testing.assert_allclose(fade, 0.96 ** (0.004 * 2600), 1e-3)

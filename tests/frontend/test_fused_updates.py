"""An eager optimizer's step as native kernels, against the same step on numpy."""

import tracemalloc

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import nn, optimizer, regularizer
from xdsl_pir.optimizer import fusion

SHAPES = (33, 70), (5,), (1,)
OPTIMIZERS = {
    "sgd": lambda w: optimizer.SGD(0.1, w, 0.01, nn.ClipGradByValue(0.5)),
    "own penalty": lambda w: optimizer.SGD(0.1, w, lambda x: x * float(x.sum())),
    "momentum": lambda w: optimizer.Momentum(0.1, 0.9, w, True, regularizer.L1Decay(0.1)),
    "adam": lambda w: optimizer.Adam(parameters=w, amsgrad=True, grad_clip=nn.ClipGradByNorm(1)),
    "adamw": lambda w: optimizer.AdamW(
        optimizer.lr.StepDecay(0.1, 1),
        parameters=[{"params": w[:1], "learning_rate": 0.5}, {"params": w[1:]}],
        grad_clip=nn.ClipGradByGlobalNorm(1),
    ),
    "adagrad": lambda w: optimizer.Adagrad(0.1, parameters=w),
    "rmsprop": lambda w: optimizer.RMSProp(0.1, momentum=0.5, centered=True, parameters=w),
    "adamax": lambda w: optimizer.Adamax(parameters=w),
    "adadelta": lambda w: optimizer.Adadelta(parameters=w),
}


@pytest.fixture
def fused(monkeypatch):
    """Whether each update that had code ran with it."""
    outcomes, run = [], fusion._run
    monkeypatch.setenv("XDSL_PIR_EAGER", "native")
    monkeypatch.setattr(fusion, "_run", lambda *args: outcomes.append(run(*args)) or outcomes[-1])
    return outcomes


def trained(array):
    weight = paddle.from_numpy(array)
    weight.stop_gradient, weight.grad = False, paddle.ones_like(weight)
    return weight


def after_steps(make, between=lambda rule: None):
    rng = np.random.default_rng(0)
    weights = [trained(rng.standard_normal(shape, np.float32)) for shape in SHAPES]
    rule = make(weights)
    for _ in range(3):
        for weight in weights:
            weight.grad = paddle.to_tensor(rng.standard_normal(weight.shape, np.float32))
        rule.step()
        between(rule)
    return [x.numpy() for x in (*weights, *rule._all_accumulators())]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_fused_updates_give_numpys_bits(name, fused, monkeypatch):
    def between(rule):
        if isinstance(rule._learning_rate, optimizer.lr.LRScheduler):
            rule._learning_rate.step()
        if name == "sgd":
            rule._defaults["grad_clip"].max /= 2

    found = after_steps(OPTIMIZERS[name], between)
    assert fused == [True] * 6
    monkeypatch.setenv("XDSL_PIR_EAGER", "numpy")
    for got, want in zip(found, after_steps(OPTIMIZERS[name], between), strict=True):
        np.testing.assert_array_equal(got, want)


def test_a_step_writes_in_place_without_temporaries(fused):
    weight = trained(array := np.ones((512, 512), np.float32))
    rule, view = optimizer.SGD(0.25, [weight], 1.0), weight.detach()[0]
    rule.step()
    loss = (weight * weight).sum()
    tracemalloc.start()
    rule.step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes / 10
    assert (array == 0.125).all() and view[0].item() == 0.125
    with pytest.raises(RuntimeError, match="changed in place"):
        loss.backward()


def test_what_cannot_be_overwritten_goes_to_numpy(fused):
    frozen, shared = np.ones(8, np.float32), np.arange(9, dtype=np.float32)
    frozen.flags.writeable = False
    weights = [trained(x) for x in (frozen, np.ones((4, 3), np.float32).T, shared[1:])]
    weights[2].grad = paddle.from_numpy(shared[:-1])
    optimizer.SGD(1.0, weights).step()
    assert fused == [False] * 3 and frozen.all()
    assert [w.numpy().max() for w in weights] == [0, 0, 1] and shared[1:].min() == 1


def test_an_update_of_ones_own_runs_once_as_it_is(fused):
    class Centered(optimizer.SGD):
        def _update(self, parameter, gradient, rate, options):
            super()._update(parameter, gradient - gradient.mean(), rate, options)

    Centered(1.0, [weight := trained(np.ones(4, np.float32))]).step()
    assert not fused and weight.tolist() == [1] * 4

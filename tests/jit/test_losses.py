"""A compiled loss computes its gradients with its value. No order of calls may show that."""

import random

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.autograd import PyLayer


class ClipGradient(PyLayer):
    """Not linear in its seed, so no gradient can be had by scaling another."""

    @staticmethod
    def forward(ctx, x):
        return x * 1

    @staticmethod
    def backward(ctx, dy):
        return dy.clip(-1, 1)


def loss_and_logits(x, w):
    logits = ClipGradient.apply(paddle.tanh(x * w))
    return (logits * logits).sum(), logits


def leaf(values):
    return paddle.to_tensor(values, "float64", stop_gradient=False)


def train(function, seed):
    """Seeds that change, backwards that never come, come late or come twice, and second order."""
    choices, w, seen, pending = random.Random(seed), leaf([0.5, -1.0, 2.0]), [], []
    for _ in range(40):
        loss, logits = function(paddle.to_tensor([choices.random()] * 3, "float64"), w)
        match choices.choice(["plain"] * 8 + ["scaled", "never", "late", "twice", "both", "again"]):
            case "plain":
                loss.backward()
            case "scaled":
                (loss * 3).backward()
            case "late":
                pending.append(loss)
            case "twice":
                first = paddle.grad(loss, w, retain_graph=True)[0].scale_(2.0)
                seen.append((first + paddle.grad(loss, w)[0]).numpy())
            case "both":
                (loss + logits.sum()).backward()
            case "again":
                (paddle.grad(loss, w, create_graph=True)[0] ** 2).sum().backward()
        seen.append(np.zeros(3) if w.grad is None else w.grad.numpy().copy())
    for loss in pending:
        seen.append(paddle.grad(loss, w)[0].numpy())
    return seen


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_calls_and_backwards_gives_eager_modes_gradients(seed):
    backend = ("native", "numpy")[seed % 2]
    static = paddle.jit.to_static(loss_and_logits, full_graph=True, backend=backend)
    np.testing.assert_allclose(train(static, seed), train(loss_and_logits, seed), 1e-9)


def test_a_steady_step_is_one_call(monkeypatch):
    from xdsl_pir.interpreter.native.calls import _Function

    calls, call = [], _Function.__call__
    monkeypatch.setattr(_Function, "__call__", lambda *args: calls.append(1) or call(*args))
    static, w = paddle.jit.to_static(lambda w: (w * w).sum()), leaf([1.0, 2.0])
    for _ in range(4):
        calls.clear()
        (static(w) / 4).backward()
    assert len(calls) == 1
    np.testing.assert_allclose(w.grad.numpy(), [2, 4])


def test_a_backward_that_would_fail_does_so_only_when_it_comes():
    class Faulty(PyLayer):
        @staticmethod
        def forward(ctx, x, index):
            ctx.save_for_backward(index)
            return x * 1

        @staticmethod
        def backward(ctx, dy):
            return paddle.index_select(dy, ctx.saved_tensor()[0]), None

    static = paddle.jit.to_static(lambda x, i: Faulty.apply(x, i).sum(), full_graph=True)
    loss = static(leaf([1.0, 2.0]), paddle.to_tensor([0, 7]))
    assert loss.item() == 3
    with pytest.raises(paddle.PirError, match="index 7 is out of range"):
        loss.backward()


def test_large_gradients_of_two_steps_do_not_share_memory():
    static, w = paddle.jit.to_static(lambda w, k: (w * k).sum()), leaf(np.ones(10_000))
    found = [paddle.grad(static(w, paddle.to_tensor(float(k))), w)[0][::2] for k in range(6)]
    assert [float(each.mean()) for each in found] == [0, 1, 2, 3, 4, 5]


def test_a_numpy_argument_may_be_refilled_before_the_backward():
    static = paddle.jit.to_static(lambda w, x: (w * x).sum(), backend="numpy")
    w, batch, losses = leaf([1.0]), np.zeros(1), []
    for step in range(3):
        batch[:] = step
        losses.append(static(w, batch))
    assert [paddle.grad(loss, w)[0].item() for loss in losses] == [0, 1, 2]


def test_a_result_of_unknown_rank_has_a_gradient():
    spec = paddle.static.InputSpec([None, 2], "float64")
    static = paddle.jit.to_static(lambda w: (w * w).squeeze(), [spec], backend="numpy")
    w = leaf([[1.0, 2.0]])
    assert paddle.grad(static(w), w)[0].tolist() == [[2, 4]]


def chain(w):
    square = w * w
    root = paddle.sqrt(square)
    return square, root, (root * w * 1e20).sum()


def clipped(function, w):
    """Without the hooks, the gradient is huge, and at 0 not even finite."""
    square, root, loss = function(w)
    for hooked in (square, root):
        hooked.register_hook(lambda gradient: gradient.clip(-1, 1))
    return paddle.grad(loss + 1e20 * root.sum(), [square, root])


def replaced(function, w):
    square, root, _ = function(w)
    square.register_hook(paddle.ones_like)
    root.register_hook(paddle.ones_like)
    return [paddle.grad(root, w, retain_graph=True)[0] for _ in range(2)]


def blocked_to_second_order(function, w):
    _, root, loss = function(w + 1)
    (first,) = paddle.grad(loss, w, no_grad_vars=[root], create_graph=True)
    return [first, *paddle.grad(first, w)]


@pytest.mark.parametrize("use", [clipped, replaced, blocked_to_second_order])
def test_a_result_that_others_come_from_may_be_hooked_or_blocked(use):
    static = paddle.jit.to_static(chain, full_graph=True, backend="numpy")
    for found, expected in zip(use(static, leaf([0.0, 2.0])), use(chain, leaf([0.0, 2.0]))):
        np.testing.assert_allclose(found.numpy(), expected.numpy(), 1e-9)

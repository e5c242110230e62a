"""`recompute` changes how much is kept, and nothing else."""

import functools
import threading
import weakref

import numpy as np
import pytest
from support.gradients import assert_same_gradients, leaf, plain

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.autograd import PyLayer
from xdsl_pir.distributed.fleet.utils import recompute


def directly(function, *args):
    return function(*args)


def nested(function, *args):
    return recompute(lambda *args: recompute(function, *args) * 1, *args)


def compiled(function, *args):
    return recompute(paddle.jit.to_static(lambda *args: function(*args), backend="numpy"), *args)


CALLS = [recompute, functools.partial(recompute, use_reentrant=False), nested, compiled]


class Decaying(nn.Layer):
    """Its result depends on a buffer that each call changes."""

    def __init__(self):
        super().__init__()
        self.register_buffer("gain", paddle.ones([3]))

    def forward(self, x):
        self.gain.scale_(0.5)
        return (x * self.gain.clone()).scale_(2.0).sin()


class Centring(nn.Layer):
    """It assigns its state, where a batch norm overwrites it."""

    def __init__(self):
        super().__init__()
        self.centre, self.calls = None, 0

    def forward(self, x):
        self.centre = x.detach() if self.centre is None else (self.centre + x.detach()) / 2
        self.calls += 1
        return (x * self.calls - self.centre).sin()


def trained(call):
    paddle.seed(0)
    block = nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1D(3), nn.Dropout(0.3), Decaying())
    x, weights = leaf(np.arange(12).reshape(4, 3) % 5, "float32"), [block[0].weight]
    loss = call(block, call(block, x)).square().sum()
    slopes = paddle.grad(loss, [x, *weights], create_graph=True)
    assert weights[0].grad is None
    (loss + slopes[0].square().sum()).backward()
    return plain([*slopes, x.grad, weights[0].grad, *block.state_dict().values(), paddle.rand([1])])


@pytest.mark.parametrize("call", CALLS, ids=["reentrant", "not_reentrant", "nested", "compiled"])
def test_gradients_of_two_orders_and_all_state_are_those_of_a_plain_call(call):
    assert_same_gradients(trained(call), trained(directly), 1e-3)


def test_what_a_layer_assigns_to_itself_changes_once():
    def state_after(call):
        layer, x = Centring(), leaf([1.0, 2.0])
        call(layer, call(layer, x)).sum().backward()
        return [*plain([x.grad, layer.centre]), np.array(layer.calls)]

    assert_same_gradients(state_after(recompute), state_after(directly))


def dropout(x):
    return nn.functional.dropout(x, 0.5)


@pytest.mark.parametrize("compiles", [False, True])
def test_the_second_run_repeats_its_own_draws_and_leaves_those_of_other_threads(compiles):
    drop, drawn = paddle.jit.to_static(dropout, backend="numpy") if compiles else dropout, []

    def draw_in_another_thread():
        thread = threading.Thread(target=lambda: drawn.append(paddle.rand([1]).item()))
        thread.start()
        thread.join()

    def block(x):
        first = drop(x)
        draw_in_another_thread()
        return first * dropout(x)

    paddle.seed(0)
    x = leaf(np.ones(64))
    y = recompute(block, x)
    y.sum().backward()
    draw_in_another_thread()
    assert x.grad.tolist() == (2 * y).tolist()
    assert len(set(drawn)) == 3


def test_a_seed_in_the_function_is_set_once():
    def next_draw(call):
        y = call(lambda x: (paddle.seed(1), dropout(x).exp())[1], leaf([1.0, 2.0]))
        paddle.rand([1])
        y.sum().backward()
        return paddle.rand([1]).item()

    assert next_draw(recompute) == next_draw(directly)


def test_what_the_backward_reads_is_not_kept_and_is_computed_once_more():
    arrays = []

    def block(x):
        inner = x.exp()
        arrays.append(weakref.ref(inner._data))
        return inner.sin() * 2

    x = leaf([0.0, 1.0])
    y = recompute(block, x)
    assert arrays[0]() is None
    y.sum().backward()
    assert [each() for each in arrays] == [None, None]
    np.testing.assert_allclose(x.grad.numpy(), 2 * np.cos(np.exp([0, 1])) * np.exp([0, 1]))


def test_the_function_may_call_grad():
    def force(x):
        return paddle.grad((x**3).sum(), x, create_graph=True)[0].square()

    x = leaf([1.0, 2.0])
    assert paddle.grad(recompute(force, x), x)[0].tolist() == [36, 288]


@pytest.mark.parametrize("changed", ["input", "bias"])
def test_a_change_before_the_backward_is_an_error(changed):
    x, bias = leaf([1.0]) * 1, paddle.zeros([1], "float64")
    y = recompute(lambda x: (x + bias).exp(), x)
    (x if changed == "input" else bias).set_value([5.0])
    with pytest.raises(paddle.PirError, match="recompute of"):
        y.backward()


def test_even_a_small_step_of_a_weight_before_the_backward_is_an_error():
    bias = leaf([0.0])
    y = recompute(lambda x: (x + bias).exp(), leaf([1.0]))
    bias.set_value([1e-6])
    with pytest.raises(paddle.PirError, match="a weight was changed"):
        y.backward()


@pytest.mark.parametrize("call", [directly, recompute])
def test_a_saved_tensor_keeps_its_attributes(call):
    class Product(PyLayer):
        @staticmethod
        def forward(ctx, x, w):
            ctx.save_for_backward(x, w)
            return x * w

        @staticmethod
        def backward(ctx, dy):
            x, w = ctx.saved_tensor()
            w.main_grad.add_(dy * x)
            return dy * w, None

    w = leaf([1.0, 1.0])
    w.main_grad = paddle.zeros_like(w)
    call(Product.apply, leaf([3.0, 4.0]), w).sum().backward()
    assert w.main_grad.tolist() == [3, 4]


def test_an_assignment_in_a_compiled_function_happens_once():
    class Counting(paddle.nn.Layer):
        def forward(self, x):
            self.total = self.total + x.sum().detach()
            return x.exp()

    (net := paddle.jit.to_static(Counting(), backend="numpy")).total = paddle.zeros([], "float64")
    recompute(lambda x: net(x).exp(), leaf([1.0])).backward()
    assert net.total.item() == 1

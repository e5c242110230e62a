"""What a run does not use gets no gradient. Zeros would turn into NaN, and decay weights."""

import numpy as np
import pytest
from support.gradients import assert_same_gradients, leaf, plain

import xdsl_pir as paddle
from xdsl_pir.autograd import PyLayer


def guarded_norm(x, w, n):
    norm = x.square().sum().sqrt()
    if norm > 0:
        return (x * w / norm).sum()
    return x.sum()


def one_weight_a_side(x, w, n):
    root, double = x.sqrt(), w * 2
    if n > 0:
        return double.square().sum()
    return (root + 1).square().sum() if x.min() > 0 else x.sum()


def loop_without_trips(x, w, n):
    root, total = w.abs().sqrt() * x.sqrt(), x.sum()
    for _ in range(n if x.min() > 0 else n * 0):
        total = total + (root * total).sum()
    return total


def only_some_trips(x, w, n):
    total = x.sum()
    for i in range(n):
        slope = (w * i).abs().sqrt()
        if i > 0:
            total = total * slope.sum()
    return total


def overwritten_loop_value(x, w, n):
    """The last trip's root is never read, and the first value only if there is a trip."""
    root, total = w.abs().sqrt(), x.sum()
    for i in range(n):
        total = total + root.square().sum() * total
        root = (w.abs() * (n - 1 - i)).sqrt()
    return total


def unread_items(x, w, n):
    items = [x * x]
    for i in range(n):
        items.append((w.abs() * i).sqrt())
    return items[0].sum() if n < 2 else items[-1].square().sum()


class Either(PyLayer):
    """Each input has a gradient only if its own output has one."""

    @staticmethod
    def forward(ctx, a, b):
        ctx.set_materialize_grads(False)
        return a * 2, b * 3

    @staticmethod
    def backward(ctx, da, db):
        return None if da is None else da * 2, None if db is None else db * 3


def layer_that_keeps_none(x, w, n):
    a, b = Either.apply(x * x, w * w)
    return a.sum() if n == 0 else b.sum() if n == 1 else (a * b).sum()


def layer_with_an_unused_output(x, w, n):
    return Either.apply(x * x, (w * 0).sqrt())[0].sum()


class Both(PyLayer):
    """An unused output's gradient arrives as zeros, so each input has one."""

    @staticmethod
    def forward(ctx, a, b):
        return a * 2, b * 3

    @staticmethod
    def backward(ctx, da, db):
        return da * 2, db * 3


def layer_that_gives_zeros(x, w, n):
    return Both.apply(x * x, w * w)[0].sum()


FUNCTIONS = [
    guarded_norm,
    one_weight_a_side,
    loop_without_trips,
    only_some_trips,
    overwritten_loop_value,
    unread_items,
    layer_that_keeps_none,
    layer_with_an_unused_output,
    layer_that_gives_zeros,
]
CASES = [(x, n) for x in ([0.0, 0.0], [1.0, 2.0]) for n in (0, 1, 3)]


def by_backward(function, x, w, n):
    function(x, w, n).backward()
    return [x.grad, w.grad]


def by_changing_seeds(function, x, w, n):
    (function(x, w, n) * (float(n) + 2)).backward()
    return [x.grad, w.grad]


def to_second_order(function, x, w, n):
    first = paddle.grad(function(x, w, n), [x, w], create_graph=True, allow_unused=True)
    penalty = sum(each.square().sum() for each in first if each is not None)
    second = paddle.grad(penalty, [x, w], allow_unused=True)
    return [*first, *second]


@pytest.mark.parametrize("backend", ["numpy", "native"])
@pytest.mark.parametrize("function", FUNCTIONS)
def test_gradients_are_none_where_eager_modes_are(function, backend):
    static = paddle.jit.to_static(function, full_graph=True, backend=backend)
    uses = [by_backward, by_changing_seeds, to_second_order][: 3 if backend == "numpy" else 2]
    for use in uses:
        for x, n in CASES:
            found, expected = (
                plain(use(each, leaf(x), leaf([0.5, -3.0]), paddle.to_tensor(n)))
                for each in (static, function)
            )
            assert_same_gradients(found, expected)


@pytest.mark.parametrize("function", [guarded_norm, only_some_trips, overwritten_loop_value])
def test_the_xla_back_end_agrees(function):
    pytest.importorskip("jax")

    def three_trips(x, w):
        return function(x, w, paddle.full((), 3, "int64"))

    static = paddle.jit.to_static(three_trips, full_graph=True, backend="xla")
    for x in ([0.0, 0.0], [1.0, 2.0]):
        found, expected = (
            plain(paddle.grad(each(*inputs), inputs, allow_unused=True))
            for each in (static, three_trips)
            for inputs in [[leaf(x), leaf([0.5, -3.0])]]
        )
        assert_same_gradients(found, expected)


def test_weight_decay_leaves_the_expert_alone_that_no_step_chose():
    def trained(compile_):
        used, unused = leaf([1.0, 2.0]), leaf([3.0, 4.0])
        rule = paddle.optimizer.AdamW(0.1, parameters=[used, unused], weight_decay=0.5)
        loss = compile_(lambda x: (x * used).sum() if x.sum() > 0 else (x * unused).sum())
        for _ in range(3):
            loss(paddle.ones([2], "float64")).backward()
            rule.step()
            rule.clear_grad()
        return plain([used, unused])

    found = trained(lambda function: paddle.jit.to_static(function, full_graph=True))
    assert found[1].tolist() == [3, 4]
    assert_same_gradients(found, trained(lambda function: function))


def test_grad_inside_a_compiled_function_gives_none_or_raises():
    def slope(x, w, allow_unused):
        y = (x * w).sum() if x.sum() > 0 else x.sum()
        (dw,) = paddle.grad(y, w, allow_unused=allow_unused)
        return x * 7 if dw is None else dw

    static, w = paddle.jit.to_static(slope, full_graph=True), leaf([1.0])
    assert static(leaf([2.0]), w, True).item() == 2
    assert static(leaf([-2.0]), w, True).item() == -14
    with pytest.raises(paddle.PirError, match="reaches no output"):
        static(leaf([-2.0]), w, False)


@pytest.mark.parametrize("backend", ["native", "xla"])
@pytest.mark.parametrize("index", [1, -1])
def test_a_second_derivative_passes_an_assignment_at_a_tensor_index(index, backend):
    """XLA takes it only while no size depends on the index."""
    if backend == "xla":
        pytest.importorskip("jax")

    def cubes(x, i):
        y = x * 1.0
        y[i, 1:] = x[0, :2] * 2
        return (y**3).sum()

    def penalised(function):
        x = leaf(np.arange(9.0).reshape(3, 3))
        (slope,) = paddle.grad(function(x, paddle.to_tensor(index)), x, create_graph=True)
        return plain([slope, *paddle.grad(slope.square().sum(), x)])

    static = paddle.jit.to_static(cubes, full_graph=True, backend=backend)
    assert_same_gradients(penalised(static), penalised(cubes))

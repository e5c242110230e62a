"""A backward that is no derivative: it clips, hides from autograd, or can never run."""

import warnings

import numpy as np
import pytest
from support.gradients import assert_same_gradients, leaf, plain

import xdsl_pir as paddle
from xdsl_pir.autograd import PyLayer


def compiled(function):
    return paddle.jit.to_static(function, full_graph=True, backend="numpy")


def layer_of(rule):
    class Custom(PyLayer):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * 1

        @staticmethod
        def backward(ctx, dy):
            return rule(dy, *ctx.saved_tensor())

    return Custom


def by_grad(dy, x):
    with paddle.enable_grad():
        x = x.detach()
        x.stop_gradient = False
        return paddle.grad(x.sin(), x, dy)[0]


def scattered(dy, x):
    order = x.argsort()
    return paddle.zeros_like(x).put_along_axis(order, dy, 0)


def assigned(dy, x):
    dx = dy.clone()
    dx[0] = 0
    return dx


def looped(dy, x):
    total = paddle.zeros_like(dy)
    for _ in range((x > 0).sum()):
        total = total * 0.5 + dy
    return total


LINEAR = {
    "reversed": lambda dy, x: -2 * dy,
    "masked": lambda dy, x: paddle.where(x > 0.35, dy, paddle.zeros_like(dy)),
    "weighted": lambda dy, x: dy * x.cos() / (1 + x * x),
    "centred": lambda dy, x: dy - dy.mean(),
    "mixed": lambda dy, x: paddle.outer(x, x) @ dy.astype("float64").flip(0),
    "joined": lambda dy, x: paddle.concat([dy[1:], paddle.zeros([1], "float64")]).cumsum(0),
    "branching": lambda dy, x: dy * x if x.sum() > 0 else dy,
    "by_grad": by_grad,
    "detached": lambda dy, x: dy.detach() * x,
    "scattered": scattered,
    "assigned": assigned,
    "looped": looped,
}
NOT_LINEAR = {
    "clipped": lambda dy, x: dy.clip(-1, 1),
    "signed": lambda dy, x: dy.sign(),
    "normalised": lambda dy, x: dy / dy.norm(),
    "shifted": lambda dy, x: dy + 1,
    "pulled": lambda dy, x: dy + 0.1 * x,
    "constant": lambda dy, x: x * 2,
    "thresholded": lambda dy, x: dy * (dy > 1).astype(dy.dtype),
    "wrapped": lambda dy, x: dy % 1.0,
    "branching": lambda dy, x: dy * 0.5 if dy.max() > 1 else dy,
}


def cubes_through(rule):
    layer = layer_of(rule)
    return lambda x: (layer.apply(x) ** 3).sum()


def penalised(function, with_loss=True):
    x = leaf([0.5, 0.4, 0.3])
    y = function(x)
    (slope,) = paddle.grad(y, x, create_graph=True)
    penalty = (slope * slope).sum()
    return plain(paddle.grad(y + penalty if with_loss else penalty, x, allow_unused=True))


@pytest.mark.parametrize("rule", LINEAR.values(), ids=LINEAR)
def test_a_second_derivative_passes_a_linear_backward_on_two_paths(rule):
    loss = cubes_through(rule)
    assert_same_gradients(penalised(compiled(loss)), penalised(loss))


@pytest.mark.parametrize("rule", NOT_LINEAR.values(), ids=NOT_LINEAR)
def test_two_paths_through_another_backward_are_refused_and_one_is_right(rule):
    loss = cubes_through(rule)
    static = compiled(loss)
    assert_same_gradients(penalised(static, False), penalised(loss, False))
    if rule is not NOT_LINEAR["constant"]:  # Its gradient does not lead back to its output.
        with pytest.raises(paddle.PirError, match=r"Custom \(at .*test_custom_backwards.py:\d+\)"):
            penalised(static)


def test_a_penalty_inside_the_compiled_function_is_right_for_any_backward():
    loss = cubes_through(NOT_LINEAR["clipped"])

    def total(x):
        y = loss(x)
        return y + paddle.grad(y, x, create_graph=True)[0].square().sum()

    x = leaf([0.5, 0.4, 0.3])
    assert_same_gradients(plain(paddle.grad(compiled(total)(x), x)), penalised(loss))


def tangent_through(rule):
    layer = layer_of(rule)
    return lambda x: paddle.autograd.jvp(lambda x: layer.apply(x) * 3 + x, x, x * 2)[1]


@pytest.mark.parametrize("rule", [*LINEAR.values(), NOT_LINEAR["clipped"]], ids=[*LINEAR, "clip"])
def test_a_compiled_jvp_is_eager_modes(rule):
    tangent, x = tangent_through(rule), paddle.to_tensor([0.5, 0.4, 0.3], "float64")
    np.testing.assert_allclose(compiled(tangent)(x).numpy(), tangent(x).numpy(), 1e-9)


def test_a_large_jvp_compiles_even_if_the_backward_hides_from_autograd():
    x = paddle.linspace(0, 1, 100, "float64")
    np.testing.assert_allclose(compiled(tangent_through(LINEAR["reversed"]))(x), -10 * x.numpy())
    for rule in (by_grad, NOT_LINEAR["clipped"]):
        np.testing.assert_allclose(compiled(tangent_through(rule))(x), tangent_through(rule)(x))


@pytest.mark.parametrize("wrap", [lambda function: function, compiled], ids=["eager", "compiled"])
def test_a_layer_that_returns_only_integers_warns_once(wrap):
    class Quantize(PyLayer):
        @staticmethod
        def forward(ctx, x, is_meant):
            levels = x.round().astype("int32")
            if is_meant:
                ctx.mark_non_differentiable(levels)
            return levels

        @staticmethod
        def backward(ctx, dy):
            return dy

    quantize = wrap(lambda x, is_meant: Quantize.apply(x, is_meant))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        quantize(paddle.ones([2]), False)
        quantize(leaf([1.0]), True)
        assert not caught
        for size in (1, 2, 2):
            quantize(leaf([1.0] * size), False)
    assert len(caught) == 1
    assert "Quantize.backward never runs" in str(caught[0].message)


def test_a_list_that_a_layer_captures_has_no_gradient_through_it():
    def total(x, n):
        items = [x]
        for _ in range(n):
            items.append(items[-1] * x)

        class Shift(PyLayer):
            @staticmethod
            def forward(ctx, y):
                return y + items[-1]

            @staticmethod
            def backward(ctx, dy):
                return dy * 5

        return Shift.apply(x).sum()

    x = leaf([2.0])
    assert paddle.grad(compiled(total)(x, paddle.to_tensor(2)), x)[0].item() == 5

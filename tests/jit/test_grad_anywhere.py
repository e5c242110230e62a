"""`grad` in loops, branches and PyLayers, by tensors from anywhere, and `recompute`."""

import tracemalloc

import numpy as np
import onnxruntime
import pytest
from support.gradients import assert_compiles_alike, compiled, leaf

import xdsl_pir as paddle
from xdsl_pir import grad, nn
from xdsl_pir.autograd import PyLayer
from xdsl_pir.distributed.fleet.utils import recompute
from xdsl_pir.static import InputSpec


def slope(y, x, v=None):
    return grad(y, x, v, create_graph=True)[0]


class Cube(PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x, x * x)
        return x**3

    @staticmethod
    def backward(ctx, dy):
        x, square = ctx.saved_tensor()
        return dy * (2 * x * x + square)


def by_the_loop_variable(x, w, n):
    for _ in range(n):
        x = x - 0.1 * slope((x * w).sin().sum(), x)
    return x


def by_two_loop_variables(x, w, n):
    for _ in range(n):
        dx, dw = grad((x * w).sin().sum(), [x, w], create_graph=True)
        x, w = x - 0.1 * dx, w - 0.1 * dw
    return x * w


def by_a_variable_that_starts_as_an_outer_tensor(x, w, n):
    y = x
    for _ in range(n):
        y = y - 0.1 * slope((y * x * w).sin().sum(), y)
    return y


def by_two_variables_that_start_as_one(x, w, n):
    a = b = x
    for _ in range(n):
        da, db = grad((a * a * b * w).sum(), [a, b], create_graph=True)
        a, b = a - 0.1 * da, b - 0.2 * db
    return a + b


def by_an_outer_tensor(x, w, n):
    total = x * 0
    for i in range(n):
        total = total + slope((x * w * (i + 1)).sin().sum(), w)
    return total


def of_an_outer_graph(x, w, n):
    f, v = paddle.concat((x * w).tanh().split(3)[::-1]), x
    for _ in range(n):
        v = slope(f, x, v) + w
    return v


def of_a_graph_on_both_sides(x, w, n):
    h, total = Cube.apply(x * w), x * 0
    for i in range(n):
        if i > 0:
            total = total + sum(grad((h * x * i).sin().sum(), [x, h], create_graph=True))
    return total


def of_an_outer_loop(x, w, n):
    y, v = x, w
    for _ in range(n):
        y = (y * w).sin()
    for _ in range(n):
        v = slope(y, x, v) + x
    return v


def of_an_outer_gradient_of_a_loop(x, w, n):
    y, v = x, w
    for _ in range(n):
        y = (y * w).sin()
    first = slope(y.sum(), x)
    for _ in range(n):
        v = slope(first, x, v) + x
    return v


def in_a_branch(x, w, n):
    h = x * w
    return slope((h * h).sum(), x) if n > 1 else slope(h.sum(), w)


def in_nested_loops(x, w, n):
    total = x * 0
    for _ in range(n):
        total = total + by_the_loop_variable(x, w, n)
    return total


def past_a_blocked_loop_variable(x, w, n):
    y = x * 2
    for _ in range(n):
        y = y + grad((y * w * w).sum(), w, create_graph=True, no_grad_vars=[y])[0]
    return y


def in_a_forward(x, w, n):
    class Force(PyLayer):
        @staticmethod
        def forward(ctx, x, w):
            constant = x * w
            with paddle.enable_grad():
                return grad((constant * x * w).sum(), x)[0]

        @staticmethod
        def backward(ctx, dy):
            return dy, 2 * dy

    return Force.apply(x, w) * x


def in_a_backward_by_what_was_saved(x, w, n):
    class Product(PyLayer):
        @staticmethod
        def forward(ctx, x, w):
            ctx.save_for_backward(x, w)
            return (x * w).sin()

        @staticmethod
        def backward(ctx, dy):
            x, w = ctx.saved_tensor()
            with paddle.enable_grad():
                return tuple(grad((x * w).sin(), [x, w], dy, create_graph=True))

    return Product.apply(x, w)


class Times(PyLayer):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a * b

    @staticmethod
    def backward(ctx, dy):
        a, b = ctx.saved_tensor()
        return Times.apply(dy, b), Times.apply(dy, a)


class Sums(PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x.cumsum(0)

    @staticmethod
    def backward(ctx, dy):
        return SumsFromTheEnd.apply(dy)


class SumsFromTheEnd(PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x.flip(0).cumsum(0).flip(0)

    @staticmethod
    def backward(ctx, dy):
        return Sums.apply(dy)


def through_a_layer_that_applies_itself(x, w, n):
    return Times.apply(x.sin(), w)


def through_a_layer_and_its_adjoint(x, w, n):
    for _ in range(n):
        x = Sums.apply(x * w).sin()
    return x


def block(x, w):
    return Cube.apply((x * w).sin()) + nn.functional.dropout(x, 0.3)


def ramp():
    return paddle.arange(0, 0.9, 0.3, "float64").exp()


def recomputed_in_a_row(x, w, n):
    return recompute(block, recompute(lambda x: recompute(block, x, w).cos() + ramp(), x), w)


def recomputed_in_a_loop(x, w, n):
    def inner(x):
        for i in range(n):
            x = block(x, w) if i > 0 else x.tanh()
        return x, x * w

    for _ in range(n):
        x, _ = recompute(inner, x)
    return recompute(inner, x)[0]


def recomputed_under_grad(x, w, n):
    y = recompute(by_the_loop_variable, recompute(block, x, w), w, n)
    return y + slope(y.sum(), w)


@pytest.mark.parametrize(
    "function",
    [
        *(by_the_loop_variable, by_two_loop_variables, by_an_outer_tensor),
        *(by_a_variable_that_starts_as_an_outer_tensor, by_two_variables_that_start_as_one),
        *(of_an_outer_graph, of_a_graph_on_both_sides, of_an_outer_loop),
        *(of_an_outer_gradient_of_a_loop, in_a_branch, in_nested_loops),
        *(past_a_blocked_loop_variable, in_a_forward, in_a_backward_by_what_was_saved),
        *(through_a_layer_that_applies_itself, through_a_layer_and_its_adjoint),
        *(recomputed_in_a_row, recomputed_in_a_loop, recomputed_under_grad),
    ],
)
def test_the_value_and_two_more_orders_are_eager_modes(function):
    def orders(wrap):
        paddle.seed(0)
        x, w = leaf([0.3, -0.5, 0.8]), leaf([0.9, 0.4, -0.7])
        y = wrap(function)(x, w, paddle.to_tensor(3))
        first = grad(y.square().sum(), [x, w], create_graph=True)
        return [y, *first, *grad((first[0] * first[1]).sum(), [x, w], allow_unused=True)]

    assert_compiles_alike(orders)


def test_a_graph_from_outside_is_not_computed_again_in_the_loop():
    static = compiled(of_an_outer_graph)
    static(leaf([1, 2, 3]), leaf([1, 2, 3]), paddle.to_tensor(2))
    assert str(static.program).count("pd_op.tanh(") == 1


def test_recompute_and_grad_in_a_loop_with_checkpoints():
    def function(x, w, n):
        for _ in range(n):
            x = recompute(block, x, w).sin()
            x = x - 0.1 * slope((x * w).sin().sum(), x)
        return recompute(lambda x: by_the_loop_variable(x.cos(), w, n), x)

    def gradients(wrap):
        paddle.seed(0)
        x, w = leaf([0.3, 0.4]), leaf([0.7, 0.9])
        return grad(wrap(function, checkpoints=2)(x, w, paddle.to_tensor(7)), [x, w])

    assert_compiles_alike(gradients)


def through_a_carried_state(x, w, n):
    for _ in range(n):
        x = (x * w).sin()
        x = x + grad(x.sum(), w, retain_graph=True)[0]
    return x


def through_another_variable(x, w, n):
    y = x * 1
    for _ in range(n):
        x = x - slope((x * y).sum(), x)
        y = x * w
    return x


@pytest.mark.parametrize("function", [through_a_carried_state, through_another_variable])
def test_a_gradient_through_earlier_trips_is_refused(function):
    with pytest.raises(paddle.jit.CaptureError, match=r"anywhere.py:\d+: .* earlier trips"):
        compiled(function)(leaf([1.0]), leaf([2.0]), paddle.to_tensor(2))


def test_a_layer_that_applies_itself_has_four_orders():
    def derivative(x, order):
        y = Sums.apply(x).exp()
        for _ in range(order):
            y = slope(y.sum(), x).square()
        return y

    assert_compiles_alike(lambda wrap: [wrap(derivative)(leaf([0.1]), 4)])
    with pytest.raises(paddle.PirError, match="up to the fourth order"):
        compiled(derivative)(leaf([0.1]), 5)


@pytest.mark.parametrize("wrap", [lambda function: function, compiled], ids=["eager", "compiled"])
@pytest.mark.parametrize(("shape", "given"), [([1], []), ([], [1]), ([1, 1], [1])])
def test_a_gradient_of_one_element_fits_an_input_of_one(wrap, shape, given):
    class Scale(PyLayer):
        @staticmethod
        def forward(ctx, step):
            return step * paddle.ones([3], "float64")

        @staticmethod
        def backward(ctx, dy):
            return dy.sum().reshape(given)

    wrap(lambda step: Scale.apply(step))(step := leaf(np.ones(shape))).sum().backward()
    assert (step.grad.shape, step.grad.item()) == (shape, 3)


@pytest.mark.parametrize("backend", ["numpy", "native"])
@pytest.mark.parametrize("kind", [int, paddle.to_tensor], ids=["unrolled", "loops"])
def test_recompute_saves_memory(backend, kind):
    def segment(u, trips):
        for _ in range(trips):
            u = u.cumsum(1).sin()
        return u

    def peak(through):
        def loss(u, outer, inner):
            for _ in range(outer):
                u = through(segment, u, inner)
            return u.sum()

        static, u = compiled(loss, backend), leaf(np.full((1 << 15, 2), 0.1))
        tracemalloc.start()
        static(u, kind(6), kind(6)).backward()
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most, u.grad.numpy()

    (kept, want), (saved, got) = peak(lambda f, *args: f(*args)), peak(recompute)
    np.testing.assert_allclose(got, want, 1e-9)
    assert saved < 0.7 * kept


def test_a_model_that_calls_grad_saves_with_an_open_batch(tmp_path):
    class Residual(nn.Layer):
        def __init__(self):
            super().__init__()
            self.net = nn.Sequential(nn.Linear(2, 4), nn.Tanh(), nn.Linear(4, 4), nn.Silu())

        def forward(self, x, t):
            x.stop_gradient = t.stop_gradient = False
            h = self.net(paddle.concat([x, t], 1))
            u = h[:, :1] * h.mean(1, keepdim=True) + (x * t).sin() / (
                1 + h.square().sum(1)[:, None]
            )
            return slope(u, t) + u * slope(u, x) - slope(slope(u, x), x)

    model = Residual()
    paddle.jit.save(model, tmp_path / "m", [InputSpec([None, 1], name=name) for name in "xt"])
    paddle.load_program(tmp_path / "m.json").save(tmp_path / "m.onnx")
    session, loaded = (
        onnxruntime.InferenceSession(tmp_path / "m.onnx"),
        paddle.jit.load(tmp_path / "m"),
    )
    for batch in (1, 5):
        x, t = paddle.rand([batch, 1]), paddle.rand([batch, 1])
        exported = session.run(None, {"x": x.numpy(), "t": t.numpy()})[0]
        for found in (exported, loaded(x, t).numpy()):
            np.testing.assert_allclose(found, model(x, t).numpy(), atol=1e-5)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Conv2D(2, 4, 3, stride=2, padding=[1, 0, 0, 2], groups=2),
        lambda: nn.Conv2D(2, 3, 2, stride=3, dilation=2),
        lambda: nn.Conv2D(2, 3, 3, stride=2, padding="SAME"),
        lambda: nn.Sequential(nn.MaxPool2D(3, 2, 1), nn.AdaptiveAvgPool2D(1)),
        lambda: nn.AvgPool2D(3, 2, 1),
    ],
)
def test_a_convolutional_model_that_calls_grad_saves_for_paddle(make, tmp_path):
    def curvature(x):
        x.stop_gradient = False
        return slope(slope(layer(x).sin().sum(), x).square().sum(), x)

    layer, x = make(), paddle.rand([3, 2, 8, 7])
    paddle.jit.save(curvature, tmp_path / "m", [InputSpec([None, 2, 8, 7], name="x")])
    runner = paddle.Interpreter(paddle.load_program(tmp_path / "m.json"), "numpy")
    (found,) = runner.run({"x": x.numpy()}).values()
    np.testing.assert_allclose(found, curvature(x).numpy(), 1e-3, 1e-4)

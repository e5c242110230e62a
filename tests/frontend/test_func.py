"""`xdsl_pir.func`, eagerly and compiled."""

import numpy as np
import pytest
from support.gradients import leaf

import xdsl_pir as paddle
from xdsl_pir.autograd import PyLayer
from xdsl_pir.func import grad, grad_and_value, hessian, jacfwd, jacrev, jvp, vjp, vmap

pytestmark = pytest.mark.filterwarnings("error")
both_ways = pytest.mark.parametrize("wrap", ["eager", "compiled"], indirect=True)


def compiled(function):
    return paddle.jit.to_static(function, full_graph=True, backend="numpy")


@pytest.fixture
def wrap(request):
    return compiled if request.param == "compiled" else lambda function: function


def normal(*shape, seed=0):
    return paddle.to_tensor(np.random.default_rng(seed).standard_normal(shape))


def close(got, want):
    got, want = (x.numpy() if isinstance(x, paddle.Tensor) else np.asarray(x) for x in (got, want))
    assert got.shape == want.shape
    np.testing.assert_allclose(got, want, 1e-9, 1e-9)


def each(function, *batches):
    return paddle.stack([function(*samples) for samples in zip(*batches)])


def layer_of(rule):
    class Custom(PyLayer):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x.sign()

        @staticmethod
        def backward(ctx, dy):
            return rule(dy, *ctx.saved_tensor())

    return Custom.apply


@both_ways
def test_axes_nests_and_shared_values(wrap):
    def f(pair, w, *, gain):
        return {"y": (pair["a"] * pair["b"]) @ w * gain, "w": w * 2}, w.sum()

    a, b, w = normal(4, 3), normal(3, 4, seed=1), normal(3, 2)
    mapped = vmap(f, ({"a": 0, "b": -1}, None), ({"y": 1, "w": None}, 0))
    found, total = wrap(mapped)({"a": a, "b": b}, w, gain=3)
    close(found["y"], ((a * b.T) @ w * 3).T)
    close(found["w"], w * 2)
    close(total, w.sum().expand([4]))
    close(wrap(vmap(paddle.sin, chunk_size=3))(a), a.sin())
    close(wrap(vmap(vmap(paddle.dot, (None, 0)), (0, None)))(a, b.T), a @ b)
    assert wrap(vmap(lambda x: x @ w))(a[:0]).shape == [0, 2]


def halved(x):
    while x.abs().max() > 0.5:
        x = x * 0.4 + 0.01 * x.sin()
    return x.sum().sqrt() if x.sum() > 0 else (x * x).sum()


def collected(x):
    parts = [x]
    for i in range((x > 0).sum()):
        parts.append(parts[-1] * x[i])
    return paddle.stack(parts).sum() + x[x > 0].square().sum()


@both_ways
@pytest.mark.parametrize("f", [halved, collected])
def test_control_flow_differs_by_sample_in_either_order(wrap, f):
    xs = normal(5, 3) * paddle.to_tensor([[0.1], [1], [9], [3], [0.2]], "float64")
    slopes = each(grad(f), xs)
    close(wrap(vmap(f))(xs), each(f, xs))
    close(wrap(vmap(grad(f)))(xs), slopes)
    close(wrap(grad(lambda xs: vmap(f)(xs).sum()))(xs), slopes)
    close(wrap(lambda xs: jvp(vmap(f), (xs,), (xs,))[1])(xs), (slopes * xs).sum(1))


@both_ways
@pytest.mark.parametrize("f", [halved, collected])
def test_hessians_agree_in_every_order(wrap, f):
    x = leaf([2.0, -0.7, 1.1])
    expected = paddle.autograd.hessian(f(x), x)
    for second in (hessian(f), jacfwd(jacfwd(f)), jacrev(jacfwd(f))):
        close(wrap(second)(x), expected)


@both_ways
def test_jacobians_of_nests(wrap):
    def f(x, p):
        return (p["w"] @ x.tanh(), x.sum()), x * 2

    x, w = normal(3), normal(2, 3)
    for jacobian in (jacrev(f, (0, 1), has_aux=True, chunk_size=1), jacfwd(f, (0, 1), True)):
        ((by_x, by_p), (of_sum, _)), aux = wrap(jacobian)(x, {"w": w})
        close(by_x, w * (1 - x.tanh() ** 2))
        close(by_p["w"], np.eye(2)[:, :, None] * x.tanh().numpy())
        close(of_sum, np.ones(3))
        close(aux, x * 2)
        assert by_x.stop_gradient


@both_ways
def test_values_aux_and_products(wrap):
    x, v = normal(3), normal(3, seed=1)
    slope, (value, aux) = wrap(grad_and_value(lambda x: (x.sin().sum(), x * 2), has_aux=True))(x)
    close(slope, x.cos())
    close(value, x.sin().sum())
    assert (slope.stop_gradient, value.stop_gradient, aux.stop_gradient) == (True,) * 3
    close(wrap(lambda x, v: vjp(paddle.sin, x)[1](v)[0])(x, v), x.cos() * v)
    close(wrap(lambda x, v: jvp(paddle.sin, (x,), (v,), strict=True)[1])(x, v), x.cos() * v)
    with paddle.no_grad():
        close(wrap(grad(grad(paddle.sin)))(x[0]), -x[0].sin())


@both_ways
def test_gradients_reach_what_the_function_captures(wrap):
    w, xs = leaf([0.5, 2.0]), normal(3, 2)
    wrap(vmap(grad(lambda x: (x * x * w).sum())))(xs).sum().backward()
    close(w.grad, 2 * xs.sum(0))


def test_an_eager_call_sees_python_state_change():
    gains = {"k": 2}
    mapped, xs = vmap(lambda x: x * gains["k"]), normal(2)
    close(mapped(xs), xs * 2)
    gains["k"] = 3
    close(mapped(xs), xs * 3)


@both_ways
def test_a_backward_that_clips_runs_for_each_sample_and_has_no_tangent(wrap):
    clipped, xs = layer_of(lambda dy, x: dy.clip(-1, 1)), normal(6, 2) * 2
    total = grad(lambda w: vmap(lambda x: (clipped(w) * x).sum())(xs).sum())
    close(wrap(total)(normal(2)), xs.clip(-1, 1).sum(0))
    with pytest.raises(paddle.PirError, match=r"test_func.py:\d+: .*Custom has no forward"):
        wrap(jacfwd(clipped))(normal(2))


def test_what_cannot_be_recorded_runs_in_python_with_a_warning():
    xs = normal(3, 2)
    through = layer_of(lambda dy, x: paddle.to_tensor(dy.numpy() * np.cos(x.numpy())))
    with pytest.warns(UserWarning, match="runs eagerly"):
        close(vmap(grad(lambda x: through(x).sum()))(xs), xs.cos())
    with pytest.warns(UserWarning, match="runs eagerly"):
        close(jacfwd(through)(xs[0]), xs[0].cos().diag())
    with pytest.warns(UserWarning, match="call vjp in here"):
        close(vmap(vjp(paddle.sin, xs[0])[1])(xs)[0], xs * xs[0].cos())
    clipped = layer_of(lambda dy, x: paddle.to_tensor(dy.numpy().clip(-3, 3)))
    with pytest.raises(paddle.PirError, match="not linear"):
        jvp(clipped, (xs,), (xs,))


@both_ways
def test_randomness(wrap):
    def noisy(x):
        return paddle.nn.functional.dropout(x + paddle.rand([40], "float64"), 0.5)

    xs = paddle.zeros([3, 40], "float64")
    with pytest.raises(ValueError, match=r"test_func.py:\d+: vmap: the function draws"):
        wrap(vmap(noisy))(xs)
    paddle.seed(1)
    expected = [noisy(xs[0]), noisy(xs[0])]
    paddle.seed(1)
    same = wrap(vmap(noisy, randomness="same"))
    for want in expected:
        close(same(xs), want.expand([3, 40]))
    different = wrap(vmap(noisy, randomness="different"))
    assert len({row.numpy().tobytes() for _ in range(2) for row in different(xs)}) == 6


def test_each_sample_reads_at_its_own_index():
    def f(x, table):
        total = paddle.zeros([], "float64")
        for i in range((x > 0).sum()):
            total = total + x[i] * table[1, i] + table[i].sum()
        return total

    xs, table = normal(4, 3), normal(3, 3, seed=1)
    static = paddle.jit.to_static(vmap(f, (0, None)), full_graph=True)
    close(static(xs, table), each(lambda x: f(x, table), xs))
    assert str(static.program).count("pir.while") == 1


@pytest.mark.parametrize("f", [halved, collected])
def test_the_function_of_a_vjp_can_be_mapped(f):
    def products(x, seeds):
        return vmap(vjp(f, x)[1])(seeds)[0]

    xs, seeds = normal(2, 3) * 4, normal(4)
    expected = seeds[None, :, None] * each(grad(f), xs)[:, None]
    close(compiled(products)(xs[0], seeds), expected[0])
    close(vmap(products, (0, None))(xs, seeds), expected)


def test_a_sample_that_raises_is_seen():
    def checked(x):
        if x < 0:
            raise KeyError("negative")
        return x.sqrt()

    close(vmap(checked)(normal(3).abs()), normal(3).abs().sqrt())
    with pytest.raises(KeyError):
        vmap(checked)(normal(3))


def test_an_open_number_of_samples():
    spec = [paddle.static.InputSpec([None, 3], "float64")]
    f = paddle.jit.to_static(vmap(grad(halved)), spec, full_graph=True)
    for xs in (normal(2, 3), normal(4, 3)):
        close(f(xs), each(grad(halved), xs))


def test_a_compiled_jacobian_holds_one_backward_and_differentiates_again():
    def f(x):
        y = x.cumsum(0).sin()
        return paddle.autograd.jacobian(y, x), paddle.autograd.jacobian(y * y, x, 0)

    sizes = []
    for rows in (2, 9):
        static, x = compiled(f), leaf(normal(2, rows).numpy())
        for got, want in zip(static(x), f(x)):
            close(got, want)
        close(*(paddle.grad(g(x)[0].sum(), x)[0] for g in (static, f)))
        sizes.append(len(list(static.program.module.walk())))
    assert sizes[0] == sizes[1]


def test_a_compiled_jacobian_through_a_loop_that_fills_a_list():
    def f(x):
        parts = [x]
        for _ in range((x > 0).sum()):
            parts.append((parts[-1] * x).sin())
        return paddle.autograd.jacobian(paddle.stack(parts).sum(0), x)

    x = leaf([1.0, -2.0, 0.5])
    close(compiled(f)(x), f(x))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: vmap(paddle.add)(x, x[:1]), "equally many samples"),
        (lambda x: vmap(paddle.sin, 2)(x), "in_dims has the axis 2"),
        (lambda x: vmap(paddle.add, (0,))(x, x), "in_dims must be"),
        (lambda x: vmap(paddle.add)(x, 1.0), "type float, not a Tensor"),
        (lambda x: vmap(paddle.sin, 0, None)(x), "differs between samples"),
        (lambda x: vmap(lambda x: x[x > 0])(x), "first sample gives"),
        (lambda x: vmap(paddle.sin, randomness="any"), "randomness must be"),
        (lambda x: grad(paddle.sin)(x), "real 0-D tensor"),
        (lambda x: grad(paddle.sum)(x.astype("int32")), "tensor of int32"),
        (lambda x: grad(paddle.sum, 1)(x), "argnums is 1"),
        (lambda x: grad(paddle.sum, has_aux=True)(x), r"\(output, aux\)"),
        (lambda x: jvp(paddle.sin, (x,), (x[0],)), "tangent must be like"),
        (lambda x: jvp(lambda _: x * 2, (x,), (x,), strict=True), "does not depend"),
        (lambda x: vjp(paddle.sin, x)[1](x[0]), "cotangent must be like"),
    ],
)
def test_misuse_names_the_line(call, message):
    with pytest.raises(ValueError, match=rf"test_func.py:\d+: .*{message}"):
        call(paddle.to_tensor([[1.0, 2.0], [-1.0, 3.0]]))


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_the_gradient_of_det_is_the_cofactors_also_where_it_is_singular(dtype):
    a = np.array([[[1, 2, 3], [2, 4, 6], [1, 0, 1]], np.eye(3) * 2, np.zeros((3, 3))], dtype)
    a = a * (1 + 2j) if dtype == "complex128" else a
    x = paddle.to_tensor(a, stop_gradient=False)
    paddle.linalg.det(x).real().sum().backward()
    close(x.grad, np.cross(np.roll(a, -1, 1), np.roll(a, -2, 1)).conj())

import gc
import threading
import weakref

import numpy as np
import pytest

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir import autograd


def leaf(values=(0.5, -1.0, 2.0)):
    return paddle.to_tensor(values, "float64", stop_gradient=False)


def layer(forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (autograd.PyLayer,), methods).apply


def square(ctx, x):
    ctx.save_for_backward(x)
    return x * x


def test_a_long_chain():
    x = y = leaf(1.0)
    for _ in range(100_000):
        y = y + 1
    y.backward()
    assert (y.item(), x.grad.item()) == (100_001, 1)


def test_repeated_steps_agree_with_the_first():
    """Later steps run traced rules."""
    x = leaf(np.random.default_rng(0).standard_normal((2, 3, 4, 4)))

    def step():
        y = F.max_pool2d(F.conv2d(x, x[:, :, :2, :2]), 2, 1)
        first, _ = F.gelu(F.layer_norm(y, 2)).split(2, 1)
        loss = F.cross_entropy(first.flatten(1), paddle.to_tensor([0, 3])) + x[x > 0].std()
        return paddle.grad(loss, x)[0].numpy()

    first = step()
    for _ in range(4):
        np.testing.assert_allclose(step(), first, rtol=1e-12)


def test_shared_gradient_buffers_are_not_overwritten():
    a, b = leaf(np.ones(5000)), leaf(np.ones(5000))
    seed = paddle.full([5000], 2.0, "float64")
    h = a * 1
    (((h + b) + h + h) * 1 + a).backward(seed)
    assert [set(t.tolist()) for t in (a.grad, b.grad, seed)] == [{8}, {2}, {2}]


def test_the_graph_holds_only_what_it_reads_and_needs_no_collector():
    gc.disable()
    try:
        h = leaf() * 2
        added, y = weakref.ref(h._data), h + 1
        saved, z = weakref.ref(y._data), layer(square, lambda ctx, dy: dy)(y).exp()
        del h, y
        assert added() is None
        assert saved() is not None
        z.backward()
        assert saved() is None
        node = weakref.ref(z._node)
        del z
        assert node() is None
    finally:
        gc.enable()


def test_grad_options():
    x, unused = leaf(), leaf()
    h = x * 3
    assert paddle.grad(h * x, x, no_grad_vars=[h])[0].tolist() == h.tolist()
    assert paddle.grad(x * 2, [x, unused], allow_unused=True)[1] is None
    with pytest.raises(ValueError, match="input 1 reaches no output"):
        paddle.grad(x * 2, [x, unused])
    assert x.grad is None


def test_grad_mode_is_per_thread():
    seen = []
    with paddle.no_grad():
        thread = threading.Thread(target=lambda: seen.append((leaf() * 2).stop_gradient))
        thread.start()
        thread.join()
    assert seen == [False]


def test_mistakes_name_the_op():
    h = leaf() * 2
    y = h.sin()
    h.scale_(2.0)
    with pytest.raises(RuntimeError, match=r"sin: .* changed in place"):
        y.backward()
    with pytest.raises(ValueError, match="add_: a leaf"):
        leaf().add_(h)
    y = leaf().exp()
    y.backward()
    with pytest.raises(RuntimeError, match="exp: the graph was freed"):
        y.backward()


def test_nan_check_covers_the_backward():
    paddle.set_flags({"FLAGS_check_nan_inf": True})
    try:
        with pytest.raises(RuntimeError, match=r"log: .* 1 NaN"):
            leaf().log()
        with pytest.raises(RuntimeError, match=r"sqrt_grad: .* 1 Inf"):
            leaf([0.0]).sqrt().backward()
    finally:
        paddle.set_flags({"FLAGS_check_nan_inf": False})


@pytest.mark.parametrize(
    ("backward", "cause"),
    [
        (lambda ctx, dy: (dy, dy), "2 gradients"),
        (lambda ctx, dy: dy[:2], "wrong shape for the input 'x'"),
        (lambda ctx, dy: dy.astype("float32"), "wrong dtype for the input 'x'"),
    ],
)
def test_a_wrong_gradient_names_the_class_and_the_line(backward, cause):
    place = f"test_autograd.py:{backward.__code__.co_firstlineno}: Custom.backward"
    with pytest.raises(ValueError, match=f"{place}.*{cause}"):
        layer(square, backward)(leaf()).backward()


def test_a_layer_with_lists_nested_state_and_a_retained_graph():
    def forward(ctx, parts, gain=1):
        ctx.save_for_backward({"parts": parts, "gain": gain})
        return parts[0] * parts[1] * gain, None, parts[0] + 0

    def backward(ctx, dy, dz):
        (saved,) = ctx.saved_tensor()
        return ([dy * saved["gain"] * part + dz for part in reversed(saved["parts"])],)

    a, b = leaf([2.0]), leaf([3.0])
    y, nothing, _ = layer(forward, backward)(gain=10, parts=[a, b])
    y.backward(retain_graph=True)
    y.backward()
    assert (nothing, a.grad.item(), b.grad.item()) == (None, 60, 40)


def test_gradcheck_says_where_a_backward_is_off():
    assert autograd.gradcheck(layer(square, lambda ctx, dy: 2 * dy * ctx.saved_tensor()[0]), leaf())
    wrong = layer(square, lambda ctx, dy: 2 * dy * ctx.saved_tensor()[0].abs())
    with pytest.raises(AssertionError, match=r"output 0\[1\] by input 0\[1\] is 2 .* but -2 "):
        autograd.gradcheck(wrong, leaf())
    z = paddle.to_tensor(np.array([1 + 2j]), stop_gradient=False)
    assert autograd.gradcheck(lambda z, x: z * z * x, [z, leaf()])


@pytest.mark.parametrize("through", [lambda dy: dy, lambda dy: paddle.to_tensor(dy.numpy())])
def test_jvp_from_the_backward_alone(through):
    squared = layer(square, lambda ctx, dy: 2 * through(dy) * ctx.saved_tensor()[0])
    _, product = autograd.jvp(lambda x: squared(x) + x, leaf(), leaf([1.0, 10.0, 100.0]))
    np.testing.assert_allclose(product.numpy(), [2, -10, 500])


def test_jacobian_and_hessian_of_a_layer():
    x, squared = leaf(), layer(square, lambda ctx, dy: 2 * dy * ctx.saved_tensor()[0])
    np.testing.assert_allclose(autograd.jacobian(squared(x), x), np.diag([1, -2, 4]))
    np.testing.assert_allclose(autograd.hessian((squared(x) * x).sum(), x), np.diag([3, -6, 12]))

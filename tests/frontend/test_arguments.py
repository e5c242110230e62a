"""An argument in Paddle's position has Paddle's meaning, or is refused."""

import inspect
import pickle

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.nn import functional as F

T = paddle.to_tensor
ROWS = [[1.0, 5.0, 4.0, 2.0], [3.0, 7.0, 0.0, 6.0]]


def plain(result):
    return [*map(plain, result)] if isinstance(result, tuple) else result.tolist()


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda x: paddle.median(x, None, False, "min"), 3),
        (lambda x: x.median(1, True, "min"), [[[2], [3]], [[3], [0]]]),
        (lambda x: x.astype("int64").median(1, False, "min")[0], [2, 3]),
        (lambda x: (x / x).median(1, False, "min")[1][1], 2),
        (lambda x: x.median(1, False, "avg", "a name"), [3, 4.5]),
        (lambda x: paddle.index_add(x[0], T([0]), 0, T([1.0]), 5), [6, 5, 4, 2]),
        (lambda x: x[0].index_add(0, T([3]), T([1.0])), [1, 5, 4, 3]),
        (lambda x: paddle.scale(x[0], -1.0, 3.0, True, "relu"), [2, 0, 0, 1]),
        (lambda x: x[0, :2].expand(3, 2), [[1, 5]] * 3),
        (lambda x: paddle.reshape(x[0], 2, 2), [[1, 5], [4, 2]]),
        (lambda x: x[0].reshape([2, 2], "a name"), [[1, 5], [4, 2]]),
        (lambda x: x[:, :2].transpose(0, 1), [[1, 3], [5, 7]]),
        (lambda x: x[:, :2].transpose([1, 0], "a name"), [[1, 3], [5, 7]]),
        (lambda x: x.sum(1, True), [[12], [16]]),
        (lambda x: x.gather(1, T([[3], [0]])), [[2], [3]]),
        (lambda x: x.index_select(1, T([3])), [[2], [6]]),
        (lambda x: paddle.ones(2, 1, 2) + x[0, 0], [[[2, 2]]] * 2),
        (lambda x: paddle.bernoulli(x[0] * 0, 1.0), [1] * 4),
        (lambda x: F.gelu(x, "none") - F.gelu(x), [[0] * 4] * 2),
        (
            lambda x: F.interpolate(x[None], None, 0.8, "nearest", False, 0, None, True)[0, 0],
            [1, 5, 4],
        ),
    ],
)
def test_paddles_positions(call, expected, is_compiled):
    function = paddle.jit.to_static(call, full_graph=True) if is_compiled else call
    assert plain(function(T(ROWS))) == expected


def test_out_and_inplace_are_written_to():
    x, bits = T([3.0, 4.0]), T([6, 5])
    calls = [
        (lambda out: paddle.norm(x, 2, None, False, out, "float64"), np.float64(5)),
        (lambda out: paddle.prod(x, None, False, None, out), np.float32(12)),
        (lambda out: F.normalize(x, 2, 0, 1e-12, out), np.float32([0.6, 0.8])),
        (lambda out: paddle.bitwise_and(bits, bits - 2, out), np.int64([4, 1])),
        (lambda out: paddle.bitwise_not(bits, out), np.int64([-7, -6])),
        (lambda out: paddle.gather(x, T([1]), 0, None, out), np.float32([4])),
        (lambda out: F.silu(out.fill_(40), True), np.float32([40])),
    ]
    for call, expected in calls:
        out = T(np.zeros_like(expected))
        assert call(out) is out
        np.testing.assert_array_equal(out.numpy(), expected, strict=True)


def test_layers_take_paddles_positions():
    assert nn.Conv1DTranspose(4, 4, 3, 1, 0, 0, 2).weight.shape == [4, 2, 3]
    assert nn.Conv2DTranspose(4, 4, 3, 1, 0, 0, 1, 2).weight.shape == [4, 2, 3, 3]
    assert nn.Hardsigmoid("a name")(T([0.0])).tolist() == [0.5]
    sizes, own = (4, 2, 1, 1, 4), nn.Identity()
    assert nn.Transformer(*sizes, 0.0, "relu", None, None, False, None, None, own).encoder is own
    assert paddle.rand_like(T([1.0], "float64"), "a name").dtype == paddle.float64


def test_a_head_of_the_keys_serves_a_group_of_the_querys():
    query, key = paddle.randn([1, 3, 4, 2]), paddle.randn([1, 3, 2, 2])
    each = key[:, :, [0, 0, 1, 1]]
    attend = F.scaled_dot_product_attention
    np.testing.assert_array_equal(attend(query, key, key), attend(query, each, each))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.tile(2, 1), "Tensor.tile: name must be text or None, not int"),
        (lambda x: x.transpose([1, 0], 1), "name must be text"),
        (lambda x: x.transpose(0, 1, 2), "name must be text"),
        (lambda x: x.add_(x, 2), "name must be text"),
        (lambda x: x.expand([2, 4], 3), "name must be text"),
        (lambda x: F.relu(x, True), "name must be text"),
        (lambda x: nn.ReLU(True), "ReLU: name must be text"),
        (lambda x: nn.Linear(2, 2, None, None, False), "Linear: name must be text"),
        (lambda x: paddle.ParamAttr(nn.initializer.Constant(1)), "name must be text"),
        (lambda x: paddle.static.InputSpec([1], "float32", True), "name must be text"),
        (lambda x: paddle.static.Executor().run(None, {}, [], False), "feed_var_name must be"),
        (lambda x: nn.LSTMCell(2, 4, None, None, None, None, 4), "proj_size must be"),
        (lambda x: F.instance_norm(x[None], x[0]), "lacks the option running_mean"),
        (lambda x: paddle.optimizer.AdamW(0.1, 0.9, 0.9, 0.1, [x], 0.1, True), "use_lowprecision"),
        (lambda x: x.scale(1.0, 0.0, True, "a name"), "no activation"),
    ],
)
def test_nothing_is_swallowed(call, message):
    with pytest.raises(paddle.PirError, match=message):
        call(T(ROWS))


def test_every_optional_name_refuses_a_number():
    modules = ["linalg", "optimizer", "sparse", "static", "io", "amp", "metric", "jit", "autograd"]
    owners = [paddle, paddle.Tensor, nn, F, nn.initializer, nn.utils, paddle.static.nn]
    owners += [paddle.sparse.nn.functional, *(getattr(paddle, name) for name in modules)]
    members = (getattr(owner, key) for owner in owners for key in dir(owner) if key[0] != "_")
    checked = 0
    for member in members:
        if callable(member) and getattr(member, "__module__", "").startswith("xdsl_pir"):
            function = member.__init__ if isinstance(member, type) else member
            name = inspect.signature(function).parameters.get("name")
            if name is not None and name.default is None:
                with pytest.raises(TypeError, match="name must be text"):
                    member(name=1)
                checked += 1
    assert checked > 500


def test_checked_functions_can_be_pickled():
    for function in (F.gelu, paddle.abs, paddle.Tensor.mod, paddle.linalg.inv):
        assert pickle.loads(pickle.dumps(function)) is function

"""Large eager ops and their gradients as native code, against the same on numpy."""

import subprocess
import sys

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.core import dispatch, native_calls, native_rules, payback
from xdsl_pir.interpreter.native.memory import Results
from xdsl_pir.interpreter.placement import CompilerWarning
from xdsl_pir.nn import functional
from xdsl_pir.ops.meta import TensorMeta

SHAPE = 4, 8, 64, 64


@pytest.fixture
def compiled(monkeypatch):
    """The names of the rules that got code, in a process that has run nothing yet."""
    names, compile_rule = [], native_rules.compile_rule

    def noting(name, *args):
        if (code := compile_rule(name, *args)) is not None:
            names.append(name)
        return code

    monkeypatch.setattr(native_rules, "compile_rule", noting)
    monkeypatch.setattr(dispatch, "_cache", {})
    monkeypatch.setattr(native_calls, "_shared", {})
    monkeypatch.setattr(payback, "account", payback._Account())
    monkeypatch.setenv("XDSL_PIR_EAGER", "native")
    native_calls._sum_of.cache_clear()
    return names


def normed(x):
    mean, variance = paddle.zeros([8]), paddle.ones([8])
    return functional.batch_norm(x, mean, variance, training=True) * variance.sum()


def slope_of(x):
    return paddle.grad(x.tanh().sum(), x, create_graph=True)[0]


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda x: x @ x[0, 0] + x, "the gradient of matmul"),
        (
            lambda x: x.transpose([2, 0, 3, 1]) * x[0, :, :, 0].T.unsqueeze(1).unsqueeze(1),
            "multiply",
        ),
        (lambda x: x.flip(3)[..., ::2].exp() * paddle.ones([32]).expand([4, 8, 64, 32]), "exp"),
        (normed, "batch_norm"),
        (slope_of, "the gradient of multiply"),
    ],
)
def test_values_and_gradients_agree_with_numpy(function, name, compiled, monkeypatch):
    def run():
        rng = np.random.default_rng(0)
        x = paddle.to_tensor(rng.standard_normal(SHAPE, np.float32), stop_gradient=False)
        y = function(x)
        seed = paddle.to_tensor(rng.standard_normal(y.shape, np.float32))
        y.backward(seed, retain_graph=True)
        first = x.grad
        y.backward(seed)
        return [y.numpy(), first.numpy(), x.grad.numpy()]

    found = run()
    assert name in compiled
    monkeypatch.setenv("XDSL_PIR_EAGER", "numpy")
    dispatch._cache.clear()
    native_calls._shared.clear()
    native_calls._sum_of.cache_clear()
    for got, want in zip(found, run()):
        np.testing.assert_allclose(got, want, atol=1e-5 * np.abs(want).max())


def test_bad_data_raises_what_it_does_on_numpy(compiled):
    table, words = paddle.ones([4, 1024]), paddle.zeros([256], "int64")
    functional.embedding(words, table)
    assert compiled == ["embedding"]
    with pytest.raises(Exception) as small:
        functional.embedding(paddle.full([1], 7, "int64"), table)
    words[3] = 7
    with pytest.raises(small.type) as large:
        functional.embedding(words, table)
    assert str(large.value) == str(small.value)


def test_a_tensor_that_is_unpacked_as_another_dtype_is_left_to_numpy(compiled):
    x = paddle.to_tensor(np.full(SHAPE, 3, np.float32), stop_gradient=False)
    with paddle.autograd.saved_tensors_hooks(lambda t: t.astype("int32"), lambda t: t):
        y = x * x
    y.backward()
    assert (x.grad.numpy() == 6).all()


def test_a_failure_of_the_compiler_warns_once(compiled, monkeypatch):
    monkeypatch.setattr(native_rules, "make_executable", lambda *_: 1 / 0)
    with pytest.warns(CompilerWarning, match="ZeroDivisionError.*exp runs on numpy") as caught:
        sums = [paddle.to_tensor(np.zeros(SHAPE)).exp().numpy().min() for _ in range(2)]
    assert sums == [1, 1] and len(caught) == 1


def test_only_what_recurs_is_compiled_and_within_a_budget(compiled, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_EAGER", "auto")
    payback.account.seconds_to_load = payback.account.balance = 0
    x = paddle.to_tensor(np.zeros(1 << 20, np.float32))
    for size in range(1 << 19, (1 << 19) + 4):
        x[:size].exp()
    for _ in range(10):
        x.exp()
    assert not compiled
    payback.account.balance = 1
    x.exp()
    assert compiled == ["exp"]


def test_a_small_model_loads_no_compiler():
    script = """if True:
        import sys, xdsl_pir as paddle
        layer = paddle.nn.Linear(64, 64)
        rule = paddle.optimizer.Adam(parameters=layer.parameters())
        for _ in range(50):
            layer(paddle.ones([256, 64])).tanh().mean().backward()
            rule.step()
        assert not {"xdsl", "llvmlite"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_results_take_the_memory_of_dead_ones_only():
    pool = Results()
    make = pool.maker(TensorMeta((1 << 14,), np.dtype(np.float32)))
    hoard = [make() for _ in range(8)]
    del hoard
    view = make()[1:]
    assert not pool._spare_bytes
    address = make().ctypes.data
    assert make().ctypes.data == address and not np.shares_memory(make(), view)
    base = make().base
    assert not np.shares_memory(make(), base)

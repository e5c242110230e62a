"""What holds across the API: aliases, import paths, messages, docstrings; shapes and DLPack."""

import importlib
import inspect
import json
import pickle
import pkgutil
import subprocess
import sys

import numpy as np
import pytest
from calls._rows import RECORDED

import xdsl_pir as paddle
from xdsl_pir._paths import HOMES

T = paddle.to_tensor


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.sum(axis=0, dim=0), "dim is another name of axis"),
        (lambda x: x.max(dim=0), "max is not PyTorch's"),
        (lambda x: paddle.split(x, 2, dim=0), "split is not PyTorch's"),
        (lambda x: paddle.ones([1], device="gpu:0"), "CPU only"),
        (lambda x: paddle.ones([1], pin_memory=True), "lacks the option pin_memory"),
        (lambda x: x.topk(1, out=x), "out must be 2 tensors"),
        (lambda x: x.tile([2, 1]).T.as_strided([1], [1]), "clone"),
        (lambda x: x.as_strided([2], [2]), "reaches element 2"),
        (lambda x: x[:1].add_(x[:1].double()), "does not fit"),
        (lambda x: x.masked_scatter(x > 0, x[:1]), "masked element"),
        (lambda x: paddle.poisson(-x), "out of range"),
        (lambda x: paddle.zeros([1], paddle.uint32), "unknown dtype"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((TypeError, paddle.PirError), match=message):
        call(T([1.0, 2.0]))


def test_keywords_of_new_tensors():
    out = paddle.empty([0])
    assert paddle.full([2], 3.0, out=out, device="cpu", requires_grad=True) is out
    assert (out.tolist(), out.stop_gradient) == ([3, 3], False)
    assert {"out", "device"} <= inspect.signature(paddle.full).parameters.keys()


def test_released_spellings_still_work():
    x = T([[1.5, -2.5]])
    assert paddle.trunc(x=x).tolist() == [[1, -2]]
    assert paddle.swapaxes(x, axis0=0, axis1=1).shape == [2, 1]
    assert paddle.rand_like(x, "float64", "a name").dtype == paddle.float64
    assert x.view(2, 1).shape == x.view([2, 1]).shape == x.permute([1, 0]).shape == [2, 1]


@pytest.mark.parametrize("path", sorted(HOMES))
def test_each_of_paddles_paths_imports(path):
    with pytest.raises(AttributeError, match="lacks this name"):
        _ = importlib.import_module(path).nothing_of_the_kind


def test_names_import_from_where_paddle_keeps_them():
    script = """if True:
        import xdsl_pir
        xdsl_pir.stand_in_for_paddle()
        from paddle.nn.layer.layers import Layer
        from paddle.base.framework import EagerParamBase, in_dygraph_mode
        from paddle.framework import ParamAttr, core
        from paddle.tensor.math import cumsum, frexp
        from paddle.io.dataloader.collate import default_collate_fn
        import paddle
        assert Layer is paddle.nn.Layer and in_dygraph_mode()
        assert frexp(paddle.tensor([3.0]))[1] == paddle.tensor.frexp(paddle.tensor([2.0]))[1] == 2
        assert paddle.base.core.VarDesc.VarType.FP32 == paddle.float32
        assert paddle.__version__ == "3.3.1"
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("from xdsl_pir import Model", "on purpose: it has no training loop"),
        ("import xdsl_pir.distribution", "on purpose: it has no probability"),
        ("from xdsl_pir.vision.models import resnet18", "on purpose: it has no models"),
        ("from xdsl_pir.nn import Linaer", "lacks this name.*Linear"),
        ("from xdsl_pir.linalg import sdv", "lacks this name"),
        ("from xdsl_pir.nn.clip import Nothing", "lacks this name"),
        ("from xdsl_pir._C_ops import nothing", "lacks this name"),
        ("from xdsl_pir.nn.functional.flash_attention import flash_attention", "on purpose"),
        ("paddle.ParamAttr().learnin_rate", "lacks this name.*learning_rate"),
        ("paddle.distributed.all_reduce", "on purpose: it runs in one process"),
        ("from xdsl_pir.distributed.fleet import init", "on purpose: it runs in one process"),
        ("paddle.device.cuda.Stream", "on purpose: it runs on the CPU only"),
        ("paddle._legacy_C_ops.matmul", "on purpose: it has neither"),
        ("paddle.ones([1]).cuda()", "on purpose: it runs on the CPU only"),
        ("paddle.io.DataLoader([1]).from_generator", "lacks this name"),
        ("paddle.metric.Recall().compute_all", "lacks this name"),
    ],
)
def test_a_missing_name_gives_our_message(statement, message):
    with pytest.raises((ImportError, AttributeError), match=message):
        exec(statement)


def test_public_names_have_docstrings():
    bare = []
    for module, names in json.loads((RECORDED / "_names.json").read_text()).items():
        owner = pkgutil.resolve_name(module.replace("paddle", "xdsl_pir", 1))
        members = {f"{module}.{name}": getattr(owner, name, None) for name in names}
        bare += [
            name for name, member in members.items() if callable(member) and not member.__doc__
        ]
    assert not " ".join(bare)


def test_shapes_and_sizes_are_stored_as_plain_values(tmp_path):
    x = paddle.ones([2, 3])
    paddle.save([x.shape, x.size], tmp_path / "a")
    for shape, size in paddle.load(tmp_path / "a"), pickle.loads(pickle.dumps([x.shape, x.size])):
        assert (type(shape), shape, type(size), size) == (list, [2, 3], int, 6)
    assert (x * x.size).tolist() == paddle.full(x.size(), x.size).tolist() == [[6] * 3] * 2


def test_shapes_and_sizes_pass_through_compiled_branches():
    def function(x):
        shape, count = x.shape, x.size
        if x.sum() > 0:
            shape, count = [x.size(1), x.size(0)], 1
        return x.reshape(shape) * count, x.shape == (2, 3)

    for spec in (None, [paddle.static.InputSpec([None, 3])]):
        compiled = paddle.jit.to_static(function, input_spec=spec, full_graph=True, backend="numpy")
        for x in (paddle.ones([2, 3]), -paddle.ones([2, 3])):
            (found, is_equal), expected = compiled(x), function(x)[0]
            assert (found.tolist(), bool(is_equal)) == (expected.tolist(), True)


@pytest.mark.parametrize("rows", [2, None])
def test_shapes_and_sizes_enter_and_leave_a_compiled_call(rows):
    class Keeper(paddle.nn.Layer):
        def forward(self, x):
            self.seen = x.shape
            return x.shape, x.size

    x, keeper = paddle.ones([2, 3]), Keeper()
    spec = [paddle.static.InputSpec([rows, 3])]
    shape, size = paddle.jit.to_static(keeper, spec, full_graph=True, backend="numpy")(x)
    assert shape == keeper.seen == [2, 3] and size == 6
    reshaped = paddle.jit.to_static(lambda x, s, n: x.reshape(s[::-1]) * n, full_graph=True)
    assert reshaped(x, x.shape, x.size).tolist() == [[6, 6]] * 3


def test_dlpack_shares_memory_also_of_bfloat16():
    x = T([1.5, 2], "bfloat16")
    for source in (x, paddle.to_dlpack(x)):
        paddle.from_dlpack(source).add_(paddle.ones_like(x))
    paddle.from_dlpack(x, copy=True).zero_()
    assert x.tolist() == [3.5, 4]
    with pytest.raises(paddle.PirError, match="not used before"):
        paddle.from_dlpack(source)


def test_bfloat16_crosses_to_jax_and_back():
    jnp = pytest.importorskip("jax.numpy")
    there = jnp.from_dlpack(T([1.5, -2], "bfloat16"), copy=True)
    back = paddle.from_dlpack(there * 2)
    assert (back.dtype, back.tolist()) == (paddle.bfloat16, [3, -4])


@pytest.mark.parametrize(
    ("draw", "mean", "variance"),
    [
        (lambda x: paddle.poisson(x * 3), 3, 3),
        (lambda x: paddle.standard_gamma(x * 2), 2, 2),
        (lambda x: paddle.binomial(x * 10, x / 4), 2.5, 1.875),
        (lambda x: x.exponential_(2), 0.5, 0.25),
        (lambda x: x.geometric_(1 - np.exp(-2)), 0.5, 0.25),
        (lambda x: x.bernoulli_(0.2), 0.2, 0.16),
        (lambda x: x.random_(2, 6), 3.5, 1.25),
        (lambda x: x.log_normal_(1, 2).log(), 1, 4),
        (lambda x: (x.cauchy_(1, 2) - 1).abs() < 2, 0.5, 0.25),
        (lambda x: paddle.randn(x.shape, "complex64").abs() ** 2, 1, 1),
    ],
)
def test_draws_have_their_distributions(draw, mean, variance):
    paddle.seed(0)
    drawn = draw(paddle.ones([40_000])).numpy()
    assert (drawn.mean(), drawn.var()) == pytest.approx((mean, variance), 0.05)


def test_frexp_is_exact_at_the_ends():
    x = np.float32([1e-45, 2**-126, 1 - 2**-24, 2**24 - 1, 3e38, 0, -8, np.inf])
    for found, expected in zip(paddle.frexp(T(x)), np.frexp(x)):
        np.testing.assert_array_equal(found, expected)


def test_decorate_keeps_some_layers_and_saves_in_another_dtype():
    kept = paddle.nn.Linear(1, 1, bias_attr=False)
    net = paddle.nn.Sequential(paddle.nn.Linear(1, 1, bias_attr=False), kept)
    paddle.amp.decorate(net, level="O2", save_dtype="float32", excluded_layers=kept)
    assert [weight.dtype for weight in net.parameters()] == ["float16", "float32"]
    assert [weight.dtype for weight in net.state_dict().values()] == ["float32"] * 2

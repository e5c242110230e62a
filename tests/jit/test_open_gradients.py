"""A compiled function with open sizes compiles its forward and its backward once."""

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.passes.native.fusion import FuseKernels

LSTM = paddle.nn.LSTM(4, 6, direction="bidirect")


def loop_over_time(x):
    h = paddle.zeros_like(x[:, 0])
    for t in range(x.shape[1]):
        h = paddle.tanh(h + x[:, t])
    return h


def sequence_of_an_lstm(x):
    return LSTM(x)[0]


@pytest.mark.parametrize("function", [loop_over_time, sequence_of_an_lstm])
def test_gradients_at_new_sizes(function, monkeypatch):
    compilations, fuse = [], FuseKernels.apply
    monkeypatch.setattr(FuseKernels, "apply", lambda *args: compilations.append(fuse(*args)))
    spec = paddle.static.InputSpec([None, None, 4])
    compiled = paddle.jit.to_static(function, [spec], full_graph=True)
    for shape in [(3, 5, 4), (1, 9, 4), (6, 2, 4), (7, 40, 4)]:
        x = paddle.to_tensor(np.random.default_rng(0).standard_normal(shape, np.float32))
        x.stop_gradient = False
        got, wanted = (paddle.grad(f(x).square().sum(), x)[0] for f in (compiled, function))
        np.testing.assert_allclose(got.numpy(), wanted.numpy(), atol=1e-4)
    assert len(compilations) == 2
    assert {each.backend for each in compiled.explain()} == {"native"}

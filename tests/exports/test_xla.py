"""The xla back end, on one device, on several, and in two processes."""

import os
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest
from exports.test_control import X, collected, doubled, loop_gradient, program_of
from support import assert_same, parse, run

import xdsl_pir as paddle
import xdsl_pir as pir
from xdsl_pir import nn

ROOT = Path(__file__).parents[2]


def assert_as_numpy(program, *all_feeds):
    runner = pir.Interpreter(program, "xla")
    for feeds in all_feeds:
        assert_same(runner.run(feeds), run(program, **feeds), 1e-4)


def test_stacks_grow_with_the_trips():
    assert_as_numpy(loop_gradient("asked"), *({"x": X, "n": n} for n in (0, 3, 40, 2)))


@pytest.mark.parametrize("function", [collected, doubled])
def test_shapes_that_depend_on_an_input(function):
    assert_as_numpy(program_of(function), {"x": X, "n": 2}, {"x": X, "n": 3}, {"x": X[:2], "n": 3})


def test_bad_data_gets_the_usual_message():
    program = parse("""
    %x = pd_op.data "x" : tensor<3xf32>
    %i = pd_op.data "i" : tensor<1xi64>
    %y = pd_op.index_select(%x, %i) : (tensor<3xf32>, tensor<1xi64>) -> tensor<1xf32>
    %z = pir.none
    pd_op.fetch "y" = %y : tensor<1xf32>
    pd_op.fetch "z" = %z : none
    """)
    assert_as_numpy(program, {"x": X, "i": [-3]})
    with pytest.raises(pir.PirError, match=r"test.mlir:4.*index 3 is out of range"):
        run(program, "xla", x=X, i=[3])
    with pytest.raises(pir.PirError, match="no input 'j' to shard"):
        pir.Interpreter(program, "xla", shard=["j"])
    with pytest.raises(pir.PirError, match="only the xla back end"):
        pir.Interpreter(program, shard=["x"])


WEIGHTED = """
!t = tensor<3xf32>
%x = pd_op.data "x" : !t
%w = pir.parameter "w" : !t
%y = pd_op.multiply(%x, %w) : (!t, !t) -> !t
pd_op.fetch "y" = %y : !t
"""


@pytest.mark.parametrize("is_frozen", [False, True])
def test_weights_stay_on_the_device_and_a_change_is_seen(monkeypatch, is_frozen):
    # Memory that is aligned to 64 bytes would be shared with JAX, and not copied.
    memory = np.full(8, 2, np.float32)
    weight = memory[int(memory.ctypes.data % 64 == 0) :][:3]
    memory.flags.writeable = weight.flags.writeable = not is_frozen
    program, moved, put = parse(WEIGHTED, w=weight), [], jax.device_put
    monkeypatch.setattr(jax, "device_put", lambda x, **how: moved.append(1) or put(x, **how))
    runner = pir.Interpreter(program, "xla")

    def step(**feeds):
        moved.clear()
        return runner.run({"x": [1, 2, 3], **feeds})["y"].tolist(), len(moved)

    assert [step(), step(), step()] == [([2, 4, 6], 2), ([2, 4, 6], 1), ([2, 4, 6], 1)]
    if not is_frozen:
        weight[0] = 5
        assert [step(), step()] == [([5, 4, 6], 2), ([5, 4, 6], 1)]
    program.weights["w"] = np.ones(3, np.float32)
    assert [step()[0], step(w=[0, 0, 1])[0], step()[0]] == [[1, 2, 3], [0, 0, 3], [1, 2, 3]]


@pytest.mark.parametrize("pipeline", ["lower-native", "pd-op-to-kernel{backend=xla}"])
def test_a_program_that_was_lowered_first(pipeline):
    lowered = parse(str(loop_gradient("asked").apply(pipeline).module))
    expected = run(loop_gradient("asked"), x=X, n=3)
    assert_same(run(lowered, "xla", x=X, n=3), expected, 1e-4)


def test_a_shape_that_depends_on_the_data_is_refused():
    positives = paddle.jit.to_static(lambda x: paddle.masked_select(x, x > 0), backend="xla")
    with pytest.raises(pir.PirError, match=r"xla back end: pd_op.masked_select"):
        positives(paddle.to_tensor(X))


def test_to_static_trains_as_eager_mode_does():
    def train(compiled):
        paddle.seed(0)
        net = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1D(4))
        optimizer = paddle.optimizer.SGD(0.1, parameters=net.parameters())

        @compiled
        def loss_of(x):
            h = net(x) * 1
            h[h < -1] = -1
            while h.abs().max() > 0.4:
                h = paddle.sin(h) * 0.9
            return (h * h).sum()

        for step in range(3):
            loss_of(paddle.to_tensor(np.stack([X, X * X, X + step]))).backward()
            optimizer.step()
            optimizer.clear_grad()
        return {str(n): tensor.numpy() for n, tensor in enumerate(net.state_dict().values())}

    on_xla = paddle.jit.to_static(backend="xla", full_graph=True)
    assert_same(train(on_xla), train(lambda function: function), 1e-4)


def test_sharding_among_the_devices_of_one_process():
    code = """
import numpy as np, pytest, xdsl_pir as pir
program = pir.load_program("tests/data/qat")
runner = pir.Interpreter(program, "xla", shard=["image"])
feeds = {"image": np.random.default_rng(0).standard_normal((8, 2, 5, 5), np.float32)}
got, expected = runner.run(feeds), pir.Interpreter(program, "numpy").run(feeds)
np.testing.assert_allclose(got["fetch_name_0"], expected["fetch_name_0"], 1e-4, 1e-5)
with pytest.raises(pir.PirError, match="multiple of the number of devices, 4"):
    runner.run({"image": feeds["image"][:6]})
"""
    settings = os.environ | {"JAX_NUM_CPU_DEVICES": "4", "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=settings, check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="JAX's collectives are tried on Linux only")
def test_two_processes_get_the_gradients_of_one():
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples/data_parallel.py"], text=True
    )
    assert printed.count("gradients within") == 2

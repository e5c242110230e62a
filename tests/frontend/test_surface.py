"""Imports, checkpoints, the profiler, and the sparse and strings namespaces."""

import io
import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import xdsl_pir as paddle


@pytest.mark.parametrize(
    "script",
    [
        "from xdsl_pir import passes; assert not {'xdsl_pir.core', 'llvmlite'} & {*sys.modules}",
        "import xdsl_pir as p; p.nn.Linear(1, 1)(p.ones([1])); assert 'xdsl' not in sys.modules",
        "import xdsl_pir as p; p.stand_in_for_paddle(); import paddle.nn.functional as F, paddle; "
        "from paddle.autograd import PyLayer; assert (paddle, F) == (p, p.nn.functional)",
    ],
)
def test_imports(script):
    subprocess.run([sys.executable, "-c", f"import sys; {script}"], check=True)


def test_a_missing_name_says_so():
    for owner in (paddle, paddle.nn, paddle.nn.functional, paddle.ones([1])):
        with pytest.raises(AttributeError, match="lacks this name"):
            _ = owner.histogram3d


@pytest.mark.parametrize("protocol", [2, 4])
def test_checkpoints_round_trip(tmp_path, protocol):
    half = paddle.to_tensor([1.5, 2], "bfloat16")
    path = tmp_path / "new" / "a.pdparams"
    paddle.save({"é": [half, paddle.zeros([0])], "a": np.eye(2).T, "n": np.int8(3)}, path, protocol)
    loaded = paddle.load(path)
    assert (loaded["é"][0].dtype, loaded["é"][0].tolist()) == (paddle.bfloat16, [1.5, 2])
    assert (type(loaded["a"]), loaded["n"], loaded["é"][1].shape) == (np.ndarray, 3, [0])


def test_a_state_dict_is_stored_as_paddle_stores_it():
    net, stream = paddle.nn.Linear(1, 2), io.BytesIO()
    paddle.save(net.state_dict(), stream)
    stored = pickle.loads(stream.getvalue())
    np.testing.assert_array_equal(stored["weight"], net.weight.numpy(), strict=True)
    assert stored["StructuredToParameterName@@"]["bias"] == net.bias.name


def test_loading_runs_no_code_and_explains_damage(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    whole = pickle.dumps({"w": np.ones(9)})
    for data in (pickle.dumps(MakesFolder()), pickle.dumps(np.array([None])), whole[:-40], b"text"):
        (tmp_path / "bad").write_bytes(data)
        with pytest.raises(paddle.PirError, match=r"bad: .*checkpoint"):
            paddle.load(tmp_path / "bad")
    assert not (tmp_path / "made").exists()


def test_the_profiler_sees_both_directions(tmp_path, capsys):
    x = paddle.to_tensor([1.0], stop_gradient=False)
    with paddle.profiler.Profiler() as profiler, paddle.profiler.RecordEvent('my "step"'):
        x.tanh().backward()
    x.exp()
    profiler.export(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events] == ["tanh", "tanh_grad", 'my "step"']
    profiler.summary()
    assert "tanh_grad" in capsys.readouterr().out


@pytest.mark.parametrize("convert", [lambda x: x.to_sparse_coo(2), lambda x: x.to_sparse_csr()])
def test_sparse_agrees_with_dense(convert):
    pytest.importorskip("scipy")
    rng, sparse = np.random.default_rng(0), paddle.sparse
    masks = rng.random((2, 4, 4)) < 0.5
    x = paddle.to_tensor(rng.standard_normal((3, 4, 4)), stop_gradient=False)

    def by_sparse(x):
        a, b = convert(x[0] * masks[0]), convert(x[1] * masks[1])
        return sparse.matmul(sparse.add(sparse.nn.functional.relu(a), sparse.matmul(a, b)), x[2])

    a, b = x.numpy()[:2] * masks
    np.testing.assert_allclose(by_sparse(x), (np.maximum(a, 0) + a @ b) @ x.numpy()[2])
    assert paddle.autograd.gradcheck(by_sparse, x)


def test_a_sparse_leaf_gets_a_sparse_gradient():
    x = paddle.sparse.sparse_csr_tensor([0, 1, 2], [1, 0], [2.0, 3.0], [2, 2], stop_gradient=False)
    (x.to_dense() ** 2).backward()
    assert (x.grad.numpy().tolist(), x.grad.crows().tolist()) == ([[0, 4], [6, 0]], [0, 1, 2])


def test_strings():
    text = paddle.strings.StringTensor([["Äb", "Cd"]])
    assert paddle.strings.lower(text).tolist() == [["Äb", "cd"]]
    assert paddle.strings.lower(text, use_utf8_encoding=True).tolist() == [["äb", "cd"]]
    assert paddle.strings.upper(text).tolist() == [["ÄB", "CD"]]

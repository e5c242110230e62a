"""`paddle.inference`, and `pir-python`."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import inference
from xdsl_pir.interpreter.native import calls, threads

MODEL = Path(__file__).parents[1] / "data/qat"
FILES = MODEL / "inference.json", MODEL / "inference.pdiparams"
IMAGE = np.load(MODEL / "inputs.npz")["image"]
EXPECTED = np.load(MODEL / "expected.npz")["fetch_name_0"]


def predict(predictor, *arrays):
    for name, array in zip(predictor.get_input_names(), arrays, strict=True):
        (handle := predictor.get_input_handle(name)).reshape(array.shape)
        handle.copy_from_cpu(array)
    assert predictor.run() is None
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()


def saved(tmp_path, function, *shape, dtype="float32"):
    paddle.jit.save(function, tmp_path / "m", [paddle.static.InputSpec(shape, dtype, "x")])
    return inference.Config(tmp_path, "m")


def from_memory():
    program, params = (file.read_bytes() for file in FILES)
    (config := inference.Config()).set_model_buffer(program, len(program), params, len(params))
    assert config.model_from_memory()
    return config


@pytest.mark.parametrize(
    "config",
    [
        lambda: inference.Config(*map(str, FILES)),
        lambda: inference.Config(MODEL, "inference"),
        lambda: inference.Config(inference.Config(MODEL)),
        from_memory,
    ],
)
def test_each_way_to_name_a_model(config):
    np.testing.assert_allclose(predict(inference.create_predictor(config()), IMAGE), EXPECTED, 1e-5)


def test_handles_outlive_runs_and_copy():
    predictor, image = inference.create_predictor(inference.Config(*FILES)), IMAGE.copy()
    source, sink = predictor.get_input_handle("image"), predictor.get_output_handle("fetch_name_0")
    assert (source.type(), source.shape()) == (inference.DataType.FLOAT32, [0])
    source.copy_from_cpu(image)
    image[...] = 0
    predictor.run()
    sink.copy_to_cpu()[...] = 0
    np.testing.assert_allclose(sink.copy_to_cpu(), EXPECTED, 1e-5)
    for given in (IMAGE[:1], paddle.to_tensor(IMAGE[:1])):
        (result,) = predictor.run([given])
        np.testing.assert_allclose(result.numpy(), EXPECTED[:1], 1e-5)
    assert sink.shape() == [1, 4]


def test_clones_run_side_by_side():
    pool = inference.PredictorPool(inference.Config(*FILES), len(IMAGE))

    def serve(index):
        return [predict(pool.retrieve(index), IMAGE[index][None])[0] for _ in range(50)]

    with ThreadPoolExecutor(len(IMAGE)) as workers:
        for results, expected in zip(workers.map(serve, range(len(IMAGE))), EXPECTED):
            np.testing.assert_allclose(results, [expected] * 50, 1e-5)


def test_an_input_need_not_have_its_declared_shape(tmp_path):
    weights = paddle.ones([4, 2])
    predictor = inference.create_predictor(saved(tmp_path, lambda x: x @ weights, 1, 4))
    assert predict(predictor, np.ones((3, 4), "f4")).tolist() == [[4, 4]] * 3
    assert predict(predictor, np.ones(4, "f4")).tolist() == [4, 4]
    with pytest.raises(paddle.PirError, match=r"no input of this shape .*no matrix product"):
        predict(predictor, np.ones((), "f4"))
    with pytest.raises(paddle.PirError, match="wrong dtype"):
        predict(predictor, np.ones((1, 4), "f8"))


def test_indices_may_have_either_width(tmp_path):
    predictor = inference.create_predictor(saved(tmp_path, lambda x: x + 1, 1, dtype="int32"))
    assert predict(predictor, np.int64([7])).tolist() == [8]
    with pytest.raises(paddle.PirError, match="wrong dtype"):
        predict(predictor, np.int64([2**40]))


def test_draws_differ_by_run_and_follow_the_seed(tmp_path):
    config = saved(tmp_path, lambda x: paddle.stack([x + paddle.rand([8]), paddle.rand([8])]), 8)
    predictor, zeros = inference.create_predictor(config), np.zeros(8, "f4")
    paddle.seed(1)
    first, second = predict(predictor, zeros), predict(predictor, zeros)
    assert len({*first.flat, *second.flat}) == 32
    paddle.seed(1)
    np.testing.assert_array_equal(predict(predictor, zeros), first)


@pytest.mark.parametrize(("asked", "used"), [(1, 1), (2, 2), (64, 3)])
def test_the_threads_are_honoured(tmp_path, monkeypatch, asked, used):
    config, seen = saved(tmp_path, lambda x: x @ x, 256, 256), []
    config.set_cpu_math_library_num_threads(asked)
    monkeypatch.setattr(threads, "thread_count", lambda: 3)
    monkeypatch.setattr(threads, "_pool_within", cache(threads._pool_within.__wrapped__))
    monkeypatch.setattr(
        calls, "started_pool", lambda: seen.append(threads.started_pool()) or seen[0]
    )
    assert predict(inference.create_predictor(config), np.ones((256, 256), "f4"))[0, 0] == 256
    assert seen[0].threads == used


def test_what_cannot_be_served_says_so():
    config = inference.Config(*FILES)
    with pytest.warns(RuntimeWarning, match="no GPU back end"):
        config.enable_use_gpu(100, 0)
    assert not config.use_gpu()
    with pytest.raises(RuntimeError, match="no TensorRT"):
        config.enable_tensorrt_engine(precision_mode=inference.Config.Precision.Half)
    with pytest.raises(paddle.PirError, match="lacks Compose on purpose"):
        paddle.vision.transforms.Compose([])


def test_mistakes_get_their_cause():
    with pytest.raises(paddle.PirError, match=r"absent\.json: no such file"):
        inference.Config("absent.json", "absent.pdiparams")
    with pytest.raises(paddle.PirError, match=r"absent\.pdiparams: no such file"):
        inference.create_predictor(inference.Config(FILES[0], "absent.pdiparams"))
    with pytest.raises(paddle.PirError, match="names no model"):
        inference.create_predictor(inference.Config())
    predictor = inference.create_predictor(inference.Config(*FILES))
    for mistake, message in (
        (predictor.run, "the input 'image' is missing"),
        (lambda: predictor.run([IMAGE, IMAGE]), "a tensor for each"),
        (lambda: predictor.get_input_handle("img"), "no input 'img'"),
        (predictor.get_output_handle("fetch_name_0").copy_to_cpu, "holds no data yet"),
    ):
        with pytest.raises(paddle.PirError, match=message):
            mistake()


def test_pir_python_stands_in_for_a_script_and_its_children(tmp_path):
    (tmp_path / "child.py").write_text("import paddle.device; print(paddle.device.__name__)")
    (tmp_path / "app.py").write_text(
        "import subprocess, sys, paddle\n"
        "print(__name__, sys.argv[1:], paddle.__version__, paddle.device.cuda.device_count())\n"
        "subprocess.run([sys.executable, 'child.py'])\n"
        "sys.exit(3)"
    )
    command = ["pir-python", "-u", "-m", "app", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.stdout, done.returncode) == ("__main__ ['--help'] 3.3.1 0\nxdsl_pir.device\n", 3)


def test_the_release_that_is_followed():
    paddle.utils.require_version("2.4", "3.3.1")
    with pytest.raises(paddle.PirError, match=r"3\.10 or later"):
        paddle.utils.require_version("3.10")

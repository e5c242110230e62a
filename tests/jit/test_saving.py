import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.static import InputSpec

DATA = Path(__file__).parent.parent / "data"
X = np.linspace(-1, 1, 12, dtype=np.float32).reshape(4, 3)


class Round(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return paddle.round(x * paddle.to_tensor(np.full([1, 20], 4, np.float32))) / 4

    @staticmethod
    def backward(ctx, dy):
        return dy * paddle.cos(ctx.saved_tensor()[0])


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.fc, self.norm, self.drop = nn.Linear(3, 20), nn.BatchNorm1D(20), nn.Dropout(0.3)

    def forward(self, x):
        y = self.drop(self.norm(Round.apply(self.fc(x))))
        return {"more": [y.max(), None], "y": y}


@pytest.fixture
def saved(tmp_path):
    net = Net()
    paddle.jit.save(net, prefix := tmp_path / "new" / "net.v1", [InputSpec([None, 3], name="x")])
    return net, prefix


def step(net):
    paddle.seed(1)
    net.train()
    (net(paddle.to_tensor(X))["y"] ** 3).sum().backward()
    return net.state_dict()["fc.weight"].grad.numpy(), net.state_dict()["norm._mean"].numpy()


def test_a_fresh_process_trains_on_with_the_custom_gradient(saved, tmp_path):
    net, prefix = saved
    np.save(tmp_path / "x.npy", X)
    code = f"""import numpy as np, xdsl_pir as paddle
net = paddle.jit.load({str(prefix)!r}).train()
paddle.seed(1)
(net(np.load({str(tmp_path / "x.npy")!r}))["y"] ** 3).sum().backward()
np.save({str(tmp_path / "grad.npy")!r}, net.parameters()[0].grad.numpy())"""
    subprocess.run([sys.executable, "-c", code], check=True)
    np.testing.assert_allclose(np.load(tmp_path / "grad.npy"), step(net)[0], 1e-3, 1e-3)


def test_a_loaded_layer_saves_again_and_compiles_inside_another(saved, tmp_path):
    net, prefix = saved
    paddle.jit.save(paddle.jit.load(prefix), tmp_path / "again")
    loaded = paddle.jit.load(tmp_path / "again")
    assert loaded.state_dict().keys() == net.state_dict().keys()
    want = net.eval()(paddle.to_tensor(X))
    got = paddle.jit.to_static(lambda x: loaded(x), full_graph=True)(paddle.to_tensor(X))
    np.testing.assert_allclose(got["y"].numpy(), want["y"].numpy(), 1e-5, 1e-6)
    assert got["more"][1] is None
    for ours, theirs in zip(step(loaded), step(net)):
        np.testing.assert_allclose(ours, theirs, 1e-3, 1e-3)


def test_each_file_runs_on_the_one_set_of_weights(saved):
    net, prefix = saved
    want = net.eval()(paddle.to_tensor(X))["y"].numpy()
    for suffix in (".json", ".mlir"):
        got = paddle.Interpreter(paddle.load_program(f"{prefix}{suffix}"), "numpy").run({"x": X})
        np.testing.assert_allclose(got["fetch_name_1"], want, 1e-5, 1e-6)


def test_a_stale_mix_is_noticed_and_paddles_files_alone_refuse_the_gradient(saved, tmp_path):
    _, prefix = saved
    paddle.jit.save(Net(), tmp_path / "other", [InputSpec([None, 3], name="x")])
    shutil.copy(tmp_path / "other.pdiparams", f"{prefix}.pdiparams")
    with pytest.raises(paddle.PirError, match="not from the same save"):
        paddle.jit.load(prefix)
    Path(f"{prefix}.mlir").unlink()
    _, y = paddle.jit.load(prefix)(X)
    with pytest.raises(paddle.PirError, match="cannot be differentiated"):
        y.sum().backward()


def test_paddles_own_model_fine_tunes():
    net = paddle.jit.load(DATA / "gated_refiner/inference")
    inputs, expected = (np.load(DATA / "gated_refiner" / f) for f in ("inputs.npz", "expected.npz"))
    net(inputs["x"], inputs["steps"]).backward(paddle.to_tensor(inputs["fetch_name_0_grad"]))
    weight = net.state_dict()["linear_0.w_0"]
    np.testing.assert_allclose(weight.grad.numpy(), expected["linear_0.w_0_grad"], 1e-4, 1e-4)


def test_a_layer_of_format_version_1_opens(pcg64):
    net = paddle.jit.load(DATA / "stored_v1/net")
    expected = np.load(DATA / "stored_v1/net.npz")
    np.testing.assert_allclose(net(X)["y"].numpy(), expected["y"], 1e-5, 1e-6)
    np.testing.assert_allclose(step(net)[0], expected["grad"], 1e-3, 1e-3)


def test_paddles_file_holds_only_forms_that_its_kernels_take(tmp_path):
    def function(x):
        a, b = x.take_along_axis(x.argsort(-1), -1).chunk(2, -1)
        pooled = paddle.nn.functional.adaptive_max_pool1d(x, 3)
        return (
            paddle.where(a > 0, b, 0.0).unstack(-1)[0],
            x[:1].expand_as(x),
            pooled,
            paddle.einsum("bij", x),
        )

    paddle.jit.save(function, tmp_path / "f", [InputSpec([None, 2, 4], name="x")])
    program = paddle.load_program(tmp_path / "f.json")
    ops = {op.name.removeprefix("pd_op."): op for op in program.module.ops}
    assert (ops["take_along_axis"].axis, ops["split_with_num"].axis.owner.value) == (2, 2)
    assert ops["unstack"].num == 2 and len(set(ops["where"].operand_types[1:])) == 1
    assert not {"einsum", "expand_as", "pool2d"} & ops.keys()
    x = np.random.default_rng(0).standard_normal((3, 2, 4), np.float32)
    found = paddle.Interpreter(program, "numpy").run({"x": x}).values()
    for got, want in zip(found, function(paddle.to_tensor(x)), strict=True):
        np.testing.assert_array_equal(got, want)


def test_the_program_of_train_mode_finds_the_weights(tmp_path):
    net = nn.Sequential(nn.Linear(3, 2), nn.Dropout(0.5))
    paddle.jit.save(net, tmp_path / "net", [InputSpec([4, 3], "float32", "x")])
    weights = paddle.load_program(tmp_path / "net.train.mlir").weights
    assert np.array_equal(weights[net[0].weight.name], net[0].weight.numpy())


def test_a_buffer_may_change_its_shape_and_its_dtype(tmp_path):
    class Recaster(nn.Layer):
        def __init__(self):
            super().__init__()
            self.register_buffer("table", paddle.ones([2, 3]))

        def forward(self, x):
            self.table.reshape_([6]).cast_("float64")
            return x + 1

    paddle.jit.save(Recaster(), tmp_path / "net", [InputSpec([1], "float32", "x")])
    unmarked = (tmp_path / "net.mlir").read_text().replace(" {retypes}", "")  # Also version 1.
    (tmp_path / "net.mlir").write_text(unmarked)
    assert paddle.jit.load(tmp_path / "net")(paddle.ones([1])).tolist() == [2]
    assert "{retypes}" in str(paddle.load_program(tmp_path / "net.json"))


class Codec(nn.Layer):
    def __init__(self):
        super().__init__()
        self.inner, self.outer = nn.Linear(3, 3), nn.Linear(3, 1)

    @paddle.jit.to_static(input_spec=[InputSpec([None, 3], name="x"), InputSpec([None], name="y")])
    def forward(self, x, label):
        return {"loss": (self.inner(x)[:, 0] - label).sum(), "out": self.inner(x) * TABLES[0]}

    @paddle.jit.to_static(input_spec=[InputSpec([None, 3])])
    def decode(self, x):
        return self.outer(self.inner(x) * TABLES[1])


TABLES = np.float32([[1, 2, 3], [4, 5, 6]])


def test_the_methods_of_a_saved_layer_share_its_weights(tmp_path):
    net, x = Codec(), paddle.to_tensor(X)
    paddle.jit.save(net, tmp_path / "first" / "m")
    paddle.jit.save(paddle.jit.load(tmp_path / "first"), tmp_path / "m")
    loaded = paddle.jit.load(tmp_path / "m")
    assert loaded.state_dict().keys() == net.state_dict().keys()
    for each in (net, loaded):
        each.state_dict()["inner.bias"].set_value(np.ones(3, "float32"))
    np.testing.assert_allclose(loaded.decode(x).numpy(), net.decode(x).numpy(), 1e-5)

    shutil.copy(tmp_path / "m.decode.mlir", tmp_path / "kept")
    paddle.jit.save(Codec(), tmp_path / "m")
    shutil.copy(tmp_path / "kept", tmp_path / "m.decode.mlir")
    with pytest.raises(paddle.PirError, match="not from the same save"):
        paddle.jit.load(tmp_path / "m")
    for file in tmp_path.glob("*.mlir"):
        file.unlink()
    assert paddle.jit.load(tmp_path / "m").decode(x).shape == [4, 1]


def test_output_spec_cuts_a_model_to_its_prediction(tmp_path):
    net, x = Codec(), paddle.to_tensor(X)
    out, spec = net(x, x[:, 0])["out"], net.forward.input_spec[:1]
    for chosen in (1, net.forward.outputs[1]):
        paddle.jit.save(net, tmp_path / "m", spec, output_spec=[chosen])
        np.testing.assert_allclose(paddle.jit.load(tmp_path / "m")(x).numpy(), out.numpy(), 1e-5)
    with pytest.raises(paddle.PirError, match="need the input 'y'"):
        paddle.jit.save(net, tmp_path / "m", spec, output_spec=[0])
    with pytest.raises(paddle.PirError, match="does not tell which"):
        paddle.jit.save(net, tmp_path / "m", output_spec=[out])


def asserting(x):
    assert x.shape[0] == 4
    return x / 4


@pytest.mark.parametrize(
    ("function", "is_open"),
    [
        (lambda x: x.reshape([x.shape[0], 1, -1]) / len(x), True),
        (lambda x: x * paddle.to_tensor(np.arange(x.shape[0], dtype="float32"))[:, None], False),
        (asserting, False),
    ],
)
def test_an_example_leaves_the_batch_open_only_where_that_is_right(function, is_open, tmp_path):
    paddle.jit.save(function, tmp_path / "f", [paddle.to_tensor(X)])
    loaded, x = paddle.jit.load(tmp_path / "f"), paddle.to_tensor(X[: 2 if is_open else 4])
    assert loaded.input_spec()[0].shape == (-1 if is_open else 4, 3)
    np.testing.assert_allclose(loaded(x).numpy(), function(x).numpy(), 1e-6)


def test_paddles_file_holds_the_ops_that_paddle_lacks(tmp_path):
    def function(x):
        x = x[:3]
        return paddle.linalg.matrix_exp(x * 4), paddle.linalg.pinv(x), paddle.gammainc(x + 2, x + 1)

    paddle.jit.save(function, tmp_path / "f", [InputSpec([4, 3], name="x")])
    x = X + np.eye(4, 3, dtype="float32")
    found = paddle.Interpreter(paddle.load_program(tmp_path / "f.json"), "numpy").run({"x": x})
    for got, want in zip(found.values(), function(paddle.to_tensor(x)), strict=True):
        np.testing.assert_allclose(got, want, 1e-4, 1e-5)


@pytest.mark.parametrize("file", ["m.mlir", "m.json"])
def test_an_export_that_needs_fixed_shapes_takes_the_examples(tmp_path, file):
    paddle.jit.save(nn.Linear(3, 2), tmp_path / "m", [paddle.ones([5, 3])])
    program = paddle.load_program(tmp_path / file)
    for shapes, expected in (None, "5x2xf32"), ({program.inputs[0]: [7, 3]}, "7x2xf32"):
        program.save(tmp_path / "exported.mlir", "stablehlo", shapes=shapes)
        assert expected in (tmp_path / "exported.mlir").read_text()
    (tmp_path / "fixed.mlir").write_text(str(program).replace("<?x", "<7x"))
    fixed = paddle.load_program(tmp_path / "fixed.mlir", tmp_path / "m.pdiparams")
    fixed.save(tmp_path / "exported.mlir", "stablehlo")  # The example no longer fits.


def test_a_stored_layer_with_two_methods_and_an_open_batch():
    net = paddle.jit.load(DATA / "stored_v1/methods/codec")
    assert net(paddle.ones([3, 2])).tolist() == [[4, 4]] * 3
    assert net.decode(paddle.ones([1, 2])).tolist() == [[0.25, 0.25]]


def test_a_save_warns_once_of_an_order_that_is_not_as_written(tmp_path):
    compiled = paddle.jit.to_static(lambda b, a: {"z": b - a, "y": b, "x": b})
    compiled(a=paddle.ones([1]), b=paddle.ones([1]))
    with pytest.warns(UserWarning, match=r"inputs as \(b, a\) and .* order \[1, 0\]") as seen:
        paddle.jit.save(compiled, tmp_path / "m")
    found = paddle.jit.load(tmp_path / "m")(paddle.full([1], 3.0), paddle.ones([1]))
    assert [(key, y.item()) for key, y in found.items()] == [("z", 2), ("y", 3), ("x", 3)]
    assert len(seen) == 1

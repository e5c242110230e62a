"""What an exported file holds, and how an export is refused."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from exports.comparing import EXPORTS, check, differences
from support import parse
from support.consumers import exported

import xdsl_pir as paddle
import xdsl_pir as pir
from xdsl_pir import nn
from xdsl_pir.formats import onnx as writer
from xdsl_pir.static import InputSpec
from xdsl_pir.tools import translate

DATA = Path(__file__).parents[1] / "data"
GENERATOR = np.random.default_rng(0)


def random(*shape):
    return GENERATOR.standard_normal(shape, np.float32)


def traced(function, *shapes):
    specs = [InputSpec(shape, name=f"x{index}") for index, shape in enumerate(shapes)]
    return paddle.jit.to_static(function, specs, full_graph=True).program


@pytest.mark.parametrize("to", EXPORTS)
@pytest.mark.parametrize("model", ["qat", "gated_refiner"])
def test_saved_models_give_paddles_results(model, to):
    program = pir.load_program(DATA / model)
    with (
        np.load(DATA / model / "inputs.npz") as inputs,
        np.load(DATA / model / "expected.npz") as wanted,
    ):
        for name, got in check(
            program, {name: inputs[name] for name in program.inputs}, to
        ).items():
            np.testing.assert_allclose(got, wanted[name], 1e-4, 1e-5)


def test_onnx_has_whole_ops_named_weights_and_dynamic_sizes(tmp_path):
    net = nn.Sequential(
        nn.Conv2D(3, 4, 3, padding=1),
        nn.BatchNorm2D(4),
        nn.Hardswish(),
        nn.MaxPool2D(2),
        nn.Upsample(scale_factor=2),
        nn.Conv2DTranspose(4, 2, 2, 2),
        nn.AdaptiveAvgPool2D(1),
        nn.Flatten(),
        nn.LayerNorm(2),
        nn.Softmax(),
    )
    net.eval()
    program = traced(lambda x: net(x), [None, 3, None, None])
    program.save(tmp_path / "net.onnx")
    graph = onnx.load(tmp_path / "net.onnx").graph
    assert " ".join(node.op_type for node in graph.node) == (
        "Conv Add BatchNormalization HardSwish MaxPool Resize ConvTranspose Add GlobalAveragePool "
        "Reshape LayerNormalization Softmax"
    )
    assert net[0].weight.name in {weight.name for weight in graph.initializer}
    assert [size.dim_param for size in graph.input[0].type.tensor_type.shape.dim] == [
        "x0.0",
        "",
        "x0.2",
        "x0.3",
    ]
    for shape in (1, 3, 4, 6), (3, 3, 9, 5):
        check(program, {"x0": random(*shape)}, "onnx")


def test_large_weights_go_beside_the_onnx_model(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "LARGEST_INLINE_WEIGHTS", 0)
    net = nn.Sequential(nn.Linear(40, 30), nn.Linear(30, 20))
    check(program := traced(lambda x: net(x), [2, 40]), {"x0": random(2, 40)}, "onnx")
    program.save(tmp_path / "net.onnx")
    assert (tmp_path / "net.onnx.data").stat().st_size == 4 * (40 * 30 + 30 * 20)


@pytest.mark.parametrize("to", EXPORTS)
def test_an_updated_parameter_is_an_input_and_an_output(to):
    norm = nn.BatchNorm1D(3)
    program, feeds = traced(lambda x: norm(x), [4, 3]), {"x0": random(4, 3)}
    got = exported(program, to)(feeds if to == "onnx" else program.weights | feeds)
    pir.Interpreter(program, "numpy").run(feeds, commit=True)
    for name in norm._mean.name, norm._variance.name:
        np.testing.assert_allclose(got[f"{name}@NEXT"], program.weights[name], 1e-5)


@pytest.mark.parametrize("to", EXPORTS)
def test_draws_follow_their_key_and_their_distribution(to):
    def draw(x):
        kept = nn.functional.dropout(x, 0.25)
        drawn = (
            paddle.uniform([4000], min=1, max=3),
            paddle.randn([4000]),
            paddle.randint(2, 5, [4000]),
        )
        chosen = (
            paddle.multinomial(paddle.to_tensor([1.0, 0, 3]), *how) for how in ((4000, True), (2,))
        )
        return kept, *chosen, *drawn, paddle.bernoulli(x * 0.2), paddle.randperm(20)

    program = traced(draw, [4000])
    run, feeds = (
        exported(program, to),
        {"x0": np.ones(4000, np.float32), "@random_state": np.array(7)},
    )
    kept, many, both, uniform, normal, integers, coins, order, state = run(feeds).values()
    means = [
        (kept > 0).mean(),
        uniform.mean(),
        normal.mean(),
        normal.std(),
        integers.mean(),
        coins.mean(),
    ]
    np.testing.assert_allclose(means, [0.75, 2, 0, 1, 3, 0.2], atol=0.05)
    assert uniform.min() >= 1 and uniform.max() < 3 and set(integers) == {2, 3, 4}
    assert set(many) == set(both) == {0, 2} and abs(many.mean() - 1.5) < 0.05
    assert sorted(order) == list(range(20)) != list(order)
    assert abs(np.corrcoef([kept, uniform, normal, uniform[::-1]]) - np.eye(4)).max() < 0.06
    pir.Interpreter(program, "numpy").run(feeds, commit=True)
    assert state == program.weights["@random_state"]
    assert (next(iter(run(feeds | {"@random_state": state}).values())) != kept).any()


@pytest.mark.parametrize("to", EXPORTS)
def test_names_stay_text(to):
    name = 'a"} -> (\\\n%é'
    spelled = "a\\22} -> (\\\\\\0A%é"
    text = f"""
    %x = pd_op.data "{spelled}" : tensor<2xf32>
    %c = pd_op.data "constant.0" : tensor<2xf32>
    %y = pd_op.scale(%x, scale = 3.0) : (tensor<2xf32>) -> tensor<2xf32>
    %none = pir.none
    pd_op.fetch "{spelled}!" = %y : tensor<2xf32>
    pd_op.fetch "again" = %y : tensor<2xf32>
    pd_op.fetch "given" = %c : tensor<2xf32>
    pd_op.fetch "nothing" = %none : none
    """
    got = check(parse(text), {name: random(2), "constant.0": random(2)}, to)
    assert list(got) == [f"{name}!", "again", "given"]


REFUSED = """
!t = tensor<2x2xf32>
%x = pd_op.data "x" : !t
%a = pd_op.opaque "pd_op.riddle"(%x) : (!t) -> !t
%b = pd_op.opaque "pd_op.mystery"(%a) : (!t) -> tensor<*xf32>
%c = pd_op.opaque "pd_op.enigma"(%b) : (tensor<*xf32>) -> !t
%d = pd_op.complex(%x, %x) : (!t, !t) -> tensor<2x2xcomplex<f32>>
%e = pd_op.nonzero(%x) : (!t) -> tensor<?x2xi64>
pd_op.fetch "c" = %c : !t
pd_op.fetch "d" = %d : tensor<2x2xcomplex<f32>>
pd_op.fetch "e" = %e : tensor<?x2xi64>
"""


@pytest.mark.parametrize(
    ("to", "own"),
    [("onnx", "complex"), ("stablehlo", "nonzero"), ("linalg", "nonzero, pd_op.complex")],
)
def test_a_refusal_lists_every_op_and_leaves_no_file(to, own, tmp_path, capsys):
    (source := tmp_path / "in.mlir").write_text(REFUSED)
    assert translate.main([str(source), "--to", to, "-o", str(tmp_path / "out")]) == 1
    first, second, *_ = capsys.readouterr().err.splitlines()
    assert first.endswith(f": pd_op.riddle, pd_op.mystery, pd_op.enigma, pd_op.{own}")
    assert "in.mlir:4:" in second
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--to stablehlo", "fix its shape with --shape image="),
        ("--to linalg --shape image=1,2,5", "cannot have shape [1, 2, 5]"),
        ("--to onnx --shape imag=1,2,5,5", "did you mean 'image'"),
        ("--to onnx --shape image=big", "a shape is written"),
        ("--to onnx --fix image=3", "the value given for 'image' is no float32"),
        ("--to onnx --fix image", "a value is written"),
        ("--to onnx --max-trips 0", "positive integer"),
        ("--to json --shape image=1,2,5,5", "only for onnx, stablehlo, linalg"),
    ],
)
def test_bad_options(options, message, tmp_path, capsys):
    assert translate.main([str(DATA / "qat"), "-o", str(tmp_path / "out"), *options.split()]) == 1
    assert message in capsys.readouterr().err


def test_a_missing_extra_is_named(tmp_path):
    code = f"""
import sys
import xdsl_pir as pir
sys.modules.update(onnx=None, jax=None)
program = pir.load_program({str(DATA / "qat")!r})
program.save("model.mlir", "stablehlo", shapes={{"image": [1, 2, 5, 5]}})
for attempt in lambda: program.save("model.onnx"), lambda: pir.Interpreter(program, "xla"):
    try:
        attempt()
    except pir.PirError as error:
        print(error)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "pip install '.[onnx]'" in printed and "pip install '.[xla]'" in printed


@pytest.mark.parametrize("how", ["", ", normalized = false, background_label = -1"])
@pytest.mark.parametrize(("per_class", "per_image"), [(-1, -1), (9, 12), (30, 0)])
def test_suppression_of_many_boxes(per_class, per_image, how):
    text = f"""
    !b = tensor<?x?x4xf32>
    !s = tensor<?x4x?xf32>
    %boxes = pd_op.data "boxes" : !b
    %scores = pd_op.data "scores" : !s
    %none = pir.none
    %rows, %index, %counts = pd_op.multiclass_nms3(%boxes, %scores, %none, score_threshold = 0.25,
      nms_top_k = {per_class}, keep_top_k = {per_image}{how})
      : (!b, !s, none) -> (tensor<?x6xf32>, tensor<?x1xi32>, tensor<?xi32>)
    pd_op.fetch "rows" = %rows : tensor<?x6xf32>
    pd_op.fetch "index" = %index : tensor<?x1xi32>
    pd_op.fetch "counts" = %counts : tensor<?xi32>
    """
    corners, scores = random(3, 25, 2) * 10, np.round(random(3, 4, 25) * 4) / 4
    scores[1] = 0
    boxes = np.concatenate([corners, corners + 20 + random(3, 25, 2) * 12], 2)
    for images in slice(None), slice(1, 2):
        check(parse(text), {"boxes": boxes[images], "scores": scores[images]}, "onnx")


def test_specialize_freezes_the_weights_that_it_folds_and_keeps_the_others():
    net = nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1D(3))
    program, feeds = traced(lambda x: net(x) + net[0].bias.abs(), [4, 3]), {"x0": random(4, 3)}
    fixed = program.apply("specialize,specialize")
    assert set(fixed.parameters) == set(fixed.weights) == {net[1]._mean.name, net[1]._variance.name}
    results = [pir.Interpreter(each, "numpy").run(feeds, commit=True) for each in (fixed, program)]
    assert not differences(*results) + differences(program.weights, fixed.weights)


@pytest.mark.parametrize("to", EXPORTS)
def test_a_program_that_was_lowered_for_native_code_exports(to):
    program = traced(lambda x: (x * 2).tanh().sum(), [3])
    check(program.apply("lower-native"), {"x0": random(3)}, to)

"""What is written for Paddle is in the versions, forms and dtypes that Paddle takes."""

import json
import re
import warnings

import numpy as np
import pytest
from exports.comparing import differences, flat
from exports.test_table import program_of
from op_harness import Sample, arguments, normal
from support import parse, run

import xdsl_pir as pir
from xdsl_pir.ops.registry import lookup


def program_with(name, *tensors, **attributes):
    op = lookup(name)
    program, feeds = program_of([Sample(op, arguments(op, tensors, attributes), None)])
    return program.apply(f'prune{{fetch="{program.outputs[0]}"}}'), feeds


def ops_in(path):
    """Each as its name, its attributes and the type of its first result."""
    (block,) = json.loads(path.read_text())["program"]["regions"][0]["blocks"]
    return [
        (op["#"][2:], {each["N"]: each["AT"] for each in op["A"]}, op["O"][0]["TT"])
        for op in block["ops"]
    ]


def version_of(path):
    return json.loads(path.read_text())["base_code"]["version"]


def test_a_version_is_kept_with_its_widths_until_another_is_asked_for(tmp_path):
    program, _ = program_with("leaky_relu", normal(3), negative_slope=0.5)
    program.save(old := tmp_path / "old.json", json_version=1)
    pir.load_program(old).apply("inference").save(tmp_path / "ours.mlir")
    (again := pir.load_program(tmp_path / "ours.mlir")).save(kept := tmp_path / "kept.json")
    again.save(new := tmp_path / "new.json", json_version=4)
    for path, version, tag in ((kept, 1, "0.a_f32"), (new, 4, "0.a_f64")):
        assert (version_of(path), ops_in(path)[1][1]["negative_slope"]["#"]) == (version, tag)
    with pytest.raises(pir.PirError, match="versions 1 to 4, not 5"):
        program.save(new, json_version=5)


def test_an_op_that_a_version_lacks_is_spelled_out(tmp_path):
    program, _ = program_with("masked_fill", normal(3), normal(3) > 0, normal())
    for version in (1, 3):
        program.save(path := tmp_path / "m.json", json_version=version)
        assert ("masked_fill" in path.read_text().replace('"masked_fill ', "")) == (version == 3)


def test_nan_is_written_as_paddle_reads_it_and_read_as_it_writes_it(tmp_path):
    program, feeds = program_with("scale", normal(1), bias=np.nan)
    program.save(path := tmp_path / "m.json")
    text = path.read_text()
    assert '"VD":"NAN"' in text
    path.write_text(text.replace('"NAN"', '"NaN"'))
    assert np.isnan(*run(pir.load_program(path), **feeds).values())


def rank(type_):
    return len(type_["D"][1])


def numbers(attribute):
    return [each["D"] for each in attribute["D"]]


POOL = {"strides": (1, 1), "paddings": (0, 0), "kernel_size": (2, 2), "pooling_type": "max"}
BYTES = np.uint8([[200, 3], [9, 100]])


@pytest.mark.parametrize(
    ("name", "tensors", "attributes", "is_fit"),
    [
        (
            "layer_norm",
            [normal(2, 3)],
            {"begin_norm_axis": 0},
            lambda a, _: a["begin_norm_axis"]["D"] > 0,
        ),
        (
            "pad",
            [normal(2, 3)],
            {"paddings": (2, -1, -1, 2)},
            lambda a, _: min(numbers(a["paddings"])) >= 0,
        ),
        (
            "nll_loss",
            [normal(2, 3, 2), np.int32([[0, 2], [1, 1]])],
            {"reduction": "none"},
            lambda _, t: rank(t) == 3,
        ),
        (
            "pool2d",
            [normal(1, 5, 3, 2)],
            POOL | {"adaptive": True, "data_format": "NHWC"},
            lambda *_: False,
        ),
        ("cumprod", [normal()], {"dim": 0, "exclusive": True}, lambda _, t: rank(t) == 1),
        ("fake_dequantize_max_abs", [BYTES, normal(1)], {"max_range": 7.0}, lambda *_: False),
        (
            "dequantize_abs_max",
            [np.int8([3, -9]), np.float64([2])],
            {"max_range": 7.0},
            lambda *_: False,
        ),
        (
            "fake_channel_wise_dequantize_max_abs",
            [normal(2, 3), [normal(3)]],
            {"quant_axis": -1},
            lambda *_: False,
        ),
        ("einsum", [[normal(2, 2)]], {"equation": "ii->"}, lambda *_: False),
        ("multiply", [BYTES, BYTES], {}, lambda _, t: t["D"][0]["#"] == "0.t_i32"),
        ("flip", [BYTES], {"axis": (0,)}, lambda _, t: t["D"][0]["#"] == "0.t_i32"),
        ("max", [BYTES > 5], {"axis": (0,)}, lambda _, t: t["D"][0]["#"] == "0.t_i32"),
    ],
)
def test_a_form_that_paddle_fails_on_gives_way(tmp_path, name, tensors, attributes, is_fit):
    program, feeds = program_with(name, *tensors, **attributes)
    program.save(path := tmp_path / "m.json")
    assert all(is_fit(*rest) for written, *rest in ops_in(path) if written == name)
    assert not differences(run(pir.load_program(path), **feeds), flat(run(program, **feeds)))


def test_what_has_no_other_form_gets_a_warning(tmp_path):
    program, _ = program_with("rsqrt", np.complex64([2j]))
    with pytest.warns(UserWarning, match="rsqrt: Paddle has no kernel for complex64"):
        program.save(tmp_path / "m.json")


@pytest.mark.parametrize("name", ["pool2d", "max_pool2d_with_index"])
def test_a_window_that_covers_only_padding_gets_a_warning(tmp_path, name):
    program, _ = program_with(name, normal(1, 1, 4, 4), kernel_size=(3, 2), paddings=(1, 2))
    with pytest.warns(UserWarning, match=f"{name}: Paddle may give NaN or the least float"):
        program.save(tmp_path / "m.json")
    program, _ = program_with(name, normal(1, 1, 4, 4), kernel_size=(3, 2), paddings=(2, 1))
    with warnings.catch_warnings(action="error"):
        program.save(tmp_path / "m.json")


def test_bincount_gets_weights_in_the_dtype_of_its_sums(tmp_path):
    program, feeds = program_with("bincount", np.int64([1, 0, 1]), np.uint8([200, 3, 100]))
    program.save(path := tmp_path / "m.json")
    assert "cast" in [name for name, *_ in ops_in(path)]
    assert [each.tolist() for each in run(pir.load_program(path), **feeds).values()] == [[3, 300]]


def test_a_loaded_layer_or_static_program_keeps_its_version(tmp_path):
    program, _ = program_with("leaky_relu", normal(3))
    program.save(tmp_path / "old.json", json_version=1)
    tuned = pir.nn.Sequential(pir.jit.load(tmp_path, model_filename="old.json"), pir.nn.Tanh())
    pir.jit.save(tuned, tmp_path / "layer", [pir.static.InputSpec([3], "float64")])
    static, _, outputs = pir.static.load_inference_model(tmp_path / "old")
    fed = static._recorder.inputs
    pir.static.save_inference_model(tmp_path / "static", fed, outputs, program=static)
    assert version_of(tmp_path / "layer.json") == version_of(tmp_path / "static.json") == 1


def test_a_loop_value_is_declared_with_one_rank(tmp_path):
    parse(
        """%go = pd_op.data "go" : tensor<i1>
        %x = pd_op.data "x" : tensor<2x2xf32>
        %start = pd_op.data "start" : tensor<f32>
        %y = pir.while(%go, %start) : (tensor<i1>, tensor<f32>) -> tensor<*xf32> {
        ^bb0(%old: tensor<*xf32>):
          %stop = pd_op.logical_not(%go) : (tensor<i1>) -> tensor<i1>
          pir.yield %stop, %x : tensor<i1>, tensor<2x2xf32>
        }
        pd_op.fetch "y" = %y : tensor<*xf32>"""
    ).save(path := tmp_path / "m.json")
    assert [rank(type_) for name, _, type_ in ops_in(path) if name == "while"] == [0]


def test_a_detached_tensor_is_copied_once(tmp_path):
    program, _ = program_with("share_data", normal(3))
    for _ in range(2):
        program.save(path := tmp_path / "m.json")
        assert [name for name, *_ in ops_in(path)] == ["data", "assign", "share_data", "fetch"]
        program = pir.load_program(path)


def test_levels_are_dequantized_by_plain_ops(tmp_path):
    program, feeds = program_with("dequantize_linear", np.float32([127, -64]), np.float32([2]))
    program.save(path := tmp_path / "m.json")
    assert "dequantize_linear" not in [name for name, *_ in ops_in(path)]
    assert not differences(run(pir.load_program(path), **feeds), flat(run(program, **feeds)))


def test_lists_that_started_as_one_empty_array_stay_apart(tmp_path):
    def two_lists(x, n):
        doubles, squares = [], []
        for _ in range(n):
            doubles.append(2 * x)
            squares.append((x * x).astype("int64"))
        return pir.concat(doubles), pir.concat(squares)

    spec = pir.static.InputSpec([1]), pir.static.InputSpec([], "int64")
    text = str(pir.jit.to_static(two_lists, spec, full_graph=True).program)
    # Paddle makes its arrays without a dtype.
    text = re.sub(r"create_array\(.*?\)", "create_array(dtype = none)", text)
    merged = parse(text.replace("array<i64>", "array<f32>")).apply("cse")
    assert str(merged).count("create_array") == 1
    merged.save(path := tmp_path / "m.json")
    made = [each["dtype"]["D"] for name, each, _ in ops_in(path) if name == "create_array"]
    assert sorted(made) == ["float32", "int64"]
    # The counter starts from a zero that the first test reads too.
    assert [name for name, *_ in ops_in(path)].count("assign") == 1
    found = run(pir.load_program(path), x=[3.0], n=2)
    assert [each.tolist() for each in found.values()] == [[6, 6], [9, 9]]

"""Straight-through gradients, and quantized models as Paddle writes them and as ONNX gets them."""

import numpy as np
import onnx
import pytest
from exports.comparing import check
from op_harness import arguments, call, pulled_back

import xdsl_pir as pir
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.value import apply

F = np.float32
X, SCALE = F([[0.3, -4], [1, 2]]), F([2])


@pytest.mark.parametrize(
    ("name", "tensors", "attributes", "slope"),
    [
        ("quantize_linear", (F([2, 0.5]),), {"qmax": 7}, [[3.5], [14]]),
        ("quantize_linear", (SCALE,), {"only_observer": True}, 1),
        ("dequantize_linear", (F([7, 14]),), {"qmax": 7, "quant_axis": 1}, [1, 2]),
        ("fake_quantize_abs_max", (), {}, 127 / 4),
        ("fake_channel_wise_quantize_abs_max", (), {}, [[127 / 4], [127 / 2]]),
        ("fake_quantize_moving_average_abs_max", (SCALE, F([0]), F([0])), {}, 127 / 4),
        ("fake_quantize_range_abs_max", (SCALE,), {"is_test": True}, 127 / 2),
        ("fake_quantize_dequantize_abs_max", (), {}, 1),
        ("fake_quantize_dequantize_moving_average_abs_max", (SCALE,), {"is_test": True}, 1),
    ],
)
def test_gradients_go_straight_through(name, tensors, attributes, slope):
    _, *rest = arguments(lookup(name), (X, *tensors), attributes)

    def gradient(x, seed, *rest):
        return pulled_back(lambda x: [apply(name, x, *rest)[0]], 1)(x, seed)

    seed = F([[1, 2], [3, 4]])
    np.testing.assert_allclose(call(gradient, X, seed, *rest)[0], seed * slope, 1e-6)


def linear(op, results, operands, shape, axis, **changed):
    attributes = {"bit_length": 8, "is_test": "true", "only_observer": "false", "qmax": 127}
    attributes |= {"qmin": -128, "quant_axis": axis, "round_type": 0} | changed
    listed, vector = (
        ",".join(f"{key}:{value}" for key, value in attributes.items()),
        "tensor<1xf32>",
    )
    ids = ", ".join(f"%{results + offset}" for offset in range(4))
    tensor, inputs = f"tensor<{shape}xf32>", f"%{operands}, %1, %1, %1, %1"
    types = f"({tensor}, {', '.join([vector] * 4)}) -> {tensor}, {', '.join([vector] * 3)}"
    return f'({ids}) = "pd_op.{op}" ({inputs}) {{{listed}}} : {types}'


def quantized_model(tmp_path, **changed):
    """`x @ w`, where x is quantized as it runs, and w is stored as levels."""
    lines = (
        '(%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(undefined:0),shape:[2,2]}'
        " : () -> tensor<2x2xf32>",
        '(%1) = "builtin.parameter" () {parameter_name:"scale"} : () -> tensor<1xf32>',
        '(%2) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2x2xf32>',
        linear("quantize_linear_", 10, 0, "2x2", -1, **changed),
        linear("dequantize_linear_", 20, 10, "2x2", -1, **changed),
        linear("dequantize_linear", 30, 2, "2x2", 1, **changed),
        '(%3) = "pd_op.matmul" (%20, %30) {transpose_x:false,transpose_y:false}'
        " : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>",
        '() = "builtin.shadow_output" (%3) {output_name:"y"} : (tensor<2x2xf32>) ->',
    )
    (tmp_path / "model.txt").write_text("{\n" + "\n".join(lines) + "\n}\n")
    np.savez(tmp_path / "weights.npz", scale=SCALE, w=F([[7, -3], [0, 5]]))
    return pir.load_program(tmp_path / "model.txt", tmp_path / "weights.npz")


def graph_of(program, tmp_path):
    assert list(check(program, {"x": X}, "onnx")) == ["y"]  # In a test, no scale is updated.
    program.save(tmp_path / "model.onnx")
    return onnx.load(tmp_path / "model.onnx").graph


def test_onnx_gets_its_own_ops_and_weights_of_8_bits(tmp_path):
    graph = graph_of(quantized_model(tmp_path), tmp_path)
    kinds = [node.op_type for node in graph.node]
    assert kinds == ["QuantizeLinear", "DequantizeLinear", "DequantizeLinear", "MatMul"]
    (weights,) = (each for each in graph.initializer if each.name == graph.node[2].input[0])
    # Unsigned, since onnxruntime's product of unsigned by signed bytes saturates under AVX2.
    assert weights.data_type == onnx.TensorProto.UINT8
    np.testing.assert_array_equal(onnx.numpy_helper.to_array(weights), [[135, 125], [128, 133]])


@pytest.mark.parametrize("changed", [{"qmax": 7}, {"round_type": 1}])
def test_onnx_gets_a_formula_where_its_op_would_differ(tmp_path, changed):
    graph = graph_of(quantized_model(tmp_path, **changed), tmp_path)
    assert "QuantizeLinear" not in [node.op_type for node in graph.node]

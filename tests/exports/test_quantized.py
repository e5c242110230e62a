"""A quantized layer in ONNX, as onnxruntime fuses it into a product of integers."""

import numpy as np
import onnx
from support import parse
from support.consumers import exported

X, W, SCALE = "tensor<4x64xf32>", "tensor<64x8xf32>", "tensor<1xf32>"


def linear(name, result, operand, type_):
    inputs, outputs = f"{type_}, {SCALE}, none, none, none", f"{type_}, none, none, {SCALE}"
    return (
        f"%{result}, %{result}.1, %{result}.2, %{result}.3 = pd_op.{name}(%{operand}, %one, %no, "
        f"%no, %no, quant_axis = -1) : ({inputs}) -> ({outputs})"
    )


def test_the_highest_levels_do_not_saturate(tmp_path):
    program = parse(
        f"""%x = pd_op.data "x" : {X}
        %w = pir.parameter "w" : {W}
        %one = pd_op.constant dense<1.0> : {SCALE}
        %no = pir.none
        {linear("quantize_linear", "levels", "x", X)}
        {linear("dequantize_linear", "left", "levels", X)}
        {linear("dequantize_linear", "right", "w", W)}
        %y = pd_op.matmul(%left, %right) : ({X}, {W}) -> tensor<4x8xf32>
        pd_op.fetch "y" = %y : tensor<4x8xf32>""",
        w=np.full((64, 8), 127, np.float32),
    )
    program.save(path := tmp_path / "m.onnx")
    kinds = [node.op_type for node in onnx.load(path).graph.node]
    assert (kinds.count("QuantizeLinear"), kinds.count("DequantizeLinear")) == (1, 2)
    found = exported(program, "onnx")({"x": np.ones((4, 64), np.float32)})["y"]
    np.testing.assert_allclose(found, np.full((4, 8), 64), rtol=1e-5)

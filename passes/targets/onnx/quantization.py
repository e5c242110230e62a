"""Quantization to 8 bits, on the ops by which ONNX's runtimes know a quantized model."""

from dataclasses import replace

import numpy as np

from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.quantization import (
    TIES_TO_EVEN,
    Linear,
    dequantize_linear,
    nonzero_scale,
    quantize_linear,
)
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.lowering import literal
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

from ...lowering.builder import Tensor
from .primitives import node
from .whole_ops import Metas, Results, rule

_HIGHEST = np.iinfo(np.int8).max
_MIDDLE = 128
"""The zero point of weights, which are unsigned. Without VNNI, onnxruntime's products with signed
ones saturate at 16 bits, and can be far off."""


def _on_grid(kind: str, out: TensorMeta, x: Value, scale: Value, how: Linear) -> Value:
    """ONNX's scale is the step between two levels."""
    step = op.flatten(converted(scale, dtypes.float32), 0, -1) / how.qmax
    zero, dtype = (_MIDDLE, x.dtype) if x.dtype == dtypes.uint8 else (0, dtypes.int8)
    if how.quant_axis < 0 or step.dims == (1,):
        return node(kind, out, x, op.reshape(step, ()), literal(np.array(zero, dtype)))
    return node(kind, out, x, step, op.full_like(step, zero, dtype), axis=how.quant_axis)


@rule("quantize_linear", float32=True)
def _quantize(
    out: Metas, x: Value, scale: Value, zero: Value, accum: Value, state: Value, how: Linear
) -> Results:
    if how.only_observer or (how.qmax, how.round_type) != (_HIGHEST, TIES_TO_EVEN):
        return None
    *statistics, used = quantize_linear(x, scale, in_accum=accum, in_state=state, how=how)[1:]
    assert used is not None
    narrow = TensorMeta(out[0].dims, dtypes.int8)
    levels = _on_grid("QuantizeLinear", narrow, x, nonzero_scale(used), how)
    return node("Cast", out[0], levels, to=x.dtype), *statistics, used


def _made_by(kind: str, x: Value) -> ExternalOp | None:
    source = x.ssa.owner if isinstance(x, Tensor) else None
    return source if isinstance(source, ExternalOp) and source.key.data == f"onnx.{kind}" else None


def _as_bytes(x: Tensor) -> Value | None:
    """Levels are floats in Paddle. These are the same numbers, if they are sure to fit."""
    if x.data is not None:
        with np.errstate(invalid="ignore"):
            narrow = x.data.astype(np.int8)
        shifted = (narrow.astype(np.int16) + _MIDDLE).astype(np.uint8)
        return literal(np.asarray(shifted)) if (narrow == x.data).all() else None
    if x.dtype == dtypes.int8:
        return x
    if (cast := _made_by("Cast", x)) and tensor_meta(cast.operands[0].type).dtype == dtypes.int8:
        return Tensor(cast.operands[0], TensorMeta(x.type.dims, dtypes.int8))
    return None


@rule("dequantize_linear")
def _dequantize(
    out: Metas, x: Tensor, scale: Value, zero: Value, accum: Value, state: Value, how: Linear
) -> Results:
    if how.only_observer or scale.dtype != dtypes.float32 or (levels := _as_bytes(x)) is None:
        return None
    exact, *statistics = dequantize_linear(x, scale, in_accum=accum, in_state=state, how=how)
    whole = _on_grid("DequantizeLinear", out[0], levels, scale, how)
    assert exact is not None and isinstance(whole, Tensor)
    return replace(whole, data=exact.data), *statistics


@rule("matmul")
def _matmul(out: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value | None:
    """onnxruntime would round a float factor to 8 bits too, so there the weights are floats."""
    if y.data is None or not _made_by("DequantizeLinear", y) or _made_by("DequantizeLinear", x):
        return None
    return op.matmul(x, literal(y.data), turn_x, turn_y)

"""One IR op for each entry of the op table.

Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..fields import attribute, operand, result
from .table_op import TableOp

if TYPE_CHECKING:
    from collections.abc import Sequence

    from xdsl.ir import Attribute, Operation, SSAValue

    from xdsl_pir.ops import dtypes
    from xdsl_pir.ops.dtypes import DType
    from xdsl_pir.ops.value import Number

    Value = SSAValue | Operation
    Scalar = Number | Value
    IntArray = Sequence[int] | Value
    Types = Sequence[Attribute] | None

class ReluOp(TableOp):
    """The larger of x and 0."""
    name = "pd_op.relu"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ReluGradOp(TableOp):
    """The gradient of `relu`."""
    name = "pd_op.relu_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Relu6Op(TableOp):
    """x limited to the range from 0 to 6."""
    name = "pd_op.relu6"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class Relu6GradOp(TableOp):
    """The gradient of `relu6`."""
    name = "pd_op.relu6_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LeakyReluOp(TableOp):
    """x where it is positive, else x times a slope."""
    name = "pd_op.leaky_relu"
    x = operand(0)
    negative_slope = attribute("negative_slope")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, negative_slope: float = 0.02, *, result_types: Types = None) -> None: ...

class LeakyReluGradOp(TableOp):
    """The gradient of `leaky_relu`."""
    name = "pd_op.leaky_relu_grad"
    x = operand(0)
    out_grad = operand(1)
    negative_slope = attribute("negative_slope")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, negative_slope: float = 0.02, *, result_types: Types = None) -> None: ...

class ThresholdedReluOp(TableOp):
    """x where it exceeds a threshold, else a constant."""
    name = "pd_op.thresholded_relu"
    x = operand(0)
    threshold = attribute("threshold")
    value = attribute("value")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, threshold: float = 1.0, value: float = 0.0, *, result_types: Types = None) -> None: ...

class ThresholdedReluGradOp(TableOp):
    """The gradient of `thresholded_relu`."""
    name = "pd_op.thresholded_relu_grad"
    x = operand(0)
    out_grad = operand(1)
    threshold = attribute("threshold")
    value = attribute("value")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, threshold: float = 1.0, value: float = 0.0, *, result_types: Types = None) -> None: ...

class EluOp(TableOp):
    """x where it is positive, else alpha (exp(x) - 1)."""
    name = "pd_op.elu"
    x = operand(0)
    alpha = attribute("alpha")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, alpha: float = 1.0, *, result_types: Types = None) -> None: ...

class EluGradOp(TableOp):
    """The gradient of `elu`."""
    name = "pd_op.elu_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    alpha = attribute("alpha")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, alpha: float = 1.0, *, result_types: Types = None) -> None: ...

class SeluOp(TableOp):
    """elu times a scale."""
    name = "pd_op.selu"
    x = operand(0)
    scale = attribute("scale")
    alpha = attribute("alpha")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772, *, result_types: Types = None) -> None: ...

class SeluGradOp(TableOp):
    """The gradient of `selu`."""
    name = "pd_op.selu_grad"
    out = operand(0)
    out_grad = operand(1)
    scale = attribute("scale")
    alpha = attribute("alpha")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772, *, result_types: Types = None) -> None: ...

class CeluOp(TableOp):
    """x where it is positive, else alpha (exp(x / alpha) - 1)."""
    name = "pd_op.celu"
    x = operand(0)
    alpha = attribute("alpha")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, alpha: float = 1.0, *, result_types: Types = None) -> None: ...

class CeluGradOp(TableOp):
    """The gradient of `celu`."""
    name = "pd_op.celu_grad"
    x = operand(0)
    out_grad = operand(1)
    alpha = attribute("alpha")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, alpha: float = 1.0, *, result_types: Types = None) -> None: ...

class SigmoidOp(TableOp):
    """The logistic function, 1 / (1 + exp(-x))."""
    name = "pd_op.sigmoid"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SigmoidGradOp(TableOp):
    """The gradient of `sigmoid`."""
    name = "pd_op.sigmoid_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LogsigmoidOp(TableOp):
    """The logarithm of sigmoid(x)."""
    name = "pd_op.logsigmoid"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class LogsigmoidGradOp(TableOp):
    """The gradient of `logsigmoid`."""
    name = "pd_op.logsigmoid_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SiluOp(TableOp):
    """x times sigmoid(x)."""
    name = "pd_op.silu"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SiluGradOp(TableOp):
    """The gradient of `silu`."""
    name = "pd_op.silu_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SwishOp(TableOp):
    """Another name for silu."""
    name = "pd_op.swish"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SwishGradOp(TableOp):
    """The gradient of `swish`."""
    name = "pd_op.swish_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class GeluOp(TableOp):
    """x times the normal distribution function, or its approximation by tanh."""
    name = "pd_op.gelu"
    x = operand(0)
    approximate = attribute("approximate")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, approximate: bool = False, *, result_types: Types = None) -> None: ...

class GeluGradOp(TableOp):
    """The gradient of `gelu`."""
    name = "pd_op.gelu_grad"
    x = operand(0)
    out_grad = operand(1)
    approximate = attribute("approximate")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, approximate: bool = False, *, result_types: Types = None) -> None: ...

class SoftplusOp(TableOp):
    """log(1 + exp(beta x)) / beta, or x itself where beta x exceeds the threshold."""
    name = "pd_op.softplus"
    x = operand(0)
    beta = attribute("beta")
    threshold = attribute("threshold")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, beta: float = 1.0, threshold: float = 20.0, *, result_types: Types = None) -> None: ...

class SoftplusGradOp(TableOp):
    """The gradient of `softplus`."""
    name = "pd_op.softplus_grad"
    x = operand(0)
    out_grad = operand(1)
    beta = attribute("beta")
    threshold = attribute("threshold")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, beta: float = 1.0, threshold: float = 20.0, *, result_types: Types = None) -> None: ...

class MishOp(TableOp):
    """x times tanh(softplus(x)), where lambda is the threshold of softplus."""
    name = "pd_op.mish"
    x = operand(0)
    lambda_ = attribute("lambda")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, lambda_: float = 20.0, *, result_types: Types = None) -> None: ...

class MishGradOp(TableOp):
    """The gradient of `mish`."""
    name = "pd_op.mish_grad"
    x = operand(0)
    out_grad = operand(1)
    lambda_ = attribute("lambda")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, lambda_: float = 20.0, *, result_types: Types = None) -> None: ...

class SoftsignOp(TableOp):
    """x / (1 + abs(x))."""
    name = "pd_op.softsign"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SoftsignGradOp(TableOp):
    """The gradient of `softsign`."""
    name = "pd_op.softsign_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class StanhOp(TableOp):
    """scale_b tanh(scale_a x)."""
    name = "pd_op.stanh"
    x = operand(0)
    scale_a = attribute("scale_a")
    scale_b = attribute("scale_b")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale_a: float = 0.67, scale_b: float = 1.7159, *, result_types: Types = None) -> None: ...

class StanhGradOp(TableOp):
    """The gradient of `stanh`."""
    name = "pd_op.stanh_grad"
    x = operand(0)
    out_grad = operand(1)
    scale_a = attribute("scale_a")
    scale_b = attribute("scale_b")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, scale_a: float = 0.67, scale_b: float = 1.7159, *, result_types: Types = None) -> None: ...

class HardtanhOp(TableOp):
    """x limited to the range from t_min to t_max."""
    name = "pd_op.hardtanh"
    x = operand(0)
    t_min = attribute("t_min")
    t_max = attribute("t_max")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, t_min: float = 0.0, t_max: float = 24.0, *, result_types: Types = None) -> None: ...

class HardtanhGradOp(TableOp):
    """The gradient of `hardtanh`."""
    name = "pd_op.hardtanh_grad"
    x = operand(0)
    out_grad = operand(1)
    t_min = attribute("t_min")
    t_max = attribute("t_max")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, t_min: float = 0.0, t_max: float = 24.0, *, result_types: Types = None) -> None: ...

class HardsigmoidOp(TableOp):
    """slope x + offset, limited to the range from 0 to 1."""
    name = "pd_op.hardsigmoid"
    x = operand(0)
    slope = attribute("slope")
    offset = attribute("offset")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, slope: float = 0.2, offset: float = 0.5, *, result_types: Types = None) -> None: ...

class HardsigmoidGradOp(TableOp):
    """The gradient of `hardsigmoid`."""
    name = "pd_op.hardsigmoid_grad"
    out = operand(0)
    out_grad = operand(1)
    slope = attribute("slope")
    offset = attribute("offset")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, slope: float = 0.2, offset: float = 0.5, *, result_types: Types = None) -> None: ...

class HardswishOp(TableOp):
    """x relu6(x + 3) / 6."""
    name = "pd_op.hardswish"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class HardswishGradOp(TableOp):
    """The gradient of `hardswish`."""
    name = "pd_op.hardswish_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class HardshrinkOp(TableOp):
    """x, with 0 where its magnitude is below the threshold."""
    name = "pd_op.hardshrink"
    x = operand(0)
    threshold = attribute("threshold")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, threshold: float = 0.5, *, result_types: Types = None) -> None: ...

class HardshrinkGradOp(TableOp):
    """The gradient of `hardshrink`."""
    name = "pd_op.hardshrink_grad"
    x = operand(0)
    out_grad = operand(1)
    threshold = attribute("threshold")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, threshold: float = 0.5, *, result_types: Types = None) -> None: ...

class SoftshrinkOp(TableOp):
    """x moved towards 0 by the threshold, and no further."""
    name = "pd_op.softshrink"
    x = operand(0)
    threshold = attribute("threshold")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, threshold: float = 0.5, *, result_types: Types = None) -> None: ...

class SoftshrinkGradOp(TableOp):
    """The gradient of `softshrink`."""
    name = "pd_op.softshrink_grad"
    x = operand(0)
    out_grad = operand(1)
    threshold = attribute("threshold")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, threshold: float = 0.5, *, result_types: Types = None) -> None: ...

class TanhShrinkOp(TableOp):
    """x - tanh(x)."""
    name = "pd_op.tanh_shrink"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class TanhShrinkGradOp(TableOp):
    """The gradient of `tanh_shrink`."""
    name = "pd_op.tanh_shrink_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class PreluOp(TableOp):
    """leaky_relu with learned slopes, one in all, per channel or per element."""
    name = "pd_op.prelu"
    x = operand(0)
    alpha = operand(1)
    data_format = attribute("data_format")
    mode = attribute("mode")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, alpha: Value, data_format: str = "NCHW", mode: str = "all", *, result_types: Types = None) -> None: ...

class PreluGradOp(TableOp):
    """The gradient of `prelu`."""
    name = "pd_op.prelu_grad"
    x = operand(0)
    alpha = operand(1)
    out_grad = operand(2)
    data_format = attribute("data_format")
    mode = attribute("mode")
    x_grad = result(0)
    alpha_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, alpha: Value, out_grad: Value, data_format: str = "NCHW", mode: str = "all", *, result_types: Types = None) -> None: ...

class MaxoutOp(TableOp):
    """The largest of each `groups` neighbouring channels."""
    name = "pd_op.maxout"
    x = operand(0)
    groups = attribute("groups")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, groups: int, axis: int = 1, *, result_types: Types = None) -> None: ...

class MaxoutGradOp(TableOp):
    """The gradient of `maxout`."""
    name = "pd_op.maxout_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    groups = attribute("groups")
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, groups: int, axis: int = 1, *, result_types: Types = None) -> None: ...

class SwigluOp(TableOp):
    """Gives `silu(x) * y`. Without `y`, they are the halves of the last axis."""
    name = "pd_op.swiglu"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value | None = None, *, result_types: Types = None) -> None: ...

class SwigluGradOp(TableOp):
    """The gradient of `swiglu`."""
    name = "pd_op.swiglu_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value | None = ..., out_grad: Value = ..., *, result_types: Types = None) -> None: ...

class AddOp(TableOp):
    """The sum."""
    name = "pd_op.add"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class AddGradOp(TableOp):
    """The gradient of `add`."""
    name = "pd_op.add_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class SubtractOp(TableOp):
    """The difference."""
    name = "pd_op.subtract"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class SubtractGradOp(TableOp):
    """The gradient of `subtract`."""
    name = "pd_op.subtract_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class MultiplyOp(TableOp):
    """The product."""
    name = "pd_op.multiply"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class MultiplyGradOp(TableOp):
    """The gradient of `multiply`."""
    name = "pd_op.multiply_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class DivideOp(TableOp):
    """The quotient. That of integers rounds toward zero."""
    name = "pd_op.divide"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class DivideGradOp(TableOp):
    """The gradient of `divide`."""
    name = "pd_op.divide_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class FloorDivideOp(TableOp):
    """The quotient, rounded down."""
    name = "pd_op.floor_divide"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class RemainderOp(TableOp):
    """What `floor_divide` leaves, with the sign of `y`."""
    name = "pd_op.remainder"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class RemainderGradOp(TableOp):
    """The gradient of `remainder`."""
    name = "pd_op.remainder_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ElementwisePowOp(TableOp):
    """Raises `x` to the power `y`."""
    name = "pd_op.elementwise_pow"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class ElementwisePowGradOp(TableOp):
    """The gradient of `elementwise_pow`."""
    name = "pd_op.elementwise_pow_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MaximumOp(TableOp):
    """The larger one; NaN if either is."""
    name = "pd_op.maximum"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class MaximumGradOp(TableOp):
    """The gradient of `maximum`."""
    name = "pd_op.maximum_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MinimumOp(TableOp):
    """The smaller one; NaN if either is."""
    name = "pd_op.minimum"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class MinimumGradOp(TableOp):
    """The gradient of `minimum`."""
    name = "pd_op.minimum_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class FmaxOp(TableOp):
    """The larger one; NaN only if both are."""
    name = "pd_op.fmax"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class FmaxGradOp(TableOp):
    """The gradient of `fmax`."""
    name = "pd_op.fmax_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class FminOp(TableOp):
    """The smaller one; NaN only if both are."""
    name = "pd_op.fmin"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class FminGradOp(TableOp):
    """The gradient of `fmin`."""
    name = "pd_op.fmin_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Atan2Op(TableOp):
    """The angle of the point with ordinate `x` and abscissa `y`."""
    name = "pd_op.atan2"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class Atan2GradOp(TableOp):
    """The gradient of `atan2`."""
    name = "pd_op.atan2_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class HeavisideOp(TableOp):
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    name = "pd_op.heaviside"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class HeavisideGradOp(TableOp):
    """The gradient of `heaviside`."""
    name = "pd_op.heaviside_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CopysignOp(TableOp):
    """The magnitude of `x` with the sign of `y`."""
    name = "pd_op.copysign"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class CopysignGradOp(TableOp):
    """The gradient of `copysign`."""
    name = "pd_op.copysign_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class PowOp(TableOp):
    """Raises to the power of one number."""
    name = "pd_op.pow"
    x = operand(0)
    y = attribute("y")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Scalar = 1.0, *, result_types: Types = None) -> None: ...

class PowGradOp(TableOp):
    """The gradient of `pow`."""
    name = "pd_op.pow_grad"
    x = operand(0)
    out_grad = operand(1)
    y = attribute("y")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, y: Scalar = 1.0, *, result_types: Types = None) -> None: ...

class ScaleOp(TableOp):
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    name = "pd_op.scale"
    x = operand(0)
    scale = attribute("scale")
    bias = attribute("bias")
    bias_after_scale = attribute("bias_after_scale")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Scalar = 1.0, bias: Scalar = 0.0, bias_after_scale: bool = True, *, result_types: Types = None) -> None: ...

class ScaleGradOp(TableOp):
    """The gradient of `scale`."""
    name = "pd_op.scale_grad"
    out_grad = operand(0)
    scale = attribute("scale")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, scale: Scalar = 1.0, *, result_types: Types = None) -> None: ...

class IncrementOp(TableOp):
    """Adds one number."""
    name = "pd_op.increment"
    x = operand(0)
    value = attribute("value")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, value: float = 1.0, *, result_types: Types = None) -> None: ...

class ClipOp(TableOp):
    """Limits to the range from `min` to `max`."""
    name = "pd_op.clip"
    x = operand(0)
    min = attribute("min")
    max = attribute("max")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, min: Scalar, max: Scalar, *, result_types: Types = None) -> None: ...

class ClipGradOp(TableOp):
    """The gradient of `clip`."""
    name = "pd_op.clip_grad"
    x = operand(0)
    out_grad = operand(1)
    min = attribute("min")
    max = attribute("max")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, min: Scalar, max: Scalar, *, result_types: Types = None) -> None: ...

class LerpOp(TableOp):
    """Gives `x + weight * (y - x)`."""
    name = "pd_op.lerp"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, weight: Value, *, result_types: Types = None) -> None: ...

class LerpGradOp(TableOp):
    """The gradient of `lerp`."""
    name = "pd_op.lerp_grad"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    out = operand(3)
    out_grad = operand(4)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, weight: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AddNOp(TableOp):
    """The sum of tensors of one shape."""
    name = "pd_op.add_n"
    inputs = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, inputs: Value, *, result_types: Types = None) -> None: ...

class AddNGradOp(TableOp):
    """The gradient of `add_n`."""
    name = "pd_op.add_n_grad"
    inputs = operand(0)
    out_grad = operand(1)
    inputs_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, inputs: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class FmodOp(TableOp):
    """The remainder of x / y that has the sign of x."""
    name = "pd_op.fmod"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class GcdOp(TableOp):
    """The greatest common divisor, which is never negative."""
    name = "pd_op.gcd"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class FlashAttnOp(TableOp):
    """Scaled dot-product attention, by sample, position, head and feature. `k` and `v` may have fewer heads. The mask is added to the scores."""
    name = "pd_op.flash_attn"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    fixed_seed_offset = operand(3)
    attn_mask = operand(4)
    key = operand(5)
    dropout = attribute("dropout")
    causal = attribute("causal")
    return_softmax = attribute("return_softmax")
    is_test = attribute("is_test")
    rng_name = attribute("rng_name")
    out = result(0)
    softmax = result(1)
    softmax_lse = result(2)
    seed_offset = result(3)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, fixed_seed_offset: Value | None = None, attn_mask: Value | None = None, key: Value | None = None, dropout: float = 0.0, causal: bool = False, return_softmax: bool = False, is_test: bool = False, rng_name: str = "", *, result_types: Types = None) -> None: ...

class FlashAttnGradOp(TableOp):
    """The gradient of `flash_attn`."""
    name = "pd_op.flash_attn_grad"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    out = operand(3)
    softmax_lse = operand(4)
    seed_offset = operand(5)
    attn_mask = operand(6)
    out_grad = operand(7)
    dropout = attribute("dropout")
    causal = attribute("causal")
    q_grad = result(0)
    k_grad = result(1)
    v_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, out: Value, softmax_lse: Value, seed_offset: Value, attn_mask: Value | None = ..., out_grad: Value = ..., dropout: float = 0.0, causal: bool = False, *, result_types: Types = None) -> None: ...

class AssignOp(TableOp):
    """The same value."""
    name = "pd_op.assign"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AssignGradOp(TableOp):
    """The gradient of `assign`."""
    name = "pd_op.assign_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class AssignOutOp(TableOp):
    """The value of `x`, which the in-place form stores in `output`."""
    name = "pd_op.assign_out"
    x = operand(0)
    output = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, output: Value, *, result_types: Types = None) -> None: ...

class AssignOutGradOp(TableOp):
    """The gradient of `assign_out`."""
    name = "pd_op.assign_out_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ShareDataOp(TableOp):
    """The same value, through which no gradient passes."""
    name = "pd_op.share_data"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class HollowOp(TableOp):
    """A tensor of the type of `x` that holds no data."""
    name = "pd_op.hollow"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class CastOp(TableOp):
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    name = "pd_op.cast"
    x = operand(0)
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, dtype: DType | None, *, result_types: Types = None) -> None: ...

class CastGradOp(TableOp):
    """The gradient of `cast`."""
    name = "pd_op.cast_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ShapeOp(TableOp):
    """The shape, as int32."""
    name = "pd_op.shape"
    input = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, *, result_types: Types = None) -> None: ...

class Shape64Op(TableOp):
    """The shape, as int64."""
    name = "pd_op.shape64"
    input = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, *, result_types: Types = None) -> None: ...

class NumelOp(TableOp):
    """The number of elements."""
    name = "pd_op.numel"
    x = operand(0)
    size = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SelectInputOp(TableOp):
    """Gives `x` if the one element of `mask` is 0, and `y` if it is 1."""
    name = "pd_op.select_input"
    mask = operand(0)
    x = operand(1)
    y = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, mask: Value, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class SelectInputGradOp(TableOp):
    """The gradient of `select_input`."""
    name = "pd_op.select_input_grad"
    mask = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, mask: Value, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class IsEmptyOp(TableOp):
    """Whether there are no elements."""
    name = "pd_op.is_empty"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class YoloBoxOp(TableOp):
    """Decodes a YOLO head into boxes in pixels, and scores by class. Both are zero below `conf_thresh`."""
    name = "pd_op.yolo_box"
    x = operand(0)
    img_size = operand(1)
    anchors = attribute("anchors")
    class_num = attribute("class_num")
    conf_thresh = attribute("conf_thresh")
    downsample_ratio = attribute("downsample_ratio")
    clip_bbox = attribute("clip_bbox")
    scale_x_y = attribute("scale_x_y")
    iou_aware = attribute("iou_aware")
    iou_aware_factor = attribute("iou_aware_factor")
    boxes = result(0)
    scores = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, img_size: Value, anchors: Sequence[int] = (), class_num: int = 1, conf_thresh: float = 0.01, downsample_ratio: int = 32, clip_bbox: bool = True, scale_x_y: float = 1.0, iou_aware: bool = False, iou_aware_factor: float = 0.5, *, result_types: Types = None) -> None: ...

class PriorBoxOp(TableOp):
    """The anchor boxes of SSD for each cell of `input`, as fractions of `image`, and their variances."""
    name = "pd_op.prior_box"
    input = operand(0)
    image = operand(1)
    min_sizes = attribute("min_sizes")
    max_sizes = attribute("max_sizes")
    aspect_ratios = attribute("aspect_ratios")
    variances = attribute("variances")
    flip = attribute("flip")
    clip = attribute("clip")
    step_w = attribute("step_w")
    step_h = attribute("step_h")
    offset = attribute("offset")
    min_max_aspect_ratios_order = attribute("min_max_aspect_ratios_order")
    out = result(0)
    var = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, image: Value, min_sizes: Sequence[float], max_sizes: Sequence[float] = (), aspect_ratios: Sequence[float] = (), variances: Sequence[float] = (), flip: bool = True, clip: bool = True, step_w: float = 0.0, step_h: float = 0.0, offset: float = 0.5, min_max_aspect_ratios_order: bool = False, *, result_types: Types = None) -> None: ...

class BoxCoderOp(TableOp):
    """Encodes boxes as offsets from anchors, or decodes them."""
    name = "pd_op.box_coder"
    prior_box = operand(0)
    prior_box_var = operand(1)
    target_box = operand(2)
    code_type = attribute("code_type")
    box_normalized = attribute("box_normalized")
    axis = attribute("axis")
    variance = attribute("variance")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, prior_box: Value, prior_box_var: Value | None = ..., target_box: Value = ..., code_type: str = "encode_center_size", box_normalized: bool = True, axis: int = 0, variance: Sequence[float] = (), *, result_types: Types = None) -> None: ...

class PackedMatmulOp(TableOp):
    """`x` times a matrix, plus `bias`. The matrix is cut into `panels` of columns, as [panel, row, column]; columns past the bias are padding."""
    name = "pd_op.packed_matmul"
    x = operand(0)
    panels = operand(1)
    bias = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, panels: Value, bias: Value, *, result_types: Types = None) -> None: ...

class PackedConvolutionOp(TableOp):
    """A 2-D convolution plus `bias`, with a channels-last result. Each group's filters are cut into `panels`, as [panel, row, column, channel, filter]. `x` is channels last, unless it is `planar`."""
    name = "pd_op.packed_convolution"
    x = operand(0)
    panels = operand(1)
    bias = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    planar = attribute("planar")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, panels: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool, *, result_types: Types = None) -> None: ...

class DepthwiseChannelsLastOp(TableOp):
    """A 2-D convolution of each channel by itself, plus `bias`. The filter is [row, column, channel]."""
    name = "pd_op.depthwise_channels_last"
    x = operand(0)
    filter = operand(1)
    bias = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    same = attribute("same")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], same: bool, *, result_types: Types = None) -> None: ...

class PoolChannelsLastOp(TableOp):
    """`max_pool`, or else `average_pool`, of a channels-last tensor."""
    name = "pd_op.pool_channels_last"
    x = operand(0)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    is_max = attribute("is_max")
    exclusive = attribute("exclusive")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str, is_max: bool, exclusive: bool, *, result_types: Types = None) -> None: ...

class SumOfPixelsOp(TableOp):
    """The sum over all axes but the first and the last, which keeps them."""
    name = "pd_op.sum_of_pixels"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class WinogradConvolutionOp(TableOp):
    """A `packed_convolution` with a 3x3 window, in one group and in steps of 1. `transformed` must be the panels at the 36 points of Winograd's F(4x4, 3x3), which a kernel may use in their place."""
    name = "pd_op.winograd_convolution"
    x = operand(0)
    panels = operand(1)
    bias = operand(2)
    transformed = operand(3)
    paddings = attribute("paddings")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, panels: Value, bias: Value, transformed: Value, paddings: Sequence[int], *, result_types: Types = None) -> None: ...

class UnpackedWinogradOp(TableOp):
    """A channels-last convolution by a plain 3x3 `filter` in one group, for which a kernel may use Winograd's method. A `mirrored` filter has its first two axes swapped and its window reversed, as for the gradient of an input."""
    name = "pd_op.unpacked_winograd"
    x = operand(0)
    filter = operand(1)
    stride = attribute("stride")
    paddings = attribute("paddings")
    mirrored = attribute("mirrored")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, stride: int, paddings: Sequence[int], mirrored: bool, *, result_types: Types = None) -> None: ...

class FilterAdjointChannelsLastOp(TableOp):
    """A 2-D `convolution_filter_adjoint` for a channels-last `y`. So is `x`, unless it is `planar`."""
    name = "pd_op.filter_adjoint_channels_last"
    x = operand(0)
    y = operand(1)
    size = attribute("size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    planar = attribute("planar")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, size: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool, *, result_types: Types = None) -> None: ...

class WinogradInputAdjointOp(TableOp):
    """A channels-last `convolution_input_adjoint` for a 3x3 window in one group, with strides of 2 and paddings of 1, for which a kernel may use Winograd's method."""
    name = "pd_op.winograd_input_adjoint"
    y = operand(0)
    filter = operand(1)
    size = attribute("size")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, filter: Value, size: Sequence[int], *, result_types: Types = None) -> None: ...

class WinogradFilterAdjointOp(TableOp):
    """A `filter_adjoint_channels_last` for a 3x3 window in one group, for which a kernel may use Winograd's method."""
    name = "pd_op.winograd_filter_adjoint"
    x = operand(0)
    y = operand(1)
    stride = attribute("stride")
    paddings = attribute("paddings")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, stride: int, paddings: Sequence[int], *, result_types: Types = None) -> None: ...

class UnpoolChannelsLastOp(TableOp):
    """The gradient of a channels-last `max_pool` of `x`, where `y` is that of its result."""
    name = "pd_op.unpool_channels_last"
    x = operand(0)
    y = operand(1)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str, *, result_types: Types = None) -> None: ...

class ByteMatmulOp(TableOp):
    """A `packed_matmul` of uint8 by int8, summed in int32. The panels are [panel, four rows, column, row of the four]."""
    name = "pd_op.byte_matmul"
    x = operand(0)
    panels = operand(1)
    bias = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, panels: Value, bias: Value, *, result_types: Types = None) -> None: ...

class ByteConvolutionOp(TableOp):
    """A channels-last `packed_convolution` with the dtypes of `byte_matmul`, and its channels in fours as there. `x` is padded with 128."""
    name = "pd_op.byte_convolution"
    x = operand(0)
    panels = operand(1)
    bias = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, panels: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class RealOp(TableOp):
    """The real part."""
    name = "pd_op.real"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class RealGradOp(TableOp):
    """The gradient of `real`."""
    name = "pd_op.real_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ImagOp(TableOp):
    """The imaginary part."""
    name = "pd_op.imag"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ImagGradOp(TableOp):
    """The gradient of `imag`."""
    name = "pd_op.imag_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ConjOp(TableOp):
    """The complex conjugate."""
    name = "pd_op.conj"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ConjGradOp(TableOp):
    """The gradient of `conj`."""
    name = "pd_op.conj_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ComplexOp(TableOp):
    """Complex numbers from their two parts."""
    name = "pd_op.complex"
    real = operand(0)
    imag = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, real: Value, imag: Value, *, result_types: Types = None) -> None: ...

class ComplexGradOp(TableOp):
    """The gradient of `complex`."""
    name = "pd_op.complex_grad"
    real = operand(0)
    imag = operand(1)
    out_grad = operand(2)
    real_grad = result(0)
    imag_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, real: Value, imag: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AngleOp(TableOp):
    """The argument, from -pi to pi."""
    name = "pd_op.angle"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AngleGradOp(TableOp):
    """The gradient of `angle`."""
    name = "pd_op.angle_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AsRealOp(TableOp):
    """Puts the two parts along a new last axis."""
    name = "pd_op.as_real"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AsRealGradOp(TableOp):
    """The gradient of `as_real`."""
    name = "pd_op.as_real_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class AsComplexOp(TableOp):
    """Takes the two parts from a last axis of size 2."""
    name = "pd_op.as_complex"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AsComplexGradOp(TableOp):
    """The gradient of `as_complex`."""
    name = "pd_op.as_complex_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class Conv2dOp(TableOp):
    """Cross-correlation of images with a bank of filters."""
    name = "pd_op.conv2d"
    input = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    dilations = attribute("dilations")
    groups = attribute("groups")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", dilations: Sequence[int] = (1, 1), groups: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class Conv2dGradOp(TableOp):
    """The gradient of `conv2d`."""
    name = "pd_op.conv2d_grad"
    input = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    dilations = attribute("dilations")
    groups = attribute("groups")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", dilations: Sequence[int] = (1, 1), groups: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class DepthwiseConv2dOp(TableOp):
    """conv2d with a group for each input channel."""
    name = "pd_op.depthwise_conv2d"
    input = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class DepthwiseConv2dGradOp(TableOp):
    """The gradient of `depthwise_conv2d`."""
    name = "pd_op.depthwise_conv2d_grad"
    input = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class Conv3dOp(TableOp):
    """Cross-correlation of volumes with a bank of filters."""
    name = "pd_op.conv3d"
    input = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class Conv3dGradOp(TableOp):
    """The gradient of `conv3d`."""
    name = "pd_op.conv3d_grad"
    input = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class Conv2dTransposeOp(TableOp):
    """The adjoint of conv2d, which enlarges images."""
    name = "pd_op.conv2d_transpose"
    x = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class Conv2dTransposeGradOp(TableOp):
    """The gradient of `conv2d_transpose`."""
    name = "pd_op.conv2d_transpose_grad"
    x = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    x_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class DepthwiseConv2dTransposeOp(TableOp):
    """conv2d_transpose with a group for each input channel."""
    name = "pd_op.depthwise_conv2d_transpose"
    x = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class DepthwiseConv2dTransposeGradOp(TableOp):
    """The gradient of `depthwise_conv2d_transpose`."""
    name = "pd_op.depthwise_conv2d_transpose_grad"
    x = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    x_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class Conv3dTransposeOp(TableOp):
    """The adjoint of conv3d, which enlarges volumes."""
    name = "pd_op.conv3d_transpose"
    x = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_padding: Sequence[int] = (), output_size: Sequence[int] = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class Conv3dTransposeGradOp(TableOp):
    """The gradient of `conv3d_transpose`."""
    name = "pd_op.conv3d_transpose_grad"
    x = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    x_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_padding: Sequence[int] = (), output_size: Sequence[int] = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class ConvolutionOp(TableOp):
    """Grouped cross-correlation of any rank, channels first. Paddings come in pairs, unless `same` derives them."""
    name = "pd_op.convolution"
    x = operand(0)
    filter = operand(1)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class ConvolutionGradOp(TableOp):
    """The gradient of `convolution`."""
    name = "pd_op.convolution_grad"
    x = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    x_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, out_grad: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class ConvolutionInputAdjointOp(TableOp):
    """The adjoint of convolution in its input, whose spatial size is `size`."""
    name = "pd_op.convolution_input_adjoint"
    y = operand(0)
    filter = operand(1)
    size = attribute("size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, filter: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class ConvolutionInputAdjointGradOp(TableOp):
    """The gradient of `convolution_input_adjoint`."""
    name = "pd_op.convolution_input_adjoint_grad"
    y = operand(0)
    filter = operand(1)
    out_grad = operand(2)
    size = attribute("size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    y_grad = result(0)
    filter_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, y: Value, filter: Value, out_grad: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class ConvolutionFilterAdjointOp(TableOp):
    """The adjoint of convolution in its filter, whose spatial size is `size`."""
    name = "pd_op.convolution_filter_adjoint"
    x = operand(0)
    y = operand(1)
    size = attribute("size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class ConvolutionFilterAdjointGradOp(TableOp):
    """The gradient of `convolution_filter_adjoint`."""
    name = "pd_op.convolution_filter_adjoint_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    size = attribute("size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    groups = attribute("groups")
    same = attribute("same")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, *, result_types: Types = None) -> None: ...

class FullOp(TableOp):
    """A tensor filled with one number."""
    name = "pd_op.full"
    shape = attribute("shape")
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, shape: IntArray, value: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu", *, result_types: Types = None) -> None: ...

class FullLikeOp(TableOp):
    """A tensor of the shape of `x`, filled with one number."""
    name = "pd_op.full_like"
    x = operand(0)
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, value: Scalar, dtype: DType | None = None, place: str = "cpu", *, result_types: Types = None) -> None: ...

class FullWithTensorOp(TableOp):
    """A tensor filled with the one element of `value`."""
    name = "pd_op.full_with_tensor"
    value = operand(0)
    shape = attribute("shape")
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, value: Value, shape: IntArray, dtype: DType | None = dtypes.float32, *, result_types: Types = None) -> None: ...

class FullWithTensorGradOp(TableOp):
    """The gradient of `full_with_tensor`."""
    name = "pd_op.full_with_tensor_grad"
    value = operand(0)
    out_grad = operand(1)
    shape = attribute("shape")
    value_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, value: Value, out_grad: Value, shape: IntArray, *, result_types: Types = None) -> None: ...

class FullIntArrayOp(TableOp):
    """A vector of the given integers."""
    name = "pd_op.full_int_array"
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, value: Sequence[int], dtype: DType | None = dtypes.int64, place: str = "cpu", *, result_types: Types = None) -> None: ...

class AssignValueOp(TableOp):
    """A tensor of the given numbers, in row-major order."""
    name = "pd_op.assign_value"
    shape = attribute("shape")
    dtype = attribute("dtype")
    values = attribute("values")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, shape: Sequence[int], dtype: DType | None, values: Sequence[Number], place: str = "cpu", *, result_types: Types = None) -> None: ...

class EmptyOp(TableOp):
    """A tensor whose values do not matter. They are zeros."""
    name = "pd_op.empty"
    shape = attribute("shape")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, shape: IntArray, dtype: DType | None = dtypes.float32, place: str = "cpu", *, result_types: Types = None) -> None: ...

class EmptyLikeOp(TableOp):
    """As `empty`, with the shape of `x`."""
    name = "pd_op.empty_like"
    x = operand(0)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, dtype: DType | None = None, place: str = "cpu", *, result_types: Types = None) -> None: ...

class ArangeOp(TableOp):
    """The numbers from `start` up to but without `end`, `step` apart."""
    name = "pd_op.arange"
    start = operand(0)
    end = operand(1)
    step = operand(2)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, start: Value, end: Value, step: Value, dtype: DType | None, place: str = "cpu", *, result_types: Types = None) -> None: ...

class IotaOp(TableOp):
    """The int64 vector 0, 1, ..., `count` - 1."""
    name = "pd_op.iota"
    count = attribute("count")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, count: Scalar, *, result_types: Types = None) -> None: ...

class LinspaceOp(TableOp):
    """Evenly spaced numbers from `start` to `stop`, both included."""
    name = "pd_op.linspace"
    start = operand(0)
    stop = operand(1)
    number = operand(2)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, start: Value, stop: Value, number: Value, dtype: DType | None, place: str = "cpu", *, result_types: Types = None) -> None: ...

class EyeOp(TableOp):
    """A matrix with ones on its diagonal. It is square if `num_columns` is -1."""
    name = "pd_op.eye"
    num_rows = attribute("num_rows")
    num_columns = attribute("num_columns")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, num_rows: Scalar, num_columns: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu", *, result_types: Types = None) -> None: ...

class SequenceMaskOp(TableOp):
    """For each length, which of `max_len` positions lie before it. A negative `max_len` means the longest."""
    name = "pd_op.sequence_mask"
    x = operand(0)
    max_len = attribute("max_len")
    out_dtype = attribute("out_dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, max_len: Scalar, out_dtype: DType | None, *, result_types: Types = None) -> None: ...

class MulticlassNms3Op(TableOp):
    """Non-maximum suppression for each class. Gives rows of class, score and box, their positions, and their number in each image."""
    name = "pd_op.multiclass_nms3"
    bboxes = operand(0)
    scores = operand(1)
    rois_num = operand(2)
    score_threshold = attribute("score_threshold")
    nms_top_k = attribute("nms_top_k")
    keep_top_k = attribute("keep_top_k")
    nms_threshold = attribute("nms_threshold")
    normalized = attribute("normalized")
    nms_eta = attribute("nms_eta")
    background_label = attribute("background_label")
    out = result(0)
    index = result(1)
    nms_rois_num = result(2)
    if TYPE_CHECKING:
        def __init__(self, bboxes: Value, scores: Value, rois_num: Value | None = ..., score_threshold: float = ..., nms_top_k: int = ..., keep_top_k: int = ..., nms_threshold: float = 0.3, normalized: bool = True, nms_eta: float = 1.0, background_label: int = 0, *, result_types: Types = None) -> None: ...

class NmsOp(TableOp):
    """The positions of the boxes that overlap no earlier survivor by more than the threshold."""
    name = "pd_op.nms"
    x = operand(0)
    threshold = attribute("threshold")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, threshold: float = 1.0, *, result_types: Types = None) -> None: ...

class MatrixNmsOp(TableOp):
    """Lowers each box's score by its overlap with better ones of its class. Gives the best as `multiclass_nms3` does, highest first."""
    name = "pd_op.matrix_nms"
    bboxes = operand(0)
    scores = operand(1)
    score_threshold = attribute("score_threshold")
    nms_top_k = attribute("nms_top_k")
    keep_top_k = attribute("keep_top_k")
    post_threshold = attribute("post_threshold")
    use_gaussian = attribute("use_gaussian")
    gaussian_sigma = attribute("gaussian_sigma")
    background_label = attribute("background_label")
    normalized = attribute("normalized")
    out = result(0)
    index = result(1)
    roisnum = result(2)
    if TYPE_CHECKING:
        def __init__(self, bboxes: Value, scores: Value, score_threshold: float, nms_top_k: int, keep_top_k: int, post_threshold: float = 0.0, use_gaussian: bool = False, gaussian_sigma: float = 2.0, background_label: int = 0, normalized: bool = True, *, result_types: Types = None) -> None: ...

class PoissonOp(TableOp):
    """Draws from Poisson distributions with the rates in `x`."""
    name = "pd_op.poisson"
    x = operand(0)
    key = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, key: Value, *, result_types: Types = None) -> None: ...

class StandardGammaOp(TableOp):
    """Draws from gamma distributions of scale 1 with the shapes in `x`."""
    name = "pd_op.standard_gamma"
    x = operand(0)
    key = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, key: Value, *, result_types: Types = None) -> None: ...

class BinomialOp(TableOp):
    """Draws how many of `count` trials succeed, each with probability `prob`."""
    name = "pd_op.binomial"
    count = operand(0)
    prob = operand(1)
    key = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, count: Value, prob: Value, key: Value, *, result_types: Types = None) -> None: ...

class CheckedIndexOp(TableOp):
    """x as int64, once each element is found to be at least 0 and below `limit`. `what` names an element in the error."""
    name = "pd_op.checked_index"
    x = operand(0)
    limit = attribute("limit")
    what = attribute("what")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, limit: Scalar, what: str, *, result_types: Types = None) -> None: ...

class EmbeddingOp(TableOp):
    """The rows of a table, by id. The row padding_idx reads as zeros, unless that is -1."""
    name = "pd_op.embedding"
    x = operand(0)
    weight = operand(1)
    padding_idx = attribute("padding_idx")
    sparse = attribute("sparse")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, weight: Value, padding_idx: int = -1, sparse: bool = False, *, result_types: Types = None) -> None: ...

class EmbeddingGradOp(TableOp):
    """The gradient of `embedding`."""
    name = "pd_op.embedding_grad"
    x = operand(0)
    weight = operand(1)
    out_grad = operand(2)
    padding_idx = attribute("padding_idx")
    weight_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, weight: Value, out_grad: Value, padding_idx: int = -1, *, result_types: Types = None) -> None: ...

class OneHotOp(TableOp):
    """A new last axis, with 1 at each class and 0 elsewhere."""
    name = "pd_op.one_hot"
    x = operand(0)
    num_classes = attribute("num_classes")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, num_classes: Scalar, *, result_types: Types = None) -> None: ...

class QrOp(TableOp):
    """Factors each matrix into orthonormal columns and an upper triangle. In the mode `complete`, `q` is square; in the mode `r`, it is empty."""
    name = "pd_op.qr"
    x = operand(0)
    mode = attribute("mode")
    q = result(0)
    r = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mode: str = "reduced", *, result_types: Types = None) -> None: ...

class QrGradOp(TableOp):
    """The gradient of `qr`."""
    name = "pd_op.qr_grad"
    x = operand(0)
    q = operand(1)
    r = operand(2)
    q_grad = operand(3)
    r_grad = operand(4)
    mode = attribute("mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, q: Value, r: Value, q_grad: Value | None = ..., r_grad: Value = ..., mode: str = ..., *, result_types: Types = None) -> None: ...

class LuOp(TableOp):
    """Both triangular factors of each matrix, in one. Row i was swapped with row `pivots[i]`, and `infos` is the first pivot that is 0, if any. Both count from 1."""
    name = "pd_op.lu"
    x = operand(0)
    pivot = attribute("pivot")
    out = result(0)
    pivots = result(1)
    infos = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, pivot: bool = True, *, result_types: Types = None) -> None: ...

class LuGradOp(TableOp):
    """The gradient of `lu`."""
    name = "pd_op.lu_grad"
    x = operand(0)
    out = operand(1)
    pivots = operand(2)
    out_grad = operand(3)
    pivot = attribute("pivot")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, pivots: Value, out_grad: Value, pivot: bool, *, result_types: Types = None) -> None: ...

class LuUnpackOp(TableOp):
    """From the results of `lu`, the three matrices whose product is its input. Those that are not asked for are empty."""
    name = "pd_op.lu_unpack"
    x = operand(0)
    y = operand(1)
    unpack_ludata = attribute("unpack_ludata")
    unpack_pivots = attribute("unpack_pivots")
    pmat = result(0)
    l = result(1)
    u = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, unpack_ludata: bool = True, unpack_pivots: bool = True, *, result_types: Types = None) -> None: ...

class LuUnpackGradOp(TableOp):
    """The gradient of `lu_unpack`."""
    name = "pd_op.lu_unpack_grad"
    x = operand(0)
    y = operand(1)
    l = operand(2)
    u = operand(3)
    pmat = operand(4)
    l_grad = operand(5)
    u_grad = operand(6)
    unpack_ludata = attribute("unpack_ludata")
    unpack_pivots = attribute("unpack_pivots")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, l: Value, u: Value, pmat: Value, l_grad: Value, u_grad: Value, unpack_ludata: bool, unpack_pivots: bool, *, result_types: Types = None) -> None: ...

class LuSolveOp(TableOp):
    """Solves `a @ out = b`, given the results of `lu` for `a`. With `trans` \"T\" it takes the transpose of `a`, and with \"C\" the adjoint."""
    name = "pd_op.lu_solve"
    b = operand(0)
    lu = operand(1)
    pivots = operand(2)
    trans = attribute("trans")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, b: Value, lu: Value, pivots: Value, trans: str, *, result_types: Types = None) -> None: ...

class LuSolveGradOp(TableOp):
    """The gradient of `lu_solve`."""
    name = "pd_op.lu_solve_grad"
    b = operand(0)
    lu = operand(1)
    pivots = operand(2)
    out = operand(3)
    out_grad = operand(4)
    trans = attribute("trans")
    b_grad = result(0)
    lu_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, b: Value, lu: Value, pivots: Value, out: Value, out_grad: Value, trans: str, *, result_types: Types = None) -> None: ...

class CholeskySolveOp(TableOp):
    """Solves `a @ out = x`, given the Cholesky factor `y` of `a`."""
    name = "pd_op.cholesky_solve"
    x = operand(0)
    y = operand(1)
    upper = attribute("upper")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, upper: bool = False, *, result_types: Types = None) -> None: ...

class CholeskySolveGradOp(TableOp):
    """The gradient of `cholesky_solve`."""
    name = "pd_op.cholesky_solve_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    upper = attribute("upper")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out: Value, out_grad: Value, upper: bool, *, result_types: Types = None) -> None: ...

class AbsDoubleGradOp(TableOp):
    """The gradient of `abs_grad`."""
    name = "pd_op.abs_double_grad"
    x = operand(0)
    grad_x_grad = operand(1)
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class AcosDoubleGradOp(TableOp):
    """The gradient of `acos_grad`."""
    name = "pd_op.acos_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class AddDoubleGradOp(TableOp):
    """The gradient of `add_grad`."""
    name = "pd_op.add_double_grad"
    y = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    grad_y_grad = operand(3)
    axis = attribute("axis")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, grad_out: Value, grad_x_grad: Value | None = ..., grad_y_grad: Value | None = ..., axis: int = ..., *, result_types: Types = None) -> None: ...

class BatchNormDoubleGradOp(TableOp):
    """The gradient of `batch_norm_grad`."""
    name = "pd_op.batch_norm_double_grad"
    x = operand(0)
    scale = operand(1)
    out_mean = operand(2)
    out_variance = operand(3)
    saved_mean = operand(4)
    saved_variance = operand(5)
    grad_out = operand(6)
    grad_x_grad = operand(7)
    grad_scale_grad = operand(8)
    grad_bias_grad = operand(9)
    momentum = attribute("momentum")
    epsilon = attribute("epsilon")
    data_format = attribute("data_format")
    is_test = attribute("is_test")
    use_global_stats = attribute("use_global_stats")
    trainable_statistics = attribute("trainable_statistics")
    x_grad = result(0)
    scale_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., out_mean: Value | None = ..., out_variance: Value | None = ..., saved_mean: Value = ..., saved_variance: Value = ..., grad_out: Value = ..., grad_x_grad: Value | None = ..., grad_scale_grad: Value | None = ..., grad_bias_grad: Value | None = ..., momentum: float = ..., epsilon: float = ..., data_format: str = ..., is_test: bool = ..., use_global_stats: bool = ..., trainable_statistics: bool = ..., *, result_types: Types = None) -> None: ...

class BmmDoubleGradOp(TableOp):
    """The gradient of `bmm_grad`."""
    name = "pd_op.bmm_double_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_y_grad = operand(4)
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class CeluDoubleGradOp(TableOp):
    """The gradient of `celu_grad`."""
    name = "pd_op.celu_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    alpha = attribute("alpha")
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, alpha: float, *, result_types: Types = None) -> None: ...

class ClipDoubleGradOp(TableOp):
    """The gradient of `clip_grad`."""
    name = "pd_op.clip_double_grad"
    x = operand(0)
    grad_x_grad = operand(1)
    min = attribute("min")
    max = attribute("max")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_x_grad: Value, min: Scalar, max: Scalar, *, result_types: Types = None) -> None: ...

class Conv2dGradGradOp(TableOp):
    """The gradient of `conv2d_grad`."""
    name = "pd_op.conv2d_grad_grad"
    input = operand(0)
    filter = operand(1)
    grad_out = operand(2)
    grad_input_grad = operand(3)
    grad_filter_grad = operand(4)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    dilations = attribute("dilations")
    groups = attribute("groups")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None = ..., grad_filter_grad: Value | None = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., padding_algorithm: str = ..., dilations: Sequence[int] = ..., groups: int = ..., data_format: str = ..., *, result_types: Types = None) -> None: ...

class Conv2dTransposeDoubleGradOp(TableOp):
    """The gradient of `conv2d_transpose_grad`."""
    name = "pd_op.conv2d_transpose_double_grad"
    x = operand(0)
    filter = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_filter_grad = operand(4)
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_padding = attribute("output_padding")
    output_size = attribute("output_size")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    x_grad = result(0)
    filter_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, filter: Value, grad_out: Value, grad_x_grad: Value | None = ..., grad_filter_grad: Value | None = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., output_padding: Sequence[int] = ..., output_size: IntArray = ..., padding_algorithm: str = ..., groups: int = ..., dilations: Sequence[int] = ..., data_format: str = ..., *, result_types: Types = None) -> None: ...

class Conv3dDoubleGradOp(TableOp):
    """The gradient of `conv3d_grad`."""
    name = "pd_op.conv3d_double_grad"
    input = operand(0)
    filter = operand(1)
    grad_out = operand(2)
    grad_input_grad = operand(3)
    grad_filter_grad = operand(4)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None = ..., grad_filter_grad: Value | None = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., padding_algorithm: str = ..., groups: int = ..., dilations: Sequence[int] = ..., data_format: str = ..., *, result_types: Types = None) -> None: ...

class CosDoubleGradOp(TableOp):
    """The gradient of `cos_grad`."""
    name = "pd_op.cos_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class DepthwiseConv2dDoubleGradOp(TableOp):
    """The gradient of `depthwise_conv2d_grad`."""
    name = "pd_op.depthwise_conv2d_double_grad"
    input = operand(0)
    filter = operand(1)
    grad_out = operand(2)
    grad_input_grad = operand(3)
    grad_filter_grad = operand(4)
    strides = attribute("strides")
    paddings = attribute("paddings")
    padding_algorithm = attribute("padding_algorithm")
    groups = attribute("groups")
    dilations = attribute("dilations")
    data_format = attribute("data_format")
    input_grad = result(0)
    filter_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None = ..., grad_filter_grad: Value | None = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., padding_algorithm: str = ..., groups: int = ..., dilations: Sequence[int] = ..., data_format: str = ..., *, result_types: Types = None) -> None: ...

class DivideDoubleGradOp(TableOp):
    """The gradient of `divide_grad`."""
    name = "pd_op.divide_double_grad"
    y = operand(0)
    out = operand(1)
    grad_out = operand(2)
    grad_x = operand(3)
    grad_x_grad = operand(4)
    grad_y_grad = operand(5)
    axis = attribute("axis")
    y_grad = result(0)
    out_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, y: Value, out: Value, grad_out: Value, grad_x: Value | None = ..., grad_x_grad: Value | None = ..., grad_y_grad: Value | None = ..., axis: int = ..., *, result_types: Types = None) -> None: ...

class EluDoubleGradOp(TableOp):
    """The gradient of `elu_grad`."""
    name = "pd_op.elu_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    alpha = attribute("alpha")
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, alpha: float, *, result_types: Types = None) -> None: ...

class ExpDoubleGradOp(TableOp):
    """The gradient of `exp_grad`."""
    name = "pd_op.exp_double_grad"
    out = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class GatherNdDoubleGradOp(TableOp):
    """The gradient of `gather_nd_grad`."""
    name = "pd_op.gather_nd_double_grad"
    grad_out = operand(0)
    index = operand(1)
    grad_x_grad = operand(2)
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, grad_out: Value, index: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class IndexAddDoubleGradOp(TableOp):
    """The gradient of `index_add_grad`."""
    name = "pd_op.index_add_double_grad"
    index = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    grad_add_value_grad = operand(3)
    axis = attribute("axis")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, index: Value, grad_out: Value, grad_x_grad: Value | None = ..., grad_add_value_grad: Value | None = ..., axis: int = ..., *, result_types: Types = None) -> None: ...

class IndexPutDoubleGradOp(TableOp):
    """The gradient of `index_put_grad`."""
    name = "pd_op.index_put_double_grad"
    x = operand(0)
    indices = operand(1)
    value = operand(2)
    grad_x_grad = operand(3)
    grad_value_grad = operand(4)
    accumulate = attribute("accumulate")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, value: Value, grad_x_grad: Value | None = ..., grad_value_grad: Value | None = ..., accumulate: bool = ..., *, result_types: Types = None) -> None: ...

class InstanceNormDoubleGradOp(TableOp):
    """The gradient of `instance_norm_grad`."""
    name = "pd_op.instance_norm_double_grad"
    x = operand(0)
    fwd_scale = operand(1)
    saved_mean = operand(2)
    saved_variance = operand(3)
    grad_y = operand(4)
    grad_x_grad = operand(5)
    grad_scale_grad = operand(6)
    grad_bias_grad = operand(7)
    epsilon = attribute("epsilon")
    x_grad = result(0)
    fwd_scale_grad = result(1)
    grad_y_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, fwd_scale: Value | None = ..., saved_mean: Value = ..., saved_variance: Value = ..., grad_y: Value = ..., grad_x_grad: Value | None = ..., grad_scale_grad: Value | None = ..., grad_bias_grad: Value | None = ..., epsilon: float = ..., *, result_types: Types = None) -> None: ...

class LeakyReluDoubleGradOp(TableOp):
    """The gradient of `leaky_relu_grad`."""
    name = "pd_op.leaky_relu_double_grad"
    x = operand(0)
    grad_x_grad = operand(1)
    negative_slope = attribute("negative_slope")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_x_grad: Value, negative_slope: float, *, result_types: Types = None) -> None: ...

class LogDoubleGradOp(TableOp):
    """The gradient of `log_grad`."""
    name = "pd_op.log_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class MatmulDoubleGradOp(TableOp):
    """The gradient of `matmul_grad`."""
    name = "pd_op.matmul_double_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_y_grad = operand(4)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, transpose_x: bool = False, transpose_y: bool = False, *, result_types: Types = None) -> None: ...

class MultiplyDoubleGradOp(TableOp):
    """The gradient of `multiply_grad`."""
    name = "pd_op.multiply_double_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_y_grad = operand(4)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, axis: int = -1, *, result_types: Types = None) -> None: ...

class Pad3dDoubleGradOp(TableOp):
    """The gradient of `pad3d_grad`."""
    name = "pd_op.pad3d_double_grad"
    grad_x_grad = operand(0)
    paddings = attribute("paddings")
    mode = attribute("mode")
    pad_value = attribute("pad_value")
    data_format = attribute("data_format")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, grad_x_grad: Value, paddings: IntArray, mode: str, pad_value: float, data_format: str, *, result_types: Types = None) -> None: ...

class PadDoubleGradOp(TableOp):
    """The gradient of `pad_grad`."""
    name = "pd_op.pad_double_grad"
    grad_x_grad = operand(0)
    paddings = attribute("paddings")
    pad_value = attribute("pad_value")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, grad_x_grad: Value, paddings: Sequence[int], pad_value: Scalar, *, result_types: Types = None) -> None: ...

class Pool2dDoubleGradOp(TableOp):
    """The gradient of `pool2d_grad`."""
    name = "pd_op.pool2d_double_grad"
    x = operand(0)
    grad_x_grad = operand(1)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    ceil_mode = attribute("ceil_mode")
    exclusive = attribute("exclusive")
    data_format = attribute("data_format")
    pooling_type = attribute("pooling_type")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    padding_algorithm = attribute("padding_algorithm")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_x_grad: Value, kernel_size: IntArray, strides: Sequence[int], paddings: Sequence[int], ceil_mode: bool, exclusive: bool, data_format: str, pooling_type: str, global_pooling: bool, adaptive: bool, padding_algorithm: str, *, result_types: Types = None) -> None: ...

class PowDoubleGradOp(TableOp):
    """The gradient of `pow_grad`."""
    name = "pd_op.pow_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    y = attribute("y")
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, y: Scalar, *, result_types: Types = None) -> None: ...

class ReluDoubleGradOp(TableOp):
    """The gradient of `relu_grad`."""
    name = "pd_op.relu_double_grad"
    out = operand(0)
    grad_x_grad = operand(1)
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class ReshapeDoubleGradOp(TableOp):
    """The gradient of `reshape_grad`."""
    name = "pd_op.reshape_double_grad"
    grad_out = operand(0)
    grad_x_grad = operand(1)
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class RsqrtDoubleGradOp(TableOp):
    """The gradient of `rsqrt_grad`."""
    name = "pd_op.rsqrt_double_grad"
    out = operand(0)
    grad_x = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_x: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SigmoidDoubleGradOp(TableOp):
    """The gradient of `sigmoid_grad`."""
    name = "pd_op.sigmoid_double_grad"
    out = operand(0)
    fwd_grad_out = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    fwd_grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out: Value, fwd_grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SiluDoubleGradOp(TableOp):
    """The gradient of `silu_grad`."""
    name = "pd_op.silu_double_grad"
    x = operand(0)
    out = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SinDoubleGradOp(TableOp):
    """The gradient of `sin_grad`."""
    name = "pd_op.sin_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SoftplusDoubleGradOp(TableOp):
    """The gradient of `softplus_grad`."""
    name = "pd_op.softplus_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    beta = attribute("beta")
    threshold = attribute("threshold")
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, beta: float, threshold: float, *, result_types: Types = None) -> None: ...

class SqrtDoubleGradOp(TableOp):
    """The gradient of `sqrt_grad`."""
    name = "pd_op.sqrt_double_grad"
    out = operand(0)
    grad_x = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_x: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SquareDoubleGradOp(TableOp):
    """The gradient of `square_grad`."""
    name = "pd_op.square_double_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    x_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class SubtractDoubleGradOp(TableOp):
    """The gradient of `subtract_grad`."""
    name = "pd_op.subtract_double_grad"
    y = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    grad_y_grad = operand(3)
    axis = attribute("axis")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, grad_out: Value, grad_x_grad: Value | None = ..., grad_y_grad: Value | None = ..., axis: int = ..., *, result_types: Types = None) -> None: ...

class TakeAlongAxisDoubleGradOp(TableOp):
    """The gradient of `take_along_axis_grad`."""
    name = "pd_op.take_along_axis_double_grad"
    indices = operand(0)
    grad_arr_grad = operand(1)
    axis = attribute("axis")
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, indices: Value, grad_arr_grad: Value, axis: int, *, result_types: Types = None) -> None: ...

class TanhDoubleGradOp(TableOp):
    """The gradient of `tanh_grad`."""
    name = "pd_op.tanh_double_grad"
    out = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    grad_out_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_out: Value, grad_x_grad: Value, *, result_types: Types = None) -> None: ...

class WhereDoubleGradOp(TableOp):
    """The gradient of `where_grad`."""
    name = "pd_op.where_double_grad"
    condition = operand(0)
    grad_x_grad = operand(1)
    grad_y_grad = operand(2)
    grad_out_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, condition: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class AbsTripleGradOp(TableOp):
    """The gradient of `abs_double_grad`."""
    name = "pd_op.abs_triple_grad"
    x = operand(0)
    grad_out_grad_grad = operand(1)
    grad_x_grad_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out_grad_grad: Value, *, result_types: Types = None) -> None: ...

class AddTripleGradOp(TableOp):
    """The gradient of `add_double_grad`."""
    name = "pd_op.add_triple_grad"
    grad_grad_x = operand(0)
    grad_grad_y = operand(1)
    grad_grad_out_grad = operand(2)
    axis = attribute("axis")
    grad_grad_x_grad = result(0)
    grad_grad_y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, grad_grad_x: Value, grad_grad_y: Value, grad_grad_out_grad: Value, axis: int, *, result_types: Types = None) -> None: ...

class CosTripleGradOp(TableOp):
    """The gradient of `cos_double_grad`."""
    name = "pd_op.cos_triple_grad"
    x = operand(0)
    grad_out_forward = operand(1)
    grad_x_grad_forward = operand(2)
    grad_x_grad = operand(3)
    grad_out_grad_grad = operand(4)
    x_grad = result(0)
    grad_out_forward_grad = result(1)
    grad_x_grad_forward_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out_forward: Value | None = None, grad_x_grad_forward: Value | None = None, grad_x_grad: Value | None = None, grad_out_grad_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class MatmulTripleGradOp(TableOp):
    """The gradient of `matmul_double_grad`."""
    name = "pd_op.matmul_triple_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_grad_x = operand(3)
    grad_grad_y = operand(4)
    grad_x_grad = operand(5)
    grad_y_grad = operand(6)
    grad_grad_out_grad = operand(7)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)
    grad_grad_x_grad = result(3)
    grad_grad_y_grad = result(4)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, grad_out: Value, grad_grad_x: Value, grad_grad_y: Value, grad_x_grad: Value | None = ..., grad_y_grad: Value | None = ..., grad_grad_out_grad: Value | None = ..., transpose_x: bool = ..., transpose_y: bool = ..., *, result_types: Types = None) -> None: ...

class MultiplyTripleGradOp(TableOp):
    """The gradient of `multiply_double_grad`."""
    name = "pd_op.multiply_triple_grad"
    x = operand(0)
    y = operand(1)
    fwd_grad_out = operand(2)
    fwd_grad_grad_x = operand(3)
    fwd_grad_grad_y = operand(4)
    grad_x_grad = operand(5)
    grad_y_grad = operand(6)
    grad_grad_out_grad = operand(7)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    fwd_grad_out_grad = result(2)
    fwd_grad_grad_x_grad = result(3)
    fwd_grad_grad_y_grad = result(4)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, fwd_grad_out: Value, fwd_grad_grad_x: Value | None = ..., fwd_grad_grad_y: Value | None = ..., grad_x_grad: Value | None = ..., grad_y_grad: Value | None = ..., grad_grad_out_grad: Value | None = ..., axis: int = ..., *, result_types: Types = None) -> None: ...

class PowTripleGradOp(TableOp):
    """The gradient of `pow_double_grad`."""
    name = "pd_op.pow_triple_grad"
    x = operand(0)
    grad_out = operand(1)
    grad_grad_x = operand(2)
    grad_x_grad = operand(3)
    grad_grad_out_grad = operand(4)
    y = attribute("y")
    x_grad = result(0)
    grad_out_grad = result(1)
    grad_grad_x_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out: Value, grad_grad_x: Value, grad_x_grad: Value | None = ..., grad_grad_out_grad: Value | None = ..., y: Scalar = ..., *, result_types: Types = None) -> None: ...

class SigmoidTripleGradOp(TableOp):
    """The gradient of `sigmoid_double_grad`."""
    name = "pd_op.sigmoid_triple_grad"
    out = operand(0)
    fwd_grad_out = operand(1)
    grad_grad_x = operand(2)
    grad_out_grad = operand(3)
    grad_grad_out_grad = operand(4)
    out_grad = result(0)
    fwd_grad_out_grad = result(1)
    grad_grad_x_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, out: Value, fwd_grad_out: Value, grad_grad_x: Value, grad_out_grad: Value | None = None, grad_grad_out_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class SinTripleGradOp(TableOp):
    """The gradient of `sin_double_grad`."""
    name = "pd_op.sin_triple_grad"
    x = operand(0)
    grad_out_forward = operand(1)
    grad_x_grad_forward = operand(2)
    grad_x_grad = operand(3)
    grad_out_grad_grad = operand(4)
    x_grad = result(0)
    grad_out_forward_grad = result(1)
    grad_x_grad_forward_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grad_out_forward: Value | None = None, grad_x_grad_forward: Value | None = None, grad_x_grad: Value | None = None, grad_out_grad_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class TanhTripleGradOp(TableOp):
    """The gradient of `tanh_double_grad`."""
    name = "pd_op.tanh_triple_grad"
    out = operand(0)
    grad_out_forward = operand(1)
    grad_x_grad_forward = operand(2)
    grad_out_new_grad = operand(3)
    grad_out_grad_grad = operand(4)
    out_grad = result(0)
    grad_out_forward_grad = result(1)
    grad_x_grad_forward_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, out: Value, grad_out_forward: Value, grad_x_grad_forward: Value, grad_out_new_grad: Value | None = None, grad_out_grad_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class PadOp(TableOp):
    """Adds a constant before and after each axis. A negative amount crops."""
    name = "pd_op.pad"
    x = operand(0)
    paddings = attribute("paddings")
    pad_value = attribute("pad_value")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, paddings: Sequence[int], pad_value: Scalar = 0.0, *, result_types: Types = None) -> None: ...

class PadGradOp(TableOp):
    """The gradient of `pad`."""
    name = "pd_op.pad_grad"
    x = operand(0)
    out_grad = operand(1)
    paddings = attribute("paddings")
    pad_value = attribute("pad_value")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, paddings: Sequence[int], pad_value: Scalar = 0.0, *, result_types: Types = None) -> None: ...

class Pad3dOp(TableOp):
    """Pads the spatial axes of volumes, last axis first, in constant, reflect, replicate or circular mode."""
    name = "pd_op.pad3d"
    x = operand(0)
    paddings = attribute("paddings")
    mode = attribute("mode")
    pad_value = attribute("pad_value")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, paddings: IntArray, mode: str = "constant", pad_value: float = 0.0, data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class Pad3dGradOp(TableOp):
    """The gradient of `pad3d`."""
    name = "pd_op.pad3d_grad"
    x = operand(0)
    out_grad = operand(1)
    paddings = attribute("paddings")
    mode = attribute("mode")
    pad_value = attribute("pad_value")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, paddings: IntArray, mode: str = "constant", pad_value: float = 0.0, data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class UnfoldOp(TableOp):
    """Lays each window of an image out as a column."""
    name = "pd_op.unfold"
    x = operand(0)
    kernel_sizes = attribute("kernel_sizes")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], *, result_types: Types = None) -> None: ...

class UnfoldGradOp(TableOp):
    """The gradient of `unfold`."""
    name = "pd_op.unfold_grad"
    x = operand(0)
    out_grad = operand(1)
    kernel_sizes = attribute("kernel_sizes")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], *, result_types: Types = None) -> None: ...

class FoldOp(TableOp):
    """The adjoint of unfold, which adds columns back into an image."""
    name = "pd_op.fold"
    x = operand(0)
    output_sizes = attribute("output_sizes")
    kernel_sizes = attribute("kernel_sizes")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, output_sizes: Sequence[int], kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], *, result_types: Types = None) -> None: ...

class FoldGradOp(TableOp):
    """The gradient of `fold`."""
    name = "pd_op.fold_grad"
    x = operand(0)
    out_grad = operand(1)
    output_sizes = attribute("output_sizes")
    kernel_sizes = attribute("kernel_sizes")
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, output_sizes: Sequence[int], kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], *, result_types: Types = None) -> None: ...

class PixelShuffleOp(TableOp):
    """Moves channels into square blocks of pixels."""
    name = "pd_op.pixel_shuffle"
    x = operand(0)
    upscale_factor = attribute("upscale_factor")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, upscale_factor: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class PixelShuffleGradOp(TableOp):
    """The gradient of `pixel_shuffle`."""
    name = "pd_op.pixel_shuffle_grad"
    out_grad = operand(0)
    upscale_factor = attribute("upscale_factor")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, upscale_factor: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class PixelUnshuffleOp(TableOp):
    """Moves square blocks of pixels into channels."""
    name = "pd_op.pixel_unshuffle"
    x = operand(0)
    downscale_factor = attribute("downscale_factor")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, downscale_factor: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class PixelUnshuffleGradOp(TableOp):
    """The gradient of `pixel_unshuffle`."""
    name = "pd_op.pixel_unshuffle_grad"
    out_grad = operand(0)
    downscale_factor = attribute("downscale_factor")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, downscale_factor: int = 1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class ChannelShuffleOp(TableOp):
    """Interleaves groups of channels."""
    name = "pd_op.channel_shuffle"
    x = operand(0)
    groups = attribute("groups")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, groups: int, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class ChannelShuffleGradOp(TableOp):
    """The gradient of `channel_shuffle`."""
    name = "pd_op.channel_shuffle_grad"
    out_grad = operand(0)
    groups = attribute("groups")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, groups: int, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class TemporalShiftOp(TableOp):
    """In each clip of `seg_num` frames, delays one share of the channels by a frame and advances the next."""
    name = "pd_op.temporal_shift"
    x = operand(0)
    seg_num = attribute("seg_num")
    shift_ratio = attribute("shift_ratio")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, seg_num: int, shift_ratio: float = 0.25, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class TemporalShiftGradOp(TableOp):
    """The gradient of `temporal_shift`."""
    name = "pd_op.temporal_shift_grad"
    out_grad = operand(0)
    seg_num = attribute("seg_num")
    shift_ratio = attribute("shift_ratio")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, seg_num: int, shift_ratio: float = 0.25, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class IndexSelectOp(TableOp):
    """The slices along an axis that a vector of indices names."""
    name = "pd_op.index_select"
    x = operand(0)
    index = operand(1)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class IndexSelectGradOp(TableOp):
    """The gradient of `index_select`."""
    name = "pd_op.index_select_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, out_grad: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class IndexAddOp(TableOp):
    """Adds to the slices that `index_select` would give."""
    name = "pd_op.index_add"
    x = operand(0)
    index = operand(1)
    add_value = operand(2)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, add_value: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class IndexAddGradOp(TableOp):
    """The gradient of `index_add`."""
    name = "pd_op.index_add_grad"
    index = operand(0)
    add_value = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    add_value_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, index: Value, add_value: Value, out_grad: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class GatherOp(TableOp):
    """As `index_select`. A 0-D index drops the axis."""
    name = "pd_op.gather"
    x = operand(0)
    index = operand(1)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, axis: Scalar = 0, *, result_types: Types = None) -> None: ...

class GatherGradOp(TableOp):
    """The gradient of `gather`."""
    name = "pd_op.gather_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, out_grad: Value, axis: Scalar = 0, *, result_types: Types = None) -> None: ...

class ScatterOp(TableOp):
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    name = "pd_op.scatter"
    x = operand(0)
    index = operand(1)
    updates = operand(2)
    overwrite = attribute("overwrite")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, updates: Value, overwrite: bool = True, *, result_types: Types = None) -> None: ...

class ScatterGradOp(TableOp):
    """The gradient of `scatter`."""
    name = "pd_op.scatter_grad"
    index = operand(0)
    updates = operand(1)
    out_grad = operand(2)
    overwrite = attribute("overwrite")
    x_grad = result(0)
    updates_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, index: Value, updates: Value, out_grad: Value, overwrite: bool = True, *, result_types: Types = None) -> None: ...

class GatherNdOp(TableOp):
    """The slices whose leading coordinates lie along the last axis of `index`."""
    name = "pd_op.gather_nd"
    x = operand(0)
    index = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, *, result_types: Types = None) -> None: ...

class GatherNdGradOp(TableOp):
    """The gradient of `gather_nd`."""
    name = "pd_op.gather_nd_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ScatterNdAddOp(TableOp):
    """Adds to the slices that `gather_nd` would give."""
    name = "pd_op.scatter_nd_add"
    x = operand(0)
    index = operand(1)
    updates = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, updates: Value, *, result_types: Types = None) -> None: ...

class ScatterNdAddGradOp(TableOp):
    """The gradient of `scatter_nd_add`."""
    name = "pd_op.scatter_nd_add_grad"
    index = operand(0)
    updates = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    updates_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, index: Value, updates: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TakeAlongAxisOp(TableOp):
    """For each index, the element at that position along the axis."""
    name = "pd_op.take_along_axis"
    arr = operand(0)
    indices = operand(1)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, arr: Value, indices: Value, axis: int, *, result_types: Types = None) -> None: ...

class TakeAlongAxisGradOp(TableOp):
    """The gradient of `take_along_axis`."""
    name = "pd_op.take_along_axis_grad"
    arr = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    arr_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, arr: Value, indices: Value, out_grad: Value, axis: int, *, result_types: Types = None) -> None: ...

class PutAlongAxisOp(TableOp):
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    name = "pd_op.put_along_axis"
    arr = operand(0)
    indices = operand(1)
    values = operand(2)
    axis = attribute("axis")
    reduce = attribute("reduce")
    include_self = attribute("include_self")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, arr: Value, indices: Value, values: Value, axis: int, reduce: str = "assign", include_self: bool = True, *, result_types: Types = None) -> None: ...

class PutAlongAxisGradOp(TableOp):
    """The gradient of `put_along_axis`."""
    name = "pd_op.put_along_axis_grad"
    arr = operand(0)
    indices = operand(1)
    values = operand(2)
    out = operand(3)
    out_grad = operand(4)
    axis = attribute("axis")
    reduce = attribute("reduce")
    include_self = attribute("include_self")
    arr_grad = result(0)
    values_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, arr: Value, indices: Value, values: Value, out: Value, out_grad: Value, axis: int, reduce: str = "assign", include_self: bool = True, *, result_types: Types = None) -> None: ...

class IndexSampleOp(TableOp):
    """For each row, the elements that its row of indices names."""
    name = "pd_op.index_sample"
    x = operand(0)
    index = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, *, result_types: Types = None) -> None: ...

class IndexSampleGradOp(TableOp):
    """The gradient of `index_sample`."""
    name = "pd_op.index_sample_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class IndexPutOp(TableOp):
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    name = "pd_op.index_put"
    x = operand(0)
    indices = operand(1)
    value = operand(2)
    accumulate = attribute("accumulate")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, value: Value, accumulate: bool = False, *, result_types: Types = None) -> None: ...

class IndexPutGradOp(TableOp):
    """The gradient of `index_put`."""
    name = "pd_op.index_put_grad"
    x = operand(0)
    indices = operand(1)
    value = operand(2)
    out_grad = operand(3)
    accumulate = attribute("accumulate")
    x_grad = result(0)
    value_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, value: Value, out_grad: Value, accumulate: bool = False, *, result_types: Types = None) -> None: ...

class MaskedSelectOp(TableOp):
    """A vector of the elements where `mask` holds."""
    name = "pd_op.masked_select"
    x = operand(0)
    mask = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, *, result_types: Types = None) -> None: ...

class MaskedSelectGradOp(TableOp):
    """The gradient of `masked_select`."""
    name = "pd_op.masked_select_grad"
    x = operand(0)
    mask = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class RepeatInterleaveOp(TableOp):
    """Repeats each slice along an axis."""
    name = "pd_op.repeat_interleave"
    x = operand(0)
    repeats = attribute("repeats")
    axis = attribute("axis")
    output_size = attribute("output_size")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, repeats: int, axis: int, output_size: int = -1, *, result_types: Types = None) -> None: ...

class RepeatInterleaveGradOp(TableOp):
    """The gradient of `repeat_interleave`."""
    name = "pd_op.repeat_interleave_grad"
    x = operand(0)
    out_grad = operand(1)
    repeats = attribute("repeats")
    axis = attribute("axis")
    output_size = attribute("output_size")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, repeats: int, axis: int, output_size: int = -1, *, result_types: Types = None) -> None: ...

class RepeatInterleaveWithTensorIndexOp(TableOp):
    """Repeats each slice along an axis its own number of times."""
    name = "pd_op.repeat_interleave_with_tensor_index"
    x = operand(0)
    repeats = operand(1)
    axis = attribute("axis")
    output_size = attribute("output_size")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, repeats: Value, axis: int, output_size: int = -1, *, result_types: Types = None) -> None: ...

class RepeatInterleaveWithTensorIndexGradOp(TableOp):
    """The gradient of `repeat_interleave_with_tensor_index`."""
    name = "pd_op.repeat_interleave_with_tensor_index_grad"
    x = operand(0)
    repeats = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    output_size = attribute("output_size")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, repeats: Value, out_grad: Value, axis: int, output_size: int = -1, *, result_types: Types = None) -> None: ...

class TakeSlicesOp(TableOp):
    """As `numpy.take`, for indices of any shape that are known to be in range and not negative."""
    name = "pd_op.take_slices"
    x = operand(0)
    index = operand(1)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, axis: int, *, result_types: Types = None) -> None: ...

class ScatterRowsOp(TableOp):
    """Merges rows[i] into x[index[i]], by assign, add, multiply, maximum or minimum. The indices are as for `take_slices`."""
    name = "pd_op.scatter_rows"
    x = operand(0)
    index = operand(1)
    rows = operand(2)
    combine = attribute("combine")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, index: Value, rows: Value, combine: str, *, result_types: Types = None) -> None: ...

class NearestInterpOp(TableOp):
    """Resizes by taking the nearest element."""
    name = "pd_op.nearest_interp"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = None, size_tensor: Value | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "nearest", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class NearestInterpGradOp(TableOp):
    """The gradient of `nearest_interp`."""
    name = "pd_op.nearest_interp_grad"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    output_grad = operand(4)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = ..., size_tensor: Value | None = ..., scale_tensor: Value | None = ..., output_grad: Value = ..., data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "nearest", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class LinearInterpOp(TableOp):
    """Resizes one axis by linear interpolation."""
    name = "pd_op.linear_interp"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = None, size_tensor: Value | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "linear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class LinearInterpGradOp(TableOp):
    """The gradient of `linear_interp`."""
    name = "pd_op.linear_interp_grad"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    output_grad = operand(4)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = ..., size_tensor: Value | None = ..., scale_tensor: Value | None = ..., output_grad: Value = ..., data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "linear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class BilinearInterpOp(TableOp):
    """Resizes two axes by linear interpolation."""
    name = "pd_op.bilinear_interp"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = None, size_tensor: Value | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bilinear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class BilinearInterpGradOp(TableOp):
    """The gradient of `bilinear_interp`."""
    name = "pd_op.bilinear_interp_grad"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    output_grad = operand(4)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = ..., size_tensor: Value | None = ..., scale_tensor: Value | None = ..., output_grad: Value = ..., data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bilinear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class TrilinearInterpOp(TableOp):
    """Resizes three axes by linear interpolation."""
    name = "pd_op.trilinear_interp"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = None, size_tensor: Value | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "trilinear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class TrilinearInterpGradOp(TableOp):
    """The gradient of `trilinear_interp`."""
    name = "pd_op.trilinear_interp_grad"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    output_grad = operand(4)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = ..., size_tensor: Value | None = ..., scale_tensor: Value | None = ..., output_grad: Value = ..., data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "trilinear", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class BicubicInterpOp(TableOp):
    """Resizes two axes by cubic convolution."""
    name = "pd_op.bicubic_interp"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = None, size_tensor: Value | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bicubic", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class BicubicInterpGradOp(TableOp):
    """The gradient of `bicubic_interp`."""
    name = "pd_op.bicubic_interp_grad"
    x = operand(0)
    out_size = operand(1)
    size_tensor = operand(2)
    scale_tensor = operand(3)
    output_grad = operand(4)
    data_format = attribute("data_format")
    out_d = attribute("out_d")
    out_h = attribute("out_h")
    out_w = attribute("out_w")
    scale = attribute("scale")
    interp_method = attribute("interp_method")
    align_corners = attribute("align_corners")
    align_mode = attribute("align_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_size: Value | None = ..., size_tensor: Value | None = ..., scale_tensor: Value | None = ..., output_grad: Value = ..., data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bicubic", align_corners: bool = True, align_mode: int = 1, *, result_types: Types = None) -> None: ...

class ResampleOp(TableOp):
    """Resizes one axis to `length`. A `scale` of 0 is the ratio of the lengths. `alignment` is corners, centers or origin."""
    name = "pd_op.resample"
    x = operand(0)
    axis = attribute("axis")
    length = attribute("length")
    scale = attribute("scale")
    method = attribute("method")
    alignment = attribute("alignment")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str, *, result_types: Types = None) -> None: ...

class ResampleGradOp(TableOp):
    """The gradient of `resample`."""
    name = "pd_op.resample_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    length = attribute("length")
    scale = attribute("scale")
    method = attribute("method")
    alignment = attribute("alignment")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str, *, result_types: Types = None) -> None: ...

class ResampleAdjointOp(TableOp):
    """The adjoint of resample, for an input of that `length`."""
    name = "pd_op.resample_adjoint"
    y = operand(0)
    axis = attribute("axis")
    length = attribute("length")
    scale = attribute("scale")
    method = attribute("method")
    alignment = attribute("alignment")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str, *, result_types: Types = None) -> None: ...

class ResampleAdjointGradOp(TableOp):
    """The gradient of `resample_adjoint`."""
    name = "pd_op.resample_adjoint_grad"
    y = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    length = attribute("length")
    scale = attribute("scale")
    method = attribute("method")
    alignment = attribute("alignment")
    y_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, out_grad: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str, *, result_types: Types = None) -> None: ...

class ConcatOp(TableOp):
    """Joins tensors along an axis."""
    name = "pd_op.concat"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Scalar = 0, *, result_types: Types = None) -> None: ...

class ConcatGradOp(TableOp):
    """The gradient of `concat`."""
    name = "pd_op.concat_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: Scalar = 0, *, result_types: Types = None) -> None: ...

class StackOp(TableOp):
    """Joins tensors along a new axis."""
    name = "pd_op.stack"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class StackGradOp(TableOp):
    """The gradient of `stack`."""
    name = "pd_op.stack_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class SplitOp(TableOp):
    """Cuts an axis into parts of the given sizes, one of which may be -1."""
    name = "pd_op.split"
    x = operand(0)
    sections = attribute("sections")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, sections: IntArray, axis: Scalar, *, result_types: Types = None) -> None: ...

class SplitGradOp(TableOp):
    """The gradient of `split`."""
    name = "pd_op.split_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axis: Scalar, *, result_types: Types = None) -> None: ...

class SplitWithNumOp(TableOp):
    """Cuts an axis into equal parts."""
    name = "pd_op.split_with_num"
    x = operand(0)
    num = attribute("num")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, num: int, axis: Scalar, *, result_types: Types = None) -> None: ...

class SplitWithNumGradOp(TableOp):
    """The gradient of `split_with_num`."""
    name = "pd_op.split_with_num_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axis: Scalar, *, result_types: Types = None) -> None: ...

class UnbindOp(TableOp):
    """The slices along an axis, without that axis."""
    name = "pd_op.unbind"
    input = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class UnbindGradOp(TableOp):
    """The gradient of `unbind`."""
    name = "pd_op.unbind_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class UnstackOp(TableOp):
    """As `unbind`. `num`, unless 0, states the size of the axis."""
    name = "pd_op.unstack"
    x = operand(0)
    axis = attribute("axis")
    num = attribute("num")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = 0, num: int = 0, *, result_types: Types = None) -> None: ...

class UnstackGradOp(TableOp):
    """The gradient of `unstack`."""
    name = "pd_op.unstack_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axis: int = 0, *, result_types: Types = None) -> None: ...

class ReshapeOp(TableOp):
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    name = "pd_op.reshape"
    x = operand(0)
    shape = attribute("shape")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, shape: IntArray, *, result_types: Types = None) -> None: ...

class ReshapeGradOp(TableOp):
    """The gradient of `reshape`."""
    name = "pd_op.reshape_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ReshapeAsOp(TableOp):
    """The same elements in the shape of `target`."""
    name = "pd_op.reshape_as"
    x = operand(0)
    target = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, target: Value, *, result_types: Types = None) -> None: ...

class ReshapeAsGradOp(TableOp):
    """The gradient of `reshape_as`."""
    name = "pd_op.reshape_as_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TransposeOp(TableOp):
    """Reorders the axes."""
    name = "pd_op.transpose"
    x = operand(0)
    perm = attribute("perm")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, perm: Sequence[int], *, result_types: Types = None) -> None: ...

class TransposeGradOp(TableOp):
    """The gradient of `transpose`."""
    name = "pd_op.transpose_grad"
    out_grad = operand(0)
    perm = attribute("perm")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, perm: Sequence[int], *, result_types: Types = None) -> None: ...

class SqueezeOp(TableOp):
    """Drops those of the given axes, or of all, whose size is 1."""
    name = "pd_op.squeeze"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), *, result_types: Types = None) -> None: ...

class SqueezeGradOp(TableOp):
    """The gradient of `squeeze`."""
    name = "pd_op.squeeze_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: IntArray = (), *, result_types: Types = None) -> None: ...

class UnsqueezeOp(TableOp):
    """Inserts axes of size 1, one after another."""
    name = "pd_op.unsqueeze"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), *, result_types: Types = None) -> None: ...

class UnsqueezeGradOp(TableOp):
    """The gradient of `unsqueeze`."""
    name = "pd_op.unsqueeze_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: IntArray = (), *, result_types: Types = None) -> None: ...

class FlattenOp(TableOp):
    """Merges a range of axes, both ends included."""
    name = "pd_op.flatten"
    x = operand(0)
    start_axis = attribute("start_axis")
    stop_axis = attribute("stop_axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, start_axis: int = 1, stop_axis: int = 1, *, result_types: Types = None) -> None: ...

class FlattenGradOp(TableOp):
    """The gradient of `flatten`."""
    name = "pd_op.flatten_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ExpandOp(TableOp):
    """Broadcasts to a shape, in which -1 keeps a size."""
    name = "pd_op.expand"
    x = operand(0)
    shape = attribute("shape")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, shape: IntArray = (), *, result_types: Types = None) -> None: ...

class ExpandGradOp(TableOp):
    """The gradient of `expand`."""
    name = "pd_op.expand_grad"
    x = operand(0)
    out_grad = operand(1)
    shape = attribute("shape")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, shape: IntArray = (), *, result_types: Types = None) -> None: ...

class ExpandAsOp(TableOp):
    """Broadcasts to the shape of `y`, or without it to `target_shape`."""
    name = "pd_op.expand_as"
    x = operand(0)
    y = operand(1)
    target_shape = attribute("target_shape")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value | None = None, target_shape: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class ExpandAsGradOp(TableOp):
    """The gradient of `expand_as`."""
    name = "pd_op.expand_as_grad"
    x = operand(0)
    out_grad = operand(1)
    target_shape = attribute("target_shape")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, target_shape: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class BroadcastTensorsOp(TableOp):
    """Broadcasts tensors against each other."""
    name = "pd_op.broadcast_tensors"
    input = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, *, result_types: Types = None) -> None: ...

class BroadcastTensorsGradOp(TableOp):
    """The gradient of `broadcast_tensors`."""
    name = "pd_op.broadcast_tensors_grad"
    input = operand(0)
    out_grad = operand(1)
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MeshgridOp(TableOp):
    """Spreads each vector along its own axis of a common grid."""
    name = "pd_op.meshgrid"
    inputs = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, inputs: Value, *, result_types: Types = None) -> None: ...

class MeshgridGradOp(TableOp):
    """The gradient of `meshgrid`."""
    name = "pd_op.meshgrid_grad"
    inputs = operand(0)
    out_grad = operand(1)
    inputs_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, inputs: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TileOp(TableOp):
    """Repeats the whole tensor along each axis."""
    name = "pd_op.tile"
    x = operand(0)
    repeat_times = attribute("repeat_times")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, repeat_times: IntArray = (), *, result_types: Types = None) -> None: ...

class TileGradOp(TableOp):
    """The gradient of `tile`."""
    name = "pd_op.tile_grad"
    x = operand(0)
    out_grad = operand(1)
    repeat_times = attribute("repeat_times")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, repeat_times: IntArray = (), *, result_types: Types = None) -> None: ...

class FlipOp(TableOp):
    """Reverses some axes."""
    name = "pd_op.flip"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int], *, result_types: Types = None) -> None: ...

class FlipGradOp(TableOp):
    """The gradient of `flip`."""
    name = "pd_op.flip_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axis: Sequence[int], *, result_types: Types = None) -> None: ...

class RollOp(TableOp):
    """Rotates along some axes, or the flattened tensor if none is given."""
    name = "pd_op.roll"
    x = operand(0)
    shifts = attribute("shifts")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, shifts: IntArray = (), axis: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class RollGradOp(TableOp):
    """The gradient of `roll`."""
    name = "pd_op.roll_grad"
    x = operand(0)
    out_grad = operand(1)
    shifts = attribute("shifts")
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, shifts: IntArray = (), axis: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class PinvOp(TableOp):
    """The pseudoinverse of each matrix. Singular values of up to `rcond` times the largest count as 0."""
    name = "pd_op.pinv"
    x = operand(0)
    rcond = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, rcond: Value, *, result_types: Types = None) -> None: ...

class PinvGradOp(TableOp):
    """The gradient of `pinv`."""
    name = "pd_op.pinv_grad"
    x = operand(0)
    rcond = operand(1)
    out = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, rcond: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LstsqOp(TableOp):
    """The shortest solution that brings `x @ solution` nearest to `y`. Every `driver` uses the SVD, and decides which of the other results are empty."""
    name = "pd_op.lstsq"
    x = operand(0)
    y = operand(1)
    rcond = attribute("rcond")
    driver = attribute("driver")
    solution = result(0)
    residuals = result(1)
    rank = result(2)
    singular_values = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, rcond: Scalar = 0.0, driver: str = "gels", *, result_types: Types = None) -> None: ...

class LstsqGradOp(TableOp):
    """The gradient of `lstsq`."""
    name = "pd_op.lstsq_grad"
    x = operand(0)
    y = operand(1)
    solution_grad = operand(2)
    residuals_grad = operand(3)
    singular_values_grad = operand(4)
    rcond = attribute("rcond")
    driver = attribute("driver")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, solution_grad: Value | None = ..., residuals_grad: Value | None = ..., singular_values_grad: Value | None = ..., rcond: Scalar = ..., driver: str = ..., *, result_types: Types = None) -> None: ...

class MatrixRankAtolRtolOp(TableOp):
    """How many singular values exceed both `atol`, and `rtol` times the largest. Without `rtol` and a positive `atol`, the bound is that of rounding."""
    name = "pd_op.matrix_rank_atol_rtol"
    x = operand(0)
    atol = operand(1)
    rtol = operand(2)
    hermitian = attribute("hermitian")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, atol: Value, rtol: Value | None = None, hermitian: bool = False, *, result_types: Types = None) -> None: ...

class MatrixRankTolOp(TableOp):
    """How many singular values exceed a bound, or with `use_default_tol` that of rounding."""
    name = "pd_op.matrix_rank_tol"
    x = operand(0)
    atol_tensor = operand(1)
    use_default_tol = attribute("use_default_tol")
    hermitian = attribute("hermitian")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, atol_tensor: Value, use_default_tol: bool = True, hermitian: bool = False, *, result_types: Types = None) -> None: ...

class MatrixRankOp(TableOp):
    """As `matrix_rank_tol`, with a number for the bound."""
    name = "pd_op.matrix_rank"
    x = operand(0)
    tol = attribute("tol")
    use_default_tol = attribute("use_default_tol")
    hermitian = attribute("hermitian")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, tol: float, use_default_tol: bool = True, hermitian: bool = False, *, result_types: Types = None) -> None: ...

class MatmulOp(TableOp):
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    name = "pd_op.matmul"
    x = operand(0)
    y = operand(1)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, transpose_x: bool = False, transpose_y: bool = False, *, result_types: Types = None) -> None: ...

class MatmulGradOp(TableOp):
    """The gradient of `matmul`."""
    name = "pd_op.matmul_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, transpose_x: bool = False, transpose_y: bool = False, *, result_types: Types = None) -> None: ...

class BmmOp(TableOp):
    """The products of two equally long batches of matrices."""
    name = "pd_op.bmm"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class BmmGradOp(TableOp):
    """The gradient of `bmm`."""
    name = "pd_op.bmm_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MvOp(TableOp):
    """The product of a matrix and a vector."""
    name = "pd_op.mv"
    x = operand(0)
    vec = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, vec: Value, *, result_types: Types = None) -> None: ...

class MvGradOp(TableOp):
    """The gradient of `mv`."""
    name = "pd_op.mv_grad"
    x = operand(0)
    vec = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    vec_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, vec: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class DotOp(TableOp):
    """The inner product of two vectors, or of each pair of rows."""
    name = "pd_op.dot"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class DotGradOp(TableOp):
    """The gradient of `dot`."""
    name = "pd_op.dot_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AddmmOp(TableOp):
    """Gives `beta * input + alpha * matmul(x, y)`."""
    name = "pd_op.addmm"
    input = operand(0)
    x = operand(1)
    y = operand(2)
    beta = attribute("beta")
    alpha = attribute("alpha")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, x: Value, y: Value, beta: float = 1.0, alpha: float = 1.0, *, result_types: Types = None) -> None: ...

class AddmmGradOp(TableOp):
    """The gradient of `addmm`."""
    name = "pd_op.addmm_grad"
    input = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    alpha = attribute("alpha")
    beta = attribute("beta")
    input_grad = result(0)
    x_grad = result(1)
    y_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, input: Value, x: Value, y: Value, out_grad: Value, alpha: float = 1.0, beta: float = 1.0, *, result_types: Types = None) -> None: ...

class MultiDotOp(TableOp):
    """The product of a chain of matrices, in a cheap order. The first and the last may be vectors."""
    name = "pd_op.multi_dot"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class MultiDotGradOp(TableOp):
    """The gradient of `multi_dot`."""
    name = "pd_op.multi_dot_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class EinsumOp(TableOp):
    """A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty."""
    name = "pd_op.einsum"
    x = operand(0)
    equation = attribute("equation")
    out = result(0)
    inner_cache = result(1)
    xshape = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, equation: str, *, result_types: Types = None) -> None: ...

class EinsumGradOp(TableOp):
    """The gradient of `einsum`."""
    name = "pd_op.einsum_grad"
    x = operand(0)
    inner_cache = operand(1)
    out_grad = operand(2)
    equation = attribute("equation")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, inner_cache: Value, out_grad: Value, equation: str, *, result_types: Types = None) -> None: ...

class KronOp(TableOp):
    """The Kronecker product."""
    name = "pd_op.kron"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class KronGradOp(TableOp):
    """The gradient of `kron`."""
    name = "pd_op.kron_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CrossOp(TableOp):
    """The cross product along an axis of size 3. Axis 9 means the first such."""
    name = "pd_op.cross"
    x = operand(0)
    y = operand(1)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, axis: int = 9, *, result_types: Types = None) -> None: ...

class CrossGradOp(TableOp):
    """The gradient of `cross`."""
    name = "pd_op.cross_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, axis: int = 9, *, result_types: Types = None) -> None: ...

class BilinearOp(TableOp):
    """Gives `x @ weight[k] @ y + bias[k]` for each row and each `k`."""
    name = "pd_op.bilinear"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    bias = operand(3)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, weight: Value, bias: Value | None = None, *, result_types: Types = None) -> None: ...

class BilinearGradOp(TableOp):
    """The gradient of `bilinear`."""
    name = "pd_op.bilinear_grad"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)
    weight_grad = result(2)
    bias_grad = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, weight: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class EqualOp(TableOp):
    """Whether `x == y`."""
    name = "pd_op.equal"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class NotEqualOp(TableOp):
    """Whether `x != y`."""
    name = "pd_op.not_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LessThanOp(TableOp):
    """Whether `x < y`."""
    name = "pd_op.less_than"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LessEqualOp(TableOp):
    """Whether `x <= y`."""
    name = "pd_op.less_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class GreaterThanOp(TableOp):
    """Whether `x > y`."""
    name = "pd_op.greater_than"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class GreaterEqualOp(TableOp):
    """Whether `x >= y`."""
    name = "pd_op.greater_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LogicalAndOp(TableOp):
    """Whether both are nonzero."""
    name = "pd_op.logical_and"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LogicalOrOp(TableOp):
    """Whether either is nonzero."""
    name = "pd_op.logical_or"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LogicalXorOp(TableOp):
    """Whether exactly one is nonzero."""
    name = "pd_op.logical_xor"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class LogicalNotOp(TableOp):
    """Whether it is zero."""
    name = "pd_op.logical_not"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class BitwiseAndOp(TableOp):
    """The bits that are set in both."""
    name = "pd_op.bitwise_and"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class BitwiseOrOp(TableOp):
    """The bits that are set in either."""
    name = "pd_op.bitwise_or"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class BitwiseXorOp(TableOp):
    """The bits that are set in exactly one."""
    name = "pd_op.bitwise_xor"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class BitwiseNotOp(TableOp):
    """Flips every bit."""
    name = "pd_op.bitwise_not"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class BitwiseLeftShiftOp(TableOp):
    """Shifts left by `y` bits."""
    name = "pd_op.bitwise_left_shift"
    x = operand(0)
    y = operand(1)
    is_arithmetic = attribute("is_arithmetic")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, is_arithmetic: bool = True, *, result_types: Types = None) -> None: ...

class BitwiseRightShiftOp(TableOp):
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    name = "pd_op.bitwise_right_shift"
    x = operand(0)
    y = operand(1)
    is_arithmetic = attribute("is_arithmetic")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, is_arithmetic: bool = True, *, result_types: Types = None) -> None: ...

class IsnanOp(TableOp):
    """Whether it is NaN."""
    name = "pd_op.isnan"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class IsinfOp(TableOp):
    """Whether it is infinite."""
    name = "pd_op.isinf"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class IsfiniteOp(TableOp):
    """Whether it is neither infinite nor NaN."""
    name = "pd_op.isfinite"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class IscloseOp(TableOp):
    """Whether `abs(x - y) <= atol + rtol * abs(y)`."""
    name = "pd_op.isclose"
    x = operand(0)
    y = operand(1)
    rtol = attribute("rtol")
    atol = attribute("atol")
    equal_nan = attribute("equal_nan")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False, *, result_types: Types = None) -> None: ...

class AllcloseOp(TableOp):
    """Whether `isclose` holds everywhere."""
    name = "pd_op.allclose"
    x = operand(0)
    y = operand(1)
    rtol = attribute("rtol")
    atol = attribute("atol")
    equal_nan = attribute("equal_nan")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False, *, result_types: Types = None) -> None: ...

class EqualAllOp(TableOp):
    """Whether the shapes and all elements are equal."""
    name = "pd_op.equal_all"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class WhereOp(TableOp):
    """Gives `x` where the condition holds, and `y` elsewhere."""
    name = "pd_op.where"
    condition = operand(0)
    x = operand(1)
    y = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, condition: Value, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class WhereGradOp(TableOp):
    """The gradient of `where`."""
    name = "pd_op.where_grad"
    condition = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, condition: Value, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MaskedFillOp(TableOp):
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    name = "pd_op.masked_fill"
    x = operand(0)
    mask = operand(1)
    value = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, value: Value, *, result_types: Types = None) -> None: ...

class MaskedFillGradOp(TableOp):
    """The gradient of `masked_fill`."""
    name = "pd_op.masked_fill_grad"
    x = operand(0)
    mask = operand(1)
    value = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    value_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, value: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CrossEntropyWithSoftmaxOp(TableOp):
    """The softmax of logits, and its cross entropy with classes or distributions."""
    name = "pd_op.cross_entropy_with_softmax"
    input = operand(0)
    label = operand(1)
    soft_label = attribute("soft_label")
    use_softmax = attribute("use_softmax")
    numeric_stable_mode = attribute("numeric_stable_mode")
    ignore_index = attribute("ignore_index")
    axis = attribute("axis")
    softmax = result(0)
    loss = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1, *, result_types: Types = None) -> None: ...

class CrossEntropyWithSoftmaxGradOp(TableOp):
    """The gradient of `cross_entropy_with_softmax`."""
    name = "pd_op.cross_entropy_with_softmax_grad"
    label = operand(0)
    softmax = operand(1)
    loss_grad = operand(2)
    soft_label = attribute("soft_label")
    use_softmax = attribute("use_softmax")
    numeric_stable_mode = attribute("numeric_stable_mode")
    ignore_index = attribute("ignore_index")
    axis = attribute("axis")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, label: Value, softmax: Value, loss_grad: Value, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1, *, result_types: Types = None) -> None: ...

class NllLossOp(TableOp):
    """Minus the weighted log-probability of each label."""
    name = "pd_op.nll_loss"
    input = operand(0)
    label = operand(1)
    weight = operand(2)
    ignore_index = attribute("ignore_index")
    reduction = attribute("reduction")
    out = result(0)
    total_weight = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, weight: Value | None = None, ignore_index: int = -100, reduction: str = "mean", *, result_types: Types = None) -> None: ...

class NllLossGradOp(TableOp):
    """The gradient of `nll_loss`."""
    name = "pd_op.nll_loss_grad"
    input = operand(0)
    label = operand(1)
    weight = operand(2)
    total_weight = operand(3)
    out_grad = operand(4)
    ignore_index = attribute("ignore_index")
    reduction = attribute("reduction")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, weight: Value | None = ..., total_weight: Value = ..., out_grad: Value = ..., ignore_index: int = -100, reduction: str = "mean", *, result_types: Types = None) -> None: ...

class BceLossOp(TableOp):
    """Binary cross entropy of probabilities, with logarithms kept above -100."""
    name = "pd_op.bce_loss"
    input = operand(0)
    label = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, *, result_types: Types = None) -> None: ...

class BceLossGradOp(TableOp):
    """The gradient of `bce_loss`."""
    name = "pd_op.bce_loss_grad"
    input = operand(0)
    label = operand(1)
    out_grad = operand(2)
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LogLossOp(TableOp):
    """Binary cross entropy of probabilities, with epsilon added under the logarithms."""
    name = "pd_op.log_loss"
    input = operand(0)
    label = operand(1)
    epsilon = attribute("epsilon")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, epsilon: float = 0.0001, *, result_types: Types = None) -> None: ...

class LogLossGradOp(TableOp):
    """The gradient of `log_loss`."""
    name = "pd_op.log_loss_grad"
    input = operand(0)
    label = operand(1)
    out_grad = operand(2)
    epsilon = attribute("epsilon")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, out_grad: Value, epsilon: float = 0.0001, *, result_types: Types = None) -> None: ...

class SigmoidCrossEntropyWithLogitsOp(TableOp):
    """Binary cross entropy of logits."""
    name = "pd_op.sigmoid_cross_entropy_with_logits"
    x = operand(0)
    label = operand(1)
    pos_weight = operand(2)
    normalize = attribute("normalize")
    ignore_index = attribute("ignore_index")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, label: Value, pos_weight: Value | None = None, normalize: bool = False, ignore_index: int = -100, *, result_types: Types = None) -> None: ...

class SigmoidCrossEntropyWithLogitsGradOp(TableOp):
    """The gradient of `sigmoid_cross_entropy_with_logits`."""
    name = "pd_op.sigmoid_cross_entropy_with_logits_grad"
    x = operand(0)
    label = operand(1)
    pos_weight = operand(2)
    out_grad = operand(3)
    normalize = attribute("normalize")
    ignore_index = attribute("ignore_index")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, label: Value, pos_weight: Value | None = ..., out_grad: Value = ..., normalize: bool = False, ignore_index: int = -100, *, result_types: Types = None) -> None: ...

class HuberLossOp(TableOp):
    """Half the squared error up to delta, and linear beyond."""
    name = "pd_op.huber_loss"
    input = operand(0)
    label = operand(1)
    delta = attribute("delta")
    out = result(0)
    residual = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, label: Value, delta: float = 1.0, *, result_types: Types = None) -> None: ...

class HuberLossGradOp(TableOp):
    """The gradient of `huber_loss`."""
    name = "pd_op.huber_loss_grad"
    residual = operand(0)
    out_grad = operand(1)
    delta = attribute("delta")
    input_grad = result(0)
    label_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, residual: Value, out_grad: Value, delta: float = 1.0, *, result_types: Types = None) -> None: ...

class KldivLossOp(TableOp):
    """The Kullback-Leibler divergence of log-probabilities x from a target."""
    name = "pd_op.kldiv_loss"
    x = operand(0)
    label = operand(1)
    reduction = attribute("reduction")
    log_target = attribute("log_target")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, label: Value, reduction: str = "mean", log_target: bool = False, *, result_types: Types = None) -> None: ...

class KldivLossGradOp(TableOp):
    """The gradient of `kldiv_loss`."""
    name = "pd_op.kldiv_loss_grad"
    x = operand(0)
    label = operand(1)
    out_grad = operand(2)
    reduction = attribute("reduction")
    log_target = attribute("log_target")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, label: Value, out_grad: Value, reduction: str = "mean", log_target: bool = False, *, result_types: Types = None) -> None: ...

class LabelSmoothOp(TableOp):
    """Mixes labels with a prior distribution, by default the uniform one."""
    name = "pd_op.label_smooth"
    label = operand(0)
    prior_dist = operand(1)
    epsilon = attribute("epsilon")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, label: Value, prior_dist: Value | None = None, epsilon: float = 0.0, *, result_types: Types = None) -> None: ...

class LabelSmoothGradOp(TableOp):
    """The gradient of `label_smooth`."""
    name = "pd_op.label_smooth_grad"
    out_grad = operand(0)
    epsilon = attribute("epsilon")
    label_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, epsilon: float = 0.0, *, result_types: Types = None) -> None: ...

class TrilOp(TableOp):
    """Zeros what lies above a diagonal."""
    name = "pd_op.tril"
    x = operand(0)
    diagonal = attribute("diagonal")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, diagonal: int = 0, *, result_types: Types = None) -> None: ...

class TrilGradOp(TableOp):
    """The gradient of `tril`."""
    name = "pd_op.tril_grad"
    out_grad = operand(0)
    diagonal = attribute("diagonal")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, diagonal: int = 0, *, result_types: Types = None) -> None: ...

class TriuOp(TableOp):
    """Zeros what lies below a diagonal."""
    name = "pd_op.triu"
    x = operand(0)
    diagonal = attribute("diagonal")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, diagonal: int = 0, *, result_types: Types = None) -> None: ...

class TriuGradOp(TableOp):
    """The gradient of `triu`."""
    name = "pd_op.triu_grad"
    out_grad = operand(0)
    diagonal = attribute("diagonal")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, diagonal: int = 0, *, result_types: Types = None) -> None: ...

class DiagonalOp(TableOp):
    """A diagonal of two axes, as a new last axis."""
    name = "pd_op.diagonal"
    x = operand(0)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1, *, result_types: Types = None) -> None: ...

class DiagonalGradOp(TableOp):
    """The gradient of `diagonal`."""
    name = "pd_op.diagonal_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1, *, result_types: Types = None) -> None: ...

class TraceOp(TableOp):
    """The sum of a diagonal."""
    name = "pd_op.trace"
    x = operand(0)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1, *, result_types: Types = None) -> None: ...

class TraceGradOp(TableOp):
    """The gradient of `trace`."""
    name = "pd_op.trace_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1, *, result_types: Types = None) -> None: ...

class DiagEmbedOp(TableOp):
    """Matrices of zeros with the last axis as a diagonal."""
    name = "pd_op.diag_embed"
    input = operand(0)
    offset = attribute("offset")
    dim1 = attribute("dim1")
    dim2 = attribute("dim2")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, offset: int = 0, dim1: int = -2, dim2: int = -1, *, result_types: Types = None) -> None: ...

class DiagEmbedGradOp(TableOp):
    """The gradient of `diag_embed`."""
    name = "pd_op.diag_embed_grad"
    out_grad = operand(0)
    offset = attribute("offset")
    dim1 = attribute("dim1")
    dim2 = attribute("dim2")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, offset: int = 0, dim1: int = -2, dim2: int = -1, *, result_types: Types = None) -> None: ...

class DiagOp(TableOp):
    """A matrix from its diagonal, or a diagonal from its matrix."""
    name = "pd_op.diag"
    x = operand(0)
    offset = attribute("offset")
    padding_value = attribute("padding_value")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, offset: int = 0, padding_value: float = 0.0, *, result_types: Types = None) -> None: ...

class DiagGradOp(TableOp):
    """The gradient of `diag`."""
    name = "pd_op.diag_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, offset: int = 0, *, result_types: Types = None) -> None: ...

class BatchNormOp(TableOp):
    """Standardizes each channel by the statistics of the batch, which also update the running ones, or by the running ones."""
    name = "pd_op.batch_norm"
    x = operand(0)
    mean = operand(1)
    variance = operand(2)
    scale = operand(3)
    bias = operand(4)
    is_test = attribute("is_test")
    momentum = attribute("momentum")
    epsilon = attribute("epsilon")
    data_format = attribute("data_format")
    use_global_stats = attribute("use_global_stats")
    trainable_statistics = attribute("trainable_statistics")
    out = result(0)
    mean_out = result(1)
    variance_out = result(2)
    saved_mean = result(3)
    saved_variance = result(4)
    reserve_space = result(5)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mean: Value, variance: Value, scale: Value | None = None, bias: Value | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False, *, result_types: Types = None) -> None: ...

class BatchNormGradOp(TableOp):
    """The gradient of `batch_norm`."""
    name = "pd_op.batch_norm_grad"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    mean_out = operand(3)
    variance_out = operand(4)
    saved_mean = operand(5)
    saved_variance = operand(6)
    reserve_space = operand(7)
    out_grad = operand(8)
    momentum = attribute("momentum")
    epsilon = attribute("epsilon")
    data_format = attribute("data_format")
    is_test = attribute("is_test")
    use_global_stats = attribute("use_global_stats")
    trainable_statistics = attribute("trainable_statistics")
    x_grad = result(0)
    scale_grad = result(1)
    bias_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., bias: Value | None = ..., mean_out: Value | None = ..., variance_out: Value | None = ..., saved_mean: Value = ..., saved_variance: Value = ..., reserve_space: Value | None = ..., out_grad: Value = ..., momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", is_test: bool = False, use_global_stats: bool = False, trainable_statistics: bool = False, *, result_types: Types = None) -> None: ...

class LayerNormOp(TableOp):
    """Standardizes over the axes from begin_norm_axis on."""
    name = "pd_op.layer_norm"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    epsilon = attribute("epsilon")
    begin_norm_axis = attribute("begin_norm_axis")
    out = result(0)
    mean = result(1)
    variance = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05, begin_norm_axis: int = 1, *, result_types: Types = None) -> None: ...

class LayerNormGradOp(TableOp):
    """The gradient of `layer_norm`."""
    name = "pd_op.layer_norm_grad"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    mean = operand(3)
    variance = operand(4)
    out_grad = operand(5)
    epsilon = attribute("epsilon")
    begin_norm_axis = attribute("begin_norm_axis")
    x_grad = result(0)
    scale_grad = result(1)
    bias_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., bias: Value | None = ..., mean: Value = ..., variance: Value = ..., out_grad: Value = ..., epsilon: float = 1e-05, begin_norm_axis: int = 1, *, result_types: Types = None) -> None: ...

class GroupNormOp(TableOp):
    """Standardizes each group of channels of each sample."""
    name = "pd_op.group_norm"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    epsilon = attribute("epsilon")
    groups = attribute("groups")
    data_format = attribute("data_format")
    y = result(0)
    mean = result(1)
    variance = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05, groups: int = -1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class GroupNormGradOp(TableOp):
    """The gradient of `group_norm`."""
    name = "pd_op.group_norm_grad"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    y = operand(3)
    mean = operand(4)
    variance = operand(5)
    y_grad = operand(6)
    epsilon = attribute("epsilon")
    groups = attribute("groups")
    data_format = attribute("data_format")
    x_grad = result(0)
    scale_grad = result(1)
    bias_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., bias: Value | None = ..., y: Value = ..., mean: Value = ..., variance: Value = ..., y_grad: Value = ..., epsilon: float = 1e-05, groups: int = -1, data_format: str = "NCHW", *, result_types: Types = None) -> None: ...

class InstanceNormOp(TableOp):
    """Standardizes each channel of each sample."""
    name = "pd_op.instance_norm"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    epsilon = attribute("epsilon")
    y = result(0)
    saved_mean = result(1)
    saved_variance = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05, *, result_types: Types = None) -> None: ...

class InstanceNormGradOp(TableOp):
    """The gradient of `instance_norm`."""
    name = "pd_op.instance_norm_grad"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    saved_mean = operand(3)
    saved_variance = operand(4)
    y_grad = operand(5)
    epsilon = attribute("epsilon")
    x_grad = result(0)
    scale_grad = result(1)
    bias_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., bias: Value | None = ..., saved_mean: Value = ..., saved_variance: Value = ..., y_grad: Value = ..., epsilon: float = 1e-05, *, result_types: Types = None) -> None: ...

class SyncBatchNormOp(TableOp):
    """As `batch_norm`, for there is only one process."""
    name = "pd_op.sync_batch_norm"
    x = operand(0)
    mean = operand(1)
    variance = operand(2)
    scale = operand(3)
    bias = operand(4)
    is_test = attribute("is_test")
    momentum = attribute("momentum")
    epsilon = attribute("epsilon")
    data_format = attribute("data_format")
    use_global_stats = attribute("use_global_stats")
    trainable_statistics = attribute("trainable_statistics")
    out = result(0)
    mean_out = result(1)
    variance_out = result(2)
    saved_mean = result(3)
    saved_variance = result(4)
    reserve_space = result(5)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mean: Value, variance: Value, scale: Value | None = None, bias: Value | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False, *, result_types: Types = None) -> None: ...

class SyncBatchNormGradOp(TableOp):
    """The gradient of `sync_batch_norm`."""
    name = "pd_op.sync_batch_norm_grad"
    x = operand(0)
    scale = operand(1)
    bias = operand(2)
    saved_mean = operand(3)
    saved_variance = operand(4)
    reserve_space = operand(5)
    out_grad = operand(6)
    momentum = attribute("momentum")
    epsilon = attribute("epsilon")
    data_format = attribute("data_format")
    is_test = attribute("is_test")
    use_global_stats = attribute("use_global_stats")
    trainable_statistics = attribute("trainable_statistics")
    x_grad = result(0)
    scale_grad = result(1)
    bias_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value | None = ..., bias: Value | None = ..., saved_mean: Value = ..., saved_variance: Value = ..., reserve_space: Value | None = ..., out_grad: Value = ..., momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", is_test: bool = False, use_global_stats: bool = False, trainable_statistics: bool = False, *, result_types: Types = None) -> None: ...

class SgdOp(TableOp):
    """A step of gradient descent."""
    name = "pd_op.sgd"
    param = operand(0)
    learning_rate = operand(1)
    grad = operand(2)
    master_param = operand(3)
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    master_param_out = result(1)
    if TYPE_CHECKING:
        def __init__(self, param: Value, learning_rate: Value, grad: Value, master_param: Value | None = None, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class MomentumOp(TableOp):
    """A step of gradient descent with momentum."""
    name = "pd_op.momentum"
    param = operand(0)
    grad = operand(1)
    velocity = operand(2)
    learning_rate = operand(3)
    master_param = operand(4)
    mu = attribute("mu")
    use_nesterov = attribute("use_nesterov")
    regularization_method = attribute("regularization_method")
    regularization_coeff = attribute("regularization_coeff")
    multi_precision = attribute("multi_precision")
    rescale_grad = attribute("rescale_grad")
    param_out = result(0)
    velocity_out = result(1)
    master_param_out = result(2)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, velocity: Value, learning_rate: Value, master_param: Value | None = ..., mu: float = ..., use_nesterov: bool = False, regularization_method: str = "", regularization_coeff: float = 0.0, multi_precision: bool = False, rescale_grad: float = 1.0, *, result_types: Types = None) -> None: ...

class AdamOp(TableOp):
    """A step of Adam."""
    name = "pd_op.adam"
    param = operand(0)
    grad = operand(1)
    learning_rate = operand(2)
    moment1 = operand(3)
    moment2 = operand(4)
    moment2_max = operand(5)
    beta1_pow = operand(6)
    beta2_pow = operand(7)
    master_param = operand(8)
    skip_update = operand(9)
    beta1 = attribute("beta1")
    beta2 = attribute("beta2")
    epsilon = attribute("epsilon")
    lazy_mode = attribute("lazy_mode")
    min_row_size_to_use_multithread = attribute("min_row_size_to_use_multithread")
    multi_precision = attribute("multi_precision")
    use_global_beta_pow = attribute("use_global_beta_pow")
    amsgrad = attribute("amsgrad")
    param_out = result(0)
    moment1_out = result(1)
    moment2_out = result(2)
    moment2_max_out = result(3)
    beta1_pow_out = result(4)
    beta2_pow_out = result(5)
    master_param_out = result(6)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, moment2_max: Value | None = ..., beta1_pow: Value = ..., beta2_pow: Value = ..., master_param: Value | None = None, skip_update: Value | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False, *, result_types: Types = None) -> None: ...

class AdamwOp(TableOp):
    """A step of Adam with decoupled weight decay."""
    name = "pd_op.adamw"
    param = operand(0)
    grad = operand(1)
    learning_rate = operand(2)
    moment1 = operand(3)
    moment2 = operand(4)
    moment2_max = operand(5)
    beta1_pow = operand(6)
    beta2_pow = operand(7)
    master_param = operand(8)
    skip_update = operand(9)
    beta1 = attribute("beta1")
    beta2 = attribute("beta2")
    epsilon = attribute("epsilon")
    lr_ratio = attribute("lr_ratio")
    coeff = attribute("coeff")
    with_decay = attribute("with_decay")
    lazy_mode = attribute("lazy_mode")
    min_row_size_to_use_multithread = attribute("min_row_size_to_use_multithread")
    multi_precision = attribute("multi_precision")
    use_global_beta_pow = attribute("use_global_beta_pow")
    amsgrad = attribute("amsgrad")
    param_out = result(0)
    moment1_out = result(1)
    moment2_out = result(2)
    moment2_max_out = result(3)
    beta1_pow_out = result(4)
    beta2_pow_out = result(5)
    master_param_out = result(6)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, moment2_max: Value | None = ..., beta1_pow: Value = ..., beta2_pow: Value = ..., master_param: Value | None = None, skip_update: Value | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lr_ratio: float = 1.0, coeff: float = 0.01, with_decay: bool = False, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False, *, result_types: Types = None) -> None: ...

class AdagradOp(TableOp):
    """A step of Adagrad."""
    name = "pd_op.adagrad"
    param = operand(0)
    grad = operand(1)
    moment = operand(2)
    learning_rate = operand(3)
    master_param = operand(4)
    epsilon = attribute("epsilon")
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    moment_out = result(1)
    master_param_out = result(2)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, moment: Value, learning_rate: Value, master_param: Value | None = None, epsilon: float = 1e-06, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class AdadeltaOp(TableOp):
    """A step of Adadelta."""
    name = "pd_op.adadelta"
    param = operand(0)
    grad = operand(1)
    avg_squared_grad = operand(2)
    avg_squared_update = operand(3)
    learning_rate = operand(4)
    master_param = operand(5)
    rho = attribute("rho")
    epsilon = attribute("epsilon")
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    avg_squared_grad_out = result(1)
    avg_squared_update_out = result(2)
    master_param_out = result(3)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, avg_squared_grad: Value, avg_squared_update: Value, learning_rate: Value, master_param: Value | None = None, rho: float = 0.95, epsilon: float = 1e-06, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class AdamaxOp(TableOp):
    """A step of Adamax. The caller advances `beta1_pow`."""
    name = "pd_op.adamax"
    param = operand(0)
    grad = operand(1)
    learning_rate = operand(2)
    moment = operand(3)
    inf_norm = operand(4)
    beta1_pow = operand(5)
    master_param = operand(6)
    beta1 = attribute("beta1")
    beta2 = attribute("beta2")
    epsilon = attribute("epsilon")
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    moment_out = result(1)
    inf_norm_out = result(2)
    master_param_out = result(3)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, learning_rate: Value, moment: Value, inf_norm: Value, beta1_pow: Value, master_param: Value | None = None, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-08, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class RmspropOp(TableOp):
    """A step of RMSProp."""
    name = "pd_op.rmsprop"
    param = operand(0)
    mean_square = operand(1)
    grad = operand(2)
    moment = operand(3)
    learning_rate = operand(4)
    mean_grad = operand(5)
    master_param = operand(6)
    epsilon = attribute("epsilon")
    decay = attribute("decay")
    momentum = attribute("momentum")
    centered = attribute("centered")
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    moment_out = result(1)
    mean_square_out = result(2)
    mean_grad_out = result(3)
    master_param_out = result(4)
    if TYPE_CHECKING:
        def __init__(self, param: Value, mean_square: Value, grad: Value, moment: Value, learning_rate: Value, mean_grad: Value | None = None, master_param: Value | None = None, epsilon: float = 1e-10, decay: float = 0.9, momentum: float = 0.0, centered: bool = False, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class LambOp(TableOp):
    """A step of LAMB."""
    name = "pd_op.lamb"
    param = operand(0)
    grad = operand(1)
    learning_rate = operand(2)
    moment1 = operand(3)
    moment2 = operand(4)
    beta1_pow = operand(5)
    beta2_pow = operand(6)
    master_param = operand(7)
    skip_update = operand(8)
    weight_decay = attribute("weight_decay")
    beta1 = attribute("beta1")
    beta2 = attribute("beta2")
    epsilon = attribute("epsilon")
    always_adapt = attribute("always_adapt")
    multi_precision = attribute("multi_precision")
    param_out = result(0)
    moment1_out = result(1)
    moment2_out = result(2)
    beta1_pow_out = result(3)
    beta2_pow_out = result(4)
    master_param_out = result(5)
    if TYPE_CHECKING:
        def __init__(self, param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, beta1_pow: Value, beta2_pow: Value, master_param: Value | None = ..., skip_update: Value | None = ..., weight_decay: float = ..., beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-06, always_adapt: bool = False, multi_precision: bool = False, *, result_types: Types = None) -> None: ...

class ClipByNormOp(TableOp):
    """Scales `x` down to a Euclidean norm of at most `max_norm`."""
    name = "pd_op.clip_by_norm"
    x = operand(0)
    max_norm = attribute("max_norm")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, max_norm: float, *, result_types: Types = None) -> None: ...

class Pool2dOp(TableOp):
    """The maximum or the average of each window of an image."""
    name = "pd_op.pool2d"
    x = operand(0)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    ceil_mode = attribute("ceil_mode")
    exclusive = attribute("exclusive")
    data_format = attribute("data_format")
    pooling_type = attribute("pooling_type")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    padding_algorithm = attribute("padding_algorithm")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, kernel_size: IntArray, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT", *, result_types: Types = None) -> None: ...

class Pool2dGradOp(TableOp):
    """The gradient of `pool2d`."""
    name = "pd_op.pool2d_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    ceil_mode = attribute("ceil_mode")
    exclusive = attribute("exclusive")
    data_format = attribute("data_format")
    pooling_type = attribute("pooling_type")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    padding_algorithm = attribute("padding_algorithm")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, kernel_size: IntArray, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT", *, result_types: Types = None) -> None: ...

class MaxPool2dWithIndexOp(TableOp):
    """The maximum of each window of an image, and its flat position in its channel."""
    name = "pd_op.max_pool2d_with_index"
    x = operand(0)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    ceil_mode = attribute("ceil_mode")
    out = result(0)
    mask = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *, result_types: Types = None) -> None: ...

class MaxPool2dWithIndexGradOp(TableOp):
    """The gradient of `max_pool2d_with_index`."""
    name = "pd_op.max_pool2d_with_index_grad"
    x = operand(0)
    mask = operand(1)
    out_grad = operand(2)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    ceil_mode = attribute("ceil_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *, result_types: Types = None) -> None: ...

class Pool3dOp(TableOp):
    """The maximum or the average of each window of a volume."""
    name = "pd_op.pool3d"
    x = operand(0)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    ceil_mode = attribute("ceil_mode")
    exclusive = attribute("exclusive")
    data_format = attribute("data_format")
    pooling_type = attribute("pooling_type")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    padding_algorithm = attribute("padding_algorithm")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT", *, result_types: Types = None) -> None: ...

class Pool3dGradOp(TableOp):
    """The gradient of `pool3d`."""
    name = "pd_op.pool3d_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    ceil_mode = attribute("ceil_mode")
    exclusive = attribute("exclusive")
    data_format = attribute("data_format")
    pooling_type = attribute("pooling_type")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    padding_algorithm = attribute("padding_algorithm")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT", *, result_types: Types = None) -> None: ...

class MaxPool3dWithIndexOp(TableOp):
    """The maximum of each window of a volume, and its flat position in its channel."""
    name = "pd_op.max_pool3d_with_index"
    x = operand(0)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    ceil_mode = attribute("ceil_mode")
    out = result(0)
    mask = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *, result_types: Types = None) -> None: ...

class MaxPool3dWithIndexGradOp(TableOp):
    """The gradient of `max_pool3d_with_index`."""
    name = "pd_op.max_pool3d_with_index_grad"
    x = operand(0)
    mask = operand(1)
    out_grad = operand(2)
    kernel_size = attribute("kernel_size")
    strides = attribute("strides")
    paddings = attribute("paddings")
    global_pooling = attribute("global_pooling")
    adaptive = attribute("adaptive")
    ceil_mode = attribute("ceil_mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, mask: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *, result_types: Types = None) -> None: ...

class UnpoolOp(TableOp):
    """Puts each element at its position in an image of zeros, which undoes `max_pool2d_with_index`."""
    name = "pd_op.unpool"
    x = operand(0)
    indices = operand(1)
    ksize = attribute("ksize")
    strides = attribute("strides")
    padding = attribute("padding")
    output_size = attribute("output_size")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, ksize: Sequence[int], strides: Sequence[int], padding: Sequence[int], output_size: IntArray, data_format: str, *, result_types: Types = None) -> None: ...

class UnpoolGradOp(TableOp):
    """The gradient of `unpool`."""
    name = "pd_op.unpool_grad"
    x = operand(0)
    indices = operand(1)
    out = operand(2)
    out_grad = operand(3)
    ksize = attribute("ksize")
    strides = attribute("strides")
    padding = attribute("padding")
    output_size = attribute("output_size")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out: Value, out_grad: Value, ksize: Sequence[int], strides: Sequence[int], padding: Sequence[int], output_size: IntArray, data_format: str, *, result_types: Types = None) -> None: ...

class Unpool3dOp(TableOp):
    """As `unpool`, for volumes."""
    name = "pd_op.unpool3d"
    x = operand(0)
    indices = operand(1)
    ksize = attribute("ksize")
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_size = attribute("output_size")
    data_format = attribute("data_format")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, ksize: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_size: Sequence[int] = (0, 0, 0), data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class Unpool3dGradOp(TableOp):
    """The gradient of `unpool3d`."""
    name = "pd_op.unpool3d_grad"
    x = operand(0)
    indices = operand(1)
    out = operand(2)
    out_grad = operand(3)
    ksize = attribute("ksize")
    strides = attribute("strides")
    paddings = attribute("paddings")
    output_size = attribute("output_size")
    data_format = attribute("data_format")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out: Value, out_grad: Value, ksize: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_size: Sequence[int] = (0, 0, 0), data_format: str = "NCDHW", *, result_types: Types = None) -> None: ...

class MaxPoolOp(TableOp):
    """The maximum of each window, channels first. `placement` is floor, ceil, same or adaptive."""
    name = "pd_op.max_pool"
    x = operand(0)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, *, result_types: Types = None) -> None: ...

class MaxPoolGradOp(TableOp):
    """The gradient of `max_pool`."""
    name = "pd_op.max_pool_grad"
    x = operand(0)
    out_grad = operand(1)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, *, result_types: Types = None) -> None: ...

class MaxPoolIndexOp(TableOp):
    """The flat position in its channel of the first maximum of each window, or -1 if it is empty."""
    name = "pd_op.max_pool_index"
    x = operand(0)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, *, result_types: Types = None) -> None: ...

class AveragePoolOp(TableOp):
    """The average of each window, channels first. `exclusive` leaves padding out of the count."""
    name = "pd_op.average_pool"
    x = operand(0)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    exclusive = attribute("exclusive")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool, *, result_types: Types = None) -> None: ...

class AveragePoolGradOp(TableOp):
    """The gradient of `average_pool`."""
    name = "pd_op.average_pool_grad"
    x = operand(0)
    out_grad = operand(1)
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    exclusive = attribute("exclusive")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool, *, result_types: Types = None) -> None: ...

class AveragePoolAdjointOp(TableOp):
    """The adjoint of average_pool, for an input of spatial size `size`."""
    name = "pd_op.average_pool_adjoint"
    y = operand(0)
    size = attribute("size")
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    exclusive = attribute("exclusive")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, y: Value, size: IntArray, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool, *, result_types: Types = None) -> None: ...

class AveragePoolAdjointGradOp(TableOp):
    """The gradient of `average_pool_adjoint`."""
    name = "pd_op.average_pool_adjoint_grad"
    out_grad = operand(0)
    size = attribute("size")
    window = attribute("window")
    strides = attribute("strides")
    paddings = attribute("paddings")
    placement = attribute("placement")
    exclusive = attribute("exclusive")
    y_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, size: IntArray, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool, *, result_types: Types = None) -> None: ...

class GenerateProposalsOp(TableOp):
    """Decodes the best anchors of each image, clips them, and drops the small and the overlapping. Gives boxes, scores, and their number in each image."""
    name = "pd_op.generate_proposals"
    scores = operand(0)
    bbox_deltas = operand(1)
    im_shape = operand(2)
    anchors = operand(3)
    variances = operand(4)
    pre_nms_top_n = attribute("pre_nms_top_n")
    post_nms_top_n = attribute("post_nms_top_n")
    nms_thresh = attribute("nms_thresh")
    min_size = attribute("min_size")
    eta = attribute("eta")
    pixel_offset = attribute("pixel_offset")
    rpn_rois = result(0)
    rpn_roi_probs = result(1)
    rpn_rois_num = result(2)
    if TYPE_CHECKING:
        def __init__(self, scores: Value, bbox_deltas: Value, im_shape: Value, anchors: Value, variances: Value, pre_nms_top_n: int, post_nms_top_n: int, nms_thresh: float, min_size: float, eta: float, pixel_offset: bool = True, *, result_types: Types = None) -> None: ...

class DistributeFpnProposalsOp(TableOp):
    """Sorts boxes into the levels of a feature pyramid by their size. Gives each level's boxes, their number in each image, and where each box went."""
    name = "pd_op.distribute_fpn_proposals"
    fpn_rois = operand(0)
    rois_num = operand(1)
    min_level = attribute("min_level")
    max_level = attribute("max_level")
    refer_level = attribute("refer_level")
    refer_scale = attribute("refer_scale")
    pixel_offset = attribute("pixel_offset")
    multi_fpn_rois = result(0)
    multi_level_rois_num = result(1)
    restore_index = result(2)
    if TYPE_CHECKING:
        def __init__(self, fpn_rois: Value, rois_num: Value | None = ..., min_level: int = ..., max_level: int = ..., refer_level: int = ..., refer_scale: int = ..., pixel_offset: bool = ..., *, result_types: Types = None) -> None: ...

class QuantizeLinearOp(TableOp):
    """Rounds `x * qmax / scale` to the levels that `qmax` allows. A negative `quant_axis` means one scale for all. `zero_point` is not read."""
    name = "pd_op.quantize_linear"
    x = operand(0)
    scale = operand(1)
    zero_point = operand(2)
    in_accum = operand(3)
    in_state = operand(4)
    quant_axis = attribute("quant_axis")
    bit_length = attribute("bit_length")
    qmin = attribute("qmin")
    qmax = attribute("qmax")
    round_type = attribute("round_type")
    is_test = attribute("is_test")
    only_observer = attribute("only_observer")
    y = result(0)
    out_state = result(1)
    out_accum = result(2)
    out_scale = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, zero_point: Value | None = None, in_accum: Value | None = None, in_state: Value | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False, *, result_types: Types = None) -> None: ...

class QuantizeLinearGradOp(TableOp):
    """The gradient of `quantize_linear`."""
    name = "pd_op.quantize_linear_grad"
    x = operand(0)
    scale = operand(1)
    in_accum = operand(2)
    in_state = operand(3)
    y_grad = operand(4)
    quant_axis = attribute("quant_axis")
    bit_length = attribute("bit_length")
    qmin = attribute("qmin")
    qmax = attribute("qmax")
    round_type = attribute("round_type")
    is_test = attribute("is_test")
    only_observer = attribute("only_observer")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, in_accum: Value | None = ..., in_state: Value | None = ..., y_grad: Value = ..., quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False, *, result_types: Types = None) -> None: ...

class DequantizeLinearOp(TableOp):
    """Gives `x * scale / qmax`, in the dtype of `scale`. `zero_point` is not read."""
    name = "pd_op.dequantize_linear"
    x = operand(0)
    scale = operand(1)
    zero_point = operand(2)
    in_accum = operand(3)
    in_state = operand(4)
    quant_axis = attribute("quant_axis")
    bit_length = attribute("bit_length")
    qmin = attribute("qmin")
    qmax = attribute("qmax")
    round_type = attribute("round_type")
    is_test = attribute("is_test")
    only_observer = attribute("only_observer")
    y = result(0)
    out_state = result(1)
    out_accum = result(2)
    out_scale = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, zero_point: Value | None = None, in_accum: Value | None = None, in_state: Value | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False, *, result_types: Types = None) -> None: ...

class DequantizeLinearGradOp(TableOp):
    """The gradient of `dequantize_linear`."""
    name = "pd_op.dequantize_linear_grad"
    x = operand(0)
    scale = operand(1)
    y_grad = operand(2)
    quant_axis = attribute("quant_axis")
    bit_length = attribute("bit_length")
    qmin = attribute("qmin")
    qmax = attribute("qmax")
    round_type = attribute("round_type")
    is_test = attribute("is_test")
    only_observer = attribute("only_observer")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, y_grad: Value, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False, *, result_types: Types = None) -> None: ...

class FakeQuantizeAbsMaxOp(TableOp):
    """The levels of x, whose largest magnitude is the scale."""
    name = "pd_op.fake_quantize_abs_max"
    x = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    out = result(0)
    out_scale = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, bit_length: int = 8, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeAbsMaxGradOp(TableOp):
    """The gradient of `fake_quantize_abs_max`."""
    name = "pd_op.fake_quantize_abs_max_grad"
    x = operand(0)
    out_grad = operand(1)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, bit_length: int = 8, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeDequantizeAbsMaxOp(TableOp):
    """Rounds x to the levels of `fake_quantize_abs_max`."""
    name = "pd_op.fake_quantize_dequantize_abs_max"
    x = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    out = result(0)
    out_scale = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, bit_length: int = 8, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeDequantizeAbsMaxGradOp(TableOp):
    """The gradient of `fake_quantize_dequantize_abs_max`."""
    name = "pd_op.fake_quantize_dequantize_abs_max_grad"
    out_grad = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, bit_length: int = 8, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeChannelWiseQuantizeAbsMaxOp(TableOp):
    """The levels of x, with a scale for each channel."""
    name = "pd_op.fake_channel_wise_quantize_abs_max"
    x = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    quant_axis = attribute("quant_axis")
    is_test = attribute("is_test")
    out = result(0)
    out_scale = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False, *, result_types: Types = None) -> None: ...

class FakeChannelWiseQuantizeAbsMaxGradOp(TableOp):
    """The gradient of `fake_channel_wise_quantize_abs_max`."""
    name = "pd_op.fake_channel_wise_quantize_abs_max_grad"
    x = operand(0)
    out_grad = operand(1)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    quant_axis = attribute("quant_axis")
    is_test = attribute("is_test")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False, *, result_types: Types = None) -> None: ...

class FakeChannelWiseQuantizeDequantizeAbsMaxOp(TableOp):
    """Rounds x to the levels of `fake_channel_wise_quantize_abs_max`."""
    name = "pd_op.fake_channel_wise_quantize_dequantize_abs_max"
    x = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    quant_axis = attribute("quant_axis")
    out = result(0)
    out_scale = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, *, result_types: Types = None) -> None: ...

class FakeChannelWiseQuantizeDequantizeAbsMaxGradOp(TableOp):
    """The gradient of `fake_channel_wise_quantize_dequantize_abs_max`."""
    name = "pd_op.fake_channel_wise_quantize_dequantize_abs_max_grad"
    out_grad = operand(0)
    bit_length = attribute("bit_length")
    round_type = attribute("round_type")
    quant_axis = attribute("quant_axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, *, result_types: Types = None) -> None: ...

class FakeQuantizeMovingAverageAbsMaxOp(TableOp):
    """The levels of x. The scale is `in_scale` in a test, and else that of `moving_average_abs_max_scale`."""
    name = "pd_op.fake_quantize_moving_average_abs_max"
    x = operand(0)
    in_scale = operand(1)
    in_accum = operand(2)
    in_state = operand(3)
    moving_rate = attribute("moving_rate")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    out = result(0)
    out_scale = result(1)
    out_state = result(2)
    out_accum = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_scale: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeMovingAverageAbsMaxGradOp(TableOp):
    """The gradient of `fake_quantize_moving_average_abs_max`."""
    name = "pd_op.fake_quantize_moving_average_abs_max_grad"
    x = operand(0)
    in_scale = operand(1)
    in_accum = operand(2)
    in_state = operand(3)
    out_grad = operand(4)
    moving_rate = attribute("moving_rate")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_scale: Value, in_accum: Value | None = ..., in_state: Value | None = ..., out_grad: Value = ..., moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeDequantizeMovingAverageAbsMaxOp(TableOp):
    """Rounds x to the levels of `fake_quantize_moving_average_abs_max`."""
    name = "pd_op.fake_quantize_dequantize_moving_average_abs_max"
    x = operand(0)
    in_scale = operand(1)
    in_accum = operand(2)
    in_state = operand(3)
    moving_rate = attribute("moving_rate")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    out = result(0)
    out_scale = result(1)
    out_state = result(2)
    out_accum = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_scale: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeDequantizeMovingAverageAbsMaxGradOp(TableOp):
    """The gradient of `fake_quantize_dequantize_moving_average_abs_max`."""
    name = "pd_op.fake_quantize_dequantize_moving_average_abs_max_grad"
    out_grad = operand(0)
    moving_rate = attribute("moving_rate")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeRangeAbsMaxOp(TableOp):
    """The levels of x. The scale is `in_scale`, which in training grows to the largest magnitude."""
    name = "pd_op.fake_quantize_range_abs_max"
    x = operand(0)
    in_scale = operand(1)
    iter = operand(2)
    window_size = attribute("window_size")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    out = result(0)
    out_scale = result(1)
    out_scales = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_scale: Value, iter: Value | None = None, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class FakeQuantizeRangeAbsMaxGradOp(TableOp):
    """The gradient of `fake_quantize_range_abs_max`."""
    name = "pd_op.fake_quantize_range_abs_max_grad"
    x = operand(0)
    in_scale = operand(1)
    out_grad = operand(2)
    window_size = attribute("window_size")
    bit_length = attribute("bit_length")
    is_test = attribute("is_test")
    round_type = attribute("round_type")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_scale: Value, out_grad: Value, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1, *, result_types: Types = None) -> None: ...

class MovingAverageAbsMaxScaleOp(TableOp):
    """Gives x, and a moving average of its largest magnitude."""
    name = "pd_op.moving_average_abs_max_scale"
    x = operand(0)
    in_accum = operand(1)
    in_state = operand(2)
    moving_rate = attribute("moving_rate")
    is_test = attribute("is_test")
    out = result(0)
    out_scale = result(1)
    out_state = result(2)
    out_accum = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, is_test: bool = False, *, result_types: Types = None) -> None: ...

class MovingAverageAbsMaxScaleGradOp(TableOp):
    """The gradient of `moving_average_abs_max_scale`."""
    name = "pd_op.moving_average_abs_max_scale_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class FakeDequantizeMaxAbsOp(TableOp):
    """The numbers that levels stand for, `x * scale / max_range`."""
    name = "pd_op.fake_dequantize_max_abs"
    x = operand(0)
    scale = operand(1)
    max_range = attribute("max_range")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, max_range: float, *, result_types: Types = None) -> None: ...

class FakeDequantizeMaxAbsGradOp(TableOp):
    """The gradient of `fake_dequantize_max_abs`."""
    name = "pd_op.fake_dequantize_max_abs_grad"
    x = operand(0)
    scale = operand(1)
    out_grad = operand(2)
    max_range = attribute("max_range")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, out_grad: Value, max_range: float, *, result_types: Types = None) -> None: ...

class DequantizeAbsMaxOp(TableOp):
    """As `fake_dequantize_max_abs`, for integers."""
    name = "pd_op.dequantize_abs_max"
    x = operand(0)
    scale = operand(1)
    max_range = attribute("max_range")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scale: Value, max_range: float, *, result_types: Types = None) -> None: ...

class FakeChannelWiseDequantizeMaxAbsOp(TableOp):
    """The numbers that levels stand for, with a scale for each channel, and perhaps a second for all."""
    name = "pd_op.fake_channel_wise_dequantize_max_abs"
    x = operand(0)
    scales = operand(1)
    quant_bits = attribute("quant_bits")
    quant_axis = attribute("quant_axis")
    x_num_col_dims = attribute("x_num_col_dims")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scales: Value, quant_bits: Sequence[int] = (8,), quant_axis: int = 0, x_num_col_dims: int = 1, *, result_types: Types = None) -> None: ...

class FakeChannelWiseDequantizeMaxAbsGradOp(TableOp):
    """The gradient of `fake_channel_wise_dequantize_max_abs`."""
    name = "pd_op.fake_channel_wise_dequantize_max_abs_grad"
    x = operand(0)
    scales = operand(1)
    out_grad = operand(2)
    quant_bits = attribute("quant_bits")
    quant_axis = attribute("quant_axis")
    x_num_col_dims = attribute("x_num_col_dims")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, scales: Value, out_grad: Value, quant_bits: Sequence[int] = (8,), quant_axis: int = 0, x_num_col_dims: int = 1, *, result_types: Types = None) -> None: ...

class StraightThroughOp(TableOp):
    """Gives `rounded`, and passes its gradient on to `exact`."""
    name = "pd_op.straight_through"
    exact = operand(0)
    rounded = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, exact: Value, rounded: Value, *, result_types: Types = None) -> None: ...

class StraightThroughGradOp(TableOp):
    """The gradient of `straight_through`."""
    name = "pd_op.straight_through_grad"
    out_grad = operand(0)
    exact_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class RandomAdvanceOp(TableOp):
    """The random state that follows `key`."""
    name = "pd_op.random_advance"
    key = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, *, result_types: Types = None) -> None: ...

class UniformOp(TableOp):
    """Draws evenly from min up to max."""
    name = "pd_op.uniform"
    key = operand(0)
    shape = attribute("shape")
    dtype = attribute("dtype")
    min = attribute("min")
    max = attribute("max")
    seed = attribute("seed")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, shape: IntArray, dtype: DType | None = dtypes.float32, min: Scalar = -1.0, max: Scalar = 1.0, seed: int = 0, place: str = "cpu", *, result_types: Types = None) -> None: ...

class GaussianOp(TableOp):
    """Draws from a normal distribution."""
    name = "pd_op.gaussian"
    key = operand(0)
    shape = attribute("shape")
    mean = attribute("mean")
    std = attribute("std")
    seed = attribute("seed")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, shape: IntArray, mean: float = 0.0, std: float = 1.0, seed: int = 0, dtype: DType | None = dtypes.float32, place: str = "cpu", *, result_types: Types = None) -> None: ...

class TruncatedGaussianRandomOp(TableOp):
    """Draws from the part of a normal distribution between a and b."""
    name = "pd_op.truncated_gaussian_random"
    key = operand(0)
    shape = attribute("shape")
    mean = attribute("mean")
    std = attribute("std")
    seed = attribute("seed")
    a = attribute("a")
    b = attribute("b")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, shape: Sequence[int], mean: float = 0.0, std: float = 1.0, seed: int = 0, a: float = -2.0, b: float = 2.0, dtype: DType | None = dtypes.float32, place: str = "cpu", *, result_types: Types = None) -> None: ...

class RandintOp(TableOp):
    """Draws integers evenly from low up to, but without, high."""
    name = "pd_op.randint"
    key = operand(0)
    low = attribute("low")
    high = attribute("high")
    shape = attribute("shape")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, low: int, high: int, shape: IntArray, dtype: DType | None = dtypes.int64, place: str = "cpu", *, result_types: Types = None) -> None: ...

class RandpermOp(TableOp):
    """The numbers below n in random order."""
    name = "pd_op.randperm"
    key = operand(0)
    n = attribute("n")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, key: Value, n: int, dtype: DType | None = dtypes.int64, place: str = "cpu", *, result_types: Types = None) -> None: ...

class BernoulliOp(TableOp):
    """1 with probability x, else 0."""
    name = "pd_op.bernoulli"
    x = operand(0)
    key = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, key: Value, *, result_types: Types = None) -> None: ...

class MultinomialOp(TableOp):
    """Draws classes in proportion to the weights along the last axis."""
    name = "pd_op.multinomial"
    x = operand(0)
    key = operand(1)
    num_samples = attribute("num_samples")
    replacement = attribute("replacement")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, key: Value, num_samples: Scalar = 1, replacement: bool = False, *, result_types: Types = None) -> None: ...

class DropoutOp(TableOp):
    """Zeroes each element with probability p, and scales so that training and test agree on average."""
    name = "pd_op.dropout"
    x = operand(0)
    seed_tensor = operand(1)
    key = operand(2)
    p = attribute("p")
    is_test = attribute("is_test")
    mode = attribute("mode")
    seed = attribute("seed")
    fix_seed = attribute("fix_seed")
    out = result(0)
    mask = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, seed_tensor: Value | None = None, key: Value | None = None, p: Scalar = 0.5, is_test: bool = False, mode: str = "downgrade_in_infer", seed: int = 0, fix_seed: bool = False, *, result_types: Types = None) -> None: ...

class DropoutGradOp(TableOp):
    """The gradient of `dropout`."""
    name = "pd_op.dropout_grad"
    mask = operand(0)
    out_grad = operand(1)
    p = attribute("p")
    is_test = attribute("is_test")
    mode = attribute("mode")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, mask: Value, out_grad: Value, p: Scalar = 0.5, is_test: bool = False, mode: str = "downgrade_in_infer", *, result_types: Types = None) -> None: ...

class TopPSamplingOp(TableOp):
    """Draws a class for each row of probabilities, from the likeliest that add up to `ps`. Gives its probability and itself, and the `k` likeliest."""
    name = "pd_op.top_p_sampling"
    x = operand(0)
    ps = operand(1)
    threshold = operand(2)
    topp_seed = operand(3)
    key = operand(4)
    seed = attribute("seed")
    k = attribute("k")
    mode = attribute("mode")
    out = result(0)
    ids = result(1)
    topk_scores = result(2)
    topk_ids = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, ps: Value, threshold: Value | None = ..., topp_seed: Value | None = ..., key: Value = ..., seed: int = -1, k: int = 0, mode: str = "truncate", *, result_types: Types = None) -> None: ...

class RnnOp(TableOp):
    """Layers of LSTM, GRU or plain recurrent cells over a time-major sequence."""
    name = "pd_op.rnn"
    x = operand(0)
    pre_state = operand(1)
    weight_list = operand(2)
    sequence_length = operand(3)
    dropout_state_in = operand(4)
    key = operand(5)
    dropout_prob = attribute("dropout_prob")
    is_bidirec = attribute("is_bidirec")
    input_size = attribute("input_size")
    hidden_size = attribute("hidden_size")
    num_layers = attribute("num_layers")
    mode = attribute("mode")
    seed = attribute("seed")
    is_test = attribute("is_test")
    out = result(0)
    dropout_state_out = result(1)
    state = result(2)
    reserve = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, pre_state: Value, weight_list: Value, sequence_length: Value | None = None, dropout_state_in: Value | None = None, key: Value | None = None, dropout_prob: float = 0.0, is_bidirec: bool = False, input_size: int = 10, hidden_size: int = 100, num_layers: int = 1, mode: str = "RNN_TANH", seed: int = 0, is_test: bool = False, *, result_types: Types = None) -> None: ...

class RnnGradOp(TableOp):
    """The gradient of `rnn`."""
    name = "pd_op.rnn_grad"
    x = operand(0)
    pre_state = operand(1)
    weight_list = operand(2)
    sequence_length = operand(3)
    out = operand(4)
    dropout_state_out = operand(5)
    reserve = operand(6)
    out_grad = operand(7)
    state_grad = operand(8)
    dropout_prob = attribute("dropout_prob")
    is_bidirec = attribute("is_bidirec")
    input_size = attribute("input_size")
    hidden_size = attribute("hidden_size")
    num_layers = attribute("num_layers")
    mode = attribute("mode")
    seed = attribute("seed")
    is_test = attribute("is_test")
    x_grad = result(0)
    pre_state_grad = result(1)
    weight_list_grad = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, pre_state: Value, weight_list: Value, sequence_length: Value | None = ..., out: Value = ..., dropout_state_out: Value = ..., reserve: Value = ..., out_grad: Value = ..., state_grad: Value = ..., dropout_prob: float = 0.0, is_bidirec: bool = False, input_size: int = 10, hidden_size: int = 100, num_layers: int = 1, mode: str = "RNN_TANH", seed: int = 0, is_test: bool = False, *, result_types: Types = None) -> None: ...

class SumOp(TableOp):
    """The sum over some axes, or all if none is given. That of bool or int32 is int64."""
    name = "pd_op.sum"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), dtype: DType | None = None, keepdim: bool = False, *, result_types: Types = None) -> None: ...

class SumGradOp(TableOp):
    """The gradient of `sum`."""
    name = "pd_op.sum_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class ReduceAsOp(TableOp):
    """Sums over the axes along which `target` broadcasts to the shape of `x`."""
    name = "pd_op.reduce_as"
    x = operand(0)
    target = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, target: Value, *, result_types: Types = None) -> None: ...

class ReduceAsGradOp(TableOp):
    """The gradient of `reduce_as`."""
    name = "pd_op.reduce_as_grad"
    x = operand(0)
    target = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, target: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MeanOp(TableOp):
    """The mean over some axes."""
    name = "pd_op.mean"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class MeanGradOp(TableOp):
    """The gradient of `mean`."""
    name = "pd_op.mean_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class MeanAllOp(TableOp):
    """The mean of all elements."""
    name = "pd_op.mean_all"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class MeanAllGradOp(TableOp):
    """The gradient of `mean_all`."""
    name = "pd_op.mean_all_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MaxOp(TableOp):
    """The largest element. Ties share the gradient."""
    name = "pd_op.max"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class MaxGradOp(TableOp):
    """The gradient of `max`."""
    name = "pd_op.max_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class AmaxOp(TableOp):
    """The largest element. Ties share the gradient."""
    name = "pd_op.amax"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int] = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class AmaxGradOp(TableOp):
    """The gradient of `amax`."""
    name = "pd_op.amax_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class MinOp(TableOp):
    """The smallest element. Ties share the gradient."""
    name = "pd_op.min"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class MinGradOp(TableOp):
    """The gradient of `min`."""
    name = "pd_op.min_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class AminOp(TableOp):
    """The smallest element. Ties share the gradient."""
    name = "pd_op.amin"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int] = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class AminGradOp(TableOp):
    """The gradient of `amin`."""
    name = "pd_op.amin_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class ProdOp(TableOp):
    """The product over some axes."""
    name = "pd_op.prod"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class ProdGradOp(TableOp):
    """The gradient of `prod`."""
    name = "pd_op.prod_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class AllOp(TableOp):
    """Whether every element is nonzero."""
    name = "pd_op.all"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int] = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class AnyOp(TableOp):
    """Whether some element is nonzero."""
    name = "pd_op.any"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int] = (), keepdim: bool = False, *, result_types: Types = None) -> None: ...

class LogsumexpOp(TableOp):
    """Gives `log(sum(exp(x)))`, without overflow."""
    name = "pd_op.logsumexp"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class LogsumexpGradOp(TableOp):
    """The gradient of `logsumexp`."""
    name = "pd_op.logsumexp_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False, *, result_types: Types = None) -> None: ...

class PNormOp(TableOp):
    """The vector norm along an axis, or of all elements if `asvector`."""
    name = "pd_op.p_norm"
    x = operand(0)
    porder = attribute("porder")
    axis = attribute("axis")
    epsilon = attribute("epsilon")
    keepdim = attribute("keepdim")
    asvector = attribute("asvector")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False, *, result_types: Types = None) -> None: ...

class PNormGradOp(TableOp):
    """The gradient of `p_norm`."""
    name = "pd_op.p_norm_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    porder = attribute("porder")
    axis = attribute("axis")
    epsilon = attribute("epsilon")
    keepdim = attribute("keepdim")
    asvector = attribute("asvector")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False, *, result_types: Types = None) -> None: ...

class FrobeniusNormOp(TableOp):
    """The root of the sum of squares over some axes."""
    name = "pd_op.frobenius_norm"
    x = operand(0)
    axis = attribute("axis")
    keep_dim = attribute("keep_dim")
    reduce_all = attribute("reduce_all")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: IntArray, keep_dim: bool, reduce_all: bool, *, result_types: Types = None) -> None: ...

class FrobeniusNormGradOp(TableOp):
    """The gradient of `frobenius_norm`."""
    name = "pd_op.frobenius_norm_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keep_dim = attribute("keep_dim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: IntArray, keep_dim: bool, reduce_all: bool, *, result_types: Types = None) -> None: ...

class SquaredL2NormOp(TableOp):
    """The sum of all squares, with shape [1]."""
    name = "pd_op.squared_l2_norm"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SquaredL2NormGradOp(TableOp):
    """The gradient of `squared_l2_norm`."""
    name = "pd_op.squared_l2_norm_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class DistOp(TableOp):
    """The p-norm of all of `x - y`."""
    name = "pd_op.dist"
    x = operand(0)
    y = operand(1)
    p = attribute("p")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, p: float = 2.0, *, result_types: Types = None) -> None: ...

class DistGradOp(TableOp):
    """The gradient of `dist`."""
    name = "pd_op.dist_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    p = attribute("p")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out: Value, out_grad: Value, p: float = 2.0, *, result_types: Types = None) -> None: ...

class RoiAlignOp(TableOp):
    """Averages bilinear samples over a grid of cells in each box. `boxes_num` counts the boxes of each image."""
    name = "pd_op.roi_align"
    x = operand(0)
    boxes = operand(1)
    boxes_num = operand(2)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    sampling_ratio = attribute("sampling_ratio")
    aligned = attribute("aligned")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False, *, result_types: Types = None) -> None: ...

class RoiAlignGradOp(TableOp):
    """The gradient of `roi_align`."""
    name = "pd_op.roi_align_grad"
    x = operand(0)
    boxes = operand(1)
    boxes_num = operand(2)
    out_grad = operand(3)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    sampling_ratio = attribute("sampling_ratio")
    aligned = attribute("aligned")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, boxes: Value, boxes_num: Value | None = ..., out_grad: Value = ..., pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False, *, result_types: Types = None) -> None: ...

class RoiAlignAdjointOp(TableOp):
    """Spreads `pooled` back over images shaped as `x`."""
    name = "pd_op.roi_align_adjoint"
    pooled = operand(0)
    x = operand(1)
    boxes = operand(2)
    boxes_num = operand(3)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    sampling_ratio = attribute("sampling_ratio")
    aligned = attribute("aligned")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, pooled: Value, x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False, *, result_types: Types = None) -> None: ...

class RoiAlignAdjointGradOp(TableOp):
    """The gradient of `roi_align_adjoint`."""
    name = "pd_op.roi_align_adjoint_grad"
    boxes = operand(0)
    boxes_num = operand(1)
    out_grad = operand(2)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    sampling_ratio = attribute("sampling_ratio")
    aligned = attribute("aligned")
    pooled_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, boxes: Value, boxes_num: Value | None = ..., out_grad: Value = ..., pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False, *, result_types: Types = None) -> None: ...

class RoiPoolOp(TableOp):
    """The largest pixel in each cell of a grid over each box, and its position in the image. An empty cell gives 0 and -1."""
    name = "pd_op.roi_pool"
    x = operand(0)
    boxes = operand(1)
    boxes_num = operand(2)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    out = result(0)
    arg_max = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, *, result_types: Types = None) -> None: ...

class RoiPoolGradOp(TableOp):
    """The gradient of `roi_pool`."""
    name = "pd_op.roi_pool_grad"
    x = operand(0)
    boxes = operand(1)
    boxes_num = operand(2)
    arg_max = operand(3)
    out_grad = operand(4)
    pooled_height = attribute("pooled_height")
    pooled_width = attribute("pooled_width")
    spatial_scale = attribute("spatial_scale")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, boxes: Value, boxes_num: Value | None = ..., arg_max: Value = ..., out_grad: Value = ..., pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, *, result_types: Types = None) -> None: ...

class GridSampleOp(TableOp):
    """Samples images or volumes at coordinates that run from -1 to 1."""
    name = "pd_op.grid_sample"
    x = operand(0)
    grid = operand(1)
    mode = attribute("mode")
    padding_mode = attribute("padding_mode")
    align_corners = attribute("align_corners")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grid: Value, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True, *, result_types: Types = None) -> None: ...

class GridSampleGradOp(TableOp):
    """The gradient of `grid_sample`."""
    name = "pd_op.grid_sample_grad"
    x = operand(0)
    grid = operand(1)
    out_grad = operand(2)
    mode = attribute("mode")
    padding_mode = attribute("padding_mode")
    align_corners = attribute("align_corners")
    x_grad = result(0)
    grid_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, grid: Value, out_grad: Value, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True, *, result_types: Types = None) -> None: ...

class AffineGridOp(TableOp):
    """The coordinates for grid_sample that apply a batch of affine maps."""
    name = "pd_op.affine_grid"
    input = operand(0)
    output_shape = attribute("output_shape")
    align_corners = attribute("align_corners")
    output = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, output_shape: IntArray = (), align_corners: bool = True, *, result_types: Types = None) -> None: ...

class AffineGridGradOp(TableOp):
    """The gradient of `affine_grid`."""
    name = "pd_op.affine_grid_grad"
    input = operand(0)
    output_grad = operand(1)
    output_shape = attribute("output_shape")
    align_corners = attribute("align_corners")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, output_grad: Value, output_shape: IntArray = (), align_corners: bool = True, *, result_types: Types = None) -> None: ...

class DeformableConvOp(TableOp):
    """A convolution whose taps are moved by `offset` and weighted by `mask`."""
    name = "pd_op.deformable_conv"
    x = operand(0)
    offset = operand(1)
    filter = operand(2)
    mask = operand(3)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    deformable_groups = attribute("deformable_groups")
    groups = attribute("groups")
    im2col_step = attribute("im2col_step")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, offset: Value, filter: Value, mask: Value | None = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., dilations: Sequence[int] = ..., deformable_groups: int = ..., groups: int = ..., im2col_step: int = ..., *, result_types: Types = None) -> None: ...

class DeformableConvGradOp(TableOp):
    """The gradient of `deformable_conv`."""
    name = "pd_op.deformable_conv_grad"
    x = operand(0)
    offset = operand(1)
    filter = operand(2)
    mask = operand(3)
    out_grad = operand(4)
    strides = attribute("strides")
    paddings = attribute("paddings")
    dilations = attribute("dilations")
    deformable_groups = attribute("deformable_groups")
    groups = attribute("groups")
    im2col_step = attribute("im2col_step")
    x_grad = result(0)
    offset_grad = result(1)
    filter_grad = result(2)
    mask_grad = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, offset: Value, filter: Value, mask: Value | None = ..., out_grad: Value = ..., strides: Sequence[int] = ..., paddings: Sequence[int] = ..., dilations: Sequence[int] = ..., deformable_groups: int = ..., groups: int = ..., im2col_step: int = ..., *, result_types: Types = None) -> None: ...

class CumsumOp(TableOp):
    """The running sum along an axis."""
    name = "pd_op.cumsum"
    x = operand(0)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class CumsumGradOp(TableOp):
    """The gradient of `cumsum`."""
    name = "pd_op.cumsum_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class CumprodOp(TableOp):
    """The running product along an axis."""
    name = "pd_op.cumprod"
    x = operand(0)
    dim = attribute("dim")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, dim: int, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class CumprodGradOp(TableOp):
    """The gradient of `cumprod`."""
    name = "pd_op.cumprod_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    dim = attribute("dim")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, dim: int, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class LogcumsumexpOp(TableOp):
    """The logarithm of the running sum of `exp(x)`, without overflow."""
    name = "pd_op.logcumsumexp"
    x = operand(0)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class LogcumsumexpGradOp(TableOp):
    """The gradient of `logcumsumexp`."""
    name = "pd_op.logcumsumexp_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False, *, result_types: Types = None) -> None: ...

class CummaxOp(TableOp):
    """The largest element so far along an axis, and its last position."""
    name = "pd_op.cummax"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    out = result(0)
    indices = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class CummaxGradOp(TableOp):
    """The gradient of `cummax`."""
    name = "pd_op.cummax_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    dtype = attribute("dtype")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class CumminOp(TableOp):
    """The smallest element so far along an axis, and its last position."""
    name = "pd_op.cummin"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    out = result(0)
    indices = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class CumminGradOp(TableOp):
    """The gradient of `cummin`."""
    name = "pd_op.cummin_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    dtype = attribute("dtype")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class I0Op(TableOp):
    """The modified Bessel function of the first kind and order 0."""
    name = "pd_op.i0"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class I0GradOp(TableOp):
    """The gradient of `i0`."""
    name = "pd_op.i0_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class I0eOp(TableOp):
    """Gives `exp(-abs(x)) * i0(x)`, without overflow."""
    name = "pd_op.i0e"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class I0eGradOp(TableOp):
    """The gradient of `i0e`."""
    name = "pd_op.i0e_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class I1Op(TableOp):
    """The modified Bessel function of the first kind and order 1."""
    name = "pd_op.i1"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class I1GradOp(TableOp):
    """The gradient of `i1`."""
    name = "pd_op.i1_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class I1eOp(TableOp):
    """Gives `exp(-abs(x)) * i1(x)`, without overflow."""
    name = "pd_op.i1e"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class I1eGradOp(TableOp):
    """The gradient of `i1e`."""
    name = "pd_op.i1e_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class PolygammaOp(TableOp):
    """The `n`th derivative of `digamma`."""
    name = "pd_op.polygamma"
    x = operand(0)
    n = attribute("n")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, n: int, *, result_types: Types = None) -> None: ...

class PolygammaGradOp(TableOp):
    """The gradient of `polygamma`."""
    name = "pd_op.polygamma_grad"
    x = operand(0)
    out_grad = operand(1)
    n = attribute("n")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, n: int, *, result_types: Types = None) -> None: ...

class GammainccOp(TableOp):
    """The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused."""
    name = "pd_op.gammaincc"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class GammainccGradOp(TableOp):
    """The gradient of `gammaincc`."""
    name = "pd_op.gammaincc_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    y_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class GammaincOp(TableOp):
    """The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused."""
    name = "pd_op.gammainc"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class GammaincGradOp(TableOp):
    """The gradient of `gammainc`."""
    name = "pd_op.gammainc_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    y_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class NextafterOp(TableOp):
    """The number next to `x` in the direction of `y`."""
    name = "pd_op.nextafter"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class ArgmaxOp(TableOp):
    """The first position of the largest element."""
    name = "pd_op.argmax"
    x = operand(0)
    axis = attribute("axis")
    keepdims = attribute("keepdims")
    flatten = attribute("flatten")
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class ArgminOp(TableOp):
    """The first position of the smallest element."""
    name = "pd_op.argmin"
    x = operand(0)
    axis = attribute("axis")
    keepdims = attribute("keepdims")
    flatten = attribute("flatten")
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64, *, result_types: Types = None) -> None: ...

class ArgsortOp(TableOp):
    """Sorts along an axis, always stably. NaN counts as largest."""
    name = "pd_op.argsort"
    x = operand(0)
    axis = attribute("axis")
    descending = attribute("descending")
    stable = attribute("stable")
    out = result(0)
    indices = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, descending: bool = False, stable: bool = False, *, result_types: Types = None) -> None: ...

class ArgsortGradOp(TableOp):
    """The gradient of `argsort`."""
    name = "pd_op.argsort_grad"
    indices = operand(0)
    x = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    descending = attribute("descending")
    stable = attribute("stable")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, indices: Value, x: Value, out_grad: Value, axis: int = -1, descending: bool = False, stable: bool = False, *, result_types: Types = None) -> None: ...

class TopkOp(TableOp):
    """The `k` largest or smallest elements along an axis, always sorted."""
    name = "pd_op.topk"
    x = operand(0)
    k = attribute("k")
    axis = attribute("axis")
    largest = attribute("largest")
    sorted = attribute("sorted")
    out = result(0)
    indices = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True, *, result_types: Types = None) -> None: ...

class TopkGradOp(TableOp):
    """The gradient of `topk`."""
    name = "pd_op.topk_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    k = attribute("k")
    axis = attribute("axis")
    largest = attribute("largest")
    sorted = attribute("sorted")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out_grad: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True, *, result_types: Types = None) -> None: ...

class KthvalueOp(TableOp):
    """The `k`-th smallest element along an axis, counting from 1."""
    name = "pd_op.kthvalue"
    x = operand(0)
    k = attribute("k")
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    indices = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, k: int = 1, axis: int = -1, keepdim: bool = False, *, result_types: Types = None) -> None: ...

class KthvalueGradOp(TableOp):
    """The gradient of `kthvalue`."""
    name = "pd_op.kthvalue_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    k = attribute("k")
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, indices: Value, out_grad: Value, k: int = 1, axis: int = -1, keepdim: bool = False, *, result_types: Types = None) -> None: ...

class NonzeroOp(TableOp):
    """The coordinates of the nonzero elements, one a row."""
    name = "pd_op.nonzero"
    condition = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, condition: Value, *, result_types: Types = None) -> None: ...

class SearchsortedOp(TableOp):
    """Where each value would go in a sorted last axis."""
    name = "pd_op.searchsorted"
    sorted_sequence = operand(0)
    values = operand(1)
    out_int32 = attribute("out_int32")
    right = attribute("right")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, sorted_sequence: Value, values: Value, out_int32: bool = False, right: bool = False, *, result_types: Types = None) -> None: ...

class UniqueOp(TableOp):
    """The sorted distinct elements, or slices along `axis`; where each first occurs; which each input is; and their counts."""
    name = "pd_op.unique"
    x = operand(0)
    return_index = attribute("return_index")
    return_inverse = attribute("return_inverse")
    return_counts = attribute("return_counts")
    axis = attribute("axis")
    dtype = attribute("dtype")
    is_sorted = attribute("is_sorted")
    out = result(0)
    indices = result(1)
    inverse = result(2)
    counts = result(3)
    if TYPE_CHECKING:
        def __init__(self, x: Value, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False, axis: Sequence[int] = (), dtype: DType | None = dtypes.int64, is_sorted: bool = False, *, result_types: Types = None) -> None: ...

class BincountOp(TableOp):
    """How often each integer from 0 on occurs, or the sum of its weights."""
    name = "pd_op.bincount"
    x = operand(0)
    weights = operand(1)
    minlength = attribute("minlength")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, weights: Value | None = None, minlength: Scalar = 0, *, result_types: Types = None) -> None: ...

class ViterbiDecodeOp(TableOp):
    """The best sequence of tags for each sample, and its score. With `include_bos_eos_tag`, the last row of transitions starts a path, and the one before ends it."""
    name = "pd_op.viterbi_decode"
    potentials = operand(0)
    transition_params = operand(1)
    lengths = operand(2)
    include_bos_eos_tag = attribute("include_bos_eos_tag")
    scores = result(0)
    path = result(1)
    if TYPE_CHECKING:
        def __init__(self, potentials: Value, transition_params: Value, lengths: Value, include_bos_eos_tag: bool = True, *, result_types: Types = None) -> None: ...

class WarpctcOp(TableOp):
    """The CTC loss of each sample, from logits by step, sample and class. `norm_by_times` divides only the gradient by the number of steps. It has no second derivative."""
    name = "pd_op.warpctc"
    logits = operand(0)
    label = operand(1)
    logits_length = operand(2)
    labels_length = operand(3)
    blank = attribute("blank")
    norm_by_times = attribute("norm_by_times")
    loss = result(0)
    warpctcgrad = result(1)
    if TYPE_CHECKING:
        def __init__(self, logits: Value, label: Value, logits_length: Value | None = None, labels_length: Value | None = None, blank: int = 0, norm_by_times: bool = False, *, result_types: Types = None) -> None: ...

class WarpctcGradOp(TableOp):
    """The gradient of `warpctc`."""
    name = "pd_op.warpctc_grad"
    logits = operand(0)
    logits_length = operand(1)
    warpctcgrad = operand(2)
    loss_grad = operand(3)
    blank = attribute("blank")
    norm_by_times = attribute("norm_by_times")
    logits_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, logits: Value, logits_length: Value | None = ..., warpctcgrad: Value = ..., loss_grad: Value = ..., blank: int = 0, norm_by_times: bool = False, *, result_types: Types = None) -> None: ...

class FrameOp(TableOp):
    """Cuts the first or the last axis into frames that start `hop_length` apart. The frames' number is the outer one of the two new axes."""
    name = "pd_op.frame"
    x = operand(0)
    frame_length = attribute("frame_length")
    hop_length = attribute("hop_length")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, frame_length: int, hop_length: int, axis: int = -1, *, result_types: Types = None) -> None: ...

class FrameGradOp(TableOp):
    """The gradient of `frame`."""
    name = "pd_op.frame_grad"
    x = operand(0)
    out_grad = operand(1)
    frame_length = attribute("frame_length")
    hop_length = attribute("hop_length")
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, frame_length: int, hop_length: int, axis: int = -1, *, result_types: Types = None) -> None: ...

class OverlapAddOp(TableOp):
    """Adds up frames that start `hop_length` apart. The adjoint of `frame`."""
    name = "pd_op.overlap_add"
    x = operand(0)
    hop_length = attribute("hop_length")
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, hop_length: int, axis: int = -1, *, result_types: Types = None) -> None: ...

class OverlapAddGradOp(TableOp):
    """The gradient of `overlap_add`."""
    name = "pd_op.overlap_add_grad"
    x = operand(0)
    out_grad = operand(1)
    hop_length = attribute("hop_length")
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, hop_length: int, axis: int = -1, *, result_types: Types = None) -> None: ...

class FftC2cOp(TableOp):
    """The discrete Fourier transform along `axes`, or without `forward` its inverse."""
    name = "pd_op.fft_c2c"
    x = operand(0)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axes: Sequence[int], normalization: str, forward: bool, *, result_types: Types = None) -> None: ...

class FftC2cGradOp(TableOp):
    """The gradient of `fft_c2c`."""
    name = "pd_op.fft_c2c_grad"
    out_grad = operand(0)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axes: Sequence[int], normalization: str, forward: bool, *, result_types: Types = None) -> None: ...

class FftR2cOp(TableOp):
    """As `fft_c2c`, of real numbers. `onesided` leaves out the negative frequencies of the last of `axes`."""
    name = "pd_op.fft_r2c"
    x = operand(0)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    onesided = attribute("onesided")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axes: Sequence[int], normalization: str, forward: bool, onesided: bool, *, result_types: Types = None) -> None: ...

class FftR2cGradOp(TableOp):
    """The gradient of `fft_r2c`."""
    name = "pd_op.fft_r2c_grad"
    x = operand(0)
    out_grad = operand(1)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    onesided = attribute("onesided")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axes: Sequence[int], normalization: str, forward: bool, onesided: bool, *, result_types: Types = None) -> None: ...

class FftC2rOp(TableOp):
    """As `fft_c2c`, of a one-sided spectrum, whose transform is real. A `last_dim_size` of 0 means the even one."""
    name = "pd_op.fft_c2r"
    x = operand(0)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    last_dim_size = attribute("last_dim_size")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0, *, result_types: Types = None) -> None: ...

class FftC2rGradOp(TableOp):
    """The gradient of `fft_c2r`."""
    name = "pd_op.fft_c2r_grad"
    out_grad = operand(0)
    axes = attribute("axes")
    normalization = attribute("normalization")
    forward = attribute("forward")
    last_dim_size = attribute("last_dim_size")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0, *, result_types: Types = None) -> None: ...

class StftOp(TableOp):
    """The spectra of windowed frames of each row, by frequency and then by frame."""
    name = "pd_op.stft"
    x = operand(0)
    window = operand(1)
    n_fft = attribute("n_fft")
    hop_length = attribute("hop_length")
    normalized = attribute("normalized")
    onesided = attribute("onesided")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool, *, result_types: Types = None) -> None: ...

class StftGradOp(TableOp):
    """The gradient of `stft`."""
    name = "pd_op.stft_grad"
    x = operand(0)
    window = operand(1)
    out_grad = operand(2)
    n_fft = attribute("n_fft")
    hop_length = attribute("hop_length")
    normalized = attribute("normalized")
    onesided = attribute("onesided")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, window: Value, out_grad: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool, *, result_types: Types = None) -> None: ...

class SliceOp(TableOp):
    """A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`."""
    name = "pd_op.slice"
    input = operand(0)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    infer_flags = attribute("infer_flags")
    decrease_axis = attribute("decrease_axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class SliceGradOp(TableOp):
    """The gradient of `slice`."""
    name = "pd_op.slice_grad"
    input = operand(0)
    out_grad = operand(1)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    infer_flags = attribute("infer_flags")
    decrease_axis = attribute("decrease_axis")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class StridedSliceOp(TableOp):
    """A range of each of `axes`, with a step."""
    name = "pd_op.strided_slice"
    x = operand(0)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    strides = attribute("strides")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray, *, result_types: Types = None) -> None: ...

class StridedSliceGradOp(TableOp):
    """The gradient of `strided_slice`."""
    name = "pd_op.strided_slice_grad"
    x = operand(0)
    out_grad = operand(1)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    strides = attribute("strides")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray, *, result_types: Types = None) -> None: ...

class SetValueWithTensorOp(TableOp):
    """Replaces a strided slice by `values`, broadcast."""
    name = "pd_op.set_value_with_tensor"
    x = operand(0)
    values = operand(1)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, values: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class SetValueWithTensorGradOp(TableOp):
    """The gradient of `set_value_with_tensor`."""
    name = "pd_op.set_value_with_tensor_grad"
    values = operand(0)
    out_grad = operand(1)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    x_grad = result(0)
    values_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, values: Value, out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class SetValueOp(TableOp):
    """Replaces a strided slice by the given numbers, broadcast."""
    name = "pd_op.set_value"
    x = operand(0)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    shape = attribute("shape")
    values = attribute("values")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), shape: Sequence[int] = (), values: Sequence[Number] = (), *, result_types: Types = None) -> None: ...

class SetValueGradOp(TableOp):
    """The gradient of `set_value`."""
    name = "pd_op.set_value_grad"
    out_grad = operand(0)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), *, result_types: Types = None) -> None: ...

class SoftmaxOp(TableOp):
    """exp(x), scaled to sum to 1 along an axis."""
    name = "pd_op.softmax"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class SoftmaxGradOp(TableOp):
    """The gradient of `softmax`."""
    name = "pd_op.softmax_grad"
    out = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class LogSoftmaxOp(TableOp):
    """The logarithm of softmax(x)."""
    name = "pd_op.log_softmax"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class LogSoftmaxGradOp(TableOp):
    """The gradient of `log_softmax`."""
    name = "pd_op.log_softmax_grad"
    out = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, axis: int = -1, *, result_types: Types = None) -> None: ...

class InverseOp(TableOp):
    """The inverse of each matrix."""
    name = "pd_op.inverse"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class InverseGradOp(TableOp):
    """The gradient of `inverse`."""
    name = "pd_op.inverse_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SolveOp(TableOp):
    """Solves `x @ out = y`. Leading axes broadcast, and `y` may be a vector, or one for each matrix."""
    name = "pd_op.solve"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class SolveGradOp(TableOp):
    """The gradient of `solve`."""
    name = "pd_op.solve_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TriangularSolveOp(TableOp):
    """Solves `x @ out = y`, reading one triangle of `x`."""
    name = "pd_op.triangular_solve"
    x = operand(0)
    y = operand(1)
    upper = attribute("upper")
    transpose = attribute("transpose")
    unitriangular = attribute("unitriangular")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, upper: bool = True, transpose: bool = False, unitriangular: bool = False, *, result_types: Types = None) -> None: ...

class TriangularSolveGradOp(TableOp):
    """The gradient of `triangular_solve`."""
    name = "pd_op.triangular_solve_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    upper = attribute("upper")
    transpose = attribute("transpose")
    unitriangular = attribute("unitriangular")
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out: Value, out_grad: Value, upper: bool = True, transpose: bool = False, unitriangular: bool = False, *, result_types: Types = None) -> None: ...

class CholeskyOp(TableOp):
    """The triangular factor of each positive definite matrix. Reads one triangle; the gradient is symmetric."""
    name = "pd_op.cholesky"
    x = operand(0)
    upper = attribute("upper")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, upper: bool = False, *, result_types: Types = None) -> None: ...

class CholeskyGradOp(TableOp):
    """The gradient of `cholesky`."""
    name = "pd_op.cholesky_grad"
    out = operand(0)
    out_grad = operand(1)
    upper = attribute("upper")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, upper: bool = False, *, result_types: Types = None) -> None: ...

class DetOp(TableOp):
    """The determinant of each matrix. A singular one has two derivatives; the third is refused."""
    name = "pd_op.det"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class DetGradOp(TableOp):
    """The gradient of `det`."""
    name = "pd_op.det_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CofactorsOp(TableOp):
    """The signed minors of each matrix, which are the gradient of its determinant."""
    name = "pd_op.cofactors"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class CofactorsGradOp(TableOp):
    """The gradient of `cofactors`."""
    name = "pd_op.cofactors_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CofactorsTangentOp(TableOp):
    """The derivative of `cofactors` at `x` along `y`, which has the same shape."""
    name = "pd_op.cofactors_tangent"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class CofactorsTangentGradOp(TableOp):
    """The gradient of `cofactors_tangent`."""
    name = "pd_op.cofactors_tangent_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SlogdetOp(TableOp):
    """The signs of the determinants, stacked on the logarithms of their magnitudes."""
    name = "pd_op.slogdet"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SlogdetGradOp(TableOp):
    """The gradient of `slogdet`."""
    name = "pd_op.slogdet_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class MatrixPowerOp(TableOp):
    """Each matrix to a whole power."""
    name = "pd_op.matrix_power"
    x = operand(0)
    n = attribute("n")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, n: int, *, result_types: Types = None) -> None: ...

class MatrixPowerGradOp(TableOp):
    """The gradient of `matrix_power`."""
    name = "pd_op.matrix_power_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    n = attribute("n")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out: Value, out_grad: Value, n: int, *, result_types: Types = None) -> None: ...

class LgammaOp(TableOp):
    """The logarithm of the magnitude of the gamma function. Infinite at its poles."""
    name = "pd_op.lgamma"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class LgammaGradOp(TableOp):
    """The gradient of `lgamma`."""
    name = "pd_op.lgamma_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class DigammaOp(TableOp):
    """The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ..."""
    name = "pd_op.digamma"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class DigammaGradOp(TableOp):
    """The gradient of `digamma`."""
    name = "pd_op.digamma_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class GammalnOp(TableOp):
    """Another name for `lgamma`."""
    name = "pd_op.gammaln"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class GammalnGradOp(TableOp):
    """The gradient of `gammaln`."""
    name = "pd_op.gammaln_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SincOp(TableOp):
    """Gives `sin(pi * x) / (pi * x)`, and 1 at 0."""
    name = "pd_op.sinc"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SincGradOp(TableOp):
    """The gradient of `sinc`."""
    name = "pd_op.sinc_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class EighOp(TableOp):
    """The eigenvalues of each Hermitian matrix, ascending, and its eigenvectors as columns. Reads one triangle; the gradient is Hermitian."""
    name = "pd_op.eigh"
    x = operand(0)
    UPLO = attribute("UPLO")
    out_w = result(0)
    out_v = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, UPLO: str = "L", *, result_types: Types = None) -> None: ...

class EighGradOp(TableOp):
    """The gradient of `eigh`."""
    name = "pd_op.eigh_grad"
    out_w = operand(0)
    out_v = operand(1)
    out_w_grad = operand(2)
    out_v_grad = operand(3)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_w: Value, out_v: Value, out_w_grad: Value | None = None, out_v_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class EigvalshOp(TableOp):
    """As `eigh`. `is_test` has no effect."""
    name = "pd_op.eigvalsh"
    x = operand(0)
    uplo = attribute("uplo")
    is_test = attribute("is_test")
    eigenvalues = result(0)
    eigenvectors = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, uplo: str = "L", is_test: bool = False, *, result_types: Types = None) -> None: ...

class EigvalshGradOp(TableOp):
    """The gradient of `eigvalsh`."""
    name = "pd_op.eigvalsh_grad"
    eigenvectors = operand(0)
    eigenvalues_grad = operand(1)
    uplo = attribute("uplo")
    is_test = attribute("is_test")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, eigenvectors: Value, eigenvalues_grad: Value, uplo: str, is_test: bool, *, result_types: Types = None) -> None: ...

class EigOp(TableOp):
    """The eigenvalues of each matrix, and its eigenvectors as columns of length 1. Both are complex."""
    name = "pd_op.eig"
    x = operand(0)
    out_w = result(0)
    out_v = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class EigGradOp(TableOp):
    """The gradient of `eig`."""
    name = "pd_op.eig_grad"
    x = operand(0)
    out_w = operand(1)
    out_v = operand(2)
    out_w_grad = operand(3)
    out_v_grad = operand(4)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_w: Value, out_v: Value, out_w_grad: Value | None = None, out_v_grad: Value | None = None, *, result_types: Types = None) -> None: ...

class EigvalsOp(TableOp):
    """The eigenvalues of each matrix, as complex numbers."""
    name = "pd_op.eigvals"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class EigvalsGradOp(TableOp):
    """The gradient of `eigvals`."""
    name = "pd_op.eigvals_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SvdOp(TableOp):
    """Factors each matrix as `u @ diag(s) @ vh`, with `s` descending. With `full_matrices`, `u` and `vh` are square."""
    name = "pd_op.svd"
    x = operand(0)
    full_matrices = attribute("full_matrices")
    u = result(0)
    s = result(1)
    vh = result(2)
    if TYPE_CHECKING:
        def __init__(self, x: Value, full_matrices: bool = False, *, result_types: Types = None) -> None: ...

class SvdGradOp(TableOp):
    """The gradient of `svd`."""
    name = "pd_op.svd_grad"
    x = operand(0)
    u = operand(1)
    vh = operand(2)
    s = operand(3)
    u_grad = operand(4)
    vh_grad = operand(5)
    s_grad = operand(6)
    full_matrices = attribute("full_matrices")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, u: Value, vh: Value, s: Value, u_grad: Value | None = ..., vh_grad: Value | None = ..., s_grad: Value | None = ..., full_matrices: bool = ..., *, result_types: Types = None) -> None: ...

class SvdvalsOp(TableOp):
    """The singular values of each matrix, descending."""
    name = "pd_op.svdvals"
    x = operand(0)
    s = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SvdvalsGradOp(TableOp):
    """The gradient of `svdvals`."""
    name = "pd_op.svdvals_grad"
    x = operand(0)
    s_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, s_grad: Value, *, result_types: Types = None) -> None: ...

class MatrixExpOp(TableOp):
    """The exponential of each matrix."""
    name = "pd_op.matrix_exp"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class MatrixExpGradOp(TableOp):
    """The gradient of `matrix_exp`."""
    name = "pd_op.matrix_exp_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CreateArrayOp(TableOp):
    """An empty tensor array."""
    name = "pd_op.create_array"
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, dtype: DType | None, *, result_types: Types = None) -> None: ...

class CreateArrayLikeOp(TableOp):
    """An array of tensors of the same shapes, filled with one number."""
    name = "pd_op.create_array_like"
    input = operand(0)
    val = attribute("val")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, val: float = 0.0, *, result_types: Types = None) -> None: ...

class ArrayLengthOp(TableOp):
    """The length, with shape [1]."""
    name = "pd_op.array_length"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ArrayReadOp(TableOp):
    """The tensor at a position."""
    name = "pd_op.array_read"
    array = operand(0)
    i = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, i: Value, *, result_types: Types = None) -> None: ...

class ArrayReadGradOp(TableOp):
    """The gradient of `array_read`."""
    name = "pd_op.array_read_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, i: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayWriteOp(TableOp):
    """The array with `x` at a position. It grows as needed."""
    name = "pd_op.array_write"
    array = operand(0)
    x = operand(1)
    i = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, x: Value, i: Value, *, result_types: Types = None) -> None: ...

class ArrayWriteGradOp(TableOp):
    """The gradient of `array_write`."""
    name = "pd_op.array_write_grad"
    x = operand(0)
    i = operand(1)
    out_grad = operand(2)
    array_grad = result(0)
    x_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, i: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayToTensorOp(TableOp):
    """Joins an array's tensors, and gives the size of each along the axis."""
    name = "pd_op.array_to_tensor"
    x = operand(0)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    out = result(0)
    out_index = result(1)
    if TYPE_CHECKING:
        def __init__(self, x: Value, axis: int = 0, use_stack: bool = False, *, result_types: Types = None) -> None: ...

class ArrayToTensorGradOp(TableOp):
    """The gradient of `array_to_tensor`."""
    name = "pd_op.array_to_tensor_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False, *, result_types: Types = None) -> None: ...

class TensorToArrayOp(TableOp):
    """Undoes `array_to_tensor`: cuts `joined` into the shapes of the tensors of `x`."""
    name = "pd_op.tensor_to_array"
    x = operand(0)
    joined = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, joined: Value, axis: int = 0, use_stack: bool = False, *, result_types: Types = None) -> None: ...

class TensorToArrayGradOp(TableOp):
    """The gradient of `tensor_to_array`."""
    name = "pd_op.tensor_to_array_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    joined_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False, *, result_types: Types = None) -> None: ...

class ArrayAddOp(TableOp):
    """The sum of two arrays, in which a missing entry is zero."""
    name = "pd_op.array_add"
    x = operand(0)
    y = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, y: Value, *, result_types: Types = None) -> None: ...

class ArrayAddGradOp(TableOp):
    """The gradient of `array_add`."""
    name = "pd_op.array_add_grad"
    out_grad = operand(0)
    x_grad = result(0)
    y_grad = result(1)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayEraseOp(TableOp):
    """The array with the entry at a position missing."""
    name = "pd_op.array_erase"
    array = operand(0)
    i = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, i: Value, *, result_types: Types = None) -> None: ...

class ArrayEraseGradOp(TableOp):
    """The gradient of `array_erase`."""
    name = "pd_op.array_erase_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, i: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayReadLikeOp(TableOp):
    """The tensor at a position, or zeros shaped as `like` if it is missing."""
    name = "pd_op.array_read_like"
    array = operand(0)
    like = operand(1)
    i = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, like: Value, i: Value, *, result_types: Types = None) -> None: ...

class ArrayReadLikeGradOp(TableOp):
    """The gradient of `array_read_like`."""
    name = "pd_op.array_read_like_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, i: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayHoldsOp(TableOp):
    """Whether there is a tensor at a position."""
    name = "pd_op.array_holds"
    array = operand(0)
    i = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, i: Value, *, result_types: Types = None) -> None: ...

class ArrayMoveOp(TableOp):
    """A new array, in which each of `targets` holds the entry at the matching one of `sources`."""
    name = "pd_op.array_move"
    array = operand(0)
    sources = operand(1)
    targets = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, array: Value, sources: Value, targets: Value, *, result_types: Types = None) -> None: ...

class ArrayMoveGradOp(TableOp):
    """The gradient of `array_move`."""
    name = "pd_op.array_move_grad"
    sources = operand(0)
    targets = operand(1)
    out_grad = operand(2)
    array_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, sources: Value, targets: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SliceArrayDenseOp(TableOp):
    """The tensor at a position, which may count from the end."""
    name = "pd_op.slice_array_dense"
    input = operand(0)
    starts = operand(1)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, starts: Value, *, result_types: Types = None) -> None: ...

class SliceArrayDenseGradOp(TableOp):
    """The gradient of `slice_array_dense`."""
    name = "pd_op.slice_array_dense_grad"
    input = operand(0)
    starts = operand(1)
    out_grad = operand(2)
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, starts: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SliceArrayOp(TableOp):
    """A range of an array, clamped as in Python."""
    name = "pd_op.slice_array"
    input = operand(0)
    starts = operand(1)
    ends = operand(2)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, starts: Value, ends: Value, *, result_types: Types = None) -> None: ...

class SliceArrayGradOp(TableOp):
    """The gradient of `slice_array`."""
    name = "pd_op.slice_array_grad"
    input = operand(0)
    starts = operand(1)
    ends = operand(2)
    out_grad = operand(3)
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, starts: Value, ends: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ArrayPopOp(TableOp):
    """The array without the tensor at a position, and that tensor."""
    name = "pd_op.array_pop"
    input = operand(0)
    index = attribute("index")
    array_out = result(0)
    out = result(1)
    if TYPE_CHECKING:
        def __init__(self, input: Value, index: int = -1, *, result_types: Types = None) -> None: ...

class ArrayPopGradOp(TableOp):
    """The gradient of `array_pop`."""
    name = "pd_op.array_pop_grad"
    input = operand(0)
    array_out_grad = operand(1)
    out_grad = operand(2)
    index = attribute("index")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, array_out_grad: Value, out_grad: Value, index: int = -1, *, result_types: Types = None) -> None: ...

class AttentionOp(TableOp):
    """softmax(scores) times `v`, over the last two axes. The scores are `scale` q k^T, then `fill` where not `visible`, then plus `bias`. With `causal`, query i sees the keys up to i. `peak` and `total` are the softmax's shift and divisor."""
    name = "pd_op.attention"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    visible = operand(3)
    bias = operand(4)
    key = operand(5)
    scale = attribute("scale")
    fill = attribute("fill")
    causal = attribute("causal")
    dropout = attribute("dropout")
    is_test = attribute("is_test")
    out = result(0)
    peak = result(1)
    total = result(2)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, visible: Value | None = ..., bias: Value | None = ..., key: Value | None = ..., scale: float = ..., fill: float = ..., causal: bool = ..., dropout: Scalar = ..., is_test: bool = ..., *, result_types: Types = None) -> None: ...

class AttentionGradOp(TableOp):
    """The gradient of `attention`."""
    name = "pd_op.attention_grad"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    visible = operand(3)
    bias = operand(4)
    key = operand(5)
    out = operand(6)
    peak = operand(7)
    total = operand(8)
    out_grad = operand(9)
    scale = attribute("scale")
    fill = attribute("fill")
    causal = attribute("causal")
    dropout = attribute("dropout")
    is_test = attribute("is_test")
    q_grad = result(0)
    k_grad = result(1)
    v_grad = result(2)
    bias_grad = result(3)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, visible: Value | None = ..., bias: Value | None = ..., key: Value | None = ..., out: Value = ..., peak: Value = ..., total: Value = ..., out_grad: Value = ..., scale: float = ..., fill: float = ..., causal: bool = ..., dropout: Scalar = ..., is_test: bool = ..., *, result_types: Types = None) -> None: ...

class AttentionAdjointOp(TableOp):
    """The gradients of `attention` from that of its result, `y`, before broadcasts are summed. The last is that of the scores, with the keys first. `out`, `peak` and `total` must be what `attention` gave; they only save work."""
    name = "pd_op.attention_adjoint"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    y = operand(3)
    out = operand(4)
    peak = operand(5)
    total = operand(6)
    visible = operand(7)
    bias = operand(8)
    key = operand(9)
    scale = attribute("scale")
    fill = attribute("fill")
    causal = attribute("causal")
    dropout = attribute("dropout")
    is_test = attribute("is_test")
    of_q = result(0)
    of_k = result(1)
    of_v = result(2)
    of_scores = result(3)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, y: Value, out: Value, peak: Value, total: Value, visible: Value | None = ..., bias: Value | None = ..., key: Value | None = ..., scale: float = ..., fill: float = ..., causal: bool = ..., dropout: Scalar = ..., is_test: bool = ..., *, result_types: Types = None) -> None: ...

class AttentionAdjointGradOp(TableOp):
    """The gradient of `attention_adjoint`."""
    name = "pd_op.attention_adjoint_grad"
    q = operand(0)
    k = operand(1)
    v = operand(2)
    y = operand(3)
    out = operand(4)
    peak = operand(5)
    total = operand(6)
    visible = operand(7)
    bias = operand(8)
    key = operand(9)
    of_q_grad = operand(10)
    of_k_grad = operand(11)
    of_v_grad = operand(12)
    of_scores_grad = operand(13)
    scale = attribute("scale")
    fill = attribute("fill")
    causal = attribute("causal")
    dropout = attribute("dropout")
    is_test = attribute("is_test")
    q_grad = result(0)
    k_grad = result(1)
    v_grad = result(2)
    y_grad = result(3)
    bias_grad = result(4)
    if TYPE_CHECKING:
        def __init__(self, q: Value, k: Value, v: Value, y: Value, out: Value, peak: Value, total: Value, visible: Value | None = ..., bias: Value | None = ..., key: Value | None = ..., of_q_grad: Value | None = ..., of_k_grad: Value | None = ..., of_v_grad: Value | None = ..., of_scores_grad: Value | None = ..., scale: float = ..., fill: float = ..., causal: bool = ..., dropout: Scalar = ..., is_test: bool = ..., *, result_types: Types = None) -> None: ...

class AbsOp(TableOp):
    """The magnitude."""
    name = "pd_op.abs"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AbsGradOp(TableOp):
    """The gradient of `abs`."""
    name = "pd_op.abs_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SignOp(TableOp):
    """Gives -1, 0 or 1."""
    name = "pd_op.sign"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SignGradOp(TableOp):
    """The gradient of `sign`."""
    name = "pd_op.sign_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class ExpOp(TableOp):
    """The exponential."""
    name = "pd_op.exp"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ExpGradOp(TableOp):
    """The gradient of `exp`."""
    name = "pd_op.exp_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Expm1Op(TableOp):
    """Gives `exp(x) - 1`, accurate near 0."""
    name = "pd_op.expm1"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class Expm1GradOp(TableOp):
    """The gradient of `expm1`."""
    name = "pd_op.expm1_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LogOp(TableOp):
    """The natural logarithm."""
    name = "pd_op.log"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class LogGradOp(TableOp):
    """The gradient of `log`."""
    name = "pd_op.log_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Log2Op(TableOp):
    """The logarithm to base 2."""
    name = "pd_op.log2"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class Log2GradOp(TableOp):
    """The gradient of `log2`."""
    name = "pd_op.log2_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Log10Op(TableOp):
    """The logarithm to base 10."""
    name = "pd_op.log10"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class Log10GradOp(TableOp):
    """The gradient of `log10`."""
    name = "pd_op.log10_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class Log1pOp(TableOp):
    """Gives `log(1 + x)`, accurate near 0."""
    name = "pd_op.log1p"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class Log1pGradOp(TableOp):
    """The gradient of `log1p`."""
    name = "pd_op.log1p_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SqrtOp(TableOp):
    """The square root."""
    name = "pd_op.sqrt"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SqrtGradOp(TableOp):
    """The gradient of `sqrt`."""
    name = "pd_op.sqrt_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class RsqrtOp(TableOp):
    """Gives `1 / sqrt(x)`."""
    name = "pd_op.rsqrt"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class RsqrtGradOp(TableOp):
    """The gradient of `rsqrt`."""
    name = "pd_op.rsqrt_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SquareOp(TableOp):
    """Gives `x * x`."""
    name = "pd_op.square"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SquareGradOp(TableOp):
    """The gradient of `square`."""
    name = "pd_op.square_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ReciprocalOp(TableOp):
    """Gives `1 / x`."""
    name = "pd_op.reciprocal"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ReciprocalGradOp(TableOp):
    """The gradient of `reciprocal`."""
    name = "pd_op.reciprocal_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SinOp(TableOp):
    """The sine."""
    name = "pd_op.sin"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SinGradOp(TableOp):
    """The gradient of `sin`."""
    name = "pd_op.sin_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CosOp(TableOp):
    """The cosine."""
    name = "pd_op.cos"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class CosGradOp(TableOp):
    """The gradient of `cos`."""
    name = "pd_op.cos_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TanOp(TableOp):
    """The tangent."""
    name = "pd_op.tan"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class TanGradOp(TableOp):
    """The gradient of `tan`."""
    name = "pd_op.tan_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AsinOp(TableOp):
    """The inverse sine."""
    name = "pd_op.asin"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AsinGradOp(TableOp):
    """The gradient of `asin`."""
    name = "pd_op.asin_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AcosOp(TableOp):
    """The inverse cosine."""
    name = "pd_op.acos"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AcosGradOp(TableOp):
    """The gradient of `acos`."""
    name = "pd_op.acos_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AtanOp(TableOp):
    """The inverse tangent."""
    name = "pd_op.atan"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AtanGradOp(TableOp):
    """The gradient of `atan`."""
    name = "pd_op.atan_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class SinhOp(TableOp):
    """The hyperbolic sine."""
    name = "pd_op.sinh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class SinhGradOp(TableOp):
    """The gradient of `sinh`."""
    name = "pd_op.sinh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class CoshOp(TableOp):
    """The hyperbolic cosine."""
    name = "pd_op.cosh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class CoshGradOp(TableOp):
    """The gradient of `cosh`."""
    name = "pd_op.cosh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class TanhOp(TableOp):
    """The hyperbolic tangent."""
    name = "pd_op.tanh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class TanhGradOp(TableOp):
    """The gradient of `tanh`."""
    name = "pd_op.tanh_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AsinhOp(TableOp):
    """The inverse hyperbolic sine."""
    name = "pd_op.asinh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AsinhGradOp(TableOp):
    """The gradient of `asinh`."""
    name = "pd_op.asinh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AcoshOp(TableOp):
    """The inverse hyperbolic cosine."""
    name = "pd_op.acosh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AcoshGradOp(TableOp):
    """The gradient of `acosh`."""
    name = "pd_op.acosh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class AtanhOp(TableOp):
    """The inverse hyperbolic tangent."""
    name = "pd_op.atanh"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class AtanhGradOp(TableOp):
    """The gradient of `atanh`."""
    name = "pd_op.atanh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ErfOp(TableOp):
    """The error function."""
    name = "pd_op.erf"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ErfGradOp(TableOp):
    """The gradient of `erf`."""
    name = "pd_op.erf_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class ErfinvOp(TableOp):
    """The inverse of the error function."""
    name = "pd_op.erfinv"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class ErfinvGradOp(TableOp):
    """The gradient of `erfinv`."""
    name = "pd_op.erfinv_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out: Value, out_grad: Value, *, result_types: Types = None) -> None: ...

class LogitOp(TableOp):
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    name = "pd_op.logit"
    x = operand(0)
    eps = attribute("eps")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, eps: float = 1e-06, *, result_types: Types = None) -> None: ...

class LogitGradOp(TableOp):
    """The gradient of `logit`."""
    name = "pd_op.logit_grad"
    x = operand(0)
    out_grad = operand(1)
    eps = attribute("eps")
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, out_grad: Value, eps: float = 1e-06, *, result_types: Types = None) -> None: ...

class FloorOp(TableOp):
    """Rounds down."""
    name = "pd_op.floor"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class FloorGradOp(TableOp):
    """The gradient of `floor`."""
    name = "pd_op.floor_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class CeilOp(TableOp):
    """Rounds up."""
    name = "pd_op.ceil"
    x = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, *, result_types: Types = None) -> None: ...

class CeilGradOp(TableOp):
    """The gradient of `ceil`."""
    name = "pd_op.ceil_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class TruncOp(TableOp):
    """Rounds toward zero."""
    name = "pd_op.trunc"
    input = operand(0)
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, *, result_types: Types = None) -> None: ...

class TruncGradOp(TableOp):
    """The gradient of `trunc`."""
    name = "pd_op.trunc_grad"
    out_grad = operand(0)
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class RoundOp(TableOp):
    """Rounds to the nearest, and a tie to the even neighbour."""
    name = "pd_op.round"
    x = operand(0)
    decimals = attribute("decimals")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, x: Value, decimals: int = 0, *, result_types: Types = None) -> None: ...

class RoundGradOp(TableOp):
    """The gradient of `round`."""
    name = "pd_op.round_grad"
    out_grad = operand(0)
    x_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, out_grad: Value, *, result_types: Types = None) -> None: ...

class AsStridedOp(TableOp):
    """Reads the elements, in row-major order, at `offset` bytes plus each index times its stride."""
    name = "pd_op.as_strided"
    input = operand(0)
    dims = attribute("dims")
    stride = attribute("stride")
    offset = attribute("offset")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, dims: Sequence[int] = (), stride: Sequence[int] = (), offset: int = 0, *, result_types: Types = None) -> None: ...

class AsStridedGradOp(TableOp):
    """The gradient of `as_strided`."""
    name = "pd_op.as_strided_grad"
    input = operand(0)
    out_grad = operand(1)
    dims = attribute("dims")
    stride = attribute("stride")
    offset = attribute("offset")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, out_grad: Value, dims: Sequence[int] = (), stride: Sequence[int] = (), offset: int = 0, *, result_types: Types = None) -> None: ...

class TensorUnfoldOp(TableOp):
    """Windows of `size` elements that start `step` apart along an axis. A new last axis runs through a window."""
    name = "pd_op.tensor_unfold"
    input = operand(0)
    axis = attribute("axis")
    size = attribute("size")
    step = attribute("step")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, axis: int, size: int, step: int, *, result_types: Types = None) -> None: ...

class TensorUnfoldGradOp(TableOp):
    """The gradient of `tensor_unfold`."""
    name = "pd_op.tensor_unfold_grad"
    input = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    size = attribute("size")
    step = attribute("step")
    input_grad = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, out_grad: Value, axis: int, size: int, step: int, *, result_types: Types = None) -> None: ...

class ViewDtypeOp(TableOp):
    """The same bits as another dtype. The last axis makes up for a change of width."""
    name = "pd_op.view_dtype"
    input = operand(0)
    dtype = attribute("dtype")
    out = result(0)
    if TYPE_CHECKING:
        def __init__(self, input: Value, dtype: DType | None, *, result_types: Types = None) -> None: ...

OPS: tuple[type[TableOp], ...] = (
    ReluOp,
    ReluGradOp,
    Relu6Op,
    Relu6GradOp,
    LeakyReluOp,
    LeakyReluGradOp,
    ThresholdedReluOp,
    ThresholdedReluGradOp,
    EluOp,
    EluGradOp,
    SeluOp,
    SeluGradOp,
    CeluOp,
    CeluGradOp,
    SigmoidOp,
    SigmoidGradOp,
    LogsigmoidOp,
    LogsigmoidGradOp,
    SiluOp,
    SiluGradOp,
    SwishOp,
    SwishGradOp,
    GeluOp,
    GeluGradOp,
    SoftplusOp,
    SoftplusGradOp,
    MishOp,
    MishGradOp,
    SoftsignOp,
    SoftsignGradOp,
    StanhOp,
    StanhGradOp,
    HardtanhOp,
    HardtanhGradOp,
    HardsigmoidOp,
    HardsigmoidGradOp,
    HardswishOp,
    HardswishGradOp,
    HardshrinkOp,
    HardshrinkGradOp,
    SoftshrinkOp,
    SoftshrinkGradOp,
    TanhShrinkOp,
    TanhShrinkGradOp,
    PreluOp,
    PreluGradOp,
    MaxoutOp,
    MaxoutGradOp,
    SwigluOp,
    SwigluGradOp,
    AddOp,
    AddGradOp,
    SubtractOp,
    SubtractGradOp,
    MultiplyOp,
    MultiplyGradOp,
    DivideOp,
    DivideGradOp,
    FloorDivideOp,
    RemainderOp,
    RemainderGradOp,
    ElementwisePowOp,
    ElementwisePowGradOp,
    MaximumOp,
    MaximumGradOp,
    MinimumOp,
    MinimumGradOp,
    FmaxOp,
    FmaxGradOp,
    FminOp,
    FminGradOp,
    Atan2Op,
    Atan2GradOp,
    HeavisideOp,
    HeavisideGradOp,
    CopysignOp,
    CopysignGradOp,
    PowOp,
    PowGradOp,
    ScaleOp,
    ScaleGradOp,
    IncrementOp,
    ClipOp,
    ClipGradOp,
    LerpOp,
    LerpGradOp,
    AddNOp,
    AddNGradOp,
    FmodOp,
    GcdOp,
    FlashAttnOp,
    FlashAttnGradOp,
    AssignOp,
    AssignGradOp,
    AssignOutOp,
    AssignOutGradOp,
    ShareDataOp,
    HollowOp,
    CastOp,
    CastGradOp,
    ShapeOp,
    Shape64Op,
    NumelOp,
    SelectInputOp,
    SelectInputGradOp,
    IsEmptyOp,
    YoloBoxOp,
    PriorBoxOp,
    BoxCoderOp,
    PackedMatmulOp,
    PackedConvolutionOp,
    DepthwiseChannelsLastOp,
    PoolChannelsLastOp,
    SumOfPixelsOp,
    WinogradConvolutionOp,
    UnpackedWinogradOp,
    FilterAdjointChannelsLastOp,
    WinogradInputAdjointOp,
    WinogradFilterAdjointOp,
    UnpoolChannelsLastOp,
    ByteMatmulOp,
    ByteConvolutionOp,
    RealOp,
    RealGradOp,
    ImagOp,
    ImagGradOp,
    ConjOp,
    ConjGradOp,
    ComplexOp,
    ComplexGradOp,
    AngleOp,
    AngleGradOp,
    AsRealOp,
    AsRealGradOp,
    AsComplexOp,
    AsComplexGradOp,
    Conv2dOp,
    Conv2dGradOp,
    DepthwiseConv2dOp,
    DepthwiseConv2dGradOp,
    Conv3dOp,
    Conv3dGradOp,
    Conv2dTransposeOp,
    Conv2dTransposeGradOp,
    DepthwiseConv2dTransposeOp,
    DepthwiseConv2dTransposeGradOp,
    Conv3dTransposeOp,
    Conv3dTransposeGradOp,
    ConvolutionOp,
    ConvolutionGradOp,
    ConvolutionInputAdjointOp,
    ConvolutionInputAdjointGradOp,
    ConvolutionFilterAdjointOp,
    ConvolutionFilterAdjointGradOp,
    FullOp,
    FullLikeOp,
    FullWithTensorOp,
    FullWithTensorGradOp,
    FullIntArrayOp,
    AssignValueOp,
    EmptyOp,
    EmptyLikeOp,
    ArangeOp,
    IotaOp,
    LinspaceOp,
    EyeOp,
    SequenceMaskOp,
    MulticlassNms3Op,
    NmsOp,
    MatrixNmsOp,
    PoissonOp,
    StandardGammaOp,
    BinomialOp,
    CheckedIndexOp,
    EmbeddingOp,
    EmbeddingGradOp,
    OneHotOp,
    QrOp,
    QrGradOp,
    LuOp,
    LuGradOp,
    LuUnpackOp,
    LuUnpackGradOp,
    LuSolveOp,
    LuSolveGradOp,
    CholeskySolveOp,
    CholeskySolveGradOp,
    AbsDoubleGradOp,
    AcosDoubleGradOp,
    AddDoubleGradOp,
    BatchNormDoubleGradOp,
    BmmDoubleGradOp,
    CeluDoubleGradOp,
    ClipDoubleGradOp,
    Conv2dGradGradOp,
    Conv2dTransposeDoubleGradOp,
    Conv3dDoubleGradOp,
    CosDoubleGradOp,
    DepthwiseConv2dDoubleGradOp,
    DivideDoubleGradOp,
    EluDoubleGradOp,
    ExpDoubleGradOp,
    GatherNdDoubleGradOp,
    IndexAddDoubleGradOp,
    IndexPutDoubleGradOp,
    InstanceNormDoubleGradOp,
    LeakyReluDoubleGradOp,
    LogDoubleGradOp,
    MatmulDoubleGradOp,
    MultiplyDoubleGradOp,
    Pad3dDoubleGradOp,
    PadDoubleGradOp,
    Pool2dDoubleGradOp,
    PowDoubleGradOp,
    ReluDoubleGradOp,
    ReshapeDoubleGradOp,
    RsqrtDoubleGradOp,
    SigmoidDoubleGradOp,
    SiluDoubleGradOp,
    SinDoubleGradOp,
    SoftplusDoubleGradOp,
    SqrtDoubleGradOp,
    SquareDoubleGradOp,
    SubtractDoubleGradOp,
    TakeAlongAxisDoubleGradOp,
    TanhDoubleGradOp,
    WhereDoubleGradOp,
    AbsTripleGradOp,
    AddTripleGradOp,
    CosTripleGradOp,
    MatmulTripleGradOp,
    MultiplyTripleGradOp,
    PowTripleGradOp,
    SigmoidTripleGradOp,
    SinTripleGradOp,
    TanhTripleGradOp,
    PadOp,
    PadGradOp,
    Pad3dOp,
    Pad3dGradOp,
    UnfoldOp,
    UnfoldGradOp,
    FoldOp,
    FoldGradOp,
    PixelShuffleOp,
    PixelShuffleGradOp,
    PixelUnshuffleOp,
    PixelUnshuffleGradOp,
    ChannelShuffleOp,
    ChannelShuffleGradOp,
    TemporalShiftOp,
    TemporalShiftGradOp,
    IndexSelectOp,
    IndexSelectGradOp,
    IndexAddOp,
    IndexAddGradOp,
    GatherOp,
    GatherGradOp,
    ScatterOp,
    ScatterGradOp,
    GatherNdOp,
    GatherNdGradOp,
    ScatterNdAddOp,
    ScatterNdAddGradOp,
    TakeAlongAxisOp,
    TakeAlongAxisGradOp,
    PutAlongAxisOp,
    PutAlongAxisGradOp,
    IndexSampleOp,
    IndexSampleGradOp,
    IndexPutOp,
    IndexPutGradOp,
    MaskedSelectOp,
    MaskedSelectGradOp,
    RepeatInterleaveOp,
    RepeatInterleaveGradOp,
    RepeatInterleaveWithTensorIndexOp,
    RepeatInterleaveWithTensorIndexGradOp,
    TakeSlicesOp,
    ScatterRowsOp,
    NearestInterpOp,
    NearestInterpGradOp,
    LinearInterpOp,
    LinearInterpGradOp,
    BilinearInterpOp,
    BilinearInterpGradOp,
    TrilinearInterpOp,
    TrilinearInterpGradOp,
    BicubicInterpOp,
    BicubicInterpGradOp,
    ResampleOp,
    ResampleGradOp,
    ResampleAdjointOp,
    ResampleAdjointGradOp,
    ConcatOp,
    ConcatGradOp,
    StackOp,
    StackGradOp,
    SplitOp,
    SplitGradOp,
    SplitWithNumOp,
    SplitWithNumGradOp,
    UnbindOp,
    UnbindGradOp,
    UnstackOp,
    UnstackGradOp,
    ReshapeOp,
    ReshapeGradOp,
    ReshapeAsOp,
    ReshapeAsGradOp,
    TransposeOp,
    TransposeGradOp,
    SqueezeOp,
    SqueezeGradOp,
    UnsqueezeOp,
    UnsqueezeGradOp,
    FlattenOp,
    FlattenGradOp,
    ExpandOp,
    ExpandGradOp,
    ExpandAsOp,
    ExpandAsGradOp,
    BroadcastTensorsOp,
    BroadcastTensorsGradOp,
    MeshgridOp,
    MeshgridGradOp,
    TileOp,
    TileGradOp,
    FlipOp,
    FlipGradOp,
    RollOp,
    RollGradOp,
    PinvOp,
    PinvGradOp,
    LstsqOp,
    LstsqGradOp,
    MatrixRankAtolRtolOp,
    MatrixRankTolOp,
    MatrixRankOp,
    MatmulOp,
    MatmulGradOp,
    BmmOp,
    BmmGradOp,
    MvOp,
    MvGradOp,
    DotOp,
    DotGradOp,
    AddmmOp,
    AddmmGradOp,
    MultiDotOp,
    MultiDotGradOp,
    EinsumOp,
    EinsumGradOp,
    KronOp,
    KronGradOp,
    CrossOp,
    CrossGradOp,
    BilinearOp,
    BilinearGradOp,
    EqualOp,
    NotEqualOp,
    LessThanOp,
    LessEqualOp,
    GreaterThanOp,
    GreaterEqualOp,
    LogicalAndOp,
    LogicalOrOp,
    LogicalXorOp,
    LogicalNotOp,
    BitwiseAndOp,
    BitwiseOrOp,
    BitwiseXorOp,
    BitwiseNotOp,
    BitwiseLeftShiftOp,
    BitwiseRightShiftOp,
    IsnanOp,
    IsinfOp,
    IsfiniteOp,
    IscloseOp,
    AllcloseOp,
    EqualAllOp,
    WhereOp,
    WhereGradOp,
    MaskedFillOp,
    MaskedFillGradOp,
    CrossEntropyWithSoftmaxOp,
    CrossEntropyWithSoftmaxGradOp,
    NllLossOp,
    NllLossGradOp,
    BceLossOp,
    BceLossGradOp,
    LogLossOp,
    LogLossGradOp,
    SigmoidCrossEntropyWithLogitsOp,
    SigmoidCrossEntropyWithLogitsGradOp,
    HuberLossOp,
    HuberLossGradOp,
    KldivLossOp,
    KldivLossGradOp,
    LabelSmoothOp,
    LabelSmoothGradOp,
    TrilOp,
    TrilGradOp,
    TriuOp,
    TriuGradOp,
    DiagonalOp,
    DiagonalGradOp,
    TraceOp,
    TraceGradOp,
    DiagEmbedOp,
    DiagEmbedGradOp,
    DiagOp,
    DiagGradOp,
    BatchNormOp,
    BatchNormGradOp,
    LayerNormOp,
    LayerNormGradOp,
    GroupNormOp,
    GroupNormGradOp,
    InstanceNormOp,
    InstanceNormGradOp,
    SyncBatchNormOp,
    SyncBatchNormGradOp,
    SgdOp,
    MomentumOp,
    AdamOp,
    AdamwOp,
    AdagradOp,
    AdadeltaOp,
    AdamaxOp,
    RmspropOp,
    LambOp,
    ClipByNormOp,
    Pool2dOp,
    Pool2dGradOp,
    MaxPool2dWithIndexOp,
    MaxPool2dWithIndexGradOp,
    Pool3dOp,
    Pool3dGradOp,
    MaxPool3dWithIndexOp,
    MaxPool3dWithIndexGradOp,
    UnpoolOp,
    UnpoolGradOp,
    Unpool3dOp,
    Unpool3dGradOp,
    MaxPoolOp,
    MaxPoolGradOp,
    MaxPoolIndexOp,
    AveragePoolOp,
    AveragePoolGradOp,
    AveragePoolAdjointOp,
    AveragePoolAdjointGradOp,
    GenerateProposalsOp,
    DistributeFpnProposalsOp,
    QuantizeLinearOp,
    QuantizeLinearGradOp,
    DequantizeLinearOp,
    DequantizeLinearGradOp,
    FakeQuantizeAbsMaxOp,
    FakeQuantizeAbsMaxGradOp,
    FakeQuantizeDequantizeAbsMaxOp,
    FakeQuantizeDequantizeAbsMaxGradOp,
    FakeChannelWiseQuantizeAbsMaxOp,
    FakeChannelWiseQuantizeAbsMaxGradOp,
    FakeChannelWiseQuantizeDequantizeAbsMaxOp,
    FakeChannelWiseQuantizeDequantizeAbsMaxGradOp,
    FakeQuantizeMovingAverageAbsMaxOp,
    FakeQuantizeMovingAverageAbsMaxGradOp,
    FakeQuantizeDequantizeMovingAverageAbsMaxOp,
    FakeQuantizeDequantizeMovingAverageAbsMaxGradOp,
    FakeQuantizeRangeAbsMaxOp,
    FakeQuantizeRangeAbsMaxGradOp,
    MovingAverageAbsMaxScaleOp,
    MovingAverageAbsMaxScaleGradOp,
    FakeDequantizeMaxAbsOp,
    FakeDequantizeMaxAbsGradOp,
    DequantizeAbsMaxOp,
    FakeChannelWiseDequantizeMaxAbsOp,
    FakeChannelWiseDequantizeMaxAbsGradOp,
    StraightThroughOp,
    StraightThroughGradOp,
    RandomAdvanceOp,
    UniformOp,
    GaussianOp,
    TruncatedGaussianRandomOp,
    RandintOp,
    RandpermOp,
    BernoulliOp,
    MultinomialOp,
    DropoutOp,
    DropoutGradOp,
    TopPSamplingOp,
    RnnOp,
    RnnGradOp,
    SumOp,
    SumGradOp,
    ReduceAsOp,
    ReduceAsGradOp,
    MeanOp,
    MeanGradOp,
    MeanAllOp,
    MeanAllGradOp,
    MaxOp,
    MaxGradOp,
    AmaxOp,
    AmaxGradOp,
    MinOp,
    MinGradOp,
    AminOp,
    AminGradOp,
    ProdOp,
    ProdGradOp,
    AllOp,
    AnyOp,
    LogsumexpOp,
    LogsumexpGradOp,
    PNormOp,
    PNormGradOp,
    FrobeniusNormOp,
    FrobeniusNormGradOp,
    SquaredL2NormOp,
    SquaredL2NormGradOp,
    DistOp,
    DistGradOp,
    RoiAlignOp,
    RoiAlignGradOp,
    RoiAlignAdjointOp,
    RoiAlignAdjointGradOp,
    RoiPoolOp,
    RoiPoolGradOp,
    GridSampleOp,
    GridSampleGradOp,
    AffineGridOp,
    AffineGridGradOp,
    DeformableConvOp,
    DeformableConvGradOp,
    CumsumOp,
    CumsumGradOp,
    CumprodOp,
    CumprodGradOp,
    LogcumsumexpOp,
    LogcumsumexpGradOp,
    CummaxOp,
    CummaxGradOp,
    CumminOp,
    CumminGradOp,
    I0Op,
    I0GradOp,
    I0eOp,
    I0eGradOp,
    I1Op,
    I1GradOp,
    I1eOp,
    I1eGradOp,
    PolygammaOp,
    PolygammaGradOp,
    GammainccOp,
    GammainccGradOp,
    GammaincOp,
    GammaincGradOp,
    NextafterOp,
    ArgmaxOp,
    ArgminOp,
    ArgsortOp,
    ArgsortGradOp,
    TopkOp,
    TopkGradOp,
    KthvalueOp,
    KthvalueGradOp,
    NonzeroOp,
    SearchsortedOp,
    UniqueOp,
    BincountOp,
    ViterbiDecodeOp,
    WarpctcOp,
    WarpctcGradOp,
    FrameOp,
    FrameGradOp,
    OverlapAddOp,
    OverlapAddGradOp,
    FftC2cOp,
    FftC2cGradOp,
    FftR2cOp,
    FftR2cGradOp,
    FftC2rOp,
    FftC2rGradOp,
    StftOp,
    StftGradOp,
    SliceOp,
    SliceGradOp,
    StridedSliceOp,
    StridedSliceGradOp,
    SetValueWithTensorOp,
    SetValueWithTensorGradOp,
    SetValueOp,
    SetValueGradOp,
    SoftmaxOp,
    SoftmaxGradOp,
    LogSoftmaxOp,
    LogSoftmaxGradOp,
    InverseOp,
    InverseGradOp,
    SolveOp,
    SolveGradOp,
    TriangularSolveOp,
    TriangularSolveGradOp,
    CholeskyOp,
    CholeskyGradOp,
    DetOp,
    DetGradOp,
    CofactorsOp,
    CofactorsGradOp,
    CofactorsTangentOp,
    CofactorsTangentGradOp,
    SlogdetOp,
    SlogdetGradOp,
    MatrixPowerOp,
    MatrixPowerGradOp,
    LgammaOp,
    LgammaGradOp,
    DigammaOp,
    DigammaGradOp,
    GammalnOp,
    GammalnGradOp,
    SincOp,
    SincGradOp,
    EighOp,
    EighGradOp,
    EigvalshOp,
    EigvalshGradOp,
    EigOp,
    EigGradOp,
    EigvalsOp,
    EigvalsGradOp,
    SvdOp,
    SvdGradOp,
    SvdvalsOp,
    SvdvalsGradOp,
    MatrixExpOp,
    MatrixExpGradOp,
    CreateArrayOp,
    CreateArrayLikeOp,
    ArrayLengthOp,
    ArrayReadOp,
    ArrayReadGradOp,
    ArrayWriteOp,
    ArrayWriteGradOp,
    ArrayToTensorOp,
    ArrayToTensorGradOp,
    TensorToArrayOp,
    TensorToArrayGradOp,
    ArrayAddOp,
    ArrayAddGradOp,
    ArrayEraseOp,
    ArrayEraseGradOp,
    ArrayReadLikeOp,
    ArrayReadLikeGradOp,
    ArrayHoldsOp,
    ArrayMoveOp,
    ArrayMoveGradOp,
    SliceArrayDenseOp,
    SliceArrayDenseGradOp,
    SliceArrayOp,
    SliceArrayGradOp,
    ArrayPopOp,
    ArrayPopGradOp,
    AttentionOp,
    AttentionGradOp,
    AttentionAdjointOp,
    AttentionAdjointGradOp,
    AbsOp,
    AbsGradOp,
    SignOp,
    SignGradOp,
    ExpOp,
    ExpGradOp,
    Expm1Op,
    Expm1GradOp,
    LogOp,
    LogGradOp,
    Log2Op,
    Log2GradOp,
    Log10Op,
    Log10GradOp,
    Log1pOp,
    Log1pGradOp,
    SqrtOp,
    SqrtGradOp,
    RsqrtOp,
    RsqrtGradOp,
    SquareOp,
    SquareGradOp,
    ReciprocalOp,
    ReciprocalGradOp,
    SinOp,
    SinGradOp,
    CosOp,
    CosGradOp,
    TanOp,
    TanGradOp,
    AsinOp,
    AsinGradOp,
    AcosOp,
    AcosGradOp,
    AtanOp,
    AtanGradOp,
    SinhOp,
    SinhGradOp,
    CoshOp,
    CoshGradOp,
    TanhOp,
    TanhGradOp,
    AsinhOp,
    AsinhGradOp,
    AcoshOp,
    AcoshGradOp,
    AtanhOp,
    AtanhGradOp,
    ErfOp,
    ErfGradOp,
    ErfinvOp,
    ErfinvGradOp,
    LogitOp,
    LogitGradOp,
    FloorOp,
    FloorGradOp,
    CeilOp,
    CeilGradOp,
    TruncOp,
    TruncGradOp,
    RoundOp,
    RoundGradOp,
    AsStridedOp,
    AsStridedGradOp,
    TensorUnfoldOp,
    TensorUnfoldGradOp,
    ViewDtypeOp,
)

"""One function for each op, over `Value`s: what composite ops and gradient rules call.

Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit.
"""

from __future__ import annotations

from collections.abc import Sequence

from .. import dtypes
from ..dtypes import DType
from ..value import IntArray, Number, Scalar, Value, apply

def relu(x: Value) -> Value:
    """The larger of x and 0."""
    return apply("relu", x)

def relu_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `relu`."""
    return apply("relu_grad", out, out_grad)

def relu6(x: Value) -> Value:
    """x limited to the range from 0 to 6."""
    return apply("relu6", x)

def relu6_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `relu6`."""
    return apply("relu6_grad", out, out_grad)

def leaky_relu(x: Value, negative_slope: float = 0.02) -> Value:
    """x where it is positive, else x times a slope."""
    return apply("leaky_relu", x, negative_slope)

def leaky_relu_grad(x: Value, out_grad: Value, negative_slope: float = 0.02) -> Value:
    """The gradient of `leaky_relu`."""
    return apply("leaky_relu_grad", x, out_grad, negative_slope)

def thresholded_relu(x: Value, threshold: float = 1.0, value: float = 0.0) -> Value:
    """x where it exceeds a threshold, else a constant."""
    return apply("thresholded_relu", x, threshold, value)

def thresholded_relu_grad(x: Value, out_grad: Value, threshold: float = 1.0, value: float = 0.0) -> Value:
    """The gradient of `thresholded_relu`."""
    return apply("thresholded_relu_grad", x, out_grad, threshold, value)

def elu(x: Value, alpha: float = 1.0) -> Value:
    """x where it is positive, else alpha (exp(x) - 1)."""
    return apply("elu", x, alpha)

def elu_grad(x: Value, out: Value, out_grad: Value, alpha: float = 1.0) -> Value:
    """The gradient of `elu`."""
    return apply("elu_grad", x, out, out_grad, alpha)

def selu(x: Value, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772) -> Value:
    """elu times a scale."""
    return apply("selu", x, scale, alpha)

def selu_grad(out: Value, out_grad: Value, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772) -> Value:
    """The gradient of `selu`."""
    return apply("selu_grad", out, out_grad, scale, alpha)

def celu(x: Value, alpha: float = 1.0) -> Value:
    """x where it is positive, else alpha (exp(x / alpha) - 1)."""
    return apply("celu", x, alpha)

def celu_grad(x: Value, out_grad: Value, alpha: float = 1.0) -> Value:
    """The gradient of `celu`."""
    return apply("celu_grad", x, out_grad, alpha)

def sigmoid(x: Value) -> Value:
    """The logistic function, 1 / (1 + exp(-x))."""
    return apply("sigmoid", x)

def sigmoid_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `sigmoid`."""
    return apply("sigmoid_grad", out, out_grad)

def logsigmoid(x: Value) -> Value:
    """The logarithm of sigmoid(x)."""
    return apply("logsigmoid", x)

def logsigmoid_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `logsigmoid`."""
    return apply("logsigmoid_grad", x, out_grad)

def silu(x: Value) -> Value:
    """x times sigmoid(x)."""
    return apply("silu", x)

def silu_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `silu`."""
    return apply("silu_grad", x, out, out_grad)

def swish(x: Value) -> Value:
    """Another name for silu."""
    return apply("swish", x)

def swish_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `swish`."""
    return apply("swish_grad", x, out_grad)

def gelu(x: Value, approximate: bool = False) -> Value:
    """x times the normal distribution function, or its approximation by tanh."""
    return apply("gelu", x, approximate)

def gelu_grad(x: Value, out_grad: Value, approximate: bool = False) -> Value:
    """The gradient of `gelu`."""
    return apply("gelu_grad", x, out_grad, approximate)

def softplus(x: Value, beta: float = 1.0, threshold: float = 20.0) -> Value:
    """log(1 + exp(beta x)) / beta, or x itself where beta x exceeds the threshold."""
    return apply("softplus", x, beta, threshold)

def softplus_grad(x: Value, out_grad: Value, beta: float = 1.0, threshold: float = 20.0) -> Value:
    """The gradient of `softplus`."""
    return apply("softplus_grad", x, out_grad, beta, threshold)

def mish(x: Value, lambda_: float = 20.0) -> Value:
    """x times tanh(softplus(x)), where lambda is the threshold of softplus."""
    return apply("mish", x, lambda_)

def mish_grad(x: Value, out_grad: Value, lambda_: float = 20.0) -> Value:
    """The gradient of `mish`."""
    return apply("mish_grad", x, out_grad, lambda_)

def softsign(x: Value) -> Value:
    """x / (1 + abs(x))."""
    return apply("softsign", x)

def softsign_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `softsign`."""
    return apply("softsign_grad", x, out_grad)

def stanh(x: Value, scale_a: float = 0.67, scale_b: float = 1.7159) -> Value:
    """scale_b tanh(scale_a x)."""
    return apply("stanh", x, scale_a, scale_b)

def stanh_grad(x: Value, out_grad: Value, scale_a: float = 0.67, scale_b: float = 1.7159) -> Value:
    """The gradient of `stanh`."""
    return apply("stanh_grad", x, out_grad, scale_a, scale_b)

def hardtanh(x: Value, t_min: float = 0.0, t_max: float = 24.0) -> Value:
    """x limited to the range from t_min to t_max."""
    return apply("hardtanh", x, t_min, t_max)

def hardtanh_grad(x: Value, out_grad: Value, t_min: float = 0.0, t_max: float = 24.0) -> Value:
    """The gradient of `hardtanh`."""
    return apply("hardtanh_grad", x, out_grad, t_min, t_max)

def hardsigmoid(x: Value, slope: float = 0.2, offset: float = 0.5) -> Value:
    """slope x + offset, limited to the range from 0 to 1."""
    return apply("hardsigmoid", x, slope, offset)

def hardsigmoid_grad(out: Value, out_grad: Value, slope: float = 0.2, offset: float = 0.5) -> Value:
    """The gradient of `hardsigmoid`."""
    return apply("hardsigmoid_grad", out, out_grad, slope, offset)

def hardswish(x: Value) -> Value:
    """x relu6(x + 3) / 6."""
    return apply("hardswish", x)

def hardswish_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `hardswish`."""
    return apply("hardswish_grad", x, out_grad)

def hardshrink(x: Value, threshold: float = 0.5) -> Value:
    """x, with 0 where its magnitude is below the threshold."""
    return apply("hardshrink", x, threshold)

def hardshrink_grad(x: Value, out_grad: Value, threshold: float = 0.5) -> Value:
    """The gradient of `hardshrink`."""
    return apply("hardshrink_grad", x, out_grad, threshold)

def softshrink(x: Value, threshold: float = 0.5) -> Value:
    """x moved towards 0 by the threshold, and no further."""
    return apply("softshrink", x, threshold)

def softshrink_grad(x: Value, out_grad: Value, threshold: float = 0.5) -> Value:
    """The gradient of `softshrink`."""
    return apply("softshrink_grad", x, out_grad, threshold)

def tanh_shrink(x: Value) -> Value:
    """x - tanh(x)."""
    return apply("tanh_shrink", x)

def tanh_shrink_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `tanh_shrink`."""
    return apply("tanh_shrink_grad", x, out_grad)

def prelu(x: Value, alpha: Value, data_format: str = "NCHW", mode: str = "all") -> Value:
    """leaky_relu with learned slopes, one in all, per channel or per element."""
    return apply("prelu", x, alpha, data_format, mode)

def prelu_grad(x: Value, alpha: Value, out_grad: Value, data_format: str = "NCHW", mode: str = "all") -> tuple[Value, Value]:
    """The gradient of `prelu`."""
    return apply("prelu_grad", x, alpha, out_grad, data_format, mode)

def maxout(x: Value, groups: int, axis: int = 1) -> Value:
    """The largest of each `groups` neighbouring channels."""
    return apply("maxout", x, groups, axis)

def maxout_grad(x: Value, out: Value, out_grad: Value, groups: int, axis: int = 1) -> Value:
    """The gradient of `maxout`."""
    return apply("maxout_grad", x, out, out_grad, groups, axis)

def swiglu(x: Value, y: Value | None = None) -> Value:
    """Gives `silu(x) * y`. Without `y`, they are the halves of the last axis."""
    return apply("swiglu", x, y)

def swiglu_grad(x: Value, y: Value | None, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `swiglu`."""
    return apply("swiglu_grad", x, y, out_grad)

def add(x: Value, y: Value) -> Value:
    """The sum."""
    return apply("add", x, y)

def add_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `add`."""
    return apply("add_grad", x, y, out_grad, axis)

def subtract(x: Value, y: Value) -> Value:
    """The difference."""
    return apply("subtract", x, y)

def subtract_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `subtract`."""
    return apply("subtract_grad", x, y, out_grad, axis)

def multiply(x: Value, y: Value) -> Value:
    """The product."""
    return apply("multiply", x, y)

def multiply_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `multiply`."""
    return apply("multiply_grad", x, y, out_grad, axis)

def divide(x: Value, y: Value) -> Value:
    """The quotient. That of integers rounds toward zero."""
    return apply("divide", x, y)

def divide_grad(x: Value, y: Value, out: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `divide`."""
    return apply("divide_grad", x, y, out, out_grad, axis)

def floor_divide(x: Value, y: Value) -> Value:
    """The quotient, rounded down."""
    return apply("floor_divide", x, y)

def remainder(x: Value, y: Value) -> Value:
    """What `floor_divide` leaves, with the sign of `y`."""
    return apply("remainder", x, y)

def remainder_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `remainder`."""
    return apply("remainder_grad", x, y, out_grad)

def elementwise_pow(x: Value, y: Value) -> Value:
    """Raises `x` to the power `y`."""
    return apply("elementwise_pow", x, y)

def elementwise_pow_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `elementwise_pow`."""
    return apply("elementwise_pow_grad", x, y, out_grad)

def maximum(x: Value, y: Value) -> Value:
    """The larger one; NaN if either is."""
    return apply("maximum", x, y)

def maximum_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `maximum`."""
    return apply("maximum_grad", x, y, out_grad)

def minimum(x: Value, y: Value) -> Value:
    """The smaller one; NaN if either is."""
    return apply("minimum", x, y)

def minimum_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `minimum`."""
    return apply("minimum_grad", x, y, out_grad)

def fmax(x: Value, y: Value) -> Value:
    """The larger one; NaN only if both are."""
    return apply("fmax", x, y)

def fmax_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `fmax`."""
    return apply("fmax_grad", x, y, out_grad)

def fmin(x: Value, y: Value) -> Value:
    """The smaller one; NaN only if both are."""
    return apply("fmin", x, y)

def fmin_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `fmin`."""
    return apply("fmin_grad", x, y, out_grad)

def atan2(x: Value, y: Value) -> Value:
    """The angle of the point with ordinate `x` and abscissa `y`."""
    return apply("atan2", x, y)

def atan2_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `atan2`."""
    return apply("atan2_grad", x, y, out_grad)

def heaviside(x: Value, y: Value) -> Value:
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    return apply("heaviside", x, y)

def heaviside_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `heaviside`."""
    return apply("heaviside_grad", x, y, out_grad)

def copysign(x: Value, y: Value) -> Value:
    """The magnitude of `x` with the sign of `y`."""
    return apply("copysign", x, y)

def copysign_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `copysign`."""
    return apply("copysign_grad", x, y, out_grad)

def pow(x: Value, y: Scalar = 1.0) -> Value:
    """Raises to the power of one number."""
    return apply("pow", x, y)

def pow_grad(x: Value, out_grad: Value, y: Scalar = 1.0) -> Value:
    """The gradient of `pow`."""
    return apply("pow_grad", x, out_grad, y)

def scale(x: Value, scale: Scalar = 1.0, bias: Scalar = 0.0, bias_after_scale: bool = True) -> Value:
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    return apply("scale", x, scale, bias, bias_after_scale)

def scale_grad(out_grad: Value, scale: Scalar = 1.0) -> Value:
    """The gradient of `scale`."""
    return apply("scale_grad", out_grad, scale)

def increment(x: Value, value: float = 1.0) -> Value:
    """Adds one number."""
    return apply("increment", x, value)

def clip(x: Value, min: Scalar, max: Scalar) -> Value:
    """Limits to the range from `min` to `max`."""
    return apply("clip", x, min, max)

def clip_grad(x: Value, out_grad: Value, min: Scalar, max: Scalar) -> Value:
    """The gradient of `clip`."""
    return apply("clip_grad", x, out_grad, min, max)

def lerp(x: Value, y: Value, weight: Value) -> Value:
    """Gives `x + weight * (y - x)`."""
    return apply("lerp", x, y, weight)

def lerp_grad(x: Value, y: Value, weight: Value, out: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `lerp`."""
    return apply("lerp_grad", x, y, weight, out, out_grad)

def add_n(inputs: list[Value]) -> Value:
    """The sum of tensors of one shape."""
    return apply("add_n", inputs)

def add_n_grad(inputs: list[Value], out_grad: Value) -> list[Value]:
    """The gradient of `add_n`."""
    return apply("add_n_grad", inputs, out_grad)

def fmod(x: Value, y: Value) -> Value:
    """The remainder of x / y that has the sign of x."""
    return apply("fmod", x, y)

def gcd(x: Value, y: Value) -> Value:
    """The greatest common divisor, which is never negative."""
    return apply("gcd", x, y)

def flash_attn(q: Value, k: Value, v: Value, fixed_seed_offset: Value | None = None, attn_mask: Value | None = None, key: Value | None = None, dropout: float = 0.0, causal: bool = False, return_softmax: bool = False, is_test: bool = False, rng_name: str = "") -> tuple[Value, Value, Value, Value]:
    """Scaled dot-product attention, by sample, position, head and feature. `k` and `v` may have fewer heads. The mask is added to the scores."""
    return apply("flash_attn", q, k, v, fixed_seed_offset, attn_mask, key, dropout, causal, return_softmax, is_test, rng_name)

def flash_attn_grad(q: Value, k: Value, v: Value, out: Value, softmax_lse: Value, seed_offset: Value, attn_mask: Value | None, out_grad: Value, dropout: float = 0.0, causal: bool = False) -> tuple[Value, Value, Value]:
    """The gradient of `flash_attn`."""
    return apply("flash_attn_grad", q, k, v, out, softmax_lse, seed_offset, attn_mask, out_grad, dropout, causal)

def assign(x: Value) -> Value:
    """The same value."""
    return apply("assign", x)

def assign_grad(out_grad: Value) -> Value:
    """The gradient of `assign`."""
    return apply("assign_grad", out_grad)

def assign_out(x: Value, output: Value) -> Value:
    """The value of `x`, which the in-place form stores in `output`."""
    return apply("assign_out", x, output)

def assign_out_grad(out_grad: Value) -> Value:
    """The gradient of `assign_out`."""
    return apply("assign_out_grad", out_grad)

def share_data(x: Value) -> Value:
    """The same value, through which no gradient passes."""
    return apply("share_data", x)

def hollow(x: Value) -> Value:
    """A tensor of the type of `x` that holds no data."""
    return apply("hollow", x)

def cast(x: Value, dtype: DType | None) -> Value:
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    return apply("cast", x, dtype)

def cast_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cast`."""
    return apply("cast_grad", x, out_grad)

def shape(input: Value) -> Value:
    """The shape, as int32."""
    return apply("shape", input)

def shape64(input: Value) -> Value:
    """The shape, as int64."""
    return apply("shape64", input)

def numel(x: Value) -> Value:
    """The number of elements."""
    return apply("numel", x)

def select_input(mask: Value, x: Value, y: Value) -> Value:
    """Gives `x` if the one element of `mask` is 0, and `y` if it is 1."""
    return apply("select_input", mask, x, y)

def select_input_grad(mask: Value, x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `select_input`."""
    return apply("select_input_grad", mask, x, y, out_grad)

def is_empty(x: Value) -> Value:
    """Whether there are no elements."""
    return apply("is_empty", x)

def yolo_box(x: Value, img_size: Value, anchors: Sequence[int] = (), class_num: int = 1, conf_thresh: float = 0.01, downsample_ratio: int = 32, clip_bbox: bool = True, scale_x_y: float = 1.0, iou_aware: bool = False, iou_aware_factor: float = 0.5) -> tuple[Value, Value]:
    """Decodes a YOLO head into boxes in pixels, and scores by class. Both are zero below `conf_thresh`."""
    return apply("yolo_box", x, img_size, anchors, class_num, conf_thresh, downsample_ratio, clip_bbox, scale_x_y, iou_aware, iou_aware_factor)

def prior_box(input: Value, image: Value, min_sizes: Sequence[float], max_sizes: Sequence[float] = (), aspect_ratios: Sequence[float] = (), variances: Sequence[float] = (), flip: bool = True, clip: bool = True, step_w: float = 0.0, step_h: float = 0.0, offset: float = 0.5, min_max_aspect_ratios_order: bool = False) -> tuple[Value, Value]:
    """The anchor boxes of SSD for each cell of `input`, as fractions of `image`, and their variances."""
    return apply("prior_box", input, image, min_sizes, max_sizes, aspect_ratios, variances, flip, clip, step_w, step_h, offset, min_max_aspect_ratios_order)

def box_coder(prior_box: Value, prior_box_var: Value | None, target_box: Value, code_type: str = "encode_center_size", box_normalized: bool = True, axis: int = 0, variance: Sequence[float] = ()) -> Value:
    """Encodes boxes as offsets from anchors, or decodes them."""
    return apply("box_coder", prior_box, prior_box_var, target_box, code_type, box_normalized, axis, variance)

def packed_matmul(x: Value, panels: Value, bias: Value) -> Value:
    """`x` times a matrix, plus `bias`. The matrix is cut into `panels` of columns, as [panel, row, column]; columns past the bias are padding."""
    return apply("packed_matmul", x, panels, bias)

def packed_convolution(x: Value, panels: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool) -> Value:
    """A 2-D convolution plus `bias`, with a channels-last result. Each group's filters are cut into `panels`, as [panel, row, column, channel, filter]. `x` is channels last, unless it is `planar`."""
    return apply("packed_convolution", x, panels, bias, strides, paddings, dilations, groups, same, planar)

def depthwise_channels_last(x: Value, filter: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], same: bool) -> Value:
    """A 2-D convolution of each channel by itself, plus `bias`. The filter is [row, column, channel]."""
    return apply("depthwise_channels_last", x, filter, bias, strides, paddings, dilations, same)

def pool_channels_last(x: Value, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str, is_max: bool, exclusive: bool) -> Value:
    """`max_pool`, or else `average_pool`, of a channels-last tensor."""
    return apply("pool_channels_last", x, window, strides, paddings, placement, is_max, exclusive)

def sum_of_pixels(x: Value) -> Value:
    """The sum over all axes but the first and the last, which keeps them."""
    return apply("sum_of_pixels", x)

def winograd_convolution(x: Value, panels: Value, bias: Value, transformed: Value, paddings: Sequence[int]) -> Value:
    """A `packed_convolution` with a 3x3 window, in one group and in steps of 1. `transformed` must be the panels at the 36 points of Winograd's F(4x4, 3x3), which a kernel may use in their place."""
    return apply("winograd_convolution", x, panels, bias, transformed, paddings)

def unpacked_winograd(x: Value, filter: Value, stride: int, paddings: Sequence[int], mirrored: bool) -> Value:
    """A channels-last convolution by a plain 3x3 `filter` in one group, for which a kernel may use Winograd's method. A `mirrored` filter has its first two axes swapped and its window reversed, as for the gradient of an input."""
    return apply("unpacked_winograd", x, filter, stride, paddings, mirrored)

def filter_adjoint_channels_last(x: Value, y: Value, size: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool) -> Value:
    """A 2-D `convolution_filter_adjoint` for a channels-last `y`. So is `x`, unless it is `planar`."""
    return apply("filter_adjoint_channels_last", x, y, size, strides, paddings, dilations, groups, same, planar)

def winograd_input_adjoint(y: Value, filter: Value, size: Sequence[int]) -> Value:
    """A channels-last `convolution_input_adjoint` for a 3x3 window in one group, with strides of 2 and paddings of 1, for which a kernel may use Winograd's method."""
    return apply("winograd_input_adjoint", y, filter, size)

def winograd_filter_adjoint(x: Value, y: Value, stride: int, paddings: Sequence[int]) -> Value:
    """A `filter_adjoint_channels_last` for a 3x3 window in one group, for which a kernel may use Winograd's method."""
    return apply("winograd_filter_adjoint", x, y, stride, paddings)

def unpool_channels_last(x: Value, y: Value, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str) -> Value:
    """The gradient of a channels-last `max_pool` of `x`, where `y` is that of its result."""
    return apply("unpool_channels_last", x, y, window, strides, paddings, placement)

def byte_matmul(x: Value, panels: Value, bias: Value) -> Value:
    """A `packed_matmul` of uint8 by int8, summed in int32. The panels are [panel, four rows, column, row of the four]."""
    return apply("byte_matmul", x, panels, bias)

def byte_convolution(x: Value, panels: Value, bias: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Value:
    """A channels-last `packed_convolution` with the dtypes of `byte_matmul`, and its channels in fours as there. `x` is padded with 128."""
    return apply("byte_convolution", x, panels, bias, strides, paddings, dilations, groups, same)

def real(x: Value) -> Value:
    """The real part."""
    return apply("real", x)

def real_grad(out_grad: Value) -> Value:
    """The gradient of `real`."""
    return apply("real_grad", out_grad)

def imag(x: Value) -> Value:
    """The imaginary part."""
    return apply("imag", x)

def imag_grad(out_grad: Value) -> Value:
    """The gradient of `imag`."""
    return apply("imag_grad", out_grad)

def conj(x: Value) -> Value:
    """The complex conjugate."""
    return apply("conj", x)

def conj_grad(out_grad: Value) -> Value:
    """The gradient of `conj`."""
    return apply("conj_grad", out_grad)

def complex(real: Value, imag: Value) -> Value:
    """Complex numbers from their two parts."""
    return apply("complex", real, imag)

def complex_grad(real: Value, imag: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `complex`."""
    return apply("complex_grad", real, imag, out_grad)

def angle(x: Value) -> Value:
    """The argument, from -pi to pi."""
    return apply("angle", x)

def angle_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `angle`."""
    return apply("angle_grad", x, out_grad)

def as_real(x: Value) -> Value:
    """Puts the two parts along a new last axis."""
    return apply("as_real", x)

def as_real_grad(out_grad: Value) -> Value:
    """The gradient of `as_real`."""
    return apply("as_real_grad", out_grad)

def as_complex(x: Value) -> Value:
    """Takes the two parts from a last axis of size 2."""
    return apply("as_complex", x)

def as_complex_grad(out_grad: Value) -> Value:
    """The gradient of `as_complex`."""
    return apply("as_complex_grad", out_grad)

def conv2d(input: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", dilations: Sequence[int] = (1, 1), groups: int = 1, data_format: str = "NCHW") -> Value:
    """Cross-correlation of images with a bank of filters."""
    return apply("conv2d", input, filter, strides, paddings, padding_algorithm, dilations, groups, data_format)

def conv2d_grad(input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", dilations: Sequence[int] = (1, 1), groups: int = 1, data_format: str = "NCHW") -> tuple[Value, Value]:
    """The gradient of `conv2d`."""
    return apply("conv2d_grad", input, filter, out_grad, strides, paddings, padding_algorithm, dilations, groups, data_format)

def depthwise_conv2d(input: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Value:
    """conv2d with a group for each input channel."""
    return apply("depthwise_conv2d", input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format)

def depthwise_conv2d_grad(input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> tuple[Value, Value]:
    """The gradient of `depthwise_conv2d`."""
    return apply("depthwise_conv2d_grad", input, filter, out_grad, strides, paddings, padding_algorithm, groups, dilations, data_format)

def conv3d(input: Value, filter: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCDHW") -> Value:
    """Cross-correlation of volumes with a bank of filters."""
    return apply("conv3d", input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format)

def conv3d_grad(input: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCDHW") -> tuple[Value, Value]:
    """The gradient of `conv3d`."""
    return apply("conv3d_grad", input, filter, out_grad, strides, paddings, padding_algorithm, groups, dilations, data_format)

def conv2d_transpose(x: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Value:
    """The adjoint of conv2d, which enlarges images."""
    return apply("conv2d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def conv2d_transpose_grad(x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> tuple[Value, Value]:
    """The gradient of `conv2d_transpose`."""
    return apply("conv2d_transpose_grad", x, filter, out_grad, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def depthwise_conv2d_transpose(x: Value, filter: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Value:
    """conv2d_transpose with a group for each input channel."""
    return apply("depthwise_conv2d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def depthwise_conv2d_transpose_grad(x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> tuple[Value, Value]:
    """The gradient of `depthwise_conv2d_transpose`."""
    return apply("depthwise_conv2d_transpose_grad", x, filter, out_grad, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def conv3d_transpose(x: Value, filter: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_padding: Sequence[int] = (), output_size: Sequence[int] = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCHW") -> Value:
    """The adjoint of conv3d, which enlarges volumes."""
    return apply("conv3d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def conv3d_transpose_grad(x: Value, filter: Value, out_grad: Value, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_padding: Sequence[int] = (), output_size: Sequence[int] = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCHW") -> tuple[Value, Value]:
    """The gradient of `conv3d_transpose`."""
    return apply("conv3d_transpose_grad", x, filter, out_grad, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def convolution(x: Value, filter: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Value:
    """Grouped cross-correlation of any rank, channels first. Paddings come in pairs, unless `same` derives them."""
    return apply("convolution", x, filter, strides, paddings, dilations, groups, same)

def convolution_grad(x: Value, filter: Value, out_grad: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> tuple[Value, Value]:
    """The gradient of `convolution`."""
    return apply("convolution_grad", x, filter, out_grad, strides, paddings, dilations, groups, same)

def convolution_input_adjoint(y: Value, filter: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Value:
    """The adjoint of convolution in its input, whose spatial size is `size`."""
    return apply("convolution_input_adjoint", y, filter, size, strides, paddings, dilations, groups, same)

def convolution_input_adjoint_grad(y: Value, filter: Value, out_grad: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> tuple[Value, Value]:
    """The gradient of `convolution_input_adjoint`."""
    return apply("convolution_input_adjoint_grad", y, filter, out_grad, size, strides, paddings, dilations, groups, same)

def convolution_filter_adjoint(x: Value, y: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Value:
    """The adjoint of convolution in its filter, whose spatial size is `size`."""
    return apply("convolution_filter_adjoint", x, y, size, strides, paddings, dilations, groups, same)

def convolution_filter_adjoint_grad(x: Value, y: Value, out_grad: Value, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> tuple[Value, Value]:
    """The gradient of `convolution_filter_adjoint`."""
    return apply("convolution_filter_adjoint_grad", x, y, out_grad, size, strides, paddings, dilations, groups, same)

def full(shape: IntArray, value: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A tensor filled with one number."""
    return apply("full", shape, value, dtype, place)

def full_like(x: Value, value: Scalar, dtype: DType | None = None, place: str = "cpu") -> Value:
    """A tensor of the shape of `x`, filled with one number."""
    return apply("full_like", x, value, dtype, place)

def full_with_tensor(value: Value, shape: IntArray, dtype: DType | None = dtypes.float32) -> Value:
    """A tensor filled with the one element of `value`."""
    return apply("full_with_tensor", value, shape, dtype)

def full_with_tensor_grad(value: Value, out_grad: Value, shape: IntArray) -> Value:
    """The gradient of `full_with_tensor`."""
    return apply("full_with_tensor_grad", value, out_grad, shape)

def full_int_array(value: Sequence[int], dtype: DType | None = dtypes.int64, place: str = "cpu") -> Value:
    """A vector of the given integers."""
    return apply("full_int_array", value, dtype, place)

def assign_value(shape: Sequence[int], dtype: DType | None, values: Sequence[Number], place: str = "cpu") -> Value:
    """A tensor of the given numbers, in row-major order."""
    return apply("assign_value", shape, dtype, values, place)

def empty(shape: IntArray, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A tensor whose values do not matter. They are zeros."""
    return apply("empty", shape, dtype, place)

def empty_like(x: Value, dtype: DType | None = None, place: str = "cpu") -> Value:
    """As `empty`, with the shape of `x`."""
    return apply("empty_like", x, dtype, place)

def arange(start: Value, end: Value, step: Value, dtype: DType | None, place: str = "cpu") -> Value:
    """The numbers from `start` up to but without `end`, `step` apart."""
    return apply("arange", start, end, step, dtype, place)

def iota(count: Scalar) -> Value:
    """The int64 vector 0, 1, ..., `count` - 1."""
    return apply("iota", count)

def linspace(start: Value, stop: Value, number: Value, dtype: DType | None, place: str = "cpu") -> Value:
    """Evenly spaced numbers from `start` to `stop`, both included."""
    return apply("linspace", start, stop, number, dtype, place)

def eye(num_rows: Scalar, num_columns: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A matrix with ones on its diagonal. It is square if `num_columns` is -1."""
    return apply("eye", num_rows, num_columns, dtype, place)

def sequence_mask(x: Value, max_len: Scalar, out_dtype: DType | None) -> Value:
    """For each length, which of `max_len` positions lie before it. A negative `max_len` means the longest."""
    return apply("sequence_mask", x, max_len, out_dtype)

def multiclass_nms3(bboxes: Value, scores: Value, rois_num: Value | None, score_threshold: float, nms_top_k: int, keep_top_k: int, nms_threshold: float = 0.3, normalized: bool = True, nms_eta: float = 1.0, background_label: int = 0) -> tuple[Value, Value, Value]:
    """Non-maximum suppression for each class. Gives rows of class, score and box, their positions, and their number in each image."""
    return apply("multiclass_nms3", bboxes, scores, rois_num, score_threshold, nms_top_k, keep_top_k, nms_threshold, normalized, nms_eta, background_label)

def nms(x: Value, threshold: float = 1.0) -> Value:
    """The positions of the boxes that overlap no earlier survivor by more than the threshold."""
    return apply("nms", x, threshold)

def matrix_nms(bboxes: Value, scores: Value, score_threshold: float, nms_top_k: int, keep_top_k: int, post_threshold: float = 0.0, use_gaussian: bool = False, gaussian_sigma: float = 2.0, background_label: int = 0, normalized: bool = True) -> tuple[Value, Value, Value]:
    """Lowers each box's score by its overlap with better ones of its class. Gives the best as `multiclass_nms3` does, highest first."""
    return apply("matrix_nms", bboxes, scores, score_threshold, nms_top_k, keep_top_k, post_threshold, use_gaussian, gaussian_sigma, background_label, normalized)

def poisson(x: Value, key: Value) -> Value:
    """Draws from Poisson distributions with the rates in `x`."""
    return apply("poisson", x, key)

def standard_gamma(x: Value, key: Value) -> Value:
    """Draws from gamma distributions of scale 1 with the shapes in `x`."""
    return apply("standard_gamma", x, key)

def binomial(count: Value, prob: Value, key: Value) -> Value:
    """Draws how many of `count` trials succeed, each with probability `prob`."""
    return apply("binomial", count, prob, key)

def checked_index(x: Value, limit: Scalar, what: str) -> Value:
    """x as int64, once each element is found to be at least 0 and below `limit`. `what` names an element in the error."""
    return apply("checked_index", x, limit, what)

def embedding(x: Value, weight: Value, padding_idx: int = -1, sparse: bool = False) -> Value:
    """The rows of a table, by id. The row padding_idx reads as zeros, unless that is -1."""
    return apply("embedding", x, weight, padding_idx, sparse)

def embedding_grad(x: Value, weight: Value, out_grad: Value, padding_idx: int = -1) -> Value:
    """The gradient of `embedding`."""
    return apply("embedding_grad", x, weight, out_grad, padding_idx)

def one_hot(x: Value, num_classes: Scalar) -> Value:
    """A new last axis, with 1 at each class and 0 elsewhere."""
    return apply("one_hot", x, num_classes)

def qr(x: Value, mode: str = "reduced") -> tuple[Value, Value]:
    """Factors each matrix into orthonormal columns and an upper triangle. In the mode `complete`, `q` is square; in the mode `r`, it is empty."""
    return apply("qr", x, mode)

def qr_grad(x: Value, q: Value, r: Value, q_grad: Value | None, r_grad: Value, mode: str) -> Value:
    """The gradient of `qr`."""
    return apply("qr_grad", x, q, r, q_grad, r_grad, mode)

def lu(x: Value, pivot: bool = True) -> tuple[Value, Value, Value]:
    """Both triangular factors of each matrix, in one. Row i was swapped with row `pivots[i]`, and `infos` is the first pivot that is 0, if any. Both count from 1."""
    return apply("lu", x, pivot)

def lu_grad(x: Value, out: Value, pivots: Value, out_grad: Value, pivot: bool) -> Value:
    """The gradient of `lu`."""
    return apply("lu_grad", x, out, pivots, out_grad, pivot)

def lu_unpack(x: Value, y: Value, unpack_ludata: bool = True, unpack_pivots: bool = True) -> tuple[Value, Value, Value]:
    """From the results of `lu`, the three matrices whose product is its input. Those that are not asked for are empty."""
    return apply("lu_unpack", x, y, unpack_ludata, unpack_pivots)

def lu_unpack_grad(x: Value, y: Value, l: Value, u: Value, pmat: Value, l_grad: Value, u_grad: Value, unpack_ludata: bool, unpack_pivots: bool) -> Value:
    """The gradient of `lu_unpack`."""
    return apply("lu_unpack_grad", x, y, l, u, pmat, l_grad, u_grad, unpack_ludata, unpack_pivots)

def lu_solve(b: Value, lu: Value, pivots: Value, trans: str) -> Value:
    """Solves `a @ out = b`, given the results of `lu` for `a`. With `trans` \"T\" it takes the transpose of `a`, and with \"C\" the adjoint."""
    return apply("lu_solve", b, lu, pivots, trans)

def lu_solve_grad(b: Value, lu: Value, pivots: Value, out: Value, out_grad: Value, trans: str) -> tuple[Value, Value]:
    """The gradient of `lu_solve`."""
    return apply("lu_solve_grad", b, lu, pivots, out, out_grad, trans)

def cholesky_solve(x: Value, y: Value, upper: bool = False) -> Value:
    """Solves `a @ out = x`, given the Cholesky factor `y` of `a`."""
    return apply("cholesky_solve", x, y, upper)

def cholesky_solve_grad(x: Value, y: Value, out: Value, out_grad: Value, upper: bool) -> tuple[Value, Value]:
    """The gradient of `cholesky_solve`."""
    return apply("cholesky_solve_grad", x, y, out, out_grad, upper)

def abs_double_grad(x: Value, grad_x_grad: Value) -> Value:
    """The gradient of `abs_grad`."""
    return apply("abs_double_grad", x, grad_x_grad)

def acos_double_grad(x: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `acos_grad`."""
    return apply("acos_double_grad", x, grad_out, grad_x_grad)

def add_double_grad(y: Value, grad_out: Value, grad_x_grad: Value | None, grad_y_grad: Value | None, axis: int) -> Value:
    """The gradient of `add_grad`."""
    return apply("add_double_grad", y, grad_out, grad_x_grad, grad_y_grad, axis)

def batch_norm_double_grad(x: Value, scale: Value | None, out_mean: Value | None, out_variance: Value | None, saved_mean: Value, saved_variance: Value, grad_out: Value, grad_x_grad: Value | None, grad_scale_grad: Value | None, grad_bias_grad: Value | None, momentum: float, epsilon: float, data_format: str, is_test: bool, use_global_stats: bool, trainable_statistics: bool) -> tuple[Value, Value, Value]:
    """The gradient of `batch_norm_grad`."""
    return apply("batch_norm_double_grad", x, scale, out_mean, out_variance, saved_mean, saved_variance, grad_out, grad_x_grad, grad_scale_grad, grad_bias_grad, momentum, epsilon, data_format, is_test, use_global_stats, trainable_statistics)

def bmm_double_grad(x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `bmm_grad`."""
    return apply("bmm_double_grad", x, y, grad_out, grad_x_grad, grad_y_grad)

def celu_double_grad(x: Value, grad_out: Value, grad_x_grad: Value, alpha: float) -> tuple[Value, Value]:
    """The gradient of `celu_grad`."""
    return apply("celu_double_grad", x, grad_out, grad_x_grad, alpha)

def clip_double_grad(x: Value, grad_x_grad: Value, min: Scalar, max: Scalar) -> Value:
    """The gradient of `clip_grad`."""
    return apply("clip_double_grad", x, grad_x_grad, min, max)

def conv2d_grad_grad(input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None, grad_filter_grad: Value | None, strides: Sequence[int], paddings: Sequence[int], padding_algorithm: str, dilations: Sequence[int], groups: int, data_format: str) -> tuple[Value, Value, Value]:
    """The gradient of `conv2d_grad`."""
    return apply("conv2d_grad_grad", input, filter, grad_out, grad_input_grad, grad_filter_grad, strides, paddings, padding_algorithm, dilations, groups, data_format)

def conv2d_transpose_double_grad(x: Value, filter: Value, grad_out: Value, grad_x_grad: Value | None, grad_filter_grad: Value | None, strides: Sequence[int], paddings: Sequence[int], output_padding: Sequence[int], output_size: IntArray, padding_algorithm: str, groups: int, dilations: Sequence[int], data_format: str) -> tuple[Value, Value, Value]:
    """The gradient of `conv2d_transpose_grad`."""
    return apply("conv2d_transpose_double_grad", x, filter, grad_out, grad_x_grad, grad_filter_grad, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def conv3d_double_grad(input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None, grad_filter_grad: Value | None, strides: Sequence[int], paddings: Sequence[int], padding_algorithm: str, groups: int, dilations: Sequence[int], data_format: str) -> tuple[Value, Value, Value]:
    """The gradient of `conv3d_grad`."""
    return apply("conv3d_double_grad", input, filter, grad_out, grad_input_grad, grad_filter_grad, strides, paddings, padding_algorithm, groups, dilations, data_format)

def cos_double_grad(x: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `cos_grad`."""
    return apply("cos_double_grad", x, grad_out, grad_x_grad)

def depthwise_conv2d_double_grad(input: Value, filter: Value, grad_out: Value, grad_input_grad: Value | None, grad_filter_grad: Value | None, strides: Sequence[int], paddings: Sequence[int], padding_algorithm: str, groups: int, dilations: Sequence[int], data_format: str) -> tuple[Value, Value, Value]:
    """The gradient of `depthwise_conv2d_grad`."""
    return apply("depthwise_conv2d_double_grad", input, filter, grad_out, grad_input_grad, grad_filter_grad, strides, paddings, padding_algorithm, groups, dilations, data_format)

def divide_double_grad(y: Value, out: Value, grad_out: Value, grad_x: Value | None, grad_x_grad: Value | None, grad_y_grad: Value | None, axis: int) -> tuple[Value, Value, Value]:
    """The gradient of `divide_grad`."""
    return apply("divide_double_grad", y, out, grad_out, grad_x, grad_x_grad, grad_y_grad, axis)

def elu_double_grad(x: Value, grad_out: Value, grad_x_grad: Value, alpha: float) -> tuple[Value, Value]:
    """The gradient of `elu_grad`."""
    return apply("elu_double_grad", x, grad_out, grad_x_grad, alpha)

def exp_double_grad(out: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `exp_grad`."""
    return apply("exp_double_grad", out, grad_out, grad_x_grad)

def gather_nd_double_grad(grad_out: Value, index: Value, grad_x_grad: Value) -> Value:
    """The gradient of `gather_nd_grad`."""
    return apply("gather_nd_double_grad", grad_out, index, grad_x_grad)

def index_add_double_grad(index: Value, grad_out: Value, grad_x_grad: Value | None, grad_add_value_grad: Value | None, axis: int) -> Value:
    """The gradient of `index_add_grad`."""
    return apply("index_add_double_grad", index, grad_out, grad_x_grad, grad_add_value_grad, axis)

def index_put_double_grad(x: Value, indices: list[Value], value: Value, grad_x_grad: Value | None, grad_value_grad: Value | None, accumulate: bool) -> Value:
    """The gradient of `index_put_grad`."""
    return apply("index_put_double_grad", x, indices, value, grad_x_grad, grad_value_grad, accumulate)

def instance_norm_double_grad(x: Value, fwd_scale: Value | None, saved_mean: Value, saved_variance: Value, grad_y: Value, grad_x_grad: Value | None, grad_scale_grad: Value | None, grad_bias_grad: Value | None, epsilon: float) -> tuple[Value, Value, Value]:
    """The gradient of `instance_norm_grad`."""
    return apply("instance_norm_double_grad", x, fwd_scale, saved_mean, saved_variance, grad_y, grad_x_grad, grad_scale_grad, grad_bias_grad, epsilon)

def leaky_relu_double_grad(x: Value, grad_x_grad: Value, negative_slope: float) -> Value:
    """The gradient of `leaky_relu_grad`."""
    return apply("leaky_relu_double_grad", x, grad_x_grad, negative_slope)

def log_double_grad(x: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `log_grad`."""
    return apply("log_double_grad", x, grad_out, grad_x_grad)

def matmul_double_grad(x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, transpose_x: bool = False, transpose_y: bool = False) -> tuple[Value, Value, Value]:
    """The gradient of `matmul_grad`."""
    return apply("matmul_double_grad", x, y, grad_out, grad_x_grad, grad_y_grad, transpose_x, transpose_y)

def multiply_double_grad(x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, axis: int = -1) -> tuple[Value, Value, Value]:
    """The gradient of `multiply_grad`."""
    return apply("multiply_double_grad", x, y, grad_out, grad_x_grad, grad_y_grad, axis)

def pad3d_double_grad(grad_x_grad: Value, paddings: IntArray, mode: str, pad_value: float, data_format: str) -> Value:
    """The gradient of `pad3d_grad`."""
    return apply("pad3d_double_grad", grad_x_grad, paddings, mode, pad_value, data_format)

def pad_double_grad(grad_x_grad: Value, paddings: Sequence[int], pad_value: Scalar) -> Value:
    """The gradient of `pad_grad`."""
    return apply("pad_double_grad", grad_x_grad, paddings, pad_value)

def pool2d_double_grad(x: Value, grad_x_grad: Value, kernel_size: IntArray, strides: Sequence[int], paddings: Sequence[int], ceil_mode: bool, exclusive: bool, data_format: str, pooling_type: str, global_pooling: bool, adaptive: bool, padding_algorithm: str) -> Value:
    """The gradient of `pool2d_grad`."""
    return apply("pool2d_double_grad", x, grad_x_grad, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def pow_double_grad(x: Value, grad_out: Value, grad_x_grad: Value, y: Scalar) -> tuple[Value, Value]:
    """The gradient of `pow_grad`."""
    return apply("pow_double_grad", x, grad_out, grad_x_grad, y)

def relu_double_grad(out: Value, grad_x_grad: Value) -> Value:
    """The gradient of `relu_grad`."""
    return apply("relu_double_grad", out, grad_x_grad)

def reshape_double_grad(grad_out: Value, grad_x_grad: Value) -> Value:
    """The gradient of `reshape_grad`."""
    return apply("reshape_double_grad", grad_out, grad_x_grad)

def rsqrt_double_grad(out: Value, grad_x: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `rsqrt_grad`."""
    return apply("rsqrt_double_grad", out, grad_x, grad_x_grad)

def sigmoid_double_grad(out: Value, fwd_grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `sigmoid_grad`."""
    return apply("sigmoid_double_grad", out, fwd_grad_out, grad_x_grad)

def silu_double_grad(x: Value, out: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `silu_grad`."""
    return apply("silu_double_grad", x, out, grad_out, grad_x_grad)

def sin_double_grad(x: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `sin_grad`."""
    return apply("sin_double_grad", x, grad_out, grad_x_grad)

def softplus_double_grad(x: Value, grad_out: Value, grad_x_grad: Value, beta: float, threshold: float) -> tuple[Value, Value]:
    """The gradient of `softplus_grad`."""
    return apply("softplus_double_grad", x, grad_out, grad_x_grad, beta, threshold)

def sqrt_double_grad(out: Value, grad_x: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `sqrt_grad`."""
    return apply("sqrt_double_grad", out, grad_x, grad_x_grad)

def square_double_grad(x: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `square_grad`."""
    return apply("square_double_grad", x, grad_out, grad_x_grad)

def subtract_double_grad(y: Value, grad_out: Value, grad_x_grad: Value | None, grad_y_grad: Value | None, axis: int) -> Value:
    """The gradient of `subtract_grad`."""
    return apply("subtract_double_grad", y, grad_out, grad_x_grad, grad_y_grad, axis)

def take_along_axis_double_grad(indices: Value, grad_arr_grad: Value, axis: int) -> Value:
    """The gradient of `take_along_axis_grad`."""
    return apply("take_along_axis_double_grad", indices, grad_arr_grad, axis)

def tanh_double_grad(out: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `tanh_grad`."""
    return apply("tanh_double_grad", out, grad_out, grad_x_grad)

def where_double_grad(condition: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None) -> Value:
    """The gradient of `where_grad`."""
    return apply("where_double_grad", condition, grad_x_grad, grad_y_grad)

def abs_triple_grad(x: Value, grad_out_grad_grad: Value) -> Value:
    """The gradient of `abs_double_grad`."""
    return apply("abs_triple_grad", x, grad_out_grad_grad)

def add_triple_grad(grad_grad_x: Value, grad_grad_y: Value, grad_grad_out_grad: Value, axis: int) -> tuple[Value, Value]:
    """The gradient of `add_double_grad`."""
    return apply("add_triple_grad", grad_grad_x, grad_grad_y, grad_grad_out_grad, axis)

def cos_triple_grad(x: Value, grad_out_forward: Value | None = None, grad_x_grad_forward: Value | None = None, grad_x_grad: Value | None = None, grad_out_grad_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `cos_double_grad`."""
    return apply("cos_triple_grad", x, grad_out_forward, grad_x_grad_forward, grad_x_grad, grad_out_grad_grad)

def matmul_triple_grad(x: Value, y: Value, grad_out: Value, grad_grad_x: Value, grad_grad_y: Value, grad_x_grad: Value | None, grad_y_grad: Value | None, grad_grad_out_grad: Value | None, transpose_x: bool, transpose_y: bool) -> tuple[Value, Value, Value, Value, Value]:
    """The gradient of `matmul_double_grad`."""
    return apply("matmul_triple_grad", x, y, grad_out, grad_grad_x, grad_grad_y, grad_x_grad, grad_y_grad, grad_grad_out_grad, transpose_x, transpose_y)

def multiply_triple_grad(x: Value, y: Value, fwd_grad_out: Value, fwd_grad_grad_x: Value | None, fwd_grad_grad_y: Value | None, grad_x_grad: Value | None, grad_y_grad: Value | None, grad_grad_out_grad: Value | None, axis: int) -> tuple[Value, Value, Value, Value, Value]:
    """The gradient of `multiply_double_grad`."""
    return apply("multiply_triple_grad", x, y, fwd_grad_out, fwd_grad_grad_x, fwd_grad_grad_y, grad_x_grad, grad_y_grad, grad_grad_out_grad, axis)

def pow_triple_grad(x: Value, grad_out: Value, grad_grad_x: Value, grad_x_grad: Value | None, grad_grad_out_grad: Value | None, y: Scalar) -> tuple[Value, Value, Value]:
    """The gradient of `pow_double_grad`."""
    return apply("pow_triple_grad", x, grad_out, grad_grad_x, grad_x_grad, grad_grad_out_grad, y)

def sigmoid_triple_grad(out: Value, fwd_grad_out: Value, grad_grad_x: Value, grad_out_grad: Value | None = None, grad_grad_out_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `sigmoid_double_grad`."""
    return apply("sigmoid_triple_grad", out, fwd_grad_out, grad_grad_x, grad_out_grad, grad_grad_out_grad)

def sin_triple_grad(x: Value, grad_out_forward: Value | None = None, grad_x_grad_forward: Value | None = None, grad_x_grad: Value | None = None, grad_out_grad_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `sin_double_grad`."""
    return apply("sin_triple_grad", x, grad_out_forward, grad_x_grad_forward, grad_x_grad, grad_out_grad_grad)

def tanh_triple_grad(out: Value, grad_out_forward: Value, grad_x_grad_forward: Value, grad_out_new_grad: Value | None = None, grad_out_grad_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `tanh_double_grad`."""
    return apply("tanh_triple_grad", out, grad_out_forward, grad_x_grad_forward, grad_out_new_grad, grad_out_grad_grad)

def pad(x: Value, paddings: Sequence[int], pad_value: Scalar = 0.0) -> Value:
    """Adds a constant before and after each axis. A negative amount crops."""
    return apply("pad", x, paddings, pad_value)

def pad_grad(x: Value, out_grad: Value, paddings: Sequence[int], pad_value: Scalar = 0.0) -> Value:
    """The gradient of `pad`."""
    return apply("pad_grad", x, out_grad, paddings, pad_value)

def pad3d(x: Value, paddings: IntArray, mode: str = "constant", pad_value: float = 0.0, data_format: str = "NCDHW") -> Value:
    """Pads the spatial axes of volumes, last axis first, in constant, reflect, replicate or circular mode."""
    return apply("pad3d", x, paddings, mode, pad_value, data_format)

def pad3d_grad(x: Value, out_grad: Value, paddings: IntArray, mode: str = "constant", pad_value: float = 0.0, data_format: str = "NCDHW") -> Value:
    """The gradient of `pad3d`."""
    return apply("pad3d_grad", x, out_grad, paddings, mode, pad_value, data_format)

def unfold(x: Value, kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Value:
    """Lays each window of an image out as a column."""
    return apply("unfold", x, kernel_sizes, strides, paddings, dilations)

def unfold_grad(x: Value, out_grad: Value, kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Value:
    """The gradient of `unfold`."""
    return apply("unfold_grad", x, out_grad, kernel_sizes, strides, paddings, dilations)

def fold(x: Value, output_sizes: Sequence[int], kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Value:
    """The adjoint of unfold, which adds columns back into an image."""
    return apply("fold", x, output_sizes, kernel_sizes, strides, paddings, dilations)

def fold_grad(x: Value, out_grad: Value, output_sizes: Sequence[int], kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Value:
    """The gradient of `fold`."""
    return apply("fold_grad", x, out_grad, output_sizes, kernel_sizes, strides, paddings, dilations)

def pixel_shuffle(x: Value, upscale_factor: int = 1, data_format: str = "NCHW") -> Value:
    """Moves channels into square blocks of pixels."""
    return apply("pixel_shuffle", x, upscale_factor, data_format)

def pixel_shuffle_grad(out_grad: Value, upscale_factor: int = 1, data_format: str = "NCHW") -> Value:
    """The gradient of `pixel_shuffle`."""
    return apply("pixel_shuffle_grad", out_grad, upscale_factor, data_format)

def pixel_unshuffle(x: Value, downscale_factor: int = 1, data_format: str = "NCHW") -> Value:
    """Moves square blocks of pixels into channels."""
    return apply("pixel_unshuffle", x, downscale_factor, data_format)

def pixel_unshuffle_grad(out_grad: Value, downscale_factor: int = 1, data_format: str = "NCHW") -> Value:
    """The gradient of `pixel_unshuffle`."""
    return apply("pixel_unshuffle_grad", out_grad, downscale_factor, data_format)

def channel_shuffle(x: Value, groups: int, data_format: str = "NCHW") -> Value:
    """Interleaves groups of channels."""
    return apply("channel_shuffle", x, groups, data_format)

def channel_shuffle_grad(out_grad: Value, groups: int, data_format: str = "NCHW") -> Value:
    """The gradient of `channel_shuffle`."""
    return apply("channel_shuffle_grad", out_grad, groups, data_format)

def temporal_shift(x: Value, seg_num: int, shift_ratio: float = 0.25, data_format: str = "NCHW") -> Value:
    """In each clip of `seg_num` frames, delays one share of the channels by a frame and advances the next."""
    return apply("temporal_shift", x, seg_num, shift_ratio, data_format)

def temporal_shift_grad(out_grad: Value, seg_num: int, shift_ratio: float = 0.25, data_format: str = "NCHW") -> Value:
    """The gradient of `temporal_shift`."""
    return apply("temporal_shift_grad", out_grad, seg_num, shift_ratio, data_format)

def index_select(x: Value, index: Value, axis: int = 0) -> Value:
    """The slices along an axis that a vector of indices names."""
    return apply("index_select", x, index, axis)

def index_select_grad(x: Value, index: Value, out_grad: Value, axis: int = 0) -> Value:
    """The gradient of `index_select`."""
    return apply("index_select_grad", x, index, out_grad, axis)

def index_add(x: Value, index: Value, add_value: Value, axis: int = 0) -> Value:
    """Adds to the slices that `index_select` would give."""
    return apply("index_add", x, index, add_value, axis)

def index_add_grad(index: Value, add_value: Value, out_grad: Value, axis: int = 0) -> tuple[Value, Value]:
    """The gradient of `index_add`."""
    return apply("index_add_grad", index, add_value, out_grad, axis)

def gather(x: Value, index: Value, axis: Scalar = 0) -> Value:
    """As `index_select`. A 0-D index drops the axis."""
    return apply("gather", x, index, axis)

def gather_grad(x: Value, index: Value, out_grad: Value, axis: Scalar = 0) -> Value:
    """The gradient of `gather`."""
    return apply("gather_grad", x, index, out_grad, axis)

def scatter(x: Value, index: Value, updates: Value, overwrite: bool = True) -> Value:
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    return apply("scatter", x, index, updates, overwrite)

def scatter_grad(index: Value, updates: Value, out_grad: Value, overwrite: bool = True) -> tuple[Value, Value]:
    """The gradient of `scatter`."""
    return apply("scatter_grad", index, updates, out_grad, overwrite)

def gather_nd(x: Value, index: Value) -> Value:
    """The slices whose leading coordinates lie along the last axis of `index`."""
    return apply("gather_nd", x, index)

def gather_nd_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """The gradient of `gather_nd`."""
    return apply("gather_nd_grad", x, index, out_grad)

def scatter_nd_add(x: Value, index: Value, updates: Value) -> Value:
    """Adds to the slices that `gather_nd` would give."""
    return apply("scatter_nd_add", x, index, updates)

def scatter_nd_add_grad(index: Value, updates: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `scatter_nd_add`."""
    return apply("scatter_nd_add_grad", index, updates, out_grad)

def take_along_axis(arr: Value, indices: Value, axis: int) -> Value:
    """For each index, the element at that position along the axis."""
    return apply("take_along_axis", arr, indices, axis)

def take_along_axis_grad(arr: Value, indices: Value, out_grad: Value, axis: int) -> Value:
    """The gradient of `take_along_axis`."""
    return apply("take_along_axis_grad", arr, indices, out_grad, axis)

def put_along_axis(arr: Value, indices: Value, values: Value, axis: int, reduce: str = "assign", include_self: bool = True) -> Value:
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    return apply("put_along_axis", arr, indices, values, axis, reduce, include_self)

def put_along_axis_grad(arr: Value, indices: Value, values: Value, out: Value, out_grad: Value, axis: int, reduce: str = "assign", include_self: bool = True) -> tuple[Value, Value]:
    """The gradient of `put_along_axis`."""
    return apply("put_along_axis_grad", arr, indices, values, out, out_grad, axis, reduce, include_self)

def index_sample(x: Value, index: Value) -> Value:
    """For each row, the elements that its row of indices names."""
    return apply("index_sample", x, index)

def index_sample_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """The gradient of `index_sample`."""
    return apply("index_sample_grad", x, index, out_grad)

def index_put(x: Value, indices: list[Value], value: Value, accumulate: bool = False) -> Value:
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    return apply("index_put", x, indices, value, accumulate)

def index_put_grad(x: Value, indices: list[Value], value: Value, out_grad: Value, accumulate: bool = False) -> tuple[Value, Value]:
    """The gradient of `index_put`."""
    return apply("index_put_grad", x, indices, value, out_grad, accumulate)

def masked_select(x: Value, mask: Value) -> Value:
    """A vector of the elements where `mask` holds."""
    return apply("masked_select", x, mask)

def masked_select_grad(x: Value, mask: Value, out_grad: Value) -> Value:
    """The gradient of `masked_select`."""
    return apply("masked_select_grad", x, mask, out_grad)

def repeat_interleave(x: Value, repeats: int, axis: int, output_size: int = -1) -> Value:
    """Repeats each slice along an axis."""
    return apply("repeat_interleave", x, repeats, axis, output_size)

def repeat_interleave_grad(x: Value, out_grad: Value, repeats: int, axis: int, output_size: int = -1) -> Value:
    """The gradient of `repeat_interleave`."""
    return apply("repeat_interleave_grad", x, out_grad, repeats, axis, output_size)

def repeat_interleave_with_tensor_index(x: Value, repeats: Value, axis: int, output_size: int = -1) -> Value:
    """Repeats each slice along an axis its own number of times."""
    return apply("repeat_interleave_with_tensor_index", x, repeats, axis, output_size)

def repeat_interleave_with_tensor_index_grad(x: Value, repeats: Value, out_grad: Value, axis: int, output_size: int = -1) -> Value:
    """The gradient of `repeat_interleave_with_tensor_index`."""
    return apply("repeat_interleave_with_tensor_index_grad", x, repeats, out_grad, axis, output_size)

def take_slices(x: Value, index: Value, axis: int) -> Value:
    """As `numpy.take`, for indices of any shape that are known to be in range and not negative."""
    return apply("take_slices", x, index, axis)

def scatter_rows(x: Value, index: Value, rows: Value, combine: str) -> Value:
    """Merges rows[i] into x[index[i]], by assign, add, multiply, maximum or minimum. The indices are as for `take_slices`."""
    return apply("scatter_rows", x, index, rows, combine)

def nearest_interp(x: Value, out_size: Value | None = None, size_tensor: list[Value] | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "nearest", align_corners: bool = True, align_mode: int = 1) -> Value:
    """Resizes by taking the nearest element."""
    return apply("nearest_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def nearest_interp_grad(x: Value, out_size: Value | None, size_tensor: list[Value] | None, scale_tensor: Value | None, output_grad: Value, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "nearest", align_corners: bool = True, align_mode: int = 1) -> Value:
    """The gradient of `nearest_interp`."""
    return apply("nearest_interp_grad", x, out_size, size_tensor, scale_tensor, output_grad, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def linear_interp(x: Value, out_size: Value | None = None, size_tensor: list[Value] | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "linear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """Resizes one axis by linear interpolation."""
    return apply("linear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def linear_interp_grad(x: Value, out_size: Value | None, size_tensor: list[Value] | None, scale_tensor: Value | None, output_grad: Value, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "linear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """The gradient of `linear_interp`."""
    return apply("linear_interp_grad", x, out_size, size_tensor, scale_tensor, output_grad, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bilinear_interp(x: Value, out_size: Value | None = None, size_tensor: list[Value] | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bilinear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """Resizes two axes by linear interpolation."""
    return apply("bilinear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bilinear_interp_grad(x: Value, out_size: Value | None, size_tensor: list[Value] | None, scale_tensor: Value | None, output_grad: Value, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bilinear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """The gradient of `bilinear_interp`."""
    return apply("bilinear_interp_grad", x, out_size, size_tensor, scale_tensor, output_grad, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def trilinear_interp(x: Value, out_size: Value | None = None, size_tensor: list[Value] | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "trilinear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """Resizes three axes by linear interpolation."""
    return apply("trilinear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def trilinear_interp_grad(x: Value, out_size: Value | None, size_tensor: list[Value] | None, scale_tensor: Value | None, output_grad: Value, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "trilinear", align_corners: bool = True, align_mode: int = 1) -> Value:
    """The gradient of `trilinear_interp`."""
    return apply("trilinear_interp_grad", x, out_size, size_tensor, scale_tensor, output_grad, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bicubic_interp(x: Value, out_size: Value | None = None, size_tensor: list[Value] | None = None, scale_tensor: Value | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bicubic", align_corners: bool = True, align_mode: int = 1) -> Value:
    """Resizes two axes by cubic convolution."""
    return apply("bicubic_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bicubic_interp_grad(x: Value, out_size: Value | None, size_tensor: list[Value] | None, scale_tensor: Value | None, output_grad: Value, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bicubic", align_corners: bool = True, align_mode: int = 1) -> Value:
    """The gradient of `bicubic_interp`."""
    return apply("bicubic_interp_grad", x, out_size, size_tensor, scale_tensor, output_grad, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def resample(x: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Value:
    """Resizes one axis to `length`. A `scale` of 0 is the ratio of the lengths. `alignment` is corners, centers or origin."""
    return apply("resample", x, axis, length, scale, method, alignment)

def resample_grad(x: Value, out_grad: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Value:
    """The gradient of `resample`."""
    return apply("resample_grad", x, out_grad, axis, length, scale, method, alignment)

def resample_adjoint(y: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Value:
    """The adjoint of resample, for an input of that `length`."""
    return apply("resample_adjoint", y, axis, length, scale, method, alignment)

def resample_adjoint_grad(y: Value, out_grad: Value, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Value:
    """The gradient of `resample_adjoint`."""
    return apply("resample_adjoint_grad", y, out_grad, axis, length, scale, method, alignment)

def concat(x: list[Value], axis: Scalar = 0) -> Value:
    """Joins tensors along an axis."""
    return apply("concat", x, axis)

def concat_grad(x: list[Value], out_grad: Value, axis: Scalar = 0) -> list[Value]:
    """The gradient of `concat`."""
    return apply("concat_grad", x, out_grad, axis)

def stack(x: list[Value], axis: int = 0) -> Value:
    """Joins tensors along a new axis."""
    return apply("stack", x, axis)

def stack_grad(x: list[Value], out_grad: Value, axis: int = 0) -> list[Value]:
    """The gradient of `stack`."""
    return apply("stack_grad", x, out_grad, axis)

def split(x: Value, sections: IntArray, axis: Scalar) -> list[Value]:
    """Cuts an axis into parts of the given sizes, one of which may be -1."""
    return apply("split", x, sections, axis)

def split_grad(out_grad: list[Value], axis: Scalar) -> Value:
    """The gradient of `split`."""
    return apply("split_grad", out_grad, axis)

def split_with_num(x: Value, num: int, axis: Scalar) -> list[Value]:
    """Cuts an axis into equal parts."""
    return apply("split_with_num", x, num, axis)

def split_with_num_grad(out_grad: list[Value], axis: Scalar) -> Value:
    """The gradient of `split_with_num`."""
    return apply("split_with_num_grad", out_grad, axis)

def unbind(input: Value, axis: int = 0) -> list[Value]:
    """The slices along an axis, without that axis."""
    return apply("unbind", input, axis)

def unbind_grad(out_grad: list[Value], axis: int = 0) -> Value:
    """The gradient of `unbind`."""
    return apply("unbind_grad", out_grad, axis)

def unstack(x: Value, axis: int = 0, num: int = 0) -> list[Value]:
    """As `unbind`. `num`, unless 0, states the size of the axis."""
    return apply("unstack", x, axis, num)

def unstack_grad(out_grad: list[Value], axis: int = 0) -> Value:
    """The gradient of `unstack`."""
    return apply("unstack_grad", out_grad, axis)

def reshape(x: Value, shape: IntArray) -> Value:
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    return apply("reshape", x, shape)

def reshape_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `reshape`."""
    return apply("reshape_grad", x, out_grad)

def reshape_as(x: Value, target: Value) -> Value:
    """The same elements in the shape of `target`."""
    return apply("reshape_as", x, target)

def reshape_as_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `reshape_as`."""
    return apply("reshape_as_grad", x, out_grad)

def transpose(x: Value, perm: Sequence[int]) -> Value:
    """Reorders the axes."""
    return apply("transpose", x, perm)

def transpose_grad(out_grad: Value, perm: Sequence[int]) -> Value:
    """The gradient of `transpose`."""
    return apply("transpose_grad", out_grad, perm)

def squeeze(x: Value, axis: IntArray = ()) -> Value:
    """Drops those of the given axes, or of all, whose size is 1."""
    return apply("squeeze", x, axis)

def squeeze_grad(x: Value, out_grad: Value, axis: IntArray = ()) -> Value:
    """The gradient of `squeeze`."""
    return apply("squeeze_grad", x, out_grad, axis)

def unsqueeze(x: Value, axis: IntArray = ()) -> Value:
    """Inserts axes of size 1, one after another."""
    return apply("unsqueeze", x, axis)

def unsqueeze_grad(x: Value, out_grad: Value, axis: IntArray = ()) -> Value:
    """The gradient of `unsqueeze`."""
    return apply("unsqueeze_grad", x, out_grad, axis)

def flatten(x: Value, start_axis: int = 1, stop_axis: int = 1) -> Value:
    """Merges a range of axes, both ends included."""
    return apply("flatten", x, start_axis, stop_axis)

def flatten_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `flatten`."""
    return apply("flatten_grad", x, out_grad)

def expand(x: Value, shape: IntArray = ()) -> Value:
    """Broadcasts to a shape, in which -1 keeps a size."""
    return apply("expand", x, shape)

def expand_grad(x: Value, out_grad: Value, shape: IntArray = ()) -> Value:
    """The gradient of `expand`."""
    return apply("expand_grad", x, out_grad, shape)

def expand_as(x: Value, y: Value | None = None, target_shape: Sequence[int] = ()) -> Value:
    """Broadcasts to the shape of `y`, or without it to `target_shape`."""
    return apply("expand_as", x, y, target_shape)

def expand_as_grad(x: Value, out_grad: Value, target_shape: Sequence[int] = ()) -> Value:
    """The gradient of `expand_as`."""
    return apply("expand_as_grad", x, out_grad, target_shape)

def broadcast_tensors(input: list[Value]) -> list[Value]:
    """Broadcasts tensors against each other."""
    return apply("broadcast_tensors", input)

def broadcast_tensors_grad(input: list[Value], out_grad: list[Value]) -> list[Value]:
    """The gradient of `broadcast_tensors`."""
    return apply("broadcast_tensors_grad", input, out_grad)

def meshgrid(inputs: list[Value]) -> list[Value]:
    """Spreads each vector along its own axis of a common grid."""
    return apply("meshgrid", inputs)

def meshgrid_grad(inputs: list[Value], out_grad: list[Value]) -> list[Value]:
    """The gradient of `meshgrid`."""
    return apply("meshgrid_grad", inputs, out_grad)

def tile(x: Value, repeat_times: IntArray = ()) -> Value:
    """Repeats the whole tensor along each axis."""
    return apply("tile", x, repeat_times)

def tile_grad(x: Value, out_grad: Value, repeat_times: IntArray = ()) -> Value:
    """The gradient of `tile`."""
    return apply("tile_grad", x, out_grad, repeat_times)

def flip(x: Value, axis: Sequence[int]) -> Value:
    """Reverses some axes."""
    return apply("flip", x, axis)

def flip_grad(out_grad: Value, axis: Sequence[int]) -> Value:
    """The gradient of `flip`."""
    return apply("flip_grad", out_grad, axis)

def roll(x: Value, shifts: IntArray = (), axis: Sequence[int] = ()) -> Value:
    """Rotates along some axes, or the flattened tensor if none is given."""
    return apply("roll", x, shifts, axis)

def roll_grad(x: Value, out_grad: Value, shifts: IntArray = (), axis: Sequence[int] = ()) -> Value:
    """The gradient of `roll`."""
    return apply("roll_grad", x, out_grad, shifts, axis)

def pinv(x: Value, rcond: Value) -> Value:
    """The pseudoinverse of each matrix. Singular values of up to `rcond` times the largest count as 0."""
    return apply("pinv", x, rcond)

def pinv_grad(x: Value, rcond: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `pinv`."""
    return apply("pinv_grad", x, rcond, out, out_grad)

def lstsq(x: Value, y: Value, rcond: Scalar = 0.0, driver: str = "gels") -> tuple[Value, Value, Value, Value]:
    """The shortest solution that brings `x @ solution` nearest to `y`. Every `driver` uses the SVD, and decides which of the other results are empty."""
    return apply("lstsq", x, y, rcond, driver)

def lstsq_grad(x: Value, y: Value, solution_grad: Value | None, residuals_grad: Value | None, singular_values_grad: Value | None, rcond: Scalar, driver: str) -> tuple[Value, Value]:
    """The gradient of `lstsq`."""
    return apply("lstsq_grad", x, y, solution_grad, residuals_grad, singular_values_grad, rcond, driver)

def matrix_rank_atol_rtol(x: Value, atol: Value, rtol: Value | None = None, hermitian: bool = False) -> Value:
    """How many singular values exceed both `atol`, and `rtol` times the largest. Without `rtol` and a positive `atol`, the bound is that of rounding."""
    return apply("matrix_rank_atol_rtol", x, atol, rtol, hermitian)

def matrix_rank_tol(x: Value, atol_tensor: Value, use_default_tol: bool = True, hermitian: bool = False) -> Value:
    """How many singular values exceed a bound, or with `use_default_tol` that of rounding."""
    return apply("matrix_rank_tol", x, atol_tensor, use_default_tol, hermitian)

def matrix_rank(x: Value, tol: float, use_default_tol: bool = True, hermitian: bool = False) -> Value:
    """As `matrix_rank_tol`, with a number for the bound."""
    return apply("matrix_rank", x, tol, use_default_tol, hermitian)

def matmul(x: Value, y: Value, transpose_x: bool = False, transpose_y: bool = False) -> Value:
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    return apply("matmul", x, y, transpose_x, transpose_y)

def matmul_grad(x: Value, y: Value, out_grad: Value, transpose_x: bool = False, transpose_y: bool = False) -> tuple[Value, Value]:
    """The gradient of `matmul`."""
    return apply("matmul_grad", x, y, out_grad, transpose_x, transpose_y)

def bmm(x: Value, y: Value) -> Value:
    """The products of two equally long batches of matrices."""
    return apply("bmm", x, y)

def bmm_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `bmm`."""
    return apply("bmm_grad", x, y, out_grad)

def mv(x: Value, vec: Value) -> Value:
    """The product of a matrix and a vector."""
    return apply("mv", x, vec)

def mv_grad(x: Value, vec: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `mv`."""
    return apply("mv_grad", x, vec, out_grad)

def dot(x: Value, y: Value) -> Value:
    """The inner product of two vectors, or of each pair of rows."""
    return apply("dot", x, y)

def dot_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `dot`."""
    return apply("dot_grad", x, y, out_grad)

def addmm(input: Value, x: Value, y: Value, beta: float = 1.0, alpha: float = 1.0) -> Value:
    """Gives `beta * input + alpha * matmul(x, y)`."""
    return apply("addmm", input, x, y, beta, alpha)

def addmm_grad(input: Value, x: Value, y: Value, out_grad: Value, alpha: float = 1.0, beta: float = 1.0) -> tuple[Value, Value, Value]:
    """The gradient of `addmm`."""
    return apply("addmm_grad", input, x, y, out_grad, alpha, beta)

def multi_dot(x: list[Value]) -> Value:
    """The product of a chain of matrices, in a cheap order. The first and the last may be vectors."""
    return apply("multi_dot", x)

def multi_dot_grad(x: list[Value], out_grad: Value) -> list[Value]:
    """The gradient of `multi_dot`."""
    return apply("multi_dot_grad", x, out_grad)

def einsum(x: list[Value], equation: str) -> tuple[Value, list[Value], list[Value]]:
    """A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty."""
    return apply("einsum", x, equation)

def einsum_grad(x: list[Value], inner_cache: list[Value], out_grad: Value, equation: str) -> list[Value]:
    """The gradient of `einsum`."""
    return apply("einsum_grad", x, inner_cache, out_grad, equation)

def kron(x: Value, y: Value) -> Value:
    """The Kronecker product."""
    return apply("kron", x, y)

def kron_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `kron`."""
    return apply("kron_grad", x, y, out_grad)

def cross(x: Value, y: Value, axis: int = 9) -> Value:
    """The cross product along an axis of size 3. Axis 9 means the first such."""
    return apply("cross", x, y, axis)

def cross_grad(x: Value, y: Value, out_grad: Value, axis: int = 9) -> tuple[Value, Value]:
    """The gradient of `cross`."""
    return apply("cross_grad", x, y, out_grad, axis)

def bilinear(x: Value, y: Value, weight: Value, bias: Value | None = None) -> Value:
    """Gives `x @ weight[k] @ y + bias[k]` for each row and each `k`."""
    return apply("bilinear", x, y, weight, bias)

def bilinear_grad(x: Value, y: Value, weight: Value, out_grad: Value) -> tuple[Value, Value, Value, Value]:
    """The gradient of `bilinear`."""
    return apply("bilinear_grad", x, y, weight, out_grad)

def equal(x: Value, y: Value) -> Value:
    """Whether `x == y`."""
    return apply("equal", x, y)

def not_equal(x: Value, y: Value) -> Value:
    """Whether `x != y`."""
    return apply("not_equal", x, y)

def less_than(x: Value, y: Value) -> Value:
    """Whether `x < y`."""
    return apply("less_than", x, y)

def less_equal(x: Value, y: Value) -> Value:
    """Whether `x <= y`."""
    return apply("less_equal", x, y)

def greater_than(x: Value, y: Value) -> Value:
    """Whether `x > y`."""
    return apply("greater_than", x, y)

def greater_equal(x: Value, y: Value) -> Value:
    """Whether `x >= y`."""
    return apply("greater_equal", x, y)

def logical_and(x: Value, y: Value) -> Value:
    """Whether both are nonzero."""
    return apply("logical_and", x, y)

def logical_or(x: Value, y: Value) -> Value:
    """Whether either is nonzero."""
    return apply("logical_or", x, y)

def logical_xor(x: Value, y: Value) -> Value:
    """Whether exactly one is nonzero."""
    return apply("logical_xor", x, y)

def logical_not(x: Value) -> Value:
    """Whether it is zero."""
    return apply("logical_not", x)

def bitwise_and(x: Value, y: Value) -> Value:
    """The bits that are set in both."""
    return apply("bitwise_and", x, y)

def bitwise_or(x: Value, y: Value) -> Value:
    """The bits that are set in either."""
    return apply("bitwise_or", x, y)

def bitwise_xor(x: Value, y: Value) -> Value:
    """The bits that are set in exactly one."""
    return apply("bitwise_xor", x, y)

def bitwise_not(x: Value) -> Value:
    """Flips every bit."""
    return apply("bitwise_not", x)

def bitwise_left_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """Shifts left by `y` bits."""
    return apply("bitwise_left_shift", x, y, is_arithmetic)

def bitwise_right_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    return apply("bitwise_right_shift", x, y, is_arithmetic)

def isnan(x: Value) -> Value:
    """Whether it is NaN."""
    return apply("isnan", x)

def isinf(x: Value) -> Value:
    """Whether it is infinite."""
    return apply("isinf", x)

def isfinite(x: Value) -> Value:
    """Whether it is neither infinite nor NaN."""
    return apply("isfinite", x)

def isclose(x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Value:
    """Whether `abs(x - y) <= atol + rtol * abs(y)`."""
    return apply("isclose", x, y, rtol, atol, equal_nan)

def allclose(x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Value:
    """Whether `isclose` holds everywhere."""
    return apply("allclose", x, y, rtol, atol, equal_nan)

def equal_all(x: Value, y: Value) -> Value:
    """Whether the shapes and all elements are equal."""
    return apply("equal_all", x, y)

def where(condition: Value, x: Value, y: Value) -> Value:
    """Gives `x` where the condition holds, and `y` elsewhere."""
    return apply("where", condition, x, y)

def where_grad(condition: Value, x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `where`."""
    return apply("where_grad", condition, x, y, out_grad)

def masked_fill(x: Value, mask: Value, value: Value) -> Value:
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    return apply("masked_fill", x, mask, value)

def masked_fill_grad(x: Value, mask: Value, value: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `masked_fill`."""
    return apply("masked_fill_grad", x, mask, value, out_grad)

def cross_entropy_with_softmax(input: Value, label: Value, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1) -> tuple[Value, Value]:
    """The softmax of logits, and its cross entropy with classes or distributions."""
    return apply("cross_entropy_with_softmax", input, label, soft_label, use_softmax, numeric_stable_mode, ignore_index, axis)

def cross_entropy_with_softmax_grad(label: Value, softmax: Value, loss_grad: Value, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1) -> Value:
    """The gradient of `cross_entropy_with_softmax`."""
    return apply("cross_entropy_with_softmax_grad", label, softmax, loss_grad, soft_label, use_softmax, numeric_stable_mode, ignore_index, axis)

def nll_loss(input: Value, label: Value, weight: Value | None = None, ignore_index: int = -100, reduction: str = "mean") -> tuple[Value, Value]:
    """Minus the weighted log-probability of each label."""
    return apply("nll_loss", input, label, weight, ignore_index, reduction)

def nll_loss_grad(input: Value, label: Value, weight: Value | None, total_weight: Value, out_grad: Value, ignore_index: int = -100, reduction: str = "mean") -> Value:
    """The gradient of `nll_loss`."""
    return apply("nll_loss_grad", input, label, weight, total_weight, out_grad, ignore_index, reduction)

def bce_loss(input: Value, label: Value) -> Value:
    """Binary cross entropy of probabilities, with logarithms kept above -100."""
    return apply("bce_loss", input, label)

def bce_loss_grad(input: Value, label: Value, out_grad: Value) -> Value:
    """The gradient of `bce_loss`."""
    return apply("bce_loss_grad", input, label, out_grad)

def log_loss(input: Value, label: Value, epsilon: float = 0.0001) -> Value:
    """Binary cross entropy of probabilities, with epsilon added under the logarithms."""
    return apply("log_loss", input, label, epsilon)

def log_loss_grad(input: Value, label: Value, out_grad: Value, epsilon: float = 0.0001) -> Value:
    """The gradient of `log_loss`."""
    return apply("log_loss_grad", input, label, out_grad, epsilon)

def sigmoid_cross_entropy_with_logits(x: Value, label: Value, pos_weight: Value | None = None, normalize: bool = False, ignore_index: int = -100) -> Value:
    """Binary cross entropy of logits."""
    return apply("sigmoid_cross_entropy_with_logits", x, label, pos_weight, normalize, ignore_index)

def sigmoid_cross_entropy_with_logits_grad(x: Value, label: Value, pos_weight: Value | None, out_grad: Value, normalize: bool = False, ignore_index: int = -100) -> Value:
    """The gradient of `sigmoid_cross_entropy_with_logits`."""
    return apply("sigmoid_cross_entropy_with_logits_grad", x, label, pos_weight, out_grad, normalize, ignore_index)

def huber_loss(input: Value, label: Value, delta: float = 1.0) -> tuple[Value, Value]:
    """Half the squared error up to delta, and linear beyond."""
    return apply("huber_loss", input, label, delta)

def huber_loss_grad(residual: Value, out_grad: Value, delta: float = 1.0) -> tuple[Value, Value]:
    """The gradient of `huber_loss`."""
    return apply("huber_loss_grad", residual, out_grad, delta)

def kldiv_loss(x: Value, label: Value, reduction: str = "mean", log_target: bool = False) -> Value:
    """The Kullback-Leibler divergence of log-probabilities x from a target."""
    return apply("kldiv_loss", x, label, reduction, log_target)

def kldiv_loss_grad(x: Value, label: Value, out_grad: Value, reduction: str = "mean", log_target: bool = False) -> Value:
    """The gradient of `kldiv_loss`."""
    return apply("kldiv_loss_grad", x, label, out_grad, reduction, log_target)

def label_smooth(label: Value, prior_dist: Value | None = None, epsilon: float = 0.0) -> Value:
    """Mixes labels with a prior distribution, by default the uniform one."""
    return apply("label_smooth", label, prior_dist, epsilon)

def label_smooth_grad(out_grad: Value, epsilon: float = 0.0) -> Value:
    """The gradient of `label_smooth`."""
    return apply("label_smooth_grad", out_grad, epsilon)

def tril(x: Value, diagonal: int = 0) -> Value:
    """Zeros what lies above a diagonal."""
    return apply("tril", x, diagonal)

def tril_grad(out_grad: Value, diagonal: int = 0) -> Value:
    """The gradient of `tril`."""
    return apply("tril_grad", out_grad, diagonal)

def triu(x: Value, diagonal: int = 0) -> Value:
    """Zeros what lies below a diagonal."""
    return apply("triu", x, diagonal)

def triu_grad(out_grad: Value, diagonal: int = 0) -> Value:
    """The gradient of `triu`."""
    return apply("triu_grad", out_grad, diagonal)

def diagonal(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """A diagonal of two axes, as a new last axis."""
    return apply("diagonal", x, offset, axis1, axis2)

def diagonal_grad(x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The gradient of `diagonal`."""
    return apply("diagonal_grad", x, out_grad, offset, axis1, axis2)

def trace(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The sum of a diagonal."""
    return apply("trace", x, offset, axis1, axis2)

def trace_grad(x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The gradient of `trace`."""
    return apply("trace_grad", x, out_grad, offset, axis1, axis2)

def diag_embed(input: Value, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Value:
    """Matrices of zeros with the last axis as a diagonal."""
    return apply("diag_embed", input, offset, dim1, dim2)

def diag_embed_grad(out_grad: Value, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Value:
    """The gradient of `diag_embed`."""
    return apply("diag_embed_grad", out_grad, offset, dim1, dim2)

def diag(x: Value, offset: int = 0, padding_value: float = 0.0) -> Value:
    """A matrix from its diagonal, or a diagonal from its matrix."""
    return apply("diag", x, offset, padding_value)

def diag_grad(x: Value, out_grad: Value, offset: int = 0) -> Value:
    """The gradient of `diag`."""
    return apply("diag_grad", x, out_grad, offset)

def batch_norm(x: Value, mean: Value, variance: Value, scale: Value | None = None, bias: Value | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Value, Value, Value, Value, Value, Value]:
    """Standardizes each channel by the statistics of the batch, which also update the running ones, or by the running ones."""
    return apply("batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def batch_norm_grad(x: Value, scale: Value | None, bias: Value | None, mean_out: Value | None, variance_out: Value | None, saved_mean: Value, saved_variance: Value, reserve_space: Value | None, out_grad: Value, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", is_test: bool = False, use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Value, Value, Value]:
    """The gradient of `batch_norm`."""
    return apply("batch_norm_grad", x, scale, bias, mean_out, variance_out, saved_mean, saved_variance, reserve_space, out_grad, momentum, epsilon, data_format, is_test, use_global_stats, trainable_statistics)

def layer_norm(x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05, begin_norm_axis: int = 1) -> tuple[Value, Value, Value]:
    """Standardizes over the axes from begin_norm_axis on."""
    return apply("layer_norm", x, scale, bias, epsilon, begin_norm_axis)

def layer_norm_grad(x: Value, scale: Value | None, bias: Value | None, mean: Value, variance: Value, out_grad: Value, epsilon: float = 1e-05, begin_norm_axis: int = 1) -> tuple[Value, Value, Value]:
    """The gradient of `layer_norm`."""
    return apply("layer_norm_grad", x, scale, bias, mean, variance, out_grad, epsilon, begin_norm_axis)

def group_norm(x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05, groups: int = -1, data_format: str = "NCHW") -> tuple[Value, Value, Value]:
    """Standardizes each group of channels of each sample."""
    return apply("group_norm", x, scale, bias, epsilon, groups, data_format)

def group_norm_grad(x: Value, scale: Value | None, bias: Value | None, y: Value, mean: Value, variance: Value, y_grad: Value, epsilon: float = 1e-05, groups: int = -1, data_format: str = "NCHW") -> tuple[Value, Value, Value]:
    """The gradient of `group_norm`."""
    return apply("group_norm_grad", x, scale, bias, y, mean, variance, y_grad, epsilon, groups, data_format)

def instance_norm(x: Value, scale: Value | None = None, bias: Value | None = None, epsilon: float = 1e-05) -> tuple[Value, Value, Value]:
    """Standardizes each channel of each sample."""
    return apply("instance_norm", x, scale, bias, epsilon)

def instance_norm_grad(x: Value, scale: Value | None, bias: Value | None, saved_mean: Value, saved_variance: Value, y_grad: Value, epsilon: float = 1e-05) -> tuple[Value, Value, Value]:
    """The gradient of `instance_norm`."""
    return apply("instance_norm_grad", x, scale, bias, saved_mean, saved_variance, y_grad, epsilon)

def sync_batch_norm(x: Value, mean: Value, variance: Value, scale: Value | None = None, bias: Value | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Value, Value, Value, Value, Value, Value]:
    """As `batch_norm`, for there is only one process."""
    return apply("sync_batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def sync_batch_norm_grad(x: Value, scale: Value | None, bias: Value | None, saved_mean: Value, saved_variance: Value, reserve_space: Value | None, out_grad: Value, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", is_test: bool = False, use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Value, Value, Value]:
    """The gradient of `sync_batch_norm`."""
    return apply("sync_batch_norm_grad", x, scale, bias, saved_mean, saved_variance, reserve_space, out_grad, momentum, epsilon, data_format, is_test, use_global_stats, trainable_statistics)

def sgd(param: Value, learning_rate: Value, grad: Value, master_param: Value | None = None, multi_precision: bool = False) -> tuple[Value, Value | None]:
    """A step of gradient descent."""
    return apply("sgd", param, learning_rate, grad, master_param, multi_precision)

def momentum(param: Value, grad: Value, velocity: Value, learning_rate: Value, master_param: Value | None, mu: float, use_nesterov: bool = False, regularization_method: str = "", regularization_coeff: float = 0.0, multi_precision: bool = False, rescale_grad: float = 1.0) -> tuple[Value, Value, Value | None]:
    """A step of gradient descent with momentum."""
    return apply("momentum", param, grad, velocity, learning_rate, master_param, mu, use_nesterov, regularization_method, regularization_coeff, multi_precision, rescale_grad)

def adam(param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, moment2_max: Value | None, beta1_pow: Value, beta2_pow: Value, master_param: Value | None = None, skip_update: Value | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Value, Value, Value, Value | None, Value, Value, Value | None]:
    """A step of Adam."""
    return apply("adam", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adamw(param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, moment2_max: Value | None, beta1_pow: Value, beta2_pow: Value, master_param: Value | None = None, skip_update: Value | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lr_ratio: float = 1.0, coeff: float = 0.01, with_decay: bool = False, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Value, Value, Value, Value | None, Value, Value, Value | None]:
    """A step of Adam with decoupled weight decay."""
    return apply("adamw", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lr_ratio, coeff, with_decay, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adagrad(param: Value, grad: Value, moment: Value, learning_rate: Value, master_param: Value | None = None, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Value, Value, Value | None]:
    """A step of Adagrad."""
    return apply("adagrad", param, grad, moment, learning_rate, master_param, epsilon, multi_precision)

def adadelta(param: Value, grad: Value, avg_squared_grad: Value, avg_squared_update: Value, learning_rate: Value, master_param: Value | None = None, rho: float = 0.95, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Value, Value, Value, Value | None]:
    """A step of Adadelta."""
    return apply("adadelta", param, grad, avg_squared_grad, avg_squared_update, learning_rate, master_param, rho, epsilon, multi_precision)

def adamax(param: Value, grad: Value, learning_rate: Value, moment: Value, inf_norm: Value, beta1_pow: Value, master_param: Value | None = None, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-08, multi_precision: bool = False) -> tuple[Value, Value, Value, Value | None]:
    """A step of Adamax. The caller advances `beta1_pow`."""
    return apply("adamax", param, grad, learning_rate, moment, inf_norm, beta1_pow, master_param, beta1, beta2, epsilon, multi_precision)

def rmsprop(param: Value, mean_square: Value, grad: Value, moment: Value, learning_rate: Value, mean_grad: Value | None = None, master_param: Value | None = None, epsilon: float = 1e-10, decay: float = 0.9, momentum: float = 0.0, centered: bool = False, multi_precision: bool = False) -> tuple[Value, Value, Value, Value | None, Value | None]:
    """A step of RMSProp."""
    return apply("rmsprop", param, mean_square, grad, moment, learning_rate, mean_grad, master_param, epsilon, decay, momentum, centered, multi_precision)

def lamb(param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value, beta1_pow: Value, beta2_pow: Value, master_param: Value | None, skip_update: Value | None, weight_decay: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-06, always_adapt: bool = False, multi_precision: bool = False) -> tuple[Value, Value, Value, Value, Value, Value | None]:
    """A step of LAMB."""
    return apply("lamb", param, grad, learning_rate, moment1, moment2, beta1_pow, beta2_pow, master_param, skip_update, weight_decay, beta1, beta2, epsilon, always_adapt, multi_precision)

def clip_by_norm(x: Value, max_norm: float) -> Value:
    """Scales `x` down to a Euclidean norm of at most `max_norm`."""
    return apply("clip_by_norm", x, max_norm)

def pool2d(x: Value, kernel_size: IntArray, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Value:
    """The maximum or the average of each window of an image."""
    return apply("pool2d", x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def pool2d_grad(x: Value, out: Value, out_grad: Value, kernel_size: IntArray, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Value:
    """The gradient of `pool2d`."""
    return apply("pool2d_grad", x, out, out_grad, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def max_pool2d_with_index(x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> tuple[Value, Value]:
    """The maximum of each window of an image, and its flat position in its channel."""
    return apply("max_pool2d_with_index", x, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def max_pool2d_with_index_grad(x: Value, mask: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> Value:
    """The gradient of `max_pool2d_with_index`."""
    return apply("max_pool2d_with_index_grad", x, mask, out_grad, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def pool3d(x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Value:
    """The maximum or the average of each window of a volume."""
    return apply("pool3d", x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def pool3d_grad(x: Value, out: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Value:
    """The gradient of `pool3d`."""
    return apply("pool3d_grad", x, out, out_grad, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def max_pool3d_with_index(x: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> tuple[Value, Value]:
    """The maximum of each window of a volume, and its flat position in its channel."""
    return apply("max_pool3d_with_index", x, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def max_pool3d_with_index_grad(x: Value, mask: Value, out_grad: Value, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> Value:
    """The gradient of `max_pool3d_with_index`."""
    return apply("max_pool3d_with_index_grad", x, mask, out_grad, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def unpool(x: Value, indices: Value, ksize: Sequence[int], strides: Sequence[int], padding: Sequence[int], output_size: IntArray, data_format: str) -> Value:
    """Puts each element at its position in an image of zeros, which undoes `max_pool2d_with_index`."""
    return apply("unpool", x, indices, ksize, strides, padding, output_size, data_format)

def unpool_grad(x: Value, indices: Value, out: Value, out_grad: Value, ksize: Sequence[int], strides: Sequence[int], padding: Sequence[int], output_size: IntArray, data_format: str) -> Value:
    """The gradient of `unpool`."""
    return apply("unpool_grad", x, indices, out, out_grad, ksize, strides, padding, output_size, data_format)

def unpool3d(x: Value, indices: Value, ksize: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_size: Sequence[int] = (0, 0, 0), data_format: str = "NCDHW") -> Value:
    """As `unpool`, for volumes."""
    return apply("unpool3d", x, indices, ksize, strides, paddings, output_size, data_format)

def unpool3d_grad(x: Value, indices: Value, out: Value, out_grad: Value, ksize: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_size: Sequence[int] = (0, 0, 0), data_format: str = "NCDHW") -> Value:
    """The gradient of `unpool3d`."""
    return apply("unpool3d_grad", x, indices, out, out_grad, ksize, strides, paddings, output_size, data_format)

def max_pool(x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str) -> Value:
    """The maximum of each window, channels first. `placement` is floor, ceil, same or adaptive."""
    return apply("max_pool", x, window, strides, paddings, placement)

def max_pool_grad(x: Value, out_grad: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str) -> Value:
    """The gradient of `max_pool`."""
    return apply("max_pool_grad", x, out_grad, window, strides, paddings, placement)

def max_pool_index(x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str) -> Value:
    """The flat position in its channel of the first maximum of each window, or -1 if it is empty."""
    return apply("max_pool_index", x, window, strides, paddings, placement)

def average_pool(x: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Value:
    """The average of each window, channels first. `exclusive` leaves padding out of the count."""
    return apply("average_pool", x, window, strides, paddings, placement, exclusive)

def average_pool_grad(x: Value, out_grad: Value, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Value:
    """The gradient of `average_pool`."""
    return apply("average_pool_grad", x, out_grad, window, strides, paddings, placement, exclusive)

def average_pool_adjoint(y: Value, size: IntArray, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Value:
    """The adjoint of average_pool, for an input of spatial size `size`."""
    return apply("average_pool_adjoint", y, size, window, strides, paddings, placement, exclusive)

def average_pool_adjoint_grad(out_grad: Value, size: IntArray, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Value:
    """The gradient of `average_pool_adjoint`."""
    return apply("average_pool_adjoint_grad", out_grad, size, window, strides, paddings, placement, exclusive)

def generate_proposals(scores: Value, bbox_deltas: Value, im_shape: Value, anchors: Value, variances: Value, pre_nms_top_n: int, post_nms_top_n: int, nms_thresh: float, min_size: float, eta: float, pixel_offset: bool = True) -> tuple[Value, Value, Value]:
    """Decodes the best anchors of each image, clips them, and drops the small and the overlapping. Gives boxes, scores, and their number in each image."""
    return apply("generate_proposals", scores, bbox_deltas, im_shape, anchors, variances, pre_nms_top_n, post_nms_top_n, nms_thresh, min_size, eta, pixel_offset)

def distribute_fpn_proposals(fpn_rois: Value, rois_num: Value | None, min_level: int, max_level: int, refer_level: int, refer_scale: int, pixel_offset: bool) -> tuple[list[Value], list[Value], Value]:
    """Sorts boxes into the levels of a feature pyramid by their size. Gives each level's boxes, their number in each image, and where each box went."""
    return apply("distribute_fpn_proposals", fpn_rois, rois_num, min_level, max_level, refer_level, refer_scale, pixel_offset)

def quantize_linear(x: Value, scale: Value, zero_point: Value | None = None, in_accum: Value | None = None, in_state: Value | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Value, Value | None, Value | None, Value | None]:
    """Rounds `x * qmax / scale` to the levels that `qmax` allows. A negative `quant_axis` means one scale for all. `zero_point` is not read."""
    return apply("quantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def quantize_linear_grad(x: Value, scale: Value, in_accum: Value | None, in_state: Value | None, y_grad: Value, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> Value:
    """The gradient of `quantize_linear`."""
    return apply("quantize_linear_grad", x, scale, in_accum, in_state, y_grad, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def dequantize_linear(x: Value, scale: Value, zero_point: Value | None = None, in_accum: Value | None = None, in_state: Value | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Value, Value | None, Value | None, Value | None]:
    """Gives `x * scale / qmax`, in the dtype of `scale`. `zero_point` is not read."""
    return apply("dequantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def dequantize_linear_grad(x: Value, scale: Value, y_grad: Value, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> Value:
    """The gradient of `dequantize_linear`."""
    return apply("dequantize_linear_grad", x, scale, y_grad, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def fake_quantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1) -> tuple[Value, Value]:
    """The levels of x, whose largest magnitude is the scale."""
    return apply("fake_quantize_abs_max", x, bit_length, round_type)

def fake_quantize_abs_max_grad(x: Value, out_grad: Value, bit_length: int = 8, round_type: int = 1) -> Value:
    """The gradient of `fake_quantize_abs_max`."""
    return apply("fake_quantize_abs_max_grad", x, out_grad, bit_length, round_type)

def fake_quantize_dequantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1) -> tuple[Value, Value]:
    """Rounds x to the levels of `fake_quantize_abs_max`."""
    return apply("fake_quantize_dequantize_abs_max", x, bit_length, round_type)

def fake_quantize_dequantize_abs_max_grad(out_grad: Value, bit_length: int = 8, round_type: int = 1) -> Value:
    """The gradient of `fake_quantize_dequantize_abs_max`."""
    return apply("fake_quantize_dequantize_abs_max_grad", out_grad, bit_length, round_type)

def fake_channel_wise_quantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False) -> tuple[Value, Value]:
    """The levels of x, with a scale for each channel."""
    return apply("fake_channel_wise_quantize_abs_max", x, bit_length, round_type, quant_axis, is_test)

def fake_channel_wise_quantize_abs_max_grad(x: Value, out_grad: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False) -> Value:
    """The gradient of `fake_channel_wise_quantize_abs_max`."""
    return apply("fake_channel_wise_quantize_abs_max_grad", x, out_grad, bit_length, round_type, quant_axis, is_test)

def fake_channel_wise_quantize_dequantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0) -> tuple[Value, Value]:
    """Rounds x to the levels of `fake_channel_wise_quantize_abs_max`."""
    return apply("fake_channel_wise_quantize_dequantize_abs_max", x, bit_length, round_type, quant_axis)

def fake_channel_wise_quantize_dequantize_abs_max_grad(out_grad: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0) -> Value:
    """The gradient of `fake_channel_wise_quantize_dequantize_abs_max`."""
    return apply("fake_channel_wise_quantize_dequantize_abs_max_grad", out_grad, bit_length, round_type, quant_axis)

def fake_quantize_moving_average_abs_max(x: Value, in_scale: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Value, Value, Value | None, Value | None]:
    """The levels of x. The scale is `in_scale` in a test, and else that of `moving_average_abs_max_scale`."""
    return apply("fake_quantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_moving_average_abs_max_grad(x: Value, in_scale: Value, in_accum: Value | None, in_state: Value | None, out_grad: Value, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> Value:
    """The gradient of `fake_quantize_moving_average_abs_max`."""
    return apply("fake_quantize_moving_average_abs_max_grad", x, in_scale, in_accum, in_state, out_grad, moving_rate, bit_length, is_test, round_type)

def fake_quantize_dequantize_moving_average_abs_max(x: Value, in_scale: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Value, Value, Value | None, Value | None]:
    """Rounds x to the levels of `fake_quantize_moving_average_abs_max`."""
    return apply("fake_quantize_dequantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_dequantize_moving_average_abs_max_grad(out_grad: Value, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> Value:
    """The gradient of `fake_quantize_dequantize_moving_average_abs_max`."""
    return apply("fake_quantize_dequantize_moving_average_abs_max_grad", out_grad, moving_rate, bit_length, is_test, round_type)

def fake_quantize_range_abs_max(x: Value, in_scale: Value, iter: Value | None = None, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Value, Value, Value | None]:
    """The levels of x. The scale is `in_scale`, which in training grows to the largest magnitude."""
    return apply("fake_quantize_range_abs_max", x, in_scale, iter, window_size, bit_length, is_test, round_type)

def fake_quantize_range_abs_max_grad(x: Value, in_scale: Value, out_grad: Value, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> Value:
    """The gradient of `fake_quantize_range_abs_max`."""
    return apply("fake_quantize_range_abs_max_grad", x, in_scale, out_grad, window_size, bit_length, is_test, round_type)

def moving_average_abs_max_scale(x: Value, in_accum: Value | None = None, in_state: Value | None = None, moving_rate: float = 0.9, is_test: bool = False) -> tuple[Value | None, Value, Value | None, Value | None]:
    """Gives x, and a moving average of its largest magnitude."""
    return apply("moving_average_abs_max_scale", x, in_accum, in_state, moving_rate, is_test)

def moving_average_abs_max_scale_grad(out_grad: Value) -> Value:
    """The gradient of `moving_average_abs_max_scale`."""
    return apply("moving_average_abs_max_scale_grad", out_grad)

def fake_dequantize_max_abs(x: Value, scale: Value, max_range: float) -> Value:
    """The numbers that levels stand for, `x * scale / max_range`."""
    return apply("fake_dequantize_max_abs", x, scale, max_range)

def fake_dequantize_max_abs_grad(x: Value, scale: Value, out_grad: Value, max_range: float) -> Value:
    """The gradient of `fake_dequantize_max_abs`."""
    return apply("fake_dequantize_max_abs_grad", x, scale, out_grad, max_range)

def dequantize_abs_max(x: Value, scale: Value, max_range: float) -> Value:
    """As `fake_dequantize_max_abs`, for integers."""
    return apply("dequantize_abs_max", x, scale, max_range)

def fake_channel_wise_dequantize_max_abs(x: Value, scales: list[Value], quant_bits: Sequence[int] = (8,), quant_axis: int = 0, x_num_col_dims: int = 1) -> Value:
    """The numbers that levels stand for, with a scale for each channel, and perhaps a second for all."""
    return apply("fake_channel_wise_dequantize_max_abs", x, scales, quant_bits, quant_axis, x_num_col_dims)

def fake_channel_wise_dequantize_max_abs_grad(x: Value, scales: list[Value], out_grad: Value, quant_bits: Sequence[int] = (8,), quant_axis: int = 0, x_num_col_dims: int = 1) -> Value:
    """The gradient of `fake_channel_wise_dequantize_max_abs`."""
    return apply("fake_channel_wise_dequantize_max_abs_grad", x, scales, out_grad, quant_bits, quant_axis, x_num_col_dims)

def straight_through(exact: Value, rounded: Value) -> Value:
    """Gives `rounded`, and passes its gradient on to `exact`."""
    return apply("straight_through", exact, rounded)

def straight_through_grad(out_grad: Value) -> Value:
    """The gradient of `straight_through`."""
    return apply("straight_through_grad", out_grad)

def random_advance(key: Value) -> Value:
    """The random state that follows `key`."""
    return apply("random_advance", key)

def uniform(key: Value, shape: IntArray, dtype: DType | None = dtypes.float32, min: Scalar = -1.0, max: Scalar = 1.0, seed: int = 0, place: str = "cpu") -> Value:
    """Draws evenly from min up to max."""
    return apply("uniform", key, shape, dtype, min, max, seed, place)

def gaussian(key: Value, shape: IntArray, mean: float = 0.0, std: float = 1.0, seed: int = 0, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """Draws from a normal distribution."""
    return apply("gaussian", key, shape, mean, std, seed, dtype, place)

def truncated_gaussian_random(key: Value, shape: Sequence[int], mean: float = 0.0, std: float = 1.0, seed: int = 0, a: float = -2.0, b: float = 2.0, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """Draws from the part of a normal distribution between a and b."""
    return apply("truncated_gaussian_random", key, shape, mean, std, seed, a, b, dtype, place)

def randint(key: Value, low: int, high: int, shape: IntArray, dtype: DType | None = dtypes.int64, place: str = "cpu") -> Value:
    """Draws integers evenly from low up to, but without, high."""
    return apply("randint", key, low, high, shape, dtype, place)

def randperm(key: Value, n: int, dtype: DType | None = dtypes.int64, place: str = "cpu") -> Value:
    """The numbers below n in random order."""
    return apply("randperm", key, n, dtype, place)

def bernoulli(x: Value, key: Value) -> Value:
    """1 with probability x, else 0."""
    return apply("bernoulli", x, key)

def multinomial(x: Value, key: Value, num_samples: Scalar = 1, replacement: bool = False) -> Value:
    """Draws classes in proportion to the weights along the last axis."""
    return apply("multinomial", x, key, num_samples, replacement)

def dropout(x: Value, seed_tensor: Value | None = None, key: Value | None = None, p: Scalar = 0.5, is_test: bool = False, mode: str = "downgrade_in_infer", seed: int = 0, fix_seed: bool = False) -> tuple[Value, Value]:
    """Zeroes each element with probability p, and scales so that training and test agree on average."""
    return apply("dropout", x, seed_tensor, key, p, is_test, mode, seed, fix_seed)

def dropout_grad(mask: Value, out_grad: Value, p: Scalar = 0.5, is_test: bool = False, mode: str = "downgrade_in_infer") -> Value:
    """The gradient of `dropout`."""
    return apply("dropout_grad", mask, out_grad, p, is_test, mode)

def top_p_sampling(x: Value, ps: Value, threshold: Value | None, topp_seed: Value | None, key: Value, seed: int = -1, k: int = 0, mode: str = "truncate") -> tuple[Value, Value, Value, Value]:
    """Draws a class for each row of probabilities, from the likeliest that add up to `ps`. Gives its probability and itself, and the `k` likeliest."""
    return apply("top_p_sampling", x, ps, threshold, topp_seed, key, seed, k, mode)

def rnn(x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None = None, dropout_state_in: Value | None = None, key: Value | None = None, dropout_prob: float = 0.0, is_bidirec: bool = False, input_size: int = 10, hidden_size: int = 100, num_layers: int = 1, mode: str = "RNN_TANH", seed: int = 0, is_test: bool = False) -> tuple[Value, Value, list[Value], Value]:
    """Layers of LSTM, GRU or plain recurrent cells over a time-major sequence."""
    return apply("rnn", x, pre_state, weight_list, sequence_length, dropout_state_in, key, dropout_prob, is_bidirec, input_size, hidden_size, num_layers, mode, seed, is_test)

def rnn_grad(x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None, out: Value, dropout_state_out: Value, reserve: Value, out_grad: Value, state_grad: list[Value], dropout_prob: float = 0.0, is_bidirec: bool = False, input_size: int = 10, hidden_size: int = 100, num_layers: int = 1, mode: str = "RNN_TANH", seed: int = 0, is_test: bool = False) -> tuple[Value, list[Value], list[Value]]:
    """The gradient of `rnn`."""
    return apply("rnn_grad", x, pre_state, weight_list, sequence_length, out, dropout_state_out, reserve, out_grad, state_grad, dropout_prob, is_bidirec, input_size, hidden_size, num_layers, mode, seed, is_test)

def sum(x: Value, axis: IntArray = (), dtype: DType | None = None, keepdim: bool = False) -> Value:
    """The sum over some axes, or all if none is given. That of bool or int32 is int64."""
    return apply("sum", x, axis, dtype, keepdim)

def sum_grad(x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `sum`."""
    return apply("sum_grad", x, out_grad, axis, keepdim, reduce_all)

def reduce_as(x: Value, target: Value) -> Value:
    """Sums over the axes along which `target` broadcasts to the shape of `x`."""
    return apply("reduce_as", x, target)

def reduce_as_grad(x: Value, target: Value, out_grad: Value) -> Value:
    """The gradient of `reduce_as`."""
    return apply("reduce_as_grad", x, target, out_grad)

def mean(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The mean over some axes."""
    return apply("mean", x, axis, keepdim)

def mean_grad(x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `mean`."""
    return apply("mean_grad", x, out_grad, axis, keepdim, reduce_all)

def mean_all(x: Value) -> Value:
    """The mean of all elements."""
    return apply("mean_all", x)

def mean_all_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `mean_all`."""
    return apply("mean_all_grad", x, out_grad)

def max(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The largest element. Ties share the gradient."""
    return apply("max", x, axis, keepdim)

def max_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `max`."""
    return apply("max_grad", x, out, out_grad, axis, keepdim, reduce_all)

def amax(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """The largest element. Ties share the gradient."""
    return apply("amax", x, axis, keepdim)

def amax_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `amax`."""
    return apply("amax_grad", x, out, out_grad, axis, keepdim, reduce_all)

def min(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The smallest element. Ties share the gradient."""
    return apply("min", x, axis, keepdim)

def min_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `min`."""
    return apply("min_grad", x, out, out_grad, axis, keepdim, reduce_all)

def amin(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """The smallest element. Ties share the gradient."""
    return apply("amin", x, axis, keepdim)

def amin_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `amin`."""
    return apply("amin_grad", x, out, out_grad, axis, keepdim, reduce_all)

def prod(x: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The product over some axes."""
    return apply("prod", x, axis, keepdim, reduce_all)

def prod_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `prod`."""
    return apply("prod_grad", x, out, out_grad, axis, keepdim, reduce_all)

def all(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """Whether every element is nonzero."""
    return apply("all", x, axis, keepdim)

def any(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """Whether some element is nonzero."""
    return apply("any", x, axis, keepdim)

def logsumexp(x: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """Gives `log(sum(exp(x)))`, without overflow."""
    return apply("logsumexp", x, axis, keepdim, reduce_all)

def logsumexp_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `logsumexp`."""
    return apply("logsumexp_grad", x, out, out_grad, axis, keepdim, reduce_all)

def p_norm(x: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False) -> Value:
    """The vector norm along an axis, or of all elements if `asvector`."""
    return apply("p_norm", x, porder, axis, epsilon, keepdim, asvector)

def p_norm_grad(x: Value, out: Value, out_grad: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False) -> Value:
    """The gradient of `p_norm`."""
    return apply("p_norm_grad", x, out, out_grad, porder, axis, epsilon, keepdim, asvector)

def frobenius_norm(x: Value, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Value:
    """The root of the sum of squares over some axes."""
    return apply("frobenius_norm", x, axis, keep_dim, reduce_all)

def frobenius_norm_grad(x: Value, out: Value, out_grad: Value, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Value:
    """The gradient of `frobenius_norm`."""
    return apply("frobenius_norm_grad", x, out, out_grad, axis, keep_dim, reduce_all)

def squared_l2_norm(x: Value) -> Value:
    """The sum of all squares, with shape [1]."""
    return apply("squared_l2_norm", x)

def squared_l2_norm_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `squared_l2_norm`."""
    return apply("squared_l2_norm_grad", x, out_grad)

def dist(x: Value, y: Value, p: float = 2.0) -> Value:
    """The p-norm of all of `x - y`."""
    return apply("dist", x, y, p)

def dist_grad(x: Value, y: Value, out: Value, out_grad: Value, p: float = 2.0) -> tuple[Value, Value]:
    """The gradient of `dist`."""
    return apply("dist_grad", x, y, out, out_grad, p)

def roi_align(x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Value:
    """Averages bilinear samples over a grid of cells in each box. `boxes_num` counts the boxes of each image."""
    return apply("roi_align", x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_align_grad(x: Value, boxes: Value, boxes_num: Value | None, out_grad: Value, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Value:
    """The gradient of `roi_align`."""
    return apply("roi_align_grad", x, boxes, boxes_num, out_grad, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_align_adjoint(pooled: Value, x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Value:
    """Spreads `pooled` back over images shaped as `x`."""
    return apply("roi_align_adjoint", pooled, x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_align_adjoint_grad(boxes: Value, boxes_num: Value | None, out_grad: Value, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Value:
    """The gradient of `roi_align_adjoint`."""
    return apply("roi_align_adjoint_grad", boxes, boxes_num, out_grad, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_pool(x: Value, boxes: Value, boxes_num: Value | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0) -> tuple[Value, Value]:
    """The largest pixel in each cell of a grid over each box, and its position in the image. An empty cell gives 0 and -1."""
    return apply("roi_pool", x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale)

def roi_pool_grad(x: Value, boxes: Value, boxes_num: Value | None, arg_max: Value, out_grad: Value, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0) -> Value:
    """The gradient of `roi_pool`."""
    return apply("roi_pool_grad", x, boxes, boxes_num, arg_max, out_grad, pooled_height, pooled_width, spatial_scale)

def grid_sample(x: Value, grid: Value, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True) -> Value:
    """Samples images or volumes at coordinates that run from -1 to 1."""
    return apply("grid_sample", x, grid, mode, padding_mode, align_corners)

def grid_sample_grad(x: Value, grid: Value, out_grad: Value, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True) -> tuple[Value, Value]:
    """The gradient of `grid_sample`."""
    return apply("grid_sample_grad", x, grid, out_grad, mode, padding_mode, align_corners)

def affine_grid(input: Value, output_shape: IntArray = (), align_corners: bool = True) -> Value:
    """The coordinates for grid_sample that apply a batch of affine maps."""
    return apply("affine_grid", input, output_shape, align_corners)

def affine_grid_grad(input: Value, output_grad: Value, output_shape: IntArray = (), align_corners: bool = True) -> Value:
    """The gradient of `affine_grid`."""
    return apply("affine_grid_grad", input, output_grad, output_shape, align_corners)

def deformable_conv(x: Value, offset: Value, filter: Value, mask: Value | None, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], deformable_groups: int, groups: int, im2col_step: int) -> Value:
    """A convolution whose taps are moved by `offset` and weighted by `mask`."""
    return apply("deformable_conv", x, offset, filter, mask, strides, paddings, dilations, deformable_groups, groups, im2col_step)

def deformable_conv_grad(x: Value, offset: Value, filter: Value, mask: Value | None, out_grad: Value, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], deformable_groups: int, groups: int, im2col_step: int) -> tuple[Value, Value, Value, Value]:
    """The gradient of `deformable_conv`."""
    return apply("deformable_conv_grad", x, offset, filter, mask, out_grad, strides, paddings, dilations, deformable_groups, groups, im2col_step)

def cumsum(x: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The running sum along an axis."""
    return apply("cumsum", x, axis, flatten, exclusive, reverse)

def cumsum_grad(x: Value, out_grad: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The gradient of `cumsum`."""
    return apply("cumsum_grad", x, out_grad, axis, flatten, exclusive, reverse)

def cumprod(x: Value, dim: int, exclusive: bool = False, reverse: bool = False) -> Value:
    """The running product along an axis."""
    return apply("cumprod", x, dim, exclusive, reverse)

def cumprod_grad(x: Value, out: Value, out_grad: Value, dim: int, exclusive: bool = False, reverse: bool = False) -> Value:
    """The gradient of `cumprod`."""
    return apply("cumprod_grad", x, out, out_grad, dim, exclusive, reverse)

def logcumsumexp(x: Value, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The logarithm of the running sum of `exp(x)`, without overflow."""
    return apply("logcumsumexp", x, axis, flatten, exclusive, reverse)

def logcumsumexp_grad(x: Value, out: Value, out_grad: Value, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The gradient of `logcumsumexp`."""
    return apply("logcumsumexp_grad", x, out, out_grad, axis, flatten, exclusive, reverse)

def cummax(x: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Value, Value]:
    """The largest element so far along an axis, and its last position."""
    return apply("cummax", x, axis, dtype)

def cummax_grad(x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> Value:
    """The gradient of `cummax`."""
    return apply("cummax_grad", x, indices, out_grad, axis, dtype)

def cummin(x: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Value, Value]:
    """The smallest element so far along an axis, and its last position."""
    return apply("cummin", x, axis, dtype)

def cummin_grad(x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> Value:
    """The gradient of `cummin`."""
    return apply("cummin_grad", x, indices, out_grad, axis, dtype)

def i0(x: Value) -> Value:
    """The modified Bessel function of the first kind and order 0."""
    return apply("i0", x)

def i0_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `i0`."""
    return apply("i0_grad", x, out_grad)

def i0e(x: Value) -> Value:
    """Gives `exp(-abs(x)) * i0(x)`, without overflow."""
    return apply("i0e", x)

def i0e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `i0e`."""
    return apply("i0e_grad", x, out, out_grad)

def i1(x: Value) -> Value:
    """The modified Bessel function of the first kind and order 1."""
    return apply("i1", x)

def i1_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `i1`."""
    return apply("i1_grad", x, out, out_grad)

def i1e(x: Value) -> Value:
    """Gives `exp(-abs(x)) * i1(x)`, without overflow."""
    return apply("i1e", x)

def i1e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `i1e`."""
    return apply("i1e_grad", x, out, out_grad)

def polygamma(x: Value, n: int) -> Value:
    """The `n`th derivative of `digamma`."""
    return apply("polygamma", x, n)

def polygamma_grad(x: Value, out_grad: Value, n: int) -> Value:
    """The gradient of `polygamma`."""
    return apply("polygamma_grad", x, out_grad, n)

def gammaincc(x: Value, y: Value) -> Value:
    """The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused."""
    return apply("gammaincc", x, y)

def gammaincc_grad(x: Value, y: Value, out_grad: Value) -> Value:
    """The gradient of `gammaincc`."""
    return apply("gammaincc_grad", x, y, out_grad)

def gammainc(x: Value, y: Value) -> Value:
    """The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused."""
    return apply("gammainc", x, y)

def gammainc_grad(x: Value, y: Value, out_grad: Value) -> Value:
    """The gradient of `gammainc`."""
    return apply("gammainc_grad", x, y, out_grad)

def nextafter(x: Value, y: Value) -> Value:
    """The number next to `x` in the direction of `y`."""
    return apply("nextafter", x, y)

def argmax(x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Value:
    """The first position of the largest element."""
    return apply("argmax", x, axis, keepdims, flatten, dtype)

def argmin(x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Value:
    """The first position of the smallest element."""
    return apply("argmin", x, axis, keepdims, flatten, dtype)

def argsort(x: Value, axis: int = -1, descending: bool = False, stable: bool = False) -> tuple[Value, Value]:
    """Sorts along an axis, always stably. NaN counts as largest."""
    return apply("argsort", x, axis, descending, stable)

def argsort_grad(indices: Value, x: Value, out_grad: Value, axis: int = -1, descending: bool = False, stable: bool = False) -> Value:
    """The gradient of `argsort`."""
    return apply("argsort_grad", indices, x, out_grad, axis, descending, stable)

def topk(x: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Value, Value]:
    """The `k` largest or smallest elements along an axis, always sorted."""
    return apply("topk", x, k, axis, largest, sorted)

def topk_grad(x: Value, indices: Value, out_grad: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True) -> Value:
    """The gradient of `topk`."""
    return apply("topk_grad", x, indices, out_grad, k, axis, largest, sorted)

def kthvalue(x: Value, k: int = 1, axis: int = -1, keepdim: bool = False) -> tuple[Value, Value]:
    """The `k`-th smallest element along an axis, counting from 1."""
    return apply("kthvalue", x, k, axis, keepdim)

def kthvalue_grad(x: Value, indices: Value, out_grad: Value, k: int = 1, axis: int = -1, keepdim: bool = False) -> Value:
    """The gradient of `kthvalue`."""
    return apply("kthvalue_grad", x, indices, out_grad, k, axis, keepdim)

def nonzero(condition: Value) -> Value:
    """The coordinates of the nonzero elements, one a row."""
    return apply("nonzero", condition)

def searchsorted(sorted_sequence: Value, values: Value, out_int32: bool = False, right: bool = False) -> Value:
    """Where each value would go in a sorted last axis."""
    return apply("searchsorted", sorted_sequence, values, out_int32, right)

def unique(x: Value, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False, axis: Sequence[int] = (), dtype: DType | None = dtypes.int64, is_sorted: bool = False) -> tuple[Value, Value | None, Value | None, Value | None]:
    """The sorted distinct elements, or slices along `axis`; where each first occurs; which each input is; and their counts."""
    return apply("unique", x, return_index, return_inverse, return_counts, axis, dtype, is_sorted)

def bincount(x: Value, weights: Value | None = None, minlength: Scalar = 0) -> Value:
    """How often each integer from 0 on occurs, or the sum of its weights."""
    return apply("bincount", x, weights, minlength)

def viterbi_decode(potentials: Value, transition_params: Value, lengths: Value, include_bos_eos_tag: bool = True) -> tuple[Value, Value]:
    """The best sequence of tags for each sample, and its score. With `include_bos_eos_tag`, the last row of transitions starts a path, and the one before ends it."""
    return apply("viterbi_decode", potentials, transition_params, lengths, include_bos_eos_tag)

def warpctc(logits: Value, label: Value, logits_length: Value | None = None, labels_length: Value | None = None, blank: int = 0, norm_by_times: bool = False) -> tuple[Value, Value]:
    """The CTC loss of each sample, from logits by step, sample and class. `norm_by_times` divides only the gradient by the number of steps. It has no second derivative."""
    return apply("warpctc", logits, label, logits_length, labels_length, blank, norm_by_times)

def warpctc_grad(logits: Value, logits_length: Value | None, warpctcgrad: Value, loss_grad: Value, blank: int = 0, norm_by_times: bool = False) -> Value:
    """The gradient of `warpctc`."""
    return apply("warpctc_grad", logits, logits_length, warpctcgrad, loss_grad, blank, norm_by_times)

def frame(x: Value, frame_length: int, hop_length: int, axis: int = -1) -> Value:
    """Cuts the first or the last axis into frames that start `hop_length` apart. The frames' number is the outer one of the two new axes."""
    return apply("frame", x, frame_length, hop_length, axis)

def frame_grad(x: Value, out_grad: Value, frame_length: int, hop_length: int, axis: int = -1) -> Value:
    """The gradient of `frame`."""
    return apply("frame_grad", x, out_grad, frame_length, hop_length, axis)

def overlap_add(x: Value, hop_length: int, axis: int = -1) -> Value:
    """Adds up frames that start `hop_length` apart. The adjoint of `frame`."""
    return apply("overlap_add", x, hop_length, axis)

def overlap_add_grad(x: Value, out_grad: Value, hop_length: int, axis: int = -1) -> Value:
    """The gradient of `overlap_add`."""
    return apply("overlap_add_grad", x, out_grad, hop_length, axis)

def fft_c2c(x: Value, axes: Sequence[int], normalization: str, forward: bool) -> Value:
    """The discrete Fourier transform along `axes`, or without `forward` its inverse."""
    return apply("fft_c2c", x, axes, normalization, forward)

def fft_c2c_grad(out_grad: Value, axes: Sequence[int], normalization: str, forward: bool) -> Value:
    """The gradient of `fft_c2c`."""
    return apply("fft_c2c_grad", out_grad, axes, normalization, forward)

def fft_r2c(x: Value, axes: Sequence[int], normalization: str, forward: bool, onesided: bool) -> Value:
    """As `fft_c2c`, of real numbers. `onesided` leaves out the negative frequencies of the last of `axes`."""
    return apply("fft_r2c", x, axes, normalization, forward, onesided)

def fft_r2c_grad(x: Value, out_grad: Value, axes: Sequence[int], normalization: str, forward: bool, onesided: bool) -> Value:
    """The gradient of `fft_r2c`."""
    return apply("fft_r2c_grad", x, out_grad, axes, normalization, forward, onesided)

def fft_c2r(x: Value, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0) -> Value:
    """As `fft_c2c`, of a one-sided spectrum, whose transform is real. A `last_dim_size` of 0 means the even one."""
    return apply("fft_c2r", x, axes, normalization, forward, last_dim_size)

def fft_c2r_grad(out_grad: Value, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0) -> Value:
    """The gradient of `fft_c2r`."""
    return apply("fft_c2r_grad", out_grad, axes, normalization, forward, last_dim_size)

def stft(x: Value, window: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool) -> Value:
    """The spectra of windowed frames of each row, by frequency and then by frame."""
    return apply("stft", x, window, n_fft, hop_length, normalized, onesided)

def stft_grad(x: Value, window: Value, out_grad: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool) -> Value:
    """The gradient of `stft`."""
    return apply("stft_grad", x, window, out_grad, n_fft, hop_length, normalized, onesided)

def slice(input: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = ()) -> Value:
    """A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`."""
    return apply("slice", input, axes, starts, ends, infer_flags, decrease_axis)

def slice_grad(input: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = ()) -> Value:
    """The gradient of `slice`."""
    return apply("slice_grad", input, out_grad, axes, starts, ends, infer_flags, decrease_axis)

def strided_slice(x: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray) -> Value:
    """A range of each of `axes`, with a step."""
    return apply("strided_slice", x, axes, starts, ends, strides)

def strided_slice_grad(x: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray) -> Value:
    """The gradient of `strided_slice`."""
    return apply("strided_slice_grad", x, out_grad, axes, starts, ends, strides)

def set_value_with_tensor(x: Value, values: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Value:
    """Replaces a strided slice by `values`, broadcast."""
    return apply("set_value_with_tensor", x, values, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value_with_tensor_grad(values: Value, out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> tuple[Value, Value]:
    """The gradient of `set_value_with_tensor`."""
    return apply("set_value_with_tensor_grad", values, out_grad, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value(x: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), shape: Sequence[int] = (), values: Sequence[Number] = ()) -> Value:
    """Replaces a strided slice by the given numbers, broadcast."""
    return apply("set_value", x, starts, ends, steps, axes, decrease_axes, none_axes, shape, values)

def set_value_grad(out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Value:
    """The gradient of `set_value`."""
    return apply("set_value_grad", out_grad, starts, ends, steps, axes, decrease_axes, none_axes)

def softmax(x: Value, axis: int = -1) -> Value:
    """exp(x), scaled to sum to 1 along an axis."""
    return apply("softmax", x, axis)

def softmax_grad(out: Value, out_grad: Value, axis: int = -1) -> Value:
    """The gradient of `softmax`."""
    return apply("softmax_grad", out, out_grad, axis)

def log_softmax(x: Value, axis: int = -1) -> Value:
    """The logarithm of softmax(x)."""
    return apply("log_softmax", x, axis)

def log_softmax_grad(out: Value, out_grad: Value, axis: int = -1) -> Value:
    """The gradient of `log_softmax`."""
    return apply("log_softmax_grad", out, out_grad, axis)

def inverse(x: Value) -> Value:
    """The inverse of each matrix."""
    return apply("inverse", x)

def inverse_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `inverse`."""
    return apply("inverse_grad", out, out_grad)

def solve(x: Value, y: Value) -> Value:
    """Solves `x @ out = y`. Leading axes broadcast, and `y` may be a vector, or one for each matrix."""
    return apply("solve", x, y)

def solve_grad(x: Value, y: Value, out: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `solve`."""
    return apply("solve_grad", x, y, out, out_grad)

def triangular_solve(x: Value, y: Value, upper: bool = True, transpose: bool = False, unitriangular: bool = False) -> Value:
    """Solves `x @ out = y`, reading one triangle of `x`."""
    return apply("triangular_solve", x, y, upper, transpose, unitriangular)

def triangular_solve_grad(x: Value, y: Value, out: Value, out_grad: Value, upper: bool = True, transpose: bool = False, unitriangular: bool = False) -> tuple[Value, Value]:
    """The gradient of `triangular_solve`."""
    return apply("triangular_solve_grad", x, y, out, out_grad, upper, transpose, unitriangular)

def cholesky(x: Value, upper: bool = False) -> Value:
    """The triangular factor of each positive definite matrix. Reads one triangle; the gradient is symmetric."""
    return apply("cholesky", x, upper)

def cholesky_grad(out: Value, out_grad: Value, upper: bool = False) -> Value:
    """The gradient of `cholesky`."""
    return apply("cholesky_grad", out, out_grad, upper)

def det(x: Value) -> Value:
    """The determinant of each matrix. A singular one has two derivatives; the third is refused."""
    return apply("det", x)

def det_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `det`."""
    return apply("det_grad", x, out, out_grad)

def cofactors(x: Value) -> Value:
    """The signed minors of each matrix, which are the gradient of its determinant."""
    return apply("cofactors", x)

def cofactors_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `cofactors`."""
    return apply("cofactors_grad", x, out, out_grad)

def cofactors_tangent(x: Value, y: Value) -> Value:
    """The derivative of `cofactors` at `x` along `y`, which has the same shape."""
    return apply("cofactors_tangent", x, y)

def cofactors_tangent_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `cofactors_tangent`."""
    return apply("cofactors_tangent_grad", x, y, out_grad)

def slogdet(x: Value) -> Value:
    """The signs of the determinants, stacked on the logarithms of their magnitudes."""
    return apply("slogdet", x)

def slogdet_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """The gradient of `slogdet`."""
    return apply("slogdet_grad", x, out, out_grad)

def matrix_power(x: Value, n: int) -> Value:
    """Each matrix to a whole power."""
    return apply("matrix_power", x, n)

def matrix_power_grad(x: Value, out: Value, out_grad: Value, n: int) -> Value:
    """The gradient of `matrix_power`."""
    return apply("matrix_power_grad", x, out, out_grad, n)

def lgamma(x: Value) -> Value:
    """The logarithm of the magnitude of the gamma function. Infinite at its poles."""
    return apply("lgamma", x)

def lgamma_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `lgamma`."""
    return apply("lgamma_grad", x, out_grad)

def digamma(x: Value) -> Value:
    """The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ..."""
    return apply("digamma", x)

def digamma_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `digamma`."""
    return apply("digamma_grad", x, out_grad)

def gammaln(x: Value) -> Value:
    """Another name for `lgamma`."""
    return apply("gammaln", x)

def gammaln_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `gammaln`."""
    return apply("gammaln_grad", x, out_grad)

def sinc(x: Value) -> Value:
    """Gives `sin(pi * x) / (pi * x)`, and 1 at 0."""
    return apply("sinc", x)

def sinc_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sinc`."""
    return apply("sinc_grad", x, out_grad)

def eigh(x: Value, UPLO: str = "L") -> tuple[Value, Value]:
    """The eigenvalues of each Hermitian matrix, ascending, and its eigenvectors as columns. Reads one triangle; the gradient is Hermitian."""
    return apply("eigh", x, UPLO)

def eigh_grad(out_w: Value, out_v: Value, out_w_grad: Value | None = None, out_v_grad: Value | None = None) -> Value:
    """The gradient of `eigh`."""
    return apply("eigh_grad", out_w, out_v, out_w_grad, out_v_grad)

def eigvalsh(x: Value, uplo: str = "L", is_test: bool = False) -> tuple[Value, Value]:
    """As `eigh`. `is_test` has no effect."""
    return apply("eigvalsh", x, uplo, is_test)

def eigvalsh_grad(eigenvectors: Value, eigenvalues_grad: Value, uplo: str, is_test: bool) -> Value:
    """The gradient of `eigvalsh`."""
    return apply("eigvalsh_grad", eigenvectors, eigenvalues_grad, uplo, is_test)

def eig(x: Value) -> tuple[Value, Value]:
    """The eigenvalues of each matrix, and its eigenvectors as columns of length 1. Both are complex."""
    return apply("eig", x)

def eig_grad(x: Value, out_w: Value, out_v: Value, out_w_grad: Value | None = None, out_v_grad: Value | None = None) -> Value:
    """The gradient of `eig`."""
    return apply("eig_grad", x, out_w, out_v, out_w_grad, out_v_grad)

def eigvals(x: Value) -> Value:
    """The eigenvalues of each matrix, as complex numbers."""
    return apply("eigvals", x)

def eigvals_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `eigvals`."""
    return apply("eigvals_grad", x, out_grad)

def svd(x: Value, full_matrices: bool = False) -> tuple[Value, Value, Value]:
    """Factors each matrix as `u @ diag(s) @ vh`, with `s` descending. With `full_matrices`, `u` and `vh` are square."""
    return apply("svd", x, full_matrices)

def svd_grad(x: Value, u: Value, vh: Value, s: Value, u_grad: Value | None, vh_grad: Value | None, s_grad: Value | None, full_matrices: bool) -> Value:
    """The gradient of `svd`."""
    return apply("svd_grad", x, u, vh, s, u_grad, vh_grad, s_grad, full_matrices)

def svdvals(x: Value) -> Value:
    """The singular values of each matrix, descending."""
    return apply("svdvals", x)

def svdvals_grad(x: Value, s_grad: Value) -> Value:
    """The gradient of `svdvals`."""
    return apply("svdvals_grad", x, s_grad)

def matrix_exp(x: Value) -> Value:
    """The exponential of each matrix."""
    return apply("matrix_exp", x)

def matrix_exp_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `matrix_exp`."""
    return apply("matrix_exp_grad", x, out_grad)

def create_array(dtype: DType | None) -> Value:
    """An empty tensor array."""
    return apply("create_array", dtype)

def create_array_like(input: Value, val: float = 0.0) -> Value:
    """An array of tensors of the same shapes, filled with one number."""
    return apply("create_array_like", input, val)

def array_length(x: Value) -> Value:
    """The length, with shape [1]."""
    return apply("array_length", x)

def array_read(array: Value, i: Value) -> Value:
    """The tensor at a position."""
    return apply("array_read", array, i)

def array_read_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_read`."""
    return apply("array_read_grad", i, out_grad)

def array_write(array: Value, x: Value, i: Value) -> Value:
    """The array with `x` at a position. It grows as needed."""
    return apply("array_write", array, x, i)

def array_write_grad(x: Value, i: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `array_write`."""
    return apply("array_write_grad", x, i, out_grad)

def array_to_tensor(x: Value, axis: int = 0, use_stack: bool = False) -> tuple[Value, Value]:
    """Joins an array's tensors, and gives the size of each along the axis."""
    return apply("array_to_tensor", x, axis, use_stack)

def array_to_tensor_grad(x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """The gradient of `array_to_tensor`."""
    return apply("array_to_tensor_grad", x, out_grad, axis, use_stack)

def tensor_to_array(x: Value, joined: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """Undoes `array_to_tensor`: cuts `joined` into the shapes of the tensors of `x`."""
    return apply("tensor_to_array", x, joined, axis, use_stack)

def tensor_to_array_grad(x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """The gradient of `tensor_to_array`."""
    return apply("tensor_to_array_grad", x, out_grad, axis, use_stack)

def array_add(x: Value, y: Value) -> Value:
    """The sum of two arrays, in which a missing entry is zero."""
    return apply("array_add", x, y)

def array_add_grad(out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `array_add`."""
    return apply("array_add_grad", out_grad)

def array_erase(array: Value, i: Value) -> Value:
    """The array with the entry at a position missing."""
    return apply("array_erase", array, i)

def array_erase_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_erase`."""
    return apply("array_erase_grad", i, out_grad)

def array_read_like(array: Value, like: Value, i: Value) -> Value:
    """The tensor at a position, or zeros shaped as `like` if it is missing."""
    return apply("array_read_like", array, like, i)

def array_read_like_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_read_like`."""
    return apply("array_read_like_grad", i, out_grad)

def array_holds(array: Value, i: Value) -> Value:
    """Whether there is a tensor at a position."""
    return apply("array_holds", array, i)

def array_move(array: Value, sources: Value, targets: Value) -> Value:
    """A new array, in which each of `targets` holds the entry at the matching one of `sources`."""
    return apply("array_move", array, sources, targets)

def array_move_grad(sources: Value, targets: Value, out_grad: Value) -> Value:
    """The gradient of `array_move`."""
    return apply("array_move_grad", sources, targets, out_grad)

def slice_array_dense(input: Value, starts: Value) -> Value:
    """The tensor at a position, which may count from the end."""
    return apply("slice_array_dense", input, starts)

def slice_array_dense_grad(input: Value, starts: Value, out_grad: Value) -> Value:
    """The gradient of `slice_array_dense`."""
    return apply("slice_array_dense_grad", input, starts, out_grad)

def slice_array(input: Value, starts: Value, ends: Value) -> Value:
    """A range of an array, clamped as in Python."""
    return apply("slice_array", input, starts, ends)

def slice_array_grad(input: Value, starts: Value, ends: Value, out_grad: Value) -> Value:
    """The gradient of `slice_array`."""
    return apply("slice_array_grad", input, starts, ends, out_grad)

def array_pop(input: Value, index: int = -1) -> tuple[Value, Value]:
    """The array without the tensor at a position, and that tensor."""
    return apply("array_pop", input, index)

def array_pop_grad(input: Value, array_out_grad: Value, out_grad: Value, index: int = -1) -> Value:
    """The gradient of `array_pop`."""
    return apply("array_pop_grad", input, array_out_grad, out_grad, index)

def attention(q: Value, k: Value, v: Value, visible: Value | None, bias: Value | None, key: Value | None, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Value, Value, Value]:
    """softmax(scores) times `v`, over the last two axes. The scores are `scale` q k^T, then `fill` where not `visible`, then plus `bias`. With `causal`, query i sees the keys up to i. `peak` and `total` are the softmax's shift and divisor."""
    return apply("attention", q, k, v, visible, bias, key, scale, fill, causal, dropout, is_test)

def attention_grad(q: Value, k: Value, v: Value, visible: Value | None, bias: Value | None, key: Value | None, out: Value, peak: Value, total: Value, out_grad: Value, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Value, Value, Value, Value]:
    """The gradient of `attention`."""
    return apply("attention_grad", q, k, v, visible, bias, key, out, peak, total, out_grad, scale, fill, causal, dropout, is_test)

def attention_adjoint(q: Value, k: Value, v: Value, y: Value, out: Value, peak: Value, total: Value, visible: Value | None, bias: Value | None, key: Value | None, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Value, Value, Value, Value]:
    """The gradients of `attention` from that of its result, `y`, before broadcasts are summed. The last is that of the scores, with the keys first. `out`, `peak` and `total` must be what `attention` gave; they only save work."""
    return apply("attention_adjoint", q, k, v, y, out, peak, total, visible, bias, key, scale, fill, causal, dropout, is_test)

def attention_adjoint_grad(q: Value, k: Value, v: Value, y: Value, out: Value, peak: Value, total: Value, visible: Value | None, bias: Value | None, key: Value | None, of_q_grad: Value | None, of_k_grad: Value | None, of_v_grad: Value | None, of_scores_grad: Value | None, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Value, Value, Value, Value, Value]:
    """The gradient of `attention_adjoint`."""
    return apply("attention_adjoint_grad", q, k, v, y, out, peak, total, visible, bias, key, of_q_grad, of_k_grad, of_v_grad, of_scores_grad, scale, fill, causal, dropout, is_test)

def abs(x: Value) -> Value:
    """The magnitude."""
    return apply("abs", x)

def abs_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `abs`."""
    return apply("abs_grad", x, out_grad)

def sign(x: Value) -> Value:
    """Gives -1, 0 or 1."""
    return apply("sign", x)

def sign_grad(out_grad: Value) -> Value:
    """The gradient of `sign`."""
    return apply("sign_grad", out_grad)

def exp(x: Value) -> Value:
    """The exponential."""
    return apply("exp", x)

def exp_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `exp`."""
    return apply("exp_grad", out, out_grad)

def expm1(x: Value) -> Value:
    """Gives `exp(x) - 1`, accurate near 0."""
    return apply("expm1", x)

def expm1_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `expm1`."""
    return apply("expm1_grad", out, out_grad)

def log(x: Value) -> Value:
    """The natural logarithm."""
    return apply("log", x)

def log_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log`."""
    return apply("log_grad", x, out_grad)

def log2(x: Value) -> Value:
    """The logarithm to base 2."""
    return apply("log2", x)

def log2_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log2`."""
    return apply("log2_grad", x, out_grad)

def log10(x: Value) -> Value:
    """The logarithm to base 10."""
    return apply("log10", x)

def log10_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log10`."""
    return apply("log10_grad", x, out_grad)

def log1p(x: Value) -> Value:
    """Gives `log(1 + x)`, accurate near 0."""
    return apply("log1p", x)

def log1p_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log1p`."""
    return apply("log1p_grad", x, out_grad)

def sqrt(x: Value) -> Value:
    """The square root."""
    return apply("sqrt", x)

def sqrt_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `sqrt`."""
    return apply("sqrt_grad", out, out_grad)

def rsqrt(x: Value) -> Value:
    """Gives `1 / sqrt(x)`."""
    return apply("rsqrt", x)

def rsqrt_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `rsqrt`."""
    return apply("rsqrt_grad", out, out_grad)

def square(x: Value) -> Value:
    """Gives `x * x`."""
    return apply("square", x)

def square_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `square`."""
    return apply("square_grad", x, out_grad)

def reciprocal(x: Value) -> Value:
    """Gives `1 / x`."""
    return apply("reciprocal", x)

def reciprocal_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `reciprocal`."""
    return apply("reciprocal_grad", out, out_grad)

def sin(x: Value) -> Value:
    """The sine."""
    return apply("sin", x)

def sin_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sin`."""
    return apply("sin_grad", x, out_grad)

def cos(x: Value) -> Value:
    """The cosine."""
    return apply("cos", x)

def cos_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cos`."""
    return apply("cos_grad", x, out_grad)

def tan(x: Value) -> Value:
    """The tangent."""
    return apply("tan", x)

def tan_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `tan`."""
    return apply("tan_grad", x, out_grad)

def asin(x: Value) -> Value:
    """The inverse sine."""
    return apply("asin", x)

def asin_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `asin`."""
    return apply("asin_grad", x, out_grad)

def acos(x: Value) -> Value:
    """The inverse cosine."""
    return apply("acos", x)

def acos_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `acos`."""
    return apply("acos_grad", x, out_grad)

def atan(x: Value) -> Value:
    """The inverse tangent."""
    return apply("atan", x)

def atan_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `atan`."""
    return apply("atan_grad", x, out_grad)

def sinh(x: Value) -> Value:
    """The hyperbolic sine."""
    return apply("sinh", x)

def sinh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sinh`."""
    return apply("sinh_grad", x, out_grad)

def cosh(x: Value) -> Value:
    """The hyperbolic cosine."""
    return apply("cosh", x)

def cosh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cosh`."""
    return apply("cosh_grad", x, out_grad)

def tanh(x: Value) -> Value:
    """The hyperbolic tangent."""
    return apply("tanh", x)

def tanh_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `tanh`."""
    return apply("tanh_grad", out, out_grad)

def asinh(x: Value) -> Value:
    """The inverse hyperbolic sine."""
    return apply("asinh", x)

def asinh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `asinh`."""
    return apply("asinh_grad", x, out_grad)

def acosh(x: Value) -> Value:
    """The inverse hyperbolic cosine."""
    return apply("acosh", x)

def acosh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `acosh`."""
    return apply("acosh_grad", x, out_grad)

def atanh(x: Value) -> Value:
    """The inverse hyperbolic tangent."""
    return apply("atanh", x)

def atanh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `atanh`."""
    return apply("atanh_grad", x, out_grad)

def erf(x: Value) -> Value:
    """The error function."""
    return apply("erf", x)

def erf_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `erf`."""
    return apply("erf_grad", x, out_grad)

def erfinv(x: Value) -> Value:
    """The inverse of the error function."""
    return apply("erfinv", x)

def erfinv_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `erfinv`."""
    return apply("erfinv_grad", out, out_grad)

def logit(x: Value, eps: float = 1e-06) -> Value:
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    return apply("logit", x, eps)

def logit_grad(x: Value, out_grad: Value, eps: float = 1e-06) -> Value:
    """The gradient of `logit`."""
    return apply("logit_grad", x, out_grad, eps)

def floor(x: Value) -> Value:
    """Rounds down."""
    return apply("floor", x)

def floor_grad(out_grad: Value) -> Value:
    """The gradient of `floor`."""
    return apply("floor_grad", out_grad)

def ceil(x: Value) -> Value:
    """Rounds up."""
    return apply("ceil", x)

def ceil_grad(out_grad: Value) -> Value:
    """The gradient of `ceil`."""
    return apply("ceil_grad", out_grad)

def trunc(input: Value) -> Value:
    """Rounds toward zero."""
    return apply("trunc", input)

def trunc_grad(out_grad: Value) -> Value:
    """The gradient of `trunc`."""
    return apply("trunc_grad", out_grad)

def round(x: Value, decimals: int = 0) -> Value:
    """Rounds to the nearest, and a tie to the even neighbour."""
    return apply("round", x, decimals)

def round_grad(out_grad: Value) -> Value:
    """The gradient of `round`."""
    return apply("round_grad", out_grad)

def as_strided(input: Value, dims: Sequence[int] = (), stride: Sequence[int] = (), offset: int = 0) -> Value:
    """Reads the elements, in row-major order, at `offset` bytes plus each index times its stride."""
    return apply("as_strided", input, dims, stride, offset)

def as_strided_grad(input: Value, out_grad: Value, dims: Sequence[int] = (), stride: Sequence[int] = (), offset: int = 0) -> Value:
    """The gradient of `as_strided`."""
    return apply("as_strided_grad", input, out_grad, dims, stride, offset)

def tensor_unfold(input: Value, axis: int, size: int, step: int) -> Value:
    """Windows of `size` elements that start `step` apart along an axis. A new last axis runs through a window."""
    return apply("tensor_unfold", input, axis, size, step)

def tensor_unfold_grad(input: Value, out_grad: Value, axis: int, size: int, step: int) -> Value:
    """The gradient of `tensor_unfold`."""
    return apply("tensor_unfold_grad", input, out_grad, axis, size, step)

def view_dtype(input: Value, dtype: DType | None) -> Value:
    """The same bits as another dtype. The last axis makes up for a change of width."""
    return apply("view_dtype", input, dtype)

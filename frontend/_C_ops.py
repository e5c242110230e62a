"""The forward function of each op, over `Tensor`s, and its in-place form.

Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.value import Number

from ._lacking import refuse_unknown_names
from .core.dispatch import call, call_in_place
from .core.draws import next_key
from .core.tensor import Tensor

refuse_unknown_names(__name__)

Scalar = Number | Tensor
IntArray = Sequence[int | Tensor] | Tensor

def relu(x: Tensor) -> Tensor:
    """The larger of x and 0."""
    return call("relu", x)

def relu_(x: Tensor) -> Tensor:
    """The larger of x and 0."""
    return call_in_place("relu", x)

def relu6(x: Tensor) -> Tensor:
    """x limited to the range from 0 to 6."""
    return call("relu6", x)

def leaky_relu(x: Tensor, negative_slope: float = 0.02) -> Tensor:
    """x where it is positive, else x times a slope."""
    return call("leaky_relu", x, negative_slope)

def leaky_relu_(x: Tensor, negative_slope: float = 0.02) -> Tensor:
    """x where it is positive, else x times a slope."""
    return call_in_place("leaky_relu", x, negative_slope)

def thresholded_relu(x: Tensor, threshold: float = 1.0, value: float = 0.0) -> Tensor:
    """x where it exceeds a threshold, else a constant."""
    return call("thresholded_relu", x, threshold, value)

def thresholded_relu_(x: Tensor, threshold: float = 1.0, value: float = 0.0) -> Tensor:
    """x where it exceeds a threshold, else a constant."""
    return call_in_place("thresholded_relu", x, threshold, value)

def elu(x: Tensor, alpha: float = 1.0) -> Tensor:
    """x where it is positive, else alpha (exp(x) - 1)."""
    return call("elu", x, alpha)

def elu_(x: Tensor, alpha: float = 1.0) -> Tensor:
    """x where it is positive, else alpha (exp(x) - 1)."""
    return call_in_place("elu", x, alpha)

def selu(x: Tensor, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772) -> Tensor:
    """elu times a scale."""
    return call("selu", x, scale, alpha)

def celu(x: Tensor, alpha: float = 1.0) -> Tensor:
    """x where it is positive, else alpha (exp(x / alpha) - 1)."""
    return call("celu", x, alpha)

def sigmoid(x: Tensor) -> Tensor:
    """The logistic function, 1 / (1 + exp(-x))."""
    return call("sigmoid", x)

def sigmoid_(x: Tensor) -> Tensor:
    """The logistic function, 1 / (1 + exp(-x))."""
    return call_in_place("sigmoid", x)

def logsigmoid(x: Tensor) -> Tensor:
    """The logarithm of sigmoid(x)."""
    return call("logsigmoid", x)

def silu(x: Tensor) -> Tensor:
    """x times sigmoid(x)."""
    return call("silu", x)

def swish(x: Tensor) -> Tensor:
    """Another name for silu."""
    return call("swish", x)

def gelu(x: Tensor, approximate: bool = False) -> Tensor:
    """x times the normal distribution function, or its approximation by tanh."""
    return call("gelu", x, approximate)

def softplus(x: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """log(1 + exp(beta x)) / beta, or x itself where beta x exceeds the threshold."""
    return call("softplus", x, beta, threshold)

def mish(x: Tensor, lambda_: float = 20.0) -> Tensor:
    """x times tanh(softplus(x)), where lambda is the threshold of softplus."""
    return call("mish", x, lambda_)

def softsign(x: Tensor) -> Tensor:
    """x / (1 + abs(x))."""
    return call("softsign", x)

def stanh(x: Tensor, scale_a: float = 0.67, scale_b: float = 1.7159) -> Tensor:
    """scale_b tanh(scale_a x)."""
    return call("stanh", x, scale_a, scale_b)

def hardtanh(x: Tensor, t_min: float = 0.0, t_max: float = 24.0) -> Tensor:
    """x limited to the range from t_min to t_max."""
    return call("hardtanh", x, t_min, t_max)

def hardtanh_(x: Tensor, t_min: float = 0.0, t_max: float = 24.0) -> Tensor:
    """x limited to the range from t_min to t_max."""
    return call_in_place("hardtanh", x, t_min, t_max)

def hardsigmoid(x: Tensor, slope: float = 0.2, offset: float = 0.5) -> Tensor:
    """slope x + offset, limited to the range from 0 to 1."""
    return call("hardsigmoid", x, slope, offset)

def hardswish(x: Tensor) -> Tensor:
    """x relu6(x + 3) / 6."""
    return call("hardswish", x)

def hardshrink(x: Tensor, threshold: float = 0.5) -> Tensor:
    """x, with 0 where its magnitude is below the threshold."""
    return call("hardshrink", x, threshold)

def softshrink(x: Tensor, threshold: float = 0.5) -> Tensor:
    """x moved towards 0 by the threshold, and no further."""
    return call("softshrink", x, threshold)

def tanh_shrink(x: Tensor) -> Tensor:
    """x - tanh(x)."""
    return call("tanh_shrink", x)

def prelu(x: Tensor, alpha: Tensor, data_format: str = "NCHW", mode: str = "all") -> Tensor:
    """leaky_relu with learned slopes, one in all, per channel or per element."""
    return call("prelu", x, alpha, data_format, mode)

def maxout(x: Tensor, groups: int, axis: int = 1) -> Tensor:
    """The largest of each `groups` neighbouring channels."""
    return call("maxout", x, groups, axis)

def swiglu(x: Tensor, y: Tensor | None = None) -> Tensor:
    """Gives `silu(x) * y`. Without `y`, they are the halves of the last axis."""
    return call("swiglu", x, y)

def add(x: Tensor, y: Tensor) -> Tensor:
    """The sum."""
    return call("add", x, y)

def add_(x: Tensor, y: Tensor) -> Tensor:
    """The sum."""
    return call_in_place("add", x, y)

def subtract(x: Tensor, y: Tensor) -> Tensor:
    """The difference."""
    return call("subtract", x, y)

def subtract_(x: Tensor, y: Tensor) -> Tensor:
    """The difference."""
    return call_in_place("subtract", x, y)

def multiply(x: Tensor, y: Tensor) -> Tensor:
    """The product."""
    return call("multiply", x, y)

def multiply_(x: Tensor, y: Tensor) -> Tensor:
    """The product."""
    return call_in_place("multiply", x, y)

def divide(x: Tensor, y: Tensor) -> Tensor:
    """The quotient. That of integers rounds toward zero."""
    return call("divide", x, y)

def divide_(x: Tensor, y: Tensor) -> Tensor:
    """The quotient. That of integers rounds toward zero."""
    return call_in_place("divide", x, y)

def floor_divide(x: Tensor, y: Tensor) -> Tensor:
    """The quotient, rounded down."""
    return call("floor_divide", x, y)

def floor_divide_(x: Tensor, y: Tensor) -> Tensor:
    """The quotient, rounded down."""
    return call_in_place("floor_divide", x, y)

def remainder(x: Tensor, y: Tensor) -> Tensor:
    """What `floor_divide` leaves, with the sign of `y`."""
    return call("remainder", x, y)

def remainder_(x: Tensor, y: Tensor) -> Tensor:
    """What `floor_divide` leaves, with the sign of `y`."""
    return call_in_place("remainder", x, y)

def elementwise_pow(x: Tensor, y: Tensor) -> Tensor:
    """Raises `x` to the power `y`."""
    return call("elementwise_pow", x, y)

def maximum(x: Tensor, y: Tensor) -> Tensor:
    """The larger one; NaN if either is."""
    return call("maximum", x, y)

def minimum(x: Tensor, y: Tensor) -> Tensor:
    """The smaller one; NaN if either is."""
    return call("minimum", x, y)

def fmax(x: Tensor, y: Tensor) -> Tensor:
    """The larger one; NaN only if both are."""
    return call("fmax", x, y)

def fmin(x: Tensor, y: Tensor) -> Tensor:
    """The smaller one; NaN only if both are."""
    return call("fmin", x, y)

def atan2(x: Tensor, y: Tensor) -> Tensor:
    """The angle of the point with ordinate `x` and abscissa `y`."""
    return call("atan2", x, y)

def heaviside(x: Tensor, y: Tensor) -> Tensor:
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    return call("heaviside", x, y)

def copysign(x: Tensor, y: Tensor) -> Tensor:
    """The magnitude of `x` with the sign of `y`."""
    return call("copysign", x, y)

def copysign_(x: Tensor, y: Tensor) -> Tensor:
    """The magnitude of `x` with the sign of `y`."""
    return call_in_place("copysign", x, y)

def pow(x: Tensor, y: Scalar = 1.0) -> Tensor:
    """Raises to the power of one number."""
    return call("pow", x, y)

def pow_(x: Tensor, y: Scalar = 1.0) -> Tensor:
    """Raises to the power of one number."""
    return call_in_place("pow", x, y)

def scale(x: Tensor, scale: Scalar = 1.0, bias: Scalar = 0.0, bias_after_scale: bool = True) -> Tensor:
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    return call("scale", x, scale, bias, bias_after_scale)

def scale_(x: Tensor, scale: Scalar = 1.0, bias: Scalar = 0.0, bias_after_scale: bool = True) -> Tensor:
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    return call_in_place("scale", x, scale, bias, bias_after_scale)

def increment(x: Tensor, value: float = 1.0) -> Tensor:
    """Adds one number."""
    return call("increment", x, value)

def increment_(x: Tensor, value: float = 1.0) -> Tensor:
    """Adds one number."""
    return call_in_place("increment", x, value)

def clip(x: Tensor, min: Scalar, max: Scalar) -> Tensor:
    """Limits to the range from `min` to `max`."""
    return call("clip", x, min, max)

def clip_(x: Tensor, min: Scalar, max: Scalar) -> Tensor:
    """Limits to the range from `min` to `max`."""
    return call_in_place("clip", x, min, max)

def lerp(x: Tensor, y: Tensor, weight: Tensor) -> Tensor:
    """Gives `x + weight * (y - x)`."""
    return call("lerp", x, y, weight)

def lerp_(x: Tensor, y: Tensor, weight: Tensor) -> Tensor:
    """Gives `x + weight * (y - x)`."""
    return call_in_place("lerp", x, y, weight)

def add_n(inputs: list[Tensor]) -> Tensor:
    """The sum of tensors of one shape."""
    return call("add_n", inputs)

def fmod(x: Tensor, y: Tensor) -> Tensor:
    """The remainder of x / y that has the sign of x."""
    return call("fmod", x, y)

def gcd(x: Tensor, y: Tensor) -> Tensor:
    """The greatest common divisor, which is never negative."""
    return call("gcd", x, y)

def gcd_(x: Tensor, y: Tensor) -> Tensor:
    """The greatest common divisor, which is never negative."""
    return call_in_place("gcd", x, y)

def flash_attn(q: Tensor, k: Tensor, v: Tensor, fixed_seed_offset: Tensor | None = None, attn_mask: Tensor | None = None, key: Tensor | None = None, dropout: float = 0.0, causal: bool = False, return_softmax: bool = False, is_test: bool = False, rng_name: str = "") -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Scaled dot-product attention, by sample, position, head and feature. `k` and `v` may have fewer heads. The mask is added to the scores."""
    return call("flash_attn", q, k, v, fixed_seed_offset, attn_mask, key, dropout, causal, return_softmax, is_test, rng_name)

def assign(x: Tensor) -> Tensor:
    """The same value."""
    return call("assign", x)

def assign_(x: Tensor) -> Tensor:
    """The same value."""
    return call_in_place("assign", x)

def assign_out(x: Tensor, output: Tensor) -> Tensor:
    """The value of `x`, which the in-place form stores in `output`."""
    return call("assign_out", x, output)

def assign_out_(x: Tensor, output: Tensor) -> Tensor:
    """The value of `x`, which the in-place form stores in `output`."""
    return call_in_place("assign_out", x, output)

def share_data(x: Tensor) -> Tensor:
    """The same value, through which no gradient passes."""
    return call("share_data", x)

def share_data_(x: Tensor) -> Tensor:
    """The same value, through which no gradient passes."""
    return call_in_place("share_data", x)

def hollow(x: Tensor) -> Tensor:
    """A tensor of the type of `x` that holds no data."""
    return call("hollow", x)

def cast(x: Tensor, dtype: DType | None) -> Tensor:
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    return call("cast", x, dtype)

def cast_(x: Tensor, dtype: DType | None) -> Tensor:
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    return call_in_place("cast", x, dtype)

def shape(input: Tensor) -> Tensor:
    """The shape, as int32."""
    return call("shape", input)

def shape64(input: Tensor) -> Tensor:
    """The shape, as int64."""
    return call("shape64", input)

def numel(x: Tensor) -> Tensor:
    """The number of elements."""
    return call("numel", x)

def select_input(mask: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Gives `x` if the one element of `mask` is 0, and `y` if it is 1."""
    return call("select_input", mask, x, y)

def is_empty(x: Tensor) -> Tensor:
    """Whether there are no elements."""
    return call("is_empty", x)

def yolo_box(x: Tensor, img_size: Tensor, anchors: Sequence[int] = (), class_num: int = 1, conf_thresh: float = 0.01, downsample_ratio: int = 32, clip_bbox: bool = True, scale_x_y: float = 1.0, iou_aware: bool = False, iou_aware_factor: float = 0.5) -> tuple[Tensor, Tensor]:
    """Decodes a YOLO head into boxes in pixels, and scores by class. Both are zero below `conf_thresh`."""
    return call("yolo_box", x, img_size, anchors, class_num, conf_thresh, downsample_ratio, clip_bbox, scale_x_y, iou_aware, iou_aware_factor)

def prior_box(input: Tensor, image: Tensor, min_sizes: Sequence[float], max_sizes: Sequence[float] = (), aspect_ratios: Sequence[float] = (), variances: Sequence[float] = (), flip: bool = True, clip: bool = True, step_w: float = 0.0, step_h: float = 0.0, offset: float = 0.5, min_max_aspect_ratios_order: bool = False) -> tuple[Tensor, Tensor]:
    """The anchor boxes of SSD for each cell of `input`, as fractions of `image`, and their variances."""
    return call("prior_box", input, image, min_sizes, max_sizes, aspect_ratios, variances, flip, clip, step_w, step_h, offset, min_max_aspect_ratios_order)

def box_coder(prior_box: Tensor, prior_box_var: Tensor | None, target_box: Tensor, code_type: str = "encode_center_size", box_normalized: bool = True, axis: int = 0, variance: Sequence[float] = ()) -> Tensor:
    """Encodes boxes as offsets from anchors, or decodes them."""
    return call("box_coder", prior_box, prior_box_var, target_box, code_type, box_normalized, axis, variance)

def packed_matmul(x: Tensor, panels: Tensor, bias: Tensor) -> Tensor:
    """`x` times a matrix, plus `bias`. The matrix is cut into `panels` of columns, as [panel, row, column]; columns past the bias are padding."""
    return call("packed_matmul", x, panels, bias)

def packed_convolution(x: Tensor, panels: Tensor, bias: Tensor, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool) -> Tensor:
    """A 2-D convolution plus `bias`, with a channels-last result. Each group's filters are cut into `panels`, as [panel, row, column, channel, filter]. `x` is channels last, unless it is `planar`."""
    return call("packed_convolution", x, panels, bias, strides, paddings, dilations, groups, same, planar)

def depthwise_channels_last(x: Tensor, filter: Tensor, bias: Tensor, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], same: bool) -> Tensor:
    """A 2-D convolution of each channel by itself, plus `bias`. The filter is [row, column, channel]."""
    return call("depthwise_channels_last", x, filter, bias, strides, paddings, dilations, same)

def pool_channels_last(x: Tensor, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str, is_max: bool, exclusive: bool) -> Tensor:
    """`max_pool`, or else `average_pool`, of a channels-last tensor."""
    return call("pool_channels_last", x, window, strides, paddings, placement, is_max, exclusive)

def sum_of_pixels(x: Tensor) -> Tensor:
    """The sum over all axes but the first and the last, which keeps them."""
    return call("sum_of_pixels", x)

def winograd_convolution(x: Tensor, panels: Tensor, bias: Tensor, transformed: Tensor, paddings: Sequence[int]) -> Tensor:
    """A `packed_convolution` with a 3x3 window, in one group and in steps of 1. `transformed` must be the panels at the 36 points of Winograd's F(4x4, 3x3), which a kernel may use in their place."""
    return call("winograd_convolution", x, panels, bias, transformed, paddings)

def unpacked_winograd(x: Tensor, filter: Tensor, stride: int, paddings: Sequence[int], mirrored: bool) -> Tensor:
    """A channels-last convolution by a plain 3x3 `filter` in one group, for which a kernel may use Winograd's method. A `mirrored` filter has its first two axes swapped and its window reversed, as for the gradient of an input."""
    return call("unpacked_winograd", x, filter, stride, paddings, mirrored)

def filter_adjoint_channels_last(x: Tensor, y: Tensor, size: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool, planar: bool) -> Tensor:
    """A 2-D `convolution_filter_adjoint` for a channels-last `y`. So is `x`, unless it is `planar`."""
    return call("filter_adjoint_channels_last", x, y, size, strides, paddings, dilations, groups, same, planar)

def winograd_input_adjoint(y: Tensor, filter: Tensor, size: Sequence[int]) -> Tensor:
    """A channels-last `convolution_input_adjoint` for a 3x3 window in one group, with strides of 2 and paddings of 1, for which a kernel may use Winograd's method."""
    return call("winograd_input_adjoint", y, filter, size)

def winograd_filter_adjoint(x: Tensor, y: Tensor, stride: int, paddings: Sequence[int]) -> Tensor:
    """A `filter_adjoint_channels_last` for a 3x3 window in one group, for which a kernel may use Winograd's method."""
    return call("winograd_filter_adjoint", x, y, stride, paddings)

def unpool_channels_last(x: Tensor, y: Tensor, window: Sequence[int], strides: Sequence[int], paddings: Sequence[int], placement: str) -> Tensor:
    """The gradient of a channels-last `max_pool` of `x`, where `y` is that of its result."""
    return call("unpool_channels_last", x, y, window, strides, paddings, placement)

def byte_matmul(x: Tensor, panels: Tensor, bias: Tensor) -> Tensor:
    """A `packed_matmul` of uint8 by int8, summed in int32. The panels are [panel, four rows, column, row of the four]."""
    return call("byte_matmul", x, panels, bias)

def byte_convolution(x: Tensor, panels: Tensor, bias: Tensor, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Tensor:
    """A channels-last `packed_convolution` with the dtypes of `byte_matmul`, and its channels in fours as there. `x` is padded with 128."""
    return call("byte_convolution", x, panels, bias, strides, paddings, dilations, groups, same)

def real(x: Tensor) -> Tensor:
    """The real part."""
    return call("real", x)

def imag(x: Tensor) -> Tensor:
    """The imaginary part."""
    return call("imag", x)

def conj(x: Tensor) -> Tensor:
    """The complex conjugate."""
    return call("conj", x)

def complex(real: Tensor, imag: Tensor) -> Tensor:
    """Complex numbers from their two parts."""
    return call("complex", real, imag)

def angle(x: Tensor) -> Tensor:
    """The argument, from -pi to pi."""
    return call("angle", x)

def as_real(x: Tensor) -> Tensor:
    """Puts the two parts along a new last axis."""
    return call("as_real", x)

def as_complex(x: Tensor) -> Tensor:
    """Takes the two parts from a last axis of size 2."""
    return call("as_complex", x)

def conv2d(input: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", dilations: Sequence[int] = (1, 1), groups: int = 1, data_format: str = "NCHW") -> Tensor:
    """Cross-correlation of images with a bank of filters."""
    return call("conv2d", input, filter, strides, paddings, padding_algorithm, dilations, groups, data_format)

def depthwise_conv2d(input: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Tensor:
    """conv2d with a group for each input channel."""
    return call("depthwise_conv2d", input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format)

def conv3d(input: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCDHW") -> Tensor:
    """Cross-correlation of volumes with a bank of filters."""
    return call("conv3d", input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format)

def conv2d_transpose(x: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Tensor:
    """The adjoint of conv2d, which enlarges images."""
    return call("conv2d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def depthwise_conv2d_transpose(x: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), output_padding: Sequence[int] = (), output_size: IntArray = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1), data_format: str = "NCHW") -> Tensor:
    """conv2d_transpose with a group for each input channel."""
    return call("depthwise_conv2d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def conv3d_transpose(x: Tensor, filter: Tensor, strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_padding: Sequence[int] = (), output_size: Sequence[int] = (), padding_algorithm: str = "EXPLICIT", groups: int = 1, dilations: Sequence[int] = (1, 1, 1), data_format: str = "NCHW") -> Tensor:
    """The adjoint of conv3d, which enlarges volumes."""
    return call("conv3d_transpose", x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups, dilations, data_format)

def convolution(x: Tensor, filter: Tensor, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Tensor:
    """Grouped cross-correlation of any rank, channels first. Paddings come in pairs, unless `same` derives them."""
    return call("convolution", x, filter, strides, paddings, dilations, groups, same)

def convolution_input_adjoint(y: Tensor, filter: Tensor, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Tensor:
    """The adjoint of convolution in its input, whose spatial size is `size`."""
    return call("convolution_input_adjoint", y, filter, size, strides, paddings, dilations, groups, same)

def convolution_filter_adjoint(x: Tensor, y: Tensor, size: IntArray, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], groups: int, same: bool) -> Tensor:
    """The adjoint of convolution in its filter, whose spatial size is `size`."""
    return call("convolution_filter_adjoint", x, y, size, strides, paddings, dilations, groups, same)

def full(shape: IntArray, value: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Tensor:
    """A tensor filled with one number."""
    return call("full", shape, value, dtype, place)

def full_like(x: Tensor, value: Scalar, dtype: DType | None = None, place: str = "cpu") -> Tensor:
    """A tensor of the shape of `x`, filled with one number."""
    return call("full_like", x, value, dtype, place)

def full_with_tensor(value: Tensor, shape: IntArray, dtype: DType | None = dtypes.float32) -> Tensor:
    """A tensor filled with the one element of `value`."""
    return call("full_with_tensor", value, shape, dtype)

def full_int_array(value: Sequence[int], dtype: DType | None = dtypes.int64, place: str = "cpu") -> Tensor:
    """A vector of the given integers."""
    return call("full_int_array", value, dtype, place)

def assign_value(shape: Sequence[int], dtype: DType | None, values: Sequence[Number], place: str = "cpu") -> Tensor:
    """A tensor of the given numbers, in row-major order."""
    return call("assign_value", shape, dtype, values, place)

def empty(shape: IntArray, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Tensor:
    """A tensor whose values do not matter. They are zeros."""
    return call("empty", shape, dtype, place)

def empty_like(x: Tensor, dtype: DType | None = None, place: str = "cpu") -> Tensor:
    """As `empty`, with the shape of `x`."""
    return call("empty_like", x, dtype, place)

def arange(start: Tensor, end: Tensor, step: Tensor, dtype: DType | None, place: str = "cpu") -> Tensor:
    """The numbers from `start` up to but without `end`, `step` apart."""
    return call("arange", start, end, step, dtype, place)

def iota(count: Scalar) -> Tensor:
    """The int64 vector 0, 1, ..., `count` - 1."""
    return call("iota", count)

def linspace(start: Tensor, stop: Tensor, number: Tensor, dtype: DType | None, place: str = "cpu") -> Tensor:
    """Evenly spaced numbers from `start` to `stop`, both included."""
    return call("linspace", start, stop, number, dtype, place)

def eye(num_rows: Scalar, num_columns: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Tensor:
    """A matrix with ones on its diagonal. It is square if `num_columns` is -1."""
    return call("eye", num_rows, num_columns, dtype, place)

def sequence_mask(x: Tensor, max_len: Scalar, out_dtype: DType | None) -> Tensor:
    """For each length, which of `max_len` positions lie before it. A negative `max_len` means the longest."""
    return call("sequence_mask", x, max_len, out_dtype)

def multiclass_nms3(bboxes: Tensor, scores: Tensor, rois_num: Tensor | None, score_threshold: float, nms_top_k: int, keep_top_k: int, nms_threshold: float = 0.3, normalized: bool = True, nms_eta: float = 1.0, background_label: int = 0) -> tuple[Tensor, Tensor, Tensor]:
    """Non-maximum suppression for each class. Gives rows of class, score and box, their positions, and their number in each image."""
    return call("multiclass_nms3", bboxes, scores, rois_num, score_threshold, nms_top_k, keep_top_k, nms_threshold, normalized, nms_eta, background_label)

def nms(x: Tensor, threshold: float = 1.0) -> Tensor:
    """The positions of the boxes that overlap no earlier survivor by more than the threshold."""
    return call("nms", x, threshold)

def matrix_nms(bboxes: Tensor, scores: Tensor, score_threshold: float, nms_top_k: int, keep_top_k: int, post_threshold: float = 0.0, use_gaussian: bool = False, gaussian_sigma: float = 2.0, background_label: int = 0, normalized: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Lowers each box's score by its overlap with better ones of its class. Gives the best as `multiclass_nms3` does, highest first."""
    return call("matrix_nms", bboxes, scores, score_threshold, nms_top_k, keep_top_k, post_threshold, use_gaussian, gaussian_sigma, background_label, normalized)

def poisson(x: Tensor) -> Tensor:
    """Draws from Poisson distributions with the rates in `x`."""
    return call("poisson", x, next_key())

def standard_gamma(x: Tensor) -> Tensor:
    """Draws from gamma distributions of scale 1 with the shapes in `x`."""
    return call("standard_gamma", x, next_key())

def binomial(count: Tensor, prob: Tensor) -> Tensor:
    """Draws how many of `count` trials succeed, each with probability `prob`."""
    return call("binomial", count, prob, next_key())

def checked_index(x: Tensor, limit: Scalar, what: str) -> Tensor:
    """x as int64, once each element is found to be at least 0 and below `limit`. `what` names an element in the error."""
    return call("checked_index", x, limit, what)

def embedding(x: Tensor, weight: Tensor, padding_idx: int = -1, sparse: bool = False) -> Tensor:
    """The rows of a table, by id. The row padding_idx reads as zeros, unless that is -1."""
    return call("embedding", x, weight, padding_idx, sparse)

def one_hot(x: Tensor, num_classes: Scalar) -> Tensor:
    """A new last axis, with 1 at each class and 0 elsewhere."""
    return call("one_hot", x, num_classes)

def qr(x: Tensor, mode: str = "reduced") -> tuple[Tensor, Tensor]:
    """Factors each matrix into orthonormal columns and an upper triangle. In the mode `complete`, `q` is square; in the mode `r`, it is empty."""
    return call("qr", x, mode)

def lu(x: Tensor, pivot: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Both triangular factors of each matrix, in one. Row i was swapped with row `pivots[i]`, and `infos` is the first pivot that is 0, if any. Both count from 1."""
    return call("lu", x, pivot)

def lu_(x: Tensor, pivot: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Both triangular factors of each matrix, in one. Row i was swapped with row `pivots[i]`, and `infos` is the first pivot that is 0, if any. Both count from 1."""
    return call_in_place("lu", x, pivot)

def lu_unpack(x: Tensor, y: Tensor, unpack_ludata: bool = True, unpack_pivots: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """From the results of `lu`, the three matrices whose product is its input. Those that are not asked for are empty."""
    return call("lu_unpack", x, y, unpack_ludata, unpack_pivots)

def lu_solve(b: Tensor, lu: Tensor, pivots: Tensor, trans: str) -> Tensor:
    """Solves `a @ out = b`, given the results of `lu` for `a`. With `trans` \"T\" it takes the transpose of `a`, and with \"C\" the adjoint."""
    return call("lu_solve", b, lu, pivots, trans)

def cholesky_solve(x: Tensor, y: Tensor, upper: bool = False) -> Tensor:
    """Solves `a @ out = x`, given the Cholesky factor `y` of `a`."""
    return call("cholesky_solve", x, y, upper)

def pad(x: Tensor, paddings: Sequence[int], pad_value: Scalar = 0.0) -> Tensor:
    """Adds a constant before and after each axis. A negative amount crops."""
    return call("pad", x, paddings, pad_value)

def pad3d(x: Tensor, paddings: IntArray, mode: str = "constant", pad_value: float = 0.0, data_format: str = "NCDHW") -> Tensor:
    """Pads the spatial axes of volumes, last axis first, in constant, reflect, replicate or circular mode."""
    return call("pad3d", x, paddings, mode, pad_value, data_format)

def unfold(x: Tensor, kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Tensor:
    """Lays each window of an image out as a column."""
    return call("unfold", x, kernel_sizes, strides, paddings, dilations)

def fold(x: Tensor, output_sizes: Sequence[int], kernel_sizes: Sequence[int], strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int]) -> Tensor:
    """The adjoint of unfold, which adds columns back into an image."""
    return call("fold", x, output_sizes, kernel_sizes, strides, paddings, dilations)

def pixel_shuffle(x: Tensor, upscale_factor: int = 1, data_format: str = "NCHW") -> Tensor:
    """Moves channels into square blocks of pixels."""
    return call("pixel_shuffle", x, upscale_factor, data_format)

def pixel_unshuffle(x: Tensor, downscale_factor: int = 1, data_format: str = "NCHW") -> Tensor:
    """Moves square blocks of pixels into channels."""
    return call("pixel_unshuffle", x, downscale_factor, data_format)

def channel_shuffle(x: Tensor, groups: int, data_format: str = "NCHW") -> Tensor:
    """Interleaves groups of channels."""
    return call("channel_shuffle", x, groups, data_format)

def temporal_shift(x: Tensor, seg_num: int, shift_ratio: float = 0.25, data_format: str = "NCHW") -> Tensor:
    """In each clip of `seg_num` frames, delays one share of the channels by a frame and advances the next."""
    return call("temporal_shift", x, seg_num, shift_ratio, data_format)

def index_select(x: Tensor, index: Tensor, axis: int = 0) -> Tensor:
    """The slices along an axis that a vector of indices names."""
    return call("index_select", x, index, axis)

def index_add(x: Tensor, index: Tensor, add_value: Tensor, axis: int = 0) -> Tensor:
    """Adds to the slices that `index_select` would give."""
    return call("index_add", x, index, add_value, axis)

def index_add_(x: Tensor, index: Tensor, add_value: Tensor, axis: int = 0) -> Tensor:
    """Adds to the slices that `index_select` would give."""
    return call_in_place("index_add", x, index, add_value, axis)

def gather(x: Tensor, index: Tensor, axis: Scalar = 0) -> Tensor:
    """As `index_select`. A 0-D index drops the axis."""
    return call("gather", x, index, axis)

def scatter(x: Tensor, index: Tensor, updates: Tensor, overwrite: bool = True) -> Tensor:
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    return call("scatter", x, index, updates, overwrite)

def scatter_(x: Tensor, index: Tensor, updates: Tensor, overwrite: bool = True) -> Tensor:
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    return call_in_place("scatter", x, index, updates, overwrite)

def gather_nd(x: Tensor, index: Tensor) -> Tensor:
    """The slices whose leading coordinates lie along the last axis of `index`."""
    return call("gather_nd", x, index)

def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor) -> Tensor:
    """Adds to the slices that `gather_nd` would give."""
    return call("scatter_nd_add", x, index, updates)

def take_along_axis(arr: Tensor, indices: Tensor, axis: int) -> Tensor:
    """For each index, the element at that position along the axis."""
    return call("take_along_axis", arr, indices, axis)

def put_along_axis(arr: Tensor, indices: Tensor, values: Tensor, axis: int, reduce: str = "assign", include_self: bool = True) -> Tensor:
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    return call("put_along_axis", arr, indices, values, axis, reduce, include_self)

def put_along_axis_(arr: Tensor, indices: Tensor, values: Tensor, axis: int, reduce: str = "assign", include_self: bool = True) -> Tensor:
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    return call_in_place("put_along_axis", arr, indices, values, axis, reduce, include_self)

def index_sample(x: Tensor, index: Tensor) -> Tensor:
    """For each row, the elements that its row of indices names."""
    return call("index_sample", x, index)

def index_put(x: Tensor, indices: list[Tensor], value: Tensor, accumulate: bool = False) -> Tensor:
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    return call("index_put", x, indices, value, accumulate)

def index_put_(x: Tensor, indices: list[Tensor], value: Tensor, accumulate: bool = False) -> Tensor:
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    return call_in_place("index_put", x, indices, value, accumulate)

def masked_select(x: Tensor, mask: Tensor) -> Tensor:
    """A vector of the elements where `mask` holds."""
    return call("masked_select", x, mask)

def repeat_interleave(x: Tensor, repeats: int, axis: int, output_size: int = -1) -> Tensor:
    """Repeats each slice along an axis."""
    return call("repeat_interleave", x, repeats, axis, output_size)

def repeat_interleave_with_tensor_index(x: Tensor, repeats: Tensor, axis: int, output_size: int = -1) -> Tensor:
    """Repeats each slice along an axis its own number of times."""
    return call("repeat_interleave_with_tensor_index", x, repeats, axis, output_size)

def take_slices(x: Tensor, index: Tensor, axis: int) -> Tensor:
    """As `numpy.take`, for indices of any shape that are known to be in range and not negative."""
    return call("take_slices", x, index, axis)

def scatter_rows(x: Tensor, index: Tensor, rows: Tensor, combine: str) -> Tensor:
    """Merges rows[i] into x[index[i]], by assign, add, multiply, maximum or minimum. The indices are as for `take_slices`."""
    return call("scatter_rows", x, index, rows, combine)

def nearest_interp(x: Tensor, out_size: Tensor | None = None, size_tensor: list[Tensor] | None = None, scale_tensor: Tensor | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "nearest", align_corners: bool = True, align_mode: int = 1) -> Tensor:
    """Resizes by taking the nearest element."""
    return call("nearest_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def linear_interp(x: Tensor, out_size: Tensor | None = None, size_tensor: list[Tensor] | None = None, scale_tensor: Tensor | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "linear", align_corners: bool = True, align_mode: int = 1) -> Tensor:
    """Resizes one axis by linear interpolation."""
    return call("linear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bilinear_interp(x: Tensor, out_size: Tensor | None = None, size_tensor: list[Tensor] | None = None, scale_tensor: Tensor | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bilinear", align_corners: bool = True, align_mode: int = 1) -> Tensor:
    """Resizes two axes by linear interpolation."""
    return call("bilinear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def trilinear_interp(x: Tensor, out_size: Tensor | None = None, size_tensor: list[Tensor] | None = None, scale_tensor: Tensor | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "trilinear", align_corners: bool = True, align_mode: int = 1) -> Tensor:
    """Resizes three axes by linear interpolation."""
    return call("trilinear_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def bicubic_interp(x: Tensor, out_size: Tensor | None = None, size_tensor: list[Tensor] | None = None, scale_tensor: Tensor | None = None, data_format: str = "NCHW", out_d: int = 0, out_h: int = 0, out_w: int = 0, scale: Sequence[float] = (), interp_method: str = "bicubic", align_corners: bool = True, align_mode: int = 1) -> Tensor:
    """Resizes two axes by cubic convolution."""
    return call("bicubic_interp", x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h, out_w, scale, interp_method, align_corners, align_mode)

def resample(x: Tensor, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Tensor:
    """Resizes one axis to `length`. A `scale` of 0 is the ratio of the lengths. `alignment` is corners, centers or origin."""
    return call("resample", x, axis, length, scale, method, alignment)

def resample_adjoint(y: Tensor, axis: int, length: Scalar, scale: Scalar, method: str, alignment: str) -> Tensor:
    """The adjoint of resample, for an input of that `length`."""
    return call("resample_adjoint", y, axis, length, scale, method, alignment)

def concat(x: list[Tensor], axis: Scalar = 0) -> Tensor:
    """Joins tensors along an axis."""
    return call("concat", x, axis)

def stack(x: list[Tensor], axis: int = 0) -> Tensor:
    """Joins tensors along a new axis."""
    return call("stack", x, axis)

def split(x: Tensor, sections: IntArray, axis: Scalar) -> list[Tensor]:
    """Cuts an axis into parts of the given sizes, one of which may be -1."""
    return call("split", x, sections, axis)

def split_with_num(x: Tensor, num: int, axis: Scalar) -> list[Tensor]:
    """Cuts an axis into equal parts."""
    return call("split_with_num", x, num, axis)

def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    """The slices along an axis, without that axis."""
    return call("unbind", input, axis)

def unstack(x: Tensor, axis: int = 0, num: int = 0) -> list[Tensor]:
    """As `unbind`. `num`, unless 0, states the size of the axis."""
    return call("unstack", x, axis, num)

def reshape(x: Tensor, shape: IntArray) -> Tensor:
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    return call("reshape", x, shape)

def reshape_(x: Tensor, shape: IntArray) -> Tensor:
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    return call_in_place("reshape", x, shape)

def reshape_as(x: Tensor, target: Tensor) -> Tensor:
    """The same elements in the shape of `target`."""
    return call("reshape_as", x, target)

def transpose(x: Tensor, perm: Sequence[int]) -> Tensor:
    """Reorders the axes."""
    return call("transpose", x, perm)

def transpose_(x: Tensor, perm: Sequence[int]) -> Tensor:
    """Reorders the axes."""
    return call_in_place("transpose", x, perm)

def squeeze(x: Tensor, axis: IntArray = ()) -> Tensor:
    """Drops those of the given axes, or of all, whose size is 1."""
    return call("squeeze", x, axis)

def squeeze_(x: Tensor, axis: IntArray = ()) -> Tensor:
    """Drops those of the given axes, or of all, whose size is 1."""
    return call_in_place("squeeze", x, axis)

def unsqueeze(x: Tensor, axis: IntArray = ()) -> Tensor:
    """Inserts axes of size 1, one after another."""
    return call("unsqueeze", x, axis)

def unsqueeze_(x: Tensor, axis: IntArray = ()) -> Tensor:
    """Inserts axes of size 1, one after another."""
    return call_in_place("unsqueeze", x, axis)

def flatten(x: Tensor, start_axis: int = 1, stop_axis: int = 1) -> Tensor:
    """Merges a range of axes, both ends included."""
    return call("flatten", x, start_axis, stop_axis)

def flatten_(x: Tensor, start_axis: int = 1, stop_axis: int = 1) -> Tensor:
    """Merges a range of axes, both ends included."""
    return call_in_place("flatten", x, start_axis, stop_axis)

def expand(x: Tensor, shape: IntArray = ()) -> Tensor:
    """Broadcasts to a shape, in which -1 keeps a size."""
    return call("expand", x, shape)

def expand_as(x: Tensor, y: Tensor | None = None, target_shape: Sequence[int] = ()) -> Tensor:
    """Broadcasts to the shape of `y`, or without it to `target_shape`."""
    return call("expand_as", x, y, target_shape)

def broadcast_tensors(input: list[Tensor]) -> list[Tensor]:
    """Broadcasts tensors against each other."""
    return call("broadcast_tensors", input)

def meshgrid(inputs: list[Tensor]) -> list[Tensor]:
    """Spreads each vector along its own axis of a common grid."""
    return call("meshgrid", inputs)

def tile(x: Tensor, repeat_times: IntArray = ()) -> Tensor:
    """Repeats the whole tensor along each axis."""
    return call("tile", x, repeat_times)

def flip(x: Tensor, axis: Sequence[int]) -> Tensor:
    """Reverses some axes."""
    return call("flip", x, axis)

def roll(x: Tensor, shifts: IntArray = (), axis: Sequence[int] = ()) -> Tensor:
    """Rotates along some axes, or the flattened tensor if none is given."""
    return call("roll", x, shifts, axis)

def pinv(x: Tensor, rcond: Tensor) -> Tensor:
    """The pseudoinverse of each matrix. Singular values of up to `rcond` times the largest count as 0."""
    return call("pinv", x, rcond)

def lstsq(x: Tensor, y: Tensor, rcond: Scalar = 0.0, driver: str = "gels") -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The shortest solution that brings `x @ solution` nearest to `y`. Every `driver` uses the SVD, and decides which of the other results are empty."""
    return call("lstsq", x, y, rcond, driver)

def matrix_rank_atol_rtol(x: Tensor, atol: Tensor, rtol: Tensor | None = None, hermitian: bool = False) -> Tensor:
    """How many singular values exceed both `atol`, and `rtol` times the largest. Without `rtol` and a positive `atol`, the bound is that of rounding."""
    return call("matrix_rank_atol_rtol", x, atol, rtol, hermitian)

def matrix_rank_tol(x: Tensor, atol_tensor: Tensor, use_default_tol: bool = True, hermitian: bool = False) -> Tensor:
    """How many singular values exceed a bound, or with `use_default_tol` that of rounding."""
    return call("matrix_rank_tol", x, atol_tensor, use_default_tol, hermitian)

def matrix_rank(x: Tensor, tol: float, use_default_tol: bool = True, hermitian: bool = False) -> Tensor:
    """As `matrix_rank_tol`, with a number for the bound."""
    return call("matrix_rank", x, tol, use_default_tol, hermitian)

def matmul(x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False) -> Tensor:
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    return call("matmul", x, y, transpose_x, transpose_y)

def bmm(x: Tensor, y: Tensor) -> Tensor:
    """The products of two equally long batches of matrices."""
    return call("bmm", x, y)

def mv(x: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    return call("mv", x, vec)

def dot(x: Tensor, y: Tensor) -> Tensor:
    """The inner product of two vectors, or of each pair of rows."""
    return call("dot", x, y)

def addmm(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0) -> Tensor:
    """Gives `beta * input + alpha * matmul(x, y)`."""
    return call("addmm", input, x, y, beta, alpha)

def addmm_(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0) -> Tensor:
    """Gives `beta * input + alpha * matmul(x, y)`."""
    return call_in_place("addmm", input, x, y, beta, alpha)

def multi_dot(x: list[Tensor]) -> Tensor:
    """The product of a chain of matrices, in a cheap order. The first and the last may be vectors."""
    return call("multi_dot", x)

def einsum(x: list[Tensor], equation: str) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    """A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty."""
    return call("einsum", x, equation)

def kron(x: Tensor, y: Tensor) -> Tensor:
    """The Kronecker product."""
    return call("kron", x, y)

def cross(x: Tensor, y: Tensor, axis: int = 9) -> Tensor:
    """The cross product along an axis of size 3. Axis 9 means the first such."""
    return call("cross", x, y, axis)

def bilinear(x: Tensor, y: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Gives `x @ weight[k] @ y + bias[k]` for each row and each `k`."""
    return call("bilinear", x, y, weight, bias)

def equal(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x == y`."""
    return call("equal", x, y)

def equal_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x == y`."""
    return call_in_place("equal", x, y)

def not_equal(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x != y`."""
    return call("not_equal", x, y)

def not_equal_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x != y`."""
    return call_in_place("not_equal", x, y)

def less_than(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x < y`."""
    return call("less_than", x, y)

def less_than_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x < y`."""
    return call_in_place("less_than", x, y)

def less_equal(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x <= y`."""
    return call("less_equal", x, y)

def less_equal_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x <= y`."""
    return call_in_place("less_equal", x, y)

def greater_than(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x > y`."""
    return call("greater_than", x, y)

def greater_than_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x > y`."""
    return call_in_place("greater_than", x, y)

def greater_equal(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x >= y`."""
    return call("greater_equal", x, y)

def greater_equal_(x: Tensor, y: Tensor) -> Tensor:
    """Whether `x >= y`."""
    return call_in_place("greater_equal", x, y)

def logical_and(x: Tensor, y: Tensor) -> Tensor:
    """Whether both are nonzero."""
    return call("logical_and", x, y)

def logical_and_(x: Tensor, y: Tensor) -> Tensor:
    """Whether both are nonzero."""
    return call_in_place("logical_and", x, y)

def logical_or(x: Tensor, y: Tensor) -> Tensor:
    """Whether either is nonzero."""
    return call("logical_or", x, y)

def logical_or_(x: Tensor, y: Tensor) -> Tensor:
    """Whether either is nonzero."""
    return call_in_place("logical_or", x, y)

def logical_xor(x: Tensor, y: Tensor) -> Tensor:
    """Whether exactly one is nonzero."""
    return call("logical_xor", x, y)

def logical_xor_(x: Tensor, y: Tensor) -> Tensor:
    """Whether exactly one is nonzero."""
    return call_in_place("logical_xor", x, y)

def logical_not(x: Tensor) -> Tensor:
    """Whether it is zero."""
    return call("logical_not", x)

def logical_not_(x: Tensor) -> Tensor:
    """Whether it is zero."""
    return call_in_place("logical_not", x)

def bitwise_and(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in both."""
    return call("bitwise_and", x, y)

def bitwise_and_(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in both."""
    return call_in_place("bitwise_and", x, y)

def bitwise_or(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in either."""
    return call("bitwise_or", x, y)

def bitwise_or_(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in either."""
    return call_in_place("bitwise_or", x, y)

def bitwise_xor(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in exactly one."""
    return call("bitwise_xor", x, y)

def bitwise_xor_(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in exactly one."""
    return call_in_place("bitwise_xor", x, y)

def bitwise_not(x: Tensor) -> Tensor:
    """Flips every bit."""
    return call("bitwise_not", x)

def bitwise_not_(x: Tensor) -> Tensor:
    """Flips every bit."""
    return call_in_place("bitwise_not", x)

def bitwise_left_shift(x: Tensor, y: Tensor, is_arithmetic: bool = True) -> Tensor:
    """Shifts left by `y` bits."""
    return call("bitwise_left_shift", x, y, is_arithmetic)

def bitwise_left_shift_(x: Tensor, y: Tensor, is_arithmetic: bool = True) -> Tensor:
    """Shifts left by `y` bits."""
    return call_in_place("bitwise_left_shift", x, y, is_arithmetic)

def bitwise_right_shift(x: Tensor, y: Tensor, is_arithmetic: bool = True) -> Tensor:
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    return call("bitwise_right_shift", x, y, is_arithmetic)

def bitwise_right_shift_(x: Tensor, y: Tensor, is_arithmetic: bool = True) -> Tensor:
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    return call_in_place("bitwise_right_shift", x, y, is_arithmetic)

def isnan(x: Tensor) -> Tensor:
    """Whether it is NaN."""
    return call("isnan", x)

def isinf(x: Tensor) -> Tensor:
    """Whether it is infinite."""
    return call("isinf", x)

def isfinite(x: Tensor) -> Tensor:
    """Whether it is neither infinite nor NaN."""
    return call("isfinite", x)

def isclose(x: Tensor, y: Tensor, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Tensor:
    """Whether `abs(x - y) <= atol + rtol * abs(y)`."""
    return call("isclose", x, y, rtol, atol, equal_nan)

def allclose(x: Tensor, y: Tensor, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Tensor:
    """Whether `isclose` holds everywhere."""
    return call("allclose", x, y, rtol, atol, equal_nan)

def equal_all(x: Tensor, y: Tensor) -> Tensor:
    """Whether the shapes and all elements are equal."""
    return call("equal_all", x, y)

def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Gives `x` where the condition holds, and `y` elsewhere."""
    return call("where", condition, x, y)

def where_(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Gives `x` where the condition holds, and `y` elsewhere."""
    return call_in_place("where", condition, x, y)

def masked_fill(x: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    return call("masked_fill", x, mask, value)

def masked_fill_(x: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    return call_in_place("masked_fill", x, mask, value)

def cross_entropy_with_softmax(input: Tensor, label: Tensor, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1) -> tuple[Tensor, Tensor]:
    """The softmax of logits, and its cross entropy with classes or distributions."""
    return call("cross_entropy_with_softmax", input, label, soft_label, use_softmax, numeric_stable_mode, ignore_index, axis)

def cross_entropy_with_softmax_(input: Tensor, label: Tensor, soft_label: bool = False, use_softmax: bool = True, numeric_stable_mode: bool = True, ignore_index: int = -100, axis: int = -1) -> tuple[Tensor, Tensor]:
    """The softmax of logits, and its cross entropy with classes or distributions."""
    return call_in_place("cross_entropy_with_softmax", input, label, soft_label, use_softmax, numeric_stable_mode, ignore_index, axis)

def nll_loss(input: Tensor, label: Tensor, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = "mean") -> tuple[Tensor, Tensor]:
    """Minus the weighted log-probability of each label."""
    return call("nll_loss", input, label, weight, ignore_index, reduction)

def bce_loss(input: Tensor, label: Tensor) -> Tensor:
    """Binary cross entropy of probabilities, with logarithms kept above -100."""
    return call("bce_loss", input, label)

def bce_loss_(input: Tensor, label: Tensor) -> Tensor:
    """Binary cross entropy of probabilities, with logarithms kept above -100."""
    return call_in_place("bce_loss", input, label)

def log_loss(input: Tensor, label: Tensor, epsilon: float = 0.0001) -> Tensor:
    """Binary cross entropy of probabilities, with epsilon added under the logarithms."""
    return call("log_loss", input, label, epsilon)

def sigmoid_cross_entropy_with_logits(x: Tensor, label: Tensor, pos_weight: Tensor | None = None, normalize: bool = False, ignore_index: int = -100) -> Tensor:
    """Binary cross entropy of logits."""
    return call("sigmoid_cross_entropy_with_logits", x, label, pos_weight, normalize, ignore_index)

def sigmoid_cross_entropy_with_logits_(x: Tensor, label: Tensor, pos_weight: Tensor | None = None, normalize: bool = False, ignore_index: int = -100) -> Tensor:
    """Binary cross entropy of logits."""
    return call_in_place("sigmoid_cross_entropy_with_logits", x, label, pos_weight, normalize, ignore_index)

def huber_loss(input: Tensor, label: Tensor, delta: float = 1.0) -> tuple[Tensor, Tensor]:
    """Half the squared error up to delta, and linear beyond."""
    return call("huber_loss", input, label, delta)

def kldiv_loss(x: Tensor, label: Tensor, reduction: str = "mean", log_target: bool = False) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities x from a target."""
    return call("kldiv_loss", x, label, reduction, log_target)

def label_smooth(label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.0) -> Tensor:
    """Mixes labels with a prior distribution, by default the uniform one."""
    return call("label_smooth", label, prior_dist, epsilon)

def tril(x: Tensor, diagonal: int = 0) -> Tensor:
    """Zeros what lies above a diagonal."""
    return call("tril", x, diagonal)

def tril_(x: Tensor, diagonal: int = 0) -> Tensor:
    """Zeros what lies above a diagonal."""
    return call_in_place("tril", x, diagonal)

def triu(x: Tensor, diagonal: int = 0) -> Tensor:
    """Zeros what lies below a diagonal."""
    return call("triu", x, diagonal)

def triu_(x: Tensor, diagonal: int = 0) -> Tensor:
    """Zeros what lies below a diagonal."""
    return call_in_place("triu", x, diagonal)

def diagonal(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """A diagonal of two axes, as a new last axis."""
    return call("diagonal", x, offset, axis1, axis2)

def trace(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """The sum of a diagonal."""
    return call("trace", x, offset, axis1, axis2)

def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices of zeros with the last axis as a diagonal."""
    return call("diag_embed", input, offset, dim1, dim2)

def diag(x: Tensor, offset: int = 0, padding_value: float = 0.0) -> Tensor:
    """A matrix from its diagonal, or a diagonal from its matrix."""
    return call("diag", x, offset, padding_value)

def batch_norm(x: Tensor, mean: Tensor, variance: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Standardizes each channel by the statistics of the batch, which also update the running ones, or by the running ones."""
    return call("batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def batch_norm_(x: Tensor, mean: Tensor, variance: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Standardizes each channel by the statistics of the batch, which also update the running ones, or by the running ones."""
    return call_in_place("batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def layer_norm(x: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-05, begin_norm_axis: int = 1) -> tuple[Tensor, Tensor, Tensor]:
    """Standardizes over the axes from begin_norm_axis on."""
    return call("layer_norm", x, scale, bias, epsilon, begin_norm_axis)

def group_norm(x: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-05, groups: int = -1, data_format: str = "NCHW") -> tuple[Tensor, Tensor, Tensor]:
    """Standardizes each group of channels of each sample."""
    return call("group_norm", x, scale, bias, epsilon, groups, data_format)

def instance_norm(x: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-05) -> tuple[Tensor, Tensor, Tensor]:
    """Standardizes each channel of each sample."""
    return call("instance_norm", x, scale, bias, epsilon)

def sync_batch_norm(x: Tensor, mean: Tensor, variance: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """As `batch_norm`, for there is only one process."""
    return call("sync_batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def sync_batch_norm_(x: Tensor, mean: Tensor, variance: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, is_test: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = "NCHW", use_global_stats: bool = False, trainable_statistics: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """As `batch_norm`, for there is only one process."""
    return call_in_place("sync_batch_norm", x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format, use_global_stats, trainable_statistics)

def sgd(param: Tensor, learning_rate: Tensor, grad: Tensor, master_param: Tensor | None = None, multi_precision: bool = False) -> tuple[Tensor, Tensor | None]:
    """A step of gradient descent."""
    return call("sgd", param, learning_rate, grad, master_param, multi_precision)

def sgd_(param: Tensor, learning_rate: Tensor, grad: Tensor, master_param: Tensor | None = None, multi_precision: bool = False) -> tuple[Tensor, Tensor | None]:
    """A step of gradient descent."""
    return call_in_place("sgd", param, learning_rate, grad, master_param, multi_precision)

def momentum(param: Tensor, grad: Tensor, velocity: Tensor, learning_rate: Tensor, master_param: Tensor | None, mu: float, use_nesterov: bool = False, regularization_method: str = "", regularization_coeff: float = 0.0, multi_precision: bool = False, rescale_grad: float = 1.0) -> tuple[Tensor, Tensor, Tensor | None]:
    """A step of gradient descent with momentum."""
    return call("momentum", param, grad, velocity, learning_rate, master_param, mu, use_nesterov, regularization_method, regularization_coeff, multi_precision, rescale_grad)

def momentum_(param: Tensor, grad: Tensor, velocity: Tensor, learning_rate: Tensor, master_param: Tensor | None, mu: float, use_nesterov: bool = False, regularization_method: str = "", regularization_coeff: float = 0.0, multi_precision: bool = False, rescale_grad: float = 1.0) -> tuple[Tensor, Tensor, Tensor | None]:
    """A step of gradient descent with momentum."""
    return call_in_place("momentum", param, grad, velocity, learning_rate, master_param, mu, use_nesterov, regularization_method, regularization_coeff, multi_precision, rescale_grad)

def adam(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, moment2_max: Tensor | None, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None = None, skip_update: Tensor | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """A step of Adam."""
    return call("adam", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adam_(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, moment2_max: Tensor | None, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None = None, skip_update: Tensor | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """A step of Adam."""
    return call_in_place("adam", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adamw(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, moment2_max: Tensor | None, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None = None, skip_update: Tensor | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lr_ratio: float = 1.0, coeff: float = 0.01, with_decay: bool = False, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """A step of Adam with decoupled weight decay."""
    return call("adamw", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lr_ratio, coeff, with_decay, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adamw_(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, moment2_max: Tensor | None, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None = None, skip_update: Tensor | None = None, beta1: Scalar = 0.9, beta2: Scalar = 0.999, epsilon: Scalar = 1e-08, lr_ratio: float = 1.0, coeff: float = 0.01, with_decay: bool = False, lazy_mode: bool = False, min_row_size_to_use_multithread: int = 1000, multi_precision: bool = False, use_global_beta_pow: bool = False, amsgrad: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """A step of Adam with decoupled weight decay."""
    return call_in_place("adamw", param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param, skip_update, beta1, beta2, epsilon, lr_ratio, coeff, with_decay, lazy_mode, min_row_size_to_use_multithread, multi_precision, use_global_beta_pow, amsgrad)

def adagrad(param: Tensor, grad: Tensor, moment: Tensor, learning_rate: Tensor, master_param: Tensor | None = None, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor | None]:
    """A step of Adagrad."""
    return call("adagrad", param, grad, moment, learning_rate, master_param, epsilon, multi_precision)

def adagrad_(param: Tensor, grad: Tensor, moment: Tensor, learning_rate: Tensor, master_param: Tensor | None = None, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor | None]:
    """A step of Adagrad."""
    return call_in_place("adagrad", param, grad, moment, learning_rate, master_param, epsilon, multi_precision)

def adadelta(param: Tensor, grad: Tensor, avg_squared_grad: Tensor, avg_squared_update: Tensor, learning_rate: Tensor, master_param: Tensor | None = None, rho: float = 0.95, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """A step of Adadelta."""
    return call("adadelta", param, grad, avg_squared_grad, avg_squared_update, learning_rate, master_param, rho, epsilon, multi_precision)

def adadelta_(param: Tensor, grad: Tensor, avg_squared_grad: Tensor, avg_squared_update: Tensor, learning_rate: Tensor, master_param: Tensor | None = None, rho: float = 0.95, epsilon: float = 1e-06, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """A step of Adadelta."""
    return call_in_place("adadelta", param, grad, avg_squared_grad, avg_squared_update, learning_rate, master_param, rho, epsilon, multi_precision)

def adamax(param: Tensor, grad: Tensor, learning_rate: Tensor, moment: Tensor, inf_norm: Tensor, beta1_pow: Tensor, master_param: Tensor | None = None, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-08, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """A step of Adamax. The caller advances `beta1_pow`."""
    return call("adamax", param, grad, learning_rate, moment, inf_norm, beta1_pow, master_param, beta1, beta2, epsilon, multi_precision)

def adamax_(param: Tensor, grad: Tensor, learning_rate: Tensor, moment: Tensor, inf_norm: Tensor, beta1_pow: Tensor, master_param: Tensor | None = None, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-08, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """A step of Adamax. The caller advances `beta1_pow`."""
    return call_in_place("adamax", param, grad, learning_rate, moment, inf_norm, beta1_pow, master_param, beta1, beta2, epsilon, multi_precision)

def rmsprop(param: Tensor, mean_square: Tensor, grad: Tensor, moment: Tensor, learning_rate: Tensor, mean_grad: Tensor | None = None, master_param: Tensor | None = None, epsilon: float = 1e-10, decay: float = 0.9, momentum: float = 0.0, centered: bool = False, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor | None]:
    """A step of RMSProp."""
    return call("rmsprop", param, mean_square, grad, moment, learning_rate, mean_grad, master_param, epsilon, decay, momentum, centered, multi_precision)

def rmsprop_(param: Tensor, mean_square: Tensor, grad: Tensor, moment: Tensor, learning_rate: Tensor, mean_grad: Tensor | None = None, master_param: Tensor | None = None, epsilon: float = 1e-10, decay: float = 0.9, momentum: float = 0.0, centered: bool = False, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor | None]:
    """A step of RMSProp."""
    return call_in_place("rmsprop", param, mean_square, grad, moment, learning_rate, mean_grad, master_param, epsilon, decay, momentum, centered, multi_precision)

def lamb(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None, skip_update: Tensor | None, weight_decay: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-06, always_adapt: bool = False, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """A step of LAMB."""
    return call("lamb", param, grad, learning_rate, moment1, moment2, beta1_pow, beta2_pow, master_param, skip_update, weight_decay, beta1, beta2, epsilon, always_adapt, multi_precision)

def lamb_(param: Tensor, grad: Tensor, learning_rate: Tensor, moment1: Tensor, moment2: Tensor, beta1_pow: Tensor, beta2_pow: Tensor, master_param: Tensor | None, skip_update: Tensor | None, weight_decay: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-06, always_adapt: bool = False, multi_precision: bool = False) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """A step of LAMB."""
    return call_in_place("lamb", param, grad, learning_rate, moment1, moment2, beta1_pow, beta2_pow, master_param, skip_update, weight_decay, beta1, beta2, epsilon, always_adapt, multi_precision)

def clip_by_norm(x: Tensor, max_norm: float) -> Tensor:
    """Scales `x` down to a Euclidean norm of at most `max_norm`."""
    return call("clip_by_norm", x, max_norm)

def pool2d(x: Tensor, kernel_size: IntArray, strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Tensor:
    """The maximum or the average of each window of an image."""
    return call("pool2d", x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def max_pool2d_with_index(x: Tensor, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1), paddings: Sequence[int] = (0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> tuple[Tensor, Tensor]:
    """The maximum of each window of an image, and its flat position in its channel."""
    return call("max_pool2d_with_index", x, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def pool3d(x: Tensor, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW", pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False, padding_algorithm: str = "EXPLICIT") -> Tensor:
    """The maximum or the average of each window of a volume."""
    return call("pool3d", x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type, global_pooling, adaptive, padding_algorithm)

def max_pool3d_with_index(x: Tensor, kernel_size: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False) -> tuple[Tensor, Tensor]:
    """The maximum of each window of a volume, and its flat position in its channel."""
    return call("max_pool3d_with_index", x, kernel_size, strides, paddings, global_pooling, adaptive, ceil_mode)

def unpool(x: Tensor, indices: Tensor, ksize: Sequence[int], strides: Sequence[int], padding: Sequence[int], output_size: IntArray, data_format: str) -> Tensor:
    """Puts each element at its position in an image of zeros, which undoes `max_pool2d_with_index`."""
    return call("unpool", x, indices, ksize, strides, padding, output_size, data_format)

def unpool3d(x: Tensor, indices: Tensor, ksize: Sequence[int], strides: Sequence[int] = (1, 1, 1), paddings: Sequence[int] = (0, 0, 0), output_size: Sequence[int] = (0, 0, 0), data_format: str = "NCDHW") -> Tensor:
    """As `unpool`, for volumes."""
    return call("unpool3d", x, indices, ksize, strides, paddings, output_size, data_format)

def max_pool(x: Tensor, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str) -> Tensor:
    """The maximum of each window, channels first. `placement` is floor, ceil, same or adaptive."""
    return call("max_pool", x, window, strides, paddings, placement)

def max_pool_index(x: Tensor, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str) -> Tensor:
    """The flat position in its channel of the first maximum of each window, or -1 if it is empty."""
    return call("max_pool_index", x, window, strides, paddings, placement)

def average_pool(x: Tensor, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Tensor:
    """The average of each window, channels first. `exclusive` leaves padding out of the count."""
    return call("average_pool", x, window, strides, paddings, placement, exclusive)

def average_pool_adjoint(y: Tensor, size: IntArray, window: IntArray, strides: Sequence[int], paddings: Sequence[int], placement: str, exclusive: bool) -> Tensor:
    """The adjoint of average_pool, for an input of spatial size `size`."""
    return call("average_pool_adjoint", y, size, window, strides, paddings, placement, exclusive)

def generate_proposals(scores: Tensor, bbox_deltas: Tensor, im_shape: Tensor, anchors: Tensor, variances: Tensor, pre_nms_top_n: int, post_nms_top_n: int, nms_thresh: float, min_size: float, eta: float, pixel_offset: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Decodes the best anchors of each image, clips them, and drops the small and the overlapping. Gives boxes, scores, and their number in each image."""
    return call("generate_proposals", scores, bbox_deltas, im_shape, anchors, variances, pre_nms_top_n, post_nms_top_n, nms_thresh, min_size, eta, pixel_offset)

def distribute_fpn_proposals(fpn_rois: Tensor, rois_num: Tensor | None, min_level: int, max_level: int, refer_level: int, refer_scale: int, pixel_offset: bool) -> tuple[list[Tensor], list[Tensor], Tensor]:
    """Sorts boxes into the levels of a feature pyramid by their size. Gives each level's boxes, their number in each image, and where each box went."""
    return call("distribute_fpn_proposals", fpn_rois, rois_num, min_level, max_level, refer_level, refer_scale, pixel_offset)

def quantize_linear(x: Tensor, scale: Tensor, zero_point: Tensor | None = None, in_accum: Tensor | None = None, in_state: Tensor | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """Rounds `x * qmax / scale` to the levels that `qmax` allows. A negative `quant_axis` means one scale for all. `zero_point` is not read."""
    return call("quantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def quantize_linear_(x: Tensor, scale: Tensor, zero_point: Tensor | None = None, in_accum: Tensor | None = None, in_state: Tensor | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """Rounds `x * qmax / scale` to the levels that `qmax` allows. A negative `quant_axis` means one scale for all. `zero_point` is not read."""
    return call_in_place("quantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def dequantize_linear(x: Tensor, scale: Tensor, zero_point: Tensor | None = None, in_accum: Tensor | None = None, in_state: Tensor | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """Gives `x * scale / qmax`, in the dtype of `scale`. `zero_point` is not read."""
    return call("dequantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def dequantize_linear_(x: Tensor, scale: Tensor, zero_point: Tensor | None = None, in_accum: Tensor | None = None, in_state: Tensor | None = None, quant_axis: int = 0, bit_length: int = 8, qmin: int = -128, qmax: int = 127, round_type: int = 0, is_test: bool = True, only_observer: bool = False) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """Gives `x * scale / qmax`, in the dtype of `scale`. `zero_point` is not read."""
    return call_in_place("dequantize_linear", x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, qmin, qmax, round_type, is_test, only_observer)

def fake_quantize_abs_max(x: Tensor, bit_length: int = 8, round_type: int = 1) -> tuple[Tensor, Tensor]:
    """The levels of x, whose largest magnitude is the scale."""
    return call("fake_quantize_abs_max", x, bit_length, round_type)

def fake_quantize_dequantize_abs_max(x: Tensor, bit_length: int = 8, round_type: int = 1) -> tuple[Tensor, Tensor]:
    """Rounds x to the levels of `fake_quantize_abs_max`."""
    return call("fake_quantize_dequantize_abs_max", x, bit_length, round_type)

def fake_channel_wise_quantize_abs_max(x: Tensor, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False) -> tuple[Tensor, Tensor]:
    """The levels of x, with a scale for each channel."""
    return call("fake_channel_wise_quantize_abs_max", x, bit_length, round_type, quant_axis, is_test)

def fake_channel_wise_quantize_dequantize_abs_max(x: Tensor, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0) -> tuple[Tensor, Tensor]:
    """Rounds x to the levels of `fake_channel_wise_quantize_abs_max`."""
    return call("fake_channel_wise_quantize_dequantize_abs_max", x, bit_length, round_type, quant_axis)

def fake_quantize_moving_average_abs_max(x: Tensor, in_scale: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
    """The levels of x. The scale is `in_scale` in a test, and else that of `moving_average_abs_max_scale`."""
    return call("fake_quantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_moving_average_abs_max_(x: Tensor, in_scale: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
    """The levels of x. The scale is `in_scale` in a test, and else that of `moving_average_abs_max_scale`."""
    return call_in_place("fake_quantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_dequantize_moving_average_abs_max(x: Tensor, in_scale: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
    """Rounds x to the levels of `fake_quantize_moving_average_abs_max`."""
    return call("fake_quantize_dequantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_dequantize_moving_average_abs_max_(x: Tensor, in_scale: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
    """Rounds x to the levels of `fake_quantize_moving_average_abs_max`."""
    return call_in_place("fake_quantize_dequantize_moving_average_abs_max", x, in_scale, in_accum, in_state, moving_rate, bit_length, is_test, round_type)

def fake_quantize_range_abs_max(x: Tensor, in_scale: Tensor, iter: Tensor | None = None, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None]:
    """The levels of x. The scale is `in_scale`, which in training grows to the largest magnitude."""
    return call("fake_quantize_range_abs_max", x, in_scale, iter, window_size, bit_length, is_test, round_type)

def fake_quantize_range_abs_max_(x: Tensor, in_scale: Tensor, iter: Tensor | None = None, window_size: int = 10000, bit_length: int = 8, is_test: bool = False, round_type: int = 1) -> tuple[Tensor, Tensor, Tensor | None]:
    """The levels of x. The scale is `in_scale`, which in training grows to the largest magnitude."""
    return call_in_place("fake_quantize_range_abs_max", x, in_scale, iter, window_size, bit_length, is_test, round_type)

def moving_average_abs_max_scale(x: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, is_test: bool = False) -> tuple[Tensor | None, Tensor, Tensor | None, Tensor | None]:
    """Gives x, and a moving average of its largest magnitude."""
    return call("moving_average_abs_max_scale", x, in_accum, in_state, moving_rate, is_test)

def moving_average_abs_max_scale_(x: Tensor, in_accum: Tensor | None = None, in_state: Tensor | None = None, moving_rate: float = 0.9, is_test: bool = False) -> tuple[Tensor | None, Tensor, Tensor | None, Tensor | None]:
    """Gives x, and a moving average of its largest magnitude."""
    return call_in_place("moving_average_abs_max_scale", x, in_accum, in_state, moving_rate, is_test)

def fake_dequantize_max_abs(x: Tensor, scale: Tensor, max_range: float) -> Tensor:
    """The numbers that levels stand for, `x * scale / max_range`."""
    return call("fake_dequantize_max_abs", x, scale, max_range)

def dequantize_abs_max(x: Tensor, scale: Tensor, max_range: float) -> Tensor:
    """As `fake_dequantize_max_abs`, for integers."""
    return call("dequantize_abs_max", x, scale, max_range)

def fake_channel_wise_dequantize_max_abs(x: Tensor, scales: list[Tensor], quant_bits: Sequence[int] = (8,), quant_axis: int = 0, x_num_col_dims: int = 1) -> Tensor:
    """The numbers that levels stand for, with a scale for each channel, and perhaps a second for all."""
    return call("fake_channel_wise_dequantize_max_abs", x, scales, quant_bits, quant_axis, x_num_col_dims)

def straight_through(exact: Tensor, rounded: Tensor) -> Tensor:
    """Gives `rounded`, and passes its gradient on to `exact`."""
    return call("straight_through", exact, rounded)

def random_advance(key: Tensor) -> Tensor:
    """The random state that follows `key`."""
    return call("random_advance", key)

def uniform(shape: IntArray, dtype: DType | None = dtypes.float32, min: Scalar = -1.0, max: Scalar = 1.0, seed: int = 0, place: str = "cpu") -> Tensor:
    """Draws evenly from min up to max."""
    return call("uniform", next_key(), shape, dtype, min, max, seed, place)

def gaussian(shape: IntArray, mean: float = 0.0, std: float = 1.0, seed: int = 0, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Tensor:
    """Draws from a normal distribution."""
    return call("gaussian", next_key(), shape, mean, std, seed, dtype, place)

def truncated_gaussian_random(shape: Sequence[int], mean: float = 0.0, std: float = 1.0, seed: int = 0, a: float = -2.0, b: float = 2.0, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Tensor:
    """Draws from the part of a normal distribution between a and b."""
    return call("truncated_gaussian_random", next_key(), shape, mean, std, seed, a, b, dtype, place)

def randint(low: int, high: int, shape: IntArray, dtype: DType | None = dtypes.int64, place: str = "cpu") -> Tensor:
    """Draws integers evenly from low up to, but without, high."""
    return call("randint", next_key(), low, high, shape, dtype, place)

def randperm(n: int, dtype: DType | None = dtypes.int64, place: str = "cpu") -> Tensor:
    """The numbers below n in random order."""
    return call("randperm", next_key(), n, dtype, place)

def bernoulli(x: Tensor) -> Tensor:
    """1 with probability x, else 0."""
    return call("bernoulli", x, next_key())

def multinomial(x: Tensor, num_samples: Scalar = 1, replacement: bool = False) -> Tensor:
    """Draws classes in proportion to the weights along the last axis."""
    return call("multinomial", x, next_key(), num_samples, replacement)

def dropout(x: Tensor, seed_tensor: Tensor | None = None, key: Tensor | None = None, p: Scalar = 0.5, is_test: bool = False, mode: str = "downgrade_in_infer", seed: int = 0, fix_seed: bool = False) -> tuple[Tensor, Tensor]:
    """Zeroes each element with probability p, and scales so that training and test agree on average."""
    return call("dropout", x, seed_tensor, key, p, is_test, mode, seed, fix_seed)

def top_p_sampling(x: Tensor, ps: Tensor, threshold: Tensor | None = None, topp_seed: Tensor | None = None, seed: int = -1, k: int = 0, mode: str = "truncate") -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Draws a class for each row of probabilities, from the likeliest that add up to `ps`. Gives its probability and itself, and the `k` likeliest."""
    return call("top_p_sampling", x, ps, threshold, topp_seed, next_key(), seed, k, mode)

def rnn(x: Tensor, pre_state: list[Tensor], weight_list: list[Tensor], sequence_length: Tensor | None = None, dropout_state_in: Tensor | None = None, key: Tensor | None = None, dropout_prob: float = 0.0, is_bidirec: bool = False, input_size: int = 10, hidden_size: int = 100, num_layers: int = 1, mode: str = "RNN_TANH", seed: int = 0, is_test: bool = False) -> tuple[Tensor, Tensor, list[Tensor], Tensor]:
    """Layers of LSTM, GRU or plain recurrent cells over a time-major sequence."""
    return call("rnn", x, pre_state, weight_list, sequence_length, dropout_state_in, key, dropout_prob, is_bidirec, input_size, hidden_size, num_layers, mode, seed, is_test)

def sum(x: Tensor, axis: IntArray = (), dtype: DType | None = None, keepdim: bool = False) -> Tensor:
    """The sum over some axes, or all if none is given. That of bool or int32 is int64."""
    return call("sum", x, axis, dtype, keepdim)

def reduce_as(x: Tensor, target: Tensor) -> Tensor:
    """Sums over the axes along which `target` broadcasts to the shape of `x`."""
    return call("reduce_as", x, target)

def mean(x: Tensor, axis: IntArray = (), keepdim: bool = False) -> Tensor:
    """The mean over some axes."""
    return call("mean", x, axis, keepdim)

def mean_all(x: Tensor) -> Tensor:
    """The mean of all elements."""
    return call("mean_all", x)

def max(x: Tensor, axis: IntArray = (), keepdim: bool = False) -> Tensor:
    """The largest element. Ties share the gradient."""
    return call("max", x, axis, keepdim)

def amax(x: Tensor, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """The largest element. Ties share the gradient."""
    return call("amax", x, axis, keepdim)

def min(x: Tensor, axis: IntArray = (), keepdim: bool = False) -> Tensor:
    """The smallest element. Ties share the gradient."""
    return call("min", x, axis, keepdim)

def amin(x: Tensor, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """The smallest element. Ties share the gradient."""
    return call("amin", x, axis, keepdim)

def prod(x: Tensor, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Tensor:
    """The product over some axes."""
    return call("prod", x, axis, keepdim, reduce_all)

def all(x: Tensor, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Whether every element is nonzero."""
    return call("all", x, axis, keepdim)

def any(x: Tensor, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Whether some element is nonzero."""
    return call("any", x, axis, keepdim)

def logsumexp(x: Tensor, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Tensor:
    """Gives `log(sum(exp(x)))`, without overflow."""
    return call("logsumexp", x, axis, keepdim, reduce_all)

def p_norm(x: Tensor, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False) -> Tensor:
    """The vector norm along an axis, or of all elements if `asvector`."""
    return call("p_norm", x, porder, axis, epsilon, keepdim, asvector)

def frobenius_norm(x: Tensor, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Tensor:
    """The root of the sum of squares over some axes."""
    return call("frobenius_norm", x, axis, keep_dim, reduce_all)

def squared_l2_norm(x: Tensor) -> Tensor:
    """The sum of all squares, with shape [1]."""
    return call("squared_l2_norm", x)

def dist(x: Tensor, y: Tensor, p: float = 2.0) -> Tensor:
    """The p-norm of all of `x - y`."""
    return call("dist", x, y, p)

def roi_align(x: Tensor, boxes: Tensor, boxes_num: Tensor | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Tensor:
    """Averages bilinear samples over a grid of cells in each box. `boxes_num` counts the boxes of each image."""
    return call("roi_align", x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_align_adjoint(pooled: Tensor, x: Tensor, boxes: Tensor, boxes_num: Tensor | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = False) -> Tensor:
    """Spreads `pooled` back over images shaped as `x`."""
    return call("roi_align_adjoint", pooled, x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale, sampling_ratio, aligned)

def roi_pool(x: Tensor, boxes: Tensor, boxes_num: Tensor | None = None, pooled_height: int = 1, pooled_width: int = 1, spatial_scale: float = 1.0) -> tuple[Tensor, Tensor]:
    """The largest pixel in each cell of a grid over each box, and its position in the image. An empty cell gives 0 and -1."""
    return call("roi_pool", x, boxes, boxes_num, pooled_height, pooled_width, spatial_scale)

def grid_sample(x: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True) -> Tensor:
    """Samples images or volumes at coordinates that run from -1 to 1."""
    return call("grid_sample", x, grid, mode, padding_mode, align_corners)

def affine_grid(input: Tensor, output_shape: IntArray = (), align_corners: bool = True) -> Tensor:
    """The coordinates for grid_sample that apply a batch of affine maps."""
    return call("affine_grid", input, output_shape, align_corners)

def deformable_conv(x: Tensor, offset: Tensor, filter: Tensor, mask: Tensor | None, strides: Sequence[int], paddings: Sequence[int], dilations: Sequence[int], deformable_groups: int, groups: int, im2col_step: int) -> Tensor:
    """A convolution whose taps are moved by `offset` and weighted by `mask`."""
    return call("deformable_conv", x, offset, filter, mask, strides, paddings, dilations, deformable_groups, groups, im2col_step)

def cumsum(x: Tensor, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The running sum along an axis."""
    return call("cumsum", x, axis, flatten, exclusive, reverse)

def cumsum_(x: Tensor, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The running sum along an axis."""
    return call_in_place("cumsum", x, axis, flatten, exclusive, reverse)

def cumprod(x: Tensor, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The running product along an axis."""
    return call("cumprod", x, dim, exclusive, reverse)

def cumprod_(x: Tensor, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The running product along an axis."""
    return call_in_place("cumprod", x, dim, exclusive, reverse)

def logcumsumexp(x: Tensor, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The logarithm of the running sum of `exp(x)`, without overflow."""
    return call("logcumsumexp", x, axis, flatten, exclusive, reverse)

def cummax(x: Tensor, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Tensor, Tensor]:
    """The largest element so far along an axis, and its last position."""
    return call("cummax", x, axis, dtype)

def cummin(x: Tensor, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Tensor, Tensor]:
    """The smallest element so far along an axis, and its last position."""
    return call("cummin", x, axis, dtype)

def i0(x: Tensor) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    return call("i0", x)

def i0_(x: Tensor) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    return call_in_place("i0", x)

def i0e(x: Tensor) -> Tensor:
    """Gives `exp(-abs(x)) * i0(x)`, without overflow."""
    return call("i0e", x)

def i1(x: Tensor) -> Tensor:
    """The modified Bessel function of the first kind and order 1."""
    return call("i1", x)

def i1e(x: Tensor) -> Tensor:
    """Gives `exp(-abs(x)) * i1(x)`, without overflow."""
    return call("i1e", x)

def polygamma(x: Tensor, n: int) -> Tensor:
    """The `n`th derivative of `digamma`."""
    return call("polygamma", x, n)

def polygamma_(x: Tensor, n: int) -> Tensor:
    """The `n`th derivative of `digamma`."""
    return call_in_place("polygamma", x, n)

def gammaincc(x: Tensor, y: Tensor) -> Tensor:
    """The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused."""
    return call("gammaincc", x, y)

def gammaincc_(x: Tensor, y: Tensor) -> Tensor:
    """The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused."""
    return call_in_place("gammaincc", x, y)

def gammainc(x: Tensor, y: Tensor) -> Tensor:
    """The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused."""
    return call("gammainc", x, y)

def gammainc_(x: Tensor, y: Tensor) -> Tensor:
    """The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused."""
    return call_in_place("gammainc", x, y)

def nextafter(x: Tensor, y: Tensor) -> Tensor:
    """The number next to `x` in the direction of `y`."""
    return call("nextafter", x, y)

def argmax(x: Tensor, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Tensor:
    """The first position of the largest element."""
    return call("argmax", x, axis, keepdims, flatten, dtype)

def argmin(x: Tensor, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Tensor:
    """The first position of the smallest element."""
    return call("argmin", x, axis, keepdims, flatten, dtype)

def argsort(x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False) -> tuple[Tensor, Tensor]:
    """Sorts along an axis, always stably. NaN counts as largest."""
    return call("argsort", x, axis, descending, stable)

def topk(x: Tensor, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Tensor, Tensor]:
    """The `k` largest or smallest elements along an axis, always sorted."""
    return call("topk", x, k, axis, largest, sorted)

def kthvalue(x: Tensor, k: int = 1, axis: int = -1, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The `k`-th smallest element along an axis, counting from 1."""
    return call("kthvalue", x, k, axis, keepdim)

def nonzero(condition: Tensor) -> Tensor:
    """The coordinates of the nonzero elements, one a row."""
    return call("nonzero", condition)

def searchsorted(sorted_sequence: Tensor, values: Tensor, out_int32: bool = False, right: bool = False) -> Tensor:
    """Where each value would go in a sorted last axis."""
    return call("searchsorted", sorted_sequence, values, out_int32, right)

def unique(x: Tensor, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False, axis: Sequence[int] = (), dtype: DType | None = dtypes.int64, is_sorted: bool = False) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """The sorted distinct elements, or slices along `axis`; where each first occurs; which each input is; and their counts."""
    return call("unique", x, return_index, return_inverse, return_counts, axis, dtype, is_sorted)

def bincount(x: Tensor, weights: Tensor | None = None, minlength: Scalar = 0) -> Tensor:
    """How often each integer from 0 on occurs, or the sum of its weights."""
    return call("bincount", x, weights, minlength)

def viterbi_decode(potentials: Tensor, transition_params: Tensor, lengths: Tensor, include_bos_eos_tag: bool = True) -> tuple[Tensor, Tensor]:
    """The best sequence of tags for each sample, and its score. With `include_bos_eos_tag`, the last row of transitions starts a path, and the one before ends it."""
    return call("viterbi_decode", potentials, transition_params, lengths, include_bos_eos_tag)

def warpctc(logits: Tensor, label: Tensor, logits_length: Tensor | None = None, labels_length: Tensor | None = None, blank: int = 0, norm_by_times: bool = False) -> tuple[Tensor, Tensor]:
    """The CTC loss of each sample, from logits by step, sample and class. `norm_by_times` divides only the gradient by the number of steps. It has no second derivative."""
    return call("warpctc", logits, label, logits_length, labels_length, blank, norm_by_times)

def frame(x: Tensor, frame_length: int, hop_length: int, axis: int = -1) -> Tensor:
    """Cuts the first or the last axis into frames that start `hop_length` apart. The frames' number is the outer one of the two new axes."""
    return call("frame", x, frame_length, hop_length, axis)

def overlap_add(x: Tensor, hop_length: int, axis: int = -1) -> Tensor:
    """Adds up frames that start `hop_length` apart. The adjoint of `frame`."""
    return call("overlap_add", x, hop_length, axis)

def fft_c2c(x: Tensor, axes: Sequence[int], normalization: str, forward: bool) -> Tensor:
    """The discrete Fourier transform along `axes`, or without `forward` its inverse."""
    return call("fft_c2c", x, axes, normalization, forward)

def fft_r2c(x: Tensor, axes: Sequence[int], normalization: str, forward: bool, onesided: bool) -> Tensor:
    """As `fft_c2c`, of real numbers. `onesided` leaves out the negative frequencies of the last of `axes`."""
    return call("fft_r2c", x, axes, normalization, forward, onesided)

def fft_c2r(x: Tensor, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0) -> Tensor:
    """As `fft_c2c`, of a one-sided spectrum, whose transform is real. A `last_dim_size` of 0 means the even one."""
    return call("fft_c2r", x, axes, normalization, forward, last_dim_size)

def stft(x: Tensor, window: Tensor, n_fft: int, hop_length: int, normalized: bool, onesided: bool) -> Tensor:
    """The spectra of windowed frames of each row, by frequency and then by frame."""
    return call("stft", x, window, n_fft, hop_length, normalized, onesided)

def slice(input: Tensor, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = ()) -> Tensor:
    """A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`."""
    return call("slice", input, axes, starts, ends, infer_flags, decrease_axis)

def strided_slice(x: Tensor, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray) -> Tensor:
    """A range of each of `axes`, with a step."""
    return call("strided_slice", x, axes, starts, ends, strides)

def set_value_with_tensor(x: Tensor, values: Tensor, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Tensor:
    """Replaces a strided slice by `values`, broadcast."""
    return call("set_value_with_tensor", x, values, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value_with_tensor_(x: Tensor, values: Tensor, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Tensor:
    """Replaces a strided slice by `values`, broadcast."""
    return call_in_place("set_value_with_tensor", x, values, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value(x: Tensor, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), shape: Sequence[int] = (), values: Sequence[Number] = ()) -> Tensor:
    """Replaces a strided slice by the given numbers, broadcast."""
    return call("set_value", x, starts, ends, steps, axes, decrease_axes, none_axes, shape, values)

def set_value_(x: Tensor, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), shape: Sequence[int] = (), values: Sequence[Number] = ()) -> Tensor:
    """Replaces a strided slice by the given numbers, broadcast."""
    return call_in_place("set_value", x, starts, ends, steps, axes, decrease_axes, none_axes, shape, values)

def softmax(x: Tensor, axis: int = -1) -> Tensor:
    """exp(x), scaled to sum to 1 along an axis."""
    return call("softmax", x, axis)

def softmax_(x: Tensor, axis: int = -1) -> Tensor:
    """exp(x), scaled to sum to 1 along an axis."""
    return call_in_place("softmax", x, axis)

def log_softmax(x: Tensor, axis: int = -1) -> Tensor:
    """The logarithm of softmax(x)."""
    return call("log_softmax", x, axis)

def inverse(x: Tensor) -> Tensor:
    """The inverse of each matrix."""
    return call("inverse", x)

def solve(x: Tensor, y: Tensor) -> Tensor:
    """Solves `x @ out = y`. Leading axes broadcast, and `y` may be a vector, or one for each matrix."""
    return call("solve", x, y)

def triangular_solve(x: Tensor, y: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False) -> Tensor:
    """Solves `x @ out = y`, reading one triangle of `x`."""
    return call("triangular_solve", x, y, upper, transpose, unitriangular)

def cholesky(x: Tensor, upper: bool = False) -> Tensor:
    """The triangular factor of each positive definite matrix. Reads one triangle; the gradient is symmetric."""
    return call("cholesky", x, upper)

def det(x: Tensor) -> Tensor:
    """The determinant of each matrix. A singular one has two derivatives; the third is refused."""
    return call("det", x)

def cofactors(x: Tensor) -> Tensor:
    """The signed minors of each matrix, which are the gradient of its determinant."""
    return call("cofactors", x)

def cofactors_tangent(x: Tensor, y: Tensor) -> Tensor:
    """The derivative of `cofactors` at `x` along `y`, which has the same shape."""
    return call("cofactors_tangent", x, y)

def slogdet(x: Tensor) -> Tensor:
    """The signs of the determinants, stacked on the logarithms of their magnitudes."""
    return call("slogdet", x)

def matrix_power(x: Tensor, n: int) -> Tensor:
    """Each matrix to a whole power."""
    return call("matrix_power", x, n)

def lgamma(x: Tensor) -> Tensor:
    """The logarithm of the magnitude of the gamma function. Infinite at its poles."""
    return call("lgamma", x)

def lgamma_(x: Tensor) -> Tensor:
    """The logarithm of the magnitude of the gamma function. Infinite at its poles."""
    return call_in_place("lgamma", x)

def digamma(x: Tensor) -> Tensor:
    """The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ..."""
    return call("digamma", x)

def digamma_(x: Tensor) -> Tensor:
    """The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ..."""
    return call_in_place("digamma", x)

def gammaln(x: Tensor) -> Tensor:
    """Another name for `lgamma`."""
    return call("gammaln", x)

def gammaln_(x: Tensor) -> Tensor:
    """Another name for `lgamma`."""
    return call_in_place("gammaln", x)

def sinc(x: Tensor) -> Tensor:
    """Gives `sin(pi * x) / (pi * x)`, and 1 at 0."""
    return call("sinc", x)

def sinc_(x: Tensor) -> Tensor:
    """Gives `sin(pi * x) / (pi * x)`, and 1 at 0."""
    return call_in_place("sinc", x)

def eigh(x: Tensor, UPLO: str = "L") -> tuple[Tensor, Tensor]:
    """The eigenvalues of each Hermitian matrix, ascending, and its eigenvectors as columns. Reads one triangle; the gradient is Hermitian."""
    return call("eigh", x, UPLO)

def eigvalsh(x: Tensor, uplo: str = "L", is_test: bool = False) -> tuple[Tensor, Tensor]:
    """As `eigh`. `is_test` has no effect."""
    return call("eigvalsh", x, uplo, is_test)

def eig(x: Tensor) -> tuple[Tensor, Tensor]:
    """The eigenvalues of each matrix, and its eigenvectors as columns of length 1. Both are complex."""
    return call("eig", x)

def eigvals(x: Tensor) -> Tensor:
    """The eigenvalues of each matrix, as complex numbers."""
    return call("eigvals", x)

def svd(x: Tensor, full_matrices: bool = False) -> tuple[Tensor, Tensor, Tensor]:
    """Factors each matrix as `u @ diag(s) @ vh`, with `s` descending. With `full_matrices`, `u` and `vh` are square."""
    return call("svd", x, full_matrices)

def svdvals(x: Tensor) -> Tensor:
    """The singular values of each matrix, descending."""
    return call("svdvals", x)

def matrix_exp(x: Tensor) -> Tensor:
    """The exponential of each matrix."""
    return call("matrix_exp", x)

def attention(q: Tensor, k: Tensor, v: Tensor, visible: Tensor | None, bias: Tensor | None, key: Tensor | None, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Tensor, Tensor, Tensor]:
    """softmax(scores) times `v`, over the last two axes. The scores are `scale` q k^T, then `fill` where not `visible`, then plus `bias`. With `causal`, query i sees the keys up to i. `peak` and `total` are the softmax's shift and divisor."""
    return call("attention", q, k, v, visible, bias, key, scale, fill, causal, dropout, is_test)

def attention_adjoint(q: Tensor, k: Tensor, v: Tensor, y: Tensor, out: Tensor, peak: Tensor, total: Tensor, visible: Tensor | None, bias: Tensor | None, key: Tensor | None, scale: float, fill: float, causal: bool, dropout: Scalar, is_test: bool) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The gradients of `attention` from that of its result, `y`, before broadcasts are summed. The last is that of the scores, with the keys first. `out`, `peak` and `total` must be what `attention` gave; they only save work."""
    return call("attention_adjoint", q, k, v, y, out, peak, total, visible, bias, key, scale, fill, causal, dropout, is_test)

def abs(x: Tensor) -> Tensor:
    """The magnitude."""
    return call("abs", x)

def abs_(x: Tensor) -> Tensor:
    """The magnitude."""
    return call_in_place("abs", x)

def sign(x: Tensor) -> Tensor:
    """Gives -1, 0 or 1."""
    return call("sign", x)

def exp(x: Tensor) -> Tensor:
    """The exponential."""
    return call("exp", x)

def exp_(x: Tensor) -> Tensor:
    """The exponential."""
    return call_in_place("exp", x)

def expm1(x: Tensor) -> Tensor:
    """Gives `exp(x) - 1`, accurate near 0."""
    return call("expm1", x)

def expm1_(x: Tensor) -> Tensor:
    """Gives `exp(x) - 1`, accurate near 0."""
    return call_in_place("expm1", x)

def log(x: Tensor) -> Tensor:
    """The natural logarithm."""
    return call("log", x)

def log_(x: Tensor) -> Tensor:
    """The natural logarithm."""
    return call_in_place("log", x)

def log2(x: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return call("log2", x)

def log2_(x: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return call_in_place("log2", x)

def log10(x: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return call("log10", x)

def log10_(x: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return call_in_place("log10", x)

def log1p(x: Tensor) -> Tensor:
    """Gives `log(1 + x)`, accurate near 0."""
    return call("log1p", x)

def log1p_(x: Tensor) -> Tensor:
    """Gives `log(1 + x)`, accurate near 0."""
    return call_in_place("log1p", x)

def sqrt(x: Tensor) -> Tensor:
    """The square root."""
    return call("sqrt", x)

def sqrt_(x: Tensor) -> Tensor:
    """The square root."""
    return call_in_place("sqrt", x)

def rsqrt(x: Tensor) -> Tensor:
    """Gives `1 / sqrt(x)`."""
    return call("rsqrt", x)

def rsqrt_(x: Tensor) -> Tensor:
    """Gives `1 / sqrt(x)`."""
    return call_in_place("rsqrt", x)

def square(x: Tensor) -> Tensor:
    """Gives `x * x`."""
    return call("square", x)

def square_(x: Tensor) -> Tensor:
    """Gives `x * x`."""
    return call_in_place("square", x)

def reciprocal(x: Tensor) -> Tensor:
    """Gives `1 / x`."""
    return call("reciprocal", x)

def reciprocal_(x: Tensor) -> Tensor:
    """Gives `1 / x`."""
    return call_in_place("reciprocal", x)

def sin(x: Tensor) -> Tensor:
    """The sine."""
    return call("sin", x)

def sin_(x: Tensor) -> Tensor:
    """The sine."""
    return call_in_place("sin", x)

def cos(x: Tensor) -> Tensor:
    """The cosine."""
    return call("cos", x)

def cos_(x: Tensor) -> Tensor:
    """The cosine."""
    return call_in_place("cos", x)

def tan(x: Tensor) -> Tensor:
    """The tangent."""
    return call("tan", x)

def tan_(x: Tensor) -> Tensor:
    """The tangent."""
    return call_in_place("tan", x)

def asin(x: Tensor) -> Tensor:
    """The inverse sine."""
    return call("asin", x)

def asin_(x: Tensor) -> Tensor:
    """The inverse sine."""
    return call_in_place("asin", x)

def acos(x: Tensor) -> Tensor:
    """The inverse cosine."""
    return call("acos", x)

def acos_(x: Tensor) -> Tensor:
    """The inverse cosine."""
    return call_in_place("acos", x)

def atan(x: Tensor) -> Tensor:
    """The inverse tangent."""
    return call("atan", x)

def atan_(x: Tensor) -> Tensor:
    """The inverse tangent."""
    return call_in_place("atan", x)

def sinh(x: Tensor) -> Tensor:
    """The hyperbolic sine."""
    return call("sinh", x)

def sinh_(x: Tensor) -> Tensor:
    """The hyperbolic sine."""
    return call_in_place("sinh", x)

def cosh(x: Tensor) -> Tensor:
    """The hyperbolic cosine."""
    return call("cosh", x)

def cosh_(x: Tensor) -> Tensor:
    """The hyperbolic cosine."""
    return call_in_place("cosh", x)

def tanh(x: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return call("tanh", x)

def tanh_(x: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return call_in_place("tanh", x)

def asinh(x: Tensor) -> Tensor:
    """The inverse hyperbolic sine."""
    return call("asinh", x)

def asinh_(x: Tensor) -> Tensor:
    """The inverse hyperbolic sine."""
    return call_in_place("asinh", x)

def acosh(x: Tensor) -> Tensor:
    """The inverse hyperbolic cosine."""
    return call("acosh", x)

def acosh_(x: Tensor) -> Tensor:
    """The inverse hyperbolic cosine."""
    return call_in_place("acosh", x)

def atanh(x: Tensor) -> Tensor:
    """The inverse hyperbolic tangent."""
    return call("atanh", x)

def atanh_(x: Tensor) -> Tensor:
    """The inverse hyperbolic tangent."""
    return call_in_place("atanh", x)

def erf(x: Tensor) -> Tensor:
    """The error function."""
    return call("erf", x)

def erf_(x: Tensor) -> Tensor:
    """The error function."""
    return call_in_place("erf", x)

def erfinv(x: Tensor) -> Tensor:
    """The inverse of the error function."""
    return call("erfinv", x)

def erfinv_(x: Tensor) -> Tensor:
    """The inverse of the error function."""
    return call_in_place("erfinv", x)

def logit(x: Tensor, eps: float = 1e-06) -> Tensor:
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    return call("logit", x, eps)

def logit_(x: Tensor, eps: float = 1e-06) -> Tensor:
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    return call_in_place("logit", x, eps)

def floor(x: Tensor) -> Tensor:
    """Rounds down."""
    return call("floor", x)

def floor_(x: Tensor) -> Tensor:
    """Rounds down."""
    return call_in_place("floor", x)

def ceil(x: Tensor) -> Tensor:
    """Rounds up."""
    return call("ceil", x)

def ceil_(x: Tensor) -> Tensor:
    """Rounds up."""
    return call_in_place("ceil", x)

def trunc(input: Tensor) -> Tensor:
    """Rounds toward zero."""
    return call("trunc", input)

def trunc_(input: Tensor) -> Tensor:
    """Rounds toward zero."""
    return call_in_place("trunc", input)

def round(x: Tensor, decimals: int = 0) -> Tensor:
    """Rounds to the nearest, and a tie to the even neighbour."""
    return call("round", x, decimals)

def round_(x: Tensor, decimals: int = 0) -> Tensor:
    """Rounds to the nearest, and a tie to the even neighbour."""
    return call_in_place("round", x, decimals)

def as_strided(input: Tensor, dims: Sequence[int] = (), stride: Sequence[int] = (), offset: int = 0) -> Tensor:
    """Reads the elements, in row-major order, at `offset` bytes plus each index times its stride."""
    return call("as_strided", input, dims, stride, offset)

def tensor_unfold(input: Tensor, axis: int, size: int, step: int) -> Tensor:
    """Windows of `size` elements that start `step` apart along an axis. A new last axis runs through a window."""
    return call("tensor_unfold", input, axis, size, step)

def view_dtype(input: Tensor, dtype: DType | None) -> Tensor:
    """The same bits as another dtype. The last axis makes up for a change of width."""
    return call("view_dtype", input, dtype)

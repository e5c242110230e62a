"""Ops that ONNX has as a whole. None leaves an op to the shared rules."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.families.conv_layers import ConvLayer
from xdsl_pir.ops.families.convolution import spread_margins
from xdsl_pir.ops.families.joining import section_sizes
from xdsl_pir.ops.families.normalization import batch_norm, instance_norm, layer_norm
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import has_channels_last
from xdsl_pir.ops.lib.primitives import (
    WIDER,
    integer,
    numbers,
    padded,
    reduced_axes,
    reshaped,
    take,
)
from xdsl_pir.ops.lib.sizes import as_tensor, axis_of, converted, is_static
from xdsl_pir.ops.lib.windows import Pooling, Sliding, spatial_size
from xdsl_pir.ops.lowering import primitive
from xdsl_pir.ops.meta import DYNAMIC, Ints, TensorMeta
from xdsl_pir.ops.registry import Rule, with_named_args
from xdsl_pir.ops.value import IntArray, Sizes, Value

from .primitives import node, nodes, sliding, vector

OVERRIDES: dict[str, Callable[..., Any]] = {}


def rule(*names: str, float32: bool = False) -> Callable[[Rule], Rule]:
    """With `float32`, the rule is only for an op whose first operand has that dtype."""

    def decorate(function: Rule) -> Rule:
        def for_float32(named: Callable[..., Any], out: Any, x: Value, *args: Any) -> Any:
            return named(out, x, *args) if x.dtype == dtypes.float32 else None

        for name in names:
            named = with_named_args(name, function, leading=1)
            OVERRIDES[name] = partial(for_float32, named) if float32 else named
        return function

    return decorate


def _activation(kind: str, names: tuple[str, ...], out: TensorMeta, x: Value, *given: Any) -> Any:
    return node(kind, out, x, **dict(zip(names, given, strict=True)))


for _name, (_kind, *_attributes) in {
    "relu": ("Relu",),
    "leaky_relu": ("LeakyRelu", "alpha"),
    "elu": ("Elu", "alpha"),
    "sigmoid": ("Sigmoid",),
    "hardsigmoid": ("HardSigmoid", "alpha", "beta"),
    "hardswish": ("HardSwish",),
}.items():
    rule(_name, float32=True)(partial(_activation, _kind, tuple(_attributes)))


@rule("silu", "swish", float32=True)
def _silu(out: TensorMeta, x: Value) -> Value:
    return x * op.sigmoid(x)


@rule("gelu", float32=True)
def _gelu(out: TensorMeta, x: Value, approximate: bool) -> Value:
    return node("Gelu", out, x, approximate="tanh" if approximate else "none")


@rule("clip", float32=True)
def _clip(out: TensorMeta, x: Value, low: Any, high: Any) -> Value:
    return node("Clip", out, x, as_tensor(low, x.dtype), as_tensor(high, x.dtype))


def _softmax(kind: str, out: TensorMeta, x: Value, axis: int) -> Any:
    return None if out.dims == () else node(kind, out, x, axis=axis)


rule("softmax", float32=True)(partial(_softmax, "Softmax"))
rule("log_softmax", float32=True)(partial(_softmax, "LogSoftmax"))


@rule("mean", float32=True)
def _mean(out: TensorMeta, x: Value, axis: Any, keepdim: bool) -> Any:
    if not (axes := reduced_axes(x, axis)) or 0 in x.dims:
        return None
    if keepdim and axes == tuple(range(2, x.ndim)):
        return node("GlobalAveragePool", out, x)
    if any(x.dims[each] == DYNAMIC for each in axes):
        return None  # onnxruntime gives 0 for the mean of nothing.
    return node("ReduceMean", out, x, vector(axes), keepdims=int(keepdim))


@rule("cast")
def _cast(out: TensorMeta, x: Value, dtype: DType) -> Value | None:
    return primitive("cast", out, x, dtype) if dtype == dtypes.bool_ != x.dtype else None


@rule("shape64")
def _shape(out: TensorMeta, x: Any) -> Any:
    return None if x.type.is_static else node("Shape", out, x)


@rule("reshape")
def _reshape(out: TensorMeta, x: Value, shape: Any) -> Any:
    if isinstance(shape, Value) and not out.is_static:
        return node("Reshape", out, x, vector(shape))
    return None


@rule("reshape_as")
def _reshape_as(out: TensorMeta, x: Value, like: Value) -> Any:
    if out.dims is not None and out.dims.count(DYNAMIC) <= 1:
        return None
    return node("Reshape", out, x, op.shape64(like), allowzero=1)


@rule("expand_as")
def _expand_as(out: TensorMeta, x: Value, like: Value | None, shape: Ints) -> Any:
    if like is None or out.is_static:
        return None
    return primitive("expand", out, x, op.shape64(like))


@rule("full_like")
def _full_like(out: TensorMeta, x: Value, value: Any, *_: Any) -> Any:
    return None if out.is_static else op.expand_as(as_tensor(value, out.dtype), x)


@rule("unsqueeze")
def _unsqueeze(out: TensorMeta, x: Value, axes: Any) -> Any:
    if out.is_static or not is_static(axes):
        return None
    is_new = [False] * x.ndim
    for axis in axes:
        is_new.insert(axis_of(axis, len(is_new) + 1), True)
    return (
        node("Unsqueeze", out, x, vector([i for i, new in enumerate(is_new) if new])) if axes else x
    )


@rule("squeeze")
def _squeeze(out: TensorMeta, x: Value, axes: Any) -> Any:
    """A named axis of dynamic size is taken to be 1. The run fails if it is not."""
    if out.is_static or not is_static(axes):
        return None
    if not axes:
        return node("Squeeze", out, x)
    dropped = [i for i in sorted({axis % x.ndim for axis in axes}) if abs(x.dims[i]) == 1]
    out = TensorMeta(tuple(n for i, n in enumerate(x.dims) if i not in dropped), x.dtype)
    return node("Squeeze", out, x, vector(dropped)) if dropped else x


@rule("strided_slice")
def _strided_slice(
    out: TensorMeta, x: Value, axes: Ints, starts: Any, ends: Any, steps: Any
) -> Any:
    """ONNX clamps the start of a slice that goes down otherwise than Python does."""
    if not axes or not is_static(steps) or min(steps) < 0:
        return None
    return primitive("strided_slice", out, x, axes, starts, ends, steps)


@rule("pad3d", float32=True)
def _pad3d(out: TensorMeta, x: Value, paddings: Any, mode: str, fill: float, layout: str) -> Any:
    amounts = numbers(paddings)
    if any(isinstance(amount, int) and amount < 0 for amount in amounts):
        return None
    axes = (3, 2, 1) if has_channels_last(layout) else (4, 3, 2)
    inputs = vector([*amounts[::2], *amounts[1::2]]), as_tensor(fill, x.dtype), vector(axes)
    return node(
        "Pad", out, x, *inputs, mode={"replicate": "edge", "circular": "wrap"}.get(mode, mode)
    )


@rule("split")
def _split(out: list[TensorMeta], x: Value, sections: Any, axis: Any) -> Any:
    sizes = vector(section_sizes(x, sections, int(axis)))
    return list(nodes("Split", (x, sizes), out, axis=int(axis)))


def _index(index: Value) -> Value:
    return index if index.dtype == dtypes.int32 else converted(index, dtypes.int64)


@rule("index_select")
def _index_select(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return take(x, _index(op.reshape(index, (-1,))), axis % x.ndim)


@rule("embedding")
def _embedding(out: TensorMeta, x: Value, weight: Value, padding: int, sparse: bool) -> Any:
    return take(weight, _index(x), 0) if padding == -1 else None


@rule("take_along_axis")
def _take_along_axis(out: TensorMeta, x: Value, indices: Value, axis: int) -> Value:
    return node("GatherElements", out, x, _index(indices), axis=axis)


@rule("nonzero")
def _nonzero(out: TensorMeta, x: Value) -> Value:
    truth = converted(x, dtypes.bool_)
    if not x.ndim:
        return op.full((integer(truth), 0), 0, dtypes.int64)
    return op.transpose(node("NonZero", TensorMeta(out.shape[::-1], out.dtype), truth), (1, 0))


@rule("cumsum")
def _cumsum(
    out: TensorMeta, x: Value, axis: Any, flatten: bool, exclusive: bool, reverse: bool
) -> Any:
    if flatten or not x.ndim:
        return None
    return node("CumSum", out, x, integer(axis), exclusive=int(exclusive), reverse=int(reverse))


def _position(
    kind: str,
    out: TensorMeta,
    x: Value,
    axis: Any,
    keepdims: bool,
    flatten: bool,
    dtype: DType | None,
) -> Any:
    if flatten or not x.ndim:
        return None

    def first(kind: str, x: Value) -> Value:
        wide = TensorMeta(out.dims, dtypes.int64)
        return node(kind, wide, x, axis=int(axis), keepdims=int(keepdims))

    found = first(kind, x)
    if x.dtype in dtypes.FLOATS:  # onnxruntime skips a NaN.
        has_nan = op.any(is_nan := op.isnan(x), (int(axis),), keepdims)
        found = op.where(has_nan, first("ArgMax", op.cast(is_nan, dtypes.int32)), found)
    return converted(found, out.dtype)


rule("argmax")(partial(_position, "ArgMax"))
rule("argmin")(partial(_position, "ArgMin"))


@rule("topk")
def _topk(out: Any, x: Value, k: Any, axis: int, largest: bool, is_sorted: bool) -> Any:
    if not x.ndim or x.dtype in WIDER:
        return None
    return tuple(nodes("TopK", (x, vector([k])), out, axis=axis, largest=int(largest)))


@rule("reduce_as")
def _reduce_as(out: TensorMeta, x: Any, like: Value) -> Any:
    """The axes to sum are those where `like` turns out to have size 1."""
    if out.is_static:
        return None
    sizes = op.shape64(like)
    extra = integer(op.shape64(x).extent(0)) - sizes.extent(0)
    ones = op.concat([op.full((extra,), True, dtypes.bool_), op.equal(sizes, integer(1))], 0)
    kept = TensorMeta(x.type.dims and (DYNAMIC,) * x.ndim, x.dtype)
    total = node("ReduceSum", kept, x, vector(op.nonzero(ones)), noop_with_empty_axes=1)
    return node("Reshape", out, total, sizes, allowzero=1)


@rule("batch_norm", float32=True)
def _batch_norm(
    out: Any,
    x: Value,
    *args: Any,
    mean: Value,
    variance: Value,
    scale: Value | None,
    bias: Value | None,
    is_test: bool,
    epsilon: float,
    data_format: str,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> Any:
    is_frozen = use_global_stats or (is_test and not trainable_statistics)
    if has_channels_last(data_format) or not is_frozen:
        return None
    vectors = (*_affine(scale, bias, mean.extents()), mean, variance)
    vectors = [converted(each, x.dtype) for each in vectors]
    return node("BatchNormalization", out[0], x, *vectors, epsilon=epsilon), *batch_norm(x, *args)[
        1:
    ]


def _affine(scale: Value | None, bias: Value | None, sizes: Any) -> list[Value]:
    return [
        op.full(sizes, n, dtypes.float32)
        if x is None
        else reshaped(converted(x, dtypes.float32), sizes)
        for x, n in ((scale, 1), (bias, 0))
    ]


@rule("layer_norm", float32=True)
def _layer_norm(out: Any, x: Value, scale: Any, bias: Any, epsilon: float, axis: int) -> Any:
    weights = _affine(scale, bias, x.extents()[axis:])
    whole = node("LayerNormalization", out[0], x, *weights, axis=axis, epsilon=epsilon)
    return whole, *layer_norm(x, scale, bias, epsilon, axis)[1:]


@rule("instance_norm", float32=True)
def _instance_norm(out: Any, x: Value, scale: Any, bias: Any, epsilon: float) -> Any:
    if x.ndim < 3:
        return None
    weights = _affine(scale, bias, (x.extent(1),))
    whole = node("InstanceNormalization", out[0], x, *weights, epsilon=epsilon)
    return whole, *instance_norm(x, scale, bias, epsilon)[1:]


@rule("conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose", float32=True)
def _conv_transpose(
    out: TensorMeta, x: Value, w: Value, layer: ConvLayer, output_padding: Ints, output_size: Sizes
) -> Value | None:
    how = layer.sliding()
    if output_size != () or how.same or has_channels_last(layer.data_format):
        return None
    extra = [*(output_padding or [0] * len(how.strides))]
    return node("ConvTranspose", out, x, w, output_padding=extra, **sliding(w, how))


@rule("convolution_input_adjoint", float32=True)
def _input_adjoint(out: TensorMeta, y: Value, filter: Value, size: IntArray, how: Sliding) -> Value:
    before, after = spread_margins(y, spatial_size(filter), numbers(size), how)
    covered = TensorMeta((*out.shape[:2], *[DYNAMIC] * len(how.strides)), out.dtype)
    spread = node("ConvTranspose", covered, y, filter, **sliding(filter, how.unpadded()))
    return padded(spread, before, after)


def _pool(
    kind: str, out: TensorMeta, x: Value, how: Pooling, exclusive: bool = True
) -> Value | None:
    sizes, is_inclusive = x.dims[2:], not exclusive
    if not is_static(how.window) or len(sizes) > 3:
        return None
    if how.placement == "adaptive" and set(how.window) == {1}:
        return node(f"Global{kind}", out, x)
    window, strides, pads, placement = how.evenly(sizes) or how
    if placement == "adaptive" or (placement == "same" and DYNAMIC in sizes):
        return None
    if placement == "same":
        pads = [amount for axis in how.axes(sizes) for amount in (axis.before, axis.after)]
    # ONNX has no window that is all padding, and counts padding otherwise at the far end.
    overhang = [stride - 1 if placement == "ceil" else 0 for stride in strides]
    for length, before, after, more in zip(window, pads[::2], pads[1::2], overhang):
        if max(before, after + more) >= length or (is_inclusive and (more or before != after)):
            return None
    form = {"kernel_shape": [*window], "strides": [*strides], "pads": [*pads[::2], *pads[1::2]]}
    form |= {"count_include_pad": 1} if is_inclusive else {}
    return node(kind, out, x, ceil_mode=int(placement == "ceil"), **form)


rule("max_pool", float32=True)(partial(_pool, "MaxPool"))
rule("average_pool", float32=True)(partial(_pool, "AveragePool"))


@rule("nearest_interp", "bilinear_interp", float32=True)
def _resize(
    out: TensorMeta,
    x: Value,
    *,
    out_size: Value | None,
    size_tensor: list[Value] | None,
    scale_tensor: Value | None,
    data_format: str,
    out_h: int,
    out_w: int,
    scale: Sequence[float],
    interp_method: str,
    align_corners: bool,
    align_mode: int,
) -> Any:
    """Only where Resize is sure to read the same pixels: it rounds coordinates in its own way."""
    if x.ndim != 4 or has_channels_last(data_format) or scale_tensor is not None:
        return None
    how = (
        {"mode": "nearest", "nearest_mode": "floor"}
        if interp_method == "nearest"
        else {"mode": "linear"}
    )
    is_plain = interp_method == "nearest" or align_mode == 1
    alignment = (
        "align_corners" if align_corners else "asymmetric" if is_plain else "pytorch_half_pixel"
    )
    how["coordinate_transformation_mode"] = alignment
    if scale and out_size is None and not size_tensor:
        if any(factor not in (2, 4, 8, 16, 32) for factor in scale) or (
            align_corners and interp_method == "nearest"
        ):
            return None
        factors = op.assign_value((4,), dtypes.float32, (1, 1, scale[0], scale[-1]))
        return node("Resize", out, x, None, factors, **how)
    if interp_method == "nearest":
        return None
    sizes = size_tensor or (
        (out_h, out_w) if out_size is None else op.expand(vector(out_size), (2,))
    )
    return node(
        "Resize", out, x, None, None, op.concat([vector(x.extents()[:2]), vector(sizes)], 0), **how
    )

"""Ops that ONNX has as a whole. None leaves an op to the shared rules."""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.families.conv_layers import ConvLayer
from xdsl_pir.ops.families.convolution import spread_margins
from xdsl_pir.ops.families.interpolation import Resizing
from xdsl_pir.ops.families.joining import section_sizes
from xdsl_pir.ops.families.normalization import BatchNorm, batch_norm, instance_norm, layer_norm
from xdsl_pir.ops.families.search import Search
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import has_channels_last
from xdsl_pir.ops.lib.primitives import (
    WIDER,
    integer,
    meta_of,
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
from xdsl_pir.ops.value import IntArray, Scalar, Size, Sizes, Value

from ...lowering.evaluator import lowerer
from .primitives import node, nodes, sliding, vector

Metas = Sequence[TensorMeta]
Results = tuple[Value | list[Value] | None, ...] | None
"""Of a rule for an op with several."""

OVERRIDES: dict[str, Callable[..., object]] = {}


def rule(*names: str, float32: bool = False) -> Callable[[Rule], Rule]:
    """With `float32`, the rule is only for an op whose first operand has that dtype."""

    def decorate(function: Rule) -> Rule:
        def for_float32(
            named: Callable[..., object], out: object, x: Value, *args: object
        ) -> object:
            return named(out, x, *args) if x.dtype == dtypes.float32 else None

        for name in names:
            named = with_named_args(name, function, leading=1)
            OVERRIDES[name] = partial(for_float32, named) if float32 else named
        return function

    return decorate


def _activation(
    kind: str, names: tuple[str, ...], out: TensorMeta, x: Value, *given: float
) -> Value:
    return node(kind, out, x, **dict(zip(names, given, strict=True)))


for _name, (_kind, *_attributes) in {
    "relu": ("Relu",),
    "leaky_relu": ("LeakyRelu", "alpha"),
    "elu": ("Elu", "alpha"),
    "sigmoid": ("Sigmoid",),
    "hardsigmoid": ("HardSigmoid", "alpha", "beta"),
}.items():
    rule(_name, float32=True)(partial(_activation, _kind, tuple(_attributes)))


@rule("hardswish", float32=True)
def _hardswish(out: TensorMeta, x: Value) -> Value | None:
    """HardSwish rounds otherwise in the last bit, which quantization may make a whole level."""
    made = (each.key.data for each in lowerer().top.ops if isinstance(each, ExternalOp))
    return None if "onnx.QuantizeLinear" in made else node("HardSwish", out, x)


@rule("silu", "swish", float32=True)
def _silu(out: TensorMeta, x: Value) -> Value:
    return x * op.sigmoid(x)


@rule("gelu", float32=True)
def _gelu(out: TensorMeta, x: Value, approximate: bool) -> Value:
    return node("Gelu", out, x, approximate="tanh" if approximate else "none")


@rule("clip", float32=True)
def _clip(out: TensorMeta, x: Value, low: Scalar, high: Scalar) -> Value:
    return node("Clip", out, x, as_tensor(low, x.dtype), as_tensor(high, x.dtype))


def _softmax(kind: str, out: TensorMeta, x: Value, axis: int) -> Value | None:
    return None if out.dims == () else node(kind, out, x, axis=axis)


rule("softmax", float32=True)(partial(_softmax, "Softmax"))
rule("log_softmax", float32=True)(partial(_softmax, "LogSoftmax"))


@rule("mean", float32=True)
def _mean(out: TensorMeta, x: Value, axis: IntArray, keepdim: bool) -> Value | None:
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
def _shape(out: TensorMeta, x: Value) -> Value | None:
    return None if meta_of(x).is_static else node("Shape", out, x)


@rule("reshape")
def _reshape(out: TensorMeta, x: Value, shape: IntArray) -> Value | None:
    if isinstance(shape, Value) and not out.is_static:
        return node("Reshape", out, x, vector(shape))
    return None


@rule("reshape_as")
def _reshape_as(out: TensorMeta, x: Value, like: Value) -> Value | None:
    if out.dims is not None and out.dims.count(DYNAMIC) <= 1:
        return None
    return node("Reshape", out, x, op.shape64(like), allowzero=1)


@rule("expand_as")
def _expand_as(out: TensorMeta, x: Value, like: Value | None, shape: Ints) -> Value | None:
    if like is None or out.is_static:
        return None
    return primitive("expand", out, x, op.shape64(like))


@rule("full_like")
def _full_like(out: TensorMeta, x: Value, value: Scalar, *_: object) -> Value | None:
    return None if out.is_static else op.expand_as(as_tensor(value, out.dtype), x)


@rule("unsqueeze")
def _unsqueeze(out: TensorMeta, x: Value, axes: Ints) -> Value | None:
    if out.is_static or not is_static(axes):
        return None
    is_new = [False] * x.ndim
    for axis in axes:
        is_new.insert(axis_of(axis, len(is_new) + 1), True)
    added = [i for i, new in enumerate(is_new) if new]
    return node("Unsqueeze", out, x, vector(added)) if added else x


@rule("squeeze")
def _squeeze(out: TensorMeta, x: Value, axes: Ints) -> Value | None:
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
    out: TensorMeta, x: Value, axes: Ints, starts: IntArray, ends: IntArray, steps: Ints
) -> Value | None:
    """ONNX clamps the start of a slice that goes down otherwise than Python does."""
    if not axes or not is_static(steps) or min(steps) < 0:
        return None
    return primitive("strided_slice", out, x, axes, starts, ends, steps)


@rule("pad3d", float32=True)
def _pad3d(
    out: TensorMeta, x: Value, pads: IntArray, mode: str, fill: float, layout: str
) -> Value | None:
    amounts = numbers(pads)
    if any(isinstance(amount, int) and amount < 0 for amount in amounts):
        return None
    axes = (3, 2, 1) if has_channels_last(layout) else (4, 3, 2)
    inputs = vector([*amounts[::2], *amounts[1::2]]), as_tensor(fill, x.dtype), vector(axes)
    mode = {"replicate": "edge", "circular": "wrap"}.get(mode, mode)
    return node("Pad", out, x, *inputs, mode=mode)


@rule("split")
def _split(out: list[TensorMeta], x: Value, sections: IntArray, axis: Size) -> list[Value]:
    sizes = vector(section_sizes(x, sections, int(axis)))
    return list(nodes("Split", (x, sizes), out, axis=int(axis)))


def _index(index: Value) -> Value:
    return index if index.dtype == dtypes.int32 else converted(index, dtypes.int64)


@rule("index_select")
def _index_select(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return take(x, _index(op.reshape(index, (-1,))), axis % x.ndim)


@rule("embedding")
def _embedding(
    out: TensorMeta, x: Value, weight: Value, padding: int, sparse: bool
) -> Value | None:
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
    out: TensorMeta, x: Value, axis: Size, flatten: bool, exclusive: bool, reverse: bool
) -> Value | None:
    if flatten or not x.ndim:
        return None
    return node("CumSum", out, x, integer(axis), exclusive=int(exclusive), reverse=int(reverse))


def _position(kind: str, out: TensorMeta, x: Value, how: Search) -> Value | None:
    if how.flatten or not x.ndim:
        return None

    def first(kind: str, x: Value) -> Value:
        wide = TensorMeta(out.dims, dtypes.int64)
        return node(kind, wide, x, axis=int(how.axis), keepdims=int(how.keepdims))

    found = first(kind, x)
    if x.dtype in dtypes.FLOATS:  # onnxruntime skips a NaN.
        has_nan = op.any(is_nan := op.isnan(x), (int(how.axis),), how.keepdims)
        found = op.where(has_nan, first("ArgMax", op.cast(is_nan, dtypes.int32)), found)
    return converted(found, out.dtype)


rule("argmax")(partial(_position, "ArgMax"))
rule("argmin")(partial(_position, "ArgMin"))


@rule("topk")
def _topk(out: Metas, x: Value, k: Size, *, axis: int, largest: bool) -> Results:
    if not x.ndim or x.dtype in WIDER:
        return None
    return tuple(nodes("TopK", (x, vector([k])), out, axis=axis, largest=int(largest)))


@rule("reduce_as")
def _reduce_as(out: TensorMeta, x: Value, like: Value) -> Value | None:
    """The axes to sum are those where `like` turns out to have size 1."""
    if out.is_static:
        return None
    sizes = op.shape64(like)
    extra = integer(op.shape64(x).extent(0)) - sizes.extent(0)
    ones = op.concat([op.full((extra,), True, dtypes.bool_), op.equal(sizes, integer(1))], 0)
    kept = TensorMeta(meta_of(x).dims and (DYNAMIC,) * x.ndim, x.dtype)
    total = node("ReduceSum", kept, x, vector(op.nonzero(ones)), noop_with_empty_axes=1)
    return node("Reshape", out, total, sizes, allowzero=1)


@rule("batch_norm", float32=True)
def _batch_norm(
    out: Metas, x: Value, mean: Value, variance: Value, scale: Value, bias: Value, how: BatchNorm
) -> Results:
    if has_channels_last(how.data_format) or not how.uses_running:
        return None
    vectors = (*_affine(scale, bias, mean.extents()), mean, variance)
    vectors = [converted(each, x.dtype) for each in vectors]
    whole = node("BatchNormalization", out[0], x, *vectors, epsilon=how.epsilon)
    return whole, *batch_norm(x, mean, variance, scale, bias, how)[1:]


def _affine(scale: Value | None, bias: Value | None, sizes: Sizes) -> list[Value]:
    dtype = dtypes.float32
    return [
        op.full(sizes, n, dtype) if x is None else reshaped(converted(x, dtype), sizes)
        for x, n in ((scale, 1), (bias, 0))
    ]


@rule("layer_norm", float32=True)
def _layer_norm(
    out: Metas, x: Value, scale: Value | None, bias: Value | None, epsilon: float, axis: int
) -> Results:
    weights = _affine(scale, bias, x.extents()[axis:])
    whole = node("LayerNormalization", out[0], x, *weights, axis=axis, epsilon=epsilon)
    return whole, *layer_norm(x, scale, bias, epsilon, axis)[1:]


@rule("instance_norm", float32=True)
def _instance_norm(
    out: Metas, x: Value, scale: Value | None, bias: Value | None, epsilon: float
) -> Results:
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


_TRANSFORMATIONS = {
    "corners": "align_corners",
    "origin": "asymmetric",
    "centers": "pytorch_half_pixel",
}


@rule("nearest_interp", "bilinear_interp", float32=True)
def _resize(out: TensorMeta, x: Value, how: Resizing) -> Value | None:
    """Only where Resize is sure to read the same pixels: it rounds coordinates in its own way."""
    if x.ndim != 4 or has_channels_last(how.data_format) or how.scale_tensor is not None:
        return None
    is_nearest = how.interp_method == "nearest"
    form = {"mode": "nearest", "nearest_mode": "floor"} if is_nearest else {"mode": "linear"}
    form["coordinate_transformation_mode"] = _TRANSFORMATIONS[how.alignment(form["mode"])]
    if how.scale and how.out_size is None and not how.size_tensor:
        is_exact = all(factor in (2, 4, 8, 16, 32) for factor in how.scale)
        if not is_exact or (how.align_corners and is_nearest):
            return None
        factors = op.assign_value((4,), dtypes.float32, (1, 1, how.scale[0], how.scale[-1]))
        return node("Resize", out, x, None, factors, **form)
    if is_nearest:
        return None
    sizes = how.size_tensor or (
        (how.out_h, how.out_w) if how.out_size is None else op.expand(vector(how.out_size), (2,))
    )
    shape = op.concat([vector(x.extents()[:2]), vector(sizes)], 0)
    return node("Resize", out, x, None, None, shape, **form)

"""For `native-primitives`: products, convolutions and pooling in forms that have generated code."""

from collections.abc import Sequence
from math import gcd, prod
from typing import Any

from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.windows import Slide, slides
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.ops.value import Value

from .rewrites import reshaped, rewrites
from .tensors import FLOATS

Ints = Sequence[int]

_SMALL_FILTER, _MOST_PARTS = 1 << 15, 8
_CACHED = 1 << 21
"""A vector times a larger matrix is a sum of rows, which reads the matrix in order."""
_FEW_SAMPLES = 4
"""So few vectors are better multiplied by a matrix as a reduction than as a product."""


def _inner_products(x: Value, y: Value) -> Value:
    """Of each row of x with each row of y."""
    return op.sum(op.unsqueeze(x, (-2,)) * op.unsqueeze(y, (-3,)), (-1,), x.dtype, True)


@rewrites("matmul")
def _matmul(result: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value | None:
    if x.dtype != y.dtype or x.dtype not in FLOATS:
        return None
    if x.ndim == 1:
        return reshaped(op.matmul(op.reshape(x, (1, -1)), y, False, turn_y), result.shape)
    if y.ndim == 1:
        return reshaped(op.matmul(x, op.reshape(y, (1, -1)), turn_x, True), result.shape)
    if y.ndim == 2 and not turn_y and prod(result.shape[:-1]) == 1 and prod(y.dims) > _CACHED:
        return reshaped(op.sum(op.reshape(x, (-1, 1)) * y, (0,), x.dtype, True), result.shape)
    if turn_x or not (result.shape[-1] == 1 or (turn_y and prod(result.shape[:-1]) == 1)):
        return None
    rows = y if turn_y else op.reshape(y, (*y.dims[:-2], 1, -1))
    return reshaped(_inner_products(x, rows), result.shape)


def _axes(
    size: Ints, window: Ints, strides: Ints, pads: Ints, dilations: Ints, same: bool
) -> list[Slide]:
    return slides(tuple(size), window, strides, pads, dilations, "same" if same else "floor")


def _with_height(x: Value) -> Value:
    return op.unsqueeze(x, (2,))


def _as_2d(strides: Ints, pads: Ints, dilations: Ints, groups: int, same: bool) -> tuple[Any, ...]:
    return (1, *strides), (0, 0, *pads), (1, *dilations), groups, same


@rewrites("convolution")
def _convolution(
    result: TensorMeta,
    x: Value,
    filter: Value,
    strides: Ints,
    pads: Ints,
    dilations: Ints,
    groups: int,
    same: bool,
) -> Value | None:
    if x.ndim == 3:
        as_2d = _as_2d(strides, pads, dilations, groups, same)
        out = op.convolution(_with_height(x), _with_height(filter), *as_2d)
        return reshaped(out, result.shape)
    sizes = (*x.dims[2:], *filter.dims[2:], *result.shape[2:])
    if set(sizes) != {1} or groups != 1 or any(pads):
        return None
    vectors, matrix = op.flatten(x, 1, -1), op.flatten(filter, 1, -1)
    if x.dims[0] <= _FEW_SAMPLES:
        return reshaped(_inner_products(vectors, matrix), result.shape)
    return reshaped(op.matmul(vectors, matrix, False, True), result.shape)


@rewrites("convolution_filter_adjoint")
def _filter_adjoint(result: TensorMeta, x: Value, y: Value, size: Ints, *rest: Any) -> Value | None:
    """A small filter is too little to share among threads, so parts of the batch become groups."""
    if x.ndim == 3:
        wide = _with_height(x), _with_height(y), (1, *size), *_as_2d(*rest)
        return reshaped(op.convolution_filter_adjoint(*wide), result.shape)
    strides, pads, dilations, groups, same = rest
    parts = gcd(x.dims[0], _MOST_PARTS)
    if x.ndim != 4 or groups != 1 or parts == 1 or prod(result.shape) > _SMALL_FILTER:
        return None
    x, y = (op.reshape(v, (v.dims[0] // parts, -1, *v.dims[2:])) for v in (x, y))
    each = op.convolution_filter_adjoint(x, y, size, strides, pads, dilations, parts, same)
    return reshaped(op.sum(op.reshape(each, (parts, -1)), (0,), x.dtype, True), result.shape)


@rewrites("convolution_input_adjoint")
def _input_adjoint(
    result: TensorMeta, y: Value, filter: Value, size: Ints, *attributes: Any
) -> Value | None:
    """A convolution by the mirrored filter, or with strides a product that is then folded."""
    if y.ndim == 3:
        wide = _with_height(y), _with_height(filter), (1, *size), *_as_2d(*attributes)
        return reshaped(op.convolution_input_adjoint(*wide), result.shape)
    if y.ndim != 4:
        return None
    strides, pads, dilations, groups, same = attributes
    filters, channels, *window = filter.dims
    axes = _axes(size, window, strides, pads, dilations, same)
    by_group = op.reshape(filter, (groups, filters // groups, channels, -1))
    spans = [(axis.window - 1) * axis.dilation for axis in axes]
    full = [span - pad for span, axis in zip(spans, axes) for pad in (axis.before, axis.after)]
    if set(strides) == {1} and min(full) >= 0:
        mirrored = op.flip(op.transpose(by_group, (0, 2, 1, 3)), (3,))
        mirrored = op.reshape(mirrored, (groups * channels, -1, *window))
        return op.convolution(y, mirrored, strides, full, dilations, groups, False)
    gradients = op.reshape(y, (y.dims[0], groups, filters // groups, -1))
    columns = op.matmul(op.flatten(by_group, 2, 3), gradients, True, False)
    return _folded(op.flatten(columns, 1, 2), axes)


def _folded(columns: Value, axes: list[Slide]) -> Value:
    size, window, strides, dilations, before, after, _ = zip(*axes)
    return op.fold(columns, size, window, strides, (*before, *after), dilations)


def _evenly(x: Shape, result: Shape, how: str) -> Any:
    """Adaptive pooling that divides its input has a fixed window."""
    if how != "adaptive" or any(size % count for size, count in zip(x[2:], result[2:])):
        return None
    steps = [size // count for size, count in zip(x[2:], result[2:])]
    return steps, steps, [0] * 2 * len(steps), "floor"


@rewrites("max_pool")
def _max_pool(
    result: TensorMeta, x: Value, window: Ints, strides: Ints, pads: Ints, how: str
) -> Value | None:
    fixed = _evenly(x.dims, result.shape, how)
    return fixed and op.max_pool(x, *fixed)


@rewrites("average_pool")
def _average_pool(
    result: TensorMeta, x: Value, window: Ints, strides: Ints, pads: Ints, how: str, exclusive: bool
) -> Value | None:
    fixed = _evenly(x.dims, result.shape, how)
    return fixed and op.average_pool(x, *fixed, exclusive=exclusive)


@rewrites("average_pool_adjoint")
def _average_adjoint(
    result: TensorMeta,
    y: Value,
    size: Ints,
    window: Ints,
    strides: Ints,
    pads: Ints,
    how: str,
    exclusive: bool,
) -> Value | None:
    """Without padding all windows have one area."""
    if fixed := _evenly(result.shape, y.dims, how):
        window, strides, pads, how = fixed
    if y.ndim != 4 or how != "floor" or any(pads):
        return None
    shares = op.reshape(y / prod(window), (*y.dims[:2], 1, -1))
    columns = op.expand(shares, (-1, -1, prod(window), -1))
    return _folded(op.flatten(columns, 1, 2), _axes(size, window, strides, pads, (1, 1), False))

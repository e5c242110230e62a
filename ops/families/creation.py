"""Ops that make a tensor from numbers."""

import math
from collections.abc import Sequence

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import check_one_element
from ..lib.network import at_least, known, largest_or_zero, select
from ..lib.numbers import Tensor, convert, number_as
from ..lib.primitives import counted_positions, expanded, integer, numbers
from ..lib.sizes import as_tensor, converted, positions
from ..lowering import literal
from ..meta import DYNAMIC, UNKNOWN, Ints, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..symbolic import is_symbolic
from ..value import IntArray, Number, Scalar, Size, Value

_Numbers = Sequence[Number]


def _or_float32(dtype: DType | None) -> DType:
    return dtypes.float32 if dtype is None else dtype


def _checked(shape: Ints) -> Shape:
    if any(size is not UNKNOWN and size < 0 for size in shape):
        raise OpError("a size in 'shape' is negative")
    return tuple(map(known, shape))


@type_rule("full")
def full_type(shape: Ints, value: Number, dtype: DType | None, place: str) -> TensorMeta:
    return TensorMeta(None if shape is UNKNOWN else _checked(shape), _or_float32(dtype))


@kernel("full")
def full(shape: Shape, value: Number, dtype: DType | None, place: str) -> Array:
    number = number_as(value, _or_float32(dtype))
    return np.full(_checked(shape), number) if shape else number


@lowering("full")
def full_lowering(out: TensorMeta, shape: IntArray, value: Scalar, *_: object) -> Value:
    return expanded(as_tensor(value, out.dtype), numbers(shape))


@type_rule("full_like")
def full_like_type(x: TensorMeta, value: Number, dtype: DType | None, place: str) -> TensorMeta:
    return TensorMeta(x.dims, x.dtype if dtype is None else dtype)


@kernel("full_like")
def full_like_kernel(x: Array, value: Number, dtype: DType | None, place: str) -> Array:
    return np.full(x.shape, number_as(value, x.dtype if dtype is None else dtype))


@composite("full_like")
def full_like(x: Value, value: Scalar, dtype: DType | None, place: str) -> Value:
    return op.full(x.extents(), value, x.dtype if dtype is None else dtype, place)


@composite("full_with_tensor")
def full_with_tensor(value: Value, shape: IntArray, dtype: DType | None) -> Value:
    return op.full(shape, value, dtype)


@gradient("full_with_tensor", "value")
def full_with_tensor_grad(value: Value, out_grad: Value) -> Value:
    return op.reshape_as(op.sum(out_grad), value)


@composite("empty")
def empty(shape: IntArray, dtype: DType | None, place: str) -> Value:
    return op.full(shape, 0, dtype, place)


@composite("empty_like")
def empty_like(x: Value, dtype: DType | None, place: str) -> Value:
    return op.full_like(x, 0, dtype, place)


@type_rule("assign_value")
def assign_value_type(shape: Shape, dtype: DType | None, values: _Numbers, *_: str) -> TensorMeta:
    if math.prod(_checked(shape)) != len(values):
        raise OpError(f"{len(values)} values do not fill the shape {list(shape)}")
    return TensorMeta(tuple(shape), _or_float32(dtype))


@kernel("assign_value")
def assign_value(shape: Shape, dtype: DType | None, values: _Numbers, *_: str) -> Array:
    return convert(np.array(values), _or_float32(dtype)).reshape(shape)


@lowering("assign_value")
def assign_value_lowering(out: TensorMeta, *, values: _Numbers) -> Value:
    return literal(assign_value(out.shape, out.dtype, values))


@composite("full_int_array")
def full_int_array(value: Ints, dtype: DType | None, place: str) -> Value:
    return op.assign_value((len(value),), dtype, value, place)


@type_rule("arange", "linspace")
def range_type(
    start: TensorMeta, end: TensorMeta, spacing: TensorMeta, dtype: DType | None, place: str
) -> TensorMeta:
    for meta, name in ((start, "start"), (end, "end"), (spacing, "step or number")):
        check_one_element(meta, name)
    return TensorMeta((DYNAMIC,), start.dtype if dtype is None else dtype)


def _counting_dtype(start: Tensor, end: Tensor, step: Tensor, dtype: DType | None) -> DType:
    """As in Paddle, there are ten steps of 0.7 to 7 in float32, though that 0.7 is less."""
    involved = {start.dtype, end.dtype, step.dtype, start.dtype if dtype is None else dtype}
    return dtypes.float32 if involved == {dtypes.float32} else dtypes.float64


@kernel("arange")
def arange(start: Array, end: Array, step: Array, dtype: DType | None, place: str) -> Array:
    first, last, stride = start.item(), end.item(), step.item()
    if stride == 0 or not all(map(math.isfinite, (first, last, stride))):
        raise OpError(f"cannot count from {first} to {last} in steps of {stride}")
    exact = isinstance(first + last + stride, int)
    rounded = _counting_dtype(start, end, step, dtype).type
    steps = (rounded(last) - rounded(first)) / rounded(stride)
    count = -((first - last) // stride) if exact else math.ceil(steps)
    counted = first + np.arange(max(count, 0)) * stride
    return counted.astype(start.dtype if dtype is None else dtype)


@lowering("arange")
def arange_lowering(out: TensorMeta, start: Value, end: Value, step: Value, *_: object) -> Value:
    is_exact = all(x.dtype in dtypes.INTEGERS for x in (start, end, step))
    wide = dtypes.int64 if is_exact else dtypes.float64
    counting = wide if is_exact else _counting_dtype(start, end, step, out.dtype)
    first, last, stride = (as_tensor(x, counting) for x in (start, end, step))
    start, step = (as_tensor(x, wide) for x in (start, step))
    if is_exact and (start.data, step.data) == (0, 1):
        return converted(counted_positions(last), out.dtype)
    count = -((first - last) // stride) if is_exact else op.ceil((last - first) / stride)
    return converted(start + converted(positions(integer(count)), wide) * step, out.dtype)


@type_rule("iota")
def iota_type(count: int) -> TensorMeta:
    return TensorMeta(_checked((count,)), dtypes.int64)


@composite("iota")
def iota(count: Size) -> Value:
    return positions(count if isinstance(count, Value) else int(count))


@kernel("linspace")
def linspace(start: Array, stop: Array, number: Array, dtype: DType | None, place: str) -> Array:
    if number.item() < 0:
        raise OpError(f"'number' must not be negative, but is {number.item()}")
    spaced = np.linspace(start.item(), stop.item(), int(number.item()))
    return spaced.astype(start.dtype if dtype is None else dtype)


@lowering("linspace")
def linspace_lowering(
    out: TensorMeta, start: Value, stop: Value, number: Value, *_: object
) -> Value:
    start, stop = (as_tensor(x, dtypes.float64) for x in (start, stop))
    steps, last = positions(integer(number)), at_least(integer(number) - 1, 1)
    step = (stop - start) / converted(last, dtypes.float64)
    spaced = converted(steps, dtypes.float64) * step + start
    return converted(op.where(op.equal(steps, last), stop, spaced), out.dtype)


@composite("eye")
def eye(num_rows: Size, num_columns: Size, dtype: DType | None, place: str) -> Value:
    rows, columns = (
        integer(n) if isinstance(n, Value) else n if is_symbolic(n) else int(n)
        for n in (num_rows, num_columns)
    )
    if isinstance(columns, Value):
        columns = op.where(columns < 0, integer(rows), columns)
    elif columns == -1:
        columns = rows
    if any(not isinstance(n, Value) and n < 0 for n in (rows, columns)):
        raise OpError("the numbers of rows and columns must not be negative")
    ones = op.equal(op.unsqueeze(positions(rows), (1,)), positions(columns))
    return op.cast(ones, _or_float32(dtype))


@composite("sequence_mask")
def sequence_mask(x: Value, max_len: Scalar, out_dtype: DType | None) -> Value:
    lengths = converted(op.ceil(x) if x.dtype in dtypes.FLOATS else x, dtypes.int64)
    if isinstance(max_len, int) and max_len >= 0:
        width = max_len
    else:
        longest = largest_or_zero(lengths)
        given = integer(max_len)
        width = select(given < 0, longest, given)
    return op.cast(positions(width) < op.unsqueeze(lengths, (-1,)), out_dtype or dtypes.int64)


@batching("full", "full_with_tensor", attributes=True)
def full_batching(batch: Batch, *, value: Scalar) -> Value | None:
    (out,) = batch.out
    if not (isinstance(value, Batched) and out.is_static):
        return None
    column = batch.reshaped(converted(value.whole, out.dtype), (1,) * out.ndim)
    return op.expand(column, (batch.size, *out.shape))

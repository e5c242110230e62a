"""The primitives as lowerings use them: on any sizes, and folded where the data is known."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .. import dtypes
from ..dtypes import DType
from ..errors import NotStaticError
from ..generated import api as op
from ..lowering import UnsupportedError, Values, literal, loop, primitive, require, try_primitive
from ..meta import DYNAMIC, Shape, TensorMeta
from ..registry import lookup, lowering
from ..value import IntArray, Scalar, Size, Sizes, Value
from .numbers import broadcast_meta
from .sizes import as_tensor, axes_of, converted, interleaved, is_static, moved, replaced

NO_INDEX = 2**31 - 1
"""Above any index. onnxruntime before 1.32 misorders 64-bit integers from 2**31 on."""

WIDER = {
    **dict.fromkeys((dtypes.bool_, dtypes.uint8, dtypes.int8, dtypes.int16), dtypes.int32),
    **dict.fromkeys((dtypes.float16, dtypes.bfloat16), dtypes.float32),
}
"""The dtype in which primitives compute."""


def dims_of(sizes: Sizes) -> Shape:
    return tuple(DYNAMIC if isinstance(size, Value) else size for size in sizes)


def meta_of(x: Value) -> TensorMeta:
    assert isinstance(x.meta, TensorMeta)
    return x.meta


def plain(size: Size) -> Size:
    """A number if it is known, else a 0-D int64 tensor."""
    if not isinstance(size, Value):
        return size
    if size.formulas is not None:
        return size.formulas.item()
    return int(size) if size.data is not None else integer(size)


def integer(number: Scalar) -> Value:
    return as_tensor(number, dtypes.int64)


def numbers(array: IntArray) -> list[Size]:
    """The elements of an `IntArray`, each as `plain` gives it."""
    if isinstance(array, Value):
        flat = op.reshape(array, (-1,))
        array = [take(flat, integer(index), 0) for index in range(int(flat.extent(0)))]
    return [plain(item) for item in array]


def reduced_axes(x: Value, axis: IntArray) -> tuple[int, ...]:
    return tuple(sorted(axes_of(map(int, numbers(axis)), x.ndim))) or tuple(range(x.ndim))


def elementwise(name: str, *operands: Value, attributes: Sequence[object] = ()) -> Value:
    """A primitive whose result has the dtype of its last operand."""
    out = broadcast_meta(operands[-1].dtype, *map(meta_of, operands))
    return primitive(name, out, *operands, *attributes)


def primitive_or(
    formula: Callable[..., Value] | None, name: str, out: TensorMeta, *operands: Value
) -> Value:
    """Where the target lacks the op, the formula serves for real numbers."""
    if (result := try_primitive(name, out, *operands)) is not None:
        return result
    if formula is None or out.dtype in dtypes.COMPLEXES:
        raise UnsupportedError(f"there is no {name} of {operands[0].dtype.name}")
    return formula(*operands)


def lower_elementwise(name: str, formula: Callable[..., Value] | None = None) -> None:
    """Make an op without attributes a primitive, with a formula for targets that lack it."""
    inputs = range(len(lookup(name).spec.inputs))
    lowering(name, promotes=inputs)(partial(primitive_or, formula, name))


def reshaped(x: Value, sizes: Sizes) -> Value:
    """Unlike in `reshape`, a 0 is a size like any other."""
    sizes = [plain(size) for size in sizes]
    out = TensorMeta(dims_of(sizes), x.dtype)
    if out.is_static and x.meta == out:
        return x
    if out.is_static and (x.data is not None or 0 in out.shape):
        return literal(
            np.zeros(out.shape, out.dtype) if x.data is None else x.data.reshape(out.shape)
        )
    return primitive("reshape", out, x, sizes)


def expanded(x: Value, sizes: Sizes) -> Value:
    out = TensorMeta(dims_of(sizes), x.dtype)
    return x if out.is_static and x.meta == out else primitive("expand", out, x, sizes)


def take(x: Value, index: Value, axis: int) -> Value:
    if x.data is not None and index.data is not None and index.data.size <= x.data.size:
        return literal(x.data.take(index.data, axis, mode="wrap"))
    out = TensorMeta(replaced(x.dims, axis, *index.dims), x.dtype)
    if out.is_static and (0 in out.shape or 0 in x.dims):
        return op.full(out.shape, 0, out.dtype)
    return primitive("take_slices", out, x, index, axis)


def scattered(x: Value, index: Value, parts: Value, combine: str, axis: int = 0) -> Value:
    """As `scatter_rows`, along any axis."""
    if 0 in parts.dims:
        return x
    x, rows = moved(x, axis, 0), moved(parts, axis, 0)
    return moved(primitive("scatter_rows", meta_of(x), x, index, rows, combine), 0, axis)


def added_at(index: Value, parts: Value, axis: int, length: Size) -> Value:
    """The adjoint of `take`, for an axis of this length."""
    zeros = op.full(replaced(parts.extents(), axis, length), 0, parts.dtype)
    return scattered(zeros, index, parts, "add", axis)


def from_front(index: Value, size: Size) -> Value:
    """Indices that may count from the end, as int64 ones that do not."""
    index, size = converted(index, dtypes.int64), integer(size)
    require(lambda: (index >= -size) & (index < size))
    return op.where(index < 0, index + size, index)


def padded(x: Value, before: Sizes, after: Sizes, fill: Scalar = 0) -> Value:
    """The amounts are for the last axes. A negative one crops."""
    before, after = ([0] * (x.ndim - len(side)) + [*map(plain, side)] for side in (before, after))
    for axis, amounts in enumerate(zip(before, after)):
        first, last = (-n if is_static(n) and n < 0 else 0 for n in amounts)
        if first or last:
            x = op.strided_slice(x, (axis,), (first,), (-last or 2**63 - 1,), (1,))
    before, after = ([max(n, 0) if is_static(n) else n for n in s] for s in (before, after))
    if all(is_static(amount) and not amount for amount in (*before, *after)):
        return x
    parts = zip(x.dims, dims_of(before), dims_of(after))
    out = TensorMeta(tuple(-1 if min(part) < 0 else sum(part) for part in parts), x.dtype)
    return primitive("pad", out, x, interleaved(before, after), as_tensor(fill, x.dtype))


def counted_positions(count: Value) -> Value:
    """0, 1, ... up to a count that is not known yet."""
    out, bounds = TensorMeta((DYNAMIC,), dtypes.int64), (integer(0), count, integer(1))
    if (found := try_primitive("arange", out, *bounds, out.dtype, "cpu")) is None:
        raise NotStaticError("the length of a range is only known at run time")
    return found


def counted_loop(count: Size, step: Callable[..., Values], *values: object) -> Values:
    """Repeats `values = step(i, *values)` for each i below `count`."""
    end = integer(count)

    def body(i: Value, *values: Value) -> tuple[Value, Values]:
        return i + 1 < end, (i + 1, *step(i, *values))

    return loop(end > 0, (integer(0), *values), body)[1:]


def where_known(condition: Value, x: Value, y: Value) -> Value:
    """`where`, which gives the very `x` or `y` if the condition is known."""
    return op.where(condition, x, y) if condition.data is None else x if condition.data else y


def is_before(x: Value, y: Value) -> Value:
    """In the order of a sort, where NaN comes last."""
    return (x < y) | (op.isnan(y) & ~op.isnan(x))


def neutral(combine: str, dtype: DType) -> float:
    """The number that a reduction by this elementwise op starts from."""
    if combine in ("add", "multiply"):
        return int(combine == "multiply")
    if dtype in dtypes.INTEGERS:
        return np.iinfo(dtype).min if combine == "maximum" else np.iinfo(dtype).max
    return -np.inf if combine == "maximum" else np.inf


COMBINERS = {"sum": "add", "prod": "multiply", "max": "maximum", "min": "minimum"}
"""The elementwise op of each reduction."""

"""The table of shared rules, and the helpers for sizes and indices that they use.

A rule takes the type of the op's result, or a tuple of several, and then the op's args. Known
values fold as they go, so one rule serves both fixed and dynamic sizes.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import as_tensor, converted, replaced
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import Rule
from xdsl_pir.ops.value import Value

from ..graph import Tensor
from ..target import Sizes, dims_of, target

RULES: dict[str, Callable[..., Any]] = {}
COMPUTING: dict[str, tuple[int, ...]] = {}
"""The operands, by position, that reach the op's rule promoted, and at least 32 bits wide."""
NO_INDEX = 2**31 - 1
"""Above any index. onnxruntime before 1.32 misorders 64-bit integers from 2**31 on."""

WIDER = {
    **dict.fromkeys((dtypes.bool_, dtypes.uint8, dtypes.int8, dtypes.int16), dtypes.int32),
    **dict.fromkeys((dtypes.float16, dtypes.bfloat16), dtypes.float32),
}


def rule(*names: str, computes: tuple[int, ...] = ()) -> Callable[[Rule], Rule]:
    def decorate(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, function))
        COMPUTING.update(dict.fromkeys(names if computes else (), computes))
        return function

    return decorate


def plain(size: Any) -> Any:
    """A number if it is known, else a 0-D int64 tensor."""
    if not isinstance(size, Tensor):
        return size
    return int(size) if size.data is not None else integer(size)


def integer(number: Any) -> Any:
    return as_tensor(number, dtypes.int64)


def numbers(array: Any) -> list[Any]:
    """The elements of an `IntArray`."""
    if isinstance(array, Value):
        flat = op.reshape(array, (-1,))
        array = [take(flat, integer(index), 0) for index in range(int(flat.extent(0)))]
    return [plain(item) for item in array]


def reshaped(x: Any, sizes: Sizes) -> Any:
    """Unlike in `reshape`, a 0 is a size like any other."""
    sizes = [plain(size) for size in sizes]
    out = TensorMeta(dims_of(sizes), x.dtype)
    if x.data is not None and out.is_static:
        return x if x.type == out else target().constant(x.data.reshape(out.shape))
    if out.is_static and 0 in out.shape:
        return target().constant(np.zeros(out.shape, out.dtype))
    return x if out.is_static and x.type == out else target().reshape(out, x, sizes)


def along(vector: Value, axis: int, rank: int) -> Value:
    """Shaped so that its first axis broadcasts as `axis` of `rank`."""
    trailing = rank - axis - vector.ndim
    return op.unsqueeze(vector, (-1,) * trailing) if trailing else vector


def take(x: Any, index: Any, axis: int) -> Any:
    if x.data is not None and index.data is not None and index.data.size <= x.data.size:
        return target().constant(x.data.take(index.data, axis, mode="wrap"))
    out = TensorMeta(replaced(x.dims, axis, *index.dims), x.dtype)
    if out.is_static and (0 in out.shape or 0 in x.dims):
        return op.full(out.shape, 0, out.dtype)
    return target().take(out, x, index, axis)


def from_front(index: Value, size: Any) -> Value:
    """Indices that may count from the end, as int64 ones that do not."""
    index, size = converted(index, dtypes.int64), integer(size)
    target().require(lambda: (index >= -size) & (index < size))
    return op.where(index < 0, index + size, index)


def padded(x: Any, before: Sequence[Any], after: Sequence[Any], fill: Any = 0) -> Any:
    """The amounts are for the last axes. A negative one crops."""
    before, after = ([0] * (x.ndim - len(side)) + [*map(plain, side)] for side in (before, after))
    for axis, amounts in enumerate(zip(before, after)):
        first, last = (-n if isinstance(n, int) and n < 0 else 0 for n in amounts)
        if first or last:
            x = op.strided_slice(x, (axis,), (first,), (-last or 2**63 - 1,), (1,))
    before, after = ([max(n, 0) if isinstance(n, int) else n for n in s] for s in (before, after))
    if all(isinstance(amount, int) and not amount for amount in (*before, *after)):
        return x
    parts = zip(x.dims, dims_of(before), dims_of(after))
    out = TensorMeta(tuple(-1 if min(part) < 0 else sum(part) for part in parts), x.dtype)
    return target().pad(out, x, before, after, as_tensor(fill, x.dtype))

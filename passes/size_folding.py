"""For `fold-constants`: ops on the symbolic sizes that `shape` gives, as far as they stay sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from math import prod
from typing import Any

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.symbolic import has_symbols, larger, smaller

_WIDE = (dtypes.int32, dtypes.int64)
_MOVING = {
    *("assign", "concat", "expand", "flatten", "flip", "gather", "index_select", "reshape"),
    *("share_data", "slice", "split", "split_with_num", "squeeze", "stack", "strided_slice"),
    *("unbind", "unsqueeze", "unstack"),
}
"""Each element of a result is one of the first operand's."""
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "maximum": larger,
    "minimum": smaller,
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less_than": operator.lt,
    "less_equal": operator.le,
    "greater_than": operator.gt,
    "greater_equal": operator.ge,
}


def holds_sizes(data: Any) -> bool:
    """Known data with a symbolic size in it is an array of Python objects."""
    if isinstance(data, list):
        return any(map(holds_sizes, data))
    return data is not None and data.dtype == object


def fold_sizes(op: pd_op.TableOp, known: Mapping[SSAValue, Any]) -> Any:
    """The data of the op's one result, or None if that is not for folding."""
    name, first = op.definition.name, op.operands[0]
    if name in ("shape", "shape64", "numel") and is_tensor(first.type):
        shape = tensor_meta(first.type).shape  # It is symbolic, and so has no unknown size.
        return (
            size_array([prod(shape)], ()) if name == "numel" else size_array(shape, (len(shape),))
        )
    if len(op.results) != 1 or not all(value in known for value in op.operands):
        return None
    data, *others = (known[x] if isinstance(x, SSAValue) else x for x in op.arguments())
    if has_symbols(others) or len(op.operands) != len(op.definition.spec.inputs):
        return None
    if name in _MOVING:
        return None if holds_sizes(others[: len(op.operands) - 1]) else _moved(op, data, others)
    if not all(tensor_meta(x.type).dtype in _WIDE for x in op.operands if is_tensor(x.type)):
        return None
    if name in _COMPARISONS:
        return _each(_COMPARISONS[name], data, others[0]).astype(bool)
    if not is_tensor(op.results[0].type) or tensor_meta(op.results[0].type).dtype not in _WIDE:
        return None
    if name in ("floor_divide", "remainder") and not all(others[0].flat):
        return None
    if name in _ARITHMETIC:
        return _each(_ARITHMETIC[name], data, others[0])
    if name == "scale":
        scale, bias, is_after = others
        if not all(isinstance(n, int | float) and float(n).is_integer() for n in (scale, bias)):
            return None
        shift = int(bias) * (1 if is_after else int(scale))
        return _each(lambda size: size * int(scale) + shift, data)
    if name == "prod" and data.ndim == 1:
        return size_array([prod(data.tolist())], tensor_meta(op.results[0].type).shape)
    return data if name == "cast" else None


def size_array(items: Any, shape: tuple[int, ...]) -> Array:
    """numpy would ask each item for its value."""
    array = np.empty(len(items), object)
    for index, item in enumerate(items):
        array[index] = item
    return array.reshape(shape)


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    spread = np.broadcast_arrays(*arrays)
    return size_array(
        [*map(function, *(each.ravel().tolist() for each in spread))], spread[0].shape
    )


def _moved(op: pd_op.TableOp, data: Any, others: list[Any]) -> Any:
    """The kernel moves the elements' positions in a list."""
    items: list[int] = []

    def positions(array: Any) -> Any:
        if isinstance(array, list):
            return [*map(positions, array)]
        items.extend(array.ravel().tolist())
        return np.arange(len(items) - array.size, len(items)).reshape(array.shape)

    def picked(array: Any) -> Any:
        if isinstance(array, list):
            return [*map(picked, array)]
        return size_array([items[index] for index in array.flat], array.shape)

    return picked(fold(op.definition, [positions(data), *others])[0])


def emit_sizes(emitter: Emitter, data: Array, dtype: dtypes.DType) -> SSAValue | Array:
    """Ops that give these sizes. If none is symbolic, an array of them."""
    sizes, limits = data.ravel().tolist(), np.iinfo(dtype)
    # Where a size does not fit, the op would wrap it around. This also guards against that.
    if not has_symbols(sizes) or not all(limits.min <= size <= limits.max for size in sizes):
        bits = np.array([int(size) % 2**64 for size in sizes], np.uint64)
        return bits.astype(dtype).reshape(data.shape)
    if len(sizes) == 1:
        return emitter.call("full", (data.shape, sizes[0], dtype, "cpu")).results[0]
    parts = [emitter.call("full", ((1,), size, dtype, "cpu")).results[0] for size in sizes]
    vector = emitter.call("concat", (parts, 0)).results[0]
    return vector if data.ndim == 1 else emitter.call("reshape", (vector, data.shape)).results[0]

"""Folds ops on symbolic sizes, such as those that `shape` gives, as far as they stay sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.lib.primitives import COMBINERS
from xdsl_pir.ops.meta import Meta, TensorMeta
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.symbolic import has_symbols, is_symbolic, larger, smaller

_OF_SIZES = (dtypes.int32, dtypes.int64)
_LARGEST_HINT = 1 << 40
_MOVING = {
    *("assign", "concat", "expand", "flatten", "flip", "gather", "index_select", "reshape"),
    *("share_data", "slice", "split", "split_with_num", "squeeze", "stack", "strided_slice"),
    *("unbind", "unsqueeze", "unstack"),
}
"""Each element of a result is one of the first operand's."""
_ARITHMETIC: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "maximum": larger,
    "minimum": smaller,
    "where": lambda condition, x, y: x if condition else y,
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


def fold_sizes(definition: OpDef, args: Sequence[Any], result: Meta) -> Any:
    """The data of an op's one result, or None if that is not for folding.

    The args are as for `fold`, and arrays of sizes may be among them."""
    data = _computed(definition, args, result)
    if isinstance(data, np.ndarray) and isinstance(result, TensorMeta):
        return data if fits_dtype(data, result.dtype) else None
    return data


def fits_dtype(data: Array, dtype: dtypes.DType) -> bool:
    """An op would wrap a larger number around. A hash of a size, say, is better left to the op."""
    if not holds_sizes(data):
        return True
    least, most = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype in _OF_SIZES else (1, 0)
    if any(is_symbolic(size) and abs(size.hint) > _LARGEST_HINT for size in data.flat):
        return False
    return all(least <= size <= most for size in data.flat)


def _computed(definition: OpDef, args: Sequence[Any], result: Meta) -> Any:
    name, count, (data, *others) = definition.name, len(definition.spec.inputs), args
    if has_symbols(others) or any(isinstance(each, np.ndarray) for each in args[count:]):
        return None
    if name in _MOVING:
        return None if holds_sizes([*args[1:count]]) else _moved(definition, data, others)
    if not isinstance(result, TensorMeta) or not all(map(_is_whole, args[:count])):
        return None
    if name in _COMPARISONS:
        return _each(_COMPARISONS[name], data, others[0]).astype(bool)
    if result.dtype not in _OF_SIZES:
        return None
    if name in ("floor_divide", "remainder") and not all(others[0].flat):
        return None
    if name in _ARITHMETIC:
        return _each(_ARITHMETIC[name], *args[:count])
    if name == "scale":
        scale, bias, is_after = others
        if not all(isinstance(n, int | float) and float(n).is_integer() for n in (scale, bias)):
            return None
        shift = int(bias) * (1 if is_after else int(scale))
        return _each(lambda size: size * int(scale) + shift, data)
    if name in COMBINERS and data.ndim == 1 and data.size:
        return size_array([reduce(_ARITHMETIC[COMBINERS[name]], data.tolist())], result.shape)
    return data if name == "cast" else None


def _is_whole(data: Any) -> bool:
    return isinstance(data, np.ndarray) and data.dtype.kind in "biO"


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


def _moved(definition: OpDef, data: Any, others: list[Any]) -> Any:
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

    return picked(fold(definition, [positions(data), *others])[0])


def emit_sizes(emitter: Emitter, data: Array, dtype: dtypes.DType) -> SSAValue | Array:
    """Ops that give these sizes. If none is symbolic, an array of them."""
    if not has_symbols(sizes := data.ravel().tolist()):
        return data.astype(dtype)
    if len(sizes) == 1:
        return emitter.call("full", (data.shape, sizes[0], dtype, "cpu")).results[0]
    parts = [emitter.call("full", ((1,), size, dtype, "cpu")).results[0] for size in sizes]
    vector = emitter.call("concat", (parts, 0)).results[0]
    return vector if data.ndim == 1 else emitter.call("reshape", (vector, data.shape)).results[0]

"""Sums of many floats whose error does not grow with their number.

Adding n terms one after another can be wrong by n roundings, and stops changing at all once the
total is 2**24 times a term: in bfloat16, 256 times. numpy avoids that, by pairwise summation, only
along contiguous memory. Here no run of additions is longer than `_LONGEST_RUN`, or else it has a
wider dtype.
"""

import math

import numpy as np

from .. import dtypes
from ..dtypes import Array, DType
from .numbers import HALVES

_LONGEST_RUN = 128
_DOUBLED = {dtypes.float32: dtypes.float64, dtypes.complex64: dtypes.complex128}


def total(x: Array, axes: tuple[int, ...], keepdim: bool) -> Array:
    """In the dtype of `x`. The error is at most 128 roundings for each factor of 128 terms."""
    if x.size <= _LONGEST_RUN or x.dtype not in _DOUBLED:
        return np.add.reduce(x, axes, x.dtype, keepdims=keepdim)
    # The last axes of a contiguous array are one stretch of memory, which numpy sums pairwise.
    first = x.ndim
    while x.flags.c_contiguous and first - 1 in axes:
        first -= 1
    strided = [axis for axis in axes if axis < first]
    if math.prod([x.shape[axis] for axis in strided]) <= _LONGEST_RUN:
        return np.add.reduce(x, axes, keepdims=keepdim)
    if first < x.ndim:
        x = np.add.reduce(x, tuple(range(first, x.ndim)), keepdims=True)
    for axis in sorted(strided):
        x = _in_blocks(x, axis)
    return x if keepdim else x.squeeze(axes)


def _in_blocks(x: Array, axis: int) -> Array:
    """Cut the axis into slabs and add those, until it is short. Each step is a plain reduction."""
    x = x.swapaxes(0, axis)
    while len(x) > _LONGEST_RUN:
        thickness = -(-len(x) // _LONGEST_RUN)
        whole = len(x) - len(x) % thickness
        rest, x = x[whole:], np.add.reduce(x[:whole].reshape(-1, thickness, *x.shape[1:]))
        x[: len(rest)] += rest
    return np.add.reduce(x, keepdims=True).swapaxes(0, axis)


def accumulator(dtype: DType, terms: int) -> DType:
    """The dtype in which so many terms may be added one after another."""
    if terms <= _LONGEST_RUN:
        return dtypes.float32 if dtype in HALVES else dtype
    return dtypes.float64 if dtype in HALVES else _DOUBLED.get(dtype, dtype)


def add_at(target: Array, axis: int, index: Array, updates: Array) -> None:
    """Add each slice of `updates` to a C-contiguous array, at an `index` that is not negative."""
    index, wide = index.reshape(-1), target.dtype
    if wide in HALVES or (wide in _DOUBLED and index.size > _LONGEST_RUN):
        wide = accumulator(wide, np.bincount(index).max(initial=0))
    if wide == target.dtype:
        _add_in_turn(target, axis, index, updates)
        return
    # Only the slices that get something are widened: the target may be a large table.
    used, index = np.unique(index, return_inverse=True)
    sums = target.take(used, axis).astype(wide, order="C")
    _add_in_turn(sums, axis, index, updates.astype(wide))
    target.swapaxes(0, axis)[used] = sums.swapaxes(0, axis)


def _add_in_turn(target: Array, axis: int, index: Array, updates: Array) -> None:
    """`np.add.at` is only fast on vectors, so this works on positions in the flat array."""
    outer, inner = math.prod(target.shape[:axis]), math.prod(target.shape[axis + 1 :])
    rows = np.arange(outer)[:, None] * target.shape[axis] + index
    flat = (rows[..., None] * inner + np.arange(inner)).reshape(-1)
    np.add.at(target.reshape(-1), flat, updates.reshape(-1))

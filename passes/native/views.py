"""Follows a chain of views back to the buffer that they look at."""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from xdsl.ir import SSAValue

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.compute import kernel_of
from xdsl_pir.ops.families.slicing import clamped, ends_of
from xdsl_pir.ops.lib.sizes import axes_of
from xdsl_pir.ops.meta import Ints, Shape
from xdsl_pir.ops.symbolic import hint, same

from .kinds import Kind, kind_of
from .tensors import name_of, shape_of

Runs = list[tuple[int, int]]
"""Sizes and strides of axes, with neighbours merged where one stride serves both."""


class View(NamedTuple):
    """The offset and the strides count elements of `root`."""

    root: SSAValue
    offset: int
    shape: Shape
    strides: tuple[int, ...]


def dense_strides(shape: Shape) -> tuple[int, ...]:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def runs_of(shape: Sequence[int], strides: Sequence[int]) -> Runs:
    runs: Runs = []
    for size, stride in zip(shape, strides):
        if same(size, 1):
            continue
        if runs and same(runs[-1][1], size * stride):
            runs[-1] = (runs[-1][0] * size, stride)
        else:
            runs.append((size, stride))
    return runs


def broadcast_strides(own: Shape, strides: Sequence[int], shape: Shape) -> tuple[int, ...]:
    kept = [0 if same(size, 1) else stride for size, stride in zip(own, strides)]
    return *[0] * (len(shape) - len(kept)), *kept


def view_of(value: SSAValue) -> View | None:
    """None if no strides give the value."""
    chain: list[OpCall] = []
    while isinstance(op := value.owner, OpCall) and kind_of(op) is Kind.VIEW:
        chain.append(op)
        value = op.operands[0]
    view: View | None = View(value, 0, shape_of(value), dense_strides(shape_of(value)))
    for op in reversed(chain):
        view = view and _RULES.get(name_of(op), _probed)(view, op, shape_of(op.results[0]))
    return view


def _reshaped(view: View, op: OpCall, shape: Shape) -> View | None:
    """From the last axis on, each takes its share of a run. None may lie across two."""
    runs, strides = runs_of(view.shape, view.strides), list[int]()
    left, stride = 1, 1
    if len(runs) == 1:  # Symbolic sizes may divide each other only thanks to a guard.
        dense = tuple(each * runs[0][1] for each in dense_strides(shape))
        return view._replace(shape=shape, strides=dense)
    for size in reversed(shape):
        if same(left, 1) and not same(size, 1):
            if not runs:
                return None
            left, stride = runs.pop()
        if hint(left) % hint(size) or not same(left // size * size, left):
            return None
        strides.append(stride)
        left, stride = left // size, stride * size
    return view._replace(shape=shape, strides=tuple(reversed(strides)))


def _transposed(view: View, op: OpCall, shape: Shape) -> View:
    strides = tuple(view.strides[axis] for axis in op.argument("perm"))
    return view._replace(shape=shape, strides=strides)


def _expanded(view: View, op: OpCall, shape: Shape) -> View:
    return view._replace(shape=shape, strides=broadcast_strides(view.shape, view.strides, shape))


def _ranged(view: View, shape: Shape, axes: Ints, parts: Sequence[slice], dropped: Ints) -> View:
    offset, strides, rank = view.offset, list(view.strides), len(view.shape)
    for axis, part in zip(axes_of(axes, rank), parts):
        offset += clamped(view.shape[axis], part)[0] * strides[axis]
        strides[axis] *= part.step
    kept = tuple(each for axis, each in enumerate(strides) if axis not in axes_of(dropped, rank))
    return View(view.root, offset, shape, kept)


def _flipped(view: View, op: OpCall, shape: Shape) -> View:
    axes = op.argument("axis")
    return _ranged(view, shape, axes, [slice(-1, -(2**63), -1)] * len(axes), ())


def _sliced(view: View, op: OpCall, shape: Shape) -> View:
    _, axes, starts, ends, _, dropped = op.arguments()
    parts = [slice(*pair, 1) for pair in zip(starts, ends_of(axes, starts, ends, dropped))]
    return _ranged(view, shape, axes, parts, dropped)


def _stepped(view: View, op: OpCall, shape: Shape) -> View:
    _, axes, *bounds = op.arguments()
    return _ranged(view, shape, axes, [*map(slice, *bounds)], ())


def _probed(view: View, op: OpCall, shape: Shape) -> View | None:
    """A user's op shows its strides on an array of one untouched byte per element."""
    buffer = np.empty(prod(shape_of(view.root)), np.uint8)
    probe = as_strided(buffer[view.offset :], [*map(int, view.shape)], [*map(int, view.strides)])
    probe = kernel_of(op.definition)(probe, *op.arguments()[1:])
    if not np.may_share_memory(probe, buffer):
        return None
    return View(view.root, probe.ctypes.data - buffer.ctypes.data, shape, probe.strides)


_RULES: dict[str, Callable[[View, OpCall, Shape], View | None]] = {
    "reshape": _reshaped,
    "transpose": _transposed,
    "expand": _expanded,
    "flip": _flipped,
    "slice": _sliced,
    "strided_slice": _stepped,
}

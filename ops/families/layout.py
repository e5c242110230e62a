"""Ops that arrange the same elements in another shape or order, or repeat them."""

import math
from collections.abc import Sequence

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched, aligned, batch_along, listed, shifted
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import check_broadcasts_to, same_dtype
from ..lib.network import at_least
from ..lib.numbers import broadcast_meta
from ..lib.primitives import expanded, integer, numbers, plain, reshaped, take
from ..lib.sizes import (
    Item,
    agree,
    axes_of,
    axis_of,
    interleaved,
    is_static,
    positions,
    product,
    size_of,
    text,
)
from ..lowering import primitive
from ..meta import DYNAMIC, UNKNOWN, Ints, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Size, Sizes, Value, constant


def _reshaped(given: Shape, asked: Ints) -> Shape:
    """As in Paddle, a 0 copies the input's size, unless the input is empty."""

    def refusal(cause: str) -> OpError:
        shown = ", ".join("?" if size is UNKNOWN else str(size) for size in asked)
        return OpError(f"cannot reshape {text(given)} to [{shown}]: {cause}")

    known = {axis: size for axis, size in enumerate(asked) if size is not UNKNOWN}
    free = [axis for axis, size in known.items() if size < 0]
    if len(free) > 1 or any(known[axis] != -1 for axis in free):
        raise refusal("one size may be -1, and no other may be negative")
    copied = [] if 0 in given else [axis for axis, size in known.items() if size == 0]
    if any(axis >= len(given) for axis in copied):
        if DYNAMIC not in given:
            raise refusal("a 0 has no size to copy")
        copied = []
    sizes = [
        given[axis] if axis in copied else known.get(axis, DYNAMIC) for axis in range(len(asked))
    ]
    have = [size for axis, size in enumerate(given) if axis not in copied]
    want = [size for axis, size in enumerate(sizes) if axis not in copied and axis not in free]
    if DYNAMIC in have or DYNAMIC in want:
        return tuple(sizes)
    if free and 0 in want:
        have, want = [size for size in have if size], [size for size in want if size]
    total, part = math.prod(have), math.prod(want)
    if total % part if free else total != part:
        raise refusal("the numbers of elements differ")
    for axis in free:
        sizes[axis] = total // part
    return tuple(sizes)


@type_rule("reshape")
def reshape_type(x: TensorMeta, shape: Ints) -> TensorMeta:
    given = (DYNAMIC,) * (len(shape) + 1) if x.dims is None else x.dims
    return TensorMeta(_reshaped(given, shape), x.dtype)


@kernel("reshape")
def reshape(x: Array, shape: Shape) -> Array:
    if shape and min(shape) > 0 and math.prod(shape) == x.size:
        return x.reshape(shape)
    return x.reshape(_reshaped(x.shape, shape))


@type_rule("reshape_as")
def reshape_as_type(x: TensorMeta, target: TensorMeta) -> TensorMeta:
    if x.is_static and target.is_static and size_of(x.shape) != size_of(target.shape):
        raise OpError(f"{x} and {target} differ in their numbers of elements")
    return TensorMeta(target.dims, x.dtype)


@composite("reshape_as")
def reshape_as(x: Value, target: Value) -> Value:
    return op.reshape(x, target.extents())


@kernel("reshape_as")
def reshape_as_kernel(x: Array, target: Array) -> Array:
    return x.reshape(target.shape)


@gradient("reshape", "x")
@gradient("squeeze", "x")
@gradient("unsqueeze", "x")
@gradient("flatten", "x")
def reshape_grad(x: Value, out_grad: Value) -> Value:
    return op.reshape_as(out_grad, x)


@lowering("reshape")
def reshape_lowering(out: TensorMeta, x: Value, shape: IntArray) -> Value:
    if out.shape.count(DYNAMIC) <= 1 and 0 not in out.shape:
        return x if x.meta == out and out.ndim <= 1 else reshaped(x, out.shape)
    given = [x.extent(axis) if size == 0 else size for axis, size in enumerate(numbers(shape))]
    return reshaped(x, [size if n == DYNAMIC else n for size, n in zip(given, out.shape)])


def _permutation(perm: Ints, rank: int) -> tuple[int, ...]:
    if len(perm) != rank:
        raise OpError(f"'perm' {list(perm)} does not list the axes of a tensor of rank {rank}")
    return axes_of(perm, rank)


@type_rule("transpose")
def transpose_type(x: TensorMeta, perm: Ints) -> TensorMeta:
    dims = (DYNAMIC,) * len(perm) if x.dims is None else x.dims
    return TensorMeta(tuple(dims[axis] for axis in _permutation(perm, len(dims))), x.dtype)


kernel("transpose")(np.ndarray.transpose)


@gradient("transpose", "x")
def transpose_grad(out_grad: Value, perm: Ints) -> Value:
    order = _permutation(perm, len(perm))
    return op.transpose(out_grad, tuple(map(order.index, range(len(order)))))


@lowering("transpose")
def transpose_lowering(out: TensorMeta, x: Value, perm: Ints) -> Value:
    order = axes_of(perm, len(perm))
    return x if list(order) == sorted(order) else primitive("transpose", out, x, order)


def _squeezed(shape: Shape, axis: IntArray) -> list[int]:
    """The axes that may go: those of size 1, and those whose size is not yet known."""
    named = {axis_of(item, len(shape)) for item in axis} or range(len(shape))
    return [index for index, size in enumerate(shape) if index in named and agree(size, 1)]


@type_rule("squeeze")
def squeeze_type(x: TensorMeta, axis: Ints) -> TensorMeta:
    dropped = _squeezed(x.shape, axis)
    if any(x.shape[index] == DYNAMIC for index in dropped):
        return TensorMeta(None, x.dtype)
    return TensorMeta(tuple(s for i, s in enumerate(x.shape) if i not in dropped), x.dtype)


@kernel("squeeze")
def squeeze_kernel(x: Array, axis: Ints) -> Array:
    return x.squeeze(tuple(_squeezed(x.shape, axis)))


@composite("squeeze")
def squeeze(x: Value, axis: IntArray) -> Value:
    dropped = [index for index in _squeezed(x.dims, axis) if int(x.extent(index)) == 1]
    return op.reshape(x, tuple(x.extent(i) for i in range(x.ndim) if i not in dropped))


def _unsqueezed(sizes: Sequence[Item], axis: IntArray) -> tuple[Item | int, ...]:
    result: list[Item | int] = list(sizes)
    for item in axis:
        result.insert(axis_of(int(item), len(result) + 1), 1)
    return tuple(result)


@type_rule("unsqueeze")
def unsqueeze_type(x: TensorMeta, axis: Ints) -> TensorMeta:
    dims = _unsqueezed(x.shape, axis) if is_static(axis) else (DYNAMIC,) * (x.ndim + len(axis))
    return TensorMeta(dims, x.dtype)


@kernel("unsqueeze")
def unsqueeze_kernel(x: Array, axis: Ints) -> Array:
    return x.reshape(_unsqueezed(x.shape, axis))


@composite("unsqueeze")
def unsqueeze(x: Value, axis: IntArray) -> Value:
    return op.reshape(x, _unsqueezed(x.extents(), axis))


@composite("flatten")
def flatten(x: Value, start_axis: int, stop_axis: int) -> Value:
    if x.ndim == 0:
        return op.reshape(x, (1,))
    start, stop = axis_of(start_axis, x.ndim), axis_of(stop_axis, x.ndim) + 1
    if start >= stop:
        raise OpError(f"'start_axis' ({start_axis}) lies after 'stop_axis' ({stop_axis})")
    sizes = x.extents()
    return op.reshape(x, (*sizes[:start], product(sizes[start:stop]), *sizes[stop:]))


def _expanded(given: Shape, asked: Ints) -> Shape:
    extra = len(asked) - len(given)
    if extra < 0:
        raise OpError(f"cannot expand {text(given)} to the lower rank {len(asked)}")
    sizes = []
    for axis, size in enumerate(asked, -extra):
        own = given[axis] if axis >= 0 else 1
        if size is UNKNOWN:
            sizes.append(DYNAMIC if own == 1 else own)
        elif size < (-1 if axis >= 0 else 0):
            raise OpError(f"cannot expand {text(given)} to a size of {size} at axis {axis + extra}")
        else:
            sizes.append(own if size == -1 else size)
    check_broadcasts_to(given, tuple(sizes))
    return tuple(sizes)


@type_rule("expand")
def expand_type(x: TensorMeta, shape: Ints) -> TensorMeta:
    given = (DYNAMIC,) * len(shape) if x.dims is None else x.dims
    return TensorMeta(_expanded(given, shape), x.dtype)


@kernel("expand")
def expand(x: Array, shape: Shape) -> Array:
    return x if x.shape == shape else np.broadcast_to(x, _expanded(x.shape, shape))


@type_rule("expand_as")
def expand_as_type(x: TensorMeta, y: TensorMeta | None, target_shape: Shape) -> TensorMeta:
    if y is None:
        return expand_type(x, target_shape)
    if x.dims is not None and y.dims is not None:
        check_broadcasts_to(x.dims, y.dims)
    return TensorMeta(y.dims, x.dtype)


@kernel("expand_as")
def expand_as_kernel(x: Array, y: Array | None, target_shape: Shape) -> Array:
    return expand(x, target_shape if y is None else y.shape)


@composite("expand_as")
def expand_as(x: Value, y: Value | None, target_shape: Shape) -> Value:
    return op.expand(x, target_shape if y is None else y.extents())


@gradient("expand", "x")
@gradient("expand_as", "x")
def expand_grad(x: Value, out_grad: Value) -> Value:
    return op.reduce_as(out_grad, x)


@lowering("expand")
def expand_lowering(out: TensorMeta, x: Value, shape: IntArray) -> Value:
    sizes = []
    for axis, (size, known) in enumerate(zip(numbers(shape), out.shape), x.ndim - out.ndim):
        if known == DYNAMIC and axis >= 0:
            size = plain(op.where(integer(size) < 0, integer(x.extent(axis)), integer(size)))
        sizes.append(size if known == DYNAMIC else known)
    return expanded(x, sizes)


@type_rule("broadcast_tensors")
def broadcast_tensors_type(input: list[TensorMeta]) -> list[TensorMeta]:
    return [broadcast_meta(meta.dtype, *input) for meta in input]


@kernel("broadcast_tensors")
def broadcast_tensors(input: list[Array]) -> list[Array]:
    shape = np.broadcast_shapes(*(x.shape for x in input))
    return [expand(x, shape) for x in input]


@gradient("broadcast_tensors", "input")
def broadcast_tensors_grad(input: list[Value], out_grad: list[Value]) -> list[Value]:
    return list(map(op.reduce_as, out_grad, input))


@lowering("broadcast_tensors")
def broadcast_tensors_lowering(out: list[TensorMeta], inputs: list[Value]) -> list[Value]:
    if out[0].is_static:
        return [op.expand(x, out[0].shape) for x in inputs]
    whole = constant(0, dtypes.int32)
    for x in inputs:
        whole = whole + op.full_like(x, 0, dtypes.int32)
    return [op.expand_as(x, whole) for x in inputs]


@composite("meshgrid")
def meshgrid(inputs: list[Value]) -> list[Value]:
    same_dtype(inputs)
    if any(x.ndim > 1 for x in inputs):
        raise OpError("every input must be a vector or 0-D")
    grid = tuple(product(x.extents()) for x in inputs)
    return [
        op.expand(op.reshape(x, (grid[axis], *[1] * (len(grid) - axis - 1))), grid)
        for axis, x in enumerate(inputs)
    ]


def _tiling(x: Value, repeat_times: IntArray) -> tuple[Sizes, Sizes]:
    """The number of copies and the size, for each axis of the result."""
    if isinstance(repeat_times, Value):
        repeat_times = op.unbind(op.reshape(repeat_times, (-1,)))
    copies = [_count(count) for count in repeat_times]
    rank = max(x.ndim, len(copies))
    return [1] * (rank - len(copies)) + copies, [1] * (rank - x.ndim) + list(x.extents())


def _count(count: Size) -> Size:
    if isinstance(count, Value):
        return op.cast(op.reshape(count, ()), np.dtype(np.int64))
    if count < 0:
        raise OpError(f"cannot repeat {count} times")
    return count


@composite("tile")
def tile(x: Value, repeat_times: IntArray) -> Value:
    copies, sizes = _tiling(x, repeat_times)
    spread = op.reshape(x, interleaved([1] * len(sizes), sizes))
    tiled = op.expand(spread, interleaved(copies, sizes))
    return op.reshape(tiled, tuple(map(product, zip(copies, sizes))))


@gradient("tile", "x")
def tile_grad(x: Value, out_grad: Value, repeat_times: IntArray) -> Value:
    copies, sizes = _tiling(x, repeat_times)
    apart = op.reshape(out_grad, interleaved(copies, sizes))
    return op.reshape_as(op.sum(apart, tuple(range(0, apart.ndim, 2))), x)


@type_rule("flip")
def flip_type(x: TensorMeta, axis: Ints) -> TensorMeta:
    axes_of(axis, x.ndim)
    return x


@kernel("flip")
def flip(x: Array, axis: Ints) -> Array:
    axes = axes_of(axis, x.ndim)
    return np.flip(x, axes) if axes else x  # Of a 0-D array, numpy would give a copy, not a view.


@lowering("flip")
def flip_lowering(out: TensorMeta, x: Value, axes: Ints) -> Value:
    for axis in axes_of(axes, x.ndim):
        x = take(x, integer(x.extent(axis)) - 1 - positions(x.extent(axis)), axis)
    return x


@type_rule("roll")
def roll_type(x: TensorMeta, shifts: Ints, axis: Ints) -> TensorMeta:
    if shifts is not UNKNOWN and len(shifts) != max(len(axis), 1):
        raise OpError(f"{len(shifts)} shifts do not go with {len(axis)} axes")
    for item in axis:
        axis_of(item, x.ndim)
    return x


@kernel("roll")
def roll_kernel(x: Array, shifts: Ints, axis: Ints) -> Array:
    return np.roll(x, shifts, tuple(axis) if axis and x.ndim else None)


@gradient("roll", "x")
def roll_grad(out_grad: Value, shifts: IntArray, axis: Ints) -> Value:
    back = -shifts if isinstance(shifts, Value) else tuple(-shift for shift in shifts)
    return op.roll(out_grad, back, axis)


@lowering("roll")
def roll_lowering(out: TensorMeta, x: Value, shifts: IntArray, axes: Ints) -> Value:
    if not (axes and x.ndim):
        return op.reshape_as(op.roll(op.flatten(x, 0, -1), shifts, (0,)), x)
    for shift, axis in zip(numbers(shifts), axes):
        size = x.extent(axis)
        x = take(x, (positions(size) - shift) % at_least(integer(size), 1), axis % x.ndim)
    return x


batch_along("axis", "roll")


@batching("reshape")
def reshape_batching(batch: Batch, x: Batched, shape: IntArray) -> Value:
    (out,) = batch.out
    if out.is_static:
        return batch.reshaped(x.whole, out.shape)
    return op.reshape(x.whole, (batch.size, *listed(shape)))


@batching("transpose")
def transpose_batching(batch: Batch, *, perm: Ints) -> Value:
    return batch.call(perm=(0, *shifted(perm)))


@batching("expand")
def expand_batching(batch: Batch, x: Batched, shape: IntArray) -> Value:
    sizes = listed(shape)
    return op.expand(aligned(x, len(sizes)), (batch.size, *sizes))


@batching("broadcast_tensors")
def broadcast_tensors_batching(batch: Batch, input: list[Value]) -> list[Value]:
    return op.broadcast_tensors([aligned(x, batch.out[0][0].ndim) for x in input])


@batching("flip")
def flip_batching(batch: Batch, x: Batched, axis: Ints) -> Value:
    return batch.call(axis=shifted(axes_of(axis, x.ndim)))

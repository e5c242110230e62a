"""Reading and writing at positions that a tensor gives. Negative indices count from the end."""

import math

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched, aligned, batch_along, shifted
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import (
    check_broadcasts_to,
    check_integers,
    require_choice,
    require_rank,
    same_dtype,
    same_shape,
)
from ..lib.network import along, at_least
from ..lib.numbers import conj, kept
from ..lib.primitives import from_front, integer, neutral, reshaped, scattered, take
from ..lib.sizes import agree, axis_of, converted, moved, positions, product, replaced, within
from ..lib.summation import add_at
from ..lowering import require
from ..meta import DYNAMIC, UNKNOWN, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import Size, Value, constant, zeros_like


def _axis(axis: Size, rank: int) -> int:
    if rank == 0:
        raise OpError("a 0-D tensor has no axis to index")
    return axis_of(int(axis), rank)


def _count(index: TensorMeta) -> int:
    """An index vector may also be 0-D, or a column."""
    check_integers(index, "index")
    if index.dims is None:
        return DYNAMIC
    if index.ndim > 2 or (index.ndim == 2 and not agree(index.shape[1], 1)):
        raise OpError(f"'index' must be a vector, but is {index}")
    return index.shape[0] if index.shape else 1


def _added(x: Array, axis: int, index: Array, updates: Array) -> Array:
    add_at(result := np.array(x, order="C"), axis, index, updates)
    return result


@type_rule("index_select")
def index_select_type(x: TensorMeta, index: TensorMeta, axis: int) -> TensorMeta:
    return TensorMeta(replaced(x.shape, _axis(axis, x.ndim), _count(index)), x.dtype)


@kernel("index_select")
def index_select(x: Array, index: Array, axis: int) -> Array:
    return x.take(within(index.reshape(-1), x.shape[axis]), axis)


@gradient("index_select", "x")
def index_select_grad(x: Value, index: Value, out_grad: Value, axis: int) -> Value:
    return op.index_add(zeros_like(x), index, out_grad, axis)


def _flat(x: Value) -> Value:
    return op.reshape(x, (-1,))


@lowering("index_select")
def index_select_lowering(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return take(x, from_front(_flat(index), x.extent(axis)), axis % x.ndim)


@type_rule("index_add")
def index_add_type(
    x: TensorMeta, index: TensorMeta, add_value: TensorMeta, axis: int
) -> TensorMeta:
    same_dtype([x, add_value])
    selected = index_select_type(x, index, axis)
    same_shape([selected.shape, add_value.shape], "the shapes of the slices and the added values")
    return x


@kernel("index_add")
def index_add(x: Array, index: Array, add_value: Array, axis: int) -> Array:
    index_add_type(*(TensorMeta(a.shape, a.dtype) for a in (x, index, add_value)), axis=axis)
    return _added(x, axis % x.ndim, within(index, x.shape[axis]), add_value)


@gradient("index_add", "x")
@gradient("scatter_nd_add", "x")
def added_to_grad(out_grad: Value) -> Value:
    return out_grad


@gradient("index_add", "add_value")
def index_add_value_grad(index: Value, out_grad: Value, axis: int) -> Value:
    return op.index_select(out_grad, index, axis)


@lowering("index_add", promotes=(0, 2))
def index_add_lowering(out: TensorMeta, x: Value, index: Value, added: Value, axis: int) -> Value:
    return scattered(x, from_front(_flat(index), x.extent(axis)), added, "add", axis % x.ndim)


@type_rule("gather")
def gather_type(x: TensorMeta, index: TensorMeta, axis: int) -> TensorMeta:
    sizes = [_count(index)][: index.ndim]
    if axis is UNKNOWN:
        return TensorMeta((DYNAMIC,) * (x.ndim - 1 + len(sizes)), x.dtype)
    return TensorMeta(replaced(x.shape, _axis(axis, x.ndim), *sizes), x.dtype)


@composite("gather")
def gather(x: Value, index: Value, axis: Size) -> Value:
    along = _axis(axis, x.ndim)
    selected = op.index_select(x, index, along)
    return selected if index.ndim else op.squeeze(selected, (along,))


@gradient("gather", "x")
def gather_grad(x: Value, index: Value, out_grad: Value, axis: Size) -> Value:
    along = _axis(axis, x.ndim)
    slices = out_grad if index.ndim else op.unsqueeze(out_grad, (along,))
    return index_select_grad(x, index, slices, along)


@type_rule("scatter")
def scatter_type(
    x: TensorMeta, index: TensorMeta, updates: TensorMeta, overwrite: bool
) -> TensorMeta:
    same_dtype([x, updates])
    rows = gather_type(x, index, 0)
    same_shape([rows.shape, updates.shape], "the shapes of the rows and the updates")
    return x


@kernel("scatter")
def scatter(x: Array, index: Array, updates: Array, overwrite: bool) -> Array:
    scatter_type(*(TensorMeta(a.shape, a.dtype) for a in (x, index, updates)), overwrite=overwrite)
    rows, result = within(index.reshape(-1), len(x)), np.array(x, order="C")
    result[rows] = updates if overwrite else 0
    return result if overwrite else _added(result, 0, rows, updates)


@gradient("scatter", "x")
def scatter_x_grad(index: Value, updates: Value, out_grad: Value) -> Value:
    return op.scatter(out_grad, index, zeros_like(updates))


@gradient("scatter", "updates")
def scatter_updates_grad(index: Value, out_grad: Value, overwrite: bool) -> Value:
    rows = op.gather(out_grad, index)
    if not overwrite or index.ndim == 0:
        return rows
    order = positions(index.extent(0))
    last = op.scatter(op.full((out_grad.extent(0),), 0, order.dtype), index, order)
    survives = op.equal(op.gather(last, index), order)
    return kept(op.unsqueeze(survives, (-1,) * (rows.ndim - 1)), rows)


@lowering("scatter", promotes=(0, 2))
def scatter_lowering(
    out: TensorMeta, x: Value, index: Value, rows: Value, overwrite: bool
) -> Value:
    rows = rows if index.ndim else op.unsqueeze(rows, (0,))
    index = from_front(_flat(index), x.extent(0))
    if overwrite:
        return scattered(x, index, rows, "assign")
    return scattered(scattered(x, index, zeros_like(rows), "assign"), index, rows, "add")


@type_rule("gather_nd")
def gather_nd_type(x: TensorMeta, index: TensorMeta) -> TensorMeta:
    check_integers(index, "index")
    if index.ndim == 0 or index.shape[-1] > x.ndim:
        raise OpError(f"the last axis of 'index', {index}, must hold coordinates in {x}")
    *count, depth = index.shape
    return TensorMeta(None if depth == DYNAMIC else (*count, *x.shape[depth:]), x.dtype)


def _as_rows(x: Array, index: Array) -> tuple[Array, Array]:
    """`x` with its indexed axes merged into one, and the positions along that."""
    depth = index.shape[-1]
    rows = np.zeros(index.shape[:-1], np.intp)
    for axis in range(depth):
        rows = rows * x.shape[axis] + within(index[..., axis], x.shape[axis])
    return x.reshape(math.prod(x.shape[:depth]), *x.shape[depth:]), rows


@kernel("gather_nd")
def gather_nd(x: Array, index: Array) -> Array:
    merged, rows = _as_rows(x, index)
    return merged.take(rows, 0)


@gradient("gather_nd", "x")
def gather_nd_grad(x: Value, index: Value, out_grad: Value) -> Value:
    return op.scatter_nd_add(zeros_like(x), index, out_grad)


def _merged_axes(x: Value, index: Value) -> tuple[Value, Value]:
    """`x` with its indexed axes merged into one, and the positions along that."""
    depth, sizes = int(index.extent(-1)), x.extents()
    rows = op.full(index.extents()[:-1], 0, dtypes.int64)
    for axis in range(depth):
        place = from_front(take(index, integer(axis), index.ndim - 1), sizes[axis])
        rows = rows * sizes[axis] + place if axis else place
    return x if depth == 1 else reshaped(x, (product(sizes[:depth]), *sizes[depth:])), rows


@lowering("gather_nd")
def gather_nd_lowering(out: TensorMeta, x: Value, index: Value) -> Value:
    return take(*_merged_axes(x, index), 0)


@type_rule("scatter_nd_add")
def scatter_nd_add_type(x: TensorMeta, index: TensorMeta, updates: TensorMeta) -> TensorMeta:
    same_dtype([x, updates])
    if (slices := gather_nd_type(x, index).dims) is not None:
        same_shape([slices, updates.shape], "the shapes of the slices and the updates")
    return x


@kernel("scatter_nd_add")
def scatter_nd_add(x: Array, index: Array, updates: Array) -> Array:
    scatter_nd_add_type(*(TensorMeta(a.shape, a.dtype) for a in (x, index, updates)))
    merged, rows = _as_rows(x, index)
    return _added(merged, 0, rows, updates).reshape(x.shape)


@gradient("scatter_nd_add", "updates")
def scatter_nd_add_updates_grad(index: Value, out_grad: Value) -> Value:
    return op.gather_nd(out_grad, index)


@lowering("scatter_nd_add", promotes=(0, 2))
def scatter_nd_add_lowering(out: TensorMeta, x: Value, index: Value, updates: Value) -> Value:
    merged, rows = _merged_axes(x, index)
    updates = reshaped(updates, (product(rows.extents()), *merged.extents()[1:]))
    return reshaped(scattered(merged, _flat(rows), updates, "add"), x.extents())


def _check_along(shape: Shape, indices: Shape, axis: int) -> None:
    axis = _axis(axis, len(shape))
    others = (pair for dim, pair in enumerate(zip(shape, indices)) if dim != axis)
    if len(shape) != len(indices) or any(
        size != DYNAMIC and count > size for size, count in others
    ):
        raise OpError(f"indices of shape {list(indices)} do not fit the shape {list(shape)}")


def _coordinates(arr: Array, indices: Array, axis: int) -> tuple[Array, ...]:
    _check_along(arr.shape, indices.shape, axis)
    grid = np.indices(indices.shape, sparse=True)
    return replaced(grid, axis % arr.ndim, within(indices, arr.shape[axis]))


@type_rule("take_along_axis")
def take_along_axis_type(arr: TensorMeta, indices: TensorMeta, axis: int) -> TensorMeta:
    check_integers(indices, "indices")
    _check_along(arr.shape, indices.shape, axis)
    return TensorMeta(indices.dims, arr.dtype)


@kernel("take_along_axis")
def take_along_axis(arr: Array, indices: Array, axis: int) -> Array:
    return arr[_coordinates(arr, indices, axis)]


@gradient("take_along_axis", "arr")
def take_along_axis_grad(arr: Value, indices: Value, out_grad: Value, axis: int) -> Value:
    return op.put_along_axis(zeros_like(arr), indices, out_grad, axis, "add")


def _flat_positions(x: Value, indices: Value, axis: int) -> Value:
    flat = integer(0)
    for each, size in enumerate(x.extents()):
        is_chosen = each == axis % x.ndim
        place = from_front(indices, size) if is_chosen else positions(indices.extent(each))
        flat = flat * size + (place if is_chosen else along(place, each, x.ndim))
    return flat


@lowering("take_along_axis")
def take_along_axis_lowering(out: TensorMeta, x: Value, indices: Value, axis: int) -> Value:
    return take(_flat(x), _flat_positions(x, indices, axis), 0)


@composite("index_sample")
def index_sample(x: Value, index: Value) -> Value:
    if x.ndim != 2:
        raise OpError(f"expected a matrix, found {x.meta}")
    same_shape([x.dims[:1], index.dims[:1]], "the numbers of rows")
    return op.take_along_axis(x, index, 1)


_COMBINERS = {
    "assign": "assign",
    "add": "add",
    "mean": "add",
    "mul": "multiply",
    "multiply": "multiply",
    "amax": "maximum",
    "amin": "minimum",
}
"""For each `reduce`, how `scatter_rows` combines. All but the first are numpy's names too."""


@type_rule("put_along_axis")
def put_along_axis_type(
    arr: TensorMeta, indices: TensorMeta, values: TensorMeta, axis: int, reduce: str, _: bool
) -> TensorMeta:
    if reduce not in _COMBINERS:
        raise OpError(f"'reduce' must be one of {', '.join(_COMBINERS)}, not {reduce!r}")
    same_dtype([arr, values])
    check_broadcasts_to(values.shape, take_along_axis_type(arr, indices, axis).shape)
    return arr


@kernel("put_along_axis")
def put_along_axis(
    arr: Array, indices: Array, values: Array, axis: int, reduce: str, include_self: bool
) -> Array:
    flat = np.ravel_multi_index(_coordinates(arr, indices, axis), arr.shape).reshape(-1)
    values = np.broadcast_to(values, indices.shape).reshape(-1)
    result, combiner = arr.flatten(), getattr(np, _COMBINERS[reduce], None)
    if combiner is None or not include_self:
        neutral = None if combiner is None else combiner.identity
        result[flat] = values if neutral is None else neutral
    if combiner is np.add:
        add_at(result, 0, flat, values)
    elif combiner is not None:
        combiner.at(result, flat, values)
    if reduce == "mean":
        counts = np.maximum(np.bincount(flat, minlength=arr.size) + include_self, 1)
        result = (result / counts).astype(arr.dtype)
    return result.reshape(arr.shape)


@gradient("put_along_axis", "arr", "values")
def put_along_axis_grad(
    arr: Value,
    indices: Value,
    values: Value,
    out: Value,
    out_grad: Value,
    axis: int,
    reduce: str,
    include_self: bool,
) -> tuple[Value, Value]:
    def put(base: Value, updates: Value, how: str = "add") -> Value:
        return op.put_along_axis(base, indices, updates, axis, how)

    def take(source: Value) -> Value:
        return op.take_along_axis(source, indices, axis)

    def tally(of_arr: Value, of_values: Value) -> Value:
        """How many of each element's contributors meet a condition."""
        return put(op.cast(of_arr & counts_itself, arr.dtype), op.cast(of_values, arr.dtype))

    spread = op.expand_as(values, indices)
    counts_itself = op.full_like(arr, True, dtypes.bool_)
    if reduce == "assign" or not include_self:
        counts_itself = put(counts_itself, constant(False, dtypes.bool_), "assign")

    if reduce == "assign":
        order = op.reshape_as(positions(product(indices.extents())), indices)
        last = put(op.full_like(arr, 0, order.dtype), order, "assign")
        of_arr, of_values = out_grad, kept(op.equal(take(last), order), take(out_grad))
    elif reduce in ("add", "mean"):
        everything = constant(True, dtypes.bool_)
        of_arr = out_grad / tally(everything, everything) if reduce == "mean" else out_grad
        of_values = take(of_arr)
    elif reduce in ("amax", "amin"):
        attains, attain = op.equal(arr, out), op.equal(spread, take(out))
        share = out_grad / tally(attains, attain)
        of_arr, of_values = kept(attains, share), kept(attain, take(share))
    else:
        # The product of the other factors, with zeros set apart so that nothing divides by them.
        one = constant(1, arr.dtype)
        is_zero, are_zero = op.logical_not(arr), op.logical_not(spread)
        own, others = op.where(is_zero | ~counts_itself, one, arr), op.where(are_zero, one, spread)
        scaled, zeros = out_grad * conj(put(own, others, "mul")), tally(is_zero, are_zero)
        of_arr = kept(op.equal(zeros, op.cast(is_zero, arr.dtype)), scaled / conj(own))
        alone = op.equal(take(zeros), op.cast(are_zero, arr.dtype))
        of_values = kept(alone, take(scaled) / conj(others))
    return kept(counts_itself, of_arr), op.reduce_as(of_values, values)


@lowering("put_along_axis", promotes=(0, 2))
def put_along_axis_lowering(
    out: TensorMeta, x: Value, indices: Value, values: Value, axis: int, how: str, with_self: bool
) -> Value:
    places, combine = _flat(_flat_positions(x, indices, axis)), _COMBINERS[how]
    result, values = _flat(x), _flat(op.expand_as(values, indices))
    if combine != "assign" and not with_self:
        first = op.full_like(values, neutral(combine, x.dtype))
        result = scattered(result, places, first, "assign")
    result = scattered(result, places, values, combine)
    if how == "mean":
        counts = op.full_like(result, with_self, dtypes.int64)
        counts = at_least(scattered(counts, places, op.full_like(places, 1), "add"), 1)
        result = result / converted(counts, x.dtype)
    return reshaped(result, x.extents())


@composite("index_put")
def index_put(x: Value, indices: list[Value], value: Value, accumulate: bool) -> Value:
    vectors: list[Value] = []
    for index in indices:
        if index.dtype == dtypes.bool_:
            covered = x.dims[len(vectors) : len(vectors) + index.ndim]
            same_shape([index.dims, covered], "the shapes of a mask and its axes")
            vectors += op.unstack(op.nonzero(index), 1, index.ndim)
        else:
            check_integers(index, "indices")
            vectors.append(converted(index, dtypes.int64))
    if not 0 < len(vectors) <= x.ndim:
        raise OpError(f"cannot index {x.meta} along {len(vectors)} axes")
    coordinates = op.stack(op.broadcast_tensors(vectors), -1)
    sizes, depth = x.extents(), len(vectors)
    updates = op.expand(value, (*coordinates.extents()[:-1], *sizes[depth:]))
    if accumulate:
        return op.scatter_nd_add(x, coordinates, updates)
    numbered = op.reshape(positions(product(sizes[:depth])), sizes[:depth])
    rows = op.flatten(op.gather_nd(numbered, coordinates), 0, -1)
    updates = op.reshape(updates, (rows.extent(0), *sizes[depth:]))
    return op.reshape_as(op.scatter(op.flatten(x, 0, depth - 1), rows, updates), x)


@composite("masked_select")
def masked_select(x: Value, mask: Value) -> Value:
    if mask.dtype != dtypes.bool_:
        raise OpError(f"'mask' must be bool, not {mask.dtype.name}")
    x, mask = (op.flatten(item, 0, -1) for item in op.broadcast_tensors([x, mask]))
    return op.index_select(x, op.nonzero(mask))


def _check_size(size: int, output_size: int) -> None:
    if output_size >= 0 and not agree(size, output_size):
        raise OpError(f"'output_size' is {output_size}, but the size is {size}")


@composite("repeat_interleave")
def repeat_interleave(x: Value, repeats: int, axis: int, output_size: int) -> Value:
    axis = _axis(axis, x.ndim)
    copies = op.tile(op.unsqueeze(x, (axis + 1,)), (repeats, *[1] * (x.ndim - axis - 1)))
    result = op.flatten(copies, axis, axis + 1)
    _check_size(result.dims[axis], output_size)
    return result


@type_rule("repeat_interleave_with_tensor_index")
def repeat_each_type(x: TensorMeta, repeats: TensorMeta, axis: int, output_size: int) -> TensorMeta:
    check_integers(repeats, "repeats")
    axis = _axis(axis, x.ndim)
    check_broadcasts_to(repeats.shape, (x.shape[axis],))
    return TensorMeta(replaced(x.shape, axis, max(output_size, DYNAMIC)), x.dtype)


@kernel("repeat_interleave_with_tensor_index")
def repeat_each(x: Array, repeats: Array, axis: int, output_size: int) -> Array:
    if (repeats < 0).any():
        raise OpError("a number of repeats is negative")
    result = x.repeat(repeats, axis)
    _check_size(result.shape[axis], output_size)
    return result


@gradient("repeat_interleave_with_tensor_index", "x")
def repeat_each_grad(x: Value, repeats: Value, out_grad: Value, axis: int) -> Value:
    origins = op.repeat_interleave_with_tensor_index(positions(x.extent(axis)), repeats, 0)
    return index_select_grad(x, origins, out_grad, axis)


@lowering("repeat_interleave_with_tensor_index")
def repeat_each_lowering(out: TensorMeta, x: Value, repeats: Value, axis: int, size: int) -> Value:
    counts = op.expand(converted(repeats, dtypes.int64), (x.extent(axis),))
    require(lambda: (counts >= 0) & (op.equal(op.sum(counts), integer(size)) | (integer(size) < 0)))
    places = positions(size if size >= 0 else op.sum(counts))
    return take(x, op.searchsorted(op.cumsum(counts, 0), places, False, True), axis % x.ndim)


# The two primitives check no index. As in an export, a bad one stays inside the tensor.


@type_rule("take_slices")
def take_slices_type(x: TensorMeta, index: TensorMeta, axis: int) -> TensorMeta:
    check_integers(index, "index")
    return TensorMeta(replaced(x.shape, axis_of(axis, x.ndim), *index.shape), x.dtype)


@kernel("take_slices")
def take_slices(x: Array, index: Array, axis: int) -> Array:
    return np.take(x, index, axis, mode="clip")


@lowering("take_slices")
def take_slices_lowering(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return take(x, converted(index, dtypes.int64), axis % x.ndim)


@type_rule("scatter_rows")
def scatter_rows_type(x: TensorMeta, index: TensorMeta, rows: TensorMeta, how: str) -> TensorMeta:
    require_choice("combine", how, ("assign", "add", "multiply", "maximum", "minimum"))
    check_integers(index, "index")
    same_dtype((x, rows))
    same_shape((rows.shape, (*index.shape, *x.shape[1:])), "the rows and what they replace")
    require_rank("index", index, 1)
    return x


@kernel("scatter_rows")
def scatter_rows(
    x: Array, index: Array, rows: Array, combine: str, *, out: Array | None = None
) -> Array:
    result, index = x.copy() if out is None else out, index.clip(0, len(x) - 1)
    if combine == "assign":
        result[index] = rows
    elif len(index) == 1:  # `at` is slow.
        result[index] = getattr(np, combine)(result[index], rows)
    else:
        getattr(np, combine).at(result, index, rows)
    return result


@lowering("scatter_rows", promotes=(0, 2))
def scatter_rows_lowering(out: TensorMeta, x: Value, index: Value, rows: Value, how: str) -> Value:
    return scattered(x, converted(index, dtypes.int64), rows, how)


batch_along("axis", "take_along_axis")


def _coordinates_in_batch(batch: Batch, index: Value) -> Value:
    """With each sample's number as a first coordinate."""
    whole = converted(batch.stacked(index), dtypes.int64)
    numbers = op.expand(along(positions(batch.size), 0, whole.ndim), (*whole.extents()[:-1], 1))
    return op.concat([numbers, whole], -1)


def _as_column(batch: Batch, index: Batched) -> Batched:
    return Batched(batch.reshaped(index.whole, (product(index.extents()), 1)))


@batching("gather_nd")
def gather_nd_batching(batch: Batch, x: Value, index: Value) -> Value:
    if isinstance(x, Batched):
        return batch.call(index=_coordinates_in_batch(batch, index))
    return batch.call(x=x)


@batching("scatter_nd_add")
def scatter_nd_add_batching(batch: Batch, *, index: Value) -> Value:
    return batch.call(index=_coordinates_in_batch(batch, index))


@batching("index_select")
def index_select_batching(batch: Batch, x: Value, index: Value, axis: int) -> Value:
    axis %= x.ndim
    if not isinstance(index, Batched):
        return batch.call(index=index, axis=axis + 1)
    column = _as_column(batch, index)
    if isinstance(x, Batched):
        picked = op.gather_nd(moved(x.whole, axis + 1, 1), _coordinates_in_batch(batch, column))
    else:
        picked = op.gather_nd(moved(x, axis, 0), column.whole)
    return moved(picked, 1, axis + 1)


@batching("index_add")
def index_add_batching(batch: Batch, x: Value, index: Value, added: Value, axis: int) -> Value:
    axis = axis % x.ndim + 1
    if not isinstance(index, Batched):
        return batch.call(index=index, axis=axis)
    x, added = (moved(batch.stacked(each), axis, 1) for each in (x, added))
    coordinates = _coordinates_in_batch(batch, _as_column(batch, index))
    return moved(op.scatter_nd_add(x, coordinates, added), 1, axis)


@batching("put_along_axis")
def put_along_axis_batching(batch: Batch, arr: Value, *, values: Value, axis: int) -> Value:
    return batch.call(values=aligned(values, arr.ndim), axis=shifted([axis])[0])

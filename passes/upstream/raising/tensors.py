"""The tensor dialect. An index outside its tensor, which MLIR leaves undefined, is an error."""

from collections.abc import Mapping, Sequence
from typing import Any

from xdsl.dialects import tensor
from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.ir import SSAValue

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import converted, is_static, positions, product
from xdsl_pir.ops.value import Size, Sizes, Value

from ..building import Window, mixed, static_shape, window_of
from .walk import Raiser, dtype_of, raises


def reshaped(x: Value, sizes: Sizes) -> Value:
    """Unlike in `reshape`, a 0 is a size like any other."""
    if is_static(tuple(sizes)):
        return x if x.dims == tuple(sizes) else op.reshape(x, tuple(sizes))
    return op.reshape_as(x, op.full(tuple(sizes), 0, x.dtype))


def _checked(index: Size, limit: Size, what: str = "index") -> Size:
    if isinstance(index, int) and isinstance(limit, int) and 0 <= index < limit:
        return index
    return op.checked_index(integer(index) if isinstance(index, int) else index, limit, what)


def flat_index(x: Value, indices: Sizes) -> Value:
    """Of the elements at these indices, which broadcast against each other."""
    flat: Size = 0
    for axis, (index, size) in enumerate(zip(indices, x.extents(), strict=True)):
        flat = flat * size + _checked(index, size) if axis else _checked(index, size)
    return integer(flat) if isinstance(flat, int) else flat


def flattened(x: Value) -> Value:
    return x if x.ndim == 1 else op.flatten(x, 0, -1)


def gathered(x: Value, indices: Sizes) -> Value:
    return op.take_slices(flattened(x), flat_index(x, indices), 0) if x.ndim else x


def grid(sizes: Sizes) -> list[Value]:
    """For each axis its indices, shaped to broadcast against the others'."""
    rank = len(sizes)
    return [with_rank(along(positions(size), axis, rank), rank) for axis, size in enumerate(sizes)]


def with_rank(x: Value, rank: int) -> Value:
    return op.unsqueeze(x, tuple(range(rank - x.ndim))) if x.ndim < rank else x


def expanded(x: Value, sizes: Sizes) -> Value:
    return x if is_static(tuple(sizes)) and x.dims == tuple(sizes) else op.expand(x, tuple(sizes))


def _sizes(result: SSAValue, computed: Sequence[SSAValue], raiser: Raiser) -> tuple[Size, ...]:
    """The result's, where `computed` has those that its type lacks."""
    given = iter(computed)
    return tuple(
        raiser.size(next(given)) if n == DYNAMIC_INDEX else n for n in static_shape(result)
    )


@raises(tensor.CastOp)
def _cast(cast: tensor.CastOp, raiser: Raiser) -> Value:
    return raiser[cast.source]


@raises(tensor.DimOp)
def _dim(dim: tensor.DimOp, raiser: Raiser) -> Value:
    x, axis = raiser[dim.source], raiser.size(dim.index)
    if isinstance(axis, int) and x.meta.dims is not None and 0 <= axis < x.ndim:  # type: ignore[union-attr]
        return integer(x.extent(axis))
    return gathered(op.shape64(x), [axis])


@raises(tensor.EmptyOp)
def _empty(empty: tensor.EmptyOp, raiser: Raiser) -> Value:
    return op.full(_sizes(empty.tensor, empty.dynamic_sizes, raiser), 0, dtype_of(empty.tensor))


@raises(tensor.SplatOp)
def _splat(splat: tensor.SplatOp, raiser: Raiser) -> Value:
    return expanded(raiser[splat.input], _sizes(splat.result, splat.dynamicSizes, raiser))


@raises(tensor.FromElementsOp)
def _from_elements(made: tensor.FromElementsOp, raiser: Raiser) -> Value:
    if not made.elements:
        return op.full(static_shape(made.result), 0, dtype_of(made.result))
    return reshaped(op.stack([*raiser.all(made.elements)]), static_shape(made.result))


@raises(tensor.ConcatOp)
def _concat(concat: tensor.ConcatOp, raiser: Raiser) -> Value:
    return op.concat([*raiser.all(concat.inputs)], concat.dim.value.data)


@raises(tensor.ReshapeOp)
def _reshape(reshape: tensor.ReshapeOp, raiser: Raiser) -> Value:
    shape = converted(raiser[reshape.shape], dtypes.int64)
    declared = enumerate(static_shape(reshape.result))
    sizes = [gathered(shape, [axis]) if n == DYNAMIC_INDEX else n for axis, n in declared]
    return reshaped(raiser[reshape.source], sizes)


@raises(tensor.ExpandShapeOp)
def _expand(expand: tensor.ExpandShapeOp, raiser: Raiser) -> Value:
    sizes = mixed(expand.static_output_shape, expand.dynamic_output_shape)
    return reshaped(raiser[expand.src], [*map(raiser.size, sizes)])


@raises(tensor.CollapseShapeOp)
def _collapse(collapse: tensor.CollapseShapeOp, raiser: Raiser) -> Value:
    x, groups = raiser[collapse.src], collapse.reassociation
    return reshaped(x, [product(x.extent(axis.value.data) for axis in each) for each in groups])


@raises(tensor.ExtractOp)
def _extract(extract: tensor.ExtractOp, raiser: Raiser) -> Value:
    return gathered(raiser[extract.tensor], [*map(raiser.size, extract.indices)])


def _with_row(x: Value, index: Size, row: Value, axis: int) -> Value:
    return op.set_value_with_tensor(x, row, (index,), (index + 1,), (1,), (axis,), (axis,))


@raises(tensor.InsertOp)
def _insert(insert: tensor.InsertOp, raiser: Raiser) -> Value:
    number, x = raiser[insert.scalar], raiser[insert.dest]
    if not x.ndim:
        return number
    index = flat_index(x, [*map(raiser.size, insert.indices)])
    written = _with_row(flattened(x), index, number, 0)
    return written if x.ndim == 1 else op.reshape_as(written, x)


def _ranges(x: Value, window: Window, raiser: Raiser) -> dict[int, tuple[Size, Size, Size]]:
    """The offset, size and stride on each axis that the window does not plainly cover."""
    ranges = {}
    for axis, given in enumerate(zip(*window)):
        offset, size, stride = each = tuple(map(raiser.size, given))
        if not (is_static(each) and each == (0, x.dims[axis], 1)):
            ranges[axis] = offset, size, stride
    return ranges


def _is_inside(length: int, offset: Any, size: Any, stride: Any) -> bool:
    """Whether that shows in the types."""
    if not is_static((offset, size, stride)) or stride <= 0:
        return False
    return offset >= 0 and offset + (size - 1) * stride < length and size > 0


def _places(x: Value, axis: int, offset: Size, size: Size, stride: Size) -> Value:
    return op.checked_index(positions(size) * stride + offset, x.extent(axis), "index")


@raises(tensor.ExtractSliceOp)
def _extract_slice(extract: tensor.ExtractSliceOp, raiser: Raiser) -> Value:
    x, window = raiser[extract.source], window_of(extract)
    for axis, (offset, size, stride) in _ranges(x, window, raiser).items():
        if _is_inside(x.dims[axis], offset, size, stride):
            x = op.strided_slice(x, (axis,), (offset,), (offset + size * stride,), (stride,))
        else:
            x = op.take_slices(x, _places(x, axis, offset, size, stride), axis)
    dropped = _dropped(window[1], static_shape(extract.result))
    return op.squeeze(x, dropped) if dropped else x


def _dropped(sizes: Sequence[int | SSAValue], shape: Sequence[int]) -> tuple[int, ...]:
    """The axes of size 1 that a slice's type leaves out."""
    left, dropped = list(shape), []
    for axis, size in enumerate(sizes):
        if size == 1 and left[:1] != [1]:
            dropped.append(axis)
        elif not left:
            raise OpError("its sizes do not fit the slice's type")
        else:
            del left[0]
    return tuple(dropped)


def _with_part(x: Value, part: Value, ranges: Mapping[int, tuple[Size, Size, Size]]) -> Value:
    if not ranges:
        return part
    (axis, (offset, size, stride)), *others = ranges.items()
    if not others and is_static(size) and size == 1:
        return _with_row(x, _checked(offset, x.extent(axis)), op.squeeze(part, (axis,)), axis)
    bounds = []
    for axis, (offset, size, stride) in ranges.items():
        end = offset + (size - 1) * stride + 1
        if not _is_inside(x.dims[axis], offset, size, stride):
            limit = x.extent(axis) + 1
            end = _checked(op.maximum(integer(end), integer(offset)), limit, "the slice's end")
            offset = _checked(offset, limit, "the slice's offset")
        bounds.append((offset, end, stride))
    starts, ends, steps = zip(*bounds)
    return op.set_value_with_tensor(x, part, starts, ends, steps, tuple(ranges))


@raises(tensor.InsertSliceOp)
def _insert_slice(insert: tensor.InsertSliceOp, raiser: Raiser) -> Value:
    part, x, window = raiser[insert.source], raiser[insert.dest], window_of(insert)
    dropped = _dropped(window[1], static_shape(insert.source))
    return _with_part(
        x, op.unsqueeze(part, dropped) if dropped else part, _ranges(x, window, raiser)
    )


def padded(pad: tensor.PadOp, raiser: Raiser, filling: Any) -> Value:
    """`filling` gives the padding's elements for the sizes of the result."""
    x = raiser[pad.source]
    low = [*map(raiser.size, mixed(pad.static_low, pad.low))]
    high = map(raiser.size, mixed(pad.static_high, pad.high))
    sizes = [before + size + after for before, size, after in zip(low, x.extents(), high)]
    ranges = {axis: (before, x.extent(axis), 1) for axis, before in enumerate(low)}
    return _with_part(expanded(filling(sizes), sizes), x, ranges)

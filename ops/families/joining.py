"""Joining tensors, and cutting them apart."""

from itertools import accumulate

import numpy as np

from ..batches import Batch, batch_along, shifted
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import same_dtype, same_shape
from ..lib.network import at_least
from ..lib.primitives import integer, numbers, plain, where_known
from ..lib.sizes import agree, axis_of, replaced
from ..lowering import primitive
from ..meta import DYNAMIC, UNKNOWN, Ints, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Size, Value

_MOST_PARTS = 1 << 20


def _existing_axis(axis: Size, rank: int) -> int:
    if rank == 0:
        raise OpError("a 0-D tensor has no axis to join or cut along")
    return axis_of(int(axis), rank)


@type_rule("concat")
def concat_type(x: list[TensorMeta], axis: int) -> TensorMeta:
    dtype = same_dtype(x)
    if axis is UNKNOWN:
        return TensorMeta((DYNAMIC,) * x[0].ndim, dtype)
    axis = _existing_axis(axis, x[0].ndim)
    others = [replaced(meta.shape, axis, DYNAMIC) if meta.ndim > axis else meta.shape for meta in x]
    shape = same_shape(others, "the sizes of the other axes")
    sizes = [meta.shape[axis] for meta in x]
    return TensorMeta(replaced(shape, axis, DYNAMIC if DYNAMIC in sizes else sum(sizes)), dtype)


@kernel("concat")
def concat(x: list[Array], axis: int) -> Array:
    return np.concatenate(x, int(axis))


@gradient("concat", "x")
def concat_grad(x: list[Value], out_grad: Value, axis: Size) -> list[Value]:
    return op.split(out_grad, tuple(part.extent(int(axis)) for part in x), axis)


@lowering("concat")
def concat_lowering(out: TensorMeta, parts: list[Value], axis: Size) -> Value:
    axis = axis_of(int(axis), out.ndim)
    parts = [part for part in parts if part.dims[axis] != 0] or parts[:1]
    return parts[0] if len(parts) == 1 else primitive("concat", out, parts, axis)


@type_rule("stack")
def stack_type(x: list[TensorMeta], axis: int) -> TensorMeta:
    dtype = same_dtype(x)
    shape = same_shape([meta.shape for meta in x], "the shapes")
    axis = axis_of(axis, len(shape) + 1)
    return TensorMeta((*shape[:axis], len(x), *shape[axis:]), dtype)


kernel("stack")(np.stack)


@composite("stack")
def stack(x: list[Value], axis: int) -> Value:
    return op.concat([op.unsqueeze(part, (axis,)) for part in x], axis)


@gradient("stack", "x")
def stack_grad(x: list[Value], out_grad: Value, axis: int) -> list[Value]:
    return op.unstack(out_grad, axis, len(x))


def _section_sizes(sections: Ints, total: int) -> Shape:
    known = [size for size in sections if size is not UNKNOWN]
    if known.count(-1) > 1 or any(size < -1 for size in known):
        raise OpError("one section may be -1, and no other may be negative")
    if total == DYNAMIC or len(known) < len(sections):
        return tuple(DYNAMIC if size is UNKNOWN else size for size in sections)
    rest = total - sum(size for size in known if size != -1)
    if rest < 0 or (rest > 0 and -1 not in known):
        raise OpError(f"the sections {known} do not add up to the size {total}")
    return tuple(rest if size == -1 else size for size in known)


@type_rule("split")
def split_type(x: TensorMeta, sections: Ints, axis: int) -> list[TensorMeta]:
    if sections is UNKNOWN:
        raise OpError("the number of sections must be known before the program runs")
    if axis is UNKNOWN or x.dims is None:
        return [TensorMeta(x.dims and (DYNAMIC,) * x.ndim, x.dtype)] * len(sections)
    axis = _existing_axis(axis, x.ndim)
    sizes = _section_sizes(sections, x.shape[axis])
    return [TensorMeta(replaced(x.shape, axis, size), x.dtype) for size in sizes]


@kernel("split")
def split_kernel(x: Array, sections: Ints, axis: int) -> list[Array]:
    axis = _existing_axis(axis, x.ndim)
    return np.split(x, list(accumulate(_section_sizes(sections, x.shape[axis])))[:-1], axis)


def section_sizes(x: Value, sections: IntArray, axis: int) -> list[Size]:
    sizes = [integer(size) for size in numbers(sections)]
    rest = integer(x.extent(axis)) - sum(at_least(size, 0) for size in sizes)
    return [plain(where_known(size < 0, rest, size)) for size in sizes]


@lowering("split")
def split_lowering(out: list[TensorMeta], x: Value, sections: IntArray, axis: Size) -> list[Value]:
    axis = axis_of(int(axis), x.ndim)
    parts, start = [], 0
    for size in section_sizes(x, sections, axis):
        parts.append(op.strided_slice(x, (axis,), (start,), (start + size,), (1,)))
        start = start + size
    return parts


@type_rule("split_with_num")
def split_with_num_type(x: TensorMeta, num: int, axis: int) -> list[TensorMeta]:
    known = axis is not UNKNOWN and x.dims is not None
    total = x.shape[_existing_axis(axis, x.ndim)] if known else DYNAMIC
    if _limited(num) < 1 or (total != DYNAMIC and total % num):
        raise OpError(f"cannot cut {x} into {num} equal parts along that axis")
    return split_type(x, (UNKNOWN if total == DYNAMIC else total // num,) * num, axis)


@composite("split_with_num")
def split_with_num(x: Value, num: int, axis: Size) -> list[Value]:
    along = _existing_axis(axis, x.ndim)
    return op.split(x, (x.extent(along) // num,) * num, along)


def _count(size: int, num: int) -> int:
    if num > 0 and not agree(num, size):
        raise OpError(f"'num' is {num}, but the axis has size {size}")
    if num <= 0 and size == DYNAMIC:
        raise OpError("the size of the axis must be known before the program runs")
    return _limited(num if num > 0 else size)


def _limited(count: int) -> int:
    """Each part is a value with a type of its own, so a file must not ask for billions."""
    if count > _MOST_PARTS:
        raise OpError(f"cannot cut into {count} parts; the limit is {_MOST_PARTS}")
    return count


@type_rule("unstack")
def unstack_type(x: TensorMeta, axis: int, num: int) -> list[TensorMeta]:
    if x.dims is None:
        return [x] * _count(DYNAMIC, num)
    axis = _existing_axis(axis, x.ndim)
    return [TensorMeta(replaced(x.dims, axis), x.dtype)] * _count(x.dims[axis], num)


@composite("unstack")
def unstack(x: Value, axis: int, num: int) -> list[Value]:
    axis = _existing_axis(axis, x.ndim)
    count = _count(x.dims[axis], num)
    parts = op.split(x, (1,) * count, axis) if count else []
    return [op.squeeze(part, (axis,)) for part in parts]


@composite("unbind")
def unbind(input: Value, axis: int) -> list[Value]:
    return op.unstack(input, axis, int(input.extent(_existing_axis(axis, input.ndim))))


@type_rule("unbind")
def unbind_type(input: TensorMeta, axis: int) -> list[TensorMeta]:
    return unstack_type(input, axis, 0)


batch_along("axis", "concat", "stack", "unstack")


@batching("split")
def split_batching(batch: Batch, *, axis: int) -> list[Value]:
    return batch.call(axis=shifted([axis])[0])

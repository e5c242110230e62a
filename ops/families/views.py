"""Other readings of a tensor's memory. The kernels share it, and the composites copy."""

import numpy as np
from numpy.lib import stride_tricks

from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.sizes import axis_of, positions
from ..meta import DYNAMIC, Ints, TensorMeta
from ..registry import composite, kernel, type_rule
from ..value import Value


def _start_and_end(dims: Ints, stride: Ints, offset: int, dtype: DType) -> tuple[int, int]:
    """The elements that the view spans."""
    if len(dims) != len(stride) or min((*dims, *stride, offset)) < 0:
        raise OpError(f"need a stride for each size, and none negative: {dims}, {stride}, {offset}")
    start, rest = divmod(offset, dtype.itemsize)
    if rest:
        raise OpError(f"'offset' counts bytes, and {offset} is within an element of {dtype.name}")
    reach = sum((size - 1) * step for size, step in zip(dims, stride))
    return start, 0 if 0 in dims else start + reach + 1


@composite("as_strided")
def as_strided(x: Value, dims: Ints, stride: Ints, offset: int) -> Value:
    start, _ = _start_and_end(dims, stride, offset, x.dtype)
    places = op.reshape(positions(1), ()) + start
    for size, step in zip(dims, stride):
        places = op.unsqueeze(places, (-1,)) + positions(size) * step
    return op.reshape(op.gather(op.reshape(x, (-1,)), op.reshape(places, (-1,))), dims)


@kernel("as_strided")
def as_strided_kernel(x: Array, dims: Ints, stride: Ints, offset: int) -> Array:
    start, end = _start_and_end(dims, stride, offset, x.dtype)
    if end > x.size:
        raise OpError(f"the view reaches element {end - 1} of a tensor that has {x.size}")
    return _strided(x.reshape(-1)[start:], dims, [step * x.itemsize for step in stride])


def _strided(x: Array, dims: Ints, strides: Ints | list[int]) -> Array:
    # numpy passes the dtype on by its code, which does not tell bfloat16.
    return stride_tricks.as_strided(x.view(f"V{x.itemsize}"), dims, strides).view(x.dtype)


def _check_window(length: object, size: int, step: int) -> None:
    if size < 1 or step < 1 or (isinstance(length, int) and size > length):
        raise OpError(f"cannot take windows of {size}, {step} apart, from {length} elements")


@composite("tensor_unfold")
def tensor_unfold(x: Value, axis: int, size: int, step: int) -> Value:
    axis = axis_of(axis, x.ndim)
    _check_window(x.extent(axis), size, step)
    others, last = [each for each in range(x.ndim) if each != axis], x.ndim - 1
    frames = op.frame(op.transpose(x, (*others, axis)), size, step)  # [..., size, count]
    return op.transpose(frames, (*range(axis), last + 1, *range(axis, last), last))


@kernel("tensor_unfold")
def tensor_unfold_kernel(x: Array, axis: int, size: int, step: int) -> Array:
    axis = axis_of(axis, x.ndim)
    _check_window(x.shape[axis], size, step)
    dims, strides = [*x.shape, size], [*x.strides, x.strides[axis]]
    dims[axis], strides[axis] = (dims[axis] - size) // step + 1, strides[axis] * step
    return _strided(x, tuple(dims), strides)


@type_rule("view_dtype")
def view_dtype_type(x: TensorMeta, dtype: DType) -> TensorMeta:
    if dtype.itemsize == x.dtype.itemsize:
        return TensorMeta(x.dims, dtype)
    if x.ndim and x.shape[-1] == DYNAMIC:
        return TensorMeta(x.dims, dtype)
    if not x.ndim or x.shape[-1] * x.dtype.itemsize % dtype.itemsize:
        raise OpError(f"the last axis of {x} does not hold a whole number of {dtype.name}")
    return TensorMeta((*x.shape[:-1], x.shape[-1] * x.dtype.itemsize // dtype.itemsize), dtype)


@kernel("view_dtype")
def view_dtype(x: Array, dtype: DType) -> Array:
    view_dtype_type(TensorMeta(x.shape, x.dtype), dtype)
    return (x if dtype.itemsize == x.itemsize else np.ascontiguousarray(x)).view(dtype)

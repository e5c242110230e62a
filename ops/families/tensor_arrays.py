"""Tensor arrays. The gradient of one is an array too, which lacks the entries that have none."""

from itertools import accumulate, zip_longest

import numpy as np

from .. import dtypes
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import check_integers, check_one_element
from ..lib.network import at_least, at_most
from ..lib.numbers import number_as
from ..lib.primitives import integer
from ..lib.sizes import as_tensor, axis_of, positions, replaced
from ..meta import DYNAMIC, ArrayMeta, Meta, TensorMeta, join
from ..registry import composite, gradient, kernel, type_rule
from ..tensor_array import TensorArray
from ..value import Scalar, Value


def _check_position(i: TensorMeta) -> None:
    check_one_element(i, "i")
    check_integers(i, "i")


def _written(array: TensorArray, position: int) -> Array:
    item = array.get(position)
    if item is None:
        raise OpError(f"an array of length {len(array)} has no tensor at position {position}")
    return item


def _all_written(array: TensorArray) -> list[Array]:
    return [_written(array, position) for position in range(len(array))]


@type_rule("create_array")
def create_array_type(dtype: DType | None) -> ArrayMeta:
    return create_array(dtype).meta


@kernel("create_array")
def create_array(dtype: DType | None) -> TensorArray:
    return TensorArray(dtypes.float32 if dtype is None else dtype)


@type_rule("create_array_like", "array_erase", "array_move")
def same_array_type(array: ArrayMeta, *_: object) -> ArrayMeta:
    return array


@kernel("create_array_like")
def create_array_like(input: TensorArray, val: float) -> TensorArray:
    number = number_as(val, input.dtype)
    items = (None if item is None else np.full(item.shape, number) for item in input.items())
    return TensorArray(input.dtype, items)


@type_rule("array_length")
def array_length_type(x: ArrayMeta) -> TensorMeta:
    return TensorMeta((1,), dtypes.int64)


@kernel("array_length")
def array_length(x: TensorArray) -> Array:
    return np.array([len(x)], dtypes.int64)


@type_rule("array_read")
def array_read_type(array: ArrayMeta, i: TensorMeta) -> TensorMeta:
    _check_position(i)
    return array.element


@kernel("array_read")
def array_read(array: TensorArray, i: Array) -> Array:
    return _written(array, i.item())


@type_rule("array_read_like")
def array_read_like_type(array: ArrayMeta, like: TensorMeta, i: TensorMeta) -> TensorMeta:
    _check_position(i)
    return like


@kernel("array_read_like")
def array_read_like(array: TensorArray, like: Array, i: Array) -> Array:
    item = array.get(i.item())
    return np.zeros(like.shape, like.dtype) if item is None else item


@type_rule("array_holds")
def array_holds_type(array: ArrayMeta, i: TensorMeta) -> TensorMeta:
    _check_position(i)
    return TensorMeta((), dtypes.bool_)


@kernel("array_holds")
def array_holds(array: TensorArray, i: Array) -> Array:
    return np.array(array.get(i.item()) is not None)


@gradient("array_read", "array")
@gradient("array_read_like", "array")
def array_read_grad(i: Value, out_grad: Value) -> Value:
    return op.array_write(op.create_array(out_grad.dtype), out_grad, i)


@type_rule("array_write")
def array_write_type(array: ArrayMeta, x: TensorMeta, i: TensorMeta) -> Meta:
    _check_position(i)
    return join(array, ArrayMeta(x))


@kernel("array_write")
def array_write(array: TensorArray, x: Array, i: Array) -> TensorArray:
    if i.item() < 0:
        raise OpError(f"cannot write at the negative position {i.item()}")
    return array.with_item(i.item(), x)


@gradient("array_write", "array")
def array_write_array_grad(i: Value, out_grad: Value) -> Value:
    return op.array_erase(out_grad, i)


@gradient("array_write", "x")
def array_write_x_grad(x: Value, i: Value, out_grad: Value) -> Value:
    return op.array_read_like(out_grad, x, i)


@kernel("array_erase")
def array_erase(array: TensorArray, i: Array) -> TensorArray:
    return array if array.get(i.item()) is None else array.with_item(i.item(), None)


type_rule("array_add")(join)


@kernel("array_add")
def array_add(x: TensorArray, y: TensorArray) -> TensorArray:
    sums = [
        b if a is None else a if b is None else np.asarray(a + b)
        for a, b in zip_longest(x.items(), y.items())
    ]
    return TensorArray((x if len(x) else y).dtype, sums)


@gradient("array_add", "x")
@gradient("array_add", "y")
def array_add_grad(out_grad: Value) -> Value:
    return out_grad


@type_rule("array_to_tensor")
def array_to_tensor_type(x: ArrayMeta, axis: int, use_stack: bool) -> tuple[TensorMeta, TensorMeta]:
    dims = x.element.dims
    if dims is not None:
        axis = axis_of(axis, len(dims) + use_stack)
        dims = (*dims[:axis], DYNAMIC, *dims[axis:]) if use_stack else replaced(dims, axis, DYNAMIC)
    return TensorMeta(dims, x.dtype), TensorMeta((DYNAMIC,), dtypes.int32)


def _sizes(items: list[Array], axis: int, use_stack: bool) -> list[int]:
    return [1 if use_stack else item.shape[axis] for item in items]


@kernel("array_to_tensor")
def array_to_tensor(x: TensorArray, axis: int, use_stack: bool) -> tuple[Array, Array]:
    items = _all_written(x)
    if not items:
        raise OpError("the array is empty")
    joined = np.stack(items, axis) if use_stack else np.concatenate(items, axis)
    return joined, np.array(_sizes(items, axis, use_stack), dtypes.int32)


@type_rule("tensor_to_array")
def tensor_to_array_type(x: ArrayMeta, joined: TensorMeta, *_: object) -> ArrayMeta:
    return ArrayMeta(TensorMeta(x.element.dims, joined.dtype), x.written)


@kernel("tensor_to_array")
def tensor_to_array(x: TensorArray, joined: Array, axis: int, use_stack: bool) -> TensorArray:
    items = _all_written(x)
    parts = np.split(joined, list(accumulate(_sizes(items, axis, use_stack)))[:-1], axis)
    return TensorArray(joined.dtype, (part.reshape(item.shape) for part, item in zip(parts, items)))


@gradient("tensor_to_array", "joined")
def tensor_to_array_grad(x: Value, out_grad: Value, axis: int, use_stack: bool) -> Value:
    filled = op.array_add(op.create_array_like(x), out_grad)
    return op.array_to_tensor(filled, axis, use_stack)[0]


@kernel("array_move")
def array_move(array: TensorArray, sources: Array, targets: Array) -> TensorArray:
    moves = dict(zip(targets.tolist(), sources.tolist(), strict=True))
    length = max(moves, default=-1) + 1
    return TensorArray(array.dtype, (array.get(moves.get(at, -1)) for at in range(length)))


def _length(array: Value) -> Value:
    return as_tensor(op.array_length(array), dtypes.int64)


def _from_front(array: Value, position: Scalar) -> Value:
    position = integer(position)
    return op.where(position < 0, position + _length(array), position)


@composite("slice_array_dense")
def slice_array_dense(input: Value, starts: Value) -> Value:
    return op.array_read(input, _from_front(input, starts))


@composite("slice_array")
def slice_array(input: Value, starts: Value, ends: Value) -> Value:
    start = at_least(_from_front(input, starts), 0)
    targets = positions(at_least(at_most(_from_front(input, ends), _length(input)) - start, 0))
    return op.array_move(input, targets + start, targets)


@composite("array_pop")
def array_pop(input: Value, index: int) -> tuple[Value, Value]:
    position = _from_front(input, index)
    item, targets = op.array_read(input, position), positions(_length(input) - 1)
    return op.array_move(input, op.where(targets < position, targets, targets + 1), targets), item

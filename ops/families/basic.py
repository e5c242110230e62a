"""Ops that pass a value on, convert it, or ask about its shape."""

import numpy as np

from .. import dtypes
from ..batches import batch_by_leading_axis
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import check_one_element
from ..lib.numbers import convert
from ..lib.sizes import Item, as_tensor, converted, product
from ..lowering import branch, literal, primitive, require
from ..meta import DYNAMIC, Meta, TensorMeta, join
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Value, constant, zeros_like


@kernel("assign", "assign_out", "share_data")
@type_rule("assign", "assign_out", "share_data")
def identity(x: Item, *_: object) -> Item:
    return x


@lowering("assign", "assign_out", "share_data")
def identity_lowering(out: Meta, x: Value, *_: object) -> Value:
    return x


type_rule("hollow")(identity)


@kernel("hollow")
def hollow(x: Array) -> Array:
    return np.ndarray(x.shape, x.dtype, bytes(x.itemsize), strides=(0,) * x.ndim)


@lowering("hollow")
def hollow_lowering(out: TensorMeta, x: Value) -> Value:
    return zeros_like(x)


@type_rule("cast")
def cast_type(x: TensorMeta, dtype: DType | None) -> TensorMeta:
    if dtype is None:
        raise OpError("'dtype' is not set")
    return TensorMeta(x.dims, dtype)


kernel("cast")(convert)


@gradient("cast", "x")
def cast_grad(out_grad: Value) -> Value:
    """The sweep converts every gradient to its input's dtype."""
    return out_grad


@lowering("cast")
def cast_lowering(out: TensorMeta, x: Value, dtype: DType) -> Value:
    if x.dtype == dtype:
        return x
    if dtype == dtypes.bool_:
        return op.not_equal(x, constant(0, x.dtype))
    if x.dtype in dtypes.COMPLEXES and dtype not in dtypes.COMPLEXES:
        return converted(op.real(x), dtype)
    is_narrow = dtype in dtypes.INTEGERS and dtype.itemsize < 4
    if is_narrow and x.dtype in dtypes.FLOATS:
        x = op.cast(x, dtypes.int32)  # Then it wraps around, where a direct cast would saturate.
    return primitive("cast", out, x, dtype)


@type_rule("shape64")
def shape_type(input: TensorMeta) -> TensorMeta:
    return TensorMeta((DYNAMIC if input.dims is None else input.ndim,), dtypes.int64)


@kernel("shape64")
def shape64(input: Array) -> Array:
    return np.array(input.shape, dtypes.int64)


@lowering("shape64")
def shape_lowering(out: TensorMeta, x: Value) -> Value | None:
    return None if DYNAMIC in x.dims else literal(np.array(x.dims, dtypes.int64))


@composite("shape")
def shape(input: Value) -> Value:
    return op.cast(op.shape64(input), dtypes.int32)


@type_rule("numel")
def numel_type(x: TensorMeta) -> TensorMeta:
    return TensorMeta((), dtypes.int64)


@kernel("numel")
def numel(x: Array) -> Array:
    return np.array(x.size, dtypes.int64)


@lowering("numel")
def numel_lowering(out: TensorMeta, x: Value) -> Value:
    return op.prod(op.shape64(x))


@type_rule("select_input")
def select_input_type(mask: TensorMeta, x: Meta, y: Meta) -> Meta:
    check_one_element(mask, "mask")
    return join(x, y)


@kernel("select_input")
def select_input(mask: Array, x: Array, y: Array) -> Array:
    if mask.item() not in (0, 1):
        raise OpError(f"'mask' must be 0 or 1, not {mask.item()}")
    return y if mask.item() else x


@gradient("select_input", "x")
def select_input_x_grad(mask: Value, x: Value, out_grad: Value) -> Value:
    return op.select_input(mask, converted(out_grad, x.dtype), zeros_like(x))


@gradient("select_input", "y")
def select_input_y_grad(mask: Value, y: Value, out_grad: Value) -> Value:
    return op.select_input(mask, zeros_like(y), converted(out_grad, y.dtype))


@lowering("select_input")
def select_input_lowering(out: TensorMeta, mask: Value, x: Value, y: Value) -> Value:
    chosen = as_tensor(mask, dtypes.bool_)
    require(lambda: op.equal(mask, op.cast(chosen, mask.dtype)))
    if x.meta == y.meta and out.is_static:
        return op.where(chosen, y, x)
    return branch(chosen, lambda: (y,), lambda: (x,))[0]


@composite("is_empty")
def is_empty(x: Value) -> Value:
    return as_tensor(product(x.extents()), dtypes.int64) < 1


batch_by_leading_axis("assign", "assign_out", "share_data")

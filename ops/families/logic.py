"""Comparisons, logic on truth values and on bits, and selection."""

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.numbers import binary, broadcast_meta, kept, promote, same_type
from ..lib.primitives import elementwise, lower_elementwise
from ..lib.sizes import as_tensor, converted
from ..lowering import branch, primitive
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Scalar, Value, constant

binary("equal", np.equal, dtypes.bool_)
binary("not_equal", np.not_equal, dtypes.bool_)
binary("less_than", np.less, dtypes.bool_)
binary("less_equal", np.less_equal, dtypes.bool_)
binary("greater_than", np.greater, dtypes.bool_)
binary("greater_equal", np.greater_equal, dtypes.bool_)
binary("bitwise_and", np.bitwise_and)
binary("bitwise_or", np.bitwise_or)
binary("bitwise_xor", np.bitwise_xor)

type_rule("bitwise_not")(same_type)
kernel("bitwise_not")(np.invert)

for _name in ("equal", "less_than", "less_equal", "greater_than", "greater_equal"):
    lower_elementwise(_name)
for _name in ("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not"):
    lower_elementwise(_name)
lower_elementwise("not_equal", lambda x, y: ~op.equal(x, y))

kernel("logical_and")(np.logical_and)
kernel("logical_or")(np.logical_or)
kernel("logical_xor")(np.logical_xor)
kernel("logical_not")(np.logical_not)
kernel("isnan")(np.isnan)
kernel("isinf")(np.isinf)
kernel("isfinite")(np.isfinite)


@type_rule("logical_and", "logical_or", "logical_xor", "logical_not", "isnan", "isinf", "isfinite")
def truth_type(*inputs: TensorMeta) -> TensorMeta:
    return broadcast_meta(dtypes.bool_, *inputs)


def _truth(x: Value) -> Value:
    return converted(x, dtypes.bool_)


@composite("logical_and")
def logical_and(x: Value, y: Value) -> Value:
    return _truth(x) & _truth(y)


@composite("logical_or")
def logical_or(x: Value, y: Value) -> Value:
    return _truth(x) | _truth(y)


@composite("logical_xor")
def logical_xor(x: Value, y: Value) -> Value:
    return op.bitwise_xor(_truth(x), _truth(y))


@composite("logical_not")
def logical_not(x: Value) -> Value:
    return ~_truth(x)


@composite("isnan")
def isnan(x: Value) -> Value:
    return op.not_equal(x, x)


@composite("isinf")
def isinf(x: Value) -> Value:
    if x.dtype in dtypes.COMPLEXES:
        return op.isinf(op.real(x)) | op.isinf(op.imag(x))
    if x.dtype not in dtypes.FLOATS:
        return op.not_equal(x, x)
    return op.equal(op.abs(x), constant(np.inf, x.dtype))


@composite("isfinite")
def isfinite(x: Value) -> Value:
    return ~(op.isnan(x) | op.isinf(x))


@type_rule("bitwise_left_shift", "bitwise_right_shift")
def shift_type(x: TensorMeta, y: TensorMeta, is_arithmetic: bool) -> TensorMeta:
    return broadcast_meta(promote(x.dtype, y.dtype), x, y)


@kernel("bitwise_left_shift")
def left_shift(x: Array, y: Array, is_arithmetic: bool) -> Array:
    return np.left_shift(x, y)


@lowering("bitwise_left_shift")
def left_shift_lowering(out: TensorMeta, x: Value, y: Value, is_arithmetic: bool) -> Value:
    return converted(_shifted("bitwise_left_shift", converted(x, dtypes.int64), y), out.dtype)


@kernel("bitwise_right_shift")
def right_shift(x: Array, y: Array, is_arithmetic: bool) -> Array:
    if is_arithmetic:
        return np.right_shift(x, y)
    unsigned = np.dtype(f"u{x.itemsize}")
    return np.right_shift(x.astype(unsigned), y.astype(unsigned)).astype(x.dtype)


@lowering("bitwise_right_shift")
def right_shift_lowering(out: TensorMeta, x: Value, y: Value, is_arithmetic: bool) -> Value:
    name, wide = "bitwise_right_shift", converted(x, dtypes.int64)
    if is_arithmetic:
        flip = -op.cast(wide < 0, dtypes.int64)
        shifted = op.bitwise_xor(_shifted(name, op.bitwise_xor(wide, flip), y), flip)
    else:
        own_bits = constant((1 << 8 * x.dtype.itemsize) - 1, dtypes.int64)
        shifted = _shifted(name, wide if x.dtype == dtypes.int64 else wide & own_bits, y)
    return converted(shifted, out.dtype)


@composite("isclose")
def isclose(x: Value, y: Value, rtol: Scalar, atol: Scalar, equal_nan: bool) -> Value:
    wide = dtypes.complex128 if promote(x.dtype, y.dtype) in dtypes.COMPLEXES else dtypes.float64
    x, y = converted(x, wide), converted(y, wide)
    allowed = as_tensor(atol, dtypes.float64) + as_tensor(rtol, dtypes.float64) * op.abs(y)
    close = op.equal(x, y) | ((op.abs(x - y) <= allowed) & op.isfinite(y))
    return close | (op.isnan(x) & op.isnan(y)) if equal_nan else close


@composite("allclose")
def allclose(x: Value, y: Value, rtol: Scalar, atol: Scalar, equal_nan: bool) -> Value:
    return op.all(op.isclose(x, y, rtol, atol, equal_nan))


@type_rule("equal_all")
def equal_all_type(x: TensorMeta, y: TensorMeta) -> TensorMeta:
    promote(x.dtype, y.dtype)
    return TensorMeta((), dtypes.bool_)


@kernel("equal_all")
def equal_all(x: Array, y: Array) -> Array:
    return np.array(np.array_equal(x, y))


def _shifted(name: str, x: Value, y: Value) -> Value:
    """Zeros come in. Targets differ on shifts by the whole width or more."""
    y = converted(y, dtypes.int64)
    if y.data is not None and ((y.data >= 0) & (y.data < 64)).all():
        return elementwise(name, x, y, attributes=[False])
    shifted = elementwise(name, x, y & constant(63, dtypes.int64), attributes=[False])
    return kept((y >= 0) & (y < 64), shifted)


@lowering("equal_all")
def equal_all_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    if x.ndim != y.ndim:
        return constant(False, dtypes.bool_)
    alike = op.all(op.equal(op.shape64(x), op.shape64(y)))
    return branch(alike, lambda: (op.all(op.equal(x, y)),), lambda: (alike,))[0]


@type_rule("where")
def where_type(condition: TensorMeta, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    if condition.dtype != dtypes.bool_:
        raise OpError(f"the condition must be bool, not {condition.dtype.name}")
    return broadcast_meta(promote(x.dtype, y.dtype), condition, x, y)


@kernel("where")
def where(condition: Array, x: Array, y: Array) -> Array:
    common = promote(x.dtype, y.dtype)
    return np.where(condition, x.astype(common, copy=False), y.astype(common, copy=False))


@gradient("where", "x")
def where_x_grad(condition: Value, out_grad: Value) -> Value:
    return kept(condition, out_grad)


@gradient("where", "y")
def where_y_grad(condition: Value, out_grad: Value) -> Value:
    return op.where(condition, constant(0, out_grad.dtype), out_grad)


@lowering("where")
def where_lowering(out: TensorMeta, condition: Value, x: Value, y: Value) -> Value:
    x, y = converted(x, out.dtype), converted(y, out.dtype)
    return primitive("where", out, condition, x, y)


@composite("masked_fill")
def masked_fill(x: Value, mask: Value, value: Value) -> Value:
    return op.where(mask, converted(value, x.dtype), x)


@gradient("masked_fill", "x")
def masked_fill_x_grad(mask: Value, out_grad: Value) -> Value:
    return where_y_grad(mask, out_grad)


@gradient("masked_fill", "value")
def masked_fill_value_grad(mask: Value, out_grad: Value) -> Value:
    return kept(mask, out_grad)

"""Elementwise ops. A target has those that it can, and the formulas here give the others."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib import erf as _erf
from xdsl_pir.ops.lib.network import equals, select
from xdsl_pir.ops.lib.numbers import broadcast_meta, kept
from xdsl_pir.ops.lib.sizes import as_tensor, converted
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value, constant

from ..control import branch, loop
from ..target import Unsupported, target
from .table import rule, take

_HUGE = 1e8
"""From here on, x * x + 1 is x * x."""


def primitive(name: str, *operands: Any, dtype: DType | None = None) -> Any:
    out = broadcast_meta(dtype or operands[-1].dtype, *(x.type for x in operands))
    return target().elementwise(name, out, *operands)


def _is_negative(x: Value) -> Value:
    """Also for -0."""
    return (x < 0) | (1 / x < 0)


def _copysign(x: Value, y: Value) -> Value:
    return op.abs(x) * select(_is_negative(y), constant(-1, x.dtype), 1)


def _log1p(x: Value) -> Value:
    """Dividing by what was really added to 1 undoes the rounding of the sum."""
    added = (x + 1) - 1
    ratio = select(equals(added, math.inf), 1, x / added)
    return select(equals(added, 0), x, op.log(x + 1) * ratio)


def _atan(x: Value) -> Value:
    """The target's `atan2`, or else a step of Newton's method from a float32 result."""
    if (angle := primitive("atan2", x, constant(1, x.dtype))) is not NotImplemented:
        return angle
    x = op.clip(x, -1e30, 1e30)
    angle = converted(op.atan(converted(x, dtypes.float32)), x.dtype)
    sine, cosine = op.sin(angle), op.cos(angle)
    return angle + (x * cosine - sine) / (cosine + x * sine)


def _atan2(y: Value, x: Value) -> Value:
    height, width = op.abs(y), op.abs(x)
    angle = op.atan(select(equals(y, 0) & equals(x, 0), 0, height / width))
    angle = select(op.isinf(x) & op.isinf(y), math.pi / 4, angle)
    return op.copysign(select(_is_negative(x), math.pi - angle, angle), y)


def _log_of_double(x: Value, near: Value) -> Value:
    return select(x > _HUGE, op.log(x) + math.log(2), op.log1p(near))


def _asinh(x: Value) -> Value:
    size = op.abs(x)
    return op.copysign(_log_of_double(size, size + x * x / (op.sqrt(x * x + 1) + 1)), x)


def _cosh(x: Value) -> Value:
    root = op.exp(op.abs(x) * 0.5)
    return root * 0.5 * root + 0.5 / (root * root)


def _erf_by_table(x: Value) -> Value:
    """The numpy kernel's Taylor series around the nearest node."""
    offset = op.minimum(op.abs(x), constant(_erf.END, x.dtype)) * _erf.NODES_PER_UNIT
    nearest = kept(offset > 0, op.round(offset))
    index, offset = converted(nearest, dtypes.int64), offset - nearest
    *rest, total = (take(target().constant(row), index, 0) for row in _erf.coefficients(x.dtype))
    for coefficient in reversed(rest):
        total = total * offset + coefficient
    return op.copysign(total, x)


_FORMULAS: dict[str, Callable[..., Value]] = {
    "not_equal": lambda x, y: ~op.equal(x, y),
    "sign": lambda x: select(x > 0, 1, select(x < 0, -1, x)),
    "trunc": lambda x: op.where(x < 0, op.ceil(x), op.floor(x)),
    "copysign": _copysign,
    "expm1": lambda x: op.tanh(x * 0.5) * (op.exp(x) + 1),
    "log1p": _log1p,
    "tan": lambda x: op.sin(x) / op.cos(x),
    "atan": _atan,
    "atan2": _atan2,
    "asin": lambda x: op.atan2(x, op.sqrt((1 - x) * (1 + x))),
    "acos": lambda x: op.atan2(op.sqrt((1 - x) * (1 + x)), x),
    "sinh": lambda x: op.tanh(x) * op.cosh(x),
    "cosh": _cosh,
    "asinh": _asinh,
    "acosh": lambda x: _log_of_double(x, (x - 1) + op.sqrt(x - 1) * op.sqrt(x + 1)),
    "atanh": lambda x: (op.log1p(x) - op.log1p(-x)) * 0.5,
    "erf": _erf_by_table,
}
_ROUNDING = ("floor", "ceil", "trunc")
_UNARY = "abs sign exp expm1 log log1p sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh"
_BINARY = (
    "add subtract multiply maximum minimum atan2 copysign bitwise_and bitwise_or bitwise_xor "
    "equal not_equal less_than less_equal greater_than greater_equal complex"
)


def _elementwise(name: str, out: TensorMeta, *operands: Value) -> Value:
    if name in _ROUNDING and out.dtype not in dtypes.FLOATS:
        return operands[0]
    if (result := target().elementwise(name, out, *operands)) is not NotImplemented:
        return result
    if name not in _FORMULAS or (out.dtype in dtypes.COMPLEXES and name != "tan"):
        raise Unsupported(f"there is no {name} of {operands[0].dtype.name}")
    return _FORMULAS[name](*operands)


for _name in (*_UNARY.split(), *_ROUNDING, "atanh", "erf", "bitwise_not", "real", "imag"):
    rule(_name, computes=(0,))(partial(_elementwise, _name))
for _name in _BINARY.split():
    rule(_name, computes=(0, 1))(partial(_elementwise, _name))


@rule("conj")
def _conj(out: TensorMeta, x: Value) -> Value:
    return op.complex(op.real(x), -op.imag(x)) if x.dtype in dtypes.COMPLEXES else x


@rule("cast")
def _cast(out: TensorMeta, x: Value, dtype: DType) -> Value:
    if x.dtype == dtype:
        return x
    if dtype == dtypes.bool_ and target().is_static:
        return op.not_equal(x, constant(0, x.dtype))
    if x.dtype in dtypes.COMPLEXES and dtype not in dtypes.COMPLEXES:
        return converted(op.real(x), dtype)
    is_narrow = dtype in dtypes.INTEGERS and dtype.itemsize < 4
    if is_narrow and x.dtype in dtypes.FLOATS:
        x = op.cast(x, dtypes.int32)  # Then it wraps around, where a direct cast would saturate.
    return target().elementwise("cast", out, x)


@rule("where")
def _where(out: TensorMeta, condition: Value, x: Value, y: Value) -> Value:
    x, y = converted(x, out.dtype), converted(y, out.dtype)
    return target().elementwise("where", out, condition, x, y)


@rule("round", computes=(0,))
def _round(out: TensorMeta, x: Value, decimals: int) -> Value:
    if x.dtype in dtypes.COMPLEXES:
        return op.complex(op.round(op.real(x), decimals), op.round(op.imag(x), decimals))
    if x.dtype in dtypes.INTEGERS:
        wide = x if decimals >= 0 else op.round(op.cast(x, dtypes.float64), decimals)
        return converted(wide, x.dtype)
    if decimals == 0:
        return primitive("round", x)
    factor = float(np.float64(10) ** min(abs(decimals), 308))
    return op.round(x * factor) / factor if decimals > 0 else op.round(x / factor) * factor


@rule("divide", computes=(0, 1))
def _divide(out: TensorMeta, x: Value, y: Any) -> Value:
    if x.dtype not in dtypes.INTEGERS or (y.data is not None and (y.data > 0).all()):
        return primitive("divide", x, y)
    is_zero, is_minus_one = equals(y, 0), equals(y, -1)
    target().require(lambda: ~is_zero)
    # A processor traps on both of these: the second with the least integer.
    return op.where(is_minus_one, -x, primitive("divide", x, select(is_zero | is_minus_one, 1, y)))


def _truncated_remainder(x: Value, y: Value) -> tuple[Value, Value]:
    """It has the sign of x. Also where that makes it differ from the floored one."""
    rest = x - x / y * y if x.dtype in dtypes.INTEGERS else primitive("fmod", x, y)
    return rest, ((rest < 0) & (y > 0)) | ((rest > 0) & (y < 0))


@rule("remainder", computes=(0, 1))
def _remainder(out: TensorMeta, x: Value, y: Value) -> Value:
    rest, differs = _truncated_remainder(x, y)
    return op.where(differs, rest + y, rest)


@rule("floor_divide", computes=(0, 1))
def _floor_divide(out: TensorMeta, x: Value, y: Value) -> Value:
    rest, differs = _truncated_remainder(x, y)
    if x.dtype in dtypes.INTEGERS:
        return x / y - op.cast(differs, x.dtype)
    return op.where(equals(y, 0), x / y, op.round((x - rest) / y) - op.cast(differs, x.dtype))


@rule("elementwise_pow", computes=(0, 1))
def _power(out: TensorMeta, x: Value, y: Value) -> Value:
    if x.dtype not in dtypes.INTEGERS:
        return primitive("elementwise_pow", x, y)

    def squared(total: Value, base: Value, left: Value) -> tuple[Value, tuple[Value, ...]]:
        total = op.where(equals(left & constant(1, left.dtype), 1), total * base, total)
        return op.any(left > 1), (total, base * base, left / 2)

    # A negative power of an integer rounds to 0, unless the integer is 1 or -1.
    ones = op.cast((y >= 0) | equals(op.abs(x), 1), x.dtype)
    left = op.where(y < 0, y & constant(1, y.dtype), y)
    return loop(op.any(left > 0), (ones, op.expand_as(x, ones), left), squared)[0]


@rule("bitwise_left_shift")
def _left_shift(out: TensorMeta, x: Value, y: Value, is_arithmetic: bool) -> Value:
    return converted(_shifted("shift_left", converted(x, dtypes.int64), y), out.dtype)


@rule("bitwise_right_shift")
def _right_shift(out: TensorMeta, x: Value, y: Value, is_arithmetic: bool) -> Value:
    wide = converted(x, dtypes.int64)
    if is_arithmetic:
        flip = -op.cast(wide < 0, dtypes.int64)
        shifted = op.bitwise_xor(_shifted("shift_right", op.bitwise_xor(wide, flip), y), flip)
    else:
        own_bits = constant((1 << 8 * x.dtype.itemsize) - 1, dtypes.int64)
        shifted = _shifted("shift_right", wide if x.dtype == dtypes.int64 else wide & own_bits, y)
    return converted(shifted, out.dtype)


def _shifted(name: str, x: Value, y: Any) -> Value:
    """Zeros come in. Targets differ on shifts by the whole width or more."""
    y = converted(y, dtypes.int64)
    if y.data is not None and ((y.data >= 0) & (y.data < 64)).all():
        return primitive(name, x, y)
    return kept((y >= 0) & (y < 64), primitive(name, x, y & constant(63, dtypes.int64)))


@rule("equal_all")
def _equal_all(out: TensorMeta, x: Value, y: Value) -> Value:
    if x.ndim != y.ndim:
        return constant(False, dtypes.bool_)
    alike = op.all(op.equal(op.shape64(x), op.shape64(y)))
    return branch(alike, lambda: (op.all(op.equal(x, y)),), lambda: (alike,))[0]


@rule("select_input")
def _select_input(out: TensorMeta, mask: Value, x: Value, y: Value) -> Value:
    chosen = as_tensor(mask, dtypes.bool_)
    target().require(lambda: op.equal(mask, op.cast(chosen, mask.dtype)))
    if x.meta == y.meta and out.is_static:
        return op.where(chosen, y, x)
    return branch(chosen, lambda: (y,), lambda: (x,))[0]

"""arith and math. MLIR's integers have no sign: each op says how it reads them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from xdsl.dialects import arith, builtin
from xdsl.ir import Operation

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import equals, select
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.value import Value, apply, constant

from .walk import RULES, Raiser, dtype_of, raises

_LEAST = -(2**63)
Formula = Callable[..., Value]


def _long(number: int) -> Value:
    return constant(number, dtypes.int64)


def _width(x: Value) -> int:
    return 1 if x.dtype == dtypes.bool_ else 8 * x.dtype.itemsize


def _signed(x: Value) -> Value:
    """A true i1 is -1."""
    return -op.cast(x, dtypes.int32) if x.dtype == dtypes.bool_ else x


def _unsigned(x: Value) -> Value:
    """As an int64, which is negative only for the upper half of the 64-bit numbers."""
    wide = converted(x, dtypes.int64)
    return wide if _width(x) in (1, 64) else wide & _long((1 << _width(x)) - 1)


def _ordered(x: Value) -> Value:
    """A signed number that compares as `x` does without a sign."""
    return op.bitwise_xor(x, _long(_LEAST)) if _width(x) == 64 else _unsigned(x)


def _truncated(x: Value, dtype: DType) -> Value:
    if dtype == dtypes.bool_ != x.dtype:
        return equals(x & constant(1, x.dtype), 1)
    return converted(x, dtype)


def _shifted_down(x: Value, places: int) -> Value:
    return op.bitwise_right_shift(x, _long(places), False)


def _unsigned_quotient(x: Value, y: Value) -> Value:
    """Half of x has no sign bit, and the quotient of that is at most one off when doubled."""
    guess = select(y < 0, 0, _shifted_down(x, 1) / y * 2)
    return guess + op.cast(_ordered(x - guess * y) >= _ordered(y), dtypes.int64)


def _unsigned_ceiling(x: Value, y: Value) -> Value:
    quotient = _unsigned_quotient(x, y)
    return quotient + op.cast(op.not_equal(quotient * y, x), dtypes.int64)


def _signed_ceiling(x: Value, y: Value) -> Value:
    return x // y + op.cast(~equals(x % y, 0), x.dtype)


def _ones(x: Value) -> Value:
    """The number of set bits: sums of two, then of four, then of eight, then of all bytes."""
    for places, mask in ((1, 0x5555555555555555), (2, 0x3333333333333333), (4, 0x0F0F0F0F0F0F0F0F)):
        x = (x & _long(mask)) + (_shifted_down(x, places) & _long(mask))
    return _shifted_down(x * 0x0101010101010101, 56)


def _leading_zeros(x: Value) -> Value:
    filled = _unsigned(x)
    for places in (1, 2, 4, 8, 16, 32):
        filled = filled | _shifted_down(filled, places)
    return _width(x) - _ones(filled)


def _round_away(x: Value) -> Value:
    whole = op.trunc(x)
    return op.where(op.abs(x - whole) >= 0.5, whole + op.sign(x), whole)


def _cube_root(x: Value) -> Value:
    """A third is no float, so a step of Newton's method follows the power."""
    size = op.abs(x)
    root = op.elementwise_pow(size, constant(1 / 3, x.dtype))
    better = root - (root - size / (root * root)) / 3
    return op.copysign(op.where(op.isfinite(better), better, root), x)


def _fma(a: Value, b: Value, c: Value) -> Value:
    a64, b64, c64 = (converted(x, dtypes.float64) for x in (a, b, c))
    return converted(a64 * b64 + c64, a.dtype)


def _integer_power(x: Value, n: Value) -> Value:
    wide = (converted(each, dtypes.float64) for each in (x, _signed(n)))
    return converted(op.elementwise_pow(*wide), x.dtype)


def _on(reading: Formula, formula: Formula) -> Formula:
    return lambda *operands: formula(*map(reading, operands))


_SAME_NAME = (
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "copysign", "cos"),
    *("cosh", "erf", "exp", "expm1", "floor", "log", "log10", "log1p", "log2", "rsqrt", "sin"),
    *("sinh", "sqrt", "tan", "tanh", "trunc"),
)
DIVISIONS: dict[str, Formula] = {
    "arith.divsi": _on(_signed, op.divide),
    "arith.remsi": _on(_signed, lambda x, y: x - x / y * y),
    "arith.floordivsi": _on(_signed, op.floor_divide),
    "arith.ceildivsi": _on(_signed, _signed_ceiling),
    "arith.divui": _on(_unsigned, _unsigned_quotient),
    "arith.remui": _on(_unsigned, lambda x, y: x - _unsigned_quotient(x, y) * y),
    "arith.ceildivui": _on(_unsigned, _unsigned_ceiling),
}
"""These fail if their second operand is 0."""
_FORMULAS: dict[str, Formula] = {
    **DIVISIONS,
    **{f"math.{name}": partial(apply, name) for name in _SAME_NAME},
    "arith.addf": op.add,
    "arith.subf": op.subtract,
    "arith.mulf": op.multiply,
    "arith.divf": op.divide,
    "arith.negf": lambda x: -x,
    "arith.maximumf": op.maximum,
    "arith.minimumf": op.minimum,
    "arith.maxnumf": op.fmax,
    "arith.minnumf": op.fmin,
    "arith.select": op.where,
    "math.absf": op.abs,
    "math.cbrt": _cube_root,
    "math.exp2": lambda x: op.elementwise_pow(constant(2, x.dtype), x),
    "math.fma": _fma,
    "math.fpowi": _integer_power,
    "math.powf": op.elementwise_pow,
    "math.round": _round_away,
    "math.roundeven": op.round,
    "arith.andi": op.bitwise_and,
    "arith.ori": op.bitwise_or,
    "arith.xori": op.bitwise_xor,
    "arith.addi": _on(_signed, op.add),
    "arith.subi": _on(_signed, op.subtract),
    "arith.muli": _on(_signed, op.multiply),
    "arith.maxsi": _on(_signed, op.maximum),
    "arith.minsi": _on(_signed, op.minimum),
    "arith.maxui": lambda x, y: op.where(_ordered(x) > _ordered(y), x, y),
    "arith.minui": lambda x, y: op.where(_ordered(x) < _ordered(y), x, y),
    "arith.shli": _on(_signed, op.bitwise_left_shift),
    "arith.shrsi": _on(_signed, op.bitwise_right_shift),
    "arith.shrui": _on(_unsigned, lambda x, y: op.bitwise_right_shift(x, y, False)),
    "math.absi": _on(_signed, op.abs),
    "math.ipowi": _on(_signed, op.elementwise_pow),
    "math.ctpop": _on(_unsigned, _ones),
    "math.ctlz": _leading_zeros,
    "math.cttz": lambda x: op.minimum(_ones(_unsigned(x) - 1 & ~_unsigned(x)), _long(_width(x))),
    # The result's dtype does the rest of a cast.
    "arith.extf": lambda x: x,
    "arith.truncf": lambda x: x,
    "arith.trunci": lambda x: x,
    "arith.extsi": _signed,
    "arith.index_cast": _signed,
    "arith.sitofp": _signed,
    "arith.extui": _unsigned,
    "arith.fptosi": lambda x: op.cast(x, dtypes.int64),
}
ELEMENTWISE = {*_FORMULAS, "arith.cmpf", "arith.cmpi", "arith.uitofp", "arith.fptoui"}


def computed(found: Operation, *operands: Value) -> Value:
    return _truncated(_FORMULAS[found.name](*operands), dtype_of(found.results[0]))


RULES.update(dict.fromkeys(_FORMULAS, lambda x, raiser: computed(x, *raiser.all(x.operands))))


@raises(arith.UIToFPOp)
def _unsigned_to_float(cast: arith.UIToFPOp, raiser: Raiser) -> Value:
    """Halving keeps the lowest bit in sight, so that the number is rounded only once."""
    x, dtype = _unsigned(raiser[cast.input]), dtype_of(cast.result)
    if dtype_of(cast.input) != dtypes.int64:
        return op.cast(x, dtype)
    return op.where(
        x < 0, op.cast(_shifted_down(x, 1) | x & _long(1), dtype) * 2, op.cast(x, dtype)
    )


@raises(arith.FPToUIOp)
def _float_to_unsigned(cast: arith.FPToUIOp, raiser: Raiser) -> Value:
    x = converted(raiser[cast.input], dtypes.float64)
    wrapped = op.cast(op.where(x >= 2.0**63, x - 2.0**64, x), dtypes.int64)
    return _truncated(wrapped, dtype_of(cast.result))


_RELATIONS: dict[str, Formula] = {
    "eq": op.equal,
    "ne": op.not_equal,
    "lt": op.less_than,
    "le": op.less_equal,
    "gt": op.greater_than,
    "ge": op.greater_equal,
}


@raises(arith.CmpiOp)
def _compare_integers(compare: arith.CmpiOp, raiser: Raiser) -> Value:
    name = arith.CMPI_COMPARISON_OPERATIONS[compare.predicate.value.data]
    reading = _ordered if name[0] == "u" else _signed
    return _RELATIONS[name[-2:]](*map(reading, raiser.all(compare.operands)))


@raises(arith.CmpfOp)
def _compare_floats(compare: arith.CmpfOp, raiser: Raiser) -> Value:
    """With a NaN, an ordered relation is false and an unordered one true."""
    name = arith.CMPF_COMPARISON_OPERATIONS[compare.predicate.value.data]
    x, y = raiser.all(compare.operands)
    if name in ("false", "true"):
        return op.full_like(x, name == "true", dtypes.bool_)
    if name in ("ord", "uno"):
        is_ordered = op.equal(x, x) & op.equal(y, y)
        return is_ordered if name == "ord" else ~is_ordered
    opposites = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
    relation = name[1:] if name[0] == "o" else opposites[name[1:]]
    holds = (x < y) | (x > y) if relation == "ne" else _RELATIONS[relation](x, y)
    return holds if name[0] == "o" else ~holds


@raises(arith.ConstantOp)
def _constant(found: arith.ConstantOp, raiser: Raiser) -> Value:
    given, dtype = found.value, dtype_of(found.result)
    if isinstance(given, builtin.IntegerAttr | builtin.FloatAttr):
        number = np.asarray(given.value.data)
        return constant(number.astype(dtype).item(), dtype)
    if not isinstance(given, builtin.DenseIntOrFPElementsAttr):
        raise OpError("its elements are not in the program")
    flat = np.frombuffer(given.data.data, np.uint8 if dtype == dtypes.bool_ else dtype)
    shape = given.type.get_shape()
    array = np.broadcast_to(flat[0], shape) if flat.size == 1 else flat.reshape(shape)
    return Symbol(raiser.emitter.insert(pd_op.ConstantOp(array.astype(dtype))).value)

"""The code of each elementwise primitive.

Arithmetic is neither reordered nor contracted, so it gives numpy's results to the bit, and the
same ones in whichever kernel an op lands.
"""

from collections.abc import Callable, Sequence

import numpy as np

from xdsl_pir.dialects.pd_op import TableOp
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.passes.native.kinds import BY_C_LIBRARY, dtype_of, is_approximated, name_of

from . import approximations
from .code import Register, Type, Variable, stored_type

Refuse = Callable[[Register], None]
"""Makes the run fail if any of these lanes is true."""

_INTRINSICS = {name: name for name in ("sqrt", "floor", "ceil", "trunc", "copysign")}
_INTRINSICS["round"] = "roundeven"
_ARITHMETIC = {"add": "add", "subtract": "sub", "multiply": "mul"}
_BITWISE = {"bitwise_and": "and", "bitwise_or": "or", "bitwise_xor": "xor"}
_ORDERS = {"less_than": "lt", "less_equal": "le", "greater_than": "gt", "greater_equal": "ge"}


def register_type(dtype: DType, lanes: int) -> Type:
    return Type("i1", lanes) if dtype == dtypes.bool_ else stored_type(dtype, lanes)


def convert(x: Register, source: DType, target: DType) -> Register:
    if source == target:
        return x
    if target == dtypes.bool_:
        return x.differs(0)
    wanted, signed = stored_type(target), source.kind == "i"
    wider = wanted.bits > x.type.bits
    if source.kind != "f":
        if wanted.is_float:
            return x.cast("sitofp" if signed else "uitofp", wanted.element)
        return x.cast(("sext" if signed else "zext") if wider else "trunc", wanted.element)
    if wanted.is_float:
        return x.cast("fpext" if wider else "fptrunc", wanted.element)
    # What does not fit becomes the least integer, as in numpy on x86.
    bits = max(wanted.bits, 32)
    whole = (x.apply("fabs") < 2.0 ** (bits - 1)).select(
        x.cast("fptosi", f"i{bits}"), -(1 << (bits - 1))
    )
    return whole.cast("trunc", wanted.element)


def compute(op: TableOp, operands: Sequence[Register], refuse: Refuse) -> Register:
    name, sources = name_of(op), [dtype_of(value) for value in op.operands]
    if name in ("assign", "cast", "checked_index"):
        result = convert(operands[0], sources[0], dtype_of(op.results[0]))
        if name == "checked_index":
            refuse(~result.below(max(int(op.argument("limit")), 0)))
        return result
    first = 1 if name == "where" else 0
    dtype = np.result_type(*sources[first:])
    values = [convert(x, source, dtype) for x, source in zip(operands[first:], sources[first:])]
    if name == "where":
        return operands[0].select(*values)
    if is_approximated(name, dtype):
        result = getattr(approximations, name)(*values)
        return _with_large_angles(name, values[0], result) if name in ("sin", "cos") else result
    if name in _INTRINSICS:
        return values[0].apply(_INTRINSICS[name], *values[1:])
    if name in BY_C_LIBRARY:
        return _by_c_library(name.removeprefix("elementwise_"), values)
    if name in ("bitwise_left_shift", "bitwise_right_shift"):
        keeps_sign = op.argument("is_arithmetic") and dtype.kind == "i"
        return _shift("shl" if "left" in name else "ashr" if keeps_sign else "lshr", *values)
    if name in ("divide", "floor_divide", "remainder") and dtype.kind != "f":
        return _divide_integers(name, values[0], values[1], dtype, refuse)
    return combine(name, *values, dtype=dtype) if values[1:] else _unary(name, values[0], dtype)


def _order(how: str, x: Register, y: Register, dtype: DType) -> Register:
    prefix = {"f": "fcmp o", "i": "icmp s"}.get(dtype.kind, "icmp u")
    return x.code.binary(prefix + how, x, y)


def combine(name: str, x: Register, y: Register, *, dtype: DType) -> Register:
    if name in _ORDERS:
        return _order(_ORDERS[name], x, y, dtype)
    if name in ("maximum", "minimum"):
        how = "gt" if name == "maximum" else "lt"
        if dtype.kind == "f" and y.is_number:
            return x.code.binary(f"fcmp u{how}", x, y).select(x, y)  # One instruction.
        wins = _order(how, x, y, dtype)
        return (wins | x.differs(x) if dtype.kind == "f" else wins).select(x, y)
    if name in ("equal", "not_equal"):
        return x.equals(y) if name == "equal" else x.differs(y)
    if name == "divide":
        return x / y
    if name == "add" and dtype == dtypes.bool_:
        return x | y
    return x.code.binary(_BITWISE.get(name) or "f" * (dtype.kind == "f") + _ARITHMETIC[name], x, y)


def _unary(name: str, x: Register, dtype: DType) -> Register:
    if name == "bitwise_not":
        return ~x
    negative = _order("lt", x, x.like(0), dtype)
    if name == "abs":
        return x.apply("fabs") if dtype.kind == "f" else negative.select(0 - x, x)
    assert name == "sign"
    rest = x.equals(0).select(0, x)
    return _order("gt", x, x.like(0), dtype).select(1, negative.select(-1, rest))


def _shift(how: str, x: Register, amount: Register) -> Register:
    """LLVM leaves an amount out of range undefined. numpy then shifts out every bit."""
    in_range = amount.below(x.type.bits)
    shifted = x.code.binary(how, x, in_range.select(amount, x.type.bits - 1))
    return shifted if how == "ashr" else in_range.select(shifted, 0)


def _divide_integers(name: str, x: Register, y: Register, dtype: DType, refuse: Refuse) -> Register:
    """The processor traps on a divisor of 0, and on the least integer over -1."""
    refuse(y.equals(0))
    if dtype.kind == "u":
        divisor = y.equals(0).select(1, y)
        return x % divisor if name == "remainder" else x // divisor
    negates = y.equals(-1)
    divisor = (y.equals(0) | negates).select(1, y)
    quotient = negates.select(0 - x, x.code.binary("sdiv", x, divisor))
    if name == "divide":
        return quotient
    left = x - quotient * y
    overshot = left.differs(0) & ((left ^ y) < 0)
    if name == "remainder":
        return overshot.select(left + y, left)
    return overshot.select(quotient - 1, quotient)


def _with_large_angles(name: str, angle: Register, approximation: Register) -> Register:
    result = Variable(approximation)
    is_large = angle.apply("fabs") > approximations.LARGEST_ANGLE
    with angle.code.when(is_large.any()):
        result.set(is_large.select(_by_c_library(name, [angle]), approximation))
    return result.get()


def _by_c_library(name: str, operands: Sequence[Register]) -> Register:
    code, type_ = operands[0].code, operands[0].type
    scalar = Type(type_.element)
    buffers = [code.allocate(scalar, max(type_.lanes, 2)) for _ in operands]
    for buffer, operand in zip(buffers, operands):
        buffer.store(operand)
    with code.loop(0, type_.lanes) as lane:
        numbers = [(buffer + lane).load() for buffer in buffers]
        function = name + "f" * (scalar.bits == 32)
        (buffers[0] + lane).store(code.call_external(scalar, function, *numbers))
    return buffers[0].load(type_.lanes)

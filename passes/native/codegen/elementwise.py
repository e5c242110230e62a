"""The one table of elementwise ops that have generated code: a row of `GENERATORS` is all it takes.

Arithmetic is neither reordered nor contracted, so it gives numpy's results to the bit, and the
same ones in whichever kernel an op lands.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.symbolic import hint, is_symbolic, larger

from ..tensors import FLOATS, NATIVE_DTYPES, dtype_of, size_of
from . import approximations
from .code import Register, Type, Variable, stored_type

Refuse = Callable[[Register], None]
"""Makes the run fail if any of these lanes is true."""

_MOST_LIBRARY_CALLS = 1024
"""The C library takes one number at a time, so on more than this numpy is faster."""


class Site(NamedTuple):
    """Where an op's code is being written."""

    op: OpCall
    dtype: DType
    """The one to which the operands have been promoted."""
    refuse: Refuse


Emit = Callable[..., Register]
"""Takes a `Site`, and then a register for each operand."""


class Generator(NamedTuple):
    emit: Emit | None = None
    takes: Collection[DType] = NATIVE_DTYPES
    """The dtypes for which `emit` writes vector code."""
    cycles: int = 1
    """Roughly, for one vector."""
    c_function: str | None = None
    """The C library's function, for the floats that `emit` does not take."""
    accepts: Callable[[OpCall], bool] = lambda op: True
    """A condition on the op's attributes."""
    conditions: int = 0
    """So many leading operands are truth values, and take no part in promotion."""

    def calls_library(self, dtype: DType) -> bool:
        return self.c_function is not None and (self.emit is None or dtype not in self.takes)

    def covers(self, op: OpCall) -> bool:
        result, takes = op.results[0], FLOATS if self.c_function else self.takes
        if self.calls_library(dtype_of(result)) and hint(size_of(result)) > _MOST_LIBRARY_CALLS:
            return False
        return all(dtype_of(value) in takes for value in op.operands) and self.accepts(op)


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


def compute(op: OpCall, operands: Sequence[Register], refuse: Refuse) -> Register:
    generator = GENERATORS[op.definition.name]
    first = generator.conditions
    sources = [dtype_of(value) for value in op.operands[first:]]
    dtype = np.result_type(*sources)
    values = [convert(x, source, dtype) for x, source in zip(operands[first:], sources)]
    if generator.emit is None or generator.calls_library(dtype):
        return _call_library(str(generator.c_function), values)
    return generator.emit(Site(op, dtype, refuse), *operands[:first], *values)


def _plain(function: Callable[..., Register]) -> Emit:
    return lambda site, *values: function(*values)


def _intrinsic(name: str) -> Emit:
    return lambda site, x, *others: x.apply(name, *others)


def _comparison(how: str) -> Emit:
    return lambda site, x, y: _order(how, x, y, site.dtype)


def _order(how: str, x: Register, y: Register, dtype: DType) -> Register:
    prefix = {"f": "fcmp o", "i": "icmp s"}.get(dtype.kind, "icmp u")
    return x.code.binary(prefix + how, x, y)


def add(x: Register, y: Register, dtype: DType) -> Register:
    return x | y if dtype == dtypes.bool_ else x + y


def maximum(x: Register, y: Register, dtype: DType) -> Register:
    return _extreme("gt", x, y, dtype)


def minimum(x: Register, y: Register, dtype: DType) -> Register:
    return _extreme("lt", x, y, dtype)


def _extreme(how: str, x: Register, y: Register, dtype: DType) -> Register:
    """A NaN on either side wins."""
    if dtype.kind == "f" and y.is_number:
        return x.code.binary(f"fcmp u{how}", x, y).select(x, y)  # One instruction.
    wins = _order(how, x, y, dtype)
    return (wins | x.differs(x) if dtype.kind == "f" else wins).select(x, y)


def _cast(site: Site, x: Register) -> Register:
    return convert(x, site.dtype, dtype_of(site.op.results[0]))


def _checked_index(site: Site, x: Register) -> Register:
    index, limit = _cast(site, x), site.op.argument("limit")
    site.refuse(~index.below(larger(limit if is_symbolic(limit) else int(limit), 0)))
    return index


def _abs(site: Site, x: Register) -> Register:
    if site.dtype.kind == "f":
        return x.apply("fabs")
    return _order("lt", x, x.like(0), site.dtype).select(0 - x, x)


def _sign(site: Site, x: Register) -> Register:
    negative, positive = (_order(how, x, x.like(0), site.dtype) for how in ("lt", "gt"))
    return positive.select(1, negative.select(-1, x.equals(0).select(0, x)))


def _shift_right(site: Site, x: Register, amount: Register) -> Register:
    keeps_sign = site.op.argument("is_arithmetic") and site.dtype.kind == "i"
    return _shift("ashr" if keeps_sign else "lshr", x, amount)


def _shift(how: str, x: Register, amount: Register) -> Register:
    """LLVM leaves an amount out of range undefined. numpy then shifts out every bit."""
    in_range = amount.below(x.type.bits)
    shifted = x.code.binary(how, x, in_range.select(amount, x.type.bits - 1))
    return shifted if how == "ashr" else in_range.select(shifted, 0)


def _divide(site: Site, x: Register, y: Register) -> Register:
    """Integers round towards 0. The processor traps on a divisor of 0, and on the least over -1."""
    if site.dtype.kind == "f":
        return x / y
    site.refuse(y.equals(0))
    if site.dtype.kind == "u":
        return x // y.equals(0).select(1, y)
    negates = y.equals(-1)
    divisor = (y.equals(0) | negates).select(1, y)
    return negates.select(0 - x, x.code.binary("sdiv", x, divisor))


def _floor_divide(site: Site, x: Register, y: Register) -> Register:
    quotient = _divide(site, x, y)
    if site.dtype.kind == "u":
        return quotient
    left = x - quotient * y
    return (left.differs(0) & ((left ^ y) < 0)).select(quotient - 1, quotient)


def _periodic(approximate: Callable[[Register], Register]) -> Emit:
    """The approximation loses precision on large angles, so those lanes go to the C library."""

    def emit(site: Site, angle: Register) -> Register:
        result = Variable(approximation := approximate(angle))
        is_large = angle.apply("fabs") > approximations.LARGEST_ANGLE
        with angle.code.when(is_large.any()):
            exact = _call_library(site.op.definition.name, [angle])
            result.set(is_large.select(exact, approximation))
        return result.get()

    return emit


def _call_library(name: str, operands: Sequence[Register]) -> Register:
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


_FLOAT32 = (dtypes.float32,)

GENERATORS = {
    "assign": Generator(_cast),
    "cast": Generator(_cast),
    "checked_index": Generator(_checked_index),
    "where": Generator(_plain(Register.select), conditions=1),
    "add": Generator(lambda site, x, y: add(x, y, site.dtype)),
    "subtract": Generator(_plain(Register.__sub__)),
    "multiply": Generator(_plain(Register.__mul__)),
    "divide": Generator(_divide, cycles=5),
    "floor_divide": Generator(_floor_divide, dtypes.INTEGERS),
    "remainder": Generator(lambda site, x, y: x - _floor_divide(site, x, y) * y, dtypes.INTEGERS),
    "maximum": Generator(lambda site, x, y: maximum(x, y, site.dtype)),
    "minimum": Generator(lambda site, x, y: minimum(x, y, site.dtype)),
    "abs": Generator(_abs),
    "sign": Generator(_sign),
    "equal": Generator(_plain(Register.equals)),
    "not_equal": Generator(_plain(Register.differs)),
    "less_than": Generator(_comparison("lt")),
    "less_equal": Generator(_comparison("le")),
    "greater_than": Generator(_comparison("gt")),
    "greater_equal": Generator(_comparison("ge")),
    "bitwise_and": Generator(_plain(Register.__and__)),
    "bitwise_or": Generator(_plain(Register.__or__)),
    "bitwise_xor": Generator(_plain(Register.__xor__)),
    "bitwise_not": Generator(_plain(Register.__invert__)),
    "bitwise_left_shift": Generator(lambda site, x, amount: _shift("shl", x, amount)),
    "bitwise_right_shift": Generator(_shift_right),
    "sqrt": Generator(_intrinsic("sqrt"), FLOATS),
    "floor": Generator(_intrinsic("floor"), FLOATS),
    "ceil": Generator(_intrinsic("ceil"), FLOATS),
    "trunc": Generator(_intrinsic("trunc"), FLOATS),
    "copysign": Generator(_intrinsic("copysign"), FLOATS),
    "round": Generator(
        _intrinsic("roundeven"), FLOATS, accepts=lambda op: op.argument("decimals") == 0
    ),
    "exp": Generator(_plain(approximations.exp), FLOATS, cycles=12),
    "expm1": Generator(_plain(approximations.expm1), FLOATS, cycles=12),
    "tanh": Generator(_plain(approximations.tanh), FLOATS, cycles=16),
    "log": Generator(_plain(approximations.log), FLOATS, cycles=20),
    "log1p": Generator(_plain(approximations.log1p), FLOATS, cycles=26),
    "erf": Generator(_plain(approximations.erf), _FLOAT32, cycles=26, c_function="erf"),
    "sin": Generator(_periodic(approximations.sin), _FLOAT32, cycles=24, c_function="sin"),
    "cos": Generator(_periodic(approximations.cos), _FLOAT32, cycles=24, c_function="cos"),
    "elementwise_pow": Generator(
        _plain(approximations.elementwise_pow), _FLOAT32, cycles=90, c_function="pow"
    ),
    **{
        name: Generator(c_function=name) for name in ("tan", "asin", "acos", "atan", "sinh", "cosh")
    },
}

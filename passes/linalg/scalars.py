"""The arith and math ops on single numbers. Each goes where xDSL's implicit builder points."""

from collections.abc import Callable
from functools import partial
from typing import Any

from xdsl.dialects import arith, builtin, math
from xdsl.ir import Attribute, SSAValue

from xdsl_pir.dialects.types import ELEMENT_TYPES
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType


def _comparison(on_floats: str, on_integers: str) -> tuple[Any, Any]:
    return partial(arith.CmpfOp, arg=on_floats), partial(arith.CmpiOp, arg=on_integers)


def _inverted(x: SSAValue) -> Any:
    return arith.XOrIOp(x, arith.ConstantOp(builtin.IntegerAttr(-1, x.type)))  # type: ignore


def _absolute(x: SSAValue) -> Any:
    """MLIR's lowering of math to libm stops at `math.absi`."""
    zero = arith.ConstantOp(builtin.IntegerAttr(0, x.type))  # type: ignore
    return arith.MaxSIOp(x, arith.SubiOp(zero, x))


_FUNCTIONS = (
    "exp log log1p sqrt sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf "
    "floor ceil trunc"
)
OPS: dict[str, tuple[Callable[..., Any] | None, Callable[..., Any] | None]] = {
    "add": (arith.AddfOp, arith.AddiOp),
    "subtract": (arith.SubfOp, arith.SubiOp),
    "multiply": (arith.MulfOp, arith.MuliOp),
    "divide": (arith.DivfOp, arith.DivSIOp),
    "maximum": (arith.MaximumfOp, arith.MaxSIOp),
    "minimum": (arith.MinimumfOp, arith.MinSIOp),
    "abs": (math.AbsFOp, _absolute),
    "where": (arith.SelectOp, arith.SelectOp),
    "equal": _comparison("oeq", "eq"),
    "not_equal": _comparison("une", "ne"),
    "less_than": _comparison("olt", "slt"),
    "less_equal": _comparison("ole", "sle"),
    "greater_than": _comparison("ogt", "sgt"),
    "greater_equal": _comparison("oge", "sge"),
    "bitwise_and": (None, arith.AndIOp),
    "bitwise_or": (None, arith.OrIOp),
    "bitwise_xor": (None, arith.XOrIOp),
    "bitwise_not": (None, _inverted),
    "bitwise_left_shift": (None, arith.ShLIOp),
    "bitwise_right_shift": (None, arith.ShRUIOp),
    "elementwise_pow": (math.PowFOp, None),
    "round": (math.RoundEvenOp, None),
    "expm1": (math.ExpM1Op, None),
    **{name: (getattr(math, f"{name.capitalize()}Op"), None) for name in _FUNCTIONS.split()},
}
"""For each op: what computes it on floats, and on integers."""


def element_type(dtype: DType) -> Any:
    """arith has no unsigned types: its ops tell how to read the bits."""
    return builtin.i8 if dtype == dtypes.uint8 else ELEMENT_TYPES[dtype]


def has_op(name: str, dtype: DType) -> bool:
    return name in OPS and OPS[name][dtype not in dtypes.FLOATS] is not None


def computed(name: str, dtype: DType, *operands: SSAValue) -> SSAValue:
    build = OPS[name][dtype not in dtypes.FLOATS]
    assert build is not None
    return build(*operands).results[0]


def cast(source: DType, wanted: DType, x: SSAValue) -> SSAValue:
    to: Any = element_type(wanted)
    is_unsigned, grows = source in (dtypes.bool_, dtypes.uint8), wanted.itemsize > source.itemsize
    if x.type == to:
        return x
    if source not in dtypes.FLOATS:
        if wanted in dtypes.FLOATS:
            return (arith.UIToFPOp if is_unsigned else arith.SIToFPOp)(x, to).result
        if grows or source == dtypes.bool_:
            return (arith.ExtUIOp if is_unsigned else arith.ExtSIOp)(x, to).result
        return arith.TruncIOp(x, to).result
    if wanted not in dtypes.FLOATS:
        return arith.FPToSIOp(x, to).result
    if source.itemsize == wanted.itemsize:
        x = arith.ExtFOp(x, builtin.f32).result
    return (arith.ExtFOp if grows else arith.TruncFOp)(x, to).result


def reinterpreted(to: Attribute, x: SSAValue) -> SSAValue:
    return (arith.TruncIOp if to == builtin.i1 else arith.BitcastOp)(x, to).result  # type: ignore

"""Complex numbers on a target that lacks them: each tensor is a pair of real ones.

Ops are lowered as ever, and only the primitives that they end in are taken apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.numbers import promote, real_part
from xdsl_pir.ops.lib.primitives import meta_of
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.lowering import UnsupportedError, try_primitive
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value, zeros_like

from .builder import values_in

_LINEAR = frozenset((
    *("add", "subtract", "sum", "where", "assign", "scatter_rows"),
    *("reshape", "expand", "transpose", "concat", "strided_slice", "pad", "take_slices"),
))  # fmt: skip
"""Primitives that work on each part by itself."""


@dataclass(eq=False)
class Parts(Value):
    """A complex tensor. Both parts have its whole shape."""

    real: Value
    imag: Value

    @property
    def meta(self) -> TensorMeta:
        return TensorMeta(meta_of(self.real).dims, promote(self.real.dtype, dtypes.complex64))


def has_parts(args: Sequence[Any]) -> bool:
    return any(isinstance(x, Parts) for x in values_in(args))


def refuse_parts(values: Sequence[Any]) -> Any:
    """For values that leave a region or the program."""
    if has_parts(values):
        raise UnsupportedError("it passes on complex numbers; as_real makes them real")
    return values


def _part(name: str, arg: Any) -> Any:
    if isinstance(arg, list):
        return [_part(name, item) for item in arg]
    return getattr(arg, name) if isinstance(arg, Parts) else arg


def _cast(x: Value, dtype: DType) -> Value:
    if not isinstance(x, Parts):
        real = converted(x, real_part(dtype))
        return Parts(real, zeros_like(real))
    real, imag = (converted(part, real_part(dtype)) for part in (x.real, x.imag))
    if dtype in dtypes.COMPLEXES:
        return Parts(real, imag)
    return real | imag if dtype == dtypes.bool_ else real


def _joined(real: Value, imag: Value) -> Parts:
    is_alike = meta_of(real).is_static and real.meta == imag.meta
    return Parts(real, imag) if is_alike else Parts(*op.broadcast_tensors([real, imag]))


def _product(times: Callable[[Value, Value], Value], x: Parts, y: Parts) -> Parts:
    real = times(x.real, y.real) - times(x.imag, y.imag)
    return Parts(real, times(x.real, y.imag) + times(x.imag, y.real))


def _shrunk(x: Parts) -> tuple[Value, Value, Value]:
    """A divisor, and the parts over it. Their squares neither overflow nor vanish."""
    largest = op.maximum(op.abs(x.real), op.abs(x.imag))
    divisor = select((largest > 0) & op.isfinite(largest), largest, 1)
    return divisor, x.real / divisor, x.imag / divisor


def _magnitude(x: Parts) -> Value:
    divisor, real, imag = _shrunk(x)
    return op.sqrt(real * real + imag * imag) * divisor


def _quotient(x: Parts, y: Parts) -> Parts:
    divisor, real, imag = _shrunk(y)
    above, below = (
        _product(op.multiply, x, Parts(real, -imag)),
        (real * real + imag * imag) * divisor,
    )
    return Parts(above.real / below, above.imag / below)


def _exp(x: Parts) -> Parts:
    return Parts(op.exp(x.real) * op.cos(x.imag), op.exp(x.real) * op.sin(x.imag))


_FORMULAS: dict[str, Callable[..., Value]] = {
    "real": lambda x: x.real,
    "imag": lambda x: x.imag,
    "complex": _joined,
    "cast": _cast,
    "multiply": lambda x, y: _product(op.multiply, x, y),
    "matmul": lambda x, y, *_: _product(op.matmul, x, y),
    "divide": _quotient,
    "abs": _magnitude,
    "exp": _exp,
    "log": lambda x: Parts(op.log(_magnitude(x)), op.atan2(x.imag, x.real)),
    "equal": lambda x, y: op.equal(x.real, y.real) & op.equal(x.imag, y.imag),
}


def primitive_on_parts(name: str, out: TensorMeta, args: Sequence[Any]) -> Value | None:
    if name in _FORMULAS:
        return _FORMULAS[name](*args)
    if name not in _LINEAR or (name == "scatter_rows" and args[-1] not in ("assign", "add")):
        return None
    each = TensorMeta(out.dims, real_part(out.dtype))
    real, imag = (try_primitive(name, each, *_part(part, [*args])) for part in ("real", "imag"))
    return None if real is None else Parts(real, imag)


def _summed_like(out: TensorMeta, x: Value, like: Value) -> Value:
    like = _part("real", like)
    if not isinstance(x, Parts):
        return op.reduce_as(x, like)
    return Parts(op.reduce_as(x.real, like), op.reduce_as(x.imag, like))


RULES_ON_PARTS: dict[str, Callable[..., Value]] = {
    "shape64": lambda out, x: op.shape64(x.real),
    "reduce_as": _summed_like,
}
"""For ops that only a target's override serves, if sizes are dynamic."""

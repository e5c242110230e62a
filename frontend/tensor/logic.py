"""Comparisons, and logical and bitwise functions."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, Operand, inexact, into, named_like, promoted, unary
from ._marks import also_a_method, also_in_place
from .in_place import changing


def _bitwise(op: Callable[[Tensor, Tensor], Tensor]):  # noqa: ANN202
    def function(x: Operand, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        return into(out, op(*promoted(x, y)))

    return named_like(function, op)


def _bitwise_in_place(op: Callable[[Tensor, Tensor], Tensor]):  # noqa: ANN202
    def function(x: Tensor, y: Operand, name: Name = None) -> Tensor:
        return op(*promoted(x, y))

    return changing(named_like(function, op))


bitwise_and = _bitwise(_C_ops.bitwise_and)
bitwise_and_ = _bitwise_in_place(_C_ops.bitwise_and)
bitwise_or = _bitwise(_C_ops.bitwise_or)
bitwise_or_ = _bitwise_in_place(_C_ops.bitwise_or)
bitwise_xor = _bitwise(_C_ops.bitwise_xor)
bitwise_xor_ = _bitwise_in_place(_C_ops.bitwise_xor)
bitwise_not_ = changing(unary(_C_ops.bitwise_not))


def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    return into(out, _C_ops.bitwise_not(x))


@also_in_place
def bitwise_left_shift(
    x: Operand, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    return into(out, _C_ops.bitwise_left_shift(*promoted(x, y), is_arithmetic))


@also_in_place
def bitwise_right_shift(
    x: Operand, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    return into(out, _C_ops.bitwise_right_shift(*promoted(x, y), is_arithmetic))


def _closeness(op: Callable[..., Tensor]):  # noqa: ANN202
    def function(
        x: Tensor,
        y: Tensor,
        rtol: float = 1e-05,
        atol: float = 1e-08,
        equal_nan: bool = False,
        name: Name = None,
    ) -> Tensor:
        return op(*promoted(x, y), rtol, atol, equal_nan)

    return named_like(function, op)


isclose = _closeness(_C_ops.isclose)
allclose = _closeness(_C_ops.allclose)


@also_a_method
def is_tensor(x: object) -> bool:
    """Whether it is a `Tensor`."""
    return isinstance(x, Tensor)


def is_floating_point(x: Tensor) -> bool:
    """Whether the dtype is a real float."""
    return x.dtype in dtypes.FLOATS


def is_complex(x: Tensor) -> bool:
    """Whether the dtype is complex."""
    return x.dtype in dtypes.COMPLEXES


def is_integer(x: Tensor) -> bool:
    """Whether the dtype is an integer."""
    return x.dtype in dtypes.INTEGERS


def isin(
    x: Tensor, test_x: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None
) -> Tensor:
    """Whether each element occurs in `test_x`."""
    found = (x.unsqueeze(-1) == test_x.flatten()).any(-1)
    return ~found if invert else found


def is_empty(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.numel(x) == 0


def isposinf(x: Tensor, name: Name = None) -> Tensor:
    """Whether each element is positive infinity."""
    return inexact(x) == inf


def isneginf(x: Tensor, name: Name = None) -> Tensor:
    """Whether each element is negative infinity."""
    return inexact(x) == -inf


def isreal(x: Tensor, name: Name = None) -> Tensor:
    """Whether each element has no imaginary part."""
    return _C_ops.imag(x) == 0 if is_complex(x) else _C_ops.full_like(x, True, dtypes.bool_)


def signbit(x: Tensor, name: Name = None) -> Tensor:
    """Whether each element has its sign bit set, as -0.0 has."""
    x = inexact(x)
    return _C_ops.copysign(_C_ops.full_like(x, 1), x) < 0

"""Comparisons, and logical and bitwise functions."""

from __future__ import annotations

from collections.abc import Callable

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, Operand, into, named_like, promoted


def _bitwise(op: Callable[[Tensor, Tensor], Tensor]):  # noqa: ANN202
    def function(x: Operand, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        return into(out, op(*promoted(x, y)))

    return named_like(function, op)


bitwise_and = _bitwise(_C_ops.bitwise_and)
bitwise_or = _bitwise(_C_ops.bitwise_or)
bitwise_xor = _bitwise(_C_ops.bitwise_xor)


def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    return into(out, _C_ops.bitwise_not(x))


def bitwise_left_shift(
    x: Operand, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    return into(out, _C_ops.bitwise_left_shift(*promoted(x, y), is_arithmetic))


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


def is_tensor(x: object) -> bool:
    return isinstance(x, Tensor)


def is_floating_point(x: Tensor) -> bool:
    return x.dtype in dtypes.FLOATS


def is_complex(x: Tensor) -> bool:
    return x.dtype in dtypes.COMPLEXES


def is_integer(x: Tensor) -> bool:
    return x.dtype in dtypes.INTEGERS


def isin(
    x: Tensor, test_x: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None
) -> Tensor:
    found = (x.unsqueeze(-1) == test_x.flatten()).any(-1)
    return ~found if invert else found


def is_empty(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.numel(x) == 0

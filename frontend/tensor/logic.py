"""Comparisons, and logical and bitwise functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, Operand, binary, into, named_like, promoted, unary

__all__ = [
    "allclose", "bitwise_and", "bitwise_left_shift", "bitwise_not", "bitwise_or",
    "bitwise_right_shift", "bitwise_xor", "equal", "equal_all", "greater_equal", "greater_than",
    "is_complex", "is_floating_point", "is_integer", "is_tensor", "isclose", "isfinite", "isinf",
    "isnan", "less_equal", "less_than", "logical_and", "logical_not", "logical_or", "logical_xor",
    "not_equal",
]  # fmt: skip


def _bitwise(op: Callable[[Tensor, Tensor], Tensor]):  # noqa: ANN202
    def function(x: Operand, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        return into(out, op(*promoted(x, y)))

    return named_like(function, op)


isfinite = unary(_C_ops.isfinite)
isinf = unary(_C_ops.isinf)
isnan = unary(_C_ops.isnan)
logical_not = unary(_C_ops.logical_not)

bitwise_and = _bitwise(_C_ops.bitwise_and)
bitwise_or = _bitwise(_C_ops.bitwise_or)
bitwise_xor = _bitwise(_C_ops.bitwise_xor)
equal = binary(_C_ops.equal)
equal_all = binary(_C_ops.equal_all)
greater_equal = binary(_C_ops.greater_equal)
greater_than = binary(_C_ops.greater_than)
less_equal = binary(_C_ops.less_equal)
less_than = binary(_C_ops.less_than)
logical_and = binary(_C_ops.logical_and)
logical_or = binary(_C_ops.logical_or)
logical_xor = binary(_C_ops.logical_xor)
not_equal = binary(_C_ops.not_equal)


def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    return into(out, _C_ops.bitwise_not(x))


def bitwise_left_shift(
    x: Any, y: Any, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    return into(out, _C_ops.bitwise_left_shift(*promoted(x, y), is_arithmetic))


def bitwise_right_shift(
    x: Any, y: Any, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    return into(out, _C_ops.bitwise_right_shift(*promoted(x, y), is_arithmetic))


def isclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.isclose(*promoted(x, y), rtol, atol, equal_nan)


def allclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.allclose(*promoted(x, y), rtol, atol, equal_nan)


def is_tensor(x: Any) -> bool:
    return isinstance(x, Tensor)


def is_floating_point(x: Tensor) -> bool:
    return x.dtype in dtypes.FLOATS


def is_complex(x: Tensor) -> bool:
    return x.dtype in dtypes.COMPLEXES


def is_integer(x: Tensor) -> bool:
    return x.dtype in dtypes.INTEGERS

"""Elementwise mathematics."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, pi

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import finfo
from ._arguments import (
    Name,
    Operand,
    converted,
    dtype_with,
    inexact,
    promoted,
    scalar,
    tensor_of,
)
from ._marks import also_in_place, not_a_method
from .generated.functions import abs, cos, remainder, sin

mod = floor_mod = remainder


@also_in_place
def divide(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """True division: integers give float32."""
    x, y = promoted(x, y)
    return _C_ops.divide(inexact(x), inexact(y))


@also_in_place
def pow(x: Operand, y: Operand, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and isinstance(y, int | float):
        return _C_ops.pow(converted(x, dtype_with(x.dtype, type(y))), y)
    return _C_ops.elementwise_pow(*promoted(x, y))


@also_in_place
def scale(
    x: Tensor,
    scale: float | Tensor = 1.0,
    bias: float = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: Name = None,
) -> Tensor:
    """`act` names an activation that follows, such as "relu"."""
    scaled = _C_ops.scale(x, scale, bias, bias_after_scale)
    if act is None:
        return scaled
    from ..nn.functional import _generated, activation  # They build on this module.

    if act not in _generated.__all__ or not hasattr(activation, act):
        raise OpError(f"scale: there is no activation {act!r}")
    return getattr(activation, act)(scaled)


@also_in_place
def neg(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.scale(x, -1, 0, True)


def real(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.real(x) if x.dtype in dtypes.COMPLEXES else x


@not_a_method
def complex(real: Tensor, imag: Tensor, name: Name = None) -> Tensor:
    return _C_ops.complex(real, imag)


@not_a_method
def polar(abs: Tensor, angle: Tensor, name: Name = None) -> Tensor:
    return _C_ops.complex(abs * cos(angle), abs * sin(angle))


@also_in_place
def round(x: Tensor, decimals: int = 0, name: Name = None) -> Tensor:
    """A tie goes to the even neighbour."""
    return _C_ops.round(x, decimals)


@also_in_place
def trunc(input: Tensor, name: Name = None) -> Tensor:
    """Rounds towards zero."""
    return _C_ops.trunc(input)


def frac(x: Tensor, name: Name = None) -> Tensor:
    return x - trunc(x)


@also_in_place
def clip(
    x: Tensor,
    min: float | Tensor | None = None,
    max: float | Tensor | None = None,
    name: Name = None,
) -> Tensor:
    if isinstance(min, float) or isinstance(max, float):
        x = inexact(x)
    if not isinstance(min, Tensor) and not isinstance(max, Tensor):
        return _C_ops.clip(x, -inf if min is None else min, inf if max is None else max)
    # Tensor bounds broadcast, and have gradients of their own.
    if min is not None:
        x = _C_ops.where(x < min, tensor_of(min, x.dtype), x)
    return x if max is None else _C_ops.where(x > max, tensor_of(max, x.dtype), x)


@also_in_place
def lerp(x: Tensor, y: Tensor, weight: float | Tensor, name: Name = None) -> Tensor:
    return _C_ops.lerp(x, y, tensor_of(weight, x.dtype))


def logit(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    return _C_ops.logit(x, eps or 0.0)


def logaddexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    both = _C_ops.broadcast_tensors([inexact(part) for part in promoted(x, y)])
    return _C_ops.logsumexp(_C_ops.stack(both), (0,))


def hypot(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return abs(_C_ops.complex(*map(inexact, promoted(x, y))))


def deg2rad(x: Tensor, name: Name = None) -> Tensor:
    return x * (pi / 180)


def rad2deg(x: Tensor, name: Name = None) -> Tensor:
    return x * (180 / pi)


@also_in_place
def nan_to_num(
    x: Tensor,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    name: Name = None,
) -> Tensor:
    if x.dtype not in dtypes.FLOATS:
        return _C_ops.assign(x)
    largest = float(finfo(x.dtype).max)
    replacements = (
        (_C_ops.isnan(x), nan),
        (x == inf, largest if posinf is None else posinf),
        (x == -inf, -largest if neginf is None else neginf),
    )
    for found, number in replacements:
        x = _C_ops.where(found, scalar(number, x.dtype), x)
    return x


def add_n(inputs: Tensor | Sequence[Tensor], name: Name = None) -> Tensor:
    return _C_ops.add_n([inputs] if isinstance(inputs, Tensor) else list(inputs))


def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    """Add to `x` in place."""
    return _C_ops.increment_(x, value)

"""Elementwise mathematics."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, pi

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.dispatch import write
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype, finfo
from ._arguments import (
    Name,
    Operand,
    axis_in,
    converted,
    dtype_with,
    inexact,
    promoted,
    scalar,
    tensor_of,
)
from ._marks import also_a_method, also_in_place, not_a_method
from .generated.functions import abs, cos, gcd, sin


@also_in_place
def add(x: Operand, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """x + alpha y."""
    return _C_ops.add(*promoted(x, y if alpha == 1 else y * alpha))


@also_in_place
def subtract(x: Operand, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """x - alpha y."""
    return _C_ops.subtract(*promoted(x, y if alpha == 1 else y * alpha))


@also_in_place
def divide(
    x: Operand, y: Operand, name: Name = None, *, rounding_mode: str | None = None
) -> Tensor:
    """True division, where integers give float32; or the quotient rounded by "floor" or "trunc"."""
    x, y = promoted(x, y)
    if rounding_mode is None:
        return _C_ops.divide(inexact(x), inexact(y))
    if rounding_mode == "floor":
        return _C_ops.floor_divide(x, y)
    if rounding_mode != "trunc":
        raise OpError(f"rounding_mode must be None, 'floor' or 'trunc', not {rounding_mode!r}")
    return trunc(_C_ops.divide(x, y))  # The op rounds a quotient of integers towards 0 itself.


@also_in_place
def pow(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """x to the power y."""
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
    """The negative."""
    return _C_ops.scale(x, -1, 0, True)


def real(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.real(x) if x.dtype in dtypes.COMPLEXES else x


@not_a_method
def complex(real: Tensor, imag: Tensor, name: Name = None) -> Tensor:
    return _C_ops.complex(real, imag)


def polar(abs: Tensor, angle: Tensor, name: Name = None) -> Tensor:
    """Complex numbers from their magnitudes and angles."""
    return _C_ops.complex(abs * cos(angle), abs * sin(angle))


@also_in_place
def round(x: Tensor, decimals: int = 0, name: Name = None) -> Tensor:
    """A tie goes to the even neighbour."""
    return _C_ops.round(x, decimals)


@also_in_place
def trunc(input: Tensor, name: Name = None) -> Tensor:
    """Rounds towards zero."""
    return _C_ops.trunc(input)


@also_in_place
def frac(x: Tensor, name: Name = None) -> Tensor:
    """What is left after `trunc`, with the sign of `x`."""
    return x - trunc(x)


@also_in_place
def clip(
    x: Tensor,
    min: float | Tensor | None = None,
    max: float | Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Limits to the range from `min` to `max`."""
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


@also_in_place
def logit(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    return _C_ops.logit(x, eps or 0.0)


def logaddexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """log(exp(x) + exp(y)), without overflow on the way."""
    both = _C_ops.broadcast_tensors([inexact(part) for part in promoted(x, y)])
    return _C_ops.logsumexp(_C_ops.stack(both), (0,))


@also_in_place
def hypot(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The square root of x² + y², without overflow on the way."""
    return abs(_C_ops.complex(*map(inexact, promoted(x, y))))


def deg2rad(x: Tensor, name: Name = None) -> Tensor:
    """From degrees to radians."""
    return x * (pi / 180)


def rad2deg(x: Tensor, name: Name = None) -> Tensor:
    """From radians to degrees."""
    return x * (180 / pi)


@also_in_place
def nan_to_num(
    x: Tensor,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    name: Name = None,
) -> Tensor:
    """Replaces NaN and the infinities, those by default by the largest finite numbers."""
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


@also_a_method
def add_n(inputs: Tensor | Sequence[Tensor], name: Name = None) -> Tensor:
    return _C_ops.add_n([inputs] if isinstance(inputs, Tensor) else list(inputs))


def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    """Add to `x` in place."""
    if x.stop_gradient:
        return _C_ops.increment_(x, value)
    return write(x, x + value, "increment")  # The op is for counters, and has no gradient.


def positive(x: Tensor, name: Name = None) -> Tensor:
    """The tensor itself, as `+x`."""
    return x


def sgn(x: Tensor, name: Name = None) -> Tensor:
    """The sign, and of a complex number x / |x|."""
    return x / (abs(x) + (x == 0)) if x.dtype in dtypes.COMPLEXES else _C_ops.sign(x)


@also_in_place
def lcm(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The least common multiple, which is never negative."""
    return abs(x // gcd(x, y).clip(1) * y)


@also_in_place
def ldexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """x times 2 to the power y."""
    dtype = as_dtype(dtypes.float64 if dtypes.float64 in (x.dtype, y.dtype) else None)
    x, y = converted(x, dtype), converted(y, dtype)
    half = _C_ops.floor(y.detach() / 2)  # The whole power may overflow where the result does not.
    return x * 2**half * 2 ** (y - half)


def frexp(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """A mantissa of magnitude in [0.5, 1), and the power of 2 that makes it `x`."""
    size = abs(x.detach())
    is_plain = _C_ops.isfinite(size) & (size > 0)
    guess = _C_ops.where(is_plain, size.log2().floor() + 1, scalar(0, x.dtype))
    scaled = ldexp(size, -guess)  # The logarithm is rounded, so the guess may be one off.
    exponent = guess + is_plain * (scaled >= 1) - is_plain * (scaled < 0.5)
    return converted(ldexp(x, -exponent), x.dtype), exponent


@also_in_place
def renorm(x: Tensor, p: float, axis: int, max_norm: float) -> Tensor:
    """Scales down each slice along an axis whose p-norm is over `max_norm`."""
    others = [each for each in range(x.ndim) if each != axis_in(axis, x.ndim)]
    powers = _C_ops.sum(abs(x) ** p, others, None, True) if others else abs(x) ** p
    is_over = powers > max_norm**p
    norms = _C_ops.where(is_over, powers, scalar(1, x.dtype)) ** (1 / p)
    return _C_ops.where(is_over, x * (max_norm / norms), x)


def softmax(input: Tensor, dim: int | None = None, dtype: DTypeLike = None) -> Tensor:
    """As PyTorch's: without `dim`, along the first axis of 1 or 3, and else the second."""
    dim = int(input.ndim not in (0, 1, 3)) if dim is None else dim
    return _C_ops.softmax(converted(input, as_dtype(dtype, input.dtype)), dim)

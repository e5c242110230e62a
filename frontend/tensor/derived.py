"""Functions that are a few lines over the others."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import Axes, Name, axis_in, converted, listed, tensor_of
from .creation import diag
from .linalg import vector_norm
from .manipulation import moveaxis
from .random import randint

__all__ = [
    "bincount", "cdist", "diagflat", "inner", "is_empty", "isin", "logcumsumexp", "narrow",
    "quantile", "randint_like", "rot90", "take", "tensordot",
]  # fmt: skip


def logcumsumexp(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return _C_ops.logcumsumexp(converted(x, as_dtype(dtype, x.dtype)), axis or 0, axis is None)


def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    start = start + input.shape[dim] if start < 0 else start
    return _C_ops.slice(input, (dim,), (start,), (start + length,))


def take(x: Tensor, index: Tensor, mode: str = "raise", name: Name = None) -> Tensor:
    """Elements by their positions in the flattened tensor."""
    if mode not in ("raise", "wrap", "clip"):
        raise OpError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode != "raise":
        index = index % x.size if mode == "wrap" else index.clip(0, x.size - 1)
    return x.flatten()[index]


def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = (0, 1), name: Name = None) -> Tensor:
    for _ in range(k % 4):
        x = x.flip([axes[1]]).swapaxes(axes[0], axes[1])
    return x.clone()


def diagflat(x: Tensor, offset: int = 0, name: Name = None) -> Tensor:
    return diag(x.flatten(), offset)


def isin(
    x: Tensor, test_x: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None
) -> Tensor:
    found = (x.unsqueeze(-1) == test_x.flatten()).any(-1)
    return ~found if invert else found


def is_empty(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.numel(x) == 0


def randint_like(
    x: Tensor, low: int = 0, high: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return converted(randint(low, high, x.shape), as_dtype(dtype, x.dtype))


def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, name: Name = None
) -> Tensor:
    if x.ndim != 1 or x.dtype not in dtypes.INTEGERS:
        raise OpError(f"bincount takes a vector of integers, not {x._meta}")
    length = _C_ops.concat([x + 1, _C_ops.full((1,), minlength, x.dtype)]).max()
    counts = _C_ops.full_like(x, 1, dtypes.int64) if weights is None else weights
    # A negative number is to be out of range, not to count from the end.
    places = _C_ops.where(x < 0, length.expand_as(x), x)
    return _C_ops.full([length], 0, counts.dtype).index_add(places, 0, counts)


def quantile(
    x: Tensor,
    q: Any,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    if interpolation not in ("linear", "lower", "higher", "nearest", "midpoint"):
        raise OpError(f"there is no interpolation {interpolation!r}")
    if not isinstance(q, Tensor) and not all(0 <= each <= 1 for each in listed(q)):
        raise OpError(f"q must be from 0 to 1, not {q}")
    axes = [axis_in(each, x.ndim) for each in listed(axis)] or list(range(x.ndim))
    ordered = moveaxis(x, axes, list(range(len(axes)))).flatten(0, len(axes) - 1).sort(0)
    place = tensor_of(q, dtypes.float64) * (ordered.shape[0] - 1)
    place = place.reshape([]) if place.shape == [1] else place
    share = {
        "linear": place.frac(),
        "lower": place * 0,
        "higher": place.ceil() - place.floor(),
        "nearest": place.round() - place.floor(),
        "midpoint": place * 0 + 0.5,
    }[interpolation]
    low, high = (ordered[end.astype("int64")] for end in (place.floor(), place.ceil()))
    found = low.lerp(high, share.reshape([*share.shape, *[1] * (ordered.ndim - 1)]))
    found = _C_ops.where(ordered[-1].isnan(), ordered[-1], found)
    return found.unsqueeze([place.ndim + each for each in sorted(axes)]) if keepdim else found


def tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Name = None) -> Tensor:
    """`axes` counts the last of x and first of y, or lists those of both, or of each."""
    if isinstance(axes, int):
        axes = [range(x.ndim - axes, x.ndim), range(axes)]
    of_x, of_y = (axes, axes) if isinstance(axes[0], int) else (axes[0], axes[-1])
    if len(of_x) != len(of_y):
        raise OpError(f"tensordot: {len(of_x)} axes of x for {len(of_y)} of y")
    front, count = list(range(len(of_x))), len(of_x)
    x, y = moveaxis(x, list(of_x), front), moveaxis(y, list(of_y), front)
    a, b = (t.reshape([math.prod(t.shape[:count]), math.prod(t.shape[count:])]) for t in (x, y))
    return _C_ops.matmul(a, b, True).reshape([*x.shape[count:], *y.shape[count:]])


def inner(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return tensordot(x, y, [[-1], [-1]]) if x.ndim and y.ndim else x * y


def cdist(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
    name: Name = None,
) -> Tensor:
    """Every `compute_mode` takes the differences, which is the accurate way."""
    return vector_norm(x.unsqueeze(-2) - y.unsqueeze(-3), p, -1)

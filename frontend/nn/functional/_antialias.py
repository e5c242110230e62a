"""Resizing with a filter that widens as the image shrinks, so that every pixel counts."""

from __future__ import annotations

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Size
from ...tensor.creation import arange


def _tent(d: Tensor) -> Tensor:
    return (1 - d).clip(0)


def _cubic(d: Tensor) -> Tensor:
    """Keys' kernel with a = -1/2."""
    far = -0.5 * (d.clip(max=2) - 1) * (d.clip(max=2) - 2) ** 2
    return _C_ops.where(d < 1, (1.5 * d - 2.5) * d * d + 1, far)


FILTERS = {"bilinear": _tent, "bicubic": _cubic}


def antialiased(
    x: Tensor, axis: int, length: Size, factor: float | None, mode: str, align_corners: bool
) -> Tensor:
    """One axis resized, by a product with the matrix of all weights."""
    sources, targets = (arange(size).astype("float64") + 0.5 for size in (x.shape[axis], length))
    if align_corners:
        step = (sources[-1] - 0.5) / (targets[-1] - 0.5).clip(1) * (targets[-1] > 1)
    else:
        step = (sources[-1] + 0.5) / (targets[-1] + 0.5)
        step = step if factor is None else _C_ops.full_like(step, 1) / factor
    weights = FILTERS[mode](abs(sources.unsqueeze(1) - targets * step) / step.clip(1))
    weights = (weights / weights.sum(0)).astype(x.dtype)
    return (x.moveaxis(axis, -1) @ weights).moveaxis(-1, axis)

"""Gradient clipping, for an optimizer's `grad_clip`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ..tensor._arguments import common_dtype, converted

ParamsGrads: TypeAlias = Sequence[tuple[Tensor, Tensor]]


def _is_clipped(parameter: Tensor) -> bool:
    return getattr(parameter, "need_clip", True)


def _clipped(params_grads: ParamsGrads, clip: Callable[[Tensor], Tensor]) -> ParamsGrads:
    return [(p, clip(gradient) if _is_clipped(p) else gradient) for p, gradient in params_grads]


def total_norm(gradients: Sequence[Tensor], order: float = 2.0) -> Tensor:
    """Computed in at least float32."""
    dtype = dtypes.float32
    for gradient in gradients:
        dtype = common_dtype(dtype, gradient.dtype)
    return _C_ops.stack([converted(g, dtype).norm(order) for g in gradients]).norm(order)


def _limiting(gradients: Sequence[Tensor], limit: float) -> Callable[[Tensor], Tensor]:
    factor = limit / total_norm(gradients).clip(limit)
    return lambda gradient: gradient * converted(factor, gradient.dtype)


class ClipGradByValue:
    def __init__(self, max: float, min: float | None = None) -> None:
        self.max, self.min = max, -max if min is None else min

    def __call__(self, params_grads: ParamsGrads) -> ParamsGrads:
        return _clipped(params_grads, lambda gradient: gradient.clip(self.min, self.max))


class ClipGradByNorm:
    """Limits the norm of each gradient."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = clip_norm

    def __call__(self, params_grads: ParamsGrads) -> ParamsGrads:
        return _clipped(params_grads, lambda g: _limiting([g], self.clip_norm)(g))


class ClipGradByGlobalNorm:
    """Limits the norm of all gradients together."""

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm = clip_norm

    def __call__(self, params_grads: ParamsGrads) -> ParamsGrads:
        gradients = [gradient for parameter, gradient in params_grads if _is_clipped(parameter)]
        return (
            _clipped(params_grads, _limiting(gradients, self.clip_norm))
            if gradients
            else params_grads
        )

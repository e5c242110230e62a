"""Gradient clipping, for an optimizer's `grad_clip`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from xdsl_pir.ops import dtypes

from .. import _C_ops
from .._lacking import RefusesUnknownNames, refuse_unknown_names
from ..core.tensor import Tensor
from ..tensor._arguments import common_dtype, converted

refuse_unknown_names(__name__)

ParamsGrads: TypeAlias = Sequence[tuple[Tensor, Tensor]]


class Limit(NamedTuple):
    """`function(gradient, *args)` clips one gradient, element by element."""

    function: Callable[..., Tensor]
    args: tuple[Tensor | float, ...]


def _is_clipped(parameter: Tensor) -> bool:
    """A failed `getattr` on a tensor is slow, as its error looks for a similar name."""
    return vars(parameter).get("need_clip", getattr(type(parameter), "need_clip", True))


def total_norm(gradients: Sequence[Tensor], order: float = 2.0) -> Tensor:
    """Computed in at least float32."""
    dtype = dtypes.float32
    for gradient in gradients:
        dtype = common_dtype(dtype, gradient.dtype)
    return _C_ops.stack([converted(g, dtype).norm(order) for g in gradients]).norm(order)


def _limiting(gradients: Sequence[Tensor], limit: float) -> Limit:
    factor = limit / total_norm(gradients).clip(limit)
    return Limit(_scaled, (factor,))


def _scaled(gradient: Tensor, factor: Tensor) -> Tensor:
    return gradient * converted(factor, gradient.dtype)


def _squared_l2_norm(x: Tensor) -> Tensor:
    return _C_ops.squared_l2_norm(converted(x, common_dtype(dtypes.float32, x.dtype)))


class ClipGradBase(RefusesUnknownNames):
    """The base of the clips. A subclass defines `_dygraph_clip`, which serves static mode too.

    Ours measure the gradients first and limit them later, so an optimizer can fuse the limiting.
    """

    def __call__(self, params_grads: ParamsGrads) -> ParamsGrads:
        return self._dygraph_clip(params_grads)

    def _dygraph_clip(self, params_grads: ParamsGrads) -> ParamsGrads:
        pairs = zip(params_grads, self._limits_of(params_grads))
        return [(p, limit.function(g, *limit.args) if limit else g) for (p, g), limit in pairs]

    def _limits_of(self, params_grads: ParamsGrads) -> list[Limit | None]:
        gradients = [gradient for parameter, gradient in params_grads if _is_clipped(parameter)]
        limits = iter(self._limits(gradients) if gradients else ())
        return [next(limits) if _is_clipped(parameter) else None for parameter, _ in params_grads]

    def _limits(self, gradients: Sequence[Tensor]) -> list[Limit]:
        raise NotImplementedError(f"{type(self).__name__} must define _dygraph_clip")


def clip_later(
    clip: Callable[[ParamsGrads], ParamsGrads] | None, params_grads: ParamsGrads
) -> list[tuple[Tensor, Tensor, Limit | None]]:
    """Each parameter and its gradient, with what is left of the clipping."""
    if isinstance(clip, ClipGradBase) and (type(clip).__call__, type(clip)._dygraph_clip) == (
        ClipGradBase.__call__,
        ClipGradBase._dygraph_clip,
    ):
        return [(*pair, limit) for pair, limit in zip(params_grads, clip._limits_of(params_grads))]
    return [(*pair, None) for pair in (params_grads if clip is None else clip(params_grads))]


class ClipGradByValue(ClipGradBase):
    """Limits each element of each gradient. Without `min`, the range is symmetric."""

    def __init__(self, max: float, min: float | None = None) -> None:
        self.max, self.min = max, -max if min is None else min

    def _limits(self, gradients: Sequence[Tensor]) -> list[Limit]:
        return [Limit(Tensor.clip, (self.min, self.max))] * len(gradients)


class ClipGradByNorm(ClipGradBase):
    """Limits the norm of each gradient."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = clip_norm

    def _limits(self, gradients: Sequence[Tensor]) -> list[Limit]:
        return [_limiting([gradient], self.clip_norm) for gradient in gradients]


class ClipGradByGlobalNorm(ClipGradBase):
    """Limits the norm of all gradients together."""

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm, self.group_name, self.auto_skip_clip = clip_norm, group_name, auto_skip_clip

    def _limits(self, gradients: Sequence[Tensor]) -> list[Limit]:
        return [_limiting(gradients, self.clip_norm)] * len(gradients)

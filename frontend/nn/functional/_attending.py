"""Attention on tensors of shape [batch, heads, sequence, features]."""

from __future__ import annotations

import math

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.dispatch import call
from ...core.draws import next_key
from ...core.tensor import Tensor
from ...tensor._arguments import converted
from .dropping import dropout


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    rate: float | Tensor,
    is_causal: bool = False,
    scale: float | None = None,
    *,
    with_weights: bool = False,
) -> tuple[Tensor, ...]:
    """The result, and the weights if asked. Without those it is one op, which never holds them.

    `rate` is that of the dropout. A mask of bools says what is visible, and another is added.
    """
    if not isinstance(rate, Tensor) and not 0 <= rate <= 1:
        raise OpError(f"dropout: p must be between 0 and 1, not {rate}")
    if isinstance(factor := query.shape[-1] ** -0.5 if scale is None else scale, Tensor):
        query, factor = query * factor, 1.0
    visible, bias = mask, None
    if mask is not None and mask.dtype != dtypes.bool_:
        visible, bias = None, converted(mask, query.dtype)
    if not with_weights:
        drops = isinstance(rate, Tensor) or rate > 0
        how = next_key() if drops else None, factor, -math.inf, bool(is_causal), rate, not drops
        return (call("attention", query, key, value, visible, bias, *how)[0],)
    scores = _C_ops.matmul(query * factor, key, False, True)
    if is_causal:
        scores = scores + _C_ops.full_like(scores, -math.inf).triu(1)
    scores = scores if visible is None else scores.masked_fill(~visible, -math.inf)
    weights = dropout(_C_ops.softmax(scores if bias is None else scores + bias), rate)  # pyright: ignore[reportArgumentType]
    return weights @ value, weights

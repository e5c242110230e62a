"""Attention and its adjoint, as the ops that the native back end computes in tiles.

These definitions hold the whole matrix of scores. The adjoint computes it again from q and k, and
reads none of the forward's results, so it can be differentiated in turn.
"""

from math import inf
from typing import Any, NamedTuple

import ml_dtypes

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import same_dtype
from ..lib.network import at_least, select
from ..lib.numbers import widened
from ..lib.sizes import converted, moved, positions
from ..registry import composite, gradient
from ..value import Value


class Scoring(NamedTuple):
    """The attributes of both ops."""

    scale: float
    fill: float
    causal: bool
    dropout: Any
    """A number, or a `Value`."""
    is_test: bool

    @property
    def drops(self) -> bool:
        return not self.is_test and (isinstance(self.dropout, Value) or self.dropout != 0)


def lowest(dtype: dtypes.DType) -> float:
    """The least peak. It is finite, so that a hidden score less the peak is no NaN."""
    return float(ml_dtypes.finfo(dtype).min)


def _widened(*operands: Value) -> list[Value]:
    same_dtype(operands)
    if min(x.ndim for x in operands) < 2:
        raise OpError("'q', 'k' and 'v' each need an axis of positions and one of features")
    return [*map(widened, operands)]


def _is_past(scores: Value) -> Value:
    return op.unsqueeze(positions(scores.extent(-2)), (1,)) >= positions(scores.extent(-1))


def _softmax(
    q: Value, k: Value, visible: Value | None, bias: Value | None, how: Scoring
) -> tuple[Value, Value, Value]:
    scores = op.matmul(q * how.scale, k, False, True)
    if visible is not None:
        scores = select(visible, scores, how.fill)
    if bias is not None:
        scores = scores + converted(bias, scores.dtype)
    if how.causal:
        scores = select(_is_past(scores), scores, -inf)
    fixed = op.share_data(scores)
    peak = op.sum(fixed, (-1,), None, True) if scores.dims[-1] == 0 else op.max(fixed, (-1,), True)
    odds = op.exp(scores - (peak := at_least(peak, lowest(peak.dtype))))
    total = op.sum(odds, (-1,), None, True)
    return odds / total, peak, total


def _dropped(x: Value, key: Value | None, how: Scoring) -> Value:
    if not how.drops:
        return x
    return op.dropout(x, None, key, how.dropout, False, "upscale_in_train", 0, False)[0]


@composite("attention")
def attention(
    q: Value, k: Value, v: Value, visible: Value | None, bias: Value | None, key: Value | None,
    how: Scoring,
) -> tuple[Value, Value, Value]:  # fmt: skip
    dtype, (q, k, v) = q.dtype, _widened(q, k, v)
    weights, peak, total = _softmax(q, k, visible, bias, how)
    return converted(op.matmul(_dropped(weights, key, how), v), dtype), peak, op.share_data(total)


@gradient("attention", "q", "k", "v", "bias")
def attention_grad(
    q: Value, k: Value, v: Value, visible: Value | None, bias: Value | None, key: Value | None,
    out: Value, peak: Value, total: Value, out_grad: Value, how: Scoring,
) -> tuple[Value | None, ...]:  # fmt: skip
    out, peak, total = map(op.share_data, (out, peak, total))
    saved = out, peak, total
    *found, turned = op.attention_adjoint(q, k, v, out_grad, *saved, visible, bias, key, *how)
    of_bias = None if bias is None else op.reduce_as(_swapped(turned), bias)
    return *map(op.reduce_as, found, (q, k, v)), of_bias


def _swapped(x: Value) -> Value:
    return moved(x, x.ndim - 1, x.ndim - 2)


@composite("attention_adjoint")
def attention_adjoint(
    q: Value, k: Value, v: Value, y: Value, out: Value, peak: Value, total: Value,
    visible: Value | None, bias: Value | None, key: Value | None, how: Scoring,
) -> tuple[Value, ...]:  # fmt: skip
    dtype, (q, k, v, y) = q.dtype, _widened(q, k, v, y)
    weights, _, _ = _softmax(q, k, visible, bias, how)
    of_v = op.matmul(_dropped(weights, key, how), y, True)
    of_weights = _dropped(op.reduce_as(op.matmul(y, v, False, True), weights), key, how)
    of_scores = op.softmax_grad(weights, of_weights, -1)
    if how.causal:
        of_scores = select(_is_past(of_scores), of_scores, 0)
    of_products = of_scores if visible is None else select(visible, of_scores, 0)
    of_q, of_k = op.matmul(of_products, k) * how.scale, op.matmul(of_products, q * how.scale, True)
    return tuple(converted(each, dtype) for each in (of_q, of_k, of_v, _swapped(of_scores)))

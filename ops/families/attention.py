"""Attention as one op. It is computed plainly, with the whole matrix of scores in memory."""

from typing import NamedTuple

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, require_shape, same_dtype
from ..lib.network import select
from ..lib.numbers import widened
from ..lib.primitives import integer
from ..lib.sizes import as_tensor, converted, positions
from ..meta import DYNAMIC
from ..registry import composite, gradient
from ..value import Size, Value

_SWAP_HEADS = (0, 2, 1, 3)
_NEVER = -float("inf")


class _Heads(NamedTuple):
    """By sample, head, position and feature. Each head of q has its own copy of k and v."""

    q: Value
    k: Value
    v: Value

    def factor(self) -> Value:
        return op.rsqrt(as_tensor(self.q.extent(3), self.q.dtype))


def _group_size(q: Value, k: Value) -> Size:
    """How many heads of q share one of k."""
    heads, groups = q.extent(2), k.extent(2)
    return integer(heads) // groups if isinstance(groups, Value) else heads // groups


def _by_head(q: Value, k: Value, v: Value) -> _Heads:
    same_dtype([q, k, v])
    require_rank("q", q, 4)
    require_shape("k", k, (q.dims[0], DYNAMIC, DYNAMIC, q.dims[3]))
    require_shape("v", v, (*k.dims[:3], DYNAMIC))
    heads, groups = q.dims[2], k.dims[2]
    if groups == 0 or (DYNAMIC not in (heads, groups) and heads % groups):
        raise OpError(f"the {heads} heads of 'q' cannot share the {groups} of 'k' evenly")
    if heads != groups or heads == DYNAMIC:
        own = positions(q.extent(2)) // _group_size(q, k)
        k, v = op.index_select(k, own, 2), op.index_select(v, own, 2)
    return _Heads(*(op.transpose(widened(x), _SWAP_HEADS) for x in (q, k, v)))


def _weights(heads: _Heads, mask: Value | None, causal: bool) -> tuple[Value, Value]:
    """The softmax of the scores, and the logarithm of its divisor. A row that sees nothing is 0."""
    scores = op.matmul(heads.q, heads.k, False, True) * heads.factor()
    if mask is not None and mask.dtype == dtypes.bool_:
        scores = select(mask, scores, _NEVER)
    elif mask is not None:
        scores = scores + converted(mask, scores.dtype)
    if causal:  # The last query sees the last key, as when the earlier keys come from a cache.
        queries, keys = (positions(x.extent(2)) - x.extent(2) for x in heads[:2])
        scores = select(op.unsqueeze(queries, (1,)) >= keys, scores, _NEVER)
    peak = op.max(op.share_data(scores), (3,), True)
    is_blind = peak <= _NEVER
    odds = op.exp(scores - select(is_blind, 0, peak))
    total = select(is_blind, 1, op.sum(odds, (3,), keepdim=True))
    return odds / total, op.squeeze(op.log(total) + peak, (3,))


def _dropped(x: Value, seed_offset: Value, dropout: float) -> Value:
    """`seed_offset` holds the key, and whether the forward dropped anything."""
    if not dropout:
        return x
    key, is_on = op.unstack(seed_offset, 0, 2)
    share = op.cast(is_on, dtypes.float32) * dropout
    is_kept = op.uniform(key, x.extents(), dtypes.float32, 0.0, 1.0) >= share
    return select(is_kept, x, 0) / (1 - converted(share, x.dtype))


@composite("flash_attn")
def flash_attn(
    q: Value, k: Value, v: Value, fixed_seed_offset: Value | None, mask: Value | None,
    key: Value | None, dropout: float, causal: bool, return_softmax: bool, *, is_test: bool,
) -> tuple[Value, ...]:  # fmt: skip
    if not 0 <= dropout < 1:
        raise OpError(f"'dropout' must be from 0 up to 1, not {dropout}")
    heads, dropout = _by_head(q, k, v), 0 if is_test else dropout
    if not dropout:
        key = integer(0)
    elif fixed_seed_offset is not None:
        seed, offset = op.unstack(converted(fixed_seed_offset, dtypes.int64), 0, 2)
        key = op.random_advance(seed) + offset
    elif key is None:
        raise OpError("dropout in training needs a key")
    seed_offset = op.stack([key, integer(dropout > 0)], 0)
    weights, logarithms = _weights(heads, mask, causal)
    weights = _dropped(weights, seed_offset, dropout)
    out = op.transpose(op.matmul(weights, heads.v), _SWAP_HEADS)
    softmax = converted(weights, q.dtype) if return_softmax else op.full((0,), 0, q.dtype)
    return converted(out, q.dtype), softmax, logarithms, seed_offset


@gradient("flash_attn", "q", "k", "v")
def flash_attn_grad(
    q: Value, k: Value, v: Value, seed_offset: Value, attn_mask: Value | None, out_grad: Value,
    dropout: float, causal: bool,
) -> tuple[Value, Value, Value]:  # fmt: skip
    """The weights are computed again, so that the forward need not keep them."""
    heads, cotangent = _by_head(q, k, v), op.transpose(widened(out_grad), _SWAP_HEADS)
    weights, _ = _weights(heads, attn_mask, causal)
    of_v = op.matmul(_dropped(weights, seed_offset, dropout), cotangent, True)
    of_weights = _dropped(op.matmul(cotangent, heads.v, False, True), seed_offset, dropout)
    of_scores = op.softmax_grad(weights, of_weights) * heads.factor()

    def shared(part: Value, like: Value) -> Value:
        """Summed over the heads of each group."""
        batch, length, groups, features = like.extents()
        sizes = (batch, length, groups, _group_size(q, k), features)
        return op.sum(op.reshape(op.transpose(part, _SWAP_HEADS), sizes), (3,))

    of_q = op.transpose(op.matmul(of_scores, heads.k), _SWAP_HEADS)
    return of_q, shared(op.matmul(of_scores, heads.q, True), k), shared(of_v, v)

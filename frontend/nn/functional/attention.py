"""Attention, on tensors of shape [batch, sequence, heads, features]."""

from __future__ import annotations

from ..._lacking import refuse_options
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ._attending import attend


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: Name = None,
) -> Tensor:
    """Mixes the values by the softmax of the scaled products of queries and keys.

    A mask of bools says what is visible, and another is added to the scores. With `enable_gqa`,
    each head of the keys and values may serve a group of the query's. `backend` says how to share
    the work among devices, so with one it changes nothing.
    """
    heads, shared = query._meta.shape[-2], key._meta.shape[-2]
    if enable_gqa and 1 < shared < heads and heads % shared == 0:
        key, value = (part.repeat_interleave(heads // shared, -2) for part in (key, value))
    query, key, value = (part.swapaxes(-2, -3) for part in (query, key, value))
    (out,) = attend(query, key, value, attn_mask, dropout_p if training else 0.0, is_causal, scale)
    return out.swapaxes(-2, -3)


def flash_attn_qkvpacked(
    qkv: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None]:
    """Attention and, if asked, its weights. Axis 2 has groups of queries, the keys, the values."""
    refuse_options(
        "flash_attn_qkvpacked", fixed_seed_offset=fixed_seed_offset is not None, rng_name=rng_name
    )
    *queries, key, value = qkv.unbind(2)
    parts = qkv[:, :, :-2].flatten(2, 3), *(x.tile([len(queries), 1]) for x in (key, value))
    query, key, value = (part.swapaxes(1, 2) for part in parts)
    rate = dropout if training else 0.0
    out, *weights = attend(query, key, value, None, rate, causal, with_weights=return_softmax)
    return out.swapaxes(1, 2), weights[0] if weights else None

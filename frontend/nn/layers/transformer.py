"""Attention, and the layers of a transformer. Tensors are [batch, sequence, features]."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike
from ...tensor.creation import full
from .. import functional as F
from ..functional._attending import attend
from ..layer import Layer
from ..parameter import AttrLike, ParamAttr
from .common import Dropout, Linear
from .containers import LayerList
from .normalization import LayerNorm

_MASKED = -1e9
_Attrs = AttrLike | Sequence[AttrLike]
"""One for all parts of a block, or one for each attention and one for the network."""


def _convert_attention_mask(attn_mask: Any, dtype: DTypeLike) -> Any:
    """What to add to the scores. A mask that is not of floats is 0 where attention may not go."""
    if attn_mask is None or attn_mask.dtype == dtype:
        return attn_mask
    if attn_mask.dtype in dtypes.FLOATS:
        return attn_mask.astype(dtype)
    return ((attn_mask == 0) * _MASKED).astype(dtype)


def _convert_param_attr_to_list(param_attr: _Attrs, n: int) -> list[Any]:
    """`n` attrs, of as many or of one. The copies of one that has a name are numbered."""
    given = ParamAttr._to_attr(param_attr)
    if not isinstance(given, list):
        return [
            given and dataclasses.replace(given, name=given.name and f"{given.name}_{number}")
            for number in range(n)
        ]
    if len(given) != n:
        raise OpError(f"expected one attr or a list of {n}, not of {len(given)}")
    return given


class MultiHeadAttention(Layer):
    """Attention in several heads, between learned projections."""

    class Cache(NamedTuple):
        """The keys and values so far, [batch, heads, sequence, features]. Each call adds more."""

        k: Tensor
        v: Tensor

    class StaticCache(NamedTuple):
        """Keys and values that stand in for those of each call, such as an encoder's."""

        k: Tensor
        v: Tensor

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
    ) -> None:
        super().__init__()
        if embed_dim % num_heads:
            raise OpError(f"{num_heads} heads do not divide {embed_dim} features")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        self.dropout, self.need_weights = dropout, need_weights
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(width or embed_dim, embed_dim, weight_attr, bias_attr)
            for width in (None, kdim, vdim, None)
        )

    def _heads(self, x: Tensor) -> Tensor:
        return x.reshape([0, 0, self.num_heads, self.head_dim]).swapaxes(1, 2)

    def compute_kv(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        """The projected keys and values, [batch, heads, sequence, features]."""
        return self._heads(self.k_proj(key)), self._heads(self.v_proj(value))

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: type = Cache) -> Any:
        """A `StaticCache` of the projections, or a `Cache`: of the two as they are, or empty."""
        if type is self.StaticCache:
            return self.StaticCache(*self.compute_kv(key, key if value is None else value))
        if value is None:
            key = value = full([key.shape[0], self.num_heads, 0, self.head_dim], 0, key.dtype)
        return self.Cache(key, value)

    def _prepare_qkv(
        self, query: Tensor, key: Tensor, value: Tensor, cache: Any = None
    ) -> tuple[Any, ...]:
        """The three, in heads. If there is a cache, the next one follows."""
        k, v = cache if isinstance(cache, self.StaticCache) else self.compute_kv(key, value)
        if isinstance(cache, self.Cache):
            k, v = cache = self.Cache(
                _C_ops.concat([cache.k, k], 2), _C_ops.concat([cache.v, v], 2)
            )
        q = self._heads(self.q_proj(query))
        return (q, k, v) if cache is None else (q, k, v, cache)

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        """The output; then the weights if `need_weights`, and the next cache if one is given.

        A float mask is added to the scores. Any other is 0 where attention may not go.
        """
        key, value = (query if each is None else each for each in (key, value))
        q, k, v, *caches = self._prepare_qkv(query, key, value, cache)
        mask, dropout = _convert_attention_mask(attn_mask, q.dtype), self.dropout * self.training
        mixed, *weights = attend(q, k, v, mask, dropout, with_weights=self.need_weights)
        out = self.out_proj(mixed.swapaxes(1, 2).flatten(2))
        return (out, *weights, *caches) if weights or caches else out


class _Block(Layer):
    """Attention and then a small network, each with its dropout, residual and norm."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: _Attrs = None,
        bias_attr: _Attrs = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        arguments = dict(locals())
        super().__init__()
        self._config = {k: v for k, v in arguments.items() if k not in ("self", "__class__")}
        """The arguments that make another such block."""
        self.normalize_before, self.activation = normalize_before, getattr(F, activation)
        count = len(self._attentions) + 1
        *attrs, last = zip(
            *(_convert_param_attr_to_list(a, count) for a in (weight_attr, bias_attr))
        )
        rate = dropout if attn_dropout is None else attn_dropout
        for name, (weight, bias) in zip(self._attentions, attrs):
            attention = MultiHeadAttention(d_model, nhead, rate, weight_attr=weight, bias_attr=bias)
            self.add_sublayer(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, *last)
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, *last)
        for number in range(1, count + 1):
            self.add_sublayer(f"norm{number}", LayerNorm(d_model, layer_norm_eps))
        for number in range(1, count + 1):
            self.add_sublayer(f"dropout{number}", Dropout(dropout))

    def _residual(self, number: int, x: Tensor, branch: Callable[[Tensor], Any]) -> tuple[Any, Any]:
        """The result, and the cache if the branch gives one."""
        norm, dropout = getattr(self, f"norm{number}"), getattr(self, f"dropout{number}")
        out = branch(norm(x) if self.normalize_before else x)
        out, cache = (out[0], out[-1]) if isinstance(out, tuple) else (out, None)
        x = x + dropout(out)
        return x if self.normalize_before else norm(x), cache

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class TransformerEncoderLayer(_Block):
    """Self-attention and then a network of two layers, each with a residual and a norm."""

    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        """The output, and the next cache if one is given."""
        caches = [] if cache is None else [cache]
        x, new = self._residual(1, src, lambda x: self.self_attn(x, x, x, src_mask, *caches))
        x, _ = self._residual(2, x, self._feed_forward)
        return x if cache is None else (x, new)

    def gen_cache(self, src: Tensor) -> Any:
        """An empty cache for this batch."""
        return self.self_attn.gen_cache(src, type=self.self_attn.Cache)


class TransformerDecoderLayer(_Block):
    """As `TransformerEncoderLayer`, with attention to an encoder's `memory` in between."""

    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        """The output, and the next pair of caches if one is given."""
        own, other = cache or (None, None)
        x, own = self._residual(1, tgt, lambda x: self.self_attn(x, x, x, tgt_mask, own))
        x, other = self._residual(
            2, x, lambda x: self.cross_attn(x, memory, memory, memory_mask, other)
        )
        x, _ = self._residual(3, x, self._feed_forward)
        return x if cache is None else (x, (own, other))

    def gen_cache(self, memory: Tensor) -> tuple[Any, Any]:
        """An empty cache for the self-attention, and the projections of `memory`."""
        return (
            self.self_attn.gen_cache(memory, type=self.self_attn.Cache),
            self.cross_attn.gen_cache(memory, memory, type=self.cross_attn.StaticCache),
        )


class _Blocks(Layer):
    def __init__(self, layer: _Block, num_layers: int, norm: Layer | None) -> None:
        super().__init__()
        more = (type(layer)(**layer._config) for _ in range(1, num_layers))
        self.layers = LayerList([layer, *more][:num_layers])
        self.num_layers, self.norm = num_layers, norm

    def _through(self, x: Tensor, caches: Any, *others: Tensor, **masks: Tensor | None) -> Any:
        masks = {name: _convert_attention_mask(mask, x.dtype) for name, mask in masks.items()}
        new_caches = []
        for number, layer in enumerate(self.layers):
            if caches is None:
                x = layer(x, *others, **masks)
            else:
                x, cache = layer(x, *others, **masks, cache=caches[number])
                new_caches.append(cache)
        x = x if self.norm is None else self.norm(x)
        return x if caches is None else (x, new_caches)


class TransformerEncoder(_Blocks):
    """`encoder_layer`, and more that are made as it was, with weights of their own."""

    def __init__(
        self, encoder_layer: TransformerEncoderLayer, num_layers: int, norm: Layer | None = None
    ) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        """The output, and the layers' next caches if theirs are given."""
        return self._through(src, cache, src_mask=src_mask)

    def gen_cache(self, src: Tensor) -> list[Any]:
        """Each layer's first cache."""
        return [layer.gen_cache(src) for layer in self.layers]


class TransformerDecoder(_Blocks):
    """`decoder_layer`, and more that are made as it was, with weights of their own."""

    def __init__(
        self, decoder_layer: TransformerDecoderLayer, num_layers: int, norm: Layer | None = None
    ) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        """The output, and the layers' next caches if theirs are given."""
        return self._through(tgt, cache, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        """Each layer's first pair of caches. With `do_zip`, a pair of tuples instead."""
        pairs = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*pairs)) if do_zip else pairs


def _spread(attr: _Attrs, attentions: int) -> Any:
    """A whole transformer's attrs for one block. The last is always the network's."""
    if not isinstance(attr, list | tuple):
        return attr
    if not 1 <= len(attr) <= 3:
        raise OpError(f"a Transformer takes one to three attrs, not {len(attr)}")
    return [*[attr[0], attr[len(attr) == 3]][:attentions], attr[-1]]


class Transformer(Layer):
    """An encoder, and a decoder that attends to what that gives."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: _Attrs = None,
        bias_attr: _Attrs = None,
        custom_encoder: Layer | None = None,
        custom_decoder: Layer | None = None,
        *,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        super().__init__()
        if not all(isinstance(each, Layer | None) for each in (custom_encoder, custom_decoder)):
            raise OpError("Transformer: custom_encoder and custom_decoder must be layers, or None")
        self.d_model, self.nhead = d_model, nhead
        dropouts = dropout, activation, attn_dropout, act_dropout
        block = d_model, nhead, dim_feedforward, *dropouts, normalize_before
        if custom_encoder is None:
            attrs = _spread(weight_attr, 1), _spread(bias_attr, 1)
            first = TransformerEncoderLayer(*block, *attrs, layer_norm_eps)
            custom_encoder = TransformerEncoder(first, num_encoder_layers, LayerNorm(d_model))
        if custom_decoder is None:
            attrs = _spread(weight_attr, 2), _spread(bias_attr, 2)
            first = TransformerDecoderLayer(*block, *attrs, layer_norm_eps)
            custom_decoder = TransformerDecoder(first, num_decoder_layers, LayerNorm(d_model))
        self.encoder, self.decoder = custom_encoder, custom_decoder

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Tensor:
        masks = src_mask, tgt_mask, memory_mask
        src_mask, tgt_mask, memory_mask = (_convert_attention_mask(m, src.dtype) for m in masks)
        memory = self.encoder(src, src_mask=src_mask)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: int) -> Tensor:
        """The mask with which no position sees a later one."""
        return full([length, length], -math.inf).triu(1)

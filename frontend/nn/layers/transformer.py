"""Attention, and the layers of a transformer. Tensors are [batch, sequence, features]."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Self

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor
from ...tensor.creation import full
from .. import functional as F
from ..layer import Layer
from ..parameter import AttrLike
from .common import Dropout, Linear
from .containers import LayerList
from .normalization import LayerNorm

_MASKED = -1e9


class MultiHeadAttention(Layer):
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
        self.dropout, self.need_weights = dropout, need_weights
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(width or embed_dim, embed_dim, weight_attr, bias_attr)
            for width in (None, kdim, vdim, None)
        )

    def _heads(self, x: Tensor) -> Tensor:
        return x.reshape([0, 0, self.num_heads, self.head_dim])

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
    ) -> Any:
        """A float mask is added to the scores. Any other is 0 where attention may not go."""
        keys = self._heads(self.k_proj(query if key is None else key))
        values = self._heads(self.v_proj(query if value is None else value))
        queries, weights = self._heads(self.q_proj(query)), None
        if attn_mask is not None:
            is_additive = attn_mask.dtype in dtypes.FLOATS
            attn_mask = attn_mask if is_additive else (attn_mask == 0) * _MASKED
        if self.need_weights:
            queries, keys, values = (each.swapaxes(1, 2) for each in (queries, keys, values))
            scores = (queries * self.head_dim**-0.5).matmul(keys, False, True)
            scores = scores if attn_mask is None else scores + attn_mask.astype(scores.dtype)
            weights = F.dropout(F.softmax(scores), self.dropout, training=self.training)
            mixed = (weights @ values).swapaxes(1, 2)
        else:
            how = attn_mask, self.dropout, False, self.training
            mixed = F.scaled_dot_product_attention(queries, keys, values, *how)
        out = self.out_proj(mixed.reshape([0, 0, self.embed_dim]))
        return (out, weights) if self.need_weights else out


class _Block(Layer):
    """Attention and then a small network, each with its dropout, residual and norm."""

    _attentions: tuple[str, ...]
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        self._arguments = args, kwargs
        return self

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
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        super().__init__()
        self.normalize_before, self.activation = normalize_before, getattr(F, activation)
        attrs: dict[str, Any] = {"weight_attr": weight_attr, "bias_attr": bias_attr}
        for name in self._attentions:
            rate = dropout if attn_dropout is None else attn_dropout
            self.add_sublayer(name, MultiHeadAttention(d_model, nhead, rate, **attrs))
        self.linear1 = Linear(d_model, dim_feedforward, **attrs)
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **attrs)
        for number in range(1, len(self._attentions) + 2):
            self.add_sublayer(f"norm{number}", LayerNorm(d_model, layer_norm_eps))
            self.add_sublayer(f"dropout{number}", Dropout(dropout))

    def _residual(self, number: int, x: Tensor, branch: Callable[[Tensor], Tensor]) -> Tensor:
        norm, dropout = getattr(self, f"norm{number}"), getattr(self, f"dropout{number}")
        if self.normalize_before:
            return x + dropout(branch(norm(x)))
        return norm(x + dropout(branch(x)))

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class TransformerEncoderLayer(_Block):
    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Tensor | None = None) -> Tensor:
        attended = self._residual(1, src, lambda x: self.self_attn(x, x, x, src_mask))
        return self._residual(2, attended, self._feed_forward)


class TransformerDecoderLayer(_Block):
    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Tensor:
        attended = self._residual(1, tgt, lambda x: self.self_attn(x, x, x, tgt_mask))
        attended = self._residual(
            2, attended, lambda x: self.cross_attn(x, memory, memory, memory_mask)
        )
        return self._residual(3, attended, self._feed_forward)


class _Blocks(Layer):
    def __init__(self, layer: _Block, num_layers: int, norm: Layer | None) -> None:
        super().__init__()
        args, kwargs = layer._arguments
        self.layers = LayerList(
            [layer, *(type(layer)(*args, **kwargs) for _ in range(1, num_layers))]
        )
        self.num_layers, self.norm = num_layers, norm

    def _through(self, x: Tensor, *others: Tensor | None) -> Tensor:
        for layer in self.layers:
            x = layer(x, *others)
        return x if self.norm is None else self.norm(x)


class TransformerEncoder(_Blocks):
    """`encoder_layer`, and more that are made as it was, with weights of their own."""

    def __init__(
        self, encoder_layer: TransformerEncoderLayer, num_layers: int, norm: Layer | None = None
    ) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Tensor | None = None) -> Tensor:
        return self._through(src, src_mask)


class TransformerDecoder(_Blocks):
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
    ) -> Tensor:
        return self._through(tgt, memory, tgt_mask, memory_mask)


class Transformer(Layer):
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
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        custom_encoder: Layer | None = None,
        custom_decoder: Layer | None = None,
        *,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        super().__init__()
        if not all(isinstance(each, Layer | None) for each in (custom_encoder, custom_decoder)):
            raise OpError("Transformer: custom_encoder and custom_decoder must be layers, or None")
        self.d_model, self.nhead = d_model, nhead
        sizes, attrs = (d_model, nhead, dim_feedforward), (weight_attr, bias_attr)
        dropouts = dropout, activation, attn_dropout, act_dropout
        block = *sizes, *dropouts, normalize_before, *attrs, layer_norm_eps
        if custom_encoder is None:
            first = TransformerEncoderLayer(*block)
            custom_encoder = TransformerEncoder(first, num_encoder_layers, LayerNorm(d_model))
        if custom_decoder is None:
            first = TransformerDecoderLayer(*block)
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
        return self.decoder(tgt, self.encoder(src, src_mask), tgt_mask, memory_mask)

    def generate_square_subsequent_mask(self, length: int) -> Tensor:
        return full([length, length], -math.inf).triu(1)

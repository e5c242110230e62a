"""Linear maps, embeddings, dropout, and layers that only move elements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..._lacking import refuse_options
from ...core.state import modes
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ...tensor.manipulation import unflatten
from .. import functional as F
from ..layer import Layer
from ..parameter import AttrLike
from ._function import FunctionLayer


class Identity(Layer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Layer):
    """`x @ weight + bias`, with a weight of shape [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return "in_features={}, out_features={}, dtype={}".format(*self.weight.shape, self._dtype)


class Embedding(Layer):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        sparse: bool = False,
        weight_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        refuse_options("Embedding", max_norm=max_norm is not None)
        super().__init__()
        self._padding_idx = padding_idx
        self.weight = self.create_parameter([num_embeddings, embedding_dim], weight_attr)
        if padding_idx is not None:
            with modes(recorder=None, grad_enabled=False):
                self.weight[padding_idx] = 0

    def forward(self, x: Tensor) -> Tensor:
        return F.embedding(x, self.weight, self._padding_idx)

    def extra_repr(self) -> str:
        return "{}, {}".format(*self.weight.shape)


class Flatten(Layer):
    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_axis, self.stop_axis)


class _Pad(FunctionLayer, function=F.pad, order="pad mode value data_format name"):
    _rank: int

    def __init__(self, padding: int | Sequence[int] | Tensor, *args: Any, **kwargs: Any) -> None:
        amounts = [padding] * 2 * self._rank if isinstance(padding, int) else padding
        super().__init__(amounts, *args, **kwargs)


class Pad1D(_Pad):
    _rank = 1


class Pad2D(_Pad):
    _rank = 2


class Pad3D(_Pad):
    _rank = 3


class Dropout(FunctionLayer, function=F.dropout, order="p inplace axis mode name"): ...


class Dropout2D(FunctionLayer, function=F.dropout2d): ...


class Upsample(
    FunctionLayer,
    function=F.interpolate,
    order="size scale_factor mode align_corners align_mode data_format recompute_scale_factor name",
): ...


class PixelShuffle(FunctionLayer, function=F.pixel_shuffle): ...


class Unfold(
    FunctionLayer, function=F.unfold, order="kernel_sizes dilations paddings strides name"
): ...


class CosineSimilarity(FunctionLayer, function=F.cosine_similarity, inputs=2): ...


class PairwiseDistance(FunctionLayer, function=F.pairwise_distance, inputs=2): ...


class Dropout3D(FunctionLayer, function=F.dropout3d): ...


class PixelUnshuffle(FunctionLayer, function=F.pixel_unshuffle): ...


class ChannelShuffle(FunctionLayer, function=F.channel_shuffle): ...


class ZeroPad2D(FunctionLayer, function=F.zeropad2d): ...


class Unflatten(FunctionLayer, function=unflatten): ...


class Fold(
    FunctionLayer,
    function=F.fold,
    order="output_sizes kernel_sizes dilations paddings strides name",
): ...


class UpsamplingNearest2D(
    FunctionLayer, function=F.interpolate, order="size scale_factor data_format name"
): ...


class UpsamplingBilinear2D(
    FunctionLayer,
    function=partial(F.interpolate, mode="bilinear", align_corners=True),
    order="size scale_factor data_format name",
): ...

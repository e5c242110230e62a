"""Linear maps, embeddings, dropout, and layers that only move elements."""

from __future__ import annotations

from functools import partial
from typing import Any

from xdsl_pir.ops.errors import OpError

from ...core.state import modes
from ...core.tensor import Tensor
from ...framework.device import PlaceLike
from ...framework.dtype import DTypeLike
from ...tensor._arguments import Name
from ...tensor.manipulation import unflatten
from .. import functional as F
from ..layer import Layer
from ..parameter import AttrLike
from ._function import FunctionLayer
from ._stock import Weighted, alias


class Identity(Layer):
    """Gives its input back. It takes any arguments, so it can stand in for any layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Weighted):
    """`x @ weight + bias`, with a weight of shape [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self.name = name
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return "in_features={}, out_features={}, dtype={}".format(*self.weight.shape, self._dtype)


class Bilinear(Weighted):
    """`x1 @ weight[k] @ x2 + bias[k]` for each row, and each of the `out_features`."""

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self._in1_features, self._in2_features = in1_features, in2_features
        self._out_features, self._name = out_features, name
        self.weight = self.create_parameter([out_features, in1_features, in2_features], weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.bilinear(x1, x2, self.weight, self.bias)


class Embedding(Weighted):
    """A table of learned rows, read by id. See `functional.embedding` for the options."""

    padding_idx = alias("_padding_idx")

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
        weight_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, False, False, device, dtype)
        self._num_embeddings, self._embedding_dim = num_embeddings, embedding_dim
        self._padding_idx, self._max_norm, self._norm_type = padding_idx, max_norm, norm_type
        self._scale_grad_by_freq, self._sparse, self._name = scale_grad_by_freq, sparse, name
        self._size = [num_embeddings, embedding_dim]
        if _weight is not None and _weight.shape != self._size:
            raise OpError(f"Embedding: _weight has the shape {_weight.shape}, not {self._size}")
        weight = self.create_parameter(self._size, weight_attr) if _weight is None else _weight
        if _weight is not None or weight_attr is None:
            weight.stop_gradient = _freeze
        # Under a `LazyGuard` the row is left as it is: it reads as zeros anyway.
        if padding_idx is not None and vars(weight).get("_init_func") is None:
            with modes(recorder=None, grad_enabled=False):
                weight[padding_idx] = 0
        self.weight = weight

    def forward(self, x: Tensor) -> Tensor:
        limit, frequency = (self._max_norm, self._norm_type), self._scale_grad_by_freq
        return F.embedding(x, self.weight, self._padding_idx, *limit, self._sparse, frequency)

    def extra_repr(self) -> str:
        return "{}, {}".format(*self.weight.shape)


class Flatten(Layer):
    """Merges a range of axes into one: by default, all but the batch."""

    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_axis, self.stop_axis)


class Dropout(FunctionLayer, function=F.dropout, order="p inplace axis mode name"): ...


class Dropout2D(FunctionLayer, function=F.dropout2d): ...


class Upsample(
    FunctionLayer,
    function=F.interpolate,
    order="size scale_factor mode align_corners align_mode data_format recompute_scale_factor name",
): ...


class PixelShuffle(FunctionLayer, function=F.pixel_shuffle, private=True): ...


class Unfold(
    FunctionLayer, function=F.unfold, order="kernel_sizes dilations paddings strides name"
): ...


class CosineSimilarity(FunctionLayer, function=F.cosine_similarity, inputs=2, private=True):
    dim = alias("_axis")


class PairwiseDistance(FunctionLayer, function=F.pairwise_distance, inputs=2):
    eps, norm = alias("epsilon"), alias("p")


class Dropout3D(FunctionLayer, function=F.dropout3d): ...


class PixelUnshuffle(FunctionLayer, function=F.pixel_unshuffle, private=True): ...


class ChannelShuffle(FunctionLayer, function=F.channel_shuffle, private=True): ...


class Unflatten(FunctionLayer, function=unflatten): ...


class Fold(
    FunctionLayer,
    function=F.fold,
    order="output_sizes kernel_sizes dilations paddings strides name",
):
    output_size, kernel_size = alias("output_sizes"), alias("kernel_sizes")
    stride, padding, dilation = alias("strides"), alias("paddings"), alias("dilations")


class UpsamplingNearest2D(
    FunctionLayer,
    function=F.interpolate,
    order="size scale_factor data_format name",
    defaults={"data_format": "NCHW"},
):
    """Resizes images by repeating or skipping pixels."""


class UpsamplingBilinear2D(
    FunctionLayer,
    function=partial(F.interpolate, mode="bilinear", align_corners=True),
    order="size scale_factor data_format name",
    defaults={"data_format": "NCHW"},
):
    """Resizes images by linear interpolation, with the corners aligned."""


class AlphaDropout(FunctionLayer, function=F.alpha_dropout): ...


class FeatureAlphaDropout(FunctionLayer, function=F.feature_alpha_dropout): ...

"""Normalization layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor
from ...framework.device import PlaceLike
from ...framework.dtype import DTypeLike, as_dtype
from ...tensor._arguments import Name, axis_in, listed
from .. import functional as F
from ..functional._spectral import divided_by_singular_value, power_iteration
from ..functional.normalization import _layout
from ..initializer import Constant, Normal
from ..layer import Layer
from ..parameter import AttrLike, ParamAttr
from ._function import FunctionLayer
from ._stock import Weighted, alias, with_defaults


class _Norm(Weighted):
    def _scale_and_shift(self, size: int) -> tuple[Any, Any]:
        return (
            self.create_parameter([size], self._weight_attr, default_initializer=Constant(1.0)),
            self.create_parameter([size], self._bias_attr, is_bias=True),
        )


class LayerNorm(_Norm):
    """Standardizes over the last axes, then scales and shifts. The weights are kept flat."""

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: Name = None,
        *,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
    ) -> None:
        weight_attr = weight_attr if elementwise_affine else False
        super().__init__(weight_attr, bias_attr, elementwise_affine and bias, device, dtype)
        self._normalized_shape, self._epsilon = list(listed(normalized_shape)), epsilon
        self.weight, self.bias = self._scale_and_shift(math.prod(self._normalized_shape))

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

    def extra_repr(self) -> str:
        return f"normalized_shape={self._normalized_shape}, epsilon={self._epsilon}"


class GroupNorm(_Norm):
    """Standardizes each group of channels in each sample, then scales and shifts each channel."""

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
        *,
        affine: bool = True,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(weight_attr if affine else False, bias_attr, affine, device, dtype)
        self._num_groups, self._num_channels, self._epsilon = num_groups, num_channels, epsilon
        self._data_format = _layout(data_format)
        self.weight, self.bias = self._scale_and_shift(num_channels)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )

    def extra_repr(self) -> str:
        sizes = f"num_groups={self._num_groups}, num_channels={self._num_channels}"
        return f"{sizes}, epsilon={self._epsilon}"


class _ChannelNorm(_Norm):
    _ranks: tuple[int, ...] = (2, 3, 4, 5)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._ranks:
            ranks = " or ".join(map(str, self._ranks))
            raise OpError(
                f"{type(self).__name__} takes a tensor of rank {ranks}, not {input._meta}"
            )

    def _check_data_format(self, input: str) -> None:
        _layout(input)


class _BatchNormBase(_ChannelNorm):
    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self._configure(num_features, momentum, epsilon, data_format, use_global_stats, name)

    def _configure(
        self,
        num_features: int,
        momentum: float,
        epsilon: float,
        data_format: str,
        use_global_stats: bool | None,
        name: Name,
    ) -> None:
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format, self._use_global_stats, self._name = data_format, use_global_stats, name
        if as_dtype(self._dtype) == dtypes.float16:  # It is too coarse for running statistics.
            self._dtype = "float32"
        self.weight, self.bias = self._scale_and_shift(num_features)
        self._mean, self._variance = (
            self.create_parameter(
                [num_features], ParamAttr(name and name + suffix, Constant(start), trainable=False)
            )
            for suffix, start in (("_mean", 0.0), ("_variance", 1.0))
        )

    def _normalized(self, input: Tensor, use_global_stats: bool | None) -> Tensor:
        self._check_input_dim(input)
        return F.batch_norm(
            input,
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            self.training,
            self._momentum,
            self._epsilon,
            self._data_format,
            use_global_stats,
        )

    def forward(self, input: Tensor) -> Tensor:
        return self._normalized(input, self._use_global_stats)

    def extra_repr(self) -> str:
        return (
            f"num_features={self._num_features}, momentum={self._momentum}, epsilon={self._epsilon}"
        )


class _InstanceNormBase(_ChannelNorm):
    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self._num_features, self._epsilon, self._momentum = num_features, epsilon, momentum
        self._data_format = data_format
        self.scale, self.bias = self._scale_and_shift(num_features)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return F.instance_norm(
            input,
            weight=self.scale,
            bias=self.bias,
            eps=self._epsilon,
            data_format=self._data_format,
        )

    def extra_repr(self) -> str:
        return f"num_features={self._num_features}, epsilon={self._epsilon}"


class BatchNorm1D(_BatchNormBase):
    """As `BatchNorm2D`, for vectors or sequences."""

    _ranks = (2, 3)
    __init__ = with_defaults(_BatchNormBase.__init__, data_format="NCL")


class BatchNorm2D(_BatchNormBase):
    """Standardizes each channel: by the batch in training, and else by running statistics."""

    _ranks = (4,)


class BatchNorm3D(_BatchNormBase):
    """As `BatchNorm2D`, for volumes."""

    _ranks = (5,)
    __init__ = with_defaults(_BatchNormBase.__init__, data_format="NCDHW")


class InstanceNorm1D(_InstanceNormBase):
    """As `InstanceNorm2D`, for sequences."""

    _ranks = (2, 3)
    __init__ = with_defaults(_InstanceNormBase.__init__, data_format="NCL")


class InstanceNorm2D(_InstanceNormBase):
    """Standardizes each channel of each image, then scales and shifts it."""

    _ranks = (4,)


class InstanceNorm3D(_InstanceNormBase):
    """As `InstanceNorm2D`, for volumes."""

    _ranks = (5,)
    __init__ = with_defaults(_InstanceNormBase.__init__, data_format="NCDHW")


class BatchNorm(_BatchNormBase):
    """Paddle's older layer, for any rank, with an activation.

    With `trainable_statistics`, it goes by the batch outside training too. `in_place` is a hint
    about memory, which changes no result.
    """

    _stays_wide = True
    _param_attr, _data_layout = alias("_weight_attr"), alias("_data_format")

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        param_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        dtype: DTypeLike = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: Name = None,
        moving_variance_name: Name = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        # float32 is only the default of the parameter, and gives way to a wider default dtype.
        dtype = None if as_dtype(dtype) == dtypes.float32 else dtype
        Weighted.__init__(self, param_attr, bias_attr, dtype=dtype)
        self._configure(num_channels, momentum, epsilon, data_layout, use_global_stats, None)
        self._act, self._in_place, self._is_test = act, in_place, is_test
        self._trainable_statistics, self.training = trainable_statistics, not is_test
        for each, name in ((self._mean, moving_mean_name), (self._variance, moving_variance_name)):
            each.name, each.do_model_average = name or each.name, do_model_average_for_mean_and_var

    def forward(self, input: Tensor) -> Tensor:
        is_frozen = self._use_global_stats or not (self.training or self._trainable_statistics)
        out = self._normalized(input, is_frozen)
        return getattr(F, self._act)(out) if self._act else out


class SyncBatchNorm(_BatchNormBase):
    """In one process it is a plain batch norm."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
        *,
        use_global_stats: bool | None = None,
    ) -> None:
        attrs = weight_attr, bias_attr
        super().__init__(
            num_features, momentum, epsilon, *attrs, data_format, use_global_stats, name
        )

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """Replace each batch norm but the older `BatchNorm` by one that has the same tensors."""
        converted = layer
        if isinstance(layer, _BatchNormBase) and not isinstance(layer, BatchNorm):
            converted = SyncBatchNorm(
                layer._num_features,
                layer._momentum,
                layer._epsilon,
                layer.weight is not None,
                layer.bias is not None,
                layer._data_format,
                layer._name,
                use_global_stats=layer._use_global_stats,
            )
            for key in ("weight", "bias", "_mean", "_variance", "training"):
                setattr(converted, key, getattr(layer, key))
        for name, child in list(layer.named_children()):
            converted.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return converted


class LocalResponseNorm(FunctionLayer, function=F.local_response_norm): ...


class SpectralNorm(Layer):
    """Divides its input, a weight, by an estimate of the largest singular value.

    Each call refines the same two random vectors anew. `utils.spectral_norm` keeps its progress.
    """

    def __init__(
        self,
        weight_shape: Sequence[int],
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: DTypeLike = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        self._weight_shape, self._dim = list(weight_shape), axis_in(dim, len(weight_shape))
        self._power_iters, self._eps = power_iters, eps
        self.weight_u, self.weight_v = (
            self.create_parameter([size], ParamAttr(trainable=False), None, False, Normal())
            for size in (weight_shape[dim], math.prod(weight_shape) // weight_shape[dim])
        )

    def forward(self, x: Tensor) -> Tensor:
        start = self.weight_u, self.weight_v
        u, v = power_iteration(x, *start, self._dim, self._power_iters, self._eps)
        return divided_by_singular_value(x, u, v, self._dim)

"""Normalization layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError

from ..._lacking import refuse_options
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike, as_dtype
from ...tensor._arguments import Name, listed
from .. import functional as F
from ..initializer import Constant
from ..layer import Layer
from ..parameter import AttrLike, ParamAttr


class _Norm(Layer):
    def _scale_and_shift(
        self, size: int, weight_attr: AttrLike, bias_attr: AttrLike
    ) -> tuple[Any, Any]:
        return (
            self.create_parameter([size], weight_attr, default_initializer=Constant(1.0)),
            self.create_parameter([size], bias_attr, is_bias=True),
        )


class LayerNorm(_Norm):
    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self._normalized_shape, self._epsilon = list(listed(normalized_shape)), epsilon
        size = math.prod(self._normalized_shape)
        self.weight, self.bias = self._scale_and_shift(size, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

    def extra_repr(self) -> str:
        return f"normalized_shape={self._normalized_shape}, epsilon={self._epsilon}"


class GroupNorm(_Norm):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._num_groups, self._epsilon, self._data_format = num_groups, epsilon, data_format
        self.weight, self.bias = self._scale_and_shift(num_channels, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )


class _ChannelNorm(_Norm):
    _ranks: tuple[int, ...]

    def _checked(self, input: Tensor) -> Tensor:
        if input.ndim not in self._ranks:
            ranks = " or ".join(map(str, self._ranks))
            raise OpError(
                f"{type(self).__name__} takes a tensor of rank {ranks}, not {input._meta}"
            )
        return input


class _BatchNorm(_ChannelNorm):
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
        super().__init__()
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format, self._use_global_stats = data_format, use_global_stats
        self.weight, self.bias = self._scale_and_shift(num_features, weight_attr, bias_attr)
        self._mean, self._variance = (
            self.create_parameter(
                [num_features], ParamAttr(initializer=Constant(start), trainable=False)
            )
            for start in (0.0, 1.0)
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.batch_norm(
            self._checked(input),
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            self.training,
            self._momentum,
            self._epsilon,
            self._data_format,
            self._use_global_stats,
        )

    def extra_repr(self) -> str:
        return (
            f"num_features={self._num_features}, momentum={self._momentum}, epsilon={self._epsilon}"
        )


class _InstanceNorm(_ChannelNorm):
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
        super().__init__()
        self._epsilon, self._data_format = epsilon, data_format
        self.scale, self.bias = self._scale_and_shift(num_features, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        return F.instance_norm(
            self._checked(input),
            weight=self.scale,
            bias=self.bias,
            eps=self._epsilon,
            data_format=self._data_format,
        )


class BatchNorm1D(_BatchNorm):
    _ranks = (2, 3)


class BatchNorm2D(_BatchNorm):
    _ranks = (4,)


class BatchNorm3D(_BatchNorm):
    _ranks = (5,)


class InstanceNorm1D(_InstanceNorm):
    _ranks = (2, 3)


class InstanceNorm2D(_InstanceNorm):
    _ranks = (4,)


class InstanceNorm3D(_InstanceNorm):
    _ranks = (5,)


class BatchNorm(_BatchNorm):
    """Paddle's older layer, for any rank, with an activation."""

    _ranks = (2, 3, 4, 5)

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
        refuse_options(
            "BatchNorm",
            dtype=as_dtype(dtype) not in (as_dtype("float32"), as_dtype(None)),
            in_place=in_place,
            do_model_average_for_mean_and_var=not do_model_average_for_mean_and_var,
            trainable_statistics=trainable_statistics,
        )
        frozen = use_global_stats or is_test or None
        super().__init__(
            num_channels, momentum, epsilon, param_attr, bias_attr, data_layout, frozen
        )
        self._act = getattr(F, act) if act else None
        self._mean.name = moving_mean_name or self._mean.name
        self._variance.name = moving_variance_name or self._variance.name

    def forward(self, input: Tensor) -> Tensor:
        out = super().forward(input)
        return self._act(out) if self._act else out


class SyncBatchNorm(_BatchNorm):
    """In one process it is a plain batch norm."""

    _ranks = (2, 3, 4, 5)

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
        super().__init__(
            num_features, momentum, epsilon, weight_attr, bias_attr, data_format, use_global_stats
        )

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        return layer

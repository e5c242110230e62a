"""Pooling layers."""

from __future__ import annotations

from ...core.tensor import Tensor
from .. import functional as F
from ..functional._windows import Sizes
from ._function import FunctionLayer
from ._stock import alias

_SHORT = {"kernel_size": "ksize", "divisor_override": "divisor"}


class _Masking(FunctionLayer):
    return_indices = alias("return_mask")


class _UnPool(FunctionLayer):
    def forward(self, x: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        return super().forward(x, indices, output_size=output_size or self.output_size)


class MaxPool1D(FunctionLayer, function=F.max_pool1d): ...


class AvgPool1D(FunctionLayer, function=F.avg_pool1d): ...


class AdaptiveAvgPool1D(FunctionLayer, function=F.adaptive_avg_pool1d): ...


class AdaptiveMaxPool1D(_Masking, function=F.adaptive_max_pool1d): ...


class MaxUnPool1D(_UnPool, function=F.max_unpool1d, inputs=2, kept_as=_SHORT): ...


class LPPool1D(FunctionLayer, function=F.lp_pool1d): ...


class MaxPool2D(FunctionLayer, function=F.max_pool2d, kept_as=_SHORT): ...


class AvgPool2D(FunctionLayer, function=F.avg_pool2d, kept_as=_SHORT): ...


class AdaptiveAvgPool2D(FunctionLayer, function=F.adaptive_avg_pool2d, private=True): ...


class AdaptiveMaxPool2D(_Masking, function=F.adaptive_max_pool2d, private=True): ...


class MaxUnPool2D(_UnPool, function=F.max_unpool2d, inputs=2, kept_as=_SHORT): ...


class LPPool2D(FunctionLayer, function=F.lp_pool2d, kept_as=_SHORT): ...


class FractionalMaxPool2D(FunctionLayer, function=F.fractional_max_pool2d, private=True): ...


class MaxPool3D(FunctionLayer, function=F.max_pool3d, kept_as=_SHORT): ...


class AvgPool3D(FunctionLayer, function=F.avg_pool3d, kept_as=_SHORT): ...


class AdaptiveAvgPool3D(FunctionLayer, function=F.adaptive_avg_pool3d, private=True): ...


class AdaptiveMaxPool3D(_Masking, function=F.adaptive_max_pool3d, private=True): ...


class MaxUnPool3D(_UnPool, function=F.max_unpool3d, inputs=2, kept_as=_SHORT): ...


class FractionalMaxPool3D(FunctionLayer, function=F.fractional_max_pool3d, private=True): ...

"""Pooling layers."""

from .. import functional as F
from ._function import FunctionLayer


class MaxPool1D(FunctionLayer, function=F.max_pool1d): ...


class AvgPool1D(FunctionLayer, function=F.avg_pool1d): ...


class AdaptiveAvgPool1D(FunctionLayer, function=F.adaptive_avg_pool1d): ...


class AdaptiveMaxPool1D(FunctionLayer, function=F.adaptive_max_pool1d): ...


class MaxPool2D(FunctionLayer, function=F.max_pool2d): ...


class AvgPool2D(FunctionLayer, function=F.avg_pool2d): ...


class AdaptiveAvgPool2D(FunctionLayer, function=F.adaptive_avg_pool2d): ...


class AdaptiveMaxPool2D(FunctionLayer, function=F.adaptive_max_pool2d): ...


class MaxPool3D(FunctionLayer, function=F.max_pool3d): ...


class AvgPool3D(FunctionLayer, function=F.avg_pool3d): ...


class AdaptiveAvgPool3D(FunctionLayer, function=F.adaptive_avg_pool3d): ...


class AdaptiveMaxPool3D(FunctionLayer, function=F.adaptive_max_pool3d): ...

"""Convolution layers."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor
from .. import functional as F
from ..functional._windows import LAYOUTS, Padding, Sizes, Window, per_axis
from ..initializer import Normal
from ..layer import Layer
from ..parameter import AttrLike


class _Convolution(Layer):
    _rank: ClassVar[int]
    _function: ClassVar[Any]

    def _configure(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        data_format: str | None,
        **options: Any,
    ) -> None:
        if in_channels % options["groups"] or out_channels % options["groups"]:
            raise OpError(
                f"{options['groups']} groups must divide {in_channels} and {out_channels}"
            )
        self._in_channels, self._out_channels = in_channels, out_channels
        self._kernel_size = per_axis(kernel_size, self._rank)
        self._data_format = data_format or LAYOUTS[self._rank][0]
        self._options = {**options, "data_format": self._data_format}

    def extra_repr(self) -> str:
        options = "".join(f", {name}={value}" for name, value in self._options.items())
        return (
            f"{self._in_channels}, {self._out_channels}, kernel_size={self._kernel_size}{options}"
        )


class _Conv(_Convolution):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Padding = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        padding_mode: str = "zeros",
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str | None = None,
    ) -> None:
        super().__init__()
        self._padding, self._padding_mode = padding, padding_mode
        padding = padding if padding_mode == "zeros" else 0
        self._configure(
            in_channels,
            out_channels,
            kernel_size,
            data_format,
            stride=stride,
            padding=padding,
            dilation=dilation,
            groups=groups,
        )
        usual = Normal(0.0, math.sqrt(2 / (math.prod(self._kernel_size) * in_channels)))
        shape = [out_channels, in_channels // groups, *self._kernel_size]
        self.weight = self.create_parameter(shape, weight_attr, default_initializer=usual)
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor) -> Tensor:
        if self._padding_mode != "zeros":
            pairs = Window(self._rank, self._data_format).pairs(self._padding)
            amounts = [amount for pair in reversed(pairs) for amount in pair]
            x = F.pad(x, amounts, self._padding_mode, data_format=self._data_format)
        return self._function(x, self.weight, self.bias, **self._options)


class _ConvTranspose(_Convolution):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Padding = 0,
        output_padding: Sizes = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str | None = None,
    ) -> None:
        super().__init__()
        self._configure(
            in_channels,
            out_channels,
            kernel_size,
            data_format,
            stride=stride,
            padding=padding,
            output_padding=output_padding,
            dilation=dilation,
            groups=groups,
        )
        shape = [in_channels, out_channels // groups, *self._kernel_size]
        self.weight = self.create_parameter(shape, weight_attr)
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor, output_size: Sizes | None = None) -> Tensor:
        return self._function(x, self.weight, self.bias, output_size=output_size, **self._options)


class Conv1D(_Conv):
    _rank, _function = 1, staticmethod(F.conv1d)


class Conv1DTranspose(_ConvTranspose):
    _rank, _function = 1, staticmethod(F.conv1d_transpose)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Padding = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        dilation: Sizes = 1,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """In one dimension, Paddle has `groups` before `dilation`."""
        window = kernel_size, stride, padding, output_padding, dilation
        super().__init__(in_channels, out_channels, *window, groups, *args, **kwargs)


class Conv2D(_Conv):
    _rank, _function = 2, staticmethod(F.conv2d)


class Conv2DTranspose(_ConvTranspose):
    _rank, _function = 2, staticmethod(F.conv2d_transpose)


class Conv3D(_Conv):
    _rank, _function = 3, staticmethod(F.conv3d)


class Conv3DTranspose(_ConvTranspose):
    _rank, _function = 3, staticmethod(F.conv3d_transpose)

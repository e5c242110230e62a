"""Convolution layers."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor
from ...framework.device import PlaceLike
from ...framework.dtype import DTypeLike
from .. import functional as F
from ..functional._windows import LAYOUTS, Padding, Sizes, Window, is_channels_last, per_axis
from ..initializer import Normal
from ..parameter import AttrLike
from ._stock import Weighted, alias, with_defaults


class _ConvNd(Weighted):
    _rank: ClassVar[int]
    _function: ClassVar[Any]
    _param_attr = alias("_weight_attr")
    _use_cudnn = False
    _padding_mode = "zeros"
    output_padding: Sizes = 0

    def _configure(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes,
        padding: Padding,
        dilation: Sizes,
        groups: int,
        data_format: str,
    ) -> None:
        if in_channels % groups or out_channels % groups:
            raise OpError(f"{groups} groups must divide {in_channels} and {out_channels}")
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._kernel_size, self._stride, self._dilation = (
            per_axis(sizes, self._rank) for sizes in (kernel_size, stride, dilation)
        )
        data_format = data_format or LAYOUTS[self._rank][0]
        self._padding, self._data_format = padding, data_format
        self._channel_dim = self._rank + 1 if is_channels_last(data_format, self._rank) else 1
        is_depthwise = self._rank == 2 and in_channels == groups != 1
        self._op_type = f"{'depthwise_' * is_depthwise}conv{self._rank}d"

    # Paddle's layers keep the padding in more forms. Here these follow `_padding`.

    def _window(self) -> Window:
        padding = self._padding if self._padding_mode == "zeros" else 0
        return Window(self._rank, self._data_format, padding)

    @property
    def _padding_algorithm(self) -> str:
        return self._window().algorithm

    @property
    def _updated_padding(self) -> list[int]:
        return self._window().paddings

    @_updated_padding.setter
    def _updated_padding(self, padding: list[int]) -> None:
        self._padding = padding

    @property
    def _reversed_padding_repeated_twice(self) -> list[int]:
        pairs = Window(self._rank, self._data_format).pairs(self._padding)
        return [amount for pair in reversed(pairs) for amount in pair]

    def _convolve(self, x: Tensor, padding: Padding, **more: Any) -> Tensor:
        return self._function(
            x,
            self.weight,
            self.bias,
            self._stride,
            padding,
            dilation=self._dilation,
            groups=self._groups,
            data_format=self._data_format,
            **more,
        )

    def extra_repr(self) -> str:
        ones = [1] * self._rank
        settings = {
            "stride": (self._stride, ones),
            "padding": (self._padding, 0),
            "padding_mode": (self._padding_mode, "zeros"),
            "output_padding": (self.output_padding, 0),
            "dilation": (self._dilation, ones),
            "groups": (self._groups, 1),
            "data_format": (self._data_format, None),
        }
        unusual = "".join(
            f", {key}={own}" for key, (own, usual) in settings.items() if own != usual
        )
        sizes = f"{self._in_channels}, {self._out_channels}, kernel_size={self._kernel_size}"
        return sizes + unusual


class _Conv(_ConvNd):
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
        data_format: str = "NCHW",
        *,
        bias: bool = True,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr, bias, device, dtype)
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise OpError(f"there is no padding_mode {padding_mode!r}")
        window = kernel_size, stride, padding, dilation
        self._configure(in_channels, out_channels, *window, groups, data_format)
        self._padding_mode = padding_mode
        usual = Normal(0.0, math.sqrt(2 / (math.prod(self._kernel_size) * in_channels)))
        shape = [out_channels, in_channels // groups, *self._kernel_size]
        self.weight = self.create_parameter(shape, weight_attr, default_initializer=usual)
        self.bias = self.create_parameter([out_channels], self._bias_attr, is_bias=True)

    def forward(self, x: Tensor) -> Tensor:
        if self._padding_mode == "zeros":
            return self._convolve(x, self._padding)
        amounts = self._reversed_padding_repeated_twice
        return self._convolve(F.pad(x, amounts, self._padding_mode, 0.0, self._data_format), 0)


class _ConvTranspose(_ConvNd):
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
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        window = kernel_size, stride, padding, dilation
        self._configure(in_channels, out_channels, *window, groups, data_format)
        self.output_padding = output_padding
        shape = [in_channels, out_channels // groups, *self._kernel_size]
        self.weight = self.create_parameter(shape, weight_attr)
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor, output_size: Sizes | None = None) -> Tensor:
        return self._convolve(
            x, self._padding, output_padding=self.output_padding, output_size=output_size
        )


class Conv1D(_Conv):
    """Convolves sequences with learned filters, of shape [out, in / groups, width]."""

    _rank, _function = 1, staticmethod(F.conv1d)
    __init__ = with_defaults(_Conv.__init__, data_format="NCL")


class Conv2D(_Conv):
    """Convolves images with learned filters, of shape [out, in / groups, height, width]."""

    _rank, _function = 2, staticmethod(F.conv2d)


class Conv3D(_Conv):
    """Convolves volumes with learned filters, of shape [out, in / groups, *kernel_size]."""

    _rank, _function = 3, staticmethod(F.conv3d)
    __init__ = with_defaults(_Conv.__init__, data_format="NCDHW")


class Conv1DTranspose(_ConvTranspose):
    """The adjoint of `Conv1D`, which a stride makes enlarge. It has `groups` before `dilation`."""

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
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCL",
    ) -> None:
        window = kernel_size, stride, padding, output_padding, dilation
        attrs = weight_attr, bias_attr
        super().__init__(in_channels, out_channels, *window, groups, *attrs, data_format)


class Conv2DTranspose(_ConvTranspose):
    """The adjoint of `Conv2D`, which a stride makes enlarge."""

    _rank, _function = 2, staticmethod(F.conv2d_transpose)


class Conv3DTranspose(_ConvTranspose):
    """The adjoint of `Conv3D`, which a stride makes enlarge."""

    _rank, _function = 3, staticmethod(F.conv3d_transpose)
    __init__ = with_defaults(_ConvTranspose.__init__, data_format="NCDHW")

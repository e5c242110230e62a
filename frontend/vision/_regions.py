"""Layers and functions that read an image's features at boxes, or at learned offsets.

A box is x1, y1, x2, y2, which `spatial_scale` turns into pixels of the features. `boxes_num` counts
the boxes of each image.
"""

from __future__ import annotations

import math

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..nn.functional._windows import Sizes, per_axis
from ..nn.initializer import Normal
from ..nn.layers._function import FunctionLayer
from ..nn.layers._stock import Weighted
from ..nn.parameter import AttrLike
from ..tensor._arguments import Name
from ..tensor.creation import arange


def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Sizes,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: Name = None,
) -> Tensor:
    """The mean of bilinear samples in each cell of a grid over each box."""
    rows, columns = per_axis(output_size, 2)
    how = spatial_scale, sampling_ratio, aligned
    return _C_ops.roi_align(x, boxes, boxes_num, rows, columns, *how)


def roi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Sizes,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    """The largest pixel in each cell of a grid over each box."""
    rows, columns = per_axis(output_size, 2)
    return _C_ops.roi_pool(x, boxes, boxes_num, rows, columns, spatial_scale)[0]


def _cell_bounds(
    low: Tensor, high: Tensor, cells: int, scale: float, length: int | Tensor
) -> tuple[Tensor, Tensor]:
    """Along one axis: the first pixel of each box's cells, and the one after the last."""
    low, high = ((each.sign() * (abs(each) + 0.5).floor()).unsqueeze(1) for each in (low, high))
    pitch = ((high + 1) * scale - low * scale).clip(0.1) / cells
    edges = arange(cells + 1).astype(low.dtype) * pitch + low * scale
    first, end = edges[:, :-1].floor(), edges[:, 1:].ceil()
    return first.astype("int64").clip(0, length), end.astype("int64").clip(0, length)


def psroi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Sizes,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    """The mean in each cell of a grid over each box, where each cell reads channels of its own."""
    rows, columns = per_axis(output_size, 2)
    if x.ndim != 4 or rows * columns < 1 or x.shape[1] % (rows * columns):
        raise OpError(f"psroi_pool: the channels of {x._meta} do not suit {rows}x{columns} cells")
    left, top, right, bottom = boxes.detach().unbind(1)
    top, bottom = (
        y[:, None, :, None] for y in _cell_bounds(top, bottom, rows, spatial_scale, x.shape[2])
    )
    left, right = (
        y[:, None, None] for y in _cell_bounds(left, right, columns, spatial_scale, x.shape[3])
    )
    # Four corners of the running sums give a cell's sum. They nearly cancel, hence float64.
    sums = _C_ops.pad(x.astype("float64").cumsum(2).cumsum(3), [0, 0, 0, 0, 1, 0, 1, 0], 0.0)
    images = (arange(boxes.shape[0]).unsqueeze(1) >= boxes_num.cumsum()).sum(1)
    planes = images.reshape([-1, 1, 1, 1]), arange(x.shape[1]).reshape([-1, rows, columns])
    total = sums[*planes, bottom, right] - sums[*planes, top, right]
    total = total - sums[*planes, bottom, left] + sums[*planes, top, left]
    return (total / ((bottom - top) * (right - left)).clip(1)).astype(x.dtype)


def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """A convolution whose taps are moved by `offset`, and weighted by `mask`."""
    strides, paddings, dilations = (per_axis(sizes, 2) for sizes in (stride, padding, dilation))
    out = _C_ops.deformable_conv(
        x, offset, weight, mask, strides, paddings, dilations, deformable_groups, groups, 1
    )
    return out if bias is None else out + bias.reshape([-1, 1, 1])


_OPTIONS = "output_size spatial_scale"


class RoIAlign(FunctionLayer, function=roi_align, inputs=3, order=_OPTIONS, private=True):
    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor, aligned: bool = True) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        return super().forward(x, boxes, boxes_num, aligned=aligned)


class RoIPool(FunctionLayer, function=roi_pool, inputs=3, order=_OPTIONS, private=True): ...


class PSRoIPool(FunctionLayer, function=psroi_pool, inputs=3, order=_OPTIONS): ...


class DeformConv2D(Weighted):
    """`deform_conv2d` with learned filters."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        if in_channels % groups:
            raise OpError(f"{groups} groups must divide {in_channels}")
        self._in_channels, self._out_channels = in_channels, out_channels
        self._deformable_groups, self._groups = deformable_groups, groups
        self._kernel_size, self._stride, self._padding, self._dilation = (
            per_axis(sizes, 2) for sizes in (kernel_size, stride, padding, dilation)
        )
        usual = Normal(0.0, math.sqrt(2 / (math.prod(self._kernel_size) * in_channels)))
        shape = [out_channels, in_channels // groups, *self._kernel_size]
        self.weight = self.create_parameter(shape, weight_attr, default_initializer=usual)
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        window = self._stride, self._padding, self._dilation
        groups = self._deformable_groups, self._groups
        return deform_conv2d(x, offset, self.weight, self.bias, *window, *groups, mask)

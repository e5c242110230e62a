"""The operations of object detection."""

from __future__ import annotations

import os
from collections.abc import Callable

import numpy as np

from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from ..core.state import refuse_if_compiling
from ..core.tensor import Tensor, from_array
from ..nn import BatchNorm2D, Conv2D, Layer, ReLU, Sequential
from ..nn.functional._windows import Padding, Sizes, per_axis
from ..tensor._arguments import Name
from ._boxes import box_coder as box_coder
from ._boxes import distribute_fpn_proposals as distribute_fpn_proposals
from ._boxes import generate_proposals as generate_proposals
from ._boxes import matrix_nms as matrix_nms
from ._boxes import nms as nms
from ._boxes import prior_box as prior_box
from ._boxes import yolo_box as yolo_box
from ._regions import DeformConv2D as DeformConv2D
from ._regions import PSRoIPool as PSRoIPool
from ._regions import RoIAlign as RoIAlign
from ._regions import RoIPool as RoIPool
from ._regions import deform_conv2d as deform_conv2d
from ._regions import psroi_pool as psroi_pool
from ._regions import roi_align as roi_align
from ._regions import roi_pool as roi_pool
from ._yolo_loss import yolo_loss as yolo_loss


def read_file(filename: str | os.PathLike[str], name: Name = None) -> Tensor:
    """The bytes of a file, as uint8."""
    refuse_if_compiling("read_file", "read the file outside, and pass the tensor in")
    return from_array(np.fromfile(filename, np.uint8))


class ConvNormActivation(Sequential):
    """A convolution, a norm and an activation. By default it pads so as to keep the size."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes = 3,
        stride: Sizes = 1,
        padding: Padding | None = None,
        groups: int = 1,
        norm_layer: Callable[[int], Layer] | None = BatchNorm2D,
        activation_layer: Callable[[], Layer] | None = ReLU,
        dilation: int = 1,
        bias: bool | None = None,
    ) -> None:
        if padding is None:
            padding = [(size - 1) // 2 * dilation for size in per_axis(kernel_size, 2)]
        bias = norm_layer is None if bias is None else bias
        window = kernel_size, stride, padding, dilation
        super().__init__(Conv2D(in_channels, out_channels, *window, groups, bias_attr=bias))
        if norm_layer is not None:
            self.append(norm_layer(out_channels))
        if activation_layer is not None:
            self.append(activation_layer())


refuse_unknown_names(__name__)
apply_conventions(__name__)

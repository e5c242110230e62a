"""Convolutions."""

from __future__ import annotations

from typing import Any

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ._windows import Padding, Sizes, Window


def _convolve(
    op: Any,
    window: Window,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    dilation: Sizes,
    groups: int,
    **more: Any,
) -> Tensor:
    out = op(
        window.widened(x),
        weight.unsqueeze(2) if window.rank == 1 else weight,
        strides=window.sizes(stride),
        paddings=window.paddings,
        padding_algorithm=window.algorithm,
        dilations=window.sizes(dilation),
        groups=groups,
        data_format=window.layout,
        **more,
    )
    out = window.narrowed(out)
    if bias is None:
        return out
    return out + (bias if window.channels_last else bias.reshape([-1, *[1] * window.rank]))


def _enlargement(
    window: Window, output_padding: Sizes, output_size: Sizes | None
) -> dict[str, Any]:
    if output_size is not None:
        return {"output_size": window.sizes(output_size)}
    return {"output_padding": window.sizes(output_padding, 0) if output_padding else ()}


def conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    window = Window(1, data_format, padding)
    return _convolve(_C_ops.conv2d, window, x, weight, bias, stride, dilation, groups)


def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    window = Window(2, data_format, padding)
    return _convolve(_C_ops.conv2d, window, x, weight, bias, stride, dilation, groups)


def conv3d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    window = Window(3, data_format, padding)
    return _convolve(_C_ops.conv3d, window, x, weight, bias, stride, dilation, groups)


def conv1d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
    output_size: Sizes | None = None,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    window, op = Window(1, data_format, padding), _C_ops.conv2d_transpose
    more = _enlargement(window, output_padding, output_size)
    return _convolve(op, window, x, weight, bias, stride, dilation, groups, **more)


def conv2d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    output_padding: Sizes = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    output_size: Sizes | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    window, op = Window(2, data_format, padding), _C_ops.conv2d_transpose
    more = _enlargement(window, output_padding, output_size)
    return _convolve(op, window, x, weight, bias, stride, dilation, groups, **more)


def conv3d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
    output_size: Sizes | None = None,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    window, op = Window(3, data_format, padding), _C_ops.conv3d_transpose
    more = _enlargement(window, output_padding, output_size)
    return _convolve(op, window, x, weight, bias, stride, dilation, groups, **more)

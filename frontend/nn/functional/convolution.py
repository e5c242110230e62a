"""Convolutions."""

from __future__ import annotations

from collections.abc import Callable

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name, named
from ._windows import LAYOUTS, Padding, Sizes, Window


def _convolve(
    op: Callable[..., Tensor],
    window: Window,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    dilation: Sizes,
    groups: int,
    **more: Sizes,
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


def _conv_nd(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    padding_algorithm: str | None = None,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    channel_dim: int = 1,
    op_type: str = "conv2d",
    use_cudnn: bool = True,
    name: Name = None,
) -> Tensor:
    """What the `forward` of Paddle's layers calls, and so do the copies of it in subclasses.

    `channel_dim` follows from `data_format`, and the two after it choose among equal kernels.
    """
    padding = padding if padding_algorithm in (None, "EXPLICIT") else padding_algorithm
    window, op = (
        Window(x.ndim - 2, data_format, padding),
        _C_ops.conv3d if x.ndim == 5 else _C_ops.conv2d,
    )
    return _convolve(op, window, x, weight, bias, stride, dilation, groups)


def _enlargement(
    window: Window, output_padding: Sizes, output_size: Sizes | None
) -> dict[str, Sizes]:
    if output_size is not None:
        return {"output_size": window.sizes(output_size)}
    return {"output_padding": window.sizes(output_padding, 0) if output_padding else ()}


def _conv(rank: int, op: Callable[..., Tensor]):  # noqa: ANN202
    def function(
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Sizes = 1,
        padding: Padding = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        data_format: str = LAYOUTS[rank][0],
        name: Name = None,
    ) -> Tensor:
        """Slides filters of shape [out, in / groups, *window] over `x`, and adds `bias`."""
        window = Window(rank, data_format, padding)
        return _convolve(op, window, x, weight, bias, stride, dilation, groups)

    return named(function, f"conv{rank}d")


def _conv_transpose(rank: int, op: Callable[..., Tensor]):  # noqa: ANN202
    def function(
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Sizes = 1,
        padding: Padding = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        dilation: Sizes = 1,
        output_size: Sizes | None = None,
        data_format: str = LAYOUTS[rank][0],
        name: Name = None,
    ) -> Tensor:
        """The adjoint of a convolution, with filters of shape [in, out / groups, *window]."""
        window = Window(rank, data_format, padding)
        more = _enlargement(window, output_padding, output_size)
        return _convolve(op, window, x, weight, bias, stride, dilation, groups, **more)

    return named(function, f"conv{rank}d_transpose")


conv1d = _conv(1, _C_ops.conv2d)
conv2d = _conv(2, _C_ops.conv2d)
conv3d = _conv(3, _C_ops.conv3d)
conv1d_transpose = _conv_transpose(1, _C_ops.conv2d_transpose)
conv3d_transpose = _conv_transpose(3, _C_ops.conv3d_transpose)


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
    """The adjoint of a convolution, with filters of shape [in, out / groups, *window].

    In two dimensions alone, Paddle has `dilation` before `groups`.
    """
    window, op = Window(2, data_format, padding), _C_ops.conv2d_transpose
    more = _enlargement(window, output_padding, output_size)
    return _convolve(op, window, x, weight, bias, stride, dilation, groups, **more)

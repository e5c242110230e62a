"""Pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name, named
from ._windows import LAYOUTS, Padding, Sizes, Window, per_axis

_OutputSize = int | Sequence[int | None]
"""None keeps the size of an axis."""


def _pool(
    kind: str,
    window: Window,
    x: Tensor,
    size: Sizes,
    stride: Sizes | None = 1,
    ceil_mode: bool = False,
    *,
    exclusive: bool = True,
    return_mask: bool = False,
    adaptive: bool = False,
) -> Any:
    x, is_volume = window.widened(x), window.rank == 3
    shared = (window.sizes(size), window.sizes(size if stride is None else stride), window.paddings)
    if not return_mask:
        op = _C_ops.pool3d if is_volume else _C_ops.pool2d
        return window.narrowed(
            op(
                x,
                *shared,
                ceil_mode,
                exclusive,
                window.layout,
                kind,
                False,
                adaptive,
                window.algorithm,
            )
        )
    if window.channels_last or window.algorithm == "SAME":
        raise OpError("return_mask needs channels first, and padding in numbers")
    op = _C_ops.max_pool3d_with_index if is_volume else _C_ops.max_pool2d_with_index
    return tuple(map(window.narrowed, op(x, *shared, False, adaptive, ceil_mode)))


def _adaptive(
    kind: str, window: Window, x: Tensor, size: _OutputSize, return_mask: bool = False
) -> Any:
    own = x.shape[1:-1] if window.channels_last else x.shape[2:]
    sizes = [old if new is None else new for old, new in zip(own, per_axis(size, window.rank))]
    return _pool(kind, window, x, sizes, return_mask=return_mask, adaptive=True)


def max_pool1d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    name: Name = None,
) -> Any:
    """The largest in each window, and with `return_mask` its position too."""
    window = Window(1, "NCL", padding)
    return _pool("max", window, x, kernel_size, stride, ceil_mode, return_mask=return_mask)


def avg_pool1d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    exclusive: bool = True,
    ceil_mode: bool = False,
    name: Name = None,
) -> Tensor:
    """The mean of each window. If `exclusive`, the padding does not count."""
    window = Window(1, "NCL", padding)
    return _pool("avg", window, x, kernel_size, stride, ceil_mode, exclusive=exclusive)


def adaptive_avg_pool1d(x: Tensor, output_size: _OutputSize, name: Name = None) -> Tensor:
    """The means of windows that divide the sequence into `output_size` parts."""
    return _adaptive("avg", Window(1, "NCL"), x, output_size)


def _max_pool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = LAYOUTS[rank][0],
        name: Name = None,
    ) -> Any:
        """The largest in each window, and with `return_mask` its flat position too."""
        window = Window(rank, data_format, padding)
        return _pool("max", window, x, kernel_size, stride, ceil_mode, return_mask=return_mask)

    return named(function, f"max_pool{rank}d")


def _avg_pool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = LAYOUTS[rank][0],
        name: Name = None,
    ) -> Tensor:
        """The mean of each window. If `exclusive`, the padding does not count."""
        window = Window(rank, data_format, padding)
        means = _pool("avg", window, x, kernel_size, stride, ceil_mode, exclusive=exclusive)
        if divisor_override is None:
            return means
        return means * (math.prod(window.sizes(kernel_size)) / divisor_override)

    return named(function, f"avg_pool{rank}d")


def _adaptive_max_pool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor, output_size: _OutputSize, return_mask: bool = False, name: Name = None
    ) -> Any:
        """The largest in windows that divide each spatial axis into `output_size` parts."""
        return _adaptive("max", Window(rank, LAYOUTS[rank][0]), x, output_size, return_mask)

    return named(function, f"adaptive_max_pool{rank}d")


max_pool2d = _max_pool(2)
max_pool3d = _max_pool(3)
avg_pool2d = _avg_pool(2)
avg_pool3d = _avg_pool(3)
adaptive_max_pool1d = _adaptive_max_pool(1)
adaptive_max_pool2d = _adaptive_max_pool(2)
adaptive_max_pool3d = _adaptive_max_pool(3)


def adaptive_avg_pool2d(
    x: Tensor, output_size: _OutputSize, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """The means of windows that divide each axis of an image into `output_size` parts."""
    return _adaptive("avg", Window(2, data_format), x, output_size)


def adaptive_avg_pool3d(
    x: Tensor, output_size: _OutputSize, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    """The means of windows that divide each axis of a volume into `output_size` parts."""
    return _adaptive("avg", Window(3, data_format), x, output_size)

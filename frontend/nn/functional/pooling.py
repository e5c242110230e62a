"""Pooling."""

from __future__ import annotations

import math
from typing import Any

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ._windows import Padding, Sizes, Window, per_axis


def _pool(
    kind: str,
    window: Window,
    x: Tensor,
    size: Any,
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


def _average(
    window: Window,
    x: Tensor,
    size: Sizes,
    stride: Sizes | None,
    ceil_mode: bool,
    exclusive: bool,
    divisor: float | None,
) -> Tensor:
    means = _pool("avg", window, x, size, stride, ceil_mode, exclusive=exclusive)
    return means if divisor is None else means * (math.prod(window.sizes(size)) / divisor)


def _adaptive(kind: str, window: Window, x: Tensor, size: Any, return_mask: bool = False) -> Any:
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
    window = Window(1, "NCL", padding)
    return _pool("avg", window, x, kernel_size, stride, ceil_mode, exclusive=exclusive)


def adaptive_avg_pool1d(x: Tensor, output_size: Any, name: Name = None) -> Tensor:
    return _adaptive("avg", Window(1, "NCL"), x, output_size)


def adaptive_max_pool1d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive("max", Window(1, "NCL"), x, output_size, return_mask)


def max_pool2d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: Name = None,
) -> Any:
    window = Window(2, data_format, padding)
    return _pool("max", window, x, kernel_size, stride, ceil_mode, return_mask=return_mask)


def avg_pool2d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    window = Window(2, data_format, padding)
    return _average(window, x, kernel_size, stride, ceil_mode, exclusive, divisor_override)


def adaptive_avg_pool2d(
    x: Tensor, output_size: Any, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    return _adaptive("avg", Window(2, data_format), x, output_size)


def adaptive_max_pool2d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive("max", Window(2, "NCHW"), x, output_size, return_mask)


def max_pool3d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Any:
    window = Window(3, data_format, padding)
    return _pool("max", window, x, kernel_size, stride, ceil_mode, return_mask=return_mask)


def avg_pool3d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    window = Window(3, data_format, padding)
    return _average(window, x, kernel_size, stride, ceil_mode, exclusive, divisor_override)


def adaptive_avg_pool3d(
    x: Tensor, output_size: Any, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    return _adaptive("avg", Window(3, data_format), x, output_size)


def adaptive_max_pool3d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None
) -> Any:
    return _adaptive("max", Window(3, "NCDHW"), x, output_size, return_mask)

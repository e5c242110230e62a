"""Pooling by norms and by fractions, and the inverse of max pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name, named, scalar
from ...tensor.creation import arange
from ._windows import LAYOUTS, Padding, Sizes, Window, per_axis
from .pooling import _OutputSize, _pool


def _lp_pool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor,
        norm_type: float,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        data_format: str = LAYOUTS[rank][0],
        name: Name = None,
    ) -> Tensor:
        """`sum(x ** p) ** (1 / p)` over each window. With an infinite `p`, the maximum."""
        if isinstance(padding, bool):  # PyTorch has `ceil_mode` in this place.
            padding, ceil_mode = 0, padding
        window, stride = Window(rank, data_format, padding), stride or kernel_size
        if norm_type == 0:
            raise OpError("norm_type cannot be 0")
        if norm_type == math.inf:
            return _pool("max", window, x, kernel_size, stride, ceil_mode)
        powers = x**norm_type
        if ceil_mode:  # With zeros at the end every window is whole, so its mean tells its sum.
            ends = [[0, step - 1] for step in per_axis(stride, rank)]
            ends = [[0, 0], *ends, [0, 0]] if window.channels_last else [[0, 0], [0, 0], *ends]
            powers = _C_ops.pad(powers, [amount for pair in ends for amount in pair], 0.0)
        means = _pool("avg", window, powers, kernel_size, stride, exclusive=False)
        sums = means * math.prod(window.sizes(kernel_size))
        # A root's slope at 0 is infinite, and would make NaN of a window of zeros.
        is_zero = (sums == 0) & (norm_type > 1)
        return (sums.masked_fill(is_zero, 1) ** (1 / norm_type)).masked_fill(is_zero, 0)

    return named(function, f"lp_pool{rank}d")


def _max_unpool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor,
        indices: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        data_format: str = LAYOUTS[rank][0],
        output_size: Sequence[int] | None = None,
        name: Name = None,
    ) -> Tensor:
        """Zeros, with each element of `x` back where the mask of a max pooling says it was."""
        window = Window(rank, data_format)
        if window.channels_last:
            raise OpError("unpooling needs the channels first")
        sizes, steps = window.sizes(kernel_size), window.sizes(stride or kernel_size)
        x, indices, pads = window.widened(x), window.widened(indices), window.sizes(padding, 0)
        if output_size is None:
            axes = zip(x.shape[2:], steps, sizes, pads)
            lengths = [(count - 1) * step + size - 2 * pad for count, step, size, pad in axes]
        else:
            lengths = window.sizes(list(output_size)[-rank:])
        op = _C_ops.unpool3d if rank == 3 else _C_ops.unpool
        return window.narrowed(op(x, indices, sizes, steps, pads, lengths, window.layout))

    return named(function, f"max_unpool{rank}d")


def _fractional_windows(length: int, count: int, size: int | None, u: Tensor) -> Tensor:
    """The positions in each window along one axis. A short window repeats its last."""
    if not isinstance(length, int):
        raise OpError("fractional pooling needs spatial sizes that are static")
    if size:
        stride = (length - size) / max(count - 1, 1)
    else:  # The offset is scaled so that no window is empty, or longer than its share.
        stride, share = length / count, length // count
        u = u * min((share + 2) / stride - 1, (length + 1 - share) / stride - (count - 1))
    # Single precision decides, as in Paddle, which way a bound that is nearly whole goes.
    bounds = ((arange(count + 1).astype(u.dtype) + u) * stride).astype("int64").unsqueeze(1)
    bounds = bounds - bounds[0]
    positions = bounds[:-1] + arange(size or math.ceil(stride) + 1)
    return (positions if size else positions.minimum(bounds[1:] - 1)).clip(0, length - 1)


def _fractional_max_pool(rank: int):  # noqa: ANN202
    def function(
        x: Tensor,
        output_size: _OutputSize,
        kernel_size: Sizes | None = None,
        random_u: float | None = None,
        return_mask: bool = False,
        name: Name = None,
    ) -> Any:
        """Max pooling to any size, over windows whose bounds follow from `random_u`, or a draw.

        Without a `kernel_size` the windows do not overlap.
        """
        if x.ndim != rank + 2 or not (random_u is None or 0 < random_u < 1):
            raise OpError(f"expected a tensor of rank {rank + 2}, and a random_u within (0, 1)")
        u = (
            _C_ops.uniform([], dtypes.float32, 0, 1)
            if random_u is None
            else scalar(random_u, dtypes.float32)
        )
        lengths = x.shape[2:]
        counts = [new or old for old, new in zip(lengths, per_axis(output_size, rank))]
        places = _C_ops.full([1, 1], 0, dtypes.int64)  # By window: the flat positions in it.
        for length, count, size in zip(lengths, counts, per_axis(kernel_size, rank)):
            along = _fractional_windows(length, count, size, u)
            places = (places[:, None, :, None] * length + along[:, None]).flatten(2).flatten(0, 1)
        flat = x.flatten(2)
        best = flat.detach()[:, :, places].argmax(-1)
        mask = places[arange(places.shape[0]), best]
        out = flat.take_along_axis(mask, 2).reshape([0, 0, *counts])
        return (out, mask.astype("int32").reshape([0, 0, *counts])) if return_mask else out

    return named(function, f"fractional_max_pool{rank}d")


lp_pool1d = _lp_pool(1)
lp_pool2d = _lp_pool(2)
max_unpool1d = _max_unpool(1)
max_unpool2d = _max_unpool(2)
max_unpool3d = _max_unpool(3)
fractional_max_pool2d = _fractional_max_pool(2)
fractional_max_pool3d = _fractional_max_pool(3)

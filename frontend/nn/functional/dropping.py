"""Dropout."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.draws import next_key
from ...core.tensor import Tensor
from ...tensor._arguments import Name, axis_in, listed
from ._windows import is_channels_last

_SELU_FLOOR = -1.0507009873554805 * 1.6732632423543772


def dropout(
    x: Tensor,
    p: float = 0.5,
    axis: int | Sequence[int] | None = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    """In training, zeroes each element with probability `p`. `mode` says when to rescale.

    With `axis`, one draw is made for each position on those axes.
    """
    if mode not in ("upscale_in_train", "downscale_in_infer"):
        raise OpError(f"mode must be upscale_in_train or downscale_in_infer, not {mode!r}")
    if not isinstance(p, Tensor) and not 0 <= p <= 1:
        raise OpError(f"dropout: p must be between 0 and 1, not {p}")
    if not isinstance(p, Tensor) and p == 0:
        return x
    if not training and mode == "upscale_in_train":
        return x if inplace or axis is not None else _C_ops.assign(x)
    if not training:
        return x * (1 - p)
    if axis is not None:
        axes = [axis_in(each, x.ndim) for each in listed(axis)]
        sizes = [size if index in axes else 1 for index, size in enumerate(x.shape)]
        out = x * dropout(_C_ops.full(sizes, 1, x.dtype), p, mode=mode)
    else:
        out, _ = _C_ops.dropout(
            x, None, next_key(), p, False, mode.replace("downscale", "downgrade")
        )
    return x.copy_(out) if inplace else out


def dropout2d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Dropout of whole channels of images."""
    return dropout(x, p, (0, -1 if is_channels_last(data_format, 2) else 1), training)


def dropout3d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    """Dropout of whole channels of volumes."""
    return dropout(x, p, (0, -1 if is_channels_last(data_format, 3) else 1), training)


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Dropout of whole channels of a sequence, or of a batch of sequences."""
    if input.ndim not in (2, 3):
        raise OpError(f"dropout1d takes a tensor of rank 2 or 3, not {input._meta}")
    return dropout(input, p, range(input.ndim - 1), training, inplace)


def _alpha_dropout(x: Tensor, p: float, training: bool, axes: Sequence[int] | None) -> Tensor:
    kept = dropout(_C_ops.full_like(x, 1), p, axes, training) > 0
    if not training or p == 1:
        return x * 0 if training else x
    gain = ((1 - p) * (1 + p * _SELU_FLOOR**2)) ** -0.5
    return (x.masked_fill(~kept, _SELU_FLOOR) - p * _SELU_FLOOR) * gain


def alpha_dropout(x: Tensor, p: float = 0.5, training: bool = True, name: Name = None) -> Tensor:
    """Dropout for SELU networks, which keeps a mean of 0 and a variance of 1."""
    return _alpha_dropout(x, p, training, None)


def feature_alpha_dropout(
    x: Tensor, p: float = 0.5, training: bool = True, name: Name = None
) -> Tensor:
    """`alpha_dropout` of whole channels."""
    return _alpha_dropout(x, p, training, (0, 1))

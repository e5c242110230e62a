"""Normalization."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC

from ... import _C_ops
from ..._lacking import refuse_options
from ...core.dispatch import write
from ...core.state import modes
from ...core.tensor import Tensor
from ...tensor._arguments import Name, listed


def _layout(data_format: str) -> str:
    if not data_format.startswith("N") or "C" not in (data_format[1:2], data_format[-1]):
        raise OpError(f"data_format must have the channels second or last, not be {data_format!r}")
    return "NCHW" if data_format[1] == "C" else "NHWC"


def batch_norm(
    x: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-05,
    data_format: str = "NCHW",
    use_global_stats: bool | None = None,
    name: Name = None,
) -> Tensor:
    """Standardizes each channel, then scales and shifts it.

    With the statistics of the batch, it also updates the running ones in place.
    """
    is_frozen = not training if use_global_stats is None else use_global_stats
    statistics = (running_mean, running_var)
    # Copies, so that a second call before the backward does not change what this one saved.
    before = statistics if is_frozen else [_C_ops.assign(each) for each in statistics]
    out, *after = _C_ops.batch_norm(
        x,
        before[0],
        before[1],
        weight,
        bias,
        is_frozen,
        momentum,
        epsilon,
        _layout(data_format),
        is_frozen,
    )
    if not is_frozen:
        with modes(grad_enabled=False):
            for running, updated in zip(statistics, after):
                write(running, updated.detach(), "batch_norm")
    return out


def _first_normalized_axis(x: Tensor, normalized_shape: int | Sequence[int]) -> int:
    sizes = listed(normalized_shape)
    first = x.ndim - len(sizes)
    if first < 0 or any(
        isinstance(size, int) and own not in (size, DYNAMIC)
        for own, size in zip(x._meta.shape[first:], sizes)
    ):
        raise OpError(f"normalized_shape {list(sizes)} is not how the shape of {x._meta} ends")
    return first


def layer_norm(
    x: Tensor,
    normalized_shape: int | Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-05,
    name: Name = None,
) -> Tensor:
    """Standardizes over the last axes, then scales and shifts."""
    weight, bias = (p if p is None or p.ndim == 1 else p.flatten() for p in (weight, bias))
    return _C_ops.layer_norm(x, weight, bias, epsilon, _first_normalized_axis(x, normalized_shape))[
        0
    ]


def group_norm(
    x: Tensor,
    num_groups: int,
    epsilon: float = 1e-05,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """Standardizes each group of channels in each sample, then scales and shifts."""
    return _C_ops.group_norm(x, weight, bias, epsilon, num_groups, _layout(data_format))[0]


def instance_norm(
    x: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.9,
    eps: float = 1e-05,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """Standardizes each channel of each sample, then scales and shifts.

    It keeps no running statistics, which `momentum` belongs to.
    """
    refuse_options(
        "instance_norm",
        running_mean=running_mean is not None,
        running_var=running_var is not None,
        use_input_stats=not use_input_stats,
    )
    if _layout(data_format) == "NCHW":
        return _C_ops.instance_norm(x, weight, bias, eps)[0]
    return _C_ops.instance_norm(x.moveaxis(-1, 1), weight, bias, eps)[0].moveaxis(1, -1)


def rms_norm(
    input: Tensor,
    normalized_shape: int | Sequence[int],
    weight: Tensor | None = None,
    eps: float = 1e-05,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """Divides by the root mean square over the last axes, then scales.

    The result, and the factor by which each row was scaled.
    """
    axes = list(range(_first_normalized_axis(input, normalized_shape), input.ndim))
    wide = input.astype("float32") if input.element_size() < 4 else input
    factor = (wide.square().mean(axes, True) + eps).rsqrt()
    out = (wide * factor).astype(input.dtype)
    return out if weight is None else out * weight, factor.squeeze(axes)


def local_response_norm(
    x: Tensor,
    size: int,
    alpha: float = 0.0001,
    beta: float = 0.75,
    k: float = 1.0,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """`x / (k + alpha * m) ** beta`, where `m` is the mean square of `size` nearby channels."""
    axis = 1 if _layout(data_format) == "NCHW" else x.ndim - 1
    squares = x.square().moveaxis(axis, -1)
    padded = _C_ops.pad(squares, [0, 0] * (x.ndim - 1) + [size // 2, (size - 1) // 2], 0.0)
    nearby = _C_ops.add_n([padded[..., start : start + x.shape[axis]] for start in range(size)])
    return x / (k + nearby.moveaxis(-1, axis) * (alpha / size)) ** beta

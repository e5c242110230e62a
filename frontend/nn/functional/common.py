"""Linear maps, embeddings, distances, padding and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.dispatch import call
from ...core.state import modes
from ...core.tensor import Tensor
from ...tensor._arguments import (
    Name,
    ShapeLike,
    Size,
    into,
    listed,
    tensor_of,
)
from ._antialias import FILTERS, antialiased
from ._windows import LAYOUTS, Sizes, Window, is_channels_last, per_axis
from .pooling import _adaptive

_Factors = float | Tensor | Sequence[float | Tensor]


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    """`x @ weight + bias`."""
    product = _C_ops.matmul(x, weight)
    return product if bias is None else product + bias


def embedding(
    x: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    sparse: bool = False,
    scale_grad_by_freq: bool = False,
    name: Name = None,
) -> Tensor:
    """The rows of `weight`, by id. The row `padding_idx` reads as zeros.

    A row that is read is first shrunk, in place, to a norm of at most `max_norm`. With
    `scale_grad_by_freq`, a row's gradient is a mean over its uses. It is dense, also if `sparse`.
    """
    rows = weight._meta.shape[0]
    if padding_idx is not None and not -rows <= padding_idx < rows:
        raise OpError(f"padding_idx {padding_idx} is out of range for {rows} rows")
    if max_norm:
        _limit_rows(weight, x.flatten(), max_norm, norm_type)
    out = _C_ops.embedding(x, weight, -1 if padding_idx is None else padding_idx % rows)
    if not scale_grad_by_freq:
        return out
    ids = x.flatten()
    uses = _C_ops.full([rows], 0, ids.dtype).index_add(ids, 0, _C_ops.full_like(ids, 1))
    return _C_ops.straight_through(out / uses[x].unsqueeze(-1), out.detach())


def _limit_rows(weight: Tensor, ids: Tensor, limit: float, order: float) -> None:
    with modes(grad_enabled=False):
        rows = _C_ops.embedding(ids, weight)
        norms = rows.norm(order, 1, keepdim=True)
        weight.scatter_(ids, _C_ops.where(norms > limit, rows * limit / (norms + 1e-7), rows))


def bilinear(
    x1: Tensor, x2: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None
) -> Tensor:
    """`x1 @ weight[k] @ x2 + bias[k]`, for each row and each `k`."""
    return _C_ops.bilinear(x1, x2, weight, bias)


def one_hot(x: Tensor, num_classes: Size = -1, name: Name = None) -> Tensor:
    """A new last axis, of float32 that is 1 at each class. By default the largest is the last."""
    is_open = isinstance(num_classes, int) and num_classes == -1
    return _C_ops.one_hot(x, x.max() + 1 if is_open else num_classes)


def label_smooth(
    label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None
) -> Tensor:
    """Mixes distributions with a share `epsilon` of `prior_dist`, or of the uniform one."""
    return _C_ops.label_smooth(label, prior_dist, epsilon)


def normalize(
    x: Tensor,
    p: float = 2,
    axis: int = 1,
    epsilon: float = 1e-12,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Divides by the `p`-norm along an axis, or by `epsilon` if that is larger."""
    norm = _C_ops.p_norm(x, p, 0 if x.ndim == 1 else axis, epsilon, True)
    return into(out, x / norm.clip(epsilon))


def cosine_similarity(x1: Tensor, x2: Tensor, axis: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis."""
    x1, x2 = _C_ops.broadcast_tensors([x1, x2])
    squares = (x1 * x1).sum(axis) * (x2 * x2).sum(axis)
    return (x1 * x2).sum(axis) / squares.clip(eps * eps).sqrt()


def pad(
    x: Tensor,
    pad: Sequence[Size] | Tensor,
    mode: str = "constant",
    value: float = 0.0,
    data_format: str | None = None,
    pad_from_left_axis: bool = True,
    name: Name = None,
) -> Tensor:
    """Pads in the mode constant, reflect, replicate or circular.

    `pad` has a pair for every axis, first axis first; or for the spatial ones, last first.
    """
    amounts: list[Any] = list(pad)
    rank, pairs = x.ndim - 2, [amounts[i : i + 2] for i in range(0, len(amounts), 2)]
    if mode == "constant" and (len(pairs) != rank or not 1 <= rank <= 3):
        if len(pairs) != x.ndim or not pad_from_left_axis:
            pairs = [[0, 0]] * (x.ndim - len(pairs)) + pairs[::-1]
        return _C_ops.pad(x, [amount for pair in pairs for amount in pair], value)
    if not 1 <= rank <= 3 or len(pairs) > rank:
        raise OpError(f"pad: {len(amounts)} amounts in mode {mode!r} do not suit {x._meta}")
    last = data_format is not None and is_channels_last(data_format, rank)
    extra = list(range(2 - last, 5 - last - rank))
    amounts += [0] * (6 - len(amounts))
    padded = _C_ops.pad3d(x.unsqueeze(extra), amounts, mode, value, "NDHWC" if last else "NCDHW")
    return padded.squeeze(extra) if extra else padded


def interpolate(
    x: Tensor,
    size: ShapeLike | None = None,
    scale_factor: _Factors | None = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    name: Name = None,
) -> Tensor:
    """Resizes the spatial axes, to a `size` or by a `scale_factor`.

    With `recompute_scale_factor`, the factor only decides the size of the result.
    """
    if not isinstance(align_mode, int) or isinstance(align_mode, bool):  # PyTorch's order.
        recompute_scale_factor, antialias = align_mode, antialias or data_format is True
        align_mode, data_format = 0, None
    mode, rank = mode.lower(), x.ndim - 2
    if mode not in ("nearest", "linear", "bilinear", "trilinear", "bicubic", "area"):
        raise OpError(f"there is no interpolation mode {mode!r}")
    if antialias and (mode not in FILTERS or rank != 2):
        raise OpError("interpolate: antialias is for images, in the modes bilinear and bicubic")
    if (size is None) == (scale_factor is None) or not 1 <= rank <= 3:
        raise OpError("interpolate takes a tensor of rank 3 to 5, and size or scale_factor")
    spelled = (data_format or LAYOUTS[rank][0]).upper()
    spelled = spelled.replace("W", "L") if rank == 1 else spelled
    layout = "NHWC" if is_channels_last(spelled, rank) else "NCHW"
    axes = range(1, rank + 1) if layout == "NHWC" else range(2, rank + 2)
    if recompute_scale_factor:
        if scale_factor is None or recompute_scale_factor is not True:
            raise OpError("interpolate: recompute_scale_factor is True only with a scale_factor")
        size = [_scaled(x.shape[a], by) for a, by in zip(axes, per_axis(scale_factor, rank))]
        scale_factor = None
    sizes: list[Any] = (
        []
        if size is None
        else per_axis(list(size) if isinstance(size, Tensor) and size.ndim else size, rank)
    )
    scales = [] if scale_factor is None else per_axis(scale_factor, rank)
    if mode == "area" or antialias:
        sizes = sizes or [_scaled(x.shape[axis], by) for axis, by in zip(axes, scales)]
        if mode == "area":
            return _adaptive("avg", Window(rank, spelled), x, sizes)
        for axis, length, factor in zip(axes, sizes, scales or [None] * rank):
            x = antialiased(x, axis, length, factor, mode, align_corners)
        return x
    computed = None
    if any(isinstance(each, Tensor) for each in sizes):
        computed, sizes = [tensor_of(each, dtypes.int64).reshape([1]) for each in sizes], []
    sizes = [-1] * (3 - len(sizes)) + sizes
    return call(
        f"{mode}_interp",
        x,
        None,
        computed,
        None,
        layout,
        *sizes,
        scales,
        mode,
        align_corners,
        align_mode,
    )


def _scaled(length: Size, factor: float | Tensor) -> Size:
    product = length * factor
    return product.astype(dtypes.int64) if isinstance(product, Tensor) else int(product)


def upsample(
    x: Tensor,
    size: ShapeLike | None = None,
    scale_factor: _Factors | None = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: Name = None,
) -> Tensor:
    """As `interpolate`."""
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)


def unfold(
    x: Tensor,
    kernel_sizes: Sizes,
    strides: Sizes = 1,
    paddings: Sizes = 0,
    dilations: Sizes = 1,
    name: Name = None,
) -> Tensor:
    """The patches of images as columns: [batch, channels * patch, positions]."""
    return _C_ops.unfold(x, *_patches(kernel_sizes, strides, paddings, dilations))


def fold(
    x: Tensor,
    output_sizes: Sizes,
    kernel_sizes: Sizes,
    strides: Sizes = 1,
    paddings: Sizes = 0,
    dilations: Sizes = 1,
    name: Name = None,
) -> Tensor:
    """The adjoint of `unfold`: sums patches back into images."""
    return _C_ops.fold(
        x, per_axis(output_sizes, 2), *_patches(kernel_sizes, strides, paddings, dilations)
    )


def _patches(
    size: Sizes, strides: Sizes, paddings: Sizes, dilations: Sizes
) -> tuple[list[int], ...]:
    sides = list(listed(paddings))
    return (
        per_axis(size, 2),
        per_axis(strides, 2),
        sides * (4 // len(sides)),
        per_axis(dilations, 2),
    )


def pixel_shuffle(
    x: Tensor, upscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Turns groups of channels into blocks of pixels."""
    return _C_ops.pixel_shuffle(x, upscale_factor, data_format)


def grid_sample(
    x: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
    name: Name = None,
) -> Tensor:
    """Reads `x` at the points of `grid`, whose coordinates run from -1 to 1."""
    return _C_ops.grid_sample(x, grid, mode, padding_mode, align_corners)


def affine_grid(
    theta: Tensor, out_shape: Sequence[Size] | Tensor, align_corners: bool = True, name: Name = None
) -> Tensor:
    """The `grid` for `grid_sample` that applies the affine maps `theta`."""
    return _C_ops.affine_grid(theta, out_shape, align_corners)


def pixel_unshuffle(
    x: Tensor, downscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Turns blocks of pixels into groups of channels."""
    return _C_ops.pixel_unshuffle(x, downscale_factor, data_format)


def channel_shuffle(x: Tensor, groups: int, data_format: str = "NCHW", name: Name = None) -> Tensor:
    """Interleaves the channels of the groups."""
    return _C_ops.channel_shuffle(x, groups, data_format)


def zeropad2d(
    x: Tensor, padding: int | Sequence[Size] | Tensor, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Pads images with zeros: left, right, top and bottom."""
    return pad(x, [padding] * 4 if isinstance(padding, int) else padding, data_format=data_format)


def pairwise_distance(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    epsilon: float = 1e-6,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """The `p`-norm of `x - y + epsilon` along the last axis."""
    return (x - y + epsilon).norm(p, -1, keepdim)


def temporal_shift(
    x: Tensor, seg_num: int, shift_ratio: float = 0.25, name: Name = None, data_format: str = "NCHW"
) -> Tensor:
    """In each clip of `seg_num` frames, delays a share of the channels and advances the next."""
    return _C_ops.temporal_shift(x, seg_num, shift_ratio, data_format)

"""Linear maps, embeddings, dropout, padding, resizing and attention."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ..._lacking import refuse_options
from ...core.dispatch import call
from ...core.draws import next_key
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike
from ...tensor._arguments import (
    Name,
    ShapeLike,
    Size,
    axis_in,
    converted,
    into,
    listed,
    tensor_of,
)
from ...tensor.creation import arange
from ._windows import Sizes, is_channels_last, per_axis

_Factors = float | Tensor | Sequence[float | Tensor]


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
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
    """The gradient is dense, also with `sparse`. `norm_type` belongs to `max_norm`."""
    refuse_options(
        "embedding", max_norm=max_norm is not None, scale_grad_by_freq=scale_grad_by_freq
    )
    rows = weight._meta.shape[0]
    if padding_idx is not None and not -rows <= padding_idx < rows:
        raise OpError(f"padding_idx {padding_idx} is out of range for {rows} rows")
    return _C_ops.embedding(x, weight, -1 if padding_idx is None else padding_idx % rows)


def one_hot(x: Tensor, num_classes: Size = -1, name: Name = None) -> Tensor:
    is_open = isinstance(num_classes, int) and num_classes == -1
    return _C_ops.one_hot(x, x.max() + 1 if is_open else num_classes)


def label_smooth(
    label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None
) -> Tensor:
    return _C_ops.label_smooth(label, prior_dist, epsilon)


def dropout(
    x: Tensor,
    p: float = 0.5,
    axis: int | Sequence[int] | None = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    """With `axis`, one draw is made for each position on those axes."""
    if mode not in ("upscale_in_train", "downscale_in_infer"):
        raise OpError(f"mode must be upscale_in_train or downscale_in_infer, not {mode!r}")
    if not isinstance(p, Tensor) and not 0 <= p <= 1:
        raise OpError(f"dropout: p must be between 0 and 1, not {p}")
    if not training or (not isinstance(p, Tensor) and p == 0):
        return x if mode == "upscale_in_train" else x * (1 - p)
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
    return dropout(x, p, (0, -1 if is_channels_last(data_format, 2) else 1), training)


def normalize(
    x: Tensor,
    p: float = 2,
    axis: int = 1,
    epsilon: float = 1e-12,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    norm = _C_ops.p_norm(x, p, 0 if x.ndim == 1 else axis, epsilon, True)
    return into(out, x / norm.clip(epsilon))


def cosine_similarity(x1: Tensor, x2: Tensor, axis: int = 1, eps: float = 1e-8) -> Tensor:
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
    """`pad` has a pair for every axis, first axis first; or for the spatial ones, last first."""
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
    """With `recompute_scale_factor`, the factor only decides the size of the result."""
    refuse_options("interpolate", antialias=antialias)
    mode, rank = mode.lower(), x.ndim - 2
    if mode not in ("nearest", "linear", "bilinear", "trilinear", "bicubic"):
        raise OpError(f"xdsl_pir lacks the interpolation mode {mode!r}")
    if (size is None) == (scale_factor is None) or not 1 <= rank <= 3:
        raise OpError("interpolate takes a tensor of rank 3 to 5, and size or scale_factor")
    layout = "NHWC" if data_format and is_channels_last(data_format, rank) else "NCHW"
    if recompute_scale_factor:
        if scale_factor is None or recompute_scale_factor is not True:
            raise OpError("interpolate: recompute_scale_factor is True only with a scale_factor")
        lengths = x.shape[1:-1] if layout == "NHWC" else x.shape[2:]
        size = [_scaled(*pair) for pair in zip(lengths, per_axis(scale_factor, rank))]
        scale_factor = None
    sizes: list[Any] = (
        []
        if size is None
        else per_axis(list(size) if isinstance(size, Tensor) and size.ndim else size, rank)
    )
    computed = None
    if any(isinstance(each, Tensor) for each in sizes):
        computed, sizes = [tensor_of(each, dtypes.int64).reshape([1]) for each in sizes], []
    scales = [] if scale_factor is None else per_axis(scale_factor, rank)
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
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)


def unfold(
    x: Tensor,
    kernel_sizes: Sizes,
    strides: Sizes = 1,
    paddings: Sizes = 0,
    dilations: Sizes = 1,
    name: Name = None,
) -> Tensor:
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
    return _C_ops.pixel_shuffle(x, upscale_factor, data_format)


def grid_sample(
    x: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
    name: Name = None,
) -> Tensor:
    return _C_ops.grid_sample(x, grid, mode, padding_mode, align_corners)


def affine_grid(
    theta: Tensor, out_shape: Sequence[Size] | Tensor, align_corners: bool = True, name: Name = None
) -> Tensor:
    return _C_ops.affine_grid(theta, out_shape, align_corners)


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: Name = None,
) -> Tensor:
    """On tensors of shape [batch, sequence, heads, features].

    With `enable_gqa`, each head of the keys and values may serve a group of the query's.
    """
    refuse_options("scaled_dot_product_attention", backend=backend is not None)
    heads, shared = query._meta.shape[-2], key._meta.shape[-2]
    if enable_gqa and 1 < shared < heads and heads % shared == 0:
        key, value = (part.repeat_interleave(heads // shared, -2) for part in (key, value))
    query, key, value = (part.swapaxes(-2, -3) for part in (query, key, value))
    if not isinstance(dropout_p, Tensor) and not 0 <= dropout_p <= 1:
        raise OpError(f"dropout: p must be between 0 and 1, not {dropout_p}")
    if isinstance(factor := query.shape[-1] ** -0.5 if scale is None else scale, Tensor):
        query, factor = query * factor, 1.0
    masks = attn_mask, None
    if attn_mask is not None and attn_mask.dtype != dtypes.bool_:
        masks = None, converted(attn_mask, query.dtype)
    drops = training and (isinstance(dropout_p, Tensor) or dropout_p > 0)
    how = factor, -math.inf, bool(is_causal), dropout_p, not training
    out, _, _ = call("attention", query, key, value, *masks, next_key() if drops else None, *how)
    return out.swapaxes(-2, -3)


def dropout3d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    return dropout(x, p, (0, -1 if is_channels_last(data_format, 3) else 1), training)


def pixel_unshuffle(
    x: Tensor, downscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    return _C_ops.pixel_unshuffle(x, downscale_factor, data_format)


def channel_shuffle(x: Tensor, groups: int, data_format: str = "NCHW", name: Name = None) -> Tensor:
    return _C_ops.channel_shuffle(x, groups, data_format)


def zeropad2d(
    x: Tensor, padding: int | Sequence[Size] | Tensor, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    return pad(x, [padding] * 4 if isinstance(padding, int) else padding, data_format=data_format)


def pairwise_distance(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    epsilon: float = 1e-6,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    return (x - y + epsilon).norm(p, -1, keepdim)


def sequence_mask(
    x: Tensor, maxlen: Size | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> Tensor:
    steps = arange(x.max() if maxlen is None else maxlen, dtype=x.dtype)
    return (steps < x.unsqueeze(-1)).astype(dtype)

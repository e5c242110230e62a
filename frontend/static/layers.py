"""The functions of `static.nn` that make their own weights, at each call."""

from __future__ import annotations

import importlib
import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.checks import require_choice
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from .._lacking import refuse_options
from ..core.names import unique_name
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike
from ..nn import functional as F
from ..nn.functional._spectral import divided_by_singular_value, power_iteration
from ..nn.functional._windows import per_axis
from ..nn.initializer import Constant, Normal
from ..nn.parameter import AttrLike, Initialize, ParamAttr, make_parameter
from ..tensor._arguments import Name, named
from .mode import static_recorder

Sizes = int | Sequence[int]


class _Weights:
    """Makes one call's parameters, with Paddle's names: `fc_0.w_0`, `fc_0.b_0`."""

    def __init__(self, kind: str, name: Name, dtype: DTypeLike) -> None:
        static_recorder(f"static.nn.{kind}")
        self.kind, self.owner, self.dtype = kind, name or unique_name(kind), dtype

    def weight(
        self,
        shape: Sequence[int],
        attr: AttrLike = None,
        start: Initialize | None = None,
        is_bias: bool = False,
    ) -> Any:
        if DYNAMIC in shape:
            raise OpError(f"static.nn.{self.kind}: a weight's shape depends on an open size")
        return make_parameter(self.owner, shape, self.dtype, attr, is_bias, start)

    def bias(self, size: int, attr: AttrLike) -> Any:
        return self.weight([size], attr, is_bias=True)

    def affine(self, size: int, attr: AttrLike, bias_attr: AttrLike) -> tuple[Any, Any]:
        return self.weight([size], attr, Constant(1)), self.bias(size, bias_attr)

    def fixed(self, size: int, start: Initialize, name: Name = None) -> Any:
        return self.weight([size], ParamAttr(name, start, trainable=False))


def _activated(x: Tensor, act: str | None) -> Tensor:
    return x if act is None else getattr(F, act.lower())(x)


def _size(sizes: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in sizes else math.prod(sizes)


def _channels(x: Tensor, layout: str) -> int:
    return x._meta.shape[1 if layout.startswith("NC") else -1]


def fc(
    x: Tensor | Sequence[Tensor],
    size: int,
    num_flatten_dims: int = 1,
    weight_attr: AttrLike | Sequence[AttrLike] = None,
    bias_attr: AttrLike = None,
    activation: str | None = None,
    name: Name = None,
) -> Tensor:
    """A dense layer over all axes from `num_flatten_dims` on. Several inputs' results add up."""
    inputs = [x] if isinstance(x, Tensor) else list(x)
    attrs: Any = weight_attr if isinstance(weight_attr, list | tuple) else [weight_attr]
    if len(attrs) not in (1, len(inputs)):
        raise OpError(f"fc: there are {len(attrs)} weight_attr for {len(inputs)} inputs")
    weights, terms = _Weights("fc", name, inputs[0].dtype), []
    for each, attr in zip(inputs, attrs * len(inputs)):
        width = _size(each._meta.shape[num_flatten_dims:])
        terms.append(each.flatten(num_flatten_dims) @ weights.weight([width, size], attr))
    if (bias := weights.bias(size, bias_attr)) is not None:
        terms.append(bias)
    return _activated(sum(terms[1:], terms[0]), activation)


def embedding(
    input: Tensor,
    size: Sequence[int],
    is_sparse: bool = False,
    is_distributed: bool = False,
    padding_idx: int | None = None,
    param_attr: AttrLike = None,
    dtype: DTypeLike = "float32",
) -> Tensor:
    """The rows of a new table of this size, by id."""
    refuse_options("static.nn.embedding", is_distributed=is_distributed)
    table = _Weights("embedding", None, dtype).weight(size, param_attr)
    return F.embedding(input, table, padding_idx, sparse=is_sparse)


def bilinear_tensor_product(
    x: Tensor,
    y: Tensor,
    size: int,
    act: str | None = None,
    name: Name = None,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
) -> Tensor:
    """`size` bilinear forms of each pair of rows."""
    weights = _Weights("bilinear_tensor_product", name, x.dtype)
    weight = weights.weight([size, x._meta.shape[1], y._meta.shape[1]], param_attr)
    bias = weights.weight([1, size], bias_attr, is_bias=True)
    return _activated(_C_ops.bilinear(x, y, weight, bias), act)


def _filters(
    weights: _Weights, count: int, channels: int, groups: int, window: list[int], attr: AttrLike
) -> Tensor:
    if channels == DYNAMIC or channels % groups:
        raise OpError(f"{weights.kind}: the channels must be a known multiple of {groups} groups")
    start = Normal(0, math.sqrt(2 / (channels * math.prod(window))))
    return weights.weight([count, channels // groups, *window], attr, start)


def _convolution(rank: int, layout: str):  # noqa: ANN202  A type checker infers the signature.
    kind = f"conv{rank}d"

    def convolve(
        input: Tensor,
        num_filters: int,
        filter_size: Sizes,
        stride: Sizes = 1,
        padding: Any = 0,
        dilation: Sizes = 1,
        groups: int | None = None,
        param_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        use_cudnn: bool = True,
        act: str | None = None,
        name: Name = None,
        data_format: str = layout,
    ) -> Tensor:
        """A convolution with new filters. `use_cudnn` has no effect on a CPU."""
        weights, groups = _Weights(kind, name, input.dtype), groups or 1
        channels, window = _channels(input, data_format), per_axis(filter_size, rank)
        filters = _filters(weights, num_filters, channels, groups, window, param_attr)
        bias = weights.bias(num_filters, bias_attr)
        out = getattr(F, kind)(input, filters, bias, stride, padding, dilation, groups, data_format)
        return _activated(out, act)

    return named(convolve, kind)


def _window_for(
    sizes: Sequence[int], output_size: Sizes | None, padding: Any, stride: Sizes, dilation: Sizes
) -> list[int]:
    """The filter with which a transposed convolution gives this size."""
    rank = len(sizes)
    margins = [padding] * rank if isinstance(padding, int) else padding
    if output_size is None or DYNAMIC in sizes or isinstance(margins, str) or len(margins) != rank:
        raise OpError("give filter_size; or output_size, with known sizes and a padding an axis")
    given = zip(
        sizes,
        per_axis(output_size, rank),
        margins,
        per_axis(stride, rank),
        per_axis(dilation, rank),
    )
    return [
        (out - (n - 1) * step + 2 * margin - 1) // gap + 1 for n, out, margin, step, gap in given
    ]


def _transposed_convolution(rank: int, layout: str):  # noqa: ANN202
    kind = f"conv{rank}d_transpose"

    def convolve(
        input: Tensor,
        num_filters: int,
        output_size: Sizes | None = None,
        filter_size: Sizes | None = None,
        padding: Any = 0,
        stride: Sizes = 1,
        dilation: Sizes = 1,
        groups: int | None = None,
        param_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        use_cudnn: bool = True,
        act: str | None = None,
        name: Name = None,
        data_format: str = layout,
    ) -> Tensor:
        """A transposed convolution with new filters, whose size may follow from `output_size`."""
        weights, groups = _Weights(kind, name, input.dtype), groups or 1
        if filter_size is None:
            sizes = input._meta.shape[2:] if data_format == layout else input._meta.shape[1:-1]
            filter_size = _window_for(sizes, output_size, padding, stride, dilation)
        shape = [_channels(input, data_format), num_filters // groups, *per_axis(filter_size, rank)]
        out = getattr(F, kind)(
            input,
            weights.weight(shape, param_attr),
            weights.bias(num_filters, bias_attr),
            stride,
            padding,
            dilation=dilation,
            groups=groups,
            output_size=output_size,
            data_format=data_format,
        )
        return _activated(out, act)

    return named(convolve, kind)


conv2d, conv3d = _convolution(2, "NCHW"), _convolution(3, "NCDHW")
conv2d_transpose = _transposed_convolution(2, "NCHW")
conv3d_transpose = _transposed_convolution(3, "NCDHW")


def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    mask: Tensor | None,
    num_filters: int,
    filter_size: Sizes,
    stride: Sizes = 1,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    deformable_groups: int = 1,
    im2col_step: int = 1,
    weight_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    name: Name = None,
) -> Tensor:
    """A deformable convolution with new filters. `im2col_step` does not change the result."""
    weights, window = _Weights("deformable_conv", name, x.dtype), per_axis(filter_size, 2)
    filters = _filters(weights, num_filters, _channels(x, "NCHW"), groups, window, weight_attr)
    bias = weights.bias(num_filters, bias_attr)
    convolve = importlib.import_module("..vision.ops", __package__).deform_conv2d
    return convolve(
        x, offset, filters, bias, stride, padding, dilation, deformable_groups, groups, mask
    )


def batch_norm(
    input: Tensor,
    act: str | None = None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-05,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    data_layout: str = "NCHW",
    in_place: bool = False,
    name: Name = None,
    moving_mean_name: Name = None,
    moving_variance_name: Name = None,
    do_model_average_for_mean_and_var: bool = True,
    use_global_stats: bool = False,
) -> Tensor:
    """Normalizes each channel over the batch, and keeps running statistics for tests."""
    refuse_options("static.nn.batch_norm", in_place=in_place)
    weights, size = _Weights("batch_norm", name, input.dtype), _channels(input, data_layout)
    affine = weights.affine(size, param_attr, bias_attr)
    mean = weights.fixed(size, Constant(0), moving_mean_name)
    variance = weights.fixed(size, Constant(1), moving_variance_name)
    how = not is_test, momentum, epsilon, data_layout, use_global_stats or None
    return _activated(F.batch_norm(input, mean, variance, *affine, *how), act)


def group_norm(
    input: Tensor,
    groups: int,
    epsilon: float = 1e-05,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    act: str | None = None,
    data_layout: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """Normalizes each group of channels of each sample. A weight is made only if it has an attr."""
    weights = _Weights("group_norm", name, input.dtype)
    affine = weights.affine(_channels(input, data_layout), param_attr or False, bias_attr or False)
    return _activated(F.group_norm(input, groups, epsilon, *affine, data_layout), act)


def instance_norm(
    input: Tensor,
    epsilon: float = 1e-05,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    name: Name = None,
) -> Tensor:
    """Normalizes each channel of each sample. Weights are made only if both have an attr."""
    weights = _Weights("instance_norm", name, input.dtype)
    attrs = (param_attr, bias_attr) if param_attr and bias_attr else (False, False)
    scale, shift = weights.affine(_channels(input, "NCHW"), *attrs)
    return F.instance_norm(input, None, None, scale, shift, eps=epsilon)


def layer_norm(
    input: Tensor,
    scale: bool = True,
    shift: bool = True,
    begin_norm_axis: int = 1,
    epsilon: float = 1e-05,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    act: str | None = None,
    name: Name = None,
) -> Tensor:
    """Normalizes over all axes from `begin_norm_axis` on."""
    weights, sizes = _Weights("layer_norm", name, input.dtype), input._meta.shape[begin_norm_axis:]
    affine = weights.affine(_size(sizes), scale and param_attr, shift and bias_attr)
    return _activated(F.layer_norm(input, sizes, *affine, epsilon), act)


def prelu(
    x: Tensor, mode: str, param_attr: AttrLike = None, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """A leaky ReLU whose slope is trained: one for all, for each channel, or for each element."""
    require_choice("mode", mode, ("all", "channel", "element"))
    layout = "NCHW" if data_format.startswith("NC") else "NHWC"
    shape = [1, *x._meta.shape[1:]] if mode == "element" else [1]
    if mode == "channel":
        shape = [1, 1, 1, 1]
        shape[layout.index("C")] = _channels(x, layout)
    slopes = _Weights("prelu", name, x.dtype).weight(shape, param_attr, Constant(0.25))
    return _C_ops.prelu(x, slopes.flatten() if mode == "channel" else slopes, layout, mode)


def spectral_norm(
    weight: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: Name = None
) -> Tensor:
    """A weight over its largest singular value, by a power iteration from fixed vectors."""
    sizes, weights = list(weight._meta.shape), _Weights("spectral_norm", name, weight.dtype)
    u, v = (weights.fixed(size, Normal(0, 1)) for size in (sizes.pop(dim), _size(sizes)))
    u, v = power_iteration(weight, u, v, dim, power_iters, eps)
    return divided_by_singular_value(weight, u, v, dim)

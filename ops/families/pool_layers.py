"""Paddle's pooling ops, in terms of those of `pooling`."""

from typing import Any, NamedTuple

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank, require_shape
from ..lib.network import from_channels_first, has_channels_last, static, to_channels_first
from ..lib.sizes import converted, product
from ..lib.windows import Pooling, paired_paddings
from ..meta import Ints
from ..registry import composite, gradient
from ..value import IntArray, Size, Value
from .pooling import average_pool_grad, max_pool_grad, unpool


class _PoolLayer(NamedTuple):
    """The attributes that all of them have."""

    kernel_size: Ints
    strides: Ints
    paddings: Ints
    ceil_mode: bool
    global_pooling: bool
    adaptive: bool

    def pooling(self, x: Value, algorithm: str) -> Pooling:
        rank = x.ndim - 2
        paddings = paired_paddings(self.paddings, algorithm, rank)
        if self.global_pooling or self.adaptive:
            size = (1,) * rank if self.global_pooling else self.kernel_size
            return Pooling(size, (), (), "adaptive")
        placement = "same" if algorithm == "SAME" else "ceil" if self.ceil_mode else "floor"
        return Pooling(self.kernel_size, self.strides, paddings, placement)


def _is_global(x: Value, how: Pooling) -> bool:
    if how.placement != "adaptive" or isinstance(how.window, Value) or 0 in x.dims[2:]:
        return False
    return tuple(how.window) == (1,) * (x.ndim - 2)


# fmt: off
@composite("pool2d", "pool3d")
def pool(
    x: Value, layer: _PoolLayer, exclusive: bool, data_format: str, pooling_type: str,
    padding_algorithm: str,
) -> Value:
    require_choice("pooling_type", pooling_type, ("max", "avg"))
    x = to_channels_first(x, data_format)
    how = layer.pooling(x, padding_algorithm)
    if pooling_type == "max":
        out = op.max_pool(x, *how)
    elif x.ndim > 2 and _is_global(x, how):
        out = op.mean(x, tuple(range(2, x.ndim)), True)
    else:
        out = op.average_pool(x, *how, exclusive)
    return from_channels_first(out, data_format)


@gradient("pool2d", "x")
@gradient("pool3d", "x")
def pool_grad(
    x: Value, out_grad: Value, layer: _PoolLayer, exclusive: bool, data_format: str,
    pooling_type: str, padding_algorithm: str,
) -> Value:
    x, out_grad = to_channels_first(x, data_format), to_channels_first(out_grad, data_format)
    how = layer.pooling(x, padding_algorithm)
    if pooling_type == "max":
        x_grad = max_pool_grad(x, out_grad, how)
    else:
        x_grad = average_pool_grad(x, out_grad, how, exclusive)
    return from_channels_first(x_grad, data_format)
# fmt: on


@composite("max_pool2d_with_index", "max_pool3d_with_index")
def max_pool_with_index(x: Value, layer: _PoolLayer) -> tuple[Value, Value]:
    how = layer.pooling(x, "EXPLICIT")
    return op.max_pool(x, *how), converted(op.max_pool_index(x, *how), dtypes.int32)


@gradient("max_pool2d_with_index", "x")
@gradient("max_pool3d_with_index", "x")
def max_pool_with_index_grad(x: Value, mask: Value, out_grad: Value) -> Value:
    return unpool(x, mask, out_grad)


class _Unpooling(NamedTuple):
    window: Ints
    strides: Ints
    paddings: Ints
    output_size: IntArray
    data_format: str


def _unpooled_sizes(x: Value, how: _Unpooling) -> list[Size]:
    """Of the spatial axes. Where none is given, it is the least that pools to x's."""
    rank, given = x.ndim - 2, static(how.output_size)
    if has_channels_last(how.data_format):
        raise OpError(f"the channels must come first, but 'data_format' is {how.data_format!r}")
    if any(len(each) != rank for each in how[:3]) or 0 < len(given) < rank:
        raise OpError(f"the window, strides, paddings and output size must have {rank} numbers")
    axes = zip(x.extents()[2:], *how[:3], given[-rank:] or (0,) * rank)
    return [
        size if size > 0 else (count - 1) * stride - 2 * padding + window
        for count, window, stride, padding, size in axes
    ]


@composite("unpool", "unpool3d")
def max_unpool(x: Value, indices: Value, *attributes: Any) -> Value:
    require_rank("x", x, 4, 5)
    require_shape("indices", indices, x.dims)
    sizes, planes = _unpooled_sizes(x, _Unpooling(*attributes)), x.extents()[:2]
    zeros = op.full((*planes, product(sizes)), 0, x.dtype)
    filled = op.put_along_axis(zeros, op.flatten(indices, 2, -1), op.flatten(x, 2, -1), 2)
    return op.reshape(filled, (*planes, *sizes))

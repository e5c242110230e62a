"""Paddle's pooling ops, in terms of those of `pooling`."""

from collections.abc import Sequence

from .. import dtypes
from ..generated import api as op
from ..lib.network import from_channels_first, require_choice, to_channels_first
from ..lib.sizes import converted
from ..lib.windows import paired_paddings
from ..registry import composite, gradient
from ..value import IntArray, Value
from .pooling import average_pool_grad, max_pool_grad, unpool

Ints = Sequence[int]


# fmt: off
def _attributes(
    x: Value, kernel_size: IntArray, strides: Ints, paddings: Ints, ceil_mode: bool,
    global_pooling: bool, adaptive: bool, algorithm: str,
) -> tuple[IntArray, Ints, Ints, str]:
    rank = x.ndim - 2
    paddings = paired_paddings(paddings, algorithm, rank)
    if global_pooling or adaptive:
        return (1,) * rank if global_pooling else kernel_size, (), (), "adaptive"
    placement = "same" if algorithm == "SAME" else "ceil" if ceil_mode else "floor"
    return kernel_size, strides, paddings, placement


def _is_global(x: Value, window: IntArray, placement: str) -> bool:
    if placement != "adaptive" or isinstance(window, Value) or 0 in x.dims[2:]:
        return False
    return tuple(window) == (1,) * (x.ndim - 2)


@composite("pool2d", "pool3d")
def pool(
    x: Value, kernel_size: IntArray, strides: Ints, paddings: Ints, ceil_mode: bool,
    exclusive: bool, data_format: str, pooling_type: str, global_pooling: bool, adaptive: bool,
    padding_algorithm: str,
) -> Value:
    require_choice("pooling_type", pooling_type, ("max", "avg"))
    x = to_channels_first(x, data_format)
    attributes = _attributes(
        x, kernel_size, strides, paddings, ceil_mode, global_pooling, adaptive, padding_algorithm
    )
    window, _, _, placement = attributes
    if pooling_type == "max":
        out = op.max_pool(x, *attributes)
    elif x.ndim > 2 and _is_global(x, window, placement):
        out = op.mean(x, tuple(range(2, x.ndim)), True)
    else:
        out = op.average_pool(x, *attributes, exclusive)
    return from_channels_first(out, data_format)


@gradient("pool2d", "x")
@gradient("pool3d", "x")
def pool_grad(
    x: Value, out_grad: Value, kernel_size: IntArray, strides: Ints, paddings: Ints,
    ceil_mode: bool, exclusive: bool, data_format: str, pooling_type: str, global_pooling: bool,
    adaptive: bool, padding_algorithm: str,
) -> Value:
    x, out_grad = to_channels_first(x, data_format), to_channels_first(out_grad, data_format)
    attributes = _attributes(
        x, kernel_size, strides, paddings, ceil_mode, global_pooling, adaptive, padding_algorithm
    )
    if pooling_type == "max":
        x_grad = max_pool_grad(x, out_grad, *attributes)
    else:
        x_grad = average_pool_grad(x, out_grad, *attributes, exclusive)
    return from_channels_first(x_grad, data_format)


@composite("max_pool2d_with_index", "max_pool3d_with_index")
def max_pool_with_index(
    x: Value, kernel_size: Ints, strides: Ints, paddings: Ints, global_pooling: bool,
    adaptive: bool, ceil_mode: bool,
) -> tuple[Value, Value]:
    attributes = _attributes(
        x, kernel_size, strides, paddings, ceil_mode, global_pooling, adaptive, "EXPLICIT"
    )
    return op.max_pool(x, *attributes), converted(op.max_pool_index(x, *attributes), dtypes.int32)
# fmt: on


@gradient("max_pool2d_with_index", "x")
@gradient("max_pool3d_with_index", "x")
def max_pool_with_index_grad(x: Value, mask: Value, out_grad: Value) -> Value:
    return unpool(x, mask, out_grad)

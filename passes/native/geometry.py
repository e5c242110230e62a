"""The iteration spaces of windowed ops and of reductions."""

from math import prod

from xdsl.ir import Operation

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.windows import Slide, slides
from xdsl_pir.ops.meta import Shape
from xdsl_pir.ops.symbolic import hint, same

from .tensors import name_of, shape_of

_CHANNELS_LAST = (
    "packed_convolution",
    "byte_convolution",
    "depthwise_channels_last",
    "pool_channels_last",
    "unpool_channels_last",
    "filter_adjoint_channels_last",
)
LEAST_PRODUCTS = 1 << 20


def repays_layout(result: Shape, filter: Shape) -> bool:
    """Whether a convolution with these shapes is worth the copies to and from channels last."""
    return hint(prod(result) * prod(filter[1:])) >= LEAST_PRODUCTS


def slides_of(op: OpCall) -> list[Slide]:
    """How the window of a fold, a pooling or a convolution moves down and across."""
    given = dict(zip(op.definition.spec.position, op.arguments()))
    size, strides, paddings = shape_of(op.operands[0])[2:], given["strides"], given["paddings"]
    if name_of(op) in _CHANNELS_LAST and not given.get("planar"):
        size = shape_of(op.operands[0])[1:-1]
    if name_of(op) == "fold":
        top, left, bottom, right = paddings
        size, window = given["output_sizes"], given["kernel_sizes"]
        return slides(size, window, strides, (top, bottom, left, right), given["dilations"])
    if "window" in given:
        return slides(size, given["window"], strides, paddings, (1, 1), given["placement"])
    placement = "same" if given["same"] else "floor"
    return slides(size, _window_of(op), strides, paddings, given["dilations"], placement)


def _window_of(op: OpCall) -> Shape:
    if name_of(op) not in _CHANNELS_LAST or name_of(op) == "filter_adjoint_channels_last":
        return _filter_shape(op)[2:]
    shape = shape_of(op.operands[1])
    return shape[:2] if name_of(op) == "depthwise_channels_last" else shape[1:3]


def is_depthwise(convolution: OpCall) -> bool:
    """Many filters on a single channel are better off as a product."""
    filters, channels = _filter_shape(convolution)[:2]
    return channels == 1 and filters <= 4 * convolution.argument("groups")


def _filter_shape(op: OpCall) -> Shape:
    return shape_of(op.operands[1] if name_of(op) == "convolution" else op.results[0])


def reduction_split(op: Operation) -> tuple[int, bool] | None:
    """See the operand as a matrix: the number of its rows, and whether each row is reduced."""
    source, result = shape_of(op.operands[0]), shape_of(op.results[0])
    if len(source) != len(result) or same(source, result):
        return None
    for split in range(len(source)):
        if same(result, source[:split] + (1,) * (len(source) - split)):
            return prod(source[:split]), True
        if same(result, (1,) * split + source[split:]):
            return prod(source[:split]), False
    return None

"""Which ops have generated code, and what part each can play in a fused kernel.

An elementwise op has code if `codegen/elementwise.py` has a generator for it, and a view if its
entry has the trait `strided`. Each other op needs a loop nest, and has a row in `LOOP_NESTS`.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from math import prod
from typing import NamedTuple

from xdsl.ir import Operation

from xdsl_pir.dialects.pd_op.boundary import DenseOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import is_none
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.tiled_attention import Scoring
from xdsl_pir.ops.lib.splitmix import uses_pcg64
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.symbolic import has_symbols, hint, same

from .codegen.elementwise import GENERATORS
from .geometry import reduction_split, slides_of
from .tensors import FLOATS, dtype_of, is_native_tensor, name_of, shape_of, size_of, tensors_of

_LONGEST_WINDOW = 16
_WIDEST_PANEL = 64
LEAST_QUERIES, MOST_FEATURES = 8, 512
"""Attention has a lane for each query, so a step of decoding is better done by plain ops."""
MOST_PLANES = 4
"""An image with so few channels is read as it lies, channels first."""


class Kind(Enum):
    CONSTANT = auto()
    """One number, everywhere."""
    VIEW = auto()
    """Other strides over the same memory."""
    ELEMENTWISE = auto()
    REDUCTION = auto()
    """Keeps its axes, which are the first few or the last few."""
    ANCHOR = auto()
    """Has a loop nest of its own, which takes elementwise ops as an epilogue."""
    UNFUSED = auto()
    """Is a kernel by itself."""


class Support(NamedTuple):
    """What the code generator can do with one entry of the op table."""

    kind: Kind
    covers: Callable[[OpCall], bool] = lambda op: True
    """Whether the code handles this op's shapes, dtypes and attributes."""
    reads_strides: bool = False
    """A loop nest without this needs contiguous operands."""
    repeats: bool = False
    """Whether it may compute an element twice, so that its result must not replace an operand."""


def kind_of(op: object) -> Kind | None:
    """None if the op, as it stands, has no generated code."""
    if isinstance(op, DenseOp):
        is_number = is_native_tensor(op.value.type) and size_of(op.value) == 1
        return Kind.CONSTANT if is_number else None
    if not isinstance(op, OpCall) or (support := support_of(definition := op.definition)) is None:
        return None
    if len(op.operands) != len(definition.spec.inputs):
        return None
    if not all(is_native_tensor(value.type) for value in (*tensors_of(op), *op.results)):
        return None
    return support.kind if support.covers(op) else None


def kind_in_kernel(op: Operation) -> Kind | None:
    """As `kind_of`, for an op that fusion has checked already."""
    if isinstance(op, OpCall) and (support := support_of(op.definition)):
        return support.kind
    return Kind.CONSTANT if isinstance(op, DenseOp) else None


@cache
def support_of(definition: OpDef) -> Support | None:
    if definition.name in GENERATORS:
        return Support(Kind.ELEMENTWISE, GENERATORS[definition.name].covers)
    if "strided" in definition.spec.traits:
        return Support(Kind.VIEW)
    return Support(Kind.CONSTANT) if definition.name == "full" else LOOP_NESTS.get(definition.name)


def _covers_reduction(op: OpCall) -> bool:
    return dtype_of(op.results[0]) == dtype_of(op.operands[0]) and reduction_split(op) is not None


def _covers_product(op: OpCall) -> bool:
    x, y = op.operands
    return dtype_of(x) == dtype_of(y) in FLOATS and min(len(shape_of(x)), len(shape_of(y))) >= 2


def _covers_windows(op: OpCall) -> bool:
    image = op.results[0] if name_of(op) == "fold" else op.operands[0]
    if len(shape_of(image)) != 4 or dtype_of(op.operands[0]) not in FLOATS:
        return False
    axes = slides_of(op)
    fits_32_bits = prod(axis.padded_size + 64 * axis.stride for axis in axes) < 2**31
    return fits_32_bits and all(axis.window <= _LONGEST_WINDOW for axis in axes)


def _covers_pooling(op: OpCall) -> bool:
    return op.argument("placement") != "adaptive" and _covers_windows(op)


def _has_one_float_dtype(op: OpCall) -> bool:
    return all(dtype_of(value) == dtype_of(op.results[0]) in FLOATS for value in op.operands)


def _covers_packed(op: OpCall) -> bool:
    return _has_one_float_dtype(op) and shape_of(op.operands[1])[-1] <= _WIDEST_PANEL


def _covers_packed_convolution(op: OpCall) -> bool:
    is_plain_image = op.argument("groups") == 1 and shape_of(op.operands[1])[3] <= MOST_PLANES
    is_readable = is_plain_image or not op.argument("planar")
    return is_readable and _covers_packed(op) and _covers_windows(op)


def _covers_bytes(op: OpCall) -> bool:
    return shape_of(op.operands[1])[-2] <= _WIDEST_PANEL


def _covers_depthwise(op: OpCall) -> bool:
    return _has_one_float_dtype(op) and _covers_windows(op)


def _covers_winograd(op: OpCall) -> bool:
    return _has_one_float_dtype(op) and op.argument("stride") in (1, 2)


def _covers_unpooling(op: OpCall) -> bool:
    return _has_one_float_dtype(op) and _covers_pooling(op)


def _is_indexed(op: OpCall) -> bool:
    return bool(shape_of(op.operands[0])) and dtype_of(op.operands[1]) in dtypes.INTEGERS


def _covers_select(op: OpCall) -> bool:
    return _is_indexed(op) and len(shape_of(op.operands[1])) == 1


def _covers_take(op: OpCall) -> bool:
    """Off the indexed axis, no operand may be broadcast."""
    if not _is_indexed(op):
        return False
    shapes = [*map(shape_of, op.operands)]
    axis = op.argument("axis") % len(shapes[0])
    others = [(*shape[:axis], *shape[axis + 1 :], len(shape)) for shape in shapes]
    return all(each == others[0] for each in others)


def _covers_put(op: OpCall) -> bool:
    """Only what the gradient of a take needs: adding floats, along the last axis."""
    base, indices, values = op.operands
    return (
        _covers_take(op)
        and op.argument("reduce") == "add"
        and op.argument("include_self")
        and op.argument("axis") in (-1, len(shape_of(base)) - 1)
        and shape_of(indices) == shape_of(values)
        and dtype_of(base) == dtype_of(values) in FLOATS
    )


def _covers_row_scatter(op: OpCall) -> bool:
    base, indices, values = op.operands
    is_by_row = _is_indexed(op) and shape_of(indices)[-1:] == (1,)
    return is_by_row and dtype_of(base) == dtype_of(values) in FLOATS


def _covers_row_write(op: OpCall) -> bool:
    adds = op.argument("combine") == "add" and dtype_of(op.results[0]) != dtypes.bool_
    return adds or op.argument("combine") == "assign"


def _covers_attention(op: OpCall) -> bool:
    """Only q, k and v say how many queries and keys there are, and v widens no batch."""
    q, k, v, visible, bias, key = map(op.argument, ("q", "k", "v", "visible", "bias", "key"))
    how, (queries, features) = Scoring._make(map(op.argument, Scoring._fields)), shape_of(q)[-2:]
    keys, value_features = shape_of(v)[-2:]
    out, peak = op.results[:2] if name_of(op) == "attention" else map(op.argument, ("y", "peak"))
    *batch, rows, _ = shape_of(peak)
    if not same((*batch, rows, shape_of(k)[-2]), (*shape_of(out)[:-2], queries, keys)):
        return False
    if how.drops and (how.dropout >= 1 or uses_pcg64() or is_none(key.type)):
        return False
    floats = [q] if is_none(bias.type) else [q, bias]
    return (
        all(dtype_of(each) == dtype_of(q) in FLOATS for each in floats)
        and (is_none(visible.type) or dtype_of(visible) == dtypes.bool_)
        and (is_none(key.type) or dtype_of(key) == dtypes.int64)
        and not has_symbols((features, value_features))
        and max(features, value_features) <= MOST_FEATURES
        and hint(queries) >= LEAST_QUERIES
    )


LOOP_NESTS = {
    "sum": Support(Kind.REDUCTION, _covers_reduction),
    "max": Support(Kind.REDUCTION, _covers_reduction),
    "min": Support(Kind.REDUCTION, _covers_reduction),
    "matmul": Support(Kind.ANCHOR, _covers_product, reads_strides=True),
    "convolution": Support(Kind.ANCHOR, _covers_windows),
    "convolution_filter_adjoint": Support(Kind.ANCHOR, _covers_windows),
    "fold": Support(Kind.ANCHOR, _covers_windows),
    "max_pool": Support(Kind.ANCHOR, _covers_pooling),
    "max_pool_index": Support(Kind.ANCHOR, _covers_pooling),
    "average_pool": Support(Kind.ANCHOR, _covers_pooling),
    "packed_matmul": Support(Kind.ANCHOR, _covers_packed, repeats=True),
    "packed_convolution": Support(Kind.ANCHOR, _covers_packed_convolution, repeats=True),
    "byte_matmul": Support(Kind.ANCHOR, _covers_bytes, repeats=True),
    "byte_convolution": Support(Kind.ANCHOR, _covers_bytes, repeats=True),
    "winograd_convolution": Support(Kind.ANCHOR, _covers_packed, repeats=True),
    "unpacked_winograd": Support(Kind.ANCHOR, _covers_winograd, repeats=True),
    "winograd_input_adjoint": Support(Kind.ANCHOR, _has_one_float_dtype, repeats=True),
    "winograd_filter_adjoint": Support(Kind.UNFUSED, _covers_winograd),
    "filter_adjoint_channels_last": Support(Kind.UNFUSED, _covers_depthwise),
    "unpool_channels_last": Support(Kind.ANCHOR, _covers_unpooling, repeats=True),
    "depthwise_channels_last": Support(Kind.ANCHOR, _covers_depthwise, repeats=True),
    "pool_channels_last": Support(Kind.ANCHOR, _covers_pooling, repeats=True),
    "sum_of_pixels": Support(Kind.ANCHOR, _has_one_float_dtype, repeats=True),
    "index_select": Support(Kind.ANCHOR, _covers_select, reads_strides=True),
    "take_along_axis": Support(Kind.ANCHOR, _covers_take, reads_strides=True),
    "put_along_axis": Support(Kind.UNFUSED, _covers_put, reads_strides=True),
    "scatter_nd_add": Support(Kind.UNFUSED, _covers_row_scatter, reads_strides=True),
    "scatter_rows": Support(Kind.UNFUSED, _covers_row_write),
    "attention": Support(Kind.UNFUSED, _covers_attention, reads_strides=True, repeats=True),
    "attention_adjoint": Support(Kind.UNFUSED, _covers_attention, reads_strides=True, repeats=True),
    "iota": Support(Kind.ANCHOR),
    "concat": Support(Kind.UNFUSED, reads_strides=True),
}

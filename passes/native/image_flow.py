"""For `channels-last`: through which ops an image flows on its way to a layer."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.pd_op.boundary import DenseOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import same

from .kinds import MOST_PLANES, Kind, kind_of
from .tensors import name_of, shape_of
from .trained_layers import ADJOINT, CONVOLUTIONS, suits_channels_last

_NETWORK = 6
"""Fewer convolutions and adjoints may be one layer's, which has no layout to pass on."""


def wanted_last(ops: Sequence[Operation]) -> set[SSAValue]:
    """The images that lead to a network's layers, and so had better be channels last.

    A backward that was split from its forward is given them all channels first."""
    layers = [op for op in ops if isinstance(op, OpCall) and name_of(op) in CONVOLUTIONS]
    layers, wanted = [*filter(kind_of, layers)], set[SSAValue]()
    if len(layers) < _NETWORK or not any(suits_channels_last(op, False) for op in layers):
        return wanted
    for op in layers:
        if suits_channels_last(op, True):
            images = op.operands[: 1 + (name_of(op) == ADJOINT)]
            wanted.update(x for x in images if shape_of(x)[1] > MOST_PLANES)
    for op in reversed(ops):
        if wanted.isdisjoint(op.results):
            continue
        if (found := unpooling(op)) is not None:
            wanted.update((found.peaks.operands[0], found.gradient))
        elif kind_of(op) is Kind.ELEMENTWISE or keeps_channels(op):
            shape = shape_of(op.results[0])
            is_view = name_of(op) == "reshape"
            wanted.update(x for x in op.operands if is_view or same(shape_of(x), shape))
    return wanted


def keeps_channels(op: Operation) -> bool:
    """Whether it is a reshape that changes only the pixels' shape."""
    if name_of(op) != "reshape" or kind_of(op) is None:
        return False
    before, after = shape_of(op.operands[0]), shape_of(op.results[0])
    return min(len(before), len(after)) > 2 and same(before[:2], after[:2])


class Unpooling(NamedTuple):
    peaks: OpCall
    """The `max_pool_index`."""
    gradient: SSAValue
    """Of the pool's result, with its pixels flat."""


def unpooling(put: Operation) -> Unpooling | None:
    """If this op ends the gradient of a max pool, as `pooling.unpool` writes it."""

    def operands(value: SSAValue, name: str, zero_at: int) -> Sequence[SSAValue]:
        if not (isinstance(call := value.owner, OpCall) and name_of(call) == name):
            return ()
        return call.operands if _is_zero(call.operands[zero_at]) else ()

    if name_of(put) != "put_along_axis" or not kind_of(put) or not _is_zero(put.operands[0]):
        return None
    clamped, kept = operands(put.operands[1], "maximum", 1), operands(put.operands[2], "where", 2)
    if not (clamped and kept) or clamped[0] not in operands(kept[0], "greater_equal", 1)[:1]:
        return None
    flat = clamped[0].owner
    index = (
        flat.operands[0].owner if isinstance(flat, OpCall) and name_of(flat) == "reshape" else None
    )
    if not (isinstance(index, OpCall) and name_of(index) == "max_pool_index" and kind_of(index)):
        return None
    pairs = (put.results[0], index.operands[0]), (kept[1], index.results[0])
    is_flat = all(same(shape_of(a), (*shape_of(b)[:2], prod(shape_of(b)[2:]))) for a, b in pairs)
    return Unpooling(index, kept[1]) if is_flat else None


def _is_zero(value: SSAValue) -> bool:
    if isinstance(full := value.owner, DenseOp):
        return not full.array.any()
    return isinstance(full, OpCall) and name_of(full) == "full" and same(full.argument("value"), 0)

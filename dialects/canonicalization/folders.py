"""Folding: the value that an op's result already is, or the constant that it comes to."""

from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, NameLoc, TensorType
from xdsl.ir import Attribute, Operation, OpResult, SSAValue
from xdsl.traits import ConstantLike

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.folding import fold, is_worthwhile
from xdsl_pir.ops.lib.numbers import number_as
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

from .. import pir
from ..marks import ABSENT, stops_gradient
from ..pd_op import TableOp
from ..pd_op import generated as table
from ..pd_op.boundary import ConstantOp, array_of, elements_of, splat_in
from ..pd_op.table_op import small_constant
from ..types import is_differentiable, meta_of, tensor_meta
from .replacing import may_forward, would_misname


def fold_for_xdsl(op: Operation) -> Sequence[SSAValue | Attribute] | None:
    """xDSL's folder keeps no marks or written names, so ops with those are left to the patterns."""
    if isinstance(op, ConstantOp):
        return [op.elements]
    assert isinstance(op, TableOp)
    if op.has_trait(ConstantLike):
        return None if (array := computed(op)) is None else [elements_of(array)]
    has_written_name = isinstance(op.location, NameLoc)
    if (source := unchanged_input(op)) is not None:
        result = op.results[0]
        is_plain = not would_misname(result, source) and (source.name_hint or not has_written_name)
        return [source] if is_plain and may_forward(result, source) else None
    if op.attributes or has_written_name or (array := computed(op)) is None:
        return None
    return [elements_of(array)]


def producer(value: SSAValue, *traits: str) -> TableOp | None:
    """The op that gives the value, if its entry has one of these traits."""
    op = value.owner
    return op if isinstance(op, TableOp) and has_any(op, *traits) else None


def has_any(op: TableOp, *traits: str) -> bool:
    return any(trait in op.definition.spec.traits for trait in traits)


def constant_of(value: SSAValue) -> Array | None:
    """The elements of a small constant, which may be another dialect's."""
    if isinstance(value.owner, TableOp | ConstantOp):
        return small_constant(value)
    elements = ConstantLike.get_constant_value(value)
    return array_of(elements) if isinstance(elements, DenseIntOrFPElementsAttr) else None


def splat_of(value: SSAValue) -> Array | None:
    """As a 0-D array, the number that all the value's elements are known to be."""
    while moved := producer(value, "reshaping", "expanding"):
        value = moved.operands[0]
    if filled := producer(value, "fill"):
        number, dtype = filled.argument("value"), tensor_meta(value.type).dtype
        with np.errstate(all="ignore"):
            return None if isinstance(number, SSAValue) else number_as(number, dtype)
    array = value.owner.array if isinstance(value.owner, ConstantOp) else constant_of(value)
    return None if array is None else splat_in(array)


def computed(op: TableOp) -> Array | None:
    """The result of an op that reads only small constants, if that is small too."""
    if not has_any(op, "total") or len(op.results) != 1 or ABSENT in op.attributes:
        return None
    meta = meta_of(op.result_types[0])
    if not (isinstance(meta, TensorMeta) and meta.is_static):
        return None
    data: dict[SSAValue, Array | None] = {}
    for index, value in enumerate(op.operands):
        if not isinstance(value.type, TensorType):
            return None
        if not op.reads_data_of(index) and (given := tensor_meta(value.type)).is_static:
            data.setdefault(value, np.broadcast_to(np.zeros((), given.dtype), given.shape))
        elif (array := constant_of(value)) is None:
            return None
        else:
            data[value] = array
    if not is_worthwhile([], [meta]):
        return None
    args = [data[arg] if isinstance(arg, SSAValue) else arg for arg in op.arguments()]
    try:
        (array,) = fold(op.definition, args)
    except (OpError, TypeError):  # numpy lacks some dtypes. It fails only if a run reaches it.
        return None
    return array if TensorMeta(array.shape, array.dtype) == meta else None


def unchanged_input(op: TableOp) -> SSAValue | None:
    """The value that the op gives back bit for bit, and to which it hands its gradient."""
    if not op.operands or len(op.results) != 1 or op.definition.spec.forward is not None:
        return None
    x, result = op.operands[0], op.results[0]
    if op.definition.spec.neutral is not None:
        return x if _is_neutral(op, op.operands[1], x) else None
    match op:
        case table.AssignOp() | table.AssignOutOp():
            return x
        case table.ShareDataOp():
            return None if _has_gradient(x) else x
        case table.CastOp():
            return x if op.dtype == tensor_meta(x.type).dtype else None
        case table.ScaleOp():
            return x if op.scale == 1 and op.bias == 0 else None
        case table.PowOp():
            return x if op.y == 1 and _is_real(x) else None
        case table.ConjOp():
            return x if _is_real(x) else None
        case table.TransposeOp():
            return x if all(axis % len(op.perm) == i for i, axis in enumerate(op.perm)) else None
        case table.ConcatOp() | table.AddNOp():
            items = x.owner.operands if isinstance(x.owner, pir.CombineOp) else ()
            return items[0] if len(items) == 1 and not stops_gradient(x) else None
        case table.WhereOp():
            return _chosen(op)
        case _:
            return x if x.type == result.type and _keeps_shape(op) else None


def _keeps_shape(op: TableOp) -> bool:
    """For an op that only gives another shape, and whose result has its input's type."""
    if not has_any(op, "reshaping", "expanding", "to_shape"):
        return False
    meta = tensor_meta(op.result_types[0])
    if meta.is_static or (has_any(op, "to_shape") and op.operands[0] is op.operands[1]):
        return True
    return has_any(op, "reshaping") and shape_to_ask(op.results[0]) is not None


def shape_to_ask(value: SSAValue) -> tuple[int, ...] | None:
    """The `shape` with which a `reshape` gives this type. The number of elements fixes one size."""
    dims = tensor_meta(value.type).dims
    return dims if dims is not None and dims.count(DYNAMIC) <= 1 and 0 not in dims else None


def _is_real(value: SSAValue) -> bool:
    return tensor_meta(value.type).dtype not in dtypes.COMPLEXES


def _has_gradient(value: SSAValue) -> bool:
    return is_differentiable(value.type) and not stops_gradient(value)


def _is_neutral(op: TableOp, y: SSAValue, x: SSAValue) -> bool:
    # A complex product with 1 turns an infinity into NaN. Bytes tell 0.0 from -0.0.
    if (number := splat_of(y)) is None or not (_is_real(x) and _is_real(y)):
        return False
    neutral = number_as(op.definition.spec.neutral, number.dtype)
    return number.tobytes() == neutral.tobytes() and broadcasts_into(y, x)


def broadcasts_into(y: SSAValue, x: SSAValue) -> bool:
    """Whether broadcasting with `y` leaves the shape of `x` as it is, in every run."""
    if (
        (filled := producer(y, "fill"))
        and filled.definition.spec.inputs
        and x is filled.operands[0]
    ):
        return True
    small, large = tensor_meta(y.type).dims, tensor_meta(x.type).dims or ()
    if small is None or len(small) > len(large):
        return False
    return all(a == 1 or a == b != DYNAMIC for a, b in zip(reversed(small), reversed(large)))


def _chosen(op: table.WhereOp) -> SSAValue | None:
    if (truth := splat_of(op.condition)) is None:
        return None
    chosen, other = (op.x, op.y) if truth else (op.y, op.x)
    # The other's gradient is zeros, which is not None: the rules before it still run.
    if _has_gradient(other) and not (isinstance(other, OpResult) and splat_of(other) is not None):
        return None
    return chosen if all(broadcasts_into(y, chosen) for y in (op.condition, other)) else None

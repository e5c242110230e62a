"""What the native passes ask of a value or an op. Shapes are static by now."""

from math import prod

from xdsl.ir import Attribute, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import Shape

FLOATS = (dtypes.float32, dtypes.float64)
NATIVE_DTYPES = frozenset((dtypes.bool_, *dtypes.INTEGERS, *FLOATS))


def name_of(op: Operation) -> str:
    """The name of its table entry, before or after lowering."""
    return op.definition.name if isinstance(op, OpCall) else op.name.removeprefix("pd_op.")


def has_entry_trait(op: Operation, trait: str) -> bool:
    """Whether it applies a table entry that has this one of `spec.TRAITS`."""
    return isinstance(op, OpCall) and trait in op.definition.spec.traits


def is_row_write(op: object) -> bool:
    """Whether its result is its first operand, but for some rows."""
    return isinstance(op, Operation) and name_of(op) == "scatter_rows"


def shape_of(value: SSAValue) -> Shape:
    return tensor_meta(value.type).shape


def dtype_of(value: SSAValue) -> dtypes.DType:
    return tensor_meta(value.type).dtype


def size_of(value: SSAValue) -> int:
    return prod(shape_of(value))


def bytes_of(value: SSAValue) -> int:
    return size_of(value) * dtype_of(value).itemsize


def is_native_tensor(type_: Attribute) -> bool:
    """Of a known shape, not empty, and of a dtype that the processor has."""
    if not is_tensor(type_):
        return False
    meta = tensor_meta(type_)
    return meta.is_static and meta.dtype in NATIVE_DTYPES and all(n > 0 for n in meta.shape)


def tensors_of(op: Operation) -> list[SSAValue]:
    """The operands, with the items of a list in its place, and without the absent ones."""
    found: list[SSAValue] = []
    for value in op.operands:
        is_list = type(value.type) is ListType and isinstance(value.owner, pir.CombineOp)
        found += value.owner.operands if is_list else (value,)  # type: ignore[union-attr]
    return [value for value in found if not is_none(value.type)]

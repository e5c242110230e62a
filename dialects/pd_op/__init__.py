"""The `pd_op` dialect: a program's inputs and outputs, and the ops of the table."""

from functools import cache

from xdsl.dialect_interfaces.constant_materialization import ConstantMaterializationInterface
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr
from xdsl.ir import Attribute, Dialect, Operation

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.registry import all_ops, lookup

from ..fields import RESERVED, attribute, operand, result
from .boundary import ConstantOp, DataOp, ExternalOp, FetchOp, OpaqueOp, array_of, splat_in
from .generated import OPS, FullOp
from .literals import ComplexAttr
from .table_op import TableOp

__all__ = [
    "ConstantOp",
    "DataOp",
    "FetchOp",
    "OpaqueOp",
    "TableOp",
    "constant_op",
    "make_dialect",
    "op_class",
]

_GENERATED = {op.name: op for op in OPS}


@cache
def op_class(name: str) -> type[TableOp]:
    """The class of a table entry. Those of users' tables are made on first use."""
    if generated := _GENERATED.get(full := f"pd_op.{name}"):
        return generated
    spec = lookup(name).spec
    fields = [
        *map(operand, range(len(spec.inputs))),
        *(attribute(arg.name) for arg in spec.attributes),
        *map(result, range(len(spec.outputs))),
    ]
    named = zip(spec.field_names({*RESERVED, *dir(TableOp)}), fields)
    return type(name, (TableOp,), {"name": full, **dict(named)})


def constant_op(array: Array) -> Operation:
    """A `full` where one number says it all."""
    if (number := splat_in(array)) is None or number != number:  # `full` prints no NaN's bits.
        return ConstantOp(array)
    return FullOp(array.shape, number.item(), array.dtype)


class _Constants(ConstantMaterializationInterface):
    def materialize_constant(self, value: Attribute, type: Attribute) -> Operation | None:
        is_dense = isinstance(value, DenseIntOrFPElementsAttr) and value.type == type
        return constant_op(array_of(value)) if is_dense else None  # type: ignore[arg-type]


def make_dialect() -> Dialect:
    table = [op_class(name) for name, op in all_ops().items() if not op.spec.hand_written]
    hand_written = [ConstantOp, DataOp, ExternalOp, FetchOp, OpaqueOp]
    return Dialect("pd_op", [*hand_written, *table], [ComplexAttr], [_Constants()])

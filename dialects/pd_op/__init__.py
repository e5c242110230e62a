"""The `pd_op` dialect: a program's inputs and outputs, and the ops of the table."""

from functools import cache

from xdsl.ir import Dialect

from xdsl_pir.ops.registry import all_ops

from .boundary import ConstantOp, DataOp, ExternalOp, FetchOp, OpaqueOp
from .generated import OPS
from .literals import ComplexAttr
from .table_op import TableOp

__all__ = ["ConstantOp", "DataOp", "FetchOp", "OpaqueOp", "TableOp", "make_dialect", "op_class"]

_GENERATED = {op.name: op for op in OPS}


@cache
def op_class(name: str) -> type[TableOp]:
    """The class of a table entry. Those of users' tables are made on first use."""
    full = f"pd_op.{name}"
    return _GENERATED.get(full) or type(name, (TableOp,), {"name": full})


def make_dialect() -> Dialect:
    table = [op_class(name) for name, op in all_ops().items() if not op.spec.hand_written]
    hand_written = [ConstantOp, DataOp, ExternalOp, FetchOp, OpaqueOp]
    return Dialect("pd_op", [*hand_written, *table], [ComplexAttr])

"""Finds a module's ports, and makes its outline."""

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, SAVED, TRANSIENT
from xdsl_pir.dialects.pd_op.boundary import ExternalOp, InputOp, OpaqueOp, OutputOp
from xdsl_pir.dialects.pd_op.generated import DequantizeLinearOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import StackType, has_foreign_elements, is_data, meta_of
from xdsl_pir.dialects.verification import is_ours

from .outline import ForeignType, Outline, Parameter, PortType, Sink, Source, StackMeta, Work


def sources_of(module: ModuleOp) -> list[InputOp | pir.ParameterOp]:
    return [op for op in module.ops if isinstance(op, InputOp | pir.ParameterOp)]


def sinks_of(module: ModuleOp) -> list[OutputOp | pir.UpdateOp]:
    return [op for op in module.ops if isinstance(op, OutputOp | pir.UpdateOp)]


def parameters_of(module: ModuleOp) -> dict[str, pir.ParameterOp]:
    return {op.key.data: op for op in module.walk() if isinstance(op, pir.ParameterOp)}


def declared_in(module: ModuleOp) -> dict[str, Parameter]:
    return {
        name: Parameter(
            meta_of(op.value.type),
            TRANSIENT in op.attributes,
            any(isinstance(use.operation, DequantizeLinearOp) for use in op.value.uses),
        )
        for name, op in parameters_of(module).items()
    }


def port_type(type_: Attribute) -> PortType:
    if isinstance(type_, StackType):
        return StackMeta([*map(port_type, type_.types)], str(type_))
    if is_data(type_) and not has_foreign_elements(type_):
        return meta_of(type_)
    return ForeignType(str(type_))


def outline_of(module: ModuleOp) -> Outline:
    """Of a program that is the module's body."""
    sources = [
        Source(op.key.data, port_type(op.value.type), isinstance(op, pir.ParameterOp), _default(op))
        for op in sources_of(module)
    ]
    sinks = [
        Sink(
            op.key.data,
            port_type(op.value.type),
            isinstance(op, pir.UpdateOp),
            SAVED in op.attributes,
        )
        for op in sinks_of(module)
    ]
    return Outline(sources, sinks, declared_in(module), _work_in(module))


def _work_in(module: ModuleOp) -> Work:
    calls = [op for op in module.walk() if isinstance(op, OpCall)]
    convolutions = (op for op in calls if "filter" in op.definition.spec.position)
    types = {(op.definition.name, *map(str, op.operand_types[:2])) for op in convolutions}
    return Work(len(calls), len(types))


def _default(source: Operation) -> int | None:
    if DEFAULTS_TO_ONES in source.attributes:
        return 1
    return 0 if TRANSIENT in source.attributes else None


def is_self_contained(module: ModuleOp) -> bool:
    """Whether its text means the same in any process: it needs no user's op and calls no Python."""
    return all(map(_is_stock, module.body.walk()))


def _is_stock(op: Operation) -> bool:
    if isinstance(op, OpCall):
        return op.definition.is_stock
    if isinstance(op, pd_op.DataOp):
        return not isinstance(port_type(op.value.type), ForeignType)
    return is_ours(op) and not isinstance(op, pir.HostCallOp | ExternalOp | OpaqueOp)

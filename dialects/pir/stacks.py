"""Stacks of tuples, which carry saved values from a forward to its backward."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self, cast

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import TensorMeta

from ..effects import own_results
from ..syntax import parse_defined
from ..types import HandleType, InletType, OutletType, StackType, fits, set_type, type_of
from ..verification import DefinedBeforeUse, check_types, refuse
from ..walking import home_of
from .control import IfOp
from .pylayer import PyLayerOp

BOOL = type_of(TensorMeta((), dtypes.bool_))
_ONE_BOOL = type_of(TensorMeta((1,), dtypes.bool_))


class _Allocates(MemoryEffect):
    """Keeps cse from merging two stacks, and still lets dce remove an unused one."""

    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        read = {EffectInstance(MemoryEffectKind.READ, value) for value in op.operands}
        return own_results(op) | read


class _ChangesStack(MemoryEffect):
    """A pop writes too: as a read, cse would merge two pops and dce drop an unused one."""

    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        return {EffectInstance(MemoryEffectKind.WRITE, op.operands[0])}


class _ReadsStack(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        return {EffectInstance(MemoryEffectKind.READ, op.operands[0])}


def held_by(handle: SSAValue) -> tuple[Attribute, ...]:
    return cast(HandleType, handle.type).types


@irdl_op_definition
class StackCreateOp(IRDLOperation):
    """A new stack: empty, or a copy of one that a region or another program handed over."""

    name = "pir.stack_create"
    source = opt_operand_def(StackType)
    stack = result_def(StackType)
    inlet = result_def(InletType)
    outlet = result_def(OutletType)
    traits = traits_def(_Allocates(), DefinedBeforeUse())

    def __init__(self, types: Sequence[Attribute], source: SSAValue | None = None) -> None:
        handles = [kind.of(types) for kind in (StackType, InletType, OutletType)]
        super().__init__(operands=[source], result_types=handles)

    def verify_(self) -> None:
        if len({held_by(handle) for handle in (*self.operands, *self.results)}) != 1:
            refuse(self, "the handles of a stack must hold the same types")

    def print(self, printer: Printer) -> None:
        if self.source is not None:
            printer.print_string(" from ")
            printer.print_ssa_value(self.source)
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_attribute(self.stack.type)

    @classmethod
    def parse(cls, parser: Parser) -> StackCreateOp:
        source = parse_defined(parser) if parser.parse_optional_keyword("from") else None
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        stack = parser.parse_type()
        if not isinstance(stack, StackType):
            parser.raise_error("expected a !pir.stack type")
        op = cls(stack.types, source)
        op.attributes = attributes
        return op


def _print_types(printer: Printer, op: Operation, types: Sequence[Attribute]) -> None:
    printer.print_op_attributes(op.attributes)
    if types:
        printer.print_string(" : ")
        printer.print_list(types, printer.print_attribute)


def _parse_types(parser: Parser) -> list[Attribute]:
    if parser.parse_optional_punctuation(":") is None:
        return []
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)


@irdl_op_definition
class TuplePushOp(IRDLOperation):
    name = "pir.tuple_push"
    inlet = operand_def(InletType)
    values = var_operand_def()
    traits = traits_def(_ChangesStack(), DefinedBeforeUse())

    def __init__(self, inlet: SSAValue, values: Sequence[SSAValue]) -> None:
        super().__init__(operands=[inlet, values])

    def verify_(self) -> None:
        if any(isinstance(value.type, InletType | OutletType) for value in self.values):
            refuse(self, "an inlet or outlet cannot be pushed; push the !pir.stack")
        check_types(self, self.operand_types[1:], "pushed value", held_by(self.inlet), "stack slot")

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_ssa_value(self.inlet)
        with printer.in_square_brackets():
            printer.print_list(self.values, printer.print_ssa_value)
        _print_types(printer, self, self.operand_types[1:])

    @classmethod
    def parse(cls, parser: Parser) -> TuplePushOp:
        inlet = parse_defined(parser)
        values = parser.parse_comma_separated_list(
            parser.Delimiter.SQUARE, parser.parse_unresolved_operand
        )
        attributes = parser.parse_optional_attr_dict()
        position = parser.pos
        resolved = parser.resolve_operands(values, _parse_types(parser), position)
        return cls.create(operands=[inlet, *resolved], attributes=attributes)


class _Query(IRDLOperation):
    """`%handle : result types`"""

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_ssa_value(self.operands[0])
        _print_types(printer, self, self.result_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        handle = parse_defined(parser)
        attributes = parser.parse_optional_attr_dict()
        types = _parse_types(parser)
        return cls.create(operands=[handle], result_types=types, attributes=attributes)


@irdl_op_definition
class TuplePopOp(_Query):
    """Takes off the tuple that was pushed last, and gives its values in their pushed order."""

    name = "pir.tuple_pop"
    outlet = operand_def(OutletType)
    values = var_result_def()
    traits = traits_def(_ChangesStack(), DefinedBeforeUse())

    def __init__(self, outlet: SSAValue) -> None:
        super().__init__(operands=[outlet], result_types=[held_by(outlet)])

    def verify_(self) -> None:
        slots = held_by(self.outlet)
        check_types(self, self.result_types, "popped value", slots, "stack slot", _holds)
        # One pop checks for all, so that many take linear time.
        users = (use.operation for use in self.outlet.uses)
        if next(user for user in users if isinstance(user, TuplePopOp)) is self:
            _check_pops(self.outlet)


def _check_pops(outlet: SSAValue) -> None:
    """Refuse a pop that runs whenever its stack exists, if too few pushes can have run by then."""
    stack = stack_of(outlet)
    if isinstance(stack.owner, StackCreateOp):
        if stack.owner.source is not None:
            return
        inlet, cause = stack.owner.inlet, "more tuples are popped than pushed"
    elif isinstance(layer := stack.owner.parent_op(), PyLayerOp) and stack is layer.inlet:
        inlet, cause = stack, "the backward pops more tuples than the forward pushes"
    else:
        return
    pushes = [use.operation for use in inlet.uses]
    if all(isinstance(push, TuplePushOp) and _runs_once(push, home_of(inlet)) for push in pushes):
        users = (use.operation for use in outlet.uses)
        pops = [op for op in users if isinstance(op, TuplePopOp) and op.parent is home_of(outlet)]
        if len(pops) > len(pushes) and (block := home_of(outlet)) is not None:
            refuse(sorted(pops, key=block.get_operation_index)[len(pushes)], cause)


def _runs_once(op: Operation, block: Block | None) -> bool:
    """At most once in each run of `block`."""
    while op.parent is not block and isinstance(parent := op.parent_op(), IfOp):
        op = parent
    return op.parent is block


def _holds(popped: Attribute, slot: Attribute) -> bool:
    return fits(slot, popped)


@irdl_op_definition
class HasElementsOp(_Query):
    """Takes the stack or its outlet."""

    name = "pir.has_elements"
    handle = operand_def(StackType | OutletType)
    answer = result_def()
    traits = traits_def(_ReadsStack(), DefinedBeforeUse())

    def __init__(self, handle: SSAValue, type_: Attribute = BOOL) -> None:
        super().__init__(operands=[handle], result_types=[type_])

    def verify_(self) -> None:
        if not any(fits(self.answer.type, allowed) for allowed in (BOOL, _ONE_BOOL, i1)):
            refuse(self, f"the result must be i1, {BOOL} or {_ONE_BOOL}, not {self.answer.type}")


def stack_of(handle: SSAValue) -> SSAValue:
    """The one value that stands for a handle's stack: the `!pir.stack`, or a layer's own inlet."""
    if isinstance(handle, OpResult):
        return handle.op.results[0] if isinstance(handle.op, StackCreateOp) else handle
    assert isinstance(handle, BlockArgument)
    layer = handle.block.parent_op()
    if not isinstance(layer, PyLayerOp):
        return handle
    if layer.inlet is not None and handle.index == 0:
        return layer.inlet
    return stack_of(layer.operands[handle.index - layer.has_backward])


def handles_of(stack: SSAValue) -> Iterator[SSAValue]:
    """Every handle of a stack, the arguments of the layers that they are passed to included."""
    owner = stack.owner
    pending: list[SSAValue] = [stack]
    if isinstance(owner, StackCreateOp):
        pending = list(owner.results)
    elif isinstance(stack, BlockArgument) and isinstance(layer := owner.parent_op(), PyLayerOp):
        pending.append(layer.backward.block.args[0])
    while pending:
        handle = pending.pop()
        yield handle
        for use in handle.uses:
            if isinstance(use.operation, PyLayerOp):
                pending.append(use.operation.forward_args[use.index])


def users_of(stack: SSAValue) -> list[Operation]:
    """The ops that act on the stack: not those that save it on another."""
    users = (use.operation for handle in handles_of(stack) for use in handle.uses if use.index == 0)
    return [user for user in users if not isinstance(user, PyLayerOp)]


def set_held_types(stack: SSAValue, types: Sequence[Attribute]) -> None:
    for handle in handles_of(stack):
        set_type(handle, type(cast(HandleType, handle.type)).of(types))

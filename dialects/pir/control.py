"""Branches, loops, and the terminator of every region."""

from __future__ import annotations

import math
from collections.abc import Sequence

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    CallableOpInterface,
    EffectInstance,
    IsTerminator,
    MemoryEffect,
    NoTerminator,
    Pure,
)

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import DYNAMIC

from ..canonicalization import Canonicalizes
from ..effects import outward_effects
from ..interfaces import Flow, RegionFlow, Route, Runs, Sender
from ..marks import Role, role_of, set_role
from ..syntax import parse_call, parse_call_with_body, print_call, print_call_with_body
from ..types import InletType, OutletType, is_tensor, tensor_meta
from ..verification import DefinedBeforeUse, Frees, check_types, refuse
from ..walking import blocks_of, discard, terminator_of


@irdl_op_definition
class YieldOp(IRDLOperation):
    name = "pir.yield"
    values = var_operand_def()
    # Without Pure, dce would never remove the op around a yield.
    traits = traits_def(IsTerminator(), Pure(), DefinedBeforeUse())
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    def __init__(self, values: Sequence[SSAValue] = ()) -> None:
        super().__init__(operands=[values])

    def verify_(self) -> None:
        if any(isinstance(value.type, InletType | OutletType) for value in self.operands):
            refuse(self, "an inlet or outlet cannot leave its region; yield the !pir.stack")
        if (parent := self.parent_op()) is not None and _has_own_ending(parent):
            refuse(self, f"cannot end a {parent.name}")


def _has_own_ending(op: Operation) -> bool:
    """A function ends in its dialect's return, and a module in nothing."""
    traits = CallableOpInterface, NoTerminator
    return any(op.has_trait(trait, value_if_unregistered=False) for trait in traits)


def yielded(block: Block) -> Sequence[SSAValue]:
    return terminator_of(block).operands


def also_yield(block: Block, value: SSAValue) -> None:
    terminator_of(block).operands = [*yielded(block), value]


def replace_by_block(op: Operation, block: Block) -> None:
    """Put the ops of one of `op`'s blocks in its place, and their yield in that of its results."""
    assert op.parent is not None
    for result, value in zip(op.results, yielded(block)):
        if result.name_hint and isinstance(value.owner, Operation) and value.owner.parent is block:
            value.name_hint = result.name_hint
        result.replace_all_uses_with(value)
    for child in list(block.ops)[:-1]:
        child.detach()
        if role_of(op) != Role.FORWARD:
            set_role(child, role_of(op))
        op.parent.insert_op_before(child, op)
    discard(op)


def checked_yield(op: Operation, region: Region, role: str) -> list[Attribute]:
    """The types that a region yields."""
    if len(region.blocks) != 1 or not isinstance(region.block.last_op, YieldOp):
        refuse(op, f"the {role} must be one block that ends in pir.yield")
    return [value.type for value in yielded(region.block)]


class _RegionEffects(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance] | None:
        return outward_effects(op, {}, blocks_of(op))


def _check_condition(op: Operation, type_: Attribute, role: str) -> None:
    if is_tensor(type_):
        meta = tensor_meta(type_)
        size = math.prod(size for size in meta.dims or () if size != DYNAMIC)
        if meta.dtype == dtypes.bool_ and size == 1:
            return
    refuse(op, f"the {role} must be a tensor of one i1, not {type_}")


class _BranchFlow(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        branches = list(blocks_of(op))
        yields = [Sender(terminator_of(branch)) for branch in branches]
        return Flow(op, Runs.EXACTLY_ONE, branches, [Route(yields, [op.results], "the branches")])


class _LoopFlow(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        body = op.regions[0].block
        senders = [Sender(op, 1), Sender(terminator_of(body), 1)]
        carried = Route(senders, [body.args, op.results], "the initial and next values")
        return Flow(op, Runs.REPEATEDLY, [body], [carried])


@irdl_op_definition
class IfOp(IRDLOperation):
    """Runs one of two regions, which use outer values directly."""

    name = "pir.if"
    condition = operand_def()
    outputs = var_result_def()
    then_region = region_def()
    else_region = region_def()
    traits = traits_def(_BranchFlow(), _RegionEffects(), Canonicalizes(), DefinedBeforeUse())

    def __init__(
        self, condition: SSAValue, types: Sequence[Attribute], then: Block, otherwise: Block
    ) -> None:
        regions = [Region(then), Region(otherwise)]
        super().__init__(operands=[condition], result_types=[types], regions=regions)

    def verify_(self) -> None:
        _check_condition(self, self.condition.type, "condition")
        for region, role in zip(self.regions, ("then", "else")):
            types = checked_yield(self, region, f"{role} region")
            if region.block.args:
                refuse(self, f"the {role} region takes no arguments")
            check_types(self, types, f"'{role}' value", self.result_types, "result")

    def print(self, printer: Printer) -> None:
        print_call(printer, self)
        printer.print_string(" ")
        printer.print_region(self.then_region)
        printer.print_string(" else ")
        printer.print_region(self.else_region)

    @classmethod
    def parse(cls, parser: Parser) -> IfOp:
        operands, types, attributes = parse_call(parser)
        regions = [parser.parse_region()]
        parser.parse_keyword("else")
        regions.append(parser.parse_region())
        return cls.create(
            operands=operands, result_types=types, attributes=attributes, regions=regions
        )


@irdl_op_definition
class WhileOp(IRDLOperation):
    """Runs its body while the condition holds. The body yields the next condition first."""

    name = "pir.while"
    condition = operand_def()
    initial = var_operand_def()
    outputs = var_result_def()
    body = region_def()
    traits = traits_def(_LoopFlow(), _RegionEffects(), Canonicalizes(), DefinedBeforeUse())

    def __init__(self, condition: SSAValue, initial: Sequence[SSAValue], body: Block) -> None:
        super().__init__(
            operands=[condition, initial], result_types=[body.arg_types], regions=[Region(body)]
        )

    def verify_(self) -> None:
        _check_condition(self, self.condition.type, "condition")
        types = checked_yield(self, self.body, "body")
        if not types:
            refuse(self, "the body must yield the next condition first")
        _check_condition(self, types[0], "first yielded value")
        for op in self.body.ops:
            if op.has_trait(Frees, value_if_unregistered=False) and not all(
                self.is_ancestor(value.owner) for value in op.operands
            ):
                refuse(op, "a loop cannot free a value from outside: its next trip may need it")
        carried = self.body.block.arg_types
        check_types(self, self.operand_types[1:], "initial value", carried, "loop value")
        check_types(self, types[1:], "next value", carried, "loop value")
        check_types(self, carried, "loop value", self.result_types, "result")

    def print(self, printer: Printer) -> None:
        print_call_with_body(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> WhileOp:
        return parse_call_with_body(parser, cls)

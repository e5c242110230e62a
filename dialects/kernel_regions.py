"""The ops of `pd_kernel` whose regions become machine code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from xdsl.ir import Block, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsolatedFromAbove, NoMemoryEffect

from .pir.control import checked_yield, yielded
from .syntax import parse_call_with_body, print_call_with_body
from .verification import DefinedBeforeUse, check_types


class _Outlined(IRDLOperation):
    """A pure function of its operands, which arrive as the arguments of its one block."""

    inputs = var_operand_def()
    outputs = var_result_def()
    body = region_def()
    traits = traits_def(NoMemoryEffect(), IsolatedFromAbove(), DefinedBeforeUse())

    @classmethod
    def around(cls, block: Block, inputs: Sequence[SSAValue]) -> Self:
        types = [value.type for value in yielded(block)]
        return cls.create(operands=inputs, result_types=types, regions=[Region(block)])

    def verify_(self) -> None:
        types = checked_yield(self, self.body, "body")
        check_types(self, self.operand_types, "operand", self.body.block.arg_types, "argument")
        check_types(self, types, "yielded value", self.result_types, "result")

    def print(self, printer: Printer) -> None:
        print_call_with_body(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return parse_call_with_body(parser, cls)


@irdl_op_definition
class FusedOp(_Outlined):
    """One kernel. Of the values in its body, only those that it yields reach memory."""

    name = "pd_kernel.fused"


@irdl_op_definition
class NativeOp(_Outlined):
    """One call from Python: kernels, with the branches, loops and stacks around them."""

    name = "pd_kernel.native"

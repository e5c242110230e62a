"""`pir.host_call`: a call from a program back into the Python process that made it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.ir import Attribute, Data, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    prop_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind

from ..syntax import parse_call, print_call
from ..types import is_tensor
from ..verification import DefinedBeforeUse, refuse
from ..walking import discard


@dataclass(frozen=True, eq=False)
class HostFunction:
    """Two of one name may differ, so each is equal only to itself, and cse merges no others."""

    name: str
    call: Callable[[Sequence[Any]], list[Any]] | None = None
    """From arrays to arrays. Text holds only the name, so one that was parsed has none."""


@irdl_attr_definition
class HostFunctionAttr(Data[HostFunction]):
    name = "pir.host_function"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> HostFunction:
        with parser.in_angle_brackets():
            return HostFunction(parser.parse_str_literal())

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string_literal(self.data.name)


class _EffectUnlessResults(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        return set() if op.results else {EffectInstance(MemoryEffectKind.WRITE)}


@irdl_op_definition
class HostCallOp(IRDLOperation):
    """
    ```mlir
    %y = pir.host_call "J0.forward"(%x) : (!t) -> !t
    pir.host_call "print"(%y) : (!t) -> ()
    ```
    One with results is taken for a pure function. One without is there for its effect, and stays.
    """

    name = "pir.host_call"
    callee = prop_def(HostFunctionAttr)
    inputs = var_operand_def()
    outputs = var_result_def()
    traits = traits_def(_EffectUnlessResults(), DefinedBeforeUse())

    def __init__(
        self, callee: HostFunction, inputs: Sequence[SSAValue], types: Sequence[Attribute]
    ) -> None:
        super().__init__(
            operands=[inputs], result_types=[types], properties={"callee": HostFunctionAttr(callee)}
        )

    @property
    def label(self) -> str:
        return f"the host call of {self.callee.data.name}"

    def verify_(self) -> None:
        for type_ in (*self.operand_types, *self.result_types):
            if not is_tensor(type_):
                refuse(self, f"it takes and gives only tensors, not {type_}")

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.callee.data.name)
        print_call(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> HostCallOp:
        callee = HostFunction(parser.parse_str_literal())
        operands, types, attributes = parse_call(parser)
        op = cls(callee, operands, types)
        op.attributes = attributes
        return op


def is_message(op: Operation) -> bool:
    return isinstance(op, HostCallOp) and not op.results


def drop_messages(ops: Sequence[Operation]) -> None:
    """For code that runs a second time, and must not print again."""
    for op in filter(is_message, ops):
        discard(op)

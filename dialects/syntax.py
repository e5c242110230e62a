"""Pieces of custom syntax that several ops share."""

from collections.abc import Sequence
from typing import TypeVar

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer

_Op = TypeVar("_Op", bound=Operation)


def print_signature(printer: Printer, op: Operation) -> None:
    """`{attributes} : (operand types) -> result types`"""
    printer.print_op_attributes(op.attributes)
    printer.print_string(" : ")
    printer.print_function_type(op.operand_types, op.result_types)


def parse_signature(
    parser: Parser, operands: Sequence[UnresolvedOperand]
) -> tuple[Sequence[SSAValue], Sequence[Attribute], dict[str, Attribute]]:
    """The operands, result types and attributes."""
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    position = parser.pos
    signature = parser.parse_function_type()
    resolved = parser.resolve_operands(operands, signature.inputs.data, position)
    return resolved, signature.outputs.data, attributes


def print_call(printer: Printer, op: Operation) -> None:
    """`(operands) {attributes} : (operand types) -> result types`"""
    printer.print_operands(op.operands)
    print_signature(printer, op)


def parse_call(
    parser: Parser,
) -> tuple[Sequence[SSAValue], Sequence[Attribute], dict[str, Attribute]]:
    return parse_signature(parser, parser.parse_op_args_list())


def parse_defined(parser: Parser) -> SSAValue:
    """An operand whose type is not repeated, so that it must be defined above."""
    operand = parser.parse_unresolved_operand()
    defined = parser.ssa_values.get(operand.operand_name, ())
    if operand.index >= len(defined):
        parser.raise_error(f"%{operand.operand_name} is used before its definition", operand.span)
    return defined[operand.index]


def print_call_with_body(printer: Printer, op: Operation) -> None:
    print_call(printer, op)
    printer.print_string(" ")
    printer.print_region(op.regions[0])


def parse_call_with_body(parser: Parser, kind: type[_Op]) -> _Op:
    operands, types, attributes = parse_call(parser)
    regions = [parser.parse_region()]
    return kind.create(
        operands=operands, result_types=types, attributes=attributes, regions=regions
    )

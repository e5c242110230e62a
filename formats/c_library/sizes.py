"""A `SizeProgram` in LLVM IR, for a library whose inputs have open sizes."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from xdsl_pir.ops.size_programs import LARGEST_ENTRY, LARGEST_REGISTER, SizeProgram
from xdsl_pir.ops.symbolic import LARGEST_SYMBOL
from xdsl_pir.passes.native.codegen.code import I1, I64, POINTER, Module, Pointer, Register

from .processors import portable_function

_RELATIONS = {"eq": Register.equals, "ne": Register.differs, "ge": Register.__ge__}


def _is_within(number: Register, most: int) -> Register:
    return (number >= -most) & (number <= most)


def define_measure(module: Module, program: SizeProgram, symbols: Sequence[tuple[int, int]]) -> str:
    """`measure(shapes, table)` fills the table, and tells whether the code serves these sizes.

    `symbols` has the input and the axis of each."""
    code = portable_function(module, (POINTER, POINTER), I1)
    code.attributes += " optnone"  # It is long, and has no loop.
    shapes, table = Pointer(code.parameters[0], POINTER), Pointer(code.parameters[1], I64)
    registers = []
    for number, axis in symbols:
        with code.when((shape := (shapes + number).load()).is_null()):
            code.leave(code.constant(I1, False))
        registers.append((Pointer(shape, I64) + axis).load())
    holds = [(size - 1).below(LARGEST_SYMBOL) for size in registers]
    registers += map(code.index, program.constants)
    for name, *operands in program.steps:
        a, b = (registers[each] for each in operands)
        if name == "floordiv":
            holds.append(b > 0)
            quotient = code.binary("sdiv", a, b := b.apply("smax", 1))
            registers.append(quotient - (quotient * b > a).cast("zext", "i64"))
        elif name == "max":
            registers.append(a.apply("smax", b))
        else:
            # Wide enough for any product, so that an overflow shows.
            a, b = (each.cast("sext", "i128") for each in (a, b))
            exact = code.binary(name, a, b)
            holds.append(_is_within(exact, LARGEST_REGISTER))
            registers.append(exact.cast("trunc", "i64"))
    holds += [_RELATIONS[name](registers[a], registers[b]) for name, a, b in program.guards]
    for slot, register in enumerate(program.table):
        (table + slot).store(registers[register])
        holds.append(_is_within(registers[register], LARGEST_ENTRY))
    code.leave(reduce(and_, holds))
    return module.define(code, "measure")

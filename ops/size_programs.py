"""Evaluates symbolic sizes when a run begins: checks the guards, and fills a table of numbers."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .errors import NotStaticError
from .symbolic import LARGEST_SYMBOL, SizeSpace, Terms, is_symbolic, simplified, terms_of

LARGEST_REGISTER, LARGEST_ENTRY = 2**63 - 1, 2**53
"""Inputs that lead to larger numbers are refused, so that compiled code cannot overflow."""

_ARITHMETIC = {"add": operator.add, "mul": operator.mul, "floordiv": operator.floordiv, "max": max}
_RELATIONS = {"eq": operator.eq, "ne": operator.ne, "ge": operator.ge}

Step = tuple[str, int, int]
"""An operation or a relation, and the registers of its operands."""
Pattern = Sequence[int]
"""The shapes that an input may have: a number is a size, and `~n` stands for the nth symbol."""


def symbols_in(shapes: Sequence[Sequence[int]], patterns: Sequence[Pattern]) -> list[int] | None:
    """None unless the shapes match."""
    symbols: dict[int, int] = {}
    for shape, pattern in zip(shapes, patterns):
        if len(shape) != len(pattern):
            return None
        for size, wanted in zip(shape, pattern):
            if size != (wanted if wanted >= 0 else symbols.setdefault(wanted, size)):
                return None
    return list(symbols.values())


class SizeProgram(NamedTuple):
    """Plain data. The registers are the symbols, the constants, and the result of each step."""

    constants: Sequence[int]
    steps: Sequence[Step]
    guards: Sequence[Step]
    table: Sequence[int]
    """The register of each entry."""

    def run(self, symbols: Sequence[int]) -> list[int] | None:
        """The table, or None if the code does not serve these sizes."""
        if not all(0 < size <= LARGEST_SYMBOL for size in symbols):
            return None
        registers = [*symbols, *self.constants]
        append = registers.append
        try:
            for name, a, b in self.steps:
                append(_ARITHMETIC[name](registers[a], registers[b]))
        except ZeroDivisionError:
            return None
        if max(map(abs, registers), default=0) > LARGEST_REGISTER:
            return None
        if not all(_RELATIONS[name](registers[a], registers[b]) for name, a, b in self.guards):
            return None
        table = [registers[register] for register in self.table]
        return table if max(map(abs, table), default=0) <= LARGEST_ENTRY else None


class SizeTable:
    """Collects the sizes that compiled code and numpy's ops will need."""

    def __init__(self, space: SizeSpace) -> None:
        self.space = space
        self._entries: list[Terms] = []
        self._slots: dict[Terms, int] = {}

    def slot(self, size: int) -> int:
        if (terms := terms_of(size)) not in self._slots:
            self._slots[terms] = self.slots_in_a_row([size])
        return self._slots[terms]

    def reference(self, size: int) -> int:
        """A size as plain data: a number stands for itself, and `~n` for entry n."""
        return ~self.slot(size) if is_symbolic(size := simplified(size)) else size

    def slots_in_a_row(self, sizes: Iterable[int]) -> int:
        """Gives the first."""
        first = len(self._entries)
        self._entries += map(terms_of, sizes)
        return first

    def program(self) -> SizeProgram:
        """Ask last: any use of a size may add a guard. It serves the example, or else refuses."""
        writer = _Writer(self.space)
        table = [*map(writer.formula, self._entries)]
        zero = writer.formula(())
        guards = [(relation, writer.formula(terms), zero) for relation, terms in self.space.guards]
        # Only now is it known how many constants stand ahead of the steps' results.
        starts = {"symbol": 0, "constant": writer.symbols}
        starts["step"] = writer.symbols + len(writer.constants)

        def number(register: _Register) -> int:
            return starts[register[0]] + register[1]

        steps, checks = (
            [(name, number(a), number(b)) for name, a, b in each] for each in (writer.steps, guards)
        )
        program = SizeProgram(list(writer.constants), steps, checks, [*map(number, table)])
        if program.run([atom.hint for atom in self.space.atoms[: writer.symbols]]) is None:
            raise NotStaticError("a number that is computed from open sizes is too large")
        return program


_Register = tuple[str, int]


class _Writer:
    """Equal steps are written once. The symbols are a space's first atoms."""

    def __init__(self, space: SizeSpace) -> None:
        self._atoms = space.atoms
        self.symbols = sum(atom.kind == "symbol" for atom in space.atoms)
        self.constants: dict[int, int] = {}
        self.steps: dict[tuple[str, _Register, _Register], int] = {}
        self._registers: dict[int, _Register] = {n: ("symbol", n) for n in range(self.symbols)}

    def formula(self, terms: Terms) -> _Register:
        total = None
        for monomial, coefficient in reversed(terms):
            factors = [*map(self._atom, monomial)]
            factors += [self._constant(coefficient)] if coefficient != 1 or not factors else []
            term = factors[0]
            for factor in factors[1:]:
                term = self._step("mul", term, factor)
            total = term if total is None else self._step("add", total, term)
        return total or self._constant(0)

    def _atom(self, number: int) -> _Register:
        # A buffer plan nests maxima deeply, so this keeps a stack of its own.
        pending = [number]
        while pending:
            kind, operands, *_ = self._atoms[pending[-1]]
            inner = (n for terms in operands for monomial, _ in terms for n in monomial)
            if pending[-1] in self._registers:
                pending.pop()
            elif missing := [n for n in inner if n not in self._registers]:
                pending += missing
            else:
                self._registers[pending.pop()] = self._step(kind, *map(self.formula, operands))
        return self._registers[number]

    def _constant(self, value: int) -> _Register:
        return "constant", self.constants.setdefault(value, len(self.constants))

    def _step(self, name: str, a: _Register, b: _Register) -> _Register:
        return "step", self.steps.setdefault((name, a, b), len(self.steps))

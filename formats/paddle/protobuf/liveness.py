"""Finds which variables each `while`, `conditional_block` and `pylayer` must hand on.

The lists of inputs and outputs that these ops have in a file are not reliable, so their blocks are
read instead. A variable that nothing reads afterwards is not handed on: it may change its type.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Set

from .program import OldBlock, OldOp, OldProgram, names_in

CONDITIONS = {"while": "Condition", "conditional_block": "Cond"}

_GRADIENT = re.compile(r"(?:grad/)*(.+)@GRAD.*", re.DOTALL)


def primal_of(name: str) -> str | None:
    """The variable that this one is a gradient of, or a part of that gradient."""
    return found[1] if (found := _GRADIENT.fullmatch(name)) else None


class Liveness:
    """Its dicts of None are sets in the order of first use, which makes the IR reproducible."""

    def __init__(self, program: OldProgram) -> None:
        self.reads: dict[OldBlock, dict[str, None]] = {}
        """The variables whose value from before the block it may use."""
        self.writes: dict[OldBlock, dict[str, None]] = {}
        self.locals: dict[OldBlock, list[str]] = {}
        """The variables that start afresh each time the block runs."""
        self.results: dict[OldOp, list[str]] = {}
        self.assignments = Counter(
            name
            for block in program.main.walk()
            for op in block.ops
            if not op.blocks
            for name in names_in(op.outputs)
        )
        self._runs_pylayer_backward = any(op.type == "pylayer_grad" for op in program.main.ops)
        """Then a backward block also runs outside its layer, and needs what the forward saved."""
        self._declared = Counter(program.persistable.keys())
        self._summarize(program.main)

    def read_by(self, op: OldOp) -> list[str]:
        if not op.blocks:
            changed = op.outputs.get("Out", []) if op.type == "write_to_array" else []
            return [*names_in(op.inputs), *changed]
        own = op.inputs.get(CONDITIONS.get(op.type, "Input"), [])
        return [*own, *self._outer(op.blocks[0], self.reads), *self.saved_by(op)]

    def written_by(self, op: OldOp) -> list[str]:
        return self._outer(op.blocks[0], self.writes) if op.blocks else names_in(op.outputs)

    def saved_by(self, op: OldOp) -> list[str]:
        """What a pylayer's backward reads, other than the gradients that it is given."""
        outputs = set(op.outputs.get("Out", ()))
        read = (name for block in op.blocks[1:] for name in self.reads[block])
        return [name for name in read if primal_of(name) not in outputs]

    def _outer(self, block: OldBlock, names: dict[OldBlock, dict[str, None]]) -> list[str]:
        own = set(self.locals[block])
        return [name for name in names[block] if name not in own]

    def _summarize(self, block: OldBlock) -> None:
        self.locals[block] = [name for name in block.variables if not self._declared[name]]
        self._declared.update(self.locals[block])
        reads, writes = self.reads.setdefault(block, {}), self.writes.setdefault(block, {})
        certain: set[str] = set()
        for op in block.ops:
            for nested in op.blocks:
                self._summarize(nested)
            reads.update((name, None) for name in self.read_by(op) if name not in certain)
            writes.update(dict.fromkeys(self.written_by(op)))
            certain.update(self._overwritten_by(op))
        self._declared.subtract(self.locals[block])

    def _overwritten_by(self, op: OldOp) -> list[str]:
        """A loop or a branch may not run, and then its variables keep their values."""
        return [] if op.blocks and op.type in CONDITIONS else names_in(op.outputs)

    def find_results(self, block: OldBlock, wanted: Iterable[str]) -> None:
        """Fill `results`, given the variables that are read after the block."""
        live = set(wanted)
        for op in reversed(block.ops):
            if op.blocks:
                self._find_results_of(op, live)
            live.difference_update(self._overwritten_by(op))
            live.update(self.read_by(op))

    def _find_results_of(self, op: OldOp, live: Set[str]) -> None:
        body, *backward = op.blocks
        again = set(self._outer(body, self.reads) if op.type == "while" else ())
        results = [name for name in self.written_by(op) if name in live or name in again]
        if op.type == "pylayer":
            saved = self.saved_by(op) if self._runs_pylayer_backward else ()
            results += (name for name in saved if name in self.writes[body])
            results = list(dict.fromkeys([*filter(None, op.outputs.get("Out", ())), *results]))
        self.results[op] = results
        self.find_results(body, [*results, *op.inputs.get("Condition", ()), *self.saved_by(op)])
        for block in backward:
            self.find_results(block, filter(primal_of, self.writes[block]))

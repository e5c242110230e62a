"""Finds the variables of a Paddle program, whose in-place ops change a value under its old id."""

from __future__ import annotations

from dataclasses import dataclass, field

from xdsl_pir.ops.registry import OpDef, all_ops

from .tree import PaddleBlock, PaddleOp, ValueId

RANDOM = "the random state"
"""The variable that every random op reads and advances."""

_RENAMED = {"pd_op.shadow_feed": "assign", "pd_op.print": "assign"}


def is_blind_gradient(op: PaddleOp) -> bool:
    """Paddle's programs do not tell this op which elements were set, and it just copies."""
    return (
        op.name == "pd_op.set_value_grad" and len(op.operands) == 1 and "axes" not in op.attributes
    )


def entry_for(op: PaddleOp) -> OpDef | None:
    """The table entry that an op, or its pure form, is."""
    dialect, _, name = op.name.partition(".")
    if dialect not in ("pd_op", "custom_op"):
        return None
    if is_blind_gradient(op):
        name = "assign"
    ops = all_ops()
    found = ops.get(_RENAMED.get(op.name, name)) or ops.get(name.removesuffix("_"))
    return None if found is None or found.spec.hand_written else found


def draws(op: PaddleOp, entry: OpDef) -> bool:
    """Whether the op needs the random state."""
    if "random" not in entry.spec.traits:
        return False
    get = op.attributes.get
    idle = get("is_test") is True or 0 in (get("dropout_prob"), get("dropout"))
    return not (idle and entry.spec.inputs[-1].optional)


def overwrites(op: PaddleOp, entry: OpDef | None) -> list[tuple[int, int]]:
    """(operand, result) positions: the operand's variable takes the result's value."""
    if entry is None:  # Later uses must depend on an unknown op, or passes would drop it.
        return [(0, 0)] if op.name.endswith("_") and op.results else []
    if op.name in ("pd_op.assign_value_", "pd_op.array_pop") and op.results:
        return [(0, 0)]
    if not op.name.endswith("_") or entry.name == "share_data" or _only_observes(op, entry):
        return []
    outputs = [output.name for output in entry.spec.outputs]
    pairs = [(entry.spec.position[a], outputs.index(b)) for a, b in entry.spec.inplace]
    return [(a, b) for a, b in pairs if a < len(op.operands) and b < len(op.results)]


def _only_observes(op: PaddleOp, entry: OpDef) -> bool:
    """Whether the op leaves its statistics as they are."""
    get = op.attributes.get
    tests = get("is_test") is True and not get("trainable_statistics")
    return "observing" in entry.spec.traits and (tests or get("use_global_stats") is True)


@dataclass
class Footprint:
    """The outer variables that an op's regions read and change, in order of first use."""

    reads: dict[ValueId, None] = field(default_factory=dict)
    writes: dict[ValueId, None] = field(default_factory=dict)


class Variables:
    def __init__(self, program: PaddleBlock) -> None:
        self._aliases: dict[ValueId, ValueId] = {}
        self._defined: set[ValueId] = set(program.args)
        self._footprints: dict[int, Footprint] = {}
        self.uses_random = RANDOM in self._scan(program, Footprint()).reads

    def of(self, value: ValueId) -> ValueId:
        return self._aliases.get(value, value)

    def footprint(self, op: PaddleOp) -> Footprint:
        return self._footprints[id(op)]

    def _scan(self, block: PaddleBlock, outer: Footprint) -> Footprint:
        local = set(block.args)
        for op in block.ops:
            used = Footprint(dict.fromkeys(self.of(v) for v in op.operands if v is not None))
            inner = self._footprints[id(op)] = Footprint()
            for nested in op.blocks:
                self._define(op, nested.args)
                self._scan(nested, inner)
            used.reads |= inner.reads
            used.writes |= inner.writes
            self._define(op, op.results)
            if (entry := entry_for(op)) and draws(op, entry):
                used.reads[RANDOM] = used.writes[RANDOM] = None
            for operand, result in overwrites(op, entry):
                if op.operands and (target := op.operands[operand]) is not None:
                    self._aliases[op.results[result]] = self.of(target)
                    used.writes[self.of(target)] = None
            local.update(op.results)
            outer.reads.update((v, None) for v in used.reads if v not in local)
            outer.writes.update((v, None) for v in used.writes if v not in local)
        return outer

    def _define(self, op: PaddleOp, values: list[ValueId]) -> None:
        for value in values:
            if value in self._defined:
                raise op.error(f"the value {show(value)} is defined twice")
            self._defined.add(value)


def show(value: ValueId) -> str:
    return f"%{value}" if isinstance(value, int) else value

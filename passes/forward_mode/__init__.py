"""Forward-mode differentiation.

`forward-mode{wrt=x of=y}` computes a tangent beside each value between the two:
```mlir
%x = pd_op.data "x"         %x = pd_op.data "x"
%y = pd_op.exp(%x)     =>   %dx = pd_op.data "x@TANGENT" {defaults_to_ones}
pd_op.fetch "y" = %y        %y = pd_op.exp(%x)
                            %dy = pd_op.multiply(%dx, %y)
                            pd_op.fetch "y" = %y
                            pd_op.fetch "y@TANGENT" = %dy
```
No op has a rule for this. `sweep` transposes each one's gradient rules, and `pylayers` a layer's
backward, so the two modes always agree.
"""

from dataclasses import dataclass
from itertools import count

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.types import is_differentiable, is_tensor
from xdsl_pir.ops.errors import PirError

from ..autodiff import prepare, seed_for
from ..entry import entry_of
from .sweep import add_tangents


@dataclass(frozen=True)
class ForwardMode(ModulePass):
    name = "forward-mode"

    wrt: tuple[str, ...]
    """Inputs, parameters or other named values. Each gets an input `NAME@TANGENT`."""
    of: tuple[str, ...] = ()
    """Default: every floating-point output. Each gets an output `NAME@TANGENT`."""
    func: str | None = None

    @collector_paused()
    def apply(self, ctx: Context, op: ModuleOp) -> None:
        entry = entry_of(op, self.func)
        prepare(entry)
        outputs = entry.outputs()
        names = entry.names() | outputs
        of = self.of or [name for name, value in outputs.items() if _has_tangent(value)]
        if not of:
            raise PirError("forward-mode: the program has no floating-point tensor as an output")
        if not self.wrt:
            raise PirError("forward-mode: name the inputs or parameters that move, with wrt=")
        sources = {name: _moving(names | entry.inputs(), name) for name in self.wrt}
        targets = {name: _moving(names, name) for name in of}
        taken = set(names)

        def tangent_name(name: str) -> str:
            spellings = (f"{name}@TANGENT{number if number > 1 else ''}" for number in count(1))
            taken.add(free := next(spelling for spelling in spellings if spelling not in taken))
            return free

        seeds: list[tuple[SSAValue, SSAValue]] = []
        for name, value in sources.items():
            owner = value.owner
            following = owner.next_op if isinstance(owner, Operation) else entry.block.first_op
            emitter = Emitter(entry.block, following)
            seeds.append((value, seed_for(entry, tangent_name(name), value, emitter)))
        for name, tangent in zip(
            targets, add_tangents(entry.emitter(), seeds, [*targets.values()])
        ):
            entry.add_output(tangent_name(name), tangent)


def _has_tangent(value: SSAValue) -> bool:
    return is_tensor(value.type) and is_differentiable(value.type)


def _moving(names: dict[str, SSAValue], name: str) -> SSAValue:
    if not _has_tangent(value := find_value(names, name)):
        raise PirError(f"forward-mode: {name!r} is {value.type}, not a floating-point tensor")
    return value

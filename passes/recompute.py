"""Lets the backward compute elementwise values again, where that is cheaper than saving them.

```mlir
%s = pd_op.add(%x, %b)                      %s = pd_op.add(%x, %b)
%y = pd_op.sin(%s)                     =>   %y = pd_op.sin(%s)
%c = pd_op.cos(%s) {role = "backward"}      %0 = pd_op.add(%x, %b) {role = "backward"}
                                            %c = pd_op.cos(%0) {role = "backward"}
```
In a fused kernel, arithmetic costs less than a trip to memory. A value is computed again if that
needs no more saved bytes than it has itself, unless the forward must put it in memory anyway.
Run this after `inline-pylayer`, and no `cse` between it and `split-training`.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import Role, set_role
from xdsl_pir.dialects.pd_op.generated import PowOp

from .autodiff.saving import is_constant, redirect, uses_from
from .eager_deletion import remove_frees
from .entry import concerns_us, program_of
from .native.tensors import bytes_of, has_entry_trait, is_native_tensor
from .roles import roles_of

_FREE_BYTES = 1 << 14
"""Handing over a tensor costs about as much as computing this much of it."""


@dataclass(frozen=True)
class Recompute(ModulePass):
    name = "recompute"

    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if concerns_us(op):
            recompute(op, self.func)


def recompute(module: ModuleOp, function: str | None = None) -> None:
    remove_frees(module)
    block = (entry := program_of(module, function)).block
    roles, end = roles_of(entry), entry.emitter()
    later = [op for op in block.ops if roles[op] != Role.FORWARD and op is not end.before]
    uses = {v: found for v, found in uses_from(block, later).items() if _is_forward(v, roles)}
    needed = {
        value
        for value, found in uses.items()
        if any(not isinstance(op, pd_op.TableOp) or op.reads_data_of(i) for op, i in found)
    }
    at_hand: set[SSAValue] = set(block.args)
    """What the backward has anyway."""
    leaves: dict[SSAValue, set[SSAValue]] = {}
    """For each elementwise value, what else would have to be saved to compute it."""
    again: set[SSAValue] = set()
    for op in block.ops:
        if roles[op] != Role.FORWARD:
            continue
        if _is_elementwise(op) and not _is_expensive(op):
            parts = (leaves.get(x, {x}) for x in op.operands if x not in at_hand)
            missing = set().union(*parts) - at_hand
            if sum(map(bytes_of, missing)) <= bytes_of(value := op.results[0]):
                leaves[value] = missing
                if value in needed and not _is_stored_anyway(value, roles):
                    again.add(value)
                    at_hand |= missing
        for value in op.results:
            is_source = isinstance(op, pd_op.DataOp | pir.ParameterOp) or is_constant(value)
            if value in needed or is_source:
                at_hand.add(value)
    for op in reversed(block.ops):
        if op.results and op.results[0] in again:
            again.update(x for x in op.operands if x in leaves and x not in needed)
    copies: dict[SSAValue, SSAValue] = {}
    for op in [op for op in block.ops if op.results and op.results[0] in again]:
        copy = op.clone(copies)
        set_role(copy, Role.BACKWARD)
        end.insert(copy)
        redirect(uses.get(op.results[0], []), copy.results[0])
    if copies:
        # The backward follows the copies, which follow the whole forward.
        for op in later:
            op.detach()
            end.insert(op)


def _is_forward(value: SSAValue, roles: dict[Operation, Role]) -> bool:
    return roles.get(value.owner) == Role.FORWARD  # type: ignore[arg-type]


def _is_elementwise(op: Operation) -> bool:
    return (
        has_entry_trait(op, "elementwise")
        and len(op.results) == 1
        and all(is_native_tensor(value.type) for value in (*op.operands, *op.results))
    )


def _is_expensive(op: Operation) -> bool:
    """Whether computing it again costs more than a trip to memory."""
    is_general_power = isinstance(op, PowOp) and op.argument("y") not in (2, 3)
    is_slow = has_entry_trait(op, "expensive") or is_general_power
    return is_slow and bytes_of(op.results[0]) > _FREE_BYTES


def _is_stored_anyway(value: SSAValue, roles: dict[Operation, Role]) -> bool:
    """Whether it is large, and the forward passes it to more than elementwise ops and sums."""
    users = [use.operation for use in value.uses]
    return bytes_of(value) > _FREE_BYTES and not all(
        roles.get(user, Role.FORWARD) != Role.FORWARD
        or _is_elementwise(user)
        or has_entry_trait(user, "summing")
        for user in users
    )

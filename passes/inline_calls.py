"""Replaces each `func.call` by a copy of its callee's body.

```mlir
func.func private @twice(%a: f64) -> f64 {
  %s = arith.addf %a, %a : f64           =>    %y = arith.addf %x, %x : f64
  func.return %s : f64
}
%y = func.call @twice(%x)
```
A call stays if its callee is recursive, is only declared, or has several blocks. A private function
goes once its last call has.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects.calls import (
    callee_of,
    calls_in,
    is_private,
    is_recursive,
    reached_from,
    references_to,
)
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of, stops_gradient
from xdsl_pir.dialects.walking import discard, ops_between, replace_op

from .eager_deletion import remove_frees

_MOST_OPS = 2_000_000
"""Functions that each call the next one twice make a program of exponential size."""


@dataclass(frozen=True)
class InlineCalls(ModulePass):
    name = "inline-calls"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        called = reached_from(op)
        inline_calls(op)
        drop_uncalled(filter(is_private, called))


def inline_calls(root: Operation | Block, calls: Iterable[func.CallOp] | None = None) -> None:
    """These of its calls, or else all; and those that they bring with them."""
    if not (pending := list(calls_in(root) if calls is None else calls)):
        return
    remove_frees(root)
    sizes = {each: len(list(each.walk())) for each in reached_from(*pending) if can_inline(each)}
    room = _MOST_OPS
    for call in pending:
        # A stopped gradient needs an op to stand on.
        is_stopped = any(map(stops_gradient, call.results))
        if (callee := callee_of(call)) is not None and callee in sizes and not is_stopped:
            if (room := room - sizes[callee]) < 0:
                raise error_at(call, f"inlining would make more than {_MOST_OPS:,} ops")
            before = call.prev_op
            results = inlined(call, callee, Emitter.ahead_of(call, role_of(call)))
            pending += [x for op in ops_between(before, call) for x in calls_in(op)]
            replace_op(call, results)


def can_inline(function: func.FuncOp) -> bool:
    return len(function.body.blocks) == 1 and not is_recursive(function)


def inlined(call: func.CallOp, callee: func.FuncOp, emitter: Emitter) -> Sequence[SSAValue]:
    """Emit the callee's ops, and give what it returns. They take on the call's role."""
    remove_frees(callee)
    return emitter.copy(callee.body.block, call.operands)


def drop_uncalled(functions: Iterable[func.FuncOp]) -> None:
    """Erase those of these functions that only others of them refer to."""
    dead = {function: references_to(function) for function in functions}
    while used := [
        function
        for function, users in dead.items()
        if not all(any(other.is_ancestor(user) for other in dead) for user in users)
    ]:
        dead = {function: users for function, users in dead.items() if function not in used}
    for function in dead:
        discard(function)

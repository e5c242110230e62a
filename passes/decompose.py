"""Replaces composite ops and `*_grad` ops by the ops that define them.

```mlir
%dx = pd_op.tanh_grad(%y, %dy)   =>   %0 = pd_op.multiply(%y, %y)
                                      ...
                                      %dx = pd_op.multiply(%dy, %2)
```
An op whose definition needs a size that is only known at run time stays whole.
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import role_of, stops_gradient
from xdsl_pir.dialects.types import fits, is_none, is_tensor
from xdsl_pir.dialects.verification import only_reads
from xdsl_pir.dialects.walking import discard, ops_between
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import as_results, can_decompose, decompose

from .eager_deletion import remove_frees


@dataclass(frozen=True)
class Decompose(ModulePass):
    name = "decompose"

    keep: tuple[str, ...] = ()
    """Ops that stay whole, such as `softmax`."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        remove_frees(op)
        decompose_ops(op, lambda found: found.definition.name not in self.keep)


def decompose_ops(root: Operation, chosen: Callable[[pd_op.TableOp], bool]) -> None:
    """Decompose the `chosen` ops, and the chosen ones among their parts."""
    pending = list(root.walk(reverse=True))
    while pending:
        op = pending.pop()
        if isinstance(op, pd_op.TableOp) and can_decompose(op.definition) and chosen(op):
            pending += reversed(decompose_op(op))


def decompose_op(op: pd_op.TableOp) -> list[Operation]:
    """The ops that have replaced `op`, or nothing if it must stay."""
    emitter, before = Emitter.ahead_of(op, role_of(op)), op.prev_op
    wanted = [not is_none(result.type) for result in op.results]
    replacements = {}
    try:
        with emitter.tracing():
            given = decompose(op.definition, emitter.arguments_of(op), wanted)
            for result, part in zip(op.results, as_results(op.definition, given)):
                value = emitter.unwrap(None if is_none(result.type) else part)
                if is_tensor(value.type) and stops_gradient(result):
                    value = emitter.call("share_data", (value,), [result.type]).results[0]
                elif is_tensor(value.type) and not fits(value.type, result.type):
                    value = emitter.call("assign", (value,), [result.type]).results[0]
                elif not fits(value.type, result.type) and result.first_use is not None:
                    raise NotStaticError("the parts' type is less precise than the op's")
                replacements[result] = value
    except (NotStaticError, OpError):
        return []
    for result, value in replacements.items():
        value.name_hint = value.name_hint or result.name_hint
        result.replace_all_uses_with(value)
    parts = ops_between(before, op)
    discard(op)
    for part in reversed(parts):
        if all(result.first_use is None for result in part.results) and only_reads(part):
            discard(part)
    return [part for part in parts if part.parent is not None]

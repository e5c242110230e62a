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

from .eager_deletion import remove_frees
from .lowering.legalize import legalize
from .lowering.target import Target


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
    legalize(root, Target("decompose", is_legal=lambda op: not chosen(op)))

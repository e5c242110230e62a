"""Replaces each `pir.pylayer` by its forward body. Run it after the last `autodiff`.

```mlir
%y = pir.pylayer(%x) {
^bb0(%inlet, %a):
  %t = pd_op.tanh(%a)          =>    %y = pd_op.tanh(%x)
  pir.tuple_push %inlet[%t]
  pir.yield %t
} backward { ... }
```
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pir.control import replace_by_block
from xdsl_pir.dialects.pir.pylayer import Lost
from xdsl_pir.dialects.walking import discard, drop_operands

from .eager_deletion import remove_frees


@dataclass(frozen=True)
class InlinePyLayer(ModulePass):
    name = "inline-pylayer"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        inline_pylayers(op)


def inline_pylayers(root: Operation | Block) -> None:
    remove_frees(root)
    for layer in [op for op in root.walk(region_first=True) if isinstance(op, pir.PyLayerOp)]:
        strip_backward(layer)
        for argument, operand in zip(layer.forward_args, layer.operands):
            argument.replace_all_uses_with(operand)
        replace_by_block(layer, layer.forward.block)


def strip_backward(layer: pir.PyLayerOp, why: Lost = "stripped") -> None:
    """Drop the backward region, with the inlet and the pushes into it."""
    if (inlet := layer.inlet) is not None:
        _drop_handle(inlet)
        layer.forward.block.erase_arg(inlet)
        layer.backward.erase_block(0, safe_erase=False)
        layer.set_lost_backward(why)


def _drop_handle(handle: SSAValue) -> None:
    while (use := handle.first_use) is not None:
        user = use.operation
        if isinstance(user, pir.PyLayerOp):
            argument = user.forward_args[use.index]
            _drop_handle(argument)
            user.forward.block.erase_arg(argument)
            drop_operands(user, [use.index])
        else:
            discard(user)

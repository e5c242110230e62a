"""Makes a program run on many samples at once.

`batch{over=x size=8}` gives the inputs in `over`, and every output, a first axis of samples:
```mlir
%x = pd_op.data "x" : tensor<3xf32>          %x = pd_op.data "x" : tensor<8x3xf32>
%y = pd_op.sum(%x) : ... -> tensor<f32>  =>  %y = pd_op.sum(%x, axis = [1]) : ... -> tensor<8xf32>
```
`variation` finds what differs between samples, and which ops must take one sample at a time.
`rewriting` then goes over the ops. It hands those of the table to `table_ops`, branches and loops
that samples take differently to `masking`, and the rest to the loops of `sample_loops`.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.signature import Declares
from xdsl_pir.dialects.types import is_none, is_tensor, tensor_meta
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC

from ..eager_deletion import remove_frees
from ..entry import Entry, FunctionEntry, entry_of
from .rewriting import batch_block
from .variation import is_exit


@dataclass(frozen=True)
class Batch(ModulePass):
    name = "batch"

    over: tuple[str, ...]
    """The inputs that hold one tensor for each sample. All samples share the others."""
    size: int | None = None
    """The number of samples. Default: any."""
    func: str | None = None

    @collector_paused()
    def apply(self, ctx: Context, op: ModuleOp) -> None:
        entry = entry_of(op, self.func)
        if not self.over:
            raise PirError("batch: name the inputs that hold the samples, with over=")
        if self.size is not None and self.size < 0:
            raise PirError(f"batch: the size must not be negative, but is {self.size}")
        sources = {name: find_value(entry.inputs(), name) for name in self.over}
        for name, value in sources.items():
            if not is_tensor(value.type) or tensor_meta(value.type).dims is None:
                raise PirError(f"batch: {name!r} is {value.type}, not a tensor of known rank")
        for name, value in entry.outputs().items():
            if not (is_tensor(value.type) or is_none(value.type)):
                raise PirError(f"batch: the output {name!r} is {value.type}, not a tensor")
        _prepare(entry)
        size = DYNAMIC if self.size is None else self.size
        batching = batch_block(entry.block, list(sources.values()), size)
        for each in filter(is_exit, list(entry.block.ops)):
            if not isinstance(each, pir.UpdateOp):
                batching.stack_operands(each, range(len(each.operands)))
            elif each.value in batching.stacked:
                raise error_at(each, f"each sample would give {each.key.data!r} another value")
        if isinstance(entry, FunctionEntry):
            entry.function.update_function_type()


def _prepare(entry: Entry) -> None:
    """Put the inputs first and the outputs last, so that no loop over samples would hold one."""
    block = entry.block
    for op in block.walk():
        if op.name.startswith("pd_kernel.") and op.name != "pd_kernel.free":
            raise error_at(op, "is already lowered; run batch before pd-op-to-kernel")
    remove_frees(block)
    ops = list(block.ops)
    if any(op.has_trait(Declares, value_if_unregistered=False) for op in ops):
        ops.sort(key=lambda op: is_exit(op) - isinstance(op, InputOp | pir.ParameterOp))
        for op in ops:
            op.detach()
        block.add_ops(ops)

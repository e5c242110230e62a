"""Lets a function write each update over the value that it replaces, as an optimizer's step should.

```mlir
%w = pir.parameter "w"                      %w = pir.parameter "w"
%new = pd_kernel.native(%g, %w) {...}  =>   %new = pd_kernel.native(%g, %w) {donors = [1]} {...}
pir.update "w" = %new                       pir.update "w" = %new
```
`donors` has, for each result, the operand whose memory the caller may pass for it, or -1. A run
that fails must leave its inputs as they were. So only the program's last function has donors, and
only for the kernels after the last one that may refuse its data. Run `outline-native` first.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, i64
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import DONORS, FusedOp, NativeOp
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.pd_op.literals import decode
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.ops.symbolic import same

from .buffers import replaces_in_step, root_of
from .kinds import Kind, kind_in_kernel
from .tensors import dtype_of, has_entry_trait, shape_of

NO_DONOR = -1


@dataclass(frozen=True)
class DonateBuffers(ModulePass):
    name = "donate-buffers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        work = [child for child in op.ops if not isinstance(child, OutputOp | pir.UpdateOp)]
        if not work or not isinstance(function := work[-1], NativeOp):
            return
        block = function.body.block
        # 1. The inputs that nothing but this function sees, not even as a view, by their names.
        operands = {
            source.key.data: index
            for index, value in enumerate(function.operands)
            if isinstance(source := value.owner, InputOp | pir.ParameterOp) and value.has_one_use()
        }
        # 2. When each value is last read, and from where on the function cannot fail.
        position = {child: index for index, child in enumerate(block.ops)}
        last_read = {root_of(x): at for child, at in position.items() for x in _read_by(child)}
        safe_from = max((at + 1 for child, at in position.items() if _may_fail(child)), default=0)
        # 3. An update takes its input's memory if its kernel comes after the last read, or is it.
        donors = [NO_DONOR] * len(function.results)
        for update in op.ops:
            if not (isinstance(update, pir.UpdateOp) and update.value.owner is function):
                continue
            index = function.results.index(update.value)
            if donors[index] != NO_DONOR or (donor := operands.pop(update.key.data, None)) is None:
                continue
            old, new = block.args[donor], root_of(yielded(block)[index])
            if not isinstance(kernel := new.owner, FusedOp) or not _is_like(old, update.value):
                continue
            at, read = position[kernel], last_read.get(old, -1)
            if at >= safe_from and (read < at or (read == at and replaces_in_step(old, new))):
                donors[index] = donor
        if set(donors) != {NO_DONOR}:
            function.attributes[DONORS] = DenseArrayBase.from_list(i64, donors)


def donations_of(function: NativeOp) -> list[tuple[int, int]]:
    """Each result that has a donor, with that operand."""
    donors = decode(function.attributes[DONORS]) if DONORS in function.attributes else ()
    return [(result, donor) for result, donor in enumerate(donors) if donor != NO_DONOR]


def _read_by(op: Operation) -> list[SSAValue]:
    return [*(op.operands if isinstance(op, FusedOp) else used_by(op))]


def _is_like(a: SSAValue, b: SSAValue) -> bool:
    return dtype_of(a) == dtype_of(b) and same(shape_of(a), shape_of(b))


def _may_fail(op: Operation) -> bool:
    """Kernels refuse only integers: an index out of range, or a divisor of 0."""
    if not isinstance(op, FusedOp):
        return not isinstance(op, OpCall | pir.YieldOp)
    return any(
        is_tensor(value.type) and dtype_of(value).kind in "iu"
        for child in op.body.block.ops
        if isinstance(child, OpCall) and kind_in_kernel(child) is not Kind.VIEW
        if has_entry_trait(child, "dividing") or not has_entry_trait(child, "total")
        for value in child.operands
    )

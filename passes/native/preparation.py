"""Splits off the work on weights that stay the same from run to run, to be done only once.

```mlir
%w = pd_op.data "w" {fixed}
%0 = pd_op.transpose(%w, perm = [1, 0])   =>   %0 = pd_op.data "prepared.0"
%y = pd_op.matmul(%x, %0)                      %y = pd_op.matmul(%x, %0)
```
So a pass that packs or folds weights emits ordinary ops on them.
"""

from collections.abc import Iterable
from itertools import count

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import FIXED
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp
from xdsl_pir.dialects.types import ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.symbolic import has_symbols

from .tensors import has_entry_trait, size_of, tensors_of

_MOST_SOURCES = 32
_MOST_GROWTH, _FREE_ELEMENTS = 16, 1 << 16
"""A packed filter is larger than its source, but a broadcast is not worth its memory."""


def mark_fixed(module: ModuleOp, inputs: Iterable[Operation]) -> None:
    """These and no others: only a back end knows, whatever a file says."""
    for op in module.ops:
        op.attributes.pop(FIXED, None)
    for op in inputs:
        op.attributes[FIXED] = UnitAttr()


def fixed_values(module: ModuleOp) -> set[SSAValue]:
    """Those that depend only on constants, and on inputs that are marked as fixed."""
    fixed: set[SSAValue] = set()
    for op in module.body.walk():
        if FIXED in op.attributes if isinstance(op, InputOp) else _keeps_fixed(op, fixed):
            fixed.update(op.results)
    return fixed


def is_weight(value: SSAValue) -> bool:
    """A quick look at whether one value is fixed, for while ops are being replaced."""
    found, is_fed = [value], False
    for op in (each.owner for each in found):
        if isinstance(op, InputOp) and FIXED in op.attributes:
            is_fed = True
        elif isinstance(op, pd_op.TableOp | DenseOp | pir.NoneOp) and len(found) < _MOST_SOURCES:
            found += op.operands
        else:
            return False
    return is_fed


def _keeps_fixed(op: Operation, fixed: set[SSAValue]) -> bool:
    if not fixed.issuperset(op.operands):
        return False
    if not isinstance(op, pd_op.TableOp):
        return isinstance(op, DenseOp | pir.NoneOp | pir.CombineOp)
    if has_entry_trait(op, "random") or has_symbols(op.arguments()):
        return False
    results = [value for value in op.results if not is_none(value.type)]
    if not all(is_tensor(value.type) and tensor_meta(value.type).is_static for value in results):
        return False
    given = sum(size_of(value) for value in tensors_of(op) if is_tensor(value.type))
    return sum(map(size_of, results)) <= _MOST_GROWTH * given + _FREE_ELEMENTS


def split_preparation(module: ModuleOp) -> ModuleOp | None:
    """The preparation takes the module's fixed inputs. Its outputs become the module's last inputs.

    None if there is nothing to prepare.
    """
    fixed, block = fixed_values(module), module.body.block
    ops = [op for op in module.body.walk() if op.results and op.results[0] in fixed]
    # Kernels take a plain constant better than an input, so one moves only with what it feeds.
    moved: dict[Operation, None] = {}
    for op in ops:
        if any(isinstance(v.owner, InputOp | DenseOp) or v.owner in moved for v in op.operands):
            moved[op] = None
    for op in reversed([op for op in moved if isinstance(op.results[0].type, ListType)]):
        if any(use.operation not in moved for use in op.results[0].uses):
            del moved[op]
    if not moved:
        return None
    needed = set(moved)
    for op in reversed(ops):
        if op in needed:
            needed.update(value.owner for value in op.operands)  # type: ignore[misc]
    preparation, copies = ModuleOp([]), dict[SSAValue, SSAValue]()
    for op in ops:
        if op in needed or isinstance(op, InputOp):
            preparation.body.block.add_op(op.clone(copies))
    # 1. Each moved value that is still used gets an input. 2. The moved ops go, last to first.
    inputs = [op for op in block.ops if isinstance(op, InputOp | pir.ParameterOp)]
    taken = {op.key.data for op in inputs}
    names = (name for number in count() if (name := f"prepared.{number}") not in taken)
    for value in (value for op in moved for value in op.results):
        if uses := [use for use in value.uses if use.operation not in moved]:
            inputs.append(pd_op.DataOp(name := next(names), value.type))
            preparation.body.block.add_op(pd_op.FetchOp(name, copies[value]))
            for use in uses:
                use.operation.operands[use.index] = inputs[-1].results[0]
    for op in reversed(moved):
        discard(op)
    for op in reversed(ops):
        is_idle = op.parent and not any(value.first_use for value in op.results)
        if is_idle and not isinstance(op, InputOp):
            discard(op)
    for op in reversed(inputs):
        if op.parent is not None:
            op.detach()
        block.insert_op_before(op, block.first_op)  # type: ignore[arg-type]
    return preparation

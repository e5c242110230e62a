"""Wraps each longest run of kernels in a `pd_kernel.native`: one function, one call from Python.

A branch or a loop goes in whole if all that it holds does. If not, it stays with the interpreter,
and its blocks get runs of their own. A stack goes in if all its pushes and pops lie in one run.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.interfaces import is_control_flow, is_loop
from xdsl_pir.dialects.kernel_regions import FusedOp, NativeOp, ParallelOp
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by
from xdsl_pir.dialects.types import is_none
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import ancestor_in, blocks_of
from xdsl_pir.ops.symbolic import has_symbols

from ..autodiff.saving import is_constant
from ..fold_constants import evaluate
from ..pd_op_to_kernel import dissolve
from .kinds import Kind, kind_of
from .regions import outline
from .tensors import has_entry_trait, is_native_tensor, is_row_write, name_of

_STACK_USERS = pir.TuplePushOp | pir.TuplePopOp | pir.HasElementsOp


@dataclass(frozen=True)
class OutlineNative(ModulePass):
    name = "outline-native"

    singly: bool = False
    """Make a function of each kernel, so that each can be timed."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        _clear_the_way(op.body.block)
        self._outline_block(op.body.block)

    def _outline_block(self, block: Block) -> None:
        if self.singly:
            runs = [[op] for op in block.ops if isinstance(op, FusedOp | ParallelOp)]
        else:
            runs = _runs(block)
        for run in runs:
            outline(NativeOp, run)
        for op in block.ops:
            if is_control_flow(op):
                for nested in blocks_of(op):
                    if is_loop(op) and not self.singly:
                        _leave_writes_to_numpy(nested)
                    self._outline_block(nested)


def _leave_writes_to_numpy(block: Block) -> None:
    """A function never writes over its operands, so it would copy a whole tensor in each trip."""
    for op in list(block.ops):
        if isinstance(op, FusedOp) and is_row_write(yielded(op.body.block)[0].owner):
            dissolve(op)
        for branch in blocks_of(op) if isinstance(op, pir.IfOp) else ():
            _leave_writes_to_numpy(branch)


def _clear_the_way(block: Block) -> None:
    """Move inputs and constants to the start and outputs to the end, where they part no run."""
    first, last, pending = list[Operation](), list[Operation](), [block]
    for each in pending:
        for op in each.ops:
            is_input = isinstance(op, InputOp | pir.ParameterOp)
            if is_input or (
                is_ours(op) and op.results and is_constant(op.results[0]) and _cannot_fail(op)
            ):
                first.append(op)
            elif isinstance(op, OutputOp | pir.UpdateOp):
                last.append(op)
            elif is_control_flow(op):
                pending += blocks_of(op)
            elif isinstance(op, ParallelOp):
                first += _share_constants(op)
    first = [_evaluated(op) for op in first]
    for op in (*first, *last):
        op.detach()
    rest = block.first_op
    block.add_ops(last)
    if (following := rest or block.first_op) is None:
        block.add_ops(first)
    else:
        block.insert_ops_before(first, following)


def _share_constants(op: ParallelOp) -> list[Operation]:
    """Those that its kernels read from memory become operands. The caller moves them out."""
    body = op.body.block
    constants = [each for each in body.ops if each.results and is_constant(each.results[0])]
    for value in (each.results[0] for each in constants):
        value.replace_all_uses_with(body.insert_arg(value.type, len(body.args)))
        op.operands = [*op.operands, value]
    return constants


def _evaluated(op: Operation) -> Operation:
    if not isinstance(op, pd_op.TableOp):
        return op
    Rewriter.replace_op(op, constant := pd_op.ConstantOp(evaluate(op, {})[0]))
    return constant


def _cannot_fail(op: Operation) -> bool:
    """For an op without operands. A `full` may ask for more memory than there is."""
    if isinstance(op, pd_op.TableOp) and has_symbols(op.arguments()):
        return False
    is_harmless = has_entry_trait(op, "literal") or kind_of(op) is Kind.CONSTANT
    return is_harmless or not isinstance(op, pd_op.TableOp)


def _is_plain(value: SSAValue) -> bool:
    return is_none(value.type) or is_native_tensor(value.type)


def _runs(block: Block) -> list[list[Operation]]:
    """A fixpoint: assume that every stack is compiled, cut the block into runs, give up the stacks
    that span two runs, and repeat, for their pushes and pops now cut runs too."""
    stacks = {
        op
        for op in block.walk()
        if isinstance(op, pir.StackCreateOp)
        and all(is_none(type_) or is_native_tensor(type_) for type_ in held_by(op.stack))
    }
    while True:
        runs: list[list[Operation]] = [[]]
        for op in block.ops:
            if not isinstance(op, pir.YieldOp) and _can_run(op, stacks):
                runs[-1].append(op)
            elif runs[-1]:
                runs.append([])
        run_of = {op: number for number, run in enumerate(runs) for op in run}
        parted = {stack for stack in stacks if _is_parted(stack, stacks, block, run_of)}
        if not parted:
            return [run for run in runs if any(op.regions for op in run)]
        stacks -= parted


def _is_parted(
    stack: pir.StackCreateOp,
    stacks: set[pir.StackCreateOp],
    block: Block,
    run_of: dict[Operation, int],
) -> bool:
    """Others may see the stack itself, but only once its run is over. A copy may be anywhere,
    but one in a branch or a loop is made again and again, and so needs its source at hand."""
    run = run_of.get(ancestor_in(block, stack))
    if stack.source is not None and stack.parent is not block:
        source = stack.source.owner
        if not (isinstance(source, Operation) and source in stacks):
            return True
        if run_of.get(ancestor_in(block, source)) != run:
            return True
    return any(
        (run_of.get(ancestor_in(block, use.operation)) == run)
        != (isinstance(use.operation, _STACK_USERS) and use.index == 0)
        for handle in stack.results
        for use in handle.uses
        if not isinstance(use.operation, pir.StackCreateOp)
    )


def _can_run(op: Operation, stacks: set[pir.StackCreateOp]) -> bool:
    if isinstance(op, pir.StackCreateOp):
        return op in stacks
    if isinstance(op, _STACK_USERS):
        values = (*op.operands[1:], *op.results)
        return op.operands[0].owner in stacks and all(map(_is_plain, values))
    if isinstance(op, pir.YieldOp) or (is_ours(op) and is_control_flow(op)):
        nested = [child for block in blocks_of(op) for child in block.ops]
        arguments = [argument for block in blocks_of(op) for argument in block.args]
        return all(map(_is_plain, (*op.operands, *op.results, *arguments))) and all(
            _can_run(child, stacks) for child in nested
        )
    return isinstance(op, FusedOp | ParallelOp) or (
        name_of(op) == "reshape" and kind_of(op) is Kind.VIEW
    )

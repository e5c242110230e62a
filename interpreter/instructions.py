"""Turns `pd_kernel` IR into instructions: closures over slots, which a run only has to call."""

from __future__ import annotations

import signal
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial, singledispatch
from typing import TypeAlias

import numpy as np
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import flow_of
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.pd_kernel import CallOp, FreeOp
from xdsl_pir.dialects.pd_op.boundary import DenseOp, ExternalOp, InputOp, OutputOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import blocks_of, captured_by
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.folding import fold, is_worthwhile

from .kernel_calls import kernel_call
from .profile import Profile
from .scope import NO_VARIABLE, Data, Layout, Run, Scope

Instruction: TypeAlias = Callable[[Scope], None]
Watch: TypeAlias = Callable[[Operation, list[Data]], None]

_NEVER_POPPED: deque[object] = deque(maxlen=0)
"""A layer's own stack. Only autodiff reads a backward region, so what is pushed is dropped."""


class Builder:
    def __init__(
        self,
        functions: Mapping[NativeOp | str, Run],
        profile: Profile | None,
        watch: Watch | None = None,
    ) -> None:
        self.layout = Layout()
        self.functions, self.profile, self.watch = functions, profile, watch
        self.exits: dict[Operation, int] = {}
        """The slot that holds the value of each fetch and update when a run ends."""

    def block(self, block: Block) -> Instruction:
        """The interpreter of one block, less its terminator."""
        steps: list[tuple[Instruction, tuple[int, ...], Operation]] = []
        for op in block.ops:
            if isinstance(op, FreeOp):
                dead = self.layout.clearable(op.operands)
                run, earlier, owner = steps.pop() if steps else (_nothing, (), op)
                steps.append((run, earlier + dead, owner))
            elif (run := instruction(op, self)) is not None:
                if self.profile is not None and not _has_nested_steps(op):
                    run = self.profile.timed(op, run)
                if self.watch is not None and isinstance(op, CallOp):
                    run = _watched(run, partial(self.watch, op), self.layout.slots(op.results))
                steps.append((run, (), op))

        def run_block(scope: Scope) -> None:
            for run, dead, op in steps:
                try:
                    run(scope)
                except Exception as error:
                    if _is_from_signal_handler(error):
                        raise
                    raise _located(op, error) from error
                for slot in dead:
                    scope[slot] = None

        return run_block

    def transfer(
        self, sources: Sequence[SSAValue], targets: Sequence[SSAValue], dead: Sequence[SSAValue]
    ) -> Instruction:
        """Assign all targets at once, and empty the `dead` slots. A None is skipped."""
        pairs = [pair for pair in zip(sources, targets) if not is_none(pair[1].type)]
        reads = self.layout.slots(source for source, _ in pairs)
        writes = self.layout.slots(target for _, target in pairs)
        emptied = self.layout.clearable(dead)

        def run(scope: Scope) -> None:
            values = [scope[slot] for slot in reads]
            for slot in emptied:
                scope[slot] = None
            for slot, value in zip(writes, values):
                scope[slot] = value

        return run

    def leave(
        self, block: Block, targets: Sequence[SSAValue], also_dead: Sequence[SSAValue] = ()
    ) -> Instruction:
        """A block's yield: hands over its values, and resets what is left of its scope."""
        freed = {value for op in block.ops if isinstance(op, FreeOp) for value in op.operands}
        own = [*block.args, *(result for op in block.ops for result in op.results)]
        left = [value for value in own if value not in freed]
        values = yielded(block)
        return self.transfer(values[len(values) - len(targets) :], targets, [*left, *also_dead])


def _watched(
    run: Instruction, watch: Callable[[list[Data]], None], results: Sequence[int]
) -> Instruction:
    def run_watched(scope: Scope) -> None:
        run(scope)
        watch([scope[slot] for slot in results])

    return run_watched


def _has_nested_steps(op: Operation) -> bool:
    is_call = isinstance(op, ExternalOp) and op.key.data.startswith("@")
    return is_call or flow_of(op) is not None


def _nothing(scope: Scope) -> None:
    pass


def _is_from_signal_handler(error: Exception) -> bool:
    """A handler runs in the middle of any op, but what it raises, such as a timeout, is its own."""
    handlers = {getattr(signal.getsignal(n), "__code__", None) for n in signal.valid_signals()}
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


def _located(op: Operation, error: Exception) -> PirError:
    if isinstance(error, PirError) and not isinstance(error, OpError):
        return error
    located = error_at(op, str(error).strip() or type(error).__name__)
    # Callers catch a kernel's refusal by its type, whether it ran eagerly or in a program.
    return OpError(*located.args) if isinstance(error, OpError) else located


def dying_at(op: Operation) -> Sequence[SSAValue]:
    return op.next_op.operands if isinstance(op.next_op, FreeOp) else ()


@singledispatch
def instruction(op: Operation, builder: Builder) -> Instruction | None:
    """The instruction for an op, or None if there is nothing to do at run time."""
    raise error_at(op, "the interpreter cannot run this op")


def can_run(op: Operation) -> bool:
    if isinstance(op, pir.HostCallOp):
        return op.callee.data.call is not None
    if isinstance(op, ExternalOp):
        return op.key.data.startswith("onnx.") and not op.regions
    return instruction.dispatch(type(op)) is not instruction.dispatch(object)


@instruction.register
def _no_work(
    op: InputOp | pir.ParameterOp | pir.NoneOp | pir.YieldOp | FreeOp, builder: Builder
) -> None:
    return None


@instruction.register
def _exit(op: OutputOp | pir.UpdateOp, builder: Builder) -> Instruction:
    source, target = builder.layout.slot(op.value), builder.layout.new_slot()
    builder.exits[op] = target

    def run(scope: Scope) -> None:
        scope[target] = scope[source]

    return run


@instruction.register
def _constant(op: DenseOp, builder: Builder) -> None:
    builder.layout.set_constant(op.value, op.array)


@instruction.register
def _is_none(op: pir.IsNoneOp, builder: Builder) -> None:
    builder.layout.set_constant(op.answer, np.broadcast_to(is_none(op.value.type), ()))


@instruction.register
def _kernel(op: CallOp, builder: Builder) -> Instruction | None:
    layout = builder.layout
    run = kernel_call(op, layout, dying_at(op))
    if op.operands or len(op.results) != 1 or not is_tensor(op.results[0].type):
        return run
    if not (meta := tensor_meta(op.results[0].type)).is_static or not is_worthwhile((), [meta]):
        return run
    try:
        (data,) = fold(op.definition, op.arguments())
    except Exception:
        return run  # It fails only if a run reaches it.
    data.flags.writeable = False
    layout.set_constant(op.results[0], data)
    return None


@instruction.register
def _function(op: NativeOp, builder: Builder) -> Instruction:
    return _call(op, builder.functions[op], builder)


@instruction.register
def _external(op: ExternalOp, builder: Builder) -> Instruction:
    if (function := builder.functions.get(op.key.data)) is not None:
        return _call(op, function, builder)
    from .onnx_ops import onnx_function  # It needs an optional package.

    return _call(op, onnx_function(op), builder)


@instruction.register
def _host_call(op: pir.HostCallOp, builder: Builder) -> Instruction:
    function = op.callee.data.call
    assert function is not None
    return _call(op, function, builder)


def _call(op: Operation, function: Run, builder: Builder) -> Instruction:
    operands, results = builder.layout.slots(op.operands), builder.layout.slots(op.results)

    def run(scope: Scope) -> None:
        for slot, data in zip(results, function([scope[slot] for slot in operands])):
            scope[slot] = data

    return run


@instruction.register
def _combine(op: pir.CombineOp, builder: Builder) -> Instruction:
    items, combined = builder.layout.slots(op.operands), builder.layout.slot(op.combined)

    def run(scope: Scope) -> None:
        scope[combined] = [scope[slot] for slot in items]

    return run


@instruction.register
def _split(op: pir.SplitOp | pir.SliceOp, builder: Builder) -> Instruction:
    combined = builder.layout.slot(op.combined)
    first = op.index if isinstance(op, pir.SliceOp) else 0
    targets = list(enumerate(builder.layout.slots(op.results), first))

    def run(scope: Scope) -> None:
        for index, slot in targets:
            scope[slot] = scope[combined][index]

    return run


@instruction.register
def _stack_create(op: pir.StackCreateOp, builder: Builder) -> Instruction:
    source = builder.layout.slot(op.operands[0]) if op.operands else NO_VARIABLE
    stack, inlet, outlet = builder.layout.slots(op.results)

    def run(scope: Scope) -> None:
        scope[stack] = scope[inlet] = scope[outlet] = list(scope[source] or ())

    return run


@instruction.register
def _push(op: pir.TuplePushOp, builder: Builder) -> Instruction:
    inlet, *values = builder.layout.slots(op.operands)

    def run(scope: Scope) -> None:
        scope[inlet].append(tuple([scope[slot] for slot in values]))

    return run


@instruction.register
def _pop(op: pir.TuplePopOp, builder: Builder) -> Instruction:
    outlet, targets = builder.layout.slot(op.outlet), builder.layout.slots(op.results)

    def run(scope: Scope) -> None:
        if not scope[outlet]:
            raise OpError("the stack is empty")
        for slot, value in zip(targets, scope[outlet].pop()):
            scope[slot] = value

    return run


@instruction.register
def _has_elements(op: pir.HasElementsOp, builder: Builder) -> Instruction:
    stack, answer = builder.layout.slot(op.handle), builder.layout.slot(op.answer)
    no, yes = (np.broadcast_to(truth, tensor_meta(op.answer.type).shape) for truth in (False, True))

    def run(scope: Scope) -> None:
        scope[answer] = yes if scope[stack] else no

    return run


def _holds(condition: np.ndarray) -> bool:
    if condition.size != 1:
        raise OpError(f"the condition must have one element, not shape {list(condition.shape)}")
    return condition.item()


@instruction.register
def _if(op: pir.IfOp, builder: Builder) -> Instruction:
    condition = builder.layout.slot(op.condition)
    # What one branch frees, the other may have yielded instead.
    freed = {value for child in op.walk() if isinstance(child, FreeOp) for value in child.operands}
    dead = [value for value in captured_by(op) if value in freed]
    branches = [(builder.block(b), builder.leave(b, op.results, dead)) for b in blocks_of(op)]

    def run(scope: Scope) -> None:
        body, leave = branches[not _holds(scope[condition])]
        body(scope)
        leave(scope)

    return run


@instruction.register
def _while(op: pir.WhileOp, builder: Builder) -> Instruction:
    block, captured = op.body.block, set(captured_by(op))
    first, following = builder.layout.slots((op.condition, yielded(block)[0]))
    moved = [value for value in dying_at(op) if value in op.operands and value not in captured]
    enter = builder.transfer(op.operands[1:], block.args, moved)
    body = builder.block(block)
    next_trip = builder.leave(block, block.args)
    leave = builder.transfer(block.args, op.results, block.args)

    def run(scope: Scope) -> None:
        going = _holds(scope[first])
        enter(scope)
        while going:
            body(scope)
            going = _holds(scope[following])
            next_trip(scope)
        leave(scope)

    return run


@instruction.register
def _pylayer(op: pir.PyLayerOp, builder: Builder) -> Instruction:
    if op.inlet is not None:
        builder.layout.set_constant(op.inlet, _NEVER_POPPED)
    moved = [value for value in dying_at(op) if value in op.operands]
    enter = builder.transfer(op.operands, op.forward_args, moved)
    body = builder.block(op.forward.block)
    leave = builder.leave(op.forward.block, op.results)

    def run(scope: Scope) -> None:
        enter(scope)
        body(scope)
        leave(scope)

    return run

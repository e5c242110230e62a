"""Turns `pd_kernel` IR into a plan: gives each value a slot, and each op a step."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial, singledispatch
from math import prod

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import flow_of
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.locations import error_at, label_of, place_of
from xdsl_pir.dialects.pd_kernel import CallOp, FreeOp
from xdsl_pir.dialects.pd_op.boundary import DenseOp, ExternalOp, InputOp, OutputOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import blocks_of, captured_by
from xdsl_pir.formats.ports import sinks_of, sources_of
from xdsl_pir.ops.compute import takes_out
from xdsl_pir.ops.folding import fold, is_worthwhile
from xdsl_pir.passes.eager_deletion import mark_deaths
from xdsl_pir.passes.native.tensors import has_entry_trait, name_of

from . import plan
from .kernel_calls import SMALLEST_REUSED_BYTES
from .options import Options
from .plan import Plan, Slots, Step, Steps, Transfer, Work
from .scope import NO_VARIABLE, Data, Run

_MOST_LABELLED_OPS = 4


def plan_of(module: ModuleOp, options: Options, functions: Mapping[NativeOp, Run | int]) -> Plan:
    """`functions` has what the plan is to call for each `pd_kernel.native`."""
    if options.eager_deletion:
        mark_deaths(module)
    planner = _Planner(options, functions)
    body = planner.block(module.body.block)
    sources = planner.slots(op.value for op in sources_of(module))
    sinks = tuple(planner.exits[op] for op in sinks_of(module))
    constants, never_popped = list(planner.constants.items()), tuple(planner.never_popped)
    return Plan(planner.count, constants, never_popped, sources, sinks, body)


class _Planner:
    def __init__(self, options: Options, functions: Mapping[NativeOp, Run | int]) -> None:
        self.options, self.functions = options, functions
        self._slots: dict[SSAValue, int] = {}
        self.count = NO_VARIABLE + 1
        self.constants: dict[int, Data] = {NO_VARIABLE: None}
        self.never_popped: set[int] = set()
        self.exits: dict[Operation, int] = {}
        """The slot that holds the value of each fetch and update when a run ends."""

    def slot(self, value: SSAValue) -> int:
        if (slot := self._slots.get(value)) is None:
            slot = self._slots[value] = NO_VARIABLE if is_none(value.type) else self.new_slot()
        return slot

    def slots(self, values: Iterable[SSAValue]) -> Slots:
        return tuple(map(self.slot, values))

    def new_slot(self) -> int:
        self.count += 1
        return self.count - 1

    def clearable(self, values: Iterable[SSAValue]) -> Slots:
        """The slots to empty when these values die."""
        slots = self.slots(values)
        return tuple(x for x in slots if x not in self.constants and x not in self.never_popped)

    def block(self, block: Block) -> Steps:
        """The steps of one block, less its terminator."""
        steps: Steps = []
        for op in block.ops:
            if isinstance(op, FreeOp):
                last = steps.pop() if steps else Step(Transfer(), (), label_of(op), place_of(op))
                steps.append(last._replace(dead=last.dead + self.clearable(op.operands)))
            elif (work := _work_of(op, self)) is not None:
                if self.options.profile is not None and not _has_nested_steps(op):
                    work = plan.Timed(work, _profile_label(op))
                if (watch := self.options.watch) is not None and isinstance(op, CallOp):
                    work = plan.Watched(work, partial(watch, op), self.slots(op.results))
                steps.append(Step(work, (), label_of(op), place_of(op)))
        return steps

    def transfer(
        self, sources: Sequence[SSAValue], targets: Sequence[SSAValue], dead: Sequence[SSAValue]
    ) -> Transfer:
        """A None is skipped."""
        pairs = [pair for pair in zip(sources, targets) if not is_none(pair[1].type)]
        reads = self.slots(source for source, _ in pairs)
        return Transfer(reads, self.slots(target for _, target in pairs), self.clearable(dead))

    def leave(
        self, block: Block, targets: Sequence[SSAValue], also_dead: Sequence[SSAValue] = ()
    ) -> Transfer:
        """A block's yield: hands over its values, and resets what is left of its scope."""
        freed = {value for op in block.ops if isinstance(op, FreeOp) for value in op.operands}
        own = [*block.args, *(result for op in block.ops for result in op.results)]
        left = [value for value in own if value not in freed]
        values = yielded(block)
        return self.transfer(values[len(values) - len(targets) :], targets, [*left, *also_dead])

    def call(self, op: Operation, function: Run | int) -> Work:
        return plan.Call(function, self.slots(op.operands), self.slots(op.results))


def _has_nested_steps(op: Operation) -> bool:
    is_call = isinstance(op, ExternalOp) and op.key.data.startswith("@")
    return is_call or flow_of(op) is not None


def _profile_label(op: Operation) -> str:
    """That of a function names the first ops that compute, and so no constants or views."""
    if not isinstance(op, NativeOp):
        return label_of(op)
    calls = (each for each in op.walk() if isinstance(each, CallOp) and each.operands)
    names = list(dict.fromkeys(name_of(x) for x in calls if not has_entry_trait(x, "strided")))
    shown = names[:_MOST_LABELLED_OPS] + ["..."] * (len(names) > _MOST_LABELLED_OPS)
    return f"fused({', '.join(shown)})"


def _dying_at(op: Operation) -> Sequence[SSAValue]:
    return op.next_op.operands if isinstance(op.next_op, FreeOp) else ()


@singledispatch
def _work_of(op: Operation, planner: _Planner) -> Work | None:
    """None if there is nothing to do at run time."""
    raise error_at(op, "the interpreter cannot run this op")


def can_run(op: Operation) -> bool:
    if isinstance(op, pir.HostCallOp):
        return op.callee.data.call is not None
    if isinstance(op, ExternalOp):
        return op.key.data.startswith("onnx.") and not op.regions
    return _work_of.dispatch(type(op)) is not _work_of.dispatch(object)


@_work_of.register
def _no_work(
    op: InputOp | pir.ParameterOp | pir.NoneOp | pir.YieldOp | FreeOp, planner: _Planner
) -> None:
    return None


@_work_of.register
def _exit(op: OutputOp | pir.UpdateOp, planner: _Planner) -> Work:
    source = planner.slot(op.value)
    target = planner.exits[op] = planner.new_slot()
    return Transfer((source,), (target,))


@_work_of.register
def _constant(op: DenseOp, planner: _Planner) -> None:
    planner.constants[planner.slot(op.value)] = op.array


@_work_of.register
def _is_none(op: pir.IsNoneOp, planner: _Planner) -> None:
    planner.constants[planner.slot(op.answer)] = np.broadcast_to(is_none(op.value.type), ())


@_work_of.register
def _kernel(op: CallOp, planner: _Planner) -> Work | None:
    definition, arguments = op.definition, op.arguments()
    if (data := _folded(op)) is not None:
        planner.constants[planner.slot(op.results[0])] = data
        return None
    return plan.KernelCall(
        definition.name,
        definition.family,
        [None if isinstance(x, SSAValue) else x for x in arguments],
        tuple((at, planner.slot(x)) for at, x in enumerate(arguments) if isinstance(x, SSAValue)),
        planner.slots(op.results),
        planner.clearable(_donors(op, _dying_at(op))),
    )


def _folded(op: CallOp) -> Data:
    """The small result of an op without operands, or else None."""
    if op.operands or len(op.results) != 1 or not is_tensor(op.results[0].type):
        return None
    if not (meta := tensor_meta(op.results[0].type)).is_static or not is_worthwhile((), [meta]):
        return None
    try:
        (data,) = fold(op.definition, op.arguments())
    except Exception:
        return None  # It fails only if a run reaches it.
    data.flags.writeable = False
    return data


def _donors(op: CallOp, dying: Collection[SSAValue]) -> list[SSAValue]:
    """The dying inputs whose buffer has the result's dtype, and may be large."""
    patches = "patches" in op.definition.spec.traits
    if not (patches or takes_out(op.definition)):
        return []
    if len(op.results) != 1 or not is_tensor(op.results[0].type):
        return []
    result = tensor_meta(op.results[0].type)
    if result.is_static and prod(result.shape) * result.dtype.itemsize < SMALLEST_REUSED_BYTES:
        return []
    inputs = op.operands[: 1 if patches else len(op.definition.spec.inputs)]
    tensors = [value for value in inputs if value in dying and is_tensor(value.type)]
    return [value for value in tensors if tensor_meta(value.type).dtype == result.dtype]


@_work_of.register
def _function(op: NativeOp, planner: _Planner) -> Work:
    return planner.call(op, planner.functions[op])


@_work_of.register
def _external(op: ExternalOp, planner: _Planner) -> Work:
    if (function := planner.options.functions.get(op.key.data)) is not None:
        return planner.call(op, function)
    from .onnx_ops import onnx_function  # It needs an optional package.

    return planner.call(op, onnx_function(op))


@_work_of.register
def _host_call(op: pir.HostCallOp, planner: _Planner) -> Work:
    function = op.callee.data.call
    assert function is not None
    return planner.call(op, function)


@_work_of.register
def _combine(op: pir.CombineOp, planner: _Planner) -> Work:
    return plan.Combine(planner.slots(op.operands), planner.slot(op.combined))


@_work_of.register
def _split(op: pir.SplitOp | pir.SliceOp, planner: _Planner) -> Work:
    first = op.index if isinstance(op, pir.SliceOp) else 0
    return plan.Split(planner.slot(op.combined), first, planner.slots(op.results))


@_work_of.register
def _stack_create(op: pir.StackCreateOp, planner: _Planner) -> Work:
    source = planner.slot(op.operands[0]) if op.operands else NO_VARIABLE
    return plan.StackCreate(source, planner.slots(op.results))


@_work_of.register
def _push(op: pir.TuplePushOp, planner: _Planner) -> Work:
    return plan.Push(planner.slot(op.operands[0]), planner.slots(op.operands[1:]))


@_work_of.register
def _pop(op: pir.TuplePopOp, planner: _Planner) -> Work:
    return plan.Pop(planner.slot(op.outlet), planner.slots(op.results))


@_work_of.register
def _has_elements(op: pir.HasElementsOp, planner: _Planner) -> Work:
    shape = tensor_meta(op.answer.type).shape
    return plan.HasElements(planner.slot(op.handle), planner.slot(op.answer), shape)


@_work_of.register
def _if(op: pir.IfOp, planner: _Planner) -> Work:
    # What one branch frees, the other may have yielded instead.
    freed = {value for child in op.walk() if isinstance(child, FreeOp) for value in child.operands}
    dead = [value for value in captured_by(op) if value in freed]
    branches = [(planner.block(b), planner.leave(b, op.results, dead)) for b in blocks_of(op)]
    return plan.If(planner.slot(op.condition), tuple(branches))


@_work_of.register
def _while(op: pir.WhileOp, planner: _Planner) -> Work:
    block, captured = op.body.block, set(captured_by(op))
    moved = [value for value in _dying_at(op) if value in op.operands and value not in captured]
    return plan.While(
        planner.slot(op.condition),
        planner.slot(yielded(block)[0]),
        planner.transfer(op.operands[1:], block.args, moved),
        planner.block(block),
        planner.leave(block, block.args),
        planner.transfer(block.args, op.results, block.args),
    )


@_work_of.register
def _pylayer(op: pir.PyLayerOp, planner: _Planner) -> Work:
    if op.inlet is not None:
        planner.never_popped.add(planner.slot(op.inlet))
    moved = [value for value in _dying_at(op) if value in op.operands]
    return plan.Nested(
        planner.transfer(op.operands, op.forward_args, moved),
        planner.block(op.forward.block),
        planner.leave(op.forward.block, op.results),
    )

"""Turns a plan into instructions: closures over slots, which a run only has to call."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from xdsl_pir.ops.errors import OpError, PirError, located_error

from . import plan
from .kernel_calls import kernel_call
from .plan import Call, Plan, Step, Steps, Transfer, Work
from .profile import Profile
from .scope import Data, Instruction, Run, Scope

_NEVER_POPPED: deque[object] = deque(maxlen=0)
"""What is pushed on it is dropped."""


def build(whole: Plan, functions: Sequence[Run] = (), profile: Profile | None = None) -> Run:
    """`functions` are those that the plan calls by number."""
    builder = _Builder(functions, profile)
    initial: Scope = [None] * whole.slots
    for slot, data in (*whole.constants, *((slot, _NEVER_POPPED) for slot in whole.never_popped)):
        initial[slot] = data
    match [step.work for step in whole.body if not isinstance(step.work, Transfer)]:
        case [Call(int(number)) as call]:
            return _single_call(whole, call, functions[number], initial)
    run_block, sources, sinks = builder.block(whole.body), whole.sources, whole.sinks

    def run(arguments: Sequence[Data]) -> list[Data]:
        scope = initial.copy()
        for slot, argument in zip(sources, arguments):
            scope[slot] = argument
        with np.errstate(all="ignore"):
            run_block(scope)
        return [scope[slot] for slot in sinks]

    return run


def _single_call(whole: Plan, call: Call, function: Run, initial: Scope) -> Run:
    """A shortcut for a list of one instruction, whose scope would cost as much as a small step."""
    fixed = [slot for slot, _ in whole.constants]
    constants = [initial[slot] for slot in fixed]
    # A None among the sources or the results has the slot of the constant None.
    position = {slot: at for at, slot in enumerate((*whole.sources, *fixed, *call.results))}
    position |= {slot: at for at, slot in enumerate(fixed, len(whole.sources))}
    for work in (step.work for step in whole.body):
        if isinstance(work, Transfer):
            position |= {target: position[slot] for slot, target in zip(work.reads, work.writes)}
    operands, sinks = ([position[slot] for slot in each] for each in (call.operands, whole.sinks))

    def run(arguments: Sequence[Data]) -> list[Data]:
        values = [*arguments, *constants]
        values += function([values[index] for index in operands])
        return [values[index] for index in sinks]

    return run


class _Builder(NamedTuple):
    functions: Sequence[Run]
    profile: Profile | None

    def instruction(self, work: Work) -> Instruction:
        return _INSTRUCTIONS[type(work)](work, self)

    def block(self, body: Steps) -> Instruction:
        steps = [(self.instruction(step.work), step.dead, step) for step in body]

        def run_block(scope: Scope) -> None:
            for run, dead, step in steps:
                try:
                    run(scope)
                except Exception as error:
                    if _is_from_signal_handler(error):
                        raise
                    raise _located(step, error) from error
                for slot in dead:
                    scope[slot] = None

        return run_block


def _is_from_signal_handler(error: Exception) -> bool:
    """A handler runs in the middle of any op, but what it raises, such as a timeout, is its own."""
    handlers = {getattr(signal.getsignal(n), "__code__", None) for n in signal.valid_signals()}
    entry = error.__traceback__
    while entry is not None and entry.tb_frame.f_code not in handlers:
        entry = entry.tb_next
    return entry is not None


def _located(step: Step, error: Exception) -> PirError:
    if isinstance(error, PirError) and not isinstance(error, OpError):
        return error
    located = located_error(step.place, step.label, str(error).strip() or type(error).__name__)
    # Callers catch a kernel's refusal by its type, whether it ran eagerly or in a program.
    return OpError(*located.args) if isinstance(error, OpError) else located


def _transfer(work: Transfer, builder: _Builder) -> Instruction:
    reads, writes, emptied = work

    def run(scope: Scope) -> None:
        values = [scope[slot] for slot in reads]
        for slot in emptied:
            scope[slot] = None
        for slot, value in zip(writes, values):
            scope[slot] = value

    return run


def _call(work: Call, builder: _Builder) -> Instruction:
    callee, operands, results = work
    function = builder.functions[callee] if isinstance(callee, int) else callee

    def run(scope: Scope) -> None:
        for slot, data in zip(results, function([scope[slot] for slot in operands])):
            scope[slot] = data

    return run


def _combine(work: plan.Combine, builder: _Builder) -> Instruction:
    items, combined = work

    def run(scope: Scope) -> None:
        scope[combined] = [scope[slot] for slot in items]

    return run


def _split(work: plan.Split, builder: _Builder) -> Instruction:
    combined, targets = work.combined, list(enumerate(work.items, work.first))

    def run(scope: Scope) -> None:
        for index, slot in targets:
            scope[slot] = scope[combined][index]

    return run


def _stack_create(work: plan.StackCreate, builder: _Builder) -> Instruction:
    source, (stack, inlet, outlet) = work

    def run(scope: Scope) -> None:
        scope[stack] = scope[inlet] = scope[outlet] = list(scope[source] or ())

    return run


def _push(work: plan.Push, builder: _Builder) -> Instruction:
    inlet, values = work

    def run(scope: Scope) -> None:
        scope[inlet].append(tuple([scope[slot] for slot in values]))

    return run


def _pop(work: plan.Pop, builder: _Builder) -> Instruction:
    outlet, targets = work

    def run(scope: Scope) -> None:
        if not scope[outlet]:
            raise OpError("the stack is empty")
        for slot, value in zip(targets, scope[outlet].pop()):
            scope[slot] = value

    return run


def _has_elements(work: plan.HasElements, builder: _Builder) -> Instruction:
    stack, answer, shape = work
    no, yes = (np.broadcast_to(truth, shape) for truth in (False, True))

    def run(scope: Scope) -> None:
        scope[answer] = yes if scope[stack] else no

    return run


def _holds(condition: np.ndarray) -> bool:
    if condition.size != 1:
        raise OpError(f"the condition must have one element, not shape {list(condition.shape)}")
    return condition.item()


def _if(work: plan.If, builder: _Builder) -> Instruction:
    condition = work.condition
    branches = [(builder.block(body), _transfer(leave, builder)) for body, leave in work.branches]

    def run(scope: Scope) -> None:
        body, leave = branches[not _holds(scope[condition])]
        body(scope)
        leave(scope)

    return run


def _while(work: plan.While, builder: _Builder) -> Instruction:
    first, following, body = work.first_condition, work.next_condition, builder.block(work.body)
    enter, next_trip, leave = map(builder.instruction, (work.enter, work.next_trip, work.leave))

    def run(scope: Scope) -> None:
        going = _holds(scope[first])
        enter(scope)
        while going:
            body(scope)
            going = _holds(scope[following])
            next_trip(scope)
        leave(scope)

    return run


def _nested(work: plan.Nested, builder: _Builder) -> Instruction:
    enter, leave = map(builder.instruction, (work.enter, work.leave))
    body = builder.block(work.body)

    def run(scope: Scope) -> None:
        enter(scope)
        body(scope)
        leave(scope)

    return run


def _timed(work: plan.Timed, builder: _Builder) -> Instruction:
    assert builder.profile is not None
    return builder.profile.timed(work.label, builder.instruction(work.work))


def _watched(work: plan.Watched, builder: _Builder) -> Instruction:
    inner, watch, results = builder.instruction(work.work), work.watch, work.results

    def run(scope: Scope) -> None:
        inner(scope)
        watch([scope[slot] for slot in results])

    return run


_INSTRUCTIONS: dict[type, Callable[[Any, _Builder], Instruction]] = {
    Transfer: _transfer,
    plan.KernelCall: lambda work, _: kernel_call(work),
    Call: _call,
    plan.Combine: _combine,
    plan.Split: _split,
    plan.StackCreate: _stack_create,
    plan.Push: _push,
    plan.Pop: _pop,
    plan.HasElements: _has_elements,
    plan.If: _if,
    plan.While: _while,
    plan.Nested: _nested,
    plan.Timed: _timed,
    plan.Watched: _watched,
}

"""Reverses a loop from a fixed number of saved states: online binomial checkpointing.

The checkpoints are a stack, with the initial state at its bottom. Each has a time and a level.
After each trip the new state is pushed, at level 0. If the stack is full, the new state replaces
the topmost run of equal levels instead, at the next level. So the levels count up like the digits
of an odometer, and nothing depends on how many trips there will be.

To reverse a trip, pop a checkpoint, and run on from the one below to that trip, by the same rule.
With s checkpoints, a loop of fewer than C(s + r, r) trips runs none more than r + 1 times. This is
the method of Wang, Moin and Iaccarino (SIAM J. Sci. Comput. 31, 2009).
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.effects import only_reads, without_unused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Flow, is_loop
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import CHECKPOINTS, role_of
from xdsl_pir.dialects.pir.control import also_yield, yielded
from xdsl_pir.dialects.types import is_none, is_tensor
from xdsl_pir.dialects.walking import discard, home_of, ops_between, terminator_of, used_by
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.value import Value

from ..inline_pylayer import strip_backward
from .linearity import nonlinear_inputs
from .saving import leave_pylayers, redirect, uses_from


def use_checkpoints(ops: Iterable[Operation], count: int) -> None:
    """Mark the loops among these ops that have no number of their own."""
    check_count(count)
    for op in ops:
        if isinstance(op, pir.WhileOp):
            op.attributes.setdefault(CHECKPOINTS, IntegerAttr(count, 64))
        elif is_loop(op):
            _warn(op, "it is no pir.while")


def check_count(count: object) -> None:
    if type(count) is not int or not 1 <= count < 2**31:
        raise PirError(f"checkpoints must be a positive integer, not {count!r}")


def _warn(loop: Operation, cause: str) -> None:
    message = error_at(loop, f"its reverse has no checkpoints and saves every trip: {cause}")
    warnings.warn(str(message), stacklevel=2)


class Replay:
    """The checkpointing of one loop. It is made before the sweep adds pushes to the body."""

    def __init__(self, loop: pir.WhileOp, count: int) -> None:
        self._loop, self._slots = loop, count + 1
        self._plain = loop.body.clone().block
        self._needed: list[int] = []
        """The loop values that the backward depends on. They are the state."""

    @classmethod
    def of(cls, loop: Operation) -> Replay | None:
        mark = loop.attributes.get(CHECKPOINTS)
        if not (isinstance(loop, pir.WhileOp) and isinstance(mark, IntegerAttr)):
            return None
        if not only_reads(loop) or any(isinstance(op, pir.HasElementsOp) for op in loop.walk()):
            _warn(loop, "its body has effects, which must not be repeated")
        elif not all(is_tensor(each) or is_none(each) for each in loop.result_types):
            _warn(loop, "it carries a list; write into a tensor instead")
        else:
            return cls(loop, mark.value.data)
        return None

    def instead_of_saving(self, emitter: Emitter) -> None:
        """Make the finished body of the reverse loop begin by computing its trip's forward.

        It gets the stack of checkpoints as further arguments. The forward loses its pushes.
        """
        body, forward = emitter.block, self._loop.body.block
        backward = without_unused(list(body.ops))
        start = Emitter(body, backward[0], emitter.role)
        start.location = emitter.location
        leave_pylayers(forward, backward, start)
        saved = uses_from(forward, backward)
        # 1. The trip itself, with the pushes of what is nested in it. They are popped right away.
        terminator_of(forward).operands = list(saved)
        without_unused(list(forward.ops))
        self._needed = self._closure(x.index for x in forward.args if x.first_use is not None)
        # 2. Ahead of it, its state.
        types = [*map(self._stack_type, range(-2, len(self._needed)))]
        stack = [Symbol(body.insert_arg(type_, len(body.args))) for type_ in types]
        with start.tracing():
            state, stack = self._restored(start, stack, Symbol(body.args[0]) - 1)
        for uses, value in zip(saved.values(), start.copy(forward, self._whole(state, start))):
            redirect(uses, value)
        for value in stack:
            also_yield(body, emitter.unwrap(value))
        without_unused(ops_between(None, backward[0]))
        # A higher derivative would pass a layer and its copy with a part of the gradient each.
        for op in [nested for each in ops_between(None, backward[0]) for nested in each.walk()]:
            if isinstance(op, pir.PyLayerOp) and op.has_backward and nonlinear_inputs(op):
                strip_backward(op, "replayed")
        # 3. The forward loop is as it was before the sweep.
        for op in reversed(list(forward.ops)):
            discard(op)
        for old, new in zip(self._plain.args, forward.args):
            old.replace_all_uses_with(new)
        for op in list(self._plain.ops):
            op.detach()
            forward.add_op(op)

    def keep_checkpoints(self, flow: Flow) -> list[SSAValue]:
        """Make the forward loop, whose last value counts its trips, carry the stack. Gives that."""
        loop, role = self._loop, role_of(self._loop)
        following = yielded(loop.body.block)[1:]
        with (ahead := Emitter.ahead_of(loop, role)).tracing():
            initial = self._new_stack([self._typed(ahead, at) for at in self._needed])
        arguments, results = zip(*(flow.carry(ahead.unwrap(value)) for value in initial))
        with (end := Emitter.ahead_of(terminator_of(loop.body.block), role)).tracing():
            state = [Symbol(following[at]) for at in self._needed]
            stack = self._pushed([*map(Symbol, arguments)], Symbol(following[-1]), state)
        for value in stack:
            also_yield(loop.body.block, end.unwrap(value))
        return list(results)

    def _closure(self, positions: Iterable[int]) -> list[int]:
        """With the loop values that these depend on, through any number of trips."""
        plain, seen = self._plain, set[SSAValue]()
        pending: list[SSAValue] = [plain.args[at] for at in positions]
        while pending:
            if (value := pending.pop()) not in seen and home_of(value) is plain:
                seen.add(value)
                if isinstance(value.owner, Operation):
                    pending += used_by(value.owner)
                else:
                    pending.append(yielded(plain)[1 + plain.args.index(value)])
        return [x.index for x in plain.args if x in seen and is_tensor(x.type)]

    def _typed(self, emitter: Emitter, at: int) -> Value:
        """An initial value, with the type that it has in the loop."""
        value, type_ = self._loop.initial[at], self._plain.args[at].type
        same = (
            value if value.type == type_ else emitter.call("assign", (value,), [type_]).results[0]
        )
        return Symbol(same)

    def _stack_type(self, index: int) -> Any:
        """That of the top's place (-2), of the records (-1), or of a part of the states."""
        trial = Emitter(Block(arg_types=[self._plain.args[at].type for at in self._needed]))
        with trial.tracing():
            made = self._new_stack([*map(Symbol, trial.block.args)])
        return trial.unwrap(made[index + 2]).type

    def _new_stack(self, state: Sequence[Value]) -> list[Value]:
        """The place of its top, a record for each place, and a store for each part of the state.

        A record is a time, a level counted from 1, and the place where that level's run begins.
        """
        records = api.full((self._slots, 3), 0, dtypes.int64)
        return [integer(0), records, *(_new_store(part, self._slots) for part in state)]

    def _pushed(self, stack: Sequence[Value], time: Value, state: Sequence[Value]) -> list[Value]:
        top, records, *stores = stack
        _, level, run = _record(records, top)
        is_full = top >= self._slots - 1
        level, top = select(is_full, level + 1, 1), api.where(is_full, run, top + 1)
        _, level_below, run_below = _record(records, top - 1)
        run = api.where(api.equal(level, level_below), run_below, top)
        records = _written(records, top, api.stack([time, level, run]))
        return [top, records, *(_written(a, top, b) for a, b in zip(stores, state))]

    def _restored(
        self, emitter: Emitter, stack: Sequence[Value], time: Value
    ) -> tuple[Sequence[Value], Sequence[Value]]:
        """The state at this time, and the stack as it was then. Its top is one trip later."""
        top, (records, *stores) = stack[0] - 1, stack[1:]
        state = [_read(store, top) for store in stores]
        initial = [*map(emitter.unwrap, (_record(records, top)[0], *state, top, records, *stores))]
        inner, count = emitter.inside(Block(arg_types=[x.type for x in initial])), len(state) + 1
        arguments = [*map(Symbol, inner.block.args)]
        following = inner.copy(self._plain, self._whole(arguments[1:count], inner))[1:]
        with inner.tracing():
            now, state = arguments[0] + 1, [Symbol(following[at]) for at in self._needed]
            ends = now < time, now, *state, *self._pushed(arguments[count:], now, state)
        inner.insert(pir.YieldOp([*map(inner.unwrap, ends)]))
        without_unused(list(inner.block.ops))
        is_behind = emitter.unwrap(Symbol(initial[0]) < time)
        results = [
            *map(Symbol, emitter.insert(pir.WhileOp(is_behind, initial, inner.block)).results)
        ]
        return results[1:count], results[count:]

    def _whole(self, state: Sequence[Value], emitter: Emitter) -> list[SSAValue]:
        """All the loop's values. Nothing that stays reads those outside of the state."""
        known = dict(zip(self._needed, map(emitter.unwrap, state)))
        return [known.get(at, value) for at, value in enumerate(self._loop.initial)]


def _record(records: Value, place: Value) -> list[Value]:
    row = _read(records, place)
    return [api.slice(row, (0,), (at,), (at + 1,), (), (0,)) for at in range(3)]


def _new_store(first: Value, slots: int) -> Value:
    """One tensor, which compiled code can hold, unless the shape may change from trip to trip."""
    if first.meta.is_static:  # type: ignore[union-attr]
        return api.expand(first, (slots, *first.dims))
    return api.array_write(api.create_array(first.dtype), first, integer(0))


def _read(store: Any, place: Value) -> Value:
    if is_tensor(store.ssa.type):
        return api.slice(store, (0,), (place,), (place + 1,), (), (0,))
    return api.array_read(store, place)


def _written(store: Any, place: Value, part: Value) -> Value:
    if is_tensor(store.ssa.type):
        return api.set_value_with_tensor(store, part, (place,), (place + 1,), (1,), (0,), (0,))
    return api.array_write(store, part, place)

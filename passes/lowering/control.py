"""Branches and loops over trees of tensors. The stacks that a region changes pass through it.

A loop is built again until its values keep their layout. If a target cannot express that layout,
and the condition is known, a trip is unrolled first: so a loop whose shapes grow is unrolled whole.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

from xdsl_pir.dialects import pir
from xdsl_pir.ops.errors import NotStaticError, PirError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lowering import LoopBody, Values
from xdsl_pir.ops.meta import TensorMeta

from .builder import Tensor, expression_of
from .containers import (
    DynamicStack,
    StaticStack,
    conformed,
    dynamic_stack_layout,
    joined,
    layout_of,
    leaves,
    with_leaves,
)
from .evaluator import UnreachableError, lowerer
from .trips import count_trips

MOST_UNROLLED = 1000


class RefusedError(PirError):
    """Something inside was refused, and is on the target's list already."""


class UnboundedError(NotStaticError):
    """A loop pushes on a stack, and the target needs to know how often."""


def branch(condition: Any, then: Callable[[], Values], otherwise: Callable[[], Values]) -> Values:
    current, sides = lowerer(), (then, otherwise)
    if condition.data is not None:
        return sides[not condition.data.item()]()
    # Build each side from the same state. One that is sure to fail leaves only the other.
    before, built, was_refused = current.state, [], False
    for index, side in enumerate(sides):
        current.state = dict(before)
        try:
            with current.inside(block := current.new_block()[0]):
                built.append((block, side(), current.state))
        except RefusedError:
            was_refused = True
        except UnreachableError:
            current.state = before
            current.require(lambda: condition if index else ~condition)  # noqa: B023
            return sides[1 - index]()
        finally:
            current.state = before
    if was_refused:
        raise RefusedError
    # Both sides yield their values, and the state that either changed, in one layout.
    changed = [key for key in before if any(state[key] is not before[key] for *_, state in built)]
    exits = [(*values, *(state[key] for key in changed)) for _, values, state in built]
    layout = joined(*map(layout_of, exits))
    blocks, yields, test = [block for block, *_ in built], [], _scalar(condition)
    for block, values in zip(blocks, exits):
        with current.inside(block):
            yields.append(_yield(leaves(conformed(values, layout))))
    types = [*map(current.type_for, leaves(layout))]
    outputs = current.add(pir.IfOp(test.ssa, types, blocks[0], blocks[1]), leaves(layout))
    for output, *choices in zip(outputs, *yields):
        output.expression = expression_of("where", (test, *choices), output)
    results = with_leaves(layout, outputs)
    count = len(results) - len(changed)
    for key, value in zip(changed, results[count:]):
        before[key] = _bounded(value, max(_most(state[key]) for *_, state in built))
    return results[:count]


def loop(
    condition: Any,
    values: Values,
    body: LoopBody,
    unread: Collection[int] = (),
    changed: Sequence[Hashable] = (),
) -> Values:
    """The body does not read the values at `unread`, so they may start with any shape.

    Naming the state that it has `changed` saves a trial, which would double at each nested loop.
    """
    current = lowerer()
    for _ in range(MOST_UNROLLED + 1):
        if condition.data is not None and not condition.data.item():
            return values
        earlier = len(current.refusals)
        try:
            return _rolled(condition, values, body, unread, list(changed))
        except UnreachableError:
            del current.refusals[earlier:]
            current.require(lambda: ~condition)  # noqa: B023
            return values
        except (NotStaticError, RefusedError) as error:
            causes = [error, *(refusal.cause for refusal in current.refusals[earlier:])]
            is_dynamic = any(isinstance(cause, NotStaticError) for cause in causes)
            if condition.data is None or not is_dynamic or isinstance(error, UnboundedError):
                raise
        del current.refusals[earlier:]
        condition, values = body(*values)
        if len(current.refusals) > earlier:
            raise RefusedError
    raise NotStaticError(f"its shapes change on more than {MOST_UNROLLED} trips")


def _rolled(
    condition: Any, values: Values, body: LoopBody, unread: Collection[int], keys: list[Hashable]
) -> Values:
    """One `pir.while`. The body is built anew until a pass changes none of these:

    1. the keys of the state that the body changes, which the loop carries after its values;
    2. the layout of what it carries, which must hold both the start and the end of a trip;
    3. the capacity of each stack, which follows from the trips and the pushes in one.
    """
    current, count = lowerer(), len(values)
    before, earlier = current.state, len(current.refusals)
    layout = layout_of((*values, *(before[key] for key in keys)))
    while True:
        block, carried = current.new_block(leaves(layout))
        arguments = with_leaves(layout, carried)
        inner = {k: _bounded(v, _most(before[k])) for k, v in zip(keys, arguments[count:])}
        after = current.state = before | inner
        try:
            with current.inside(block):
                goes_on, following = body(*arguments[:count])
                goes_on = _scalar(goes_on)
            if len(current.refusals) > earlier:
                raise RefusedError
        finally:
            current.state = before
        # 1. More state, and shapes for the values that start without one.
        added = [key for key in before if key not in keys and after[key] is not before[key]]
        keys += added
        following = (*following, *(after[key] for key in keys))
        started = _with_placeholders(condition, values, following, unread)
        if added or started is not values:
            kept = zip(started, values, layout)
            layout = (
                *(old if new is value else layout_of(new) for new, value, old in kept),
                *layout[count:],
                *(layout_of(before[key]) for key in added),
            )
            values = started
        # 2. Widen the layout.
        wider = joined(layout, layout_of(following))
        if condition.data is not None and _unranked(wider) > _unranked(layout_of(following)):
            raise NotStaticError("a loop value changes its rank")
        if wider != layout or layout_of(arguments) != layout:
            layout = wider
            continue
        with current.inside(block):
            ends = _yield([goes_on, *leaves(conformed(following, layout))])
        initial = leaves(conformed((*values, *(before[key] for key in keys)), layout))
        # 3. Make room on the stacks.
        growth = [_most(after[key]) - _most(before[key]) for key in keys]
        trips, finals = 0, {}
        if current.target.is_static and any(more > 0 for more in growth):
            trips, finals = _trips(initial, carried, ends)
        heights = [_most(before[key]) + trips * more for key, more in zip(keys, growth)]
        if (roomy := (*layout[:count], *map(_with_room, layout[count:], heights))) == layout:
            break
        layout = roomy
    test, *starts = map(current.exactly_typed, [_scalar(condition), *initial])
    outputs = current.add(pir.WhileOp(test, starts, block), leaves(layout))
    # A counter's last value is known if the loop is sure to start.
    finals = finals if condition.data is not None else {}
    outputs = [current.constant(finals[i]) if i in finals else x for i, x in enumerate(outputs)]
    results = with_leaves(layout, outputs)
    before.update(zip(keys, map(_bounded, results[count:], heights)))
    return results[:count]


def _with_placeholders(condition: Any, values: Values, following: Values, unread: Any) -> Values:
    """Paddle starts a variable that a loop assigns first as a 0-D zero. Give that a shape."""
    started, is_changed = list(values), False
    for index in unread:
        start, wanted = values[index], layout_of(following[index])
        if isinstance(wanted, TensorMeta) and start.type.dims == () and wanted.dims:
            lowerer().require(lambda: condition)
            started[index] = conformed(op.expand(start, [*map(abs, wanted.dims)]), wanted)
            is_changed = True
    return tuple(started) if is_changed else values


def _trips(
    initial: list[Tensor], carried: list[Tensor], ends: list[Tensor]
) -> tuple[int, dict[int, Any]]:
    current = lowerer()
    if (counted := count_trips(initial, carried, ends)) is not None:
        return counted
    if current.max_trips is None:
        raise UnboundedError(
            "it saves values on each trip, and its trips cannot be counted in advance"
        )
    current.assumed_trips = True
    return current.max_trips, {}


def _scalar(condition: Any) -> Any:
    return op.reshape(condition, ())


def _yield(values: list[Tensor]) -> list[Tensor]:
    current = lowerer()
    current.emitter.insert(pir.YieldOp([*map(current.exactly_typed, values)]))
    return values


def _unranked(layout: Any) -> int:
    return sum(isinstance(meta, TensorMeta) and meta.dims is None for meta in leaves(layout))


def _most(value: Any) -> int:
    return value.most if isinstance(value, StaticStack | DynamicStack) else 0


def _bounded(value: Any, most: int) -> Any:
    return replace(value, most=most) if isinstance(value, DynamicStack) else value


def _with_room(layout: Any, height: int) -> Any:
    if not isinstance(layout, DynamicStack):
        return layout
    return dynamic_stack_layout(layout.row, max(layout.capacity, height))

"""Branches and loops over trees of tensors. The stacks that a region changes pass through it.

A loop is built again until its values keep their layout. If a target cannot express that layout,
and the condition is known, a trip is unrolled first: so a loop whose shapes grow is unrolled whole.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

from xdsl_pir.ops.errors import NotStaticError, PirError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import TensorMeta

from .containers import Piles, Rows, conformed, filled, joined, layout_of, leaves, piles_layout
from .graph import IF, WHILE, Node, Region, origin_of
from .target import Unreachable, target
from .trips import count_trips

Values = tuple[Any, ...]
Body = Callable[..., tuple[Any, Values]]
"""From the loop's values to the next condition and values."""

MOST_UNROLLED = 1000


class Refused(PirError):
    """Something inside was refused, and is on the target's list already."""


class Unbounded(NotStaticError):
    """A loop pushes on a stack, and the target needs to know how often."""


def branch(condition: Any, then: Callable[[], Values], otherwise: Callable[[], Values]) -> Values:
    graph, sides = target(), (then, otherwise)
    if condition.data is not None:
        return sides[not condition.data.item()]()
    before, built, was_refused = graph.state, [], False
    for index, side in enumerate(sides):
        graph.state = dict(before)
        try:
            with graph.inside(Region()) as region:
                built.append((region, side(), graph.state))
        except Refused:
            was_refused = True
        except Unreachable:
            graph.state = before
            graph.require(lambda: condition if index else ~condition)  # noqa: B023
            return sides[1 - index]()
        finally:
            graph.state = before
    if was_refused:
        raise Refused
    changed = [key for key in before if any(state[key] is not before[key] for *_, state in built)]
    exits = [(*values, *(state[key] for key in changed)) for _, values, state in built]
    layout = joined(*map(layout_of, exits))
    regions = [region for region, *_ in built]
    for region, values in zip(regions, exits):
        with graph.inside(region):
            region.results = leaves(conformed(values, layout))
    node = Node(IF, [_scalar(condition)], _fresh(layout), {}, regions, _has_effect(regions))
    for output, *choices in zip(graph.add(node), *(region.results for region in regions)):
        output.origin = origin_of("where", (node.inputs[0], *choices), output)
    results = filled(layout, node.outputs)
    count = len(results) - len(changed)
    for key, value in zip(changed, results[count:]):
        before[key] = _bounded(value, max(_most(state[key]) for *_, state in built))
    return results[:count]


def loop(
    condition: Any,
    values: Values,
    body: Body,
    unread: Collection[int] = (),
    changed: Sequence[Hashable] = (),
) -> Values:
    """The body does not read the values at `unread`, so they may start with any shape.

    Naming the state that it has `changed` saves a trial, which would double at each nested loop.
    """
    graph = target()
    for _ in range(MOST_UNROLLED + 1):
        if condition.data is not None and not condition.data.item():
            return values
        earlier = len(graph.refusals)
        try:
            return _rolled(condition, values, body, unread, list(changed))
        except Unreachable:
            del graph.refusals[earlier:]
            graph.require(lambda: ~condition)  # noqa: B023
            return values
        except (NotStaticError, Refused) as error:
            causes = [error, *(refusal.cause for refusal in graph.refusals[earlier:])]
            is_dynamic = any(isinstance(cause, NotStaticError) for cause in causes)
            if condition.data is None or not is_dynamic or isinstance(error, Unbounded):
                raise
        del graph.refusals[earlier:]
        condition, values = body(*values)
        if len(graph.refusals) > earlier:
            raise Refused
    raise NotStaticError(f"its shapes change on more than {MOST_UNROLLED} trips")


def _rolled(
    condition: Any, values: Values, body: Body, unread: Collection[int], keys: list[Hashable]
) -> Values:
    graph, count = target(), len(values)
    before, earlier = graph.state, len(graph.refusals)
    layout = layout_of((*values, *(before[key] for key in keys)))
    while True:
        region = Region(_fresh(layout))
        arguments = filled(layout, region.arguments)
        inner = {k: _bounded(v, _most(before[k])) for k, v in zip(keys, arguments[count:])}
        after = graph.state = before | inner
        try:
            with graph.inside(region):
                goes_on, following = body(*arguments[:count])
                goes_on = _scalar(goes_on)
            if len(graph.refusals) > earlier:
                raise Refused
        finally:
            graph.state = before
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
        wider = joined(layout, layout_of(following))
        if condition.data is not None and _unranked(wider) > _unranked(layout_of(following)):
            raise NotStaticError("a loop value changes its rank")
        if wider != layout or layout_of(arguments) != layout:
            layout = wider
            continue
        with graph.inside(region):
            region.results = [goes_on, *leaves(conformed(following, layout))]
        initial = leaves(conformed((*values, *(before[key] for key in keys)), layout))
        growth = [_most(after[key]) - _most(before[key]) for key in keys]
        trips, finals = 0, {}
        if graph.is_static and any(more > 0 for more in growth):
            trips, finals = _trips(region, initial)
        heights = [_most(before[key]) + trips * more for key, more in zip(keys, growth)]
        if (roomy := (*layout[:count], *map(_with_room, layout[count:], heights))) == layout:
            break
        layout = roomy
    inputs = [_scalar(condition), *initial]
    outputs = graph.add(Node(WHILE, inputs, _fresh(layout), {}, [region], _has_effect([region])))
    finals = finals if condition.data is not None else {}
    outputs = [graph.constant(finals[i]) if i in finals else x for i, x in enumerate(outputs)]
    results = filled(layout, outputs)
    before.update(zip(keys, map(_bounded, results[count:], heights)))
    return results[:count]


def _with_placeholders(condition: Any, values: Values, following: Values, unread: Any) -> Values:
    """Paddle starts a variable that a loop assigns first as a 0-D zero. Give that a shape."""
    started, is_changed = list(values), False
    for index in unread:
        start, wanted = values[index], layout_of(following[index])
        if isinstance(wanted, TensorMeta) and start.type.dims == () and wanted.dims:
            target().require(lambda: condition)
            started[index] = conformed(op.expand(start, [*map(abs, wanted.dims)]), wanted)
            is_changed = True
    return tuple(started) if is_changed else values


def _trips(body: Region, initial: list[Any]) -> tuple[int, dict[int, Any]]:
    graph = target()
    if (counted := count_trips(body, initial)) is not None:
        return counted
    if graph.max_trips is None:
        raise Unbounded("it saves values on each trip, and its trips cannot be counted in advance")
    graph.assumed_trips = True
    return graph.max_trips, {}


def _scalar(condition: Any) -> Any:
    return op.reshape(condition, ())


def _fresh(layout: Any) -> list[Any]:
    return [target().fresh(meta) for meta in leaves(layout)]


def _unranked(layout: Any) -> int:
    return sum(isinstance(meta, TensorMeta) and meta.dims is None for meta in leaves(layout))


def _has_effect(regions: list[Region]) -> bool:
    return any(node.has_effect for region in regions for node in region.nodes)


def _most(value: Any) -> int:
    return value.most if isinstance(value, Rows | Piles) else 0


def _bounded(value: Any, most: int) -> Any:
    return replace(value, most=most) if isinstance(value, Piles) else value


def _with_room(layout: Any, height: int) -> Any:
    if not isinstance(layout, Piles):
        return layout
    return piles_layout(layout.row, max(layout.capacity, height))

"""The reverse sweep of eager mode: a loop over the nodes, latest first."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from operator import attrgetter
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from .dispatch import call, check_finite, owns_memory
from .graph import Edge, Leaf, Node, StaleView, connect, edge_of, running, shared_state
from .native_calls import add
from .state import settings, state
from .tensor import Tensor, wrap

_WORTH_REUSING = 1 << 10
"""Elements from which adding into a buffer beats finding out whether one may."""
_time_of = attrgetter("time")


def run_backward(
    outputs: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
    inputs: Sequence[Tensor] | None = None,
    blocked: Sequence[Tensor] = (),
    *,
    retain_graph: bool,
    create_graph: bool,
) -> list[Tensor | None]:
    """Return the gradients of `inputs`, or, without any, add to the `grad` of every leaf."""
    starts = list(map(edge_of, outputs))
    ends = None if inputs is None else list(map(edge_of, inputs))
    before = state.grad_enabled, state.autocast  # `modes` would cost a tenth of a small step.
    state.grad_enabled, state.autocast = create_graph, None
    try:
        start = starts[0] if len(starts) == 1 and not (blocked or create_graph) else None
        if start and _is_whole_graph(start[0], ends):
            return _run_alone(start, _seed(outputs[0], seeds[0]), ends, retain_graph)
        sweep = _Sweep(starts, ends, blocked, create_graph)
        with np.errstate(all="ignore"):
            for edge, output, seed in zip(starts, outputs, seeds):
                if edge is not None:
                    sweep.deposit(edge, sweep.held(_seed(output, seed)))
            outer, running.notes = running.notes, {}
            try:
                sweep.run(retain_graph)
            finally:
                running.notes = outer
        return list(map(sweep.take, ends or ()))
    finally:
        state.grad_enabled, state.autocast = before


def has_had_backward(output: Tensor, *, in_part: bool) -> bool:
    """Whether a backward has freed its node, or `in_part` any node that leads to it."""
    nodes = _reachable([edge_of(output)])
    return any(node.is_freed for node in (nodes if in_part else nodes[-1:]))


def leaves_read_since(time: int, outputs: Sequence[Tensor]) -> list[Tensor]:
    """Those that the nodes made after that time, on the way to the outputs, send a gradient to."""
    nodes = _reachable([*map(edge_of, outputs)], since=time)
    held = (node.retained or {} for node in nodes if isinstance(node, Leaf))
    return [leaf for each in held for found in each.values() if (leaf := found()) is not None]


def _is_whole_graph(node: Node, ends: list[Edge | None] | None) -> bool:
    """Whether a compiled call leads straight to distinct leaves, and nothing watches on the way."""
    if not node.is_compiled or node.hooks or node.retained:
        return False
    edges = set(filter(None, node.edges))
    for leaf, _ in edges:
        if type(leaf) is not Leaf or leaf.hooks:
            return False
    if len(edges) + node.edges.count(None) != len(node.edges):
        return False
    is_watched = settings.profiler or settings.check_nan_inf
    return not is_watched and (ends is None or (len(ends) == len(edges) and edges == set(ends)))


def _run_alone(
    start: Edge, seed: Tensor, ends: list[Edge | None] | None, retain_graph: bool
) -> list[Tensor | None]:
    """The sweep's bookkeeping would take longer than a small compiled step."""
    node, index = start
    seeds: list[Any] = [None] * node.output_count
    seeds[index] = seed._data
    found = {
        edge: wrap(data)
        for edge, data in zip(node.edges, node.backward_arrays(seeds, None))
        if edge and data is not None
    }
    if not retain_graph:
        node.release()
    if ends is not None:
        return [_owned(found[edge]) if edge in found else None for edge in ends]
    with np.errstate(all="ignore"):
        for (leaf, _), gradient in found.items():
            if leaf.retained and (tensor := leaf.retained[0]()) is not None:
                _add_to_grad(tensor, gradient)
    return []


def _seed(output: Tensor, seed: Tensor | None) -> Tensor:
    if seed is None:
        data = output._data
        return wrap(np.ones_like(data) if data.ndim else np.array(1, data.dtype))
    if seed._meta != output._meta:
        raise OpError(f"the gradient given for an output of {output._meta} is {seed._meta}")
    return _borrowed(seed)


def _borrowed(gradient: Tensor) -> Tensor:
    """Others may see this array, so a change in place must make a new one."""
    data = gradient._data.view()
    data.setflags(False)
    return connect(wrap(data), edge_of(gradient)) if state.grad_enabled else wrap(data)


def _owned(gradient: Tensor) -> Tensor:
    """A tensor that the user may keep and change."""
    owned = wrap(gradient._data if owns_memory(gradient) else gradient._data.copy())
    return connect(owned, edge_of(gradient)) if state.grad_enabled else owned


def _reachable(starts: Sequence[Edge | None], since: int = -1) -> list[Node]:
    """Earliest first. The search does not go on past a node that was made before `since`."""
    nodes = list({edge[0] for edge in starts if edge is not None})
    seen = set(nodes)
    for node in nodes:
        for edge in node.edges if node.time > since else ():
            if edge is not None and edge[0] not in seen:
                seen.add(edge[0])
                nodes.append(edge[0])
    nodes.sort(key=_time_of)
    return nodes


class _Sweep:
    """Its buffers hold tensors if it `records` a graph, and else bare arrays."""

    def __init__(
        self,
        starts: Sequence[Edge | None],
        inputs: Sequence[Edge | None] | None,
        blocked: Sequence[Tensor],
        records: bool,
    ) -> None:
        self.records, self.fills_leaves = records, inputs is None
        self.buffers: dict[Node, list[Any]] = {}
        self.found: dict[Edge | None, Tensor | None] = dict.fromkeys(inputs or ())
        self.asked = {edge[0] for edge in self.found if edge is not None}
        self.nodes = _reachable(starts)
        self.blocked = set(map(edge_of, blocked))
        self.wanted: dict[Node, tuple[bool, ...]] | None = None
        """The edges that lead to `inputs`, of the nodes that have any. None if all edges do."""
        if not self.fills_leaves and (
            blocked or not self.asked.issuperset([node for node in self.nodes if not node.edges])
        ):
            self.wanted = self._leading_to_inputs()
            self.asked.update(node for node, _ in filter(None, self.blocked))

    def _leading_to_inputs(self) -> dict[Node, tuple[bool, ...]]:
        wanted: dict[Node, tuple[bool, ...]] = {}
        mixing = {node for node in self.asked if node.has_inner_gradients}
        for node in self.nodes:
            wants = tuple(
                edge is not None
                and edge not in self.blocked
                and (edge[0] in wanted or edge in self.found or edge[0] in mixing)
                for edge in node.edges
            )
            if any(wants) or isinstance(node, StaleView):
                wanted[node] = wants
        return wanted

    def held(self, gradient: Tensor) -> Any:
        return gradient if self.records else gradient._data

    def as_tensor(self, held: Any) -> Tensor | None:
        return held if self.records or held is None else wrap(held)

    def deposit(self, edge: Edge, gradient: Any) -> None:
        node, index = edge
        if (buffer := self.buffers.get(node)) is None:
            buffer = self.buffers[node] = [None] * node.output_count
        if buffer[index] is None:
            buffer[index] = gradient
        elif self.records:
            buffer[index] = call("add", buffer[index], gradient)
        elif gradient.size < _WORTH_REUSING:
            buffer[index] = np.asarray(buffer[index] + gradient)
        else:
            total, buffer[index] = wrap(buffer[index]), None
            in_place = owns_memory(total)
            buffer[index] = add(total._data, gradient, in_place=in_place)

    def run(self, retain_graph: bool) -> None:
        buffers, nodes, pruned = self.buffers, self.nodes, self.wanted
        is_plain = not (self.records or settings.profiler or settings.check_nan_inf)
        wanted = None
        while nodes:
            node = step = nodes.pop()
            if (gradients := buffers.pop(node, None)) is None:
                continue
            if node.hooks or node.retained or node in self.asked:
                step = self._arrive(node, gradients)
            if type(node) is Leaf or (pruned is not None and (wanted := pruned.get(node)) is None):
                continue
            found = (
                step.backward_arrays(gradients, wanted)
                if is_plain
                else self._step(step, gradients, wanted)
            )
            edges = (
                node.edges
                if wanted is None
                else [e if w else None for e, w in zip(node.edges, wanted)]
            )
            for edge, gradient in zip(edges, found):
                if edge is None or gradient is None:
                    continue
                if edge[0].output_count == 1 and edge[0] not in buffers:
                    buffers[edge[0]] = [gradient]
                else:
                    self.deposit(edge, gradient)
            found = gradient = None  # So that `owns_memory` sees only the buffers.
            if not retain_graph:
                node.release()

    def _arrive(self, node: Node, gradients: list[Any]) -> Node:
        """An output's gradient is complete: run its hooks, and hand it to whoever asked.

        Gives the node that takes `gradients` further."""
        step = node
        for index in node.latest_first():
            hooks = list((node.hooks or {}).get(index, {}).values())
            inner, gradient = None, self.as_tensor(gradients[index])
            if (node, index) in self.blocked:
                step = step.cut_at(index)
            elif node.has_inner_gradients and (
                hooks or index in (node.retained or ()) or (node, index) in self.found
            ):
                inner = step.inner_gradient(index, [*map(self.as_tensor, gradients)])
            if inner is not None:
                gradient = inner if gradient is None else call("add", gradient, inner)
            if gradient is None:
                continue
            for hook in hooks:
                gradient = _after_hook(hook(given := _borrowed(gradient)), given)
            if inner is None:
                gradients[index] = self.held(gradient) if node.edges else None
            elif hooks:
                gradients[index], step = self.held(gradient), step.cut_at(index)
            if (node, index) in self.found:
                self.found[node, index] = gradient
            reference = (node.retained or {}).get(index) if self.fills_leaves else None
            if reference is not None and (tensor := reference()) is not None:
                _add_to_grad(tensor, gradient)
        return step

    def _step(
        self, node: Node, gradients: list[Any], wanted: tuple[bool, ...] | None
    ) -> Sequence[Any]:
        name, is_timed = f"{node.name}_grad", bool(node.edges)
        with settings.profiler(name) if settings.profiler and is_timed else nullcontext():
            if self.records:
                found = node.backward(gradients, wanted or [e is not None for e in node.edges])
            else:
                found = node.backward_arrays(gradients, wanted)
        if settings.check_nan_inf:
            check_finite(name, [g if self.records or g is None else wrap(g) for g in found])
        return found

    def take(self, edge: Edge | None) -> Tensor | None:
        gradient = None if edge is None else self.found[edge]
        return None if gradient is None else _owned(gradient)


def _after_hook(returned: Tensor | None, given: Tensor) -> Tensor:
    if returned is None:
        return given
    if not isinstance(returned, Tensor) or returned._meta != given._meta:
        found = returned._meta if isinstance(returned, Tensor) else type(returned).__name__
        raise OpError(f"a hook must give None or a gradient of {given._meta}, not {found}")
    return _borrowed(returned)


def _add_to_grad(tensor: Tensor, gradient: Tensor) -> None:
    with shared_state:
        if (total := tensor._grad) is None:
            tensor._grad = _owned(gradient)
        elif state.grad_enabled:
            tensor._grad = call("add", total, gradient)
        elif total._data.size < _WORTH_REUSING:
            tensor._grad = wrap(np.asarray(total._data + gradient._data))
        else:
            # Someone may still hold the earlier `grad`, so it is the new term that is overwritten.
            in_place = owns_memory(gradient)
            tensor._grad = wrap(add(gradient._data, total._data, in_place=in_place))


def lend(gradient: Tensor | None) -> Tensor | None:
    """A gradient for a user's backward function, which may change it in place."""
    return None if gradient is None else _borrowed(gradient)

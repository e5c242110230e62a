"""The reverse sweep of eager mode: a loop over the nodes, latest first."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence

import numpy as np

from xdsl_pir.ops.errors import OpError

from .dispatch import call, check_finite, owns_memory
from .graph import Edge, Node, StaleView, connect, edge_of
from .state import modes, settings, state
from .tensor import Tensor, wrap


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
    sweep = _Sweep(outputs, inputs, blocked)
    mode = modes(grad_enabled=create_graph, autocast=None)
    with mode, np.errstate(all="ignore"):
        for output, seed in zip(outputs, seeds):
            if (edge := edge_of(output)) is not None:
                sweep.deposit(edge, _seed(output, seed))
        sweep.run(retain_graph)
        return [sweep.take(edge_of(tensor)) for tensor in inputs or ()]


def _seed(output: Tensor, seed: Tensor | None) -> Tensor:
    if seed is None:
        return wrap(np.ones_like(output._data))
    if seed._meta != output._meta:
        raise OpError(f"the gradient given for an output of {output._meta} is {seed._meta}")
    return _borrowed(seed)


def _borrowed(gradient: Tensor) -> Tensor:
    """Others may see this array, so a change in place must make a new one."""
    data = gradient._data.view()
    data.flags.writeable = False
    return connect(wrap(data), edge_of(gradient) if state.grad_enabled else None)


def _owned(gradient: Tensor) -> Tensor:
    """A tensor that the user may keep and change."""
    data = gradient._data if owns_memory(gradient) else gradient._data.copy()
    return connect(wrap(data), edge_of(gradient) if state.grad_enabled else None)


def _sum(total: Tensor | None, part: Tensor) -> Tensor:
    if total is None:
        return part
    if state.grad_enabled:
        return call("add", total, part)
    if owns_memory(total):
        return wrap(np.add(total._data, part._data, out=total._data))
    return wrap(np.asarray(total._data + part._data))


class _Sweep:
    def __init__(
        self, outputs: Sequence[Tensor], inputs: Sequence[Tensor] | None, blocked: Sequence[Tensor]
    ) -> None:
        self.buffers: dict[Node, list[Tensor | None]] = {}
        self.ready: list[tuple[int, Node]] = []
        self.blocked = set(map(edge_of, blocked))
        self.found: dict[Edge | None, Tensor | None] = {edge_of(t): None for t in inputs or ()}
        self.needed = None if inputs is None else self._leading_to_inputs(map(edge_of, outputs))

    def _leading_to_inputs(self, roots: Iterable[Edge | None]) -> set[Node]:
        pending = [edge[0] for edge in roots if edge is not None]
        seen = set(pending)
        while pending:
            for edge in pending.pop().edges:
                if edge is not None and edge[0] not in seen:
                    seen.add(edge[0])
                    pending.append(edge[0])
        self.needed = needed = set[Node]()
        for node in sorted(seen, key=lambda node: node.time):
            if isinstance(node, StaleView) or any(map(self._wants, node.edges)):
                needed.add(node)
        return needed

    def _wants(self, edge: Edge | None) -> bool:
        if edge is None or edge in self.blocked:
            return False
        return self.needed is None or edge[0] in self.needed or edge in self.found

    def deposit(self, edge: Edge, gradient: Tensor) -> None:
        node, index = edge
        if (buffer := self.buffers.get(node)) is None:
            buffer = self.buffers[node] = [None for _ in range(node.output_count)]
            heapq.heappush(self.ready, (-node.time, node))
        # A tensor of its own for each buffer lets `owns_memory` see that they share an array.
        own = gradient if state.grad_enabled else wrap(gradient._data)
        buffer[index] = _sum(buffer[index], own)

    def run(self, retain_graph: bool) -> None:
        while self.ready:
            _, node = heapq.heappop(self.ready)
            gradients = self.buffers.pop(node)
            if node.hooks or node.retained or self.needed is not None:
                self._arrive(node, gradients)
            if self.needed is None or node in self.needed:
                self._step(node, gradients)
                if not retain_graph:
                    node.release()

    def _arrive(self, node: Node, gradients: list[Tensor | None]) -> None:
        """An output's gradient is complete: run its hooks, and hand it to whoever asked."""
        for index, gradient in enumerate(gradients):
            if gradient is None:
                continue
            for hook in list((node.hooks or {}).get(index, {}).values()):
                gradient = gradients[index] = _after_hook(hook(given := _borrowed(gradient)), given)
            if (node, index) in self.found:
                self.found[node, index] = gradient
            reference = (node.retained or {}).get(index) if self.needed is None else None
            if reference is not None and (tensor := reference()) is not None:
                _add_to_grad(tensor, _borrowed(gradient) if node.edges else gradient)

    def _step(self, node: Node, gradients: list[Tensor | None]) -> None:
        wanted = [self._wants(edge) for edge in node.edges]
        if settings.profiler is None or not wanted:
            found = node.backward(gradients, wanted)
        else:
            with settings.profiler(f"{node.name}_grad"):
                found = node.backward(gradients, wanted)
        if settings.check_nan_inf:
            check_finite(f"{node.name}_grad", found)
        gradients.clear()
        for edge, want, gradient in zip(node.edges, wanted, found):
            if want and edge is not None and gradient is not None:
                self.deposit(edge, gradient)

    def take(self, edge: Edge | None) -> Tensor | None:
        gradient = None if edge is None else self.found[edge]
        if gradient is None:
            return None
        self.found[edge] = owned = _owned(gradient)
        return owned


def _after_hook(returned: Tensor | None, given: Tensor) -> Tensor:
    if returned is None:
        return given
    if not isinstance(returned, Tensor) or returned._meta != given._meta:
        found = returned._meta if isinstance(returned, Tensor) else type(returned).__name__
        raise OpError(f"a hook must give None or a gradient of {given._meta}, not {found}")
    return _borrowed(returned)


def _add_to_grad(tensor: Tensor, gradient: Tensor) -> None:
    if tensor._grad is None:
        tensor._grad = _owned(gradient)
    elif state.grad_enabled:
        tensor._grad = call("add", tensor._grad, gradient)
    else:
        tensor._grad = wrap(np.asarray(tensor._grad._data + gradient._data))


def lend(gradient: Tensor | None) -> Tensor | None:
    """A gradient for a user's backward function, which may change it in place."""
    return None if gradient is None else _borrowed(gradient)

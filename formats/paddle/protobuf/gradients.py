"""Translates the `*_grad` ops of training programs, with no table of their own.

An old `*_grad` op names its variables after those of its forward op. That op became some of the
table's, so the gradient is their `*_grad` ops, in reverse.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from xdsl_pir.ops.gradients import backward_entry
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.value import accumulate, is_differentiable, zeros_like

from .builder import Builder, Node, Step, flattened
from .liveness import primal_of
from .mapping import Results, UntranslatableError
from .program import OldOp

SUFFIX = "@GRAD"


class Translation(NamedTuple):
    """What a forward op became. Its inputs are by slot, and its outputs by variable."""

    inputs: Mapping[str, list[Node]]
    steps: Sequence[Step]
    outputs: Mapping[str, Node]


def emit_gradient(
    builder: Builder, old: OldOp, incoming: Mapping[str, Node], forward: Translation
) -> Results:
    """`incoming` has the gradients that the op is given, by variable."""
    sources = {slot: forward.inputs.get(slot.removesuffix(SUFFIX), []) for slot in old.outputs}
    for slot, names in old.outputs.items():
        if len(names) != len(sources[slot]):
            raise UntranslatableError(f"its forward op has no match for the output '{slot}'")
    varied = {n for slot in sources for n, name in zip(sources[slot], old.outputs[slot]) if name}
    for step in forward.steps:
        if not varied.isdisjoint(flattened(step.args)):
            varied.update(filter(is_differentiable, flattened(step.results)))

    gradients: dict[Node, Any] = {}
    for name, gradient in incoming.items():
        if (result := forward.outputs.get(primal_of(name) or "")) is None:
            raise UntranslatableError(f"its forward op has no match for the input {name!r}")
        gradients[result] = accumulate(gradients.get(result), gradient)
    for step in reversed(forward.steps):
        if any(gradients.get(n) is not None and n in varied for n in flattened(step.results)):
            _step_back(builder, step, varied, gradients)
    return {
        slot: [
            zeros_like(node) if name and gradients.get(node) is None else gradients.get(node)
            for node, name in zip(nodes, old.outputs[slot])
        ]
        for slot, nodes in sources.items()
    }


def _step_back(builder: Builder, step: Step, varied: set[Node], gradients: dict[Node, Any]) -> None:
    if (name := step.entry.spec.backward) is None:
        return
    backward = backward_entry(entry := lookup(name))
    cotangents = [
        [*map(gradients.get, result)] if isinstance(result, list) else gradients.get(result)
        for result in step.results
    ]
    positions = range(len(entry.spec.args))
    args = [backward.gather(at, step.args, step.results, cotangents) for at in positions]
    targets = [flattened([step.args[index]]) for index in backward.targets]
    wanted = [not varied.isdisjoint(nodes) for nodes in targets]
    for nodes, found in zip(targets, builder.call(entry, args, wanted) if any(wanted) else ()):
        for node, gradient in zip(nodes, flattened([found])):
            gradients[node] = accumulate(gradients.get(node), gradient)

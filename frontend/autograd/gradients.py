"""`backward` and `grad`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError

from .._lacking import refuse_options
from ..core.engine import run_backward
from ..core.state import state
from ..core.tensor import Tensor

Tensors = Tensor | Sequence[Tensor]
_COLLECTIONS = (list, tuple, set)


def _listed(given: object, name: str, *, may_be_none: bool = False) -> list[Any]:
    items = list(given) if isinstance(given, _COLLECTIONS) else [given]
    for item in items:
        if not isinstance(item, Tensor) and not (may_be_none and item is None):
            raise TypeError(f"{name} must be Tensors, not {type(item).__name__}")
    return items


def seeds_for(given: object, outputs: Sequence[Tensor], name: str) -> list[Tensor | None]:
    seeds = [] if given is None else _listed(given, name, may_be_none=True)
    if seeds and len(seeds) != len(outputs):
        raise OpError(f"{name} has {len(seeds)} items for {len(outputs)} outputs")
    return seeds or [None] * len(outputs)


def backward(
    tensors: Tensors,
    grad_tensors: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool = False,
    create_graph: bool = False,
    *,
    dump_backward_graph_path: str | None = None,
) -> None:
    """Add the gradient of `tensors` to the `grad` of each leaf that they depend on."""
    refuse_options("backward", dump_backward_graph_path=dump_backward_graph_path)
    outputs = _listed(tensors, "tensors")
    seeds = seeds_for(grad_tensors, outputs, "grad_tensors")
    keeps = retain_graph or create_graph
    if state.recorder is not None:
        state.recorder.training.backward(outputs, seeds, keeps, create_graph)
    else:
        run_backward(outputs, seeds, retain_graph=keeps, create_graph=create_graph)


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Tensors | set[Tensor] | None = None,
    *,
    dump_backward_graph_path: str | None = None,
) -> list[Any]:
    """The gradient of the sum of `outputs` for each of `inputs`. No tensor's `grad` changes."""
    refuse_options("grad", dump_backward_graph_path=dump_backward_graph_path)
    if not only_inputs:
        raise OpError("grad: only_inputs=False is not supported")
    ends, sources = _listed(outputs, "outputs"), _listed(inputs, "inputs")
    seeds = seeds_for(grad_outputs, ends, "grad_outputs")
    blocked = [] if no_grad_vars is None else _listed(no_grad_vars, "no_grad_vars")
    if state.recorder is not None:
        found = state.recorder.gradients(ends, seeds, sources, blocked, create_graph)
    else:
        keeps = create_graph if retain_graph is None else retain_graph
        found = run_backward(
            ends, seeds, sources, blocked, retain_graph=keeps, create_graph=create_graph
        )
    for index, gradient in enumerate(found):
        if gradient is None and not allow_unused:
            cause = "stops the gradient" if sources[index].stop_gradient else "reaches no output"
            raise OpError(f"grad: input {index} {cause}; allow_unused=True gives None for it")
    return found

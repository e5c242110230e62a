"""`recompute`: trades time for the memory of a function's intermediate tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...autograd import PyLayer, backward
from ...core import nest
from ...core.graph import AutogradError
from ...core.state import modes, recordable, state
from ...core.tensor import Tensor
from ...framework.seeding import get_rng_state, set_rng_state
from ...tensor.creation import to_tensor


class _Recompute(PyLayer):
    @staticmethod
    def forward(ctx: Any, run: Callable[..., Any], anchor: Tensor, *inputs: Tensor) -> Any:
        """`anchor` needs a gradient, so the function's parameters get theirs if no input does."""
        ctx.run, ctx.random_state, ctx.autocast = run, get_rng_state(), state.autocast
        ctx.stops = [tensor.stop_gradient for tensor in inputs]
        ctx.save_for_backward(*inputs)
        return run(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        if state.grad_enabled:
            raise AutogradError("recompute has no gradient of second order")
        inputs, now = [tensor.detach() for tensor in ctx.saved_tensor()], get_rng_state()
        for tensor, stops in zip(inputs, ctx.stops):
            tensor.stop_gradient = stops
        set_rng_state(ctx.random_state)
        try:
            with modes(grad_enabled=True, autocast=ctx.autocast):
                outputs = ctx.run(inputs)
        finally:
            set_rng_state(now)
        if pairs := [pair for pair in zip(outputs, gradients) if not pair[0].stop_gradient]:
            backward([output for output, _ in pairs], [gradient for _, gradient in pairs])
        return None, *(tensor.grad for tensor in inputs)


def recompute(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool = True,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    """Call the function, and again in the backward, with the same random draws.

    Its parameters get their gradients from `backward` only, not from `grad`. Under `to_static` it
    is a plain call, and the compiler chooses what to keep.
    """
    if state.recorder is not None or not state.grad_enabled:
        return recordable(function)(*args, **kwargs)
    forms: list[Any] = []

    def run(inputs: Any) -> tuple[Tensor, ...]:
        positional, named = nest.with_leaves((args, kwargs), Tensor, inputs)
        returned = function(*positional, **named)
        forms[:] = [nest.map_leaves(returned, Tensor, lambda _: anchor)]
        return tuple(nest.leaves(returned, Tensor))

    anchor = to_tensor(0.0, stop_gradient=False)
    outputs = _Recompute.apply(run, anchor, *nest.leaves((args, kwargs), Tensor))
    return nest.with_leaves(forms[0], Tensor, nest.leaves(outputs, Tensor))

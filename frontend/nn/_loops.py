"""Loops that carry a nest of tensors, and in a program may run as often as a tensor says."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core import nest
from ..core.state import state as modes_in_force
from ..core.tensor import Tensor
from ..tensor.joining import stack

Step = Callable[[Any, Any], tuple[Any, Any]]
"""From the number of the step and the state: the outputs and the next state."""


def repeat(step: Step, state: Any, count: int | Tensor) -> tuple[Any, Any]:
    """The outputs of all steps, stacked, and the last state. There is at least one step."""
    loop = _recorded if isinstance(count, Tensor) else _unrolled
    return loop(step, state, lambda number, _: number < count)


def repeat_while(step: Step, state: Any, goes_on: Callable[[Any], Tensor]) -> tuple[Any, Any]:
    """As `repeat`, for as long as `goes_on(state)`."""
    loop = _unrolled if modes_in_force.recorder is None else _recorded
    return loop(step, state, lambda _, state: goes_on(state))


def _unrolled(step: Step, state: Any, goes_on: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    steps = []
    while not steps or goes_on(len(steps), state):
        outputs, state = step(len(steps), state)
        steps.append(outputs)
    columns = zip(*(nest.leaves(outputs, Tensor) for outputs in steps))
    return nest.with_leaves(steps[0], Tensor, [stack(list(each)) for each in columns]), state


def _recorded(step: Step, state: Any, goes_on: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    from ..static.nn import while_loop  # It builds on `nn`.

    def trip(number: Tensor, state: Any, so_far: list[Tensor]) -> list[Any]:
        outputs, state = step(number, state)
        pairs = zip(so_far, nest.leaves(outputs, Tensor))
        return [number + 1, state, [_C_ops.concat([old, new[None]]) for old, new in pairs]]

    first, state = step(0, state)  # Outside the loop, as it shows what the loop carries.
    start = [_C_ops.full((), 1, dtypes.int64), state, [x[None] for x in nest.leaves(first, Tensor)]]
    _, state, stacked = while_loop(lambda number, state, _: goes_on(number, state), trip, start)
    return nest.with_leaves(first, Tensor, stacked), state


def map_tensors(value: Any, function: Callable[[Tensor], Tensor]) -> Any:
    return nest.map_leaves(value, Tensor, function)


def chosen_by_sample(takes_new: Tensor, new: Any, old: Any) -> Any:
    """`takes_new` has the leading axes of each tensor. Where `old` is None, it is zeros."""
    after = nest.leaves(new, Tensor)
    before = nest.leaves(old, Tensor) or [_C_ops.full_like(each, 0) for each in after]
    kept = (
        _C_ops.where(takes_new[..., *[None] * (now.ndim - takes_new.ndim)], now, earlier)
        for now, earlier in zip(after, before)
    )
    return nest.with_leaves(new, Tensor, kept)

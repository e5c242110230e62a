"""Bounds a loop's trips, by running the counters that its condition depends on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from xdsl.ir import SSAValue

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.registry import lookup

from .builder import Tensor, values_in

_MOST_COUNTED = 1 << 14


class Trips(NamedTuple):
    most: int
    finals: dict[int, Any]
    """If a loop that starts makes exactly so many trips: the counters' last values, by position."""


def count_trips(
    initial: Sequence[Tensor], carried: Sequence[Tensor], ends: Sequence[Tensor]
) -> Trips | None:
    """A counter is a loop value that starts as a known number, and follows from counters alone.

    `carried` are the body's arguments, and `ends` what it yields.
    """
    condition, *following = ends
    counters = {
        argument.ssa: position
        for position, (argument, start) in enumerate(zip(carried, initial))
        if start.data is not None and start.data.size == 1
    }
    while lost := [key for key, at in counters.items() if not _follows(following[at], counters)]:
        counters = {key: at for key, at in counters.items() if key not in lost}
    usable = [term for term in _conjuncts(condition) if _follows(term, counters)]
    is_exact = _follows(condition, counters)
    values = {key: initial[at].data for key, at in counters.items()}
    try:
        for trips in range(1, _MOST_COUNTED + 1) if usable else ():
            goes_on = all(_computed(term, values).item() for term in usable)
            values = {key: _computed(following[at], values) for key, at in counters.items()}
            if not goes_on:
                return Trips(trips, {at: values[key] for key, at in counters.items() if is_exact})
    except OpError:
        pass
    return None


def _conjuncts(condition: Tensor) -> list[Tensor]:
    """The condition, and terms that must hold if it does. A branch may stand for an `and`."""
    name, args, _ = condition.expression or ("", (), 0)
    parts = {"bitwise_and": args, "reshape": args[:1]}.get(name, ())
    if name == "where":
        parts = [x for x in args[1:] if x.data is None or x.data.item()]
        parts = parts if len(parts) == 1 else ()
    return [condition, *(term for part in parts for term in _conjuncts(part))]


def _follows(tensor: Tensor, counters: dict[SSAValue, int]) -> bool:
    seen, pending = set(), [tensor]
    while pending:
        tensor = pending.pop()
        if tensor.data is None and tensor.ssa not in counters and id(tensor) not in seen:
            if tensor.expression is None:
                return False
            seen.add(id(tensor))
            pending += values_in(tensor.expression.args)
    return True


def _computed(arg: Any, values: dict[SSAValue, Any]) -> Any:
    """Adds to `values` what it computes on the way."""
    if isinstance(arg, list | tuple):
        return type(arg)(_computed(item, values) for item in arg)
    if not isinstance(arg, Tensor) or arg.data is not None:
        return arg.data if isinstance(arg, Tensor) else arg
    if arg.ssa not in values:
        assert arg.expression is not None
        name, args, _ = arg.expression
        (values[arg.ssa],) = fold(lookup(name), _computed(args, values))
    return values[arg.ssa]

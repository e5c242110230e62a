"""What rewritten functions call in place of Python's own control flow.

On Python values each does just what Python would. On tensors it records.
"""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable, KeysView, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ..core import nest
from ..core.sizes import Size
from ..core.state import refuse_if_recording, state
from ..core.tensor import Tensor
from . import control, spans
from .arguments import Input
from .checks import Lack
from .control import Body
from .lists import TensorList, check_not_moved
from .numbers import Number, as_kind, as_number, is_number, kinds_of, span_of, widest
from .recorder import Recorder

_MOST_UNROLLED = 32
_MANY_OPS = 10_000
_USE_A_TENSOR = (
    "take long to compile; loop over range(paddle.to_tensor(n)) to compile its body only once"
)
"""Of the trips that are left after a `break` on a tensor. More become a loop, if they can."""
_MOST_COMPARED = 256
"""Of the members of a set or the keys of a dict that `in` compares a number with."""


def _recorder(*values: object) -> Recorder | None:
    for value in values:
        check_not_moved(value)
    is_dynamic = any(isinstance(value, Tensor) for value in values)
    return state.recorder if is_dynamic and isinstance(state.recorder, Recorder) else None


def truth(value: object) -> Any:
    return control.truth(value) if _recorder(value) else bool(value)


def not_(value: object) -> Any:
    return value == 0 if isinstance(value, Number) else not value


def if_(condition: object, then: Body, otherwise: Body) -> Any:
    if recorder := _recorder(condition):
        return control.branch(recorder, condition, then, otherwise)
    return then() if condition else otherwise()


def and_(first: object, second: Body) -> Any:
    return if_(first, second, lambda: False if _is_truth(first) else first)


def or_(first: object, second: Body) -> Any:
    return if_(first, lambda: True if _is_truth(first) else first, second)


def _is_truth(value: object) -> bool:
    return isinstance(value, Number) and value.dtype == bool


def compare(kind: str, a: Any, b: Any) -> Any:
    """Python would ask each pair of items for a bool, which sizes known at run time cannot give."""
    if kind in ("is", "is not"):
        return _is(a, b) if kind == "is" else not_(_is(a, b))
    if kind in ("in", "not in"):
        return _contains(b, a) if kind == "in" else not_(_contains(b, a))
    if Size in (type(a), type(b)) and isinstance(a, list | tuple) and isinstance(b, list | tuple):
        a, b = list(a), list(b)
    if not (type(a) is type(b) and isinstance(a, list | tuple) and holds_numbers(a, b)):
        return a == b if kind == "==" else a != b
    pairs = (truth(compare("==", *pair)) for pair in zip(a, b))
    same = len(a) == len(b) and functools.reduce(operator.and_, pairs, True)
    return same if kind == "==" else not_(same)


def _contains(items: Any, item: Any) -> Any:
    if isinstance(item, Number) and isinstance(items, range):
        low, high = (min(items[0], items[-1]), max(items[0], items[-1])) if items else (1, 0)
        return (item >= low) & (item <= high) & ((item - items.start) % items.step == 0)
    is_hashed = type(items) in (set, frozenset, dict) or isinstance(items, KeysView)
    if is_hashed and holds_numbers(item) and len(items) <= _MOST_COMPARED:
        items = list(items)
    if not (isinstance(items, list | tuple) and holds_numbers(item, items)):
        return item in items
    return functools.reduce(operator.or_, (compare("==", item, each) for each in items), False)


def _is(a: Any, b: Any) -> Any:
    a, b = (a, b) if _is_recorded(a) else (b, a)
    if a is b or not _is_recorded(a) or not isinstance(recorder := state.recorder, Recorder):
        return a is b
    if isinstance(a, Number) and is_number(b):
        if kinds_of(a) == kinds_of(b) == {bool}:
            return a == b
        if not kinds_of(a).isdisjoint(kinds_of(b)):
            raise recorder.refuse("`is` on a number that depends on a tensor", "use ==")
    elif is_number(b):
        recorder.checks.require(a._symbol.ssa, Lack.SCALAR)
    elif isinstance(b, Tensor):
        if recorder.is_linked(a, b):
            what = "`is` on a tensor that a branch or a loop chose"
            raise recorder.refuse(what, "keep a flag beside it")
        if isinstance(a, Input) and b._data is not None:
            a._identify()
    else:
        recorder.checks.require(a._symbol.ssa, Lack.UNBOUND)
    return False


def _is_recorded(value: Any) -> bool:
    return issubclass(type(value), Tensor) and value._data is None


def subject(value: object) -> Any:
    """That of a `match` whose patterns ask for types or for bools."""
    if holds_numbers(value):
        refuse_if_recording("matching a number that depends on a tensor", "use if and ==")
    return value


def holds_numbers(*values: object) -> bool:
    return bool(nest.leaves(values, Number))


def _leave_loop() -> None:
    if isinstance(recorder := state.recorder, Recorder):
        recorder.aliases.leave_loop()


def while_(test: Body, body: Body, roots: Sequence[object] = ()) -> None:
    try:
        while not (recorder := _recorder(condition := test())):
            if not condition:
                return
            body()
        control.loop(recorder, condition, lambda: (body(), test())[1], [test, body, *roots])
    finally:
        _leave_loop()


@dataclass
class _Items:
    """A sequence whose length is only known at run time."""

    length: Any
    at: Callable[[Any], Any]

    def __iter__(self) -> Any:
        what = "this use of a sequence whose length is only known at run time"
        refuse_if_recording(what, "write a for loop or a list comprehension over it")


def _has_dynamic_length(items: object) -> bool:
    if isinstance(items, _Items | TensorList):
        return True
    return isinstance(items, Tensor) and items.ndim > 0 and not isinstance(items.shape[0], int)


def _as_items(items: Any) -> _Items:
    if isinstance(items, range):
        return _span(items.start, items.stop, items.step)
    return items if isinstance(items, _Items) else _Items(len_(items), items.__getitem__)


def _span(start: Any, stop: Any, step: Any) -> _Items:
    if type(start) is type(step) is int and (start, step) == (0, 1):
        return _Items(stop, lambda position: position)
    bounds = spans.hull(span_of(start), span_of(stop))

    if span_of(step).low > 0:
        bounds = spans.Span(span_of(start).low, bounds.high)

    def at(position: object) -> Any:
        """It lies between the bounds, so it needs no check for overflow."""
        return as_number(as_kind(start, int) + as_kind(position, int) * as_kind(step, int), bounds)

    return _Items(-((start - stop) // step), at)


def for_(items: Any, body: Callable[[Any], Any], stopped: Body) -> None:
    try:
        if _has_dynamic_length(items):
            _record_for(_as_items(items), body, stopped)
        elif isinstance(items, range) and isinstance(recorder := state.recorder, Recorder):
            _unroll_range(recorder, items, body, stopped)
        else:
            _unroll(items, body, stopped)
    finally:
        _leave_loop()


def _unroll_range(
    recorder: Recorder, items: range, body: Callable[[Any], Any], stopped: Body
) -> None:
    block = recorder.scopes[-1].emitter.block
    earlier = block.last_op
    _unroll(items, body, stopped)
    count = sum(1 for _ in takewhile(lambda op: op is not earlier, reversed(block.ops)))
    if count > _MANY_OPS and not any(_USE_A_TENSOR in each for each in recorder.warnings):
        recorder.warn(f"this loop was unrolled into {count:,} ops, which {_USE_A_TENSOR}")


def _unroll(items: Any, body: Callable[[Any], Any], stopped: Body) -> None:
    is_endless = not hasattr(items, "__len__")
    guarded = 0
    for index, item in enumerate(items):
        if not (recorder := _recorder(stop := stopped())):
            body(item)
            if not _recorder(stop := stopped()) and stop:
                return None
        elif isinstance(items, range) and len(left := items[index:]) > _MOST_UNROLLED:
            return _record_for(_as_items(left), body, stopped)
        elif is_endless and (guarded := guarded + 1) > 100 * _MOST_UNROLLED:
            raise recorder.refuse("a break on a tensor out of an endless for", "use while")
        else:
            control.branch(recorder, stop, lambda: None, functools.partial(body, item))
    return None


def _record_for(
    items: _Items, body: Callable[[Any], Any], stopped: Body, roots: Sequence[object] = ()
) -> None:
    position: list[Any] = [as_number(as_kind(0, int), spans.COUNT)]

    def test() -> Any:
        return and_(not_(stopped()), lambda: position[0] < items.length)

    def trip() -> Any:
        body(items.at(position[0]))
        position[0] += 1
        return test()

    recorder = state.recorder
    assert isinstance(recorder, Recorder)
    control.loop(recorder, test(), trip, [body, position, *roots])


def list_of(items: Any, part: Callable[[Any], list[Any]]) -> Any:
    """A list comprehension. `part` gives what one item adds."""
    if not _has_dynamic_length(items):
        return [element for item in items for element in part(item)]
    made: list[Any] = [[]]
    _record_for(_as_items(items), lambda item: made[0].extend(part(item)), lambda: False, [made])
    return made[0]


def _integer(value: object) -> Any:
    if not isinstance(value, Tensor) or isinstance(value, Number):
        return value
    if value.dtype.kind not in "iu":
        raise TypeError(f"range() takes integers, not a tensor of {value._meta}")
    return as_number(
        value.reshape([]).astype("int64"), spans.Span(-spans.COUNT.high, spans.COUNT.high)
    )


def range_(*bounds: Any) -> Any:
    if not _recorder(*bounds):
        return range(*bounds)
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return _span(*map(_integer, (start, stop, step)))


def enumerate_(items: Any, start: int = 0) -> Any:
    if not _has_dynamic_length(items):
        return enumerate(items, start)
    rows = _as_items(items)
    return _Items(rows.length, lambda position: (start + position, rows.at(position)))


def reversed_(items: Any) -> Any:
    if not _has_dynamic_length(items):
        return reversed(items)
    rows = _as_items(items)
    return _Items(rows.length, lambda position: rows.at(rows.length - 1 - position))


def zip_(*sequences: object, strict: bool = False) -> Any:
    can_index = all(isinstance(each, _Items | Tensor | range) for each in sequences)
    if strict or not (can_index and any(map(_has_dynamic_length, sequences))):
        return zip(*sequences, strict=strict)
    all_rows = [_as_items(each) for each in sequences]
    length = extreme(min, "minimum")(*(rows.length for rows in all_rows), sys.maxsize)
    return _Items(length, lambda position: tuple(rows.at(position) for rows in all_rows))


def len_(value: Any) -> Any:
    check_not_moved(value)
    if isinstance(value, TensorList):
        return value.length()
    return value.shape[0] if isinstance(value, Tensor) and value.ndim else len(value)


def extreme(choose: Callable[..., Any], method: str) -> Callable[..., Any]:
    """`min` or `max`."""

    def chosen(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) < 2 or not (_recorder(*args) and all(map(is_number, args))):
            return choose(*args, **kwargs)
        tensors = [as_kind(arg, widest(*args, 0)) for arg in args]
        span = spans.Span(*map(choose, zip(*map(span_of, args))))
        result = as_number(functools.reduce(getattr(Tensor, method), tensors), span)
        result._narrower = frozenset().union(*map(kinds_of, args)) - {widest(result)}
        return result

    return chosen

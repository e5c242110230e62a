"""What rewritten functions call in place of Python's own control flow.

On Python values each does just what Python would. On tensors it records.
"""

from __future__ import annotations

import builtins
import datetime
import functools
import inspect
import math
import operator
import os
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import nest
from ..core.state import refuse_if_recording, state
from ..core.tensor import Tensor
from . import control
from .conversion import converted
from .lists import TensorList, check_not_moved
from .numbers import Number, as_kind, as_number, is_number, widest
from .recorder import Recorder

_MOST_UNROLLED = 32
"""Of the trips that are left after a `break` on a tensor. More become a loop, if they can."""

_DIFFER_EACH_CALL = (
    *(time.time, time.perf_counter, time.monotonic, time.process_time, datetime.datetime.now),
    *(time.time_ns, time.perf_counter_ns, time.monotonic_ns, datetime.date.today),
    *(os.urandom, uuid.uuid1, uuid.uuid4, builtins.input),
)


def _recorder(*values: Any) -> Recorder | None:
    for value in values:
        check_not_moved(value)
    is_dynamic = any(isinstance(value, Tensor) for value in values)
    return state.recorder if is_dynamic and isinstance(state.recorder, Recorder) else None


def truth(value: Any) -> Any:
    return control.truth(value) if _recorder(value) else bool(value)


def not_(value: Any) -> Any:
    return value == 0 if isinstance(value, Number) else not value


def if_(condition: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    if recorder := _recorder(condition):
        return control.branch(recorder, condition, then, otherwise)
    return then() if condition else otherwise()


def and_(first: Any, second: Callable[[], Any]) -> Any:
    return if_(first, second, lambda: False if _is_truth(first) else first)


def or_(first: Any, second: Callable[[], Any]) -> Any:
    return if_(first, lambda: True if _is_truth(first) else first, second)


def _is_truth(value: Any) -> bool:
    return isinstance(value, Number) and value.dtype == bool


def compare(kind: str, a: Any, b: Any) -> Any:
    """Python would ask each pair of items for a bool, which sizes known at run time cannot give."""
    if kind in ("in", "not in"):
        if not (isinstance(b, list | tuple) and _holds_numbers(a, b)):
            return a in b if kind == "in" else a not in b
        found = functools.reduce(operator.or_, (compare("==", a, item) for item in b), False)
        return found if kind == "in" else not_(found)
    if not (type(a) is type(b) and isinstance(a, list | tuple) and _holds_numbers(a, b)):
        return a == b if kind == "==" else a != b
    pairs = (truth(compare("==", *pair)) for pair in zip(a, b))
    same = len(a) == len(b) and functools.reduce(operator.and_, pairs, True)
    return same if kind == "==" else not_(same)


def _holds_numbers(*values: Any) -> bool:
    return bool(nest.leaves(values, Number))


def while_(test: Callable[[], Any], body: Callable[[], Any], roots: Sequence[Any] = ()) -> None:
    while not (recorder := _recorder(condition := test())):
        if not condition:
            return
        body()
    control.loop(recorder, condition, lambda: (body(), test())[1], [test, body, *roots])


@dataclass
class _Items:
    """A sequence whose length is only known at run time."""

    length: Any
    at: Callable[[Any], Any]

    def __iter__(self) -> Any:
        what = "this use of a sequence whose length is only known at run time"
        refuse_if_recording(what, "write a for loop or a list comprehension over it")


def _has_dynamic_length(items: Any) -> bool:
    if isinstance(items, _Items | TensorList):
        return True
    return isinstance(items, Tensor) and items.ndim > 0 and not isinstance(items.shape[0], int)


def _as_items(items: Any) -> _Items:
    if isinstance(items, range):
        return _span(items.start, items.stop, items.step)
    return items if isinstance(items, _Items) else _Items(_len(items), items.__getitem__)


def _span(start: Any, stop: Any, step: Any) -> _Items:
    if type(start) is type(step) is int and (start, step) == (0, 1):
        return _Items(stop, lambda position: position)
    return _Items(-((start - stop) // step), lambda position: start + position * step)


def for_(items: Any, body: Callable[[Any], Any], stopped: Callable[[], Any]) -> None:
    if _has_dynamic_length(items):
        return _record_for(_as_items(items), body, stopped)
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
    items: _Items, body: Callable[[Any], Any], stopped: Callable[[], Any], roots: Sequence[Any] = ()
) -> None:
    position: list[Any] = [as_number(as_kind(0, int))]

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


def _integer(value: Any) -> Any:
    if not isinstance(value, Tensor) or isinstance(value, Number):
        return value
    if value.dtype.kind not in "iu":
        raise TypeError(f"range() takes integers, not a tensor of {value._meta}")
    return as_number(value.reshape([]).astype("int64"))


def _range(*bounds: Any) -> Any:
    if not _recorder(*bounds):
        return range(*bounds)
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return _span(*map(_integer, (start, stop, step)))


def _enumerate(items: Any, start: int = 0) -> Any:
    if not _has_dynamic_length(items):
        return enumerate(items, start)
    rows = _as_items(items)
    return _Items(rows.length, lambda position: (start + position, rows.at(position)))


def _reversed(items: Any) -> Any:
    if not _has_dynamic_length(items):
        return reversed(items)
    rows = _as_items(items)
    return _Items(rows.length, lambda position: rows.at(rows.length - 1 - position))


def _zip(*sequences: Any, strict: bool = False) -> Any:
    can_index = all(isinstance(each, _Items | Tensor | range) for each in sequences)
    if strict or not (can_index and any(map(_has_dynamic_length, sequences))):
        return zip(*sequences, strict=strict)
    all_rows = [_as_items(each) for each in sequences]
    length = _extreme(min, "minimum")(*(rows.length for rows in all_rows), sys.maxsize)
    return _Items(length, lambda position: tuple(rows.at(position) for rows in all_rows))


def _power(base: Any, exponent: Any) -> Any:
    return (1.0 * base) ** exponent if _holds_numbers(base, exponent) else math.pow(base, exponent)


def _product(values: Any, *args: Any, **kwargs: Any) -> Any:
    is_dynamic = _holds_numbers(values) and not (args or kwargs)
    return math.prod(values) if is_dynamic else np.prod(values, *args, **kwargs)


def _len(value: Any) -> Any:
    check_not_moved(value)
    if isinstance(value, TensorList):
        return value.length()
    return value.shape[0] if isinstance(value, Tensor) and value.ndim else len(value)


def _cast(kind: type) -> Callable[..., Any]:
    def cast(*args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and isinstance(args[0], Number):
            return as_number(as_kind(args[0], kind))
        return truth(*args) if kind is bool and args else kind(*args, **kwargs)

    return cast


def _extreme(choose: Callable[..., Any], method: str) -> Callable[..., Any]:
    def extreme(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) < 2 or not (_recorder(*args) and all(map(is_number, args))):
            return choose(*args, **kwargs)
        tensors = [as_kind(arg, widest(*args, 0)) for arg in args]
        return as_number(functools.reduce(getattr(Tensor, method), tensors))

    return extreme


def _math(function: Callable[[float], Any], kind: type) -> Callable[..., Any]:
    def apply(*args: Any) -> Any:
        if len(args) != 1 or not isinstance(args[0], Number):
            return function(*args)
        result = as_number(getattr(as_kind(args[0], float), function.__name__)())
        return as_number(as_kind(result, kind))

    return apply


def _isinstance(value: Any, kinds: Any) -> bool:
    value = [] if isinstance(value, TensorList) else value
    return isinstance(widest(value)() if isinstance(value, Number) else value, kinds)


def _default_rng(seed: Any = None) -> Any:
    if seed is None:
        refuse_if_recording("drawing from numpy's random numbers", "use paddle.rand or randn")
    return np.random.default_rng(seed)


_STAND_INS: dict[int, Callable[..., Any]] = {
    id(range): _range,
    id(enumerate): _enumerate,
    id(reversed): _reversed,
    id(math.pow): _power,
    id(zip): _zip,
    id(np.prod): _product,
    id(len): _len,
    id(isinstance): _isinstance,
    id(min): _extreme(min, "minimum"),
    id(max): _extreme(max, "maximum"),
    id(np.random.default_rng): _default_rng,
    **{id(f): _math(f, float) for f in (math.sqrt, math.exp, math.log, math.log2)},
    **{id(f): _math(f, int) for f in (math.ceil, math.floor)},
    **{id(kind): _cast(kind) for kind in (bool, int, float)},
}


def callee(function: Any) -> Any:
    """What to call in place of `function`, so that its control flow is recorded too."""
    if state.recorder is None:
        return function
    if inspect.isroutine(function) and function in _DIFFER_EACH_CALL:
        refuse_if_recording(f"{function.__name__}()", "call it outside, and pass the result in")
    if id(function) in _STAND_INS:
        return _STAND_INS[id(function)]
    return converted(function)
